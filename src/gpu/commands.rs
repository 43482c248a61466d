//! The command buffer that is being recorded, and its barriers.
//!
//! Each `unsafe` call that records a command, here or elsewhere, rests on the same two facts: the command buffer is
//! recording, on this thread, and whatever it is given stays alive until the submission is done, even if dropped.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use bytemuck::Pod;

use super::buffer::StreamBuffer;
use super::{BufferSlice, Gpu, Image, Use};

/// One submission's command buffer, while it is being recorded.
pub struct Commands<'a> {
    pub gpu: &'a Rc<Gpu>,
    pub(super) raw: vk::CommandBuffer,
    pub(super) stream: &'a mut StreamBuffer,
}

impl Commands<'_> {
    /// Copies data to where this submission's draws can read it.
    pub fn stream<T: Pod>(&mut self, data: &[T]) -> Result<BufferSlice> {
        self.stream.push(bytemuck::cast_slice(data))
    }

    /// Readies an image for a use, keeping what it holds.
    pub fn prepare(&self, image: &Image, next: Use) {
        let last = image.last_use.replace(next);
        if last != next || !matches!(next, Use::Sampled | Use::ShadingRate | Use::CopyFrom) {
            self.image_barrier(image, image.spec.all_subresources(), last, next, true);
        }
    }

    /// Readies an image to be written all over.
    pub(super) fn discard(&self, image: &Image, next: Use) {
        self.image_barrier(image, image.spec.all_subresources(), image.last_use.replace(next), next, false);
    }

    /// A layout transition. Without `keeps_contents`, what the range holds may be lost.
    pub(super) fn image_barrier(
        &self,
        image: &Image,
        range: vk::ImageSubresourceRange,
        last: Use,
        next: Use,
        keeps_contents: bool,
    ) {
        let (before, after) = (last.scope(), next.scope());
        let barriers = [vk::ImageMemoryBarrier2::default()
            .image(image.raw)
            .subresource_range(range)
            .src_stage_mask(before.stages)
            .src_access_mask(before.access)
            .dst_stage_mask(after.stages)
            .dst_access_mask(after.access)
            .old_layout(if keeps_contents { before.layout } else { vk::ImageLayout::UNDEFINED })
            .new_layout(after.layout)];
        let info = vk::DependencyInfo::default().image_memory_barriers(&barriers);
        // SAFETY: see the module's note. No pass is open, as a pass borrows `self`.
        unsafe { self.gpu.raw.cmd_pipeline_barrier2(self.raw, &info) };
    }
}
