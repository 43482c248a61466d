//! The page that moves the sun: sliders for the hour, the date and the site, and a compass.

use egui::{Align2, FontId, Sense, Shape, Stroke, Vec2, vec2};
use jiff::ToSpan;
use jiff::civil::Time;

use crate::light::{SunControl, TimeAndPlace};
use crate::math::heading;
use crate::ui::UiContext;
use crate::ui::rows::Rows;
use crate::ui::theme::{ACCENT, BUTTON, MUTED_TEXT, REFUSED, TEXT};

const MINUTES_IN_DAY: i32 = 24 * 60;
/// The compass's radius, in points.
const COMPASS_RADIUS: f32 = 62.0;

pub fn show(rows: &mut Rows, state: &UiContext) {
    let (sun, yaw) = (&state.snapshot.sun, heading(state.snapshot.visitor.eye.rotation));
    rows.caption("Sun");
    compass(rows, sun, yaw);
    let (mut moved, clock) = (*sun, sun.clock);
    let minute = f64::from(clock.hour()) * 60.0 + f64::from(clock.minute());
    if let Some(minute) =
        rows.slider("Hour", &sun.label(SunControl::Time), minute, 0.0..=f64::from(MINUTES_IN_DAY - 1), 1.0)
    {
        moved.clock = clock.date().to_datetime(Time::MIN.wrapping_add((minute as i32).minutes()));
    }
    if let Some(day) = rows.slider(
        "Date",
        &sun.label(SunControl::Date),
        clock.day_of_year().into(),
        1.0..=clock.days_in_year().into(),
        1.0,
    ) {
        moved.clock = clock.with().day_of_year(day as i16).build().unwrap_or(clock);
    }
    rows.caption("Site");
    moved.latitude = rows
        .slider("Latitude", &sun.label(SunControl::Latitude), sun.latitude, -90.0..=90.0, 1.0)
        .unwrap_or(sun.latitude);
    moved.north =
        rows.slider("North", &format!("{:.0}°", sun.north), sun.north, 0.0..=359.0, 1.0).unwrap_or(sun.north);
    if moved != *sun {
        rows.act(super::move_to(moved));
    }
    rows.back_to_main();
}

/// The sky from above, with the way ahead at the top: the points of the compass, the day's path, and the sun on it.
fn compass(rows: &mut Rows, sun: &TimeAndPlace, yaw: f32) {
    let (place, _) =
        rows.ui.allocate_exact_size(vec2(rows.width(), 2.0 * COMPASS_RADIUS + 30.0), Sense::hover());
    let (painter, middle) = (rows.ui.painter(), place.center());
    let on_dial = |direction: glam::Vec3, radius: f32| {
        let ahead = direction.rotate_y(-yaw);
        middle + vec2(ahead.x, ahead.z) * radius
    };
    painter.circle_filled(middle, COMPASS_RADIUS, BUTTON);
    let view = [vec2(0.0, 0.0), Vec2::angled(-2.1), Vec2::UP, Vec2::angled(-1.04)]
        .map(|way| middle + way * COMPASS_RADIUS);
    painter.add(Shape::convex_polygon(view.into(), TEXT.gamma_multiply(0.1), Stroke::NONE));
    for (name, quarter) in ["N", "W", "S", "E"].into_iter().zip([0.0, 90.0, 180.0, 270.0]) {
        let way = glam::Vec3::NEG_Z.rotate_y((sun.north as f32 + quarter).to_radians());
        let colour = if name == "N" { REFUSED } else { MUTED_TEXT };
        painter
            .line_segment([on_dial(way, COMPASS_RADIUS - 6.0), on_dial(way, COMPASS_RADIUS)], (2.0, colour));
        painter.text(
            on_dial(way, COMPASS_RADIUS + 9.0),
            Align2::CENTER_CENTER,
            name,
            FontId::proportional(13.0),
            colour,
        );
    }
    let through_day = (0..=MINUTES_IN_DAY).step_by(15).map(|minute| {
        TimeAndPlace { clock: sun.clock.start_of_day().saturating_add(minute.minutes()), ..*sun }.to_sun()
    });
    for pair in Vec::from_iter(through_day).windows(2).filter(|pair| pair[0].y > 0.0 && pair[1].y > 0.0) {
        painter.line_segment(
            [pair[0], pair[1]].map(|way| on_dial(way, COMPASS_RADIUS)),
            (1.5, ACCENT.gamma_multiply(0.5)),
        );
    }
    let to_sun = sun.to_sun();
    let height =
        if to_sun.y > 0.0 { format!("{:.0}° up", to_sun.y.asin().to_degrees()) } else { "Night".into() };
    painter.text(place.right_top(), Align2::RIGHT_TOP, height, FontId::proportional(14.0), MUTED_TEXT);
    if to_sun.y > 0.0 {
        painter.circle_filled(on_dial(to_sun, COMPASS_RADIUS), 7.0, ACCENT);
    }
}
