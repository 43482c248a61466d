//! Chooses the share of full size to draw at, so that the picture gives way before the frame rate does.

/// It falls when a frame takes more than the first share of its time, and rises when it takes less than the second.
const TIGHT: f32 = 0.85;
const EASY: f32 = 0.6;
const LEAST: f32 = 0.6;
const STEP: f32 = 0.05;
/// Frames in a row. One slow frame is a hitch, and no smaller picture would have helped it.
const SLOW_FRAMES: u32 = 3;
const EASY_FRAMES: u32 = 30;
/// Times arrive this many frames late.
pub const DELAY: u32 = 2;

pub struct DynamicResolution {
    pub scale: f32,
    is_fixed: bool,
    /// Frames since the scale changed, and how many in a row have been slow, and easy.
    age: u32,
    slow: u32,
    easy: u32,
}

pub fn scaled(size: [u32; 2], scale: f32) -> [u32; 2] {
    size.map(|side| ((side as f32 * scale).round() as u32).clamp(1, side))
}

impl DynamicResolution {
    pub fn new(fixed: Option<f32>) -> Self {
        Self { scale: fixed.unwrap_or(1.0), is_fixed: fixed.is_some(), age: 0, slow: 0, easy: 0 }
    }

    /// `load` is the GPU's time for a frame, over the time that there is for one.
    pub fn record_load(&mut self, load: f32) {
        self.age += 1;
        if self.is_fixed || self.age <= DELAY {
            return;
        }
        self.slow = if load > TIGHT { self.slow + 1 } else { 0 };
        self.easy = if load < EASY { self.easy + 1 } else { 0 };
        let scale = if self.slow >= SLOW_FRAMES {
            (self.scale * (TIGHT / load).sqrt() / STEP).floor() * STEP
        } else if self.easy >= EASY_FRAMES {
            self.scale + STEP
        } else {
            return;
        };
        *self = Self { scale: scale.clamp(LEAST, 1.0), ..Self::new(None) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_falls_before_frames_are_missed_then_holds_and_comes_back() {
        let mut governor = DynamicResolution::new(None);
        let mut run = |full_load: f32, frames: usize| -> Vec<f32> {
            let frame = |_| {
                governor.record_load(full_load * governor.scale.powi(2));
                governor.scale
            };
            (0..frames).map(frame).collect()
        };
        assert_eq!([run(0.7, 50), run(9.0, 1), run(0.7, 50)].concat(), [1.0; 101]);
        assert!(run(0.95, 3)[2] < 1.0);
        let heavy = run(1.6, 500);
        assert!(1.6 * heavy[10].powi(2) < TIGHT && heavy[10..].iter().all(|&scale| scale == heavy[10]));
        assert_eq!((run(50.0, 20)[19], run(0.3, 400)[399]), (LEAST, 1.0));
    }
}
