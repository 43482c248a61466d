//! `roomwalk bench`. The method is in `docs/performance.md`.

use std::f32::consts::TAU;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use glam::Vec3;
use serde_json::json;

use super::arguments::Bench;
use super::shot::camera;
use crate::catalogue::{CameraPath, read_json};
use crate::light::Daylight;
use crate::math::Pose;
use crate::platform::headless::{Headless, Values};
use crate::scene::Scene;
use crate::sim::EYE_HEIGHT;
use crate::snapshot::{Snapshot, View};

const FRAMES_A_VIEW: usize = 3;
const EYES_APART: f32 = 0.064;

pub fn run(arguments: &Bench) -> Result<()> {
    let started = Instant::now();
    let source = arguments.scene.source();
    let path = arguments.path.as_deref().map_or_else(|| source.views(), |path| read_json(path).map(Some))?;
    let scene = Arc::new(super::load(&source)?.scene);
    let size = arguments.picture.size;
    let eyes: &[f32] = if arguments.stereo { &[-EYES_APART / 2.0, EYES_APART / 2.0] } else { &[0.0] };
    let (poses, fov) = cameras(&scene, path)?;
    let views_from = |pose: &Pose| -> Vec<View> {
        eyes.iter()
            .map(|&x| View::symmetric(pose.prepend_translation(Vec3::X * x), fov.to_radians(), size))
            .collect()
    };
    let lap: Vec<_> = poses
        .iter()
        .map(|pose| (views_from(pose), Snapshot::of(&scene, pose.translation, Daylight::morning())))
        .collect();

    let mut headless = Headless::new(&arguments.drawing.options(), size, eyes.len() as u32, Values::Display)?;
    headless.draw(&lap[0].0, &lap[0].1)?;
    let first_frame = started.elapsed();
    for (views, snapshot) in &lap {
        headless.draw(views, snapshot)?;
    }
    let (mut times, mut triangles, mut draw_commands) = (Vec::new(), 0, 0);
    for (views, snapshot) in lap.iter().flat_map(|stop| [stop; FRAMES_A_VIEW]) {
        let frame = Instant::now();
        let stats = headless.draw(views, snapshot)?;
        times.push(frame.elapsed().as_secs_f64() * 1000.0);
        triangles += stats.triangles;
        draw_commands = draw_commands.max(stats.draw_commands);
    }
    let peak_rss = peak_rss_mib();

    if let Some(folder) = &arguments.shots {
        for (i, (views, snapshot)) in lap.iter().enumerate() {
            headless.draw(views, snapshot)?;
            super::save(&headless.picture()?, &folder.join(format!("{i:03}.png")))?;
        }
    }
    times.sort_by(f64::total_cmp);
    let rounded = |value: f64| (value * 1000.0).round() / 1000.0;
    let percentile = |share: f64| rounded(times[(share * times.len() as f64).ceil() as usize - 1]);
    super::print(json!({
        "first_frame_s": rounded(first_frame.as_secs_f64()),
        "frame_ms_median": percentile(0.5),
        "frame_ms_mean": rounded(times.iter().sum::<f64>() / times.len() as f64),
        "frame_ms_p99": percentile(0.99),
        "peak_rss_mib": peak_rss,
        "gpu_memory_mib": headless.gpu.allocated_bytes() >> 20,
        "triangles_submitted_mean": triangles / times.len() as u64,
        "draw_commands_max": draw_commands,
        "frames": times.len(),
        "size": size,
        "stereo": arguments.stereo,
        "msaa": headless.renderer.samples,
        "gpu": headless.gpu.adapter.name,
    }))
}

/// The path's cameras, or else a turn on the spot at the start; and their field of view.
fn cameras(scene: &Scene, path: Option<CameraPath>) -> Result<(Vec<Pose>, f32)> {
    let fov = path.as_ref().and_then(|path| path.fov_y_degrees).unwrap_or(60.0);
    ensure!((1.0..=170.0).contains(&fov), "the path's fov_y_degrees is {fov}, and must be 1 to 170");
    let turned = |eighth| {
        Pose::new(
            scene.start.feet + Vec3::Y * EYE_HEIGHT,
            Vec3::Y * (scene.start.yaw + TAU * eighth as f32 / 8.0),
        )
    };
    let poses: Vec<_> = match path {
        Some(path) => {
            path.views.iter().map(|view| camera(scene, view.eye, view.target)).collect::<Result<_>>()?
        }
        None => (0..8).map(turned).collect(),
    };
    ensure!(!poses.is_empty(), "the path has no views");
    Ok((poses, fov))
}

/// Known on Linux only.
fn peak_rss_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}
