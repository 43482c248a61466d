//! Makes the walls and ceilings of a CAD export matt.
//!
//! CAD tools give every surface the gloss of a mirror, and no painted wall has that. Metal, glass and anything
//! with a texture are left as the file has them, and so are floors and table tops, which may well be polished.

use glam::Vec3;
use rayon::prelude::*;

use crate::model::{AlphaMode, Material, Model, Part, PartId};
use crate::spatial_index::SpatialIndex;

/// A smoother surface than this reflects like a mirror.
const MIRROR_ROUGHNESS: f32 = 0.04;
const MIN_METALLIC: f32 = 0.5;
const PAINT_ROUGHNESS: f32 = 0.8;
/// A part is judged at this many points, spread by area over at most this many of its triangles.
const SAMPLES: usize = 24;
const MAX_TRIANGLES: usize = 4096;
/// The top of a slab is a little under half of its surface.
const MIN_FLOOR_SHARE: f32 = 0.3;
/// There are more than this many metres of room over a floor or a table, and fewer over a suspended ceiling.
const MIN_CLEARANCE: f32 = 1.5;
/// The cosine of the steepest slope that counts as level.
const MIN_LEVEL_COSINE: f32 = 0.7;

/// A material that floors share with walls is split in two.
pub fn make_walls_matt(model: &mut Model, spatial: &SpatialIndex) {
    let is_mended =
        |part: &Part| is_cad_gloss(&model.materials[part.material]) && !is_floor(model, spatial, part);
    let is_mended: Vec<_> = model.parts.par_iter().map(is_mended).collect();
    let mut matt_copies = vec![None; model.materials.len()];
    for (part, _) in model.parts.iter_mut().zip(is_mended).filter(|(_, is_mended)| *is_mended) {
        part.material = *matt_copies[part.material].get_or_insert_with(|| {
            model
                .materials
                .push(Material { roughness: PAINT_ROUGHNESS, ..model.materials[part.material].clone() });
            model.materials.len() - 1
        });
    }
    let count = matt_copies.iter().flatten().count();
    if count > 0 {
        model.assumptions.push(format!(
            "{count} of its materials had a mirror's gloss, as CAD tools write it, and are made matt except on floors"
        ));
    }
}

fn is_cad_gloss(material: &Material) -> bool {
    let is_plain = material.slots_used() == 0 && material.alpha != AlphaMode::Blend && !material.unlit;
    is_plain && material.roughness < MIRROR_ROUGHNESS && material.metallic < MIN_METALLIC
}

/// Whether much of a part is level and seen from above.
fn is_floor(model: &Model, spatial: &SpatialIndex, part: &Part) -> bool {
    const OFF_SURFACE: f32 = 0.002;
    let clearance = |from: Vec3, direction: Vec3| {
        let is_fixed = |other: PartId| model.parts[other].owner.is_none();
        spatial
            .cast_ray(from + direction * OFF_SURFACE, direction, f32::MAX, is_fixed)
            .map(|hit| hit.distance)
    };
    let is_seen_from_above = |point: Vec3| match clearance(point, Vec3::Y) {
        Some(above) => above >= MIN_CLEARANCE,
        // Under the open sky it is a terrace, unless it is the roof of a room.
        None => {
            clearance(point.with_y(part.bounds.mins.y), Vec3::NEG_Y).is_none_or(|below| below < MIN_CLEARANCE)
        }
    };

    let mesh = &model.meshes[part.mesh];
    let triangles = (0..mesh.triangles.len()).step_by(mesh.triangles.len().div_ceil(MAX_TRIANGLES).max(1));
    let mut total_area = 0.0;
    let faces = triangles.map(|triangle| {
        let [a, b, c] = mesh.corners_at(triangle, &part.transform);
        let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
        total_area += twice_area / 2.0;
        (total_area, normal, (a + b + c) / 3.0)
    });
    let faces: Vec<_> = faces.collect();
    let samples = (0..SAMPLES).filter_map(|sample| {
        let area = total_area * (sample as f32 + 0.5) / SAMPLES as f32;
        faces.get(faces.partition_point(|&(area_so_far, ..)| area_so_far < area))
    });
    let on_floor = samples
        .filter(|(_, normal, centre)| normal.y.abs() > MIN_LEVEL_COSINE && is_seen_from_above(*centre));
    on_floor.count() as f32 >= MIN_FLOOR_SHARE * SAMPLES as f32
}
