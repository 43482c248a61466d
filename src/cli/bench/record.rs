//! What each timed frame cost, and the figures that are made of them.

use std::time::Duration;

use serde_json::{Value, json};

use crate::render::DrawStats;

/// The times and the draw counts of one frame.
pub struct FrameCost {
    /// The time from the frame's start until the device was idle.
    pub total: Duration,
    /// The time spent in simulation, culling and recording.
    pub cpu: Duration,
    pub stats: DrawStats,
}

pub fn rounded(value: f64) -> f64 {
    crate::math::rounded(value, 3)
}

/// The figures for some frames, of which there must be at least one.
pub fn summary(frames: &[FrameCost]) -> Value {
    let sorted = |time: fn(&FrameCost) -> Duration| {
        let mut times: Vec<_> = frames.iter().map(|frame| time(frame).as_secs_f64() * 1000.0).collect();
        times.sort_by(f64::total_cmp);
        times
    };
    let (total, cpu) = (sorted(|frame| frame.total), sorted(|frame| frame.cpu));
    let percentile =
        |times: &[f64], share: f64| rounded(times[(share * times.len() as f64).ceil() as usize - 1]);
    let mean = |times: &[f64]| rounded(times.iter().sum::<f64>() / times.len() as f64);
    let triangles = frames.iter().map(|frame| frame.stats.triangles);
    json!({
        "frame_ms_median": percentile(&total, 0.5),
        "frame_ms_mean": mean(&total),
        "frame_ms_p99": percentile(&total, 0.99),
        "cpu_ms_mean": mean(&cpu),
        "cpu_ms_p99": percentile(&cpu, 0.99),
        "triangles_submitted_mean": triangles.clone().sum::<u64>() / frames.len() as u64,
        "triangles_submitted_max": triangles.max(),
        "draw_commands_max": frames.iter().map(|frame| frame.stats.draw_commands).max(),
        "frames": frames.len(),
    })
}

/// The most memory that the process has had resident. It is known on Linux only.
pub fn peak_rss_mib() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}
