//! Finds the floor of each space that a file states, and which of them are rooms. Every length here is in metres.

use glam::Vec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use crate::infer::shelter::Fabric;
use crate::math::{Aabb, bounds_of, quantile};
use crate::model::authored::{AuthoredNode, AuthoredRoom};
use crate::model::{Model, Room};
use crate::region::{area, seen_from_above, without};

/// A face that leans more than this share of the way from upright is a floor or a ceiling.
const MIN_LEAN: f32 = 0.01;
/// A space that is lower than this is only a footprint.
const MAX_FOOTPRINT_HEIGHT: f32 = 0.35;

/// `nodes` are in scene coordinates. A space that has no floor, or is no room, is left out.
pub fn place(model: &mut Model, nodes: &[AuthoredNode], rooms: Vec<AuthoredRoom>) -> Vec<Room> {
    let placed = rooms.into_iter().map(|AuthoredRoom { id, node, number, storey, surface }| {
        let node = &nodes[node];
        let in_model = |point: Vec3| (node.transform.transform_point3(point.into()) - model.origin).as_vec3();
        let surface: Vec<_> = surface.into_iter().map(|corners| corners.map(in_model)).collect();
        Room {
            id,
            name: node.name.to_string(),
            number,
            storey: None,
            stated_storey: storey,
            floor: floor_of(&surface),
            height: bounds_of(surface.iter().flatten().copied()).extents().y,
            properties: node.properties.clone(),
            is_guessed: false,
        }
    });
    let mut rooms = Vec::from_iter(placed.filter(|room| !room.floor.is_empty()));
    let count = rooms.len();
    rooms.retain(|room| !is_ceiling_void(model, room));
    let mut lies_over = lie_over_others(&rooms).into_iter();
    rooms.retain(|_| lies_over.next() == Some(false));
    if rooms.len() < count {
        model.assumptions.push(format!(
            "{} of its spaces lie over other rooms, and are no rooms themselves",
            count - rooms.len()
        ));
    }
    rooms
}

/// The height to the ceiling of each room whose file gives only its footprint, by the room's index.
pub fn heights_of_footprints(fabric: Fabric) -> Vec<(usize, f32)> {
    const USUAL_HEIGHT: f32 = 2.5;
    const OVER_FITTINGS: f32 = 1.2;
    const SAMPLES: usize = 8;
    let flat = fabric.model.rooms.iter().enumerate().filter(|(_, room)| room.height < MAX_FOOTPRINT_HEIGHT);
    let measured = flat.map(|(i, room)| {
        let middles = room.floor.iter().take(SAMPLES).map(|corners| corners.iter().sum::<Vec3>() / 3.0);
        let ceilings =
            middles.filter_map(|floor| fabric.ray(floor + Vec3::Y * OVER_FITTINGS, Vec3::Y, f32::MAX));
        (i, quantile(ceilings.map(|hit| hit.distance + OVER_FITTINGS), 0.5).unwrap_or(USUAL_HEIGHT))
    });
    measured.collect()
}

/// Services models have a space for the void over each ceiling.
fn is_ceiling_void(model: &Model, room: &Room) -> bool {
    const MAX_HEIGHT: f32 = 1.5;
    const MIN_ABOVE_FLOOR: f32 = 2.0;
    let above_floor = |storey: usize| room.bounds().mins.y - model.stated_storeys[storey].elevation;
    (MAX_FOOTPRINT_HEIGHT..MAX_HEIGHT).contains(&room.height)
        && room.stated_storey.is_some_and(|own| above_floor(own) > MIN_ABOVE_FLOOR)
}

/// Says for each space whether others take up most of it, as rooms do a flat or a storey's gross area. A corner that
/// is marked out within one room leaves both as rooms.
fn lie_over_others(rooms: &[Room]) -> Vec<bool> {
    const SAME_LEVEL: f32 = 1.0;
    // These are shares of a space's area: what one other must take up, what several must, and what counts as none.
    const BY_ONE: f32 = 0.75;
    const BY_SEVERAL: f32 = 0.5;
    const SLIVER: f32 = 0.05;
    const MAX_OTHERS: usize = 2000;
    let floors = Vec::from_iter(rooms.iter().map(|room| {
        let Aabb { mins, maxs } = room.bounds();
        Aabb::new(mins, maxs.with_y(mins.y + SAME_LEVEL))
    }));
    let tree = Bvh::from_iter(BvhBuildStrategy::Binned, floors.iter().copied().enumerate());
    let areas = Vec::from_iter(rooms.iter().map(Room::area));
    // The largest go first, so that a flat is gone before its rooms are judged. Of two alike, the first stays.
    let mut order = Vec::from_iter(0..rooms.len());
    order.sort_by_key(|&i| std::cmp::Reverse((areas[i].to_bits(), i)));
    let mut lies_over = vec![false; rooms.len()];
    for i in order {
        let near = tree
            .intersect_aabb(&floors[i])
            .map(|other| other as usize)
            .filter(|&other| other != i && !lies_over[other]);
        let (mut rest, mut others) = (None, 0);
        for other in near.take(MAX_OTHERS) {
            let before = rest.get_or_insert_with(|| seen_from_above(rooms[i].floor.iter().copied()));
            let after = without(before, &seen_from_above(rooms[other].floor.iter().copied()));
            let shared = area(before) - area(&after);
            let holds_it = shared > (1.0 - SLIVER) * areas[i] && areas[other] > areas[i] / BY_ONE;
            if shared > SLIVER * areas[i].min(areas[other]) && !holds_it {
                (*before, others) = (after, others + 1);
            }
        }
        let share = rest.map_or(0.0, |rest| 1.0 - area(&rest) / areas[i]);
        lies_over[i] = others > 0 && share > if others > 1 { BY_SEVERAL } else { BY_ONE };
    }
    lies_over
}

/// The faces that look down, or those that look up: whichever lie lower, since a volume may be inside out.
fn floor_of(surface: &[[Vec3; 3]]) -> Vec<[Vec3; 3]> {
    let normal = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a);
    let facing = |way: f32| -> Vec<_> {
        surface.iter().filter(|face| normal(face).normalize_or_zero().y * way > MIN_LEAN).copied().collect()
    };
    let mean_height = |faces: &Vec<[Vec3; 3]>| {
        let weighted =
            faces.iter().map(|face| normal(face).y * face.iter().map(|corner| corner.y).sum::<f32>());
        weighted.sum::<f32>() / faces.iter().map(|face| normal(face).y).sum::<f32>()
    };
    let sides = [facing(-1.0), facing(1.0)].into_iter().filter(|faces| !faces.is_empty());
    sides.min_by(|a, b| mean_height(a).total_cmp(&mean_height(b))).unwrap_or_default()
}
