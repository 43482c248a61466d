//! What can be asked of a walkthrough.

use std::path::PathBuf;

use glam::Vec3;

use crate::appearance::Appearance;
use crate::layout::Operation;
use crate::light::SunControl;
use crate::math::Pose;
use crate::sim::{Body, Tool};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Between first and third person. In the rink, into a car or out of it.
    ToggleView,
    ToggleFlight,
    /// Moves the camera out by this many steps, or in.
    Zoom(f32),
    StepThrough,
    /// Puts back whatever is held.
    CancelDrag,
    /// Makes what is held or pointed at the subject of the menu's edits.
    SelectPointedAt,
    NextCar,
    /// By this many steps.
    MoveSun(SunControl, i8),
    SetAppearance(Appearance),
    SetStillCamera(Option<StillCamera>),

    /// By its place in [`super::Snapshot::scenes`].
    OpenScene(usize),
    /// The same from a key, which is easily pressed by mistake. To leave the user's own model, it must come twice.
    OpenSceneIfConfirmed(usize),
    OpenFile(PathBuf),
    /// Opens the rink again with its other shape of car.
    SwapCars,

    Review(ReviewCommand),
}

/// What makes sense only in a building, and not in a game.
#[derive(Clone, Debug, PartialEq)]
pub enum ReviewCommand {
    TakeUp(Tool),
    /// Takes it up, or puts it away and goes back to the one before.
    ToggleTool(Tool),
    /// Forgets the first point of a measurement.
    CancelMeasurement,
    Become(Body),
    NextBody,

    /// In the rink its key chooses the next car, so there it does that.
    ToggleDollhouse,
    /// Moves the dollhouse's cut up or down: by a storey, and by a little.
    ChangeStorey(i8),
    RaiseCut(i8),
    /// By its place in [`super::Snapshot::viewpoint_names`].
    GoToViewpoint(usize),
    NextViewpoint,

    /// By its place in the layout.
    ShowAlternative(usize),
    NextAlternative,
    Undo,
    Redo,
    /// Reads a model, and then stands it in front of the visitor.
    AddFile(PathBuf),
    Edit(Edit),
}

/// A change to the layout, which one undo takes back.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Duplicate(Subject),
    /// Hides one of the building's elements, or removes an added one.
    Hide(Subject),
    /// Puts an element back where the model has it.
    Reset(Subject),
    ShowHidden,
    ResetAll,
    /// Makes what is pointed at movable, or fixes it in place.
    ToggleMovable,
    /// Hides what is pointed at, or with the tape out, removes a measurement.
    RemovePointedAt,
    RemoveLastMeasurement,
    ClearMeasurements,

    AddViewpoint,
    RemoveViewpoint(usize),
    RenameViewpoint(usize, String),
    CopyAlternative,
    RemoveAlternative,
    RenameAlternative(String),

    /// Adds a further model of the building, at its own coordinates.
    LinkModel(PathBuf),
    /// By its place in the layout.
    ToggleLinkedModel(usize),
    UnlinkModel(usize),

    /// In metres. `None` leaves it to be worked out.
    SetUnit(Option<f64>),
    SetZUp(Option<bool>),
    /// Operations that were made elsewhere.
    #[cfg_attr(not(test), expect(dead_code, reason = "only the tests have a second walkthrough"))]
    Apply(Vec<Operation>),
}

/// Which piece of furniture an edit is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// Or held.
    PointedAt,
    Selected,
}

/// A camera for pictures. It sees the scene at rest, with its doors shut, as an eye that has adapted to the light would.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StillCamera {
    pub pose: Pose,
    /// A scene too large to light whole is lit round this point.
    pub light_focus: Vec3,
}

impl From<ReviewCommand> for Command {
    fn from(command: ReviewCommand) -> Self {
        Self::Review(command)
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Review(ReviewCommand::Edit(edit))
    }
}
