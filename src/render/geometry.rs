//! A scene's meshes on the GPU, in three shared buffers that are filled a little at a time.

use anyhow::Result;
use ash::vk::BufferUsageFlags;
use bytemuck::{Pod, Zeroable, cast_slice};
use glam::Vec3;

use crate::gpu::{Buffer, Commands};
use crate::model::prepared::LightmapCoordinate;
use crate::model::{Model, VertexAttributes};

/// Vertices or triangles in one piece of an upload.
const PIECE: usize = 1 << 16;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Shading {
    pub surface: VertexAttributes,
    pub light: LightmapCoordinate,
}

pub struct Geometry {
    pub positions: Buffer,
    pub shading: Buffer,
    pub indices: Buffer,
    /// Each mesh's first vertex and first triangle, and then the ends.
    pub starts: Vec<[usize; 2]>,
    /// How many vertices and triangles have been uploaded.
    done: [usize; 2],
}

impl Geometry {
    pub fn new(commands: &Commands, scene: &Model) -> Result<Self> {
        let (mut starts, mut end) = (vec![[0; 2]], [0; 2]);
        for shape in &scene.prepared().meshes {
            end = [end[0] + shape.clustered.vertices.len(), end[1] + shape.clustered.triangles.len()];
            starts.push(end);
        }
        Ok(Self {
            positions: Buffer::new(
                commands.gpu,
                end[0] * size_of::<Vec3>(),
                BufferUsageFlags::VERTEX_BUFFER,
            )?,
            shading: Buffer::new(
                commands.gpu,
                end[0] * size_of::<Shading>(),
                BufferUsageFlags::VERTEX_BUFFER,
            )?,
            indices: Buffer::new(
                commands.gpu,
                end[1] * size_of::<[u32; 3]>(),
                BufferUsageFlags::INDEX_BUFFER,
            )?,
            starts,
            done: [0; 2],
        })
    }

    /// Uploads the next piece, and returns its bytes; `None` once there are no more.
    pub fn upload_more(&mut self, commands: &mut Commands, scene: &Model) -> Result<Option<usize>> {
        let end = self.starts[self.starts.len() - 1];
        let Some(kind) = (0..2).find(|&kind| self.done[kind] < end[kind]) else { return Ok(None) };
        let first = self.done[kind];
        self.done[kind] = end[kind].min(first + PIECE);
        let mesh = self.starts.partition_point(|start| start[kind] <= first) - 1;
        let (skipped, shapes) =
            (first - self.starts[mesh][kind], scene.prepared().meshes.iter().zip(&scene.meshes).skip(mesh));
        if kind == 1 {
            let triangles: Vec<_> = shapes
                .flat_map(|(shape, _)| &shape.clustered.triangles)
                .skip(skipped)
                .take(PIECE)
                .copied()
                .collect();
            commands.write(&self.indices, first * size_of::<[u32; 3]>(), cast_slice(&triangles))?;
            return Ok(Some(size_of_val(&triangles[..])));
        }
        let vertices = shapes
            .flat_map(|(shape, mesh)| shape.clustered.vertices.iter().map(move |vertex| (vertex, mesh)));
        let (positions, shading): (Vec<_>, Vec<_>) = vertices
            .skip(skipped)
            .take(PIECE)
            .map(|(vertex, mesh)| {
                (
                    mesh.positions[vertex.position as usize],
                    Shading { surface: mesh.attributes[vertex.attributes as usize], light: vertex.light },
                )
            })
            .unzip();
        commands.write(&self.positions, first * size_of::<Vec3>(), cast_slice(&positions))?;
        commands.write(&self.shading, first * size_of::<Shading>(), cast_slice(&shading))?;
        Ok(Some(size_of_val(&positions[..]) + size_of_val(&shading[..])))
    }
}
