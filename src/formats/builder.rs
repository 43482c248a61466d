//! Gathers a model's nodes and meshes within the limits, for formats that index each corner of a face by itself.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DVec2, DVec3, DVec4};
use rustc_hash::FxHashMap;

use super::limits;
use crate::guard;
use crate::model::authored::{AuthoredModel, AuthoredNode, MeshInstance};
use crate::model::{Mesh, TextureBinding, VertexAttributes};

/// Vertices further out than this in the file's units, as a survey's are, would lose millimetres in `f32`.
const FAR_FROM_ORIGIN: f64 = 10_000.0;

/// One corner of a triangle.
pub struct Corner {
    pub position: DVec3,
    pub normal: Option<DVec3>,
    /// The texture coordinates, measured from the picture's bottom left.
    pub uv: Option<DVec2>,
    pub colour: Option<DVec4>,
}

/// Makes an indexed mesh of corners, three to a triangle.
pub struct MeshBuilder {
    /// What is taken out of every position.
    origin: DVec3,
    /// What is taken out of every texture coordinate, once there has been one.
    uv_origin: Option<DVec2>,
    positions: Vec<glam::Vec3>,
    attributes: Vec<VertexAttributes>,
    indices: Vec<u32>,
    /// Each vertex so far, by its bits.
    known: FxHashMap<([u32; 3], [u32; size_of::<VertexAttributes>() / 4]), u32>,
    lacks_normals: bool,
}

/// A model that is being read.
#[derive(Default)]
pub struct ModelBuilder {
    pub model: AuthoredModel,
    vertices: usize,
    triangles_drawn: u64,
}

/// The origin to build a mesh about, given any point of it.
pub fn origin_near(point: DVec3) -> DVec3 {
    if point.is_finite() && point.length() > FAR_FROM_ORIGIN { point.round() } else { DVec3::ZERO }
}

/// Cuts a polygon into triangles that are wound as it is. `holes` are the places in `points` where each hole's ring
/// begins.
pub fn triangulate_polygon(points: &[DVec3], holes: &[usize]) -> Result<Vec<[usize; 3]>> {
    ensure!(
        points.len() <= limits::POLYGON_CORNERS,
        "a polygon has more than {} corners",
        limits::POLYGON_CORNERS
    );
    let outline = &points[..holes.first().copied().unwrap_or(points.len())];
    let fan = outline.windows(2).map(|edge| (edge[0] - outline[0]).cross(edge[1] - outline[0]));
    let Some(normal) = fan.sum::<DVec3>().try_normalize() else { return Ok(Vec::new()) };
    let (across, up) = normal.any_orthonormal_pair();
    let flat: Vec<_> =
        points.iter().flat_map(|point| [across, up].map(|axis| (point - points[0]).dot(axis))).collect();
    ensure!(flat.iter().all(|value| value.is_finite()), "a vertex position is not a finite number");
    let triangles = guard::catch_panic(|| earcutr::earcut(&flat, holes, 2).ok())
        .flatten()
        .context("a polygon is damaged")?;
    let wound = triangles.as_chunks().0.iter().map(|&[a, b, c]| {
        let is_reversed = (points[b] - points[a]).cross(points[c] - points[a]).dot(normal) < 0.0;
        if is_reversed { [a, c, b] } else { [a, b, c] }
    });
    Ok(wound.collect())
}

impl MeshBuilder {
    pub fn about(origin: DVec3) -> Self {
        Self {
            origin,
            uv_origin: None,
            positions: Vec::new(),
            attributes: Vec::new(),
            indices: Vec::new(),
            known: FxHashMap::default(),
            lacks_normals: false,
        }
    }

    pub fn push(&mut self, corner: Corner) -> Result<()> {
        ensure!(
            self.indices.len() < limits::INDICES,
            "a mesh has more than {} triangles",
            limits::INDICES / 3
        );
        let (position, mut vertex) = ((corner.position - self.origin).as_vec3(), VertexAttributes::PLAIN);
        match corner.normal.and_then(DVec3::try_normalize) {
            Some(normal) => vertex.set_normal(normal.as_vec3()),
            None => self.lacks_normals = true,
        }
        if let Some(uv) = corner.uv.filter(|uv| uv.is_finite()) {
            let uv = DVec2::new(uv.x, 1.0 - uv.y);
            vertex.uv[0] =
                (uv - *self.uv_origin.get_or_insert_with(|| TextureBinding::origin_near(uv))).as_vec2();
        }
        if let Some(colour) = corner.colour {
            vertex.colour = colour.to_array().map(|channel| (channel * f64::from(u16::MAX)).round() as u16);
        }
        let index =
            self.known.entry((bytemuck::cast(position), bytemuck::cast(vertex))).or_insert_with(|| {
                self.positions.push(position);
                self.attributes.push(vertex);
                self.positions.len() as u32 - 1
            });
        self.indices.push(*index);
        Ok(())
    }

    pub fn finish(self) -> Mesh {
        let mesh = Mesh::new(self.positions, self.attributes, self.indices.as_chunks().0.to_vec());
        if self.lacks_normals { mesh.with_computed_normals() } else { mesh }
    }
}

impl ModelBuilder {
    /// `transform` is to the file's world. Returns the node's index.
    pub fn add_node(&mut self, name: &str, parent: Option<usize>, transform: DAffine3) -> Result<usize> {
        let index = self.model.nodes.len();
        ensure!(index < limits::NODES, "it has more than {} nodes", limits::NODES);
        ensure!(transform.is_finite(), "the transform of node {name:?} is not finite");
        let is_named = !name.is_empty();
        let name = if is_named { Arc::from(name) } else { format!("Node {index}").into() };
        self.model.nodes.push(AuthoredNode { name, is_named, parent, transform, ..AuthoredNode::default() });
        Ok(index)
    }

    /// Returns the mesh's index, unless it has no triangles.
    pub fn add_mesh(&mut self, built: MeshBuilder) -> Result<Option<usize>> {
        let MeshBuilder { positions, indices, lacks_normals, .. } = &built;
        if indices.is_empty() {
            return Ok(None);
        }
        ensure!(positions.iter().all(|point| point.is_finite()), "a vertex position is not a finite number");
        self.vertices += if *lacks_normals { indices.len() } else { positions.len() };
        ensure!(self.vertices <= limits::VERTICES, "its meshes hold more than {} vertices", limits::VERTICES);
        self.model.meshes.push(built.finish());
        Ok(Some(self.model.meshes.len() - 1))
    }

    pub fn add_instance(&mut self, instance: MeshInstance) -> Result<()> {
        self.triangles_drawn += self.model.meshes[instance.mesh].triangles.len() as u64;
        ensure!(
            self.triangles_drawn <= limits::TRIANGLES,
            "it draws more than {} triangles",
            limits::TRIANGLES
        );
        ensure!(self.model.instances.len() < limits::PARTS, "it places more than {} meshes", limits::PARTS);
        self.model.instances.push(instance);
        Ok(())
    }

    pub fn finish(self) -> AuthoredModel {
        let mut model = self.model;
        let mut children = vec![0_usize; model.nodes.len()];
        model.nodes.iter().filter_map(|node| node.parent).for_each(|parent| children[parent] += 1);
        model.nodes.iter_mut().zip(children).for_each(|(node, count)| node.has_one_child = count == 1);
        if model.instances.is_empty() {
            model.warnings.push("it holds no triangles".into());
        }
        model
    }
}
