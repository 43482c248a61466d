//! Finds the light a step at a time, and finds it again where something has moved.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::gather::{self, ROUND_AFTER_A_MOVE, ROUNDS};
use super::guide::Guide;
use super::knots::{self, Knots};
use super::layout::{gap, shape_of};
use super::packed::unpack;
use super::probes::Rooms;
use super::reflections::Reflections;
use super::sites::{Patch, Spread, Surface, Tally};
use super::stage::Stage;
use super::world::World;
use super::{Daylight, LightSolution, coarse, direct, filter, grids};
use crate::math::{Aabb, Pose, bounds_of};
use crate::model::PartId;

/// About a third of a second's work for two cores. A move waits for no more than one step.
const RAYS_A_STEP: usize = 1_500_000;
/// Reflections are taken again once the light has had this many rounds.
const ROUNDS_FOR_REFLECTIONS: usize = 2;
/// In metres: how far from a thing its shade is felt, at least and at most; and a lamp's light.
const SHADE_REACH: [f32; 2] = [0.4, 1.3];
const LAMP_REACH: f32 = 5.0;
/// Keeps one black site from deciding a mean.
const DIMMEST_COUNTED: f32 = 0.02;

/// By the address of a prepared mesh, which the scene keeps alive.
type SharedKnots = FxHashMap<usize, OnceLock<Arc<Knots>>>;

pub struct Solver {
    pub world: World,
    /// Those of one part are together.
    surfaces: Vec<Surface>,
    knots: SharedKnots,
    sources: Vec<direct::Source>,
    rooms: Rooms,
    reflections: Option<Arc<Reflections>>,
    /// The round that the light had reached when they were taken.
    reflected_at: Option<usize>,
}

impl Solver {
    /// With no light yet.
    pub fn new(stage: Arc<Stage>, daylight: Daylight) -> Self {
        let (world, mut knots) = (World::new(stage, daylight), SharedKnots::default());
        let mut surfaces = surfaces_from(&world, 0, &mut knots);
        let rooms = Rooms::find(&world, &surfaces);
        surfaces.par_iter_mut().for_each(|surface| rooms.assign(&world, surface));
        Self { world, surfaces, knots, sources: Vec::new(), rooms, reflections: None, reflected_at: None }
    }

    /// Takes on a stage that has been extended. The next `rearrange` lights what is new, as if it had moved.
    pub fn extend(&mut self, stage: Arc<Stage>) {
        let first_new = self.world.stage.scene.part_count();
        self.world.extend(stage);
        self.surfaces.extend(surfaces_from(&self.world, first_new, &mut self.knots));
    }

    /// Starts again from a rough guess.
    pub fn relight(&mut self, daylight: Daylight) {
        self.world.daylight = daylight;
        self.light_directly();
        coarse::solve(&self.world, &mut self.surfaces);
        self.write();
        self.reflect(0);
    }

    /// Carries on from a finished solution for the scene as authored.
    pub fn resume(&mut self, solution: &LightSolution) {
        self.world.daylight = solution.daylight;
        self.light_directly();
        for surface in &mut self.surfaces {
            let mut patches = std::mem::take(&mut surface.patches);
            for site in patches.iter_mut().flat_map(|patch| &mut patch.sites) {
                let light =
                    solution.light.get(surface.slot_of(site)).map_or(Vec3::ZERO, |&light| unpack(light));
                (site.tally, site.lamps) = (Tally::exact(light), 0);
            }
            patches.iter_mut().for_each(|patch| patch.round = None);
            (surface.patches, surface.is_stale) = (patches, true);
        }
        self.write();
        solution.light.iter().enumerate().for_each(|(slot, &light)| self.world.light.set(slot, light));
        (self.reflections, self.reflected_at) = (Some(solution.reflections.clone()), Some(ROUNDS.len()));
    }

    fn light_directly(&mut self) {
        self.sources = direct::sources(&self.world);
        let Self { world, sources, surfaces, .. } = self;
        each_patch(surfaces, |part, patch| direct::light(world, sources, patch, &world.motion(part)));
    }

    /// Solves again what has moved, and what is near where it was or is.
    pub fn rearrange(&mut self, poses: &[Option<Pose>]) {
        let scene = self.world.stage.scene.clone();
        let has_moved: Vec<_> =
            poses.iter().enumerate().map(|(i, now)| self.world.poses.get(i) != Some(now)).collect();
        let poses_before = self.world.poses.clone();
        self.world.rearrange(poses);
        let sources_before = std::mem::replace(&mut self.sources, direct::sources(&self.world));
        let mut disturbed: Vec<(Aabb, f32)> = Vec::new();
        for (i, object) in scene.objects().enumerate().filter(|(i, _)| has_moved[*i]) {
            let is_lamp = sources_before.iter().chain(&self.sources).any(|source| source.owner == Some(i));
            let reach = if is_lamp {
                LAMP_REACH
            } else {
                object.bounds.extents().max_element().clamp(SHADE_REACH[0], SHADE_REACH[1])
            };
            disturbed.extend(
                [poses_before.get(i).copied().flatten(), poses[i]]
                    .into_iter()
                    .flatten()
                    .map(|pose| (object.bounds.transform_by(&pose), reach)),
            );
        }
        let Self { world, sources, surfaces, rooms, .. } = self;
        each_patch(surfaces, |part, patch| {
            let (motion, is_moved) =
                (world.motion(part), scene.part(part).owner.is_some_and(|owner| has_moved[owner]));
            let centre = bounds_of([motion.transform_point3(patch.centre)]);
            if is_moved || disturbed.iter().any(|(bounds, reach)| gap(bounds, &centre) < *reach) {
                patch
                    .sites
                    .iter_mut()
                    .for_each(|site| site.is_covered = site.is_under_cover(world, part, &motion, 0));
                direct::light(world, sources, patch, &motion);
                (patch.round, patch.is_disturbed) = (Some(ROUND_AFTER_A_MOVE), true);
            }
            if is_moved {
                patch.guide = Guide::even();
            }
        });
        let moved = surfaces
            .par_iter_mut()
            .filter(|surface| scene.part(surface.part).owner.is_some_and(|owner| has_moved[owner]));
        moved.for_each(|surface| rooms.assign(world, surface));
        // It must look right where it is now, whatever else is waiting.
        self.run(|patch| patch.is_disturbed && patch.round == Some(ROUND_AFTER_A_MOVE));
        self.reflected_at = self.reflected_at.min(Some(ROUNDS_FOR_REFLECTIONS));
    }

    pub fn is_finished(&self) -> bool {
        self.reflected_at == Some(ROUNDS.len())
    }

    /// From 0 to 1, by the rays that may yet be sent.
    pub fn progress(&self) -> f32 {
        let rays = |round: Option<usize>| round.map_or(0, |round| ROUNDS[round..].iter().sum::<usize>());
        let (due, all) = self.patches().fold((0, 1), |(due, all), patch| {
            (due + rays(patch.round) * patch.sites.len(), all + rays(Some(0)) * patch.sites.len())
        });
        1.0 - due as f32 / all as f32
    }

    /// Sends rays from the patches that have had the fewest.
    pub fn step(&mut self) {
        let round = self.patches().filter_map(|patch| patch.round).min().unwrap_or(ROUNDS.len());
        let stage =
            [0, ROUNDS_FOR_REFLECTIONS, ROUNDS.len()].into_iter().filter(|&stage| stage <= round).max();
        if stage > self.reflected_at {
            return self.reflect(stage.unwrap_or(0));
        }
        let mut rays = 0;
        self.run(|patch| {
            let is_due = patch.round == Some(round) && rays < RAYS_A_STEP;
            rays += if is_due { gather::rays_due(patch) } else { 0 };
            is_due
        });
    }

    fn patches(&self) -> impl Iterator<Item = &Patch> {
        self.surfaces.iter().flat_map(|surface| &surface.patches)
    }

    fn run(&mut self, mut is_due: impl FnMut(&Patch) -> bool) {
        let mut due = Vec::new();
        for Surface { part, first_slot, patches, is_stale, .. } in &mut self.surfaces {
            let before = due.len();
            due.extend(
                patches.iter_mut().filter(|patch| is_due(patch)).map(|patch| (*part, *first_slot, patch)),
            );
            *is_stale |= due.len() > before;
        }
        let world = &self.world;
        due.into_par_iter().for_each(|(part, seed, patch)| gather::run_round(world, patch, part, seed));
        self.write();
    }

    fn write(&mut self) {
        let world = &self.world;
        let parts: Vec<_> = self
            .surfaces
            .chunk_by_mut(|a, b| a.part == b.part)
            .filter(|all| all.iter().any(|one| one.is_stale))
            .collect();
        parts.into_par_iter().for_each(|surfaces| {
            let sites = surfaces.iter().flat_map(|surface| &surface.patches).flat_map(Patch::open_sites);
            let (sum, count) = sites.fold((Vec3::ZERO, 1e-6), |(sum, count), site| {
                (sum + (site.tally.mean() + unpack(site.lamps) + DIMMEST_COUNTED).recip(), count + 1.0)
            });
            // The harmonic mean is near that of the darker side, as of a front door.
            let hidden_light = if count < 1.0 { Vec3::ZERO } else { 0.6 * (count / sum - DIMMEST_COUNTED) };
            let is_object = world.stage.scene.part(surfaces[0].part).owner.is_some();
            let is_grid = |surface: &Surface| matches!(surface.spread, Spread::Grid { .. });
            let (grids, knots) = surfaces.split_at_mut(surfaces.partition_point(is_grid));
            let write = |surface: &mut Surface| {
                (surface.hidden_light, surface.is_stale) = (hidden_light, false);
                filter::write(world, surface);
            };
            grids.par_iter_mut().filter(|surface| surface.is_stale || is_object).for_each(write);
            knots.iter_mut().for_each(write);
        });
    }

    fn reflect(&mut self, round: usize) {
        self.reflections =
            Some(Reflections::take(&self.world, self.rooms.clone(), round == ROUNDS.len()).into());
        self.reflected_at = Some(round);
    }

    /// `None` before there is any light.
    pub fn solution(&self) -> Option<LightSolution> {
        let World { stage, daylight, light, words, .. } = &self.world;
        Some(LightSolution {
            stage: stage.clone(),
            daylight: *daylight,
            lit_parts: stage.scene.part_count(),
            light: light.copy().into(),
            words: words.copy().into(),
            reflections: self.reflections.clone()?,
        })
    }
}

/// The surfaces of `first_part` and of every part after it.
fn surfaces_from(world: &World, first_part: PartId, knots: &mut SharedKnots) -> Vec<Surface> {
    let (scene, layout) = (&world.stage.scene, &world.stage.layout);
    let address = |part| Arc::as_ptr(scene.prepared_mesh_of(part)).addr();
    let mut sheets = Vec::new();
    for part in (first_part..scene.part_count()).filter(|&part| layout.first_sheet[part] > 0) {
        knots.entry(address(part)).or_default();
        let charts = (0..shape_of(scene, part).charts.all.len()).map(Some);
        sheets.extend(charts.chain([None]).map(|chart| (part, chart)));
    }
    let surfaces = sheets.into_par_iter().flat_map_iter(|(part, chart)| match chart {
        Some(chart) => grids::surfaces(world, part, chart),
        None if layout.sheets[layout.sheet_of(part, None)].is_lit() => {
            let new = || Knots::new(scene.mesh_of(part), shape_of(scene, part)).into();
            knots::surfaces(world, part, knots[&address(part)].get_or_init(new))
        }
        None => Default::default(),
    });
    surfaces.collect()
}

fn each_patch(surfaces: &mut [Surface], work: impl Fn(PartId, &mut Patch) + Sync) {
    surfaces.par_iter_mut().for_each(|Surface { part, patches, .. }| {
        patches.par_iter_mut().with_min_len(16).for_each(|patch| work(*part, patch));
    });
}
