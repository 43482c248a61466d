//! A model that is renamed, moved or copied opens with its work, and says so.

use glam::vec3;
use serde_json::json;

use super::*;

const SLID: Vec3 = vec3(-2.0, 0.25, -2.0);

fn arranged_flat() -> Computer {
    let computer = Computer::with(&flat());
    computer.open().drag("Chair", Vec3::NEG_Z, &SLIDE);
    computer
}

fn move_file(computer: &Computer, from: &str, to: &str) {
    computer.write(to, fs::read(computer.path(from)).unwrap());
    fs::remove_file(computer.path(from)).unwrap();
}

#[test]
fn a_layout_follows_a_model_that_is_renamed_and_then_moved_and_says_so_once() {
    let computer = arranged_flat();
    for (from, to) in [(Computer::MODEL, "project/final.gltf"), ("project/final.gltf", "archive/final.gltf")]
    {
        move_file(&computer, from, to);
        let desk = computer.open_file(to);
        desk.assert_at("Chair", SLID);
        desk.assert_told("its layout has followed it");
        drop(desk);
        let desk = computer.open_file(to);
        desk.assert_at("Chair", SLID);
        assert!(!desk.told().contains("layout"), "{}", desk.told());
    }
}

#[test]
fn a_layout_follows_a_model_that_is_moved_and_exported_again() {
    let computer = arranged_flat();
    let mut export = flat();
    export.cube("Lamp", [-3.0, 0.2, 3.0], 0.4);
    fs::remove_file(computer.path(Computer::MODEL)).unwrap();
    computer.write("elsewhere/flat.gltf", export.bytes());
    computer.open_file("elsewhere/flat.gltf").assert_at("Chair", SLID);
}

#[test]
fn a_copy_of_a_model_starts_with_a_copy_of_its_layout() {
    let computer = arranged_flat();
    computer.write("copy/flat.gltf", flat().bytes());
    let mut copy = computer.open_file("copy/flat.gltf");
    copy.assert_at("Chair", SLID);
    copy.assert_told("opens with a copy of it");
    copy.drag("Chair", Vec3::NEG_Z, &SLIDE);
    drop(copy);
    computer.open().assert_at("Chair", SLID);
    computer.open_file("copy/flat.gltf").assert_at("Chair", SLID + Vec3::NEG_Z);
}

#[test]
fn a_folder_that_is_copied_to_another_computer_opens_with_the_layout_and_the_furniture_in_it() {
    let (ours, theirs) = (Computer::with(&flat()), Computer::with(&flat()));
    let mut desk = ours.open_with_layout(Computer::MODEL, "project/meeting.json");
    desk.drag("Chair", Vec3::NEG_Z, &SLIDE);
    let mut stool = Building::empty();
    stool.cube("Stool", [0.0; 3], 0.4);
    desk.run(add_file(ours.write("project/shop/stool.gltf", stool.bytes())));
    let arranged = desk.furniture();
    drop(desk);
    for file in ["project/meeting.json", "project/shop/stool.gltf"] {
        theirs.write(file, fs::read(ours.path(file)).unwrap());
    }
    drop(ours);
    let desk = theirs.open();
    desk.assert_told("meeting.json");
    assert_eq!((desk.furniture(), arranged.len()), (arranged, 5));
}

#[test]
fn a_version_1_layout_is_known_by_what_it_moves() {
    let computer = Computer::with(&flat());
    let table =
        json!({"name": "Table", "centre": [0, 0.375, -1], "size": [1, 0.75, 1], "position": [0, 0, -1]});
    let moves = json!([{"thing": table, "to": {"position": [0, 0, -3]}}]);
    let layout = json!({"roomwalk_layout": 1, "alternatives": [{"name": "Layout 1", "moves": moves}]});
    computer.write("home/layouts/old-name-0123456789abcdef.json", layout.to_string());
    let desk = computer.open();
    desk.assert_at("Table", vec3(0.0, 0.375, -3.0));
    desk.assert_told("has a layout from");
}

#[test]
fn another_building_is_not_given_the_layout_even_under_the_same_name() {
    let computer = arranged_flat();
    let mut other = Building::room(3.0);
    other.cube("Chair", [1.0, 0.25, 0.0], 0.5);
    for (file, has_first_gone) in
        [("project/shop.gltf", false), ("client/flat.gltf", false), ("new client/flat.gltf", true)]
    {
        if has_first_gone {
            move_file(&computer, Computer::MODEL, "archive/first.gltf");
        }
        computer.write(file, other.bytes());
        let desk = computer.open_file(file);
        assert!(
            desk.layout().shown().is_empty() && !desk.told().contains("layout"),
            "{file}: {}",
            desk.told()
        );
    }
    computer.open_file("archive/first.gltf").assert_at("Chair", SLID);
}
