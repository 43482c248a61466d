//! A thing made of several materials.

use glam::{Affine3A, Vec3};

use super::material::Material;
use super::mesh::{Mesh, Shape};

/// A point light that is part of a model.
#[derive(Clone, Copy)]
pub struct PointLight {
    pub position: Vec3,
    pub candela: f32,
}

/// Meshes with their materials, and any lights among them.
#[derive(Clone, Default)]
pub struct Model {
    pub parts: Vec<(Material, Mesh)>,
    pub bulbs: Vec<PointLight>,
}

impl Model {
    pub fn of(material: Material, mesh: Mesh) -> Self {
        Self::default().with(material, mesh)
    }

    pub fn with(mut self, material: Material, mesh: Mesh) -> Self {
        self.parts.push((material, mesh));
        self
    }

    /// Adds a point light on the Y axis.
    pub fn lit(mut self, y: f32, candela: f32) -> Self {
        self.bulbs.push(PointLight { position: Vec3::Y * y, candela });
        self
    }
}

impl Shape for Model {
    fn transformed(self, transform: Affine3A) -> Self {
        let part = |(material, mesh): (Material, Mesh)| (material, mesh.transformed(transform));
        let bulb =
            |bulb: PointLight| PointLight { position: transform.transform_point3(bulb.position), ..bulb };
        Self {
            parts: self.parts.into_iter().map(part).collect(),
            bulbs: self.bulbs.into_iter().map(bulb).collect(),
        }
    }

    fn and(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        self.bulbs.extend(other.bulbs);
        self
    }
}
