//! Edits to furniture: hiding, resetting and fixing it.

use anyhow::{Context, Result, ensure};

use crate::layout::{ListEdit, Operation};
use crate::math::forward;
use crate::model::{Object, ObjectId};
use crate::sim::Tool;
use crate::walkthrough::Walkthrough;
use crate::walkthrough::arrangement::Furnishing;
use crate::walkthrough::command::Subject;

/// How far off a thing can be made movable, in metres.
const POINTING_RANGE: f32 = 30.0;
/// A thing that is reset takes what stands on it along. What then lands this near its own place goes there exactly.
const RESET_SNAP_DISTANCE: f32 = 0.01;
const RESET_SNAP_ANGLE: f32 = 0.03;

impl Walkthrough {
    pub(super) fn hide(&mut self, subject: Subject) -> Result<String> {
        let objects = self.subjects(subject)?;
        self.bring_to_rest();
        let all = objects.iter().flat_map(|&object| self.sim.with_objects_on(object)).collect();
        self.refurnish(all, |_, furnishing| furnishing.is_hidden = true)?;
        let are_added = objects.iter().all(|&object| self.sim.world.scene.is_added(object));
        Ok(format!("{} {}.", self.named_with_verb(&objects), if are_added { "removed" } else { "hidden" }))
    }

    pub(super) fn reset(&mut self, subject: Subject) -> Result<String> {
        let (added, objects): (Vec<_>, Vec<_>) =
            self.subjects(subject)?.into_iter().partition(|&object| self.sim.world.scene.is_added(object));
        ensure!(!objects.is_empty(), "{} was added, so it has no place in the model", self.name_of(added[0]));
        self.bring_to_rest();
        for &object in &objects {
            let motion =
                self.sim.world.scene.object(object).authored_pose * self.sim.world.pose(object).inverse();
            let carried = self.sim.with_objects_on(object);
            self.refurnish(carried, |object, furnishing| {
                let (authored, pose) = (object.authored_pose, motion * furnishing.pose);
                let is_near = pose.translation.distance(authored.translation) < RESET_SNAP_DISTANCE
                    && pose.rotation.angle_between(authored.rotation) < RESET_SNAP_ANGLE;
                furnishing.pose = if is_near { authored } else { pose };
            })?;
            self.arrange();
        }
        Ok(format!("{} back where the model has it.", self.named_with_verb(&objects)))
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
    pub(super) fn refurnish(
        &mut self,
        objects: Vec<ObjectId>,
        change: impl Fn(&Object, &mut Furnishing),
    ) -> Result<()> {
        let step = self.editor.begin_step();
        objects.into_iter().try_for_each(|object| {
            let mut furnishing = Furnishing::of(&self.sim.world, object);
            change(self.sim.world.scene.object(object), &mut furnishing);
            self.place(step, object, furnishing)
        })
    }

    /// There is at least one. A key acts on the selection if the pointer is on that, or the tool shows it.
    pub(super) fn subjects(&self, subject: Subject) -> Result<Vec<ObjectId>> {
        let (visitor, world) = (self.visitor(), &self.sim.world);
        let selected = visitor.selected_furniture(world);
        let objects = match (subject, visitor.pointed_at()) {
            (Subject::PointedAt, Some(pointed)) if !selected.contains(&pointed) => vec![pointed],
            (Subject::PointedAt, None) if visitor.tool != Tool::Select => Vec::new(),
            _ => selected,
        };
        ensure!(!objects.is_empty(), "Point at a piece of furniture first, or pick one up");
        Ok(objects)
    }

    fn named_with_verb(&self, objects: &[ObjectId]) -> String {
        match *objects {
            [object] => format!("{} is", self.name_of(object)),
            _ => format!("Each of {} things is", objects.len()),
        }
    }

    fn name_of(&self, object: ObjectId) -> &str {
        &self.sim.world.scene.object(object).name
    }
}
