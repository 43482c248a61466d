//! How long the GPU takes over each part of a frame, and how many fragments it shades.

use std::rc::Rc;

use anyhow::Result;

use crate::gpu::{Commands, Counting, Gpu, Pass, Queries};

pub const PASSES: [&str; 6] = ["shadows", "depth", "opaque", "sky", "glass", "overlays"];
/// The start, and the end of each pass.
const MARKS: u32 = PASSES.len() as u32 + 1;
/// One more than can be in flight, with two draws a frame where the eyes are drawn in turn.
const SLOTS: usize = 6;

/// Of a frame that the GPU has finished.
#[derive(Clone, Copy, Debug, Default)]
pub struct GpuTimings {
    pub total_ms: f64,
    /// The rest are known only in a frame that was timed in detail.
    pub pass_ms: Option<[f64; PASSES.len()]>,
    pub opaque_fragments_a_pixel: Option<f64>,
}

pub struct Timer {
    /// Each pass is timed, which on some GPUs slows the frame.
    pub is_detailed: bool,
    is_software: bool,
    /// The oldest first.
    slots: Vec<Slot>,
}

struct Slot {
    times: Queries,
    samples: Option<Queries>,
    /// Whether it was detailed, its views, and the samples in all of them.
    used: Option<(bool, u32, f64)>,
}

impl Timer {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let mut slots = Vec::new();
        for _ in 0..SLOTS {
            let samples = Queries::new(gpu, Counting::Samples, 1)?;
            slots.extend(Queries::new(gpu, Counting::Time, 2 * MARKS)?.map(|times| Slot {
                times,
                samples,
                used: None,
            }));
        }
        Ok(Self { is_detailed: false, is_software: gpu.adapter.is_software(), slots })
    }

    pub fn begin(&mut self, commands: &mut Commands, views: u32, samples: f64) {
        let Some(oldest) = self.slots.first_mut() else { return };
        oldest.used = Some((self.is_detailed, views, samples));
        oldest.samples.iter().chain([&oldest.times]).for_each(|queries| commands.reset(queries));
        commands.stamp(&oldest.times, 0);
        self.slots.rotate_left(1);
    }

    /// `number` is the pass's place in [`PASSES`]. The last is ended by [`Self::end`].
    pub fn passed(&self, pass: &mut Pass, number: u32) {
        if let Some(slot) = self.slots.last().filter(|_| self.is_detailed) {
            pass.stamp(&slot.times, number + 1);
            // lavapipe takes a time along with the next work that it is given, so it is given nothing.
            if self.is_software {
                pass.stamp(&slot.times, MARKS + number);
            }
        }
    }

    pub fn count_opaque(&self, pass: &mut Pass, draw: impl FnOnce(&mut Pass)) {
        match self.slots.last().and_then(|slot| slot.samples.as_ref()).filter(|_| self.is_detailed) {
            Some(samples) => pass.count_samples(samples, draw),
            None => draw(pass),
        }
    }

    pub fn end(&self, commands: &mut Commands) {
        self.slots.last().into_iter().for_each(|slot| commands.stamp(&slot.times, PASSES.len() as u32));
    }

    /// Of the draw `ago` draws before the last. The caller knows that it has finished.
    pub fn read(&self, ago: usize) -> Option<GpuTimings> {
        let slot = self.slots.iter().nth_back(ago)?;
        let ((is_detailed, views, samples), at) = (slot.used?, |mark: usize| slot.times.read(mark as u32, 1));
        let each = || {
            let times: Option<Vec<_>> =
                (0..PASSES.len()).map(|pass| Some((at(pass + 1)? - at(pass)?).max(0.0))).collect();
            times?.try_into().ok()
        };
        Some(GpuTimings {
            total_ms: (at(PASSES.len())? - at(0)?).max(0.0),
            pass_ms: is_detailed.then(each).flatten(),
            opaque_fragments_a_pixel: slot
                .samples
                .as_ref()
                .filter(|_| is_detailed)
                .and_then(|counted| Some(counted.read(0, views)? / samples)),
        })
    }
}
