//! Walks from point to point with a player's inputs.

use glam::{Vec2, Vec3};

use super::Sim;
use super::input::{Input, Mouse};
use crate::math::{horizontal, wrap_angle, yaw_of};

const WITHIN_ACROSS: f32 = 0.15;
const WITHIN_HEIGHT: f32 = 0.3;
/// Stuck means no nearer by a centimetre in this long.
const PATIENCE_S: f32 = 3.0;

impl Sim {
    /// Steers straight at a point, a frame of `dt` at a time. Returns whether it got there.
    pub fn walk_to(&mut self, point: Vec3, dt: f32) -> bool {
        self.steer_to(point, dt, |sim, input| sim.update(&input))
    }

    /// The same, with each frame run by `play`.
    pub fn steer_to(&mut self, point: Vec3, dt: f32, mut play: impl FnMut(&mut Self, Input)) -> bool {
        let (mut nearest, mut waited) = (f32::MAX, 0.0);
        while waited < PATIENCE_S {
            let way = point - self.stance().feet;
            let is_over_it = horizontal(way).length() <= WITHIN_ACROSS;
            if is_over_it && way.y.abs() <= WITHIN_HEIGHT {
                return true;
            }
            waited += dt;
            if way.length() < nearest - 0.01 {
                (nearest, waited) = (way.length(), 0.0);
            }
            let mouse =
                Mouse { look: Vec2::X * wrap_angle(yaw_of(way) - self.camera.yaw), ..Mouse::default() };
            // Ease off so as not to overshoot in a long frame.
            let pace = (horizontal(way).length() / (super::person::WALK_SPEED * dt)).min(1.0);
            play(self, Input { dt, walk: Vec2::Y * pace, mouse: Some(mouse), ..Input::default() });
        }
        false
    }
}
