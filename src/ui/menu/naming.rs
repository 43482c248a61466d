//! The page that gives a viewpoint or an alternative a new name.

use egui::{Event, Key, Modifiers};

use crate::ui::action::Action;
use crate::ui::context::UiContext;
use crate::ui::page::Page;
use crate::ui::rows::{Rows, choice, link};
use crate::walkthrough::Edit;

/// In characters.
const MAX_NAME_LENGTH: usize = 40;
const KEYBOARD: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.-"];
/// The gap between the on-screen keys, in points.
const KEY_GAP: f32 = 3.0;

pub fn show(rows: &mut Rows, state: &UiContext, viewpoint: Option<usize>) {
    let layout = state.snapshot.layout;
    let old = viewpoint
        .and_then(|index| layout.viewpoints.get(index))
        .map_or(&layout.shown().name, |known| &known.name);
    rows.caption(&format!("A new name for {old}"));
    let mut name = state.interface.typed_name.clone();
    let is_entered = rows.text_field(&mut name, MAX_NAME_LENGTH);
    if name != state.interface.typed_name {
        rows.output.actions.push(Action::SetTypedName(name.clone()));
    }
    match state.snapshot.visitor.in_vr() {
        true => keyboard(rows, name.is_empty()),
        false => rows.note("Type it, and press Enter."),
    }
    let is_blank = name.trim().is_empty();
    let rename = match viewpoint {
        Some(index) => Edit::RenameViewpoint(index, name),
        None => Edit::RenameAlternative(name),
    };
    rows.output.actions.extend(is_entered.then(|| rename.clone().into()));
    rows.row([link("Cancel", Page::before_naming(viewpoint)), choice("Done", rename).only_if(!is_blank)]);
}

/// Keys to point at, since a headset has no keyboard.
fn keyboard(rows: &mut Rows, is_first_letter: bool) {
    let key = |label: &str, text: &str| choice(label, Action::Type(Event::Text(text.into())));
    for letters in KEYBOARD {
        let letters = if is_first_letter { letters.to_uppercase() } else { letters.into() };
        rows.spaced(KEY_GAP, letters.chars().map(String::from).map(|letter| key(&letter, &letter)).collect());
    }
    let backspace = Event::Key {
        key: Key::Backspace,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    rows.row([key("Space", " ").share(2.0), choice("Delete", Action::Type(backspace))]);
}
