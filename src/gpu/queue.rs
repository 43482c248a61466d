//! Submission, with two frames in flight.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk;

use super::buffer::StreamBuffer;
use super::owned::Owned;
use super::{Commands, Gpu};

const FRAMES_IN_FLIGHT: usize = 2;
/// Room for a frame's draws and a new atlas of light, so that neither allocates.
const INITIAL_STREAM_BYTES: usize = 5 << 20;

/// The device's queue. There is one for each [`Gpu`].
pub struct Queue {
    gpu: Rc<Gpu>,
    frames: [FrameInFlight; FRAMES_IN_FLIGHT],
}

/// What one submission needs for itself until the GPU has finished it.
struct FrameInFlight {
    pool: Owned<vk::CommandPool>,
    buffer: vk::CommandBuffer,
    done: Owned<vk::Fence>,
    /// The submission that `done` will signal.
    submission: Option<u64>,
    stream: StreamBuffer,
}

impl FrameInFlight {
    fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.adapter.queue_family);
        // SAFETY: plain creation; the command buffer is freed with its pool.
        unsafe {
            let pool = Owned::new(gpu, gpu.raw.create_command_pool(&info, None)?);
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool.raw).command_buffer_count(1);
            let buffer = gpu.raw.allocate_command_buffers(&info)?[0];
            let done = Owned::new(gpu, gpu.raw.create_fence(&Default::default(), None)?);
            Ok(Self {
                pool,
                buffer,
                done,
                submission: None,
                stream: StreamBuffer::new(gpu, INITIAL_STREAM_BYTES)?,
            })
        }
    }
}

impl Queue {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        Ok(Self { gpu: gpu.clone(), frames: [FrameInFlight::new(gpu)?, FrameInFlight::new(gpu)?] })
    }

    /// Records commands and submits them. `signal` comes from a swapchain that will present the result.
    pub fn submit<T>(
        &mut self,
        signal: Option<vk::Semaphore>,
        record: impl FnOnce(&mut Commands) -> Result<T>,
    ) -> Result<T> {
        let (gpu, device) = (&self.gpu, &self.gpu.raw);
        let number = gpu.submitted.get() + 1;
        let frame = &mut self.frames[number as usize % FRAMES_IN_FLIGHT];
        // SAFETY: the pool is reset, and the stream rewound, only once their last submission is done.
        unsafe {
            if let Some(earlier) = frame.submission.take() {
                device
                    .wait_for_fences(&[frame.done.raw], true, u64::MAX)
                    .context("the GPU stopped responding")?;
                device.reset_fences(&[frame.done.raw])?;
                gpu.run_deletions(earlier);
            }
            device.reset_command_pool(frame.pool.raw, vk::CommandPoolResetFlags::empty())?;
            let once =
                vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            device.begin_command_buffer(frame.buffer, &once)?;
        }
        frame.stream.rewind();
        // What was recorded before a failure is submitted too, so that images are as they remember.
        let result = record(&mut Commands { gpu, raw: frame.buffer, stream: &mut frame.stream });

        let buffers = [frame.buffer];
        let info = vk::SubmitInfo::default().command_buffers(&buffers).signal_semaphores(signal.as_slice());
        // SAFETY: every pass has ended, the fence is unsignalled, and only this thread uses the queue.
        unsafe {
            device.end_command_buffer(frame.buffer)?;
            device.queue_submit(gpu.queue, &[info], frame.done.raw).context("the GPU refused a frame")?;
        }
        gpu.submitted.set(number);
        frame.submission = Some(number);
        result
    }
}
