//! The card of frame times.

use std::time::Duration;

use egui::{Grid, RichText, Ui, vec2};

use super::theme::{self, MUTED_TEXT};
use crate::render::{DrawStats, GpuTimings, PASSES};

/// What a frame cost.
#[derive(Clone, Copy, Default)]
pub struct FrameStats {
    /// The time from one frame to the next.
    pub frame: Duration,
    pub simulation: Duration,
    /// The time spent culling and recording commands.
    pub recording: Duration,
    pub gpu: Option<GpuTimings>,
    pub draws: DrawStats,
    /// The render scale.
    pub scale: f32,
    /// The time that the render scale allows for a frame, in seconds.
    pub budget: f32,
    /// Whether the headset's hidden area was left undrawn.
    pub is_masked: bool,
    /// Whether the runtime was given the depth buffer.
    pub has_depth: bool,
}

pub fn show(ui: &mut Ui, stats: &FrameStats) {
    let ms = |ms: f64| format!("{ms:.1} ms");
    let time = |time: Duration| ms(time.as_secs_f64() * 1000.0);
    let mut rows = vec![
        ("Frame".to_owned(), time(stats.frame)),
        ("Simulation".into(), time(stats.simulation)),
        ("Culling, recording".into(), time(stats.recording)),
        ("GPU".into(), stats.gpu.map_or("unknown".into(), |gpu| ms(gpu.total_ms))),
    ];
    let passes = PASSES.iter().zip(stats.gpu.and_then(|gpu| gpu.pass_ms).into_iter().flatten());
    rows.extend(passes.map(|(name, taken)| (format!("    {name}"), ms(taken))));
    rows.extend([
        ("Render scale".into(), format!("{:.0}%", 100.0 * stats.scale)),
        ("Triangles".into(), stats.draws.triangles.to_string()),
        ("Draw commands".into(), stats.draws.draw_commands.to_string()),
    ]);
    theme::card().show(ui, |ui| {
        Grid::new("figures").spacing(vec2(18.0, 3.0)).min_col_width(72.0).show(ui, |ui| {
            for (name, value) in rows {
                ui.label(RichText::new(name).color(MUTED_TEXT));
                ui.label(value);
                ui.end_row();
            }
        });
    });
}
