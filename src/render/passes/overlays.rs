//! Unlit, blended triangles, in the world or on the screen.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use ash::vk::{self, CompareOp};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, vec3};

use crate::gpu::{
    AttachmentFormats, BufferSlice, ColourLoad, ColourMode, Commands, DepthMode, Descriptor, DescriptorPool,
    DescriptorSet, DescriptorSetLayout, FaceCulling, Gpu, Image, ImageSpec, RenderPass, RenderPassTargets,
    Sampler,
};
use crate::model;
use crate::render::handle_map::HandleMap;
use crate::render::pipelines::{PassPipelines, PipelineRecipe, Pipelines, SecondSet};
use crate::render::shaders;
use crate::render::vertex_layout::OVERLAY_VERTICES;
use crate::render_scene::Overlay;

pub static DEPTH_TESTED: PipelineRecipe = PipelineRecipe {
    variants: shaders::WORLD_OVERLAY,
    streams: &[OVERLAY_VERTICES],
    second_set: SecondSet::Texture,
    depth: DepthMode::Test(CompareOp::GREATER_OR_EQUAL),
    colour: ColourMode::Blend,
};

pub static ON_TOP: PipelineRecipe = PipelineRecipe { depth: DepthMode::Ignore, ..DEPTH_TESTED };
static ON_SCREEN: PipelineRecipe = PipelineRecipe { variants: shaders::SCREEN_OVERLAY, ..ON_TOP };

/// See `shaders/overlay.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct OverlayUniforms {
    transform: Mat4,
    clip_min: Vec2,
    clip_max: Vec2,
}

const _: () = assert!(size_of::<OverlayUniforms>() == shaders::OVERLAY_UNIFORMS_BYTES);

/// A texture, and the set that binds it.
struct OverlayTexture {
    descriptor_set: DescriptorSet,
    _image: Image,
}

/// One overlay where the GPU can read it, until this frame is submitted.
struct UploadedOverlay {
    /// Among those that were given to [`OverlayPass::upload`].
    index: usize,
    vertices: BufferSlice,
    indices: BufferSlice,
}

/// The overlays' textures, each kept for as long as its image lasts. Their triangles are uploaded in every frame.
pub struct OverlayPass {
    layout: Rc<DescriptorSetLayout>,
    sampler: Sampler,
    textures: HandleMap<model::Bitmap, OverlayTexture>,
    /// The bitmap for an overlay with no texture.
    white: Arc<model::Bitmap>,
    uploaded: Vec<UploadedOverlay>,
}

impl OverlayPass {
    pub fn new(gpu: &Rc<Gpu>, layout: &Rc<DescriptorSetLayout>) -> Result<Self> {
        Ok(Self {
            layout: layout.clone(),
            sampler: Sampler::trilinear(
                gpu,
                [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2],
                vk::Filter::LINEAR,
                1.0,
            )?,
            textures: HandleMap::default(),
            white: Arc::new(model::Bitmap::from_pixel(1, 1, [u8::MAX; 4].into())),
            uploaded: Vec::new(),
        })
    }

    pub fn upload(&mut self, commands: &mut Commands, overlays: &[Overlay]) -> Result<()> {
        self.textures.prune();
        self.uploaded.clear();
        for (index, overlay) in overlays.iter().enumerate().filter(|(_, overlay)| !overlay.indices.is_empty())
        {
            let source = overlay.texture.as_ref().unwrap_or(&self.white);
            if self.textures.get(source).is_none() {
                // The shader decodes sRGB itself, after it has undone the premultiplying.
                let spec = ImageSpec::with_all_mips(source.dimensions().into(), vk::Format::R8G8B8A8_UNORM);
                let image = commands.create_texture(source, spec)?;
                let descriptors = [Descriptor::Texture(&image), Descriptor::Sampler(&self.sampler)];
                let descriptor_set = DescriptorPool::new(&self.layout, 1)?.allocate(&descriptors)?;
                self.textures.insert(source, OverlayTexture { descriptor_set, _image: image });
            }
            let (vertices, indices) =
                (commands.stream(&overlay.vertices)?, commands.stream(&overlay.indices)?);
            self.uploaded.push(UploadedOverlay { index, vertices, indices });
        }
        Ok(())
    }

    /// `overlays` are those that were last uploaded.
    pub fn draw_in_world(&self, pass: &mut RenderPass, pipelines: &PassPipelines, overlays: &[Overlay]) {
        self.record(pass, pipelines, overlays, Mat4::IDENTITY, |overlay| {
            if overlay.is_depth_tested { &DEPTH_TESTED } else { &ON_TOP }
        });
    }

    /// Uploads overlays that are laid out in pixels, and draws them over `target` in a render pass of their own.
    pub fn draw_on_screen(
        &mut self,
        commands: &mut Commands,
        pipelines: &mut Pipelines,
        frame_set: &DescriptorSet,
        target: &Image,
        load: ColourLoad,
        overlays: &[Overlay],
    ) -> Result<()> {
        let formats = AttachmentFormats {
            colour: Some(target.spec.format),
            depth: None,
            samples: 1,
            views: 1,
            is_foveated: false,
        };
        pipelines.build(formats, ON_SCREEN.key())?;
        self.upload(commands, overlays)?;
        let [width, height] = target.spec.size.map(|side| side as f32);
        let clip_from_pixels = Mat4::from_translation(vec3(-1.0, -1.0, 0.0))
            * Mat4::from_scale(vec3(2.0 / width, 2.0 / height, 0.0));
        let mut pass =
            commands.begin_pass(&RenderPassTargets { colour: Some(target), load, ..Default::default() });
        self.record(&mut pass, &pipelines.for_pass(formats, frame_set), overlays, clip_from_pixels, |_| {
            &ON_SCREEN
        });
        Ok(())
    }

    /// `outer` is applied after each overlay's own transform.
    fn record(
        &self,
        pass: &mut RenderPass,
        pipelines: &PassPipelines,
        overlays: &[Overlay],
        outer: Mat4,
        recipe_of: impl Fn(&Overlay) -> &'static PipelineRecipe,
    ) {
        pass.set_face_culling(FaceCulling::NONE);
        for &UploadedOverlay { index, vertices, indices } in &self.uploaded {
            let overlay = &overlays[index];
            let texture =
                self.textures.get(overlay.texture.as_ref().unwrap_or(&self.white)).expect("it was uploaded");
            let [clip_min, clip_max] = overlay.clip_rect;
            pipelines.bind(pass, recipe_of(overlay).key(), Some(&texture.descriptor_set));
            pass.push_constants(&OverlayUniforms {
                transform: outer * overlay.transform,
                clip_min,
                clip_max,
            });
            pass.bind_geometry([vertices], indices);
            pass.draw_indexed(overlay.indices.len() as u32);
        }
    }
}
