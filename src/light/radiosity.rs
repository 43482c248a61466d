//! A first guess at every bounce at once, by coarse radiosity.
//!
//! Each group of samples sends one ray in each direction, and remembers which group that met. Light is then passed
//! round among the groups, with no more rays, until it settles.

use fastrand::Rng;
use glam::{Affine3A, Vec2, Vec3};
use rayon::prelude::*;

use super::colour::{luminance, unpack};
use super::guiding::{self, BINS, GuidingHistogram};
use super::hemisphere::tangent_frame;
use super::lit_scene::{Bounce, LitScene, RayPurpose};
use super::samples::{Estimate, SampleGroup, SampledSurface, TexelMapping};
use super::tracer::{LightRay, flags};
use crate::shader_constants::ATLAS_WIDTH;

const MAX_BOUNCES: usize = 120;
/// The light has settled when a bounce adds less than this share to the average group.
const SETTLED_GAIN: f32 = 0.001;
/// Added to a group's light when its gain is measured, so that a black one does not hold the rest up.
const DIM: f32 = 1e-3;
/// A group of this many samples or fewer lights little else, so it sends a ray to only every so many bins.
const SMALL_GROUP: usize = 4;
const SMALL_GROUP_STRIDE: usize = 5;
/// How much the sky and the emissive surfaces that a group sees count in its first guide.
const LEARNING_RATE: f32 = 0.6;
/// A link is 32 bits: the index of the group that a ray met, above the albedo there in three small channels.
const CHANNEL_BITS: u32 = 4;
const CHANNEL_MAX: u32 = (1 << CHANNEL_BITS) - 1;
const ALBEDO_BITS: u32 = 3 * CHANNEL_BITS;
const NO_GROUP: u32 = u32::MAX >> ALBEDO_BITS;
/// This marks a texel whose light is known.
const SOLVED: u32 = u32::MAX;

/// What one group sees: its row of the radiosity equations.
struct GroupLinks {
    /// The group's links, one for each ray that met another group.
    links: Vec<u32>,
    /// The radiance that needs no solving, summed over the rays.
    emitted: Vec3,
    rays: f32,
    /// The group's own mean light from the sun and lamps.
    direct: Vec3,
}

/// Gives each group that is due a first guide, and its samples its light. The others' light is taken as it is.
pub fn solve(lit: &LitScene, surfaces: &mut [SampledSurface], is_due: impl Fn(&SampleGroup) -> bool) {
    let group_at_texel = index_groups(lit, surfaces, &is_due);
    let mut groups = Vec::new();
    for surface in surfaces {
        let before = groups.len();
        groups.extend(
            surface.groups.iter_mut().filter(|group| is_due(group)).map(|group| (surface.owner, group)),
        );
        surface.is_stale |= groups.len() > before;
    }
    let link = |(seed, (owner, group)): (usize, &mut (_, &mut SampleGroup))| {
        find_links(lit, group, &lit.motion(*owner), seed as u64, &group_at_texel)
    };
    let rows: Vec<_> = groups.par_iter_mut().enumerate().map(link).collect();
    drop(group_at_texel);

    let channel = |bits: u32, channel: u32| (bits >> (channel * CHANNEL_BITS) & CHANNEL_MAX) as f32;
    let albedos: Vec<_> = (0..1 << ALBEDO_BITS)
        .map(|bits| Vec3::from([0, 1, 2].map(|i| channel(bits, i))) / CHANNEL_MAX as f32)
        .collect();
    let gather = |row: &GroupLinks, light: &[Vec3]| {
        let bounced = row.links.iter().map(|&link| link as usize);
        let bounced = bounced.map(|link| light[link >> ALBEDO_BITS] * albedos[link % (1 << ALBEDO_BITS)]);
        (row.emitted + bounced.sum::<Vec3>()) / row.rays
    };
    // Jacobi iteration: each step adds a bounce.
    let mut light = vec![Vec3::ZERO; rows.len()];
    for _ in 0..MAX_BOUNCES {
        let next: Vec<_> = rows.par_iter().map(|row| row.direct + gather(row, &light)).collect();
        let gains = next.iter().zip(&light).map(|(new, old)| luminance(new - old) / (luminance(*new) + DIM));
        let has_settled = gains.sum::<f32>() < SETTLED_GAIN * next.len() as f32;
        light = next;
        if has_settled {
            break;
        }
    }

    groups.par_iter_mut().zip(&rows).for_each(|((_, group), row)| {
        let guess = Estimate::guess(gather(row, &light));
        group.samples.iter_mut().for_each(|sample| sample.gathered = guess);
        let needs_rays = row.direct.is_finite() && group.uncovered_samples().next().is_some();
        (group.next_pass, group.is_invalidated, group.repeats_left) = (needs_rays.then_some(0), false, 0);
    });
}

/// Gives the index of the group that lights each texel of the atlas, counted through all that are due.
fn index_groups(
    lit: &LitScene,
    surfaces: &[SampledSurface],
    is_due: impl Fn(&SampleGroup) -> bool,
) -> Vec<u32> {
    let (mut indices, mut next) = (vec![NO_GROUP; lit.traced.atlas.rows * ATLAS_WIDTH], 0);
    for SampledSurface { texels, groups, .. } in surfaces {
        for group in groups {
            let index = if is_due(group) { next.min(NO_GROUP) } else { SOLVED };
            group.uncovered_samples().for_each(|sample| indices[texels.of(sample)] = index);
            next += u32::from(index != SOLVED);
        }
        if let TexelMapping::Vertices { samples, .. } = &texels.mapping {
            let of_vertex = &mut indices[texels.first..];
            for (vertex, [heaviest, ..]) in samples.blends.iter().enumerate() {
                if of_vertex[vertex] == NO_GROUP && heaviest.weight > 0.0 {
                    of_vertex[vertex] = of_vertex[samples.vertices[heaviest.sample as usize] as usize];
                }
            }
        }
    }
    indices
}

/// Sends a group's rays, one for each bin of its guide, which learns from them.
fn find_links(
    lit: &LitScene,
    group: &mut SampleGroup,
    motion: &Affine3A,
    seed: u64,
    group_at_texel: &[u32],
) -> GroupLinks {
    let samples: Vec<_> = group.uncovered_samples().collect();
    // The count of rays starts just above 0, since it is divided by.
    let mut row = GroupLinks { links: Vec::new(), emitted: Vec3::ZERO, rays: 1e-6, direct: Vec3::ZERO };
    if samples.is_empty() {
        return row;
    }
    for sample in &samples {
        row.direct += (unpack(sample.lamp_light) + sample.sunlight(lit, motion)) / samples.len() as f32;
    }
    let (frame, mut rng) = (tangent_frame(motion.transform_vector3(group.normal)), Rng::with_seed(seed));
    let mut emitted_by_bin = [0.0; BINS];
    let stride = if samples.len() > SMALL_GROUP { 1 } else { SMALL_GROUP_STRIDE };
    for bin in (rng.usize(..stride)..BINS).step_by(stride) {
        let (position, normal) = samples[rng.usize(..samples.len())].placed(motion);
        let direction =
            guiding::direction_in_bin(bin, Vec2::new(rng.f32(), rng.f32())).map(|local| frame * local);
        let Some(direction) = direction.filter(|direction| direction.dot(normal) > 0.0) else { continue };
        let ray = LightRay::new(position, direction, flags::DOORWAY).with_seed(rng.u32(..));
        let mut end = lit.cast(&ray, RayPurpose::Gather);
        if end.bounce.is_some_and(|bounce| group_at_texel[bounce.texel] == SOLVED) {
            (end.emitted, end.bounce) = (lit.radiance(&end), None);
        }
        if let Some(Bounce { texel, albedo }) = end.bounce {
            // A texel with no sample of its own says nothing, so the ray is not counted.
            if group_at_texel[texel] == NO_GROUP {
                continue;
            }
            // Rounded at random, so that it is right on average.
            let [r, g, b] = (albedo * CHANNEL_MAX as f32 + 0.999 * rng.f32()).as_uvec3().to_array();
            row.links
                .push(group_at_texel[texel] << ALBEDO_BITS | b << (2 * CHANNEL_BITS) | g << CHANNEL_BITS | r);
        }
        (row.emitted, row.rays) = (row.emitted + end.emitted, row.rays + 1.0);
        emitted_by_bin[bin] = luminance(end.emitted);
    }
    group.guide = GuidingHistogram::UNIFORM;
    group.guide.learn(&emitted_by_bin, LEARNING_RATE);
    row.links.shrink_to_fit();
    row
}
