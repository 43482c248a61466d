//! Follows a ray from the camera through glass and off mirrors, to the surfaces that it shows.

use glam::Vec3;

use super::brdf::REFRACTIVE_INDEX;
use super::camera::Ray;
use super::geometry::{BACKDROP, Geometry};
use super::surface::{Shares, Surface};
use crate::light::colour::luminance;
use crate::light::tracer::{LightRay, flags};
use crate::model::AlphaMode;
use crate::model::prepared::VisibleSides;

/// A ray ends after so many panes, leaves and mirrors, or once less than this share of light comes back along it.
const MAX_LAYERS: usize = 48;
const MIN_SHARE: f32 = 0.002;

/// One of the things that a ray shows.
pub struct Seen<'a> {
    pub surface: Surface<'a>,
    pub shares: Shares,
    /// The share of its light that gets back to the camera.
    pub weight: Vec3,
    /// The share of what is beyond it that it lets through unblurred.
    pub through: Vec3,
    /// The length of the ray so far.
    pub distance: f32,
}

/// Shows each surface, nearest first. Gives the direction and the weight of the sky, if the ray gets that far. The ray
/// widens by `spread` metres for each metre.
pub fn follow<'a>(
    geometry: &'a Geometry,
    mut ray: Ray,
    spread: f32,
    mut show: impl FnMut(Seen<'a>),
) -> Option<(Vec3, Vec3)> {
    let (mut weight, mut distance) = (Vec3::ONE, 0.0);
    for _ in 0..MAX_LAYERS {
        let Some(hit) = geometry.closest_hit(&LightRay::new(ray.origin, ray.direction, 0)) else {
            return Some((ray.direction, weight));
        };
        distance += hit.distance;
        let surface = Surface::at(geometry.part_at(&hit), &hit, &ray, spread * distance);
        let (shares, is_solid) = (surface.shares(), hit.triangle.sides == VisibleSides::Front);
        let refracts =
            is_solid && !surface.is_frosted() && shares.transmitted.element_sum() > shares.past.element_sum();
        let bent = |ratio: f32| {
            ray.direction
                .refract(surface.bumped_normal, ratio)
                .try_normalize()
                .unwrap_or(ray.direction.reflect(surface.bumped_normal))
        };
        let direction = if hit.is_inside_solid() {
            if refracts { bent(REFRACTIVE_INDEX) } else { ray.direction }
        } else if surface.material.is_mirror {
            weight *= shares.specular;
            ray.direction.reflect(surface.bumped_normal)
        } else if surface.coverage == 0.0 {
            ray.direction
        } else {
            let through = shares.past + if surface.is_frosted() { Vec3::ZERO } else { shares.transmitted };
            show(Seen { surface, shares, weight, through, distance });
            weight *= through;
            if refracts { bent(REFRACTIVE_INDEX.recip()) } else { ray.direction }
        };
        if weight.max_element() < MIN_SHARE {
            break;
        }
        ray = Ray { origin: surface.origin_towards(direction), direction };
    }
    None
}

/// The share of the sun's light that gets to a point, past each leaf and through each pane.
pub fn transmittance(geometry: &Geometry, mut ray: Ray) -> Vec3 {
    if geometry.is_blocked(&LightRay::new(
        ray.origin,
        ray.direction,
        BACKDROP | flags::GLASS | flags::CUT_OUT,
    )) {
        return Vec3::ZERO;
    }
    let mut share = Vec3::ONE;
    for _ in 0..MAX_LAYERS {
        let Some(hit) = geometry.closest_hit(&LightRay::new(ray.origin, ray.direction, BACKDROP)) else {
            return share;
        };
        let surface = Surface::at(geometry.part_at(&hit), &hit, &ray, 0.0);
        let own = &surface.material.own;
        if !hit.is_inside_solid() || own.alpha != AlphaMode::Blend {
            let Shares { past, transmitted, .. } = surface.shares();
            // A CAD file's colour for glass is only a label, and should not turn a room green.
            share *= if own.is_cad_glass { Vec3::splat(luminance(past)) } else { past + transmitted };
        }
        if share.max_element() < MIN_SHARE {
            break;
        }
        ray.origin = surface.origin_towards(ray.direction);
    }
    Vec3::ZERO
}
