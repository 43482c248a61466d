//! The daylight page: which map is shown, its legend, the glazing, and each room's figures.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};

use super::Daylight;
use crate::outputs::daylight::DaylightMeasure;
use crate::tools::select;
use crate::ui::rows::{Rows, choice};
use crate::ui::theme::{self, TEXT};
use crate::ui::{Action, UiContext};

/// The share of light that common kinds of glazing pass.
const GLAZINGS: [(&str, Option<f32>); 4] =
    [("The file's", None), ("Single", Some(0.88)), ("Double", Some(0.76)), ("Triple", Some(0.66))];

pub fn show(rows: &mut Rows, state: &UiContext) {
    let tool = state.tool::<Daylight>();
    let (shown, transmittance) = (tool.measure, state.snapshot.layout.glazing_transmittance);
    rows.caption("Daylight: point at a surface for its lux");
    let maps = [
        ("Factor", Some(DaylightMeasure::Factor)),
        ("Sun hours", Some(DaylightMeasure::SunHours)),
        ("Off", None),
    ];
    rows.row(maps.map(|(label, measure)| {
        choice(label, Action::set(move |tool: &mut Daylight| tool.measure = measure)).on(measure == shown)
    }));
    let width = rows.width();
    shown.into_iter().for_each(|measure| legend(rows.ui, measure, width));
    rows.caption("Glazing");
    rows.row(GLAZINGS.map(|(label, share)| {
        choice(label, set_transmittance(share)).on(share == transmittance).share(if share.is_none() {
            1.2
        } else {
            1.0
        })
    }));
    if let Some(typed) = rows
        .field("It passes", &transmittance.map_or(String::new(), |share| format!("{:.0}%", 100.0 * share)))
    {
        match typed.trim_end_matches(['%', ' ']).trim().replace(',', ".").parse::<f32>() {
            Ok(number) if number.is_finite() => {
                rows.act(set_transmittance(Some(if number > 1.0 || typed.contains('%') {
                    number / 100.0
                } else {
                    number
                })))
            }
            _ => rows.act(Action::say(format!("{typed:?} is no share. Type one such as 70%."))),
        }
    }
    if let Some((study, measure)) = tool.study().zip(shown) {
        let rooms =
            Vec::from_iter(study.rooms.iter().filter_map(|(&room, own)| {
                Some((state.snapshot.world.scene.building.rooms.get(room)?, own))
            }));
        // A headset's panel has no room for the assumptions.
        let rows_after = if rows.is_in_hand { 1.2 } else { 5.4 };
        rows.scrolled("daylight", rooms.len(), rows.row_height(), rows_after, |rows, i| {
            let (room, daylight) = rooms[i];
            let go = select::go_to_room(room.id.clone());
            rows.row([
                choice(room.title(), go.clone()),
                choice(measure.summary(daylight), go).colour(theme::ACCENT),
            ]);
        });
        if !rows.is_in_hand {
            rows.note(&study.assumptions()[1..].join(" "));
        }
    }
    rows.back_to_main();
}

/// With `None`, the model says how much light its glass passes.
fn set_transmittance(share: Option<f32>) -> Action {
    Action::edit("changing the glazing", move |layout| {
        layout.glazing_transmittance = share;
        Ok(())
    })
}

pub fn legend(ui: &mut Ui, measure: DaylightMeasure, width: f32) {
    theme::caption(ui, measure.title());
    let (place, steps) = (ui.allocate_exact_size(vec2(width, 30.0), Sense::hover()).0, measure.legend());
    let size = vec2(width / steps.len() as f32, 13.0);
    for (i, (least, colour)) in steps.into_iter().enumerate() {
        let (swatch, [_, r, g, b]) =
            (Rect::from_min_size(place.min + vec2(size.x * i as f32, 0.0), size), colour.to_be_bytes());
        ui.painter().rect_filled(swatch, 0, Color32::from_rgb(r, g, b));
        ui.painter().text(
            swatch.left_bottom() + vec2(0.0, 2.0),
            Align2::LEFT_TOP,
            least,
            FontId::proportional(12.5),
            TEXT,
        );
    }
}
