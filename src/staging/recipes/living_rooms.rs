//! Living and dining rooms.

use glam::Vec3Swizzles;

use super::costs::*;
use crate::layout::RoomUse;
use crate::remodel::shape::Zone;
use crate::staging::fittings::{Fitting, Kind};
use crate::staging::furnisher::Furnisher;
use crate::staging::furnisher::Spot;
use crate::staging::group::{Group, size_of};

/// The floor between a sofa and its table, and behind a chair.
const LEGROOM: f32 = 0.42;
const BEHIND_CHAIR: f32 = 0.4;

pub fn seating(room: &mut Furnisher) {
    if room.has(Kind::Sofa) {
        let sofa = room.survey.fittings.iter().find(|own| own.kind == Kind::Sofa).map(|own| own.zone);
        let ways = sofa.into_iter().flat_map(|own| {
            if own.size().x > own.size().z { [own.normal(), -own.normal()] } else { [own.along, -own.along] }
        });
        let seat = sofa.zip(ways.max_by_key(|&way| {
            sofa.map(|own| room.run(own.foot() + way * 0.7, way) + room.run(own.foot() + way * 2.0, way))
                .map(f32::to_bits)
        }));
        return seat
            .into_iter()
            .for_each(|(zone, facing)| round_sofa(room, Spot { at: zone.foot() - facing * 0.45, facing }));
    }
    let sofas = styled(
        room,
        [true, false, false, true].map(|is_soft| {
            if is_soft {
                ["Large sofa with cushions", "Small sofa with cushions"]
            } else {
                ["Large low sofa", "Small low sofa"]
            }
        }),
    );
    let groups = Vec::from_iter(
        [true, false]
            .into_iter()
            .flat_map(|has_table| sofas.map(|sofa| (sofa, has_table)))
            .map(|(sofa, has_table)| group_round(room, sofa, has_table)),
    );
    let cost = |room: &Furnisher, spot: Spot| {
        let depth = room.run(spot.at + spot.facing * 0.2, spot.facing);
        off_centre(room, spot)
            + 0.6 * near_door(room, spot)
            + under_window(room, spot)
            + 2.0 * (3.0 - depth).max(0.0)
            + 0.25 * room.to_window(spot.at + spot.facing * 2.0, 8.0)
    };
    room.feature = room.against_wall(groups.clone(), cost);
    let placed = room
        .feature
        .or_else(|| room.on_floor(groups.iter().map(|own| own.clone().moved(0.0, -1.2)), off_middle));
    room.need(placed).into_iter().for_each(|sofa| round_sofa(room, sofa));
    for _ in 1..(room.survey.area() / 40.0).min(4.0) as usize {
        room.on_floor([groups[1].clone().moved(0.0, -1.2)], off_middle);
    }
}

pub fn group_round(room: &mut Furnisher, sofa: &str, has_table: bool) -> Group {
    let (size, side) = (size_of(sofa), any(room, &[-1.0, 1.0]));
    let table =
        styled(room, ["Coffee table", "Round coffee table", "Steel coffee table", "Round coffee table"]);
    let (middle, chair) = (
        size.z + LEGROOM + size_of(table).z / 2.0,
        styled(room, ["Lounge chair", "Lounge chair", "Low armchair", "Armchair with a cushion"]),
    );
    let group = Group::new().backed(sofa, 0.0).used_from_front(LEGROOM - 0.02).standing(table, 0.0, middle);
    let group = if has_table { group } else { group.optional() };
    group
        .on_top("Books", 0.14, 0.05)
        .on_top(any(room, &["Tulips", "Small plant"]), -0.16, -0.04)
        .standing("Side table", side * (size.x / 2.0 + 0.3), 0.4)
        .optional()
        .on_top(table_lamp(room), 0.0, 0.0)
        .standing(
            styled(room, ["Floor lamp", "Globe lamp", "Reading lamp", "Floor lamp"]),
            -side * (size.x / 2.0 + 0.32),
            0.36,
        )
        .optional()
        .standing(chair, side * (size_of(table).x / 2.0 + 1.02), middle + 0.3)
        .turned(-side * 105.0)
        .optional()
        .used_from_front(0.3)
        .standing("Pouffe", -side * (size_of(table).x / 2.0 + 0.7), middle + 0.2)
        .optional()
        .rug(rug(room), middle + 0.05, size.x + 0.4, 2.0)
        .rug(rug(room), middle - 0.1, 1.7, 1.3)
        .hung("Picture of hills", 0.0, 1.2)
        .overhead(pendant(room), middle, 2.05)
}

/// A television faces the sofa.
fn round_sofa(room: &mut Furnisher, sofa: Spot) {
    let opposite = |_: &Furnisher, spot: Spot| {
        let away = (spot.at - sofa.at).dot(sofa.facing);
        let aside = (spot.at - sofa.at).dot(sofa.along()).abs();
        if spot.facing.dot(sofa.facing) < -0.9 && (2.2..6.5).contains(&away) && aside < 1.5 {
            aside
        } else {
            f32::INFINITY
        }
    };
    // The last attempts leave the floor before the sofa to a dining table.
    if !room.has(Kind::Television) && !room.brief.is_at_work && room.attempt < 3 {
        let groups = [
            Group::new().backed("Television on a stand", 0.0),
            Group::new().hung("Wall television", 0.0, 0.95).required(),
        ];
        if let Some(screen) = room.against_wall(groups, opposite) {
            room.keep_clear(Zone::on_line(
                screen.at + screen.facing * 0.5,
                sofa.at + sofa.facing * 1.2,
                0.9,
                1.0,
            ));
        }
    }
}

pub fn dining(room: &mut Furnisher) {
    let is_for_dining = |own: &&Fitting| {
        own.kind == Kind::Table && own.zone.size().y > 0.65 && own.zone.size().xz().min_element() > 0.6
    };
    if let Some(table) = room.survey.fittings.iter().find(is_for_dining) {
        return chairs_round(room, table.zone);
    }
    let large = styled(
        room,
        ["Dining table for six", "Dining table for six", "Steel dining table", "Dining table for six"],
    );
    let sizes = [(large, 3), ("Dining table for four", 2), ("Round dining table", 1), ("Bistro table", 1)];
    let is_roomy = room.survey.area() > if room.brief.room_use == RoomUse::Dining { 11.0 } else { 32.0 };
    let groups = Vec::from_iter(
        sizes.into_iter().skip(usize::from(!is_roomy)).map(|(table, chairs)| table_for(room, table, chairs)),
    );
    let hob = room.placed.iter().find(|own| own.name.contains("hob")).map(|own| own.zone.foot());
    let cost = |room: &Furnisher, spot: Spot| {
        off_middle(room, spot)
            + 0.2 * room.to_window(spot.at, 6.0)
            + hob.map_or(0.0, |hob| 0.4 * hob.distance(spot.at))
    };
    let placed = room.on_floor(groups.clone(), cost);
    if room.brief.room_use != RoomUse::Kitchen {
        room.need(placed);
    }
    for _ in 1..(room.survey.area() / 12.0).min(12.0) as usize * usize::from(room.brief.is_at_work) {
        room.on_floor([groups[groups.len() - 3].clone()], cost);
    }
}

fn dining_chair(room: &Furnisher) -> &'static str {
    styled(room, ["Dining chair", "Upholstered chair", "Meeting chair", "Dining chair"])
}

/// A table that was there before gets chairs along its long sides, wherever it has none.
fn chairs_round(room: &mut Furnisher, table: Zone) {
    let (size, chair) = (table.size().xz(), dining_chair(room));
    let (across, count) =
        (if size.x > size.y { table.normal() } else { table.along }, (size.max_element() / 0.6).floor());
    for (index, facing) in (0..count as u8).flat_map(|index| [(index, across), (index, -across)]) {
        let (x, z) = (
            (f32::from(index) + 0.5 - count / 2.0) * 0.58,
            -(size.min_element() + size_of(chair).z + 0.01) / 2.0,
        );
        let spot = Spot { at: table.foot().with_y(room.survey.level()), facing };
        room.put(&Group::new().standing(chair, x, z).used_from_behind(BEHIND_CHAIR), spot, false);
    }
}

/// A table with so many chairs on each long side.
fn table_for(room: &mut Furnisher, table: &str, chairs: u8) -> Group {
    let (chair, size) = (dining_chair(room), size_of(table));
    let mut group =
        Group::new().standing(table, 0.0, 0.0).on_top(any(room, &["Fruit bowl", "Tulips"]), 0.0, 0.0);
    let places = Vec::from_iter((0..chairs).flat_map(|index| {
        [-1.0, 1.0].map(|side| ((f32::from(index) - f32::from(chairs - 1) / 2.0) * 0.56, side))
    }));
    for &(x, side) in places.iter().filter(|_| chairs > 1) {
        group = group.on_top("Place setting", x, side * (size.z / 2.0 - 0.14));
    }
    for (x, side) in places {
        let z = side * (size.z + size_of(chair).z + 0.01) / 2.0;
        group = group
            .standing(chair, x, z)
            .turned(if side > 0.0 { 180.0 } else { 0.0 })
            .used_from_behind(BEHIND_CHAIR);
    }
    group.overhead(
        if chairs > 2 {
            styled(room, ["Chandelier", "Linear pendant", "Linear pendant", "Wicker pendant"])
        } else {
            pendant(room)
        },
        0.0,
        1.6,
    )
}

pub fn storage(room: &mut Furnisher) {
    let cabinet = |room: &mut Furnisher, name: &str| {
        let half = size_of(name).x / 2.0;
        let group = Group::new().backed(name, 0.0).used_from_front(0.55);
        group
            .on_top("Vase", half - 0.2, 0.0)
            .on_top("Books", 0.05, 0.0)
            .on_top(table_lamp(room), 0.22 - half, 0.0)
            .hung(picture(room), 0.05, 1.32)
    };
    if !room.has(Kind::Storage) {
        let groups = ["Sideboard", "Cane cabinet"].map(|name| cabinet(room, name));
        room.against_wall(groups, |room, spot| off_centre(room, spot) + under_window(room, spot));
        let shelves = |count: u8| {
            (0..count).fold(Group::new(), |own, index| {
                own.backed("Bookcase", 0.905 * (f32::from(index) - f32::from(count - 1) / 2.0))
                    .used_from_front(0.55)
            })
        };
        room.against_wall([shelves(2), shelves(1)], off_corner);
    }
}
