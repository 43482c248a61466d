//! What a step gives back.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec3;

use super::{Brush, LOCAL, LayoutFrame, Walkthrough};
use crate::catalogue::Source;
use crate::layout::{ATTACHMENTS_FOLDER, Layout, Operation};
use crate::light::{Lighting, TimeAndPlace};
use crate::model::Model;
use crate::render_scene::RenderScene;
use crate::sim::{Game, ParticipantId, Presence, RemoteVisitor, Sound, Visitor, World};

/// One moment of a walkthrough, for drawing it and its interface. Nothing can be changed through it.
pub struct Snapshot<'a> {
    /// All that the renderer needs. The interface adds its overlays to it.
    pub render_scene: RenderScene,
    /// What has happened since the last snapshot.
    pub events: Vec<Event>,
    #[cfg_attr(not(feature = "sound"), expect(dead_code, reason = "there is nothing to play them"))]
    pub sounds: &'a [Sound],
    /// Simulated seconds.
    pub time: f64,

    pub world: &'a World,
    /// The local person.
    pub visitor: &'a Visitor,
    /// In a meeting: the other people, whose view is followed, and what to tell them of the local person.
    pub others: &'a [RemoteVisitor],
    pub followed: Option<ParticipantId>,
    pub presence: Option<Presence>,
    pub game: Option<&'a Game>,
    /// Where the visit began.
    pub entrance: Vec3,

    pub layout: &'a Layout,
    /// Between its coordinates and the world's.
    pub frame: &'a LayoutFrame,
    /// What the local person has done to it since the last snapshot.
    pub operations: Vec<Operation>,
    /// Where the layout saves itself, if it does.
    pub layout_path: Option<&'a Path>,
    /// What its files' names are relative to.
    pub layout_folder: &'a Path,
    /// The ends of the shown alternative's measurements, in the world.
    pub measurements: Vec<[Vec3; 2]>,
    /// What the layout has and the model does not.
    pub unmatched: &'a [String],
    pub brush: &'a Brush,
    pub can_undo: bool,
    pub can_redo: bool,

    /// The scenes on offer, and which is open. None is until the first has loaded.
    pub scenes: &'a [Source],
    pub current_scene: Option<usize>,
    /// What is being loaded, in words, and how far that has got, from 0 to 1.
    pub loading: Option<(&'a str, f32)>,
    /// A model that has loaded, and waits for [`Walkthrough::enter_loaded`].
    pub upcoming: Option<&'a Arc<Model>>,
    /// The files that the model and its additions were read from.
    pub files_read: &'a [PathBuf],

    pub sun: &'a TimeAndPlace,
    /// From 0 to 1, while the whole scene's light is being solved.
    pub light_progress: Option<f32>,
    /// There is bounced light to draw, though it may not be final.
    pub is_lit: bool,
    /// Of the finished light, in the cache.
    pub light_key: Option<u128>,
}

/// Something that the interface may want to say, or to act on.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Messages to be read with care, the most pressing first.
    Notices(Vec<String>),
    /// A short answer to a command.
    Reply(String),
    /// Another scene has been entered.
    SceneOpened,
    /// The same scene has been read again.
    SceneReloaded,
    /// A measurement was taken, of this many metres.
    Measured(f32),
    SunMoved,
    BodyChanged,
    ToolTakenUp,
    DollhouseToggled,
    /// A viewpoint was asked for, and there is none.
    NoViewpoint,
    Renamed,
    /// Each with its id: by the local person, and on a meeting's host by a guest.
    NotePinned(String),
    NoteArrived(String),
}

impl Snapshot<'_> {
    pub fn source(&self) -> Option<&Source> {
        Some(&self.scenes[self.current_scene?])
    }

    /// Where the notes' pictures are.
    pub fn attachments_folder(&self) -> PathBuf {
        self.layout_folder.join(ATTACHMENTS_FOLDER)
    }

    /// The user's own viewpoints, and then the file's cameras.
    pub fn viewpoint_names(&self) -> impl Iterator<Item = &str> {
        viewpoint_names(self.layout, &self.world.scene.building)
    }
}

pub fn viewpoint_names<'a>(layout: &'a Layout, building: &'a Model) -> impl Iterator<Item = &'a str> {
    let own = layout.viewpoints.iter().map(|viewpoint| viewpoint.name.as_str());
    own.chain(building.cameras.iter().map(|camera| camera.name.as_str()))
}

impl Walkthrough {
    pub(super) fn snapshot(&mut self, render_scene: RenderScene) -> Snapshot<'_> {
        Snapshot {
            render_scene,
            presence: self.presence(),
            events: std::mem::take(&mut self.events),
            operations: self.editor.take_operations(),
            sounds: &self.sim.sounds,
            time: self.sim.time,
            world: &self.sim.world,
            visitor: &self.sim.visitors[LOCAL],
            others: &self.sim.others,
            followed: self.meeting.as_ref().and_then(|meeting| meeting.followed),
            layout_folder: &self.arrangement.folder,
            light_key: self.lighting.as_ref().and_then(|lighting| lighting.cache_key),
            game: self.sim.game.as_ref(),
            entrance: self.entrance,
            layout: self.editor.layout(),
            frame: &self.arrangement.frame,
            layout_path: self.editor.path(),
            measurements: self.arrangement.frame.measurements(self.editor.layout()),
            unmatched: &self.arrangement.unmatched,
            brush: &self.brush,
            can_undo: self.editor.history().can_undo(),
            can_redo: self.editor.history().can_redo(),
            scenes: self.scenes.all(),
            current_scene: self.scenes.current_index(),
            loading: self.loader.progress(),
            upcoming: self.loader.upcoming(),
            files_read: &self.arrangement.files,
            sun: &self.sun,
            is_lit: self.lighting.as_ref().is_some_and(Lighting::has_light),
            light_progress: self.lighting.as_ref().and_then(|lighting| lighting.progress),
        }
    }
}
