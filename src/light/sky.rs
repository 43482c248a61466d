//! The sources of light outside a building. Radiance 1 is 100 candela a square metre.
//!
//! Light that reaches a surface is kept as the radiance that a white matt one would return.

use std::f32::consts::PI;

use glam::{Vec3, vec3};

use super::TimeAndPlace;
use crate::math::smoothstep;

pub const NITS: f32 = 100.0;
const GROUND_ALBEDO: Vec3 = vec3(0.17, 0.19, 0.13);
/// How much of each colour one thickness of air takes out of the sun.
const AIR: Vec3 = vec3(0.075, 0.125, 0.215);
/// Lamps come on when the sine of the sun's height is less than this.
const DUSK: f32 = 0.14;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daylight {
    pub to_sun: Vec3,
    /// Irradiance on a surface that faces it.
    pub sun: Vec3,
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub cloud: Vec3,
    pub cloud_cover: f32,
    pub ground: Vec3,
    /// Given off by every surface, so that no room is ever black.
    pub fill: f32,
    pub has_lamps: bool,
    pub is_dusk: bool,
}

impl Daylight {
    /// A fine day, with some cloud.
    pub fn at(moment: &TimeAndPlace) -> Self {
        let to_sun = moment.to_sun();
        let height = to_sun.y;
        let sun = 190.0 * smoothstep(height / 0.03) * (-AIR / (height.max(0.0) + 0.045)).exp();
        // It falls a thousandfold through twilight, to the light of a bright moon.
        let day = 12.0 * (0.1 + 1.15 * height.max(0.0)).powf(0.8) * (36.0 * height.min(0.0)).exp();
        let low = 1.0 - smoothstep(height.abs() / 0.28);
        let night = vec3(0.004, 0.006, 0.012);
        let mut daylight = Self {
            to_sun,
            sun,
            zenith: vec3(0.24, 0.44, 0.92) * day + night * 0.6,
            horizon: vec3(0.82, 0.90, 1.0).lerp(vec3(1.3, 0.8, 0.55), low) * day + night * 1.4,
            cloud: vec3(1.3, 1.27, 1.22).lerp(vec3(1.2, 0.8, 0.7), low) * day + night * 1.2,
            cloud_cover: 0.9,
            ground: Vec3::ZERO,
            fill: 0.006,
            has_lamps: true,
            is_dusk: height < DUSK,
        };
        daylight.ground = GROUND_ALBEDO * daylight.in_the_open();
        daylight
    }

    /// White radiance 1 from every direction, and nothing else.
    pub fn uniform() -> Self {
        Self {
            to_sun: Vec3::Y,
            sun: Vec3::ZERO,
            zenith: Vec3::ONE,
            horizon: Vec3::ONE,
            cloud: Vec3::ONE,
            cloud_cover: 0.0,
            ground: Vec3::ONE,
            fill: 0.0,
            has_lamps: false,
            is_dusk: false,
        }
    }

    /// Without the sun, and with the clouds spread evenly. See `shaders/sky.wgsl`.
    pub fn radiance(&self, direction: Vec3) -> Vec3 {
        let sky = self.zenith.lerp(self.horizon, (1.0 - direction.y.max(0.0)).powi(4));
        let cloudy = sky.lerp(self.cloud, 0.33 * self.cloud_cover * (7.0 * direction.y).clamp(0.0, 1.0));
        cloudy.lerp(self.ground, (-9.0 * direction.y).clamp(0.0, 1.0).sqrt())
    }

    /// What the sky alone gives to level ground.
    pub fn in_shade(&self) -> Vec3 {
        self.radiance(Vec3::Y * 0.5)
    }

    pub fn in_the_open(&self) -> Vec3 {
        self.in_shade() + self.sun_on(Vec3::Y)
    }

    pub fn sun_on(&self, normal: Vec3) -> Vec3 {
        self.sun * normal.dot(self.to_sun).max(0.0) / PI
    }
}
