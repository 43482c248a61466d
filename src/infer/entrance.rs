//! Finds the level at which a building is entered. Every length here is in metres.

use std::f32::consts::TAU;

use glam::Vec3;

use super::shelter::Fabric;
use crate::math::quantile;
use crate::model::DoorLeaf;

/// A floor this near to the ground, or to the file's zero, is level with it but for a few steps.
const FEW_STEPS: f32 = 1.2;

/// The height of the entrance floor. `floors` has the height of each level that a person can stand on.
pub fn level(fabric: Fabric, floors: &[f32]) -> Option<f32> {
    // Where nothing else says, it is the lowest level that has this share of the doors, or else of the floor.
    const FAIR_SHARE: f32 = 0.15;
    let model = fabric.model;
    let outer_doors: Vec<_> =
        model.door_leaves().filter(|leaf| leads_outside(fabric, leaf)).map(|leaf| leaf.hinge.y).collect();
    let level_with = |heights: &[f32], wanted: f32| {
        let near = heights.iter().copied().filter(|height| (height - wanted).abs() < FEW_STEPS);
        near.min_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs()))
    };
    // Architects put the entrance floor at zero.
    let zero = -model.origin.y as f32;
    let at_ground = || {
        let ground = ground_level(fabric)?;
        level_with(&outer_doors, ground).or_else(|| level_with(floors, ground))
    };
    level_with(&outer_doors, zero)
        .or_else(at_ground)
        .or_else(|| outer_doors.iter().copied().reduce(f32::min))
        .or_else(|| level_with(floors, zero))
        .or_else(|| quantile(model.door_leaves().map(|leaf| leaf.hinge.y), FAIR_SHARE))
        .or_else(|| quantile(floors.iter().copied(), FAIR_SHARE))
}

/// Says whether there is open sky on one side of a leaf, within the depth of a porch. A leaf with sky on both sides is
/// a gate, or has no roof.
fn leads_outside(fabric: Fabric, leaf: &DoorLeaf) -> bool {
    const DISTANCES: [f32; 3] = [1.0, 2.5, 4.0];
    let middle = leaf.sill() + Vec3::Y * leaf.height / 2.0;
    let [front, back] = [leaf.normal(), -leaf.normal()].map(|outwards| {
        let free = fabric.ray(middle, outwards, f32::MAX).map_or(f32::MAX, |wall| wall.distance);
        let is_open = |distance: f32| fabric.ray(middle + outwards * distance, Vec3::Y, f32::MAX).is_none();
        DISTANCES.into_iter().any(|distance| distance < free && is_open(distance))
    });
    front != back
}

/// The median height of what lies round the building. `None` if that is mostly nothing.
pub fn ground_level(fabric: Fabric) -> Option<f32> {
    const SAMPLES: usize = 16;
    const FROM_WALLS: f32 = 1.0;
    let bounds = fabric.model.rooms_bounds;
    let heights = (0..SAMPLES).filter_map(|i| {
        let direction = Vec3::X.rotate_y(TAU * i as f32 / SAMPLES as f32);
        let on_square = direction / direction.abs().max_element();
        let point = bounds.center() + on_square * (bounds.half_extents() + FROM_WALLS);
        Some(fabric.ray(point.with_y(bounds.maxs.y), Vec3::NEG_Y, f32::MAX)?.point.y)
    });
    let heights: Vec<_> = heights.collect();
    quantile(heights.iter().copied(), 0.5).filter(|_| 2 * heights.len() >= SAMPLES)
}
