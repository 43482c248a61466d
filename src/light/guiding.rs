//! Path guiding. Indoors most light comes from a few small windows, so each group of samples learns where they are,
//! and aims more of its rays there.
//!
//! Directions are local, with z along the normal. They are binned by a square grid over the unit disc, on which
//! uniform points stand for cosine-weighted directions.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2};

const BINS_ACROSS: usize = 12;
pub const BINS: usize = BINS_ACROSS * BINS_ACROSS;
const BIN_WIDTH: f32 = 2.0 / BINS_ACROSS as f32;
/// The share of a bin's radiance that each of its neighbours is credited with too.
const BLUR: f32 = 0.3;
/// The fraction of the golden ratio, whose multiples spread evenly from 0 to 1.
const GOLDEN_FRACTION: f32 = 0.618_034;

/// The direction of a point in a bin, given from 0 to 1. `None` if it is off the disc.
pub fn direction_in_bin(bin: usize, point: Vec2) -> Option<Vec3> {
    let on_disc = (vec2((bin % BINS_ACROSS) as f32, (bin / BINS_ACROSS) as f32) + point) * BIN_WIDTH - 1.0;
    (on_disc.length_squared() < 1.0).then(|| on_disc.extend((1.0 - on_disc.length_squared()).sqrt()))
}

pub fn bin_of(direction: Vec3) -> usize {
    let [x, y] =
        [direction.x, direction.y].map(|along| (((along + 1.0) / BIN_WIDTH) as usize).min(BINS_ACROSS - 1));
    y * BINS_ACROSS + x
}

/// How much light comes from each bin. A byte holds the square root of its share of the brightest, and is never 0,
/// so that every direction can still be chosen.
pub struct GuidingHistogram([u8; BINS]);

impl GuidingHistogram {
    pub const UNIFORM: Self = Self([u8::MAX; BINS]);

    /// Blends in newly measured radiance. `rate` is how much that counts against the old, from 0 to 1.
    pub fn learn(&mut self, radiance: &[f32; BINS], rate: f32) {
        // A window lies in different bins for different samples, and a few rays may have missed its edge.
        let mut blurred = *radiance;
        for stride in [1, BINS_ACROSS] {
            let sharp = blurred;
            let at = |bin: Option<usize>| bin.and_then(|bin| sharp.get(bin)).unwrap_or(&0.0);
            (0..BINS).for_each(|bin| {
                blurred[bin] += BLUR * (at(bin.checked_sub(stride)) + at(Some(bin + stride)))
            });
        }
        let (old, total) = (self.weights(), |bins: &[f32; BINS]| bins.iter().sum::<f32>().max(1e-20));
        let (old_scale, new_scale) = ((1.0 - rate) / total(&old), rate / total(&blurred));
        let mixed: [f32; BINS] = std::array::from_fn(|bin| old[bin] * old_scale + blurred[bin] * new_scale);
        let brightest = mixed.into_iter().fold(1e-20, f32::max);
        self.0 = mixed.map(|weight| ((weight / brightest).sqrt() * f32::from(u8::MAX - 1)) as u8 + 1);
    }

    pub fn distribution(&self) -> GuidingDistribution {
        let weights = self.weights();
        let total = weights.iter().sum::<f32>();
        GuidingDistribution(weights.map(|weight| weight / total))
    }

    fn weights(&self) -> [f32; BINS] {
        self.0.map(|root| f32::from(root).powi(2))
    }
}

/// The probability of choosing each bin.
pub struct GuidingDistribution([f32; BINS]);

impl GuidingDistribution {
    /// Up to `count` stratified directions: those that fall off the disc are left out. `jitter` is from 0 to 1.
    pub fn sample(&self, count: usize, jitter: Vec2) -> impl Iterator<Item = Vec3> {
        let (mut bin, mut cumulative) = (0, 0.0);
        (0..count).filter_map(move |i| {
            let quantile = (i as f32 + jitter.x) / count as f32;
            while cumulative + self.0[bin] < quantile && bin + 1 < BINS {
                (bin, cumulative) = (bin + 1, cumulative + self.0[bin]);
            }
            let y = jitter.y + GOLDEN_FRACTION * i as f32;
            // The cast is `fract` for a positive number, without a library call on older processors.
            direction_in_bin(
                bin,
                vec2(((quantile - cumulative) / self.0[bin]).min(1.0), y - (y as i32) as f32),
            )
        })
    }

    /// The probability density per steradian, times π. On that scale a cosine-weighted ray's is its cosine.
    pub fn density(&self, direction: Vec3) -> f32 {
        self.0[bin_of(direction)] * direction.z.max(0.0) * (PI / (BIN_WIDTH * BIN_WIDTH))
    }
}
