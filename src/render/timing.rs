//! How long the GPU takes over each part of a frame, and how many fragments it shades.

use std::rc::Rc;

use anyhow::Result;

use crate::gpu::{AttachmentFormats, Commands, Gpu, QueryKind, QueryPool, RenderPass};
use crate::shader_constants::MAX_VIEWS;

/// What `bench` and the figures call each timed part of a frame, in the order of [`TimedPass`]. The last runs to the
/// end of the frame.
pub const PASSES: [&str; 7] = ["shadows", "mirrors", "depth", "opaque", "sky", "glass", "overlays"];
/// A frame's times can be read this many frames later.
pub const LATENCY_FRAMES: u32 = 2;
/// The start, and the end of each pass.
const TIMESTAMPS: u32 = PASSES.len() as u32 + 1;
/// One more frame than can be in flight, with a draw for each view where they are drawn in turn.
const DRAWS_KEPT: usize = (LATENCY_FRAMES as usize + 1) * MAX_VIEWS;

/// A part of a frame whose end is marked.
#[derive(Clone, Copy)]
pub enum TimedPass {
    Shadows,
    Mirrors,
    /// With the hidden area.
    Depth,
    Opaque,
    Sky,
    Transparent,
}

/// Of a frame that the GPU has finished.
#[derive(Clone, Copy, Debug, Default)]
pub struct GpuTimings {
    pub total_ms: f64,
    /// For each of [`PASSES`]. This and the next are known only in a frame that was timed in detail.
    pub pass_ms: Option<[f64; PASSES.len()]>,
    /// The opaque pass's overdraw.
    pub opaque_fragments_a_pixel: Option<f64>,
}

/// The queries of the last few draws. On a device that keeps no time, it does nothing.
pub struct GpuTimer {
    /// Each pass is timed, which on some GPUs slows the frame.
    pub is_detailed: bool,
    is_software: bool,
    /// The oldest first.
    draws: Vec<DrawQueries>,
}

/// The queries of one call of `Renderer::draw`.
struct DrawQueries {
    timestamps: QueryPool,
    fragments: Option<QueryPool>,
    /// `None` until they are first used.
    measured: Option<MeasuredDraw>,
}

/// What it takes to make sense of a draw's queries.
#[derive(Clone, Copy)]
struct MeasuredDraw {
    is_detailed: bool,
    views: u32,
    /// In all views together.
    target_samples: f64,
}

impl GpuTimer {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let mut draws = Vec::new();
        for _ in 0..DRAWS_KEPT {
            let fragments = QueryPool::new(gpu, QueryKind::Occlusion, 1)?;
            // The second half is for the spare timestamps of `end_of`.
            let timestamps = QueryPool::new(gpu, QueryKind::Timestamp, 2 * TIMESTAMPS)?;
            draws.extend(timestamps.map(|timestamps| DrawQueries { timestamps, fragments, measured: None }));
        }
        Ok(Self { is_detailed: false, is_software: gpu.adapter.is_software(), draws })
    }

    pub(super) fn begin(
        &mut self,
        commands: &mut Commands,
        [width, height]: [u32; 2],
        formats: AttachmentFormats,
    ) {
        let Some(oldest) = self.draws.first_mut() else { return };
        let target_samples = [width, height, formats.samples, formats.views].map(f64::from).iter().product();
        oldest.measured =
            Some(MeasuredDraw { is_detailed: self.is_detailed, views: formats.views, target_samples });
        oldest.fragments.iter().chain([&oldest.timestamps]).for_each(|pool| commands.reset_queries(pool));
        commands.write_timestamp(&oldest.timestamps, 0);
        self.draws.rotate_left(1);
    }

    pub(super) fn end_of(&self, pass: &mut RenderPass, ended: TimedPass) {
        if let Some(draw) = self.draws.last().filter(|_| self.is_detailed) {
            pass.write_timestamp(&draw.timestamps, ended as u32 + 1);
            // lavapipe takes a time along with the next work that it is given, so it is given a spare timestamp.
            if self.is_software {
                pass.write_timestamp(&draw.timestamps, TIMESTAMPS + ended as u32);
            }
        }
    }

    pub(super) fn count_opaque_fragments(&self, pass: &mut RenderPass, draw: impl FnOnce(&mut RenderPass)) {
        match self.draws.last().and_then(|draw| draw.fragments.as_ref()).filter(|_| self.is_detailed) {
            Some(fragments) => pass.count_samples(fragments, draw),
            None => draw(pass),
        }
    }

    pub(super) fn end(&self, commands: &mut Commands) {
        if let Some(draw) = self.draws.last() {
            commands.write_timestamp(&draw.timestamps, TIMESTAMPS - 1);
        }
    }

    /// Of the draw `ago` draws before the last. The caller knows that it has finished.
    pub fn read(&self, ago: usize) -> Option<GpuTimings> {
        let draw = self.draws.iter().nth_back(ago)?;
        let MeasuredDraw { is_detailed, views, target_samples } = draw.measured?;
        let at = |timestamp: usize| draw.timestamps.read(timestamp as u32, 1);
        let between = |first, last| Some((at(last)? - at(first)?).max(0.0));
        let each_pass = || {
            let times: Option<Vec<_>> = (0..PASSES.len()).map(|pass| between(pass, pass + 1)).collect();
            times?.try_into().ok()
        };
        let fragments = draw.fragments.as_ref().filter(|_| is_detailed).and_then(|pool| pool.read(0, views));
        Some(GpuTimings {
            total_ms: between(0, PASSES.len())?,
            pass_ms: is_detailed.then(each_pass).flatten(),
            opaque_fragments_a_pixel: fragments.map(|fragments| fragments / target_samples),
        })
    }
}
