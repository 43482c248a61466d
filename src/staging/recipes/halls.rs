//! Halls, utility rooms, stores and terraces.

use super::costs::*;
use crate::layout::RoomUse;
use crate::staging::fittings::Kind;
use crate::staging::furnisher::Furnisher;
use crate::staging::group::Group;

pub fn hall(room: &mut Furnisher) {
    const WAY_PAST: f32 = 0.95;
    let console = Group::new()
        .backed("Console table", 0.0)
        .used_from_front(WAY_PAST)
        .on_top("Tulips", 0.36, 0.0)
        .on_top("Books", -0.3, 0.0)
        .hung("Round mirror", 0.0, 1.28);
    room.against_wall([console], off_centre);
    let bench = Group::new().backed("Bench", 0.0).used_from_front(WAY_PAST);
    if room.brief.is_at_work {
        room.against_wall([bench], off_centre);
        return;
    }
    let is_ground_floor = room.survey.room.storey
        == Some(room.survey.world.scene.building.storey_at(room.survey.world.scene.building.start.feet.y));
    if is_ground_floor {
        let coats = Group::new()
            .hung("Coat rail", 0.0, 0.78)
            .required()
            .standing("Wellingtons", 0.3, 0.16)
            .optional();
        room.against_wall([bench.hung("Coat rail", 0.0, 0.78), coats], |room, spot| {
            room.to_door(spot.at, 4.0)
        });
    }
    let runners = [3.0, 2.2, 1.4]
        .map(|length| Group::new().rug("Kilim runner", 0.0, 0.7, length).turned(90.0).required());
    room.on_floor(runners, off_middle);
}

pub fn utility(room: &mut Furnisher) {
    let is_laundry = room.brief.room_use == RoomUse::Utility && !room.brief.is_at_work;
    if is_laundry && !room.has(Kind::Washer) {
        let machine = |x| Group::new().backed("Washing machine", x).used_from_front(0.55);
        let pair = machine(-0.302)
            .on_top("Folded towels", 0.0, 0.0)
            .and(machine(0.302))
            .on_top("Soap bottle", 0.1, -0.1)
            .hung("Wall cupboard", 0.0, 1.45)
            .sized(|size| size.with_x(1.2));
        let placed = room.against_wall(
            [pair, machine(0.0).on_top("Folded towels", 0.0, 0.0).hung("Wall cupboard", 0.0, 1.45)],
            off_corner,
        );
        room.need(placed);
        room.against_wall([Group::new().backed("Laundry basket", 0.0)], off_corner);
    }
    for _ in 0..(room.survey.area() / 3.0).clamp(1.0, 8.0) as usize {
        let shelves = [0.9, 0.6].map(|width| {
            Group::new().backed("Storage shelves", 0.0).sized(|size| size.with_x(width)).used_from_front(0.55)
        });
        if room.against_wall(shelves, off_corner).is_none() {
            break;
        }
    }
}

pub fn garage(room: &mut Furnisher) {
    const AREA_PER_CAR: f32 = 22.0;
    for _ in 0..(room.survey.area() / AREA_PER_CAR).clamp(1.0, 12.0) as usize {
        let cars = [any(room, &["Saloon car", "Estate car"]), "Hatchback"];
        room.on_floor(cars.map(|car| Group::new().standing(car, 0.0, 0.0).turned(90.0)), off_middle);
    }
    room.against_wall([Group::new().backed("Storage shelves", 0.0).used_from_front(0.5)], off_corner);
}

pub fn terrace(room: &mut Furnisher) {
    let seats = |table: &str, places: &[f32], out: f32| {
        let chairs = places.iter().flat_map(|&x| [(x, -out, 0.0), (x, out, 180.0)]);
        chairs.fold(
            Group::new().standing(table, 0.0, 0.0).on_top("Small plant", 0.0, 0.0),
            |own, (x, z, turn)| own.standing("Garden chair", x, z).turned(turn).used_from_behind(0.3),
        )
    };
    if !room.has(Kind::Table) {
        room.on_floor(
            [seats("Garden table", &[-0.35, 0.35], 0.72), seats("Bistro table", &[0.0], 0.62)],
            off_middle,
        );
    }
    if room.survey.area() > 14.0 {
        room.on_floor(
            [Group::new().standing("Sun lounger", 0.0, 0.0).used_from_sides(&[1.0], 0.45)],
            off_middle,
        );
    }
    room.against_wall([Group::new().backed("Planter", 0.0)], off_corner);
}
