//! Measures daylight at a point by tracing whole paths, with none of the lightmap's shortcuts.

use anyhow::{Result, ensure};
use glam::{Affine3A, Vec3};
use jiff::ToSpan;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::light::atlas::distance_between;
use crate::light::colour::luminance;
use crate::light::hemisphere::{FibonacciHemisphere, tangent_frame};
use crate::light::reflectance::TextureThumbnails;
use crate::light::tracer::{LightRay, RayTracer, TracedTriangle, TriangleAttributes, TriangleHit, flags};
use crate::light::{Daylight, TimeAndPlace};
use crate::math::{Aabb, Pose, transform_bounds};
use crate::model::prepared::VisibleSides;
use crate::model::{AlphaMode, Material, ObjectId, PartId, TextureSlot};
use crate::scene::Scene;

const MAX_TRIANGLES: usize = 12_000_000;
/// Beyond so many metres from a meter's region, a part counts if it is wider than this many radians.
const ALL_WITHIN: f32 = 1.0;
const MIN_ANGLE: f32 = 0.02;
/// A ray sets out this many metres from a surface.
const STANDOFF: f32 = 3e-4;
/// A path ends after so many surfaces. From the first number on, a dim one may end sooner.
const BOUNCES_BEFORE_ROULETTE: usize = 2;
const MAX_BOUNCES: usize = 32;
const MAX_PANES: usize = 24;
/// A precise reading takes batches of paths until its standard error is this share of it, or of the dimmest that matters.
const PATHS_PER_BATCH: usize = 4096;
const MIN_BATCHES: usize = 8;
const MAX_BATCHES: usize = 256;
const WANTED_ERROR: f32 = 0.012;
const DIMMEST_FACTOR: f32 = 0.2;
const SUN_STEP_MINUTES: i32 = 5;

/// A scene as it is arranged, with its doors shut. Opaque faces are matt, and glass only dims what passes through it.
pub struct DaylightMeter(RayTracer);

/// The daylight factor at a point, in per cent.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    /// What comes straight from the sky, and what has bounced.
    pub direct: f32,
    pub reflected: f32,
    /// The point is inside something solid.
    pub is_buried: bool,
}

impl Reading {
    pub fn factor(self) -> f32 {
        self.direct + self.reflected
    }
}

impl DaylightMeter {
    /// `transmittance` is that of every pane. With `None`, each see-through face passes what its alpha leaves.
    /// It is exact for points in `region`, and leaves out the slender things that are far from there.
    pub fn new(
        scene: &Scene,
        region: &Aabb,
        pose_of: impl Fn(ObjectId) -> Option<Pose>,
        transmittance: Option<f32>,
    ) -> Result<Self> {
        let (mut triangles, mut thumbnails) = (Vec::new(), FxHashMap::default());
        for (id, part) in scene.parts().enumerate().filter(|(_, part)| !part.is_backdrop) {
            let motion = match part.owner.map(|owner| (scene.object(owner), pose_of(owner))) {
                Some((_, None)) => continue,
                Some((object, Some(pose))) if object.is_movable() => object.transform_at(&pose),
                Some(_) | None => Affine3A::IDENTITY,
            };
            let (model, bounds) = (scene.model_of(id), transform_bounds(&part.bounds, &motion));
            let size = bounds.extents();
            let width = size.element_sum() - size.max_element() - size.min_element();
            if width < MIN_ANGLE * (distance_between(&bounds, region) - ALL_WITHIN) {
                continue;
            }
            let thumbnails = thumbnails
                .entry(std::sync::Arc::as_ptr(model))
                .or_insert_with(|| TextureThumbnails::new(model));
            append(scene, id, &(motion * part.transform), thumbnails, transmittance, &mut triangles);
            ensure!(
                triangles.len() <= MAX_TRIANGLES,
                "daylight is worked out for at most {MAX_TRIANGLES} triangles in and round one storey"
            );
        }
        Ok(Self(RayTracer::new(triangles)))
    }

    /// Takes a reading from this many `paths`. The same seed gives the same reading.
    pub fn read(&self, point: Vec3, normal: Vec3, paths: usize, seed: u64) -> Reading {
        let (mut random, sky) = (fastrand::Rng::with_seed(seed), Daylight::overcast());
        let (mut direct, mut reflected, mut buried) = (0.0, 0.0, 0);
        for first in FibonacciHemisphere::new(normal, paths, random.f32(), random.f32()) {
            let (mut from, mut direction, mut carried) = (point + normal * STANDOFF, first, Vec3::ONE);
            for bounce in 0..MAX_BOUNCES {
                let (through, end) = self.follow(from, direction, random.u32(..));
                let Some((at, hit)) = end else {
                    *if bounce == 0 { &mut direct } else { &mut reflected } +=
                        through * luminance(carried * sky.radiance(direction));
                    break;
                };
                buried += usize::from(bounce == 0 && hit.is_inside_solid());
                carried *= through * Vec3::from(hit.triangle.albedo.map(f32::from)) / 255.0;
                let chance = if bounce < BOUNCES_BEFORE_ROULETTE {
                    1.0
                } else {
                    (1.5 * carried.max_element()).min(1.0)
                };
                if random.f32() >= chance {
                    break;
                }
                let (normal, share) = (hit.facing_normal(), random.f32());
                let on_disc = glam::Vec2::from_angle(std::f32::consts::TAU * random.f32()) * share.sqrt();
                (from, direction, carried) = (
                    at + normal * STANDOFF,
                    tangent_frame(normal) * on_disc.extend((1.0 - share).sqrt()),
                    carried / chance,
                );
            }
        }
        let per_cent = 100.0 / paths as f32;
        Reading { direct: direct * per_cent, reflected: reflected * per_cent, is_buried: 2 * buried > paths }
    }

    /// The daylight factor at a point that faces up, to about one part in a hundred.
    pub fn factor_at(&self, point: Vec3) -> f32 {
        let mut batches = Vec::new();
        loop {
            let seeds = batches.len()..batches.len() + MIN_BATCHES;
            batches.par_extend(
                seeds
                    .into_par_iter()
                    .map(|seed| self.read(point, Vec3::Y, PATHS_PER_BATCH, seed as u64).factor()),
            );
            let count = batches.len() as f32;
            let mean = batches.iter().sum::<f32>() / count;
            let error =
                (batches.iter().map(|batch| (batch - mean).powi(2)).sum::<f32>() / (count - 1.0) / count)
                    .sqrt();
            if error < WANTED_ERROR * mean.max(DIMMEST_FACTOR) || batches.len() >= MAX_BATCHES {
                return mean;
            }
        }
    }

    /// Whether the sun shines on a point from a direction, through any glass.
    pub fn sees_sun(&self, point: Vec3, to_sun: Vec3) -> bool {
        let ray =
            LightRay::new(point, to_sun, flags::GLASS).with_seed((point + to_sun).element_sum().to_bits());
        to_sun.y > 0.0 && !self.0.is_blocked(&ray, &[])
    }

    /// The share of light that the glass on the way lets through, and the opaque surface at the end, if there is one.
    fn follow(&self, mut from: Vec3, direction: Vec3, seed: u32) -> (f32, Option<(Vec3, TriangleHit<'_>)>) {
        let mut through = 1.0;
        for _ in 0..MAX_PANES {
            let Some(hit) = self.0.closest_hit(&LightRay::new(from, direction, 0).with_seed(seed), &[])
            else {
                return (through, None);
            };
            from += direction * hit.distance;
            if hit.triangle.flags & flags::GLASS == 0 {
                return (through, Some((from, hit)));
            }
            through *= f32::from(hit.triangle.albedo[0]) / 255.0;
            from += direction * STANDOFF;
        }
        (0.0, None)
    }
}

/// The sun's direction at each step of a day while it is up, and the hours that one step stands for.
pub fn sun_path(day: &TimeAndPlace) -> (Vec<Vec3>, f32) {
    let seconds =
        (0..24 * 60).step_by(SUN_STEP_MINUTES as usize).map(|minute| 60 * minute + 30 * SUN_STEP_MINUTES);
    let path = seconds.map(|second| {
        TimeAndPlace { clock: day.clock.start_of_day().saturating_add(second.seconds()), ..*day }.to_sun()
    });
    (path.filter(|to_sun| to_sun.y > 0.0).collect(), SUN_STEP_MINUTES as f32 / 60.0)
}

fn append(
    scene: &Scene,
    id: PartId,
    transform: &Affine3A,
    thumbnails: &TextureThumbnails,
    transmittance: Option<f32>,
    triangles: &mut Vec<TracedTriangle>,
) {
    let (mesh, material, thumbnails) =
        (scene.mesh_of(id), scene.material_of(id), thumbnails.of_material(scene.part(id).material));
    let is_glass = material.alpha == AlphaMode::Blend;
    // A metal has no sheen over its colour, so this is the plain colour.
    let mut matt =
        Material { metallic: 1.0, transmission: 0.0, stand_in: None, has_plaster: false, ..material.clone() };
    matt.textures[TextureSlot::MetallicRoughness as usize] = None;
    let winding = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
    let to_byte = |share: f32| (share * 255.0).round() as u8;
    for island in &mesh.islands {
        // Light goes through two faces of a pane that has a thickness.
        let of_one_face =
            transmittance.map(|whole| if island.thickness.is_some() { whole.sqrt() } else { whole });
        for i in island.triangles.clone() {
            let surface = thumbnails.average_over(if is_glass { material } else { &matt }, mesh, i, None);
            let stated = if material.transmission > 0.0 || material.slots_used() > 0 {
                1.0 - surface.opacity
            } else {
                1.0 - material.base_colour.w
            };
            let albedo = if is_glass { Vec3::splat(of_one_face.unwrap_or(stated)) } else { surface.albedo };
            let attributes = TriangleAttributes {
                lightmap_coordinates: Default::default(),
                is_vertex_lit: false,
                atlas_chart: 0,
                part: id as u32,
                triangle: i as u32,
                emission: 0,
                albedo: albedo.to_array().map(to_byte),
                opacity: if is_glass { u8::MAX } else { to_byte(surface.opacity) },
                flags: if is_glass { flags::GLASS } else { 0 },
                sides: if island.is_solid && !is_glass { VisibleSides::Front } else { VisibleSides::Both },
            };
            let corners = mesh.corners_at(i, transform);
            triangles.push(TracedTriangle { corners: winding.map(|corner| corners[corner]), attributes });
        }
    }
}
