//! Measures the level of a room's floor, in metres.

use glam::Vec3;

use crate::math::quantile;
use crate::model::Room;
use crate::sim::World;

/// A file may put a room's bottom this far from the top of its floor.
const FLOOR_RANGE: f32 = 0.4;
const SAMPLES: usize = 12;

/// The finished floor's level. It is taken low among some samples, so that a rug or a plinth does not count.
pub fn floor_level(world: &World, room: &Room) -> f32 {
    let mut triangles = room.floor.clone();
    triangles.sort_by_key(|&[a, b, c]| std::cmp::Reverse((b - a).cross(c - a).length().to_bits()));
    let samples = triangles.iter().take(SAMPLES).filter_map(|&[a, b, c]| {
        let over = (a + b + c) / 3.0 + Vec3::Y * FLOOR_RANGE;
        world.spatial.cast_ray(over, Vec3::NEG_Y, 2.0 * FLOOR_RANGE, |part| world.owner(part).is_none())
    });
    quantile(samples.map(|hit| hit.point.y), 0.3).unwrap_or(room.bounds().mins.y)
}
