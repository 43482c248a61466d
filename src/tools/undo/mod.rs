//! Undo and redo.

use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use crate::document::Direction;
use crate::ui::rows::{Rows, choice};
use crate::ui::{Action, ActionRow, Effect, Group, Tool, UiContext};

static ACTIONS: &[ActionRow] = &[
    ActionRow::new("undo", "Undo", &[KeyCode::KeyZ], Effect::Run(undo))
        .in_review()
        .in_toolbar(Group::General, Icon::Undo2, "Undo", "Take back your last change")
        .possible_when(|state| state.snapshot.document.has_step(Direction::Undo)),
    ActionRow::new("redo", "Redo", &[KeyCode::KeyY], Effect::Run(redo))
        .in_review()
        .in_toolbar(Group::General, Icon::Redo2, "Redo", "Make it again")
        .possible_when(|state| state.snapshot.document.has_step(Direction::Redo)),
];

#[derive(Default)]
pub struct Undo;

impl Tool for Undo {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }
}

pub fn undo() -> Action {
    Action::answering(|visit| visit.take_back(Direction::Undo))
}

pub fn redo() -> Action {
    Action::answering(|visit| visit.take_back(Direction::Redo))
}

/// A row for another tool's page, since a headset has no toolbar.
pub fn buttons(rows: &mut Rows, state: &UiContext) {
    rows.row(ACTIONS.iter().map(|row| choice(row.label, row.action()).only_if((row.is_possible)(state))));
}
