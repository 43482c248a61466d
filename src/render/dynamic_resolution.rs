//! Chooses the share of full size to draw at, so that the picture gives way before the frame rate does.

use super::timing::LATENCY_FRAMES;
use crate::gpu::Adapter;

/// The scale falls when a frame takes more than this share of its time.
const HIGH_LOAD: f32 = 0.85;
/// The scale rises when a frame takes less than this.
const LOW_LOAD: f32 = 0.6;
const MIN_SCALE: f32 = 0.6;
/// With time to spare, a GPU draws more pixels than are shown, which keeps fine lines steady.
const MAX_SCALE: f32 = 1.3;
/// The larger images need this much of the GPU's memory.
const MIN_MEMORY_TO_SUPERSAMPLE: u64 = 5 << 30;
pub const MAX_FIXED_SCALE: f32 = 2.0;
const SCALE_STEP: f32 = 0.05;
/// How many in a row it takes. One slow frame is a hitch, and no smaller picture would have helped it.
const SLOW_FRAMES: u32 = 3;
const FAST_FRAMES: u32 = 30;

/// The render scale, and what it has seen of recent frames.
#[derive(Clone, Copy)]
pub struct DynamicResolution {
    /// The scale of each side of the picture.
    pub scale: f32,
    /// The most that it will ever be.
    pub max_scale: f32,
    is_fixed: bool,
    frames_at_this_scale: u32,
    slow_streak: u32,
    fast_streak: u32,
}

/// The size of a picture at a render scale.
pub fn scaled(size: [u32; 2], scale: f32) -> [u32; 2] {
    size.map(|side| ((side as f32 * scale).round() as u32).max(1))
}

impl DynamicResolution {
    /// A `fixed` scale never changes.
    pub fn new(fixed: Option<f32>, adapter: &Adapter) -> Self {
        let supersamples = !adapter.is_software() && adapter.memory_bytes >= MIN_MEMORY_TO_SUPERSAMPLE;
        Self::up_to(fixed, if supersamples { MAX_SCALE } else { 1.0 })
    }

    fn up_to(fixed: Option<f32>, max_scale: f32) -> Self {
        Self {
            max_scale: fixed.unwrap_or(max_scale),
            scale: fixed.unwrap_or(1.0),
            is_fixed: fixed.is_some(),
            frames_at_this_scale: 0,
            slow_streak: 0,
            fast_streak: 0,
        }
    }

    /// `load` is the GPU's time for a frame, over the time that there is for one.
    pub fn record_load(&mut self, load: f32) {
        self.frames_at_this_scale += 1;
        if self.is_fixed || self.frames_at_this_scale <= LATENCY_FRAMES {
            return;
        }
        self.slow_streak = if load > HIGH_LOAD { self.slow_streak + 1 } else { 0 };
        self.fast_streak = if load < LOW_LOAD { self.fast_streak + 1 } else { 0 };
        let scale = if self.slow_streak >= SLOW_FRAMES {
            // The load goes with the square of the scale.
            (self.scale * (HIGH_LOAD / load).sqrt() / SCALE_STEP).floor() * SCALE_STEP
        } else if self.fast_streak >= FAST_FRAMES {
            self.scale + SCALE_STEP
        } else {
            return;
        };
        *self = Self { scale: scale.clamp(MIN_SCALE, self.max_scale), ..Self::up_to(None, self.max_scale) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_falls_before_frames_are_missed_then_holds_and_comes_back() {
        let mut resolution = DynamicResolution::up_to(None, MAX_SCALE);
        let mut run = |full_load: f32, frames: usize| -> Vec<f32> {
            let frame = |_| {
                resolution.record_load(full_load * resolution.scale.powi(2));
                resolution.scale
            };
            (0..frames).map(frame).collect()
        };
        assert_eq!([run(0.7, 50), run(9.0, 1), run(0.7, 50)].concat(), [1.0; 101]);
        assert!(run(0.95, 3)[2] < 1.0);
        let heavy = run(1.6, 500);
        assert!(1.6 * heavy[10].powi(2) < HIGH_LOAD && heavy[10..].iter().all(|&scale| scale == heavy[10]));
        assert_eq!((run(50.0, 20)[19], run(0.3, 600)[599]), (MIN_SCALE, MAX_SCALE));
    }
}
