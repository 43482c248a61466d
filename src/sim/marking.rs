//! Marking what is pointed at, and carrying on in a scene that has been read again.

use anyhow::Result;
use glam::Vec3;

use super::input::Input;
use super::{Sim, World};
use crate::math::forward;
use crate::model::{ObjectId, Standpoint};

/// In metres.
const REACH: f32 = 30.0;

pub enum Marked {
    Fixed(ObjectId),
    Freed(ObjectId),
    /// A point on the building itself, which only the importer can take apart.
    Building(Vec3),
}

impl Sim {
    /// Fixes or frees what the mouse or the right hand points at.
    pub fn mark(&mut self) -> Option<Marked> {
        let (ray, world) = (self.pointing(), &mut self.world);
        let hit =
            world.spatial.cast_ray(ray.translation, forward(&ray), REACH, |part| world.stops_rays(part));
        let hit = hit.filter(|_| world.game.is_none())?;
        let Some(object) = world.owner(hit.part) else { return Some(Marked::Building(hit.point)) };
        if !world.scene.object(object).is_movable() || world.is_carried(object) {
            return None;
        }
        self.physics.stop(object);
        world.set_fixed(object, !world.is_fixed(object));
        Some(if world.is_fixed(object) { Marked::Fixed(object) } else { Marked::Freed(object) })
    }

    /// The person stays where they stand. What they have moved is for their layout to put back.
    pub fn reload(&mut self, world: impl Into<World>) -> Result<()> {
        let mut world: World = world.into();
        world.body = self.world.body;
        let (old, new) = (self.world.scene.building.clone(), world.scene.building.clone());
        // Read in another unit, it is another size, and the old place means nothing.
        let is_resized = new.units != old.units
            && (new.building_bounds.extents() - old.building_bounds.extents()).length()
                > 0.3 * old.building_bounds.extents().length();
        let kept_feet = new.to_local(old.to_scene(self.person.feet())).ok().filter(|_| !is_resized);
        let mut next =
            Self::new(world, Standpoint { feet: kept_feet.unwrap_or(new.start.feet), yaw: self.camera.yaw })?;
        std::mem::swap(&mut next.camera, &mut self.camera);
        (next.time, next.tool, next.person.is_flying) = (self.time, self.tool, self.person.is_flying);
        next.update(&Input::default());
        next.wearer = self.wearer.take().filter(|_| old.origin == new.origin);
        *self = next;
        Ok(())
    }
}
