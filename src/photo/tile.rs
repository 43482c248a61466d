//! Develops one rectangle of a picture: its sites' light is gathered and filtered, and its pixels are then shaded by that.

use std::f32::consts::PI;

use anyhow::Result;
use fastrand::Rng;
use glam::{UVec2, Vec2, Vec3};
use rayon::prelude::*;

use super::brdf::Lobe;
use super::camera::{Camera, Ray};
use super::display::Display;
use super::gather::{Gathered, gather};
use super::paths::Paths;
use super::sampling::{in_disc, in_square, lattice, random_at, sequence, shift_at};
use super::sight::{self, Seen};
use super::sites::{REACH, Site, Sites};
use super::surface::Surface;
use crate::light::colour::luminance;

/// The sun's disc has this radius, in radians, with the haze round it. A smoother surface's highlight would sparkle.
const SUN_RADIUS: f32 = 0.008;
const MIN_SUN_ROUGHNESS: f32 = 0.12;
const MAX_HIGHLIGHT: f32 = 30.0;
/// A site with more noise than this gets a second round of rays, which is at most so many times the first.
const CALM_NOISE: f32 = 0.12;
const MOST_MORE_RAYS: f32 = 4.0;
/// A round of fewer rays is not worth its camera ray.
const MIN_RAYS: u32 = 4;
/// A ray that no site serves gathers this share of a site's rays.
const OWN_RAYS_SHARE: u32 = 4;
/// A pane that is behind another reads the first one's sites, from so many times further off their plane.
const PANE_SLACK: f32 = 30.0;
/// A pixel has enough rays once the error of its mean is this share of its brightness.
const MAX_PIXEL_NOISE: f32 = 0.015;

/// How finely a picture is made.
#[derive(Clone, Copy)]
pub struct Effort {
    pub size: UVec2,
    /// A site is so many pixels wide.
    pub site_pixels: f32,
    pub rays_per_site: u32,
    /// The fewest and the most rays from the camera for each pixel.
    pub rays_per_pixel: [u32; 2],
}

pub struct Tile<'a> {
    pub paths: &'a Paths,
    pub camera: &'a Camera,
    pub display: &'a Display,
    pub effort: Effort,
    /// The least corner and the size, in pixels.
    pub corner: UVec2,
    pub size: UVec2,
}

impl Tile<'_> {
    /// The angle of one pixel.
    fn spread(&self) -> f32 {
        self.camera.angle() / self.effort.size.y as f32
    }

    /// Gives the pixels row by row. `step` is told each share of the work that is done, and may stop it.
    pub fn develop(&self, step: &(impl Fn(f32) -> Result<()> + Sync)) -> Result<Vec<Vec3>> {
        const GATHERING_SHARE: f32 = 0.7;
        let (mut layers, rays) = (self.empty_layers(), self.effort.rays_per_site);
        self.gather_into(&mut layers, 0, |_| [rays / 2, rays], &|share| step(share * GATHERING_SHARE / 2.0))?;
        let noise = layers[1].noise();
        let more_rays = |site: usize| {
            [0, (rays as f32 * (noise[site] / CALM_NOISE - 1.0).clamp(0.0, MOST_MORE_RAYS)) as u32]
        };
        self.gather_into(&mut layers, 1, more_rays, &|share| step(share * GATHERING_SHARE / 2.0))?;
        layers.iter_mut().for_each(Sites::filter);
        let mut pixels = vec![Vec3::ZERO; self.size.element_product() as usize];
        pixels
            .par_chunks_mut(self.size.x as usize)
            .zip(self.corner.y..self.corner.y + self.size.y)
            .try_for_each(|(row, y)| {
                row.iter_mut()
                    .zip(self.corner.x..)
                    .for_each(|(pixel, x)| *pixel = self.pixel(&layers, UVec2::new(x, y)));
                step((1.0 - GATHERING_SHARE) / self.size.y as f32)
            })?;
        Ok(pixels)
    }

    /// The first layer is for the nearest pane, and the second for what hides all beyond it.
    fn empty_layers(&self) -> [Sites; 2] {
        let in_sites = |pixels: UVec2| pixels.as_vec2() / self.effort.site_pixels;
        let corner = in_sites(self.corner).as_uvec2().saturating_sub(UVec2::splat(REACH));
        let size = (in_sites(self.corner + self.size).as_uvec2() + REACH)
            .min(in_sites(self.effort.size).ceil().as_uvec2())
            - corner;
        let count = size.element_product() as usize;
        [(); 2].map(|()| Sites {
            corner,
            size,
            sites: vec![Site::default(); count],
            lights: vec![Gathered::default(); count],
        })
    }

    /// Adds a round of rays to each site. `rays_for` gives their count in each layer, for a site's index.
    fn gather_into(
        &self,
        layers: &mut [Sites; 2],
        round: u8,
        rays_for: impl Fn(usize) -> [u32; 2] + Sync,
        step: &(impl Fn(f32) -> Result<()> + Sync),
    ) -> Result<()> {
        let Effort { size: whole, site_pixels, rays_per_site, .. } = self.effort;
        let (&Sites { corner, size, .. }, spread) = (&layers[0], self.spread() * site_pixels);
        let width = size.x as usize;
        let [panes, solids] = layers
            .each_mut()
            .map(|own| own.sites.par_chunks_mut(width).zip(own.lights.par_chunks_mut(width)));
        panes.zip(solids).enumerate().try_for_each(|(y, (panes, solids))| {
            let mut rows = [panes, solids];
            for (x, mut rays) in
                (0..width).map(|x| (x, rays_for(y * width + x))).filter(|(_, rays)| rays[1] >= MIN_RAYS)
            {
                let at = corner + UVec2::new(x as u32, y as u32);
                let (ray, mut random) = (
                    self.camera.ray((at.as_vec2() + 0.5) * site_pixels / whole.as_vec2(), Vec2::ZERO),
                    random_at(at, round),
                );
                sight::follow(&self.paths.geometry, ray, spread, |seen| {
                    let (layer, shift) = (layer_of(&seen), (shift_at(at) + 0.5 * f32::from(round)).fract());
                    let (rays, (sites, lights)) = (std::mem::take(&mut rays[layer]), &mut rows[layer]);
                    if rays > 0 && !seen.surface.material.own.unlit {
                        let share = rays as f32 / (rays + rays_per_site * u32::from(round)) as f32;
                        (sites[x], lights[x]) = (
                            Site::new(&seen, spread),
                            lights[x]
                                .merged(gather(self.paths, &seen.surface, rays, shift, &mut random), share),
                        );
                    }
                });
            }
            step((size.y as f32).recip())
        })
    }

    /// Averages rays that are each tone mapped, so that an edge against a bright window is smooth too.
    fn pixel(&self, layers: &[Sites; 2], pixel: UVec2) -> Vec3 {
        let ([fewest, most], mut random) = (self.effort.rays_per_pixel, random_at(pixel, 3));
        let (mut sum, mut squares, mut count) = (Vec3::ZERO, 0.0, 0);
        while count < most {
            let (shift, lens_shift) = (in_square(&mut random), shift_at(pixel));
            for index in 0..fewest {
                let at = (pixel.as_vec2() + lattice(index, fewest, shift)) / self.effort.size.as_vec2();
                let colour =
                    self.colour(layers, at, in_disc(sequence(count + index, lens_shift)), &mut random);
                (sum, squares) = (sum + colour, squares + luminance(colour).powi(2));
            }
            count += fewest;
            let mean = luminance(sum) / count as f32;
            if (squares / count as f32 - mean * mean) / (count as f32)
                < (MAX_PIXEL_NOISE * (mean + 0.02)).powi(2)
            {
                break;
            }
        }
        sum / count as f32
    }

    /// `in_disc` places the ray on the lens, and on the sun.
    fn colour(&self, layers: &[Sites; 2], at: Vec2, in_disc: Vec2, random: &mut Rng) -> Vec3 {
        let (Effort { size, site_pixels, rays_per_site, .. }, mut colour) = (self.effort, Vec3::ZERO);
        let sky =
            sight::follow(&self.paths.geometry, self.camera.ray(at, in_disc), self.spread() / 2.0, |seen| {
                let (surface, layer) = (&seen.surface, layer_of(&seen));
                if surface.material.own.unlit {
                    return colour += seen.weight * surface.colour * surface.coverage;
                }
                let in_grid =
                    self.camera.sharp_place(at, in_disc, seen.distance) * size.as_vec2() / site_pixels;
                let site = Site::new(&seen, self.spread() * site_pixels);
                let known =
                    layers[layer].light_for(&site, in_grid, if layer == 0 { PANE_SLACK } else { 1.0 });
                let light = known.unwrap_or_else(|| {
                    gather(
                        self.paths,
                        surface,
                        (rays_per_site / OWN_RAYS_SHARE).max(2),
                        in_square(random),
                        random,
                    )
                });
                colour += seen.weight * self.shade(&seen, &light, in_disc);
            });
        let colour =
            colour + sky.map_or(Vec3::ZERO, |(direction, weight)| weight * self.display.sky(direction));
        if colour.is_finite() { colour } else { Vec3::ZERO }
    }

    fn shade(&self, Seen { surface, shares, through, .. }: &Seen, gathered: &Gathered, on_sun: Vec2) -> Vec3 {
        let (sun, highlight) = self.sunlight(surface, on_sun);
        let light = gathered.leaning((surface.bumped_normal - surface.normal).into()).truncate() + sun;
        let glossy = match surface.is_frosted() {
            true => shares.transmitted * gathered.glossy.truncate() + shares.specular * light,
            false => shares.specular * gathered.glossy.truncate(),
        };
        let exposed = self.display.exposed(
            shares.diffuse * light + glossy + highlight * surface.coverage,
            surface.emission * surface.coverage,
            light,
        );
        // A pane's own light is tone mapped as if it filled the pixel.
        let hidden = (1.0 - luminance(*through)).max(0.001);
        self.display.tone_mapped(exposed / hidden) * hidden
    }

    /// The sun's light on a surface, and the radiance of its highlight.
    fn sunlight(&self, surface: &Surface, on_sun: Vec2) -> (Vec3, Vec3) {
        let daylight = &self.paths.daylight;
        let (light, (u, v)) =
            (daylight.sun_on(surface.bumped_normal), daylight.to_sun.any_orthonormal_pair());
        if light == Vec3::ZERO || surface.normal.dot(daylight.to_sun) <= 0.0 {
            return (Vec3::ZERO, Vec3::ZERO);
        }
        let direction = (daylight.to_sun + (u * on_sun.x + v * on_sun.y) * SUN_RADIUS).normalize();
        let share =
            sight::transmittance(&self.paths.geometry, Ray { origin: surface.shadow_origin(), direction });
        let response =
            Lobe::new(surface.bumped_normal, surface.to_eye, surface.roughness.max(MIN_SUN_ROUGHNESS))
                .response(direction);
        let highlight = daylight.sun
            * response.value.min(MAX_HIGHLIGHT / PI)
            * surface.f0().lerp(Vec3::ONE, response.grazing);
        (light * share, highlight * share)
    }
}

fn layer_of(seen: &Seen) -> usize {
    usize::from(seen.through == Vec3::ZERO)
}
