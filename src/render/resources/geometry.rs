//! A model's meshes on the GPU, end to end in three buffers that are filled a little at a time.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use ash::vk::BufferUsageFlags as Usage;
use glam::Vec3;

use crate::gpu::{Buffer, Commands, Gpu};
use crate::model::Model;
use crate::model::prepared::PreparedModel;
use crate::render::vertex_layout::ShadingVertex;

/// Vertices or triangles in one step of an upload.
const CHUNK: usize = 1 << 16;

/// A place in the vertex buffers, and one in the index buffer.
#[derive(Clone, Copy, Default)]
pub struct MeshOffset {
    pub vertex: usize,
    pub triangle: usize,
}

/// The vertices and triangles of every mesh of a model, at every level of detail.
pub struct GpuGeometry {
    pub prepared: Arc<PreparedModel>,
    pub positions: Buffer,
    pub shading: Buffer,
    pub indices: Buffer,
    /// Where each mesh begins.
    pub offsets: Vec<MeshOffset>,
    end: MeshOffset,
    uploaded_to: Cell<MeshOffset>,
}

impl GpuGeometry {
    /// The geometry cannot be drawn until [`Self::upload_next`] has finished.
    pub fn new(gpu: &Rc<Gpu>, prepared: &Arc<PreparedModel>) -> Result<Self> {
        let (mut offsets, mut end) = (Vec::new(), MeshOffset::default());
        for mesh in &prepared.meshes {
            offsets.push(end);
            end.vertex += mesh.clustered.vertices.len();
            end.triangle += mesh.clustered.triangles.len();
        }
        Ok(Self {
            prepared: prepared.clone(),
            positions: Buffer::new(gpu, end.vertex * size_of::<Vec3>(), Usage::VERTEX_BUFFER)?,
            shading: Buffer::new(gpu, end.vertex * size_of::<ShadingVertex>(), Usage::VERTEX_BUFFER)?,
            indices: Buffer::new(gpu, end.triangle * size_of::<[u32; 3]>(), Usage::INDEX_BUFFER)?,
            offsets,
            end,
            uploaded_to: Cell::default(),
        })
    }

    /// Uploads the next chunk, and returns its bytes; `None` once there are no more.
    pub fn upload_next(&self, commands: &mut Commands, model: &Model) -> Result<Option<usize>> {
        let mut next = self.uploaded_to.get();
        let bytes = if next.vertex < self.end.vertex {
            next.vertex += CHUNK;
            self.upload_vertices(commands, model, next.vertex - CHUNK)?
        } else if next.triangle < self.end.triangle {
            next.triangle += CHUNK;
            self.upload_triangles(commands, next.triangle - CHUNK)?
        } else {
            return Ok(None);
        };
        self.uploaded_to.set(next);
        Ok(Some(bytes))
    }

    fn upload_vertices(&self, commands: &mut Commands, model: &Model, first: usize) -> Result<usize> {
        let first_mesh = self.offsets.partition_point(|offset| offset.vertex <= first) - 1;
        let meshes = self.prepared.meshes.iter().zip(&model.meshes).skip(first_mesh);
        let vertices = meshes.flat_map(|(prepared, mesh)| {
            prepared.clustered.vertices.iter().map(move |vertex| (vertex, mesh))
        });
        let (positions, shading): (Vec<_>, Vec<_>) = vertices
            .skip(first - self.offsets[first_mesh].vertex)
            .take(CHUNK)
            .map(|(vertex, mesh)| {
                let mut attributes = mesh.attributes[vertex.attributes as usize];
                attributes.normal[3] = vertex.edge_flags.into();
                (
                    mesh.positions[vertex.position as usize],
                    ShadingVertex { attributes, lightmap: vertex.lightmap },
                )
            })
            .unzip();
        commands.write(&self.positions, first, &positions)?;
        commands.write(&self.shading, first, &shading)?;
        Ok(size_of_val(&positions[..]) + size_of_val(&shading[..]))
    }

    fn upload_triangles(&self, commands: &mut Commands, first: usize) -> Result<usize> {
        let first_mesh = self.offsets.partition_point(|offset| offset.triangle <= first) - 1;
        let triangles = self.prepared.meshes[first_mesh..].iter().flat_map(|mesh| &mesh.clustered.triangles);
        let triangles: Vec<_> =
            triangles.skip(first - self.offsets[first_mesh].triangle).take(CHUNK).copied().collect();
        commands.write(&self.indices, first, &triangles)?;
        Ok(size_of_val(&triangles[..]))
    }
}
