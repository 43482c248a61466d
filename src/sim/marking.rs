//! Marking what is pointed at, and carrying on in a scene that has been read again.

use anyhow::Result;
use glam::Vec3;

use super::input::{Input, RIGHT};
use super::{MOUSE, Sim, World};
use crate::math::{Pose, forward};
use crate::scene::{Activity, ObjectId, Placement};

/// In metres.
const REACH: f32 = 30.0;
/// An object whose node has moved further than this in the file is no longer where the user left it.
const SAME_PLACE: f32 = 0.001;

pub enum Marked {
    Fixed(ObjectId),
    Freed(ObjectId),
    /// A point on the building itself, which only the importer can take apart.
    Building(Vec3),
}

impl Sim {
    /// Fixes or frees what the mouse or the right hand points at.
    pub fn mark(&mut self) -> Option<Marked> {
        let pointer = self.draggers[if self.in_vr() { RIGHT } else { MOUSE }].pointer;
        let (ray, world) = (pointer.map_or(self.eye, |pointer| pointer.pose), &mut self.world);
        let hit = world.space.ray(ray.translation, forward(&ray), REACH, |part| world.stops_rays(part));
        let hit = hit.filter(|_| world.scene.activity == Activity::Walk)?;
        let Some(object) = world.owner(hit.part) else { return Some(Marked::Building(hit.point)) };
        if !world.scene.objects[object].is_movable() || world.is_carried(object) {
            return None;
        }
        self.physics.catch(object);
        world.set_fixed(object, !world.is_fixed(object));
        Some(if world.is_fixed(object) { Marked::Fixed(object) } else { Marked::Freed(object) })
    }

    /// The person stays where they stand, and so does each thing whose node is where it was.
    pub fn reload(&mut self, world: impl Into<World>) -> Result<()> {
        let world: World = world.into();
        let (old, new) = (self.world.scene.clone(), &world.scene);
        let shift = Pose::from_translation((old.origin - new.origin).as_vec3());
        let feet = new.to_local(old.to_scene(self.person.feet())).unwrap_or(new.start.feet);
        let mut next = Self::new(world, Placement { feet, yaw: self.camera.yaw })?;
        let new = next.world.scene.clone();
        for (object, was) in old.objects.iter().enumerate().filter(|(_, was)| was.is_movable()) {
            let (pose, is_fixed) = (self.world.pose(object), self.world.is_fixed(object));
            if pose == was.home && !is_fixed {
                continue;
            }
            let home = (shift * was.home).translation;
            let alike = new.objects.iter().enumerate().filter(|(_, is)| {
                is.is_movable()
                    && is.home.translation.distance(home) < SAME_PLACE
                    && is.bounds.extents().distance(was.bounds.extents()) < SAME_PLACE
            });
            if let Some((now, _)) = alike.max_by_key(|(_, is)| is.name == was.name) {
                next.world.put(now, shift * pose);
                next.world.set_fixed(now, is_fixed);
            }
        }
        std::mem::swap(&mut next.camera, &mut self.camera);
        (next.time, next.person.is_flying) = (self.time, self.person.is_flying);
        next.update(&Input::default());
        next.wearer = self.wearer.take().filter(|_| shift == Pose::IDENTITY);
        *self = next;
        Ok(())
    }
}
