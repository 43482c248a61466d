//! The table of actions. Each row gives an action its id, label, keys and buttons, and says when it is offered. The
//! keyboard, the toolbar, the main menu and the page of keys are all made from the rows.

use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use super::{Action, Page, UiContext};
use crate::settings::ControlId;
use crate::sim::Mode;

#[derive(Clone, Copy)]
pub struct ActionRow {
    /// Rows that share an id share a key. At most one of them that has `keys` is offered in any mode.
    pub id: ControlId,
    /// The action's name on the page of keys.
    pub label: &'static str,
    pub effect: Effect,
    pub keys: &'static [KeyCode],
    /// The only mode in which the action is offered, if there is one.
    pub mode: Option<Mode>,
    pub button: Option<ToolbarButton>,
    /// The label of the action's button in the main menu.
    pub menu_label: Option<&'static str>,
    /// Whether the toolbar shows the button as pressed. By default it does while the action's page is open.
    pub is_on: Option<fn(&UiContext) -> bool>,
    pub is_possible: fn(&UiContext) -> bool,
}

#[derive(Clone, Copy)]
pub enum Effect {
    /// The control acts through the frame's input for as long as its key is down.
    Hold,
    Run(fn() -> Action),
    /// The action runs again and again while its key is down.
    Repeat(fn() -> Action),
    /// Opens a page and takes up its pointer tool, or closes the page.
    Toggle(&'static Page),
}

#[derive(Clone, Copy)]
pub struct ToolbarButton {
    pub group: Group,
    pub icon: Icon,
    pub name: &'static str,
    pub tip: &'static str,
}

/// The toolbar's groups, from the left. The four that are named for what people do open a row of tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Start,
    Look,
    Change,
    Check,
    HandOn,
    Shortcut,
    General,
}

impl Group {
    /// Each group that has a row of its own, with its name, its icon and what it is for.
    pub const TASKS: [ToolbarButton; 4] = [
        ToolbarButton {
            group: Self::Look,
            icon: Icon::Eye,
            name: "Look",
            tip: "See the building in other ways",
        },
        ToolbarButton { group: Self::Change, icon: Icon::Hammer, name: "Change", tip: "Try what if" },
        ToolbarButton {
            group: Self::Check,
            icon: Icon::ClipboardCheck,
            name: "Check",
            tip: "Get figures for it",
        },
        ToolbarButton {
            group: Self::HandOn,
            icon: Icon::Send,
            name: "Hand on",
            tip: "Bring other people in",
        },
    ];

    pub fn is_task(self) -> bool {
        Self::TASKS.iter().any(|task| task.group == self)
    }
}

impl ActionRow {
    pub const fn new(id: ControlId, label: &'static str, keys: &'static [KeyCode], effect: Effect) -> Self {
        Self {
            id,
            label,
            effect,
            keys,
            mode: None,
            button: None,
            menu_label: None,
            is_on: None,
            is_possible: |_| true,
        }
    }

    pub const fn only_in(self, mode: Mode) -> Self {
        Self { mode: Some(mode), ..self }
    }

    pub const fn in_review(self) -> Self {
        self.only_in(Mode::Review)
    }

    pub const fn in_toolbar(self, group: Group, icon: Icon, name: &'static str, tip: &'static str) -> Self {
        Self { button: Some(ToolbarButton { group, icon, name, tip }), ..self }
    }

    pub const fn in_menu(self, label: &'static str) -> Self {
        Self { menu_label: Some(label), ..self }
    }

    pub const fn on_when(self, is_on: fn(&UiContext) -> bool) -> Self {
        Self { is_on: Some(is_on), ..self }
    }

    pub const fn possible_when(self, is_possible: fn(&UiContext) -> bool) -> Self {
        Self { is_possible, ..self }
    }

    pub fn is_offered_in(&self, mode: Mode) -> bool {
        self.mode.is_none_or(|own| own == mode)
    }

    /// What a key or the toolbar does. An action that needs a building is refused until one has loaded.
    pub fn action(&self) -> Action {
        let needs_building = self.mode == Some(Mode::Review);
        let check =
            Action::new(move |workspace| if needs_building { workspace.require_building() } else { Ok(()) });
        check.then(match self.effect {
            Effect::Hold => Action::sure(|_| {}),
            Effect::Run(action) | Effect::Repeat(action) => action(),
            Effect::Toggle(page) => Action::sure(move |workspace| workspace.toggle_page(page)),
        })
    }
}
