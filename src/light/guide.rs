//! Which way to send rays. Indoors, most light comes from a few small windows, so each patch learns
//! where they are.
//!
//! Directions are points of the unit disc, raised to the hemisphere. Even points give cosine-weighted rays.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Vec2, Vec3, vec2};

const SIDE: usize = 12;
pub const BINS: usize = SIDE * SIDE;
const BIN_WIDTH: f32 = 2.0 / SIDE as f32;
const GOLDEN: f32 = 0.618_034;
pub const GOLDEN_TURN: Vec2 = vec2(-0.737_368_9, 0.675_490_3);

/// The square root of each bin's radiance, as a share of the brightest.
pub struct Guide([u8; BINS]);

/// Takes a raised point of the disc to the world.
pub fn frame(normal: Vec3) -> Mat3 {
    let (u, v) = normal.any_orthonormal_pair();
    Mat3::from_cols(u, v, normal)
}

/// The direction of a point within a bin, unless it is off the disc.
pub fn in_bin(bin: usize, within: Vec2) -> Option<Vec3> {
    let point = (vec2((bin % SIDE) as f32, (bin / SIDE) as f32) + within) * BIN_WIDTH - 1.0;
    (point.length_squared() < 1.0).then(|| point.extend((1.0 - point.length_squared()).sqrt()))
}

pub fn bin_of(local: Vec3) -> usize {
    let [x, y] = [local.x, local.y].map(|along| (((along + 1.0) / BIN_WIDTH) as usize).min(SIDE - 1));
    y * SIDE + x
}

impl Guide {
    pub fn even() -> Self {
        Self([u8::MAX; BINS])
    }

    /// `trust` is how much the new radiance counts against the old, from 0 to 1.
    pub fn learn(&mut self, radiance: &[f32; BINS], trust: f32) {
        // A window moves about as one crosses the patch, and a few rays may have missed its edge.
        let mut spread = *radiance;
        for step in [1, SIDE] {
            let before = spread;
            let near = |bin: Option<usize>| bin.and_then(|bin| before.get(bin)).unwrap_or(&0.0);
            (0..BINS)
                .for_each(|bin| spread[bin] += 0.3 * (near(bin.checked_sub(step)) + near(Some(bin + step))));
        }
        let old = self.0.map(|level| f32::from(level).powi(2));
        let [old_share, new_share] = [(1.0 - trust, old), (trust, spread)]
            .map(|(share, all)| share / all.iter().sum::<f32>().max(1e-20));
        let mixed: [f32; BINS] = std::array::from_fn(|bin| old[bin] * old_share + spread[bin] * new_share);
        let brightest = mixed.into_iter().fold(1e-20, f32::max);
        self.0 = mixed.map(|share| ((share / brightest).sqrt() * 254.0) as u8 + 1);
    }

    pub fn odds(&self) -> Odds {
        let levels = self.0.map(|level| f32::from(level).powi(2));
        let total = levels.iter().sum::<f32>();
        Odds(levels.map(|level| level / total))
    }
}

/// The chance of each bin.
pub struct Odds([f32; BINS]);

impl Odds {
    /// About `count` local directions, in proportion. Those that fall off the disc are left out.
    pub fn directions(&self, count: usize, jitter: Vec2) -> impl Iterator<Item = Vec3> {
        let (mut bin, mut passed) = (0, 0.0);
        (0..count).filter_map(move |i| {
            let share = (i as f32 + jitter.x) / count as f32;
            while passed + self.0[bin] < share && bin + 1 < BINS {
                (bin, passed) = (bin + 1, passed + self.0[bin]);
            }
            let turn = jitter.y + GOLDEN * i as f32;
            in_bin(bin, vec2(((share - passed) / self.0[bin]).min(1.0), turn - (turn as i32) as f32))
        })
    }

    /// For each steradian, times π.
    pub fn density(&self, local: Vec3) -> f32 {
        self.0[bin_of(local)] * local.z.max(0.0) * (PI / (BIN_WIDTH * BIN_WIDTH))
    }
}

/// Cosine-weighted directions, spread as a sunflower's seeds are.
pub struct Spiral {
    frame: Mat3,
    turn: Vec2,
    next: f32,
    count: f32,
}

impl Spiral {
    pub fn new(normal: Vec3, count: usize, jitter: Vec2) -> Self {
        Self {
            frame: frame(normal),
            turn: Vec2::from_angle(TAU * jitter.y),
            next: jitter.x,
            count: count as f32,
        }
    }
}

impl Iterator for Spiral {
    type Item = Vec3;

    fn next(&mut self) -> Option<Vec3> {
        let share = self.next / self.count;
        (self.next, self.turn) = (self.next + 1.0, self.turn.rotate(GOLDEN_TURN));
        (share < 1.0).then(|| self.frame * (self.turn * share.sqrt()).extend((1.0 - share).sqrt()))
    }
}
