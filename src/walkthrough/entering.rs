//! Starts whatever loading is needed, and carries on in what has loaded.

use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::arrangement::{ArrangedModel, FurnitureFile, FurnitureReader, LoadNeeds};
use super::borrowed::BorrowedObjects;
use super::file_watch::FileWatch;
use super::loader::{Finished, Loaded};
use super::moving::MovingObjects;
use super::opening::OpenedScene;
use super::snapshot::Event;
use super::{LOCAL, Walkthrough};
use crate::catalogue::Source;
use crate::layout::{BuildingRecord, Operation};
use crate::light::{Daylight, Lighting};
use crate::model::Standpoint;
use crate::sim::Sim;

/// A model that is read in another unit, and changes its size by more than this share, has no place that is the old one.
const RESIZED: f32 = 0.3;

impl Walkthrough {
    /// Waits at most this long to see whether the first scene is refused.
    pub fn wait_for_refusal(&mut self, patience: Duration) -> Result<()> {
        self.loader.wait(patience);
        if self.loader.upcoming().is_none() { self.enter_loaded() } else { Ok(()) }
    }

    /// Carries on in whatever has finished loading. A window first gives its renderer time to upload
    /// [`super::Snapshot::upcoming`]. It fails only for the first scene, when there is none to stay in.
    pub fn enter_loaded(&mut self) -> Result<()> {
        self.loader.wait(Duration::ZERO);
        let Some(Finished { source, began, result }) = self.loader.take_finished() else { return Ok(()) };
        let entered = result.and_then(|loaded| match loaded {
            Loaded::Scene(opened) => self.enter_scene(source, *opened),
            Loaded::Reread { model, has_changed } => {
                self.enter_reread(*model, has_changed.then_some(&source))
            }
            Loaded::Furniture(file) => Ok(self.take_furniture(file)),
        });
        match entered {
            Ok(messages) => {
                self.notify(messages);
                self.watch_files(began);
            }
            Err(error) if self.scenes.current().is_none() => return Err(error),
            Err(error) => self.notify([format!("{error:#}")]),
        }
        Ok(())
    }

    pub(super) fn keep_layout_saved(&mut self) {
        if self.editor.take_late_read() {
            self.needs_reread = true;
            self.arrange();
            self.notify(["the layout can be read now, and is shown".into()]);
        }
        self.editor.save();
        self.notify(self.editor.messages());
    }

    pub(super) fn start_needed_loading(&mut self) {
        self.loader.wait(Duration::ZERO);
        let Some(source) = self.scenes.current().filter(|_| self.loader.is_idle()) else { return };
        let (layout, is_drawn) = (self.editor.layout(), self.options.is_drawn);
        let (settings, has_changed) = (
            self.arrangement.reader.read_settings(layout),
            self.watch.as_ref().is_some_and(FileWatch::take_change),
        );
        let is_read_otherwise =
            settings != self.arrangement.read_with && self.tried_settings.as_ref() != Some(&settings);
        if std::mem::take(&mut self.needs_reread) || has_changed || is_read_otherwise {
            self.tried_settings = Some(settings);
            let path = self.editor.path().map(Into::into).or(source.layout.clone());
            let needs = LoadNeeds {
                drawing: is_drawn,
                record: self.editor.path().is_some() && !self.editor.is_unread(),
            };
            self.loader.reread(source, layout.clone(), path, needs, has_changed);
        } else if let Some(file) =
            self.files_to_add.first().map(|(file, _)| file).or(self.arrangement.unread_files.first())
        {
            let reader = FurnitureReader::new(source, &self.arrangement.folder);
            self.loader.read_furniture(source, reader, file.clone(), is_drawn);
        }
    }

    /// Each of these returns what to tell the user, the most pressing first.
    fn enter_scene(
        &mut self,
        mut source: Source,
        OpenedScene { model, editor }: OpenedScene,
    ) -> Result<Vec<String>> {
        let building = model.world.scene.building.clone();
        let (at, facing) = (self.options.at.take(), self.options.facing.take());
        let start = Standpoint {
            feet: at.map_or(Ok(building.start.feet), |at| building.to_local(at))?,
            yaw: facing
                .or(at.map(|_| 0.0))
                .map_or(building.start.yaw, |degrees| (degrees % 360.0).to_radians() as f32),
        };
        let sim = Sim::new(model.world, model.game.filter(|_| self.options.plays_games), start)?;
        self.replace_sim(sim);
        self.editor.save();
        (self.editor, self.arrangement, self.entrance) = (editor, model.arrangement, start.feet);
        self.start_light();
        self.record_building(model.record, source.is_fresh)?;
        if self.editor.path().is_some() {
            // The layout holds these now, and the menu may change them there.
            (source.is_fresh, source.options.metres_per_unit, source.options.z_up) = (false, None, None);
            source.with.clear();
        }
        self.scenes.set_current(source);
        self.take_place_in_meeting();
        self.files_to_add.clear();
        self.events.push(Event::SceneOpened);
        Ok(self.editor.messages().into_iter().chain(model.messages).chain(building.messages()).collect())
    }

    /// The visitor stays where they stand in the building, wherever that has gone.
    fn enter_reread(&mut self, model: ArrangedModel, changed: Option<&Source>) -> Result<Vec<String>> {
        let (old, new) = (self.sim.world.scene.building.clone(), model.world.scene.building.clone());
        let (old_frame, new_frame) = (&self.arrangement.frame, &model.arrangement.frame);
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
        let (entrance, turn) =
            (carried_over(self.entrance), (new_frame.shift.turn - old_frame.shift.turn).to_radians() as f32);
        let has_moved = old.origin != new.origin || old_frame.shift != new_frame.shift;

        let mut sim = Sim::new(model.world, model.game.filter(|_| self.options.plays_games), start)?;
        sim.visitors[LOCAL].carry_on_from(&mut self.sim.visitors[LOCAL], turn, has_moved);
        self.replace_sim(sim);
        (self.arrangement, self.entrance) = (model.arrangement, entrance);
        self.start_light();
        self.record_building(model.record, false)?;
        // The layout may have changed while the model was being read.
        self.arrange();
        self.events.push(Event::SceneReloaded);
        let reloaded = changed.map(|source| format!("the file {source} has changed, and is reloaded"));
        let told: Vec<_> = old.messages().collect();
        let news = new.messages().filter(|message| {
            changed.is_some() || (message.starts_with("warning") && !told.contains(message))
        });
        Ok(reloaded.into_iter().chain(model.messages).chain(news).collect())
    }

    fn take_furniture(&mut self, file: FurnitureFile) -> Vec<String> {
        let (name, model) = (file.name.clone(), file.model.clone());
        // The watch is about to be replaced by one that takes in this file too.
        self.needs_reread |= self.watch.as_ref().is_some_and(FileWatch::take_change);
        let was_asked_for = self.files_to_add.first().is_some_and(|(asked, _)| *asked == name);
        let mut messages = self.arrangement.take_file(file);
        self.arrange();
        let surface = was_asked_for.then(|| self.files_to_add.remove(0).1).flatten();
        match model {
            Ok(model) if was_asked_for => self.add_loaded_file(&name, &model, surface),
            Ok(_) => {}
            Err(why) => messages.push(why),
        }
        messages
    }

    fn replace_sim(&mut self, mut sim: Sim) {
        self.bring_to_rest();
        sim.time = self.sim.time;
        self.meeting.iter_mut().for_each(|meeting| meeting.borrowed = BorrowedObjects::default());
        (self.sim, self.moving, self.tried_settings) = (sim, MovingObjects::default(), None);
    }

    fn start_light(&mut self) {
        let (daylight, eye) = (Daylight::at(&self.current_sun()), self.visitor().eye.translation);
        self.lighting = self.options.is_drawn.then(|| Lighting::start(&self.sim.world.scene, daylight, eye));
    }

    /// Our own files are brought up to date at once, so that the model can be found from them. A file that the user has
    /// named, or that does not exist yet, is written only when they change something.
    fn record_building(&mut self, record: Option<BuildingRecord>, is_fresh: bool) -> Result<()> {
        let Some(record) = record else { return Ok(()) };
        let folder = self.options.layouts_folder.as_deref();
        let is_ours = self.editor.path().is_some_and(|path| path.parent() == folder && path.exists());
        match is_ours && !is_fresh {
            true => self.editor.apply_without_undo(Operation::SetBuilding(Some(record))),
            false => self.editor.apply_quietly(Operation::SetBuilding(Some(record))),
        }
    }

    /// Only a walkthrough that saves is left open for long enough to need it.
    fn watch_files(&mut self, read_since: SystemTime) {
        let files = &self.arrangement.files;
        let is_needed =
            self.options.layouts_folder.is_some() && !files.is_empty() && !self.arrangement.is_received();
        self.watch = is_needed.then(|| FileWatch::new(files.clone(), read_since));
    }
}
