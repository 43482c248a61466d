//! glTF primitives to triangle meshes.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use glam::{Affine3A, Vec2, Vec3};
use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked::Valid;

use super::document::{Document, item};
use super::primitive::Primitive;
use crate::formats::limits;
use crate::model::{Mesh, VertexAttributes};

/// A coordinate larger than this, in any unit, is an exporter's way of writing infinity.
const MAX_COORDINATE: f32 = 1e18;

/// Reads each glTF mesh once, when it is first asked for. Each of its primitives becomes one of our meshes.
#[derive(Default)]
pub struct MeshReader {
    pub meshes: Vec<Mesh>,
    /// The material of each of `meshes`.
    pub materials: Vec<usize>,
    /// How many have been left out so far, for a corner that is no number.
    pub dropped_triangles: usize,
    /// Where in `meshes` the primitives of each glTF mesh are.
    ranges: HashMap<usize, Range<usize>>,
    vertex_count: usize,
    index_count: usize,
    /// Vertices that no triangle uses are counted here too.
    vertices_read: u64,
}

impl MeshReader {
    /// Returns where in `meshes` a glTF mesh's primitives are. With `joints`, they are a skinned copy.
    pub fn read(&mut self, document: &Document, index: usize, joints: &[Affine3A]) -> Result<Range<usize>> {
        if let Some(range) = self.ranges.get(&index).filter(|_| joints.is_empty()) {
            return Ok(range.clone());
        }
        let (root, first) = (&document.root, self.meshes.len());
        let context = || format!("mesh {index}");
        for primitive in &item(&root.meshes, index, "mesh")?.primitives {
            let positions = primitive.attributes.get(&Valid(Semantic::Positions));
            let positions = positions.and_then(|index| root.accessors.get(index.value()));
            self.vertices_read +=
                positions.map_or(0, |accessor| accessor.count.0.min(limits::VERTICES as u64));
            let fits = self.vertices_read <= limits::VERTICES_READ;
            ensure!(fits, "its primitives read more than {} vertices", limits::VERTICES_READ);
            let Some(mesh) = read_primitive(document, primitive, joints, &mut self.dropped_triangles)
                .with_context(context)?
            else {
                continue;
            };
            self.vertex_count += mesh.positions.len();
            self.index_count += 3 * mesh.triangles.len();
            let fits = self.vertex_count <= limits::VERTICES && self.index_count <= limits::INDICES;
            ensure!(fits, "its meshes hold more than {} vertices or triangles", limits::VERTICES);
            let material = primitive.material.map(|material| material.value());
            material
                .map(|material| item(&root.materials, material, "material"))
                .transpose()
                .with_context(context)?;
            // The default material follows the file's own.
            self.materials.push(material.unwrap_or(root.materials.len()));
            self.meshes.push(mesh);
        }
        if joints.is_empty() {
            self.ranges.insert(index, first..self.meshes.len());
        }
        Ok(first..self.meshes.len())
    }
}

/// Gives `None` for points, lines and empty primitives. Triangles with a corner that is no number are added to
/// `dropped`.
fn read_primitive(
    document: &Document,
    source: &mesh::Primitive,
    joints: &[Affine3A],
    dropped: &mut usize,
) -> Result<Option<Mesh>> {
    let Valid(mode) = source.mode else { bail!("a primitive has an unknown mode") };
    if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        return Ok(None);
    }
    let primitive = Primitive::open(document, source)?;
    let Some(positions) = primitive.attribute(Semantic::Positions, [0.0; 3])? else { return Ok(None) };
    let (count, skin_matrices) = (positions.len(), skin_matrices(&primitive, joints)?);
    let skin_matrix = |vertex: usize| skin_matrices.get(vertex).unwrap_or(&Affine3A::IDENTITY);
    let positions: Vec<_> = positions
        .into_iter()
        .enumerate()
        .map(|(i, point)| skin_matrix(i).transform_point3(point.into()))
        .collect();

    let indices = primitive.indices()?.unwrap_or_else(|| (0..count as u32).collect());
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        bail!("a triangle uses vertex {index}, and there are only {count}");
    }
    let mut triangles = triangles(if primitive.is_compressed() { Mode::Triangles } else { mode }, &indices);
    let authored = triangles.len();
    let is_placed = |&vertex: &u32| positions[vertex as usize].abs().cmplt(Vec3::splat(MAX_COORDINATE)).all();
    triangles.retain(|triangle| triangle.iter().all(is_placed));
    *dropped += authored - triangles.len();
    if triangles.is_empty() {
        return Ok(None);
    }

    let mut attributes = vec![VertexAttributes::PLAIN; count];
    // Returns whether the primitive has the attribute.
    let mut fill = |semantic: Semantic, default, set: &dyn Fn(usize, &mut VertexAttributes, [f32; 4])| {
        let name = semantic.to_string();
        let Some(values) = primitive.attribute(semantic, [default; 4])? else { return Ok(false) };
        ensure!(values.len() >= count, "it has {} values of {name} for {count} vertices", values.len());
        attributes.iter_mut().zip(values).enumerate().for_each(|(i, (vertex, value))| set(i, vertex, value));
        Ok(true)
    };
    let has_normals = fill(Semantic::Normals, 0.0, &|i, vertex, normal| {
        vertex.set_normal(skin_matrix(i).transform_vector3(Vec3::from_slice(&normal)));
    })?;
    fill(Semantic::Colors(0), 1.0, &|_, vertex, colour| {
        vertex.colour = colour.map(|channel| (channel * f32::from(u16::MAX)).round() as u16);
    })?;
    for set in 0..2 {
        fill(Semantic::TexCoords(set), 0.0, &|_, vertex, uv| {
            vertex.uv[set as usize] = Vec2::from_slice(&uv)
        })?;
    }

    let mesh = Mesh::new(positions, attributes, triangles);
    // Primitives may share one large array of vertices, which must not count as the bounds of each.
    Ok(Some(if has_normals { mesh.without_unused_vertices() } else { mesh.with_computed_normals() }))
}

/// Each vertex's blend of a skin's joints. Empty without a skin.
fn skin_matrices(primitive: &Primitive, joints: &[Affine3A]) -> Result<Vec<Affine3A>> {
    let read = |semantic| if joints.is_empty() { Ok(None) } else { primitive.attribute(semantic, [0.0; 4]) };
    let Some((joint_indices, weights)) = read(Semantic::Joints(0))?.zip(read(Semantic::Weights(0))?) else {
        return Ok(Vec::new());
    };
    let blend = |(joint_indices, weights): ([f32; 4], [f32; 4])| {
        let total: f32 = weights.iter().sum();
        let mut sum = [0.0; 12];
        for (joint, weight) in joint_indices.into_iter().zip(weights).filter(|(_, weight)| *weight > 0.0) {
            let joint = item(joints, joint as usize, "joint")?.to_cols_array();
            sum = std::array::from_fn(|i| sum[i] + joint[i] * weight / total);
        }
        Ok(if total > 0.0 { Affine3A::from_cols_array(&sum) } else { Affine3A::IDENTITY })
    };
    joint_indices.into_iter().zip(weights).map(blend).collect()
}

/// A list, a strip or a fan, as a list.
fn triangles(mode: Mode, indices: &[u32]) -> Vec<[u32; 3]> {
    let runs = indices.windows(3);
    match mode {
        Mode::TriangleStrip => runs.enumerate().map(|(i, v)| [v[0], v[1 + i % 2], v[2 - i % 2]]).collect(),
        Mode::TriangleFan => runs.map(|v| [v[1], v[2], indices[0]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}
