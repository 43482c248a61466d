//! Steers a visitor to a point with a player's inputs.

use glam::{Vec2, Vec3};

use super::controller::WALK_SPEED;
use super::input::{Input, Mouse};
use super::visitor::Visitor;
use crate::math::{horizontal, wrap_angle, yaw_of};

/// Being within this many metres of a point counts as being there.
const WITHIN_ACROSS: f32 = 0.15;
const WITHIN_HEIGHT: f32 = 0.3;
/// Stuck means no nearer by `LEAST_PROGRESS` metres in this long.
const PATIENCE_S: f32 = 3.0;
const LEAST_PROGRESS: f32 = 0.01;

/// A walk straight at one point.
pub struct Steering {
    point: Vec3,
    nearest: f32,
    seconds_without_progress: f32,
}

/// What to do in the next frame.
#[expect(clippy::large_enum_variant, reason = "there is one at a time, on the stack")]
pub enum Steer {
    Walk(Input),
    Arrived,
    Stuck,
}

impl Steering {
    pub fn to(point: Vec3) -> Self {
        Self { point, nearest: f32::MAX, seconds_without_progress: 0.0 }
    }

    pub fn next(&mut self, visitor: &Visitor, dt: f32) -> Steer {
        let way = self.point - visitor.feet();
        let across = horizontal(way).length();
        if self.seconds_without_progress >= PATIENCE_S {
            return Steer::Stuck;
        } else if across <= WITHIN_ACROSS && way.y.abs() <= WITHIN_HEIGHT {
            return Steer::Arrived;
        }
        self.seconds_without_progress += dt;
        if way.length() < self.nearest - LEAST_PROGRESS {
            (self.nearest, self.seconds_without_progress) = (way.length(), 0.0);
        }
        let mouse =
            Mouse { look: Vec2::X * wrap_angle(yaw_of(way) - visitor.camera.yaw), ..Mouse::default() };
        // Ease off so as not to overshoot in a long frame.
        let pace = (across / (WALK_SPEED * dt)).min(1.0);
        Steer::Walk(Input { dt, walk: Vec2::Y * pace, mouse: Some(mouse), ..Input::default() })
    }
}
