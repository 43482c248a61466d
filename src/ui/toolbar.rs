//! The bar of tools along the top of the window.

use egui::{Align2, FontId, Frame, Id, RichText, Sense, Ui, vec2};

use super::UiContext;
use super::actions::{ActionRow, Effect, ToolbarButton};
use super::rows::MenuOutput;
use super::theme::{self, ACCENT, CARD, HOVERED, MUTED_TEXT, SELECTED, TEXT};

/// These sizes are in points.
const BUTTON_SIZE: egui::Vec2 = vec2(56.0, 40.0);
const PADDING: f32 = 3.0;
const GROUP_GAP: f32 = 9.0;
pub const HEIGHT: f32 = BUTTON_SIZE.y + 2.0 * PADDING;

/// The id of the button that gets the keyboard first.
pub fn first_button() -> Id {
    Id::unique(("toolbar", 0usize))
}

pub fn show(ui: &mut Ui, state: &UiContext, output: &mut MenuOutput) {
    Frame::new().fill(CARD).corner_radius(10).inner_margin(PADDING).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let offered = state.tools.rows().filter(|row| row.is_offered_in(state.snapshot.mode));
            let mut buttons = Vec::from_iter(offered.filter_map(|row| Some((row, row.button?))));
            buttons.sort_by_key(|(_, button)| button.group);
            for (i, &(row, button)) in buttons.iter().enumerate() {
                if i > 0 && buttons[i - 1].1.group != button.group {
                    let gap = ui.allocate_space(vec2(GROUP_GAP, BUTTON_SIZE.y)).1;
                    ui.painter().vline(gap.center().x, gap.shrink(4.0).y_range(), (1.0, theme::BUTTON));
                }
                show_button(ui, Id::unique(("toolbar", i)), (row, button), state, output);
            }
        });
    });
}

fn show_button(
    ui: &mut Ui,
    id: Id,
    (row, button): (&ActionRow, ToolbarButton),
    state: &UiContext,
    output: &mut MenuOutput,
) {
    let has_page_open = matches!(row.effect, Effect::Toggle(page) if state.interface.is_open(page));
    let (is_on, is_possible) =
        (row.is_on.map_or(has_page_open, |is_on| is_on(state)), (row.is_possible)(state));
    let place = ui.allocate_space(BUTTON_SIZE).1;
    let response = ui.interact(place, id, Sense::click());
    if is_on || (response.hovered() && is_possible) {
        ui.painter().rect_filled(place, 7, if is_on { SELECTED } else { HOVERED });
    }
    let colour = if is_possible { TEXT } else { MUTED_TEXT.gamma_multiply(0.45) };
    let painter = ui.painter();
    painter.text(
        place.center_top() + vec2(0.0, 14.0),
        Align2::CENTER_CENTER,
        char::from(button.icon),
        theme::icon_font(18.0),
        colour,
    );
    painter.text(
        place.center_bottom() - vec2(0.0, 2.0),
        Align2::CENTER_BOTTOM,
        button.name,
        FontId::proportional(11.0),
        colour,
    );
    theme::follow_focus(ui, &response);
    output.note_place(ui, format!("Toolbar: {}", button.name), place.center());
    output.actions.extend((response.clicked() && is_possible).then(|| row.action()));
    let tip = |ui: &mut Ui| {
        let key = state.keys.key(row.id).map_or("Click the picture".into(), |_| state.keys.label(row.id));
        ui.horizontal(|ui| (ui.label(button.name), ui.label(RichText::new(key).color(ACCENT))));
        theme::caption(ui, button.tip);
    };
    match response.ctx.memory(|memory| memory.focused()) {
        Some(focused) if focused == response.id => response.show_tooltip_ui(tip),
        Some(_) => {}
        None => _ = response.on_hover_ui(tip),
    }
}
