//! Where a person fits.
//!
//! The body is an upright cylinder that begins one step above the feet, so whatever is lower is
//! walked over, and it stands on the highest floor under a smaller disc. Obstacles only ever limit
//! the person's own motion. Nothing pushes, so no door, dropped sofa or bad start can shove anyone.

use arrayvec::ArrayVec;
use glam::{Vec3, vec3};

use super::slide::{Limit, nearest_allowed};
use super::world::World;
use crate::math::{Aabb, level};
use crate::scene::PartId;

pub const RADIUS: f32 = 0.2;
pub const STEP: f32 = 0.25;
pub const HEIGHT: f32 = 1.75;
/// The person ducks to this under a low beam or on a tight stair.
const DUCKED: f32 = 1.5;
/// Wide enough to cross a gap between slabs, and too narrow to reach a skirting board.
const FOOT_RADIUS: f32 = 0.1;
/// The cosine of the steepest slope that can be climbed, 50°.
pub const CLIMBABLE: f32 = 0.64;
/// Keeps a rise of exactly one step climbable despite rounding.
const HAIR: f32 = 0.002;

/// As much of a level motion as the walls allow. It is exact at any length: each triangle is
/// convex, so a motion that stays behind its nearest point's tangent cannot cross it.
pub fn slide(world: &World, feet: Vec3, motion: Vec3) -> Vec3 {
    let (mut limits, mut overlapped) = (Vec::new(), Vec::new());
    obstacles(world, feet, RADIUS + motion.length(), DUCKED, |part, point| {
        let (normal, distance) = level(feet - point).normalize_and_length();
        // With the axis inside an obstacle, every way is a way out.
        if distance > 1e-4 {
            limits.push((world.movable(part), Limit { normal, least: (RADIUS - distance).min(0.0) }));
        }
        overlapped.extend(world.movable(part).filter(|_| distance < RADIUS - 0.02));
    });
    // Furniture that was put down on the person, or round them, lets them out.
    overlapped.extend(
        limits
            .iter()
            .any(|(object, _)| object.is_some())
            .then(|| world.surrounding(feet + Vec3::Y * 1.5 * STEP))
            .flatten(),
    );
    let binding =
        limits.into_iter().filter(|(object, _)| object.is_none_or(|object| !overlapped.contains(&object)));
    nearest_allowed(motion, &binding.map(|(_, limit)| limit).collect::<Vec<_>>()).unwrap_or_default()
}

/// The highest floor from one step above the feet to `drop` below them.
pub fn floor(world: &World, feet: Vec3, drop: f32) -> Option<f32> {
    let mut highest = None;
    let (low, high) = (feet.y - drop, feet.y + STEP + HAIR);
    triangles(world, feet, FOOT_RADIUS, [low, high], World::bears_people, |_, corners| {
        // A steep face stops a fall, but cannot be climbed.
        let high = match flatness(corners) {
            CLIMBABLE.. => high,
            0.1.. => feet.y,
            _ => return,
        };
        let under_foot =
            nearest(corners, feet, [low, high]).filter(|&p| level(p - feet).length() <= FOOT_RADIUS);
        highest = under_foot.map(|point| point.y).into_iter().chain(highest).reduce(f32::max);
    });
    highest
}

/// The lowest ceiling over the body, up to `reach` above the feet.
pub fn ceiling(world: &World, feet: Vec3, reach: f32) -> Option<f32> {
    let (mut lowest, band) = (None, [feet.y + DUCKED - HAIR, feet.y + reach]);
    triangles(world, feet, RADIUS, band, World::stops_people, |_, corners| {
        let overhead =
            |point: &Vec3| level(*point - feet).length() < RADIUS - 0.01 && flatness(corners) > 0.1;
        lowest = nearest(corners, feet, band)
            .filter(overhead)
            .map(|point| point.y)
            .into_iter()
            .chain(lowest)
            .reduce(f32::min);
    });
    lowest
}

/// Whether a person at `feet` would have to duck further than they can to step up to `floor`.
pub fn is_too_low(world: &World, feet: Vec3, floor: f32) -> bool {
    floor > feet.y && ceiling(world, feet, floor - feet.y + DUCKED).is_some()
}

/// Where the feet would be of a person who stands upright at `point`, if one can.
pub fn standing_at(world: &World, point: Vec3) -> Option<Vec3> {
    let feet = point.with_y(floor(world, point, STEP)?);
    let mut has_room = !world.out_of_bounds.is_some_and(|region| region.contains_local_point(feet));
    obstacles(world, feet, RADIUS - 0.01, HEIGHT, |_, _| has_room = false);
    has_room.then_some(feet)
}

/// Where one would stand just beyond a thin thing that is close ahead.
pub fn beyond(world: &World, feet: Vec3, ahead: Vec3) -> Option<Vec3> {
    const REACH: f32 = 0.9;
    const THICKEST: f32 = 0.35;
    let rays = [0.5, 1.0, 1.4]
        .map(|y| world.space.ray(feet + Vec3::Y * y, ahead, REACH, |part| world.stops_people(part)));
    let face = rays.into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance))?;
    // Straight through, at whatever angle it is faced.
    let (through, from) = (level(-face.normal).normalize_or(ahead), face.point.with_y(feet.y));
    let depths = (0..=(THICKEST / 0.025) as usize).map(|i| RADIUS + 0.02 + 0.025 * i as f32);
    // There is room to stand inside a thick block too.
    let is_inside = |point: &Vec3| {
        let face_met =
            |way| world.space.ray(point.with_y(face.point.y), way, f32::MAX, |part| part == face.part);
        !face.is_back
            && [through, -through].into_iter().all(|way| face_met(way).is_some_and(|hit| hit.is_back))
    };
    depths
        .map(|depth| from + through * depth)
        .find_map(|point| standing_at(world, point))
        .filter(|point| !is_inside(point))
}

/// Visits the nearest point of each triangle within `radius` of the body's axis.
fn obstacles(world: &World, feet: Vec3, radius: f32, height: f32, mut visit: impl FnMut(PartId, Vec3)) {
    let band = [feet.y + STEP + 2.0 * HAIR, feet.y + height - 2.0 * HAIR];
    triangles(world, feet, radius, band, World::stops_people, |part, corners| {
        if let Some(point) =
            nearest(corners, feet, band).filter(|&point| level(point - feet).length() < radius)
        {
            visit(part, point);
        }
    });
}

fn triangles(
    world: &World,
    axis: Vec3,
    radius: f32,
    [low, high]: [f32; 2],
    counts: fn(&World, PartId) -> bool,
    visit: impl FnMut(PartId, [Vec3; 3]),
) {
    let region =
        Aabb::new(vec3(axis.x - radius, low, axis.z - radius), vec3(axis.x + radius, high, axis.z + radius));
    world.space.triangles_in(&region, |part| counts(world, part), visit);
}

/// 1 for a floor or ceiling, and 0 for a wall.
fn flatness([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).normalize_or_zero().y.abs()
}

type Polygon = ArrayVec<Vec3, 8>;

/// Of a triangle's part between two heights, the point nearest to the vertical line through `axis`.
fn nearest(corners: [Vec3; 3], axis: Vec3, [low, high]: [f32; 2]) -> Option<Vec3> {
    let from_axis: Polygon = corners.iter().map(|&corner| corner - level(axis)).collect();
    let polygon = clip(&clip(&from_axis, |point| point.y - low), |point| high - point.y);
    let turns = || edges(&polygon).map(|(a, b)| a.cross(b).y);
    let point = if polygon.len() >= 3 && (turns().all(|turn| turn > 1e-9) || turns().all(|turn| turn < -1e-9))
    {
        let [a, b, c] = [0, 1, 2].map(|i| from_axis[i]);
        let normal = (b - a).cross(c - a);
        Vec3::Y * (a.y + level(a).dot(normal) / normal.y).clamp(low, high)
    } else {
        let on_edge = |(a, b): (Vec3, Vec3)| {
            let along = level(b - a);
            a + (b - a) * (-a.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
        };
        edges(&polygon)
            .map(on_edge)
            .min_by(|a, b| level(*a).length_squared().total_cmp(&level(*b).length_squared()))?
    };
    Some(point + level(axis))
}

/// The part of a convex polygon where `inside` is not negative.
fn clip(polygon: &Polygon, inside: impl Fn(Vec3) -> f32) -> Polygon {
    let mut kept = Polygon::new();
    for (a, b) in edges(polygon) {
        let (in_a, in_b) = (inside(a), inside(b));
        kept.extend((in_a >= 0.0).then_some(a));
        kept.extend((in_a * in_b < 0.0).then(|| a + (b - a) * (in_a / (in_a - in_b))));
    }
    kept
}

fn edges(polygon: &Polygon) -> impl Iterator<Item = (Vec3, Vec3)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}
