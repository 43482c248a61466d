//! Graphics pipelines for dynamic rendering. Viewport, scissor and culling are set while recording.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use super::owned::Owned;
use super::{DescriptorSetLayout, Gpu};

pub(super) const PUSH_CONSTANT_STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw() | vk::ShaderStageFlags::FRAGMENT.as_raw(),
);
/// The most that every device allows.
const PUSH_CONSTANT_BYTES: u32 = 128;
/// How far shadow casters are pushed from the sun: in steps of the depth format, and in texels of their own slope.
const SHADOW_CONSTANT_BIAS: f32 = 2.0;
const SHADOW_SLOPE_BIAS: f32 = 0.5;

/// The descriptor sets that a pipeline reads. Every layout has the same push constants.
pub struct PipelineLayout(pub(super) Owned<vk::PipelineLayout>);

impl PipelineLayout {
    pub fn new(gpu: &Rc<Gpu>, sets: &[&DescriptorSetLayout]) -> Result<Rc<Self>> {
        let sets: Vec<_> = sets.iter().map(|set| set.handle.raw).collect();
        let pushed = [vk::PushConstantRange {
            stage_flags: PUSH_CONSTANT_STAGES,
            offset: 0,
            size: PUSH_CONSTANT_BYTES,
        }];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&pushed);
        // SAFETY: the set layouts are alive, and of this device.
        Ok(Rc::new(Self(Owned::new(gpu, unsafe { gpu.raw.create_pipeline_layout(&info, None) }?))))
    }
}

/// The attachments that a pipeline draws into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AttachmentFormats {
    pub colour: Option<vk::Format>,
    pub depth: Option<vk::Format>,
    pub samples: u32,
    pub views: u32,
    /// The pass has a shading-rate image.
    pub is_foveated: bool,
}

/// A bit for each view, or 0 where multiview is off.
pub(super) fn view_mask(views: u32) -> u32 {
    if views > 1 { (1 << views) - 1 } else { 0 }
}

/// One vertex buffer. Its attributes take consecutive locations.
#[derive(Clone, Copy)]
pub struct VertexStream {
    pub stride: usize,
    pub per_instance: bool,
    pub first_location: u32,
    pub attributes: &'static [VertexAttribute],
}

/// One input of a vertex shader, and where it lies in each element of its buffer.
#[derive(Clone, Copy)]
pub struct VertexAttribute {
    pub format: vk::Format,
    pub offset: usize,
}

impl VertexStream {
    /// The location after its last attribute's.
    pub const fn next_location(&self) -> u32 {
        self.first_location + self.attributes.len() as u32
    }

    /// The same buffer, for a shader that reads only so many of its attributes.
    pub const fn first_attributes(self, count: usize) -> Self {
        Self { attributes: self.attributes.split_at(count).0, ..self }
    }
}

/// What a pipeline does to the colour attachment.
#[derive(Clone, Copy, PartialEq)]
pub enum ColourMode {
    None,
    /// It writes none, but with MSAA the fragment's alpha is the share of the samples that it covers.
    AlphaToCoverage,
    Replace,
    /// With premultiplied alpha.
    Blend,
    /// The fragment's first output is added to what is there, once its second has multiplied that.
    DualSource,
    Multiply,
}

/// What a pipeline does with the depth attachment.
#[derive(Clone, Copy)]
pub enum DepthMode {
    Ignore,
    Test(vk::CompareOp),
    Write(vk::CompareOp),
    /// Written with a slope bias, and clamped so that casters beyond the map's range still count.
    Shadow,
}

/// All that makes a pipeline, but for its attachments. The shaders' entry points are called `vertex` and `fragment`.
pub struct PipelineSpec<'a> {
    pub layout: &'a Rc<PipelineLayout>,
    pub vertex: &'a [u32],
    pub fragment: Option<&'a [u32]>,
    pub streams: &'a [VertexStream],
    pub depth: DepthMode,
    pub colour: ColourMode,
}

/// A graphics pipeline, which keeps its layout alive.
pub struct Pipeline {
    pub(super) handle: Owned<vk::Pipeline>,
    pub(super) layout: Rc<PipelineLayout>,
}

impl Pipeline {
    pub fn new(spec: &PipelineSpec, formats: AttachmentFormats) -> Result<Self> {
        let gpu = &spec.layout.0.gpu;
        gpu.pipelines_built.update(|count| count + 1);
        let module = |code| {
            // SAFETY: the code is SPIR-V that naga validated when the crate was built.
            unsafe { gpu.raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None) }
                .map(|module| Owned::new(gpu, module))
        };
        let (vertex, fragment) = (module(spec.vertex)?, spec.fragment.map(module).transpose()?);
        let stage = |stage, module, name| {
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(name)
        };
        let mut stages = vec![stage(vk::ShaderStageFlags::VERTEX, vertex.raw, c"vertex")];
        stages.extend(
            fragment.as_ref().map(|module| stage(vk::ShaderStageFlags::FRAGMENT, module.raw, c"fragment")),
        );

        let (bindings, attributes) = vertex_input(spec.streams);
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let is_shadow = matches!(spec.depth, DepthMode::Shadow);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .line_width(1.0)
            .depth_clamp_enable(is_shadow)
            .depth_bias_enable(is_shadow)
            .depth_bias_constant_factor(SHADOW_CONSTANT_BIAS)
            .depth_bias_slope_factor(SHADOW_SLOPE_BIAS);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(formats.samples))
            .alpha_to_coverage_enable(spec.colour == ColourMode::AlphaToCoverage && formats.samples > 1);
        let depth = depth_state(spec.depth);
        let colours = formats.colour.as_slice();
        let blends = [blend_state(spec.colour)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends[..colours.len()]);
        use vk::DynamicState as State;
        let states = [State::VIEWPORT, State::SCISSOR, State::CULL_MODE, State::FRONT_FACE];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&states);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .view_mask(view_mask(formats.views))
            .color_attachment_formats(colours)
            .depth_attachment_format(formats.depth.unwrap_or_default());
        use vk::FragmentShadingRateCombinerOpKHR as Combine;
        // Holes, glass and text are always shaded in full.
        let by_image = if spec.colour == ColourMode::Replace { Combine::REPLACE } else { Combine::KEEP };
        let mut shading_rate = vk::PipelineFragmentShadingRateStateCreateInfoKHR::default()
            .fragment_size(vk::Extent2D { width: 1, height: 1 })
            .combiner_ops([Combine::KEEP, by_image]);
        let mut info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(spec.layout.0.raw)
            .push_next(&mut rendering);
        if formats.is_foveated {
            info = info
                .flags(vk::PipelineCreateFlags::RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_KHR)
                .push_next(&mut shading_rate);
        }
        // SAFETY: everything that `info` points to is alive until this function returns.
        let made = unsafe { gpu.raw.create_graphics_pipelines(gpu.pipeline_cache.raw, &[info], None) };
        Ok(Self {
            handle: Owned::new(gpu, made.map_err(|(_, error)| error)?[0]),
            layout: spec.layout.clone(),
        })
    }
}

fn vertex_input(
    streams: &[VertexStream],
) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
    let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
    for (binding, stream) in (0..).zip(streams) {
        let input_rate =
            if stream.per_instance { vk::VertexInputRate::INSTANCE } else { vk::VertexInputRate::VERTEX };
        bindings.push(vk::VertexInputBindingDescription {
            binding,
            stride: stream.stride as u32,
            input_rate,
        });
        for (location, &VertexAttribute { format, offset }) in
            (stream.first_location..).zip(stream.attributes)
        {
            attributes.push(vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset: offset as u32,
            });
        }
    }
    (bindings, attributes)
}

fn depth_state(depth: DepthMode) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let (test, write) = match depth {
        DepthMode::Ignore => return Default::default(),
        DepthMode::Test(test) => (test, false),
        DepthMode::Write(test) => (test, true),
        DepthMode::Shadow => (vk::CompareOp::LESS, true),
    };
    vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_compare_op(test)
        .depth_write_enable(write)
}

fn blend_state(colour: ColourMode) -> vk::PipelineColorBlendAttachmentState {
    use vk::{BlendFactor as Factor, ColorComponentFlags as Channels};
    let state = vk::PipelineColorBlendAttachmentState::default();
    let (source, destination, alpha) = match colour {
        ColourMode::None | ColourMode::AlphaToCoverage => return state,
        ColourMode::Replace => return state.color_write_mask(Channels::RGBA),
        ColourMode::Blend => (Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA, Factor::ONE_MINUS_SRC_ALPHA),
        ColourMode::DualSource => (Factor::ONE, Factor::SRC1_COLOR, Factor::ONE),
        ColourMode::Multiply => (Factor::ZERO, Factor::SRC_COLOR, Factor::ONE),
    };
    state
        .color_write_mask(Channels::RGBA)
        .blend_enable(true)
        .src_color_blend_factor(source)
        .dst_color_blend_factor(destination)
        .src_alpha_blend_factor(source)
        .dst_alpha_blend_factor(alpha)
}
