//! All that a person can do in the window, done with no window.

mod arranging;
mod finding_layouts;
mod finishes;
mod furnishing;
mod linked_models;
mod new_exports;
mod operations;
mod saving;
mod selecting;
mod visiting;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use glam::{DVec3, IVec3, Vec2, Vec3};

use super::*;
use crate::building::Building;
use crate::import::ImportOptions;
use crate::layout::{Layout, Operation};
use crate::math::{horizontal, wrap_angle, yaw_of};
use crate::model::ObjectId;
use crate::render_scene::View;
use crate::sim::Tool;
use crate::sim::input::Mouse;

const FRAME_S: f32 = 1.0 / 30.0;

/// A user's computer: a project folder with a model in it, and roomwalk's own folder.
struct Computer(tempfile::TempDir);

/// Someone at a desk, with a model open.
struct Desk {
    walkthrough: Walkthrough,
    /// All the notices and replies that they have been given, a line each.
    told: String,
    /// All that their snapshots have said was done to the layout.
    operations: Vec<Operation>,
}

/// A table with a mug on it, between two chairs. The cupboard is fixed, and makes the room unlike its own mirror image.
fn flat() -> Building {
    let mut building = Building::room(4.0);
    building.block("Cupboard", [2.5, 0.0, 3.0], [4.0, 2.6, 4.0]);
    building.table("Table", [0.0, 0.0, -1.0], 0.5, 0.75);
    building.cube("Mug", [0.3, 0.8, -1.3], 0.1);
    for x in [-2.0, 2.0] {
        building.cube("Chair", [x, 0.25, -1.0], 0.5);
    }
    building
}

fn add_file(path: PathBuf) -> ReviewCommand {
    ReviewCommand::Add(NewPiece::File(path), Spot::Ahead)
}

impl Computer {
    const MODEL: &str = "project/flat.gltf";

    fn with(building: &Building) -> Self {
        let computer = Self(tempfile::tempdir().unwrap());
        computer.write(Self::MODEL, building.bytes());
        computer
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn source(&self, name: &str) -> Source {
        Source::new(&self.path(name), ImportOptions::default())
    }

    fn options(&self) -> WalkthroughOptions {
        WalkthroughOptions {
            layouts_folder: Some(self.path("home/layouts")),
            at: Some(DVec3::Z * 2.0),
            ..WalkthroughOptions::default()
        }
    }

    fn open(&self) -> Desk {
        self.open_file(Self::MODEL)
    }

    fn open_file(&self, name: &str) -> Desk {
        Desk::open(&self.source(name), self.options())
    }

    /// As with `--layout`.
    fn open_with_layout(&self, model: &str, layout: &str) -> Desk {
        let mut source = self.source(model);
        source.layout = Some(self.path(layout));
        Desk::open(&source, self.options())
    }
}

impl Desk {
    fn open(source: &Source, options: WalkthroughOptions) -> Self {
        let walkthrough = Walkthrough::open(source, options).unwrap();
        let mut desk = Self { walkthrough, told: String::new(), operations: Vec::new() };
        desk.frames(1, Mouse::default());
        desk
    }

    /// One frame, after which whatever it began to load is waited for and entered.
    fn step(&mut self, input: Input, commands: &[Command]) {
        let snapshot = self.walkthrough.step(input, commands);
        self.operations.extend(snapshot.operations);
        for event in snapshot.events {
            if let Event::Notices(lines) = &event {
                self.told += &(lines.join("\n") + "\n");
            } else if let Event::Reply(line) = &event {
                self.told += &format!("{line}\n");
            }
        }
        if !self.walkthrough.loader.is_idle() {
            self.walkthrough.loader.wait(Duration::MAX);
            self.walkthrough.enter_loaded().unwrap();
            self.step(Input { mouse: Some(Mouse::default()), ..Input::default() }, &[]);
        }
    }

    fn frames(&mut self, count: usize, mouse: Mouse) {
        (0..count)
            .for_each(|_| self.step(Input { dt: FRAME_S, mouse: Some(mouse), ..Input::default() }, &[]));
    }

    fn command(&mut self, command: impl Into<Command>) {
        self.step(
            Input { dt: FRAME_S, mouse: Some(Mouse::default()), ..Input::default() },
            &[command.into()],
        );
    }

    /// Runs frames until another thread has done something. The limit only ends a test that has failed.
    #[track_caller]
    fn until(&mut self, has_happened: impl Fn(&Self) -> bool) {
        for _ in 0..6000 {
            if has_happened(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
            self.frames(1, Mouse::default());
        }
        panic!("it never happened. The user was told:\n{}", self.told);
    }

    fn walk_ahead(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.step(Input { dt: FRAME_S, walk: Vec2::Y, ..Input::default() }, &[]));
    }

    fn look_at(&mut self, point: Vec3, left: bool) {
        let visitor = self.walkthrough.visitor();
        let way = point - visitor.eye.translation;
        let look = Vec2::new(
            wrap_angle(yaw_of(way) - visitor.camera.yaw),
            way.y.atan2(horizontal(way).length()) - visitor.camera.pitch,
        );
        self.frames(1, Mouse { look, left, ..Mouse::default() });
    }

    fn drag(&mut self, name: &str, by: Vec3, tool: Tool) {
        self.command(ReviewCommand::TakeUp(tool));
        let bounds = self.walkthrough.world().bounds(self.object(name).unwrap());
        let top = bounds.center().with_y(bounds.maxs.y);
        self.look_at(top, false);
        self.look_at(top, true);
        self.look_at(top + by, true);
        self.frames(3, Mouse { left: true, ..Mouse::default() });
        self.frames(if tool == Tool::Drag { 90 } else { 1 }, Mouse::default());
    }

    /// With a free cursor, which may have a button down and Shift held.
    fn point_at(&mut self, point: Vec3, left: bool, extends_selection: bool) {
        let seen = self.walkthrough.visitor().eye.inverse_transform_point(point);
        let cursor = Some(seen.truncate() / -seen.z / (View::FOV_Y / 2.0).tan());
        self.frames(1, Mouse { cursor, left, extends_selection, ..Mouse::default() });
    }

    fn click(&mut self, point: Vec3) {
        [false, false, true, false].into_iter().for_each(|left| self.point_at(point, left, false));
    }

    fn pull(&mut self, from: Vec3, to: Vec3) {
        for (point, left) in
            [(from, false), (from, false), (from, true), (to, true), (to, true), (to, true), (to, false)]
        {
            self.point_at(point, left, false);
        }
    }

    fn measure(&mut self, from: Vec3, to: Vec3) {
        self.command(ReviewCommand::TakeUp(Tool::Tape));
        for end in [from, to] {
            [false, true, false].into_iter().for_each(|left| self.look_at(end, left));
        }
        self.command(ReviewCommand::TakeUp(Tool::Drag));
    }

    fn select(&mut self, name: &str) {
        let element = self.object(name).map(|object| self.walkthrough.world().scene.element_of(object));
        self.walkthrough.sim.visitors[LOCAL].selection = Vec::from_iter(element);
    }

    fn layout(&self) -> &Layout {
        self.walkthrough.editor.layout()
    }

    fn layout_path(&self) -> &Path {
        self.walkthrough.editor.path().unwrap()
    }

    fn object(&self, name: &str) -> Option<ObjectId> {
        self.walkthrough.world().scene.object_named(name)
    }

    /// The middle of a thing that is shown.
    fn at(&self, name: &str) -> Option<Vec3> {
        let (world, object) = (self.walkthrough.world(), self.object(name)?);
        world.visible_pose(object).map(|_| world.bounds(object).center())
    }

    /// Each thing that is shown, by name: its place and turn to 5 mm, and whether it is fixed.
    fn furniture(&self) -> Vec<(String, IVec3, IVec3, bool)> {
        let world = self.walkthrough.world();
        let shown = world.scene.objects().enumerate().filter_map(|(i, object)| {
            let pose = world.visible_pose(i)?;
            // The offset keeps round numbers away from where the rounding changes.
            let [at, turn] = [pose.translation, pose.rotation * Vec3::X]
                .map(|point| (point * 200.0 + 0.123).round().as_ivec3());
            Some((object.name.clone(), at, turn, world.is_fixed(i)))
        });
        let mut shown: Vec<_> = shown.collect();
        shown.sort_by(|a, b| a.0.cmp(&b.0));
        shown
    }

    #[track_caller]
    fn assert_told(&self, words: &str) {
        assert!(self.told.contains(words), "{words:?} is not in:\n{}", self.told);
    }

    #[track_caller]
    fn assert_at(&self, name: &str, expected: Vec3) {
        let found = self.at(name);
        assert!(
            found.is_some_and(|at| at.distance(expected) < 0.002),
            "{name} is at {found:?}, not {expected}"
        );
    }
}
