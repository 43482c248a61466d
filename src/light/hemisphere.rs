//! Evenly spread directions about a normal.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3, vec2};

/// The cosine and sine of the golden angle. Points that are each turned by it from the last never line up.
pub const GOLDEN_ROTATION: Vec2 = vec2(-0.737_368_9, 0.675_490_3);

/// A basis whose z is `normal`.
pub fn tangent_frame(normal: Vec3) -> Mat3 {
    let (u, v) = normal.any_orthonormal_pair();
    Mat3::from_cols(u, v, normal)
}

/// Cosine-weighted directions: a Fibonacci spiral on the unit disc, raised to the hemisphere.
///
/// The directions run outwards from the normal, so the first `k` of `n` fill a cone whose half-angle has the sine `√(k
/// / n)`.
pub struct FibonacciHemisphere {
    frame: Mat3,
    rotation: Vec2,
    next: f32,
    count: f32,
}

impl FibonacciHemisphere {
    /// `radial_offset` moves each direction outwards by that share of a step. `turns` turns them all about the normal.
    pub fn new(normal: Vec3, count: usize, radial_offset: f32, turns: f32) -> Self {
        let (frame, rotation) = (tangent_frame(normal), Vec2::from_angle(TAU * turns));
        Self { frame, rotation, next: radial_offset, count: count as f32 }
    }
}

impl Iterator for FibonacciHemisphere {
    type Item = Vec3;

    fn next(&mut self) -> Option<Vec3> {
        let share = self.next / self.count;
        (self.next, self.rotation) = (self.next + 1.0, self.rotation.rotate(GOLDEN_ROTATION));
        (share < 1.0).then(|| self.frame * (self.rotation * share.sqrt()).extend((1.0 - share).sqrt()))
    }
}
