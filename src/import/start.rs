//! Chooses where a person starts: on the floor of the main room, with something to look at.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use super::evidence::Evidence;
use crate::math::{quantile, yaw_pitch};
use crate::model::{AlphaMode, Model, ObjectKind, PartId, Standpoint};
use crate::spatial_index::{RayHit, SpatialIndex};

const TRIES: usize = 500;
const DIRECTIONS: usize = 16;
/// All in metres.
const EYE: f32 = 1.65;
const HEADROOM: f32 = 1.9;
const ELBOW_ROOM: f32 = 0.45;
const ROOMY: f32 = 1.2;
/// A view is no better for being longer than this.
const LONG_VIEW: f32 = 7.0;
/// A model that is no building is walked on only if it is this wide both ways.
const SMALLEST_YARD: f32 = 6.0;

pub fn choose(scene: &Model, space: &SpatialIndex) -> Standpoint {
    let size = scene.building_bounds.extents();
    let in_rooms = || {
        let in_core = |part: PartId| scene.parts[part].owner.is_none() && !scene.parts[part].is_backdrop;
        let spots =
            Evidence::gather(scene, space, scene.building_bounds, in_core, &|_| true).spots(Vec3::Y, TRIES);
        best(scene, space, spots.into_iter().map(|spot| spot.floor).collect())
    };
    let in_the_open = || {
        let share = |i: usize| (i as f32 + 0.5) / 12.0;
        let above = |i: usize| {
            scene.building_bounds.mins + size * Vec3::new(share(i % 12), 1.0, share(i / 12)) + Vec3::Y
        };
        let below = |from: Vec3| space.cast_ray(from - Vec3::Y * 0.002, Vec3::NEG_Y, f32::MAX, |_| true);
        let column = |i| std::iter::successors(below(above(i)), |hit| below(hit.point)).take(8);
        best(scene, space, (0..144).flat_map(column).collect())
    };
    let back = size.z / 2.0 + (1.1 * size.y).max(0.65 * size.x).max(0.06);
    let in_front = Standpoint { feet: scene.building_bounds.center() + Vec3::new(0.0, -EYE, back), yaw: 0.0 };
    let is_walked = scene.is_building || (size.x.min(size.z) >= SMALLEST_YARD && size.y < size.x.min(size.z));
    scene.is_building.then(in_rooms).flatten().or_else(|| is_walked.then(in_the_open)?).unwrap_or(in_front)
}

/// How far to look down from the start, so that low furniture is in view.
pub fn pitch(scene: &Model, space: &SpatialIndex) -> f32 {
    let Standpoint { feet, yaw } = scene.start;
    let angles = (0..45).map(|i| (yaw + 0.15 * (i % 9 - 4) as f32, -0.1 - 0.17 * (i / 9) as f32));
    let on_furniture = angles.filter(|&(yaw, pitch)| {
        let hit =
            space.cast_ray(feet + Vec3::Y * EYE, yaw_pitch(yaw, pitch) * Vec3::NEG_Z, LONG_VIEW, |_| true);
        hit.and_then(|hit| scene.parts[hit.part].owner)
            .is_some_and(|object| scene.objects[object].is_movable())
    });
    let highest = on_furniture.map(|(_, pitch)| pitch).reduce(f32::max).filter(|_| scene.is_building);
    highest.map_or(0.0, |pitch| 0.7 * pitch)
}

fn best(scene: &Model, space: &SpatialIndex, mut floors: Vec<RayHit>) -> Option<Standpoint> {
    let above = |floor: &RayHit| space.cast_ray(floor.point + Vec3::Y * 0.01, Vec3::Y, f32::MAX, |_| true);
    floors.retain(|floor| {
        let is_floor = floor.normal.y > 0.95 && scene.parts[floor.part].owner.is_none();
        is_floor && above(floor).is_none_or(|ceiling| ceiling.distance >= HEADROOM)
    });
    // The way in is on the lowest storey that has doors, or else a fair share of the floor.
    let sills = scene.objects.iter().filter_map(|object| match object.kind {
        ObjectKind::Door(leaf) => Some(leaf.hinge.y),
        _ => None,
    });
    let ground = quantile(sills, 0.15).or(quantile(floors.iter().map(|floor| floor.point.y), 0.15))?;
    let rated = floors.iter().filter_map(|floor| {
        let (view, yaw) = outlook(scene, space, floor.point)?;
        // A courtyard, or a room whose roof was left off, is nearly as good as a room.
        let is_walled = (0..8).all(|i| {
            space
                .cast_ray(floor.point + Vec3::Y * 2.2, Vec3::X.rotate_y(TAU * i as f32 / 8.0), 15.0, |_| true)
                .is_some()
        });
        let shelter = above(floor)
            .map_or(3.0 * f32::from(is_walled), |ceiling| if ceiling.distance < 2.2 { 2.0 } else { 4.0 });
        let storey = ((floor.point.y - ground).abs() - 0.3).clamp(0.0, 4.0);
        // A doorway's threshold is a floor too, but nobody would start on it.
        let is_threshold = scene.parts[floor.part].bounds.extents().xz().min_element() < 1.0;
        Some((
            view + shelter - 1.2 * storey - 3.0 * f32::from(is_threshold),
            Standpoint { feet: floor.point, yaw },
        ))
    });
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, start)| start)
}

/// How good the best view from a spot is, and its yaw. `None` where the spot is cramped or a ledge.
fn outlook(scene: &Model, space: &SpatialIndex, feet: Vec3) -> Option<(f32, f32)> {
    let yaw = |i: usize| TAU * i as f32 / DIRECTIONS as f32;
    let ray = |from, direction, range| space.cast_ray(from, direction, range, |_| true);
    for direction in (0..DIRECTIONS).step_by(2).map(|i| Vec3::NEG_Z.rotate_y(yaw(i))) {
        let knee = feet + Vec3::Y * 0.3;
        ray(knee + direction * ELBOW_ROOM, Vec3::NEG_Y, 0.36).filter(|floor| floor.distance > 0.24)?;
        if [0.3, 0.75, 1.5].iter().any(|&y| ray(feet + Vec3::Y * y, direction, ELBOW_ROOM).is_some()) {
            return None;
        }
    }
    let seen: [_; DIRECTIONS] = std::array::from_fn(|i| {
        [0.0, -0.2, -0.4, -0.6, 0.35]
            .map(|pitch| ray(feet + Vec3::Y * EYE, yaw_pitch(yaw(i), pitch) * Vec3::NEG_Z, 60.0))
    });
    let worth = seen.map(|column| {
        // Empty sky is not worth facing, and nor is whatever is in one's face.
        let depth = column[0].map_or(1.0, |hit| hit.distance.min(LONG_VIEW));
        let interest = column.iter().flatten().map(|hit| {
            let part = &scene.parts[hit.part];
            match part.owner.map(|object| scene.objects[object].is_movable()) {
                _ if hit.distance < 1.5 => -2.0,
                Some(true) => 2.5,
                _ if scene.materials[part.material].alpha == AlphaMode::Blend => 0.7,
                _ => 0.0,
            }
        });
        depth + interest.sum::<f32>()
    });
    let enclosure = seen.iter().filter(|column| column[0].is_some_and(|hit| hit.distance < 15.0)).count();
    let view = |i: usize| {
        let columns =
            [-2, -1, 0, 0, 1, 2].map(|turn| (i + DIRECTIONS).wrapping_add_signed(turn) % DIRECTIONS);
        let mut materials: Vec<_> = columns
            .iter()
            .flat_map(|&i| seen[i])
            .flatten()
            .map(|hit| scene.parts[hit.part].material)
            .collect();
        materials.sort_unstable();
        materials.dedup();
        columns.iter().map(|&i| worth[i]).sum::<f32>() / 6.0 + 0.25 * materials.len() as f32
    };
    let (view, yaw) = (0..DIRECTIONS).map(|i| (view(i), yaw(i))).max_by(|a, b| a.0.total_cmp(&b.0))?;
    // A wall at one's shoulder would fill half the picture.
    let clearance = seen.iter().filter_map(|column| column[0]).map(|hit| hit.distance).fold(ROOMY, f32::min);
    Some((view + 6.0 * enclosure as f32 / DIRECTIONS as f32 + 2.0 * clearance, yaw))
}
