//! What a runtime and its headset say of themselves, for a report.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use serde_json::{Value, json};

use super::{Headset, Runtime, VIEWS};
use crate::gpu::{Gpu, Instance};

/// Gathering the facts makes a session as a visit would, and draws nothing.
pub fn facts() -> Result<Value> {
    let runtime = Rc::new(Runtime::connect()?);
    let views = runtime.instance.enumerate_view_configuration_views(runtime.system, VIEWS)?;
    let sizes =
        views.iter().map(|view| [view.recommended_image_rect_width, view.recommended_image_rect_height]);
    let offered = runtime.instance.entry().enumerate_extensions()?;
    let names = offered
        .names()
        .into_iter()
        .map(|name| String::from_utf8_lossy(name).trim_end_matches('\0').to_owned());
    Ok(json!({
        "runtime": runtime.describe()?,
        "extensions": Vec::from_iter(names),
        "eye_sizes": Vec::from_iter(sizes),
        "session": session_facts(&runtime).unwrap_or_else(|error| json!({"error": format!("{error:#}")})),
    }))
}

fn session_facts(runtime: &Rc<Runtime>) -> Result<Value> {
    let gpu = Gpu::new(Instance::new(None, Some(runtime.clone()))?, None, None)?;
    let headset = Headset::new(runtime, &gpu, 1.0)?;
    let (formats, spaces) =
        (headset.session.enumerate_swapchain_formats()?, headset.session.enumerate_reference_spaces()?);
    Ok(json!({
        "gpu": gpu.adapter.name,
        "formats": Vec::from_iter(formats.into_iter().map(|format| format!("{:?}", vk::Format::from_raw(format as i32)))),
        "spaces": Vec::from_iter(spaces.iter().map(|space| format!("{space:?}"))),
        "tracks_hands": headset.bare_hands.iter().all(Option::is_some),
        "foveation": gpu.adapter.shading_rate_tile.is_some(),
    }))
}
