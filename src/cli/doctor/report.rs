//! The self-test of `roomwalk doctor --report`. It draws only the built-in house, and records no name, path or serial number.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use base64::Engine;
use image::{DynamicImage, ImageFormat, RgbImage};
use serde_json::{Value, json};

use crate::catalogue::Source;
use crate::cli::shot::camera;
use crate::document::OpenOptions;
use crate::gpu::{Adapter, Instance, validation};
use crate::import::ImportOptions;
use crate::math::{Pose, quantile};
use crate::platform::headless::{Headless, PixelValues};
use crate::platform::{GraphicsOptions, xr};
use crate::render_scene::{RenderScene, View};
use crate::sim::input::Input;
use crate::walkthrough::{StillCamera, Walkthrough, WalkthroughOptions};
use crate::{log, outputs};

const VERSION: u32 = 1;
const PICTURE_SIZE: [u32; 2] = [640, 360];
const BENCHMARK_SIZE: [u32; 2] = [1280, 720];
/// Two ways of drawing one view agree if their levels, out of 255, differ by less than this on average.
const MAX_DIFFERENCE: f64 = 4.0;
/// A picture whose levels are nearer than this to their mean, on average, is blank.
const MIN_CONTRAST: f64 = 8.0;

/// A part that fails is recorded as its error, and the rest still run.
pub fn make(gpu: Option<&str>, has_display: bool) -> Value {
    let part = |name: &str, run: &dyn Fn() -> Result<Value>| {
        log::say(format_args!("testing {name}"));
        run().unwrap_or_else(|error| json!({"error": format!("{error:#}")}))
    };
    let options = |samples| GraphicsOptions { gpu: gpu.map(Into::into), samples, render_scale: None };
    json!({
        "roomwalk_report": VERSION,
        "roomwalk": env!("CARGO_PKG_VERSION"),
        "system": {
            "os": std::env::consts::OS,
            "architecture": std::env::consts::ARCH,
            "threads": std::thread::available_parallelism().map_or(1, usize::from),
            "has_display": has_display,
        },
        "gpus": part("Vulkan", &gpus),
        "openxr": part("OpenXR", &xr::facts),
        "benchmark": part("the speed", &|| benchmark(&options(None))),
        "pictures": part("the pictures", &|| pictures(&options)),
        "validation_messages": validation::is_wanted().then(validation::message_count),
    })
}

fn gpus() -> Result<Value> {
    let describe = |adapter: &Adapter| {
        json!({
            "name": adapter.name,
            "kind": adapter.kind_name(),
            "driver": adapter.driver,
            "lacks": adapter.lacks,
            "memory_mib": adapter.memory_bytes >> 20,
            "multiview": adapter.has_multiview,
            "block_compression": adapter.has_block_compression,
        })
    };
    Ok(Adapter::all(&*Instance::new(None, None)?, None)?.iter().map(describe).collect())
}

/// The house with its light, and the views of its own benchmark.
fn house() -> Result<(Walkthrough, Vec<Pose>)> {
    let source = Source::new(Path::new("house"), ImportOptions::default());
    let mut walkthrough = Walkthrough::open(
        &source,
        WalkthroughOptions {
            opening: OpenOptions { is_drawn: true, ..OpenOptions::default() },
            ..WalkthroughOptions::default()
        },
    )?;
    let (building, views) =
        (&walkthrough.world().scene.building, source.views()?.context("the house has no views")?.views);
    let poses: Vec<_> =
        views.iter().map(|view| camera(building, view.eye, view.target)).collect::<Result<_>>()?;
    scene_from(&mut walkthrough, poses[0]);
    walkthrough.wait_for_light()?;
    Ok((walkthrough, poses))
}

fn scene_from(walkthrough: &mut Walkthrough, pose: Pose) -> RenderScene {
    let still = StillCamera { pose, light_focus: walkthrough.visitor().eye.translation };
    walkthrough.presentation.still_camera = Some(still);
    walkthrough.render_scene(&Input::default())
}

/// One frame from each view, after a first to warm up.
fn benchmark(options: &GraphicsOptions) -> Result<Value> {
    let ((mut walkthrough, poses), mut headless) =
        (house()?, Headless::new(options, BENCHMARK_SIZE, 1, PixelValues::Display)?);
    let mut milliseconds = Vec::new();
    for &pose in poses[..1].iter().chain(&poses) {
        let (scene, began) = (scene_from(&mut walkthrough, pose), Instant::now());
        headless.draw(&[View::symmetric(pose, View::FOV_Y, BENCHMARK_SIZE)], &scene)?;
        milliseconds.push(began.elapsed().as_secs_f32() * 1000.0);
    }
    let at = |share| quantile(milliseconds[1..].iter().copied(), share);
    Ok(json!({
        "gpu": headless.gpu.adapter.name,
        "size": BENCHMARK_SIZE,
        "msaa": headless.renderer.samples,
        "frames": poses.len(),
        "first_frame_ms": milliseconds[0],
        "median_ms": at(0.5),
        "p90_ms": at(0.9),
    }))
}

/// One view, drawn in each way that takes another path through the driver. They should all look alike.
fn pictures(options: &dyn Fn(Option<u32>) -> GraphicsOptions) -> Result<Value> {
    let (mut walkthrough, poses) = house()?;
    let (scene, view) =
        (scene_from(&mut walkthrough, poses[0]), View::symmetric(poses[0], View::FOV_Y, PICTURE_SIZE));
    let (mut plain, mut results) = (None, Vec::new());
    for (name, samples, views, is_compressed) in [
        ("plain", 1, 1, false),
        ("msaa", 4, 1, false),
        ("both eyes", 4, 2, false),
        ("compressed textures", 1, 1, true),
    ] {
        let mut headless = Headless::new(&options(Some(samples)), PICTURE_SIZE, views, PixelValues::Display)?;
        if is_compressed {
            headless.renderer.compress_all_textures();
        }
        headless.draw(&vec![view; views as usize], &scene)?;
        let picture = headless.picture()?.into_rgb8();
        let plain: &RgbImage = plain.get_or_insert_with(|| picture.clone());
        let level = mean(picture.iter().map(|&level| level.into()));
        let contrast = mean(picture.iter().map(|&own| (f64::from(own) - level).abs()));
        let differences = picture.enumerate_pixels().flat_map(|(x, y, pixel)| {
            pixel
                .0
                .into_iter()
                .zip(plain.get_pixel(x % plain.width(), y).0)
                .map(|(a, b)| f64::from(a.abs_diff(b)))
        });
        let difference = mean(differences);
        let jpeg = outputs::encode_picture(&DynamicImage::from(picture), ImageFormat::Jpeg)?;
        results.push(json!({
            "name": name,
            "passed": contrast > MIN_CONTRAST && difference < MAX_DIFFERENCE,
            "mean_level": level,
            "difference_from_plain": difference,
            "picture": format!("data:image/jpeg;base64,{}", base64::prelude::BASE64_STANDARD.encode(jpeg)),
        }));
    }
    Ok(results.into())
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
