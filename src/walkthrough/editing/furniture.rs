//! Edits to furniture: adding, hiding, resetting and fixing it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashSet;

use crate::layout::{Addition, AdditionSource, ListEdit, MOST_ADDITIONS, Operation, new_id, unused_name};
use crate::math::{Pose, forward};
use crate::model::{ElementId, Model, Object, ObjectId};
use crate::walkthrough::arrangement::{Furnishing, name_in_layout};
use crate::walkthrough::command::Subject;
use crate::walkthrough::{LOCAL, Walkthrough};

/// How far off a thing can be made movable, in metres.
const POINTING_RANGE: f32 = 30.0;
/// A thing that is reset takes what stands on it along. What then lands this near its own place goes there exactly.
const RESET_SNAP_DISTANCE: f32 = 0.01;
const RESET_SNAP_ANGLE: f32 = 0.03;

impl Walkthrough {
    pub(super) fn duplicate(&mut self, subject: Subject) -> Result<String> {
        let object = self.subject(subject)?;
        let (from, model) = self.arrangement.source_of(self.editor.layout(), &self.sim.world, object)?;
        let (scene, name) = (&self.sim.world.scene, &self.sim.world.scene.object(object).name);
        let stem =
            name.rsplit_once(" copy").filter(|_| scene.is_added(object)).map_or(&**name, |(stem, _)| stem);
        let name = format!("{stem} copy");
        let pose = self.sim.actor(LOCAL).room_for_copy(object);
        self.add(&name, from, &model, &pose)
    }

    /// The file is read on another thread, and then [`Self::add_loaded_file`] stands it on the floor.
    pub(in crate::walkthrough) fn add_file(&mut self, path: &Path) {
        match self.editor.layout().shown().additions.len() + self.files_to_add.len() < MOST_ADDITIONS {
            true => self.files_to_add.push(name_in_layout(path, &self.arrangement.folder)),
            false => self.reply(format!("A layout adds at most {MOST_ADDITIONS} things.")),
        }
    }

    pub(in crate::walkthrough) fn add_loaded_file(&mut self, file: &str, model: &Arc<Model>) {
        let name = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let pose = self.sim.actor(LOCAL).room_for_model(model.bounds.extents());
        let outcome = self.add(&name, AdditionSource::File(file.to_owned()), model, &pose);
        self.conclude(outcome);
    }

    fn add(&mut self, name: &str, from: AdditionSource, model: &Model, pose: &Pose) -> Result<String> {
        self.arrangement.check_room_for(model)?;
        let (layout, scene) = (self.editor.layout(), &self.sim.world.scene);
        let additions = layout.alternatives.iter().flat_map(|alternative| &alternative.additions);
        let taken: FxHashSet<&str> =
            scene.objects().map(|object| &*object.name).chain(additions.map(|added| &*added.name)).collect();
        let name = unused_name(name, |name| taken.contains(name));
        let id = ElementId(format!("{}{}", Addition::ID_PREFIX, new_id()));
        let addition =
            Addition { id: id.clone(), name: name.clone(), from, to: self.arrangement.frame.placement(pose) };
        self.commit(vec![Operation::Addition {
            alternative: self.shown_id(),
            edit: ListEdit::put(addition),
        }])?;
        self.arrange();
        self.sim.visitors[LOCAL].selected = self.sim.world.scene.objects().position(|object| object.id == id);
        Ok(format!("{name} is added."))
    }

    pub(super) fn hide(&mut self, subject: Subject) -> Result<String> {
        let object = self.subject(subject)?;
        self.bring_to_rest();
        let objects = self.sim.with_objects_on(object);
        self.refurnish(objects, |_, furnishing| furnishing.is_hidden = true)?;
        let outcome = if self.sim.world.scene.is_added(object) { "removed" } else { "hidden" };
        Ok(format!("{} is {outcome}.", self.name_of(object)))
    }

    pub(super) fn reset(&mut self, subject: Subject) -> Result<String> {
        let object = self.subject(subject)?;
        ensure!(
            !self.sim.world.scene.is_added(object),
            "{} was added, so it has no place in the model",
            self.name_of(object)
        );
        self.bring_to_rest();
        let motion =
            self.sim.world.scene.object(object).authored_pose * self.sim.world.pose(object).inverse();
        let objects = self.sim.with_objects_on(object);
        self.refurnish(objects, |object, furnishing| {
            let (authored, pose) = (object.authored_pose, motion * furnishing.pose);
            let is_near = pose.translation.distance(authored.translation) < RESET_SNAP_DISTANCE
                && pose.rotation.angle_between(authored.rotation) < RESET_SNAP_ANGLE;
            furnishing.pose = if is_near { authored } else { pose };
        })?;
        Ok(format!("{} is back where the model has it.", self.name_of(object)))
    }

    pub(super) fn show_hidden(&mut self) -> Result<String> {
        let world = &self.sim.world;
        let hidden =
            (0..world.scene.building.objects.len()).filter(|&object| world.visible_pose(object).is_none());
        self.refurnish(hidden.collect(), |_, furnishing| furnishing.is_hidden = false)?;
        Ok("All that was hidden is back.".into())
    }

    pub(super) fn reset_all(&mut self) -> Result<String> {
        self.bring_to_rest();
        let (shown, id) = (self.editor.layout().shown(), || self.shown_id());
        let moves = shown
            .moves
            .iter()
            .map(|moved| Operation::Move { alternative: id(), edit: ListEdit::remove(moved) });
        let additions = shown
            .additions
            .iter()
            .map(|added| Operation::Addition { alternative: id(), edit: ListEdit::remove(added) });
        self.commit(moves.chain(additions).collect())?;
        Ok("Everything is where the model has it. Undo brings your layout back.".into())
    }

    pub(super) fn toggle_movable(&mut self) -> Result<String> {
        const ADVICE: &str = "Point at a thing to make it movable, or to fix it in place";
        let (ray, world) = (self.visitor().pointing(), &self.sim.world);
        let hit = world
            .spatial
            .cast_ray(ray.translation, forward(&ray), POINTING_RANGE, |part| world.stops_rays(part));
        let hit = hit.context(ADVICE)?;
        let Some(object) = world.owner(hit.part) else {
            // Only the importer can take the building apart.
            let point = self.arrangement.frame.to_layout(hit.point);
            self.change_import(|import| import.movable_points.push(point))?;
            return Ok("That will be movable in a moment.".into());
        };
        ensure!(world.scene.object(object).is_movable() && !world.is_carried(object), ADVICE);
        let is_fixed = !world.is_fixed(object);
        self.bring_to_rest();
        self.refurnish(vec![object], |_, furnishing| furnishing.is_fixed = is_fixed)?;
        let outcome = if is_fixed { "now stays where it is" } else { "can be moved again" };
        Ok(format!("{} {outcome}.", self.name_of(object)))
    }

    /// Changes how some objects stand, as one step.
    fn refurnish(&mut self, objects: Vec<ObjectId>, change: impl Fn(&Object, &mut Furnishing)) -> Result<()> {
        let step = self.editor.begin_step();
        objects.into_iter().try_for_each(|object| {
            let mut furnishing = Furnishing::of(&self.sim.world, object);
            change(self.sim.world.scene.object(object), &mut furnishing);
            self.place(step, object, furnishing)
        })
    }

    fn subject(&self, subject: Subject) -> Result<ObjectId> {
        let object = match subject {
            Subject::PointedAt => self.visitor().pointed_at(),
            Subject::Selected => self.visitor().selected,
        };
        let is_shown = |object: &ObjectId| self.sim.world.visible_pose(*object).is_some();
        object.filter(is_shown).context("Point at a piece of furniture first, or pick one up")
    }

    fn name_of(&self, object: ObjectId) -> &str {
        &self.sim.world.scene.object(object).name
    }
}
