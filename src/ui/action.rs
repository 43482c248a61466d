//! What can be asked for with a key, a button or the menu.

use winit::keyboard::KeyCode;

use super::browser::{Purpose, Step};
use super::menu::Page;
use crate::light::SunControl;
use crate::review::{Edit, Subject};
use crate::settings::{Change, Control};
use crate::sim::{Body, Tool};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    ToggleView,
    ToggleFlight,
    /// Steps by which the follow length grows.
    Zoom(f32),
    StepThrough,
    /// By its place in the menu.
    OpenScene(usize),
    /// Shows the file dialog.
    Browse(Purpose),
    InBrowser(Step),
    /// By this many steps.
    TurnSun(SunControl, i8),
    NextCar,
    SwapCars,

    Edit(Edit),
    /// Hides a thing, or with the tape out removes a measurement.
    Remove,
    TakeUp(Tool),
    /// Takes it up, or goes back to dragging.
    ToggleTool(Tool),
    /// In the rink, the next car.
    ToggleDollhouse,
    /// Of the dollhouse's cut: by a storey, and by a little.
    ChangeStorey(i8),
    RaiseCut(i8),
    GoToView(usize),
    NextView,
    NextLayout,
    Become(&'static Body),
    NextBody,
    ToggleReach,
    Save(Product),

    Set(Change),
    /// For the control that the menu is asking about.
    Bind(KeyCode),
    Type(Keystroke),
    TurnTo(Page),
    ToggleMenu,
    ToggleHelp,
    ToggleFigures,
    ToggleVr,
    ToggleFullScreen,
    /// Out of a drag, a menu or the captured mouse, whichever is innermost.
    Back,
    /// The person has taken the mouse or started to walk, and has read enough.
    SetOff,
}

/// What can be handed on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Product {
    Picture,
    Plan,
    Model,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keystroke {
    Letter(char),
    RubOut,
    Done,
}

impl Action {
    /// `None` for a control that is held.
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
            C::Fly => Self::ToggleFlight,
            C::View => Self::ToggleView,
            C::Further => Self::Zoom(1.0),
            C::Closer => Self::Zoom(-1.0),
            C::StepThrough => Self::StepThrough,
            C::Mark => Self::Edit(Edit::Mark),
            C::Slide => Self::ToggleTool(Tool::Slide),
            C::Duplicate => Self::Edit(Edit::Duplicate(Subject::PointedAt)),
            C::Hide => Self::Remove,
            C::Reset => Self::Edit(Edit::Reset(Subject::PointedAt)),
            C::Add => Self::Browse(Purpose::Add),
            C::Undo => Self::Edit(Edit::Undo),
            C::Redo => Self::Edit(Edit::Redo),
            C::Measure => Self::ToggleTool(Tool::Tape),
            C::Dollhouse => Self::ToggleDollhouse,
            C::StoreyUp => Self::ChangeStorey(1),
            C::StoreyDown => Self::ChangeStorey(-1),
            C::Plan => Self::Set(Change::FloorPlan),
            C::KeepView => Self::Edit(Edit::AddViewpoint),
            C::NextView => Self::NextView,
            C::NextBody => Self::NextBody,
            C::Reach => Self::ToggleReach,
            C::NextLayout => Self::NextLayout,
            C::Screenshot => Self::Save(Product::Picture),
            C::Open => Self::Browse(Purpose::Open),
            C::House => Self::OpenScene(0),
            C::Rink => Self::OpenScene(1),
            C::Hockey => Self::OpenScene(2),
            C::Earlier => Self::TurnSun(SunControl::Time, -1),
            C::Later => Self::TurnSun(SunControl::Time, 1),
            C::LastMonth => Self::TurnSun(SunControl::Date, -1),
            C::NextMonth => Self::TurnSun(SunControl::Date, 1),
            C::South => Self::TurnSun(SunControl::Latitude, -1),
            C::North => Self::TurnSun(SunControl::Latitude, 1),
            C::NorthRight => Self::TurnSun(SunControl::North, -1),
            C::NorthLeft => Self::TurnSun(SunControl::North, 1),
            C::Help => Self::ToggleHelp,
            C::Vr => Self::ToggleVr,
            C::Figures => Self::ToggleFigures,
            C::FullScreen => Self::ToggleFullScreen,
        })
    }

    /// For a controller's button, when the hands have changed jobs.
    pub fn of_other_hand(self) -> Self {
        match self {
            Self::ToggleMenu => Self::ToggleView,
            Self::ToggleView => Self::ToggleMenu,
            Self::Edit(Edit::Mark) => Self::StepThrough,
            Self::StepThrough => Self::Edit(Edit::Mark),
            other => other,
        }
    }
}
