//! Finds room on the floor for a piece of furniture that is being added.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use rapier3d::parry::query::details::intersection_test_cuboid_triangle;
use rapier3d::parry::shape::{Cuboid, Triangle};

use super::drag::Footprint;
use super::world::World;
use crate::math::{Aabb, Pose, horizontal, yaw_of};
use crate::model::Standpoint;
use crate::spatial_index::RayHit;

/// The gap between a copy and its original, in metres.
const GAP: f32 = 0.08;
/// A piece that is put down this many metres from a wall turns its back to that, and goes up to it.
const WALL_PULL: f32 = 0.3;
const WALL_GAP: f32 = 0.005;
/// How far round a piece the walls are looked at, and how far from where it was put it may land, in metres.
const ROOM_RADIUS: f32 = 3.0;
const MAX_NUDGE: f32 = 1.5;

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

/// Where a model of this size stands when it is put down on a surface by someone who looks along `view_yaw`.
pub fn at(world: &World, size: Vec3, surface: &RayHit, view_yaw: f32) -> Pose {
    let off_surface = surface.point + surface.normal * 0.05;
    let below = world.spatial.cast_ray(off_surface, Vec3::NEG_Y, 10.0, |part| world.stops_objects(part));
    let point = below.map_or(surface.point, |floor| floor.point);
    let square = square_to_room(world, point, view_yaw);
    let walls = (0..4u8).map(|quarter| square + FRAC_PI_2 * f32::from(quarter)).filter_map(|yaw| {
        let (from, back) = (point + Vec3::Y * (size.y / 2.0).clamp(0.1, 0.6), Vec3::NEG_Z.rotate_y(yaw));
        let wall =
            world.spatial.cast_ray(from, back, size.z / 2.0 + WALL_PULL, |part| world.is_building(part))?;
        Some((wall.distance, point + back * (wall.distance - size.z / 2.0 - WALL_GAP), yaw))
    });
    let (foot, yaw) =
        walls.min_by(|a, b| a.0.total_cmp(&b.0)).map_or((point, square), |(_, foot, yaw)| (foot, yaw));
    // Steps of 2 cm clear a skirting board, and longer ones other furniture.
    let distances = std::iter::successors(Some(0.02), |metres| Some(metres * 1.4))
        .take_while(|&metres| metres < MAX_NUDGE);
    let nudges = distances.flat_map(|metres| {
        [0.0, 2.0, -2.0, 1.0, -1.0, 3.0, -3.0, 4.0]
            .map(|eighths| Vec3::Z.rotate_y(yaw + eighths * FRAC_PI_2 / 2.0) * metres)
    });
    let mut places = [foot].into_iter().chain(nudges.map(|nudge| foot + nudge));
    Pose::new(places.find(|&at| has_room(world, point, at, size, yaw)).unwrap_or(foot), Vec3::Y * yaw)
}

/// The yaw nearest to `yaw` that is square to the walls round a point of the floor.
fn square_to_room(world: &World, floor: Vec3, yaw: f32) -> f32 {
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
fn has_room(world: &World, from: Vec3, foot: Vec3, size: Vec3, yaw: f32) -> bool {
    let off_floor = Vec3::Y * (size.y / 4.0).min(0.04);
    let pose = Pose::new(foot + (Vec3::Y * size.y + off_floor) / 2.0, Vec3::Y * yaw);
    let shape = Cuboid::new(((size - off_floor) / 2.0 - 0.002).max(Vec3::splat(0.001)));
    let (is_solid, lift) = (|part| world.stops_objects(part), Vec3::Y * size.y.clamp(0.05, 1.2));
    let mut is_empty = world.spatial.cast_ray(foot + Vec3::Y * 0.02, Vec3::NEG_Y, 0.04, is_solid).is_some()
        && world.surrounding(pose.translation).is_none()
        && world.spatial.is_clear(from + lift, foot + lift, |part| world.is_building(part));
    world.spatial.triangles_in(&shape.aabb(&pose), is_solid, |_, corners| {
        let triangle = Triangle::from(corners.map(|corner| pose.inverse_transform_point(corner)));
        is_empty = is_empty && !intersection_test_cuboid_triangle(&Pose::IDENTITY, &shape, &triangle);
    });
    is_empty
}
