//! Recording barriers, passes and draws.
//!
//! Each `unsafe` call here rests on the same two facts: the command buffer is recording, on this
//! thread, and whatever it is given stays alive until the submission is done, even if dropped.

use std::ops::Range;
use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use bytemuck::Pod;

use super::buffer::Stream;
use super::pipeline::{PUSH_STAGES, view_mask};
use super::{DescriptorSet, Gpu, Image, Pipeline, Slice, Use};

pub struct Commands<'a> {
    pub gpu: &'a Rc<Gpu>,
    pub(super) raw: vk::CommandBuffer,
    pub(super) stream: &'a mut Stream,
}

#[derive(Default)]
pub struct PassTargets<'a> {
    pub colour: Option<&'a Image>,
    /// Draw over what `colour` holds. Otherwise every pixel must be drawn.
    pub keep_colour: bool,
    /// Where a multisampled `colour` is resolved to.
    pub resolve: Option<&'a Image>,
    /// And the value that it is cleared to.
    pub depth: Option<(&'a Image, f32)>,
    /// Touch only this layer and area, and store the depth. Otherwise all layers are drawn, as views.
    pub patch: Option<(u32, vk::Rect2D)>,
    /// Draw the picture at this size, in the targets' top left corner.
    pub size: Option<[u32; 2]>,
    /// Where depth is kept after the pass. A multisampled `depth` is resolved to it; otherwise it is `depth`.
    pub kept_depth: Option<&'a Image>,
}

impl Commands<'_> {
    /// Copies data to where this submission's draws can read it.
    pub fn stream<T: Pod>(&mut self, data: &[T]) -> Result<Slice> {
        self.stream.push(bytemuck::cast_slice(data))
    }

    /// Readies an image for a use, keeping what it holds.
    pub fn prepare(&self, image: &Image, next: Use) {
        let last = image.last_use.replace(next);
        if last != next || !matches!(next, Use::Sampled | Use::CopyFrom) {
            self.barrier(image, image.spec.everything(), last, next, true);
        }
    }

    /// Readies an image to be written all over.
    pub(super) fn discard(&self, image: &Image, next: Use) {
        self.barrier(image, image.spec.everything(), image.last_use.replace(next), next, false);
    }

    pub(super) fn barrier(
        &self,
        image: &Image,
        range: vk::ImageSubresourceRange,
        last: Use,
        next: Use,
        keep: bool,
    ) {
        let ((src_stage, src_access, old), (dst_stage, dst_access, new)) = (last.scope(), next.scope());
        let barriers = [vk::ImageMemoryBarrier2::default()
            .image(image.raw)
            .subresource_range(range)
            .src_stage_mask(src_stage)
            .src_access_mask(src_access)
            .dst_stage_mask(dst_stage)
            .dst_access_mask(dst_access)
            .old_layout(if keep { old } else { vk::ImageLayout::UNDEFINED })
            .new_layout(new)];
        let info = vk::DependencyInfo::default().image_memory_barriers(&barriers);
        // SAFETY: see the module's note. No pass is open, as a pass borrows `self`.
        unsafe { self.gpu.raw.cmd_pipeline_barrier2(self.raw, &info) };
    }

    pub fn pass<'a>(&'a mut self, targets: &PassTargets) -> Pass<'a> {
        use vk::{AttachmentLoadOp as Load, AttachmentStoreOp as Store};
        let attach = |image: &Image, next: Use, keep: bool| {
            if keep {
                self.prepare(image, next)
            } else {
                self.discard(image, next)
            }
            let view = image.view_of(targets.patch.map(|(layer, _)| layer));
            vk::RenderingAttachmentInfo::default().image_view(view).image_layout(next.scope().2)
        };
        let colour =
            targets.colour.map(|image| {
                let colour = attach(image, Use::Colour, targets.keep_colour)
                    .load_op(if targets.keep_colour { Load::LOAD } else { Load::DONT_CARE });
                match targets.resolve.map(|resolved| attach(resolved, Use::Colour, false)) {
                    Some(resolved) => colour
                        .store_op(Store::DONT_CARE)
                        .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                        .resolve_image_view(resolved.image_view)
                        .resolve_image_layout(resolved.image_layout),
                    None => colour.store_op(Store::STORE),
                }
            });
        let depth = targets.depth.map(|(image, depth)| {
            let cleared =
                attach(image, Use::Depth, targets.patch.is_some()).load_op(Load::CLEAR).clear_value(
                    vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } },
                );
            match targets
                .kept_depth
                .filter(|_| image.spec.samples > 1)
                .map(|kept| attach(kept, Use::Depth, false))
            {
                Some(resolved) => cleared
                    .store_op(Store::DONT_CARE)
                    .resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
                    .resolve_image_view(resolved.image_view)
                    .resolve_image_layout(resolved.image_layout),
                None if targets.patch.is_some() || targets.kept_depth.is_some() => {
                    cleared.store_op(Store::STORE)
                }
                None => cleared.store_op(Store::DONT_CARE),
            }
        });

        let spec =
            targets.colour.or(targets.depth.map(|(image, _)| image)).expect("a pass has a target").spec;
        let [width, height] = targets.size.unwrap_or(spec.size);
        let (views, area) =
            targets.patch.map_or((spec.layers, vk::Extent2D { width, height }.into()), |(_, area)| (1, area));
        let mut info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .view_mask(view_mask(views))
            .color_attachments(colour.as_slice());
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        let device = &self.gpu.raw;
        // SAFETY: see the module's note. `attach` put each image in the layout named for it.
        unsafe {
            device.cmd_begin_rendering(self.raw, &info);
            device.cmd_set_viewport(self.raw, 0, &[viewport]);
            device.cmd_set_scissor(self.raw, 0, &[area]);
        }
        let mut pass = Pass {
            device,
            raw: self.raw,
            pipeline: Default::default(),
            layout: Default::default(),
            draws: 0,
        };
        pass.cull(false, false);
        pass
    }
}

/// An open pass, which ends when dropped.
pub struct Pass<'a> {
    device: &'a ash::Device,
    pub(super) raw: vk::CommandBuffer,
    pipeline: vk::Pipeline,
    layout: vk::PipelineLayout,
    /// How many draw commands have been recorded.
    pub draws: u32,
}

impl Pass<'_> {
    pub fn pipeline(&mut self, pipeline: &Pipeline) {
        if self.pipeline != pipeline.handle.raw {
            (self.pipeline, self.layout) = (pipeline.handle.raw, pipeline.layout.0.raw);
            // SAFETY: see the module's note.
            unsafe {
                self.device.cmd_bind_pipeline(self.raw, vk::PipelineBindPoint::GRAPHICS, self.pipeline)
            };
        }
    }

    /// Binds sets from the first on, for the current pipeline.
    pub fn sets<const N: usize>(&mut self, sets: [&DescriptorSet; N]) {
        let (graphics, sets) = (vk::PipelineBindPoint::GRAPHICS, sets.map(|set| set.raw));
        // SAFETY: see the module's note.
        unsafe { self.device.cmd_bind_descriptor_sets(self.raw, graphics, self.layout, 0, &sets, &[]) };
    }

    pub fn push(&mut self, data: &impl Pod) {
        // SAFETY: see the module's note. Every layout has the same range of push constants.
        unsafe {
            self.device.cmd_push_constants(self.raw, self.layout, PUSH_STAGES, 0, bytemuck::bytes_of(data))
        };
    }

    pub fn cull(&mut self, back_faces: bool, mirrored: bool) {
        let mode = if back_faces { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
        let front = if mirrored { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
        // SAFETY: see the module's note.
        unsafe {
            self.device.cmd_set_cull_mode(self.raw, mode);
            self.device.cmd_set_front_face(self.raw, front);
        }
    }

    /// Indices are `u32`.
    pub fn geometry<const N: usize>(&mut self, vertices: [Slice; N], indices: Slice) {
        // SAFETY: see the module's note.
        unsafe {
            self.device.cmd_bind_vertex_buffers(
                self.raw,
                0,
                &vertices.map(|v| v.buffer),
                &vertices.map(|v| v.offset),
            );
            self.device.cmd_bind_index_buffer(
                self.raw,
                indices.buffer,
                indices.offset,
                vk::IndexType::UINT32,
            );
        }
    }

    /// One triangle, which the vertex shader stretches over the whole target.
    pub fn draw_everywhere(&mut self) {
        self.draws += 1;
        // SAFETY: see the module's note. No buffer is read.
        unsafe { self.device.cmd_draw(self.raw, 3, 1, 0, 0) };
    }

    /// Triangles from one stream of vertices, with no indices.
    pub fn draw_corners(&mut self, corners: Slice, count: u32) {
        self.draws += 1;
        // SAFETY: see the module's note. The caller streamed this many vertices.
        unsafe {
            self.device.cmd_bind_vertex_buffers(self.raw, 0, &[corners.buffer], &[corners.offset]);
            self.device.cmd_draw(self.raw, count, 1, 0, 0);
        }
    }

    pub fn draw_indexed(&mut self, indices: u32) {
        self.draws += 1;
        // SAFETY: see the module's note. The caller bound this many indices, each of a bound vertex.
        unsafe { self.device.cmd_draw_indexed(self.raw, indices, 1, 0, 0, 0) };
    }

    /// Runs part of an array of `vk::DrawIndexedIndirectCommand`.
    pub fn draw_indirect(&mut self, array: Slice, range: Range<u32>) {
        const STRIDE: u32 = size_of::<vk::DrawIndexedIndirectCommand>() as u32;
        const MOST_AT_ONCE: u32 = u16::MAX as u32;
        for first in range.clone().step_by(MOST_AT_ONCE as usize) {
            let (offset, count) =
                (array.offset + u64::from(first * STRIDE), (range.end - first).min(MOST_AT_ONCE));
            self.draws += 1;
            // SAFETY: see the module's note. The importer checked every index against its mesh.
            unsafe { self.device.cmd_draw_indexed_indirect(self.raw, array.buffer, offset, count, STRIDE) };
        }
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        // SAFETY: see the module's note. `Commands::pass` began this pass.
        unsafe { self.device.cmd_end_rendering(self.raw) };
    }
}
