//! What each timed frame cost, and the figures that are made of them.

use std::time::Duration;

use serde_json::{Value, json};

use crate::render::DrawStats;

pub struct FrameCost {
    /// Until the device was idle.
    pub whole: Duration,
    /// Simulation, culling and recording.
    pub own: Duration,
    pub stats: DrawStats,
}

pub fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// There must be at least one.
pub fn summary(frames: &[FrameCost]) -> Value {
    let sorted = |time: fn(&FrameCost) -> Duration| {
        let mut times: Vec<_> = frames.iter().map(|frame| time(frame).as_secs_f64() * 1000.0).collect();
        times.sort_by(f64::total_cmp);
        times
    };
    let (whole, own) = (sorted(|frame| frame.whole), sorted(|frame| frame.own));
    let percentile =
        |times: &[f64], share: f64| rounded(times[(share * times.len() as f64).ceil() as usize - 1]);
    let mean = |times: &[f64]| rounded(times.iter().sum::<f64>() / times.len() as f64);
    let triangles = frames.iter().map(|frame| frame.stats.triangles);
    json!({
        "frame_ms_median": percentile(&whole, 0.5),
        "frame_ms_mean": mean(&whole),
        "frame_ms_p99": percentile(&whole, 0.99),
        "cpu_ms_mean": mean(&own),
        "cpu_ms_p99": percentile(&own, 0.99),
        "triangles_submitted_mean": triangles.clone().sum::<u64>() / frames.len() as u64,
        "triangles_submitted_max": triangles.max(),
        "draw_commands_max": frames.iter().map(|frame| frame.stats.draw_commands).max(),
        "frames": frames.len(),
    })
}

/// Known on Linux only.
pub fn peak_rss_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}
