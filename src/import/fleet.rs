//! Adds several copies of one model to a scene, each in a colour of its own.

use std::f32::consts::PI;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};

use super::Imported;
use crate::math::{Pose, affine, bounds_of, level, union};
use crate::scene::{Alpha, Kind, Object, Part, Scene};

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
pub fn add_copies(into: Imported, mut model: Scene, size: &Size, copies: Vec<Copy>) -> Result<Imported> {
    let Imported { mut scene, mut space, files } = into;
    let foot = model.bounds.center().with_y(model.bounds.mins.y);
    let points = model.parts.iter().flat_map(|part| model.meshes[part.mesh].points(&part.transform));
    let radius = points.map(|point| level(point - foot).length()).fold(0.0, f32::max);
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
    let bounds = union(
        model.parts.iter().map(|part| bounds_of(model.meshes[part.mesh].points(&(fit * part.transform)))),
    );

    let paint = paint_of(&model);
    let (first_mesh, first_material) = (scene.meshes.len(), scene.materials.len());
    for texture in model.materials.iter_mut().flat_map(|material| material.textures.iter_mut().flatten()) {
        texture.image += scene.images.len();
    }
    scene.images.append(&mut model.images);
    scene.materials.append(&mut model.materials);
    scene.warnings.append(&mut model.warnings);
    scene.meshes.extend(model.meshes.iter().cloned());

    for Copy { name, pose, colour } in copies {
        let mut own_paint = scene.materials[first_material + paint].clone();
        own_paint.base_colour = colour.extend(own_paint.base_colour.w);
        let first_part = scene.parts.len();
        for part in &model.parts {
            let transform = affine(&pose) * fit * part.transform;
            scene.parts.push(Part {
                mesh: first_mesh + part.mesh,
                material: if part.material == paint {
                    scene.materials.len()
                } else {
                    first_material + part.material
                },
                transform,
                bounds: bounds_of(model.meshes[part.mesh].points(&transform)),
                owner: Some(scene.objects.len()),
                ..part.clone()
            });
        }
        scene.materials.push(own_paint);
        scene.triangles += model.triangles;
        let (kind, parts) = (Kind::Movable { floats: false }, (first_part..scene.parts.len()).collect());
        scene.objects.push(Object { name, kind, home: pose, parts, bounds });
    }
    space.follow(&scene);
    Ok(Imported { scene, space, files })
}

/// The material that is called paint, or else the opaque one that covers the most.
fn paint_of(model: &Scene) -> usize {
    let mut areas = vec![0.0; model.materials.len()];
    for part in &model.parts {
        let mesh = &model.meshes[part.mesh];
        let triangles = (0..mesh.triangles.len()).map(|i| mesh.corners_at(i, &part.transform));
        areas[part.material] += triangles.map(|[a, b, c]| (b - a).cross(c - a).length()).sum::<f32>();
    }
    let rank = |i: usize| {
        let material = &model.materials[i];
        (areas[i] > 0.0, material.name.to_lowercase().contains("paint"), material.alpha != Alpha::Blend)
    };
    (0..areas.len()).max_by(|&a, &b| rank(a).cmp(&rank(b)).then(areas[a].total_cmp(&areas[b]))).unwrap_or(0)
}
