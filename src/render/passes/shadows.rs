//! Draws again the parts of the sun's shadow map that are out of date. In most frames there are none.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use crate::gpu::{
    AttachmentFormats, ColourMode, Commands, DepthAttachment, DepthMode, DescriptorSet, Gpu, Image,
    ImageSpec, LayerRegion, RenderPassTargets, Use,
};
use crate::render::cascades::Cascades;
use crate::render::culling::ShadowCuller;
use crate::render::draw_list::{DrawList, DrawState, RenderQueue};
use crate::render::frustum::Frustum;
use crate::render::pipelines::{PipelineRecipe, Pipelines, SecondSet};
use crate::render::placements::DrawnModel;
use crate::render::shaders;
use crate::render::vertex_layout::{DEPTH_DISCARD_STREAMS, DEPTH_STREAMS};
use crate::render_scene::Bounds2;
use crate::shader_constants::{SHADOW_CASCADES, SHADOW_MAP_SIDE};

const FORMAT: vk::Format = vk::Format::D16_UNORM;
pub const FORMATS: AttachmentFormats =
    AttachmentFormats { colour: None, depth: Some(FORMAT), samples: 1, views: 1, is_foveated: false };
/// A cascade's depth is not reversed: it is orthographic, and so evenly precise already.
const FURTHEST_FROM_SUN: f32 = 1.0;

pub static SOLID: PipelineRecipe = PipelineRecipe {
    variants: shaders::SHADOW,
    streams: DEPTH_STREAMS,
    second_set: SecondSet::Material,
    depth: DepthMode::Shadow,
    colour: ColourMode::None,
};

/// The recipe for alpha-tested materials, such as leaves.
pub static DISCARDING: PipelineRecipe = PipelineRecipe {
    variants: shaders::SHADOW_DISCARD,
    streams: DEPTH_DISCARD_STREAMS,
    second_set: SecondSet::Material,
    depth: DepthMode::Shadow,
    colour: ColourMode::None,
};

/// The shadow map, and what it takes to draw it.
pub struct ShadowPass {
    /// The shadow map, with a layer for each cascade.
    pub map: Image,
    culler: ShadowCuller,
    draw_list: DrawList,
}

impl ShadowPass {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let spec =
            ImageSpec { layers: SHADOW_CASCADES as u32, ..ImageSpec::new([SHADOW_MAP_SIDE; 2], FORMAT) };
        let usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
        Ok(Self {
            map: Image::new(gpu, spec, usage)?,
            culler: ShadowCuller::default(),
            draw_list: DrawList::default(),
        })
    }

    /// Returns how many texels it drew.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        pipelines: &Pipelines,
        frame_set: &DescriptorSet,
        cascades: &mut Cascades,
        placements: &[DrawnModel],
    ) -> Result<u32> {
        let (pipelines, mut texels) = (pipelines.for_pass(FORMATS, frame_set), 0);
        for (layer, cascade) in (0..).zip(cascades.in_use()) {
            let Some((area, in_clip)) = cascade.dirty.take().map(whole_texels) else { continue };
            let frustum = Frustum::new(cascade.clip_from_world, in_clip);
            self.draw_list
                .fill_for_shadows(placements, self.culler.cull(placements, &frustum, cascade.texel_metres()));
            let draws = self.draw_list.upload(commands, placements)?;

            let mut pass = commands.begin_pass(&RenderPassTargets {
                depth: Some(DepthAttachment {
                    image: &self.map,
                    clear_to: FURTHEST_FROM_SUN,
                    store_in: Some(&self.map),
                }),
                region: Some(LayerRegion { layer, area }),
                ..Default::default()
            });
            pipelines.bind(&mut pass, SOLID.key(), None);
            pass.push_constants(&cascade.clip_from_world);
            draws.record(&mut pass, &pipelines, RenderQueue::Opaque, |batch| {
                let material = Some(batch.material).filter(|material| material.class.is_alpha_tested);
                let recipe = if material.is_some() { &DISCARDING } else { &SOLID };
                DrawState { pipeline: recipe.key(), material, faces: batch.faces }
            });
            texels += area.extent.width * area.extent.height;
        }
        commands.prepare(&self.map, Use::Sampled);
        Ok(texels)
    }
}

/// The texels that a region of clip space touches, and the region that those cover.
fn whole_texels(region: Bounds2) -> (vk::Rect2D, Bounds2) {
    let half = SHADOW_MAP_SIDE as f32 / 2.0;
    let (min, max) = (((region.min + 1.0) * half).floor(), ((region.max + 1.0) * half).ceil());
    let area = vk::Rect2D {
        offset: vk::Offset2D { x: min.x as i32, y: min.y as i32 },
        extent: vk::Extent2D { width: (max.x - min.x) as u32, height: (max.y - min.y) as u32 },
    };
    (area, Bounds2 { min: min / half - 1.0, max: max / half - 1.0 })
}
