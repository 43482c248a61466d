//! The page that gives something a new name.

use std::sync::Arc;

use anyhow::{Result, ensure};
use egui::Key;

use super::rows::{Rows, choice};
use super::{Action, Page, UiContext};
use crate::layout::Layout;
use crate::platform::desktop::KeyboardMode;

/// The most characters that a name has.
const MAX_NAME_LENGTH: usize = 40;

static PAGE: Page = Page { keyboard: KeyboardMode::Interface, escape: Some(leave), ..Page::new(show) };

/// What is being named.
#[derive(Clone)]
pub struct Naming {
    old_name: String,
    back: &'static Page,
    /// The layout as it was when the page was opened. A name that someone else gives meanwhile is then not lost.
    seen: Layout,
    rename: Arc<Rename>,
}

type Rename = dyn Fn(&mut Layout, String) -> Result<()> + Send + Sync;

/// Opens the page. `rename` puts the new name in a layout, and `back` is the page to return to.
pub fn ask(
    old_name: &str,
    back: &'static Page,
    rename: impl Fn(&mut Layout, String) -> Result<()> + Send + Sync + 'static,
) -> Action {
    let (old_name, rename) = (old_name.to_owned(), Arc::new(rename));
    Action::sure(move |workspace| {
        let (old_name, seen) = (old_name.clone(), workspace.layout().clone());
        workspace.interface.naming = Some(Naming { old_name, back, seen, rename: rename.clone() });
        workspace.open_page(&PAGE);
    })
}

/// Gives the name to what is being named.
pub fn enter(name: String) -> Action {
    Action::new(move |workspace| {
        let Some(Naming { seen, rename, .. }) = workspace.interface.naming.clone() else { return Ok(()) };
        ensure!(!name.trim().is_empty(), "Give it a name");
        let mut renamed = seen.clone();
        rename(&mut renamed, name.trim().to_owned())?;
        workspace.visit_mut().merge("giving a name", &seen.operations_to(&renamed))
    })
}

fn leave() -> Action {
    Action::sure(|workspace| {
        workspace.interface.typing = None;
        workspace.interface.naming.take().into_iter().for_each(|naming| workspace.open_page(naming.back));
    })
}

fn show(rows: &mut Rows, state: &UiContext) {
    let Some(naming) = &state.interface.naming else { return };
    rows.caption(&format!("A new name for {}", naming.old_name));
    // What was typed is forgotten once the page has not been shown for a frame.
    let (pass, (last_pass, typed)) =
        (rows.ui.ctx().cumulative_pass_nr(), rows.recall::<(u64, String)>("new name"));
    let mut name = if last_pass + 1 == pass { typed } else { String::new() };
    let field = rows.text_line("New name", "Type it, and press Enter", &mut name);
    field.request_focus();
    let name: String = name.chars().take(MAX_NAME_LENGTH).collect();
    rows.remember("new name", (pass, name.clone()));
    let is_blank = name.trim().is_empty();
    rows.output.note_typing(field.id, (!is_blank).then(|| enter(name.clone())));
    let done = enter(name).then(leave());
    if rows.ui.input(|input| input.key_pressed(Key::Enter)) {
        rows.act(done.clone());
    }
    rows.row([choice("Cancel", leave()), choice("Done", done).only_if(!is_blank)]);
}
