//! Moving data to the GPU, and within it. The safety note of `commands.rs` holds here too.

use anyhow::Result;
use ash::vk::{self, AccessFlags2 as Access, PipelineStageFlags2 as Stage};
use bytemuck::Pod;
use glam::UVec2;
use gpu_allocator::MemoryLocation;

use super::{Buffer, BufferSlice, Commands, Image, ImageSpec, Use};

/// A rectangle of one mip level and layer of an image.
struct BlitRegion<'a> {
    image: &'a Image,
    subresource: vk::ImageSubresourceLayers,
    corner: UVec2,
    size: UVec2,
}

impl<'a> BlitRegion<'a> {
    fn whole(image: &'a Image, mip: u32, layer: u32) -> Self {
        let size = image.spec.mip_size(mip).into();
        Self { image, subresource: subresource(mip, layer), corner: UVec2::ZERO, size }
    }

    fn offsets(&self) -> [vk::Offset3D; 2] {
        [self.corner.extend(0), (self.corner + self.size).extend(1)].map(|point| {
            let [x, y, z] = point.as_ivec3().to_array();
            vk::Offset3D { x, y, z }
        })
    }
}

/// One side of a memory barrier.
#[derive(Clone, Copy)]
pub(super) struct MemoryScope {
    pub stages: Stage,
    pub access: Access,
}

pub(super) const TRANSFER_WRITES: MemoryScope =
    MemoryScope { stages: Stage::ALL_TRANSFER, access: Access::TRANSFER_WRITE };

impl Commands<'_> {
    /// Fills part of a buffer of `T`, from its element `first` on.
    pub fn write<T: Pod>(&mut self, buffer: &Buffer, first: usize, data: &[T]) -> Result<()> {
        if !data.is_empty() {
            let source = self.stage(bytemuck::cast_slice(data))?;
            self.copy_to_buffer(source, buffer, first * size_of::<T>(), size_of_val(data));
        }
        Ok(())
    }

    /// Copies all of a buffer to the start of one that is no smaller.
    pub fn copy_buffer(&mut self, from: &Buffer, to: &Buffer) {
        self.copy_to_buffer(from.whole(), to, 0, from.size);
    }

    /// After earlier draws have read the buffer, and before later ones do.
    fn copy_to_buffer(&self, source: BufferSlice, buffer: &Buffer, offset: usize, size: usize) {
        assert!(offset + size <= buffer.size);
        let copy = vk::BufferCopy { src_offset: source.offset, dst_offset: offset as u64, size: size as u64 };
        self.memory_barrier(
            MemoryScope { stages: Stage::ALL_GRAPHICS | Stage::ALL_TRANSFER, ..TRANSFER_WRITES },
            MemoryScope { access: Access::TRANSFER_READ | Access::TRANSFER_WRITE, ..TRANSFER_WRITES },
        );
        // SAFETY: see the module's note. Both buffers are large enough.
        unsafe { self.gpu.raw.cmd_copy_buffer(self.raw, source.buffer, buffer.handle.raw, &[copy]) };
        let access =
            Access::UNIFORM_READ | Access::SHADER_READ | Access::VERTEX_ATTRIBUTE_READ | Access::INDEX_READ;
        self.memory_barrier(TRANSFER_WRITES, MemoryScope { stages: Stage::ALL_GRAPHICS, access });
    }

    /// Fills whole rows of one layer's first mip level, from the top.
    pub fn write_rows(&mut self, image: &Image, layer: u32, texels: &[u8]) -> Result<()> {
        let width = image.spec.size[0];
        let area =
            vk::Extent2D { width, height: (texels.len() / image.spec.texel_block().1) as u32 / width }.into();
        self.copy_to_image(texels, image, &mut [copy_to_area(image, layer, area)])
    }

    /// The same for some rectangles only. `texels` has whole rows, from the first.
    pub fn write_rectangles(
        &mut self,
        image: &Image,
        layer: u32,
        texels: &[u32],
        areas: &[vk::Rect2D],
    ) -> Result<()> {
        let (mut packed, mut copies) = (Vec::new(), Vec::new());
        for &area @ vk::Rect2D { offset, extent } in areas {
            copies.push(copy_to_area(image, layer, area).buffer_offset(size_of_val(&packed[..]) as u64));
            for row in texels
                .chunks(image.spec.size[0] as usize)
                .skip(offset.y as usize)
                .take(extent.height as usize)
            {
                packed.extend_from_slice(&row[offset.x as usize..][..extent.width as usize]);
            }
        }
        self.copy_to_image(bytemuck::cast_slice(&packed), image, &mut copies)
    }

    fn copy_to_image(
        &mut self,
        bytes: &[u8],
        image: &Image,
        copies: &mut [vk::BufferImageCopy],
    ) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let end = |copy: &vk::BufferImageCopy| {
            let size = [copy.image_extent.width, copy.image_extent.height];
            copy.buffer_offset as usize + ImageSpec::new(size, image.spec.format).bytes()
        };
        assert!(copies.iter().all(|copy| end(copy) <= bytes.len()));
        let source = self.stage(bytes)?;
        copies.iter_mut().for_each(|copy| copy.buffer_offset += source.offset);
        self.prepare(image, Use::CopyTo);
        // SAFETY: see the module's note. The copies have been checked against the bytes and the image.
        unsafe {
            self.gpu.raw.cmd_copy_buffer_to_image(
                self.raw,
                source.buffer,
                image.raw,
                Use::CopyTo.scope().layout,
                copies,
            )
        };
        Ok(())
    }

    /// `texels` is the first mip level, from which the GPU makes the others. It cannot do that for a block-compressed
    /// format, so there `texels` is every level in turn.
    pub fn create_texture(&mut self, texels: &[u8], spec: ImageSpec) -> Result<Image> {
        use vk::ImageUsageFlags as Usage;
        let image = Image::new(self.gpu, spec, Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST)?;
        if spec.texel_block().0 > 1 {
            let level = |mip| {
                let [width, height] = spec.mip_size(mip);
                vk::BufferImageCopy::default()
                    .buffer_offset(ImageSpec { mips: mip, ..spec }.bytes() as u64)
                    .image_subresource(subresource(mip, 0))
                    .image_extent(vk::Extent3D { width, height, depth: 1 })
            };
            self.copy_to_image(texels, &image, &mut Vec::from_iter((0..spec.mips).map(level)))?;
            self.prepare(&image, Use::Sampled);
            return Ok(image);
        }
        self.write_rows(&image, 0, texels)?;
        for mip in 0..spec.mips {
            let level = spec.all_subresources().base_mip_level(mip).level_count(1);
            self.image_barrier(&image, level, Use::CopyTo, Use::CopyFrom, true);
            if mip + 1 < spec.mips {
                self.blit(BlitRegion::whole(&image, mip, 0), BlitRegion::whole(&image, mip + 1, 0));
            }
        }
        image.last_use.set(Use::CopyFrom);
        self.prepare(&image, Use::Sampled);
        Ok(image)
    }

    /// Covers `to` with the middle of a picture in `from`'s first layer, keeping its proportions.
    pub fn cover(&mut self, from: &Image, picture_size: [u32; 2], to: &Image) {
        let (picture, target) = (UVec2::from(picture_size), UVec2::from(to.spec.size));
        // The filter reads half a texel past the region, and is held in only at the image's own edges.
        let has_more_beyond = picture.cmplt(from.spec.size.into());
        let source = UVec2::select(has_more_beyond, picture - 1, picture).max(UVec2::ONE);
        let scale = (source.as_vec2() / target.as_vec2()).min_element();
        let size = (target.as_vec2() * scale).round().as_uvec2().clamp(UVec2::ONE, source);
        self.prepare(from, Use::CopyFrom);
        self.discard(to, Use::CopyTo);
        let middle = BlitRegion { corner: (source - size) / 2, size, ..BlitRegion::whole(from, 0, 0) };
        self.blit(middle, BlitRegion::whole(to, 0, 0));
    }

    /// Copies `from`'s first layer to one of `to`'s.
    pub fn copy_to_layer(&mut self, from: &Image, to: &Image, layer: u32) {
        self.prepare(from, Use::CopyFrom);
        self.prepare(to, Use::CopyTo);
        self.blit(BlitRegion::whole(from, 0, 0), BlitRegion::whole(to, 0, layer));
    }

    /// Copies the bytes of every layer of an image to the top left corner of one that is no smaller.
    pub fn copy_image(&mut self, from: &Image, to: &Image) {
        assert!((from.spec.texel_block(), from.spec.layers) == (to.spec.texel_block(), to.spec.layers));
        assert!(UVec2::from(from.spec.size).cmple(to.spec.size.into()).all());
        let vk::BufferImageCopy { image_subresource: layers, image_extent, .. } = whole_copy(from);
        let copy =
            vk::ImageCopy::default().src_subresource(layers).dst_subresource(layers).extent(image_extent);
        self.prepare(from, Use::CopyFrom);
        self.prepare(to, Use::CopyTo);
        let (reading, writing) = (Use::CopyFrom.scope().layout, Use::CopyTo.scope().layout);
        // SAFETY: see the module's note. The copy lies within both images, as checked above.
        unsafe { self.gpu.raw.cmd_copy_image(self.raw, from.raw, reading, to.raw, writing, &[copy]) };
    }

    fn blit(&self, from: BlitRegion, to: BlitRegion) {
        let blit = vk::ImageBlit {
            src_subresource: from.subresource,
            src_offsets: from.offsets(),
            dst_subresource: to.subresource,
            dst_offsets: to.offsets(),
        };
        let (reading, writing) = (Use::CopyFrom.scope().layout, Use::CopyTo.scope().layout);
        let (from, to, filter) = (from.image.raw, to.image.raw, vk::Filter::LINEAR);
        // SAFETY: see the module's note. The callers keep the regions within their images.
        unsafe { self.gpu.raw.cmd_blit_image(self.raw, from, reading, to, writing, &[blit], filter) };
    }

    /// Puts bytes where the GPU can copy them from.
    ///
    /// An upload that would crowd out the frame's draws gets a buffer of its own, since a stream never shrinks. That
    /// one is in the CPU's memory: the part of the GPU's that the CPU sees may be only 256 MiB, shared with the runtime.
    fn stage(&mut self, bytes: &[u8]) -> Result<BufferSlice> {
        const RESERVED_FOR_DRAWS: usize = 1 << 20;
        self.gpu.uploaded_bytes.update(|total| total + bytes.len() as u64);
        if bytes.len() + RESERVED_FOR_DRAWS <= self.stream.free_bytes() {
            self.stream.push(bytes)
        } else {
            let mut staging = Buffer::in_memory(
                self.gpu,
                bytes.len(),
                vk::BufferUsageFlags::TRANSFER_SRC,
                MemoryLocation::GpuToCpu,
            )?;
            staging.mapped()?.copy_from_slice(bytes);
            Ok(staging.whole())
        }
    }

    pub(super) fn memory_barrier(&self, before: MemoryScope, after: MemoryScope) {
        let barrier =
            vk::MemoryBarrier2::default().src_stage_mask(before.stages).src_access_mask(before.access);
        let barriers = [barrier.dst_stage_mask(after.stages).dst_access_mask(after.access)];
        let info = vk::DependencyInfo::default().memory_barriers(&barriers);
        // SAFETY: see the module's note.
        unsafe { self.gpu.raw.cmd_pipeline_barrier2(self.raw, &info) };
    }
}

fn subresource(mip: u32, layer: u32) -> vk::ImageSubresourceLayers {
    vk::ImageSubresourceLayers::default()
        .aspect_mask(vk::ImageAspectFlags::COLOR)
        .mip_level(mip)
        .base_array_layer(layer)
        .layer_count(1)
}

fn copy_to_area(image: &Image, layer: u32, vk::Rect2D { offset, extent }: vk::Rect2D) -> vk::BufferImageCopy {
    let end = UVec2::new(offset.x as u32 + extent.width, offset.y as u32 + extent.height);
    assert!(end.cmple(image.spec.size.into()).all() && layer < image.spec.layers);
    vk::BufferImageCopy::default()
        .image_subresource(subresource(0, layer))
        .image_offset(vk::Offset3D { x: offset.x, y: offset.y, z: 0 })
        .image_extent(extent.into())
}

/// Of the first mip level of every layer.
pub(super) fn whole_copy(image: &Image) -> vk::BufferImageCopy {
    let [width, height] = image.spec.size;
    vk::BufferImageCopy::default()
        .image_subresource(subresource(0, 0).layer_count(image.spec.layers))
        .image_extent(vk::Extent3D { width, height, depth: 1 })
}
