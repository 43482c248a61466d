//! Choosing a GPU, and the logical device made on it.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use ash::{khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};

use super::instance::{Instance, NO_DRIVER};

use super::surface::Surface;

/// The sizes of the blocks that allocations are cut from: in the GPU's own memory, and in memory that the CPU sees.
const DEVICE_BLOCK_BYTES: u64 = 32 << 20;
const HOST_BLOCK_BYTES: u64 = 8 << 20;

/// Frees one dropped object.
type Destructor = Box<dyn FnOnce(&Gpu)>;

/// A GPU, or a software driver, that the system offers.
#[derive(Clone)]
pub struct Adapter {
    pub name: String,
    pub kind: vk::PhysicalDeviceType,
    /// What it lacks, if it cannot be used.
    pub lacks: Option<&'static str>,
    pub max_image_side: u32,
    /// Whether one pass can be trusted to draw several views.
    pub has_multiview: bool,
    pub raw: vk::PhysicalDevice,
    pub queue_family: u32,
    /// 1 where anisotropic filtering is not offered.
    pub(super) max_anisotropy: f32,
    /// To the surface that it was described with.
    pub(super) can_present: bool,
    /// 0 where it keeps no time.
    pub(super) timestamp_period_ns: f32,
    /// Whether its occlusion queries are exact.
    pub(super) counts_samples: bool,
    /// Of its own memory.
    pub memory_bytes: u64,
}

impl Adapter {
    pub fn all(instance: &Instance, surface: Option<&Surface>) -> Result<Vec<Self>> {
        // SAFETY: a query on a live instance.
        let found = unsafe { instance.raw.enumerate_physical_devices() }.context(NO_DRIVER)?;
        Ok(found.into_iter().map(|raw| Self::describe(instance, raw, surface)).collect())
    }

    fn describe(instance: &Instance, raw: vk::PhysicalDevice, surface: Option<&Surface>) -> Self {
        // SAFETY: queries on a physical device of this instance.
        let (properties, features, families, memory) = unsafe {
            (
                instance.raw.get_physical_device_properties(raw),
                instance.raw.get_physical_device_features(raw),
                instance.raw.get_physical_device_queue_family_properties(raw),
                instance.raw.get_physical_device_memory_properties(raw),
            )
        };
        let drawing = (0..families.len() as u32)
            .filter(|&i| families[i as usize].queue_flags.contains(vk::QueueFlags::GRAPHICS));
        let presenting =
            drawing.clone().find(|&family| surface.is_some_and(|surface| surface.accepts(raw, family)));
        let queue_family = presenting.or(drawing.min());
        let needs = [
            (properties.api_version >= vk::API_VERSION_1_3, "Vulkan 1.3"),
            (queue_family.is_some(), "a graphics queue"),
            (
                features.multi_draw_indirect & features.draw_indirect_first_instance == vk::TRUE,
                "indirect drawing",
            ),
            (features.depth_clamp == vk::TRUE, "depth clamping"),
        ];
        let is_old_lavapipe = properties.api_version >= vk::API_VERSION_1_3 && is_old_lavapipe(instance, raw);
        let anisotropic = features.sampler_anisotropy == vk::TRUE && !is_old_lavapipe;
        let keeps_time =
            queue_family.is_some_and(|family| families[family as usize].timestamp_valid_bits > 0);
        let own_heaps = memory
            .memory_heaps_as_slice()
            .iter()
            .filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
        Self {
            name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
            kind: properties.device_type,
            lacks: needs.into_iter().find(|(met, _)| !met).map(|(_, what)| what),
            has_multiview: !is_old_lavapipe,
            max_image_side: properties.limits.max_image_dimension2_d,
            raw,
            queue_family: queue_family.unwrap_or(0),
            max_anisotropy: if anisotropic { properties.limits.max_sampler_anisotropy } else { 1.0 },
            can_present: presenting.is_some(),
            timestamp_period_ns: if keeps_time { properties.limits.timestamp_period } else { 0.0 },
            counts_samples: features.occlusion_query_precise == vk::TRUE,
            memory_bytes: own_heaps.map(|heap| heap.size).max().unwrap_or(0),
        }
    }

    /// The first whose name contains `wanted`, or else the fastest kind that can be used.
    pub fn choose<'a>(adapters: &'a [Self], wanted: Option<&str>) -> Result<&'a Self> {
        ensure!(!adapters.is_empty(), NO_DRIVER);
        let matches =
            |adapter: &&Self| adapter.name.to_lowercase().contains(&wanted.unwrap_or("").to_lowercase());
        let order = |adapter: &&Self| {
            use vk::PhysicalDeviceType as Kind;
            let kinds = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU, Kind::OTHER];
            let speed = kinds.iter().position(|&kind| kind == adapter.kind).unwrap_or(kinds.len());
            (adapter.lacks.is_some(), !adapter.can_present, speed)
        };
        adapters.iter().filter(matches).min_by_key(order).with_context(|| {
            let names: Vec<_> = adapters.iter().map(|adapter| adapter.name.as_str()).collect();
            format!("no GPU has {:?} in its name. There is: {}", wanted.unwrap_or(""), names.join("; "))
        })
    }

    pub fn is_software(&self) -> bool {
        self.kind == vk::PhysicalDeviceType::CPU
    }
}

/// A logical device, with its one queue and its memory.
pub struct Gpu {
    pub adapter: Adapter,
    pub(super) raw: ash::Device,
    pub(super) queue: vk::Queue,
    /// `None` only while the device is being made or destroyed.
    pub(super) allocator: RefCell<Option<Allocator>>,
    /// How many submissions have been made.
    pub(super) submitted: Cell<u64>,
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

impl Drop for Gpu {
    fn drop(&mut self) {
        self.flush();
        self.allocator.take();
        // SAFETY: every object holds an `Rc` of the device, so all were dropped, and freed just above.
        unsafe { self.raw.destroy_device(None) };
    }
}

/// Before Mesa 25, lavapipe's anisotropic filter visits every texel under a pixel. That more than
/// doubles a frame's time, and one triangle seen edge on can take minutes. In 22.3 it also sends
/// clipped triangles to the wrong view of a multiview pass.
fn is_old_lavapipe(instance: &Instance, raw: vk::PhysicalDevice) -> bool {
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
    // SAFETY: a query on a physical device of this instance, whose version has these structs.
    unsafe { instance.raw.get_physical_device_properties2(raw, &mut properties) };
    let info = driver.driver_info_as_c_str().unwrap_or_default().to_string_lossy();
    let release =
        info.strip_prefix("Mesa ").and_then(|version| version.split('.').next()?.parse::<u32>().ok());
    driver.driver_id == vk::DriverId::MESA_LLVMPIPE && release.is_none_or(|release| release < 25)
}

fn create_device(instance: &Instance, adapter: &Adapter) -> Result<ash::Device> {
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(adapter.queue_family)
        .queue_priorities(&[1.0])];
    let extensions = if adapter.can_present { vec![khr::swapchain::NAME.as_ptr()] } else { Vec::new() };
    let features = vk::PhysicalDeviceFeatures::default()
        .multi_draw_indirect(true)
        .draw_indirect_first_instance(true)
        .depth_clamp(true)
        .occlusion_query_precise(adapter.counts_samples)
        .sampler_anisotropy(adapter.max_anisotropy > 1.0);
    let mut multiview = vk::PhysicalDeviceMultiviewFeatures::default().multiview(true);
    let mut newer =
        vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).synchronization2(true);
    let info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features)
        .push_next(&mut multiview)
        .push_next(&mut newer);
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

#[cfg(test)]
mod tests {
    use vk::PhysicalDeviceType as Kind;

    use super::*;

    fn adapter(name: &str, kind: Kind, lacks: Option<&'static str>) -> Adapter {
        let (name, raw) = (name.to_owned(), vk::PhysicalDevice::null());
        Adapter {
            name,
            kind,
            lacks,
            max_image_side: 4096,
            has_multiview: true,
            raw,
            queue_family: 0,
            max_anisotropy: 1.0,
            can_present: true,
            timestamp_period_ns: 1.0,
            counts_samples: true,
            memory_bytes: 1 << 30,
        }
    }

    #[test]
    fn a_usable_discrete_gpu_is_preferred_and_a_name_overrides() {
        let adapters = [
            adapter("llvmpipe", Kind::CPU, None),
            adapter("Old card", Kind::DISCRETE_GPU, Some("Vulkan 1.3")),
            adapter("Intel Iris", Kind::INTEGRATED_GPU, None),
            adapter("Radeon", Kind::DISCRETE_GPU, None),
        ];
        let chosen =
            |among: &[Adapter], wanted| Adapter::choose(among, wanted).map(|found| found.name.clone());
        assert_eq!(chosen(&adapters, None).unwrap(), "Radeon");
        assert_eq!(chosen(&adapters[..3], None).unwrap(), "Intel Iris");
        assert_eq!(chosen(&adapters, Some("intel")).unwrap(), "Intel Iris");
        assert!(chosen(&adapters, Some("voodoo")).unwrap_err().to_string().contains("llvmpipe; Old card"));
    }
}
