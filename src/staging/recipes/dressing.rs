//! What any room has once it is furnished: curtains, radiators, lights, plants, pictures and small things.

use glam::{Vec3, Vec3Swizzles};

use super::costs::*;
use crate::layout::RoomUse::{self, *};
use crate::staging::fittings::Kind;
use crate::staging::furnisher::Furnisher;
use crate::staging::furnisher::{Spot, WALL_GAP};
use crate::staging::group::{Group, Stance};

/// No part of a floor is further than this from a light overhead.
const LIGHT_REACH: f32 = 2.3;
const MOST_LIGHTS: usize = 80;
/// A room with less glass for each square metre of floor has its lights on by day.
const ENOUGH_GLASS: f32 = 0.04;

pub fn dress(room: &mut Furnisher) {
    let (room_use, area) = (room.brief.room_use, room.survey.area());
    if room_use == Terrace {
        return;
    }
    windows(room);
    super::tops::dress_fittings(room);
    let is_lived_in = matches!(room_use, Living | Dining | Bedroom | Office | Meeting | Hall);
    for index in 0..(area / 11.0).min(4.0 + area / 50.0).min(14.0) as usize * usize::from(is_lived_in) {
        let plants = [["Fig tree", "Snake plant"], ["Snake plant"; 2]]
            [usize::from(index % 2 == 1 || room_use == Hall)]
        .map(|name| Group::new().backed(name, 0.0));
        room.against_wall(plants, |room, spot| {
            let plants = room.placed.iter().filter(|own| ["Fig tree", "Snake plant"].contains(&own.name));
            let crowding = plants.map(|own| (2.5 - own.zone.foot().distance(spot.at)).max(0.0)).sum::<f32>();
            off_corner(room, spot)
                + 0.4 * room.to_window(spot.at, 4.0)
                + 0.5 * near_door(room, spot)
                + 2.0 * crowding
        });
    }
    for _ in 0..(area / 9.0).clamp(1.0, (6.0 + area / 40.0).min(16.0)) as usize
        * usize::from(is_lived_in || room_use == Kitchen)
    {
        let group = Group::new().hung(picture(room), 0.0, 1.2).required();
        room.against_wall([group], |room, spot| {
            let placed = room.placed.iter().filter(|own| !matches!(own.stance, Stance::Overhead(_)));
            let zones = placed.map(|own| own.zone).chain(room.survey.fittings.iter().map(|own| own.zone));
            let apart = zones
                .filter(|own| own.bounds.maxs.y > spot.at.y + 1.2)
                .map(|own| own.foot().xz().distance(spot.at.xz()) - own.size().x / 2.0)
                .fold(room.to_door(spot.at, 1.6).min(room.to_window(spot.at, 1.6)), f32::min);
            if apart < 0.55 { f32::INFINITY } else { off_centre(room, spot).min(1.0) - 2.0 * apart }
        });
    }
    lights(room, room_use);
}

fn windows(room: &mut Furnisher) {
    let survey = room.survey;
    let has_curtains =
        matches!(room.brief.room_use, Living | Dining | Bedroom | Child) && !room.brief.is_at_work;
    for window in survey.windows.iter().filter(|own| own.looks_outside && own.zone.size().x > 0.4) {
        let (zone, [sill, head]) = (window.zone, window.zone.limits(1).map(|own| own - survey.level()));
        let behind = |own: &&crate::arrange::room_faces::RoomFace| {
            own.frame.normal.dot(zone.normal()) > 0.99
                && (zone.foot() - own.frame.origin).dot(own.frame.normal).abs() < 0.25
        };
        let Some(wall) =
            survey.walls.iter().filter(behind).max_by_key(|own| crate::region::area(&own.region).to_bits())
        else {
            continue;
        };
        let on_wall =
            zone.foot() - wall.frame.normal * (zone.foot() - wall.frame.origin).dot(wall.frame.normal);
        let (spot, width) = (
            Spot {
                at: on_wall.with_y(survey.level()) + wall.frame.normal * WALL_GAP,
                facing: wall.frame.normal,
            },
            zone.size().x,
        );
        let top =
            (head + 0.2).min(survey.ceiling_over(spot.at + spot.facing * 0.1).unwrap_or(head + 0.3) - 0.03);
        let curtains = |hem: f32, beyond: f32| {
            Group::new()
                .draped("Curtains", hem)
                .sized(|size| size.with_x(width + beyond).with_y(top - hem))
                .required()
        };
        let hems = [0.02, (sill - 0.12).max(0.02), sill.max(0.95)]
            .into_iter()
            .filter(|hem| has_curtains && top - hem > 0.95 && width > 0.6);
        let blind =
            Group::new().draped("Roman blind", top - 0.3).sized(|size| size.with_x(width + 0.06)).required();
        let mut drapes = hems
            .flat_map(|hem| [0.6, 0.3, 0.0, -0.1].map(|beyond| curtains(hem, beyond)))
            .chain((width < 4.0).then_some(blind));
        let is_draped = room.has(Kind::Curtain)
            || drapes.any(|own| {
                [0.0, 0.05]
                    .into_iter()
                    .any(|out| room.put(&own, Spot { at: spot.at + spot.facing * out, ..spot }, true))
            });
        let is_long = room.placed.last().is_some_and(|own| is_draped && own.zone.foot().y < spot.at.y + 0.7);
        if sill > 0.72 && !is_long && width > 0.6 {
            let radiator =
                styled(room, ["Column radiator", "Panel radiator", "Column radiator", "Column radiator"]);
            room.put(
                &Group::new()
                    .hung(radiator, 0.0, 0.14)
                    .sized(|size| size.with_x((width.min(1.4) * 5.0).floor() / 5.0))
                    .required(),
                spot,
                true,
            );
        }
    }
}

/// Lights go on a grid over the room, wherever none is near.
fn lights(room: &mut Furnisher, room_use: RoomUse) {
    let (survey, zone) = (room.survey, room.survey.zone);
    let names = match room_use {
        _ if room.brief.is_at_work && !matches!(room_use, Wc | Bathroom) => ["Light panel", "Ceiling light"],
        Kitchen => {
            [styled(room, ["Ceiling light", "Spotlights", "Spotlights", "Ceiling light"]), "Downlight"]
        }
        Living | Dining | Bedroom | Child | Office if survey.area() < 26.0 => {
            [pendant(room), "Ceiling light"]
        }
        Living | Dining | Bedroom => ["Downlight"; 2],
        _ => ["Ceiling light", "Downlight"],
    };
    let overhead =
        room.placed.iter().filter(|own| matches!(own.stance, Stance::Overhead(_))).map(|own| own.zone.foot());
    let of_file = survey
        .world
        .scene
        .lamps()
        .filter(|own| own.owner.is_none())
        .map(|own| own.position)
        .filter(|&at| survey.room.contains(at - Vec3::Y));
    let added = survey
        .fittings
        .iter()
        .filter(|own| own.kind == Kind::Lamp && own.zone.foot().y > survey.level() + 1.5)
        .map(|own| own.zone.foot());
    let mut lit = Vec::from_iter(overhead.chain(of_file).chain(added));
    let counts = (zone.size().xz() / (1.5 * LIGHT_REACH)).round().max(glam::Vec2::ONE);
    let grid = (0..counts.element_product() as usize).map(|index| {
        let share = (glam::vec2(index as f32 % counts.x, (index as f32 / counts.x).floor()) + 0.5) / counts;
        zone.world(zone.bounds.mins + zone.size() * crate::math::on_ground(share))
    });
    // An arm of the room that the grid misses is lit from its widest places.
    let mut open = survey.walkways.points(0.25);
    open.sort_by(|a, b| b.1.total_cmp(&a.1));
    let is_inside = |&at: &Vec3| {
        [zone.along, -zone.along, zone.normal(), -zone.normal()]
            .iter()
            .all(|way| crate::region::contains(&survey.outline, (at + way * 0.35).xz()))
    };
    let places = grid
        .filter(is_inside)
        .map(|at| (at, 0.7 * LIGHT_REACH))
        .chain(open.into_iter().filter(|own| own.1 > 0.25).map(|(at, _)| (at, 1.2 * LIGHT_REACH)));
    for (at, apart) in places {
        let facing = if zone.size().x > zone.size().z { zone.normal() } else { zone.along };
        let is_dark = lit.len() < MOST_LIGHTS && lit.iter().all(|own| own.xz().distance(at.xz()) > apart);
        if is_dark
            && names.iter().chain(&["Downlight"]).any(|name| {
                room.put(&Group::new().overhead(name, 0.0, 2.02).required(), Spot { at, facing }, false)
            })
        {
            lit.push(at);
        }
    }
    if lit.is_empty() {
        room.against_wall([Group::new().hung("Wall light", 0.0, 1.85).required()], off_centre);
    }
    let glass = survey
        .windows
        .iter()
        .filter(|own| own.looks_outside)
        .map(|own| own.zone.size().x * own.zone.size().y)
        .sum::<f32>();
    for piece in
        room.placed.iter_mut().filter(|_| glass < ENOUGH_GLASS * survey.area() || room.brief.is_at_work)
    {
        piece.is_always_on = matches!(piece.stance, Stance::Overhead(_)) || piece.name == "Wall light";
    }
}
