//! Chooses where a building is cut, and names the sides that it is seen from. Lengths are in metres.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;

use crate::math::{Plane, on_ground, yaw_of};
use crate::outputs::drawings::subject::{Subject, Substance};
use crate::remodel::Survey;

pub const SECTION_NAMES: [&str; 2] = ["A", "B"];
const PLACES: u8 = 161;
/// A cut keeps this far from the face of a wall that runs along it, and from the edge of a flight.
const CLEARANCE: f32 = 0.15;

/// Two sections, square to each other and to the walls. Each runs up a stair if it can, through many rooms and
/// openings, and along no wall. It looks towards the larger part of the building.
pub fn usual_sections(subject: &Subject, survey: &Survey) -> [Plane; 2] {
    let treads = treads_of(subject);
    [Vec2::Y, Vec2::X].map(|axis| {
        let (way, along) =
            (on_ground(axis).rotate_y(subject.yaw), on_ground(axis.perp()).rotate_y(subject.yaw));
        let span = |points: &mut dyn Iterator<Item = Vec3>| {
            points.fold([f32::MAX, f32::MIN], |[low, high], at| [low.min(at.dot(way)), high.max(at.dot(way))])
        };
        let crosses = |[low, high]: [f32; 2], at: f32, margin: f32| low - margin < at && at < high + margin;
        let building = &subject.world.scene.building;
        let rooms =
            Vec::from_iter(building.rooms.iter().map(|room| span(&mut room.floor.iter().flatten().copied())));
        let steps = Vec::from_iter(
            treads.iter().map(|own| (span(&mut own.iter().copied()), (own[0].y * 20.0) as i32)),
        );
        let walls =
            survey.walls.iter().map(|wall| &wall.zone).filter(|zone| zone.along.dot(along).abs() > 0.98);
        let walls = Vec::from_iter(walls.map(|zone| (span(&mut zone.corners().into_iter()), zone.size().x)));
        let holes =
            survey.openings.iter().map(|own| &own.zone).filter(|zone| zone.along.dot(way).abs() > 0.7);
        let holes = Vec::from_iter(holes.map(|zone| span(&mut zone.ends().into_iter())));

        let [first, last] = subject.walled.map(|corner| corner.dot(axis));
        let count = |spans: &[[f32; 2]], at: f32| {
            spans.iter().filter(|&&own| crosses(own, at, -CLEARANCE)).count() as f32
        };
        let counts = (0..PLACES).map(|i| {
            let at = first + (last - first) * (f32::from(i) + 0.5) / f32::from(PLACES);
            let levels = |at| {
                FxHashSet::from_iter(steps.iter().filter(|own| crosses(own.0, at, 0.0)).map(|own| own.1))
                    .len()
            };
            let in_walls: f32 =
                walls.iter().filter(|own| crosses(own.0, at, CLEARANCE)).map(|own| own.1).sum();
            let steps = levels(at - CLEARANCE).min(levels(at)).min(levels(at + CLEARANCE));
            (at, [steps as f32, count(&rooms, at), count(&holes, at)], in_walls)
        });
        let counts = Vec::from_iter(counts);
        let most = counts.iter().fold(Vec3::ONE, |most, own| most.max(own.1.into()));
        let score = |&(at, own, in_walls): &(f32, [f32; 3], f32)| {
            let off_centre = (at - first.midpoint(last)).abs() / (last - first);
            (Vec3::from(own) / most).dot(Vec3::new(1.5, 1.0, 0.5)) - in_walls.min(4.0) / 2.0 - off_centre
        };
        let at = counts.iter().max_by(|a, b| score(a).total_cmp(&score(b))).map_or(first, |own| own.0);
        let sign = if at < first.midpoint(last) - 0.01 { 1.0 } else { -1.0 };
        Plane { normal: way * sign, offset: at * sign }
    })
}

/// The four planes in front of a building, each with the name of the side that it faces. `north` is in degrees.
pub fn elevations(subject: &Subject, north: f64) -> [(String, Plane); 4] {
    const POINTS: [&str; 8] =
        ["North", "North-west", "West", "South-west", "South", "South-east", "East", "North-east"];
    let mut sides = [Vec3::NEG_Z, Vec3::X, Vec3::Z, Vec3::NEG_X].map(|outwards| {
        let front = subject.bounds.mins.dot(outwards).max(subject.bounds.maxs.dot(outwards)) + 0.1;
        let outwards = outwards.rotate_y(subject.yaw);
        let point =
            ((yaw_of(outwards) - north.to_radians() as f32) / FRAC_PI_4).round().rem_euclid(8.0) as usize % 8;
        (point, Plane { normal: -outwards, offset: -front })
    });
    sides.sort_by_key(|&(point, _)| (8 - point) % 8);
    sides.map(|(point, plane)| (format!("{} elevation", POINTS[point]), plane))
}

/// The level triangles of the building's stairs, in the world.
fn treads_of(subject: &Subject) -> Vec<[Vec3; 3]> {
    const MIN_AREA: f32 = 0.03;
    let stairs = subject.islands(subject.to_plan(), subject.bounds, 0.3, |own| own == Substance::Stair);
    let treads = stairs.flat_map(|(island, _)| island.triangles).filter(|&[a, b, c]| {
        let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
        normal.y > 0.99 && twice_area > 2.0 * MIN_AREA
    });
    treads.map(|corners| corners.map(|corner| corner.rotate_y(subject.yaw))).collect()
}
