//! Chooses where a person starts: on a floor, indoors if there is an indoors, with a long view.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use crate::scene::{Placement, Scene};
use crate::space::Space;

const COLUMNS_A_SIDE: usize = 24;
const STOREYS: usize = 4;
const DIRECTIONS: usize = 16;
const HEADROOM: f32 = 1.9;
const ELBOW_ROOM: f32 = 0.5;
/// A view is no better for being longer than this.
const LONG_VIEW: f32 = 7.0;

pub fn choose(scene: &Scene, space: &Space) -> Placement {
    let (low, size) = (scene.bounds.mins, scene.bounds.extents());
    let share = |i: usize| (i as f32 + 0.5) / COLUMNS_A_SIDE as f32;
    let columns = (0..COLUMNS_A_SIDE.pow(2))
        .map(|i| low + size * Vec3::new(share(i % COLUMNS_A_SIDE), 0.0, share(i / COLUMNS_A_SIDE)));
    let rated = columns.flat_map(|column| floors(scene, space, column)).filter_map(|(feet, roofed)| {
        let (view, yaw) = outlook(space, feet)?;
        let score = view + if roofed { 3.0 } else { 0.0 } - (feet.y - low.y);
        Some((score, Placement { feet, yaw }))
    });
    let in_front = scene.bounds.center() + Vec3::new(0.0, -1.65, size.z / 2.0 + size.max_element().max(0.5));
    rated
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(Placement { feet: in_front, yaw: 0.0 }, |(_, start)| start)
}

/// The lowest floors above a point that have headroom, and whether each has a roof.
fn floors(scene: &Scene, space: &Space, column: Vec3) -> Vec<(Vec3, bool)> {
    let above = |from: Vec3| space.ray(from + Vec3::Y * 0.002, Vec3::Y, f32::MAX, |_| true);
    let surfaces: Vec<_> =
        std::iter::successors(above(column - Vec3::Y), |hit| above(hit.point)).take(64).collect();
    let standable = surfaces.iter().enumerate().filter_map(|(i, hit)| {
        let ceiling = surfaces.get(i + 1);
        let has_headroom = ceiling.is_none_or(|ceiling| ceiling.point.y - hit.point.y >= HEADROOM);
        let is_floor = hit.normal.y.abs() > 0.95 && scene.parts[hit.part].owner.is_none();
        (is_floor && has_headroom).then_some((hit.point, ceiling.is_some()))
    });
    standable.take(STOREYS).collect()
}

/// How good the best view from a spot is, and its yaw. `None` where the spot is cramped or a ledge.
fn outlook(space: &Space, feet: Vec3) -> Option<(f32, f32)> {
    let yaw = |i: usize| TAU * i as f32 / DIRECTIONS as f32;
    let mut depths = [0.0; DIRECTIONS];
    for (i, depth) in depths.iter_mut().enumerate() {
        let direction = Quat::from_rotation_y(yaw(i)) * Vec3::NEG_Z;
        let knee = feet + Vec3::Y * 0.3;
        space.ray(knee + direction * ELBOW_ROOM, Vec3::NEG_Y, 0.5, |_| true)?;
        let seen = space.ray(feet + Vec3::Y * 1.5, direction, 100.0, |_| true).map(|hit| hit.distance);
        if seen.is_some_and(|d| d < ELBOW_ROOM) || space.ray(knee, direction, ELBOW_ROOM, |_| true).is_some()
        {
            return None;
        }
        // Empty sky is not worth facing.
        *depth = seen.map_or(0.0, |distance| distance.min(LONG_VIEW));
    }
    let width =
        |i: usize| [DIRECTIONS - 2, DIRECTIONS - 1, 0, 0, 1, 2].map(|turn| depths[(i + turn) % DIRECTIONS]);
    (0..DIRECTIONS).map(|i| (width(i).iter().sum::<f32>() / 6.0, yaw(i))).max_by(|a, b| a.0.total_cmp(&b.0))
}
