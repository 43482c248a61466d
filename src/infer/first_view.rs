//! Chooses which way a person looks on arriving: at the start, or in a room that they have asked to go to.
//!
//! Lengths are in metres, and angles in radians. Views are scored in points, where a point is worth one more metre of
//! view.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::math::{wrap_angle, yaw_of, yaw_pitch};
use crate::model::{AlphaMode, Material, Model, Object, Part, PartId, Standpoint};
use crate::spatial_index::{RayHit, SpatialIndex};

/// How many ways one looks from a place.
const DIRECTIONS: usize = 16;
pub const EYE_HEIGHT: f32 = 1.65;
/// A view is no better for being longer than this.
const LONG_VIEW: f32 = 7.0;
/// A wall further off than this does not enclose a place.
pub const MAX_WALL_DISTANCE: f32 = 15.0;

/// What a part adds to a view.
#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Fabric,
    Door,
    Glass,
    Furniture,
}

/// The best view from a place.
pub struct Outlook {
    pub score: f32,
    pub standpoint: Standpoint,
    /// Glass or the open air can be seen from the place, whichever way one faces.
    pub has_daylight: bool,
}

impl Sight {
    pub fn of(owner: Option<&Object>, material: &Material) -> Self {
        match owner {
            Some(object) if object.is_movable() => Self::Furniture,
            _ if material.alpha == AlphaMode::Blend => Self::Glass,
            Some(_) => Self::Door,
            None => Self::Fabric,
        }
    }

    /// Gives what one of a model's parts is, and the index of its material.
    pub fn in_model(model: &Model, part: PartId) -> (Self, usize) {
        let Part { owner, material, .. } = model.parts[part];
        (Self::of(owner.map(|object| &model.objects[object]), &model.materials[material]), material)
    }
}

/// `sight_of` gives what a part is, and a number that tells its material from others.
pub fn best_view(
    spatial: &SpatialIndex,
    feet: Vec3,
    sight_of: impl Fn(PartId) -> (Sight, usize),
) -> Option<Outlook> {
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
    const GLASS_SCORE: f32 = 1.5;
    // To face a wall at a slant, nearer than this, is to look into a corner.
    const CORNER_DISTANCE: f32 = 3.5;
    const CORNER_PENALTY: f32 = 4.0;
    const SQUARE_COSINE: f32 = 0.95;
    // A counter just ahead would fill the lower half of the view, and hide the floor.
    const HIP_HEIGHT: f32 = 0.85;
    const FREE_AHEAD: f32 = 2.2;
    const BLOCKED_PENALTY: f32 = 4.0;
    const SCORE_PER_MATERIAL: f32 = 0.25;
    // A place is sealed if it has no door, window or furniture in sight, nor any way out.
    const SEALED_PENALTY: f32 = 6.0;
    const ENCLOSED_SCORE: f32 = 6.0;
    // A wall at one's shoulder would fill half the picture.
    const AMPLE_CLEARANCE: f32 = 1.2;
    const SCORE_PER_CLEARANCE: f32 = 2.0;
    let eye = feet + Vec3::Y * EYE_HEIGHT;
    // The directions are square to the nearest wall, so that a building at an angle gets the same views.
    let walls = (0..DIRECTIONS)
        .filter_map(|i| spatial.cast_ray(eye, Vec3::NEG_Z.rotate_y(turn_of(i)), RANGE, |_| true));
    let nearest = walls
        .filter(|hit| sight_of(hit.part).0 == Sight::Fabric)
        .min_by(|a, b| a.distance.total_cmp(&b.distance));
    let first_yaw = nearest.map_or(0.0, |wall| wrap_angle(4.0 * yaw_of(wall.normal)) / 4.0);
    let yaw_of_direction = |i| first_yaw + turn_of(i);
    let columns: [_; DIRECTIONS] = std::array::from_fn(|i| {
        let direction = |pitch| yaw_pitch(yaw_of_direction(i), pitch) * Vec3::NEG_Z;
        PITCHES.map(|pitch| spatial.cast_ray(eye, direction(pitch), RANGE, |_| true))
    });
    let interest = |hit: &RayHit| match sight_of(hit.part).0 {
        _ if hit.distance < TOO_NEAR => TOO_NEAR_SCORE,
        Sight::Furniture => FURNITURE_SCORE,
        Sight::Glass => GLASS_SCORE,
        Sight::Fabric | Sight::Door => 0.0,
    };
    let faces_corner = |i: usize| {
        let ahead = Vec3::NEG_Z.rotate_y(yaw_of_direction(i));
        columns[i][0]
            .is_some_and(|hit| hit.distance < CORNER_DISTANCE && hit.normal.dot(ahead).abs() < SQUARE_COSINE)
    };
    let is_blocked = |i: usize| {
        let ahead = Vec3::NEG_Z.rotate_y(yaw_of_direction(i));
        spatial.cast_ray(feet + Vec3::Y * HIP_HEIGHT, ahead, FREE_AHEAD, |_| true).is_some()
    };
    let column_scores = columns.map(|column| {
        let depth = column[0].map_or(SKY_SCORE, |hit| hit.distance.min(LONG_VIEW));
        depth + column.iter().flatten().map(interest).sum::<f32>()
    });
    let view_score = |i: usize| {
        let in_view = IN_VIEW.map(|turn| (i + DIRECTIONS).wrapping_add_signed(turn) % DIRECTIONS);
        let hits = in_view.iter().flat_map(|&i| columns[i]).flatten();
        let mut materials: Vec<_> = hits.map(|hit| sight_of(hit.part).1).collect();
        materials.sort_unstable();
        materials.dedup();
        in_view.iter().map(|&i| column_scores[i]).sum::<f32>() / IN_VIEW.len() as f32
            + SCORE_PER_MATERIAL * materials.len() as f32
            - CORNER_PENALTY * f32::from(faces_corner(i))
            - BLOCKED_PENALTY * f32::from(is_blocked(i))
    };
    let views = (0..DIRECTIONS).map(|i| (view_score(i), yaw_of_direction(i)));
    let (score, yaw) = views.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let level_distances = || columns.iter().filter_map(|column| column[0]).map(|hit| hit.distance);
    let walls = level_distances().filter(|&distance| distance < MAX_WALL_DISTANCE).count();
    let clearance = level_distances().fold(AMPLE_CLEARANCE, f32::min);
    let score = score + ENCLOSED_SCORE * walls as f32 / DIRECTIONS as f32 + SCORE_PER_CLEARANCE * clearance;
    let sights = || columns.iter().flatten().map(|hit| hit.map(|hit| sight_of(hit.part).0));
    let score = score - SEALED_PENALTY * f32::from(sights().all(|sight| sight == Some(Sight::Fabric)));
    // A window may be narrower than the gap between two columns.
    let sees_out = |i: usize| {
        let hit = spatial.cast_ray(eye, Vec3::X.rotate_y(turn_of(i) / 4.0), RANGE, |_| true);
        hit.is_none_or(|hit| sight_of(hit.part).0 == Sight::Glass)
    };
    Some(Outlook {
        score,
        standpoint: Standpoint { feet, yaw },
        has_daylight: (0..4 * DIRECTIONS).any(sees_out),
    })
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
        hit.is_some_and(|hit| Sight::in_model(model, hit.part).0 == Sight::Furniture)
    });
    let highest = on_furniture.map(|(_, pitch)| pitch).reduce(f32::max).filter(|_| model.is_building);
    highest.map_or(0.0, |pitch| SHARE_OF_THE_WAY * pitch)
}

fn turn_of(index: usize) -> f32 {
    TAU * index as f32 / DIRECTIONS as f32
}
