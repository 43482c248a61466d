//! Keys to point at, since a headset has no keyboard.

use egui::{Event, Key, Modifiers};

use crate::ui::action::Action;
use crate::ui::rows::{Rows, choice};

/// In points, with its card's margins.
pub const HEIGHT: f32 = 236.0;
const KEY_GAP: f32 = 3.0;
const LOWER: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.-"];
const UPPER: [&str; 4] = ["!\"#:%&/()?", "QWERTYUIOP", "ASDFGHJKL@", "ZXCVBNM;+_"];

pub fn show(rows: &mut Rows) {
    let typing = |label: &str, text: &str| choice(label, Action::Type(Event::Text(text.into())));
    let pressing = |label: &str, key| {
        choice(
            label,
            Action::Type(Event::Key {
                key,
                physical_key: None,
                pressed: true,
                repeat: false,
                modifiers: Modifiers::NONE,
            }),
        )
    };
    let (is_shifted, before) = (rows.recall::<bool>("shift"), rows.output.actions.len());
    for letters in if is_shifted { UPPER } else { LOWER } {
        rows.spaced(
            KEY_GAP,
            letters.chars().map(String::from).map(|letter| typing(&letter, &letter)).collect(),
        );
    }
    let shift = Action::Type(Event::Text(String::new()));
    let last_row = vec![
        choice("Shift", shift.clone()).on(is_shifted),
        typing("Space", " ").share(1.4),
        pressing("Delete", Key::Backspace),
        pressing("Enter", Key::Enter),
    ];
    rows.spaced(KEY_GAP, last_row);
    // Shift lasts for one key.
    if let Some(pressed) = rows.output.actions.get(before) {
        rows.remember("shift", *pressed == shift && !is_shifted);
    }
}
