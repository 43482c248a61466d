//! Noise, tiling and wood grain, from which textures are computed. The modeller compiles this file too.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

pub fn scramble(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

/// A value in 0..1 that depends only on the whole parts of `cell` and on the seed.
pub fn hash(cell: Vec2, seed: u32) -> f32 {
    let cell = cell.floor().as_ivec2().as_uvec2();
    (scramble(cell.x ^ scramble(cell.y ^ scramble(seed.wrapping_add(1)))) >> 8) as f32 / (1 << 24) as f32
}

/// Smooth noise in -1..1 with whole numbers of cells across the unit square, which it tiles.
pub fn noise(uv: Vec2, across: f32, down: f32, seed: u32) -> f32 {
    let cells = vec2(across, down);
    let (cell, within) = ((uv * cells).floor(), (uv * cells).fract_gl());
    let blend = within * within * (3.0 - 2.0 * within);
    let corner = |x: f32, y: f32| hash((cell + vec2(x, y)).rem_euclid(cells), seed);
    let row = |y: f32| corner(0.0, y) * (1.0 - blend.x) + corner(1.0, y) * blend.x;
    (row(0.0) * (1.0 - blend.y) + row(1.0) * blend.y) * 2.0 - 1.0
}

/// Four octaves of [`noise`].
pub fn fractal_noise(uv: Vec2, across: f32, down: f32, seed: u32) -> f32 {
    let octave = |i: u32| {
        let scale = (1 << i) as f32;
        noise(uv, across * scale, down * scale, seed + i) / scale
    };
    (0..4).map(octave).sum::<f32>() / 1.875
}

/// Where a point falls in courses of bricks, tiles or boards.
pub struct TilePoint {
    pub cell: Vec2,
    /// The point's position, from 0 to 1 across the unit.
    pub within: Vec2,
    /// The distance to the nearest joint, as a part of the texture's side.
    pub from_joint: f32,
}

impl TilePoint {
    /// Each course is shifted along by `stagger` units from the one before.
    pub fn at(uv: Vec2, across: f32, courses: f32, stagger: f32) -> Self {
        let counts = vec2(across, courses);
        let place = uv * counts + Vec2::X * (uv.y * courses).floor() * stagger;
        let within = place.fract_gl();
        let from_joint = (within.min(1.0 - within) / counts).min_element();
        Self { cell: place.floor().rem_euclid(counts), within, from_joint }
    }

    /// A value in -1..1 of the unit's own.
    pub fn variation(&self, seed: u32) -> f32 {
        hash(self.cell, seed) * 2.0 - 1.0
    }

    pub fn seed(&self) -> u32 {
        (hash(self.cell, 77) * 1e4) as u32
    }

    /// 0 in a joint of the given half width, and 1 on the face.
    pub fn face(&self, joint: f32) -> f32 {
        let t = ((self.from_joint - joint * 0.4) / (joint * 1.6 - joint * 0.4)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    }
}

/// Growth rings and pores running along U, from about -1 (dark) to 1. `fineness` is a whole number.
pub fn wood_grain(uv: Vec2, fineness: f32, seed: u32) -> f32 {
    let wander = noise(uv, 2.0, 7.0 * fineness, seed) * 2.6 + noise(uv, 6.0, 14.0 * fineness, seed + 1) * 0.5;
    let rings = ((uv.y * 36.0 * fineness + wander) * TAU).sin().max(0.0).powi(3);
    let pores = noise(uv, 24.0 * fineness, 220.0 * fineness, seed + 2);
    0.15 - 0.55 * rings + 0.35 * pores + 0.6 * fractal_noise(uv, 2.0, 12.0 * fineness, seed + 3)
}
