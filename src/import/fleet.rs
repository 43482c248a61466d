//! Adds several copies of one vehicle to a model, each in a colour of its own.

use std::f32::consts::PI;

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};

use super::Imported;
use crate::math::{Pose, horizontal};
use crate::model::{AlphaMode, Model};

/// One vehicle of the fleet.
pub struct Vehicle {
    /// Also the id of its element.
    pub name: String,
    /// Its origin is under the vehicle's middle, and its front is -Z.
    pub pose: Pose,
    /// Of its paint, in linear RGB.
    pub colour: Vec3,
}

/// How large a vehicle may be, as the radius in metres of the circle round it.
pub struct RadiusLimits {
    pub allowed: std::ops::RangeInclusive<f32>,
    /// The radius that a vehicle outside that range is scaled to.
    pub fallback: f32,
}

/// The copies share the vehicle's meshes, and all its materials but its paint.
pub fn add_copies(
    into: Imported,
    mut vehicle: Model,
    size: &RadiusLimits,
    copies: Vec<Vehicle>,
) -> Result<Imported> {
    let Imported { mut model, mut spatial } = into;
    let foot = vehicle.bounds.center().with_y(vehicle.bounds.mins.y);
    let points = vehicle.parts.iter().flat_map(|part| vehicle.meshes[part.mesh].points(&part.transform));
    let radius = points.map(|point| horizontal(point - foot).length()).fold(0.0, f32::max);
    ensure!(radius > 1e-6, "it has nothing in it to see");
    let scale = if size.allowed.contains(&radius) { 1.0 } else { size.fallback / radius };
    if scale != 1.0 {
        let (authored_width, width) = (2.0 * radius, 2.0 * size.fallback);
        model.warnings.push(format!("the car is {authored_width:.3} m across, so it is scaled to {width} m"));
    }
    // A glTF's front is +Z.
    let fit = Affine3A::from_scale(Vec3::splat(scale))
        * Affine3A::from_rotation_y(PI)
        * Affine3A::from_translation(-foot);
    let paint = model.materials.len() + paint_material(&vehicle);
    let parts = model.take_shapes_of(&mut vehicle);
    model.warnings.append(&mut vehicle.warnings);
    for Vehicle { name, pose, colour } in copies {
        let mut own_paint = model.materials[paint].clone();
        own_paint.base_colour = colour.extend(own_paint.base_colour.w);
        let mut parts = parts.clone();
        parts
            .iter_mut()
            .filter(|part| part.material == paint)
            .for_each(|part| part.material = model.materials.len());
        model.materials.push(own_paint);
        model.add_movable(name, "Vehicle", pose, &fit, parts, Vec::new());
    }
    spatial.sync_with(&model);
    Ok(Imported { model, spatial })
}

/// The material that is called paint, or else the opaque one that covers the most.
fn paint_material(vehicle: &Model) -> usize {
    let mut areas = vec![0.0; vehicle.materials.len()];
    for part in &vehicle.parts {
        let mesh = &vehicle.meshes[part.mesh];
        let triangles = (0..mesh.triangles.len()).map(|i| mesh.corners_at(i, &part.transform));
        areas[part.material] += triangles.map(|[a, b, c]| (b - a).cross(c - a).length()).sum::<f32>();
    }
    let rank = |i: usize| {
        let material = &vehicle.materials[i];
        (areas[i] > 0.0, material.name.to_lowercase().contains("paint"), material.alpha != AlphaMode::Blend)
    };
    (0..areas.len()).max_by(|&a, &b| rank(a).cmp(&rank(b)).then(areas[a].total_cmp(&areas[b]))).unwrap_or(0)
}
