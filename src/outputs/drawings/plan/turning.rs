//! Finds the largest clear circle on each room's floor, where a wheelchair might turn. Lengths are in metres.
//!
//! The search is Agafonkin's "polylabel": squares are quartered, the most promising first.

use std::collections::BinaryHeap;
use std::f32::consts::{SQRT_2, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::math::{Aabb, BoundingVolume, Polygon, clip, edges, on_ground};
use crate::model::Room;
use crate::outputs::drawings::levels::floor_level;
use crate::region;
use crate::sim::{Body, World};

pub const TURNING_DIAMETER: f32 = 1.5;
/// A radius is found to within this, and the search ends at one that is ample.
const PRECISION: f32 = 0.002;
const AMPLE_RADIUS: f32 = 0.95;
/// A rug or a threshold that is no higher than this is part of the floor.
const FLOOR_TOLERANCE: f32 = 0.035;
const MAX_SQUARES: usize = 40_000;

/// The largest circle whose middle is in a room, and that no wall, fitting or furniture reaches into.
pub struct TurningSpace {
    /// An index into the building's rooms.
    pub room: usize,
    pub middle: Vec3,
    /// The search stops at 1.9 m, so a larger room has that too.
    pub diameter: f32,
}

impl TurningSpace {
    pub fn fits(&self) -> bool {
        self.diameter >= TURNING_DIAMETER - 2.5 * PRECISION
    }
}

/// Only a wheelchair needs room to turn.
pub fn spaces(world: &World, body: Body) -> Vec<TurningSpace> {
    let rooms =
        world.scene.building.rooms.par_iter().enumerate().filter(|_| body.name == Body::WHEELCHAIR.name);
    let spaces = rooms.filter(|(_, own)| !own.floor.is_empty()).map(|(room, own)| {
        let (middle, radius) = largest_circle(world, own, body.height);
        TurningSpace { room, middle, diameter: 2.0 * radius }
    });
    spaces.collect()
}

/// A square of floor, with the only edges of obstacles that can be the nearest to a point in it.
struct Square {
    middle: Vec2,
    half: f32,
    near: Vec<[Vec2; 2]>,
}

fn largest_circle(world: &World, room: &Room, height: f32) -> (Vec3, f32) {
    let (floor, level) = (region::seen_from_above(room.floor.iter().copied()), floor_level(world, room));
    let [low, high] = region::corners(&floor);
    let lifted = |at: Vec2| on_ground(at).with_y(level);
    let mut best = (lifted(region::middle(&floor)), 0.0);
    if floor.is_empty() {
        return best;
    }
    let Aabb { mins, maxs } = room.bounds().loosened(AMPLE_RADIUS);
    let near =
        obstacles(world, &Aabb::new(mins.with_y(level + FLOOR_TOLERANCE), maxs.with_y(level + height)));
    let mut squares =
        vec![Square { middle: low.midpoint(high), half: (high - low).max_element() / 2.0, near }];
    // The bits of positive numbers are in the order of the numbers.
    let mut queue = BinaryHeap::from([(f32::MAX.to_bits(), 0)]);
    while let Some((promise, index)) = queue.pop() {
        if f32::from_bits(promise) < best.1 + PRECISION
            || best.1 >= AMPLE_RADIUS
            || squares.len() > MAX_SQUARES
        {
            break;
        }
        let (near, half) = (std::mem::take(&mut squares[index].near), squares[index].half / 2.0);
        for corner in [vec2(-half, -half), vec2(half, -half), vec2(-half, half), vec2(half, half)] {
            let (middle, reach) = (squares[index].middle + corner, half * SQRT_2);
            let outside = region::distance_to(&floor, middle);
            if outside > reach {
                continue;
            }
            let distance = |[a, b]: &[Vec2; 2]| region::nearest_on(*a, *b, middle).distance(middle);
            let mut radius = near.iter().map(distance).fold(AMPLE_RADIUS, f32::min);
            let near =
                Vec::from_iter(near.iter().filter(|&own| distance(own) <= radius + 2.0 * reach).copied());
            if outside == 0.0 && radius > best.1 {
                radius = floored_radius(world, lifted(middle), radius);
                best = if radius > best.1 { (lifted(middle), radius) } else { best };
            }
            queue.push(((radius + reach).to_bits(), squares.len()));
            squares.push(Square { middle, half, near });
        }
    }
    best
}

/// The edges of all that stands in a region, as seen from above.
fn obstacles(world: &World, region: &Aabb) -> Vec<[Vec2; 2]> {
    const SAME_EDGE: f32 = 0.004;
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    world.spatial.triangles_in(
        region,
        |part| world.stops_people(part),
        |_, corners| {
            let within = clip(&clip(&Polygon::from_iter(corners), |at| at.y - region.mins.y), |at| {
                region.maxs.y - at.y
            });
            for ends in edges(&within).map(|(a, b)| [a.xz(), b.xz()]) {
                let [a, b] = ends.map(|end| (end / SAME_EDGE).round().as_ivec2().to_array());
                found.extend(seen.insert([a.min(b), a.max(b)]).then_some(ends));
            }
        },
    );
    found
}

/// How much of a radius has level floor under it, as it has not beside a stair's well. It is 0 inside a solid block.
fn floored_radius(world: &World, middle: Vec3, radius: f32) -> f32 {
    const SPOKES: u8 = 8;
    const STEP: f32 = 0.05;
    let first_hit = |at: Vec3, way, range| {
        world.spatial.cast_ray(at + Vec3::Y * FLOOR_TOLERANCE, way, range, |part| world.stops_people(part))
    };
    let is_buried = first_hit(middle, Vec3::Y, 10.0).is_some_and(|hit| {
        let mesh = world.scene.mesh_of(hit.part);
        hit.is_back && mesh.islands[mesh.island_of(hit.triangle)].is_solid
    });
    let is_floored = |radius: &f32| {
        let spokes = (0..SPOKES).map(|i| Vec3::X.rotate_y(TAU * f32::from(i) / f32::from(SPOKES)));
        let mut points = spokes.flat_map(|way| [0.5, 0.95].map(|share| middle + way * radius * share));
        points.all(|at| first_hit(at, Vec3::NEG_Y, 3.0 * FLOOR_TOLERANCE).is_some())
    };
    let mut radii =
        std::iter::successors(Some(radius), |radius| Some(radius - STEP)).take_while(|&own| own > 0.0);
    if is_buried { 0.0 } else { radii.find(is_floored).unwrap_or(0.0) }
}
