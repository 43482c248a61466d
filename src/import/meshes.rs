//! glTF primitives to triangle meshes.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::document::{Document, item};
use super::{accessor, limits};
use crate::math::bounds_of;
use crate::scene::{Mesh, SurfacePoint};

/// Reads each mesh once, and only if a node uses it.
#[derive(Default)]
pub struct Meshes {
    pub all: Vec<Mesh>,
    read: HashMap<usize, Range<usize>>,
    vertices: usize,
    indices: usize,
}

impl Meshes {
    /// The places in `all` of a glTF mesh's primitives.
    pub fn of(&mut self, document: &Document, index: usize) -> Result<Range<usize>> {
        if let Some(range) = self.read.get(&index) {
            return Ok(range.clone());
        }
        let first = self.all.len();
        for primitive in &item(&document.root.meshes, index, "mesh")?.primitives {
            if let Some(mesh) = read(document, primitive).with_context(|| format!("mesh {index}"))? {
                self.vertices += mesh.positions.len();
                self.indices += 3 * mesh.triangles.len();
                let fits = self.vertices <= limits::VERTICES && self.indices <= limits::INDICES;
                ensure!(fits, "its meshes hold more than {} vertices or triangles", limits::VERTICES);
                self.all.push(mesh);
            }
        }
        self.read.insert(index, first..self.all.len());
        Ok(first..self.all.len())
    }
}

/// `None` for points, lines and empty primitives.
fn read(document: &Document, primitive: &Primitive) -> Result<Option<Mesh>> {
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
    let Valid(mode) = primitive.mode else { bail!("a primitive has an unknown mode") };
    let (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan, Some(positions)) =
        (mode, attribute(Semantic::Positions))
    else {
        return Ok(None);
    };
    let positions: Vec<Vec3> =
        accessor::vectors(document, positions, [0.0; 3])?.into_iter().map(Vec3::from).collect();
    ensure!(positions.iter().all(|point| point.is_finite()), "a vertex position is not a finite number");
    let count = positions.len();

    let indices = match primitive.indices {
        Some(indices) => accessor::indices(document, indices)?,
        None => (0..count as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        bail!("a triangle uses vertex {index}, and there are only {count}");
    }
    let triangles = triangles(mode, &indices);
    if triangles.is_empty() {
        return Ok(None);
    }

    let mut surface =
        vec![SurfacePoint { normal: [0; 4], uv: [Vec2::ZERO; 2], colour: [u16::MAX; 4] }; count];
    let mut fill = |semantic: Semantic, blank, set: &dyn Fn(&mut SurfacePoint, [f32; 4])| -> Result<bool> {
        let Some(index) = attribute(semantic) else { return Ok(false) };
        let values = accessor::vectors(document, index, [blank; 4])?;
        ensure!(values.len() >= count, "accessor {index} has {} values for {count} vertices", values.len());
        surface.iter_mut().zip(values).for_each(|(point, value)| set(point, value));
        Ok(true)
    };
    let has_normals = fill(Semantic::Normals, 0.0, &|p, v| p.normal = pack_normal(Vec3::from_slice(&v)))?;
    fill(Semantic::Colors(0), 1.0, &|p, v| p.colour = v.map(|c| (c * 65535.0).round() as u16))?;
    for set in 0..2 {
        fill(Semantic::TexCoords(set), 0.0, &|p, v| p.uv[set as usize] = Vec2::from_slice(&v))?;
    }

    let material = match primitive.material {
        Some(index) => item(&document.root.materials, index.value(), "material").map(|_| index.value())?,
        None => document.root.materials.len(),
    };
    let mesh = Mesh { bounds: bounds_of(positions.iter().copied()), positions, surface, triangles, material };
    Ok(Some(if has_normals { mesh } else { with_flat_normals(mesh) }))
}

fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let runs = indices.windows(3);
    match mode {
        Mode::TriangleStrip => runs.enumerate().map(|(i, v)| [v[0], v[1 + i % 2], v[2 - i % 2]]).collect(),
        Mode::TriangleFan => runs.map(|v| [v[1], v[2], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}

fn with_flat_normals(mesh: Mesh) -> Mesh {
    let (mut positions, mut surface) = (Vec::new(), Vec::new());
    for (i, triangle) in mesh.triangles.iter().enumerate() {
        let [a, b, c] = mesh.corners(i);
        let normal = pack_normal((b - a).cross(c - a));
        positions.extend([a, b, c]);
        surface.extend(triangle.map(|vertex| SurfacePoint { normal, ..mesh.surface[vertex as usize] }));
    }
    let triangles = (0..mesh.triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    Mesh { positions, surface, triangles, ..mesh }
}

fn pack_normal(normal: Vec3) -> [i16; 4] {
    (normal.normalize_or(Vec3::Y).extend(0.0) * 32767.0).round().to_array().map(|c| c as i16)
}
