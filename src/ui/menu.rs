//! The one menu, for the window and the hand.

use egui::{Button, Label, Ui, vec2};

use super::theme::{self, caption};
use super::{Action, Status};
use crate::catalogue::BUILT_IN;
use crate::light::Dial;

/// Inside the card's margin, in points.
pub const WIDTH: f32 = 260.0;
pub const ROW: f32 = 36.0;

pub fn show(ui: &mut Ui, status: &Status, actions: &mut Vec<Action>) {
    if let Some(browser) = status.browser {
        return browser.show(ui, actions);
    }
    let gap = ui.spacing().item_spacing.x;
    let half = (WIDTH - gap) / 2.0;
    let mut button = |ui: &mut Ui, width, button: Button, action| {
        if ui.add_sized(vec2(width, ROW), button.truncate()).clicked() {
            actions.extend(action);
        }
    };
    let (camera, is_rink) = (&status.sim.camera, status.sim.rink.is_some());
    theme::card().show(ui, |ui| {
        ui.set_width(WIDTH);
        if status.shows_sun_page {
            caption(ui, "SUN");
            for dial in Dial::ALL {
                stepper(ui, status.moment.reading(dial), |steps| Action::TurnSun(dial, steps), &mut button);
            }
            ui.add_space(gap);
            return button(ui, WIDTH, Button::new("Back"), Some(Action::ToggleSunPage));
        }
        caption(ui, "SCENE");
        let scenes: Vec<_> = status.scenes.iter().enumerate().collect();
        // The built-in scenes share a row, and a file has the next to itself.
        for row in scenes.chunks(BUILT_IN.len()) {
            ui.horizontal(|ui| {
                for &(i, title) in row {
                    let choice = Button::new(title).selected(Some(i) == status.scene);
                    button(ui, (WIDTH + gap) / row.len() as f32 - gap, choice, Some(Action::OpenScene(i)));
                }
            });
        }
        ui.horizontal(|ui| {
            let third = (WIDTH - 2.0 * gap) / 3.0;
            button(ui, third - 8.0, Button::new("Open…"), Some(Action::Browse));
            button(ui, third - 16.0, Button::new("Sun…"), Some(Action::ToggleSunPage));
            button(ui, third + 24.0, Button::new("Step through"), Some(Action::StepThrough));
        });
        caption(ui, "VIEW");
        ui.horizontal(|ui| {
            let labels = if is_rink { ["Ride", "Watch"] } else { ["First person", "Third person"] };
            for (label, is_third) in labels.into_iter().zip([false, true]) {
                let is_chosen = camera.is_third == is_third;
                button(
                    ui,
                    half,
                    Button::new(label).selected(is_chosen),
                    (!is_chosen).then_some(Action::ToggleView),
                );
            }
        });
        if is_rink {
            ui.horizontal(|ui| {
                button(ui, half, Button::new("Next car"), Some(Action::NextCar));
                button(ui, half, Button::new("Other shape"), Some(Action::SwapCars));
            });
        } else {
            stepper(
                ui,
                format!("Follow at {:.1} m", camera.follow),
                |steps| Action::Zoom(steps.into()),
                &mut button,
            );
        }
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
    });
}

/// A reading between − and +.
fn stepper(
    ui: &mut Ui,
    reading: String,
    action: impl Fn(i8) -> Action,
    button: &mut impl FnMut(&mut Ui, f32, Button, Option<Action>),
) {
    let (side, gap) = (1.5 * ROW, ui.spacing().item_spacing.x);
    ui.horizontal(|ui| {
        button(ui, side, Button::new("−"), Some(action(-1)));
        ui.add_sized(vec2(WIDTH - 2.0 * (side + gap), ROW), Label::new(reading));
        button(ui, side, Button::new("+"), Some(action(1)));
    });
}
