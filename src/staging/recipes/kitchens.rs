//! Kitchens, as fitted runs of units under one worktop.

use glam::vec2;

use super::costs::*;
use crate::layout::RoomUse;
use crate::region;
use crate::staging::fittings::Kind;
use crate::staging::furnisher::Furnisher;
use crate::staging::furnisher::{Spot, WALL_GAP};
use crate::staging::group::{Group, size_of};

const BEFORE_UNITS: f32 = 0.85;
const LONGEST_RUN: f32 = 4.6;
/// A run with less cupboard than this gets a second one, if there is a wall for it.
const ENOUGH_WORKTOP: f32 = 1.2;
const FILLERS: std::ops::RangeInclusive<f32> = 0.25..=0.8;
const STEP: f32 = 0.025;
const ORDERS: usize = 60;
const SINK: &str = "Sink unit";
const HOB: &str = "Oven and hob";
const FRIDGE: &str = "Fridge-freezer";

/// A unit's name and width.
type Unit = (&'static str, f32);

pub fn kitchen(room: &mut Furnisher) {
    if room.has(Kind::KitchenUnit) {
        let missing =
            [(Kind::Fridge, FRIDGE), (Kind::Hob, HOB)].into_iter().filter(|&(kind, _)| !room.has(kind));
        for (_, name) in Vec::from_iter(missing) {
            let unit = Group::new().backed(name, 0.0).used_from_front(BEFORE_UNITS);
            let unit = if name == HOB {
                unit.on_top("Casserole", -0.13, 0.08).hung("Steel extractor", 0.0, 1.57)
            } else {
                unit
            };
            // A hob belongs in a gap between units.
            room.against_wall([unit], |room, spot| {
                off_corner(room, spot) + if name == HOB { room.sides(spot).iter().sum() } else { 0.0 }
            });
        }
        return;
    }
    let mut wanted = Vec::from_iter(
        [(Kind::Basin, SINK), (Kind::Hob, HOB), (Kind::Fridge, FRIDGE)]
            .into_iter()
            .filter(|&(kind, _)| !room.has(kind))
            .map(|(_, name)| name),
    );
    // A living room gets a kitchen only where that can be whole, in one corner.
    let (bare, mut worktop) = ((room.brief.room_use == RoomUse::Living).then(|| room.clone()), 0.0);
    for _ in 0..if bare.is_some() { 2 } else { 3 } {
        if wanted.is_empty() && worktop >= ENOUGH_WORKTOP {
            break;
        }
        let Some(units) = fit_run(room, &wanted) else { break };
        wanted.retain(|name| units.iter().all(|(own, _)| own != name));
        worktop += units
            .iter()
            .filter(|(name, _)| ![SINK, HOB, FRIDGE].contains(name))
            .map(|(_, width)| width)
            .sum::<f32>();
    }
    if let Some(bare) = bare.filter(|_| !wanted.is_empty()) {
        *room = bare;
        room.missing += 1;
        return;
    }
    room.missing += wanted.len();
    if room.survey.area() > 17.0 && room.brief.room_use == RoomUse::Kitchen {
        let island = Group::new()
            .standing("Kitchen island", 0.0, 0.0)
            .used_from_behind(0.9)
            .on_top("Fruit bowl", 0.45, 0.0)
            .on_top("Bread board", -0.4, 0.0);
        let stools = [-0.58, 0.0, 0.58]
            .into_iter()
            .fold(island, |own, x| own.standing("Bar stool", x, 0.67).used_from_front(0.35));
        let hob = room.placed.iter().find(|own| own.name == HOB).map(|own| own.zone);
        let before_hob = |_: &Furnisher, spot: Spot| {
            hob.filter(|hob| hob.normal().dot(spot.facing) > 0.9)
                .map_or(f32::INFINITY, |hob| 2.0 * spot.at.distance(hob.foot() + hob.normal() * 1.8))
        };
        room.on_floor([stools.overhead("Linear pendant", 0.0, 1.7)], before_hob);
    }
    room.against_wall([Group::new().backed("Pedal bin", 0.0)], off_corner);
    room.against_wall([Group::new().hung("Clock", 0.0, 1.7).required()], off_centre);
}

/// Fits the best run that there is room for, with as many of the wanted appliances as it takes.
fn fit_run(room: &mut Furnisher, wanted: &[&'static str]) -> Option<Vec<Unit>> {
    let mut stretches = Vec::from_iter(free_stretches(room).into_iter().map(|(start, length)| {
        let middle = start.at + start.along() * length / 2.0;
        let to_others = room.placed.first().map_or(0.0, |own| own.zone.foot().distance(middle));
        (
            length.min(LONGEST_RUN) - 0.5 * to_others - 0.15 * room.to_window(middle, 4.0)
                + room.random.f32() * (0.6 + room.attempt as f32),
            start,
            length,
        )
    }));
    stretches.sort_by(|a, b| b.0.total_cmp(&a.0));
    stretches.into_iter().take(6).find_map(|(_, start, free)| {
        let [left, right] = [start.at, start.at + start.along() * free].map(|at| room.to_door(at, 5.0));
        [1.0, 0.75, 0.5].into_iter().find_map(|share| {
            let length = free.min(LONGEST_RUN) * share;
            let start = Spot {
                at: start.at + start.along() * if left < right { free - length } else { 0.0 },
                ..start
            };
            let units = (0..=wanted.len()).rev().find_map(|count| {
                best_order(room, start, units_for(&wanted[..count], length, wanted.is_empty())?)
            })?;
            let group = group_of(room, &units);
            room.put(&group, start, true).then_some(units)
        })
    })
}

/// Each stretch of wall that base units can stand along, as its left end and its length.
fn free_stretches(room: &Furnisher) -> Vec<(Spot, f32)> {
    const PROBE: f32 = 0.25;
    let probe = Group::new()
        .backed("Base cupboard", PROBE / 2.0)
        .sized(|size| size.with_x(PROBE))
        .used_from_front(BEFORE_UNITS)
        .items[0];
    let mut stretches = Vec::new();
    for wall in &room.survey.walls {
        let [low, high] = region::corners(&wall.region).map(|corner| corner.x + WALL_GAP);
        let spot = |step: usize| Spot {
            at: wall.frame.lift(vec2(low + STEP * step as f32, 0.0)).with_y(room.survey.level())
                + wall.frame.normal * WALL_GAP,
            facing: wall.frame.normal,
        };
        let free = Vec::from_iter(
            (0..((high - low) / STEP) as usize)
                .filter(|&step| room.fitted(&probe, spot(step), true).is_some()),
        );
        stretches.extend(
            free.chunk_by(|a, b| a + 1 == *b)
                .map(|run| (spot(run[0]), STEP * (run.len() - 1) as f32 + PROBE)),
        );
    }
    stretches.retain(|&(_, length)| length > 0.6);
    stretches
}

/// The appliances, and cupboards for the rest of the length.
fn units_for(appliances: &[&'static str], length: f32, may_be_plain: bool) -> Option<Vec<Unit>> {
    let mut units = Vec::from_iter(appliances.iter().map(|&name| (name, size_of(name).x)));
    let rest = |units: &[Unit]| length - units.iter().map(|(_, width)| width).sum::<f32>();
    (rest(&units) >= if units.len() > 1 { *FILLERS.start() } else { 0.0 }
        && (may_be_plain || !units.is_empty()))
    .then_some(())?;
    if appliances.contains(&SINK) && rest(&units) > 1.7 {
        units.push(("Dishwasher", size_of("Dishwasher").x));
    }
    let (rest, count) =
        (rest(&units), (rest(&units) / FILLERS.end()).ceil().max((rest(&units) / 0.4).floor().min(2.0)));
    let width = (rest / count * 100.0).floor() / 100.0;
    units.extend(
        ["Drawer unit", "Base cupboard"]
            .into_iter()
            .cycle()
            .take(count as usize)
            .map(|name| (name, width))
            .filter(|_| FILLERS.contains(&width)),
    );
    Some(units)
}

/// The sink goes under a window, the hob away from one and between worktops, and the fridge at an end.
fn best_order(room: &mut Furnisher, start: Spot, mut units: Vec<Unit>) -> Option<Vec<Unit>> {
    let orders = Vec::from_iter((0..ORDERS).map(|_| {
        room.random.shuffle(&mut units);
        units.clone()
    }));
    let cost = |units: &[Unit]| {
        let middles =
            units.iter().scan(0.0, |x, &(_, width)| Some(std::mem::replace(x, *x + width) + width / 2.0));
        let costs = middles.enumerate().map(|(index, x)| {
            let to_window = room.to_window(start.at + start.along() * x, 2.0);
            let beside = |name: &str| {
                [index.wrapping_sub(1), index + 1]
                    .iter()
                    .any(|&own| units.get(own).is_some_and(|own| own.0 == name))
            };
            let is_at_end = index == 0 || index == units.len() - 1;
            match units[index].0 {
                SINK => to_window + f32::from(is_at_end),
                HOB => {
                    3.0 * f32::from(to_window < 0.3)
                        + 1.5 * f32::from(is_at_end)
                        + 2.0 * f32::from(beside(SINK) || beside(FRIDGE))
                }
                FRIDGE => 20.0 * f32::from(to_window < 0.3) + 6.0 * f32::from(!is_at_end),
                "Dishwasher" => f32::from(!beside(SINK)),
                _ => 0.0,
            }
        });
        costs.sum::<f32>()
    };
    let mut orders = Vec::from_iter(orders.into_iter().map(|own| (cost(&own), own)));
    orders.sort_by(|a, b| a.0.total_cmp(&b.0));
    let fits = |units: &[Unit]| {
        group_of(room, units)
            .items
            .iter()
            .all(|item| item.is_optional || room.fitted(item, start, true).is_some())
    };
    orders.into_iter().map(|(_, own)| own).take(8).find(|own| fits(own))
}

fn group_of(room: &Furnisher, units: &[Unit]) -> Group {
    const WORKTOP: f32 = 0.912;
    const WALL_UNITS: f32 = 1.47;
    let things = ["Kettle", "Storage jars", "Toaster", "Coffee machine", "Small plant", "Bread board"];
    let mut things = things.into_iter().filter(|&name| room.placed.iter().all(|own| own.name != name));
    let (mut group, mut left, mut tiled) = (Group::new(), 0.0, None::<[f32; 2]>);
    for &(name, width) in units {
        let x = left + width / 2.0;
        group = group.backed(name, x).sized(|size| size.with_x(width)).used_from_front(BEFORE_UNITS);
        group = match name {
            HOB => group.on_top("Casserole", -0.13, 0.08).hung("Steel extractor", x, 1.57),
            FRIDGE => group,
            SINK => group.hung("Wall cupboard", x, WALL_UNITS).sized(|size| size.with_x(width)),
            _ => {
                let thing = things.next().filter(|own| size_of(own).x < width);
                thing
                    .into_iter()
                    .fold(group, |own, thing| own.on_top(thing, 0.0, -0.12))
                    .hung("Wall cupboard", x, WALL_UNITS)
                    .sized(|size| size.with_x(width))
            }
        };
        tiled = if name == FRIDGE { tiled } else { Some([tiled.map_or(left, |own| own[0]), left + width]) };
        left += width;
    }
    // Where a window breaks the run, the tiles go on unit by unit.
    let whole = tiled.into_iter().fold(group, |own, [from, to]| {
        own.hung("Splashback", from.midpoint(to), WORKTOP)
            .sized(|size| size.with_x(to - from).with_y(WALL_UNITS - WORKTOP))
    });
    let middles = units
        .iter()
        .scan(0.0, |x, &(name, width)| Some((name, std::mem::replace(x, *x + width) + width / 2.0, width)));
    middles.filter(|&(name, ..)| name != FRIDGE).fold(whole, |own, (_, x, width)| {
        own.hung("Splashback", x, WORKTOP).sized(|size| size.with_x(width).with_y(WALL_UNITS - WORKTOP))
    })
}
