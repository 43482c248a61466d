//! What can be asked of a walkthrough.

use std::path::PathBuf;

use glam::{DVec3, Vec3};

use crate::appearance::Appearance;
use crate::catalogue::Source;
use crate::layout::{Layout, Operation};
use crate::light::{SunControl, TimeAndPlace};
use crate::math::Pose;
use crate::sim::{Body, Participant, ParticipantId, Tool};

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
    /// As far as it differs from the sun as it is.
    SetSun(TimeAndPlace),
    SetAppearance(Appearance),
    /// What the user is called, in notes and in a meeting.
    SetName(String),
    SetStillCamera(Option<StillCamera>),

    /// By its place in [`super::Snapshot::scenes`].
    OpenScene(usize),
    /// The same from a key, which is easily pressed by mistake. To leave the user's own model, it must come twice.
    OpenSceneIfConfirmed(usize),
    OpenFile(PathBuf),
    /// Opens the rink again with its other shape of car.
    SwapCars,

    Review(ReviewCommand),
    Meeting(MeetingCommand),
}

#[derive(Clone, Debug, PartialEq)]
pub enum MeetingCommand {
    /// A meeting gives it in each frame. `None` leaves the walkthrough on its own again.
    SetCompany(Option<Company>),
    /// On the host: what a guest has done. It is saved, and is not the host's to undo.
    Apply(Vec<Operation>),
    /// These three are for a guest.
    Open(Box<Source>),
    ReplaceLayout(Box<Layout>),
    FilesArrived,

    GoTo(ParticipantId),
    /// Sees what they see, at a desk, until the user moves.
    Follow(Option<ParticipantId>),
}

/// Who is in a meeting, and the local person's part in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Company {
    pub me: ParticipantId,
    pub is_view_only: bool,
    /// The guest who plays the host at air hockey.
    pub hockey_rival: Option<ParticipantId>,
    pub others: Vec<Participant>,
}

/// What makes sense only in a building, and not in a game.
#[derive(Clone, Debug, PartialEq)]
pub enum ReviewCommand {
    TakeUp(Tool),
    /// Takes it up, or puts it away and goes back to the one before.
    ToggleTool(Tool),
    /// Takes up the brush, loaded with this.
    SetBrush(Brush),
    /// Forgets the first point of a measurement.
    CancelMeasurement,
    Become(Body),
    NextBody,

    /// In the rink its key chooses the next car, so there it does that.
    ToggleDollhouse,
    /// Moves the dollhouse's level cut up or down by a storey.
    ChangeStorey(i8),
    /// Moves it to this height in the world.
    SetCut(f32),
    ToggleSection,
    TurnSection,
    /// How much of the building the vertical section cuts away, from 0 to 1.
    SetSectionDepth(f32),
    Selection(SelectionCommand),
    /// By its place in [`super::Snapshot::viewpoint_names`].
    GoToViewpoint(usize),
    NextViewpoint,
    /// By its id, as in the edits.
    GoToNote(String),

    /// By its place in the layout.
    ShowAlternative(usize),
    NextAlternative,
    Undo,
    Redo,
    Add(NewPiece, Spot),
    Edit(Edit),
}

/// Choosing elements, and seeing them. Each is given by its number in the scene. None of this changes the layout.
#[derive(Clone, Debug, PartialEq)]
pub enum SelectionCommand {
    Only(usize),
    /// Adds it to the selection, or takes it out.
    Toggle(usize),
    Clear,
    /// Whether each click adds to the selection.
    ToggleSeveral,
    /// To the element that was selected last.
    GoTo,
    /// By its place among the building's rooms.
    GoToRoom(usize),
    /// These put the selection, all but the selection, and all that has its classes, out of view.
    Hide,
    Isolate,
    HideClass,
    ShowAll,
}

/// Furniture to add.
#[derive(Clone, Debug, PartialEq)]
pub enum NewPiece {
    /// By its name in our library.
    Library(String),
    File(PathBuf),
}

/// Where new furniture goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot {
    Ahead,
    UnderPointer,
}

/// What a click with [`Tool::Paint`] puts on, and how far that goes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Brush {
    pub load: BrushLoad,
    pub scope: BrushScope,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum BrushLoad {
    /// Takes a finish off.
    #[default]
    Original,
    /// Linear.
    Colour(Vec3),
    /// By its name.
    Surface(&'static str),
    /// With the width of one repeat, in metres.
    Picture(PathBuf, f64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BrushScope {
    /// That face of the room. On furniture and small fittings, as `Element`.
    #[default]
    Face,
    /// What has that material, on that element.
    Element,
    /// Everything that has that material.
    Material,
}

/// A change to the layout, which one undo takes back.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Duplicate(Subject),
    /// Hides one of the building's elements, or removes an added one.
    Hide(Subject),
    /// Puts an element back where the model has it.
    Reset(Subject),
    /// Puts the foot of the furniture that was selected last here, in scene coordinates. The rest goes along.
    MoveTo(DVec3),
    /// Turns it to this angle, in degrees, in the same way.
    TurnTo(f64),
    /// Stretches it to this width, depth and height, in metres.
    Resize(Vec3),
    RemoveFinishes,
    ShowHidden,
    ResetAll,
    /// Makes what is pointed at movable, or fixes it in place.
    ToggleMovable,
    /// Hides what is pointed at, or with the tape out, removes a measurement.
    RemovePointedAt,
    RemoveLastMeasurement,
    ClearMeasurements,

    ChangeNote(String, NoteChange),
    RemoveNote(String),
    /// The share of light that glass passes in daylight figures. With `None`, the model says.
    SetTransmittance(Option<f32>),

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
    /// Operations that were worked out on another thread, such as those that merge a BCF file.
    Apply(Vec<Operation>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum NoteChange {
    Title(String),
    Text(String),
    Status(String),
    Comment(String),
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

impl From<MeetingCommand> for Command {
    fn from(command: MeetingCommand) -> Self {
        Self::Meeting(command)
    }
}

impl From<SelectionCommand> for Command {
    fn from(command: SelectionCommand) -> Self {
        Self::Review(ReviewCommand::Selection(command))
    }
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Review(ReviewCommand::Edit(edit))
    }
}
