//! The card that lists the controls.

use egui::{Grid, RichText, Ui, vec2};

use super::theme::{self, ACCENT};
use super::{ModeInterface, UiContext};

/// Pairs of a control and what it does.
pub type HelpRows = &'static [(&'static str, &'static str)];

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

const IN_VR: HelpRows =
    &[("Left menu or upper button", "Menu"), ("<help>", "Show or hide this"), ("<vr>", "Leave VR")];

pub fn show(ui: &mut Ui, state: &UiContext) {
    let ModeInterface { help: at_a_desk, help_in_vr: in_a_headset, .. } =
        *state.tools.interface_of(state.snapshot.mode);
    let rows = match state.snapshot.visitor.in_vr() {
        true => [in_a_headset, IN_VR].concat(),
        false if state.window.uses_gamepad => GAMEPAD.to_vec(),
        false => [at_a_desk, if state.window.takes_drops { OPENING } else { OPENING_ON_WAYLAND }, AT_A_DESK]
            .concat(),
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
