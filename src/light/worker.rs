//! The thread that keeps a scene's light up with what is wished of it.

use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use rayon::{ThreadPool, ThreadPoolBuilder};
use thread_priority::ThreadPriority;

use super::cache::{Cache, Key};
use super::solver::Solver;
use super::stage::Stage;
use super::{Daylight, LightSolution};
use crate::math::Pose;

use crate::scene::Scene;

/// In metres. The focus moves in steps, so that a place gets the same light, from the cache, each time.
const FOCUS_STEP: f32 = 4.0;
/// From 0 to 99.
const LOW_PRIORITY: u8 = 12;

/// They are not rayon's own pool, or a file would wait to load. The first follows moves, and gives way to
/// frames. The second solves a whole scene, and does not, or a software driver would starve it.
static POOLS: LazyLock<[Option<ThreadPool>; 2]> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let pool = |least| {
        ThreadPoolBuilder::new()
            .num_threads(cores.saturating_sub(2).max(least))
            .thread_name(|_| "light".into())
    };
    let give_way =
        |_| _ = LOW_PRIORITY.try_into().map(|low| ThreadPriority::Crossplatform(low).set_for_current());
    [pool(1).start_handler(give_way), pool(cores.min(2))].map(|pool| pool.build().ok())
});

#[derive(Clone)]
pub struct Wish {
    /// Counts up.
    pub number: u64,
    /// It only ever grows.
    pub scene: Scene,
    pub daylight: Daylight,
    /// Of each object that is there. Doors are as authored.
    pub poses: Vec<Option<Pose>>,
    pub eye: Vec3,
    /// Things may be moved, so the solver should be made ready even if the light is in the cache.
    pub is_live: bool,
}

pub struct News {
    pub solution: Option<Arc<LightSolution>>,
    /// It follows a move, and should be shown quickly.
    pub is_urgent: bool,

    /// Of solving the whole scene, while that goes on.
    pub progress: Option<f32>,
    /// The last wish, once there is nothing more to do for it.
    pub fulfils: Option<u64>,
}

pub struct Worker {
    stage: Arc<Stage>,
    key: Key,
    solver: Option<Solver>,
    /// What the light was last solved or loaded for.
    daylight: Option<Daylight>,
    /// Loaded, and not yet given to the solver.
    loaded: Option<Arc<LightSolution>>,
    is_first_solve: bool,
    /// The cache lacks this light.
    is_unsaved: bool,
    /// The cache keeps a scene as authored. So one that opens rearranged is put back for a moment, unseen, to be
    /// saved. This has the poses to return to.
    detour: Option<Vec<Option<Pose>>>,
    may_make_detour: bool,
}

/// Ends when nobody is listening.
pub fn run(cache: &Cache, wishes: &Receiver<Wish>, news: &Sender<News>) -> Option<()> {
    let (mut wish, mut worker) = (wishes.recv().ok()?, None::<Worker>);
    loop {
        let is_whole = worker.as_ref().is_none_or(|worker| {
            worker.is_first_solve || worker.daylight != Some(wish.daylight) || worker.solver.is_none()
        });
        let mut work = || {
            worker
                .get_or_insert_with(|| Worker::new(&wish.scene, wish.scene.building.start.feet))
                .work(&wish, cache)
        };
        let latest = match &POOLS[usize::from(is_whole)] {
            Some(pool) => pool.install(work),
            None => work(),
        };
        let is_idle = latest.fulfils.is_some();
        news.send(latest).ok()?;
        if is_idle {
            wish = wishes.recv().ok()?;
        }
        loop {
            match wishes.try_recv() {
                Ok(newer) => wish = newer,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return None,
            }
        }
    }
}

impl Worker {
    pub fn new(scene: &Scene, focus: Vec3) -> Self {
        let stage = Arc::new(Stage::new(scene, focus));
        Self {
            key: Key::of_stage(&stage),
            stage,
            solver: None,
            daylight: None,
            loaded: None,
            is_first_solve: false,
            is_unsaved: false,
            detour: None,
            may_make_detour: true,
        }
    }

    /// Does the next thing that there is to do.
    pub fn work(&mut self, wish: &Wish, cache: &Cache) -> News {
        let focus = (wish.eye / FOCUS_STEP).round() * FOCUS_STEP;
        if self.stage.is_outgrown_by(wish.eye) && focus != self.stage.focus {
            self.solver = None;
            *self = Self::new(&wish.scene, focus);
        }
        if wish.scene.object_count() > self.stage.scene.object_count() {
            self.stage = Arc::new(Stage::clone(&self.stage).extended(&wish.scene));
            if let Some(solver) = &mut self.solver {
                solver.extend(self.stage.clone());
            }
        }
        let authored: Vec<_> = self.stage.scene.authored_poses().collect();
        let is_as_authored = authored == wish.poses;
        let mut news = News { solution: None, is_urgent: false, progress: None, fulfils: None };
        let last_light = self.daylight.replace(wish.daylight);
        let is_new_light = last_light != Some(wish.daylight);
        if is_new_light {
            let can_resume =
                is_as_authored && self.solver.as_ref().is_none_or(|solver| solver.world.is_as_authored());
            let loaded = (can_resume || self.solver.is_none())
                .then(|| cache.load(self.key.under(&wish.daylight), &self.stage, wish.daylight));
            self.loaded = loaded.flatten().map(Arc::new);
            (self.is_first_solve, self.is_unsaved) = (self.loaded.is_none(), self.loaded.is_none());
            (self.may_make_detour, self.detour) = (last_light.is_none(), None);
            if self.loaded.is_some() {
                return News { solution: self.loaded.clone(), ..news };
            }
        }
        if self.loaded.is_some() && is_as_authored && !wish.is_live {
            return News { fulfils: Some(wish.number), ..news };
        }

        self.detour.take_if(|poses| *poses != wish.poses);
        let poses = if self.detour.is_some() { &authored } else { &wish.poses };
        let solver = self.solver.get_or_insert_with(|| Solver::new(self.stage.clone(), wish.daylight));
        if let Some(loaded) = self.loaded.take() {
            solver.resume(&loaded);
            return news;
        } else if is_new_light {
            solver.relight(wish.daylight);
        } else if solver.world.poses != *poses {
            solver.rearrange(poses);
            news.is_urgent = true;
        } else if !solver.is_finished() {
            solver.step();
        } else if self.is_unsaved && self.may_make_detour && wish.is_live && self.detour.is_none() {
            self.detour = Some(wish.poses.clone());
            return news;
        } else {
            return News { fulfils: Some(wish.number), ..news };
        }

        news.solution = self.detour.is_none().then(|| solver.solution().map(Arc::new)).flatten();
        self.is_first_solve &= !solver.is_finished();
        if solver.is_finished() && solver.world.is_as_authored() && std::mem::take(&mut self.is_unsaved) {
            let solution = news.solution.clone().or_else(|| solver.solution().map(Arc::new));
            solution.iter().for_each(|solution| cache.save(self.key.under(&wish.daylight), solution));
            self.detour = None;
        }
        News { progress: self.is_first_solve.then(|| solver.progress()), ..news }
    }
}
