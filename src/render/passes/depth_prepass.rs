//! Draws the depth of the opaque surfaces, with the holes that alpha tests and the section box make in them.

use ash::vk::CompareOp;
use glam::Mat4;

use crate::gpu::{ColourMode, DepthMode, FaceCulling, RenderPass};
use crate::render::draw_list::{DrawState, RenderQueue, UploadedDraws};
use crate::render::pipelines::{PassPipelines, PipelineRecipe, SecondSet};
use crate::render::shaders;
use crate::render::vertex_layout::{DEPTH_DISCARD_STREAMS, DEPTH_STREAMS};

pub static SOLID: PipelineRecipe = PipelineRecipe {
    variants: shaders::DEPTH,
    streams: DEPTH_STREAMS,
    second_set: SecondSet::Material,
    depth: DepthMode::Write(CompareOp::GREATER),
    colour: ColourMode::None,
};

/// This recipe has a fragment shader, and reads the material, so it is slower.
pub static DISCARDING: PipelineRecipe = PipelineRecipe {
    variants: shaders::DEPTH_DISCARD,
    streams: DEPTH_DISCARD_STREAMS,
    second_set: SecondSet::Material,
    depth: DepthMode::Write(CompareOp::GREATER),
    colour: ColourMode::AlphaToCoverage,
};

pub fn draw(pass: &mut RenderPass, pipelines: &PassPipelines, draws: &UploadedDraws, has_section_box: bool) {
    // The shaders are the shadow pass's too, so they declare its matrix, and Vulkan wants that set.
    pipelines.bind(pass, SOLID.key(), None);
    pass.push_constants(&Mat4::IDENTITY);
    draws.record(pass, pipelines, RenderQueue::Opaque, |batch| {
        // Few need their material here, or their winding, so most batches join their neighbours.
        let faces = if batch.faces.culls_backs { batch.faces } else { FaceCulling::NONE };
        if batch.material.class.is_alpha_tested || (has_section_box && batch.is_in_scene) {
            DrawState { pipeline: DISCARDING.key(), material: Some(batch.material), faces }
        } else {
            DrawState { pipeline: SOLID.key(), material: None, faces }
        }
    });
}
