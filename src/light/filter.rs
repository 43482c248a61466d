//! Turns samples into texels: denoises the light, dilates it into what is covered, and writes the atlas.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::colour::{luminance, pack, unpack};
use super::lit_scene::LitScene;
use super::metadata::{self, CORNER_OFFSETS};
use super::samples::{SamplePoint, SampledSurface, TexelMapping, link};
use super::seams;
use super::vertex_samples::VertexLightSamples;
use crate::shader_constants::{ATLAS_WIDTH, NO_PROBE};

/// The largest squared step that each pass of denoising smooths away, in variances of the noise.
const DENOISE_TOLERANCES: [f32; 7] = [4.0, 3.0, 2.0, 1.5, 1.0, 0.7, 0.5];
/// The share of the step to a neighbour that one pass closes. With four neighbours, over a quarter is unstable.
const DENOISE_RATE: f32 = 0.19;
const LAMP_BLUR_RATE: f32 = 0.17;
/// How many texels light is dilated by, and the share of it that passes to each next one.
const DILATION_STEPS: usize = 2;
const DILATION_SHARE: f32 = 0.7;
/// Under furniture it goes on for this many more, undimmed, so that there is no black blot when that is taken away.
const STEPS_UNDER_COVER: usize = 32;
/// The texels round one in a wall are taken to be in one room if the brightest is at most this many times the darkest.
const SAME_ROOM_CONTRAST: f32 = 3.0;
/// A texel that no sample reaches is given this share of the light that so small a share of its part's samples are under.
const FALLBACK_SHARE: f32 = 0.7;
const FALLBACK_QUANTILE: f32 = 0.15;

/// What is known of one texel while it is being filtered.
#[derive(Clone, Copy)]
struct TexelLight {
    /// The texel has light, from its own sample or from a neighbour's.
    is_valid: bool,
    /// The texel has a sample, which may be covered. So it is not within the building's fabric.
    is_sampled: bool,
    gathered: Vec3,
    lamps: Vec3,
    sun: Vec3,
    /// The variance of `gathered`'s luminance.
    variance: f32,
    probe: u8,
    may_see_sun: bool,
}

impl TexelLight {
    const INVALID: Self = Self {
        is_valid: false,
        is_sampled: false,
        gathered: Vec3::ZERO,
        lamps: Vec3::ZERO,
        sun: Vec3::ZERO,
        variance: 0.0,
        probe: NO_PROBE,
        may_see_sun: false,
    };

    fn without_sun(&self) -> Vec3 {
        self.gathered + self.lamps
    }

    fn store(&self, lit: &LitScene, texel: usize) {
        lit.lightmap.set(texel, pack(self.without_sun()));
        lit.lightmap_with_sun.set(texel, pack(self.without_sun() + self.sun));
        lit.metadata
            .set(texel, metadata::with_visibility(lit.metadata.get(texel), self.probe, self.may_see_sun));
    }
}

/// Writes the texels of each surface whose samples have changed. `surfaces` are in the order of their parts.
pub fn write_stale(lit: &LitScene, surfaces: &mut [SampledSurface]) {
    // Every sample of a thin part, such as a picture's mount, may be under the object's other parts.
    let objects =
        surfaces.chunk_by(|a, b| a.owner == b.owner).filter(|own| own.iter().any(|own| own.is_stale));
    let of_objects =
        FxHashMap::from_iter(objects.filter_map(|own| Some((own[0].owner?, fallback_light(own)?))));
    let parts = surfaces.chunk_by_mut(|a, b| a.part == b.part);
    let stale_parts: Vec<_> = parts.filter(|part| part.iter().any(|surface| surface.is_stale)).collect();
    stale_parts.into_par_iter().for_each(|surfaces| {
        let (owner, part) = (surfaces[0].owner, surfaces[0].part);
        let fallback =
            fallback_light(surfaces).or_else(|| of_objects.get(&owner?).copied()).unwrap_or_default();
        let write = |surface: &mut SampledSurface| {
            surface.is_stale = false;
            write(lit, surface, &lit.motion(owner), fallback);
        };
        // The grids come first, since vertices at their edges take light from them.
        let is_grid = |surface: &SampledSurface| matches!(surface.texels.mapping, TexelMapping::Grid { .. });
        let (grids, vertices) = surfaces.split_at_mut(surfaces.partition_point(is_grid));
        // An object's grids all use the fallback, which may have changed.
        grids.par_iter_mut().filter(|surface| surface.is_stale || owner.is_some()).for_each(write);
        seams::stitch(lit, part);
        vertices.iter_mut().for_each(write);
    });
}

/// The light for those of a part's texels that no sample reaches. They are in crevices, as at the foot of a bath, so it
/// goes by the part's darker side.
fn fallback_light(surfaces: &[SampledSurface]) -> Option<Vec3> {
    let mut lights =
        Vec::from_iter(surfaces.iter().flat_map(SampledSurface::uncovered_samples).map(SamplePoint::light));
    let rank = (lights.len().checked_sub(1)? as f32 * FALLBACK_QUANTILE) as usize;
    Some(
        FALLBACK_SHARE
            * *lights.select_nth_unstable_by(rank, |a, b| luminance(*a).total_cmp(&luminance(*b))).1,
    )
}

fn write(lit: &LitScene, surface: &SampledSurface, motion: &Affine3A, fallback: Vec3) {
    let count = match &surface.texels.mapping {
        TexelMapping::Grid { links, .. } => links.len(),
        TexelMapping::Vertices { samples, .. } => samples.vertices.len(),
    };
    let mut lights = vec![TexelLight::INVALID; count];
    for sample in surface.groups.iter().flat_map(|group| &group.samples) {
        lights[sample.index as usize] = TexelLight {
            is_valid: !sample.is_covered,
            is_sampled: true,
            gathered: sample.gathered.mean(),
            lamps: unpack(sample.lamp_light),
            sun: sample.sunlight(lit, motion),
            variance: sample.gathered.variance(),
            probe: sample.probe,
            may_see_sun: sample.may_see_sun,
        };
    }
    match &surface.texels.mapping {
        TexelMapping::Grid { width, links } => {
            filter_grid(&mut lights, *width, links, fallback);
            // The edge of a door and the underside of a mug come into view before their own light is found.
            let is_object = surface.owner.is_some();
            let unreached =
                TexelLight { gathered: if is_object { fallback } else { Vec3::ZERO }, ..TexelLight::INVALID };
            for (i, light) in lights.iter().enumerate().filter(|(i, _)| links[*i] & link::USED != 0) {
                let may_see_sun = light.may_see_sun || is_object;
                let light = TexelLight { may_see_sun, ..if light.is_valid { *light } else { unreached } };
                light.store(lit, surface.texels.first + i / width * ATLAS_WIDTH + i % width);
            }
        }
        TexelMapping::Vertices { samples, is_back } => {
            write_vertices(lit, surface, &lights, samples, *is_back, fallback)
        }
    }
}

fn filter_grid(lights: &mut [TexelLight], width: usize, links: &[u8], fallback: Vec3) {
    let neighbours: Vec<_> = link::pairs(links, width).collect();
    let (both_valid, mut others): (Vec<_>, Vec<_>) =
        neighbours.iter().partition(|&&(a, b)| lights[a].is_valid && lights[b].is_valid);
    denoise(lights, &both_valid);
    for _ in 0..DILATION_STEPS {
        dilate(lights, &others, DILATION_SHARE);
        // The shadow map, and not the grid, must draw the edge of a sunbeam.
        let at_sun_edge = neighbours.iter().filter(|&&(a, b)| lights[a].may_see_sun != lights[b].may_see_sun);
        for (a, b) in at_sun_edge.copied().collect::<Vec<_>>() {
            (lights[a].may_see_sun, lights[b].may_see_sun) = (true, true);
        }
    }
    for _ in 0..STEPS_UNDER_COVER {
        others.retain(|&(a, b)| {
            lights[a].is_sampled && lights[b].is_sampled && !(lights[a].is_valid && lights[b].is_valid)
        });
        if !dilate(lights, &others, 1.0) {
            break;
        }
    }
    for _ in 0..DILATION_STEPS {
        dilate_across_walls(lights, width, fallback);
    }
}

/// Edge-stopping diffusion: light flows between neighbours that differ by no more than their noise, so real edges stay.
fn denoise(lights: &mut [TexelLight], neighbours: &[(usize, usize)]) {
    let mut flows = vec![Vec3::ZERO; lights.len()];
    for tolerance in DENOISE_TOLERANCES {
        for &(a, b) in neighbours {
            let step = lights[b].gathered - lights[a].gathered;
            let noise = tolerance * (lights[a].variance + lights[b].variance);
            let flow = step * (DENOISE_RATE * noise / (noise + luminance(step).powi(2) + 1e-20));
            (flows[a], flows[b]) = (flows[a] + flow, flows[b] - flow);
        }
        lights.iter_mut().zip(&mut flows).for_each(|(light, flow)| light.gathered += std::mem::take(flow));
    }
    // A lamp's shadow is sharper than the grid, and would show its steps.
    for &(a, b) in neighbours {
        let flow = (lights[b].lamps - lights[a].lamps) * LAMP_BLUR_RATE;
        (flows[a], flows[b]) = (flows[a] + flow, flows[b] - flow);
    }
    lights.iter_mut().zip(flows).for_each(|(light, flow)| light.lamps += flow);
}

/// Gives each invalid texel a share of the mean of its valid neighbours. Returns whether there was any.
fn dilate(lights: &mut [TexelLight], neighbours: &[(usize, usize)], share: f32) -> bool {
    let both_ways = neighbours.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    let mut transfers: Vec<_> =
        both_ways.filter(|&(to, from)| !lights[to].is_valid && lights[from].is_valid).collect();
    transfers.sort_unstable();
    for transfers in transfers.chunk_by(|a, b| a.0 == b.0) {
        let (to, first_from) = transfers[0];
        let sum = transfers.iter().map(|&(_, from)| lights[from].without_sun()).sum::<Vec3>();
        let gathered = sum * share / transfers.len() as f32;
        let is_sampled = lights[to].is_sampled;
        lights[to] =
            TexelLight { gathered, is_sampled, lamps: Vec3::ZERO, sun: Vec3::ZERO, ..lights[first_from] };
    }
    !transfers.is_empty()
}

/// A texel within a wall shows where a cut line does not fit the wall exactly. Within one room it is given the mean
/// of the light beside it. Between two it is given the darkest, which cannot be a leak.
fn dilate_across_walls(lights: &mut [TexelLight], width: usize, fallback: Vec3) {
    let (height, level) = (lights.len() / width, |light: &TexelLight| luminance(light.without_sun()));
    let from_beside = |i: usize| {
        let valid = link::around(i, width, height).map(|j| &lights[j]).filter(|light| light.is_valid);
        let darkest = valid.clone().min_by(|a, b| level(a).total_cmp(&level(b)))?;
        let gathered = if lights[i].is_sampled {
            // The texel is in a crevice on the other side of the wall, as the inner edge of a front door is.
            darkest.without_sun().min(fallback)
        } else if valid.clone().all(|light| level(light) <= SAME_ROOM_CONTRAST * level(darkest)) {
            valid.clone().map(TexelLight::without_sun).sum::<Vec3>() / valid.count() as f32
        } else {
            darkest.without_sun()
        };
        Some(TexelLight { gathered, lamps: Vec3::ZERO, sun: Vec3::ZERO, ..*darkest })
    };
    let invalid = (0..lights.len()).filter(|&i| !lights[i].is_valid);
    for (i, light) in invalid.filter_map(|i| Some((i, from_beside(i)?))).collect::<Vec<_>>() {
        lights[i] = light;
    }
}

/// A vertex that joins a chart smoothly reads that chart's grid, so that no seam shows. The rest blend their samples.
fn write_vertices(
    lit: &LitScene,
    surface: &SampledSurface,
    sampled: &[TexelLight],
    samples: &VertexLightSamples,
    is_back: bool,
    fallback: Vec3,
) {
    let (scene, atlas) = (&lit.traced.scene, &lit.traced.atlas);
    let (charts, mesh) = (&scene.prepared_mesh_of(surface.part).charts, scene.mesh_of(surface.part));
    for (i, (vertex, blend)) in charts.uncharted.iter().zip(&samples.blends).enumerate() {
        let (mut light, mut total_weight) = (TexelLight { may_see_sun: true, ..TexelLight::INVALID }, 0.0);
        if let Some(chart) = vertex.chart.map(|chart| chart as usize)
            && let grid = atlas.chart(surface.part, Some(chart))
            && grid.is_lit()
        {
            let point = grid.uv_to_grid(charts.all[chart].uv(mesh.positions[vertex.vertex as usize]));
            let cell = grid.first_texel(is_back) + point.y as usize * ATLAS_WIDTH + point.x as usize;
            let weights = metadata::corner_weights(lit.metadata.get(cell), point.fract());
            for (offset, weight) in CORNER_OFFSETS.into_iter().zip(weights.to_array()) {
                let without_sun = unpack(lit.lightmap.get(cell + offset));
                light.gathered += without_sun * weight;
                light.sun += (unpack(lit.lightmap_with_sun.get(cell + offset)) - without_sun) * weight;
                total_weight += weight;
            }
            light.probe = metadata::probe(lit.metadata.get(cell + CORNER_OFFSETS[weights.max_position()]));
        } else {
            // The heaviest comes last, so that its probe is the one that stays.
            for share in blend.iter().rev().filter(|share| share.weight > 0.0) {
                let sample = &sampled[share.sample as usize];
                if sample.is_valid {
                    light.gathered += sample.without_sun() * share.weight;
                    light.sun += sample.sun * share.weight;
                    light.probe = sample.probe;
                    total_weight += share.weight;
                }
            }
        }
        (light.gathered, light.sun) = if total_weight > 0.0 {
            (light.gathered / total_weight, light.sun / total_weight)
        } else {
            (fallback, Vec3::ZERO)
        };
        light.store(lit, surface.texels.first + i);
    }
}
