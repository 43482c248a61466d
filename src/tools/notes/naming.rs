//! Asks the user for their name, once, before anything can be written under it.

use crate::tools::settings;
use crate::ui::UiContext;
use crate::ui::rows::{Rows, choice};

const FIELD: &str = "Your name";

/// Shows the question in place of a page, unless it has been answered. Returns whether it was shown.
pub fn ask_if_unnamed(rows: &mut Rows, state: &UiContext) -> bool {
    if state.has_name {
        return false;
    }
    rows.caption("Who is writing?");
    rows.note("Your notes and comments carry your name, or your e-mail address if the project uses those.");
    let mut name =
        rows.recall::<Option<String>>(FIELD).or_else(crate::settings::account_name).unwrap_or_default();
    let is_entered = rows.text_line(FIELD, FIELD, &mut name).lost_focus()
        && rows.ui.input(|input| input.key_pressed(egui::Key::Enter));
    rows.remember(FIELD, Some(name.clone()));
    let name = settings::unless_blank(&name);
    let is_given = name.is_some();
    let keep = settings::change(move |settings| settings.name.clone_from(&name));
    if is_entered && is_given {
        rows.act(keep.clone());
    }
    rows.row([choice("Continue", keep).only_if(is_given)]);
    rows.back_to_main();
    true
}
