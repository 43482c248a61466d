//! Edits to furniture: hiding, resetting and fixing it.

use anyhow::{Context, Result, ensure};

use crate::layout::{MovableMark, new_id};
use crate::math::forward;
use crate::model::ObjectId;
use crate::sim::PointerMode;
use crate::ui::Action;
use crate::walkthrough::Visit;

/// How far off a thing can be made movable, in metres.
const POINTING_RANGE: f32 = 30.0;
/// A thing that is reset takes what stands on it along. What then lands this near its own place goes there exactly.
const RESET_SNAP_DISTANCE: f32 = 0.01;
const RESET_SNAP_ANGLE: f32 = 0.03;

/// Which furniture an edit is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// What is pointed at, or held.
    PointedAt,
    Selected,
}

/// Hides one of the building's elements, or removes an added one. What stands on it goes too.
pub fn hide(subject: Subject) -> Action {
    Action::answering(move |visit| {
        let objects = subjects(visit, subject)?;
        visit.bring_to_rest()?;
        let all = Vec::from_iter(objects.iter().flat_map(|&object| visit.sim.with_objects_on(object)));
        let are_added = objects.iter().all(|&object| visit.world().scene.is_added(object));
        let (label, outcome) =
            if are_added { ("removing furniture", "removed") } else { ("hiding furniture", "hidden") };
        visit.refurnish(label, &all, |_, furnishing| furnishing.is_hidden = true)?;
        Ok(format!("{} {outcome}.", named_with_verb(visit, &objects)))
    })
}

/// Puts an element back where the model has it.
pub fn reset(subject: Subject) -> Action {
    Action::answering(move |visit| {
        let (added, objects): (Vec<_>, Vec<_>) =
            subjects(visit, subject)?.into_iter().partition(|&object| visit.world().scene.is_added(object));
        ensure!(
            !objects.is_empty(),
            "{} was added, so it has no place in the model",
            name_of(visit, added[0])
        );
        visit.bring_to_rest()?;
        for &object in &objects {
            let motion =
                visit.world().scene.object(object).authored_pose * visit.world().pose(object).inverse();
            let carried = visit.sim.with_objects_on(object);
            visit.refurnish("resetting furniture", &carried, |object, furnishing| {
                let (authored, pose) = (object.authored_pose, motion * furnishing.pose);
                let is_near = pose.translation.distance(authored.translation) < RESET_SNAP_DISTANCE
                    && pose.rotation.angle_between(authored.rotation) < RESET_SNAP_ANGLE;
                furnishing.pose = if is_near { authored } else { pose };
            })?;
        }
        Ok(format!("{} back where the model has it.", named_with_verb(visit, &objects)))
    })
}

pub fn show_hidden() -> Action {
    Action::answering(|visit| {
        let world = visit.world();
        let hidden =
            (0..world.scene.building.objects.len()).filter(|&object| world.visible_pose(object).is_none());
        visit.refurnish("showing what was hidden", &Vec::from_iter(hidden), |_, furnishing| {
            furnishing.is_hidden = false
        })?;
        Ok("All that was hidden is back.".into())
    })
}

pub fn reset_all() -> Action {
    Action::answering(|visit| {
        visit.bring_to_rest()?;
        visit.edit("resetting everything", |layout| {
            layout.shown_mut().moves.clear();
            layout.shown_mut().additions.clear();
            layout.shown_mut().lamps.clear();
            Ok(())
        })?;
        Ok("Everything is where the model has it. Undo brings your layout back.".into())
    })
}

/// Makes what is pointed at movable, or fixes it in place.
pub fn toggle_movable() -> Action {
    const ADVICE: &str = "Point at a thing to make it movable, or to fix it in place";
    Action::answering(|visit| {
        let (ray, world) = (visit.sim.visitor.pointing(), visit.world());
        let hit = world
            .spatial
            .cast_ray(ray.translation, forward(&ray), POINTING_RANGE, |part| world.stops_rays(part));
        let hit = hit.context(ADVICE)?;
        let Some(object) = world.owner(hit.part) else {
            // Only inference can take the building apart, so the building is made again.
            let element = world.scene.element(world.scene.part(hit.part).element);
            let element = (!element.guessed.id).then(|| element.id.clone());
            let mark = MovableMark { id: new_id(), point: visit.frame().to_layout(hit.point), element };
            visit.edit("making a thing movable", |layout| {
                layout.shown_mut().import.movable.put(mark);
                Ok(())
            })?;
            return Ok("That will be movable in a moment.".into());
        };
        ensure!(world.scene.object(object).is_movable() && !world.is_carried(object), ADVICE);
        let is_fixed = !world.is_fixed(object);
        visit.bring_to_rest()?;
        let (label, outcome) = match is_fixed {
            true => ("fixing a thing in place", "now stays where it is"),
            false => ("making a thing movable", "can be moved again"),
        };
        visit.refurnish(label, &[object], |_, furnishing| furnishing.is_fixed = is_fixed)?;
        Ok(format!("{} {outcome}.", name_of(visit, object)))
    })
}

/// Gives at least one object. A key acts on the selection if the pointer is on that, or the tool shows it.
pub(super) fn subjects(visit: &Visit, subject: Subject) -> Result<Vec<ObjectId>> {
    let visitor = &visit.sim.visitor;
    let selected = visitor.selected_furniture(visit.world());
    let objects = match (subject, visitor.pointed_at()) {
        (Subject::PointedAt, Some(pointed)) if !selected.contains(&pointed) => vec![pointed],
        (Subject::PointedAt, None) if visitor.pointer_mode != PointerMode::Select => Vec::new(),
        _ => selected,
    };
    ensure!(!objects.is_empty(), "Point at a piece of furniture first, or pick one up");
    Ok(objects)
}

fn named_with_verb(visit: &Visit, objects: &[ObjectId]) -> String {
    match *objects {
        [object] => format!("{} is", name_of(visit, object)),
        _ => format!("Each of {} things is", objects.len()),
    }
}

fn name_of(visit: &Visit, object: ObjectId) -> &str {
    &visit.world().scene.object(object).name
}
