//! Gathers the light on a surface that the camera sees: all but the sun's own rays.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::brdf::{self, Lobe};
use super::camera::Ray;
use super::paths::{MATT_SPREAD, Paths};
use super::sampling::{cosine_weighted, lattice};
use super::surface::Surface;
use crate::light::colour::luminance;

/// Of the rays that do not follow the glossy lobe, this share follows the guide.
const GUIDED_SHARE: f32 = 0.7;
/// What is within this many metres of a surface occludes it.
const NEAR: f32 = 0.5;
/// A rougher lobe is found well enough by the other rays.
const MAX_SAMPLED_ROUGHNESS: f32 = 0.62;
/// Light from nearer the horizon than this cosine counts as from there, in the gradient.
const MIN_GRADIENT_COSINE: f32 = 0.2;
/// A lamp's highlight is no sharper than this roughness, which stands in for the lamp's size.
const MIN_LAMP_ROUGHNESS: f32 = 0.22;
/// Frosted glass scatters as a lobe of this share of its roughness would.
const FROSTED_ROUGHNESS: f32 = 0.75;

/// The light on a surface, apart from the surface's own colours. The last component of each is the variance of its luminance.
#[derive(Clone, Copy, Default)]
pub struct Gathered {
    /// The radiance that a white matt surface would return.
    pub diffuse: Vec4,
    /// The mean radiance in its glossy lobe. For frosted glass, the lobe is the one that passes through.
    pub glossy: Vec4,
    /// How fast the diffuse luminance changes as the normal leans each way.
    pub gradient: Vec3A,
    /// How much of its view is taken up by what is near, from 0 to 1. It has little noise, and tells the filter of contact shade.
    pub occlusion: f32,
}

impl Gathered {
    /// The mean of two estimates, of which the other has this share of the rays.
    pub fn merged(self, other: Self, share: f32) -> Self {
        let blend = |own: Vec4, other: Vec4| weighted(own, 1.0 - share) + weighted(other, share);
        Self {
            diffuse: blend(self.diffuse, other.diffuse),
            glossy: blend(self.glossy, other.glossy),
            gradient: self.gradient.lerp(other.gradient, share),
            occlusion: self.occlusion + (other.occlusion - self.occlusion) * share,
        }
    }
}

/// A variance is scaled by the square of its light's weight.
pub fn weighted(light: Vec4, weight: f32) -> Vec4 {
    light * Vec4::new(weight, weight, weight, weight * weight)
}

/// The sum of an estimate's terms, and of their squared luminances.
#[derive(Default)]
struct Sum(Vec4);

impl Sum {
    fn add(&mut self, term: Vec3) {
        self.0 += term.extend(luminance(term).powi(2));
    }

    fn with_variance(&self, count: u32) -> Vec4 {
        self.0.with_w((self.0.w - luminance(self.0.truncate()).powi(2) / count.max(2) as f32).max(0.0))
    }
}

/// Sends about `rays` rays. `shift` moves them all, in the unit square.
pub fn gather(paths: &Paths, surface: &Surface, rays: u32, shift: Vec2, random: &mut Rng) -> Gathered {
    let &Surface { normal, face_normal, bumped_normal, to_eye, roughness, .. } = surface;
    let (origin, is_frosted) = (surface.origin_towards(face_normal), surface.is_frosted());
    let guide = paths.cache.guide(&paths.cache.cell_at(origin, face_normal));
    let lobe = Lobe::new(bumped_normal, to_eye, roughness * if is_frosted { FROSTED_ROUGHNESS } else { 1.0 });
    let lobe_rays = (rays as f32 * lobe_share(surface)).ceil() as u32;
    let other_rays = (rays - lobe_rays).max(1);
    let guided_rays = guide.map_or(0, |_| (other_rays as f32 * GUIDED_SHARE) as u32);
    let (matt_rays, mirrored_rays) = (other_rays - guided_rays, if is_frosted { 0 } else { lobe_rays });
    let (f0, terms) = (luminance(surface.f0()), brdf::albedo_terms(roughness, bumped_normal.dot(to_eye)));
    let glossy_weight = |response: brdf::Response| {
        response.value * (f0 + (1.0 - f0) * response.grazing) / (f0 * terms.x + terms.y).max(1e-4)
    };

    let (mut diffuse, mut glossy, mut gradient) = (Sum::default(), Sum::default(), Vec3::ZERO);
    let mut occlusion = Vec2::ZERO;
    let mut add_diffuse = |light: Vec3, direction: Vec3| {
        diffuse.add(light);
        gradient += direction * luminance(light) / direction.dot(normal).max(MIN_GRADIENT_COSINE);
    };
    let points = |count: u32| (0..count).map(move |index| lattice(index, count, shift));
    let matt = points(matt_rays).map(|point| (cosine_weighted(normal, point), MATT_SPREAD));
    let guided = guide
        .into_iter()
        .flat_map(|guide| points(guided_rays).map(|point| (guide.sample(point), MATT_SPREAD)));
    let mirrored =
        points(mirrored_rays).map(|point| (lobe.sample(point), (2.0 * lobe.alpha).min(MATT_SPREAD)));
    for (direction, spread) in
        matt.chain(guided).chain(mirrored).filter(|(direction, _)| direction.dot(normal) > 0.0)
    {
        let (cosine, response) = (direction.dot(normal) / PI, lobe.response(direction));
        // This is multiple importance sampling, by the balance heuristic: any of the three could have chosen the ray.
        let density = matt_rays as f32 * cosine
            + guide.map_or(0.0, |guide| guided_rays as f32 * guide.density(direction))
            + mirrored_rays as f32 * response.density;
        // A leaf's normals are bent on purpose, and may lead into its own face. A solid's shade it there.
        let is_below = direction.dot(face_normal) < 0.0;
        if is_below && !surface.material.own.is_alpha_tested() {
            continue;
        }
        let direction = if is_below { direction.reflect(face_normal) } else { direction };
        let (radiance, distance) = paths.radiance(Ray { origin, direction }, spread, random);
        let radiance = radiance / density;
        occlusion += Vec2::new((1.0 - distance / NEAR).max(0.0), 1.0) * cosine / density;
        add_diffuse(radiance * cosine, direction);
        glossy.add(radiance * glossy_weight(response));
    }

    let (lamps, lamp_rays) = (paths.lamps.choice_at(surface.shadow_origin(), normal), rays.div_ceil(4));
    let highlight = Lobe::new(bumped_normal, to_eye, roughness.max(MIN_LAMP_ROUGHNESS));
    for point in points(if lamps.total > 0.0 { lamp_rays } else { 0 }) {
        let Some(sample) = lamps.sample(&paths.geometry, point.x, random) else { continue };
        let light = sample.light / lamp_rays as f32;
        add_diffuse(light, sample.direction);
        // A smooth pane shows the lamp's own glowing shade.
        if surface.coverage == 1.0 && surface.transmission == 0.0 {
            glossy.add(
                light * PI * glossy_weight(highlight.response(sample.direction))
                    / sample.direction.dot(normal).max(0.05),
            );
        }
    }

    if is_frosted {
        glossy = Sum::default();
        for direction in points(lobe_rays).map(|point| lobe.sample(point)) {
            let direction =
                direction - face_normal * (direction.dot(face_normal) + direction.dot(face_normal).abs());
            let ray = Ray { origin: surface.origin_towards(direction), direction };
            glossy.add(paths.radiance(ray, 2.0 * lobe.alpha, random).0 / lobe_rays as f32);
        }
    }
    Gathered {
        diffuse: diffuse.with_variance(other_rays),
        glossy: glossy.with_variance(if lobe_rays > 0 { lobe_rays } else { other_rays }),
        gradient: gradient.reject_from_normalized(normal).into(),
        occlusion: occlusion.x / occlusion.y.max(1e-6),
    }
}

/// The share of the rays that follow the glossy lobe, by how much of the surface's light that gives.
fn lobe_share(surface: &Surface) -> f32 {
    if surface.roughness > MAX_SAMPLED_ROUGHNESS && !surface.is_frosted() {
        return 0.0;
    }
    let shares = surface.shares();
    let glossy = 3.0 * luminance(shares.specular + shares.transmitted);
    (glossy / (glossy + luminance(shares.diffuse) + 1e-6)).clamp(0.2, 0.75)
}
