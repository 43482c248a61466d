//! Reading an image back from the GPU. The safety note of `commands.rs` holds here too.

use anyhow::Result;
use ash::vk::{self, AccessFlags2 as Access, PipelineStageFlags2 as Stage};
use gpu_allocator::MemoryLocation;

use super::transfer::{MemoryScope, TRANSFER_WRITES, whole_copy};
use super::{Buffer, Commands, Image, ImageSpec, Use};

/// An image's pixels on their way to the CPU.
pub struct Readback {
    pub spec: ImageSpec,
    buffer: Buffer,
    submission: u64,
}

impl Commands<'_> {
    /// Of every layer of an image with one mip level.
    pub fn read_back(&mut self, image: &Image) -> Result<Readback> {
        let usage = vk::BufferUsageFlags::TRANSFER_DST;
        let buffer = Buffer::in_memory(self.gpu, image.spec.bytes(), usage, MemoryLocation::GpuToCpu)?;
        self.prepare(image, Use::CopyFrom);
        let (copy, layout) = (whole_copy(image), Use::CopyFrom.scope().layout);
        // SAFETY: see the module's note. The buffer has room for every pixel.
        unsafe {
            self.gpu.raw.cmd_copy_image_to_buffer(self.raw, image.raw, layout, buffer.handle.raw, &[copy])
        };
        self.memory_barrier(TRANSFER_WRITES, MemoryScope { stages: Stage::HOST, access: Access::HOST_READ });
        Ok(Readback { spec: image.spec, buffer, submission: self.gpu.submitted.get() + 1 })
    }
}

impl Readback {
    pub fn has_arrived(&self) -> bool {
        self.buffer.handle.gpu.finished.get() >= self.submission
    }

    /// Waits for the GPU, unless it has arrived. Its commands must have been submitted.
    pub fn into_pixels(mut self) -> Result<Vec<u8>> {
        if !self.has_arrived() {
            self.buffer.handle.gpu.wait_idle()?;
        }
        Ok(self.buffer.mapped()?.to_vec())
    }
}
