//! A first guess at every bounce at once. Each patch sends one ray in each direction and remembers which
//! patch it met. Light is then passed round among patches, with no more rays, until it settles.

use fastrand::Rng;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::guide::{self, BINS, Guide};
use super::packed::{luminance, unpack};
use super::sites::{Patch, Spread, Surface, Tally};
use super::tracer::{Ray, kind};
use super::world::World;

const MOST_BOUNCES: usize = 120;
/// It has settled when a bounce adds less than this share to the average patch.
const SETTLED: f32 = 0.001;
const NO_PATCH: u32 = (1 << 20) - 1;

/// What one patch sees.
struct Outlook {
    /// Each patch met, above the albedo there in four bits a channel.
    met: Vec<u32>,
    /// What needs no solving, summed over the rays.
    given: Vec3,
    rays: f32,
    /// From the sun and lamps.
    direct: Vec3,
}

/// Gives every site its patch's light, and every patch a guide.
pub fn solve(world: &World, surfaces: &mut [Surface]) {
    let patch_of_slot = number_patches(world, surfaces);
    let mut patches: Vec<_> = surfaces
        .iter_mut()
        .flat_map(|surface| {
            let part = surface.part;
            surface.patches.iter_mut().map(move |patch| (part, patch))
        })
        .collect();
    let outlooks: Vec<_> = patches
        .par_iter_mut()
        .enumerate()
        .map(|(i, (part, patch))| look(world, patch, *part, i, &patch_of_slot))
        .collect();
    drop(patch_of_slot);

    let albedos: Vec<_> = (0..1 << 12)
        .map(|bits| Vec3::from([0, 4, 8].map(|shift| (bits >> shift & 15) as f32)) / 15.0)
        .collect();
    let gathered = |outlook: &Outlook, shine: &[Vec3]| {
        let arriving =
            outlook.met.iter().map(|&met| shine[met as usize >> 12] * albedos[met as usize & 0xfff]);
        (outlook.given + arriving.sum::<Vec3>()) / outlook.rays
    };
    let mut shine = vec![Vec3::ZERO; outlooks.len()];
    for _ in 0..MOST_BOUNCES {
        let next: Vec<_> =
            outlooks.par_iter().map(|outlook| outlook.direct + gathered(outlook, &shine)).collect();
        let gains = next.iter().zip(&shine).map(|(new, old)| luminance(new - old) / (luminance(*new) + 1e-3));
        let has_settled = gains.sum::<f32>() < SETTLED * next.len() as f32;
        shine = next;
        if has_settled {
            break;
        }
    }

    patches.par_iter_mut().zip(&outlooks).for_each(|((_, patch), outlook)| {
        let light = gathered(outlook, &shine);
        patch.sites.iter_mut().for_each(|site| site.tally = Tally::guess(light));
        (patch.round, patch.is_disturbed) =
            ((outlook.direct.is_finite() && patch.open_sites().next().is_some()).then_some(0), false);
    });
    surfaces.iter_mut().for_each(|surface| surface.is_stale = true);
}

fn number_patches(world: &World, surfaces: &[Surface]) -> Vec<u32> {
    let (mut numbers, mut next) = (vec![NO_PATCH; world.stage.layout.rows * super::layout::WIDTH], 0);
    for surface in surfaces {
        for patch in &surface.patches {
            patch.open_sites().for_each(|site| numbers[surface.slot_of(site)] = next.min(NO_PATCH));
            next += 1;
        }
        if let Spread::Knots { knots, .. } = &surface.spread {
            let slots = &mut numbers[surface.first_slot..];
            for (vertex, [(knot, weight), ..]) in knots.blends.iter().enumerate() {
                if slots[vertex] == NO_PATCH && *weight > 0.0 {
                    slots[vertex] = slots[knots.vertices[*knot as usize] as usize];
                }
            }
        }
    }
    numbers
}

fn look(world: &World, patch: &mut Patch, part: usize, seed: usize, patch_of_slot: &[u32]) -> Outlook {
    let (motion, sites): (_, Vec<_>) = (world.motion(part), patch.open_sites().collect());
    let mut outlook = Outlook { met: Vec::new(), given: Vec3::ZERO, rays: 1e-6, direct: Vec3::ZERO };
    if sites.is_empty() {
        return outlook;
    }
    for site in &sites {
        let sun = world.daylight.sun_on(site.placed(&motion).1) * f32::from(site.sees_sun);
        outlook.direct += (unpack(site.lamps) + sun) / sites.len() as f32;
    }
    let (frame, mut rng) =
        (guide::frame(motion.transform_vector3(patch.normal)), Rng::with_seed(seed as u64));
    let mut given_by_bin = [0.0; BINS];
    // A patch of few sites lights little else, so it may be rough.
    let stride = if sites.len() > 4 { 1 } else { 5 };
    for bin in (rng.usize(..stride)..BINS).step_by(stride) {
        let (position, normal) = sites[rng.usize(..sites.len())].placed(&motion);
        let direction = guide::in_bin(bin, Vec2::new(rng.f32(), rng.f32())).map(|local| frame * local);
        let Some(direction) = direction.filter(|direction| direction.dot(normal) > 0.0) else { continue };
        let seen =
            world.follow(&Ray { luck: rng.u32(..), ..Ray::new(position, direction, kind::DOORWAY) }, true);
        match seen.lit.map(|(slot, albedo)| (patch_of_slot[slot], albedo)) {
            // A slot with no site says nothing.
            Some((NO_PATCH, _)) => continue,
            Some((met, albedo)) => {
                // Rounded at random, so that it is right on average.
                let [r, g, b] = (albedo * 15.0 + 0.999 * rng.f32()).as_uvec3().to_array();
                outlook.met.push(met << 12 | b << 8 | g << 4 | r);
            }
            None => {}
        }
        (outlook.given, outlook.rays) = (outlook.given + seen.given, outlook.rays + 1.0);
        given_by_bin[bin] = luminance(seen.given);
    }
    patch.guide = Guide::even();
    patch.guide.learn(&given_by_bin, 0.6);
    outlook.met.shrink_to_fit();
    outlook
}
