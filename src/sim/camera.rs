//! The orbit camera. In first person the eye is at the orbit's centre, and in third person it is on the orbit.

use std::ops::RangeInclusive;

use glam::{Quat, Vec2, Vec3};

use super::world::World;
use crate::math::{Pose, move_towards, smoothing_factor, smoothstep, wrap_angle, yaw_pitch};

/// How far the third-person eye may be from the person, in metres.
const FOLLOW_RANGE: RangeInclusive<f32> = 0.5..=10.0;
const DEFAULT_FOLLOW_DISTANCE: f32 = 2.5;
/// The factor by which one step of zoom changes that distance.
const ZOOM_STEP: f32 = 1.15;
/// The pitch, in radians, stops short of the poles, where yaw would lose its meaning.
const MAX_PITCH: f32 = 89f32.to_radians();
/// How long the move between first and third person takes.
const SWITCH_S: f32 = 0.5;
/// The eye keeps this many metres from walls, which is more than the near plane's corners reach.
const EYE_RADIUS: f32 = 0.11;

/// A visitor's first- or third-person camera. Angles are in radians.
pub struct OrbitCamera {
    pub yaw: f32,
    pub pitch: f32,
    pub is_third_person: bool,
    /// The third-person distance that the user chose, before walls shorten it.
    pub follow_distance: f32,
    pub follow_range: RangeInclusive<f32>,
    pub pitch_range: RangeInclusive<f32>,
    /// The blend, from 0 in first person to 1 in third.
    third_person_blend: f32,
    /// The distance as it eases towards `follow_distance`.
    eased_distance: f32,
    /// The distance that walls last allowed, while that was less than was wanted.
    obstructed_distance: Option<f32>,
}

impl OrbitCamera {
    pub fn new(yaw: f32) -> Self {
        let (follow, yaw) = (DEFAULT_FOLLOW_DISTANCE, wrap_angle(yaw));
        Self {
            yaw,
            pitch: 0.0,
            is_third_person: false,
            follow_distance: follow,
            follow_range: FOLLOW_RANGE,
            pitch_range: -MAX_PITCH..=MAX_PITCH,
            third_person_blend: 0.0,
            eased_distance: follow,
            obstructed_distance: None,
        }
    }

    /// Turns it by `look` radians to the left and up.
    pub fn turn(&mut self, look: Vec2) {
        if look != Vec2::ZERO {
            self.yaw = wrap_angle(self.yaw + look.x);
            self.pitch = (self.pitch + look.y).clamp(*self.pitch_range.start(), *self.pitch_range.end());
        }
    }

    pub fn zoom(&mut self, steps: f32) {
        self.follow_distance = (self.follow_distance * ZOOM_STEP.powf(steps))
            .clamp(*self.follow_range.start(), *self.follow_range.end());
    }

    pub fn rotation(&self) -> Quat {
        yaw_pitch(self.yaw, self.pitch)
    }

    /// The eye for this frame, about the person's own eyes at `centre`.
    pub fn update(&mut self, world: &World, centre: Vec3, dt: f32) -> Pose {
        self.third_person_blend =
            move_towards(self.third_person_blend, self.is_third_person.into(), dt / SWITCH_S);
        self.eased_distance = ease(self.eased_distance, self.follow_distance, 12.0, dt);
        let back = self.rotation() * Vec3::Z;
        // A wall pulls the eye in at once, and lets it out gently.
        let eased = self
            .obstructed_distance
            .map_or(self.eased_distance, |length| ease(length, self.eased_distance, 6.0, dt));
        let length = unobstructed_distance(world, centre, back, eased);
        self.obstructed_distance = (length < self.eased_distance).then_some(length);
        Pose::from_parts(centre + back * length * smoothstep(self.third_person_blend), self.rotation())
    }
}

/// How far an eye can back away from `centre`, up to `wanted`.
pub fn unobstructed_distance(world: &World, centre: Vec3, back: Vec3, wanted: f32) -> f32 {
    let solid = |part| world.stops_cameras(part);
    let swept = world.spatial.cast_ball(centre, back, wanted, EYE_RADIUS, solid);
    // The ball misses a face that it starts against, as an opening door's may be.
    world
        .spatial
        .cast_ray(centre, back, swept, solid)
        .map_or(swept, |hit| (hit.distance - EYE_RADIUS).max(0.0))
}

/// A low-pass filter that reaches its target in a finite time.
fn ease(from: f32, to: f32, rate: f32, dt: f32) -> f32 {
    move_towards(from + (to - from) * smoothing_factor(rate, dt), to, 0.05 * dt)
}
