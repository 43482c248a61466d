//! The light on the surfaces that a grid of rays from the camera meets. It is filtered there, where each site's place and
//! normal are exact, and every pixel's own rays then read it.

use glam::{IVec2, UVec2, Vec2, Vec3A, Vec4};
use rayon::prelude::*;

use super::gather::{Gathered, weighted};
use super::sight::Seen;
use crate::light::colour::luminance;

/// The filter's passes. Each reaches twice as far as the last, and all of them [`REACH`] sites.
const STEPS: [i32; 5] = [1, 2, 4, 8, 16];
pub const REACH: u32 = 32;
/// Two sites are blended while their light differs by less than about this many standard deviations.
const DIFFUSE_SIGMAS: f32 = 3.3;
const GLOSSY_SIGMAS: f32 = 2.5;
/// A difference of this share of their sum is blended whatever the noise.
const UNSEEN_SHARE: f32 = 0.02;
/// A pass's taps share some of their rays, so it leaves this many times the variance that separate ones would.
const VARIANCE_GROWTH: f32 = 1.8;
/// Occlusions may differ by the first, and by the second over the step, since the first passes see them unfiltered.
const CONTACT_TOLERANCES: [f32; 2] = [0.03, 0.26];
/// Two points are on one surface while each is within this many sites' widths of the other's plane.
const PLANE_WIDTHS: f32 = 0.7;
/// A pixel's ray needs so much weight from the sites round it, or it gathers its own light.
const MIN_WEIGHT: f32 = 0.02;

#[derive(Clone, Copy, Default)]
pub struct Site {
    position: Vec3A,
    normal: Vec3A,
    bumped_normal: Vec3A,
    /// One over the distance from its plane at which another point no longer counts.
    flatness: f32,
    /// How fast the glossy light changes as the normal turns.
    sharpness: f32,
    /// The luminances of the shares of its diffuse and glossy light that it returns.
    shares: Vec2,
    /// The address of its material, or 0 where the ray met nothing.
    material: usize,
}

/// One layer of sites, over a rectangle of the whole picture's grid.
pub struct Sites {
    pub corner: UVec2,
    pub size: UVec2,
    pub sites: Vec<Site>,
    pub lights: Vec<Gathered>,
}

impl Site {
    /// `spread` is the angle between two sites.
    pub fn new(&Seen { ref surface, ref shares, distance, .. }: &Seen, spread: f32) -> Self {
        Self {
            position: surface.position.into(),
            normal: surface.normal.into(),
            bumped_normal: surface.bumped_normal.into(),
            flatness: (PLANE_WIDTHS * spread * distance).recip(),
            sharpness: (surface.roughness.powi(4) + 0.002).recip(),
            shares: Vec2::new(luminance(shares.diffuse), luminance(shares.specular + shares.transmitted)),
            material: std::ptr::from_ref(surface.material).addr(),
        }
    }

    /// How far another site's diffuse and glossy light hold for this one, each from 0 to 1. `slack` loosens the test of the plane.
    fn likeness(&self, other: &Self, slack: f32) -> Vec2 {
        let off_plane =
            (other.position - self.position).dot(self.normal + other.normal).abs() * 0.5 * self.flatness
                / slack;
        let diffuse = (1.0 - off_plane).max(0.0) * self.normal.dot(other.normal).max(0.0).powi(16);
        let turn = self.bumped_normal.distance_squared(other.bumped_normal) * self.sharpness;
        let is_alike = self.material == other.material || self.sharpness == other.sharpness;
        Vec2::new(diffuse, if is_alike { diffuse / (1.0 + 2.0 * turn).powi(2) } else { 0.0 })
    }
}

impl Gathered {
    /// The diffuse light, as a surface that leans so much from this one's would have it.
    pub fn leaning(&self, lean: Vec3A) -> Vec4 {
        let share = self.gradient.dot(lean) / (luminance(self.diffuse.truncate()) + 1e-9);
        (self.diffuse * (1.0 + share).clamp(0.4, 2.0)).with_w(self.diffuse.w)
    }
}

impl Sites {
    fn index(&self, at: IVec2) -> Option<usize> {
        (at.as_uvec2().cmplt(self.size).all()).then(|| at.y as usize * self.size.x as usize + at.x as usize)
    }

    /// The noise that each site would show, as a share of its brightness. It is judged from those round it, since a
    /// site that has missed its light does not know.
    pub fn noise(&self) -> Vec<f32> {
        const RADIUS: i32 = 3;
        let shown = Vec::from_iter(self.sites.iter().zip(&self.lights).map(|(site, light)| {
            let [diffuse, glossy] = site.shares.to_array();
            Vec2::new(
                diffuse * luminance(light.diffuse.truncate()) + glossy * luminance(light.glossy.truncate()),
                diffuse * diffuse * light.diffuse.w + glossy * glossy * light.glossy.w,
            )
        }));
        let noises = (0..shown.len()).into_par_iter().map(|index| {
            let at = IVec2::new(index as i32 % self.size.x as i32, index as i32 / self.size.x as i32);
            let around = (-RADIUS..=RADIUS)
                .flat_map(|y| (-RADIUS..=RADIUS).filter_map(move |x| self.index(at + IVec2::new(x, y))));
            let sum: Vec3A = around
                .filter(|&other| self.sites[other].material == self.sites[index].material)
                .map(|other| Vec3A::from((shown[other], 1.0)))
                .sum();
            (sum.y * sum.z).sqrt() / (sum.x + 1e-9)
        });
        noises.collect()
    }

    /// An edge-avoiding à-trous filter, led by the variance: Schied et al. 2017, "Spatiotemporal Variance-Guided Filtering".
    pub fn filter(&mut self) {
        let mut filtered = self.lights.clone();
        for step in STEPS {
            filtered.par_chunks_mut(self.size.x as usize).enumerate().for_each(|(y, row)| {
                for (x, light) in row.iter_mut().enumerate() {
                    *light = self.filtered_at(IVec2::new(x as i32, y as i32), step);
                }
            });
            std::mem::swap(&mut self.lights, &mut filtered);
        }
    }

    fn filtered_at(&self, at: IVec2, step: i32) -> Gathered {
        const AROUND: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
        let index = at.y as usize * self.size.x as usize + at.x as usize;
        let (site, own) = (&self.sites[index], self.lights[index]);
        if site.material == 0 {
            return own;
        }
        let agreement = |own: Vec4, other: Vec4, sigmas: f32| {
            let squared = luminance((own - other).truncate()).powi(2)
                / (sigmas * sigmas * (own.w + other.w)
                    + (UNSEEN_SHARE * luminance((own + other).truncate())).powi(2)
                    + 1e-14);
            (1.0 + 0.5 * squared).powi(-4)
        };
        let (mut sum, mut weights) = (own, Vec2::ONE);
        for (order, offset) in AROUND.into_iter().enumerate() {
            let Some(other) = self.index(at + IVec2::from(offset) * step) else { continue };
            let (other_site, light) = (&self.sites[other], &self.lights[other]);
            let likeness =
                site.likeness(other_site, (step as f32).sqrt()) * if order < 4 { 0.7 } else { 0.5 };
            let diffuse = light.leaning(site.normal - other_site.normal);
            let contact = (own.occlusion - light.occlusion)
                / (CONTACT_TOLERANCES[0] + CONTACT_TOLERANCES[1] / step as f32);
            let weight = likeness
                * (1.0 + 0.5 * contact * contact).powi(-4)
                * Vec2::new(
                    agreement(own.diffuse, diffuse, DIFFUSE_SIGMAS),
                    agreement(own.glossy, light.glossy, GLOSSY_SIGMAS),
                );
            sum.diffuse += weighted(diffuse, weight.x);
            sum.gradient += light.gradient * weight.x;
            sum.occlusion += light.occlusion * weight.x;
            sum.glossy += weighted(light.glossy, weight.y);
            weights += weight;
        }
        Gathered {
            diffuse: weighted(sum.diffuse, weights.x.recip()) * Vec4::new(1.0, 1.0, 1.0, VARIANCE_GROWTH),
            glossy: weighted(sum.glossy, weights.y.recip()) * Vec4::new(1.0, 1.0, 1.0, VARIANCE_GROWTH),
            gradient: sum.gradient / weights.x,
            occlusion: sum.occlusion / weights.x,
        }
    }

    /// The light for a site that lies at a point of the whole grid, if those round it are on the same surface.
    pub fn light_for(&self, site: &Site, at: Vec2, slack: f32) -> Option<Gathered> {
        let at = at - self.corner.as_vec2() - 0.5;
        let (first, mut sum, mut weights) = (at.floor().as_ivec2(), Gathered::default(), Vec2::ZERO);
        for (reach, radius) in [(0, 1.0), (1, 6.0)] {
            for offset in
                (-reach..=1 + reach).flat_map(|y| (-reach..=1 + reach).map(move |x| IVec2::new(x, y)))
            {
                let Some(other) = self.index(first + offset) else { continue };
                let nearness =
                    (1.0 - ((first + offset).as_vec2() - at).abs() / radius).element_product() / radius;
                let (weight, light) =
                    (site.likeness(&self.sites[other], slack) * nearness, &self.lights[other]);
                sum.diffuse += light.leaning(site.normal - self.sites[other].normal) * weight.x;
                sum.gradient += light.gradient * weight.x;
                sum.glossy += light.glossy * weight.y;
                weights += weight;
            }
            if weights.x > MIN_WEIGHT && weights.y > MIN_WEIGHT * MIN_WEIGHT {
                return Some(Gathered {
                    diffuse: sum.diffuse / weights.x,
                    glossy: sum.glossy / weights.y,
                    gradient: sum.gradient / weights.x,
                    ..sum
                });
            }
        }
        None
    }
}
