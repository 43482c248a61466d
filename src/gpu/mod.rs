//! Owned Vulkan objects behind a safe interface.
//!
//! Each object frees itself when dropped, but only once the GPU has finished every submission that
//! could have used it: see [`owned`]. Everything runs on one thread and one queue.
#![allow(unsafe_code)]

mod adapter;
mod buffer;
mod commands;
mod descriptors;
mod device;
mod image;
mod instance;
mod owned;
mod pipeline;
mod pipeline_cache;
mod queries;
mod queue;
mod readback;
mod render_pass;
mod sampler;
mod surface;
mod swapchain;
mod transfer;
pub mod validation;

pub use self::adapter::Adapter;
pub use self::buffer::{Buffer, BufferSlice};
pub use self::commands::Commands;
pub use self::descriptors::{Descriptor, DescriptorPool, DescriptorSet, DescriptorSetLayout};
pub use self::device::{Gpu, is_lost};
pub use self::image::{Image, ImageSpec, Use};
pub use self::instance::{Instance, XrRuntime};
pub use self::pipeline::{
    AttachmentFormats, ColourMode, DepthMode, Pipeline, PipelineLayout, PipelineSpec, VertexAttribute,
    VertexStream,
};
pub use self::queries::{QueryKind, QueryPool};
pub use self::queue::Queue;
pub use self::readback::Readback;
pub use self::render_pass::{
    ColourLoad, DepthAttachment, DrawIndexedIndirect, FaceCulling, LayerRegion, RenderPass, RenderPassTargets,
};
pub use self::sampler::Sampler;
pub use self::surface::{Surface, WindowHandles};
pub use self::swapchain::{Pacing, Swapchain};

/// The colour formats that the window and a headset are drawn in, best first.
pub const DISPLAY_FORMATS: &[ash::vk::Format] =
    &[ash::vk::Format::B8G8R8A8_SRGB, ash::vk::Format::R8G8B8A8_SRGB];
