//! A thing made of several materials.

use std::collections::HashMap;

use glam::{Affine3A, Vec3};

use super::material::{Material, linear};
use super::mesh::{IndexedMesh, Mesh, Shape};

/// A point light that is part of a model.
#[derive(Clone, Copy)]
pub struct PointLight {
    pub position: Vec3,
    pub candela: f32,
}

impl PointLight {
    /// Every bulb is a warm white.
    pub const COLOUR: u32 = 0xffe2bd;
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

    /// The parts in groups, each of which is drawn as one.
    pub fn by_material(&self) -> Vec<Vec<&(Material, Mesh)>> {
        let mut parts: Vec<_> = self.parts.iter().filter(|(_, mesh)| !mesh.triangles.is_empty()).collect();
        parts.sort_by_key(|(material, _)| material.name);
        parts.chunk_by(|a, b| a.0.name == b.0.name).map(<[_]>::to_vec).collect()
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

pub fn weld(parts: &[&(Material, Mesh)]) -> IndexedMesh {
    let mut welded = IndexedMesh::default();
    let mut known = HashMap::new();
    for (material, mesh) in parts {
        let repeats = material.texture.map_or(0.0, |texture| texture.metres.recip());
        let colour = material.vertex_colour.map_or(Vec3::ONE, linear).extend(1.0) * f32::from(u16::MAX);
        let colour = colour.round().as_u16vec4().to_array();
        for vertex in mesh.triangles.iter().flatten() {
            // Rounding closes seams that differ in the last bits, so that each piece is connected.
            let position = (vertex.position * 65536.0).round().as_ivec3();
            let uv = vertex.uv * repeats;
            let key =
                (position, (vertex.normal * 200.0).round().as_ivec3(), (uv * 4096.0).as_ivec2(), colour);
            welded.indices.push(*known.entry(key).or_insert_with(|| {
                welded.positions.push(position.as_vec3() / 65536.0);
                welded.normals.push(vertex.normal);
                welded.uvs.push(uv);
                welded.colours.push(colour);
                welded.positions.len() as u32 - 1
            }));
        }
    }
    welded
}
