//! Finds room on the floor for a piece of furniture that is being added.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use rapier3d::parry::query::details::intersection_test_cuboid_triangle;
use rapier3d::parry::shape::{Cuboid, Triangle};

use super::drag::Footprint;
use super::world::World;
use crate::math::{Aabb, Pose, horizontal, yaw_of};
use crate::model::{PartId, Standpoint};

/// The gap between a copy and its original, in metres.
const GAP: f32 = 0.08;
/// How far round a piece the walls are looked at, in metres.
const ROOM_RADIUS: f32 = 3.0;

/// Where a copy of what stands at `pose` fits: beside it if it can, or else in front of the person.
pub fn beside(world: &World, footprint: &Footprint, pose: &Pose, person: Standpoint) -> Pose {
    let (foot, yaw, size) = (footprint.foot_at(pose), footprint.yaw_at(pose), footprint.size());
    let sides = footprint.sides(foot, yaw);
    let turn = yaw_of(sides[3].outward);
    let mut beside = sides.map(|side| foot + 2.0 * horizontal(side.middle - foot) + side.outward * GAP);
    beside.sort_by(|a, b| a.distance(person.feet).total_cmp(&b.distance(person.feet)));
    let place = beside.into_iter().find(|&at| has_room(world, foot, at, size, turn));
    footprint.pose(place.unwrap_or_else(|| room_ahead(world, person, size, turn)), yaw)
}

/// Where a model of this size stands in front of the person, square to the room, with its own front (+Z) towards them.
pub fn facing(world: &World, size: Vec3, person: Standpoint) -> Pose {
    let yaw = square_to_room(world, person.feet, person.yaw);
    Pose::new(room_ahead(world, person, size, yaw), Vec3::Y * yaw)
}

/// The yaw nearest to `yaw` that is square to the walls round a point of the floor.
pub fn square_to_room(world: &World, floor: Vec3, yaw: f32) -> f32 {
    let walls =
        world.wall_yaw(&Aabb::from_half_extents(floor + Vec3::Y, Vec3::splat(ROOM_RADIUS).with_y(0.5)));
    walls + ((yaw - walls) / FRAC_PI_2).round() * FRAC_PI_2
}

/// The foot of a box on the floor near the person, where it touches nothing if that can be.
fn room_ahead(world: &World, person: Standpoint, size: Vec3, yaw: f32) -> Vec3 {
    let (feet, ahead) = (person.feet, Vec3::NEG_Z.rotate_y(person.yaw));
    let nearest = 1.0 + size.x.min(size.z) / 2.0;
    let turns = (0..24).map(|i| 0.26 * ((i + 1) / 2) as f32 * if i % 2 == 0 { 1.0 } else { -1.0 });
    let places = turns.flat_map(|turn| {
        [0.8, 0.4, 0.0, 1.4, 2.0, -0.5].map(|further| feet + ahead.rotate_y(turn) * (nearest + further))
    });
    let floors = places.filter_map(|at| {
        world.spatial.cast_ray(at + Vec3::Y * 0.1, Vec3::NEG_Y, 0.4, |part| world.bears_people(part))
    });
    floors.map(|floor| floor.point).find(|&at| has_room(world, feet, at, size, yaw)).unwrap_or_else(|| {
        let wall =
            world.spatial.cast_ray(feet + Vec3::Y, ahead, 2.0 * nearest, |part| world.is_building(part));
        feet + ahead * wall.map_or(nearest, |wall| wall.distance / 2.0)
    })
}

/// Whether a box has something to stand on, is empty, and is in one room with `from`.
pub fn has_room(world: &World, from: Vec3, foot: Vec3, size: Vec3, yaw: f32) -> bool {
    let (off_floor, lift) = (Vec3::Y * (size.y / 4.0).min(0.04), Vec3::Y * size.y.clamp(0.05, 1.2));
    world
        .spatial
        .cast_ray(foot + Vec3::Y * 0.02, Vec3::NEG_Y, 0.04, |part| world.stops_objects(part))
        .is_some()
        && world.spatial.is_clear(from + lift, foot + lift, |part| world.is_building(part))
        && is_empty(world, foot + off_floor, size - off_floor, yaw, |part| world.stops_objects(part))
}

/// Whether a box meets none of the parts that count, and is inside no piece of furniture.
pub fn is_empty(world: &World, foot: Vec3, size: Vec3, yaw: f32, counts: impl Fn(PartId) -> bool) -> bool {
    let pose = Pose::new(foot + Vec3::Y * size.y / 2.0, Vec3::Y * yaw);
    let (shape, mut is_empty) = (Cuboid::new((size / 2.0 - 0.002).max(Vec3::splat(0.001))), true);
    world.spatial.triangles_in(&shape.aabb(&pose), counts, |_, corners| {
        let triangle = || Triangle::from(corners.map(|corner| pose.inverse_transform_point(corner)));
        is_empty = is_empty && !intersection_test_cuboid_triangle(&Pose::IDENTITY, &shape, &triangle());
    });
    is_empty && (size.y < 0.03 || world.surrounding(pose.translation).is_none())
}
