//! Studies, offices and meeting rooms.

use super::costs::*;
use crate::staging::fittings::Kind;
use crate::staging::furnisher::Furnisher;
use crate::staging::group::{Group, size_of};

/// An office has a desk for each so many square metres.
const AREA_PER_DESK: f32 = 8.5;
const AREA_PER_LOUNGE: f32 = 110.0;
const MOST_DESKS: f32 = 100.0;

pub fn office(room: &mut Furnisher) {
    let (area, is_at_work) = (room.survey.area(), room.brief.is_at_work);
    let desk = |room: &Furnisher, name: &str, x: f32| {
        let group = Group::new()
            .backed(name, x)
            .on_top(if is_at_work { "Computer" } else { "Laptop" }, 0.0, 0.0)
            .on_top("Desk lamp", -0.52, -0.14)
            .on_top("Pencil pot", 0.5, -0.18);
        let group = if room.survey.area() < 30.0 { group.on_top("Books", 0.5, 0.1) } else { group };
        group
            .standing("Desk chair", x, 0.72 + size_of("Desk chair").z / 2.0)
            .turned(180.0)
            .used_from_behind(0.3)
    };
    let (name, mut wanted) = (
        if is_at_work { "Steel desk" } else { styled(room, ["Desk", "Desk", "Steel desk", "Desk"]) },
        (area / AREA_PER_DESK).clamp(1.0, MOST_DESKS) as usize,
    );
    wanted = if is_at_work { wanted } else { 1 }
        .saturating_sub(room.survey.fittings.iter().filter(|own| own.kind == Kind::Desk).count());
    let pair = desk(room, name, -0.702).and(desk(room, name, 0.702)).moved(0.0, 0.002);
    let mut facing = pair.clone();
    facing.items.iter_mut().for_each(|item| {
        (item.foot, item.turn) = (item.foot * glam::vec3(-1.0, 1.0, -1.0), item.turn + 180.0)
    });
    let (cluster, middle) = (pair.and(facing), room.survey.zone.centre());
    // A large office has places to talk in, which take their floor before the desks do.
    for _ in 0..(area / AREA_PER_LOUNGE).min(4.0) as usize * usize::from(is_at_work) {
        let lounge = super::living_rooms::group_round(room, "Large low sofa", true);
        room.against_wall([lounge], |room, spot| off_corner(room, spot) + near_door(room, spot));
    }
    while wanted >= 4
        && room
            .on_floor([cluster.clone()], |room, spot| {
                (room.walkways.clearance_at(spot.at) - 2.1).abs()
                    + 0.2 * room.to_window(spot.at, 8.0)
                    + 0.02 * spot.at.distance(middle)
                    + 9.0 * spot.facing.dot(room.survey.zone.along).abs()
            })
            .is_some()
    {
        wanted -= 4;
    }
    for index in 0..wanted.min(16) {
        let group = desk(room, name, 0.0).hung("Wall shelf", 0.0, 1.45);
        let placed = room.against_wall([group], |room, spot| {
            room.to_window(spot.at, 4.0) + 0.4 * off_corner(room, spot) + 0.4 * near_door(room, spot)
        });
        let placed = placed.or_else(|| room.on_floor([desk(room, name, 0.0)], off_middle));
        if (if index == 0 && room.placed.is_empty() { room.need(placed) } else { placed }).is_none() {
            break;
        }
    }
    for _ in 0..(area / 14.0).clamp(1.0, 20.0) as usize {
        let shelves = Group::new()
            .backed("Low shelves", 0.0)
            .used_from_front(0.55)
            .on_top("Small plant", 0.35, 0.0)
            .hung(picture(room), 0.0, 1.25);
        let tall = Group::new().backed("Bookcase", 0.0).used_from_front(0.55);
        let order = if room.random.bool() { [shelves, tall] } else { [tall, shelves] };
        if room.against_wall(order, if area > AREA_PER_LOUNGE { off_centre } else { off_corner }).is_none() {
            break;
        }
    }
    let extra = if is_at_work {
        Group::new().backed("Filing cabinet", 0.0)
    } else {
        Group::new().standing("Lounge chair", 0.0, 0.52)
    };
    room.against_wall([extra.used_from_front(0.5)], off_corner);
}

pub fn meeting_room(room: &mut Furnisher) {
    const PITCH: f32 = 0.7;
    let table = |chairs: u8| {
        let (length, depth) = (PITCH * f32::from(chairs) + 0.2, if chairs > 2 { 1.2 } else { 0.9 });
        let group = Group::new()
            .standing("Steel dining table", 0.0, 0.0)
            .sized(|size| size.with_x(length).with_z(depth));
        let group = group.on_top("Small plant", 0.0, 0.0).on_top("Laptop", -PITCH / 2.0, depth / 2.0 - 0.2);
        let places = (0..chairs).flat_map(|index| {
            [-1.0, 1.0].map(|side| ((f32::from(index) - f32::from(chairs - 1) / 2.0) * PITCH, side))
        });
        let seated = places.fold(group, |own, (x, side)| {
            own.standing("Meeting chair", x, side * (depth + size_of("Meeting chair").z + 0.02) / 2.0)
                .turned(if side > 0.0 { 180.0 } else { 0.0 })
                .used_from_behind(0.4)
        });
        seated.overhead("Linear pendant", 0.0, 1.85)
    };
    if !room.has(Kind::Table) {
        let most =
            ((room.survey.zone.size().x.max(room.survey.zone.size().z) - 1.9) / PITCH).clamp(1.0, 8.0) as u8;
        let placed = room.on_floor((1..=most).rev().map(table), off_middle);
        room.need(placed);
    }
    for name in ["Wall television", "Whiteboard"] {
        room.against_wall([Group::new().hung(name, 0.0, 1.0).required()], off_centre);
    }
    room.against_wall(
        [Group::new()
            .backed("Sideboard", 0.0)
            .used_from_front(0.55)
            .on_top("Coffee machine", 0.5, 0.0)
            .on_top("Mug", 0.2, 0.0)],
        off_centre,
    );
}
