//! Repeatable randomness.

use glam::{Vec2, Vec3, vec2, vec3};

fn scramble(mut bits: u32) -> u32 {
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

/// A stream of numbers that the seed decides.
pub struct Random(u32);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(scramble(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(1);
        low + (high - low) * hash(Vec2::ZERO, self.0)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0.0, choices.len() as f32) as usize % choices.len()]
    }

    /// A unit vector whose Y is at least `lowest`.
    pub fn direction(&mut self, lowest: f32) -> Vec3 {
        let y = self.between(lowest, 1.0);
        let level = Vec2::from_angle(self.between(0.0, std::f32::consts::TAU)) * (1.0 - y * y).sqrt();
        vec3(level.x, y, level.y)
    }
}
