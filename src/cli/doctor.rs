//! `roomwalk doctor`.

use anyhow::{Result, ensure};
use ash::vk::PhysicalDeviceType as Kind;

use crate::gpu::{Adapter, Gpu, Instance};
use crate::platform::{desktop, xr};

/// Fails only where nothing can be drawn: a display and a headset are each optional.
pub fn run() -> Result<()> {
    let vulkan = vulkan();
    let can_draw = vulkan.is_ok();
    let display = desktop::connect().map(|_| "a window can be opened".to_owned());
    let headset = xr::Runtime::connect().and_then(|runtime| runtime.describe());
    for (what, found) in [("Vulkan", vulkan), ("Display", display), ("OpenXR", headset)] {
        let (verdict, detail) =
            found.map_or_else(|error| ("missing", format!("{error:#}")), |detail| ("ok", detail));
        super::print(format_args!(
            "{what:<8} {verdict:<8} {}",
            detail.replace('\n', &format!("\n{:18}", ""))
        ))?;
    }
    ensure!(can_draw, "nothing can be drawn without Vulkan");
    Ok(())
}

fn vulkan() -> Result<String> {
    let instance = Instance::new(None, None)?;
    let adapters = Adapter::all(&instance, None)?;
    let gpu = Gpu::new(instance, None, None)?;
    let mut lines: Vec<_> = adapters
        .iter()
        .map(|adapter| {
            let kind = match adapter.kind {
                Kind::DISCRETE_GPU => "discrete",
                Kind::INTEGRATED_GPU => "integrated",
                Kind::CPU => "software",
                _ => "other",
            };
            let note = match adapter.lacks {
                Some(what) => format!(", lacks {what}"),
                None if adapter.raw == gpu.adapter.raw => ", chosen".into(),
                None => String::new(),
            };
            format!("{}: {kind}{note}", adapter.name)
        })
        .collect();
    if gpu.adapter.is_software() {
        lines
            .push("Software drawing is slow. If there is a graphics card, install its Vulkan driver.".into());
    }
    Ok(lines.join("\n"))
}
