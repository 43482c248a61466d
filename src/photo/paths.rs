//! Paths beyond what the camera sees. There each surface is matt and of one colour, and a path soon ends in the cache.

use std::f32::consts::PI;

use arrayvec::ArrayVec;
use fastrand::Rng;
use glam::Vec3;

use super::cache::{Cell, Finding, LightCache};
use super::camera::Ray;
use super::geometry::{BACKDROP, Geometry};
use super::lamps::Lamps;
use super::sampling::{cosine_weighted, in_square};
use super::surface::{Surface, lifted};
use crate::light::Daylight;
use crate::light::colour::{luminance, unpack};
use crate::light::tracer::{LightRay, flags};

/// How fast a ray from a matt surface widens, in metres for each metre. One that widens more slowly than the second sees textures.
pub const MATT_SPREAD: f32 = 0.6;
const SHARP_SPREAD: f32 = 0.15;
/// The share of a path's bounces that follow the guide.
const GUIDED_SHARE: f32 = 0.5;
const MAX_BOUNCES: usize = 24;
/// A path that teaches the cache has at least so many vertices. Of the light at each, this share is the cache's own.
const TEACHING_BOUNCES: usize = 4;
const CACHED_SHARE: f32 = 0.6;
/// A path that carries less than this is ended by chance, and the rest count for more.
const ROULETTE_BELOW: f32 = 0.25;
const MAX_PANES: usize = 8;

pub struct Paths {
    pub geometry: Geometry,
    pub daylight: Daylight,
    pub lamps: Lamps,
    pub cache: LightCache,
}

/// Where a ray ends.
pub struct Vertex {
    origin: Vec3,
    normal: Vec3,
    albedo: Vec3,
    cell: Cell,
    distance: f32,
}

/// What comes back along a ray: `emitted`, and the light on the vertex times its albedo.
struct RayEnd {
    emitted: Vec3,
    vertex: Option<Vertex>,
}

impl Paths {
    /// The radiance that comes back along a ray, which widens by `spread` metres for each metre, and the ray's length.
    pub fn radiance(&self, ray: Ray, spread: f32, random: &mut Rng) -> (Vec3, f32) {
        let end = self.cast(ray, spread, random);
        let distance = end.vertex.as_ref().map_or(f32::MAX, |own| own.distance);
        (self.radiance_from(end, spread, random), distance)
    }

    fn radiance_from(&self, mut end: RayEnd, mut spread: f32, random: &mut Rng) -> Vec3 {
        let (mut weight, mut radiance) = (Vec3::ONE, Vec3::ZERO);
        for _ in 0..MAX_BOUNCES {
            radiance += weight * end.emitted;
            let Some(vertex) = end.vertex else { break };
            weight *= vertex.albedo;
            // A ray that is narrower than a cell would show the cell's edges.
            if vertex.distance * spread > vertex.cell.side()
                && let Some(light) = self.cache.light(&vertex.cell)
            {
                return radiance + weight * light;
            }
            radiance += weight * self.direct_light(&vertex, random).0;
            let (direction, factor) = self.scatter(&vertex, random);
            let chance = (weight.max_element() * factor / ROULETTE_BELOW).min(1.0);
            if random.f32() >= chance {
                break;
            }
            (weight, spread) = (weight * factor / chance, MATT_SPREAD);
            end = self.cast(Ray { origin: vertex.origin, direction }, spread, random);
        }
        radiance
    }

    pub fn vertex_at(&self, origin: Vec3, normal: Vec3) -> Vertex {
        Vertex { origin, normal, albedo: Vec3::ONE, cell: self.cache.cell_at(origin, normal), distance: 0.0 }
    }

    /// Follows a long path from a vertex, and says what it found at each step. Gives the light at the first.
    pub fn explore(
        &self,
        first: Vertex,
        random: &mut Rng,
        findings: &mut Vec<Finding>,
        seen_lamps: &mut Vec<usize>,
    ) -> Vec3 {
        let (mut steps, mut next) = (ArrayVec::<_, MAX_BOUNCES>::new(), Some(first));
        let mut beyond = Vec3::ZERO;
        while let Some(vertex) = next.take() {
            let cached = self.cache.light(&vertex.cell);
            if steps.len() >= TEACHING_BOUNCES && (cached.is_some() || steps.is_full()) {
                beyond = vertex.albedo * cached.unwrap_or_default();
                break;
            }
            let ((direct, lamp), (direction, factor)) =
                (self.direct_light(&vertex, random), self.scatter(&vertex, random));
            seen_lamps.extend(lamp);
            let end = (factor > 0.0)
                .then(|| self.cast(Ray { origin: vertex.origin, direction }, MATT_SPREAD, random));
            let emitted = end.as_ref().map_or(Vec3::ZERO, |own| own.emitted);
            next = end.and_then(|own| own.vertex);
            steps.push((vertex, cached, direct, direction, factor, emitted));
        }
        let mut light = Vec3::ZERO;
        for (Vertex { cell, albedo, .. }, cached, direct, direction, factor, emitted) in
            steps.into_iter().rev()
        {
            let gathered = factor * (emitted + beyond);
            light = direct + gathered;
            findings.push(Finding { cell, light, direction, gathered: luminance(gathered) });
            beyond = albedo * cached.map_or(light, |cached| light.lerp(cached, CACHED_SHARE));
        }
        light
    }

    /// The light straight from the sun and from one lamp, and that lamp if it is in sight.
    fn direct_light(
        &self,
        &Vertex { origin, normal, .. }: &Vertex,
        random: &mut Rng,
    ) -> (Vec3, Option<usize>) {
        let sun = Some(self.daylight.sun_on(normal)).filter(|&own| own != Vec3::ZERO).filter(|_| {
            !self.geometry.is_blocked(
                &LightRay::new(origin, self.daylight.to_sun, BACKDROP | flags::TINTED)
                    .with_seed(random.u32(..)),
            )
        });
        let lamp = self.lamps.choice_at(origin, normal).sample(&self.geometry, random.f32(), random);
        (sun.unwrap_or_default() + lamp.map_or(Vec3::ZERO, |own| own.light), lamp.map(|own| own.lamp))
    }

    /// A direction to go on in, and what its radiance is multiplied by.
    fn scatter(&self, vertex: &Vertex, random: &mut Rng) -> (Vec3, f32) {
        let Some(guide) = self.cache.guide(&vertex.cell) else {
            return (cosine_weighted(vertex.normal, in_square(random)), 1.0);
        };
        let point = in_square(random);
        let direction = if random.f32() < GUIDED_SHARE {
            guide.sample(point)
        } else {
            cosine_weighted(vertex.normal, point)
        };
        let cosine = direction.dot(vertex.normal).max(0.0) / PI;
        (
            direction,
            cosine / (GUIDED_SHARE * guide.density(direction) + (1.0 - GUIDED_SHARE) * cosine).max(1e-9),
        )
    }

    /// Follows a ray through coloured glass and off mirrors. Clear glass and leaves stop it by chance.
    fn cast(&self, mut ray: Ray, spread: f32, random: &mut Rng) -> RayEnd {
        let (is_sharp, mut weight, mut distance) = (spread < SHARP_SPREAD, Vec3::ONE, 0.0);
        for _ in 0..MAX_PANES {
            let traced = LightRay::new(ray.origin, ray.direction, if is_sharp { 0 } else { BACKDROP });
            let Some(hit) = self.geometry.closest_hit(&traced.with_seed(random.u32(..))) else {
                return RayEnd { emitted: weight * self.daylight.radiance(ray.direction), vertex: None };
            };
            if hit.is_inside_solid() {
                break;
            }
            distance += hit.distance;
            let (triangle, part, normal) = (hit.triangle, self.geometry.part_at(&hit), hit.facing_normal());
            let (position, mut albedo) = (
                ray.origin + ray.direction * hit.distance,
                Vec3::from(triangle.albedo.map(f32::from)) / 255.0,
            );
            if triangle.flags & flags::TINTED != 0 {
                (ray.origin, weight) = (lifted(position, -normal), weight * albedo);
                continue;
            }
            if part.material.is_mirror {
                (ray, weight) = (
                    Ray { origin: lifted(position, normal), direction: ray.direction.reflect(normal) },
                    weight * albedo,
                );
                continue;
            }
            let mut emitted = if triangle.emission == 0 { Vec3::ZERO } else { unpack(triangle.emission) };
            if is_sharp && part.material.own.is_opaque() {
                let surface = Surface::at(part, &hit, &ray, (spread * distance).max(0.004));
                let shares = surface.shares();
                (albedo, emitted) = match part.material.own.unlit {
                    true => (Vec3::ZERO, surface.colour),
                    false => (shares.diffuse + shares.specular, surface.emission),
                };
            }
            let vertex = Vertex {
                albedo: weight * albedo,
                distance,
                ..self.vertex_at(lifted(position, normal), normal)
            };
            return RayEnd {
                emitted: weight * (emitted + self.daylight.fill_from(distance)),
                vertex: Some(vertex),
            };
        }
        RayEnd { emitted: Vec3::ZERO, vertex: None }
    }
}
