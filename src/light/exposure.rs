//! Automatic exposure and white balance: how bright the view is, and how an eye adapts to that.
//!
//! The meter reads half way between the light that falls on things and the light that leaves them, so a
//! white room stays white and a dark one dark, but not too dark to see.
//! It uses the solution and not the picture, so both eyes agree.

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3};

use super::colour::{luminance, unpack};
use super::hemisphere::GOLDEN_ROTATION;
use super::sky::Daylight;
use super::solution::LightSolution;
use super::tracer::{LightRay, TriangleHit, flags};
use crate::math::{Pose, forward, quantile, smoothing_factor};
use crate::shader_constants::MAY_SEE_SUN;

/// Spread over the sphere and fixed in the scene, so that turning the head changes only their weights.
const METER_DIRECTIONS: usize = 160;
/// The cosine of the angle from the line of sight at which a direction stops counting.
const METER_EDGE_COSINE: f32 = 0.25;
/// What the meter's rays pass through.
const SEEN_THROUGH: u8 = flags::DOORWAY | flags::GLASS | flags::CUT_OUT;
/// A ray to the sun starts this many metres off a surface.
const SHADOW_BIAS: f32 = 0.01;
/// The share of the view out of doors that is taken to be sunlit.
const SUNLIT_SHARE: f32 = 0.3;
/// What is half as bright as the open air is taken for a window, and counts this much against the room.
const WINDOW_WEIGHT: f32 = 0.35;
/// After dusk, what has less than a share of the light at this quantile does not count.
const LIT_QUANTILE: f32 = 0.75;
const NIGHT_SHARE: f32 = 0.04;
/// A surface of this albedo meters at the light that falls on it. None counts as darker than the least.
const REFERENCE_ALBEDO: f32 = 0.5;
const MIN_ALBEDO: f32 = 0.04;
/// Added to each reading, so that the logarithm of darkness is finite.
const MIN_LEVEL: f32 = 0.003;
/// The reference level is displayed at this value. Brighter levels are displayed a little brighter, by this power.
const REFERENCE_LEVEL: f32 = 1.0;
const REFERENCE_DISPLAYED: f32 = 0.74;
const DISPLAY_POWER: f32 = 0.14;
/// How much of the light's own colour an eye stops noticing, and the most that this raises a channel by.
const COLOUR_ADAPTATION: f32 = 0.68;
const MAX_CHANNEL_GAIN: f32 = 2.0;
/// These rates are per second. An eye adapts faster to light than to dark.
const RATE_TO_LIGHT: f32 = 3.0;
const RATE_TO_DARK: f32 = 1.6;
/// A sky darker than this luminance is dimmed, by this power.
const DAY_SKY_LUMINANCE: f32 = 2.0;
const NIGHT_DIMMING_POWER: f32 = 0.42;

/// What the meter finds in one direction.
pub enum Reading {
    /// The light on a surface, and its albedo.
    Surface {
        light: Vec3,
        albedo: Vec3,
    },
    Unlit,
    OpenAir,
}

/// The level of a solution's light on what an eye sees.
pub fn meter(solution: &LightSolution, eye: &Pose) -> Vec3 {
    meter_readings(&solution.daylight, eye, |ray| {
        let Some(hit) = solution.traced.tracer.closest_hit(ray, &[]) else { return Some(Reading::OpenAir) };
        Reading::of(&hit, &solution.daylight, || light_on(solution, ray, &hit))
    })
}

impl Reading {
    /// Gives `None` inside a solid. `light` gives `None` for a surface whose light is not known.
    pub fn of(hit: &TriangleHit, daylight: &Daylight, light: impl FnOnce() -> Option<Vec3>) -> Option<Self> {
        if hit.triangle.flags & flags::UNLIT != 0 {
            return Some(Self::Unlit);
        }
        let albedo = Vec3::from(hit.triangle.albedo.map(f32::from)) / 255.0;
        (!hit.is_inside_solid())
            .then(|| Self::Surface { light: light().unwrap_or(open_air(daylight)), albedo })
    }
}

fn open_air(daylight: &Daylight) -> Vec3 {
    daylight.in_shade() + SUNLIT_SHARE * daylight.sun_on(Vec3::Y)
}

/// The centre-weighted geometric mean of what is read along rays from an eye.
pub fn meter_readings(
    daylight: &Daylight,
    eye: &Pose,
    mut read: impl FnMut(&LightRay) -> Option<Reading>,
) -> Vec3 {
    let open_air = open_air(daylight);
    let (mut levels, mut rotation) = (ArrayVec::<_, METER_DIRECTIONS>::new(), Vec2::X);
    for i in 0..METER_DIRECTIONS {
        let up = (2 * i + 1) as f32 / METER_DIRECTIONS as f32 - 1.0;
        rotation = rotation.rotate(GOLDEN_ROTATION);
        let direction = Vec3::new(rotation.x, 0.0, rotation.y) * (1.0 - up * up).sqrt() + Vec3::Y * up;
        let centrality = direction.dot(forward(eye)) - METER_EDGE_COSINE;
        if centrality <= 0.0 {
            continue;
        }
        let ray = LightRay::new(eye.translation, direction, SEEN_THROUGH);
        let level = match read(&ray) {
            Some(Reading::Unlit) => Vec3::splat(REFERENCE_LEVEL),
            Some(Reading::Surface { light, albedo }) => {
                light * (luminance(albedo).max(MIN_ALBEDO) / REFERENCE_ALBEDO).sqrt()
            }
            Some(Reading::OpenAir) => open_air,
            None => continue,
        };
        let is_window = luminance(level) >= 0.5 * luminance(open_air);
        let weight = centrality * centrality * if is_window { WINDOW_WEIGHT } else { 1.0 };
        levels.push((level + MIN_LEVEL, weight));
    }
    // An eye in a lit room does not adapt to the night beyond its windows.
    let lit = quantile(levels.iter().map(|&(level, _)| luminance(level)), LIT_QUANTILE)
        .filter(|_| daylight.is_dusk);
    levels.retain(|(level, _)| lit.is_none_or(|lit| luminance(*level) > NIGHT_SHARE * lit));
    let (log_sum, total_weight) = levels
        .iter()
        .fold((Vec3::ZERO, 0.0), |(sum, total), (level, weight)| (sum + weight * level.ln(), total + weight));
    if total_weight > 0.0 { (log_sum / total_weight).exp() } else { open_air + MIN_LEVEL }
}

/// The luminance of the lightmap in each of some directions from a point. It is `None` where there is no lit surface.
pub fn readings(
    solution: &LightSolution,
    from: Vec3,
    directions: impl Iterator<Item = Vec3>,
) -> Vec<Option<f32>> {
    let reading = |direction| {
        let hit = solution.traced.tracer.closest_hit(&LightRay::new(from, direction, SEEN_THROUGH), &[])?;
        Some(
            luminance(unpack(
                solution.light[solution.traced.texel_at(&hit, |texel| solution.metadata[texel])?],
            )) + MIN_LEVEL,
        )
    };
    directions.map(reading).collect()
}

/// The light where a ray lands, with the sun's. `None` on a part that has no place in the lightmap.
fn light_on(solution: &LightSolution, ray: &LightRay, hit: &TriangleHit) -> Option<Vec3> {
    let LightSolution { traced, daylight, light, metadata, .. } = solution;
    let (texel, normal) = (traced.texel_at(hit, |texel| metadata[texel])?, hit.facing_normal());
    let point = ray.origin + ray.direction * hit.distance + normal * SHADOW_BIAS;
    let is_sunlit = metadata[texel] & MAY_SEE_SUN != 0
        && !traced.tracer.is_blocked(&LightRay::new(point, daylight.to_sun, SEEN_THROUGH), &[]);
    Some(unpack(light[texel]) + daylight.sun_on(normal) * f32::from(is_sunlit))
}

/// The level that an eye has adapted to, `dt` seconds on.
pub fn adapt(level: Vec3, metered: Vec3, dt: f32) -> Vec3 {
    let rate = if luminance(metered) < luminance(level) { RATE_TO_DARK } else { RATE_TO_LIGHT };
    level * (metered / level).powf(smoothing_factor(rate, dt))
}

/// Gains that take most of the colour cast out of a view, as an eye does. They keep the level's luminance.
pub fn white_balance(level: Vec3) -> Vec3 {
    let gains = (luminance(level) / level).powf(COLOUR_ADAPTATION).min(Vec3::splat(MAX_CHANNEL_GAIN));
    gains * luminance(level) / luminance(level * gains)
}

/// What radiance is multiplied by, for an eye that has adapted to `level`.
pub fn exposure(level: f32) -> f32 {
    REFERENCE_DISPLAYED * (level / REFERENCE_LEVEL).powf(DISPLAY_POWER) / level
}

/// How much darker than by day a sky of this luminance is shown, so that night looks like night.
pub fn night_dimming(sky: f32) -> f32 {
    (sky / DAY_SKY_LUMINANCE).powf(NIGHT_DIMMING_POWER).min(1.0)
}
