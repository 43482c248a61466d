//! The main menu, and the window's own switches: help, full screen, frame times and VR.

use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use super::{dollhouse, select};
use crate::sim::Mode;
use crate::ui::rows::{Rows, choice, link};
use crate::ui::{Action, ActionRow, Effect, Group, Page, Tool, UiContext, WindowRequest};

const BUTTONS_PER_ROW: usize = 3;

static ACTIONS: &[ActionRow] = &[
    ActionRow::new("menu", "Menu", &[KeyCode::KeyM], Effect::Run(toggle)),
    ActionRow::new("menu", "Menu", &[], Effect::Toggle(&PAGE)).in_toolbar(
        Group::General,
        Icon::Menu,
        "Menu",
        "Settings, VR and every tool in one list",
    ),
    ActionRow::new(
        "help",
        "Help",
        &[KeyCode::F1],
        Effect::Run(|| Action::sure(|workspace| workspace.interface.shows_help ^= true)),
    )
    .in_toolbar(Group::General, Icon::CircleQuestionMark, "Help", "List the controls")
    .on_when(|state| state.interface.shows_help),
    ActionRow::new("vr", "Enter or leave VR", &[KeyCode::F2], Effect::Run(toggle_vr)),
    ActionRow::new(
        "figures",
        "Frame times",
        &[KeyCode::F3],
        Effect::Run(|| Action::sure(|workspace| workspace.interface.toggle_frame_stats())),
    ),
    ActionRow::new(
        "toolbar",
        "Keys in the toolbar",
        &[KeyCode::F6],
        Effect::Run(|| request(|| WindowRequest::FocusToolbar)),
    ),
    ActionRow::new(
        "full_screen",
        "Full screen",
        &[KeyCode::F11],
        Effect::Run(|| request(|| WindowRequest::ToggleFullScreen)),
    ),
];

pub static PAGE: Page = Page::new(show);

#[derive(Default)]
pub struct Menu;

impl Tool for Menu {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }
}

fn request(request: fn() -> WindowRequest) -> Action {
    Action::sure(move |workspace| workspace.window.requests.push(request()))
}

fn toggle_vr() -> Action {
    Action::close_menu().then(request(|| WindowRequest::ToggleVr))
}

/// What is pointed at as the menu opens becomes the subject of its edits.
pub fn toggle() -> Action {
    Action::sure(|workspace| {
        if workspace.interface.has_panel() {
            return workspace.close_menu();
        }
        workspace.open_page(if workspace.visitor().dollhouse.is_some() { &dollhouse::PAGE } else { &PAGE });
        select::select_pointed_at(workspace);
    })
}

fn show(rows: &mut Rows, state: &UiContext) {
    let is_review = state.snapshot.mode == Mode::Review;
    buttons(rows, state, |group| !is_review || !group.is_some_and(Group::is_task));
    for task in Group::TASKS.into_iter().filter(|task| is_review || task.group == Group::Look) {
        rows.caption(task.name);
        buttons(rows, state, |group| is_review && group == Some(task.group));
        if task.group == Group::Look {
            (state.tools.interface_of(state.snapshot.mode).camera_rows)(rows, state);
        }
    }
    rows.ui.add_space(4.0);
    rows.row([
        choice(if state.snapshot.visitor.in_vr() { "Leave VR" } else { "Enter VR" }, toggle_vr()),
        choice("Close", Action::close_menu()),
    ]);
}

/// The menu's buttons from the table of actions, for some of the toolbar's groups.
fn buttons(rows: &mut Rows, state: &UiContext, is_wanted: impl Fn(Option<Group>) -> bool) {
    let offered = state.tools.rows().filter(|row| row.is_offered_in(state.snapshot.mode));
    let wanted = offered.filter(|row| is_wanted(row.button.map(|own| own.group)));
    let all = wanted.filter_map(|row| Some((row.menu_label?, row)));
    for row in Vec::from_iter(all).chunks(BUTTONS_PER_ROW) {
        rows.row(row.iter().map(|&(label, row)| match row.effect {
            Effect::Toggle(page) => link(label, page),
            Effect::Hold | Effect::Run(_) | Effect::Repeat(_) => choice(label, row.action()),
        }));
    }
}
