//! Moves, adds, copies, hides and resizes furniture.

pub mod adding;
pub mod edits;
mod library;
mod panel;
pub mod stance;

use anyhow::Result;
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use self::edits::Subject;
use self::library::Library;
pub use self::panel::selected_buttons;
use super::{measure, select};
use crate::sim::PointerMode;
use crate::ui::theme::ALLOWED;
use crate::ui::{
    Action, ActionRow, Annotator, Effect, FileRequest, Group, Page, PointerTool, Tool, Workspace,
};

static ACTIONS: &[ActionRow] = &[
    ActionRow::new("furniture", "Furniture", &[KeyCode::Digit5], Effect::Toggle(&LIBRARY))
        .in_review()
        .in_toolbar(Group::Change, Icon::Sofa, "Furniture", "Add furniture from the library")
        .in_menu("Furniture"),
    ActionRow::new("arrange", "Arrange", &[], Effect::Toggle(&ARRANGE))
        .in_review()
        .in_toolbar(Group::Change, Icon::Move, "Arrange", "Slide, copy, hide and put back furniture")
        .in_menu("Arrange"),
    ActionRow::new("mark", "Movable or fixed", &[KeyCode::KeyX], Effect::Run(edits::toggle_movable))
        .in_review(),
    ActionRow::new(
        "slide",
        "Slide on the floor",
        &[KeyCode::KeyR],
        Effect::Run(|| Action::toggle_pointer(&SLIDE)),
    )
    .in_review(),
    ActionRow::new(
        "duplicate",
        "Duplicate",
        &[KeyCode::KeyN],
        Effect::Run(|| adding::duplicate(Subject::PointedAt)),
    )
    .in_review(),
    ActionRow::new(
        "hide",
        "Hide or remove",
        &[KeyCode::KeyH, KeyCode::Delete],
        Effect::Run(remove_pointed_at),
    )
    .in_review(),
    ActionRow::new("reset", "Reset", &[KeyCode::Backspace], Effect::Run(|| edits::reset(Subject::PointedAt)))
        .in_review(),
    ActionRow::new("add", "Add a model", &[KeyCode::KeyI], Effect::Run(adding::ask_for_model)).in_review(),
];

pub static SLIDE: PointerTool = PointerTool::new(
    "slide",
    PointerMode::Slide,
    "The trigger slides furniture. That hand's stick turns it by 15°.",
);

static LIBRARY: Page =
    Page { pointer: Some(&select::POINTER), shows_selection: true, ..Page::new(panel::show_library) };
static ARRANGE: Page = Page { shows_selection: true, ..Page::new(panel::show_arrange) };

static FOLDER: FileRequest = FileRequest {
    title: "Choose your folder of furniture",
    kind: None,
    then: |path| {
        Action::sure(move |workspace| {
            workspace
                .settings
                .change(|settings| settings.furniture_folder = Some(path.to_string_lossy().into_owned()))
        })
    },
};

#[derive(Default)]
pub struct Furniture {
    library: Library,
}

impl Tool for Furniture {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let folder = workspace.interface.is_open(&LIBRARY).then(|| workspace.settings.furniture_folder());
        workspace.interface.notify(&self.library.update(folder));
        Ok(())
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        for &ends in annotator.snapshot.visitor.draggers.iter().flat_map(|dragger| dragger.clearances()) {
            annotator.length(ends, [ALLOWED; 2], 0.005);
        }
    }
}

/// Hides what is pointed at, or with the tape out, removes a measurement.
pub fn remove_pointed_at() -> Action {
    let other =
        Action::either(measure::has_tape_out, measure::remove_pointed_at(), edits::hide(Subject::PointedAt));
    Action::either(super::build::is_in_hand, super::build::remove_pointed_at(), other)
}
