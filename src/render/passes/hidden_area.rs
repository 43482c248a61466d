//! Puts what a headset's lenses hide at the near plane, so that no later pass shades it.

use anyhow::Result;
use ash::vk::CompareOp;
use glam::Vec3;

use crate::gpu::{BufferSlice, ColourMode, Commands, DepthMode, RenderPass};
use crate::render::pipelines::{PassPipelines, PipelineRecipe, SecondSet};
use crate::render::shaders;
use crate::render::vertex_layout::POSITIONS;

pub static PIPELINE: PipelineRecipe = PipelineRecipe {
    variants: shaders::HIDDEN_AREA,
    streams: &[POSITIONS],
    second_set: SecondSet::Material,
    depth: DepthMode::Write(CompareOp::ALWAYS),
    colour: ColourMode::Replace,
};

/// The hidden triangles, where the GPU can read them.
pub struct HiddenAreaMesh {
    vertices: BufferSlice,
    vertex_count: u32,
}

pub fn upload(commands: &mut Commands, vertices: Option<&[Vec3]>) -> Result<Option<HiddenAreaMesh>> {
    let Some(vertices) = vertices else { return Ok(None) };
    Ok(Some(HiddenAreaMesh { vertices: commands.stream(vertices)?, vertex_count: vertices.len() as u32 }))
}

pub fn draw(pass: &mut RenderPass, pipelines: &PassPipelines, mesh: Option<HiddenAreaMesh>) {
    if let Some(mesh) = mesh {
        pipelines.bind(pass, PIPELINE.key(), None);
        pass.draw(mesh.vertices, mesh.vertex_count);
    }
}
