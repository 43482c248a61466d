//! The page that gives a viewpoint or an alternative a new name.

use egui::Key;

use crate::ui::context::UiContext;
use crate::ui::page::Page;
use crate::ui::rows::{Rows, choice, link};
use crate::walkthrough::Edit;

/// In characters.
const MAX_NAME_LENGTH: usize = 40;

pub fn show(rows: &mut Rows, state: &UiContext, viewpoint: Option<usize>) {
    let layout = state.snapshot.layout;
    let old = viewpoint
        .and_then(|index| layout.viewpoints.get(index))
        .map_or(&layout.shown().name, |known| &known.name);
    rows.caption(&format!("A new name for {old}"));
    // What was typed is forgotten once the page has not been shown for a frame.
    let (pass, (last_pass, typed)) =
        (rows.ui.ctx().cumulative_pass_nr(), rows.recall::<(u64, String)>("new name"));
    let mut name = if last_pass + 1 == pass { typed } else { String::new() };
    rows.text_line("New name", "Type it, and press Enter", &mut name).request_focus();
    let name: String = name.chars().take(MAX_NAME_LENGTH).collect();
    rows.remember("new name", (pass, name.clone()));
    let is_blank = name.trim().is_empty();
    let rename = match viewpoint {
        Some(index) => Edit::RenameViewpoint(index, name),
        None => Edit::RenameAlternative(name),
    };
    if rows.ui.input(|input| input.key_pressed(Key::Enter)) {
        rows.act(rename.clone());
    }
    rows.row([link("Cancel", Page::before_naming(viewpoint)), choice("Done", rename).only_if(!is_blank)]);
}
