//! The program's loop, with no window in it: [`Walkthrough::step`] takes what the user did, and gives a [`Snapshot`].
//!
//! The window, the headset, the commands and the tests all drive it. A change flows one way:
//! a [`Command`] or a finished drag becomes operations, those change the layout, and the world follows the layout.

mod arrangement;
mod avatars;
mod borrowed;
mod command;
mod company;
mod dispatch;
mod drawing;
mod editing;
mod editor;
mod entering;
mod file_watch;
mod history;
mod layout_search;
mod loader;
mod moving;
mod opening;
mod scene_list;
mod selection;
mod snapshot;
mod sun;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use glam::{DVec3, Vec3};

use self::arrangement::Arrangement;
pub use self::arrangement::{ArrangedModel, FurnitureReader, LayoutFrame};
use self::avatars::Avatars;
pub use self::command::{
    Brush, BrushLoad, BrushScope, Command, Company, Edit, MeetingCommand, NewPiece, NoteChange,
    ReviewCommand, SelectionCommand, Spot, StillCamera, Subject,
};
use self::company::MeetingState;
pub use self::editing::Stance;
use self::editor::LayoutEditor;
use self::file_watch::FileWatch;
use self::loader::Loader;
use self::moving::MovingObjects;
use self::scene_list::SceneList;
pub use self::snapshot::{Event, Snapshot};
use crate::appearance::Appearance;
use crate::catalogue::Source;
use crate::layout::{Layout, ReadSettings};
use crate::light::{Lighting, PartialTimeAndPlace, TimeAndPlace};
use crate::model::{Model, Standpoint};
use crate::sim::input::Input;
use crate::sim::{Sim, Visitor, VisitorId, World};
use crate::spatial_index::{RayHit, SpatialIndex};

/// The visitor whose input a walkthrough is given.
const LOCAL: VisitorId = 0;

#[derive(Clone)]
pub struct WalkthroughOptions {
    /// Where layouts are kept unless the user names one. With `None`, a named layout is read and nothing is saved.
    pub layouts_folder: Option<PathBuf>,
    /// Its snapshots will be drawn, so the light is solved and the figure is loaded.
    pub is_drawn: bool,
    /// Otherwise a game's scene is walked as it stands.
    pub plays_games: bool,
    /// It outranks the layout and the model, until the user moves the sun.
    pub sun: PartialTimeAndPlace,
    pub appearance: Appearance,
    /// Where the feet start in the first scene, in scene coordinates, and which way they face, in degrees.
    pub at: Option<DVec3>,
    pub facing: Option<f64>,
}

impl Default for WalkthroughOptions {
    fn default() -> Self {
        Self {
            layouts_folder: None,
            is_drawn: false,
            plays_games: true,
            sun: PartialTimeAndPlace::default(),
            appearance: Appearance::default(),
            at: None,
            facing: None,
        }
    }
}

pub struct Walkthrough {
    sim: Sim,
    editor: LayoutEditor,
    arrangement: Arrangement,
    moving: MovingObjects,
    meeting: Option<MeetingState>,

    scenes: SceneList,
    /// The scene whose key has been pressed once, and when.
    scene_to_confirm: Option<(usize, f64)>,
    loader: Loader,
    watch: Option<FileWatch>,
    /// Model files that the user has asked to add, and that have yet to be read. Each may have a surface to go on.
    files_to_add: Vec<(String, Option<RayHit>)>,
    brush: Brush,
    name: String,
    /// The last settings that the model was read again for. If that failed, it is not tried again.
    tried_settings: Option<ReadSettings>,
    /// The layout has been replaced, so the model must be read again whatever its settings.
    needs_reread: bool,

    options: WalkthroughOptions,
    /// As the options, the layout and the model had it at the last step.
    sun: TimeAndPlace,
    lighting: Option<Lighting>,
    avatars: Option<Avatars>,
    still_camera: Option<StillCamera>,
    /// Where the visit began.
    entrance: Vec3,
    /// The viewpoint that [`ReviewCommand::NextViewpoint`] goes to.
    next_viewpoint: usize,
    /// For the next snapshot.
    events: Vec<Event>,
}

impl Walkthrough {
    /// Starts to load a scene on another thread. Until it is entered, there is nothing but sky.
    pub fn start(source: &Source, options: WalkthroughOptions) -> Result<Self> {
        let mut walkthrough = Self::empty(source, options)?;
        walkthrough.loader.open(source, &walkthrough.options);
        Ok(walkthrough)
    }

    /// With nothing but sky, until a command opens a scene. `source` is only offered.
    pub fn empty(source: &Source, options: WalkthroughOptions) -> Result<Self> {
        let world = World::new(Model::empty(), SpatialIndex::default());
        Ok(Self {
            arrangement: Arrangement::of_nothing(&world),
            sim: Sim::new(world, None, Standpoint::default())?,
            editor: LayoutEditor::default(),
            moving: MovingObjects::default(),
            scenes: SceneList::new(source),
            scene_to_confirm: None,
            loader: Loader::default(),
            meeting: None,
            watch: None,
            files_to_add: Vec::new(),
            brush: Brush::default(),
            name: String::new(),
            tried_settings: None,
            needs_reread: false,
            sun: options.sun.completed(),
            lighting: None,
            avatars: options.is_drawn.then(Avatars::load).transpose()?,
            options,
            still_camera: None,
            entrance: Vec3::ZERO,
            next_viewpoint: 0,
            events: Vec::new(),
        })
    }

    /// Loads a scene and enters it.
    pub fn open(source: &Source, options: WalkthroughOptions) -> Result<Self> {
        let mut walkthrough = Self::start(source, options)?;
        walkthrough.loader.wait(Duration::MAX);
        walkthrough.enter_loaded()?;
        Ok(walkthrough)
    }

    /// Runs one frame: the commands in order, and then the input.
    pub fn step(&mut self, mut input: Input, commands: &[Command]) -> Snapshot<'_> {
        for command in commands {
            self.run(command, &mut input);
        }
        self.follow_company(&input);
        self.sim.advance(input.dt, std::slice::from_ref(&input));
        self.record_what_was_done_by_hand();
        if self.arrangement.has_new_pictures() {
            self.arrange_with_notice();
        }
        self.keep_layout_saved();
        self.start_needed_loading();
        self.sun = self.current_sun();
        let render_scene = self.render_scene(&input);
        self.snapshot(render_scene)
    }

    /// The local person, as the last step left them.
    pub fn visitor(&self) -> &Visitor {
        &self.sim.visitors[LOCAL]
    }

    pub fn world(&self) -> &World {
        &self.sim.world
    }

    pub fn layout(&self) -> &Layout {
        self.editor.layout()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn brush(&self) -> &Brush {
        &self.brush
    }

    pub fn is_in_meeting(&self) -> bool {
        self.meeting.is_some()
    }

    /// Whether a building is open, and not a game or nothing.
    pub fn is_reviewing(&self) -> bool {
        self.scenes.current().is_some() && self.sim.game.is_none()
    }

    /// The file of the scene that is open, if it has one.
    pub fn model_file(&self) -> Option<&Path> {
        self.scenes.current()?.path()
    }

    /// The model or added model that was read last.
    pub fn newest_file(&self) -> Option<&Path> {
        self.arrangement.files.last().map(PathBuf::as_path)
    }

    fn notify(&mut self, messages: impl IntoIterator<Item = String>) {
        let messages: Vec<_> = messages.into_iter().collect();
        self.events.extend((!messages.is_empty()).then_some(Event::Notices(messages)));
    }

    fn reply(&mut self, text: impl Into<String>) {
        self.events.push(Event::Reply(text.into()));
    }
}

impl Drop for Walkthrough {
    /// What is still falling lands, and is saved.
    fn drop(&mut self) {
        self.bring_to_rest();
        self.editor.save();
    }
}
