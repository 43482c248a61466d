//! The program's loop, with no window in it. The window, the headset, the commands and the tests all drive it.
//!
//! A change flows one way: a tool or a finished drag changes the document, and the world follows its layout.

mod avatars;
mod borrowed;
mod loader;
mod meeting_view;
mod moving;
mod presentation;
mod scene_list;
mod snapshot;
mod sun;
mod visit;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use glam::DVec3;

use self::loader::{Loaded, Loader};
pub use self::meeting_view::{MeetingView, Roster};
use self::presentation::Presentation;
pub use self::presentation::{Redline, StillCamera};
use self::scene_list::SceneList;
pub use self::snapshot::Snapshot;
use self::sun::StatedSun;
pub use self::visit::Visit;
use crate::appearance::Appearance;
use crate::arrange::{ArrangedModel, Arrangement, Groundwork, Imports, LayoutFiles, Recipe};
use crate::catalogue::Source;
use crate::document::{Document, OpenOptions, Opened, Origin};
use crate::layout::{BuildingRecord, Layout, Shift};
use crate::light::{Daylight, PartialTimeAndPlace, TimeAndPlace};
use crate::model::{Model, Standpoint};
use crate::remodel::Remodeller;
use crate::render_scene::RenderScene;
use crate::sim::input::Input;
use crate::sim::{Mode, Sim, Visitor, World};
use crate::spatial_index::SpatialIndex;

/// A model that is read in another unit, and changes its size by more than this share, has no place that is the old one.
const RESIZED: f32 = 0.3;

#[derive(Clone, Default)]
pub struct WalkthroughOptions {
    pub opening: OpenOptions,
    /// A game's scene is walked as it stands, and nothing in it is played.
    pub is_without_games: bool,
    /// What is stated here outranks the layout and the model, until the user moves the sun.
    pub sun: PartialTimeAndPlace,
    pub appearance: Appearance,
    /// Where the feet start in the first scene, in scene coordinates, and which way they face, in degrees.
    pub at: Option<DVec3>,
    pub facing: Option<f64>,
}

pub struct Walkthrough {
    pub visit: Visit,
    pub stated_sun: StatedSun,
    pub presentation: Presentation,
    pub meeting: MeetingView,
    scenes: SceneList,
    loader: Loader,
    /// How many scenes have been entered.
    scene_count: u32,
    options: WalkthroughOptions,
    events: Vec<Event>,
}

/// Something that the interface may want to say, or to act on.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Messages to be read with care, the most pressing first.
    Notices(Vec<String>),
    /// A short answer to something that the user did.
    Reply(String),
    /// Another scene has been entered.
    SceneOpened,
    /// The same scene's building has been made again.
    SceneRebuilt,
    /// The building has been made again because one of its files has changed.
    Reloaded,
}

impl Walkthrough {
    /// Shows nothing but sky until a scene is opened. `source` is only offered.
    pub fn empty(source: &Source, options: WalkthroughOptions) -> Result<Self> {
        let (world, imports) = (
            World::new(Model::empty(), SpatialIndex::default()),
            Imports::new(source.clone(), LayoutFiles::default()),
        );
        let remodeller = Remodeller::new(world.scene.building.clone(), Shift::default()).into();
        let groundwork = Groundwork {
            remodeller,
            imports: imports.clone(),
            recipe: Recipe::default(),
            game: None,
            scenery: Arc::default(),
        };
        let arrangement = Arrangement::new(&world, groundwork, None);
        Ok(Self {
            visit: Visit::new(
                Sim::new(world, None, Standpoint::default())?,
                Document::new(imports, Layout::default()),
                arrangement,
            ),
            stated_sun: StatedSun(options.sun),
            presentation: Presentation::new(options.appearance, options.opening.is_drawn)?,
            meeting: MeetingView::default(),
            scenes: SceneList::new(source),
            loader: Loader::new(options.opening.clone()),
            scene_count: 0,
            options,
            events: Vec::new(),
        })
    }

    /// Starts to load a scene on another thread.
    pub fn start(source: &Source, options: WalkthroughOptions) -> Result<Self> {
        let mut walkthrough = Self::empty(source, options)?;
        walkthrough.loader.open(source);
        Ok(walkthrough)
    }

    /// Loads a scene and enters it.
    pub fn open(source: &Source, options: WalkthroughOptions) -> Result<Self> {
        let mut walkthrough = Self::start(source, options)?;
        walkthrough.finish_loading().map(|()| walkthrough)
    }

    /// Runs one frame.
    pub fn step(&mut self, input: &Input) {
        self.meeting.follow_leader(input, &mut self.visit);
        if let Err(refusal) = self.visit.advance(input) {
            self.events.push(Event::Reply(format!("{refusal:#}.")));
        }
        self.visit.document_mut().sync_with_file();
        self.visit.follow_layout();
        let messages = self.visit.document_mut().take_messages();
        self.notify(messages);
        if self.source().is_some() {
            self.loader.follow(&self.visit);
        }
    }

    /// What has happened since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// All that the renderer needs to draw the last step. This also keeps the light up with the scene.
    pub fn render_scene(&mut self, input: &Input) -> RenderScene {
        self.presentation.render_scene(
            &self.visit.sim,
            self.visit.arrangement().scenery(),
            self.daylight(),
            input,
        )
    }

    pub fn daylight(&self) -> Daylight {
        Daylight::under(self.visit.layout().surroundings.sky, &self.sun())
    }

    /// Waits until the light is final for the scene as it was last drawn.
    pub fn wait_for_light(&mut self) -> Result<()> {
        self.presentation.wait_for_light(&self.visit.sim)
    }

    pub fn snapshot(&self) -> Snapshot<'_> {
        let (visit, sim) = (&self.visit, &self.visit.sim);
        Snapshot {
            time: sim.time,
            world: &sim.world,
            visitor: &sim.visitor,
            others: &sim.others,
            followed: self.meeting.followed,
            mode: sim.mode(),
            game: sim.game.as_ref(),
            document: visit.document(),
            layout: visit.layout(),
            arrangement: visit.arrangement(),
            frame: visit.frame(),
            scenes: self.scenes.all(),
            source: self.source(),
            loading: self.loader.status(),
            sun: self.sun(),
            appearance: self.presentation.appearance,
            lighting: self.presentation.lighting(),
        }
    }

    pub fn visitor(&self) -> &Visitor {
        &self.visit.sim.visitor
    }

    pub fn world(&self) -> &World {
        self.visit.world()
    }

    pub fn sun(&self) -> TimeAndPlace {
        self.stated_sun.in_visit(&self.visit)
    }

    /// The scene that is open, once one is.
    pub fn source(&self) -> Option<&Source> {
        self.scenes.current()
    }

    /// A number that changes each time that a scene is entered.
    pub fn scene_number(&self) -> u32 {
        self.scene_count
    }

    /// Whether a building is open, and not a game or nothing.
    pub fn is_reviewing(&self) -> bool {
        self.source().is_some() && self.visit.sim.mode() == Mode::Review
    }

    /// Starts to open a scene of the user's choice. To choose the one that is open is to stay in it.
    pub fn choose_scene(&mut self, source: &Source) -> Result<()> {
        if self.source() == Some(source) && !self.meeting.is_guest() {
            self.loader.cancel_opening();
        } else if self.loader.opening() != Some(source) {
            return self.reopen(source);
        }
        Ok(())
    }

    /// Starts to open a scene of the user's choice, even the one that is open.
    pub fn reopen(&mut self, source: &Source) -> Result<()> {
        ensure!(!self.meeting.is_guest(), "The host chooses the scene. To open your own, leave the meeting");
        self.loader.open(&source.as_own());
        Ok(())
    }

    pub fn open_file(&mut self, path: &Path) -> Result<()> {
        self.reopen(&self.scenes.source_for(path))
    }

    /// Starts to open the scene that a meeting's host has sent.
    pub fn open_received(&mut self, source: &Source) {
        self.loader.open(source);
    }

    /// Shows the people in a meeting. With `None`, the walkthrough is on its own again.
    pub fn set_roster(&mut self, roster: Option<&Roster>) {
        let is_new = !self.meeting.is_in_meeting();
        self.meeting.set_roster(roster, &mut self.visit);
        if is_new && self.source().is_some() {
            self.share_sun();
        }
    }

    fn share_sun(&mut self) {
        if self.meeting.is_in_meeting() {
            let shared = self.stated_sun.share(self.meeting.is_guest(), &mut self.visit);
            self.notify(shared.err().map(|error| format!("{error:#}")));
        }
    }

    /// Whether the loader is at work on another scene.
    pub fn is_opening(&self) -> bool {
        self.loader.opening().is_some()
    }

    /// A building that has loaded, and waits for [`Self::enter_loaded`].
    pub fn upcoming(&self) -> Option<&Arc<Model>> {
        self.loader.upcoming()
    }

    /// Waits at most this long for loading to end, and takes in any outcome but a building.
    pub fn poll_loader(&mut self, patience: Duration) -> Result<()> {
        self.loader.wait(patience);
        if self.loader.upcoming().is_none() { self.take_loaded() } else { Ok(()) }
    }

    /// Waits for whatever is loading, and enters it.
    pub fn finish_loading(&mut self) -> Result<()> {
        self.loader.wait(Duration::MAX);
        self.take_loaded()
    }

    /// Carries on in whatever has finished loading. A window first gives its renderer time to upload
    /// [`Self::upcoming`]. This fails only for the first scene, when there is none to stay in.
    pub fn enter_loaded(&mut self) -> Result<()> {
        self.loader.wait(Duration::ZERO);
        self.take_loaded()
    }

    fn take_loaded(&mut self) -> Result<()> {
        let Some(result) = self.loader.take_result() else { return Ok(()) };
        let entered = result.and_then(|loaded| match loaded {
            Loaded::Scene(source, opened) => self.enter_scene(*source, *opened),
            Loaded::Rebuilt { model, has_changed } => self.enter_rebuilt(*model, has_changed),
            Loaded::Resources => {
                let before = self.visit.arrangement().unmatched().to_vec();
                self.visit.arrange();
                let news = self.visit.arrangement().unmatched().iter().filter(|what| !before.contains(what));
                Ok(news.map(|what| format!("the layout keeps {what}, which cannot be shown")).collect())
            }
        });
        match entered {
            Ok(messages) => self.notify(messages),
            Err(error) if self.source().is_none() => return Err(error),
            Err(error) => self.notify([format!("{error:#}")]),
        }
        Ok(())
    }

    /// Returns what to tell the user, the most pressing first. Nobody leaves a scene whose work cannot be kept.
    fn enter_scene(&mut self, mut source: Source, Opened { model, document }: Opened) -> Result<Vec<String>> {
        let building = model.world.scene.building.clone();
        let (at, facing) = (self.options.at.take(), self.options.facing.take());
        let start = Standpoint {
            feet: at.map_or(Ok(building.start.feet), |at| building.to_local(at))?,
            yaw: facing
                .or(at.map(|_| 0.0))
                .map_or(building.start.yaw, |degrees| (degrees % 360.0).to_radians() as f32),
        };
        let mut sim = Sim::new(model.world, model.game.filter(|_| !self.options.is_without_games), start)?;
        sim.time = self.visit.sim.time;
        let mut messages = self.close()?;
        self.visit = Visit::new(sim, document, model.arrangement);
        self.presentation.start_light(&self.visit.sim, self.daylight());
        self.begin_in_building(model.record, source.is_fresh)?;
        if self.loader.saves() && self.visit.document().path().is_some() {
            // The layout holds these now, and the menu may change them there.
            (source.is_fresh, source.options.metres_per_unit, source.options.z_up) = (false, None, None);
            (source.alternative, source.with, source.options.shows_demolished) = (None, Vec::new(), false);
        }
        self.scenes.set_current(source);
        self.scene_count += 1;
        self.meeting.take_place(&mut self.visit);
        self.share_sun();
        self.events.push(Event::SceneOpened);
        messages.append(&mut self.visit.document_mut().take_messages());
        Ok(messages.into_iter().chain(model.messages).chain(building.messages()).collect())
    }

    /// The visitor stays where they stand in the building, wherever that has gone.
    fn enter_rebuilt(&mut self, model: ArrangedModel, has_changed: bool) -> Result<Vec<String>> {
        self.visit.bring_to_rest()?;
        self.visit.sim.actor().leave_marked_view();
        if Arc::ptr_eq(model.arrangement.remodeller(), self.visit.arrangement().remodeller()) {
            return self.enter_remodelled(model);
        }
        let (old, new) = (self.world().scene.building.clone(), model.world.scene.building.clone());
        let (old_frame, new_frame) = (self.visit.frame(), model.arrangement.frame());
        let (old_size, new_size) = (old.building_bounds.extents(), new.building_bounds.extents());
        let is_resized = old.units != new.units && old_size.distance(new_size) > RESIZED * old_size.length();
        let carried_over = |point| {
            new_frame
                .to_world(old_frame.to_layout(point))
                .ok()
                .filter(|_| !is_resized)
                .unwrap_or(new.start.feet)
        };
        let vantage = self.visitor().vantage();
        let start = Standpoint { feet: carried_over(vantage.feet), yaw: vantage.yaw };
        let (entrance, turn) = (
            carried_over(self.visit.entrance),
            (new_frame.shift.turn - old_frame.shift.turn).to_radians() as f32,
        );
        let has_moved = old.origin != new.origin || old_frame.shift != new_frame.shift;

        let mut sim = Sim::new(model.world, model.game.filter(|_| !self.options.is_without_games), start)?;
        sim.visitor.carry_on_from(&mut self.visit.sim.visitor, turn, has_moved);
        (sim.time, self.visit.entrance) = (self.visit.sim.time, entrance);
        self.visit.replace_building(model.arrangement, |old| *old = sim);
        self.presentation.start_light(&self.visit.sim, self.daylight());
        self.begin_in_building(model.record, false)?;
        self.events.push(Event::SceneRebuilt);
        self.events.extend(has_changed.then_some(Event::Reloaded));

        let source = self.visit.document().imports().source();
        let reloaded = has_changed.then(|| {
            format!(
                "the file {source} has changed, and is reloaded. Compare, under Check, shows what differs"
            )
        });
        let told: Vec<_> = old.messages().collect();
        let news = new
            .messages()
            .filter(|message| has_changed || (message.starts_with("warning") && !told.contains(message)));
        Ok(reloaded.into_iter().chain(model.messages).chain(news).collect())
    }

    /// The building has other building work and is otherwise the same, so everyone carries on with no break.
    fn enter_remodelled(&mut self, model: ArrangedModel) -> Result<Vec<String>> {
        let told = self.visit.arrangement().unmatched().to_vec();
        self.visit.replace_building(model.arrangement, |sim| sim.remodel(model.world));
        self.loader.start_afresh(&self.visit);
        self.events.push(Event::SceneRebuilt);
        let has_news = self.visit.arrangement().unmatched().iter().any(|what| !told.contains(what));
        Ok(Vec::from_iter(self.visit.arrangement().unmatched_notice().filter(|_| has_news)))
    }

    /// Our own files get the model's record at once, so that the model can be found from them. A file that the user
    /// has named, or that does not exist yet, is written only when they change something.
    fn begin_in_building(&mut self, record: Option<BuildingRecord>, is_fresh: bool) -> Result<()> {
        self.loader.start_afresh(&self.visit);
        let (folder, document) = (self.options.opening.layouts_folder.as_deref(), self.visit.document_mut());
        let is_ours = document.path().is_some_and(|path| path.parent() == folder && path.exists());
        let origin = if is_ours && !is_fresh { Origin::User } else { Origin::Bookkeeping };
        record.map_or(Ok(()), |record| document.change(origin, |layout| layout.building = Some(record)))
    }

    /// Lets what is still falling land, and saves for the last time. Returns what to tell the user, or fails if some
    /// work could be saved nowhere.
    pub fn close(&mut self) -> Result<Vec<String>> {
        let refusal = self.visit.bring_to_rest().err().map(|error| format!("{error:#}"));
        self.visit.document_mut().close()?;
        Ok(self.visit.document_mut().take_messages().into_iter().chain(refusal).collect())
    }

    fn notify(&mut self, messages: impl IntoIterator<Item = String>) {
        let messages: Vec<_> = messages.into_iter().collect();
        self.events.extend((!messages.is_empty()).then_some(Event::Notices(messages)));
    }
}

impl Drop for Walkthrough {
    /// Work is saved however the program ends.
    fn drop(&mut self) {
        self.close().unwrap_or_else(|error| vec![format!("{error:#}")]).into_iter().for_each(crate::log::say);
    }
}
