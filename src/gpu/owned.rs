//! Ownership of Vulkan handles and memory. Dropping one puts it in the device's deletion queue.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::Gpu;

/// A kind of Vulkan object that a device destroys.
pub(super) trait Handle: Copy + 'static {
    /// # Safety
    /// The handle is of this device, and is not in use or used again.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! handles {
    ($($handle:ident => $destroy:ident),*) => {$(
        impl Handle for vk::$handle {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$destroy(self, None) }
            }
        }
    )*};
}

handles!(
    Buffer => destroy_buffer, CommandPool => destroy_command_pool, DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout, Fence => destroy_fence, Image => destroy_image,
    ImageView => destroy_image_view, Pipeline => destroy_pipeline, PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool, Sampler => destroy_sampler, Semaphore => destroy_semaphore, ShaderModule => destroy_shader_module
);

/// A handle that is destroyed once it has been dropped and the GPU has finished with it.
pub(super) struct Owned<H: Handle> {
    pub raw: H,
    pub gpu: Rc<Gpu>,
}

impl<H: Handle> Owned<H> {
    pub fn new(gpu: &Rc<Gpu>, raw: H) -> Self {
        Self { raw, gpu: gpu.clone() }
    }
}

impl<H: Handle> Drop for Owned<H> {
    fn drop(&mut self) {
        let raw = self.raw;
        // SAFETY: this was the only owner, and a destructor runs once the GPU has finished with it.
        self.gpu.delete_later(Box::new(move |gpu| unsafe { raw.destroy(&gpu.raw) }));
    }
}

/// The same for an allocation.
pub(super) struct DeviceMemory {
    pub allocation: Allocation,
    gpu: Rc<Gpu>,
}

impl DeviceMemory {
    /// `linear` is true for a buffer, and false for an image, whose tiling is the driver's.
    pub fn new(
        gpu: &Rc<Gpu>,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
        allocation_scheme: AllocationScheme,
    ) -> Result<Self> {
        gpu.allocations.update(|count| count + 1);
        let wanted = AllocationCreateDesc { name: "", requirements, location, linear, allocation_scheme };
        let allocation = gpu.allocator.borrow_mut().as_mut().context("the device is gone")?.allocate(&wanted);
        let allocation = allocation
            .with_context(|| format!("the GPU has no room for {} MiB more", requirements.size >> 20))?;
        Ok(Self { allocation, gpu: gpu.clone() })
    }
}

impl Drop for DeviceMemory {
    fn drop(&mut self) {
        let allocation = std::mem::take(&mut self.allocation);
        self.gpu.delete_later(Box::new(move |gpu| {
            if let Some(allocator) = gpu.allocator.borrow_mut().as_mut() {
                allocator.free(allocation).ok();
            }
        }));
    }
}
