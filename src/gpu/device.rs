//! The logical device: its queue, its memory, and the objects that wait to be freed.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use ash::{khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::adapter::{Adapter, portability_features};
use super::instance::Instance;
use super::pipeline_cache::PipelineCache;
use super::surface::Surface;

/// The sizes of the blocks that allocations are cut from: in the GPU's own memory, and in memory that the CPU sees.
const DEVICE_BLOCK_BYTES: u64 = 32 << 20;
/// No power of two, since three textures with their mip levels just overflow one, and would leave a third of it empty.
const HOST_BLOCK_BYTES: u64 = 12 << 20;

/// Frees one dropped object.
type Destructor = Box<dyn FnOnce(&Gpu)>;

/// A logical device, with its one queue and its memory.
pub struct Gpu {
    pub adapter: Adapter,
    pub(super) raw: ash::Device,
    pub(super) queue: vk::Queue,
    /// `None` only while the device is being made or destroyed.
    pub(super) allocator: RefCell<Option<Allocator>>,
    /// How many submissions have been made.
    pub(super) submitted: Cell<u64>,
    /// How many of those are known to have finished.
    pub(super) finished: Cell<u64>,
    pub(super) pipeline_cache: PipelineCache,
    /// How many times memory has been allocated.
    pub allocations: Cell<u64>,
    pub pipelines_built: Cell<u64>,
    /// All that has been copied to buffers and images. What a frame streams for its own draws does not count.
    pub uploaded_bytes: Cell<u64>,
    /// Dropped objects, each with the last submission that may use it.
    deletion_queue: RefCell<VecDeque<(u64, Destructor)>>,
    pub(super) instance: Rc<Instance>,
}

impl Gpu {
    /// A VR runtime's choice of GPU comes before `wanted`.
    pub fn new(instance: Rc<Instance>, surface: Option<&Surface>, wanted: Option<&str>) -> Result<Rc<Self>> {
        let adapter = match &instance.runtime {
            Some(runtime) => {
                Adapter::describe(&instance, runtime.physical_device(instance.raw.handle())?, surface)
            }
            None => Adapter::choose(&Adapter::all(&instance, surface)?, wanted)?.clone(),
        };
        if let Some(what) = adapter.lacks {
            bail!("{} lacks {what}. Update its driver, or choose another with --gpu", adapter.name);
        }
        let raw = create_device(&instance, &adapter)?;
        // SAFETY: the device was made with this one queue.
        let queue = unsafe { raw.get_device_queue(adapter.queue_family, 0) };

        let gpu = Self {
            pipeline_cache: PipelineCache::load(&raw, &adapter),
            finished: Cell::new(0),
            adapter,
            raw,
            queue,
            allocator: RefCell::default(),
            submitted: Cell::new(0),
            allocations: Cell::new(0),
            pipelines_built: Cell::new(0),
            uploaded_bytes: Cell::new(0),
            deletion_queue: RefCell::default(),
            instance,
        };
        gpu.allocator.replace(Some(Allocator::new(&AllocatorCreateDesc {
            instance: gpu.instance.raw.clone(),
            device: gpu.raw.clone(),
            physical_device: gpu.adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(DEVICE_BLOCK_BYTES, HOST_BLOCK_BYTES),
        })?));
        Ok(Rc::new(gpu))
    }

    pub fn headless(wanted: Option<&str>) -> Result<Rc<Self>> {
        Self::new(Instance::new(None, None)?, None, wanted)
    }

    /// The handles that an OpenXR session is bound to.
    pub fn handles(&self) -> (vk::Instance, vk::Device) {
        (self.instance.raw.handle(), self.raw.handle())
    }

    /// Waits for all submitted work, and frees what only that work was using.
    pub fn wait_idle(&self) -> Result<()> {
        // SAFETY: the queue is used from this thread only.
        unsafe { self.raw.device_wait_idle() }.context("the GPU stopped responding")?;
        self.run_deletions(self.submitted.get());
        Ok(())
    }

    /// Waits, then frees everything that has been dropped. Nothing may be half recorded.
    pub fn flush(&self) {
        // A lost device has no work in flight either.
        self.wait_idle().ok();
        self.run_deletions(u64::MAX);
    }

    /// The submission being recorded may use the object too, so that is the one to wait for.
    pub(super) fn delete_later(&self, destructor: Destructor) {
        self.deletion_queue.borrow_mut().push_back((self.submitted.get() + 1, destructor));
    }

    /// Frees what no submission after `finished` can use.
    pub(super) fn run_deletions(&self, finished: u64) {
        self.finished.set(finished.min(self.submitted.get()));
        let mut queue = self.deletion_queue.borrow_mut();
        while let Some((_, destructor)) = queue.pop_front_if(|(last_use, _)| *last_use <= finished) {
            destructor(self);
        }
    }

    pub fn allocated_bytes(&self) -> u64 {
        self.allocator
            .borrow()
            .as_ref()
            .map_or(0, |allocator| allocator.generate_report().total_allocated_bytes)
    }
}

/// Whether an error means that the device or its window's surface has gone, as after a driver's reset or a sleep.
/// A new device may then work.
pub fn is_lost(error: &anyhow::Error) -> bool {
    matches!(
        error.downcast_ref(),
        Some(&(vk::Result::ERROR_DEVICE_LOST | vk::Result::ERROR_SURFACE_LOST_KHR))
    )
}

impl Drop for Gpu {
    fn drop(&mut self) {
        self.flush();
        self.allocator.take();
        self.pipeline_cache.save_and_destroy(&self.raw);
        // SAFETY: every object holds an `Rc` of the device, so all were dropped, and freed just above.
        unsafe { self.raw.destroy_device(None) };
    }
}

fn create_device(instance: &Instance, adapter: &Adapter) -> Result<ash::Device> {
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(adapter.queue_family)
        .queue_priorities(&[1.0])];
    let has_shading_rates = adapter.shading_rate_tile.is_some();
    let mut portability = portability_features(instance, adapter.raw);
    let wanted = [
        (adapter.can_present, khr::swapchain::NAME),
        (has_shading_rates, khr::fragment_shading_rate::NAME),
        (portability.is_some(), khr::portability_subset::NAME),
    ];
    let extensions: Vec<_> =
        wanted.iter().filter(|(is_wanted, _)| *is_wanted).map(|(_, name)| name.as_ptr()).collect();
    let features = vk::PhysicalDeviceFeatures::default()
        .multi_draw_indirect(true)
        .draw_indirect_first_instance(true)
        .depth_clamp(true)
        .dual_src_blend(true)
        .texture_compression_bc(adapter.has_block_compression)
        .occlusion_query_precise(adapter.counts_samples)
        .sampler_anisotropy(adapter.max_anisotropy > 1.0);
    let mut multiview = vk::PhysicalDeviceMultiviewFeatures::default().multiview(true);
    let mut newer =
        vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
    // Several OpenXR runtimes use timeline semaphores on our device, and do not turn them on.
    let mut timelines = vk::PhysicalDeviceTimelineSemaphoreFeatures::default().timeline_semaphore(true);
    let mut shading_rates = vk::PhysicalDeviceFragmentShadingRateFeaturesKHR::default()
        .pipeline_fragment_shading_rate(true)
        .attachment_fragment_shading_rate(true);
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features)
        .push_next(&mut multiview)
        .push_next(&mut timelines)
        .push_next(&mut newer);
    if has_shading_rates {
        info = info.push_next(&mut shading_rates);
    }
    if let Some(features) = &mut portability {
        info = info.push_next(features);
    }
    let _loader = super::instance::lock_loader();
    // SAFETY: `Adapter::describe` found these features, and a runtime returns a live device of this instance.
    unsafe {
        Ok(match &instance.runtime {
            Some(runtime) => ash::Device::load(
                instance.raw.fp_v1_0(),
                runtime.create_device(&instance.entry, adapter.raw, &info)?,
            ),
            None => instance.raw.create_device(adapter.raw, &info, None)?,
        })
    }
}
