//! The 32 bits that say how a glossy texel reads the reflection probes. `shaders/reflection.wgsl` reads the same bits.
//!
//! A probe sees its room from the middle, so it would show the window in the floor behind a bath. Each texel therefore
//! has a horizon in eight directions, below which something near hides the room: Max 1988, "Horizon mapping: shadows
//! for bump-mapped surfaces". Near the edge of its probe's ground, it also names a second probe to blend in.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::lit_scene::LitScene;
use super::probes::ProbeSet;
use super::samples::{SampleGroup, SamplePoint, SampledSurface, SurfaceTexels, TexelMapping, link};
use super::tracer::{LightRay, flags};
use crate::shader_constants::{
    HORIZON_BITS, HORIZON_SECTORS, HORIZON_STEPS, LEVEL_NORMAL_Y, NO_PROBE, PROBE_BLEND_SHIFT,
    PROBE_BLEND_STEPS, SECOND_PROBE_SHIFT,
};

const HORIZONS_MASK: u32 = (1 << SECOND_PROBE_SHIFT) - 1;
/// What a ray meets within this share of the way to its probe's box hides the room, if it is within so many metres.
const NEAR_SHARE: f32 = 0.7;
const MAX_NEAR: f32 = 3.0;
/// This depth is in metres. A box may reach to the glass of a window, and the wall round that is no obstacle.
const WALL_DEPTH: f32 = 0.35;
/// Each ray of a sector is turned by this much more of the sector's width, so that a table's leg meets only one.
const TURN_IN_SECTOR: f32 = 0.382;

/// Finds the horizons of a group's samples, if they are on a grid and have a probe.
pub fn find_horizons(
    lit: &LitScene,
    probes: &ProbeSet,
    texels: &SurfaceTexels,
    group: &SampleGroup,
    motion: &Affine3A,
) {
    let is_grid = matches!(texels.mapping, TexelMapping::Grid { .. });
    for sample in group.samples.iter().filter(|sample| is_grid && sample.probe != NO_PROBE) {
        let texel = texels.of(sample);
        let horizons =
            if sample.is_covered { HORIZONS_MASK } else { horizons_at(lit, probes, sample, motion) };
        lit.specular.set(texel, lit.specular.get(texel) & !HORIZONS_MASK | horizons);
    }
}

/// Each sector's horizon is in steps of its sine.
fn horizons_at(lit: &LitScene, probes: &ProbeSet, sample: &SamplePoint, motion: &Affine3A) -> u32 {
    let (position, normal) = sample.placed(motion);
    let reference = if normal.y.abs() > LEVEL_NORMAL_Y { Vec3::Z } else { Vec3::Y };
    let across = reference.cross(normal).normalize();
    let frame = Mat3::from_cols(across, normal.cross(across), normal);
    let horizon = |sector: u32| {
        // The horizon that agrees with the most rays: hidden below it, and open above.
        let (mut best, mut best_score, mut score) = (0, 0, 0);
        for step in 0..HORIZON_STEPS {
            let sine = (step as f32 + 0.5) / HORIZON_STEPS as f32;
            let turn = sector as f32 + (step as f32 * TURN_IN_SECTOR + 0.5).fract() - 0.5;
            let level = Vec2::from_angle(turn * TAU / HORIZON_SECTORS as f32) * (1.0 - sine * sine).sqrt();
            let ray = LightRay::new(
                position,
                frame * level.extend(sine),
                flags::DOORWAY | flags::GLASS | flags::CUT_OUT,
            );
            let near = (NEAR_SHARE * probes.distance_to_box(sample.probe, &ray, WALL_DEPTH)).min(MAX_NEAR);
            score += if lit.is_clear(&ray.up_to(near)) { -1 } else { 1 };
            if score > best_score {
                (best, best_score) = (step + 1, score);
            } else if score + ((HORIZON_STEPS - 1 - step) as i32) <= best_score {
                break;
            }
        }
        best << (sector * HORIZON_BITS)
    };
    (0..HORIZON_SECTORS).map(horizon).sum()
}

/// Gives a glossy surface's samples their probes.
pub fn choose_probes(lit: &LitScene, probes: &ProbeSet, surface: &mut SampledSurface) {
    if lit.traced.scene.material_of(surface.part).is_glossy() {
        probes.assign(lit, surface);
        blend_probes(lit, surface);
    }
}

/// Gives the texels near a change of probe the other probe too, and more of it the nearer they are.
fn blend_probes(lit: &LitScene, surface: &SampledSurface) {
    let TexelMapping::Grid { width, links } = &surface.texels.mapping else { return };
    let mut own = vec![NO_PROBE; links.len()];
    for sample in surface.groups.iter().flat_map(|group| &group.samples) {
        own[sample.index as usize] = sample.probe;
    }
    // Each texel's blend, and its second probe.
    let mut seconds = vec![(0, 0); links.len()];
    let both_ways = || link::pairs(links, *width).flat_map(|(a, b)| [(a, b), (b, a)]);
    for blend in (1..=PROBE_BLEND_STEPS).rev() {
        for (to, from) in both_ways().filter(|&(to, from)| own[to] != NO_PROBE && own[from] != NO_PROBE) {
            if own[to] != own[from] {
                seconds[to] = (PROBE_BLEND_STEPS, own[from]);
            } else if seconds[from].0 == blend + 1 && seconds[to].0 == 0 {
                seconds[to] = (blend, seconds[from].1);
            }
        }
    }
    for (index, (blend, probe)) in seconds.into_iter().enumerate() {
        let bits = blend << PROBE_BLEND_SHIFT | u32::from(probe) << SECOND_PROBE_SHIFT;
        lit.specular.set(surface.texels.at(index), bits);
    }
}
