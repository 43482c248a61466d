//! The one menu, for the window and the hand.

use egui::{Button, Label, Ui, vec2};

use super::theme::{self, caption};
use super::{Action, Status};
use crate::sim::FOLLOW_RANGE;

/// Inside the card's margin, in points.
pub const WIDTH: f32 = 260.0;
const ROW: f32 = 36.0;

pub fn show(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    let gap = ui.spacing().item_spacing.x;
    let half = (WIDTH - gap) / 2.0;
    let mut button = |ui: &mut Ui, width, button: Button, action| {
        if ui.add_sized(vec2(width, ROW), button.truncate()).clicked() {
            actions.extend(action);
        }
    };
    let camera = &status.sim.camera;
    theme::card().show(ui, |ui| {
        ui.set_width(WIDTH);
        caption(ui, "SCENE");
        for (i, title) in status.scenes.iter().enumerate() {
            let label = if status.loading == Some(i) { format!("Opening {title}…") } else { title.clone() };
            button(ui, WIDTH, Button::new(label).selected(i == status.scene), Some(Action::OpenScene(i)));
        }
        caption(ui, "VIEW");
        ui.horizontal(|ui| {
            for (label, is_third) in [("First person", false), ("Third person", true)] {
                let is_chosen = camera.is_third == is_third;
                button(
                    ui,
                    half,
                    Button::new(label).selected(is_chosen),
                    (!is_chosen).then_some(Action::ToggleView),
                );
            }
        });
        ui.horizontal(|ui| {
            let step = 1.5 * ROW;
            button(
                ui,
                step,
                Button::new("−"),
                (camera.follow > FOLLOW_RANGE[0]).then_some(Action::Zoom(-1.0)),
            );
            ui.add_sized(
                vec2(WIDTH - 2.0 * (step + gap), ROW),
                Label::new(format!("Follow at {:.1} m", camera.follow)),
            );
            button(
                ui,
                step,
                Button::new("+"),
                (camera.follow < FOLLOW_RANGE[1]).then_some(Action::Zoom(1.0)),
            );
        });
        ui.add_space(gap);
        ui.horizontal(|ui| {
            button(
                ui,
                half,
                Button::new(if status.in_vr { "Leave VR" } else { "Enter VR" }),
                Some(Action::ToggleVr),
            );
            button(ui, half, Button::new("Close"), Some(Action::ToggleMenu));
        });
        if let Some(notice) = status.notice.filter(|_| status.in_vr) {
            caption(ui, notice);
        }
    });
}
