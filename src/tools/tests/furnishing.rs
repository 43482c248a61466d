//! The furniture library.

use std::collections::BTreeSet;

use glam::{Quat, vec3};
use serde_json::json;

use super::*;
use crate::library::PIECES;

fn add(name: &str, spot: Spot) -> Action {
    adding::add(NewPiece::Library(name.into()), spot)
}

fn stance(desk: &Desk) -> Stance {
    let world = desk.walkthrough.world();
    Stance::of(world, desk.walkthrough.visitor().selected_furniture(world)[0])
}

#[test]
fn the_library_keeps_its_names_and_has_every_kind_of_room_at_true_size() {
    let names = Vec::from_iter(PIECES.iter().map(|piece| &*piece.name));
    for released in include_str!("../../../tests/data/saved/library-names.txt").lines() {
        assert!(names.contains(&released), "saved layouts may use {released:?}");
    }
    assert!(names.len() >= 40);
    let categories = BTreeSet::from_iter(PIECES.iter().map(|piece| &*piece.category));
    assert_eq!(
        Vec::from_iter(categories),
        ["Bathroom", "Bedroom", "Dining", "Kitchen", "Lamps", "Living", "Office"]
    );
    for piece in PIECES.iter() {
        assert_eq!(piece.model.lamps.len(), usize::from(piece.category == "Lamps"), "{}", piece.name);
        assert!((0.25..2.9).contains(&piece.model.bounds.extents().max_element()), "{}", piece.name);
    }
    let table = crate::library::piece("Dining table for six").unwrap().model.bounds.extents();
    assert!(table.abs_diff_eq(vec3(1.8, 0.75, 0.9), 0.002), "{table}");
}

#[test]
fn a_piece_lands_square_to_a_skewed_room_and_with_its_back_to_a_wall_that_it_is_dropped_by() {
    let (mut building, turn) = (Building::floor(8.0), Quat::from_rotation_y(23f32.to_radians()));
    for quarter in 0..4u8 {
        let turn = turn * Quat::from_rotation_y(std::f32::consts::FRAC_PI_2 * f32::from(quarter));
        let wall = building.block("Wall", [-3.6, 0.0, -0.1], [3.6, 2.6, 0.1]);
        (wall["translation"], wall["rotation"]) = (json!(turn * vec3(0.0, 1.3, -3.6)), json!(turn));
    }
    let computer = Computer::with(&building);
    let mut desk = computer.open();
    desk.run(add("Armchair", Spot::Ahead));
    assert!((stance(&desk).yaw.to_degrees() - 23.0).abs() < 0.01, "{:?}", stance(&desk));

    desk.point_at(turn * vec3(-3.3, 0.0, -2.0), false, false);
    desk.workbench.queue(add("Bookcase", Spot::UnderPointer));
    desk.step(Input::default());
    let Stance { foot, yaw, size } = stance(&desk);
    assert!((yaw.to_degrees() - 113.0).abs() < 0.01, "{}", yaw.to_degrees());
    assert!((turn.inverse() * foot).distance(vec3(-3.5 + size.y / 2.0, 0.0, -2.0)) < 0.01, "{foot}");
}

#[test]
fn a_typed_size_stretches_a_piece_where_it_stands_and_is_saved_and_undone() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.run(add("Floor lamp", Spot::Ahead));
    let (before, size) = (stance(&desk), vec3(0.7, 0.6, 2.4));
    desk.run(stance::resize(size));
    assert!(stance(&desk).size.abs_diff_eq(size, 1e-4) && stance(&desk).foot.distance(before.foot) < 1e-3);
    let bulb = desk.walkthrough.world().scene.lamps().last().unwrap().position.y;
    assert!((bulb - 1.46 * 2.4 / before.size.z).abs() < 0.01, "{bulb}");
    desk.run(stance::resize(vec3(0.0, 1.0, 1.0)));
    desk.assert_told("from 1 mm to 30 m");
    desk.run(undo::undo());
    assert!(stance(&desk).size.abs_diff_eq(before.size, 1e-4));

    desk.select("Chair");
    desk.run(stance::resize(vec3(1.0, 0.5, 0.25)));
    assert_eq!(desk.at("Chair"), None);
    desk.assert_at("Chair resized", vec3(-2.0, 0.125, -1.0));
    let furniture = desk.furniture();
    drop(desk);
    assert_eq!(computer.open().furniture(), furniture);
}

#[test]
fn a_length_is_read_as_people_type_it_and_an_absurd_one_is_refused() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.press("furniture");
    desk.run(add("Armchair", Spot::Ahead));
    let enter = |desk: &mut Desk, field: &str, text: &str| {
        desk.click_on(field);
        desk.type_text(&format!("{text}\n"));
        stance(desk)
    };
    for (text, width) in [("1,200 mm", 1.2), ("1.300 mm", 1.3), ("1 400", 1.4), ("1,5", 1.5), ("900 m", 1.5)]
    {
        assert!((enter(&mut desk, "Width", text).size.x - width).abs() < 1e-4, "{text}: {}", desk.told());
    }
    desk.assert_told("\"900 m\" was read as");
    assert!((enter(&mut desk, "X", "-1200").foot.x + 1.2).abs() < 1e-4);
    desk.assert_told("\"-1200\" was read as millimetres");
}
