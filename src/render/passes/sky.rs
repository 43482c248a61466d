//! The sky. It comes after the opaque surfaces, so that it is shaded only where they left a gap.

use ash::vk::CompareOp;

use crate::gpu::{ColourMode, DepthMode, RenderPass};
use crate::render::pipelines::{PassPipelines, PipelineRecipe, SecondSet};
use crate::render::shaders;

pub static PIPELINE: PipelineRecipe = PipelineRecipe {
    variants: shaders::SKY,
    streams: &[],
    second_set: SecondSet::Material,
    depth: DepthMode::Test(CompareOp::GREATER_OR_EQUAL),
    colour: ColourMode::Replace,
};

pub fn draw(pass: &mut RenderPass, pipelines: &PassPipelines) {
    pipelines.draw_fullscreen(pass, PIPELINE.key());
}
