//! The spherical camera. In first person the eye is the sphere's centre; in third it is on the sphere.

use glam::{Quat, Vec2, Vec3};

use super::world::World;
use crate::math::{Pose, move_towards, smoothing_factor, smoothstep, wrap_angle, yaw_pitch};

const FOLLOW_RANGE: [f32; 2] = [0.5, 10.0];
const FIRST_FOLLOW: f32 = 2.5;
const ZOOM_STEP: f32 = 1.15;
/// Short of the poles, where yaw would lose its meaning.
const STEEPEST_PITCH: f32 = 89f32.to_radians();
const SWITCH_S: f32 = 0.5;
/// The eye keeps this far from walls, which is more than the near plane's corners reach.
const EYE_RADIUS: f32 = 0.11;

pub struct OrbitCamera {
    pub yaw: f32,
    pub pitch: f32,
    pub is_third_person: bool,
    /// As chosen, before walls shorten it.
    pub follow_distance: f32,
    pub follow_range: [f32; 2],
    pub pitch_range: [f32; 2],
    /// From 0 in first person to 1 in third.
    switch: f32,
    /// The follow length, on its way to the one chosen.
    eased_follow: f32,
    /// What walls last allowed, while that was less than was wanted.
    pulled_in: Option<f32>,
}

impl OrbitCamera {
    pub fn new(yaw: f32) -> Self {
        let (follow, yaw) = (FIRST_FOLLOW, wrap_angle(yaw));
        Self {
            yaw,
            pitch: 0.0,
            is_third_person: false,
            follow_distance: follow,
            follow_range: FOLLOW_RANGE,
            pitch_range: [-STEEPEST_PITCH, STEEPEST_PITCH],
            switch: 0.0,
            eased_follow: follow,
            pulled_in: None,
        }
    }

    /// By radians to the left and up.
    pub fn turn(&mut self, look: Vec2) {
        if look != Vec2::ZERO {
            self.yaw = wrap_angle(self.yaw + look.x);
            self.pitch = (self.pitch + look.y).clamp(self.pitch_range[0], self.pitch_range[1]);
        }
    }

    pub fn zoom(&mut self, steps: f32) {
        self.follow_distance =
            (self.follow_distance * ZOOM_STEP.powf(steps)).clamp(self.follow_range[0], self.follow_range[1]);
    }

    pub fn rotation(&self) -> Quat {
        yaw_pitch(self.yaw, self.pitch)
    }

    /// The eye for this frame, about the person's own eyes at `centre`.
    pub fn update(&mut self, world: &World, centre: Vec3, dt: f32) -> Pose {
        self.switch = move_towards(self.switch, self.is_third_person.into(), dt / SWITCH_S);
        self.eased_follow = ease(self.eased_follow, self.follow_distance, 12.0, dt);
        let back = self.rotation() * Vec3::Z;
        // A wall pulls the eye in at once, and lets it out gently.
        let eased =
            self.pulled_in.map_or(self.eased_follow, |length| ease(length, self.eased_follow, 6.0, dt));
        let length = free_length(world, centre, back, eased);
        self.pulled_in = (length < self.eased_follow).then_some(length);
        Pose::from_parts(centre + back * length * smoothstep(self.switch), self.rotation())
    }
}

/// How far an eye can back away from `centre`, up to `wanted`.
pub fn free_length(world: &World, centre: Vec3, back: Vec3, wanted: f32) -> f32 {
    let solid = |part| world.stops_cameras(part);
    let rolled = world.spatial.cast_ball(centre, back, wanted, EYE_RADIUS, solid);
    // The ball misses a face that it starts against, as an opening door's may be.
    world
        .spatial
        .cast_ray(centre, back, rolled, solid)
        .map_or(rolled, |hit| (hit.distance - EYE_RADIUS).max(0.0))
}

/// A low-pass filter that does arrive.
fn ease(from: f32, to: f32, rate: f32, dt: f32) -> f32 {
    move_towards(from + (to - from) * smoothing_factor(rate, dt), to, 0.05 * dt)
}
