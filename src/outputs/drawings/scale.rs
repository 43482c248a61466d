//! Chooses a drawing's paper and scale. Lengths are millimetres on paper.

use glam::{Vec2, vec2};

use crate::length::UnitSystem;

pub const BORDER: f32 = 10.0;
pub const TITLE_BLOCK_HEIGHT: f32 = 30.0;
/// The scales of a metric scale rule, and the imperial ones from an inch to the foot, down.
const METRIC_SCALES: &[f32] = &[
    10.0, 20.0, 25.0, 50.0, 75.0, 100.0, 125.0, 200.0, 250.0, 500.0, 1000.0, 1250.0, 2000.0, 2500.0, 5000.0,
];
const IMPERIAL_SCALES: &[f32] =
    &[12.0, 16.0, 24.0, 32.0, 48.0, 64.0, 96.0, 128.0, 192.0, 240.0, 384.0, 600.0, 1200.0, 2400.0, 4800.0];
/// A drawing that takes up less than this share of its sheet's width and height looks lost on it.
const MIN_FILL: f32 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, clap::ValueEnum)]
pub enum Paper {
    A4,
    A3,
    A2,
    A1,
}

/// A paper, and the scale at which a drawing fits on it.
#[derive(Clone, Copy)]
pub struct Fit {
    pub paper: Paper,
    /// The 50 of 1:50.
    pub scale: f32,
}

impl Paper {
    pub fn size(self) -> Vec2 {
        match self {
            Self::A4 => vec2(297.0, 210.0),
            Self::A3 => vec2(420.0, 297.0),
            Self::A2 => vec2(594.0, 420.0),
            Self::A1 => vec2(841.0, 594.0),
        }
    }

    /// The corners of the space above the title block.
    pub fn drawing_area(self) -> [Vec2; 2] {
        [Vec2::splat(BORDER), self.size() - BORDER - Vec2::Y * TITLE_BLOCK_HEIGHT]
    }

    /// A smaller scale calls for a larger paper.
    fn smallest_scale(self) -> f32 {
        match self {
            Self::A4 => 50.0,
            Self::A3 | Self::A2 => 100.0,
            Self::A1 => f32::MAX,
        }
    }
}

impl Fit {
    /// Takes the smallest paper that the drawing fills at a useful scale, unless one is wanted. `margins` is the room
    /// that dimensions and labels need on each side.
    pub fn of(metres: Vec2, margins: Vec2, system: UnitSystem, wanted: Option<Paper>) -> Self {
        let scales = if system == UnitSystem::Metric { METRIC_SCALES } else { IMPERIAL_SCALES };
        let on = |paper: Paper| {
            let [low, high] = paper.drawing_area();
            let least = (1000.0 * metres / (high - low - 2.0 * margins)).max_element();
            let scale = scales.iter().copied().find(|&scale| scale >= least).unwrap_or(least.ceil());
            (Self { paper, scale }, least / scale)
        };
        let all = [Paper::A4, Paper::A3, Paper::A2, Paper::A1].map(on);
        let useful = all.into_iter().filter(|(fit, _)| fit.scale <= fit.paper.smallest_scale());
        let filled = useful.clone().take(2).find(|&(_, fill)| fill >= MIN_FILL);
        wanted.map(on).or(filled).or(useful.clone().next()).unwrap_or(all[3]).0
    }

    /// Whether it is larger on no larger a paper, or as large on a smaller one.
    pub fn is_better_than(self, other: Self) -> bool {
        let (own, other) = ((self.paper, self.scale), (other.paper, other.scale));
        own != other && own.0 <= other.0 && own.1 <= other.1
    }

    pub fn mm_per_metre(self) -> f32 {
        1000.0 / self.scale
    }

    /// Where a drawing's zero goes, for the box round the drawing to be in the middle of the paper.
    pub fn origin_for(self, [low, high]: [Vec2; 2]) -> Vec2 {
        let [first, last] = self.paper.drawing_area();
        first.midpoint(last) - low.midpoint(high) * self.mm_per_metre()
    }
}
