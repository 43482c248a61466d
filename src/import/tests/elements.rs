//! Elements: what they are made of, what is said of them, and how long their ids last.

use std::collections::BTreeSet;

use super::inference::flat;
use super::*;
use crate::math::BoundingVolume;
use crate::model::{Element, Guessed, Role};

/// Two storeys, with names that say little, and some of them repeated.
fn house() -> Building {
    let mut building = Building::empty();
    for (name, y) in [("Deck", 0.0), ("Upper deck", 3.0), ("Roof", 6.0)] {
        building.block(name, [-4.0, y - 0.2, -4.0], [4.0, y, 4.0]);
    }
    for y in [0.0, 3.0] {
        for side in [-4.0, 3.8] {
            building.block("Side", [side, y, -4.0], [side + 0.2, y + 2.8, 4.0]);
            building.block("", [-3.8, y, side], [3.8, y + 2.8, side + 0.2]);
        }
        building.block("Chair", [1.0, y, 1.0], [1.45, y + 0.9, 1.45]);
    }
    building.block("Post", [-2.0, 0.0, -2.0], [-1.7, 2.8, -1.7]);
    building.block("Pendant", [0.0, 2.5, 0.0], [0.2, 2.8, 0.2]);
    building.table("added-1", [-1.0, 3.0, 2.0], 0.5, 0.75)["extras"]["Fire rating"] = "EI 30".into();
    building
}

fn named<'a>(model: &'a Model, name: &str) -> &'a Element {
    model.elements.iter().find(|element| &*element.name == name).unwrap()
}

/// Each id with its element's centre, in millimetres from `origin`.
fn ids_and_places(model: &Model, origin: DVec3) -> BTreeSet<(String, [i32; 3])> {
    let place = |element: &Element| (model.to_scene(element.bounds.unwrap().center()) - origin) * 1000.0;
    model
        .elements
        .iter()
        .map(|element| (element.id.0.clone(), place(element).round().as_ivec3().into()))
        .collect()
}

fn assert_consistent(model: &Model) {
    let ids: BTreeSet<_> = model.elements.iter().map(|element| &element.id.0).collect();
    assert_eq!(ids.len(), model.elements.len());
    assert!(ids.iter().all(|id| !id.is_empty() && !id.starts_with("added-")), "{ids:?}");
    for part in &model.parts {
        let (element, owner) = (&model.elements[part.element], part.owner.map(|owner| &model.objects[owner]));
        assert!(element.bounds.unwrap().contains(&part.bounds));
        assert_eq!(element.role, owner.map_or(Role::Fixed, |object| object.kind.role()));
        assert!(owner.is_none_or(|object| object.id == element.id && object.name == *element.name));
    }
    let with_parts: BTreeSet<_> = model.parts.iter().map(|part| part.element).collect();
    assert_eq!(with_parts.len(), model.elements.len());
}

#[test]
fn every_part_is_in_one_element_with_an_id_of_its_own() {
    let mut twins = Building::floor(2.0);
    for name in ["Twin", "Twin", "Twin", "Twin@200,45,200#2", "_added-1", "added-1"] {
        twins.block(name, [-0.25, 0.0, -0.25], [0.25, 0.5, 0.25]);
    }
    for building in [house(), flat(&[]), twins] {
        assert_consistent(&model_of(&building));
    }
    for name in ["house", "rink", "hockey"] {
        let source = crate::catalogue::Source::new(Path::new(name), ImportOptions::default());
        assert_consistent(&source.load().unwrap().model);
    }
}

#[test]
fn furniture_that_is_made_of_an_object_or_of_a_whole_model_is_one_element() {
    let model = model_of(&house());
    let chair = model.of_object(model.object_named("Chair (2)").unwrap());
    for furniture in [chair, model.into_furniture("Doll's house")] {
        assert_consistent(&furniture);
        assert_eq!(furniture.elements.len(), 1);
    }
}

#[test]
fn an_element_has_a_class_by_name_or_shape_and_the_storey_that_it_stands_in() {
    let model = model_of(&house());
    assert_eq!(model.storeys.iter().map(|storey| storey.elevation.round()).collect::<Vec<_>>(), [0.0, 3.0]);
    for (name, class, storey, role) in [
        ("Deck", "Slab", 0, Role::Fixed),
        ("Upper deck", "Slab", 1, Role::Fixed),
        ("Roof", "Roof", 1, Role::Fixed),
        ("Side", "Wall", 0, Role::Fixed),
        ("Post", "Column", 0, Role::Fixed),
        ("Pendant", "Element", 0, Role::Fixed),
        ("Chair (2)", "Furniture", 1, Role::Movable),
    ] {
        let element = named(&model, name);
        assert_eq!((&*element.class, element.storey, element.role), (class, Some(storey), role), "{name}");
        assert_eq!(element.guessed, Guessed { id: true, class: true, storey: true, role: true });
    }
}

#[test]
fn extras_are_a_property_set_and_a_marked_role_is_no_guess() {
    let model = model_of(&house());
    let table = named(&model, "added-1");
    assert_eq!(json!(table.properties), json!({"extras": {"movable": true, "Fire rating": "EI 30"}}));
    assert!(!table.guessed.role);
    assert_eq!(json!(named(&model, "Post").properties), json!({}));

    let wrapped = model_of(Building::floor(1.0).under(json!({"extras": "oak"})));
    assert_eq!(json!(wrapped.elements[0].properties), json!({"extras": {"value": "oak"}}));
}

#[test]
fn ids_outlive_an_export_that_reorders_adds_and_shifts() {
    let before = ids_and_places(&model_of(&house()), DVec3::ZERO);
    let mut building = house();
    building.block("Chair", [-3.0, 0.0, 1.0], [-2.55, 0.9, 1.45]);
    building.json["scenes"][0]["nodes"].as_array_mut().unwrap().reverse();
    let shift = DVec3::new(512_345.678, 21.3, -77.7);
    let after = ids_and_places(&model_of(building.under(json!({"translation": shift}))), shift);
    assert!(after.is_superset(&before) && after.len() == before.len() + 1, "{before:?}\n{after:?}");
}

#[test]
fn cutting_a_thing_out_of_a_merged_mesh_changes_no_other_id() {
    let building = flat(&[[[4.7, 1.2, 1.0], [5.0, 1.6, 2.0]]]);
    let described = |movable_points| -> Vec<_> {
        let options = ImportOptions { movable_points, ..ImportOptions::default() };
        let elements = from_bytes(&building.bytes(), None, &options).unwrap().model.elements;
        elements.iter().map(|element| format!("{} {}", element.class, element.id)).collect()
    };
    let [rest, door, table] = ["Element Material1", "Door Material1/leaf", "Furniture Material1@770,57,220"];
    assert_eq!(described(Vec::new()), [rest, door, table]);
    let shelf = "Furniture Material1@1005,160,570";
    assert_eq!(described(vec![DVec3::new(4.7, 1.4, 1.5)]), [rest, door, shelf, table]);
}
