//! Shades the opaque surfaces, only where their depth equals the prepass's. So no hidden fragment is shaded.

use ash::vk::CompareOp;

use crate::appearance::Appearance;
use crate::gpu::{ColourMode, DepthMode, RenderPass};
use crate::render::draw_list::{RenderQueue, UploadedDraws};
use crate::render::pipelines::{PassPipelines, PipelineRecipe, SecondSet};
use crate::render::shaders;
use crate::render::vertex_layout::SURFACE_STREAMS;

/// `surface_shader.rs` chooses among its variants.
pub static PIPELINE: PipelineRecipe = PipelineRecipe {
    variants: shaders::OPAQUE,
    streams: SURFACE_STREAMS,
    second_set: SecondSet::Material,
    depth: DepthMode::Test(CompareOp::EQUAL),
    colour: ColourMode::Replace,
};

pub fn draw(
    pass: &mut RenderPass,
    pipelines: &PassPipelines,
    draws: &UploadedDraws,
    appearance: &Appearance,
) {
    draws.record(pass, pipelines, RenderQueue::Opaque, |batch| {
        batch.shaded_by(PIPELINE.variant(batch.material.class.opaque_variant(appearance)))
    });
}
