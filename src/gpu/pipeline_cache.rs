//! The driver's compiled pipelines, kept on disk from one run to the next.

use ash::vk;

use super::adapter::Adapter;
use crate::disk_cache::DiskCache;

const MAX_BYTES: u64 = 64 << 20;

/// A Vulkan pipeline cache. If it cannot be made, its handle is null, which Vulkan takes for none.
pub(super) struct PipelineCache {
    pub raw: vk::PipelineCache,
    key: u128,
    loaded_bytes: usize,
}

fn disk_cache() -> DiskCache {
    DiskCache::usual("pipelines", MAX_BYTES)
}

impl PipelineCache {
    pub fn load(device: &ash::Device, adapter: &Adapter) -> Self {
        let key = xxhash_rust::xxh3::xxh3_128(
            format!("{} {} {}", adapter.name, adapter.driver, adapter.pipeline_cache_id).as_bytes(),
        );
        let data = disk_cache().load(key).unwrap_or_default();
        // SAFETY: the key and the checksum show that this very driver wrote the data.
        let made = unsafe {
            device.create_pipeline_cache(&vk::PipelineCacheCreateInfo::default().initial_data(&data), None)
        };
        Self { raw: made.unwrap_or_default(), key, loaded_bytes: data.len() }
    }

    /// `device` is the one that it was loaded for.
    pub fn save_and_destroy(&mut self, device: &ash::Device) {
        let raw = std::mem::take(&mut self.raw);
        if raw == vk::PipelineCache::null() {
            return;
        }
        // SAFETY: it is of this device, no pipeline is being built, and the handle was taken, so it is destroyed once.
        let data = unsafe {
            let data = device.get_pipeline_cache_data(raw);
            device.destroy_pipeline_cache(raw, None);
            data
        };
        if let Some(data) = data.ok().filter(|data| data.len() != self.loaded_bytes) {
            disk_cache().save(self.key, &data);
        }
    }
}
