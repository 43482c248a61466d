//! Darkens a headset's view, all over or at its edges, so that being moved does not make the wearer sick.

use crate::gpu::{ColourMode, DepthMode, RenderPass};
use crate::render::pipelines::{PassPipelines, PipelineRecipe, SecondSet};
use crate::render::shaders;
use crate::render_scene::ComfortFade;

pub static PIPELINE: PipelineRecipe = PipelineRecipe {
    variants: shaders::COMFORT_FADE,
    streams: &[],
    second_set: SecondSet::Material,
    depth: DepthMode::Ignore,
    colour: ColourMode::Blend,
};

pub fn draw(pass: &mut RenderPass, pipelines: &PassPipelines, fade: ComfortFade) {
    if fade != ComfortFade::default() {
        pipelines.draw_fullscreen(pass, PIPELINE.key());
    }
}
