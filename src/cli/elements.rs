//! `roomwalk elements`.

use anyhow::Result;
use glam::Vec3;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::arrange::edited_building;
use crate::catalogue::Source;
use crate::math::{Aabb, bounds_of, rounded, union};
use crate::model::{Element, ElementId, Model, ObjectId, Role, Room};
use crate::remodel::{Opening, Survey, Wall};
use crate::sim::World;

pub fn run(source: &Source) -> Result<()> {
    let (model, _) = super::load(source)?;
    let (world, building) = (&model.world, &model.world.scene.building);
    let objects: FxHashMap<&ElementId, ObjectId> =
        building.objects.iter().map(|object| &object.id).zip(0..).collect();
    let own = building.elements.iter().filter_map(|element| match objects.get(&element.id) {
        Some(&object) => as_arranged(world, object, element),
        None => Some(describe(building, element)),
    });
    let added = world.scene.added().filter_map(|(object, added)| {
        let (id, name) =
            (world.scene.object(object).id.clone(), world.scene.object(object).name.as_str().into());
        as_arranged(world, object, &Element { id, name, ..added.model.elements[0].clone() })
    });
    let listed =
        if building.stated_storeys.is_empty() { &building.storeys } else { &building.stated_storeys };
    let storeys = listed.iter().map(
        |storey| json!({"name": storey.name, "elevation": building.to_scene(Vec3::Y * storey.elevation).y}),
    );
    let survey = edited_building(world, &model.arrangement).survey;
    super::print(json!({
        "storeys": Value::from_iter(storeys),
        "rooms": Value::from_iter(building.rooms.iter().map(|room| describe_room(building, room))),
        "elements": Value::from_iter(own.chain(added)),
        "walls": Value::from_iter(survey.walls.iter().map(|wall| describe_wall(building, survey, wall))),
    }))
}

fn describe_wall(building: &Model, survey: &Survey, wall: &Wall) -> Value {
    let length = |metres: f32| rounded(metres, 4);
    let openings = survey.openings_in(&wall.id).map(|Opening { id, name, zone, .. }| {
        let (at, size) = (building.to_scene(zone.foot()), zone.size());
        json!({"id": id, "name": name, "at": at, "width": length(size.x), "height": length(size.y)})
    });
    let [from, to] = wall.zone.ends().map(|end| building.to_scene(end));
    json!({
        "id": wall.id,
        "name": wall.name,
        "from": from,
        "to": to,
        "thickness": length(wall.zone.size().z),
        "height": length(wall.zone.size().y),
        "load_bearing": wall.is_load_bearing,
        "outside": wall.is_outside,
        "fault": wall.fault,
        "openings": Value::from_iter(openings),
    })
}

fn describe_room(building: &Model, room: &Room) -> Value {
    let mut bounds = bounds_of(room.floor.iter().flatten().copied());
    bounds.maxs.y = bounds.mins.y + room.height;
    json!({
        "id": room.id,
        "name": room.name,
        "number": room.number,
        "storey": building.storey_name(room.stated_storey, room.storey),
        "area_m2": (f64::from(room.area()) * 1000.0).round() / 1000.0,
        "bounds": (!room.floor.is_empty()).then(|| corners(building, bounds)),
        "properties": room.properties,
        "guessed": room.is_guessed,
    })
}

fn corners(building: &Model, bounds: Aabb) -> Value {
    json!({"min": building.to_scene(bounds.mins), "max": building.to_scene(bounds.maxs)})
}

/// An element that can move, where the layout has it. `None` if it is hidden.
fn as_arranged(world: &World, object: ObjectId, element: &Element) -> Option<Value> {
    let (scene, pose, mut element) = (&world.scene, world.visible_pose(object)?, element.clone());
    if scene.is_added(object) || pose != scene.object(object).authored_pose {
        let bounds =
            union(scene.parts_at(object, &pose).map(|(part, at)| bounds_of(scene.mesh_of(part).points(&at))));
        (element.bounds, element.storey) = (Some(bounds), Some(scene.building.storey_at(bounds.mins.y)));
        element.stated_storey = None;
    }
    element.role = if world.is_fixed(object) { Role::Fixed } else { element.role };
    Some(describe(&scene.building, &element))
}

fn describe(building: &Model, element: &Element) -> Value {
    json!({
        "id": element.id,
        "name": &*element.name,
        "class": &*element.class,
        "type": element.type_name.as_deref(),
        "materials": Value::from_iter(element.materials.iter().map(|name| &**name)),
        "storey": building.storey_name(element.stated_storey, element.storey),
        "bounds": element.bounds.map(|bounds| corners(building, bounds)),
        "role": element.role,
        "demolished": element.is_demolished,
        "properties": element.properties,
        "guessed": element.guessed,
    })
}
