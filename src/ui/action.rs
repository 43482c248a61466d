//! What can be asked for with a key, a button or the menu.

use std::path::Path;

use winit::keyboard::KeyCode;

use super::page::Page;
use crate::light::SunControl;
use crate::meeting::MeetingAction;
use crate::outputs::PageFormat;
use crate::outputs::daylight::DaylightMeasure;
use crate::settings::{Control, SettingChange};
use crate::sim::Tool;
use crate::walkthrough::{Command, Edit, ReviewCommand, Subject};

/// A request from a key, a controller's button or the menu.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Passed on to the walkthrough. All the others are for the interface and the window.
    Command(Command),

    /// Shows the file dialog.
    Browse(BrowsePurpose),
    InBrowser(BrowserStep),
    SavePicture,
    Save(Handout),
    ToggleReach,
    ShowDaylight(Option<DaylightMeasure>),
    /// Opens a note by its place in the layout, and goes to it.
    OpenNote(usize),

    HostMeeting,
    /// By this invitation, or else by the one on the clipboard.
    JoinMeeting(Option<String>),
    LeaveMeeting,
    CopyInvitation,
    /// A guest's own copy of the model and the layout.
    SaveMeetingCopy,
    InMeeting(MeetingAction),

    Set(SettingChange),
    /// Gives this key to the control that the menu is asking about.
    Bind(KeyCode),
    /// Shows a short answer.
    Say(String),
    /// A key of the headset's on-screen keyboard.
    Type(egui::Event),
    OpenPage(Page),
    /// Opens a page and takes up its tool, or closes it, as the toolbar does.
    TogglePage(Page),
    /// Closes whatever is open, and captures the mouse.
    Walk,
    /// Gives the keyboard to the toolbar.
    FocusToolbar,
    ToggleMenu,
    ToggleHelp,
    ToggleFrameStats,
    ToggleVr,
    ToggleFullScreen,
    /// Escape: it leaves a drag, a menu or the captured mouse, whichever is innermost.
    Back,
    /// The person has captured the mouse or started to walk, so the help is put away.
    DismissHelp,
}

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BrowsePurpose {
    Open,
    /// As a piece of furniture.
    Add,
    /// As a further model of the same building.
    Link,
    /// As a finish.
    Picture,
    FurnitureFolder,
    Notes,
}

impl BrowsePurpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a model",
            Self::Add => "Add a model to this one",
            Self::Link => "Add another trade's model",
            Self::Picture => "Choose a picture for a finish",
            Self::Notes => "Read notes from a BCF file",
            Self::FurnitureFolder => "Choose your folder of furniture",
        }
    }

    pub fn takes(self, file: &Path) -> bool {
        let is_its =
            |extension: &&str| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        self.file_kind().is_some_and(|(_, extensions)| extensions.iter().any(is_its))
    }

    /// What its files are called, and their extensions. `None` if a folder is wanted.
    pub fn file_kind(self) -> Option<(&'static str, &'static [&'static str])> {
        match self {
            Self::Open | Self::Add | Self::Link => {
                Some(("Models", &["ifc", "ifczip", "glb", "gltf", "fbx", "obj", "dae", "zip"]))
            }
            Self::Picture => Some(("Pictures", &["png", "jpg", "jpeg", "webp", "bmp", "tga", "tif", "tiff"])),
            Self::Notes => Some(("BCF", &["bcf", "bcfzip"])),
            Self::FurnitureFolder => None,
        }
    }
}

/// A press in the file dialog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BrowserStep {
    Up,
    Home,
    Pick(usize),
    PickFolder,
}

/// What the Share page can save, besides a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handout {
    Plans(PageFormat),
    Daylight(PageFormat),
    Notes,
    Report,
    Tour,
    Model,
}

impl<T: Into<Command>> From<T> for Action {
    fn from(command: T) -> Self {
        Self::Command(command.into())
    }
}

impl Action {
    /// The action for a control. `None` for one that acts while it is held, such as walking.
    pub fn of(control: Control) -> Option<Self> {
        use Control as C;
        Some(match control {
            C::Ahead
            | C::Left
            | C::Back
            | C::Right
            | C::Jog
            | C::Up
            | C::Down
            | C::TwistLeft
            | C::TwistRight => return None,
            C::Menu => Self::ToggleMenu,
            C::Fly => Command::ToggleFlight.into(),
            C::View => Command::ToggleView.into(),
            C::Further => Command::Zoom(1.0).into(),
            C::Closer => Command::Zoom(-1.0).into(),
            C::StepThrough => Command::StepThrough.into(),
            C::Mark => Edit::ToggleMovable.into(),
            C::Slide => ReviewCommand::ToggleTool(Tool::Slide).into(),
            C::Duplicate => Edit::Duplicate(Subject::PointedAt).into(),
            C::Hide => Edit::RemovePointedAt.into(),
            C::Reset => Edit::Reset(Subject::PointedAt).into(),
            C::Add => Self::Browse(BrowsePurpose::Add),
            C::Undo => ReviewCommand::Undo.into(),
            C::Redo => ReviewCommand::Redo.into(),
            C::Measure => ReviewCommand::ToggleTool(Tool::Tape).into(),
            C::Dollhouse => ReviewCommand::ToggleDollhouse.into(),
            C::StoreyUp => ReviewCommand::ChangeStorey(1).into(),
            C::StoreyDown => ReviewCommand::ChangeStorey(-1).into(),
            C::Plan => Self::Set(SettingChange::FloorPlan),
            C::KeepView => Edit::AddViewpoint.into(),
            C::NextView => ReviewCommand::NextViewpoint.into(),
            C::NextBody => ReviewCommand::NextBody.into(),
            C::Reach => Self::ToggleReach,
            C::NextLayout => ReviewCommand::NextAlternative.into(),
            C::Screenshot => Self::SavePicture,
            C::Open => Self::Browse(BrowsePurpose::Open),
            C::House => Command::OpenSceneIfConfirmed(0).into(),
            C::Rink => Command::OpenSceneIfConfirmed(1).into(),
            C::Hockey => Command::OpenSceneIfConfirmed(2).into(),
            C::Select => Self::TogglePage(Page::Tree),
            C::Furniture => Self::TogglePage(Page::Furniture),
            C::Finishes => Self::TogglePage(Page::Finishes),
            C::Sun => Self::TogglePage(Page::Sun),
            C::Notes => Self::TogglePage(Page::Notes),
            C::Daylight => Self::TogglePage(Page::Daylight),
            C::Meeting => Self::TogglePage(Page::Meeting),
            C::Share => Self::TogglePage(Page::Share),
            C::Toolbar => Self::FocusToolbar,
            C::Views => Self::TogglePage(Page::Views(0)),
            C::Layouts => Self::TogglePage(Page::Layouts(0)),
            C::Look => Self::TogglePage(Page::Look),
            C::Earlier => Command::MoveSun(SunControl::Time, -1).into(),
            C::Later => Command::MoveSun(SunControl::Time, 1).into(),
            C::LastMonth => Command::MoveSun(SunControl::Date, -1).into(),
            C::NextMonth => Command::MoveSun(SunControl::Date, 1).into(),
            C::South => Command::MoveSun(SunControl::Latitude, -1).into(),
            C::North => Command::MoveSun(SunControl::Latitude, 1).into(),
            C::NorthRight => Command::MoveSun(SunControl::North, -1).into(),
            C::NorthLeft => Command::MoveSun(SunControl::North, 1).into(),
            C::Help => Self::ToggleHelp,
            C::Vr => Self::ToggleVr,
            C::Figures => Self::ToggleFrameStats,
            C::FullScreen => Self::ToggleFullScreen,
        })
    }

    /// Whether a key that is held down asks for it again and again.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Command(Command::Zoom(_) | Command::MoveSun(..)))
    }

    /// The action of the same button on the other controller, for someone who is left-handed.
    pub fn of_other_hand(self) -> Self {
        let mirrored: [(Self, Self); 2] = [
            (Self::ToggleMenu, Command::ToggleView.into()),
            (Edit::ToggleMovable.into(), Command::StepThrough.into()),
        ];
        let mut both_ways =
            mirrored.into_iter().flat_map(|(left, right)| [(left.clone(), right.clone()), (right, left)]);
        both_ways.find(|(pressed, _)| *pressed == self).map_or(self, |(_, other)| other)
    }
}

impl From<MeetingAction> for Action {
    fn from(action: MeetingAction) -> Self {
        Self::InMeeting(action)
    }
}
