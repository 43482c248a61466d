//! Builds the pipelines that the passes describe, once for each kind of target.

use std::collections::hash_map::Entry;
use std::hash::{Hash, Hasher};
use std::ptr;
use std::rc::Rc;

use anyhow::Result;
use ash::vk::DescriptorType;
use rustc_hash::FxHashMap;

use super::shaders::Program;
use crate::gpu::{
    AttachmentFormats, ColourMode, DepthMode, DescriptorSet, DescriptorSetLayout, FaceCulling, Gpu, Pipeline,
    PipelineLayout, PipelineSpec, RenderPass, VertexStream,
};
use crate::shader_constants::TEXTURE_SLOTS;

/// How to make a pipeline for any target. A pass declares each of its own as a `static`, whose address identifies it.
pub struct PipelineRecipe {
    pub variants: &'static [Program],
    pub streams: &'static [VertexStream],
    pub second_set: SecondSet,
    pub depth: DepthMode,
    pub colour: ColourMode,
}

/// What descriptor set 1 holds, if the shader reads it. Set 0 is always the frame's.
#[derive(Clone, Copy)]
pub enum SecondSet {
    Material,
    Texture,
}

/// One variant of a recipe.
#[derive(Clone, Copy)]
pub struct PipelineKey {
    recipe: &'static PipelineRecipe,
    variant: usize,
}

impl PipelineRecipe {
    /// Gives the key for a recipe with one variant.
    pub fn key(&'static self) -> PipelineKey {
        self.variant(0)
    }

    pub fn variant(&'static self, variant: usize) -> PipelineKey {
        PipelineKey { recipe: self, variant }
    }
}

impl PartialEq for PipelineKey {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.recipe, other.recipe) && self.variant == other.variant
    }
}

impl Eq for PipelineKey {}

impl Hash for PipelineKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (ptr::from_ref(self.recipe), self.variant).hash(state);
    }
}

/// Every pipeline that has been built, and the layouts that they share.
pub struct Pipelines {
    pub frame_layout: Rc<DescriptorSetLayout>,
    pub material_layout: Rc<DescriptorSetLayout>,
    pub texture_layout: Rc<DescriptorSetLayout>,
    with_material: Rc<PipelineLayout>,
    with_texture: Rc<PipelineLayout>,
    built: FxHashMap<(AttachmentFormats, PipelineKey), Pipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let (uniforms, storage) =
            (&[DescriptorType::UNIFORM_BUFFER][..], &[DescriptorType::STORAGE_BUFFER][..]);
        let texture = &[DescriptorType::SAMPLED_IMAGE, DescriptorType::SAMPLER][..];
        // The bindings are in the order of `FrameBindings::descriptor_sets`.
        let frame_layout =
            DescriptorSetLayout::new(gpu, &[uniforms, texture, texture, texture, storage].concat())?;
        let material_layout =
            DescriptorSetLayout::new(gpu, &[uniforms, &texture.repeat(TEXTURE_SLOTS)].concat())?;
        let texture_layout = DescriptorSetLayout::new(gpu, texture)?;
        Ok(Self {
            with_material: PipelineLayout::new(gpu, &[&frame_layout, &material_layout])?,
            with_texture: PipelineLayout::new(gpu, &[&frame_layout, &texture_layout])?,
            frame_layout,
            material_layout,
            texture_layout,
            built: FxHashMap::default(),
        })
    }

    /// Builds a pipeline unless it is built already. Returns whether it had to.
    pub fn build(&mut self, formats: AttachmentFormats, key: PipelineKey) -> Result<bool> {
        let Entry::Vacant(entry) = self.built.entry((formats, key)) else { return Ok(false) };
        let &PipelineRecipe { variants, streams, second_set, depth, colour } = key.recipe;
        let Program { vertex, fragment } = variants[key.variant];
        let layout = match second_set {
            SecondSet::Material => &self.with_material,
            SecondSet::Texture => &self.with_texture,
        };
        entry.insert(Pipeline::new(
            &PipelineSpec { layout, vertex, fragment, streams, depth, colour },
            formats,
        )?);
        Ok(true)
    }

    pub fn for_pass<'a>(
        &'a self,
        formats: AttachmentFormats,
        frame_set: &'a DescriptorSet,
    ) -> PassPipelines<'a> {
        PassPipelines { pipelines: self, formats, frame_set }
    }
}

/// The pipelines for one render pass's attachments.
pub struct PassPipelines<'a> {
    pipelines: &'a Pipelines,
    formats: AttachmentFormats,
    frame_set: &'a DescriptorSet,
}

impl PassPipelines<'_> {
    /// Binds a pipeline that has been built, with the frame's set, and its material or texture if it reads one.
    pub fn bind(&self, pass: &mut RenderPass, key: PipelineKey, second_set: Option<&DescriptorSet>) {
        pass.bind_pipeline(&self.pipelines.built[&(self.formats, key)]);
        match second_set {
            Some(set) => pass.bind_descriptor_sets([self.frame_set, set]),
            None => pass.bind_descriptor_sets([self.frame_set]),
        }
    }

    /// Runs a pipeline's fragment shader over the whole target. Its vertex shader is `fullscreen.wgsl`.
    pub fn draw_fullscreen(&self, pass: &mut RenderPass, key: PipelineKey) {
        self.bind(pass, key, None);
        pass.set_face_culling(FaceCulling::NONE);
        pass.draw_fullscreen_triangle();
    }
}
