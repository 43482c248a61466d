//! The Build tool and the plan. `tests/building.rs` has what each edit makes of a building.

use glam::{Vec2, Vec3Swizzles, vec3};
use proptest::prelude::*;

use super::*;
use crate::arrange::edited_building;
use crate::document::{Direction, Origin};
use crate::ifc_file::IfcFile;
use crate::layout::tests::seeded;
use crate::layout::{Flips, OpeningKind, Operation};
use crate::model::ElementId;
use crate::remodel::Wall;
use crate::remodel::edits::Edit;
use crate::tools::{build, finishes, plan, share};

const COTTAGE: &str = "project/cottage.ifc";

/// The living room is from x = 0 to 4, the bathroom is beyond it, and both are from z = -3 to 0.
fn cottage(degrees: f64) -> (Computer, Desk) {
    let (computer, mut file) = (Computer::with(&flat()), IfcFile::new());
    file.placement = file.place(&file.placement.clone(), [0.0; 3], degrees);
    file.furnish();
    computer.write(COTTAGE, file.text());
    let at = Some(DVec3::new(2.0, 0.0, -1.0).rotate_y(degrees.to_radians()));
    let desk = Desk::open(&computer.source(COTTAGE), WalkthroughOptions { at, ..computer.options() });
    (computer, desk)
}

fn blank(computer: &Computer) -> Desk {
    let mut desk = Desk::open(&Source::new(Path::new("blank"), ImportOptions::default()), computer.options());
    desk.take_up_build();
    desk
}

impl Desk {
    fn take_up_build(&mut self) {
        self.press("build");
        self.until(|desk| desk.visit().arrangement().remodeller().is_surveyed());
    }

    fn walls(&self) -> &[Wall] {
        &edited_building(self.walkthrough.world(), self.visit().arrangement()).survey.walls
    }

    fn wall(&self, name: &str) -> Option<&Wall> {
        self.walls().iter().find(|wall| wall.name == name)
    }

    /// Each room's name, and its area in hundredths of a square metre.
    fn rooms(&self) -> Vec<(String, i32)> {
        self.walkthrough
            .world()
            .scene
            .building
            .rooms
            .iter()
            .map(|room| (room.name.clone(), (room.area() * 100.0).round() as i32))
            .collect()
    }

    fn areas(&self) -> Vec<i32> {
        self.rooms().into_iter().map(|(_, area)| area).collect()
    }

    fn build_trace(&self, key: &str) -> serde_json::Value {
        self.workbench.trace_keys(&self.walkthrough.snapshot())["build"][key].clone()
    }

    /// Clicks a point of the plan, at the height of its cut.
    fn click_in_plan(&mut self, x: f32, z: f32) {
        self.click(vec3(x, self.visitor().dollhouse.as_ref().unwrap().cuts.height, z));
    }
}

#[test]
fn a_wall_follows_the_pointer_in_the_plan_and_is_one_step_that_is_saved() {
    let (computer, mut desk) = cottage(0.0);
    desk.take_up_build();
    desk.run(plan::toggle_view());
    let grabbed = vec3(4.1, 1.5, -0.4);
    [false, false, true].into_iter().for_each(|left| desk.point_at(grabbed, left, false));
    for by in [0.2, 0.35, 0.5] {
        desk.point_at(grabbed + Vec3::X * by, true, false);
        assert!((desk.build_trace("ghost")[0].as_f64().unwrap() as f32 - 4.1 - by).abs() < 0.011);
    }
    assert_eq!(desk.areas(), [1200, 800]);
    desk.point_at(grabbed + Vec3::X * 0.5, false, false);
    desk.frames(2, Mouse::default());
    assert!(desk.areas() == [1350, 650] && desk.visitor().plan_camera().is_some());
    desk.until(|desk| desk.build_trace("readout") != serde_json::json!([]));
    assert!(desk.build_trace("readout").to_string().contains("Area: 13.5 m², from 12.0 m²"));
    desk.run(undo::undo());
    assert_eq!(desk.areas(), [1200, 800]);
    desk.run(undo::redo());
    desk.run(Action::edit("another layout", |layout| {
        layout.branch(Default::default());
        Ok(())
    }));
    assert_eq!(desk.areas(), [1200, 800]);
    desk.run(layouts::show_next());
    drop(desk);
    assert_eq!(computer.open_file(COTTAGE).areas(), [1350, 650]);
}

#[test]
fn a_door_is_widened_by_mouse_until_the_wheelchair_gets_in() {
    let (_computer, mut desk) = cottage(0.0);
    desk.take_up_build();
    desk.click(vec3(4.02, 1.0, -1.5));
    desk.click_on("Width");
    desk.type_text("700 mm\n");
    desk.until(|desk| desk.build_trace("readout").to_string().contains("no longer gets in"));
    desk.run(undo::undo());
    desk.run(undo::redo());
    (0..6).for_each(|_| desk.click_on("Width +"));
    desk.until(|desk| desk.build_trace("readout").to_string().contains("now gets in"));
}

#[test]
fn an_outside_wall_is_flagged_before_it_is_changed_and_in_the_report() {
    let (_computer, mut desk) = cottage(0.0);
    desk.take_up_build();
    desk.click(vec3(2.0, 1.5, -3.0));
    desk.click_on("Remove");
    assert!(desk.build_trace("asks") == true && desk.wall("North").is_some());
    desk.click_on("Leave it");
    desk.click_on("Remove");
    desk.click_on("Change it");
    assert!(desk.wall("North").is_none());
    let work = crate::remodel::BuildingWork::of(desk.layout().shown());
    let described = crate::remodel::describing::describe(
        desk.visit().arrangement().remodeller(),
        &work,
        desk.settings.units,
    );
    assert_eq!(
        described[0].text(),
        "Remove North. This changes an outside wall. roomwalk gives no structural advice."
    );
    for handout in [share::Handout::Ifc, share::Handout::Changes, share::Handout::Report] {
        desk.run(share::save(handout));
    }
    let saved = Vec::from_iter(
        desk.saved_documents()
            .into_iter()
            .map(|path| path.extension().unwrap().to_string_lossy().into_owned()),
    );
    assert_eq!(saved, ["bcf", "ifc", "pdf"], "{}", desk.told());
}

#[test]
fn furniture_and_paint_go_with_a_pushed_wall_and_nobody_is_left_inside_it() {
    let (_computer, mut desk) = cottage(0.0);
    desk.press("finishes");
    desk.run(finishes::set_brush(finishes::Brush {
        load: finishes::BrushLoad::Colour(Vec3::X),
        ..Default::default()
    }));
    desk.click(vec3(3.0, 1.5, -3.0));
    let (north, sofa) = (desk.wall("North").unwrap().id.clone(), desk.at("Sofa").unwrap());
    desk.take_up_build();
    desk.run(build::edit(Edit::PushWall { id: north, by: Vec3::Z * 0.5 }));
    desk.click_on("Change it");
    desk.assert_at("Sofa", sofa + Vec3::Z * 0.3);
    let world = desk.walkthrough.world();
    let veneer = world.scene.added().map(|(object, _)| world.bounds(object)).next().unwrap();
    assert!((veneer.center().z + 2.5).abs() < 0.005 && desk.visit().arrangement().unmatched().is_empty());
    desk.run(build::edit(Edit::AddWall {
        from: vec3(0.0, 0.0, -1.0),
        to: vec3(3.0, 0.0, -1.0),
        thickness: 0.1,
        height: 2.4,
    }));
    assert!((desk.visitor().feet().z + 1.0).abs() > 0.2);
}

#[test]
fn a_flat_is_traced_from_a_picture_with_snapping_and_typed_lengths() {
    let computer = Computer::with(&flat());
    let (picture, mut desk) = (computer.path("project/plan.png"), blank(&computer));
    image::RgbImage::from_pixel(400, 300, [255; 3].into()).save(&picture).unwrap();
    desk.workbench.drop_file(&computer.write("project/broken.pdf", "%PDF-1.7 and no more"));
    desk.frames(2, Mouse::default());
    desk.assert_told("broken.pdf: it is damaged");
    desk.workbench.drop_file(&picture);
    desk.frames(2, Mouse::default());
    [-4.0, 4.0].into_iter().for_each(|x| desk.click_in_plan(x, 0.0));
    desk.type_text("6 m\n");
    desk.use_interface(Vec::new());
    assert!((desk.layout().underlays[0].width - 12.0).abs() < 0.01);

    desk.click_in_plan(-3.01, -2.01);
    desk.point_at(vec3(1.0, 1.5, -1.9), false, false);
    desk.type_text("6.25\n");
    desk.use_interface(Vec::new());
    [[3.3, 2.0], [-2.95, 2.06], [-3.04, -2.05], [0.0, -1.95], [0.05, 2.05]]
        .into_iter()
        .for_each(|[x, z]| desk.click_in_plan(x, z));
    assert_eq!(
        desk.areas(),
        [(3.075 * 3.75 * 100.0f32).round() as i32, (2.825 * 3.75 * 100.0f32).round() as i32],
        "{}",
        desk.told()
    );
    desk.click_on("Door");
    desk.click_in_plan(0.0, 0.0);
    desk.click_on("Change");
    desk.click_in_plan(-1.5, 0.0);
    desk.click_on("Kitchen");
    assert!(
        desk.rooms()[1].0 == "Kitchen" && desk.walkthrough.world().scene.building.door_leaves().count() == 1
    );
}

#[test]
fn a_page_of_a_pdf_is_a_plan_to_trace() {
    let (_computer, mut desk) = cottage(0.0);
    desk.run(share::save(share::Handout::Plans(crate::outputs::drawings::DrawingFormat::Pdf)));
    let sheet = crate::formats::read_sheet(&desk.saved_documents()[0], 1).unwrap();
    let ink = sheet.picture.pixels().filter(|pixel| pixel[0] < 80).count() as f32
        / sheet.picture.pixels().len() as f32;
    assert!(sheet.pages == 1 && (0.005..0.2).contains(&ink), "{ink}");
    assert!(crate::formats::read_sheet(&desk.saved_documents()[0], 2).is_err());
}

#[test]
fn furniture_is_slid_in_the_plan_which_is_to_scale() {
    let (_computer, mut desk) = cottage(30.0);
    desk.run(plan::toggle_view());
    let (sofa, by) = (desk.at("Sofa").unwrap(), vec3(0.0, 0.0, 0.6).rotate_y(30f32.to_radians()));
    desk.pull(sofa.with_y(0.8), sofa.with_y(0.8) + by);
    assert!(desk.at("Sofa").unwrap().distance(sofa + by) < 0.02, "{:?} {}", desk.at("Sofa"), sofa + by);
    let seen = |point: Vec3| {
        Some(desk.visitor().eye.inverse_transform_point(point)).map(|own| own.xy() / -own.z).unwrap()
    };
    let [along, across] =
        [Vec3::X, Vec3::Z].map(|way| seen(sofa + way.rotate_y(30f32.to_radians())) - seen(sofa));
    assert!(
        along.normalize().abs_diff_eq(Vec2::X, 1e-3) && (along.length() / across.length() - 1.0).abs() < 1e-3
    );
}

/// Any edit that a user might try, which may well be refused.
fn random_edit(desk: &Desk, degrees: f64, seed: u64) -> Edit {
    let (mut random, survey) = (
        fastrand::Rng::with_seed(seed),
        edited_building(desk.walkthrough.world(), desk.visit().arrangement()).survey,
    );
    let [from, to] = [(); 2]
        .map(|()| vec3(6.8 * random.f32(), 0.0, -3.0 * random.f32()).rotate_y(degrees.to_radians() as f32));
    let (wall, opening) = (random.choice(&survey.walls).unwrap(), random.choice(&survey.openings));
    let (at, step) = (wall.zone.ends()[0].lerp(wall.zone.ends()[1], random.f32()), random.f32() - 0.5);
    let id = opening.map_or(ElementId::default(), |own| own.id.clone());
    match random.u8(..7) {
        0 if !wall.is_outside => Edit::Remove(wall.id.clone()),
        0 | 1 => Edit::PushWall { id: wall.id.clone(), by: wall.zone.normal() * step },
        2 => Edit::AddWall { from, to, thickness: 0.1, height: 2.45 },
        3 => Edit::AddOpening { kind: OpeningKind::Casement, at: at + Vec3::Y, width: 0.8, height: 1.0 },
        4 => Edit::AddOpening { kind: OpeningKind::Single, at, width: 0.8, height: 2.0 },
        5 => Edit::Remove(id),
        _ => Edit::ChangeOpening {
            id,
            at: None,
            width: Some(1.0 + step),
            height: None,
            flips: Flips { hinge: step < 0.0, swing: false },
        },
    }
}

/// Every room has a floor and a ceiling, and no wall in it, and each wall is solid but for its holes.
fn assert_is_sound(desk: &Desk) {
    let world = desk.walkthrough.world();
    let survey = edited_building(world, desk.visit().arrangement()).survey;
    for &[a, b, c] in world
        .scene
        .building
        .rooms
        .iter()
        .flat_map(|room| &room.floor)
        .filter(|[a, b, c]| (b - a).cross(c - a).length() > 0.1)
    {
        let point = (a + b + c) / 3.0 + Vec3::Y * 1.2;
        let meets =
            |way| world.spatial.cast_ray(point, way, 1.5, |part| world.owner(part).is_none()).is_some();
        assert!(meets(Vec3::Y) && meets(Vec3::NEG_Y), "the room is open at {point}");
        assert!(
            survey.walls.iter().all(|wall| !wall.zone.grown(Vec3::splat(-0.04)).contains(point)),
            "a wall is in the room at {point}"
        );
    }
    for wall in survey
        .walls
        .iter()
        .filter(|wall| wall.name.len() <= "Partition".len() && !wall.name.starts_with("Wall"))
    {
        for share in [0.13, 0.31, 0.5, 0.72, 0.88] {
            let (point, way) =
                (wall.zone.ends()[0].lerp(wall.zone.ends()[1], share) + Vec3::Y * 1.5, wall.zone.normal());
            let is_own = |part| world.scene.element(world.scene.part(part).element).id == wall.id;
            let is_hole = survey.openings.iter().any(|own| own.zone.contains(point));
            assert_eq!(
                world.spatial.is_clear(point - way, point + way, is_own),
                is_hole,
                "{} at {point}",
                wall.name
            );
        }
    }
}

#[test]
fn a_slab_that_is_stretched_has_plaster_only_where_it_had() {
    let (computer, mut file) = (Computer::with(&flat()), IfcFile::new());
    file.furnish();
    file.element("IFCSLAB", "Loft", [0.0, 0.0, 2.3], [4.0, 3.0, 2.34]);
    computer.write(COTTAGE, file.text());
    let mut desk = Desk::open(
        &computer.source(COTTAGE),
        WalkthroughOptions { at: Some(DVec3::new(2.0, 0.0, -1.0)), ..computer.options() },
    );
    desk.take_up_build();
    let assert_plastered_under = |desk: &Desk, end: f32| {
        let scene = &desk.walkthrough.world().scene;
        let is_loft = |&part: &usize| &*scene.element(scene.part(part).element).name == "Loft";
        let loft = (0..scene.part_count()).find(is_loft).unwrap();
        assert!((scene.part(loft).bounds.maxs.x - end).abs() < 0.01);
        for vertex in &scene.mesh_of(loft).attributes {
            let normal = scene.part(loft).transform.transform_vector3(vertex.unit_normal());
            assert!(normal.y.abs() < 0.9 || vertex.is_plastered() == (normal.y < 0.0), "{end} {normal}");
        }
    };
    assert_plastered_under(&desk, 4.0);
    let id = desk.wall("Partition").unwrap().id.clone();
    desk.run(build::edit(Edit::PushWall { id, by: Vec3::X * 0.5 }));
    assert_plastered_under(&desk, 4.5);
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_building_work_leaves_a_sound_building_reaches_a_guest_and_can_be_undone(
        degrees in -90.0f64..90.0,
        seeds in prop::collection::vec(any::<u64>(), 10),
    ) {
        let ((_host, mut desk), (_guest, mut other)) = (cottage(degrees), cottage(degrees));
        let state = |desk: &Desk| (desk.rooms(), Vec::from_iter(desk.walls().iter().map(|wall| (wall.id.clone(), wall.zone))), desk.furniture().into_iter().find(|own| own.0 == "Sofa"));
        let start = state(&desk);
        desk.visit_mut().document_mut().changes_to_share();
        for seed in seeds {
            let edit = random_edit(&desk, degrees, seed);
            desk.run(build::edit(edit).then(build::answer(true)));
            assert_is_sound(&desk);
            prop_assert!(desk.visit().arrangement().unmatched().is_empty());
        }
        for change in desk.visit_mut().document_mut().changes_to_share() {
            let sent: Vec<Operation> = serde_json::from_str(&serde_json::to_string(&change.operations).unwrap()).unwrap();
            other.visit_mut().document_mut().apply(&sent, Origin::Meeting).unwrap();
        }
        other.frames(1, Mouse::default());
        prop_assert_eq!(state(&other), state(&desk));
        prop_assert!(desk.visit().document().has_step(Direction::Undo));
        while desk.visit().document().has_step(Direction::Undo) {
            desk.run(undo::undo());
        }
        prop_assert_eq!(state(&desk), start);
    }
}
