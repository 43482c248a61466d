//! Places the samples on each lit part: a grid of them on each chart, and some on the vertices that are left.

mod grid;
mod vertices;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use arrayvec::ArrayVec;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::lit_scene::LitScene;
use super::samples::{SampledSurface, TexelMapping};
use super::vertex_samples::VertexLightSamples;
use crate::model::PartId;

/// Remembers which parts have their samples, and the work that copies of a mesh can share.
#[derive(Default)]
pub struct SamplePlacer {
    is_sampled: Vec<bool>,
    /// The vertex samples, keyed by the address of a prepared mesh, which the scene keeps alive.
    vertex_samples: FxHashMap<usize, OnceLock<Arc<VertexLightSamples>>>,
}

impl SamplePlacer {
    /// A placer that takes some parts to have their samples already.
    pub fn with_sampled(is_sampled: Vec<bool>) -> Self {
        Self { is_sampled, ..Self::default() }
    }

    /// Places the samples of some grids afresh, and so their cut lines too. Each grid keeps its place in the list, and
    /// `adopt` is given its new surfaces.
    pub fn resample(
        lit: &LitScene,
        surfaces: &mut Vec<SampledSurface>,
        is_stale: impl Fn(&SampledSurface) -> bool + Sync,
        adopt: impl Fn(&mut [SampledSurface]) + Sync,
    ) {
        let charts = surfaces
            .par_iter()
            .filter(|own| matches!(own.texels.mapping, TexelMapping::Grid { .. }) && is_stale(own));
        let chart_of = |surface: &SampledSurface| {
            let has_it = |&chart: &usize| {
                let own = lit.traced.atlas.chart(surface.part, Some(chart));
                own.is_lit()
                    && [false, true].map(|side| own.first_texel(side)).contains(&surface.texels.first)
            };
            Some((
                surface.part,
                (0..lit.traced.scene.prepared_mesh_of(surface.part).charts.all.len()).find(has_it)?,
            ))
        };
        let fresh = BTreeSet::from_par_iter(charts.filter_map(chart_of)).into_par_iter().flat_map_iter(
            |(part, chart)| {
                let mut sides = grid::surfaces(lit, part, chart);
                adopt(&mut sides);
                sides
            },
        );
        let mut fresh = BTreeMap::from_par_iter(fresh.map(|own| (own.texels.first, own)));
        surfaces.iter_mut().for_each(|surface| {
            fresh.remove(&surface.texels.first).into_iter().for_each(|own| *surface = own)
        });
        // A side that was wholly covered had no surface.
        for own in fresh.into_values() {
            surfaces.insert(surfaces.iter().position(|known| known.part == own.part).unwrap_or(0), own);
        }
    }

    /// The parts from `first` on will be sampled again.
    pub fn forget_from(&mut self, first: PartId) {
        self.is_sampled.truncate(first);
    }

    /// The surfaces of each part that it has not seen yet, in order: first a part's charts, and then its vertices.
    /// Their cut lines are written to the atlas.
    pub fn sample_new_parts(&mut self, lit: &LitScene) -> Vec<SampledSurface> {
        let (scene, atlas) = (&lit.traced.scene, &lit.traced.atlas);
        let address = |part| Arc::as_ptr(scene.prepared_mesh_of(part)).addr();
        let mut tasks = Vec::new();
        self.is_sampled.resize(scene.part_count(), false);
        for part in (0..scene.part_count()).filter(|&part| atlas.is_lit(part)) {
            if std::mem::replace(&mut self.is_sampled[part], true) {
                continue;
            }
            self.vertex_samples.entry(address(part)).or_default();
            let charts = (0..scene.prepared_mesh_of(part).charts.all.len()).map(Some);
            tasks.extend(charts.chain([None]).map(|chart| (part, chart)));
        }
        let surfaces = tasks.into_par_iter().flat_map_iter(|(part, chart)| match chart {
            _ if !atlas.chart(part, chart).is_lit() => ArrayVec::new(),
            Some(chart) => grid::surfaces(lit, part, chart),
            None => {
                let choose =
                    || VertexLightSamples::new(scene.mesh_of(part), scene.prepared_mesh_of(part)).into();
                vertices::surfaces(lit, part, self.vertex_samples[&address(part)].get_or_init(choose))
            }
        });
        surfaces.collect()
    }
}
