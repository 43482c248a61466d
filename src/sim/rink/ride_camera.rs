//! The desk's camera in the rink: eye and target follow their goals through a low-pass filter.
//!
//! The camera runs in the fixed steps, so it takes the same path at any frame rate.

use glam::{Vec3, vec3};

use crate::math::{Pose, looking, smoothing_factor, smoothstep};
use crate::sim::STEP_S;

/// The filter's rate for each second: slow during a change of view, and fast once it is over.
pub const SLOW_RATE: f32 = 4.0;
pub const FAST_RATE: f32 = 50.0;
pub const CHANGE_S: f32 = 1.2;
/// The rate then rises over this long. At once, it would jerk away the slow filter's lag.
const HANDOVER_S: f32 = 0.6;
/// The size of the shake in metres, for the hardest hit.
const MAX_SHAKE: f32 = 0.045;
const SHAKE_DECAY: f32 = 8.0;

/// A camera, as its position and the point that it looks at.
#[derive(Clone, Copy)]
pub struct LookAt {
    pub eye: Vec3,
    pub target: Vec3,
}

impl LookAt {
    fn lerp(self, to: Self, share: f32) -> Self {
        Self { eye: self.eye.lerp(to.eye, share), target: self.target.lerp(to.target, share) }
    }
}

/// A camera that trails its goal, and shakes when the car is hit.
pub struct RideCamera {
    filtered: LookAt,
    /// The view with the shake, after the last step and after the one before.
    shown: LookAt,
    previously_shown: LookAt,
    since_change_s: f32,
    shake: f32,
    shake_phase: f32,
}

impl RideCamera {
    pub fn new(view: LookAt) -> Self {
        Self {
            filtered: view,
            shown: view,
            previously_shown: view,
            since_change_s: CHANGE_S + HANDOVER_S,
            shake: 0.0,
            shake_phase: 0.0,
        }
    }

    pub fn begin_change(&mut self) {
        self.since_change_s = 0.0;
    }

    /// `strength` is from 0 to 1.
    pub fn hit(&mut self, strength: f32) {
        self.shake = self.shake.max(strength * MAX_SHAKE);
    }

    pub fn step(&mut self, goal: LookAt) {
        let rate = SLOW_RATE
            * (FAST_RATE / SLOW_RATE).powf(smoothstep((self.since_change_s - CHANGE_S) / HANDOVER_S));
        self.since_change_s += STEP_S;
        self.filtered = self.filtered.lerp(goal, smoothing_factor(rate, STEP_S));

        self.shake *= 1.0 - smoothing_factor(SHAKE_DECAY, STEP_S);
        self.shake_phase += STEP_S;
        if self.shake < 1e-4 {
            (self.shake, self.shake_phase) = (0.0, 0.0);
        }
        let wobble = (vec3(41.0, 53.0, 31.0) * self.shake_phase).map(f32::sin) * self.shake;
        // The target goes the other way, so that the view tilts as well.
        let shaken = LookAt { eye: self.filtered.eye + wobble, target: self.filtered.target - wobble };
        self.previously_shown = std::mem::replace(&mut self.shown, shaken);
    }

    /// The camera's pose, a `share` of the way through the current step.
    pub fn eye(&self, share: f32) -> Pose {
        let LookAt { eye, target } = self.previously_shown.lerp(self.shown, share);
        looking(eye, target - eye)
    }
}
