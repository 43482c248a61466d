//! Small buildings, each with one trouble that people meet in their exports. Most are a cottage of two rooms, with
//! x from -4 to 4 and z from -3 to 3 inside, a door in the partition at x = 0, and two windows at z = 3.

use glam::Vec3;

use super::inference::flat;
use super::places::{areas, elevations};
use super::*;
use crate::model::LeafMotion;

fn trouble(name: &str) -> Imported {
    let path = format!("{}/tests/data/troubles/{name}.glb", env!("CARGO_MANIFEST_DIR"));
    from_file(Path::new(&path), &ImportOptions::default()).unwrap()
}

#[test]
fn the_plain_cottage_has_a_door_two_things_that_move_and_two_rooms() {
    let model = trouble("plain").model;
    assert_eq!((names(&model, false), names(&model, true)), (vec!["Door"], vec!["Sofa", "Table"]));
    assert_eq!((areas(&model), model.messages().count()), (vec![(0, 23.6); 2], 0));
}

#[test]
fn the_boxes_that_cut_openings_are_left_out() {
    let Imported { model, spatial, .. } = trouble("opening-boxes");
    assert_eq!(names(&model, false), ["Door"]);
    let is_opaque = |part: usize| model.materials[model.parts[part].material].is_opaque();
    assert!([-2.0, 2.0].iter().all(|&x| spatial.is_clear(vec3(x, 1.5, 0.0), vec3(x, 1.5, 9.0), is_opaque)));
    assert!(model.assumptions[0].starts_with("3 boxes"), "{:?}", model.assumptions);
}

#[test]
fn a_box_as_deep_as_its_wall_is_left_out_only_if_a_door_is_in_it() {
    let cutter = ([-0.06, 0.0, -0.45], [0.06, 2.05, 0.45]);
    let mut with_door = flat(&[]);
    with_door.block("b", cutter.0, cutter.1);
    let mut walled_up = Building::empty();
    walled_up.merged("a", &super::inference::SHELL);
    walled_up.block("b", cutter.0, cutter.1);
    let keeps_box = |building| {
        let model = model_of(building);
        model.parts.iter().any(|part| &*model.node_names[part.node] == "b")
    };
    assert_eq!([&with_door, &walled_up].map(keeps_box), [false, true]);
}

#[test]
fn a_sliding_door_slides_along_its_wall_away_from_the_corner_and_leaves_its_track() {
    let model = trouble("sliding-door").model;
    let [leaf] = model.door_leaves().collect::<Vec<_>>()[..] else { panic!("there is one door") };
    assert!(leaf.motion == LeafMotion::Slides && leaf.span.distance(Vec3::Z) < 1e-3, "{leaf:?}");
    assert_eq!(model.objects[model.object_named("Sliding door").unwrap()].parts.len(), 1);
}

#[test]
fn chinese_names_give_the_wide_door_and_the_furniture() {
    let model = trouble("chinese-names").model;
    assert_eq!(
        (names(&model, false), names(&model, true)),
        (vec!["推拉门 1800 x 2400"], vec!["三人沙发", "餐桌"])
    );
    assert!(model.door_leaves().all(|leaf| leaf.motion == LeafMotion::Slides));
}

#[test]
fn only_the_painted_part_of_a_cut_out_is_there_and_it_is_no_part_of_the_building() {
    let Imported { model, spatial, .. } = trouble("cut-outs");
    let meets = |x: f32, y: f32| !spatial.is_clear(vec3(x, y, 0.0), vec3(x, y, -1.0), |_| true);
    // The figure's body is 0.4 m wide, and its head 0.24.
    assert!(meets(-2.19, 1.2) && meets(-1.81, 1.2) && meets(-2.0, 1.75) && meets(-2.0, 0.02));
    assert!(!meets(-2.25, 1.2) && !meets(-1.75, 1.2) && !meets(-2.18, 1.7));
    assert!(model.building_bounds.extents().distance(vec3(8.4, 3.0, 6.4)) < 1e-4);
    assert!(model.rooms_bounds.extents().distance(vec3(8.4, 3.0, 6.4)) < 0.1);
}

#[test]
fn each_floor_of_a_split_level_is_on_a_plan() {
    let model = trouble("split-level").model;
    assert_eq!(elevations(&model), [0.0, 1.4]);
    assert_eq!([0.0, 0.35, 1.4].map(|floor| model.storey_at(floor)), [0, 0, 1]);
    assert!(model.start.feet.y < 0.4);
}

#[test]
fn an_attic_is_a_storey() {
    let model = trouble("attic").model;
    assert_eq!(elevations(&model), [0.0, 2.8]);
    // Its room is as wide as the roof is 1.25 m above the floor.
    assert_eq!(areas(&model), [(0, 23.6), (0, 23.6), (1, 38.4)]);
}

#[test]
fn a_solid_neighbour_holds_neither_the_start_nor_a_room() {
    let model = trouble("solid-neighbour").model;
    assert!(model.start.feet.abs().cmplt(vec3(4.0, 0.01, 3.0)).all(), "{}", model.start.feet);
    assert_eq!((elevations(&model), areas(&model)), (vec![0.0], vec![(0, 23.6); 2]));
}

#[test]
fn a_building_that_is_all_black_is_made_light_but_a_black_thing_in_one_stays_black() {
    let model = trouble("all-black").model;
    assert!(model.warnings[0].contains("every colour in it is black"));
    assert!(
        model
            .parts
            .iter()
            .all(|part| model.materials[part.material].base_colour.truncate().min_element() > 0.5)
    );

    let mut building = flat(&[]);
    let black = building.material(json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}}));
    building.block("Screen", [-4.0, 1.0, -4.0], [-3.0, 1.6, -3.95])["mesh"] = black.into();
    let model = model_of(&building);
    assert!(model.warnings.is_empty() && model.materials[1].base_colour.x == 0.0);
}

#[test]
fn a_stray_vertex_costs_only_its_own_triangles() {
    let (model, plain) = (trouble("stray-vertex").model, trouble("plain").model);
    let lost = plain.triangles - model.triangles;
    assert!(
        (1..=2).contains(&lost) && model.bounds == plain.bounds && names(&model, true) == ["Sofa", "Table"]
    );
    assert!(model.warnings[0].starts_with(&lost.to_string()) && model.warnings[0].ends_with("\"Table\""));

    for stray in [f32::INFINITY, f32::MIN] {
        let mut building = flat(&[]);
        building.triangles("Shard", &[[Vec3::ZERO, Vec3::X, Vec3::splat(stray)]], 0);
        assert!(model_of(&building).warnings[0].ends_with("\"Shard\""));
    }
}

#[test]
fn with_no_names_a_wc_a_bath_a_shower_and_an_open_door_stay_and_what_is_like_them_moves() {
    // Each stands in the corner at the least x and z, with its back to the wall along x.
    let wc = [
        [[0.4, 0.0, 0.0], [0.8, 0.8, 0.2]],
        [[0.42, 0.2, 0.2], [0.78, 0.42, 0.58]],
        [[0.5, 0.0, 0.2], [0.7, 0.42, 0.68]],
    ];
    let drawers = [[[0.4, 0.0, 0.0], [0.8, 0.42, 0.66]], [[0.55, 0.3, 0.66], [0.65, 0.32, 0.68]]];
    let open_box = |[x, y, z]: [f32; 3]| {
        let sides = [
            [0.0, 0.0, x, 0.03],
            [0.0, z - 0.03, x, z],
            [0.0, 0.03, 0.03, z - 0.03],
            [x - 0.03, 0.03, x, z - 0.03],
        ];
        let sides = sides.map(|[x0, z0, x1, z1]| [[x0, 0.1, z0], [x1, y, z1]]);
        [&[[[0.0; 3], [x, 0.1, z]]][..], &sides].concat()
    };
    let wardrobe = [open_box([1.0, 2.0, 0.6]), vec![[[0.0, 2.0, 0.0], [1.0, 2.02, 0.6]]]].concat();
    let door = [
        [[1.0, 0.0, 1.0], [1.05, 2.05, 1.1]],
        [[1.7, 0.0, 1.0], [1.75, 2.05, 1.1]],
        [[1.0, 2.05, 1.0], [1.75, 2.1, 1.1]],
        [[1.01, 0.0, 1.1], [1.05, 2.04, 1.75]],
    ];
    let cases = [
        ("WC", wc.to_vec(), false),
        ("drawers", drawers.to_vec(), true),
        ("bath", open_box([1.7, 0.55, 0.75]), false),
        ("shower", open_box([0.9, 2.0, 0.9]), false),
        ("wardrobe", wardrobe, true),
        ("open door", door.to_vec(), false),
    ];
    for (what, boxes, moves) in cases {
        let mut building = Building::room(3.0);
        building.merged("a", &boxes)["translation"] = serde_json::json!([-2.99, 0.0, -2.99]);
        assert_eq!(!names(&model_of(&building), true).is_empty(), moves, "{what}");
    }
}
