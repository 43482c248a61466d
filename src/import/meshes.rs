//! glTF primitives to triangle meshes.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use glam::{Affine3A, Vec2, Vec3};
use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked::Valid;
use rayon::prelude::*;

use super::document::{Document, item};
use super::primitive::Primitive;
use super::{limits, pieces};
use crate::math::bounds_of;
use crate::model::{Mesh, VertexAttributes};

/// Reads each mesh once, and only if a node uses it.
#[derive(Default)]
pub struct Meshes {
    /// Each with how far it lies from its own origin, if that has been taken out of its vertices.
    pub all: Vec<(Mesh, Vec3)>,
    read: HashMap<usize, Range<usize>>,
    vertices: usize,
    indices: usize,
    /// With those that no triangle uses.
    read_so_far: u64,
}

impl Meshes {
    /// The places in `all` of a glTF mesh's primitives, bent by `joints` if it has any.
    pub fn of(&mut self, document: &Document, index: usize, joints: &[Affine3A]) -> Result<Range<usize>> {
        if let Some(range) = self.read.get(&index).filter(|_| joints.is_empty()) {
            return Ok(range.clone());
        }
        let first = self.all.len();
        for primitive in &item(&document.root.meshes, index, "mesh")?.primitives {
            let positions = primitive.attributes.get(&Valid(Semantic::Positions));
            let claimed = positions.and_then(|index| document.root.accessors.get(index.value()));
            self.read_so_far += claimed.map_or(0, |accessor| accessor.count.0.min(limits::VERTICES as u64));
            let is_bounded = self.read_so_far <= limits::VERTICES_READ;
            ensure!(is_bounded, "its primitives read more than {} vertices", limits::VERTICES_READ);
            if let Some(mesh) = read(document, primitive, joints).with_context(|| format!("mesh {index}"))? {
                self.vertices += mesh.positions.len();
                self.indices += 3 * mesh.triangles.len();
                let fits = self.vertices <= limits::VERTICES && self.indices <= limits::INDICES;
                ensure!(fits, "its meshes hold more than {} vertices or triangles", limits::VERTICES);
                self.all.push(recentred(mesh));
            }
        }
        if joints.is_empty() {
            self.read.insert(index, first..self.all.len());
        }
        Ok(first..self.all.len())
    }

    pub fn finish(self) -> Vec<Arc<Mesh>> {
        let with_pieces = |(mut mesh, _)| {
            pieces::find(&mut mesh);
            Arc::new(mesh)
        };
        self.all.into_par_iter().map(with_pieces).collect()
    }
}

/// Some exporters put survey coordinates in the vertices, where a GPU's `f32` would make them jitter.
fn recentred(mut mesh: Mesh) -> (Mesh, Vec3) {
    let corner = mesh.bounds.mins;
    let is_far =
        corner.abs().cmpgt(Vec3::splat(8.0 * mesh.bounds.extents().max_element()).max(Vec3::splat(100.0)));
    let shift = Vec3::select(is_far, corner, Vec3::ZERO);
    if is_far.any() {
        mesh.positions.iter_mut().for_each(|point| *point -= shift);
        mesh.bounds = bounds_of(mesh.positions.iter().copied());
    }
    (mesh, shift)
}

/// `None` for points, lines and empty primitives.
fn read(document: &Document, source: &mesh::Primitive, joints: &[Affine3A]) -> Result<Option<Mesh>> {
    let Valid(mode) = source.mode else { bail!("a primitive has an unknown mode") };
    if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        return Ok(None);
    }
    let primitive = Primitive::open(document, source)?;
    let Some(positions) = primitive.attribute(Semantic::Positions, [0.0; 3])? else { return Ok(None) };
    let (count, bends) = (positions.len(), bends(&primitive, joints)?);
    let bend = |vertex: usize| bends.get(vertex).unwrap_or(&Affine3A::IDENTITY);
    let positions: Vec<_> =
        positions.into_iter().enumerate().map(|(i, point)| bend(i).transform_point3(point.into())).collect();
    ensure!(positions.iter().all(|point| point.is_finite()), "a vertex position is not a finite number");

    let indices = primitive.indices()?.unwrap_or_else(|| (0..count as u32).collect());
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        bail!("a triangle uses vertex {index}, and there are only {count}");
    }
    let triangles = triangles(if primitive.is_compressed() { Mode::Triangles } else { mode }, &indices);
    if triangles.is_empty() {
        return Ok(None);
    }

    let mut surface =
        vec![VertexAttributes { normal: [0; 4], uv: [Vec2::ZERO; 2], colour: [u16::MAX; 4] }; count];
    let mut fill =
        |semantic: Semantic, blank, set: &dyn Fn(usize, &mut VertexAttributes, [f32; 4])| -> Result<bool> {
            let name = semantic.to_string();
            let Some(values) = primitive.attribute(semantic, [blank; 4])? else { return Ok(false) };
            ensure!(values.len() >= count, "it has {} values of {name} for {count} vertices", values.len());
            surface.iter_mut().zip(values).enumerate().for_each(|(i, (point, value))| set(i, point, value));
            Ok(true)
        };
    let has_normals = fill(Semantic::Normals, 0.0, &|i, p, v| {
        p.normal = pack_normal(bend(i).transform_vector3(Vec3::from_slice(&v)))
    })?;
    fill(Semantic::Colors(0), 1.0, &|_, p, v| p.colour = v.map(|c| (c * 65535.0).round() as u16))?;
    for set in 0..2 {
        fill(Semantic::TexCoords(set), 0.0, &|_, p, v| p.uv[set as usize] = Vec2::from_slice(&v))?;
    }

    let material = match source.material {
        Some(index) => item(&document.root.materials, index.value(), "material").map(|_| index.value())?,
        None => document.root.materials.len(),
    };
    let bounds = bounds_of(positions.iter().copied());
    let mesh = Mesh { positions, attributes: surface, triangles, islands: Vec::new(), bounds, material };
    Ok(Some(if has_normals { without_unused_vertices(mesh) } else { with_flat_normals(mesh) }))
}

/// Each vertex's blend of a skin's joints. Empty without a skin.
fn bends(primitive: &Primitive, joints: &[Affine3A]) -> Result<Vec<Affine3A>> {
    let read = |semantic| if joints.is_empty() { Ok(None) } else { primitive.attribute(semantic, [0.0; 4]) };
    let Some((which, weights)) = read(Semantic::Joints(0))?.zip(read(Semantic::Weights(0))?) else {
        return Ok(Vec::new());
    };
    let blend = |(which, weights): ([f32; 4], [f32; 4])| {
        let total: f32 = weights.iter().sum();
        let mut sum = [0.0; 12];
        for (joint, weight) in which.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
            let joint = item(joints, joint as usize, "joint")?.to_cols_array();
            sum = std::array::from_fn(|i| sum[i] + joint[i] * weight / total);
        }
        Ok(if total > 0.0 { Affine3A::from_cols_array(&sum) } else { Affine3A::IDENTITY })
    };
    which.into_iter().zip(weights).map(blend).collect()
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
        surface
            .extend(triangle.map(|vertex| VertexAttributes { normal, ..mesh.attributes[vertex as usize] }));
    }
    let triangles = (0..mesh.triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    Mesh { bounds: bounds_of(positions.iter().copied()), positions, attributes: surface, triangles, ..mesh }
}

/// Primitives may share one large array of vertices, which must not count as the bounds of each.
fn without_unused_vertices(mut mesh: Mesh) -> Mesh {
    let mut renumbered = vec![None; mesh.positions.len()];
    let (mut positions, mut surface) = (Vec::new(), Vec::new());
    for vertex in mesh.triangles.as_flattened_mut() {
        *vertex = *renumbered[*vertex as usize].get_or_insert_with(|| {
            positions.push(mesh.positions[*vertex as usize]);
            surface.push(mesh.attributes[*vertex as usize]);
            positions.len() as u32 - 1
        });
    }
    Mesh { bounds: bounds_of(positions.iter().copied()), positions, attributes: surface, ..mesh }
}

fn pack_normal(normal: Vec3) -> [i16; 4] {
    (normal.normalize_or(Vec3::Y).extend(0.0) * 32767.0).round().to_array().map(|c| c as i16)
}
