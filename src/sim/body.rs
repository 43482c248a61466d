//! Where a person fits.
//!
//! The body is an upright cylinder that begins one step above the feet, so whatever is lower is
//! walked over, and it stands on the highest floor under a smaller disc. Obstacles only ever limit
//! the person's own motion. Nothing pushes, so no door, dropped sofa or bad start can shove anyone.

use glam::{Vec3, vec3};

use super::half_space::{HalfSpace, nearest_allowed};
use super::world::World;
use crate::length::UnitSystem;
use crate::math::{Aabb, Polygon, clip, edges, horizontal};
use crate::model::PartId;

/// The size and abilities of a kind of person. Sizes are in metres, and `docs/programmers/accuracy.md` gives their sources.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub name: &'static str,
    pub eye_height: f32,
    pub radius: f32,
    pub step_height: f32,
    pub height: f32,
    /// The height that it ducks to, under a low beam or on a tight stair.
    pub ducked_height: f32,
    /// The cosine of the steepest slope that it can climb.
    pub min_slope_cosine: f32,
}

impl Body {
    pub const STANDING: Self = Self {
        name: "standing",
        eye_height: 1.65,
        radius: 0.2,
        step_height: 0.25,
        height: 1.75,
        ducked_height: 1.5,
        min_slope_cosine: 0.64,
    };
    pub const CHILD: Self = Self {
        name: "child",
        eye_height: 1.05,
        radius: 0.15,
        step_height: 0.2,
        height: 1.15,
        ducked_height: 1.0,
        ..Self::STANDING
    };
    pub const WHEELCHAIR: Self = Self {
        name: "wheelchair",
        eye_height: 1.2,
        radius: 0.4,
        step_height: 0.013,
        height: 1.32,
        ducked_height: 1.3,
        min_slope_cosine: 0.996,
    };
    pub const ALL: &[Self; 3] = &[Self::STANDING, Self::CHILD, Self::WHEELCHAIR];

    pub fn title(&self) -> String {
        self.name[..1].to_uppercase() + &self.name[1..]
    }

    pub fn description(&self, system: UnitSystem) -> String {
        let [eye, width, step] =
            [self.eye_height, 2.0 * self.radius, self.step_height].map(|metres| system.length(metres));
        format!("Eyes at {eye}, {width} wide, steps up to {step}.")
    }

    /// The height of the cylinder's base above the feet. A wheelchair's is above its step, or it would meet the ramp
    /// ahead of it.
    fn underside(&self) -> f32 {
        self.step_height.max(0.06)
    }
}

/// A foot of this radius in metres is wide enough to cross a gap between slabs, and too narrow to reach a skirting
/// board.
const FOOT_RADIUS: f32 = 0.1;
/// This margin, in metres, keeps a rise of exactly one step climbable despite rounding.
pub const STEP_TOLERANCE: f32 = 0.002;

impl Body {
    /// Gives as much of a level motion as the walls allow. It is exact at any length: each triangle is convex, so a
    /// motion that stays behind its nearest point's tangent cannot cross it.
    pub fn slide(&self, world: &World, feet: Vec3, motion: Vec3) -> Vec3 {
        let Body { radius, ducked_height: ducked, .. } = *self;
        let (mut limits, mut overlapped) = (Vec::new(), Vec::new());
        self.obstacles(world, feet, radius + motion.length(), ducked, |part, point| {
            let (normal, distance) = horizontal(feet - point).normalize_and_length();
            // With the axis inside an obstacle, every way is a way out.
            if distance > 1e-4 {
                limits.push((world.movable(part), HalfSpace { normal, least: (radius - distance).min(0.0) }));
            }
            overlapped.extend(world.movable(part).filter(|_| distance < radius - 0.02));
        });
        // Furniture that was put down on the person, or round them, lets them out.
        if limits.iter().any(|(object, _)| object.is_some()) {
            overlapped.extend(world.surrounding(feet + Vec3::Y * 1.5 * Body::STANDING.step_height));
        }
        let binding = limits
            .into_iter()
            .filter(|(object, _)| object.is_none_or(|object| !overlapped.contains(&object)));
        nearest_allowed(motion, &binding.map(|(_, limit)| limit).collect::<Vec<_>>()).unwrap_or_default()
    }

    /// The highest floor from one step above the feet to `drop` below them.
    pub fn floor(&self, world: &World, feet: Vec3, drop: f32) -> Option<f32> {
        let mut highest = None;
        let (low, high) = (feet.y - drop, feet.y + self.step_height + STEP_TOLERANCE);
        visit_triangles_near(world, feet, FOOT_RADIUS, [low, high], World::bears_people, |_, corners| {
            // A steep face stops a fall, but cannot be climbed.
            let high = match flatness(corners) {
                flatness if flatness >= self.min_slope_cosine => high,
                0.1.. => feet.y,
                _ => return,
            };
            let under_foot = nearest_to_axis(corners, feet, [low, high])
                .filter(|&p| horizontal(p - feet).length() <= FOOT_RADIUS);
            highest = under_foot.map(|point| point.y).into_iter().chain(highest).reduce(f32::max);
        });
        highest
    }

    /// Whether something underfoot is too high to get onto, though too low for the cylinder to meet.
    pub fn is_on_a_kerb(&self, world: &World, feet: Vec3) -> bool {
        let mut is_met = false;
        let band =
            [feet.y + self.step_height + STEP_TOLERANCE, feet.y + self.underside() + 2.0 * STEP_TOLERANCE];
        if self.step_height < self.underside() {
            visit_triangles_near(world, feet, FOOT_RADIUS, band, World::bears_people, |_, corners| {
                // A ramp that can be climbed counts only straight under the axis.
                let reach = if flatness(corners) >= self.min_slope_cosine && flatness(corners) < 0.9999 {
                    0.01
                } else {
                    FOOT_RADIUS
                };
                is_met |= nearest_to_axis(corners, feet, band)
                    .is_some_and(|point| horizontal(point - feet).length() <= reach);
            });
        }
        is_met
    }

    /// The lowest ceiling over the body, up to `reach` above the feet.
    pub fn ceiling(&self, world: &World, feet: Vec3, reach: f32) -> Option<f32> {
        let (mut lowest, band) = (None, [feet.y + self.ducked_height - STEP_TOLERANCE, feet.y + reach]);
        visit_triangles_near(world, feet, self.radius, band, World::stops_people, |_, corners| {
            let overhead = |point: &Vec3| {
                horizontal(*point - feet).length() < self.radius - 0.01 && flatness(corners) > 0.1
            };
            lowest = nearest_to_axis(corners, feet, band)
                .filter(overhead)
                .map(|point| point.y)
                .into_iter()
                .chain(lowest)
                .reduce(f32::min);
        });
        lowest
    }

    /// Whether a person at `feet` would have to duck further than they can to step up to `floor`.
    pub fn is_too_low(&self, world: &World, feet: Vec3, floor: f32) -> bool {
        floor > feet.y && self.ceiling(world, feet, floor - feet.y + self.ducked_height).is_some()
    }

    /// Where the feet would be of a person who stands upright at `point`, if one can.
    pub fn standing_at(&self, world: &World, point: Vec3) -> Option<Vec3> {
        let feet = point.with_y(self.floor(world, point, Body::STANDING.step_height)?);
        let mut has_room = !world.out_of_bounds.is_some_and(|region| region.contains_local_point(feet));
        self.obstacles(world, feet, self.radius - 0.01, self.height, |_, _| has_room = false);
        has_room.then_some(feet)
    }

    /// The nearest place to stand on the floor under a point, with no wall between the two.
    pub fn standing_near(&self, world: &World, point: Vec3) -> Option<Vec3> {
        let is_built = |part| world.is_building(part);
        let floor = world.spatial.cast_ray(point + Vec3::Y * 0.05, Vec3::NEG_Y, 3.0, is_built)?.point;
        let ring = |ring: usize| {
            (0..(6 * ring).max(1)).map(move |i| {
                Vec3::X.rotate_y(std::f32::consts::TAU * i as f32 / (6 * ring).max(1) as f32)
                    * 0.15
                    * ring as f32
            })
        };
        let mut places = (0..10).flat_map(ring).filter_map(|offset| self.standing_at(world, floor + offset));
        places.find(|&feet| {
            !self.is_on_a_kerb(world, feet)
                && world.surrounding(feet + Vec3::Y * 0.4).is_none()
                && world.spatial.is_clear(floor + Vec3::Y, feet + Vec3::Y, is_built)
        })
    }

    /// Where the feet would be just beyond a thin obstacle that is close ahead.
    pub fn beyond(&self, world: &World, feet: Vec3, ahead: Vec3) -> Option<Vec3> {
        const REACH: f32 = 0.9;
        const MAX_THICKNESS: f32 = 0.35;
        let rays = [0.5, 1.0, 1.4].map(|y| {
            world.spatial.cast_ray(feet + Vec3::Y * y, ahead, REACH, |part| world.stops_people(part))
        });
        let face = rays.into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        // Go straight through the face, at whatever angle it is approached.
        let (through, from) = (horizontal(-face.normal).normalize_or(ahead), face.point.with_y(feet.y));
        let depths = (0..=(MAX_THICKNESS / 0.025) as usize).map(|i| self.radius + 0.02 + 0.025 * i as f32);
        // A thick block is hollow, so a body would also fit inside it.
        let is_inside = |point: &Vec3| {
            let face_met = |way| {
                world.spatial.cast_ray(point.with_y(face.point.y), way, f32::MAX, |part| part == face.part)
            };
            !face.is_back
                && [through, -through].into_iter().all(|way| face_met(way).is_some_and(|hit| hit.is_back))
        };
        depths
            .map(|depth| from + through * depth)
            .find_map(|point| self.standing_at(world, point))
            .filter(|point| !is_inside(point))
    }

    /// Visits the nearest point of each triangle within `radius` of the body's axis.
    pub fn obstacles(
        &self,
        world: &World,
        feet: Vec3,
        radius: f32,
        height: f32,
        mut visit: impl FnMut(PartId, Vec3),
    ) {
        let band = [feet.y + self.underside() + 2.0 * STEP_TOLERANCE, feet.y + height - 2.0 * STEP_TOLERANCE];
        visit_triangles_near(world, feet, radius, band, World::stops_people, |part, corners| {
            if let Some(point) = nearest_to_axis(corners, feet, band)
                .filter(|&point| horizontal(point - feet).length() < radius)
            {
                visit(part, point);
            }
        });
    }
}

/// Visits the triangles of the parts that `counts`, within a box round the vertical line through `axis`.
fn visit_triangles_near(
    world: &World,
    axis: Vec3,
    radius: f32,
    [low, high]: [f32; 2],
    counts: fn(&World, PartId) -> bool,
    visit: impl FnMut(PartId, [Vec3; 3]),
) {
    let region =
        Aabb::new(vec3(axis.x - radius, low, axis.z - radius), vec3(axis.x + radius, high, axis.z + radius));
    world.spatial.triangles_in(&region, |part| counts(world, part), visit);
}

/// The cosine of a triangle's slope: 1 for a floor or ceiling, and 0 for a wall.
fn flatness([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).normalize_or_zero().y.abs()
}

/// Clips a triangle to a range of heights, and returns its nearest point to the vertical line through `axis`.
fn nearest_to_axis(corners: [Vec3; 3], axis: Vec3, [low, high]: [f32; 2]) -> Option<Vec3> {
    let from_axis: Polygon = corners.iter().map(|&corner| corner - horizontal(axis)).collect();
    let polygon = clip(&clip(&from_axis, |point| point.y - low), |point| high - point.y);
    let turns = || edges(&polygon).map(|(a, b)| a.cross(b).y);
    let point = if polygon.len() >= 3 && (turns().all(|turn| turn > 1e-9) || turns().all(|turn| turn < -1e-9))
    {
        let [a, b, c] = [0, 1, 2].map(|i| from_axis[i]);
        let normal = (b - a).cross(c - a);
        Vec3::Y * (a.y + horizontal(a).dot(normal) / normal.y).clamp(low, high)
    } else {
        let on_edge = |(a, b): (Vec3, Vec3)| {
            let along = horizontal(b - a);
            a + (b - a) * (-a.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
        };
        edges(&polygon)
            .map(on_edge)
            .min_by(|a, b| horizontal(*a).length_squared().total_cmp(&horizontal(*b).length_squared()))?
    };
    Some(point + horizontal(axis))
}
