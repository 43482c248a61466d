//! The levels of a building, and how far it spreads, from a grid of plumb lines through it.

use glam::Vec3;

use crate::math::{Aabb, BoundingVolume, bounds_of, union};
use crate::model::{Model, Storey};
use crate::spatial_index::RayHit;
use crate::spatial_index::SpatialIndex;

/// Plumb lines each way.
const LINES: usize = 56;
/// All in metres. Of a larger site, this much is looked at on each side of the start.
const REACH: f32 = 40.0;
const HEADROOM: f32 = 1.9;
const FURTHEST_WALL: f32 = 14.0;
/// Floors nearer in height than the first are one, and nearer than the second are in one storey.
const LEVEL: [f32; 2] = [0.1, 1.7];
/// In square metres. A smaller floor is a landing.
const SMALLEST: f32 = 3.5;
const MOST_FLOORS: usize = 60;

/// Fills in the model's storeys, and the box round its rooms.
pub fn find(scene: &mut Model, space: &SpatialIndex) {
    let (floors, extent) = floors(scene, space);
    let storey = |(elevation, number)| Storey { name: format!("Level {number}"), elevation };
    (scene.storeys, scene.rooms_bounds) = (floors.into_iter().zip(1..).map(storey).collect(), extent);
}

fn floors(scene: &Model, space: &SpatialIndex) -> (Vec<f32>, Aabb) {
    let start = scene.start.feet;
    let near = Aabb::from_half_extents(start, Vec3::new(REACH, 1e3, REACH));
    let site = scene.building_bounds.intersection(&near).unwrap_or(scene.building_bounds);
    let (spots, cell) = indoor_spots(scene, space, &site);
    if spots.is_empty() {
        return (vec![start.y.clamp(site.mins.y, site.maxs.y)], site);
    }
    // Again, more finely, where the rooms turned out to be.
    let around = |spots: &[Vec3], cell: Vec3| {
        let rooms = bounds_of(spots.iter().copied()).add_half_extents(cell + Vec3::new(0.7, 0.0, 0.7));
        Aabb::new(
            rooms.mins.max(site.mins).with_y(site.mins.y),
            rooms.maxs.min(site.maxs).with_y(site.maxs.y),
        )
    };
    let rough = around(&spots, cell);
    let (spots, cell) = Some(indoor_spots(scene, space, &rough))
        .filter(|(fine, _)| !fine.is_empty())
        .unwrap_or((spots, cell));

    let mut heights: Vec<_> = spots.iter().map(|spot| spot.y).collect();
    heights.sort_by(f32::total_cmp);
    let mut levels: Vec<_> = heights
        .chunk_by(|a, b| (a / LEVEL[0]).round() == (b / LEVEL[0]).round())
        .map(|run| (run.len() as f32 * cell.x * cell.z, run[run.len() / 2]))
        .collect();
    levels.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut floors: Vec<f32> = Vec::new();
    for (area, height) in levels {
        if floors.is_empty()
            || (area >= SMALLEST && floors.iter().all(|floor| (floor - height).abs() > LEVEL[1]))
        {
            floors.push(height);
        }
    }
    floors.sort_by(f32::total_cmp);
    // Where little else stands up, it is a porch or a room that is open on two sides, and not a garden.
    let (rooms, area) = (around(&spots, cell), |of: &Aabb| of.extents().x * of.extents().z);
    let tall = scene.parts.iter().filter(|part| part.owner.is_none() && part.bounds.extents().y > HEADROOM);
    let built = union(tall.filter_map(|part| part.bounds.intersection(&site)).chain([rooms]));
    let mut extent = if area(&built) <= 2.5 * area(&rooms) { built } else { rooms }.loosened(0.02);
    extent.mins.y = extent.mins.y.max(floors[0] - 0.4);
    (floors, extent)
}

/// Points on floors that have headroom, and walls round them; and how far apart the lines are.
fn indoor_spots(scene: &Model, space: &SpatialIndex, site: &Aabb) -> (Vec<Vec3>, Vec3) {
    let cell = site.extents().with_y(0.0) / LINES as f32;
    let is_built = |part: usize| scene.parts[part].owner.is_none();
    let ray = |from, way, range| space.cast_ray(from, way, range, is_built);
    let mut spots = Vec::new();
    for i in 0..LINES * LINES {
        let top = site.mins + cell * (Vec3::new((i % LINES) as f32, 0.0, (i / LINES) as f32) + 0.5);
        let below = |from: Vec3| ray(from - Vec3::Y * 0.002, Vec3::NEG_Y, f32::MAX);
        let first = below(top.with_y(site.maxs.y + 1.0));
        let hits = std::iter::successors(first, |hit| below(hit.point)).take(4 * MOST_FLOORS);
        for (depth, hit) in hits.enumerate() {
            let is_in_solid = hit.is_back && {
                let (mesh, _) = space.placed_mesh(hit.part);
                mesh.islands[mesh.island_of(hit.triangle)].is_solid
            };
            if hit.normal.y < 0.98 || is_in_solid || (depth > 0 && hit.distance < HEADROOM) {
                continue;
            }
            // A garden fence is too low, and a tree's crown is not upright. An attic is upright only low down.
            let walls = (0..6).filter(|&i| {
                let way = Vec3::X.rotate_y(0.3 + std::f32::consts::TAU * i as f32 / 6.0);
                let wall = |height: f32| ray(hit.point + Vec3::Y * height, way, FURTHEST_WALL);
                let is_upright = |wall: RayHit| wall.normal.y.abs() < 0.02;
                wall(HEADROOM + 0.25).is_some_and(|high| {
                    is_upright(high)
                        || wall(0.7).is_some_and(|low| is_upright(low) && depth > 0 && high.normal.y < -0.3)
                })
            });
            // With a roof over it, it may be open on one side.
            if walls.count() >= if depth > 0 { 5 } else { 6 } {
                spots.push(hit.point);
            }
        }
    }
    (spots, cell)
}
