//! Bedrooms, and children's rooms.

use super::costs::*;
use crate::staging::fittings::Kind;
use crate::staging::furnisher::Furnisher;
use crate::staging::furnisher::Spot;
use crate::staging::group::{Group, size_of};

const BESIDE_BED: f32 = 0.5;

pub fn bedroom(room: &mut Furnisher) {
    if !room.has(Kind::Bed) {
        let skipped = [14.0, 10.5].iter().filter(|&&least| room.survey.area() < least).count();
        let beds = ["King-size bed", "Queen-size bed", "Double bed"]
            .into_iter()
            .skip(skipped.max(room.attempt as usize / 2).min(2));
        let mut groups = Vec::from_iter(beds.map(|bed| group_round(room, bed, &[-1.0, 1.0])));
        groups.extend(
            [("Double bed", -1.0), ("Double bed", 1.0), ("Single bed", -1.0), ("Single bed", 1.0)]
                .map(|(bed, side)| group_round(room, bed, &[side])),
        );
        let cost = |room: &Furnisher, spot: Spot| {
            let depth = room.run(spot.at + spot.facing * 0.2, spot.facing);
            off_centre(room, spot)
                + 0.7 * near_door(room, spot)
                + under_window(room, spot)
                + 3.0 * (2.7 - depth).max(0.0)
        };
        let placed = room.against_wall(groups, cost);
        room.feature = room.need(placed);
    }
    wardrobe(room);
    if !room.has(Kind::Storage) {
        let chest = Group::new()
            .backed("Chest of drawers", 0.0)
            .used_from_front(0.55)
            .on_top("Small plant", 0.25, 0.0)
            .on_top("Candlesticks", -0.22, 0.0)
            .hung("Round mirror", 0.0, 1.28);
        room.against_wall([chest], off_centre);
    }
    if room.survey.area() > 13.0 && !room.has(Kind::Seat) {
        let chair = Group::new()
            .standing("Armchair with a cushion", 0.0, 0.6)
            .used_from_front(0.4)
            .standing("Globe lamp", 0.7, 0.25)
            .optional();
        room.against_wall([chair], |room, spot| off_corner(room, spot) + room.to_window(spot.at, 4.0));
    }
}

/// The bed is got into from the sides that are given.
fn group_round(room: &mut Furnisher, bed: &str, sides: &[f32]) -> Group {
    let size = size_of(bed);
    let mut group = Group::new().backed(bed, 0.0).used_from_sides(sides, BESIDE_BED);
    for side in sides {
        group = group.backed("Bedside table", side * (size.x / 2.0 + 0.25)).optional().on_top(
            table_lamp(room),
            0.0,
            -0.02,
        );
    }
    let pair =
        any(room, &[["Picture of pebbles", "Picture of a fern"], ["Picture of arches", "Abstract picture"]]);
    let group = if size.x > 1.4 {
        group.hung(pair[0], -0.36, 1.35).hung(pair[1], 0.36, 1.35)
    } else {
        group.hung(pair[0], 0.0, 1.25)
    };
    let group = if size.x > 1.7 { group.standing("Bench", 0.0, size.z + 0.22).optional() } else { group };
    group
        .rug(rug(room), size.z * 0.82, size.x + 1.0, 2.0)
        .rug(rug(room), size.z * 0.7, size.x + 0.6, 1.4)
        .overhead(
            styled(room, ["Drum pendant", "Globe pendant", "Dome pendant", "Wicker pendant"]),
            size.z - 0.2,
            2.0,
        )
}

fn wardrobe(room: &mut Furnisher) {
    let plain = |width: f32| {
        Group::new().backed("Plain wardrobe", 0.0).sized(|size| size.with_x(width)).used_from_front(0.6)
    };
    let panelled = |name| Group::new().backed(name, 0.0).used_from_front(0.6);
    let groups = match styled(room, [true, false, true, true]) {
        true => [panelled("Wide wardrobe"), plain(1.5), panelled("Wardrobe"), plain(0.8)],
        false => [plain(2.0), plain(1.5), plain(1.0), plain(0.8)],
    };
    if !room.has(Kind::Wardrobe) {
        let placed = room
            .against_wall(groups.into_iter().skip(usize::from(room.survey.area() < 11.0)), |room, spot| {
                off_corner(room, spot) + 0.3 * room.to_door(spot.at, 4.0)
            });
        room.need(placed);
    }
}

pub fn childs_room(room: &mut Furnisher) {
    if !room.has(Kind::Bed) {
        let bed = size_of("Single bed");
        let along_wall = |side: f32| {
            let group = Group::new()
                .standing("Single bed", 0.0, bed.x / 2.0)
                .turned(side * 90.0)
                .used_from_sides(&[-side], BESIDE_BED);
            group.hung("Bunting", 0.0, 1.85).hung("Picture of a rainbow", -0.3, 1.2).hung(
                "Picture of a boat",
                0.3,
                1.2,
            )
        };
        let side = any(room, &[-1.0, 1.0]);
        let head_to_corner = |room: &Furnisher, spot: Spot| {
            room.sides(spot)[usize::from(side < 0.0)] + 0.7 * near_door(room, spot) + under_window(room, spot)
        };
        let groups = [
            along_wall(side),
            group_round(room, "Single bed", &[side]),
            group_round(room, "Single bed", &[-side]),
        ];
        let placed = room.against_wall(groups, head_to_corner);
        room.feature = room.need(placed);
    }
    wardrobe(room);
    let desk = Group::new()
        .backed("Child's desk", 0.0)
        .on_top("Desk lamp", -0.3, -0.08)
        .on_top("Pencil pot", 0.3, -0.1)
        .standing("Low stool", 0.0, 0.7)
        .used_from_front(0.35);
    room.against_wall([desk], |room, spot| room.to_window(spot.at, 4.0));
    let shelves = Group::new()
        .backed("Low shelves", 0.0)
        .used_from_front(0.5)
        .on_top("Toy rocket", -0.35, 0.0)
        .on_top("Teddy bear", 0.3, 0.0)
        .on_top("Stacking rings", -0.05, 0.0);
    room.against_wall([shelves], off_centre);
    if room.survey.area() > 11.0 {
        room.against_wall(
            [
                Group::new().standing("Play tent", 0.0, size_of("Play tent").z / 2.0 + 0.02),
                Group::new().backed("Bean bag", 0.0),
            ],
            off_corner,
        );
    }
    let play = Group::new()
        .rug("Round rug", 0.0, 1.4, 1.4)
        .required()
        .standing("Toy engine", 0.25, 0.2)
        .turned(30.0)
        .optional()
        .standing("Toy blocks", -0.3, -0.1)
        .optional();
    room.on_floor([play], off_middle);
}
