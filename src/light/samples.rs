//! The points at which light is computed. A surface has groups of them, and a group shares what it learns.

use std::sync::Arc;

use glam::{Affine3A, I8Vec3, Vec3};

use super::colour::{luminance, unpack};
use super::guiding::GuidingHistogram;
use super::hemisphere::FibonacciHemisphere;
use super::lit_scene::LitScene;
use super::tracer::{LightRay, flags};
use super::vertex_samples::VertexLightSamples;
use crate::model::{ObjectId, PartId};
use crate::scene::Scene;
use crate::shader_constants::{ATLAS_WIDTH, NO_PROBE};

/// A sample lies this many metres off its surface, so that its rays do not meet that surface.
const SURFACE_BIAS: f32 = 0.002;
/// A sample is covered if nearly all that it sees is nearer than this, in metres, or is the inside of something.
const COVER_DISTANCE: f32 = 0.035;
/// Nearer than this, in metres, the back of any face is taken for the inside of something.
const BACK_FACE_DISTANCE: f32 = 0.35;
/// How many rays test whether a sample is covered, and how many of them must agree to decide it.
const COVER_RAYS: usize = 8;
const COVER_QUORUM: usize = 3;
/// A layer that stands less than this many metres off its own element, as a print does off its mount, shares its light.
const MAX_LAYER_HEIGHT: f32 = 0.006;
/// How many rays the first guess is worth.
const GUESS_WEIGHT: f32 = 6.0;

/// One side of a chart, or of a part's uncharted vertices, with its samples.
pub struct SampledSurface {
    pub part: PartId,
    /// The object that carries it; `None` for the building itself.
    pub owner: Option<ObjectId>,
    pub is_textured: bool,
    pub texels: SurfaceTexels,
    pub groups: Vec<SampleGroup>,
    /// The surface's samples have changed since its texels were written.
    pub is_stale: bool,
}

/// The texels of the atlas that a surface's samples light.
pub struct SurfaceTexels {
    pub first: usize,
    pub mapping: TexelMapping,
}

/// How a surface's samples stand to its texels.
pub enum TexelMapping {
    /// Each sample lights one texel of a grid. `links` has the [`link`] bits of each, row by row.
    Grid { width: usize, links: Vec<u8> },
    /// Each texel is a vertex's, and blends the samples near it.
    Vertices { samples: Arc<VertexLightSamples>, is_back: bool },
}

/// Bits that say how a grid's texel is joined to its neighbours.
pub mod link {
    /// The texel is on the chart's triangles or beside them, so something may read it.
    pub const USED: u8 = 1;

    /// No wall stands between it and the next texel along an axis: 0 for x, and 1 for y.
    pub const fn along(axis: usize) -> u8 {
        2 << axis
    }

    /// A texel and the eight round it, as far as the grid goes.
    pub fn around(texel: usize, width: usize, height: usize) -> impl Iterator<Item = usize> + Clone {
        let span = |at: usize, size: usize| at.saturating_sub(1)..size.min(at + 2);
        span(texel / width, height).flat_map(move |y| span(texel % width, width).map(move |x| y * width + x))
    }

    /// Each pair of texels that is linked, in a grid of this width.
    pub fn pairs(links: &[u8], width: usize) -> impl Iterator<Item = (usize, usize)> {
        [1, width].into_iter().enumerate().flat_map(move |(axis, stride)| {
            (0..links.len()).filter(move |&i| links[i] & along(axis) != 0).map(move |i| (i, i + stride))
        })
    }
}

/// Neighbouring samples that no wall parts. They are scheduled together, and aim their rays alike.
pub struct SampleGroup {
    pub samples: Vec<SamplePoint>,
    /// The samples' mean position and normal, as authored.
    pub centre: Vec3,
    pub normal: Vec3,
    pub guide: GuidingHistogram,
    /// The next pass of gathering that it is due; `None` once it has converged.
    pub next_pass: Option<usize>,
    /// Something has moved near it since the first guess, so what it gathered before that is wrong.
    pub is_invalidated: bool,
    /// How many more times it may repeat the pass after a move, while its light is still changing.
    pub repeats_left: u8,
    /// What is near it has changed since its shares of the windows were found.
    pub has_stale_windows: bool,
}

/// A point just off a surface, and the light that has been found there. There may be a million, so it is kept small.
pub struct SamplePoint {
    /// The sample's position as authored.
    pub position: Vec3,
    normal: [i8; 3],
    /// The sample's place in the grid, or in its mesh's [`VertexLightSamples`].
    pub index: u32,
    /// The sample is under or inside something. It takes its light from its neighbours, or it would darken them.
    pub is_covered: bool,
    pub sees_sun: bool,
    /// The fixed building does not keep the sun off it, or from very near it.
    pub may_see_sun: bool,
    /// The index of its reflection probe.
    pub probe: u8,
    /// The direct light from lamps and area lights, as RGB9E5.
    pub lamp_light: u32,
    /// The light from the sky and from other surfaces.
    pub gathered: Estimate,
}

/// A Monte Carlo estimate: the weighted mean of what rays have brought back, and its variance.
#[derive(Clone, Copy, Default)]
pub struct Estimate {
    pub weighted_sum: Vec3,
    pub weight: f32,
    /// The sum of the squares of each ray's weighted difference from the mean, in luminance.
    pub squared_error: f32,
}

impl Estimate {
    /// A rough value, which real rays soon outweigh.
    pub fn guess(light: Vec3) -> Self {
        let squared_error = 2.0 * (luminance(light) * GUESS_WEIGHT).powi(2) / GUESS_WEIGHT;
        Self { weighted_sum: light * GUESS_WEIGHT, weight: GUESS_WEIGHT, squared_error }
    }

    /// A value with no noise, which the filter leaves as it is.
    pub fn exact(light: Vec3) -> Self {
        Self { weighted_sum: light, weight: 1.0, squared_error: 0.0 }
    }

    pub fn mean(&self) -> Vec3 {
        self.weighted_sum / self.weight.max(1e-6)
    }

    /// The variance of the mean's luminance.
    pub fn variance(&self) -> f32 {
        self.squared_error / (self.weight * self.weight).max(1e-6)
    }
}

impl SamplePoint {
    pub fn new(on_surface: Vec3, normal: Vec3, index: usize) -> Self {
        Self {
            position: on_surface + normal * SURFACE_BIAS,
            normal: (normal * f32::from(i8::MAX)).round().as_i8vec3().into(),
            index: index as u32,
            is_covered: false,
            sees_sun: false,
            may_see_sun: false,
            probe: NO_PROBE,
            lamp_light: 0,
            gathered: Estimate::default(),
        }
    }

    /// Gives the sample's normal as authored.
    pub fn normal(&self) -> Vec3 {
        I8Vec3::from(self.normal).as_vec3().normalize_or(Vec3::Y)
    }

    /// Gives the sample's position and normal now. `motion` is its owner's, from [`LitScene::motion`].
    pub fn placed(&self, motion: &Affine3A) -> (Vec3, Vec3) {
        (motion.transform_point3(self.position), motion.transform_vector3(self.normal()))
    }

    /// All its light but the sun's own rays.
    pub fn light(&self) -> Vec3 {
        self.gathered.mean() + unpack(self.lamp_light)
    }

    /// The light that comes to it straight from the sun.
    pub fn sunlight(&self, lit: &LitScene, motion: &Affine3A) -> Vec3 {
        lit.daylight.sun_on(motion.transform_vector3(self.normal())) * f32::from(self.sees_sun)
    }

    /// Finds whether it is covered now. If only a thin layer of its own element covers it, it moves on to that layer.
    pub fn test_cover(&mut self, lit: &LitScene, part: PartId, motion: &Affine3A) {
        self.is_covered = self.is_under_cover(lit, part, motion, 0);
        let ((position, normal), scene) = (self.placed(motion), &lit.traced.scene);
        let down = LightRay::new(position + normal * MAX_LAYER_HEIGHT, -normal, flags::DOORWAY)
            .up_to(MAX_LAYER_HEIGHT + 0.9 * SURFACE_BIAS);
        let element_of = |part: PartId| (scene.part(part).owner, scene.part(part).element);
        if self.is_covered
            && let Some(layer) = lit.closest_hit(&down).filter(|hit| !hit.is_back)
            && element_of(layer.triangle.part as usize) == element_of(part)
        {
            let raised = Self {
                position: self.position + self.normal() * (MAX_LAYER_HEIGHT - layer.distance + SURFACE_BIAS),
                ..*self
            };
            if !raised.is_under_cover(lit, part, motion, 0) {
                *self = Self { is_covered: false, ..raised };
            }
        }
    }

    /// Casts a few rays to find whether it is under or inside something. They pass through what `ignores` flags.
    pub fn is_under_cover(&self, lit: &LitScene, part: PartId, motion: &Affine3A, ignores: u8) -> bool {
        let (position, normal) = self.placed(motion);
        let ignores = ignores | flags::DOORWAY | flags::GLASS | flags::CUT_OUT;
        let (mut open, mut near_backs, mut far_backs, mut inside) = (0, 0, 0, 0);
        // A tenth of a turn keeps the rays from running along a wall.
        for direction in FibonacciHemisphere::new(normal, COVER_RAYS, 0.5, 0.1) {
            match lit.closest_hit(&LightRay::new(position, direction, ignores)) {
                Some(hit) if hit.is_inside_solid() => inside += 1,
                Some(hit) if hit.is_back && hit.distance < BACK_FACE_DISTANCE => near_backs += 1,
                Some(hit) if hit.distance < COVER_DISTANCE => {}
                // The back of another piece of furniture may be its inside, so it counts for neither.
                Some(hit)
                    if hit.is_back
                        && hit.triangle.flags & flags::OBJECT != 0
                        && hit.triangle.part as usize != part => {}
                Some(hit) if hit.is_back => far_backs += 1,
                _ if open >= COVER_QUORUM && inside == 0 => return false,
                _ => open += 1,
            }
        }
        // Within a hollow wall, some rays run far along it, or meet a beam that is let into it. But with a
        // whole room in sight, the back of a face is only that of a ceiling or wall that is inside out.
        let is_in_hollow = inside + near_backs >= COVER_QUORUM && open < COVER_QUORUM;
        open + far_backs < 2 || inside >= COVER_QUORUM || is_in_hollow
    }
}

impl SampleGroup {
    /// Puts the samples that share a key in one group.
    pub fn by_key<Key: Ord>(mut samples: Vec<(Key, SamplePoint)>) -> Vec<Self> {
        samples.sort_by(|a, b| a.0.cmp(&b.0));
        let lengths: Vec<_> = samples.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).collect();
        let mut samples = samples.into_iter().map(|(_, sample)| sample);
        lengths.into_iter().map(|length| Self::new(samples.by_ref().take(length).collect())).collect()
    }

    pub fn uncovered_samples(&self) -> impl Iterator<Item = &SamplePoint> + Clone {
        self.samples.iter().filter(|sample| !sample.is_covered)
    }

    fn new(mut samples: Vec<SamplePoint>) -> Self {
        samples.shrink_to_fit();
        let centre = samples.iter().map(|sample| sample.position).sum::<Vec3>() / samples.len() as f32;
        let normal = samples.iter().map(SamplePoint::normal).sum::<Vec3>().normalize_or(samples[0].normal());
        Self {
            samples,
            centre,
            normal,
            guide: GuidingHistogram::UNIFORM,
            next_pass: Some(0),
            is_invalidated: false,
            repeats_left: 0,
            has_stale_windows: true,
        }
    }
}

impl SampledSurface {
    pub fn new(scene: &Scene, part: PartId, texels: SurfaceTexels, groups: Vec<SampleGroup>) -> Self {
        let (owner, is_textured) = (scene.part(part).owner, scene.material_of(part).slots_used() > 0);
        Self { part, owner, is_textured, texels, groups, is_stale: true }
    }

    pub fn uncovered_samples(&self) -> impl Iterator<Item = &SamplePoint> {
        self.groups.iter().flat_map(SampleGroup::uncovered_samples)
    }
}

impl SurfaceTexels {
    /// The atlas's index for the texel that a sample stands on.
    pub fn of(&self, sample: &SamplePoint) -> usize {
        self.at(sample.index as usize)
    }

    /// Gives a sample's texel in the atlas, from the sample's index.
    pub fn at(&self, index: usize) -> usize {
        match &self.mapping {
            TexelMapping::Grid { width, .. } => self.first + index / width * ATLAS_WIDTH + index % width,
            TexelMapping::Vertices { samples, .. } => self.first + samples.vertices[index] as usize,
        }
    }
}
