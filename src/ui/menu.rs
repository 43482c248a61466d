//! The one menu, for the window and the hand. At a desk, its pages are the toolbar's panels.

use egui::Ui;

use super::keyboard;
use super::rows::{self, MenuOutput, Rows};
use super::{Page, UiContext};

/// The page that is open, at most `height` points high. In a headset, keys appear under it while text is typed.
pub fn show(ui: &mut Ui, state: &UiContext, height: f32, output: &mut MenuOutput) {
    let (page, is_in_hand) =
        (state.interface.page().unwrap_or(state.tools.main_page), state.snapshot.visitor.in_vr());
    let has_keyboard = is_in_hand && ui.ctx().text_edit_focused();
    let page_height = if has_keyboard { height - keyboard::HEIGHT - rows::GAP } else { height };
    rows::card(ui, output, std::ptr::from_ref(page), is_in_hand, page_height, |rows| {
        match &state.interface.browser {
            Some(browser) => browser.show(rows),
            None => fill(rows, page, state),
        }
    });
    if has_keyboard {
        rows::card(ui, output, "keyboard", true, keyboard::HEIGHT, keyboard::show);
    }
}

/// A second page, at a desk.
pub fn show_beside(ui: &mut Ui, page: &Page, state: &UiContext, height: f32, output: &mut MenuOutput) {
    rows::card(ui, output, "side page", false, height, |rows| fill(rows, page, state));
}

fn fill(rows: &mut Rows, page: &Page, state: &UiContext) {
    rows.wanted_field = state.interface.wanted_field;
    (page.show)(rows, state)
}
