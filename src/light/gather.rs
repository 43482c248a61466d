//! The final gather, in passes. A ray brings back the light last found where it lands, so every pass holds all the
//! bounces. A group of samples stops once its noise is low.

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::atlas::distance_to_box;
use super::colour::{luminance, unpack};
use super::guiding::{self, BINS};
use super::hemisphere::{FibonacciHemisphere, tangent_frame};
use super::lit_scene::{LitScene, RayPurpose};
use super::samples::{Estimate, SampleGroup, SampledSurface, TexelMapping};
use super::tracer::{LightRay, flags};
use crate::model::ObjectId;

pub const PASS_COUNT: usize = 7;
/// The rays that each sample sends in each pass.
pub const RAYS_PER_PASS: [usize; PASS_COUNT] = [12, 24, 48, 72, 96, 120, 150];
/// The light must look right at once after a move, so it skips to this pass.
pub const PASS_AFTER_MOVE: usize = 2;
/// Each pass carries a change one bounce further. So that one is repeated while a group's light changes by this share,
/// as it does all over a room when its door is shut.
const STILL_CHANGING: f32 = 0.08;
pub const MAX_REPEATS: u8 = 24;
/// A group that has any light gets this many passes, however low its noise seems, or one fewer if that is hidden.
const MIN_PASSES: usize = 3;
/// A group has converged once its noise, before filtering, is this share of its light. Noise shows most on a broad, plain
/// surface. A texture hides it, and so does distance, a narrow face, or a cramped place such as a cupboard.
const MAX_NOISE: f32 = 0.1;
const MAX_HIDDEN_NOISE: f32 = 0.22;
/// A place is cramped if less than this share of its rays go further than so many metres.
const MIN_OPEN_SHARE: f32 = 0.15;
const OPEN_DISTANCE: f32 = 0.8;
/// The fewest samples across a broad surface.
const BROAD: usize = 6;
/// Less light than the first is not worth being exact about, and less than the second is taken for none.
const DIM: f32 = 0.002;
const BLACK: f32 = 0.05 * DIM;
/// A surface within this many metres of a sample counts as at most so many times brighter than the sample. Otherwise
/// a speck of misplaced light in a corner would be spread over a whole cell.
const CONTACT_DISTANCE: f32 = 0.04;
const MAX_CONTACT_RATIO: f32 = 4.0;
/// One ray brings at most this many times the usual light, or a pinhole in a dark room would speckle it.
/// A real window is soon aimed at, and its rays then weigh too little to be clamped.
const FIREFLY_CLAMP: f32 = 40.0;
/// The share of the rays that are guided. The rest are cosine weighted.
const GUIDED_SHARE: f32 = 2.0 / 3.0;
/// A pass's weight in the guide is its number of rays over this, within these limits.
const RAYS_TO_LEARN_FROM: f32 = 1500.0;
const MIN_LEARNING_RATE: f32 = 0.15;
const MAX_LEARNING_RATE: f32 = 0.6;

/// What a pass needs to know of the surface that a group is on.
#[derive(Clone, Copy)]
pub struct SurfaceContext {
    owner: Option<ObjectId>,
    hides_noise: bool,
    /// The same sample sends the same rays every time, so that light that is solved again does not shimmer.
    seed: u64,
}

/// Sums over one sample's rays in one pass, from which their mean and variance follow.
#[derive(Default)]
struct RaySums {
    weighted_radiance: Vec3,
    weight: f32,
    /// The sums of the squared weight: alone, times the luminance, and times the luminance squared.
    squared_weight: f32,
    first_moment: f32,
    second_moment: f32,
}

impl SurfaceContext {
    pub fn of(surface: &SampledSurface) -> Self {
        let is_broad = match &surface.texels.mapping {
            TexelMapping::Grid { width, links } => BROAD <= *width && BROAD * width <= links.len(),
            TexelMapping::Vertices { .. } => false,
        };
        Self {
            owner: surface.owner,
            hides_noise: surface.is_textured || !is_broad,
            seed: surface.texels.first as u64,
        }
    }
}

impl RaySums {
    fn add(&mut self, radiance: Vec3, weight: f32) {
        let (level, squared_weight) = (luminance(radiance), weight * weight);
        self.weighted_radiance += radiance * weight;
        self.weight += weight;
        self.squared_weight += squared_weight;
        self.first_moment += squared_weight * level;
        self.second_moment += squared_weight * level * level;
    }

    /// Adds the rays to an estimate, whose earlier rays have their weights scaled by `history`.
    fn merge_into(&self, estimate: &mut Estimate, history: f32) {
        estimate.weighted_sum = estimate.weighted_sum * history + self.weighted_radiance;
        estimate.weight = estimate.weight * history + self.weight;
        let mean = luminance(estimate.mean());
        let squared_error =
            self.second_moment - 2.0 * mean * self.first_moment + mean * mean * self.squared_weight;
        estimate.squared_error = estimate.squared_error * history * history + squared_error.max(0.0);
    }
}

/// How much a sample's earlier rays still count in a pass. Those from before a move count for nothing. The first
/// guess counts for little, and so do the early passes, which saw a rough lightmap.
fn history_weight(pass: usize, is_invalidated: bool) -> f32 {
    match pass.checked_sub(PASS_AFTER_MOVE).filter(|_| is_invalidated) {
        Some(0) => 0.0,
        Some(1) => 0.25,
        None if pass == 1 || pass == 2 => 0.3,
        _ => 1.0,
    }
}

/// Sends a group's next pass of rays, and decides whether it needs another.
pub fn run_pass(lit: &LitScene, group: &mut SampleGroup, surface: SurfaceContext) {
    let Some(pass) = group.next_pass else { return };
    let (motion, rays) = (lit.motion(surface.owner), RAYS_PER_PASS[pass]);
    let guided_rays = (rays as f32 * GUIDED_SHARE) as usize;
    let (frame, guide) = (tangent_frame(motion.transform_vector3(group.normal)), group.guide.distribution());
    let history = history_weight(pass, group.is_invalidated);
    let count = group.uncovered_samples().count() as f32;
    let usual = group.uncovered_samples().map(|sample| luminance(sample.light())).sum::<f32>() / count;
    // Straight after a move, there is no knowing what is usual.
    let clamps_fireflies = !(group.is_invalidated && pass == PASS_AFTER_MOVE);
    let (mut radiance_by_bin, mut total_variance, mut total_light) = ([0.0; BINS], 0.0, 0.0);
    let (mut ends, mut open_rays) = (Vec::with_capacity(rays), 0.0);

    for sample in group.samples.iter_mut().filter(|sample| !sample.is_covered) {
        let mut rng = Rng::with_seed(surface.seed << 32 | u64::from(sample.index) << 4 | pass as u64);
        let (position, normal) = sample.placed(&motion);
        let unguided = FibonacciHemisphere::new(normal, rays - guided_rays, rng.f32(), rng.f32());
        let guided = guide.sample(guided_rays, Vec2::new(rng.f32(), rng.f32())).map(|local| frame * local);
        let (old_mean, lamp_light) =
            (luminance(sample.gathered.mean()), luminance(unpack(sample.lamp_light)));
        let max_at_contact =
            MAX_CONTACT_RATIO * (old_mean + lamp_light) + lit.daylight.sun * f32::from(sample.sees_sun);
        let mut sums = RaySums::default();
        // All are traced before any is shaded, so that the reads of the lightmap overlap.
        ends.clear();
        for direction in guided.chain(unguided).filter(|direction| direction.dot(normal) > 0.0) {
            let ray = LightRay::new(position, direction, flags::DOORWAY).with_seed(rng.u32(..));
            ends.push((direction, lit.cast(&ray, RayPurpose::Gather)));
        }
        for (direction, end) in &ends {
            let direction = *direction;
            open_rays += f32::from(end.distance > OPEN_DISTANCE);
            let (cosine, local) = (direction.dot(normal), frame.mul_transpose_vec3(direction));
            // Multiple importance sampling, by the balance heuristic: either strategy could have chosen this ray.
            let weight = cosine / (GUIDED_SHARE * guide.density(local) + (1.0 - GUIDED_SHARE) * cosine);
            let max_radiance =
                if end.distance < CONTACT_DISTANCE { end.emitted + max_at_contact } else { Vec3::MAX };
            let radiance = lit.radiance(end).min(max_radiance);
            radiance_by_bin[guiding::bin_of(local)] += weight * luminance(radiance);
            let max_luminance = if clamps_fireflies {
                FIREFLY_CLAMP * (old_mean.max(usual) + DIM) / weight
            } else {
                f32::MAX
            };
            sums.add(radiance * (max_luminance / luminance(radiance)).min(1.0), weight);
        }
        sums.merge_into(&mut sample.gathered, history);
        let mean = luminance(sample.gathered.mean());
        // After a move, light that is still changing has not converged, however smooth it is.
        let change = if group.is_invalidated && history < 1.0 { (mean - old_mean).powi(2) } else { 0.0 };
        total_variance += sample.gathered.variance() + change;
        total_light = total_light + mean + lamp_light;
    }

    let rate = (count * rays as f32 / RAYS_TO_LEARN_FROM).clamp(MIN_LEARNING_RATE, MAX_LEARNING_RATE);
    group.guide.learn(&radiance_by_bin, rate);
    let shows_noise = !surface.hides_noise
        && open_rays > MIN_OPEN_SHARE * count * rays as f32
        && distance_to_box(group.centre, &lit.traced.atlas.fine_region) == 0.0;
    let max_noise = if shows_noise { MAX_NOISE } else { MAX_HIDDEN_NOISE };
    let is_noisy = (total_variance * count).sqrt() > max_noise * (total_light + DIM * count);
    let is_too_early = pass + 1 < MIN_PASSES - usize::from(!shows_noise) && total_light > BLACK * count;
    let is_changing = (total_light - usual * count).abs() > STILL_CHANGING * (total_light + DIM * count);
    if pass == PASS_AFTER_MOVE && is_changing && group.repeats_left > 0 {
        group.repeats_left -= 1;
    } else {
        group.next_pass = Some(pass + 1).filter(|&next| next < PASS_COUNT && (is_noisy || is_too_early));
    }
}
