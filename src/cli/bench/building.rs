//! `roomwalk bench --building`. The method is in `docs/programmers/performance.md`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3};
use serde_json::{Value, json};

use super::record::rounded;
use crate::arrange::{edit_building, edited_building};
use crate::cli::arguments::BenchArguments;
use crate::document::{Direction, OpenOptions};
use crate::layout::OpeningKind;
use crate::light::readings;
use crate::math::{quantile, yaw_of};
use crate::platform::headless::{Headless, PixelValues};
use crate::remodel::Wall;
use crate::remodel::edits::Edit;
use crate::render_scene::View;
use crate::settings::SettingsFile;
use crate::sim::Vantage;
use crate::sim::input::{Input, Mouse};
use crate::tools::{self, build};
use crate::ui::{Action, Workbench, Workspace};
use crate::walkthrough::WalkthroughOptions;

const WALLS: usize = 2;
const FRAME_S: f32 = 1.0 / 90.0;
/// In metres: how far from a wall the person stands, and about how far they push it.
const DISTANCE: f32 = 1.5;
const PUSH: f32 = 0.3;
const DRAG_FRAMES: usize = 12;
/// The light looks right once it stays within so many stops of the final light, at the median and the 90th percentile.
const RIGHT_WITHIN: [(f32, f32); 2] = [(0.5, 0.1), (0.9, 0.3)];
const READINGS: usize = 2000;

struct Builder {
    workbench: Workbench,
    headless: Headless,
    size: [u32; 2],
}

pub fn run(arguments: &BenchArguments) -> Result<()> {
    let opening = OpenOptions { is_drawn: true, keeps_imports: true, ..OpenOptions::default() };
    let options = WalkthroughOptions { opening, sun: arguments.drawing.sun.stated(), ..Default::default() };
    let (walkthrough, _) = crate::cli::enter(&arguments.scene.source(), options)?;
    let (home, size) = (tempfile::tempdir()?, arguments.picture.size);
    let workspace = Workspace::new(
        walkthrough,
        SettingsFile::open(&home.path().join("settings.json")),
        home.path().into(),
    );
    let headless = Headless::new(&arguments.drawing.options(), size, 1, PixelValues::Display)?;
    let mut builder = Builder { workbench: Workbench::new(tools::all(), workspace), headless, size };
    builder.workbench.run(&Action::open(&build::PAGE).then(Action::take_up(&build::CHANGE)));
    let (mut changes, mut followed) = (Vec::new(), Vec::new());
    for (wall, front) in builder.walls() {
        let foot = wall.zone.foot();
        let vantage =
            Vantage { feet: foot + front * DISTANCE, yaw: yaw_of(-front), pitch: 0.0, is_flying: false };
        builder.workbench.workspace.actor().go_to(vantage);
        builder.settle()?;
        followed.extend(builder.drag()?);
        changes.push(builder.time("push", &wall)?);
        let (workspace, kind) = (&builder.workbench.workspace, OpeningKind::Fixed);
        let pushed =
            edited_building(workspace.walkthrough.world(), workspace.visit().arrangement()).wall(&wall.id)?;
        let window = Edit::AddOpening { kind, at: pushed.zone.foot() + Vec3::Y, width: 0.8, height: 1.0 };
        for (name, edit) in [("window", window), ("remove", Edit::Remove(wall.id.clone()))] {
            builder.workbench.queue(build::edit(edit));
            changes.push(builder.time(name, &wall)?);
        }
        (0..3)
            .try_for_each(|_| builder.workbench.workspace.visit_mut().take_back(Direction::Undo).map(drop))?;
    }
    ensure!(!changes.is_empty(), "no inside wall near the start can be pushed");
    let worst = |key: &str| changes.iter().filter_map(|own| own[key].as_f64()).reduce(f64::max);
    crate::cli::print(json!({
        "share_of_frames_followed": rounded(followed.iter().filter(|&&own| own).count() as f64 / followed.len() as f64),
        "drawn_ms_max": worst("drawn_ms"),
        "light_s_max": worst("light_s"),
        "changes": changes,
        "size": size,
        "gpu": builder.headless.gpu.adapter.name,
    }))
}

impl Builder {
    /// The nearest inside walls that all three changes can be made to, each with a side on which there is room to stand.
    fn walls(&self) -> Vec<(Wall, Vec3)> {
        let (visit, body) = (self.workbench.workspace.visit(), self.workbench.workspace.visitor().body());
        let (world, arrangement) = (visit.world(), visit.arrangement());
        let mut walls = edited_building(world, arrangement).survey.walls.clone();
        walls.retain(|wall| {
            wall.flag().is_none() && wall.zone.size().min_element() > 0.05 && wall.zone.size().x > DISTANCE
        });
        walls.sort_by_key(|wall| wall.zone.foot().distance(visit.entrance).to_bits());
        let with_front = |wall: Wall| {
            let (foot, id) = (wall.zone.foot(), wall.id.clone());
            let is_open = |front: &Vec3| {
                let eye = foot + front * DISTANCE + Vec3::Y * body.eye_height;
                let hit = world.spatial.cast_ray(eye, -front, DISTANCE, |_| true);
                body.standing_at(world, eye.with_y(foot.y + 0.1)).is_some()
                    && hit.is_some_and(|hit| wall.zone.grown(Vec3::splat(0.01)).contains(hit.point))
            };
            let front = [wall.zone.normal(), -wall.zone.normal()].into_iter().find(is_open)?;
            let window =
                Edit::AddOpening { kind: OpeningKind::Fixed, at: foot + Vec3::Y, width: 0.8, height: 1.0 };
            let can_be_made = |edit: &Edit| {
                edit_building(edit, None, world, arrangement, &mut visit.layout().shown().clone()).is_ok()
            };
            [Edit::PushWall { id, by: -front * 1.2 * PUSH }, window]
                .iter()
                .all(can_be_made)
                .then_some((wall, front))
        };
        walls.into_iter().filter_map(with_front).take(WALLS).collect()
    }

    fn frame(&mut self, mouse: Mouse) -> Result<()> {
        self.workbench.frame(
            &Input { dt: FRAME_S, mouse: Some(mouse), ..Input::default() },
            &[],
            Instant::now(),
        );
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        let walkthrough = &mut self.workbench.workspace.walkthrough;
        let scene = walkthrough.render_scene(&Input { dt: FRAME_S, ..Input::default() });
        self.headless
            .draw(&[View::symmetric(walkthrough.visitor().eye, View::FOV_Y, self.size)], &scene)
            .map(drop)
    }

    /// Waits until the building is as its layout has it, and its light is final.
    fn settle(&mut self) -> Result<()> {
        for _ in 0..2 {
            self.frame(Mouse::default())?;
            self.workbench.workspace.walkthrough.finish_loading()?;
            self.draw()?;
        }
        self.workbench.workspace.walkthrough.wait_for_light()?;
        self.draw()
    }

    /// Drags the wall ahead away, and leaves the button down. Returns whether it followed in each frame.
    fn drag(&mut self) -> Result<Vec<bool>> {
        let mut places = Vec::new();
        for step in 0..=DRAG_FRAMES {
            let look = Vec2::Y * f32::from(step > 0) * PUSH / DISTANCE / DRAG_FRAMES as f32;
            self.frame(Mouse { left: true, look, ..Mouse::default() })?;
            self.draw()?;
            places.push(
                self.workbench.trace_keys(&self.workbench.workspace.walkthrough.snapshot())["build"]["ghost"]
                    .clone(),
            );
        }
        Ok(places.windows(2).map(|pair| pair[0] != pair[1]).collect())
    }

    /// Times the change that the next frame makes, and waits for its final light.
    fn time(&mut self, change: &str, wall: &Wall) -> Result<Value> {
        let began = Instant::now();
        (0..2).try_for_each(|_| self.frame(Mouse::default()))?;
        ensure!(
            self.workbench.workspace.walkthrough.snapshot().loading.is_some(),
            "{:?} has not changed",
            wall.name
        );
        self.workbench.workspace.walkthrough.finish_loading()?;
        self.frame(Mouse::default())?;
        let built = began.elapsed();
        self.draw()?;
        let drawn = began.elapsed();

        let (walkthrough, mut seen) = (&mut self.workbench.workspace.walkthrough, Vec::new());
        let (eye, mut last) = (walkthrough.visitor().eye.translation, None);
        let directions = (0..READINGS).map(|i| {
            let up = (2 * i + 1) as f32 / READINGS as f32 - 1.0;
            (Vec3::X * (1.0 - up * up).sqrt()).rotate_y(2.4 * i as f32).with_y(up)
        });
        loop {
            let solution = walkthrough.render_scene(&Input { dt: 1.0, ..Input::default() }).light.solution;
            if let Some(solution) = solution
                .filter(|own| last.replace(std::sync::Arc::as_ptr(own)) != Some(std::sync::Arc::as_ptr(own)))
            {
                seen.push((began.elapsed(), readings(&solution, eye, directions.clone())));
            }
            if walkthrough.presentation.lighting().is_none_or(|lighting| lighting.is_final()) {
                break;
            }
            std::thread::sleep(Duration::from_millis(15));
        }
        let finished = seen.last().map(|(_, own)| own.clone()).unwrap_or_default();
        let errors = |own: &[Option<f32>]| {
            let stops = Vec::from_iter(
                own.iter()
                    .zip(&finished)
                    .filter_map(|(own, wanted)| Some((own.unwrap_or(f32::MAX) / (*wanted)?).log2().abs())),
            );
            RIGHT_WITHIN.map(|(share, _)| quantile(stops.iter().copied(), share).unwrap_or(0.0))
        };
        let is_right = |own: &[Option<f32>]| {
            errors(own).iter().zip(RIGHT_WITHIN).all(|(error, (_, most))| *error <= most)
        };
        let right_from = seen.iter().rposition(|(_, own)| !is_right(own)).map_or(0, |wrong| wrong + 1);
        let report = json!({
            "change": change,
            "wall": wall.name,
            "built_ms": rounded(built.as_secs_f64() * 1000.0),
            "drawn_ms": rounded(drawn.as_secs_f64() * 1000.0),
            "light_s": seen.get(right_from).map(|(time, _)| rounded(time.as_secs_f64())),
            "old_light_stops": seen.first().map(|(_, own)| errors(own).map(|stops| rounded(stops.into()))),
        });
        Ok(report)
    }
}
