//! The GPUs that the system offers, what each can do, and the choice among them.

use std::ffi::CStr;

use anyhow::{Context, Result, ensure};
use ash::{khr, vk};

use super::instance::{Instance, NO_DRIVER};
use super::surface::Surface;

/// The side in pixels that we would like each texel of a shading-rate image to cover.
const SHADING_RATE_TILE: u32 = 16;

/// A GPU, or a software driver, that the system offers.
#[derive(Clone)]
pub struct Adapter {
    pub name: String,
    pub kind: vk::PhysicalDeviceType,
    /// The driver's version, in its maker's words.
    pub driver: String,
    /// What it lacks, if it cannot be used.
    pub lacks: Option<&'static str>,
    pub max_image_side: u32,
    /// Whether one pass can be trusted to draw several views.
    pub has_multiview: bool,
    pub has_block_compression: bool,
    /// The side in pixels of a shading-rate image's texel. `None` without such images, and without a headset to use them.
    pub shading_rate_tile: Option<u32>,
    pub raw: vk::PhysicalDevice,
    pub queue_family: u32,
    /// 1 where anisotropic filtering is not offered.
    pub(super) max_anisotropy: f32,
    /// To the surface that it was described with.
    pub can_present: bool,
    /// 0 where it keeps no time.
    pub(super) timestamp_period_ns: f32,
    /// Whether its occlusion queries are exact.
    pub(super) counts_samples: bool,
    /// Names the kind of pipeline cache that its driver reads.
    pub(super) pipeline_cache_id: u128,
    /// Of the largest heap of its own memory.
    pub memory_bytes: u64,
}

impl Adapter {
    pub fn all(instance: &Instance, surface: Option<&Surface>) -> Result<Vec<Self>> {
        let loader = super::instance::lock_loader();
        // SAFETY: a query on a live instance.
        let found = unsafe { instance.raw.enumerate_physical_devices() }.context(NO_DRIVER)?;
        drop(loader);
        Ok(found.into_iter().map(|raw| Self::describe(instance, raw, surface)).collect())
    }

    pub(super) fn describe(instance: &Instance, raw: vk::PhysicalDevice, surface: Option<&Surface>) -> Self {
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
        let is_new_enough = properties.api_version >= vk::API_VERSION_1_3;
        let needs = [
            (is_new_enough, "Vulkan 1.3"),
            (queue_family.is_some(), "a graphics queue"),
            (
                features.multi_draw_indirect & features.draw_indirect_first_instance == vk::TRUE,
                "indirect drawing",
            ),
            (features.depth_clamp == vk::TRUE, "depth clamping"),
            (features.dual_src_blend == vk::TRUE, "dual-source blending"),
        ];
        let (driver_id, driver) = if is_new_enough { driver_of(instance, raw) } else { Default::default() };
        let is_old_lavapipe = is_old_lavapipe(driver_id, &driver);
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
            driver,
            has_multiview: !is_old_lavapipe,
            has_block_compression: features.texture_compression_bc == vk::TRUE,
            shading_rate_tile: (is_new_enough && instance.runtime.is_some())
                .then(|| shading_rate_tile(instance, raw))
                .flatten(),
            pipeline_cache_id: u128::from_le_bytes(properties.pipeline_cache_uuid),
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

    pub fn kind_name(&self) -> &'static str {
        match self.kind {
            vk::PhysicalDeviceType::DISCRETE_GPU => "discrete",
            vk::PhysicalDeviceType::INTEGRATED_GPU => "integrated",
            vk::PhysicalDeviceType::CPU => "software",
            _ => "other",
        }
    }

    pub fn is_software(&self) -> bool {
        self.kind == vk::PhysicalDeviceType::CPU
    }
}

/// Before Mesa 25, lavapipe's anisotropic filter visits every texel under a pixel. That more than
/// doubles a frame's time, and one triangle seen edge on can take minutes. In 22.3 it also sends
/// clipped triangles to the wrong view of a multiview pass.
fn is_old_lavapipe(id: vk::DriverId, version: &str) -> bool {
    let release =
        version.strip_prefix("Mesa ").and_then(|version| version.split('.').next()?.parse::<u32>().ok());
    id == vk::DriverId::MESA_LLVMPIPE && release.is_none_or(|release| release < 25)
}

/// The driver's id and version. The device must have Vulkan 1.2.
fn driver_of(instance: &Instance, raw: vk::PhysicalDevice) -> (vk::DriverId, String) {
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
    // SAFETY: a query on a physical device of this instance, whose version has these structs.
    unsafe { instance.raw.get_physical_device_properties2(raw, &mut properties) };
    (driver.driver_id, driver.driver_info_as_c_str().unwrap_or_default().to_string_lossy().into_owned())
}

fn has_extension(instance: &Instance, raw: vk::PhysicalDevice, name: &CStr) -> bool {
    // SAFETY: a query on a physical device of this instance.
    let extensions = unsafe { instance.raw.enumerate_device_extension_properties(raw) }.unwrap_or_default();
    extensions.iter().any(|found| found.extension_name_as_c_str() == Ok(name))
}

/// What a driver that is not wholly Vulkan can do, or `None` for one that is.
pub(super) fn portability_features(
    instance: &Instance,
    raw: vk::PhysicalDevice,
) -> Option<vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>> {
    has_extension(instance, raw, khr::portability_subset::NAME).then(|| {
        let mut features = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        // SAFETY: a query on a physical device of this instance, which has the extension.
        unsafe {
            instance.raw.get_physical_device_features2(
                raw,
                &mut vk::PhysicalDeviceFeatures2::default().push_next(&mut features),
            )
        };
        features
    })
}

fn shading_rate_tile(instance: &Instance, raw: vk::PhysicalDevice) -> Option<u32> {
    let mut features = vk::PhysicalDeviceFragmentShadingRateFeaturesKHR::default();
    let mut limits = vk::PhysicalDeviceFragmentShadingRatePropertiesKHR::default();
    has_extension(instance, raw, khr::fragment_shading_rate::NAME).then_some(())?;
    // SAFETY: queries on a physical device of this instance. The extension's structs are asked for only if it is there.
    unsafe {
        instance.raw.get_physical_device_features2(
            raw,
            &mut vk::PhysicalDeviceFeatures2::default().push_next(&mut features),
        );
        instance.raw.get_physical_device_properties2(
            raw,
            &mut vk::PhysicalDeviceProperties2::default().push_next(&mut limits),
        );
    }
    let (least, most) = (
        limits.min_fragment_shading_rate_attachment_texel_size,
        limits.max_fragment_shading_rate_attachment_texel_size,
    );
    let tile = SHADING_RATE_TILE.min(most.width).min(most.height).max(least.width).max(least.height);
    (features.attachment_fragment_shading_rate == vk::TRUE && tile <= most.width.min(most.height))
        .then_some(tile)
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
            driver: String::new(),
            has_multiview: true,
            has_block_compression: true,
            shading_rate_tile: None,
            pipeline_cache_id: 0,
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
