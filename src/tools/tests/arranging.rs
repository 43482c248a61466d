//! Moving, copying, adding and hiding furniture.

use std::sync::Arc;

use glam::vec3;
use serde_json::json;

use super::*;
use crate::layout::{Addition, Entry};

#[test]
fn a_table_takes_its_mug_when_it_is_slid_hidden_and_reset() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.drag("Table", Vec3::NEG_Z, &SLIDE);
    desk.assert_at("Mug", vec3(0.3, 0.8, -2.3));
    desk.run(edits::hide(Subject::Selected));
    assert_eq!((desk.at("Table"), desk.at("Mug")), (None, None));
    assert!(desk.walkthrough.world().spatial.is_clear(vec3(0.0, 2.0, -2.0), vec3(0.0, 0.1, -2.0), |_| true));
    desk.run(edits::show_hidden());
    desk.run(edits::reset(Subject::Selected));
    assert_eq!(desk.layout().alternatives, Layout::default().alternatives);
}

#[test]
fn a_model_is_added_at_true_size_where_there_is_room_and_is_kept_when_its_file_has_gone() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    for (file, unit) in [("sofa.gltf", 1.0), ("sofa in mm.gltf", 1000.0)] {
        let mut sofa = Building::empty();
        sofa.block("Sofa", [5.0 * unit, unit, 0.0], [7.1 * unit, 1.8 * unit, 0.9 * unit]);
        desk.run(add_file(computer.write(file, sofa.bytes())));
        let (world, added) = (
            desk.walkthrough.world(),
            desk.walkthrough.visitor().selected_furniture(desk.walkthrough.world())[0],
        );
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
    desk.run(add_file(computer.write("broken.glb", "glTF")));
    desk.assert_told("broken.glb");
    drop(desk);

    fs::remove_file(computer.path("sofa.gltf")).unwrap();
    let desk = computer.open();
    assert!(desk.at("sofa").is_none() && desk.at("sofa in mm").is_some());
    desk.assert_told("sofa.gltf");
    assert_eq!(desk.layout().shown().additions.len(), 2);
}

#[test]
fn a_duplicate_is_in_the_same_frame_and_shares_the_building_its_meshes_and_the_light() {
    let computer = Computer::with(&flat());
    let mut options = computer.options();
    options.opening.is_drawn = true;
    let mut desk = Desk::open(&computer.source(Computer::MODEL), options);
    desk.walkthrough.render_scene(&Input::default());
    desk.walkthrough.wait_for_light().unwrap();
    desk.walkthrough.render_scene(&Input::default());
    let building = desk.walkthrough.world().scene.building.clone();
    for copies in 1..=2 {
        desk.select("Chair");
        desk.workbench.queue(adding::duplicate(Subject::Selected));
        desk.workbench.frame(&Input::default(), &[], std::time::Instant::now());
        let (models, snapshot) =
            (desk.walkthrough.render_scene(&Input::default()).models, desk.walkthrough.snapshot());
        assert!(snapshot.lighting.unwrap().has_light() && snapshot.loading.is_none());
        assert!(Arc::ptr_eq(&models[0].model, &building));
        assert!(
            Arc::ptr_eq(&models[copies].model, &models[1].model) && models[copies].objects[0].opacity == 1.0
        );
        assert!(building.meshes.iter().any(|mesh| Arc::ptr_eq(mesh, &models[copies].model.meshes[0])));
    }
}

#[test]
fn past_the_limit_nothing_is_added_and_all_that_is_shown_is_saved() {
    let computer = Computer::with(&flat());
    let mug = json!({"name": "Mug", "centre": [0.3, 0.8, -1.3], "size": [0.1, 0.1, 0.1], "position": [0.3, 0.8, -1.3]});
    let mugs = (1..Addition::MOST).map(|i| {
        let position = [-3.5 + 0.15 * (i % 25) as f64, 0.05 + 0.1 * (i / 25) as f64, -3.8];
        json!({"name": format!("Mug {i}"), "id": i, "from": {"copy_of": mug}, "to": {"position": position}})
    });
    let layout =
        json!({"roomwalk_layout": 1, "alternatives": [{"name": "Full", "additions": Vec::from_iter(mugs)}]});
    computer.write("full.json", layout.to_string());
    let mut desk = computer.open_with_layout(Computer::MODEL, "full.json");
    for name in ["Chair", "Table"] {
        desk.select(name);
        desk.run(adding::duplicate(Subject::Selected));
    }
    desk.run(add_file(computer.write("sofa.gltf", flat().bytes())));
    assert_eq!(desk.told().matches("at most 20000").count(), 2, "{}", desk.told());
    let shown = desk.furniture();
    assert_eq!((shown.len(), desk.at("Table copy")), (4 + Addition::MOST, None));
    drop(desk);
    assert_eq!(computer.open_with_layout(Computer::MODEL, "full.json").furniture(), shown);
}

#[test]
fn alternatives_keep_their_own_arrangements() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.drag("Chair", Vec3::NEG_Z, &SLIDE);
    let first = desk.furniture();
    desk.run(layouts::copy());
    desk.run(adding::duplicate(Subject::Selected));
    desk.drag("Table", Vec3::NEG_Z, &SLIDE);
    desk.rename(layouts::rename(desk.layout().current.clone(), ""), "Layout 1");
    desk.assert_told("Another layout is called");
    desk.rename(layouts::rename(desk.layout().current.clone(), ""), "With a guest");
    let second = desk.furniture();
    desk.run(layouts::show_next());
    drop(desk);

    let mut desk = computer.open();
    assert_eq!(desk.furniture(), first);
    desk.run(layouts::show(desk.layout().alternatives[1].id.clone()));
    assert_eq!((desk.furniture(), &*desk.layout().shown().name), (second, "With a guest"));
}

#[test]
fn a_thing_that_was_still_falling_is_not_left_in_the_air_by_undoing_the_next_step() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    for (height, left) in [(0.5, false), (0.5, true), (1.8, true), (1.8, true), (1.8, false)] {
        desk.look_at(vec3(2.0, height, -1.0), left);
    }
    desk.run(views::keep());
    desk.frames(90, Mouse::default());
    desk.run(undo::undo());
    assert!(desk.layout().viewpoints.is_empty() && (desk.at("Chair (2)").unwrap().y - 0.25).abs() < 0.005);
}

#[test]
fn a_fixed_thing_can_be_made_movable_and_fixed_again_and_stays_so() {
    let mut building = flat();
    building.cube("Chest", [-1.5, 0.3, 0.5], 0.6)["extras"] = json!({"movable": false});
    let computer = Computer::with(&building);
    let is_picked = |desk: &mut Desk| {
        desk.look_at(vec3(-1.5, 0.6, 0.5), false);
        desk.walkthrough.visitor().main_dragger().hovered().is_some()
    };
    let mut desk = computer.open();
    for was_movable in [false, true, false] {
        assert_eq!(is_picked(&mut desk), was_movable);
        desk.run(edits::toggle_movable());
    }
    drop(desk);
    assert!(is_picked(&mut computer.open()));
}
