//! Does a layout's building work, and makes the edits that change that work.

use std::sync::Arc;

use anyhow::Result;
use glam::{Vec3, Vec3Swizzles};

use super::arrangement::{Arrangement, Furnishing};
use crate::layout::{Alternative, FinishTarget};
use crate::math::{Aabb, BoundingVolume};
use crate::model::{ElementId, ObjectId};
use crate::remodel::edits::{self, Edit, EditedBuilding};
use crate::remodel::run_of;
use crate::remodel::shape::Zone;
use crate::sim::World;

/// What is this many metres from a wall stands against it.
const AGAINST: f32 = 0.06;

pub fn edited_building<'a>(world: &'a World, arrangement: &'a Arrangement) -> EditedBuilding<'a> {
    let remodeller = arrangement.remodeller();
    let survey = arrangement.outcome().map_or_else(|| remodeller.survey(), |outcome| &outcome.survey);
    EditedBuilding { remodeller, model: &world.scene.building, survey: Arc::as_ref(survey) }
}

/// Makes an edit to the shown alternative, and has its furniture and finishes follow. `name` is for whatever the edit
/// makes. Returns the id of what it has made or changed.
pub fn edit_building(
    edit: &Edit,
    name: Option<&str>,
    world: &World,
    arrangement: &Arrangement,
    shown: &mut Alternative,
) -> Result<ElementId> {
    if let Edit::Remove(id) = edit
        && let Some(object) = world
            .elements_with(std::slice::from_ref(id))
            .first()
            .and_then(|&own| world.scene.furniture_of(own))
    {
        arrangement.place(
            shown,
            world,
            object,
            Furnishing { is_hidden: true, ..Furnishing::of(world, object) },
        );
        return Ok(id.clone());
    }
    let building = edited_building(world, arrangement);
    let id = edits::apply(edit, name, building, shown)?;
    if let (Edit::Remove(_), Some(wall)) = (edit, building.survey.wall(&id)) {
        take_down(&wall.zone, world, shown);
    }
    match (edit, building.survey.wall(&id)) {
        (Edit::PushWall { id, by }, _) => {
            let (_, zone) = run_of(building.survey, building.wall(id)?);
            follow_push(&zone, by.dot(zone.normal()), world, arrangement, shown);
        }
        (Edit::Remove(_), wall) => shown.finishes.retain(|finish| match (&finish.on, wall) {
            (FinishTarget::Face { point, normal, .. }, Some(wall)) => {
                let is_on_wall = |point| wall.zone.grown(Vec3::Z * AGAINST).contains(point);
                let is_its_face =
                    building.remodeller.placing.vector(*normal).dot(wall.zone.normal()).abs() > 0.9;
                !(is_its_face && arrangement.frame().to_world(*point).is_ok_and(is_on_wall))
            }
            (FinishTarget::Face { element, .. } | FinishTarget::Element { element, .. }, _) => {
                element.id != id
            }
            (FinishTarget::Material(_) | FinishTarget::Room { .. }, _) => true,
        }),
        _ => {}
    }
    Ok(id)
}

/// The pictures and the like that have been hung on a wall go with it.
fn take_down(wall: &Zone, world: &World, shown: &mut Alternative) {
    let face = wall.grown(Vec3::new(-AGAINST, -2.0 * AGAINST, AGAINST));
    for (object, _) in world.scene.added() {
        let (piece, Some(pose)) = (world.scene.object(object), world.visible_pose(object)) else { continue };
        let (own, bounds) = (wall.measure(piece.bounds.vertices().map(|at| pose * at)), world.bounds(object));
        let foot = bounds.center().with_y(bounds.mins.y + AGAINST / 2.0);
        let is_other = |part| world.owner(part) != Some(object);
        if face.bounds.intersects(&own)
            && (face.bounds.mins.x..face.bounds.maxs.x).contains(&own.center().x)
            && own.maxs.y < wall.bounds.maxs.y
            && world.spatial.cast_ray(foot, Vec3::NEG_Y, 2.0 * AGAINST, is_other).is_none()
        {
            shown.additions.remove(&piece.id);
        }
    }
}

/// What stands against a wall or lies on it goes along, and what is in its way is pushed ahead of it.
fn follow_push(
    wall: &Zone,
    distance: f32,
    world: &World,
    arrangement: &Arrangement,
    shown: &mut Alternative,
) {
    let (way, [front, back]) = (distance.signum(), wall.limits(2));
    let swept =
        wall.spanning(2, [front + distance.min(0.0), back + distance.max(0.0)]).grown(Vec3::splat(AGAINST));
    let step_of = |object: ObjectId| {
        let (pose, bounds) = (world.visible_pose(object)?, world.scene.object(object).bounds);
        let own = wall.measure(bounds.vertices().map(|corner| pose * corner));
        let gaps = [front - own.maxs.z, own.mins.z - back];
        let is_beside = swept.grown(Vec3::new(-2.0 * AGAINST, -2.0 * AGAINST, 0.0)).bounds.intersects(&own);
        let is_against = gaps[0].max(gaps[1]) < AGAINST;
        is_beside.then(|| {
            if is_against { distance } else { way * (distance.abs() - gaps[usize::from(way > 0.0)].abs()) }
        })
    };
    let furniture =
        || (0..world.scene.object_count()).filter(|&object| world.scene.object(object).is_movable());
    let pushed =
        Vec::from_iter(furniture().filter_map(|object| Some((world.bounds(object), step_of(object)?))));
    for object in furniture().filter(|&object| world.visible_pose(object).is_some()) {
        let own = world.bounds(object);
        let carries = |&&(Aabb { mins, maxs }, _): &&(Aabb, f32)| {
            let is_over = own.mins.xz().cmpge(mins.xz() - AGAINST).all()
                && own.maxs.xz().cmple(maxs.xz() + AGAINST).all();
            is_over && (mins.y + AGAINST..maxs.y + AGAINST).contains(&own.mins.y)
        };
        if let Some(step) = pushed.iter().find(carries).map(|&(_, step)| step).or(step_of(object)) {
            let mut furnishing = Furnishing::of(world, object);
            furnishing.pose.translation += wall.normal() * step;
            arrangement.place(shown, world, object, furnishing);
        }
    }
    let frame = arrangement.frame();
    for finish in shown.finishes.iter_mut() {
        if let FinishTarget::Face { point, .. } = &mut finish.on
            && let Some(at) = frame.to_world(*point).ok().filter(|&at| swept.contains(at))
        {
            *point = frame.to_layout(at + wall.normal() * distance);
        }
    }
}
