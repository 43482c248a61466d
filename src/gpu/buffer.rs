//! Buffers, and the stream that carries each frame's own data.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::AllocationScheme;

use super::Gpu;
use super::owned::{DeviceMemory, Owned};

/// A buffer for one transfer has memory of its own from this size on. Where the GPU shares the CPU's memory, it would
/// otherwise leave a hole among the textures that is just too small for the next.
const MIN_DEDICATED_BYTES: usize = 1 << 20;

/// A Vulkan buffer with its memory.
pub struct Buffer {
    pub(super) handle: Owned<vk::Buffer>,
    memory: DeviceMemory,
    /// In bytes.
    pub size: usize,
}

/// A buffer from some offset on, good until the commands being recorded are submitted.
#[derive(Clone, Copy)]
pub struct BufferSlice {
    pub(super) buffer: vk::Buffer,
    pub(super) offset: u64,
}

impl Buffer {
    /// A buffer in the GPU's own memory, filled by `Commands::write`.
    pub fn new(gpu: &Rc<Gpu>, size: usize, usage: vk::BufferUsageFlags) -> Result<Self> {
        Self::in_memory(gpu, size, usage | vk::BufferUsageFlags::TRANSFER_DST, MemoryLocation::GpuOnly)
    }

    pub(super) fn in_memory(
        gpu: &Rc<Gpu>,
        size: usize,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<Self> {
        let info = vk::BufferCreateInfo::default().size(size.max(4) as u64).usage(usage);
        // SAFETY: the memory is allocated to the new buffer's own requirements, and is bound once.
        unsafe {
            let handle = Owned::new(gpu, gpu.raw.create_buffer(&info, None)?);
            let is_dedicated = location == MemoryLocation::GpuToCpu && size >= MIN_DEDICATED_BYTES;
            let scheme = match is_dedicated {
                true => AllocationScheme::DedicatedBuffer(handle.raw),
                false => AllocationScheme::GpuAllocatorManaged,
            };
            let requirements = gpu.raw.get_buffer_memory_requirements(handle.raw);
            let memory = DeviceMemory::new(gpu, requirements, location, true, scheme)?;
            gpu.raw.bind_buffer_memory(handle.raw, memory.allocation.memory(), memory.allocation.offset())?;
            Ok(Self { handle, memory, size })
        }
    }

    pub fn whole(&self) -> BufferSlice {
        BufferSlice { buffer: self.handle.raw, offset: 0 }
    }

    pub(super) fn mapped(&mut self) -> Result<&mut [u8]> {
        let bytes =
            self.memory.allocation.mapped_slice_mut().context("the buffer is not visible to the CPU")?;
        Ok(&mut bytes[..self.size])
    }
}

/// Memory that the CPU fills for one submission. It grows to what a frame needs, then stays.
pub(super) struct StreamBuffer {
    buffer: Buffer,
    used: usize,
}

impl StreamBuffer {
    const ALIGNMENT: usize = 16;

    pub fn new(gpu: &Rc<Gpu>, size: usize) -> Result<Self> {
        use vk::BufferUsageFlags as Usage;
        let usage = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC;
        Ok(Self { buffer: Buffer::in_memory(gpu, size, usage, MemoryLocation::CpuToGpu)?, used: 0 })
    }

    /// How many bytes more it can take without growing.
    pub fn free_bytes(&self) -> usize {
        self.buffer.size.saturating_sub(self.used)
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<BufferSlice> {
        if bytes.len() > self.free_bytes() {
            // Earlier slices stay good: the old buffer is freed only after this submission.
            *self = Self::new(&self.buffer.handle.gpu, (2 * self.buffer.size).max(bytes.len()))?;
        }
        let offset = self.used;
        self.buffer.mapped()?[offset..][..bytes.len()].copy_from_slice(bytes);
        self.used = (offset + bytes.len()).next_multiple_of(Self::ALIGNMENT);
        Ok(BufferSlice { offset: offset as u64, ..self.buffer.whole() })
    }

    /// Starts again from the beginning, once the GPU has finished with it.
    pub fn rewind(&mut self) {
        self.used = 0;
    }
}
