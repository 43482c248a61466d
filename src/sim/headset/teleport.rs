//! The teleport arc.

use glam::Vec3;

use crate::math::{Pose, forward};
use crate::sim::GRAVITY;
use crate::sim::body::Body;
use crate::sim::world::World;

/// The launch speed of the projectile that draws the arc, in metres a second. It carries about 6.5 m.
const LAUNCH_SPEED: f32 = 7.5;
const SEGMENT_S: f32 = 0.025;
const SEGMENTS: usize = 90;

/// The parabola that a hand aims a teleport with.
#[derive(Clone, Debug)]
pub struct TeleportArc {
    pub points: Vec<Vec3>,
    /// The landing place, or `None` unless the arc ends where a person can stand.
    pub landing: Option<Vec3>,
}

impl TeleportArc {
    pub fn thrown(world: &World, body: &Body, hand: &Pose) -> Self {
        let at =
            |t: f32| hand.translation + forward(hand) * LAUNCH_SPEED * t - Vec3::Y * GRAVITY * t * t / 2.0;
        let mut points = vec![hand.translation];
        for i in 0..SEGMENTS {
            let (from, to) = (points[i], at((i + 1) as f32 * SEGMENT_S));
            let (direction, length) = (to - from).normalize_and_length();
            let is_solid = |part| world.owner(part).is_none_or(|object| !world.is_carried(object));
            let Some(hit) = world.spatial.cast_ray(from, direction, length, is_solid) else {
                points.push(to);
                continue;
            };
            points.push(hit.point);
            let is_floor = hit.normal.y >= body.min_slope_cosine && world.is_building(hit.part);
            return Self { points, landing: is_floor.then(|| body.standing_at(world, hit.point)).flatten() };
        }
        Self { points, landing: None }
    }
}
