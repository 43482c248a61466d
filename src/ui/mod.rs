//! What tools are built from, and the [`Workbench`] that runs them. Nothing here knows any one tool.
//!
//! A press or a button becomes an [`Action`], which works on a tool's own state and on the [`Workspace`]. Pages and
//! marks are drawn from a [`UiContext`], which changes nothing, for the window and the headset alike.

mod actions;
mod annotations;
mod browser;
pub mod canvas;
pub mod destination;
mod frame_stats;
mod help;
mod hints;
mod interface;
mod jobs;
mod keyboard;
pub mod labels;
pub mod marks;
mod menu;
mod minimap;
pub mod naming;
mod panel;
pub mod people;
pub mod rows;
mod screen;
mod sign;
pub mod strokes;
mod surfaces;
pub mod text;
pub mod theme;
mod toolbar;
mod toolbox;
pub mod widgets;
mod window;
mod workbench;
mod workspace;

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Map, Value};

pub use self::actions::{ActionRow, Effect, Group};
pub use self::annotations::Annotator;
pub use self::browser::FileRequest;
pub use self::frame_stats::FrameStats;
pub use self::help::HelpRows;
pub use self::hints::{Hint, object_name};
use self::interface::Interface;
pub use self::jobs::{JobKind, Work};
pub use self::minimap::Minimap;
use self::rows::Rows;
pub use self::surfaces::{PaintedUi, UiSurfaces};
pub use self::toolbox::Toolbox;
use self::window::WindowLink;
pub use self::window::{PictureRequest, WindowRequest};
pub use self::workbench::Workbench;
pub use self::workspace::Workspace;
use crate::layout::Layout;
use crate::platform::desktop::{CursorMode, KeyboardMode};
use crate::settings::{Bindings, Settings};
use crate::sim::{Mode, PointerMode, Visitor};
use crate::spatial_index::RayHit;
use crate::walkthrough::{Snapshot, Visit};

/// One feature of the interface, with its state. Each has a folder under `tools/`. Only `actions` is required.
#[expect(unused_variables, reason = "the defaults do nothing")]
pub trait Tool: Any + Send {
    /// The tool's rows in the table of actions, which give it its keys and its buttons in the toolbar and the menu.
    fn actions(&self) -> &'static [ActionRow];

    /// Runs in each frame, before the user's actions.
    fn before_step(&mut self, workspace: &mut Workspace) {}

    /// Runs in each frame, after the walkthrough's step. An error is shown to the user.
    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        Ok(())
    }

    /// Draws into the scene.
    fn annotate(&mut self, annotator: &mut Annotator) {}

    /// The line at the bottom of the window, if the tool has one now.
    fn hint(&self, state: &UiContext) -> Option<Hint> {
        None
    }

    /// A second page, for the other side of the window.
    fn side_page(&self, state: &UiContext) -> Option<&'static Page> {
        None
    }

    /// Fills a card in the window's corner while no page is open.
    fn legend(&self) -> Option<Legend> {
        None
    }

    fn minimap(&self) -> Option<&Minimap> {
        None
    }

    /// Slow work of the tool's own that is under way.
    fn work(&self) -> Option<Work> {
        None
    }

    /// Escape has been pressed. Returns whether the tool had something to leave.
    fn go_back(&mut self, workspace: &mut Workspace) -> bool {
        false
    }

    /// The user asks to quit. A tool that has a question for them first returns false.
    fn may_quit(&mut self, workspace: &mut Workspace) -> bool {
        true
    }

    /// What the tool does with a file that is dropped on the window, if it takes it. The last tool is asked first.
    fn on_drop(&self, path: &Path, workspace: &Workspace) -> Option<Action> {
        None
    }

    /// The mode whose interface the tool provides.
    fn mode(&self) -> Option<&'static ModeInterface> {
        None
    }

    /// Adds the tool's keys to a line of `--trace`.
    fn trace(&self, snapshot: &Snapshot, line: &mut Map<String, Value>) {}
}

/// What fills the card that explains a tool's colours.
pub type Legend = Box<dyn Fn(&mut egui::Ui)>;

/// What the interface reads in one frame.
pub struct UiContext<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub interface: &'a Interface,
    pub settings: &'a Settings,
    /// The user has given their name, in the settings or on the command line.
    pub has_name: bool,
    pub asks_where_to_save: bool,
    pub keys: &'a Bindings,
    pub window: &'a WindowLink,
    pub tools: &'a Toolbox,
    pub pointer: &'static PointerTool,
    pub work: Option<Work>,
}

/// Something that the user has asked for. An error is shown to them as the reason why it was not done. All the edits
/// that one action makes are one step to undo.
#[derive(Clone)]
pub struct Action(Arc<ActionFn>);

type ActionFn = dyn Fn(&mut Toolbox, &mut Workspace) -> Result<()> + Send + Sync;

/// A page of the menu: a panel under the toolbar at a desk, and over the hand in a headset. Each is a `static`.
pub struct Page {
    pub show: fn(&mut Rows, &UiContext),
    /// What the toolbar takes up with the page.
    pub pointer: Option<&'static PointerTool>,
    /// The selection is marked in the scene while the page is open.
    pub shows_selection: bool,
    /// The page greets a newcomer, and goes when they start to walk.
    pub is_greeting: bool,
    /// What the keys are for, while no field has the keyboard.
    pub keyboard: KeyboardMode,
    /// What Escape does, in place of closing the menu.
    pub escape: Option<fn() -> Action>,
}

/// What the pointer does while a tool has it. Each is a `static`.
pub struct PointerTool {
    /// The name in the trace.
    pub name: &'static str,
    /// Pointer tools of one family take each other's place, and one key puts any of them away.
    pub family: &'static str,
    pub mode: PointerMode,
    /// What a click on a surface does, in [`PointerMode::Click`].
    pub click: Option<fn(RayHit) -> Action>,
    /// At a desk, the pointer tool is put away unless such a page is open.
    pub needs_page: Option<fn(&Page) -> bool>,
    pub advice_in_vr: &'static str,
}

/// What differs in the interface between a review and each game.
pub struct ModeInterface {
    pub mode: Mode,
    pub help: HelpRows,
    pub help_in_vr: HelpRows,
    /// What the free cursor does. The flag says that a page is open.
    pub cursor: fn(&Visitor, bool) -> CursorMode,
    /// The main menu's rows for the camera.
    pub camera_rows: fn(&mut Rows, &UiContext),
}

impl UiContext<'_> {
    pub fn tool<T: Tool>(&self) -> &T {
        self.tools.get()
    }
}

impl Action {
    pub fn new(run: impl Fn(&mut Workspace) -> Result<()> + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |_, workspace| run(workspace)))
    }

    /// An action that cannot be refused.
    pub fn sure(run: impl Fn(&mut Workspace) + Send + Sync + 'static) -> Self {
        Self::new(move |workspace| {
            run(workspace);
            Ok(())
        })
    }

    /// An action that also works on a tool's own state.
    pub fn of<T: Tool>(run: impl Fn(&mut T, &mut Workspace) -> Result<()> + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |tools, workspace| run(tools.get_mut(), workspace)))
    }

    /// An action that only changes a tool's own state.
    pub fn set<T: Tool>(change: impl Fn(&mut T) + Send + Sync + 'static) -> Self {
        Self::of(move |tool, _| {
            change(tool);
            Ok(())
        })
    }

    /// An action that changes the layout, as a step that `label` names to the user, such as "pinning a note".
    pub fn edit(
        label: &'static str,
        change: impl Fn(&mut Layout) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self::new(move |workspace| workspace.visit_mut().edit(label, &change))
    }

    /// An action that works on the visit, and gives a short answer.
    pub fn answering(run: impl Fn(&mut Visit) -> Result<String> + Send + Sync + 'static) -> Self {
        Self::new(move |workspace| run(workspace.visit_mut()).map(|answer| workspace.reply(answer)))
    }

    /// Gives a short answer.
    pub fn say(text: String) -> Self {
        Self::sure(move |workspace| workspace.interface.reply(&text))
    }

    /// Gives a message that is to be read with care.
    pub fn notify(text: String) -> Self {
        Self::sure(move |workspace| workspace.interface.notify(std::slice::from_ref(&text)))
    }

    pub fn open(page: &'static Page) -> Self {
        Self::sure(move |workspace| workspace.open_page(page))
    }

    pub fn open_main_page() -> Self {
        Self(Arc::new(|tools, workspace| {
            workspace.open_page(tools.main_page);
            Ok(())
        }))
    }

    pub fn close_menu() -> Self {
        Self::sure(Workspace::close_menu)
    }

    pub fn take_up(pointer: &'static PointerTool) -> Self {
        Self::sure(move |workspace| workspace.take_up(pointer))
    }

    /// Takes a pointer tool up, or puts it away and goes back to the one before.
    pub fn toggle_pointer(pointer: &'static PointerTool) -> Self {
        Self::sure(move |workspace| workspace.toggle_pointer(pointer))
    }

    /// Runs the first action if the condition holds at the time, and otherwise the second.
    pub fn either(condition: fn(&Workspace) -> bool, first: Self, second: Self) -> Self {
        Self(Arc::new(move |tools, workspace| {
            (if condition(workspace) { &first } else { &second }.0)(tools, workspace)
        }))
    }

    /// Runs whichever action `make` gives at the time.
    pub fn made_by(make: impl Fn(&mut Workspace) -> Self + Send + Sync + 'static) -> Self {
        Self(Arc::new(move |tools, workspace| (make(workspace).0)(tools, workspace)))
    }

    /// Runs `next` too, unless this action is refused.
    pub fn then(self, next: Self) -> Self {
        Self(Arc::new(move |tools, workspace| {
            (self.0)(tools, workspace).and_then(|()| (next.0)(tools, workspace))
        }))
    }
}

impl Page {
    pub const fn new(show: fn(&mut Rows, &UiContext)) -> Self {
        Self {
            show,
            pointer: None,
            shows_selection: false,
            is_greeting: false,
            keyboard: KeyboardMode::Controls,
            escape: None,
        }
    }
}

/// Two pages are equal if they are the same `static`.
impl PartialEq for Page {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl PointerTool {
    /// The pointer tool that is in hand when no other is.
    pub const DRAG: Self = Self::new("drag", PointerMode::Drag, "The trigger drags a thing freely.");

    pub const fn new(name: &'static str, mode: PointerMode, advice_in_vr: &'static str) -> Self {
        Self { name, family: name, mode, click: None, needs_page: None, advice_in_vr }
    }
}

impl PartialEq for PointerTool {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
