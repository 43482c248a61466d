//! The card that lists the controls.

use egui::{Grid, RichText, Ui, vec2};

use super::context::UiContext;
use super::theme::{self, ACCENT};
use crate::sim::{Game, GameKind};

/// Pairs of a control and what it does.
type HelpRows = &'static [(&'static str, &'static str)];

const WALKING: HelpRows = &[
    ("<ahead> <left> <back> <right>", "Walk; <jog> jogs, <fly> flies"),
    ("Mouse", "Look; Esc brings the toolbar back"),
    ("Left button", "Drag a thing; Esc puts it back"),
    ("Right button", "Turn it where it stands"),
    ("Wheel, <twist_left>, <twist_right>", "Push, pull and twist as you drag"),
    ("<slide>", "Slide furniture along the floor"),
    ("<duplicate>, <hide>, <add>", "Duplicate, hide, add a model"),
    ("<undo>, <redo>", "Undo, redo"),
    ("<measure>", "Measure"),
    ("<dollhouse>, <plan>", "Dollhouse, floor plan"),
    ("<next_body>, <reach>", "Be someone else; shade their reach"),
    ("<view>", "See yourself; <further> and <closer> set how far"),
    ("<step_through>", "Step through a door that stays shut"),
    ("<mark>", "Make a thing movable, or fix it"),
];
const RINK: HelpRows = &[
    ("Mouse", "Drag the floor to orbit"),
    ("Left button", "Lift a car, and drop it"),
    ("<further> and <closer>", "Further or closer"),
    ("<view>", "Ride a car, or get out"),
    ("<dollhouse>", "Pick another car"),
    ("<ahead> <left> <back> <right>", "Drive the car you ride"),
];
const HOCKEY: HelpRows = &[("Left button", "Drag the red mallet"), ("Right button", "Look round")];
const OPENING: HelpRows = &[("<open>", "Open a file, or drop one here")];
const OPENING_ON_WAYLAND: HelpRows = &[("<open>", "Open a file; drops do not work on Wayland")];
const GAMEPAD: HelpRows = &[
    ("Left stick", "Walk or drive; pressed, jog"),
    ("Right stick", "Look or point; pressed, fly"),
    ("A, right trigger", "Drag a thing, or press a button"),
    ("Left trigger", "Turn it where it stands"),
    ("Bumpers", "Twist it"),
    ("Left and right", "Pull and push it"),
    ("Up and down", "Rise and sink as you fly"),
    ("B", "Back"),
    ("X, Y", "Step through; see yourself"),
    ("Start, Select", "The menu; the dollhouse"),
];
const AT_A_DESK: HelpRows = &[
    ("<house>, <rink>, <hockey>", "House, rink, hockey"),
    ("<earlier> and <later>", "Earlier or later in the day"),
    ("<menu>, <toolbar>", "The menu; keys work the toolbar"),
    ("<help>, <vr>", "Show or hide this; enter VR"),
    ("<full_screen>, <screenshot>", "Full screen, screenshot"),
];

const WALKING_IN_VR: HelpRows = &[
    ("Left stick", "Walk"),
    ("Right stick", "Forward teleports; sideways turns"),
    ("Trigger", "Drag a thing; its stick pushes and twists"),
    ("Grip", "Turn it, or take it if you touch it"),
    ("Right B", "See yourself"),
    ("Right A", "Step through a door that stays shut"),
    ("Left lower button", "Make a thing movable, or fix it"),
];
const RINK_IN_VR: HelpRows =
    &[("Trigger", "Lift a car, and drop it"), ("Right B", "Ride a car, or get out"), ("Left stick", "Drive")];
const HOCKEY_IN_VR: HelpRows =
    &[("Grip", "Take the red mallet in your hand"), ("Trigger", "Drag it with the ray")];
const IN_VR: HelpRows =
    &[("Left menu or upper button", "Menu"), ("<help>", "Show or hide this"), ("<vr>", "Leave VR")];

pub fn show(ui: &mut Ui, state: &UiContext) {
    let [at_a_desk, in_a_headset] = match state.snapshot.game.map(Game::kind) {
        None => [WALKING, WALKING_IN_VR],
        Some(GameKind::Rink) => [RINK, RINK_IN_VR],
        Some(GameKind::Hockey) => [HOCKEY, HOCKEY_IN_VR],
    };
    let rows = match state.snapshot.visitor.in_vr() {
        true => [in_a_headset, IN_VR].concat(),
        false if state.uses_gamepad => GAMEPAD.to_vec(),
        false => {
            [at_a_desk, if state.takes_drops { OPENING } else { OPENING_ON_WAYLAND }, AT_A_DESK].concat()
        }
    };
    theme::card().show(ui, |ui| {
        ui.heading("roomwalk");
        Grid::new("controls").spacing(vec2(18.0, 5.0)).show(ui, |ui| {
            for (control, meaning) in rows {
                ui.label(RichText::new(state.keys.expand(control)).color(ACCENT));
                ui.label(state.keys.expand(meaning));
                ui.end_row();
            }
        });
    });
}
