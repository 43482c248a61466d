//! The light that a scene is seen by, solved in the background. `docs/lighting.md` gives the method.

mod cache;
mod coarse;
mod cuts;
mod direct;
mod exposure;
mod filter;
mod finish;
mod gather;
mod grids;
mod guide;
mod knots;
mod layout;
mod packed;
mod packer;
mod probes;
mod reflections;
mod sites;
mod sky;
mod solver;
mod stage;
mod sun;
#[cfg(test)]
mod tests;
mod tiled;
mod tracer;
mod worker;
mod world;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::{Context, Result};
use glam::Vec3;

use self::cache::Cache;
pub use self::cuts::MAY_SEE_SUN;
pub use self::layout::{AtlasChart, AtlasLayout, WIDTH as ATLAS_WIDTH};
use self::packed::luminance;
pub use self::probes::{MOST_PROBES, Probe};
pub use self::reflections::Reflections;
pub use self::sky::Daylight;
use self::stage::Stage;
pub use self::sun::{SunControl, TimeAndPlace};
pub use self::tiled::Tiled;
use self::worker::{News, Wish};
use crate::math::Pose;
use crate::model::ObjectId;
use crate::scene::Scene;

/// In seconds: how long new light takes to fade in, and how long after a move.
const FADE: [f32; 2] = [0.6, 0.15];
/// In metres. The solver is told where the eye is each time that it has gone this far.
const EYE_STEP: f32 = 1.5;

/// The light on every surface, at one stage of solving.
pub struct LightSolution {
    stage: Arc<Stage>,
    pub daylight: Daylight,
    /// A packed colour for each slot of the atlas, and a word: see `cuts.rs`.
    pub light: Tiled,
    pub words: Tiled,
    pub reflections: Arc<Reflections>,
    /// The parts after these were added to the scene, and have no light yet.
    lit_parts: usize,
}

impl LightSolution {
    pub fn layout(&self) -> &AtlasLayout {
        &self.stage.layout
    }

    /// The place in the layout of each part that it has light for.
    pub fn first_charts(&self) -> &[u32] {
        &self.stage.layout.first_sheet[..self.lit_parts]
    }

    /// Whether the two have the same charts, in an atlas of the same size.
    pub fn has_the_layout_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.stage, &other.stage)
    }

    /// Whether every chart of `earlier` is in this one too, with the same index and the same texels. There may be
    /// more, for parts that were added since. The atlas has spare rows for them, so its size seldom changes.
    pub fn extends(&self, earlier: &Self) -> bool {
        Arc::ptr_eq(&self.stage.tracer, &earlier.stage.tracer)
            && self.layout().sheets.len() >= earlier.layout().sheets.len()
    }
}

/// What one frame is lit by.
#[derive(Clone)]
pub struct FrameLight {
    pub daylight: Daylight,
    pub solution: Option<Arc<LightSolution>>,
    /// From 0 to 1: how far the solution has faded in over the one before it, and the first over none.
    pub fade: f32,
    pub solved: f32,
    /// What the eye has adapted to. Whatever has no light of its own is given this much.
    pub level: Vec3,
}

impl FrameLight {
    pub fn unsolved(daylight: Daylight) -> Self {
        Self {
            daylight,
            solution: None,
            fade: 1.0,
            solved: 0.0,
            level: Vec3::splat(luminance(daylight.in_shade()) * 1.25),
        }
    }

    pub fn exposure(&self) -> f32 {
        exposure::exposure(luminance(self.level))
    }

    pub fn balance(&self) -> Vec3 {
        exposure::balance(self.level)
    }

    /// The sky keeps its colour through a window, where a camera would show it white.
    pub fn sky_exposure(&self) -> f32 {
        let sky = luminance(self.daylight.in_shade());
        let exposed = 3.0 * self.exposure() * sky;
        1.15 * exposed / (exposed + 1.0) / sky
            * if self.daylight.is_dusk { exposure::dimming(sky) } else { 1.0 }
    }

    /// The light on what has none of its own.
    pub fn stand_in(&self) -> Vec3 {
        // By day, nothing out of the sun is brighter than open shade.
        let shade = luminance(self.daylight.in_shade() + 0.3 * self.daylight.ground);
        self.level * if self.daylight.is_dusk { 1.0 } else { (shade / luminance(self.level)).min(1.0) }
    }
}

/// One scene's light, as the frames see it. Dropping it stops the solver.
pub struct Lighting {
    wishes: Sender<Wish>,
    news: Receiver<News>,
    wish: Wish,
    light: FrameLight,
    /// It is shown once the last has faded in.
    next: Option<Arc<LightSolution>>,
    is_urgent: bool,

    fulfilled: Option<u64>,
    /// While the whole scene is being solved.
    pub progress: Option<f32>,
}

impl Lighting {
    pub fn start(scene: &Scene, daylight: Daylight, eye: Vec3) -> Self {
        Self::with_cache(scene, daylight, eye, Cache::usual())
    }

    fn with_cache(scene: &Scene, daylight: Daylight, eye: Vec3, cache: Cache) -> Self {
        let ((wishes, wished), (told, news)) = (mpsc::channel(), mpsc::channel());
        let poses = scene.authored_poses().collect();
        let wish = Wish { number: 0, scene: scene.clone(), daylight, poses, eye, is_live: false };
        wishes.send(wish.clone()).ok();
        std::thread::spawn(move || worker::run(&cache, &wished, &told));
        let light = FrameLight::unsolved(daylight);
        Self { wishes, news, wish, light, next: None, is_urgent: false, fulfilled: None, progress: None }
    }

    /// For one picture, of things that stand so and will not be moved again.
    pub fn arranged(mut self, pose_of: impl Fn(ObjectId) -> Option<Pose>) -> Self {
        if self.take_poses(pose_of) {
            self.wish.number += 1;
            self.wishes.send(self.wish.clone()).ok();
        }
        self
    }

    /// Returns whether any has changed.
    fn take_poses(&mut self, pose_of: impl Fn(ObjectId) -> Option<Pose>) -> bool {
        let scene = &self.wish.scene;
        let can_move =
            |object: ObjectId| scene.object(object).is_movable() && !scene.object(object).is_dynamic;
        let movable = self.wish.poses.iter_mut().enumerate().filter(|(object, _)| can_move(*object));
        movable
            .map(|(object, pose)| std::mem::replace(pose, pose_of(object)) != *pose)
            .filter(|&has_changed| has_changed)
            .count()
            > 0
    }

    pub fn has_light(&self) -> bool {
        self.light.solution.is_some()
    }

    /// Tells the solver of anything that has changed. `scene` is the one that it started with, and may have been added to.
    pub fn request(
        &mut self,
        scene: &Scene,
        daylight: Daylight,
        eye: Vec3,
        pose_of: impl Fn(ObjectId) -> Option<Pose>,
    ) {
        let has_grown = scene.object_count() > self.wish.scene.object_count();
        if has_grown {
            self.wish.scene = scene.clone();
            self.wish.poses.resize(scene.object_count(), None);
        }
        let has_moved = self.take_poses(pose_of);
        let (wish, can_move) =
            (&mut self.wish, scene.objects().any(|object| object.is_movable() && !object.is_dynamic));
        if has_grown
            || has_moved
            || wish.daylight != daylight
            || wish.eye.distance(eye) > EYE_STEP
            || wish.is_live != can_move
        {
            (wish.number, wish.daylight, wish.eye, wish.is_live) = (wish.number + 1, daylight, eye, can_move);
            self.wishes.send(wish.clone()).ok();
        }
        self.light.daylight = daylight;
    }

    /// The light of a frame that comes `dt` after the last.
    pub fn advance(&mut self, eye: &Pose, dt: f32) -> FrameLight {
        while let Ok(news) = self.news.try_recv() {
            self.hear(news);
        }
        let light = &mut self.light;
        let step = dt / FADE[usize::from(self.is_urgent)];
        light.fade = (light.fade + step).min(1.0);
        let is_first = light.solution.is_none();
        if let Some(next) = self.next.take_if(|_| light.fade == 1.0) {
            let follows_on = light.solution.as_ref().is_some_and(|last| last.has_the_layout_of(&next));
            (light.solution, light.fade) = (Some(next), if follows_on { step.min(1.0) } else { 1.0 });
        }
        if let Some(solution) = &light.solution {
            let metered = exposure::meter(solution, eye);
            light.level = if is_first { metered } else { exposure::adapt(light.level, metered, dt) };
            light.solved = (light.solved + dt / FADE[0]).min(1.0);
        }
        light.clone()
    }

    /// Waits until the light is final, and gives it as an eye that has adapted would see it.
    pub fn wait_until_final(&mut self, eye: &Pose) -> Result<FrameLight> {
        while self.fulfilled != Some(self.wish.number) {
            let news = self.news.recv().context("the light could not be solved")?;
            self.hear(news);
        }
        Ok(self.advance(eye, f32::MAX))
    }

    fn hear(&mut self, news: News) {
        if let Some(solution) = news.solution {
            (self.next, self.is_urgent) = (Some(solution), news.is_urgent);
        }
        (self.progress, self.fulfilled) = (news.progress, news.fulfils);
    }
}
