//! Solves the lightmap a step at a time, and solves it again where something has moved or been added.

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::changes::ChangedRegion;
use super::colour::unpack;
use super::direct;
use super::emitter::Emitter;
use super::gather::{self, MAX_REPEATS, PASS_AFTER_MOVE, PASS_COUNT, RAYS_PER_PASS};
use super::guiding::GuidingHistogram;
use super::lit_scene::LitScene;
use super::placement::SamplePlacer;
use super::probes::ProbeSet;
use super::reflections::Reflections;
use super::samples::{Estimate, SampleGroup, SampledSurface};
use super::sky::Daylight;
use super::solution::LightSolution;
use super::succession::{self, ChangedCells};
use super::tiled::Tiled;
use super::traced_scene::TracedScene;
use super::{filter, radiosity, specular};
use crate::job::Progress;
use crate::math::Pose;
use crate::model::PartId;

/// About a third of a second's work for two cores. A move waits for no more than one step.
const RAYS_PER_STEP: usize = 1_500_000;
/// Reflections are captured from the first guess, again after this many passes, and once more at the end.
const PASSES_BEFORE_RECAPTURE: usize = 2;
/// A change that bears on more samples starts from a first guess, which has every bounce and costs a tenth of a pass.
const MOST_SAMPLES_TO_GATHER: usize = 120_000;
/// Fewer groups than this are not worth handing to another thread.
const MIN_GROUPS_PER_TASK: usize = 16;

/// A progressive lightmap solver.
pub struct Solver {
    pub lit: LitScene,
    /// The surfaces of one part are together, and its charts come before its vertices.
    surfaces: Vec<SampledSurface>,
    placer: SamplePlacer,
    emitters: Vec<Emitter>,
    probes: ProbeSet,
    reflections: Option<Arc<Reflections>>,
    /// How many passes the light had had when the reflections were captured.
    passes_in_reflections: Option<usize>,
    /// The layers of the last solution. Most steps change only the first.
    copies: [Tiled; 3],
}

impl Solver {
    /// A new solver has no light until [`Self::restart`] or [`Self::resume`].
    pub fn new(traced: Arc<TracedScene>, daylight: Daylight, work: Progress) -> Self {
        let (lit, mut placer) = (LitScene::new(traced, daylight, work), SamplePlacer::default());
        let mut surfaces = placer.sample_new_parts(&lit);
        let probes = ProbeSet::place(&lit, &surfaces);
        surfaces.par_iter_mut().for_each(|surface| specular::choose_probes(&lit, &probes, surface));
        Self {
            lit,
            surfaces,
            placer,
            emitters: Vec::new(),
            probes,
            reflections: None,
            passes_in_reflections: None,
            copies: Default::default(),
        }
    }

    /// Takes on the scene's new additions, and keeps all the light that it has.
    /// The next [`Self::rearrange`] lights them, as if they had been moved there.
    pub fn extend(&mut self, traced: Arc<TracedScene>) {
        if traced.atlas.additions_revision != self.lit.traced.atlas.additions_revision {
            // The additions' texels have moved, so the additions are taken out, and all come back as new.
            let building = &traced.scene.building;
            let poses = (0..self.lit.poses.len())
                .map(|id| self.lit.poses[id].filter(|_| id < building.objects.len()));
            let poses: Vec<_> = poses.collect();
            self.surfaces.retain(|surface| surface.part < building.parts.len());
            self.placer.forget_from(building.parts.len());
            self.invalidate(&poses, true);
        }
        self.lit.extend(traced);
        self.surfaces.extend(self.placer.sample_new_parts(&self.lit));
    }

    /// Carries on in a building that has been remodelled. `same_parts` has the old part for each of its own. What is near
    /// a change starts again from a first guess, and the rest keeps its light.
    pub fn succeed(
        &mut self,
        traced: Arc<TracedScene>,
        same_parts: &[Option<PartId>],
        poses: &[Option<Pose>],
    ) {
        let new = self.lit.succeeded(traced, poses);
        let (old, lit) = (std::mem::replace(&mut self.lit, new), &self.lit);
        let is_kept = |&(new, was): &(PartId, PartId)| {
            let [before, now] = [&old, lit].map(|own| &own.traced.atlas);
            let has_charts = new < lit.traced.scene.building.parts.len()
                || before.additions_revision == now.additions_revision;
            let motions = [(&old, was), (lit, new)]
                .map(|(own, part)| own.motion_if_shown(own.traced.scene.part(part).owner));
            let is_in_place =
                motions[0].zip(motions[1]).is_some_and(|(before, now)| before.abs_diff_eq(now, 1e-4));
            has_charts && is_in_place && before.is_lit(was) && before.first_chart[was] == now.first_chart[new]
        };
        let pairs = same_parts.iter().enumerate().filter_map(|(new, was)| Some((new, (*was)?)));
        let new_parts = FxHashMap::from_iter(pairs.filter(is_kept).map(|(new, was)| (was, new)));
        let (mut kept, gone): (Vec<_>, Vec<_>) =
            self.surfaces.drain(..).partition(|own| new_parts.contains_key(&own.part));
        for surface in &mut kept {
            surface.part = new_parts[&surface.part];
            surface.owner = lit.traced.scene.part(surface.part).owner;
        }
        let mut is_sampled = vec![false; same_parts.len()];
        new_parts.values().for_each(|&part| is_sampled[part] = true);
        self.placer = SamplePlacer::with_sampled(is_sampled);
        self.emitters = direct::emitters(lit);
        let (emitters, probes) = (&self.emitters, &self.probes);
        let adopt = |surfaces: &mut [SampledSurface]| {
            surfaces.par_iter_mut().for_each(|surface| {
                let (part, motion, is_carried) =
                    (surface.part, lit.motion(surface.owner), surface.owner.is_some());
                surface.groups.par_iter_mut().with_min_len(MIN_GROUPS_PER_TASK).for_each(|group| {
                    for sample in group.samples.iter_mut().filter(|_| is_carried) {
                        sample.test_cover(lit, part, &motion);
                    }
                    direct::light(lit, emitters, group, &motion);
                });
                specular::choose_probes(lit, probes, surface);
            });
            succession::inherit_light(&old, lit, surfaces)
        };
        let (mut added, mut changed) = (self.placer.sample_new_parts(lit), ChangedCells::default());
        let points = [adopt(&mut added), succession::vacated(&old, lit, &gone)].concat();
        let lookouts = succession::spread_out(&points);
        changed.extend(points);
        let (near, around) = (changed.with_neighbours(), changed.with_surroundings());
        let is_near = |own: &SampledSurface| {
            own.owner.is_none() && own.groups.iter().any(|group| near.holds(group.centre))
        };
        SamplePlacer::resample(lit, &mut kept, is_near, |surfaces| _ = adopt(surfaces));
        self.surfaces = kept.into_iter().chain(added).collect();
        filter::write_stale(lit, &mut self.surfaces);

        self.surfaces.par_iter_mut().for_each(|surface| {
            let motion = lit.motion(surface.owner);
            surface.groups.par_iter_mut().with_min_len(MIN_GROUPS_PER_TASK).for_each(|group| {
                let centre = motion.transform_point3(group.centre);
                let sample = group.uncovered_samples().next().map(|sample| sample.placed(&motion));
                let has_view = || sample.is_some_and(|own| succession::sees_any(lit, own, &lookouts));
                if near.holds(centre) || (around.holds(centre) && has_view()) {
                    direct::light(lit, emitters, group, &motion);
                    (group.next_pass, group.has_stale_windows) = (Some(0), true);
                }
            });
        });
        let is_due = |group: &SampleGroup| group.next_pass == Some(0);
        radiosity::solve(lit, &mut self.surfaces, is_due);
        filter::write_stale(lit, &mut self.surfaces);
        self.passes_in_reflections = self.passes_in_reflections.min(Some(0));
    }

    /// Starts again from a first guess.
    pub fn restart(&mut self, daylight: Daylight, poses: &[Option<Pose>]) {
        if self.lit.poses != poses || !self.lit.refinished_parts().is_empty() {
            self.invalidate(poses, false);
        }
        self.light_directly(daylight);
        radiosity::solve(&self.lit, &mut self.surfaces, |_| true);
        filter::write_stale(&self.lit, &mut self.surfaces);
        self.capture_reflections(0);
    }

    /// Carries on from a finished solution for the building as authored.
    pub fn resume(&mut self, solution: &LightSolution) {
        self.light_directly(solution.daylight);
        for SampledSurface { texels, groups, is_stale, .. } in &mut self.surfaces {
            for group in groups {
                for sample in &mut group.samples {
                    // The atlas may have grown since the solution was loaded.
                    let light =
                        solution.light.get(texels.of(sample)).map_or(Vec3::ZERO, |&light| unpack(light));
                    // A solution has the lamps' light in it already.
                    (sample.gathered, sample.lamp_light) = (Estimate::exact(light), 0);
                }
                (group.next_pass, group.has_stale_windows) = (None, false);
            }
            *is_stale = true;
        }
        filter::write_stale(&self.lit, &mut self.surfaces);
        solution.light.iter().enumerate().for_each(|(texel, &light)| self.lit.lightmap.set(texel, light));
        solution.specular.iter().enumerate().for_each(|(texel, &bits)| self.lit.specular.set(texel, bits));
        self.copies = [&solution.light, &solution.metadata, &solution.specular].map(Tiled::clone);
        (self.reflections, self.passes_in_reflections) =
            (Some(solution.reflections.clone()), Some(PASS_COUNT));
    }

    /// Solves again what has moved, is new or has a new finish, and what is near where it was or is.
    pub fn rearrange(&mut self, poses: &[Option<Pose>]) {
        self.invalidate(poses, true);
        let is_due = |group: &SampleGroup| group.is_invalidated && group.next_pass == Some(PASS_AFTER_MOVE);
        let samples = self.groups().filter(|group| is_due(group)).map(|group| group.samples.len());
        if samples.sum::<usize>() > MOST_SAMPLES_TO_GATHER {
            radiosity::solve(&self.lit, &mut self.surfaces, is_due);
            filter::write_stale(&self.lit, &mut self.surfaces);
            self.passes_in_reflections = self.passes_in_reflections.min(Some(0));
        } else {
            // What has moved must look right where it is now, whatever else is waiting.
            self.gather(is_due);
            self.passes_in_reflections = self.passes_in_reflections.min(Some(PASSES_BEFORE_RECAPTURE));
        }
    }

    /// Takes on new poses and finishes, and marks the groups that they bear on.
    fn invalidate(&mut self, poses: &[Option<Pose>], needs_direct_light: bool) {
        let old_poses = self.lit.poses.clone();
        let has_moved: Vec<_> =
            poses.iter().enumerate().map(|(id, pose)| old_poses.get(id) != Some(pose)).collect();
        let refinished = self.lit.refinished_parts();
        self.lit.rearrange(poses);
        let old_emitters = std::mem::replace(&mut self.emitters, direct::emitters(&self.lit));
        let Self { lit, emitters, surfaces, probes, .. } = self;

        let mut regions = ChangedRegion::round_finishes(lit, &refinished);
        regions
            .extend(Emitter::differences(&old_emitters, emitters).into_iter().map(ChangedRegion::round_lamp));
        let lamps =
            FxHashSet::from_iter(old_emitters.iter().chain(&*emitters).filter_map(|emitter| emitter.owner));
        for (id, object) in lit.traced.scene.objects().enumerate().filter(|(id, _)| has_moved[*id]) {
            regions.extend(ChangedRegion::of(
                lit,
                object,
                lamps.contains(&id),
                [old_poses.get(id).copied().flatten(), poses[id]],
            ));
        }
        surfaces.par_iter_mut().for_each(|surface| {
            let (part, motion) = (surface.part, lit.motion(surface.owner));
            let is_moved = surface.owner.is_some_and(|owner| has_moved[owner]);
            surface.groups.par_iter_mut().with_min_len(MIN_GROUPS_PER_TASK).for_each(|group| {
                let centre = motion.transform_point3(group.centre);
                if is_moved || regions.iter().any(|region| region.holds(group, centre)) {
                    for sample in &mut group.samples {
                        sample.test_cover(lit, part, &motion);
                    }
                    if needs_direct_light {
                        direct::light(lit, emitters, group, &motion);
                    }
                    (group.next_pass, group.is_invalidated) = (Some(PASS_AFTER_MOVE), true);
                    (group.repeats_left, group.has_stale_windows) = (MAX_REPEATS, true);
                }
                if is_moved {
                    group.guide = GuidingHistogram::UNIFORM;
                }
            });
            if is_moved || refinished.binary_search(&part).is_ok() {
                specular::choose_probes(lit, probes, surface);
            }
        });
    }

    /// Gives a pass to some of the groups that have had the fewest, or captures reflections if they are due.
    pub fn step(&mut self) {
        let pass = self.passes_done();
        let capture_due =
            [PASS_COUNT, PASSES_BEFORE_RECAPTURE].into_iter().find(|&due| due <= pass).unwrap_or(0);
        if Some(capture_due) > self.passes_in_reflections {
            return self.capture_reflections(capture_due);
        }
        let mut rays = 0;
        self.gather(|group| {
            let is_due = group.next_pass == Some(pass) && rays < RAYS_PER_STEP;
            rays += if is_due { RAYS_PER_PASS[pass] * group.uncovered_samples().count() } else { 0 };
            is_due
        });
    }

    /// How many passes every group has had, or has no need of.
    pub fn passes_done(&self) -> usize {
        self.groups().filter_map(|group| group.next_pass).min().unwrap_or(PASS_COUNT)
    }

    pub fn is_finished(&self) -> bool {
        self.passes_in_reflections == Some(PASS_COUNT)
    }

    /// Gives the progress from 0 to 1, judged by the rays that may yet be sent.
    pub fn progress(&self) -> f32 {
        let rays_from = |pass: usize| RAYS_PER_PASS[pass..].iter().sum::<usize>();
        let (due, all) = self.groups().fold((0, 1), |(due, all), group| {
            let samples = group.samples.len();
            (due + group.next_pass.map_or(0, rays_from) * samples, all + rays_from(0) * samples)
        });
        1.0 - due as f32 / all as f32
    }

    /// A copy of the light as it is now. `None` before there is any.
    pub fn solution(&mut self) -> Option<LightSolution> {
        let LitScene { traced, daylight, lightmap, metadata, specular, .. } = &self.lit;
        [lightmap, metadata, specular]
            .into_iter()
            .zip(&mut self.copies)
            .for_each(|(layer, copy)| layer.copy_to(copy));
        let [light, metadata, specular] = self.copies.clone();
        Some(LightSolution {
            traced: traced.clone(),
            daylight: *daylight,
            first_charts: traced.atlas.first_chart[..traced.scene.part_count()].into(),
            light,
            metadata,
            specular,
            reflections: self.reflections.clone()?,
        })
    }

    fn groups(&self) -> impl Iterator<Item = &SampleGroup> {
        self.surfaces.iter().flat_map(|surface| &surface.groups)
    }

    fn light_directly(&mut self, daylight: Daylight) {
        self.lit.daylight = daylight;
        self.emitters = direct::emitters(&self.lit);
        let Self { lit, emitters, surfaces, .. } = self;
        surfaces.par_iter_mut().for_each(|surface| {
            let motion = lit.motion(surface.owner);
            let groups = surface.groups.par_iter_mut().with_min_len(MIN_GROUPS_PER_TASK);
            groups.for_each(|group| direct::light(lit, emitters, group, &motion));
        });
    }

    /// Gives each group that is due its next pass, and then writes the lightmap.
    fn gather(&mut self, mut is_due: impl FnMut(&SampleGroup) -> bool) {
        let (lit, mut due) = (&self.lit, Vec::new());
        for surface in &mut self.surfaces {
            let (context, before) = (gather::SurfaceContext::of(surface), due.len());
            due.extend(surface.groups.iter_mut().filter(|group| is_due(group)).map(|group| (group, context)));
            surface.is_stale |= due.len() > before;
        }
        due.into_par_iter().for_each(|(group, context)| gather::run_pass(lit, group, context));
        filter::write_stale(lit, &mut self.surfaces);
    }

    fn capture_reflections(&mut self, passes: usize) {
        let Self { lit, probes, surfaces, .. } = self;
        // The first guess is shown with no windows in its gloss, so that it comes sooner.
        surfaces
            .par_iter_mut()
            .filter(|_| passes > 0)
            .for_each(|surface| specular::find_window_shares(lit, probes, surface));
        self.reflections =
            Some(Reflections::capture(&self.lit, self.probes.clone(), passes == PASS_COUNT).into());
        self.passes_in_reflections = Some(passes);
    }
}
