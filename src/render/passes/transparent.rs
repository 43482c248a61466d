//! Blends glass, and whatever is fading, over the picture from back to front.

use ash::vk::CompareOp;

use crate::appearance::Appearance;
use crate::gpu::{ColourMode, DepthMode, RenderPass};
use crate::render::draw_list::{RenderQueue, UploadedDraws};
use crate::render::pipelines::{PassPipelines, PipelineRecipe, SecondSet};
use crate::render::shaders;
use crate::render::vertex_layout::SURFACE_STREAMS;

/// `surface_shader.rs` chooses among its variants.
pub static PIPELINE: PipelineRecipe = PipelineRecipe {
    variants: shaders::TRANSPARENT,
    streams: SURFACE_STREAMS,
    second_set: SecondSet::Material,
    depth: DepthMode::Test(CompareOp::GREATER_OR_EQUAL),
    colour: ColourMode::DualSource,
};

pub fn draw(
    pass: &mut RenderPass,
    pipelines: &PassPipelines,
    draws: &UploadedDraws,
    appearance: &Appearance,
) {
    draws.record(pass, pipelines, RenderQueue::Transparent, |batch| {
        batch.shaded_by(PIPELINE.variant(batch.material.class.transparent_variant(appearance)))
    });
}
