//! Objects that are in motion in a meeting. While someone else has one, the layout has no say over it here.

use rustc_hash::FxHashMap;

use super::moving::MovingObjects;
use crate::arrange::Arrangement;
use crate::math::{BoundingVolume, Pose, smoothing_factor};
use crate::model::ObjectId;
use crate::sim::{MOST_CARRIED, ObjectKey, Sim, World};

/// How quickly a thing closes on where its carrier has it, for each second.
const FOLLOW_RATE: f32 = 40.0;
/// Others go on being told of a thing for this long after it has stopped, so that they see where.
const TOLD_FOR_S: f64 = 0.15;
/// The operation that sets a thing down may come after its last presence. It is waited for this long, or until the
/// layout has the thing within this many metres of where it was seen.
const WAITS_S: f64 = 1.5;
const NEAR: f32 = 0.005;
/// Nothing is carried more than this many metres from the model.
const MARGIN: f32 = 100.0;

#[derive(Default)]
pub struct BorrowedObjects {
    /// Where each object that someone else moves was last seen, and when.
    theirs: FxHashMap<ObjectId, (Pose, f64)>,
    /// When each object that we move last moved.
    ours: Vec<(ObjectId, f64)>,
    /// The count of the scene's objects, and those objects by key. A piece that has been resized is two objects with one key.
    by_key: (usize, FxHashMap<ObjectKey, Vec<ObjectId>>),
}

impl BorrowedObjects {
    pub fn contains(&self, object: ObjectId) -> bool {
        self.theirs.contains_key(&object)
    }

    /// Returns whether any object has come back under the layout's say.
    pub fn update(
        &mut self,
        sim: &mut Sim,
        moving: &mut MovingObjects,
        arrangement: &Arrangement,
        dt: f32,
    ) -> bool {
        let (world, now) = (&sim.world, sim.time);
        if self.by_key.0 != world.scene.object_count() {
            self.by_key = (world.scene.object_count(), FxHashMap::default());
            for (id, object) in world.scene.objects().enumerate().filter(|(_, object)| object.is_movable()) {
                self.by_key.1.entry(object.id.0.as_str().into()).or_default().push(id);
            }
        }
        let bounds = world.scene.building.bounds.loosened(MARGIN);
        let seen = Vec::from_iter(sim.others.iter().flat_map(|other| &other.latest.carried).filter_map(
            |(key, pose)| {
                let object =
                    self.by_key.1.get(key)?.iter().find(|&&object| world.visible_pose(object).is_some())?;
                bounds.contains_local_point(pose.translation).then_some((*object, *pose))
            },
        ));
        for &(object, pose) in &seen {
            if self.theirs.insert(object, (pose, now)).is_none() {
                // If we have it too, the host has found that they were first.
                sim.give_up(object);
                moving.forget(object);
                sim.world.set_carried(object, true);
            }
        }

        let count = self.theirs.len();
        self.theirs.retain(|&object, (pose, when)| {
            let world = &mut sim.world;
            let is_set_down =
                arrangement.resting_pose(world, object).translation.distance(pose.translation) < NEAR;
            let is_theirs =
                seen.iter().any(|(other, _)| *other == object) || (!is_set_down && now - *when < WAITS_S);
            match is_theirs {
                true => {
                    world.set_pose(object, world.pose(object).lerp(pose, smoothing_factor(FOLLOW_RATE, dt)))
                }
                false => world.set_carried(object, false),
            }
            is_theirs
        });
        self.theirs.len() < count
    }

    pub fn give_back_all(self, world: &mut World) {
        self.theirs.into_keys().for_each(|object| world.set_carried(object, false));
    }

    /// What others are to see moving here.
    pub fn lent(&mut self, sim: &Sim) -> Vec<(ObjectKey, Pose)> {
        let now = Vec::from_iter(sim.moving_objects().map(|object| (object, sim.time)));
        self.ours.retain(|(object, when)| {
            sim.time - when < TOLD_FOR_S
                && !self.theirs.contains_key(object)
                && now.iter().all(|(other, _)| other != object)
        });
        self.ours.splice(..0, now);
        let told = self.ours.iter().take(MOST_CARRIED);
        told.map(|&(object, _)| {
            (sim.world.scene.object(object).id.0.as_str().into(), sim.world.drawn_pose(object))
        })
        .collect()
    }
}
