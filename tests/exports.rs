//! The faults that real exports have. Most files in `data/exports` are one cottage, written with one such fault.

mod support;

use std::path::PathBuf;

use glam::{Vec3, vec3};
use serde_json::{Value, json};
use support::pictures::shot_of_file;
use support::{command, run};

fn file(name: &str) -> PathBuf {
    support::data().join("exports").join(name)
}

fn ask(words: &str, name: &str) -> Value {
    run(command(words).arg(file(name))).done().json()
}

/// `words` end with the flag that takes the file of points.
fn ask_of_points(words: &str, name: &str, points: Value) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("points.json");
    std::fs::write(&path, json!({"points": points}).to_string()).unwrap();
    run(command(words).arg(&path).arg(file(name))).json()
}

fn list<'a>(answer: &'a Value, key: &str) -> &'a [Value] {
    answer[key].as_array().unwrap()
}

fn named<'a>(answer: &'a Value, name: &str) -> &'a Value {
    list(answer, "elements").iter().find(|element| element["name"] == name).unwrap()
}

fn corners(of: &Value) -> [Vec3; 2] {
    ["min", "max"].map(|corner| serde_json::from_value(of["bounds"][corner].clone()).unwrap())
}

#[track_caller]
fn assert_rooms(name: &str, expected: [(&str, f64); 2]) {
    let answer = ask("elements", name);
    let rooms = list(&answer, "rooms");
    let is_there = |(name, area): &(&str, f64)| {
        rooms
            .iter()
            .any(|room| room["name"] == *name && (room["area_m2"].as_f64().unwrap() - area).abs() < 0.02)
    };
    assert!(rooms.len() == 2 && expected.iter().all(is_there), "{name}: {rooms:?}");
}

fn is_passable(name: &str, flags: &str) -> bool {
    ask_of_points(&format!("walk {flags} --route"), name, json!([[2.5, 0, -2.5], [6, 0, -2.5]]))["reached"]
        == 2
}

/// The daylight factor in the middle of the living room.
fn daylight(name: &str) -> f64 {
    ask_of_points("daylight --points", name, json!([[3.0, 0.85, -2.5]]))["daylight_factor"][0]
        .as_f64()
        .unwrap()
}

/// The shares of the living room's north wall that are red and blue.
fn colours_of_wall(name: &str) -> [f32; 2] {
    let picture =
        shot_of_file(file(name), "png", "--size 160x90 --fov 30 --eye 2.1,1.3,-1.8 --target 2.1,1.3,-4.8");
    [[0, 2], [2, 0]].map(|[own, other]| {
        let count = picture.pixels().filter(|pixel| pixel[own] > 1.6 * pixel[1].max(pixel[other])).count();
        count as f32 / picture.pixels().len() as f32
    })
}

fn says(name: &str, words: &str) -> bool {
    ask("info --json", name)["assumptions"].to_string().contains(words)
}

#[test]
fn what_an_element_is_outranks_its_style() {
    let plain = daylight("plain.ifc");
    assert!((1.3..1.7).contains(&plain), "{plain}");
    assert!((daylight("air-layer.ifc") - plain).abs() < 0.1);
    assert!((0.5..3.0).contains(&daylight("block-windows.ifc")) && says("block-windows.ifc", "glass"));
}

#[test]
fn another_trade_is_placed_by_its_map_conversion_and_its_unit() {
    for name in ["two-origins", "two-units"] {
        let outcome = run(command("elements --with")
            .arg(file(&format!("{name}.other.ifc")))
            .arg(file(&format!("{name}.ifc"))));
        let answer = outcome.json();
        let [column, floor] =
            ["Column", "Floor"].map(|name| corners(named(&answer, name)).iter().sum::<Vec3>() / 2.0);
        assert!((column - floor).distance(vec3(-1.0, 1.4, -1.5)) < 0.02, "{name}: {}", column - floor);
        assert!(!outcome.log.contains("warning"), "{}", outcome.log);
    }
}

#[test]
fn a_trade_that_still_lands_far_away_gets_a_warning() {
    let log =
        run(command("elements --with").arg(file("two-origins.other.ifc")).arg(file("plain.ifc"))).done().log;
    assert!(log.contains("warning") && log.contains("two-origins.other.ifc"), "{log}");
}

#[test]
fn a_camera_on_the_map_is_read_into_the_building_and_gets_a_warning_in_one_that_is_on_no_map() {
    let folder = tempfile::tempdir().unwrap();
    let read = |model: &str| {
        let layout = folder.path().join(model).with_extension("json");
        run(command("notes --read").arg(file("map-notes.bcf")).arg("--layout").arg(layout).arg(file(model)))
            .done()
    };
    let outcome = read("map-notes.ifc");
    let [eye, direction]: [Vec3; 2] = ["eye", "direction"]
        .map(|key| serde_json::from_value(outcome.json()["notes"][0][key].take()).unwrap());
    assert!(eye.distance(vec3(2.0, 1.6, -2.5)) < 0.01 && direction.x > 0.999, "{eye} {direction}");
    assert!(!outcome.log.contains("km away") && read("plain.ifc").log.contains("km away"));
}

#[test]
fn a_door_is_one_leaf_however_the_file_parts_or_nests_it() {
    for name in ["plain", "mixed-case", "curtain-door", "door-in-pieces", "door-of-parts", "wall-of-parts"] {
        let name = &format!("{name}.ifc");
        assert!(is_passable(name, "") && list(&ask("info --json", name), "doors").len() == 2, "{name}");
    }
    let answer = ask("elements", "curtain-door.ifc");
    assert!(list(&answer, "elements").iter().all(|element| element["storey"] == "Ground"));
}

#[test]
fn what_is_to_be_demolished_is_out_of_the_way_until_it_is_asked_for() {
    assert!(is_passable("demolished.ifc", "") && says("demolished.ifc", "demolished"));
    assert!(!is_passable("demolished.ifc", "--demolished"));
    let answer = ask("elements", "demolished.ifc");
    assert_eq!(list(&answer, "elements").iter().filter(|element| element["demolished"] == true).count(), 1);
}

#[test]
fn rooms_are_what_people_stand_in() {
    for name in ["plain.ifc", "mixed-case.ifc", "gross-area.ifc", "flat-space.ifc"] {
        assert_rooms(name, [("Living", 17.48), ("Bedroom", 17.02)]);
    }
    assert_rooms("odd-spaces.ifc", [("Living", 16.48), ("Bedroom", 17.02)]);
    assert_rooms("space-complex.ifc", [("Kitchen", 26.32), ("Living", 26.32)]);
}

#[test]
fn only_a_level_with_a_floor_gets_a_sheet() {
    let folder = tempfile::tempdir().unwrap();
    for (name, floors) in
        [("datum-levels.ifc", &[0.0][..]), ("twin-levels.ifc", &[0.0]), ("raised-site.ifc", &[165.0, 167.8])]
    {
        let answer =
            run(command("plan -o").arg(folder.path().join("plan.svg")).arg(file(name))).done().json();
        let found = list(&answer, "storeys");
        let is_near = |(found, floor): (&Value, &f64)| (found.as_f64().unwrap() - floor).abs() < 0.1;
        assert!(found.len() == floors.len() && found.iter().zip(floors).all(is_near), "{name}: {found:?}");
    }
}

#[test]
fn a_site_just_south_and_west_of_zero_keeps_its_signs() {
    let site = ask("info --json", "southern.ifc")["site"].take();
    assert_eq!([&site["latitude"], &site["longitude"]], [-0.5, -0.75]);
}

#[test]
fn an_ifc_texture_and_a_colour_for_each_face_are_drawn() {
    for name in ["textured.ifc", "face-colours.ifc"] {
        let shares = colours_of_wall(name);
        assert!(shares.iter().all(|&share| share > 0.25), "{name}: {shares:?}");
    }
}

#[test]
fn an_obj_opens_with_its_materials_as_programs_really_write_them() {
    for name in ["tr-one.obj", "spaced-library.obj", "mixed-faces.obj"] {
        assert!(colours_of_wall(name)[0] > 0.9, "{name}");
    }
    assert!((0.5..10.0).contains(&daylight("tr-glass.obj")));
}

#[test]
fn units_are_read_in_small_letters_through_other_units_and_on_a_property() {
    assert_eq!(ask("info --json", "lower-case.ifc")["bounds"], ask("info --json", "plain.ifc")["bounds"]);
    assert!((ask("info --json", "unit-of-units.ifc")["scale"].as_f64().unwrap() - 0.3048).abs() < 1e-9);
    let answer = ask("elements", "property-unit.ifc");
    let mut sets =
        list(&answer, "elements").iter().flat_map(|own| own["properties"].as_object().unwrap().values());
    assert!((sets.find_map(|set| set["Gap"].as_f64()).unwrap() - 0.012).abs() < 1e-9);
}

#[test]
fn the_child_of_a_hidden_group_is_hidden() {
    let answer = ask("elements", "hidden-group.fbx");
    assert_eq!(Vec::from_iter(list(&answer, "elements").iter().map(|element| &element["name"])), ["Shown"]);
}
