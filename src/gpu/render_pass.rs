//! Render passes, and the draws within them. The safety note of `commands.rs` holds here too.

use std::ops::Range;

use ash::vk::{self, AttachmentLoadOp as Load, AttachmentStoreOp as Store};
use bytemuck::{Pod, Zeroable};

use super::pipeline::{PUSH_CONSTANT_STAGES, view_mask};
use super::{BufferSlice, Commands, DescriptorSet, Image, Pipeline, Use};

/// What a pass draws into.
#[derive(Default)]
pub struct RenderPassTargets<'a> {
    pub colour: Option<&'a Image>,
    pub load: ColourLoad,
    /// Where a multisampled `colour` is resolved to.
    pub resolved_colour: Option<&'a Image>,
    pub depth: Option<DepthAttachment<'a>>,
    /// Touch only this. Otherwise all layers are drawn, as views.
    pub region: Option<LayerRegion>,
    /// Draw the picture at this size, in the targets' top left corner.
    pub size: Option<[u32; 2]>,
    /// How coarsely each tile is shaded. The adapter must have a [`super::Adapter::shading_rate_tile`].
    pub shading_rates: Option<&'a Image>,
}

/// What a pass's colour starts as.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum ColourLoad {
    /// Every pixel must be drawn.
    #[default]
    Undefined,
    Kept,
    Transparent,
}

/// A pass's depth buffer.
#[derive(Clone, Copy)]
pub struct DepthAttachment<'a> {
    pub image: &'a Image,
    pub clear_to: f32,
    /// Where depth is left after the pass, if anywhere. It is `image` itself, unless that is multisampled.
    pub store_in: Option<&'a Image>,
}

/// A rectangle of one layer of an image.
#[derive(Clone, Copy)]
pub struct LayerRegion {
    pub layer: u32,
    pub area: vk::Rect2D,
}

/// Which side of triangles is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct FaceCulling {
    pub culls_backs: bool,
    /// The front is the side from which the corners run clockwise, and not anticlockwise.
    pub is_mirrored: bool,
}

impl FaceCulling {
    pub const NONE: Self = Self { culls_backs: false, is_mirrored: false };
}

/// `VkDrawIndexedIndirectCommand`, as plain bytes.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct DrawIndexedIndirect {
    pub index_count: u32,
    pub instance_count: u32,
    pub first_index: u32,
    pub vertex_offset: i32,
    pub first_instance: u32,
}

impl Commands<'_> {
    pub fn begin_pass<'a>(&'a mut self, targets: &RenderPassTargets) -> RenderPass<'a> {
        let colour = targets.colour.map(|image| self.colour_attachment(image, targets));
        let depth = targets.depth.map(|depth| self.depth_attachment(depth, targets.region));
        let spec =
            targets.colour.or(targets.depth.map(|depth| depth.image)).expect("a pass has a target").spec;
        let [width, height] = targets.size.unwrap_or(spec.size);
        let (views, area) = match targets.region {
            Some(region) => (1, region.area),
            None => (spec.layers, vk::Extent2D { width, height }.into()),
        };
        let mut info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .view_mask(view_mask(views))
            .color_attachments(colour.as_slice());
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        let mut shading_rates =
            targets.shading_rates.zip(self.gpu.adapter.shading_rate_tile).map(|(image, tile)| {
                self.prepare(image, Use::ShadingRate);
                vk::RenderingFragmentShadingRateAttachmentInfoKHR::default()
                    .image_view(image.view.raw)
                    .image_layout(Use::ShadingRate.scope().layout)
                    .shading_rate_attachment_texel_size(vk::Extent2D { width: tile, height: tile })
            });
        if let Some(shading_rates) = &mut shading_rates {
            info = info.push_next(shading_rates);
        }
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        let device = &self.gpu.raw;
        // SAFETY: see the module's note. `attach` put each image in the layout named for it.
        unsafe {
            device.cmd_begin_rendering(self.raw, &info);
            device.cmd_set_viewport(self.raw, 0, &[viewport]);
            device.cmd_set_scissor(self.raw, 0, &[area]);
        }
        let mut pass = RenderPass {
            device,
            raw: self.raw,
            pipeline: Default::default(),
            layout: Default::default(),
            draw_commands: 0,
            area,
            is_reflected: false,
        };
        pass.set_face_culling(FaceCulling::NONE);
        pass
    }

    fn colour_attachment(
        &self,
        image: &Image,
        targets: &RenderPassTargets,
    ) -> vk::RenderingAttachmentInfo<'static> {
        let colour = self
            .attach(image, Use::Colour, targets.load == ColourLoad::Kept, targets.region)
            .load_op(match targets.load {
                ColourLoad::Undefined => Load::DONT_CARE,
                ColourLoad::Kept => Load::LOAD,
                ColourLoad::Transparent => Load::CLEAR,
            });
        match targets.resolved_colour {
            Some(resolved) => resolving(
                colour,
                vk::ResolveModeFlags::AVERAGE,
                self.attach(resolved, Use::Colour, false, None),
            ),
            None => colour.store_op(Store::STORE),
        }
    }

    fn depth_attachment(
        &self,
        depth: DepthAttachment,
        region: Option<LayerRegion>,
    ) -> vk::RenderingAttachmentInfo<'static> {
        let depth_stencil = vk::ClearDepthStencilValue { depth: depth.clear_to, stencil: 0 };
        let cleared = self
            .attach(depth.image, Use::Depth, region.is_some(), region)
            .load_op(Load::CLEAR)
            .clear_value(vk::ClearValue { depth_stencil });
        match depth.store_in {
            Some(resolved) if depth.image.spec.samples > 1 => resolving(
                cleared,
                vk::ResolveModeFlags::SAMPLE_ZERO,
                self.attach(resolved, Use::Depth, false, None),
            ),
            Some(_) => cleared.store_op(Store::STORE),
            None => cleared.store_op(Store::DONT_CARE),
        }
    }

    /// Puts an image in the layout for drawing into it.
    fn attach(
        &self,
        image: &Image,
        next: Use,
        keeps_contents: bool,
        region: Option<LayerRegion>,
    ) -> vk::RenderingAttachmentInfo<'static> {
        if keeps_contents {
            self.prepare(image, next);
        } else {
            self.discard(image, next);
        }
        let view = image.view_of(region.map(|region| region.layer));
        vk::RenderingAttachmentInfo::default().image_view(view).image_layout(next.scope().layout)
    }
}

/// A multisampled attachment that is resolved into another, and is not itself stored.
fn resolving<'a>(
    multisampled: vk::RenderingAttachmentInfo<'a>,
    mode: vk::ResolveModeFlags,
    into: vk::RenderingAttachmentInfo,
) -> vk::RenderingAttachmentInfo<'a> {
    multisampled
        .store_op(Store::DONT_CARE)
        .resolve_mode(mode)
        .resolve_image_view(into.image_view)
        .resolve_image_layout(into.image_layout)
}

/// An open pass, which ends when dropped.
pub struct RenderPass<'a> {
    device: &'a ash::Device,
    pub(super) raw: vk::CommandBuffer,
    pipeline: vk::Pipeline,
    layout: vk::PipelineLayout,
    draw_commands: u32,
    /// All that the pass may draw in.
    pub area: vk::Rect2D,
    /// The view is a mirror's, which turns every triangle's winding round.
    pub is_reflected: bool,
}

impl RenderPass<'_> {
    /// Returns how many draw commands it recorded.
    pub fn end(self) -> u32 {
        self.draw_commands
    }

    pub fn bind_pipeline(&mut self, pipeline: &Pipeline) {
        if self.pipeline != pipeline.handle.raw {
            (self.pipeline, self.layout) = (pipeline.handle.raw, pipeline.layout.0.raw);
            // SAFETY: see the module's note.
            unsafe {
                self.device.cmd_bind_pipeline(self.raw, vk::PipelineBindPoint::GRAPHICS, self.pipeline)
            };
        }
    }

    /// Binds sets from the first on, for the current pipeline.
    pub fn bind_descriptor_sets<const N: usize>(&mut self, sets: [&DescriptorSet; N]) {
        let (graphics, sets) = (vk::PipelineBindPoint::GRAPHICS, sets.map(|set| set.raw));
        // SAFETY: see the module's note.
        unsafe { self.device.cmd_bind_descriptor_sets(self.raw, graphics, self.layout, 0, &sets, &[]) };
    }

    /// They last until the next are pushed, whatever pipeline is bound meanwhile.
    pub fn push_constants(&mut self, data: &impl Pod) {
        // SAFETY: see the module's note. Every layout has the same range of push constants.
        unsafe {
            self.device.cmd_push_constants(
                self.raw,
                self.layout,
                PUSH_CONSTANT_STAGES,
                0,
                bytemuck::bytes_of(data),
            )
        };
    }

    /// Keeps later draws within a part of the pass's area.
    pub fn keep_within(&mut self, rect: vk::Rect2D) {
        // SAFETY: see the module's note. The caller's rectangle lies within the pass's area.
        unsafe { self.device.cmd_set_scissor(self.raw, 0, &[rect]) };
    }

    /// Sets the depth of a part of the pass's area, in every view.
    pub fn clear_depth(&mut self, rect: vk::Rect2D, depth: f32) {
        let clear = vk::ClearAttachment {
            aspect_mask: vk::ImageAspectFlags::DEPTH,
            color_attachment: 0,
            clear_value: vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: 0 } },
        };
        // SAFETY: see the module's note. The caller's pass has a depth attachment, and holds the rectangle.
        unsafe {
            self.device.cmd_clear_attachments(
                self.raw,
                &[clear],
                &[vk::ClearRect { rect, base_array_layer: 0, layer_count: 1 }],
            );
        }
    }

    pub fn set_face_culling(&mut self, faces: FaceCulling) {
        let mode = if faces.culls_backs { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
        let front = if faces.is_mirrored != self.is_reflected {
            vk::FrontFace::CLOCKWISE
        } else {
            vk::FrontFace::COUNTER_CLOCKWISE
        };
        // SAFETY: see the module's note.
        unsafe {
            self.device.cmd_set_cull_mode(self.raw, mode);
            self.device.cmd_set_front_face(self.raw, front);
        }
    }

    /// Indices are `u32`.
    pub fn bind_geometry<const N: usize>(&mut self, vertices: [BufferSlice; N], indices: BufferSlice) {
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
    pub fn draw_fullscreen_triangle(&mut self) {
        self.draw_commands += 1;
        // SAFETY: see the module's note. No buffer is read.
        unsafe { self.device.cmd_draw(self.raw, 3, 1, 0, 0) };
    }

    /// Triangles from one stream of vertices, with no indices.
    pub fn draw(&mut self, vertices: BufferSlice, count: u32) {
        self.draw_commands += 1;
        // SAFETY: see the module's note. The caller streamed this many vertices.
        unsafe {
            self.device.cmd_bind_vertex_buffers(self.raw, 0, &[vertices.buffer], &[vertices.offset]);
            self.device.cmd_draw(self.raw, count, 1, 0, 0);
        }
    }

    pub fn draw_indexed(&mut self, indices: u32) {
        self.draw_commands += 1;
        // SAFETY: see the module's note. The caller bound this many indices, each of a bound vertex.
        unsafe { self.device.cmd_draw_indexed(self.raw, indices, 1, 0, 0, 0) };
    }

    /// Runs part of an array of [`DrawIndexedIndirect`].
    pub fn draw_indirect(&mut self, array: BufferSlice, range: Range<u32>) {
        const STRIDE: u32 = size_of::<DrawIndexedIndirect>() as u32;
        /// The least `maxDrawIndirectCount` that a device may have.
        const MAX_DRAW_COUNT: u32 = u16::MAX as u32;
        for first in range.clone().step_by(MAX_DRAW_COUNT as usize) {
            let (offset, count) =
                (array.offset + u64::from(first * STRIDE), (range.end - first).min(MAX_DRAW_COUNT));
            self.draw_commands += 1;
            // SAFETY: see the module's note. The importer checked every index against its mesh.
            unsafe { self.device.cmd_draw_indexed_indirect(self.raw, array.buffer, offset, count, STRIDE) };
        }
    }
}

impl Drop for RenderPass<'_> {
    fn drop(&mut self) {
        // SAFETY: see the module's note. `Commands::begin_pass` began this pass.
        unsafe { self.device.cmd_end_rendering(self.raw) };
    }
}
