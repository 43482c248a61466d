//! The card that lists the controls.

use egui::{Grid, RichText, Ui, vec2};

use super::theme::{self, ACCENT};

const DESK: [(&str, &str); 12] = [
    ("W A S D", "Walk; Shift jogs"),
    ("Mouse", "Look; Esc frees the cursor"),
    ("Left button", "Drag a thing; Esc puts it back"),
    ("Right button", "Turn it where it stands"),
    ("Wheel, Q, E", "Push, pull and twist as you drag"),
    ("V", "See yourself"),
    ("+ and −", "Follow further or closer"),
    ("F", "Fly; Space is up, C is down"),
    ("M", "Menu"),
    ("F1", "Show or hide this"),
    ("F2", "Enter or leave VR"),
    ("F11", "Full screen"),
];

const HEADSET: [(&str, &str); 8] = [
    ("Left stick", "Walk"),
    ("Right stick", "Forward teleports; sideways turns"),
    ("Trigger", "Drag a thing; its stick pushes and twists"),
    ("Grip", "Turn it, or take it if you touch it"),
    ("Right B", "See yourself"),
    ("Left menu or upper button", "Menu"),
    ("F1", "Show or hide this"),
    ("F2", "Leave VR"),
];

pub fn show(ui: &mut Ui, in_vr: bool) {
    theme::card().show(ui, |ui| {
        ui.heading("roomwalk");
        Grid::new("controls").spacing(vec2(18.0, 5.0)).show(ui, |ui| {
            for (control, meaning) in if in_vr { &HEADSET[..] } else { &DESK } {
                ui.label(RichText::new(*control).color(ACCENT));
                ui.label(*meaning);
                ui.end_row();
            }
        });
    });
}
