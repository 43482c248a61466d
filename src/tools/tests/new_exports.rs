//! A layout goes on fitting when the model is exported again.

use std::f32::consts::PI;

use glam::{Quat, vec3};
use serde_json::json;

use super::*;
use crate::ifc_file::IfcFile;
use crate::math::Pose;

#[test]
fn a_layout_survives_an_export_that_reorders_adds_and_removes_and_keeps_what_no_longer_matches() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.drag("Table", Vec3::NEG_Z, &SLIDE);
    desk.drag("Chair", Vec3::NEG_Z, &SLIDE);
    desk.drag("Chair (2)", Vec3::NEG_Z * 2.0, &SLIDE);
    drop(desk);

    // The first chair has gone, and its name to the second, which has a new origin. The table is elsewhere.
    let mut export = Building::empty();
    export.cube("Lamp", [3.0, 0.2, 3.0], 0.4);
    export.thing("Chair", [0.0; 3], &[[[-2.25, 0.0, 0.75], [-1.75, 0.5, 1.25]]])["rotation"] =
        json!(Quat::from_rotation_y(PI));
    export.cube("Cup", [0.3, 0.8, -1.3], 0.1);
    export.table("Table", [1.0, 0.0, 2.0], 0.5, 0.75);
    export.block("Floor", [-4.0, -0.2, -4.0], [4.0, 0.0, 4.0]);
    computer.write(Computer::MODEL, export.bytes());
    let mut desk = computer.open();
    desk.assert_at("Chair", vec3(2.0, 0.25, -3.0));
    desk.assert_at("Table", vec3(0.0, 0.375, -2.0));
    desk.assert_at("Cup", vec3(0.3, 0.8, -2.3));
    desk.assert_told("no longer match the model: \"Chair\"\n");
    desk.drag("Chair", Vec3::NEG_X * 0.5, &SLIDE);
    drop(desk);

    computer.write(Computer::MODEL, flat().bytes());
    let desk = computer.open();
    desk.assert_at("Chair", vec3(-2.0, 0.25, -2.0));
    desk.assert_at("Chair (2)", vec3(1.5, 0.25, -3.0));
}

#[test]
fn all_the_work_follows_a_building_that_is_shifted_or_turned_and_comes_back_with_it() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.drag("Chair", Vec3::NEG_Z, &SLIDE);
    desk.run(adding::duplicate(Subject::Selected));
    let mut stool = Building::empty();
    stool.cube("Stool", [0.0; 3], 0.4);
    desk.run(add_file(computer.write("stool.gltf", stool.bytes())));
    desk.measure(vec3(-4.0, 2.0, 0.0), vec3(1.0, 2.0, -4.0));
    desk.run(views::keep());

    // The places of the furniture, of the measurement's ends and of the viewpoint, and a point ahead of that.
    let places = |desk: &mut Desk| -> Vec<DVec3> {
        desk.run(views::go_to(views::View::Kept(desk.layout().viewpoints[0].id.clone())));
        let furniture = ["Chair", "Chair copy", "stool", "Table"].map(|name| desk.at(name).unwrap());
        let snapshot = desk.walkthrough.snapshot();
        let (feet, yaw) = (snapshot.visitor.feet(), snapshot.visitor.camera.yaw);
        let all = furniture
            .into_iter()
            .chain(snapshot.frame.measurements(snapshot.layout)[0])
            .chain([feet, feet + Vec3::Z.rotate_y(yaw)]);
        all.map(|point| snapshot.world.scene.building.to_scene(point)).collect()
    };
    let before = places(&mut desk);
    drop(desk);
    for (offset, turn) in [
        (Vec3::X * 10.0, 0.0),
        (vec3(-30.0, 2.5, 7.0), 0.6),
        (vec3(5000.0, 0.0, 3000.0), PI),
        (Vec3::ZERO, 0.0),
    ] {
        let motion = Pose::from_parts(offset, Quat::from_rotation_y(turn));
        computer.write(
            Computer::MODEL,
            flat().under(json!({"translation": offset, "rotation": motion.rotation})).bytes(),
        );
        let mut desk = Desk::open(
            &computer.source(Computer::MODEL),
            WalkthroughOptions { at: None, ..computer.options() },
        );
        desk.assert_told("the layout has followed it");
        for (was, is) in before.iter().zip(places(&mut desk)) {
            let expected = offset.as_dvec3() + motion.rotation.as_dquat() * *was;
            assert!(is.distance(expected) < 0.003, "by {offset} and {turn}: {is} is not {expected}");
        }
        assert!(!desk.told().contains("no longer match"), "{}", desk.told());
    }
}

#[test]
fn a_version_1_layout_follows_a_shifted_building_by_its_furniture() {
    let computer = Computer::with(flat().under(json!({"translation": [10, 0, 0]})));
    let table =
        json!({"name": "Table", "centre": [0, 0.375, -1], "size": [1, 0.75, 1], "position": [0, 0, -1]});
    let moves = json!([{"thing": table, "to": {"position": [0, 0, -3]}}]);
    computer.write(
        "old.json",
        json!({"roomwalk_layout": 1, "alternatives": [{"name": "A", "moves": moves}]}).to_string(),
    );
    let desk = computer.open_with_layout(Computer::MODEL, "old.json");
    desk.assert_told("moved the building by 10.00 m");
    desk.assert_at("Table", vec3(10.0, 0.375, -3.0));
}

#[test]
fn a_building_that_has_only_grown_or_been_refurnished_has_not_moved() {
    let computer = Computer::with(&flat());
    computer.open().drag("Table", Vec3::NEG_Z, &SLIDE);
    let mut export = Building::room(4.0);
    export.block("Terrace", [4.02, -0.2, -9.0], [30.0, 0.0, 9.0]);
    export.table("Table", [1.0, 0.0, 1.0], 0.5, 0.75);
    export.cube("Mug", [1.3, 0.8, 0.7], 0.1);
    computer.write(Computer::MODEL, export.bytes());
    let desk = computer.open();
    desk.assert_at("Table", vec3(0.0, 0.375, -2.0));
    assert!(!desk.told().contains("moved the building"), "{}", desk.told());
}

#[test]
fn a_changed_file_reloads_with_the_visitor_and_the_work_in_place_and_a_broken_one_does_not() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.drag("Chair", Vec3::NEG_Z, &SLIDE);
    let eye = desk.walkthrough.visitor().eye;
    computer.write(Computer::MODEL, &flat().bytes()[..500]);
    desk.until(|desk| desk.told().contains("cannot open"));
    desk.assert_at("Chair", vec3(-2.0, 0.25, -2.0));

    let mut export = flat();
    export.cube("Chest", [-3.0, 0.3, 3.0], 0.6);
    computer.write(Computer::MODEL, export.under(json!({"translation": [10, 0, 0]})).bytes());
    desk.until(|desk| desk.at("Chest").is_some());
    desk.assert_told("is reloaded");
    desk.assert_at("Chair", vec3(8.0, 0.25, -2.0));
    let now = desk.walkthrough.visitor().eye;
    assert!(now.translation.distance(eye.translation + Vec3::X * 10.0) < 0.005, "{now:?}");
    assert!(now.rotation.abs_diff_eq(eye.rotation, 1e-4));
    desk.run(undo::undo());
    desk.assert_at("Chair", vec3(8.0, 0.25, -1.0));
}

#[test]
fn an_ifc_element_is_followed_by_its_global_id_whatever_else_has_changed() {
    let export = |chairs: [(&str, f64, f64); 2]| {
        let mut file = IfcFile::new();
        file.element("IFCSLAB", "Slab", [-4.0, -4.0, -0.2], [4.0, 4.0, 0.0]);
        for (name, x, side) in chairs {
            file.element("IFCFURNISHINGELEMENT", name, [x, 1.0, 0.0], [x + side, 1.0 + side, side]);
        }
        file.text()
    };
    let computer = Computer::with(&flat());
    computer.write("flat.ifc", export([("Chair", -2.0, 0.5), ("Stool", 2.0, 0.5)]));
    let mut desk = computer.open_file("flat.ifc");
    desk.select("Chair");
    desk.run(edits::hide(Subject::Selected));
    drop(desk);
    // The second has taken the first one's name, place and size.
    computer.write("flat.ifc", export([("Armchair", 1.0, 0.9), ("Chair", -2.0, 0.5)]));
    let desk = computer.open_file("flat.ifc");
    assert!(desk.object("Armchair").is_some() && desk.at("Armchair").is_none() && desk.at("Chair").is_some());
}
