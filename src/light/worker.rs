//! The solver's thread. It takes the newest request, does one short step towards it, reports, and looks again.

use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::sync::{Arc, LazyLock};

use glam::Vec3;
use rayon::{ThreadPool, ThreadPoolBuilder};
use thread_priority::ThreadPriority;

use super::cache::{CacheKey, LightCache};
use super::sky::Daylight;
use super::solution::LightSolution;
use super::solver::Solver;
use super::succession::same_parts;
use super::traced_scene::TracedScene;
use crate::job::Progress;
use crate::math::Pose;
use crate::scene::Scene;

/// The focus moves in steps of this many metres, so that a place gets the same light, from the cache, each time.
const FOCUS_STEP: f32 = 4.0;
/// Light that was carried over to a remodelled building is refined by this many passes, and then solved afresh.
const INHERITED_PASSES: usize = 3;
/// A low thread priority, on a scale from 0 to 99.
const LOW_PRIORITY: u8 = 12;
/// Left for the frame's thread and the driver, on a machine that has enough.
const RESERVED_CORES: usize = 2;

/// Solves a whole scene. At a low priority, a software driver would starve it.
static FULL_SOLVE_POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| pool(2).build().ok());
/// Follows moves and additions, and gives way to frames.
static UPDATE_POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let give_way =
        |_| _ = LOW_PRIORITY.try_into().map(|low| ThreadPriority::Crossplatform(low).set_for_current());
    pool(1).start_handler(give_way).build().ok()
});

/// The solver keeps off rayon's global pool, or a file would have to wait for it to load.
fn pool(min_threads: usize) -> ThreadPoolBuilder {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.saturating_sub(RESERVED_CORES).max(min_threads.min(cores));
    ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "light".into())
}

/// The whole state that light is wanted for. A newer request replaces all older ones.
#[derive(Clone)]
pub struct SolveRequest {
    /// Higher in each request than in the last.
    pub serial: u64,
    /// The scene of the last request, perhaps with more additions.
    pub scene: Scene,
    pub daylight: Daylight,
    /// Each object's pose, or `None` where it is hidden.
    pub poses: Vec<Option<Pose>>,
    pub eye: Vec3,
    /// Things may be moved later, so the solver should be made ready even if the light is in the cache.
    pub expects_moves: bool,
    /// This is cancelled when the scene is left.
    pub work: Progress,
}

/// What the worker reports after each step.
#[derive(Default)]
pub struct SolveProgress {
    /// The new solution, or `None` if there is nothing new to show.
    pub solution: Option<Arc<LightSolution>>,
    /// The solution is the first since a move, and should be shown quickly.
    pub follows_move: bool,
    /// The solver's progress from 0 to 1, while the whole scene is being solved.
    pub progress: Option<f32>,
    /// The request's serial number, once there is nothing more to do for it.
    pub completed: Option<u64>,
    pub cache_key: Option<u128>,
}

/// Decides what to do next: load from the cache, solve, follow a move, or save.
pub struct Worker {
    traced: Arc<TracedScene>,
    key: CacheKey,
    /// Made only when it is needed, since a cached light may be all that is wanted.
    solver: Option<Solver>,
    /// What the light was last solved or loaded for.
    daylight: Option<Daylight>,
    /// Loaded from the cache, and not yet given to the solver.
    loaded: Option<Arc<LightSolution>>,
    /// The whole scene is being solved, and not just what is near a move.
    is_full_solve: bool,
    /// The cache lacks the light for this daylight.
    is_unsaved: bool,
    /// The daylight is still the one that the scene opened with, which is the one most worth saving.
    is_opening_daylight: bool,
    /// The cache holds a building as authored. So a rearranged one is put back, unseen, for as long as it takes to
    /// solve and save that. Meanwhile this has the requested poses; if they change, the attempt is given up.
    poses_set_aside: Option<Vec<Option<Pose>>>,
    /// The light was carried over from before the building was remodelled, and is right only near the change. So the
    /// whole is solved afresh, unseen, by this other worker, which then takes over.
    is_inherited: bool,
    successor: Option<Box<Worker>>,
}

/// The thread's body. It returns when the other end of either channel has gone.
pub fn run(
    cache: &LightCache,
    requests: &Receiver<SolveRequest>,
    reports: &Sender<SolveProgress>,
) -> Option<()> {
    cache.tidy();
    let (mut request, mut worker) = (requests.recv().ok()?, None::<Worker>);
    loop {
        let is_update = worker.as_ref().is_some_and(|worker| worker.only_needs_updates(&request));
        let pool = if is_update { &UPDATE_POOL } else { &FULL_SOLVE_POOL };
        let new_worker = || Worker::new(&request.scene, request.scene.building.start.feet);
        let mut step = || worker.get_or_insert_with(new_worker).step(&request, cache);
        let report = match &**pool {
            Some(pool) => pool.install(step),
            None => step(),
        };
        let is_idle = report.completed.is_some();
        let cache_key = worker.as_ref().map(|worker| worker.key.under(&request.daylight).0);
        reports.send(SolveProgress { cache_key, ..report }).ok()?;
        if is_idle {
            request = requests.recv().ok()?;
        }
        loop {
            match requests.try_recv() {
                Ok(newer) => request = newer,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return None,
            }
        }
    }
}

impl Worker {
    /// The lightmap will be finest round `focus`.
    pub fn new(scene: &Scene, focus: Vec3) -> Self {
        let traced = Arc::new(TracedScene::new(scene, focus));
        Self {
            key: CacheKey::of_building(&traced),
            traced,
            solver: None,
            daylight: None,
            loaded: None,
            is_full_solve: false,
            is_unsaved: false,
            is_opening_daylight: true,
            poses_set_aside: None,
            is_inherited: false,
            successor: None,
        }
    }

    /// Does the next thing that there is to do.
    pub fn step(&mut self, request: &SolveRequest, cache: &LightCache) -> SolveProgress {
        let is_remodelled = !Arc::ptr_eq(&request.scene.building, &self.traced.scene.building);
        if is_remodelled && let Some(solution) = self.inherit(request) {
            return SolveProgress {
                solution: Some(solution.into()),
                follows_move: true,
                ..SolveProgress::default()
            };
        } else if is_remodelled || (self.is_inherited && self.daylight != Some(request.daylight)) {
            (self.solver, self.successor) = (None, None);
            *self = Self::new(&request.scene, self.traced.focus);
        }
        self.follow_scene(request);
        let completed = SolveProgress { completed: Some(request.serial), ..SolveProgress::default() };
        let authored: Vec<_> = self.traced.scene.authored_poses().collect();
        let is_as_authored = authored == request.poses && !request.scene.is_refinished();
        let is_new_daylight = self.daylight != Some(request.daylight);
        if is_new_daylight {
            self.change_daylight(request.daylight, is_as_authored, cache);
            if self.loaded.is_some() {
                return SolveProgress { solution: self.loaded.clone(), ..SolveProgress::default() };
            }
        }
        if self.loaded.is_some() && is_as_authored && !request.expects_moves {
            return completed;
        }

        self.poses_set_aside.take_if(|poses| *poses != request.poses || request.scene.is_refinished());
        let is_unseen = self.poses_set_aside.is_some();
        let poses = if is_unseen { &authored } else { &request.poses };
        let solver = self
            .solver
            .get_or_insert_with(|| Solver::new(self.traced.clone(), request.daylight, request.work.clone()));
        let mut report = SolveProgress::default();
        if let Some(loaded) = self.loaded.take() {
            solver.resume(&loaded);
            return report;
        } else if is_new_daylight {
            solver.restart(request.daylight, poses);
        } else if solver.lit.poses != *poses
            || solver.lit.finished.finish_revision != request.scene.finish_revision
        {
            solver.rearrange(poses);
            report.follows_move = true;
        } else if request.scene.building.is_partial {
            // The first guess will do, since the cores are needed to read the rest of the building.
            return completed;
        } else if self.is_inherited && solver.passes_done() >= INHERITED_PASSES {
            return self.work_towards_successor(request, cache);
        } else if !solver.is_finished() {
            solver.step();
        } else if self.is_unsaved
            && self.is_opening_daylight
            && request.expects_moves
            && !is_unseen
            && !request.scene.is_refinished()
        {
            self.poses_set_aside = Some(request.poses.clone());
            return report;
        } else {
            return completed;
        }
        if !is_unseen {
            report.solution = solver.solution().map(Arc::new);
        }
        self.is_full_solve &= !solver.is_finished();
        report.progress = self.is_full_solve.then(|| solver.progress());
        // A step that was cut short has the wrong light.
        self.is_unsaved &= !request.work.is_cancelled();
        if solver.is_finished() && solver.lit.is_as_authored() && std::mem::take(&mut self.is_unsaved) {
            if let Some(solution) = report.solution.clone().or_else(|| solver.solution().map(Arc::new)) {
                cache.save(self.key.under(&request.daylight), &solution);
            }
            self.poses_set_aside = None;
        }
        report
    }

    /// Carries the light over to the request's building. Gives `None` if there is none, or no room in the atlas.
    fn inherit(&mut self, request: &SolveRequest) -> Option<LightSolution> {
        (self.daylight == Some(request.daylight)).then_some(())?;
        let solver = self
            .solver
            .get_or_insert_with(|| Solver::new(self.traced.clone(), request.daylight, request.work.clone()));
        self.loaded.take().into_iter().for_each(|loaded| solver.resume(&loaded));
        let same_parts = same_parts(&self.traced.scene, &request.scene);
        let atlas = self.traced.atlas.succeeded(&request.scene, &same_parts)?;
        let traced = TracedScene::with_atlas(&request.scene, self.traced.focus, atlas);
        self.traced =
            traced.extended(&request.scene, |object| request.poses[object].is_some(), request.eye).into();
        solver.succeed(self.traced.clone(), &same_parts, &request.poses);
        (self.is_inherited, self.is_unsaved, self.successor, self.poses_set_aside) =
            (true, false, None, None);
        solver.solution()
    }

    fn work_towards_successor(&mut self, request: &SolveRequest, cache: &LightCache) -> SolveProgress {
        let mut successor =
            self.successor.take().unwrap_or_else(|| Self::new(&request.scene, self.traced.focus).into());
        // The successor's light is wanted at once, so it does not go on to solve one for the cache.
        let completed =
            successor.step(&SolveRequest { expects_moves: false, ..request.clone() }, cache).completed;
        if completed.is_none() {
            self.successor = Some(successor);
            return SolveProgress::default();
        }
        *self = *successor;
        let solution = self.loaded.clone().or_else(|| Some(self.solver.as_mut()?.solution()?.into()));
        SolveProgress { solution, completed, ..SolveProgress::default() }
    }

    /// Whether the work can give way to frames. The first light after a change to the building cannot.
    fn only_needs_updates(&self, request: &SolveRequest) -> bool {
        let is_current = Arc::ptr_eq(&request.scene.building, &self.traced.scene.building);
        self.solver.as_ref().is_some_and(|solver| {
            is_current && (!self.is_inherited || solver.passes_done() >= INHERITED_PASSES)
        }) && !self.is_full_solve
            && self.daylight == Some(request.daylight)
    }

    /// Takes on any additions and finishes. Starts afresh if the eye has left the part of a large scene that is solved finely.
    fn follow_scene(&mut self, request: &SolveRequest) {
        let focus = (request.eye / FOCUS_STEP).round() * FOCUS_STEP;
        if self.traced.needs_new_focus(request.eye) && focus != self.traced.focus {
            // Freed first, so that memory never holds both.
            self.solver = None;
            *self = Self::new(&request.scene, focus);
        }
        let is_shown = |object: usize| request.poses[object].is_some();
        if request.scene.object_count() > self.traced.scene.object_count()
            || request.scene.finish_revision != self.traced.scene.finish_revision
            || self.traced.atlas.has_left_additions(request.eye)
            || self.traced.atlas.lacking_parts(&request.scene, is_shown).next().is_some()
        {
            self.traced =
                Arc::new(TracedScene::clone(&self.traced).extended(&request.scene, is_shown, request.eye));
            if let Some(solver) = &mut self.solver {
                solver.extend(self.traced.clone());
            }
        }
    }

    /// Loads the light for a new daylight, if the cache has it and the solver could carry on from it.
    fn change_daylight(&mut self, daylight: Daylight, is_as_authored: bool, cache: &LightCache) {
        let can_resume =
            self.solver.as_ref().is_none_or(|solver| is_as_authored && solver.lit.is_as_authored());
        let load = || cache.load(self.key.under(&daylight), &self.traced, daylight);
        self.loaded = can_resume.then(load).flatten().map(Arc::new);
        (self.is_full_solve, self.is_unsaved) = (self.loaded.is_none(), self.loaded.is_none());
        self.is_opening_daylight = self.daylight.replace(daylight).is_none();
        self.poses_set_aside = None;
    }
}
