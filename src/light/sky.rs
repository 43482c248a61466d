//! The sources of light outside a building: the sun, the sky and the ground.
//!
//! Throughout the solver, the "light" on a surface is its irradiance over π: the radiance that a white matt surface
//! would return.

use std::f32::consts::PI;

use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::colour::luminance;
use super::sun::TimeAndPlace;
use crate::math::smoothstep;
use crate::model::GROUND_ALBEDO;
use crate::shader_constants::CLOUD_FADE_RATE;

/// The candela a square metre that a radiance of 1 stands for.
pub const NITS_PER_UNIT: f32 = 100.0;

// The sun's height is the sine of its elevation. The sky's curves are simple, and no physical model.

/// The sun's irradiance above the air.
const SUN_IRRADIANCE: f32 = 190.0;
/// The optical depth of the air straight overhead, for each colour.
const OPTICAL_DEPTH: Vec3 = vec3(0.075, 0.125, 0.215);
/// Added to the sun's height, so that the air at the horizon is about 22 times as thick, and not infinite.
const HORIZON_AIR_OFFSET: f32 = 0.045;
/// The sun's heights at which it has fully risen, below which lamps come on, and above which the sky has no red left.
const RISEN_HEIGHT: f32 = 0.03;
const DUSK_HEIGHT: f32 = 0.14;
const SUNSET_COLOUR_HEIGHT: f32 = 0.28;
/// The share of the sky that cloud takes up, on average, at a `cloud_cover` of 1.
const MEAN_CLOUD_SHARE: f32 = 0.33;

/// Stars come out when the sun's height is below this.
const STARS_BELOW: f32 = -0.1;
const STAR_BRIGHTNESS: f32 = 0.4;
/// The fill light counts in full only from surfaces this many metres away, so that corners still have shading.
const FILL_DISTANCE: f32 = 1.2;

/// The sun's height at dusk, when the sky has its colour and the lamps are on.
const TWILIGHT_HEIGHT: f32 = -0.045;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Weather {
    #[default]
    Clear,
    Cloudy,
    /// The sun has just set, whatever the hour.
    Dusk,
}

/// The sun, the sky and the ground at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daylight {
    pub to_sun: Vec3,
    /// The sun's irradiance on a surface that faces it.
    pub sun: Vec3,
    /// The radiance of the clear sky overhead and at the horizon, and of cloud.
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub cloud: Vec3,
    /// The sky goes evenly from the horizon to the zenith, as the CIE overcast sky does. A clear one pales only low down.
    pub is_overcast: bool,
    /// The cloud cover, from 0 to 1.
    pub cloud_cover: f32,
    /// The radiance of the endless ground beyond the model.
    pub ground: Vec3,
    /// A faint radiance that every surface gives off, so that no room is ever black.
    pub fill: f32,
    /// Whether the model's lamps count at all.
    pub has_lamps: bool,
    /// The day is dark enough for the lamps that wait for dusk.
    pub is_dusk: bool,
}

impl Daylight {
    pub fn under(weather: Weather, moment: &TimeAndPlace) -> Self {
        let clear = Self::at(moment);
        match weather {
            Weather::Clear => clear,
            Weather::Dusk => Self::with_sun(
                clear.to_sun.with_y(0.0).normalize_or(Vec3::NEG_X).with_y(TWILIGHT_HEIGHT).normalize(),
            ),
            Weather::Cloudy => {
                // Cloud scatters about half of the sun's light down with the sky's.
                let level = vec3(0.96, 1.0, 1.06) * luminance(clear.in_shade() + 0.5 * clear.sun_on(Vec3::Y));
                let (zenith, horizon, cloud) = (1.15 * level, 0.85 * level, 0.62 * level);
                Self {
                    sun: Vec3::ZERO,
                    zenith,
                    horizon,
                    cloud,
                    ground: GROUND_ALBEDO * level,
                    is_overcast: true,
                    cloud_cover: 1.0,
                    ..clear
                }
            }
        }
    }

    /// A fine day, with some cloud.
    pub fn at(moment: &TimeAndPlace) -> Self {
        Self::with_sun(moment.to_sun())
    }

    fn with_sun(to_sun: Vec3) -> Self {
        let height = to_sun.y;
        let transmittance = (-OPTICAL_DEPTH / (height.max(0.0) + HORIZON_AIR_OFFSET)).exp();
        let sun = SUN_IRRADIANCE * smoothstep(height / RISEN_HEIGHT) * transmittance;
        // The sky's brightness. It falls a thousandfold through twilight, to the light of a bright moon.
        let day = 12.0 * (0.1 + 1.15 * height.max(0.0)).powf(0.8) * (36.0 * height.min(0.0)).exp();
        let sunset = 1.0 - smoothstep(height.abs() / SUNSET_COLOUR_HEIGHT);
        let night = vec3(0.004, 0.006, 0.012);
        let mut daylight = Self {
            to_sun,
            sun,
            zenith: vec3(0.24, 0.44, 0.92) * day + night * 0.6,
            horizon: vec3(0.82, 0.90, 1.0).lerp(vec3(1.3, 0.8, 0.55), sunset) * day + night * 1.4,
            cloud: vec3(1.3, 1.27, 1.22).lerp(vec3(1.2, 0.8, 0.7), sunset) * day + night * 1.2,
            is_overcast: false,
            cloud_cover: 0.9,
            ground: Vec3::ZERO,
            fill: 0.006,
            has_lamps: true,
            is_dusk: height < DUSK_HEIGHT,
        };
        daylight.ground = GROUND_ALBEDO * (daylight.in_shade() + daylight.sun_on(Vec3::Y));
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
            is_overcast: false,
            cloud_cover: 0.0,
            ground: Vec3::ONE,
            fill: 0.0,
            has_lamps: false,
            is_dusk: false,
        }
    }

    /// The CIE overcast sky, over ground of reflectance 0.2. It gives level ground as much light as [`Self::uniform`].
    pub fn overcast() -> Self {
        let (zenith, horizon, ground) = (Vec3::splat(9.0 / 7.0), Vec3::splat(3.0 / 7.0), Vec3::splat(0.2));
        Self { zenith, horizon, ground, is_overcast: true, ..Self::uniform() }
    }

    /// The sky's or the ground's radiance in a direction: without the sun, and with the clouds spread evenly. See `shaders/sky.wgsl`.
    pub fn radiance(&self, direction: Vec3) -> Vec3 {
        let lowness = 1.0 - direction.y.max(0.0);
        let sky = self.zenith.lerp(self.horizon, if self.is_overcast { lowness } else { lowness.powi(4) });
        let cloudy = sky.lerp(
            self.cloud,
            MEAN_CLOUD_SHARE * self.cloud_cover * (CLOUD_FADE_RATE * direction.y).clamp(0.0, 1.0),
        );
        cloudy.lerp(self.ground, f32::from(direction.y < 0.0))
    }

    pub fn star_brightness(&self) -> f32 {
        if self.to_sun.y < STARS_BELOW { STAR_BRIGHTNESS } else { 0.0 }
    }

    /// The fill light that comes from a surface so many metres away.
    pub fn fill_from(&self, distance: f32) -> f32 {
        self.fill * (distance / FILL_DISTANCE).min(1.0)
    }

    /// The light that the sky alone gives to level ground.
    pub fn in_shade(&self) -> Vec3 {
        self.radiance(Vec3::Y * 0.5)
    }

    /// The light that the sun gives to a surface, if nothing is in the way.
    pub fn sun_on(&self, normal: Vec3) -> Vec3 {
        self.sun * normal.dot(self.to_sun).max(0.0) / PI
    }
}
