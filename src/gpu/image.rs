//! Images that remember their last use, so that barriers write themselves.

use std::cell::Cell;
use std::rc::Rc;

use anyhow::{Result, ensure};
use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::AllocationScheme;

use super::Gpu;
use super::owned::{DeviceMemory, Owned};

/// The shape and format of a 2D image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageSpec {
    pub size: [u32; 2],
    pub format: vk::Format,
    pub layers: u32,
    pub mips: u32,
    pub samples: u32,
}

impl ImageSpec {
    /// With one layer, one mip level and one sample.
    pub fn new(size: [u32; 2], format: vk::Format) -> Self {
        Self { size, format, layers: 1, mips: 1, samples: 1 }
    }

    pub fn with_all_mips(size: [u32; 2], format: vk::Format) -> Self {
        Self { mips: size[0].max(size[1]).max(1).ilog2() + 1, ..Self::new(size, format) }
    }

    pub fn mip_size(&self, mip: u32) -> [u32; 2] {
        self.size.map(|side| (side >> mip).max(1))
    }

    /// Of one layer of a mip level, with its rows packed.
    pub fn mip_bytes(&self, mip: u32) -> usize {
        let (side, bytes) = self.texel_block();
        self.mip_size(mip).iter().map(|texels| texels.div_ceil(side) as usize).product::<usize>() * bytes
    }

    /// Of all its mip levels and layers.
    pub fn bytes(&self) -> usize {
        (0..self.mips).map(|mip| self.mip_bytes(mip)).sum::<usize>() * self.layers as usize
    }

    /// The side of the square of texels that its format stores together, and that square's bytes.
    pub(super) fn texel_block(&self) -> (u32, usize) {
        use vk::Format as F;
        match self.format {
            F::BC1_RGB_SRGB_BLOCK | F::BC1_RGB_UNORM_BLOCK => (4, 8),
            F::BC3_SRGB_BLOCK | F::BC3_UNORM_BLOCK | F::BC5_UNORM_BLOCK => (4, 16),
            F::R8_UINT => (1, 1),
            F::D16_UNORM => (1, 2),
            F::R16G16B16A16_SFLOAT => (1, 8),
            _ => (1, 4),
        }
    }

    pub(super) fn aspect(&self) -> vk::ImageAspectFlags {
        match self.format {
            vk::Format::D16_UNORM | vk::Format::D32_SFLOAT => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        }
    }

    pub(super) fn all_subresources(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(self.aspect())
            .level_count(self.mips)
            .layer_count(self.layers)
    }
}

/// What an image is about to be used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// It has never been used.
    Nothing,
    /// As an attachment that is drawn into.
    Colour,
    Depth,
    Sampled,
    ShadingRate,
    CopyFrom,
    CopyTo,
    Present,
}

/// What a barrier needs to know of a [`Use`].
pub(super) struct UseScope {
    pub stages: vk::PipelineStageFlags2,
    pub access: vk::AccessFlags2,
    pub layout: vk::ImageLayout,
}

impl Use {
    pub(super) fn scope(self) -> UseScope {
        use vk::{AccessFlags2 as Access, ImageLayout as Layout, PipelineStageFlags2 as Stage};
        let (stages, access, layout) = match self {
            Self::Nothing => (Stage::ALL_COMMANDS, Access::NONE, Layout::UNDEFINED),
            Self::Colour => (
                Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE,
                Layout::COLOR_ATTACHMENT_OPTIMAL,
            ),
            // Depth is resolved as colour is.
            Self::Depth => (
                Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS | Stage::COLOR_ATTACHMENT_OUTPUT,
                Access::DEPTH_STENCIL_ATTACHMENT_READ
                    | Access::DEPTH_STENCIL_ATTACHMENT_WRITE
                    | Access::COLOR_ATTACHMENT_WRITE,
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            ),
            Self::Sampled => (
                Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER,
                Access::SHADER_READ,
                Layout::SHADER_READ_ONLY_OPTIMAL,
            ),
            Self::ShadingRate => (
                Stage::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR,
                Access::FRAGMENT_SHADING_RATE_ATTACHMENT_READ_KHR,
                Layout::FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR,
            ),
            Self::CopyFrom => (Stage::ALL_TRANSFER, Access::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL),
            Self::CopyTo => (Stage::ALL_TRANSFER, Access::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL),
            Self::Present => (Stage::ALL_COMMANDS, Access::NONE, Layout::PRESENT_SRC_KHR),
        };
        UseScope { stages, access, layout }
    }
}

/// A Vulkan image with its views.
pub struct Image {
    pub spec: ImageSpec,
    pub(super) raw: vk::Image,
    pub(super) last_use: Cell<Use>,
    pub(super) view: Owned<vk::ImageView>,
    /// Empty where there is only one layer.
    layer_views: Vec<Owned<vk::ImageView>>,
    /// `None` for a swapchain's image.
    _storage: Option<(Owned<vk::Image>, DeviceMemory)>,
}

impl Image {
    pub fn new(gpu: &Rc<Gpu>, spec: ImageSpec, usage: vk::ImageUsageFlags) -> Result<Self> {
        let ([width, height], largest) = (spec.size, gpu.adapter.max_image_side);
        let fits = width.min(height) > 0 && width.max(height) <= largest;
        ensure!(
            fits,
            "{} cannot make a {width} × {height} image: its limit is {largest} a side",
            gpu.adapter.name
        );
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(spec.format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(spec.mips)
            .array_layers(spec.layers)
            .samples(vk::SampleCountFlags::from_raw(spec.samples))
            .usage(usage);
        // SAFETY: the memory is allocated to the new image's own requirements, and is bound once.
        let (handle, memory) = unsafe {
            let handle = Owned::new(gpu, gpu.raw.create_image(&info, None)?);
            let needs = gpu.raw.get_image_memory_requirements(handle.raw);
            let memory = DeviceMemory::new(
                gpu,
                needs,
                MemoryLocation::GpuOnly,
                false,
                AllocationScheme::GpuAllocatorManaged,
            )?;
            gpu.raw.bind_image_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset())?;
            (handle, memory)
        };
        // SAFETY: the image is as described, and is kept in `_storage`, which drops after the views.
        let image = unsafe { Self::borrowed(gpu, handle.raw, spec, Use::Nothing) }?;
        Ok(Self { _storage: Some((handle, memory)), ..image })
    }

    /// Wraps an image that a swapchain owns.
    ///
    /// # Safety
    /// `raw` is an image of this device as `spec` describes it, and outlives the result.
    pub unsafe fn borrowed(gpu: &Rc<Gpu>, raw: vk::Image, spec: ImageSpec, last_use: Use) -> Result<Self> {
        let view = |range: vk::ImageSubresourceRange| {
            let kind = if range.layer_count > 1 {
                vk::ImageViewType::TYPE_2D_ARRAY
            } else {
                vk::ImageViewType::TYPE_2D
            };
            let info = vk::ImageViewCreateInfo::default()
                .image(raw)
                .view_type(kind)
                .format(spec.format)
                .subresource_range(range);
            // SAFETY: the caller's promise; the range lies within the image.
            unsafe { gpu.raw.create_image_view(&info, None) }.map(|view| Owned::new(gpu, view))
        };
        let layers = (0..spec.layers).filter(|_| spec.layers > 1);
        let layer_views =
            layers.map(|layer| view(spec.all_subresources().base_array_layer(layer).layer_count(1)));
        Ok(Self {
            spec,
            raw,
            last_use: Cell::new(last_use),
            layer_views: layer_views.collect::<Result<_, _>>()?,
            view: view(spec.all_subresources())?,
            _storage: None,
        })
    }

    /// A view of one layer, or of them all.
    pub(super) fn view_of(&self, layer: Option<u32>) -> vk::ImageView {
        layer.and_then(|layer| self.layer_views.get(layer as usize)).unwrap_or(&self.view).raw
    }
}
