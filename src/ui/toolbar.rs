//! The bar along the top of the window, and the row under it that has the tools of one task.

use egui::{Align2, Color32, Context, FontId, Frame, Id, RichText, Sense, Ui, vec2};

use super::UiContext;
use super::actions::{ActionRow, Effect, Group, ToolbarButton};
use super::rows::MenuOutput;
use super::theme::{self, ACCENT, CARD, HOVERED, MUTED_TEXT, SELECTED, TEXT};
use crate::sim::Mode;

/// These sizes are in points.
const BUTTON_SIZE: egui::Vec2 = vec2(66.0, 40.0);
const PADDING: f32 = 3.0;
const GROUP_GAP: f32 = 9.0;
pub const HEIGHT: f32 = BUTTON_SIZE.y + 2.0 * PADDING;

/// The id of the button that gets the keyboard first.
pub fn first_button() -> Id {
    Id::unique(("toolbar", 0usize))
}

/// The height of the toolbar with its second row, if it has one.
pub fn full_height(state: &UiContext) -> f32 {
    if has_tasks(state) { 2.0 * HEIGHT + PADDING } else { HEIGHT }
}

/// A game has so few tools that they all fit in one row.
fn has_tasks(state: &UiContext) -> bool {
    state.snapshot.mode == Mode::Review
}

fn buttons<'a>(
    state: &UiContext<'a>,
    is_wanted: impl Fn(Group) -> bool,
) -> Vec<(&'a ActionRow, ToolbarButton)> {
    let offered = state.tools.rows().filter(|row| row.is_offered_in(state.snapshot.mode));
    let mut all =
        Vec::from_iter(offered.filter_map(|row| Some((row, row.button.filter(|own| is_wanted(own.group))?))));
    all.sort_by_key(|(_, button)| button.group);
    all
}

/// The task whose tools are shown: the one that was pressed last, or that has the tool which was opened last.
fn chosen_task(context: &Context, state: &UiContext, pressed: Option<Group>) -> Group {
    let tools = buttons(state, Group::is_task);
    let has_page_open =
        |row: &ActionRow| matches!(row.effect, Effect::Toggle(page) if state.interface.is_open(page));
    let in_use = tools.iter().find(|(row, _)| has_page_open(row)).map(|(_, button)| button.group);
    context.data_mut(|data| {
        let (chosen, was_in_use) = data.get_temp_mut_or(Id::unique("toolbar task"), (Group::Look, None));
        let newly_in_use = in_use.filter(|_| *was_in_use != in_use);
        (*chosen, *was_in_use) = (pressed.or(newly_in_use).unwrap_or(*chosen), in_use);
        *chosen
    })
}

pub fn show(ui: &mut Ui, state: &UiContext, output: &mut MenuOutput) {
    let chosen = chosen_task(ui.ctx(), state, None);
    let tools = buttons(state, |group| !group.is_task() || !has_tasks(state));
    let tasks = Group::TASKS.into_iter().filter(|_| has_tasks(state)).map(|task| (None, task));
    let mut all = Vec::from_iter(tools.into_iter().map(|(row, button)| (Some(row), button)).chain(tasks));
    all.sort_by_key(|(_, button)| button.group);
    bar(ui, |ui| {
        for (i, &(row, button)) in all.iter().enumerate() {
            let last = i.checked_sub(1).map(|last| all[last].1.group);
            if last.is_some_and(|last| last != button.group && !(last.is_task() && button.group.is_task())) {
                let gap = ui.allocate_space(vec2(GROUP_GAP, BUTTON_SIZE.y)).1;
                ui.painter().vline(gap.center().x, gap.shrink(4.0).y_range(), (1.0, theme::BUTTON));
            }
            let id = Id::unique(("toolbar", i));
            match row {
                Some(row) => show_tool(ui, id, (row, button), state, output),
                None => {
                    let fill = (button.group == chosen).then_some(theme::BUTTON);
                    if show_button(ui, id, button, (fill, true), None, output) {
                        chosen_task(ui.ctx(), state, Some(button.group));
                    }
                }
            }
        }
    });
}

/// The second row: the tools of the task that is chosen.
pub fn show_tools(ui: &mut Ui, state: &UiContext, output: &mut MenuOutput) {
    let chosen = chosen_task(ui.ctx(), state, None);
    if has_tasks(state) {
        bar(ui, |ui| {
            for (row, button) in buttons(state, |group| group == chosen) {
                show_tool(ui, Id::unique(("tool", button.name)), (row, button), state, output);
            }
        });
    }
}

fn bar(ui: &mut Ui, fill: impl FnOnce(&mut Ui)) {
    Frame::new().fill(CARD).corner_radius(10).inner_margin(PADDING).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            fill(ui)
        });
    });
}

fn show_tool(
    ui: &mut Ui,
    id: Id,
    (row, button): (&ActionRow, ToolbarButton),
    state: &UiContext,
    output: &mut MenuOutput,
) {
    let has_page_open = matches!(row.effect, Effect::Toggle(page) if state.interface.is_open(page));
    let fill = row.is_on.map_or(has_page_open, |is_on| is_on(state)).then_some(SELECTED);
    let key = state.keys.key(row.id).map(|_| state.keys.label(row.id));
    if show_button(ui, id, button, (fill, (row.is_possible)(state)), key, output) {
        output.actions.push(row.action());
    }
}

/// Returns whether the button was pressed.
fn show_button(
    ui: &mut Ui,
    id: Id,
    button: ToolbarButton,
    (fill, is_possible): (Option<Color32>, bool),
    key: Option<String>,
    output: &mut MenuOutput,
) -> bool {
    let place = ui.allocate_space(BUTTON_SIZE).1;
    let response = ui.interact(place, id, Sense::click());
    if let Some(fill) = fill.or((response.hovered() && is_possible).then_some(HOVERED)) {
        ui.painter().rect_filled(place, 7, fill);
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
    let is_pressed = response.clicked() && is_possible;
    let tip = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            (ui.label(button.name), ui.label(RichText::new(key.unwrap_or_default()).color(ACCENT)))
        });
        theme::caption(ui, button.tip);
    };
    match response.ctx.memory(|memory| memory.focused()) {
        Some(focused) if focused == response.id => response.show_tooltip_ui(tip),
        Some(_) => {}
        None => _ = response.on_hover_ui(tip),
    }
    is_pressed
}
