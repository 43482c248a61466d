//! Bathrooms and WCs.

use super::costs::*;
use crate::layout::RoomUse;
use crate::staging::fittings::Kind;
use crate::staging::furnisher::Furnisher;
use crate::staging::group::{Group, size_of};

pub fn bathroom(room: &mut Furnisher) {
    // Where all three do not fit, the bath is what a room does without.
    let is_bath_first = room.attempt.is_multiple_of(2);
    if is_bath_first {
        bath(room);
    }
    let missing = room.missing;
    toilet_and_basin(room);
    room.missing += room.missing - missing;
    if !is_bath_first {
        bath(room);
    }
    let hanging = |name, y| [Group::new().hung(name, 0.0, y).required()];
    let basin = room.survey.fittings.iter().find(|own| own.kind == Kind::Basin).map(|own| own.zone.foot());
    if let Some(basin) = basin {
        room.against_wall(hanging("Round mirror", 1.22), |_, spot| {
            Some(3.0 * spot.at.distance(basin.with_y(spot.at.y)))
                .filter(|&own| own < 1.5)
                .unwrap_or(f32::INFINITY)
        });
    }
    if room.brief.room_use == RoomUse::Bathroom {
        room.against_wall(hanging("Towel rail", 0.45), off_centre);
    }
    if room.survey.area() > 5.0 && !room.brief.is_at_work {
        room.against_wall(
            [Group::new().backed("Low stool", 0.0).on_top("Folded towels", 0.0, 0.0)],
            off_corner,
        );
        room.against_wall([Group::new().backed("Laundry basket", 0.0)], off_corner);
    }
}

fn bath(room: &mut Furnisher) {
    let far_corner = |room: &Furnisher, spot| off_corner(room, spot) + near_door(room, spot);
    if room.brief.room_use == RoomUse::Bathroom && !room.has(Kind::Bath) {
        let bath = |length: f32| {
            Group::new()
                .backed("Panelled bath", 0.0)
                .sized(|size| size.with_x(length))
                .used_from_front(0.5)
                .rug("Bath mat", 1.02, 0.8, 0.5)
        };
        let free = Group::new()
            .standing("Bath", 0.0, size_of("Bath").z / 2.0 + 0.03)
            .used_from_front(0.55)
            .rug("Bath mat", 1.2, 0.8, 0.5);
        let shower =
            Group::new().backed("Shower cubicle", 0.0).used_from_front(0.5).rug("Bath mat", 1.15, 0.7, 0.45);
        let first = if room.attempt >= 2 || room.is_for_wheelchair {
            3
        } else {
            usize::from(room.survey.area() < 7.0)
        };
        let placed = room
            .against_wall([free, bath(1.7), bath(1.4), shower.clone()].into_iter().skip(first), far_corner);
        room.feature = placed;
        if room.need(placed).is_some() && room.survey.area() > 8.0 && room.attempt == 0 {
            room.against_wall([shower], far_corner);
        }
    }
}

fn toilet_and_basin(room: &mut Furnisher) {
    if !room.has(Kind::Toilet) {
        let rails = |group: Group| {
            if room.is_for_wheelchair {
                group.hung("Upright grab rail", -0.4, 0.8).hung("Grab rail", 0.0, 0.95)
            } else {
                if room.brief.is_at_work { group } else { group.hung("Picture of a boat", 0.0, 1.3) }
            }
        };
        let groups = ["Toilet with paper", "Toilet"]
            .map(|name| rails(Group::new().backed(name, 0.0).used_from_front(0.45)));
        let placed = room.against_wall(groups, |room, spot| {
            (off_corner(room, spot) - 0.9).abs() + 0.5 * near_door(room, spot)
        });
        room.need(placed);
    }
    if !room.has(Kind::Basin) {
        let skipped = if room.survey.area() > 7.0 { 0 } else { 1 + usize::from(room.survey.area() < 2.5) };
        let groups =
            ["Double washbasin", "Washbasin", "Pedestal basin"].into_iter().skip(skipped).map(|name| {
                let mirror = Group::new().backed(name, 0.0).used_from_front(0.5);
                let mirror = if name == "Double washbasin" {
                    mirror.hung("Round mirror", -0.34, 1.22).hung("Round mirror", 0.34, 1.22)
                } else {
                    mirror.hung("Round mirror", 0.0, 1.22)
                };
                mirror.hung("Wall light", 0.0, 1.88)
            });
        let placed =
            room.against_wall(groups, |room, spot| 0.5 * off_centre(room, spot) + under_window(room, spot));
        room.need(placed);
    }
}
