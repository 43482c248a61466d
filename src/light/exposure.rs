//! How bright the view is, and how an eye adapts to that.
//!
//! The meter reads half way between the light that falls on things and the light that leaves them, so a
//! white room stays white and a dark one dark, but not too dark to see.
//! It uses the solution and not the picture, so both eyes agree.

use glam::{Vec3, vec2};

use super::LightSolution;
use super::cuts::MAY_SEE_SUN;
use super::packed::{luminance, unpack};
use super::tracer::{Ray, kind};
use crate::math::{Pose, forward, smoothing_factor};

/// Fixed in the world, so that turning the head changes only their weights.
const DIRECTIONS: usize = 160;
/// The cosine of the angle from the line of sight at which a direction stops counting.
const EDGE: f32 = 0.25;
/// A level that is shown as `SHOWN`. Brighter ones are shown a little brighter, by the power `CONTRAST`.
const USUAL: f32 = 1.0;
const SHOWN: f32 = 0.74;
const CONTRAST: f32 = 0.14;
const USUAL_ALBEDO: f32 = 0.5;
const DIMMEST: f32 = 0.003;
/// How much of the light's own colour an eye stops noticing.
const COLOUR_ADAPTATION: f32 = 0.68;
/// For each second: an eye adapts faster to light than to dark.
const RATES: [f32; 2] = [3.0, 1.6];

/// The geometric mean of the light on what an eye sees.
pub fn meter(solution: &LightSolution, eye: &Pose) -> Vec3 {
    let (stage, daylight) = (&solution.stage, &solution.daylight);
    let open = daylight.in_shade() + 0.3 * daylight.sun_on(Vec3::Y);
    let (mut sum, mut total, mut turn) = (Vec3::ZERO, 0.0, vec2(1.0, 0.0));
    for i in 0..DIRECTIONS {
        let up = (2 * i + 1) as f32 / DIRECTIONS as f32 - 1.0;
        turn = turn.rotate(super::guide::GOLDEN_TURN);
        let direction = Vec3::new(turn.x, 0.0, turn.y) * (1.0 - up * up).sqrt() + Vec3::Y * up;
        let weight = direction.dot(forward(eye)) - EDGE;
        if weight <= 0.0 {
            continue;
        }
        let ray = Ray::new(eye.translation, direction, kind::DOORWAY | kind::GLASS | kind::CUT_OUT);
        let hit = stage.tracer.trace::<false>(&ray, &[]);
        let level = match hit.map(|hit| (hit, stage.slot(&hit, |slot| solution.words[slot]))) {
            Some((hit, _)) if hit.facet.kind & kind::UNLIT != 0 => Vec3::splat(USUAL),
            Some((hit, _)) if hit.is_from_within() => continue,
            Some((hit, Some(slot))) => {
                let normal = hit.facing();
                let to_sun = Ray::new(
                    ray.origin + direction * hit.distance + normal * 0.01,
                    daylight.to_sun,
                    ray.passes,
                );
                let is_sunlit = solution.words[slot] & MAY_SEE_SUN != 0
                    && stage.tracer.trace::<true>(&to_sun, &[]).is_none();
                unpack(solution.light[slot]) + daylight.sun_on(normal) * f32::from(is_sunlit)
            }
            Some((_, None)) | None => open,
        };
        let albedo = hit
            .filter(|hit| hit.facet.kind & kind::UNLIT == 0)
            .map(|hit| luminance(Vec3::from(hit.facet.albedo.map(f32::from))) / 255.0);
        let level = level * albedo.map_or(1.0, |albedo| (albedo.max(0.04) / USUAL_ALBEDO).sqrt());
        // A window counts for less than the room that it is seen from.
        let weight = weight * weight * if luminance(level) >= 0.5 * luminance(open) { 0.35 } else { 1.0 };
        (sum, total) = (sum + weight * (level + DIMMEST).ln(), total + weight);
    }
    if total > 0.0 { (sum / total).exp() } else { open + DIMMEST }
}

pub fn adapt(level: Vec3, metered: Vec3, dt: f32) -> Vec3 {
    level
        * (metered / level)
            .powf(smoothing_factor(RATES[usize::from(luminance(metered) < luminance(level))], dt))
}

/// What takes most of the colour cast out of a view, as an eye does. It keeps the level's luminance.
pub fn balance(level: Vec3) -> Vec3 {
    let gains = (luminance(level) / level).powf(COLOUR_ADAPTATION).min(Vec3::splat(2.0));
    gains * luminance(level) / luminance(level * gains)
}

/// What radiance is multiplied by, for an eye that has adapted to `level`.
pub fn exposure(level: f32) -> f32 {
    SHOWN * (level / USUAL).powf(CONTRAST) / level
}

/// How much darker than by day a sky of this luminance is shown, so that night looks like night.
pub fn dimming(sky: f32) -> f32 {
    (sky / 2.0).powf(0.42).min(1.0)
}
