//! `roomwalk bench`. The method is in `docs/programmers/performance.md`.

mod building;
mod record;
mod truth;

use std::f32::consts::TAU;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use self::record::{FrameCost, rounded};
use super::arguments::BenchArguments;
use super::shot::camera;
use super::walk::{at_start_of, points_in_world};
use crate::catalogue::{CameraPath, Route, read_json};
use crate::document::OpenOptions;
use crate::math::{Pose, pitch_of, wrap_angle, yaw_of};
use crate::model::Model;
use crate::outputs::destination::Inputs;
use crate::platform::headless::{Headless, PixelValues};
use crate::render::PASSES;
use crate::render_scene::View;
use crate::sim::input::{Input, Mouse};
use crate::sim::{Body, Steer, Steering};
use crate::ui::marks;
use crate::walkthrough::{StillCamera, Walkthrough, WalkthroughOptions};

const FRAMES_PER_VIEW: usize = 3;
/// The interpupillary distance, in metres.
const EYE_SEPARATION: f32 = 0.064;
/// The simulated length of a frame: a headset's on a path. A route is walked in longer ones, or a software driver
/// would take too long.
const FRAME_S: f32 = 1.0 / 90.0;
const ROUTE_FRAME_S: f32 = 1.0 / 30.0;
/// In metres: how near a thing must be for the walker to pick it up.
const PICK_UP_RANGE: f32 = 2.5;
/// With something in hand, the walker eases their gaze to this pitch, by this share in each frame.
const CARRYING_PITCH: f32 = -0.15;
const PITCH_EASING: f32 = 0.1;

/// The window's own walkthrough and renderer, with no window.
struct Benchmark {
    walkthrough: Walkthrough,
    headless: Headless,
    /// How far to the right of the camera each view is.
    eye_offsets: &'static [f32],
    fov_y: f32,
    size: [u32; 2],
}

pub fn run(arguments: &BenchArguments) -> Result<()> {
    if arguments.building {
        return building::run(arguments);
    }
    if let Some(folder) = &arguments.truth {
        return truth::run(arguments, folder);
    }
    let started = Instant::now();
    // Another engine that is given the same file has no surroundings of ours to draw.
    let source = arguments.scene.source().without_ground();
    let path = arguments.path.as_deref().map_or_else(|| source.views(), |path| read_json(path).map(Some))?;
    let route: Option<Route> = match arguments.route.as_deref() {
        Some(name) if name.as_os_str() == "tour" => {
            Some(source.tour()?.with_context(|| format!("{source} has no tour of its own"))?)
        }
        name => name.map(read_json).transpose()?,
    };
    ensure!(route.as_ref().is_none_or(|route| route.points.len() > 1), "the route needs two points or more");
    let options = WalkthroughOptions {
        opening: OpenOptions { is_drawn: true, ..OpenOptions::default() },
        sun: arguments.drawing.sun.stated(),
        appearance: arguments.drawing.appearance(),
        ..route.as_ref().map(at_start_of).unwrap_or_default()
    };
    let (loading, size) = (super::start_entering(&source, options)?, arguments.picture.size);
    let eye_offsets: &[f32] =
        if arguments.stereo { &[-EYE_SEPARATION / 2.0, EYE_SEPARATION / 2.0] } else { &[0.0] };
    // The device is made while the model loads, as it is in the window.
    let headless =
        Headless::new(&arguments.drawing.options(), size, eye_offsets.len() as u32, PixelValues::Display);
    let (walkthrough, inputs) = super::finish_entering(loading)?;
    let inputs = inputs.with(&arguments.path).with(&arguments.route);
    let points = route.map(|route| points_in_world(&route, &walkthrough)).transpose()?;
    let (poses, fov_degrees) = cameras(&walkthrough.world().scene.building, path)?;
    let lap = if points.is_some() { vec![walkthrough.visitor().eye] } else { poses };

    super::check_pictures(arguments.shots.as_deref(), lap.len(), &inputs)?;
    let headless = headless?;
    let mut bench = Benchmark { walkthrough, headless, eye_offsets, fov_y: fov_degrees.to_radians(), size };
    bench.headless.renderer.culler.is_off = arguments.no_culling;
    // The light stays solved round the first view.
    let lap: Vec<_> = lap.iter().map(|&pose| StillCamera { pose, light_focus: lap[0].translation }).collect();
    bench.still_frame(lap[0])?;
    let first_frame = started.elapsed();
    bench.walkthrough.wait_for_light()?;
    let light_time = started.elapsed();
    lap.iter().try_for_each(|&camera| bench.still_frame(camera).map(drop))?;

    let gpu = bench.headless.gpu.clone();
    let (allocations, pipelines_built) = (gpu.allocations.get(), gpu.pipelines_built.get());
    let (frames, route_keys) = match points {
        Some(points) => bench.walk(&points)?,
        None => {
            let stops = lap.iter().flat_map(|&camera| [camera; FRAMES_PER_VIEW]);
            (stops.map(|camera| bench.still_frame(camera)).collect::<Result<_>>()?, json!({}))
        }
    };
    let totals = json!({
        "first_frame_s": rounded(first_frame.as_secs_f64()),
        "light_s": rounded(light_time.as_secs_f64()),
        "peak_rss_mib": record::peak_rss_mib(),
        "gpu_memory_mib": gpu.allocated_bytes() >> 20,
        "gpu_allocations": gpu.allocations.get() - allocations,
        "pipelines_built": gpu.pipelines_built.get() - pipelines_built,
        "triangles": triangles_in(&bench.walkthrough),
        "size": size,
        "stereo": arguments.stereo,
        "msaa": bench.headless.renderer.samples,
        "gpu": gpu.adapter.name,
    });
    let parts = [record::summary(&frames), route_keys, bench.query_gpu(&lap, arguments, &inputs)?, totals];
    let keys = parts.iter().filter_map(Value::as_object).flatten();
    super::print(Value::Object(keys.map(|(key, value)| (key.clone(), value.clone())).collect()))
}

impl Benchmark {
    /// A frame from a camera, while the person stands still. The scene is at rest, which is how the peer draws it.
    fn still_frame(&mut self, camera: StillCamera) -> Result<FrameCost> {
        self.frame(Input { dt: FRAME_S, ..Input::default() }, Some(camera))
    }

    fn frame(&mut self, input: Input, camera: Option<StillCamera>) -> Result<FrameCost> {
        let began = Instant::now();
        self.walkthrough.presentation.still_camera = camera;
        self.walkthrough.step(&input);
        let mut scene = self.walkthrough.render_scene(&input);
        let snapshot = self.walkthrough.snapshot();
        scene.overlays = vec![marks::contact_shadows(&snapshot)];
        let pose = camera.map_or(snapshot.visitor.eye, |camera| camera.pose);
        let view = |&offset: &f32| {
            View::symmetric(pose.prepend_translation(Vec3::X * offset), self.fov_y, self.size)
        };
        let (views, simulated) = (self.eye_offsets.iter().map(view).collect::<Vec<_>>(), began.elapsed());
        let stats = self.headless.draw(&views, &scene)?;
        Ok(FrameCost { total: began.elapsed(), cpu: simulated + self.headless.recording, stats })
    }

    /// Walks a route, and picks up something whenever there is nothing in hand.
    fn walk(&mut self, points: &[Vec3]) -> Result<(Vec<FrameCost>, Value)> {
        let (mut frames, mut holding, mut reached) = (Vec::new(), 0, 0);
        let mut steering = Steering::to(points[0]);
        while reached < points.len() {
            match steering.next(self.walkthrough.visitor(), ROUTE_FRAME_S) {
                Steer::Walk(input) => {
                    let input = self.with_something_in_hand(input);
                    frames.push(self.frame(input, None)?);
                    holding += usize::from(self.walkthrough.visitor().is_holding());
                }
                Steer::Arrived => {
                    reached += 1;
                    steering = Steering::to(points[reached % points.len()]);
                }
                Steer::Stuck => break,
            }
        }
        ensure!(!frames.is_empty(), "the route goes nowhere");
        let share_holding = rounded(holding as f64 / frames.len() as f64);
        Ok((frames, json!({"reached": reached, "of": points.len(), "share_holding": share_holding})))
    }

    fn with_something_in_hand(&mut self, input: Input) -> Input {
        let mut mouse = input.mouse.unwrap_or_default();
        match self.walkthrough.visitor().is_holding() {
            true => mouse.look.y = PITCH_EASING * (CARRYING_PITCH - self.walkthrough.visitor().camera.pitch),
            false => pick_up(&mut self.walkthrough),
        }
        Input { mouse: Some(Mouse { left: self.walkthrough.visitor().is_holding(), ..mouse }), ..input }
    }

    /// Draws the views once more, untimed, to save pictures and read the GPU's queries.
    fn query_gpu(
        &mut self,
        lap: &[StillCamera],
        arguments: &BenchArguments,
        inputs: &Inputs,
    ) -> Result<Value> {
        self.headless.renderer.timer.is_detailed = true;
        let mut timings = Vec::new();
        for (i, &camera) in lap.iter().enumerate() {
            self.still_frame(camera)?;
            timings.extend(self.headless.renderer.timer.read(0));
            if let Some(folder) = &arguments.shots {
                super::save_picture(&self.headless.picture()?, &super::picture_path(folder, i), inputs)?;
            }
        }
        let passes: Vec<_> = timings.iter().filter_map(|timing| timing.pass_ms).collect();
        let mean = |pass: usize| {
            json!(rounded(passes.iter().map(|times| times[pass]).sum::<f64>() / passes.len() as f64))
        };
        Ok(json!({
            "gpu_pass_ms": Value::Object(PASSES.iter().enumerate().map(|(i, name)| (name.to_string(), mean(i))).collect()),
            "opaque_fragments_per_pixel_max": timings.iter().filter_map(|timing| timing.opaque_fragments_a_pixel).reduce(f64::max).map(rounded),
        }))
    }
}

fn triangles_in(walkthrough: &Walkthrough) -> u64 {
    let scene = &walkthrough.world().scene;
    scene.building.triangles + scene.added().map(|(_, added)| added.model.triangles).sum::<u64>()
}

/// Looks at the largest thing within reach, and takes hold of it.
fn pick_up(walkthrough: &mut Walkthrough) {
    let (world, visitor) = (walkthrough.world(), walkthrough.visitor());
    let eye = visitor.eye.translation;
    let in_reach = (0..world.scene.object_count()).filter_map(|object| {
        let (way, distance) = (world.bounds(object).center() - eye).normalize_and_length();
        let hit = (distance < PICK_UP_RANGE)
            .then(|| world.spatial.cast_ray(eye, way, PICK_UP_RANGE, |_| true))??;
        Some((world.bounds(world.movable(hit.part)?).volume(), way))
    });
    let Some((_, way)) = in_reach.max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    let look = Vec2::new(wrap_angle(yaw_of(way) - visitor.camera.yaw), pitch_of(way) - visitor.camera.pitch);
    for mouse in [
        Mouse { look, ..Mouse::default() },
        Mouse { left: true, ..Mouse::default() },
        Mouse { left: true, look: -look * Vec2::X, ..Mouse::default() },
    ] {
        walkthrough.step(&Input { mouse: Some(mouse), ..Input::default() });
    }
}

/// The path's cameras, or else a turn on the spot at the start; and their field of view, in degrees.
fn cameras(building: &Model, path: Option<CameraPath>) -> Result<(Vec<Pose>, f32)> {
    let fov = path.as_ref().and_then(|path| path.fov_y_degrees).unwrap_or(60.0);
    ensure!((1.0..=170.0).contains(&fov), "the path's fov_y_degrees is {fov}, and must be 1 to 170");
    let (eye, yaw) = (building.start.feet + Vec3::Y * Body::STANDING.eye_height, building.start.yaw);
    let poses: Vec<_> = match path {
        Some(path) => {
            path.views.iter().map(|view| camera(building, view.eye, view.target)).collect::<Result<_>>()?
        }
        None => {
            (0..8u8).map(|eighth| Pose::new(eye, Vec3::Y * (yaw + TAU * f32::from(eighth) / 8.0))).collect()
        }
    };
    ensure!(!poses.is_empty(), "the path has no views");
    Ok((poses, fov))
}
