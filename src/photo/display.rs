//! From radiance to what the window would show: `shaders/tone_mapping.wgsl` and `sky.wgsl`, for one ray.

use glam::{FloatExt, Mat2, Vec2, Vec3, Vec3Swizzles, vec2};

use crate::appearance::{Appearance, Look};
use crate::light::colour::luminance;
use crate::light::{Daylight, FrameLight};
use crate::math::smoothstep;
use crate::shader_constants::{CLOUD_FADE_RATE, MIN_EMISSIVE_EXPOSURE};

pub struct Display {
    daylight: Daylight,
    /// With `None`, radiance is kept as it is.
    adaptation: Option<Adaptation>,
}

struct Adaptation {
    exposure: f32,
    sky_exposure: f32,
    balance: Vec3,
    grade: Vec3,
}

impl Display {
    /// `level` is the light that the eye has adapted to.
    pub fn new(daylight: Daylight, appearance: &Appearance, level: Option<Vec3>) -> Self {
        let adapts_to_colour = appearance.look == Look::Real && appearance.white_balance.is_none();
        let adaptation =
            level.map(|level| FrameLight { level, ..FrameLight::unsolved(daylight) }).map(|light| {
                Adaptation {
                    exposure: light.exposure(),
                    sky_exposure: light.sky_exposure(),
                    balance: if adapts_to_colour { light.balance() } else { Vec3::ONE },
                    grade: appearance.grade(),
                }
            });
        Self { daylight, adaptation }
    }

    /// What a surface under this `light` reflects and emits, once exposed.
    pub fn exposed(&self, reflected: Vec3, emitted: Vec3, light: Vec3) -> Vec3 {
        const CEILING: f32 = 2.8;
        let Some(&Adaptation { exposure, balance, .. }) = self.adaptation.as_ref() else {
            return reflected + emitted;
        };
        let level = luminance(light);
        let compression = (1.0 + 0.5 * exposure * level).sqrt().recip();
        let gain = 1.3 * exposure * compression * compression.sqrt();
        let gains = Vec3::ONE.lerp(balance, (1.8 * compression - 0.3).clamp(0.0, 1.0)) * gain * CEILING
            / CEILING.hypot(gain * level);
        reflected * gains + emitted * gains.y.max(MIN_EMISSIVE_EXPOSURE)
    }

    /// This is the Khronos PBR Neutral tone mapper.
    pub fn tone_mapped(&self, exposed: Vec3) -> Vec3 {
        const SHOULDER: f32 = 0.76;
        const DESATURATION: f32 = 0.15;
        let Some(colour) = self.adaptation.as_ref().map(|own| exposed * own.grade) else { return exposed };
        let darkest = colour.min_element();
        let colour = colour - if darkest < 0.08 { darkest - 6.25 * darkest * darkest } else { 0.04 };
        let (peak, headroom) = (colour.max_element().max(SHOULDER), 1.0 - SHOULDER);
        let new_peak = 1.0 - headroom * headroom / (peak + headroom - SHOULDER);
        (colour * (new_peak / peak))
            .lerp(Vec3::splat(new_peak), 1.0 - (DESATURATION * (peak - new_peak) + 1.0).recip())
    }

    pub fn sky(&self, direction: Vec3) -> Vec3 {
        let (daylight, exposure) =
            (&self.daylight, self.adaptation.as_ref().map_or(1.0, |own| own.sky_exposure));
        if direction.y < 0.0 {
            let ground =
                self.exposed(daylight.ground, Vec3::ZERO, daylight.in_shade() + daylight.sun_on(Vec3::Y));
            return self
                .tone_mapped(ground.lerp(daylight.horizon * exposure, 0.45 / (1.0 - 90.0 * direction.y)));
        }
        let stars = daylight.star_brightness() * stars(direction);
        let clear = Daylight { cloud_cover: 0.0, ..*daylight }.radiance(direction) + stars;
        let off_sun = direction.distance(daylight.to_sun);
        let sun = daylight.sun
            * (6.0 * ((0.014 - off_sun) * 400.0).clamp(0.0, 1.0) + 0.03 / (1.0 + 300.0 * off_sun * off_sun));
        self.tone_mapped(
            (clear.lerp(daylight.cloud, clouds(direction) * daylight.cloud_cover) + sun) * exposure,
        )
    }
}

fn hash(cell: Vec2) -> f32 {
    let point = (Vec3::new(cell.x, cell.y, cell.x) * 0.1031).fract_gl();
    let point = point + point.dot(point.yzx() + 33.33);
    ((point.x + point.y) * point.z).fract_gl()
}

fn value_noise(point: Vec2) -> f32 {
    let (cell, share) = (point.floor(), point.fract_gl().map(smoothstep));
    let row = |y: f32| hash(cell + vec2(0.0, y)).lerp(hash(cell + vec2(1.0, y)), share.x);
    row(0.0).lerp(row(1.0), share.y)
}

fn clouds(direction: Vec3) -> f32 {
    let first = direction.xz() / (direction.y + 0.15) * 1.5 + 40.0;
    let octaves =
        std::iter::successors(Some(first), |&own| Some(Mat2::from_cols_array(&[1.7, 1.3, -1.3, 1.7]) * own));
    let density: f32 =
        octaves.zip([0.53, 0.26, 0.14, 0.07]).map(|(point, weight)| weight * value_noise(point)).sum();
    smoothstep((density - 0.52) / 0.26) * (direction.y * CLOUD_FADE_RATE).min(1.0)
}

fn stars(direction: Vec3) -> f32 {
    let point = direction.xz() / (1.0 + direction.y) * 90.0;
    let random = hash(point.floor() + 300.0);
    let size = 1.0 - 9.0 * point.fract_gl().distance(vec2(0.3 + 0.4 * (random * 91.0).fract(), 0.5));
    size.max(0.0) * (random * 30.0 - 29.0).max(0.0) * (direction.y * 4.0).min(1.0)
}
