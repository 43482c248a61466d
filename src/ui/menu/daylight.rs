//! The daylight page: which map is shown, its legend, the glazing, and each room's figures.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};

use crate::outputs::daylight::DaylightMeasure;
use crate::ui::action::Action;
use crate::ui::context::UiContext;
use crate::ui::page::Page;
use crate::ui::rows::{Rows, choice};
use crate::ui::theme::{self, TEXT};
use crate::walkthrough::{Edit, SelectionCommand};

/// The share of light that common kinds of glazing pass.
const GLAZINGS: [(&str, Option<f32>); 4] =
    [("The file's", None), ("Single", Some(0.88)), ("Double", Some(0.76)), ("Triple", Some(0.66))];

pub fn show(rows: &mut Rows, state: &UiContext) {
    let (shown, transmittance) = (state.interface.daylight, state.snapshot.layout.glazing_transmittance);
    rows.caption("Daylight: point at a surface for its lux");
    let maps = [
        ("Factor", Some(DaylightMeasure::Factor)),
        ("Sun hours", Some(DaylightMeasure::SunHours)),
        ("Off", None),
    ];
    rows.row(maps.map(|(label, measure)| choice(label, Action::ShowDaylight(measure)).on(measure == shown)));
    let width = rows.width();
    shown.into_iter().for_each(|measure| legend(rows.ui, measure, width));
    rows.caption("Glazing");
    rows.row(GLAZINGS.map(|(label, share)| {
        choice(label, Edit::SetTransmittance(share)).on(share == transmittance).share(if share.is_none() {
            1.2
        } else {
            1.0
        })
    }));
    if let Some(typed) = rows
        .field("It passes", &transmittance.map_or(String::new(), |share| format!("{:.0}%", 100.0 * share)))
    {
        match typed.trim_end_matches(['%', ' ']).trim().replace(',', ".").parse::<f32>() {
            Ok(number) => rows.act(Edit::SetTransmittance(Some(if number > 1.0 || typed.contains('%') {
                number / 100.0
            } else {
                number
            }))),
            Err(_) => rows.act(Action::Say(format!("{typed:?} is no share. Type one such as 70%."))),
        }
    }
    if let Some((figures, measure)) = state.daylight.zip(shown) {
        let rooms =
            Vec::from_iter(state.snapshot.world.scene.building.rooms.iter().zip(&figures.study.rooms));
        rows.scrolled("daylight", rooms.len(), rows.row_height(), 5.4, |rows, i| {
            let (room, daylight) = rooms[i];
            let go = SelectionCommand::GoToRoom(i);
            rows.row([
                choice(room.title(), go.clone()),
                choice(measure.summary(daylight), go).colour(theme::ACCENT),
            ]);
        });
        rows.note(&figures.study.assumptions()[1..].join(" "));
    }
    rows.back(Page::Main);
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
