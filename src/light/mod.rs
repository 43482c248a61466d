//! The light that a scene is seen by: a lightmap and reflection probes, path traced on the CPU in the background.
//!
//! [`Lighting`] is the frame's handle on that work. `docs/programmers/lighting.md` gives the method.

mod atlas;
mod cache;
mod changes;
pub mod colour;
mod direct;
mod emitter;
mod exposure;
mod filter;
mod frame_light;
mod gather;
mod guiding;
mod hemisphere;
mod lit_scene;
mod metadata;
mod packer;
mod placement;
mod probes;
mod radiosity;
pub mod reflectance;
mod reflections;
mod samples;
mod seams;
mod sky;
mod solution;
mod solver;
mod specular;
pub mod study;
mod succession;
mod sun;
#[cfg(test)]
mod tests;
mod tiled;
mod traced_scene;
pub mod tracer;
mod vertex_samples;
mod windows;
mod worker;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::{Context, Result};
use glam::Vec3;

pub use self::atlas::AtlasChart;
use self::cache::LightCache;
pub use self::cache::cache_file;
pub use self::emitter::Emitter;
pub use self::exposure::{Reading, meter_readings, readings};
pub use self::frame_light::FrameLight;
pub use self::probes::Probe;
pub use self::reflections::Reflections;
pub use self::sky::{Daylight, Weather};
pub use self::solution::LightSolution;
pub use self::sun::{PartialTimeAndPlace, SunControl, TimeAndPlace};
pub use self::tiled::Tiled;
pub use self::traced_scene::MAX_FITTING_SIZE;
use self::worker::{SolveProgress, SolveRequest};
use crate::job::Progress;
use crate::math::Pose;
use crate::model::ObjectId;
use crate::scene::Scene;

/// How long a new solution takes to fade in.
const FADE_SECONDS: f32 = 0.6;
/// The length of the fade after a move, when the old shade is plainly wrong.
const FADE_AFTER_MOVE_SECONDS: f32 = 0.15;
/// The solver is told where the eye is each time that the eye has gone this many metres.
const EYE_STEP: f32 = 1.5;

/// One scene's light, as the frames see it. It starts the solver's thread, and dropping it stops that.
pub struct Lighting {
    requests: Sender<SolveRequest>,
    reports: Receiver<SolveProgress>,
    /// The one last sent.
    request: SolveRequest,
    /// The objects whose poses the lightmap follows.
    movable: Vec<ObjectId>,
    /// Each door, with its pose in the last frame. The lightmap follows it once it has stopped.
    doors: Vec<(ObjectId, Option<Pose>)>,
    /// The building may be changed, so the solver should be ready even if nothing in it can move.
    pub expects_building_work: bool,
    /// The building has been changed, and no light has come for it yet.
    pub is_behind: bool,
    /// The request waits for the next frame, so that a changed building's first frame has the cores to itself.
    is_held_back: bool,
    /// The solver's thread waits for a message from this.
    starter: Option<Sender<()>>,
    has_advanced: bool,
    frame: FrameLight,
    /// A solution that waits for the one before it to finish fading in.
    next_solution: Option<Arc<LightSolution>>,
    fade_seconds: f32,
    /// The serial number of the last request, once the solver has nothing more to do for it.
    completed: Option<u64>,
    /// The solver's progress from 0 to 1, while the whole scene is being solved.
    pub progress: Option<f32>,
    /// What the cache keeps the building's light under, for this daylight, once that is finished.
    pub cache_key: Option<u128>,
}

impl Lighting {
    /// Starts to solve the building as authored. Additions count once they have been given a pose.
    pub fn start(scene: &Scene, daylight: Daylight, eye: Vec3) -> Self {
        Self::with_cache(scene, daylight, eye, LightCache::usual())
    }

    /// The same, but it starts in the second frame, so that the first has the cores to itself.
    pub fn start_after_a_frame(scene: &Scene, daylight: Daylight, eye: Vec3) -> Self {
        Self::waiting(scene, daylight, eye, LightCache::usual())
    }

    fn with_cache(scene: &Scene, daylight: Daylight, eye: Vec3, cache: LightCache) -> Self {
        let mut lighting = Self::waiting(scene, daylight, eye, cache);
        lighting.start_solver();
        lighting
    }

    fn waiting(scene: &Scene, daylight: Daylight, eye: Vec3, cache: LightCache) -> Self {
        let (requests, worker_requests) = mpsc::channel();
        let (worker_reports, reports) = mpsc::channel();
        let poses = scene.authored_poses().collect();
        let request = SolveRequest {
            serial: 0,
            scene: scene.clone(),
            daylight,
            poses,
            eye,
            expects_moves: false,
            work: Progress::default(),
        };
        requests.send(request.clone()).ok();
        let (starter, start) = mpsc::channel();
        std::thread::spawn(move || {
            start.recv().map(|()| worker::run(&cache, &worker_requests, &worker_reports))
        });
        Self {
            requests,
            reports,
            request,
            movable: movable_objects(scene, 0).collect(),
            doors: doors_of(scene),
            expects_building_work: false,
            is_behind: false,
            is_held_back: false,
            starter: Some(starter),
            has_advanced: false,
            frame: FrameLight::unsolved(daylight),
            next_solution: None,
            fade_seconds: FADE_SECONDS,
            completed: None,
            progress: None,
            cache_key: None,
        }
    }

    /// Sets the objects' poses for a single picture, after which nothing will move.
    pub fn arranged(mut self, pose_of: impl Fn(ObjectId) -> Option<Pose>) -> Self {
        if self.update_poses(pose_of) {
            self.send_request();
        }
        self
    }

    /// Whether the solver has nothing more to do for the last request.
    pub fn is_final(&self) -> bool {
        self.completed == Some(self.request.serial) && self.next_solution.is_none() && !self.is_held_back
    }

    /// The light that the eye has adapted to, once there is light to meter.
    pub fn level(&self) -> Option<Vec3> {
        self.has_light().then_some(self.frame.level)
    }

    pub fn has_light(&self) -> bool {
        self.frame.solution.is_some()
    }

    /// Tells the solver of anything that has changed. Call it every frame.
    ///
    /// `scene` is the one that it started with, and may have been added to, refinished or remodelled. `pose_of` gives `None` for a hidden object.
    pub fn request(
        &mut self,
        scene: &Scene,
        daylight: Daylight,
        eye: Vec3,
        pose_of: impl Fn(ObjectId) -> Option<Pose>,
    ) {
        let is_remodelled = !Arc::ptr_eq(&scene.building, &self.request.scene.building);
        if is_remodelled {
            (self.movable, self.doors, self.request.poses) =
                (Vec::new(), doors_of(scene), scene.authored_poses().collect());
            // A door that stands open is not shut for the new building's first light.
            self.doors.iter_mut().for_each(|(door, last_pose)| *last_pose = pose_of(*door));
            self.is_behind = true;
            for solution in [&mut self.frame.solution, &mut self.next_solution] {
                *solution = solution.take().map(|own| own.carried_to(scene));
            }
        }
        let known_objects = if is_remodelled { 0 } else { self.request.scene.object_count() };
        let is_new_scene = is_remodelled
            || scene.object_count() > known_objects
            || scene.finish_revision != self.request.scene.finish_revision;
        if is_new_scene {
            self.movable.extend(movable_objects(scene, known_objects));
            self.request.scene = scene.clone();
            self.request.poses.resize(scene.object_count(), None);
        }
        let has_moved = self.update_poses(pose_of);
        let (request, expects_moves) =
            (&mut self.request, self.expects_building_work || !self.movable.is_empty());
        if is_new_scene
            || self.is_held_back
            || has_moved
            || request.daylight != daylight
            || request.eye.distance(eye) > EYE_STEP
            || request.expects_moves != expects_moves
        {
            (request.daylight, request.eye, request.expects_moves) = (daylight, eye, expects_moves);
            self.is_held_back = is_remodelled;
            if !is_remodelled {
                self.send_request();
            }
        }
        self.frame.daylight = daylight;
    }

    /// The light of a frame that comes `dt` seconds after the last.
    pub fn advance(&mut self, eye: &Pose, dt: f32) -> FrameLight {
        if std::mem::replace(&mut self.has_advanced, true) {
            self.start_solver();
        }
        while let Ok(report) = self.reports.try_recv() {
            self.receive(report);
        }
        let frame = &mut self.frame;
        let fade_step = dt / self.fade_seconds;
        frame.fade = (frame.fade + fade_step).min(1.0);
        let is_first = frame.solution.is_none();
        if let Some(next) = self.next_solution.take_if(|_| frame.fade == 1.0) {
            // A part that the last solution had no light for would fade in from black.
            let last = frame.solution.as_ref();
            let can_fade = last
                .is_some_and(|last| last.has_the_layout_of(&next) && last.first_charts == next.first_charts);
            (frame.solution, frame.fade) = (Some(next), if can_fade { fade_step.min(1.0) } else { 1.0 });
        }
        if let Some(solution) = &frame.solution {
            let metered = exposure::meter(solution, eye);
            frame.level = if is_first { metered } else { exposure::adapt(frame.level, metered, dt) };
            frame.solved = (frame.solved + dt / FADE_SECONDS).min(1.0);
        }
        frame.clone()
    }

    /// Waits until the light is final, and gives it as an eye that has adapted would see it.
    pub fn wait_until_final(&mut self, eye: &Pose) -> Result<FrameLight> {
        self.start_solver();
        if std::mem::take(&mut self.is_held_back) {
            self.send_request();
        }
        while self.completed != Some(self.request.serial) {
            let report = self.reports.recv().context("the light could not be solved")?;
            self.receive(report);
        }
        Ok(self.advance(eye, f32::MAX))
    }

    /// Waits for the final light, and gives it one exposure for all the `cameras`.
    pub fn final_for(&mut self, cameras: &[Pose]) -> Result<FrameLight> {
        let mut light = self.wait_until_final(&cameras[0])?;
        let levels = cameras.iter().map(|camera| self.advance(camera, f32::MAX).level.ln());
        light.level = (levels.sum::<Vec3>() / cameras.len() as f32).exp();
        Ok(light)
    }

    /// Gives the final light for a single picture. It frees the ray tracer, which is a quarter of a large scan's
    /// memory.
    pub fn into_final(mut self, cameras: &[Pose]) -> Result<FrameLight> {
        let mut light = self.final_for(cameras)?;
        light.solution = light.solution.map(|solution| Arc::new(solution.without_tracer()));
        Ok(light)
    }

    /// Returns whether any pose has changed.
    fn update_poses(&mut self, pose_of: impl Fn(ObjectId) -> Option<Pose>) -> bool {
        let mut has_changed = false;
        for &object in &self.movable {
            let pose = pose_of(object);
            has_changed |= std::mem::replace(&mut self.request.poses[object], pose) != pose;
        }
        for (door, last_pose) in &mut self.doors {
            let pose = pose_of(*door);
            if std::mem::replace(last_pose, pose) == pose {
                has_changed |= std::mem::replace(&mut self.request.poses[*door], pose) != pose;
            }
        }
        has_changed
    }

    fn start_solver(&mut self) {
        self.starter.take().into_iter().for_each(|starter| _ = starter.send(()));
    }

    fn send_request(&mut self) {
        self.request.serial += 1;
        self.requests.send(self.request.clone()).ok();
    }

    fn receive(&mut self, report: SolveProgress) {
        if let Some(solution) = report.solution {
            self.is_behind &= !Arc::ptr_eq(&solution.traced.scene.building, &self.request.scene.building);
            self.next_solution = Some(solution.carried_to(&self.request.scene));
            self.fade_seconds = if report.follows_move { FADE_AFTER_MOVE_SECONDS } else { FADE_SECONDS };
        }
        (self.progress, self.completed, self.cache_key) =
            (report.progress, report.completed, report.cache_key);
    }
}

impl Drop for Lighting {
    fn drop(&mut self) {
        self.request.work.cancel();
    }
}

/// The objects from `first` on that can come, go or be moved, and then stay at rest.
fn movable_objects(scene: &Scene, first: ObjectId) -> impl Iterator<Item = ObjectId> {
    (first..scene.object_count())
        .filter(|&id| (scene.object(id).is_movable() || scene.is_added(id)) && !scene.object(id).is_dynamic)
}

fn doors_of(scene: &Scene) -> Vec<(ObjectId, Option<Pose>)> {
    scene.authored_poses().enumerate().filter(|&(id, _)| scene.object(id).is_door()).collect()
}
