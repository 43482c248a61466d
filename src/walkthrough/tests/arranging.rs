use glam::{Quat, Vec2, vec3};
use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::building::Building;
use crate::import::ImportOptions;
use crate::math::{horizontal, wrap_angle, yaw_of};
use crate::model::Standpoint;
use crate::sim::Tool;
use crate::sim::input::{Input, Mouse};

/// A window's work, without the window.
struct Desk {
    folder: tempfile::TempDir,
    sim: Sim,
    review: Review,
}

fn flat() -> Building {
    let mut building = Building::room(4.0);
    building.table("Table", [0.0, 0.0, -1.0], 0.5, 0.75);
    building.cube("Mug", [0.3, 0.8, -1.3], 0.1);
    for x in [-2.0, 2.0] {
        building.cube("Chair", [x, 0.25, -1.0], 0.5);
    }
    building
}

fn load(folder: &Path, building: &Building, layout: Layout) -> (Sim, Review) {
    std::fs::write(folder.join("flat.gltf"), building.bytes()).unwrap();
    let source = Source::new(&folder.join("flat.gltf"), ImportOptions::default());
    let (world, review) = Review::load(&source, layout, folder.to_owned()).unwrap();
    (Sim::new(world, Standpoint { feet: Vec3::Z * 2.0, yaw: 0.0 }).unwrap(), review)
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (sim, review) = load(folder.path(), &flat(), Layout::default());
        Self { folder, sim, review }
    }

    /// Through the layout's file, with the model as it has been exported since.
    fn come_back(&mut self, building: &Building) {
        let path = self.folder.path().join("layout.json");
        store::write(&path, &self.review.layout).unwrap();
        (self.sim, self.review) = load(self.folder.path(), building, store::read(&path).unwrap().unwrap());
    }

    fn frames(&mut self, count: usize, mouse: Mouse) {
        for _ in 0..count {
            self.sim.update(&Input { dt: 1.0 / 30.0, mouse: Some(mouse), ..Input::default() });
            self.review.follow(&self.sim);
            let missing = self.review.missing();
            if !missing.is_empty() {
                let mut stock = self.review.stock.clone();
                let scene =
                    stock.add(&self.sim.world.scene, &missing, self.folder.path(), &ImportOptions::default());
                self.review.take_additions(&mut self.sim, scene, stock);
            }
        }
    }

    fn look_at(&mut self, point: Vec3, left: bool) {
        let way = point - self.sim.eye.translation;
        let look = Vec2::new(
            wrap_angle(yaw_of(way) - self.sim.camera.yaw),
            way.y.atan2(horizontal(way).length()) - self.sim.camera.pitch,
        );
        self.frames(1, Mouse { look, left, ..Mouse::default() });
    }

    fn drag(&mut self, name: &str, by: Vec3, tool: Tool) {
        self.sim.take_up(tool);
        let bounds = self.sim.world.bounds(self.sim.world.scene.object_named(name).unwrap());
        let top = bounds.center().with_y(bounds.maxs.y);
        self.look_at(top, false);
        self.look_at(top, true);
        self.look_at(top + by, true);
        self.frames(3, Mouse { left: true, ..Mouse::default() });
        self.frames(if tool == Tool::Drag { 60 } else { 1 }, Mouse::default());
    }

    fn edit(&mut self, edit: Edit) {
        self.review.edit(edit, &mut self.sim);
        self.frames(1, Mouse::default());
    }

    fn at(&self, name: &str) -> Option<Vec3> {
        let object = self.sim.world.scene.object_named(name)?;
        self.sim.world.visible_pose(object).map(|_| self.sim.world.bounds(object).center())
    }

    /// Each thing that is there, by name, and its middle and turn to the millimetre.
    fn all(&self) -> Vec<(String, glam::IVec3, glam::IVec3)> {
        let world = &self.sim.world;
        let shown = world.scene.objects().enumerate().filter_map(|(i, object)| {
            let pose = world.visible_pose(i)?;
            let [at, turn] = [pose.translation, pose.rotation * Vec3::X]
                .map(|point| (point * 200.0 + 0.123).round().as_ivec3());
            Some((object.name.clone(), at, turn))
        });
        let mut shown: Vec<_> = shown.collect();
        shown.sort_by(|a, b| a.0.cmp(&b.0));
        shown
    }
}

#[track_caller]
fn assert_at(found: Option<Vec3>, expected: Vec3) {
    assert!(found.is_some_and(|at| at.distance(expected) < 0.002), "{found:?} is not {expected}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 30, ..ProptestConfig::default() })]

    #[test]
    fn any_work_can_be_undone_step_by_step_and_redone_and_comes_back_from_its_file(
        steps in prop::collection::vec((0..7u8, 0..3usize, -1.0f32..1.0), 7),
    ) {
        let mut desk = Desk::new();
        let mut stages = vec![(desk.review.layout.clone(), desk.all())];
        for (step, which, x) in steps {
            let name = ["Table", "Chair", "Chair (2)"][which];
            desk.sim.selected = desk.sim.world.scene.object_named(name);
            match step {
                0 if desk.at(name).is_some() => desk.drag(name, vec3(x, 0.0, -0.7), Tool::Slide),
                1 if desk.at(name).is_some() => desk.drag(name, vec3(x, 0.4, 0.0), Tool::Drag),
                2 => desk.edit(Edit::Duplicate(Subject::Selected)),
                3 => desk.edit(Edit::Hide(Subject::Selected)),
                4 => desk.edit(Edit::Reset(Subject::Selected)),
                5 => desk.edit(Edit::Branch),
                _ => desk.edit(Edit::AddViewpoint),
            }
            if stages[stages.len() - 1].0 != desk.review.layout {
                stages.push((desk.review.layout.clone(), desk.all()));
            }
        }
        for (edit, stage) in stages.iter().rev().skip(1).map(|stage| (Edit::Undo, stage)).chain(stages[1..].iter().map(|stage| (Edit::Redo, stage))) {
            desk.edit(edit);
            prop_assert_eq!(&(desk.review.layout.clone(), desk.all()), stage);
        }
        desk.come_back(&flat());
        prop_assert_eq!(&desk.all(), &stages[stages.len() - 1].1);
        prop_assert!(desk.review.remarks().is_empty());
    }
}

#[test]
fn a_table_takes_its_mug_when_it_is_slid_hidden_and_reset() {
    let mut desk = Desk::new();
    desk.drag("Table", Vec3::NEG_Z, Tool::Slide);
    assert_at(desk.at("Mug"), vec3(0.3, 0.8, -2.3));
    desk.edit(Edit::Hide(Subject::Selected));
    assert_eq!((desk.at("Table"), desk.at("Mug")), (None, None));
    assert!(desk.sim.world.spatial.is_clear(vec3(0.0, 2.0, -2.0), vec3(0.0, 0.1, -2.0), |_| true));
    desk.edit(Edit::ShowHidden);
    desk.edit(Edit::Reset(Subject::Selected));
    assert_eq!(desk.review.layout, Layout::default());
}

#[test]
fn a_layout_survives_an_export_that_reorders_adds_and_removes_and_keeps_what_no_longer_matches() {
    let mut desk = Desk::new();
    desk.drag("Table", Vec3::NEG_Z, Tool::Slide);
    desk.drag("Chair", Vec3::NEG_Z, Tool::Slide);
    desk.drag("Chair (2)", Vec3::NEG_Z * 2.0, Tool::Slide);

    // The first chair has gone, and its name to the second, which has a new origin. The table is elsewhere.
    let mut export = Building::empty();
    export.cube("Lamp", [3.0, 0.2, 3.0], 0.4);
    export.thing("Chair", [0.0; 3], &[[[-2.25, 0.0, 0.75], [-1.75, 0.5, 1.25]]])["rotation"] =
        json!(Quat::from_rotation_y(std::f32::consts::PI));
    export.cube("Cup", [0.3, 0.8, -1.3], 0.1);
    export.table("Table", [1.0, 0.0, 2.0], 0.5, 0.75);
    export.block("Floor", [-4.0, -0.2, -4.0], [4.0, 0.0, 4.0]);
    desk.come_back(&export);
    assert_at(desk.at("Chair"), vec3(2.0, 0.25, -3.0));
    assert_at(desk.at("Table"), vec3(0.0, 0.375, -2.0));
    assert_at(desk.at("Cup"), vec3(0.3, 0.8, -2.3));
    assert!(desk.review.remarks().concat().ends_with("no longer match the model: \"Chair\""));

    desk.drag("Chair", Vec3::NEG_X * 0.5, Tool::Slide);
    desk.come_back(&flat());
    assert_at(desk.at("Chair"), vec3(-2.0, 0.25, -2.0));
    assert_at(desk.at("Chair (2)"), vec3(1.5, 0.25, -3.0));
}

#[test]
fn a_model_is_added_at_true_size_where_there_is_room_and_is_kept_when_its_file_has_gone() {
    let mut desk = Desk::new();
    for (file, unit) in [("sofa.gltf", 1.0), ("sofa in mm.gltf", 1000.0)] {
        let (mut sofa, path) = (Building::empty(), desk.folder.path().join(file));
        sofa.block("Sofa", [5.0 * unit, unit, 0.0], [7.1 * unit, 1.8 * unit, 0.9 * unit]);
        std::fs::write(&path, sofa.bytes()).unwrap();
        desk.review.add_file(&desk.sim, &path);
        desk.frames(1, Mouse::default());
        let (world, added) = (&desk.sim.world, desk.sim.selected.unwrap());
        let bounds = world.bounds(added);
        assert!(
            bounds.extents().abs_diff_eq(vec3(2.1, 0.8, 0.9), 1e-4) && bounds.mins.y.abs() < 1e-4,
            "{bounds:?}"
        );
        for other in (0..added).map(|other| world.bounds(other)) {
            let overlap = other.intersection(&bounds).map_or(0.0, |overlap| overlap.extents().min_element());
            assert!(overlap < 0.005, "{bounds:?} is in {other:?}");
        }
    }
    std::fs::write(desk.folder.path().join("broken.glb"), "glTF").unwrap();
    desk.review.add_file(&desk.sim, &desk.folder.path().join("broken.glb"));
    desk.frames(1, Mouse::default());

    std::fs::remove_file(desk.folder.path().join("sofa.gltf")).unwrap();
    desk.come_back(&flat());
    assert!(desk.at("sofa").is_none() && desk.at("sofa in mm").is_some());
    assert!(
        desk.review.remarks().concat().contains("sofa.gltf")
            && desk.review.layout.shown().additions.len() == 2
    );
}

#[test]
fn alternatives_keep_their_own_arrangements() {
    let mut desk = Desk::new();
    desk.drag("Chair", Vec3::NEG_Z, Tool::Slide);
    let first = desk.all();
    desk.edit(Edit::Branch);
    desk.edit(Edit::Duplicate(Subject::Selected));
    desk.drag("Table", Vec3::NEG_Z, Tool::Slide);
    assert!(
        !desk.review.rename(&desk.sim, None, "Layout 1")
            && desk.review.rename(&desk.sim, None, "With a guest")
    );
    let second = desk.all();
    desk.edit(Edit::Flip(0));
    desk.come_back(&flat());
    assert_eq!(desk.all(), first);
    desk.edit(Edit::Flip(1));
    assert_eq!((desk.all(), &*desk.review.layout.current), (second, "With a guest"));
}

#[test]
fn a_thing_that_was_still_falling_is_not_left_in_the_air_by_undoing_the_next_step() {
    let mut desk = Desk::new();
    for (height, left) in [(0.5, false), (0.5, true), (1.8, true), (1.8, true), (1.8, false)] {
        desk.look_at(vec3(2.0, height, -1.0), left);
    }
    desk.edit(Edit::AddViewpoint);
    desk.frames(90, Mouse::default());
    desk.edit(Edit::Undo);
    assert!(
        desk.review.layout.viewpoints.is_empty() && (desk.at("Chair (2)").unwrap().y - 0.25).abs() < 0.005
    );
}
