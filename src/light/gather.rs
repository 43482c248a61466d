//! Rounds of rays from each site. A ray brings back the light last found where it lands, so every round
//! holds all the bounces.

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::guide::{self, BINS, Spiral};
use super::layout::gap;
use super::packed::{luminance, unpack};
use super::sites::{Patch, Tally};
use super::tracer::{Ray, kind};
use super::world::World;
use crate::math::bounds_of;
use crate::model::PartId;

/// The rays that each site sends in each round.
pub const ROUNDS: [usize; 7] = [12, 24, 48, 72, 96, 120, 150];
/// After a move, it must look right at once, so it skips to this round.
pub const ROUND_AFTER_A_MOVE: usize = 2;
/// A patch has had enough once its sites' noise is this share of their light, before filtering: where
/// noise would show, and elsewhere.
const GOOD_ENOUGH: [f32; 2] = [0.065, 0.11];
/// Less light than this is not worth being exact about.
const DARK: f32 = 0.002;
/// What is within this many metres of a site may be only so many times brighter. Otherwise a speck of
/// misplaced light in a corner would be spread over a whole cell.
const TOUCHING: f32 = 0.04;
const BRIGHTEST_NEAR: f32 = 4.0;
/// One ray brings at most this many times the usual light, or a pinhole in a dark room would speckle it.
/// A real window is soon aimed at, and its rays then weigh too little to be held back.
const FIREFLY: f32 = 40.0;
const GUIDED_SHARE: f32 = 2.0 / 3.0;

pub fn rays_due(patch: &Patch) -> usize {
    patch.round.map_or(0, |round| ROUNDS[round] * patch.open_sites().count())
}

/// The same site sends the same rays every time, so that light solved again does not shimmer.
pub fn run_round(world: &World, patch: &mut Patch, part: PartId, seed: usize) {
    let (motion, scene) = (&world.motion(part), &world.stage.scene);
    let Some(round) = patch.round else { return };
    let guided = (ROUNDS[round] as f32 * GUIDED_SHARE) as usize;
    let (frame, odds) = (guide::frame(motion.transform_vector3(patch.normal)), patch.guide.odds());
    let (mut learnt, mut noise, mut light, mut count) = ([0.0; BINS], 0.0, 0.0, 0.0);
    let usual = patch.open_sites().map(|site| luminance(site.tally.mean() + unpack(site.lamps))).sum::<f32>()
        / patch.open_sites().count() as f32;
    // After a move, it has no idea what is usual.
    let is_lost = patch.is_disturbed && round == ROUND_AFTER_A_MOVE;
    for site in patch.sites.iter_mut().filter(|site| !site.is_covered) {
        let mut rng = Rng::with_seed((seed as u64) << 32 | u64::from(site.index) << 4 | round as u64);
        let mut jitter = || Vec2::new(rng.f32(), rng.f32());
        let (position, normal) = site.placed(motion);
        let even = Spiral::new(normal, ROUNDS[round] - guided, jitter());
        let directions = odds.directions(guided, jitter()).map(|local| frame * local).chain(even);
        let (before, mut new, mut spread) = (luminance(site.tally.mean()), Tally::default(), [0.0; 3]);
        let sun = world.daylight.sun * f32::from(site.sees_sun);
        let brightest_near = BRIGHTEST_NEAR * (before + luminance(unpack(site.lamps))) + sun;
        for direction in directions.filter(|direction| direction.dot(normal) > 0.0) {
            let (cosine, local) = (direction.dot(normal), frame.mul_transpose_vec3(direction));
            // Either way of choosing could have given this ray, so it is weighed by both.
            let weight = cosine / (GUIDED_SHARE * odds.density(local) + (1.0 - GUIDED_SHARE) * cosine);
            let seen = world
                .follow(&Ray { luck: rng.u32(..), ..Ray::new(position, direction, kind::DOORWAY) }, true);
            let radiance = world.radiance(&seen).min(if seen.distance < TOUCHING {
                seen.given + brightest_near
            } else {
                Vec3::MAX
            });
            learnt[guide::bin_of(local)] += weight * luminance(radiance);
            let most = if is_lost { f32::MAX } else { FIREFLY * (before.max(usual) + DARK) / weight };
            let radiance = radiance * (most / luminance(radiance)).min(1.0);
            let level = luminance(radiance);
            (new.sum, new.weight) = (new.sum + radiance * weight, new.weight + weight);
            let squared = weight * weight;
            spread = [spread[0] + squared * level * level, spread[1] + squared * level, spread[2] + squared];
        }
        // What a move has left behind counts for little, and so do the first guess and the rounds that saw either.
        let kept = match round.checked_sub(ROUND_AFTER_A_MOVE).filter(|_| patch.is_disturbed) {
            Some(0) => 0.0,
            Some(1) => 0.25,
            None if round == 1 || round == 2 => 0.3,
            _ => 1.0,
        };
        let tally = &mut site.tally;
        (tally.sum, tally.weight) = (tally.sum * kept + new.sum, tally.weight * kept + new.weight);
        let mean = luminance(tally.mean());
        let squares = (spread[0] - 2.0 * mean * spread[1] + mean * mean * spread[2]).max(0.0);
        tally.squares = tally.squares * kept * kept + squares;
        noise +=
            tally.variance() + if patch.is_disturbed && kept < 1.0 { (mean - before).powi(2) } else { 0.0 };
        (light, count) = (light + mean + luminance(unpack(site.lamps)), count + 1.0);
    }
    patch.guide.learn(&learnt, (count * ROUNDS[round] as f32 / 1500.0).clamp(0.15, 0.6));
    // A texture hides noise, and so does distance.
    let is_plain = scene.material_of(part).slots_used() == 0;
    let is_near = gap(&bounds_of([patch.centre]), &world.stage.layout.region) == 0.0;
    let is_noisy =
        (noise * count).sqrt() > GOOD_ENOUGH[usize::from(!is_plain || !is_near)] * (light + DARK * count);
    let is_young = round < 2 && light > 0.05 * DARK * count;
    patch.round = Some(round + 1).filter(|&next| next < ROUNDS.len() && (is_noisy || is_young));
}
