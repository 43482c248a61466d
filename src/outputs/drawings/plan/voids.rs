//! Finds where an upper storey has no floor: stair wells, shafts and rooms that rise through it. Lengths are in metres.

use glam::Vec3;

use super::walls::Walls;
use crate::math::{Aabb, on_ground};
use crate::outputs::drawings::subject::{Subject, Substance};
use crate::region::{self, Region};

/// A floor may lie this far above or below its storey's level.
const FLOOR_RANGE: f32 = 0.45;
const MIN_WIDTH: f32 = 0.5;
const MIN_AREA: f32 = 0.6;

pub fn find(subject: &Subject, storey: usize, walls: &Walls) -> Region {
    let (world, building) = (subject.world, &subject.world.scene.building);
    if storey == 0 {
        return Region::new();
    }
    let (floor, Aabb { mins, maxs }) = (building.storeys[storey].elevation, subject.bounds);
    let slice = Aabb::new(mins.with_y(floor - FLOOR_RANGE), maxs.with_y(floor + FLOOR_RANGE));
    let islands = subject.islands(subject.to_plan(), slice, MIN_WIDTH, |own| {
        matches!(own, Substance::Fabric | Substance::Glass | Substance::Fitting)
    });
    let level = islands.flat_map(|(island, _)| island.triangles).filter(|&[a, b, c]| {
        let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
        normal.y.abs() > 0.5
            && twice_area > 0.001
            && a.y.min(b.y).min(c.y) < slice.maxs.y
            && a.y.max(b.y).max(c.y) > slice.mins.y
    });
    let built = region::joined([region::seen_from_above(level), walls.outline.clone(), walls.roofs.clone()]);
    let enclosed = region::joined(built.iter().map(|patch| vec![vec![patch[0].clone()]]));
    let open = region::without(&enclosed, &built);
    let mut voids = region::tidied(region::offset(&region::offset(&open, -MIN_WIDTH / 2.0), MIN_WIDTH / 2.0));
    voids.retain(|patch| {
        let patch = std::slice::from_ref(patch);
        let middle = on_ground(region::middle(patch)).rotate_y(subject.yaw).with_y(floor);
        // A courtyard has no room below it, and no roof.
        let is_indoors = || {
            building.room_at(middle.with_y(building.storeys[storey - 1].elevation + 1.0)).is_some()
                || world
                    .spatial
                    .cast_ray(middle, Vec3::Y, f32::MAX, |part| subject.substance(part).is_building())
                    .is_some()
        };
        let is_over_ground =
            world.spatial.cast_ray(middle + Vec3::Y * FLOOR_RANGE, Vec3::NEG_Y, 2.0 * FLOOR_RANGE, |part| {
                subject.substance(part) == Substance::Ground
            });
        region::area(patch) > MIN_AREA && is_over_ground.is_none() && is_indoors()
    });
    voids
}
