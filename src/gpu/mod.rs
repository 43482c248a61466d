//! Owned Vulkan objects behind a safe interface.
//!
//! Each object frees itself when dropped, but only once the GPU has finished every submission that
//! could have used it: see [`owned`]. Everything runs on one thread and one queue.
#![allow(unsafe_code)]

mod buffer;
mod commands;
mod descriptors;
mod device;
mod image;
mod instance;
mod owned;
mod pipeline;
mod queries;
mod queue;
mod swapchain;
mod transfer;
pub mod validation;

pub use self::buffer::{Buffer, Slice};
pub use self::commands::{Commands, Pass, PassTargets};
pub use self::descriptors::{Binding, DescriptorPool, DescriptorSet, SetLayout};
pub use self::device::{Adapter, Gpu};
pub use self::image::{Image, ImageSpec, Sampler, Use};
pub use self::instance::{Instance, Runtime};
pub use self::pipeline::{Depth, Formats, Pipeline, PipelineLayout, PipelineSpec, VertexStream};
pub use self::queries::{Counting, Queries};
pub use self::queue::Queue;
pub use self::swapchain::{Surface, Swapchain};

/// The colour formats that the window and a headset are drawn in, best first.
pub const DISPLAY_FORMATS: [ash::vk::Format; 2] =
    [ash::vk::Format::B8G8R8A8_SRGB, ash::vk::Format::R8G8B8A8_SRGB];
