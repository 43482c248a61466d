//! `roomwalk bench`. The method is in `docs/performance.md`.

mod record;

use std::f32::consts::TAU;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use self::record::{Frame, rounded};
use super::arguments::Bench;
use super::shot::camera;
use crate::app::Cast;
use crate::catalogue::{CameraPath, Route, read_json};
use crate::light::{Daylight, Lighting};
use crate::math::{Pose, horizontal, wrap_angle, yaw_of};
use crate::model::Standpoint;
use crate::platform::headless::{Headless, PixelValues};
use crate::render::PASSES;
use crate::render_scene::{PosedModel, View};
use crate::scene::Scene;
use crate::sim::input::{Input, Mouse};
use crate::sim::{Body, MOUSE, Sim};

const FRAMES_A_VIEW: usize = 3;
const EYES_APART: f32 = 0.064;
/// A headset's frame, on a path. A route is walked in longer ones, or a software driver would take all day.
const FRAME_S: f32 = 1.0 / 90.0;
const ROUTE_FRAME_S: f32 = 1.0 / 30.0;
/// In metres: how near a thing must be for the walker to pick it up.
const REACH: f32 = 2.5;

/// All that the window has, but the window.
struct Rig {
    headless: Headless,
    lighting: Lighting,
    daylight: Daylight,
    cast: Cast,
    /// Each object before anything has moved.
    at_rest: Vec<Option<Pose>>,
    eyes: &'static [f32],
    fov: f32,
    size: [u32; 2],
}

pub fn run(arguments: &Bench) -> Result<()> {
    let started = Instant::now();
    let source = arguments.scene.source();
    let path = arguments.path.as_deref().map_or_else(|| source.views(), |path| read_json(path).map(Some))?;
    let route: Option<Route> = match arguments.route.as_deref() {
        Some(name) if name.as_os_str() == "tour" => {
            Some(source.tour()?.with_context(|| format!("{source} has no tour of its own"))?)
        }
        name => name.map(read_json).transpose()?,
    };
    let (world, _) = super::load(&source)?;
    let (poses, fov) = cameras(&world.scene, path)?;
    let points =
        route.iter().flat_map(|route| &route.points).map(|&point| world.scene.building.to_local(point));
    let points: Vec<_> = points.collect::<Result<_>>()?;
    ensure!(route.is_none() || points.len() > 1, "the route needs two points or more");
    let start = points
        .first()
        .map_or(world.scene.building.start, |&feet| Standpoint { feet, yaw: yaw_of(points[1] - feet) });
    let at_rest = (0..world.scene.object_count()).map(|object| world.visible_pose(object)).collect();
    let mut sim = Sim::new(world, start)?;

    let (size, daylight) = (arguments.picture.size, Daylight::at(&arguments.drawing.moment()));
    let eyes: &[f32] = if arguments.stereo { &[-EYES_APART / 2.0, EYES_APART / 2.0] } else { &[0.0] };
    let lap = if route.is_some() { vec![sim.eye] } else { poses };
    sim.world.scene.building.prepared();
    let mut rig = Rig {
        lighting: Lighting::start(&sim.world.scene, daylight, lap[0].translation),
        headless: Headless::new(&arguments.drawing.options(), size, eyes.len() as u32, PixelValues::Display)?,
        cast: Cast::load()?,
        at_rest,
        daylight,
        eyes,
        fov: fov.to_radians(),
        size,
    };
    rig.headless.renderer.culler.is_off = arguments.no_culling;
    rig.view(&mut sim, &lap[0], lap[0].translation, false)?;
    let first_frame = started.elapsed();
    rig.lighting.wait_until_final(&lap[0])?;
    let light_time = started.elapsed();
    lap.iter().try_for_each(|pose| rig.view(&mut sim, pose, lap[0].translation, true).map(drop))?;

    let counts = |rig: &Rig| {
        [&rig.headless.gpu.allocations, &rig.headless.gpu.pipelines_built].map(|count| count.get())
    };
    let before = counts(&rig);
    let (frames, more) = match route {
        Some(_) => rig.walk(&mut sim, &points)?,
        None => {
            let stops = lap.iter().flat_map(|pose| [pose; FRAMES_A_VIEW]);
            (
                stops
                    .map(|pose| rig.view(&mut sim, pose, lap[0].translation, true))
                    .collect::<Result<_>>()?,
                json!({}),
            )
        }
    };
    let after = counts(&rig);
    let totals = json!({
        "first_frame_s": rounded(first_frame.as_secs_f64()),
        "light_s": rounded(light_time.as_secs_f64()),
        "peak_rss_mib": record::peak_rss_mib(),
        "gpu_memory_mib": rig.headless.gpu.allocated_bytes() >> 20,
        "gpu_allocations": after[0] - before[0],
        "pipelines_built": after[1] - before[1],
        "triangles": sim.world.scene.building.triangles,
        "size": size,
        "stereo": arguments.stereo,
        "msaa": rig.headless.renderer.samples,
        "gpu": rig.headless.gpu.adapter.name,
    });
    let details = rig.look_closely(&mut sim, &lap, arguments)?;
    let parts = [record::summary(&frames), more, details, totals];
    super::print(Value::Object(
        parts
            .iter()
            .filter_map(Value::as_object)
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect(),
    ))
}

impl Rig {
    /// A frame from a camera, while the person stands still. The light stays solved round `focus`.
    fn view(&mut self, sim: &mut Sim, pose: &Pose, focus: Vec3, has_adapted: bool) -> Result<Frame> {
        let began = Instant::now();
        sim.update(&Input { dt: FRAME_S, ..Input::default() });
        let scene = &sim.world.scene;
        self.lighting.request(&sim.world.scene, self.daylight, focus, |object| self.at_rest[object]);
        let mut snapshot = self
            .cast
            .snapshot(sim, self.lighting.advance(pose, if has_adapted { f32::MAX } else { FRAME_S }));
        // At rest, which is how the peer draws it.
        snapshot.models[0] =
            PosedModel::new(&scene.building, pose.translation, |object| self.at_rest[object]);
        self.draw(began, pose, &snapshot)
    }

    fn draw(
        &mut self,
        began: Instant,
        pose: &Pose,
        snapshot: &crate::render_scene::RenderScene,
    ) -> Result<Frame> {
        let views: Vec<_> = self
            .eyes
            .iter()
            .map(|&x| View::symmetric(pose.prepend_translation(Vec3::X * x), self.fov, self.size))
            .collect();
        let simulated = began.elapsed();
        let stats = self.headless.draw(&views, snapshot)?;
        Ok(Frame { whole: began.elapsed(), own: simulated + self.headless.recording, stats })
    }

    /// Walks a route, and picks up something whenever there is nothing in hand.
    fn walk(&mut self, sim: &mut Sim, points: &[Vec3]) -> Result<(Vec<Frame>, Value)> {
        let (mut frames, mut holding) = (Vec::new(), 0);
        let mut play = |sim: &mut Sim, mut input: Input| {
            match sim.draggers[MOUSE].held() {
                Some(_) => {
                    input.mouse.iter_mut().for_each(|mouse| mouse.look.y = 0.1 * (-0.15 - sim.camera.pitch))
                }
                None => pick_up(sim),
            }
            input.mouse.iter_mut().for_each(|mouse| mouse.left = sim.draggers[MOUSE].held().is_some());
            let began = Instant::now();
            sim.update(&input);
            self.lighting.request(&sim.world.scene, self.daylight, sim.eye.translation, |object| {
                sim.world.visible_pose(object)
            });
            let snapshot = self.cast.snapshot(sim, self.lighting.advance(&sim.eye, input.dt));
            frames.push(self.draw(began, &sim.eye, &snapshot));
            holding += usize::from(sim.draggers[MOUSE].held().is_some());
        };
        let reached =
            points.iter().take_while(|&&point| sim.steer_to(point, ROUTE_FRAME_S, &mut play)).count();
        ensure!(!frames.is_empty(), "the route goes nowhere");
        let more = json!({"reached": reached, "of": points.len(), "share_holding": rounded(holding as f64 / frames.len() as f64)});
        Ok((frames.into_iter().collect::<Result<_>>()?, more))
    }

    /// One more lap, untimed, for pictures and for what the GPU must be asked.
    fn look_closely(&mut self, sim: &mut Sim, lap: &[Pose], arguments: &Bench) -> Result<Value> {
        self.headless.renderer.timer.is_detailed = true;
        let mut timings = Vec::new();
        for (i, pose) in lap.iter().enumerate() {
            self.view(sim, pose, lap[0].translation, true)?;
            timings.extend(self.headless.renderer.timer.read(0));
            if let Some(folder) = &arguments.shots {
                crate::store::save_picture(&self.headless.picture()?, &folder.join(format!("{i:03}.png")))?;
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

/// Looks at the largest thing within reach, and takes hold of it.
fn pick_up(sim: &mut Sim) {
    let (world, eye) = (&sim.world, sim.eye.translation);
    let in_reach = (0..world.scene.object_count()).filter_map(|object| {
        let (way, distance) = (world.bounds(object).center() - eye).normalize_and_length();
        let hit = (distance < REACH).then(|| world.spatial.cast_ray(eye, way, REACH, |_| true))??;
        Some((world.bounds(world.movable(hit.part)?).volume(), way))
    });
    let Some((_, way)) = in_reach.max_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    let look = Vec2::new(
        wrap_angle(yaw_of(way) - sim.camera.yaw),
        way.y.atan2(horizontal(way).length()) - sim.camera.pitch,
    );
    for mouse in [
        Mouse { look, ..Mouse::default() },
        Mouse { left: true, ..Mouse::default() },
        Mouse { left: true, look: -look * Vec2::X, ..Mouse::default() },
    ] {
        sim.update(&Input { mouse: Some(mouse), ..Input::default() });
    }
}

/// The path's cameras, or else a turn on the spot at the start; and their field of view.
fn cameras(scene: &Scene, path: Option<CameraPath>) -> Result<(Vec<Pose>, f32)> {
    let fov = path.as_ref().and_then(|path| path.fov_y_degrees).unwrap_or(60.0);
    ensure!((1.0..=170.0).contains(&fov), "the path's fov_y_degrees is {fov}, and must be 1 to 170");
    let turned = |eighth| {
        Pose::new(
            scene.building.start.feet + Vec3::Y * Body::STANDING.eye_height,
            Vec3::Y * (scene.building.start.yaw + TAU * eighth as f32 / 8.0),
        )
    };
    let poses: Vec<_> = match path {
        Some(path) => {
            path.views.iter().map(|view| camera(scene, view.eye, view.target)).collect::<Result<_>>()?
        }
        None => (0..8).map(turned).collect(),
    };
    ensure!(!poses.is_empty(), "the path has no views");
    Ok((poses, fov))
}
