//! Adds several copies of one model to a scene, each in a colour of its own.

use std::f32::consts::PI;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};

use super::Imported;
use crate::math::{Pose, horizontal};
use crate::model::{AlphaMode, Model, ObjectKind};

pub struct Copy {
    pub name: String,
    /// Its origin is under the model's middle, and its front is -Z.
    pub pose: Pose,
    /// Linear.
    pub colour: Vec3,
}

/// How large a model may be, by the radius of the circle round it.
pub struct Size {
    pub allowed: std::ops::RangeInclusive<f32>,
    /// For a model that is not.
    pub otherwise: f32,
}

/// The copies share the model's meshes, and all its materials but its paint.
pub fn add_copies(into: Imported, mut model: Model, size: &Size, copies: Vec<Copy>) -> Result<Imported> {
    let Imported { model: mut scene, spatial: mut space, files } = into;
    let foot = model.bounds.center().with_y(model.bounds.mins.y);
    let points = model.parts.iter().flat_map(|part| model.meshes[part.mesh].points(&part.transform));
    let radius = points.map(|point| horizontal(point - foot).length()).fold(0.0, f32::max);
    ensure!(radius > 1e-6, "it has nothing in it to see");
    let scale = if size.allowed.contains(&radius) { 1.0 } else { size.otherwise / radius };
    if scale != 1.0 {
        let (was, now) = (2.0 * radius, 2.0 * size.otherwise);
        scene.warnings.push(format!("the car is {was:.3} m across, so it is scaled to {now} m"));
    }
    // A glTF's front is +Z.
    let fit = Affine3A::from_scale(Vec3::splat(scale))
        * Affine3A::from_rotation_y(PI)
        * Affine3A::from_translation(-foot);
    let paint = scene.materials.len() + paint_of(&model);
    let parts = scene.take_shapes_of(&mut model);
    scene.warnings.append(&mut model.warnings);
    for Copy { name, pose, colour } in copies {
        let mut own_paint = scene.materials[paint].clone();
        own_paint.base_colour = colour.extend(own_paint.base_colour.w);
        let mut parts = parts.clone();
        parts
            .iter_mut()
            .filter(|part| part.material == paint)
            .for_each(|part| part.material = scene.materials.len());
        scene.materials.push(own_paint);
        scene.add(name, ObjectKind::Movable { floats: false }, pose, &fit, parts, Vec::new());
    }
    space.sync_with(&scene);
    Ok(Imported { model: scene, spatial: space, files })
}

/// The material that is called paint, or else the opaque one that covers the most.
fn paint_of(model: &Model) -> usize {
    let mut areas = vec![0.0; model.materials.len()];
    for part in &model.parts {
        let mesh = &model.meshes[part.mesh];
        let triangles = (0..mesh.triangles.len()).map(|i| mesh.corners_at(i, &part.transform));
        areas[part.material] += triangles.map(|[a, b, c]| (b - a).cross(c - a).length()).sum::<f32>();
    }
    let rank = |i: usize| {
        let material = &model.materials[i];
        (areas[i] > 0.0, material.name.to_lowercase().contains("paint"), material.alpha != AlphaMode::Blend)
    };
    (0..areas.len()).max_by(|&a, &b| rank(a).cmp(&rank(b)).then(areas[a].total_cmp(&areas[b]))).unwrap_or(0)
}
