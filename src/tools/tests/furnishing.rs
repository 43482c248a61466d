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
    let names = Vec::from_iter(PIECES.iter().map(|piece| piece.name));
    for released in include_str!("../../../tests/data/saved/library-names.txt").lines() {
        assert!(names.contains(&released), "saved layouts may use {released:?}");
    }
    assert!(names.len() >= 150 && BTreeSet::from_iter(&names).len() == names.len());
    for piece in PIECES.iter() {
        let (model, name) = (piece.model(None, None), piece.name);
        assert!(piece.category != "Lamps" || !model.lamps.is_empty(), "{name} gives no light");
        assert!(model.lamps.iter().all(|lamp| lamp.waits_for_dusk), "{name}");
        let most = if piece.category == "Outdoors" { 14.0 } else { 3.3 };
        assert!((0.08..most).contains(&piece.size().max_element()), "{name}");
        assert!(model.bounds.extents().abs_diff_eq(piece.size(), 0.002), "{name}");
    }
    let table = crate::library::piece("Dining table for six").unwrap().size();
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
    assert!((turn.inverse() * foot).distance(vec3(-3.483 + size.y / 2.0, 0.0, -2.0)) < 0.01, "{foot}");
}

/// Drops a piece from the library on whatever is at a point.
fn drop_at(desk: &mut Desk, name: &str, point: Vec3) -> Stance {
    desk.look_at(point, false);
    desk.point_at(point, false, false);
    desk.workbench.queue(add(name, Spot::UnderPointer));
    desk.step(Input::default());
    assert!(desk.object(name).is_some(), "{name}: {}", desk.told());
    stance(desk)
}

#[test]
fn a_dropped_piece_goes_to_the_nearest_clear_place_of_its_own_kind() {
    let computer = Computer::with(&flat());
    let (mut desk, wall) = (computer.open(), -4.0);
    let gap = |own: Stance| own.foot.x - own.size.y / 2.0 - wall;

    let wardrobe = drop_at(&mut desk, "Wardrobe", vec3(wall, 1.0, -3.9));
    assert!(wardrobe.foot.y.abs() < 0.005 && wardrobe.foot.z - wardrobe.size.y / 2.0 > wall, "{wardrobe:?}");
    let basin = drop_at(&mut desk, "Pedestal basin", vec3(wall + 0.9, 0.0, 2.5));
    assert!((0.0..0.03).contains(&gap(basin)), "{basin:?}");
    let picture = drop_at(&mut desk, "Picture of hills", vec3(wall, 1.6, 1.2));
    assert!(
        gap(picture) < 0.005 && (picture.foot.y + picture.size.z / 2.0 - 1.6).abs() < 0.05,
        "{picture:?}"
    );

    let first = drop_at(&mut desk, "Base cupboard", vec3(wall + 0.3, 0.0, -0.2));
    let second = drop_at(&mut desk, "Drawer unit", vec3(wall + 0.3, 0.0, 0.65));
    let apart = second.foot.z - first.foot.z - (first.size.x + second.size.x) / 2.0;
    assert!(apart.abs() < 0.005 && (gap(first) - gap(second)).abs() < 0.02, "{first:?} {second:?}");

    let lamp = drop_at(&mut desk, "Table lamp", vec3(-0.2, 0.75, -0.8));
    assert!((lamp.foot.y - 0.75).abs() < 0.01, "{lamp:?}");
    let pendant = drop_at(&mut desk, "Dome pendant", vec3(1.0, 0.0, 0.5));
    assert!((pendant.foot.y + pendant.size.z - 2.6).abs() < 0.01, "{pendant:?}");

    let bed = drop_at(&mut desk, "Double bed", vec3(1.5, 0.0, -3.0));
    let table = drop_at(&mut desk, "Bedside table", bed.foot + vec3(0.3, 0.5, 0.0));
    assert!(table.foot.y.abs() < 0.005, "{table:?} stands on the mattress");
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
