//! Someone at a desk, with all of the interactive program but its window and its renderer.

use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};

use egui::{Event, Key, Modifiers, PointerButton, RawInput, Rect, pos2};
use glam::Vec2;

use super::*;
use crate::math::{horizontal, wrap_angle, yaw_of};
use crate::model::ObjectId;
use crate::platform::Press;
use crate::render_scene::View;
use crate::settings::{ControlId, SettingsFile};
use crate::ui::{UiSurfaces, Workbench, Workspace, naming};

const FRAME_S: f32 = 1.0 / 30.0;

pub struct Desk {
    pub workbench: Workbench,
    /// The interface is drawn only for a test that uses it.
    surfaces: Option<UiSurfaces>,
    /// The folder of the settings and the documents.
    home: tempfile::TempDir,
}

impl Deref for Desk {
    type Target = Workspace;

    fn deref(&self) -> &Workspace {
        &self.workbench.workspace
    }
}

impl DerefMut for Desk {
    fn deref_mut(&mut self) -> &mut Workspace {
        &mut self.workbench.workspace
    }
}

impl Desk {
    pub fn with(walkthrough: Walkthrough) -> Self {
        let home = tempfile::tempdir().unwrap();
        let settings = SettingsFile::open(&home.path().join("settings.json"));
        let mut workspace = Workspace::new(walkthrough, settings, home.path().join("documents"));
        workspace.stated_name = Some("Reviewer".into());
        Self { workbench: Workbench::new(crate::tools::all(), workspace), surfaces: None, home }
    }

    pub fn open(source: &Source, options: WalkthroughOptions) -> Self {
        let mut desk = Self::with(Walkthrough::open(source, options).unwrap());
        desk.frames(1, Mouse::default());
        desk
    }

    /// Runs one frame, and then waits for whatever that has begun to load or to save.
    pub fn step_at(&mut self, input: &Input, presses: &[Press], now: Instant) {
        self.workbench.frame(input, presses, now);
        let ended = self.jobs.finish_all(false);
        ended.iter().for_each(|action| self.workbench.run(action));
        if self.walkthrough.snapshot().loading.is_some() || !ended.is_empty() {
            self.walkthrough.finish_loading().unwrap();
            self.step_at(&Input { dt: 0.0, ..input.clone() }, &[], now);
        }
    }

    pub fn step(&mut self, input: Input) {
        self.step_at(&input, &[], Instant::now());
    }

    pub fn frames(&mut self, count: usize, mouse: Mouse) {
        (0..count).for_each(|_| self.step(Input { dt: FRAME_S, mouse: Some(mouse), ..Input::default() }));
    }

    pub fn run(&mut self, action: Action) {
        self.workbench.queue(action);
        self.frames(1, Mouse::default());
    }

    pub fn press(&mut self, control: ControlId) {
        self.step_at(&Input { dt: FRAME_S, ..Input::default() }, &[Press::Control(control)], Instant::now());
    }

    /// Asks for a new name, and gives it.
    pub fn rename(&mut self, ask: Action, name: &str) {
        self.run(ask.then(naming::enter(name.into())).then(Action::close_menu()));
    }

    /// Draws the window's interface with some input, and returns where its buttons and fields are.
    pub fn paint(&mut self, events: Vec<Event>) -> Vec<(String, Vec3)> {
        let surfaces = self.surfaces.get_or_insert_with(UiSurfaces::new);
        let size = pos2(1600.0, 900.0) / surfaces.screen.context().zoom_factor();
        // Frames are long, so that two clicks are no double click.
        let input = RawInput {
            predicted_dt: 0.1,
            screen_rect: Some(Rect::from_min_max(pos2(0.0, 0.0), size)),
            events,
            ..RawInput::default()
        };
        surfaces.paint(&mut self.workbench, &Input::default(), input).buttons
    }

    /// Runs a frame in which the interface is drawn too.
    pub fn use_interface(&mut self, events: Vec<Event>) {
        self.paint(events);
        self.step(Input::default());
    }

    /// Every label of a button or a field that is shown.
    pub fn labels(&mut self) -> Vec<String> {
        (0..2).for_each(|_| self.use_interface(Vec::new()));
        self.paint(Vec::new()).into_iter().map(|(label, _)| label).collect()
    }

    /// Clicks each in turn, once other threads have made it appear.
    #[track_caller]
    pub fn choose(&mut self, labels: &[&str]) {
        for label in labels {
            let has_come = (0..3000).any(|_| {
                std::thread::sleep(Duration::from_millis(10));
                self.labels().iter().any(|own| own == label)
            });
            assert!(has_come, "no {label:?} in {:?}", self.labels());
            self.click_on(label);
        }
    }

    #[track_caller]
    pub fn click_on(&mut self, label: &str) {
        (0..2).for_each(|_| self.use_interface(Vec::new()));
        let buttons = self.paint(Vec::new());
        let Some((_, at)) = buttons.iter().find(|(known, _)| known == label) else {
            panic!("no {label:?} in {buttons:?}")
        };
        let scale = self.surfaces.as_ref().unwrap().screen.context().pixels_per_point();
        let (pos, modifiers) = (pos2(at.x, at.y) / scale, Modifiers::NONE);
        self.use_interface(vec![Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            self.use_interface(vec![Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers,
            }]);
        }
        self.use_interface(Vec::new());
    }

    /// Types in whichever field has the keyboard. A line's end is the Enter key.
    pub fn type_text(&mut self, text: &str) {
        (0..2).for_each(|_| self.use_interface(Vec::new()));
        self.use_interface(vec![Event::Text(text.trim_end().into())]);
        for pressed in [true, false].into_iter().filter(|_| text.ends_with('\n')) {
            let modifiers = Modifiers::NONE;
            self.use_interface(vec![Event::Key {
                key: Key::Enter,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            }]);
        }
    }

    pub fn has_keyboard_in_a_field(&self) -> bool {
        let has_focus = self.surfaces.as_ref().is_some_and(|surfaces| surfaces.has_focus(false));
        self.workbench.keyboard_mode(has_focus) == crate::platform::desktop::KeyboardMode::Interface
    }

    pub fn pin_note(&mut self, at: Vec3) {
        self.run(Action::open(&notes::LIST).then(Action::take_up(&notes::PIN)));
        self.click(at);
    }

    /// Whether the program has been told to end since the last call.
    pub fn has_quit(&mut self) -> bool {
        self.window.requests.drain(..).any(|request| matches!(request, crate::ui::WindowRequest::Quit))
    }

    /// All that the user has been told, a line each.
    pub fn told(&self) -> &str {
        &self.interface.told
    }

    /// The files that have been saved among the user's documents.
    pub fn saved_documents(&self) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(self.home.path().join("documents"))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        entries.map(|entry| entry.into_path()).filter(|path| path.is_file()).collect()
    }

    pub fn newest_document(&self) -> PathBuf {
        // Of two that were saved in one tick of the clock, the later has a number after its name.
        let age = |path: &PathBuf| {
            (path.metadata().unwrap().modified().unwrap(), path.as_os_str().len(), path.clone())
        };
        self.saved_documents().into_iter().max_by_key(age).unwrap()
    }

    /// Runs frames until another thread has done something. The limit only ends a test that has failed.
    #[track_caller]
    pub fn until(&mut self, has_happened: impl Fn(&Self) -> bool) {
        for _ in 0..3000 {
            if has_happened(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
            self.frames(1, Mouse::default());
        }
        panic!("it never happened. The user was told:\n{}", self.told());
    }

    pub fn walk_ahead(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.step(Input { dt: FRAME_S, walk: Vec2::Y, ..Input::default() }));
    }

    pub fn look_at(&mut self, point: Vec3, left: bool) {
        let visitor = self.walkthrough.visitor();
        let way = point - visitor.eye.translation;
        let look = Vec2::new(
            wrap_angle(yaw_of(way) - visitor.camera.yaw),
            way.y.atan2(horizontal(way).length()) - visitor.camera.pitch,
        );
        self.frames(1, Mouse { look, left, ..Mouse::default() });
    }

    pub fn drag(&mut self, name: &str, by: Vec3, pointer: &'static PointerTool) {
        self.run(Action::take_up(pointer));
        let bounds = self.walkthrough.world().bounds(self.object(name).unwrap());
        let top = bounds.center().with_y(bounds.maxs.y);
        self.look_at(top, false);
        self.look_at(top, true);
        self.look_at(top + by, true);
        self.frames(3, Mouse { left: true, ..Mouse::default() });
        self.frames(if *pointer == PointerTool::DRAG { 90 } else { 1 }, Mouse::default());
    }

    /// With a free cursor, which may have a button down and Shift held.
    pub fn point_at(&mut self, point: Vec3, left: bool, extends_selection: bool) {
        let seen = self.walkthrough.visitor().eye.inverse_transform_point(point);
        let cursor = Some(seen.truncate() / -seen.z / (self.visitor().fov_y(View::FOV_Y) / 2.0).tan());
        self.frames(1, Mouse { cursor, left, extends_selection, ..Mouse::default() });
    }

    pub fn click(&mut self, point: Vec3) {
        [false, false, true, false].into_iter().for_each(|left| self.point_at(point, left, false));
    }

    pub fn pull(&mut self, from: Vec3, to: Vec3) {
        for (point, left) in
            [(from, false), (from, false), (from, true), (to, true), (to, true), (to, true), (to, false)]
        {
            self.point_at(point, left, false);
        }
    }

    pub fn measure(&mut self, from: Vec3, to: Vec3) {
        self.run(Action::take_up(&TAPE));
        for end in [from, to] {
            [false, true, false].into_iter().for_each(|left| self.look_at(end, left));
        }
        self.run(Action::take_up(&PointerTool::DRAG));
    }

    pub fn select(&mut self, name: &str) {
        let element = self.object(name).map(|object| self.walkthrough.world().scene.element_of(object));
        self.visitor_mut().selection = Vec::from_iter(element);
    }

    pub fn layout_path(&self) -> &Path {
        self.visit().document().path().unwrap()
    }

    pub fn object(&self, name: &str) -> Option<ObjectId> {
        self.walkthrough.world().scene.object_named(name)
    }

    /// The middle of a thing that is shown.
    pub fn at(&self, name: &str) -> Option<Vec3> {
        let (world, object) = (self.walkthrough.world(), self.object(name)?);
        world.visible_pose(object).map(|_| world.bounds(object).center())
    }

    /// Each thing that is shown, by name: its place and turn to 5 mm, and whether it is fixed.
    pub fn furniture(&self) -> Vec<(String, IVec3, IVec3, bool)> {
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
    pub fn assert_told(&self, words: &str) {
        assert!(self.told().contains(words), "{words:?} is not in:\n{}", self.told());
    }

    #[track_caller]
    pub fn assert_at(&self, name: &str, expected: Vec3) {
        let found = self.at(name);
        assert!(
            found.is_some_and(|at| at.distance(expected) < 0.002),
            "{name} is at {found:?}, not {expected}"
        );
    }
}
