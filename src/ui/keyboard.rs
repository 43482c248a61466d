//! Keys to point at, since a headset has no keyboard.

use egui::{Event, Key, Modifiers};

use super::rows::{Rows, choice};
use super::{Action, WindowRequest};

/// The keyboard's height in points, with its card's margins.
pub const HEIGHT: f32 = 236.0;
const KEY_GAP: f32 = 3.0;
const LOWER: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.-"];
const UPPER: [&str; 4] = ["!\"#:%&/()?", "QWERTYUIOP", "ASDFGHJKL@", "ZXCVBNM;+_"];

pub fn show(rows: &mut Rows) {
    let sending = |label: &str, event: Event| {
        choice(
            label,
            Action::sure(move |workspace| workspace.window.requests.push(WindowRequest::Type(event.clone()))),
        )
    };
    let typing = |label: &str, text: &str| sending(label, Event::Text(text.into()));
    let pressing = |label: &str, key| {
        sending(
            label,
            Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE },
        )
    };
    let (is_shifted, mut has_typed) = (rows.recall::<bool>("shift"), false);
    for letters in if is_shifted { UPPER } else { LOWER } {
        let keys = letters.chars().map(String::from).map(|letter| typing(&letter, &letter));
        has_typed |= rows.spaced(KEY_GAP, keys.collect()).is_some();
    }
    let last_row = vec![
        typing("Shift", "").on(is_shifted),
        typing("Space", " ").share(1.4),
        pressing("Delete", Key::Backspace),
        pressing("Enter", Key::Enter),
    ];
    // Shift lasts for one key.
    let pressed = rows.spaced(KEY_GAP, last_row);
    if has_typed || pressed.is_some() {
        rows.remember("shift", pressed == Some(0) && !is_shifted);
    }
}
