//! The card that lists the controls.

use egui::{Grid, RichText, Ui, vec2};

use super::theme::{self, ACCENT};
use crate::scene::Activity;

type Rows = &'static [(&'static str, &'static str)];

const WALKING: Rows = &[
    ("W A S D", "Walk; Shift jogs"),
    ("Mouse", "Look; Esc frees the cursor"),
    ("Left button", "Drag a thing; Esc puts it back"),
    ("Right button", "Turn it where it stands"),
    ("Wheel, Q, E", "Push, pull and twist as you drag"),
    ("V", "See yourself"),
    ("+ and −", "Follow further or closer"),
    ("F", "Fly; Space is up, C is down"),
    ("G", "Step through a door that stays shut"),
    ("X", "Make a thing movable, or fix it"),
];
const RINK: Rows = &[
    ("Mouse", "Drag the floor to orbit"),
    ("Left button", "Lift a car, and drop it"),
    ("+ and −", "Further or closer"),
    ("V", "Ride a car, or get out"),
    ("Tab", "Pick another car"),
    ("W A S D", "Drive the car you ride"),
];
const HOCKEY: Rows = &[("Left button", "Drag the red mallet"), ("Right button", "Look round")];
const AT_A_DESK: Rows = &[
    ("1, 2, 3", "House, rink, hockey"),
    ("O", "Open a file, or drop one here"),
    ("[ and ]", "Earlier or later in the day"),
    ("M", "Menu"),
    ("F1", "Show or hide this"),
    ("F2", "Enter VR"),
    ("F3", "Frame times"),
    ("F11", "Full screen"),
];

const WALKING_IN_VR: Rows = &[
    ("Left stick", "Walk"),
    ("Right stick", "Forward teleports; sideways turns"),
    ("Trigger", "Drag a thing; its stick pushes and twists"),
    ("Grip", "Turn it, or take it if you touch it"),
    ("Right B", "See yourself"),
    ("Right A", "Step through a door that stays shut"),
    ("Left lower button", "Make a thing movable, or fix it"),
];
const RINK_IN_VR: Rows =
    &[("Trigger", "Lift a car, and drop it"), ("Right B", "Ride a car, or get out"), ("Left stick", "Drive")];
const HOCKEY_IN_VR: Rows =
    &[("Grip", "Take the red mallet in your hand"), ("Trigger", "Drag it with the ray")];
const IN_VR: Rows = &[("Left menu or upper button", "Menu"), ("F1", "Show or hide this"), ("F2", "Leave VR")];

pub fn show(ui: &mut Ui, in_vr: bool, activity: Activity) {
    let [at_a_desk, in_a_headset] = match activity {
        Activity::Walk => [WALKING, WALKING_IN_VR],
        Activity::Rink => [RINK, RINK_IN_VR],
        Activity::Hockey => [HOCKEY, HOCKEY_IN_VR],
    };
    theme::card().show(ui, |ui| {
        ui.heading("roomwalk");
        Grid::new("controls").spacing(vec2(18.0, 5.0)).show(ui, |ui| {
            for (control, meaning) in
                if in_vr { [in_a_headset, IN_VR] } else { [at_a_desk, AT_A_DESK] }.concat()
            {
                ui.label(RichText::new(control).color(ACCENT));
                ui.label(meaning);
                ui.end_row();
            }
        });
    });
}
