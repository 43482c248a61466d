//! Repeatable randomness.

use glam::{Vec2, Vec3, vec3};

use crate::model::procedural::{hash, scramble};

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
