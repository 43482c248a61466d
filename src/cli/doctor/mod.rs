//! `roomwalk doctor`.

mod report;

use anyhow::{Result, ensure};

use super::arguments::DoctorArguments;
use crate::gpu::{Adapter, Gpu, Instance};
use crate::outputs::destination::Inputs;
use crate::platform::{desktop, xr};
use crate::{log, store};

/// Fails only where nothing can be drawn: a display and a headset are each optional.
pub fn run(arguments: &DoctorArguments) -> Result<()> {
    arguments.report.iter().try_for_each(|path| Inputs::default().check_output(path))?;
    let vulkan = vulkan(arguments.gpu.as_deref());
    let can_draw = vulkan.is_ok();
    let display = desktop::connect().map(|_| "a window can be opened".to_owned());
    let has_display = display.is_ok();
    let headset = xr::Runtime::connect().and_then(|runtime| runtime.describe());
    for (what, found) in [("Vulkan", vulkan), ("Display", display), ("OpenXR", headset)] {
        let (verdict, detail) =
            found.map_or_else(|error| ("missing", format!("{error:#}")), |detail| ("ok", detail));
        super::print(format_args!(
            "{what:<8} {verdict:<8} {}",
            detail.replace('\n', &format!("\n{:18}", ""))
        ))?;
    }
    let log = log::path(&store::folder(dirs::data_dir));
    super::print(format_args!(
        "Log      {:<8} {}",
        if log.is_file() { "kept" } else { "none yet" },
        log.display()
    ))?;
    if let Some(path) = &arguments.report {
        let report = report::make(arguments.gpu.as_deref(), has_display);
        store::replace(path, format!("{report:#}\n").as_bytes())?;
        super::print(format_args!("Report   written  {}", path.display()))?;
    }
    ensure!(can_draw, "nothing can be drawn without Vulkan");
    Ok(())
}

fn vulkan(wanted: Option<&str>) -> Result<String> {
    let instance = Instance::new(None, None)?;
    let adapters = Adapter::all(&instance, None)?;
    let gpu = Gpu::new(instance, None, wanted)?;
    let mut lines: Vec<_> = adapters
        .iter()
        .map(|adapter| {
            let note = match adapter.lacks {
                Some(what) => format!(", lacks {what}"),
                None if adapter.raw == gpu.adapter.raw => ", chosen".into(),
                None => String::new(),
            };
            format!("{}: {}{note}", adapter.name, adapter.kind_name())
        })
        .collect();
    if gpu.adapter.is_software() {
        lines
            .push("Software drawing is slow. If there is a graphics card, install its Vulkan driver.".into());
    }
    Ok(lines.join("\n"))
}
