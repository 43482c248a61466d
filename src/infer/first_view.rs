//! Chooses which way a person looks at first.
//!
//! Lengths are in metres, and angles in radians. Views are scored in points, where a point is worth one more metre of
//! view.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::math::yaw_pitch;
use crate::model::{AlphaMode, Model, PartId, Standpoint};
use crate::spatial_index::{RayHit, SpatialIndex};

/// How many ways one looks from a place.
const DIRECTIONS: usize = 16;
pub const EYE_HEIGHT: f32 = 1.65;
/// A view is no better for being longer than this.
const LONG_VIEW: f32 = 7.0;
/// A wall further off than this does not enclose a place.
pub const MAX_WALL_DISTANCE: f32 = 15.0;

/// The score of the best view from a place, and how to stand for it.
pub fn best_view(model: &Model, spatial: &SpatialIndex, feet: Vec3) -> Option<(f32, Standpoint)> {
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
    // A place is sealed if it has no door, window or furniture in sight, nor any way out.
    const SEALED_PENALTY: f32 = 6.0;
    const ENCLOSED_SCORE: f32 = 6.0;
    // A wall at one's shoulder would fill half the picture.
    const AMPLE_CLEARANCE: f32 = 1.2;
    const SCORE_PER_CLEARANCE: f32 = 2.0;
    let columns: [_; DIRECTIONS] = std::array::from_fn(|i| {
        let direction = |pitch| yaw_pitch(yaw_of_direction(i), pitch) * Vec3::NEG_Z;
        PITCHES.map(|pitch| spatial.cast_ray(feet + Vec3::Y * EYE_HEIGHT, direction(pitch), RANGE, |_| true))
    });
    let is_glass = |hit: &RayHit| model.materials[model.parts[hit.part].material].alpha == AlphaMode::Blend;
    let interest = |hit: &RayHit| {
        if hit.distance < TOO_NEAR {
            TOO_NEAR_SCORE
        } else if is_furniture(model, hit.part) {
            FURNITURE_SCORE
        } else if is_glass(hit) {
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
    let is_blank = |hit: &Option<RayHit>| {
        hit.is_some_and(|hit| model.parts[hit.part].owner.is_none() && !is_glass(&hit))
    };
    let score = score - SEALED_PENALTY * f32::from(columns.iter().flatten().all(is_blank));
    Some((score, Standpoint { feet, yaw }))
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

fn yaw_of_direction(index: usize) -> f32 {
    TAU * index as f32 / DIRECTIONS as f32
}
