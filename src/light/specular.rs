//! The 32 bits that go with a glossy texel: a byte for each of its probe's windows, which says how much of that window
//! it sees. So a floor does not show the window through a bath. `shaders/reflection.wgsl` reads the same bits.

use glam::{Affine3A, U8Vec4, Vec4};
use rayon::prelude::*;

use super::lit_scene::LitScene;
use super::metadata;
use super::probes::ProbeSet;
use super::samples::{SampleGroup, SampledSurface, TexelMapping, link};
use crate::shader_constants::NO_PROBE;

/// Each sample aims at other points of a window, and is then blended with its neighbours so many times.
const BLUR_PASSES: usize = 2;
const SHIFT_STEP: f32 = 0.618_034;
/// No reflection shows a share's lowest bits, and without them the cache is far smaller.
const UNSEEN_BITS: u32 = 0x0707_0707;

fn pack(shares: Vec4) -> u32 {
    u32::from_le_bytes((shares * 255.0 + 4.0).min(Vec4::splat(255.0)).as_u8vec4().to_array()) & !UNSEEN_BITS
}

fn unpack(bits: u32) -> Vec4 {
    U8Vec4::from(bits.to_le_bytes()).as_vec4() / 255.0
}

/// Gives a glossy surface's samples their probes.
pub fn choose_probes(lit: &LitScene, probes: &ProbeSet, surface: &mut SampledSurface) {
    if lit.traced.scene.material_of(surface.part).is_glossy() {
        probes.assign(lit, surface);
    }
}

/// Finds how much of each window a surface sees, wherever that is out of date.
pub fn find_window_shares(lit: &LitScene, probes: &ProbeSet, surface: &mut SampledSurface) {
    let motion = lit.motion(surface.owner);
    let stale = surface
        .groups
        .par_iter_mut()
        .filter_map(|group| std::mem::take(&mut group.has_stale_windows).then_some(&*group));
    let found: Vec<_> = stale.flat_map_iter(|group| shares_of(lit, probes, group, &motion)).collect();
    if found.is_empty() {
        return;
    }
    let texels = &surface.texels;
    match &texels.mapping {
        TexelMapping::Grid { width, links } => {
            // The last component is the texel's weight, which is 0 where nothing is known.
            let mut shares = vec![(Vec4::ZERO, 0.0); links.len()];
            for sample in surface.uncovered_samples() {
                shares[sample.index as usize] = (unpack(lit.specular.get(texels.of(sample))), 1.0);
            }
            let mut is_due = Vec::from_iter(shares.iter().map(|own| own.1 == 0.0));
            found.iter().for_each(|&(index, own)| (shares[index].0, is_due[index]) = (own, true));
            let probe_of = |index: usize| metadata::probe(lit.metadata.get(texels.at(index)));
            let pairs =
                Vec::from_iter(link::pairs(links, *width).filter(|&(a, b)| probe_of(a) == probe_of(b)));
            for _ in 0..BLUR_PASSES {
                let mut sums =
                    Vec::from_iter(shares.iter().map(|&(own, weight)| (2.0 * own * weight, 2.0 * weight)));
                for (to, from) in
                    pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).filter(|&(to, _)| is_due[to])
                {
                    sums[to] = (sums[to].0 + shares[from].0 * shares[from].1, sums[to].1 + shares[from].1);
                }
                shares =
                    sums.into_iter().map(|(sum, weight)| (sum / weight.max(1.0), weight.min(1.0))).collect();
            }
            for index in (0..links.len()).filter(|&index| is_due[index]) {
                lit.specular.set(texels.at(index), pack(shares[index].0));
            }
        }
        TexelMapping::Vertices { samples, .. } => {
            let mut shares = Vec::from_iter(
                (0..samples.vertices.len()).map(|index| unpack(lit.specular.get(texels.at(index)))),
            );
            found.iter().for_each(|&(index, own)| shares[index] = own);
            for (vertex, blend) in samples.blends.iter().enumerate() {
                let sum = blend
                    .iter()
                    .filter(|own| own.weight > 0.0)
                    .map(|own| shares[own.sample as usize] * own.weight);
                let weight = blend.iter().map(|own| own.weight).sum::<f32>();
                lit.specular.set(texels.first + vertex, pack(sum.sum::<Vec4>() / weight.max(1e-9)));
            }
        }
    }
}

/// Gives the index of each sample that has a probe, and its shares of that probe's windows.
fn shares_of(
    lit: &LitScene,
    probes: &ProbeSet,
    group: &SampleGroup,
    motion: &Affine3A,
) -> Vec<(usize, Vec4)> {
    let shares = group.uncovered_samples().filter(|sample| sample.probe != NO_PROBE).map(|sample| {
        let ((position, normal), shift) = (sample.placed(motion), (sample.index as f32 * SHIFT_STEP).fract());
        let windows = &probes.probes[usize::from(sample.probe)].windows;
        (
            sample.index as usize,
            Vec4::from(windows.map(|own| own.share_seen(lit, position, normal, 0, shift))),
        )
    });
    shares.collect()
}
