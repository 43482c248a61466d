//! Chooses where a person starts: on the floor of the main room, with something to look at.
//!
//! Lengths are in metres, and angles in radians. Places and views are scored in points, where a point is worth one
//! more metre of view.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::evidence::Evidence;
use crate::math::{quantile, yaw_pitch};
use crate::model::{AlphaMode, Model, ObjectKind, PartId, Standpoint};
use crate::spatial_index::{RayHit, SpatialIndex};

/// How many places are tried in a building, and how many ways one looks from each.
const TRIES: usize = 500;
const DIRECTIONS: usize = 16;
const EYE_HEIGHT: f32 = 1.65;
const MIN_HEADROOM: f32 = 1.9;
/// A view is no better for being longer than this.
const LONG_VIEW: f32 = 7.0;
/// A wall further off than this does not enclose a place.
const MAX_WALL_DISTANCE: f32 = 15.0;
/// A model that is no building is walked on only if it is this wide both ways.
const MIN_YARD_WIDTH: f32 = 6.0;

/// In a room if there is one, or else on open ground, or else in the air in front of the model.
pub fn choose(model: &Model, spatial: &SpatialIndex) -> Standpoint {
    let size = model.building_bounds.extents();
    let width = size.x.min(size.z);
    let is_walked = model.is_building || (width >= MIN_YARD_WIDTH && size.y < width);
    let in_a_room = || best_of(model, spatial, floors_in_rooms(model, spatial));
    let in_the_open = || best_of(model, spatial, floors_under_grid(model, spatial));
    let on_a_floor = model.is_building.then(in_a_room).flatten().or_else(|| is_walked.then(in_the_open)?);
    on_a_floor.unwrap_or_else(|| in_front_of(model))
}

/// How far to look down from the start, so that low furniture is in view.
pub fn pitch(model: &Model, spatial: &SpatialIndex) -> f32 {
    // A grid of rays over the lower half of the view.
    const COLUMNS: i32 = 9;
    const ROWS: i32 = 5;
    const YAW_STEP: f32 = 0.15;
    const TOP_PITCH: f32 = -0.1;
    const PITCH_STEP: f32 = 0.17;
    // The furniture need not be in the very middle of the picture.
    const SHARE_OF_THE_WAY: f32 = 0.7;
    let Standpoint { feet, yaw } = model.start;
    let angles = (0..COLUMNS * ROWS).map(|i| {
        (yaw + YAW_STEP * (i % COLUMNS - COLUMNS / 2) as f32, TOP_PITCH - PITCH_STEP * (i / COLUMNS) as f32)
    });
    let on_furniture = angles.filter(|&(yaw, pitch)| {
        let hit = spatial.cast_ray(
            feet + Vec3::Y * EYE_HEIGHT,
            yaw_pitch(yaw, pitch) * Vec3::NEG_Z,
            LONG_VIEW,
            |_| true,
        );
        hit.is_some_and(|hit| is_furniture(model, hit.part))
    });
    let highest = on_furniture.map(|(_, pitch)| pitch).reduce(f32::max).filter(|_| model.is_building);
    highest.map_or(0.0, |pitch| SHARE_OF_THE_WAY * pitch)
}

fn is_furniture(model: &Model, part: PartId) -> bool {
    model.parts[part].owner.is_some_and(|object| model.objects[object].is_movable())
}

fn floors_in_rooms(model: &Model, spatial: &SpatialIndex) -> Vec<RayHit> {
    let is_in_building = |part: PartId| model.parts[part].owner.is_none() && !model.parts[part].is_backdrop;
    let evidence = Evidence::gather(model, spatial, model.building_bounds, is_in_building, &|_| true);
    evidence.room_samples(Vec3::Y, TRIES).into_iter().map(|sample| sample.floor).collect()
}

/// The surfaces that a grid of plumb lines through the model meets.
fn floors_under_grid(model: &Model, spatial: &SpatialIndex) -> Vec<RayHit> {
    const LINES: usize = 12;
    const MAX_LAYERS: usize = 8;
    const OFF_SURFACE: f32 = 0.002;
    let bounds = model.building_bounds;
    let share = |i: usize| (i as f32 + 0.5) / LINES as f32;
    let top = |i: usize| {
        bounds.mins + bounds.extents() * Vec3::new(share(i % LINES), 1.0, share(i / LINES)) + Vec3::Y
    };
    let below = |from: Vec3| spatial.cast_ray(from - Vec3::Y * OFF_SURFACE, Vec3::NEG_Y, f32::MAX, |_| true);
    let layers = |i| std::iter::successors(below(top(i)), |hit| below(hit.point)).take(MAX_LAYERS);
    (0..LINES * LINES).flat_map(layers).collect()
}

/// Far enough back to see all of it.
fn in_front_of(model: &Model) -> Standpoint {
    const DISTANCE_BY_HEIGHT: f32 = 1.1;
    const DISTANCE_BY_WIDTH: f32 = 0.65;
    const MIN_DISTANCE: f32 = 0.06;
    let size = model.building_bounds.extents();
    let back = size.z / 2.0 + (DISTANCE_BY_HEIGHT * size.y).max(DISTANCE_BY_WIDTH * size.x).max(MIN_DISTANCE);
    Standpoint { feet: model.building_bounds.center() + Vec3::new(0.0, -EYE_HEIGHT, back), yaw: 0.0 }
}

fn best_of(model: &Model, spatial: &SpatialIndex, mut floors: Vec<RayHit>) -> Option<Standpoint> {
    const MIN_FLOOR_COSINE: f32 = 0.95;
    // The way in is on the lowest storey that has a fair share of the doors, or else of the floor.
    const ENTRANCE_QUANTILE: f32 = 0.15;
    // Being above or below that storey costs points for each metre between these two.
    const SAME_STOREY: f32 = 0.3;
    const FAR_STOREY: f32 = 4.0;
    const STOREY_PENALTY: f32 = 1.2;
    // A doorway's threshold is a floor too, but nobody would start on it.
    const MIN_FLOOR_WIDTH: f32 = 1.0;
    const THRESHOLD_PENALTY: f32 = 3.0;
    floors.retain(|floor| {
        let is_floor = floor.normal.y > MIN_FLOOR_COSINE && model.parts[floor.part].owner.is_none();
        is_floor && headroom(spatial, floor.point).is_none_or(|headroom| headroom >= MIN_HEADROOM)
    });
    let sills = model.objects.iter().filter_map(|object| match object.kind {
        ObjectKind::Door(leaf) => Some(leaf.hinge.y),
        _ => None,
    });
    let entrance = quantile(sills, ENTRANCE_QUANTILE)
        .or(quantile(floors.iter().map(|floor| floor.point.y), ENTRANCE_QUANTILE))?;
    let scored =
        floors.par_iter().filter(|floor| has_room_to_stand(spatial, floor.point)).filter_map(|floor| {
            let (view_score, standpoint) = best_view(model, spatial, floor.point)?;
            let off_storey = ((floor.point.y - entrance).abs() - SAME_STOREY).clamp(0.0, FAR_STOREY);
            let is_threshold = model.parts[floor.part].bounds.extents().xz().min_element() < MIN_FLOOR_WIDTH;
            let score = view_score + shelter_score(spatial, floor.point)
                - STOREY_PENALTY * off_storey
                - THRESHOLD_PENALTY * f32::from(is_threshold);
            Some((score, standpoint))
        });
    // Collected first, so that a tie is settled the same way on every run.
    let scored: Vec<_> = scored.collect();
    scored.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, standpoint)| standpoint)
}

/// `None` under the open sky.
fn headroom(spatial: &SpatialIndex, feet: Vec3) -> Option<f32> {
    const OFF_FLOOR: f32 = 0.01;
    spatial.cast_ray(feet + Vec3::Y * OFF_FLOOR, Vec3::Y, f32::MAX, |_| true).map(|ceiling| ceiling.distance)
}

/// A room is best. A courtyard, or a room whose roof was left off, is nearly as good.
fn shelter_score(spatial: &SpatialIndex, feet: Vec3) -> f32 {
    const ROOM: f32 = 4.0;
    const COURTYARD: f32 = 3.0;
    const LOW_ROOM: f32 = 2.0;
    const FULL_HEIGHT: f32 = 2.2;
    const RAYS: usize = 8;
    let has_wall = |i: usize| {
        let direction = Vec3::X.rotate_y(TAU * i as f32 / RAYS as f32);
        spatial.cast_ray(feet + Vec3::Y * FULL_HEIGHT, direction, MAX_WALL_DISTANCE, |_| true).is_some()
    };
    match headroom(spatial, feet) {
        Some(headroom) if headroom < FULL_HEIGHT => LOW_ROOM,
        Some(_) => ROOM,
        None if (0..RAYS).all(has_wall) => COURTYARD,
        None => 0.0,
    }
}

fn yaw_of_direction(index: usize) -> f32 {
    TAU * index as f32 / DIRECTIONS as f32
}

/// Whether a place is neither cramped nor a ledge.
fn has_room_to_stand(spatial: &SpatialIndex, feet: Vec3) -> bool {
    const ELBOW_ROOM: f32 = 0.45;
    const SHIN: f32 = 0.3;
    const HIP: f32 = 0.75;
    const SHOULDER: f32 = 1.5;
    // From shin height down to a floor that is level with the feet.
    const MIN_DROP: f32 = 0.24;
    const MAX_DROP: f32 = 0.36;
    let ray = |from, direction, range| spatial.cast_ray(from, direction, range, |_| true);
    (0..DIRECTIONS).step_by(2).map(|i| Vec3::NEG_Z.rotate_y(yaw_of_direction(i))).all(|direction| {
        let floor = ray(feet + Vec3::Y * SHIN + direction * ELBOW_ROOM, Vec3::NEG_Y, MAX_DROP);
        floor.is_some_and(|floor| floor.distance > MIN_DROP)
            && [SHIN, HIP, SHOULDER]
                .iter()
                .all(|&height| ray(feet + Vec3::Y * height, direction, ELBOW_ROOM).is_none())
    })
}

/// The score of the best view from a place, and how to stand for it.
fn best_view(model: &Model, spatial: &SpatialIndex, feet: Vec3) -> Option<(f32, Standpoint)> {
    // Each direction is a column of rays, of which the first is level.
    const PITCHES: [f32; 5] = [0.0, -0.2, -0.4, -0.6, 0.35];
    const RANGE: f32 = 60.0;
    // The columns that a view takes in, with its middle one counted twice.
    const IN_VIEW: [isize; 6] = [-2, -1, 0, 0, 1, 2];
    // Empty sky is not worth facing, and nor is whatever is in one's face.
    const SKY_SCORE: f32 = 1.0;
    const TOO_NEAR: f32 = 1.5;
    const TOO_NEAR_SCORE: f32 = -2.0;
    const FURNITURE_SCORE: f32 = 2.5;
    const GLASS_SCORE: f32 = 0.7;
    const SCORE_PER_MATERIAL: f32 = 0.25;
    const ENCLOSED_SCORE: f32 = 6.0;
    // A wall at one's shoulder would fill half the picture.
    const AMPLE_CLEARANCE: f32 = 1.2;
    const SCORE_PER_CLEARANCE: f32 = 2.0;
    let columns: [_; DIRECTIONS] = std::array::from_fn(|i| {
        let direction = |pitch| yaw_pitch(yaw_of_direction(i), pitch) * Vec3::NEG_Z;
        PITCHES.map(|pitch| spatial.cast_ray(feet + Vec3::Y * EYE_HEIGHT, direction(pitch), RANGE, |_| true))
    });
    let interest = |hit: &RayHit| {
        if hit.distance < TOO_NEAR {
            TOO_NEAR_SCORE
        } else if is_furniture(model, hit.part) {
            FURNITURE_SCORE
        } else if model.materials[model.parts[hit.part].material].alpha == AlphaMode::Blend {
            GLASS_SCORE
        } else {
            0.0
        }
    };
    let column_scores = columns.map(|column| {
        let depth = column[0].map_or(SKY_SCORE, |hit| hit.distance.min(LONG_VIEW));
        depth + column.iter().flatten().map(interest).sum::<f32>()
    });
    let view_score = |i: usize| {
        let in_view = IN_VIEW.map(|turn| (i + DIRECTIONS).wrapping_add_signed(turn) % DIRECTIONS);
        let hits = in_view.iter().flat_map(|&i| columns[i]).flatten();
        let mut materials: Vec<_> = hits.map(|hit| model.parts[hit.part].material).collect();
        materials.sort_unstable();
        materials.dedup();
        in_view.iter().map(|&i| column_scores[i]).sum::<f32>() / IN_VIEW.len() as f32
            + SCORE_PER_MATERIAL * materials.len() as f32
    };
    let views = (0..DIRECTIONS).map(|i| (view_score(i), yaw_of_direction(i)));
    let (score, yaw) = views.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let level_distances = || columns.iter().filter_map(|column| column[0]).map(|hit| hit.distance);
    let walls = level_distances().filter(|&distance| distance < MAX_WALL_DISTANCE).count();
    let clearance = level_distances().fold(AMPLE_CLEARANCE, f32::min);
    let score = score + ENCLOSED_SCORE * walls as f32 / DIRECTIONS as f32 + SCORE_PER_CLEARANCE * clearance;
    Some((score, Standpoint { feet, yaw }))
}
