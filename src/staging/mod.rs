//! Furnishes, finishes and lights a building's rooms, as a designer would. `docs/staging.md` gives the rules.
//!
//! A room is surveyed, and a recipe for its use then proposes groups of pieces. The furnisher tries each group's places in
//! the order of their cost, and keeps the first that breaks no hard rule. Every length is in metres.

mod finishing;
mod fittings;
mod furnisher;
mod group;
mod recipes;
mod room_survey;
#[cfg(test)]
mod tests;
mod uses;
mod walkways;

use anyhow::{Context, Result};
use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use self::furnisher::{Furnisher, Placed};
use self::room_survey::RoomSurvey;
use crate::arrange::{Arrangement, LayoutFrame};
use crate::job::Progress;
use crate::layout::{
    Addition, AdditionSource, Alternative, ElementRef, FinishTarget, LampSetting, RoomUse, Style,
};
use crate::math::{Pose, on_ground};
use crate::model::{ElementId, Room};
use crate::region;
use crate::sim::World;

/// A recipe is tried again, with other choices, while it leaves out something that the room needs.
const TRIES: u64 = 5;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub style: Style,
    pub seed: u64,
    /// With `None`, every room is staged.
    pub room: Option<ElementId>,
    pub keeps_wheelchair_clear: bool,
}

pub struct StagedRoom {
    pub id: ElementId,
    pub name: String,
    pub room_use: RoomUse,
    pub pieces: Vec<ElementId>,
}

/// Stages the shown alternative, in place of what an earlier staging left in the same rooms.
pub fn stage(
    world: &World,
    arrangement: &Arrangement,
    shown: &mut Alternative,
    request: &Request,
    progress: &Progress,
) -> Result<Vec<StagedRoom>> {
    let (rooms, frame) = (&world.scene.building.rooms, arrangement.frame());
    let only = request
        .room
        .as_ref()
        .map(|id| {
            rooms
                .iter()
                .position(|room| room.id == *id)
                .with_context(|| format!("no room has the id {:?}", id.0))
        })
        .transpose()?;
    anyhow::ensure!(!rooms.is_empty(), "the building has no rooms to stage");
    clear(world, frame, shown, only.map(|own| &rooms[own]));
    let world = &at_rest(world, shown);
    let uses = uses::of_rooms(world, frame, shown);
    let wanted = Vec::from_iter((0..rooms.len()).filter(|&index| only.is_none_or(|only| only == index)));
    let done = std::sync::atomic::AtomicUsize::new(0);
    let furnished = wanted.par_iter().map(|&index| {
        progress.advance_to(
            done.fetch_add(1, std::sync::atomic::Ordering::Relaxed) as f32 / wanted.len() as f32,
        )?;
        let (room, brief) = (&rooms[index], uses[index]);
        let Some(survey) = (brief.room_use != RoomUse::Other).then(|| RoomSurvey::of(world, room)).flatten()
        else {
            return Ok((index, Vec::new(), Vec::new()));
        };
        let seed = xxh3_64(format!("{} {} {:?}", room.id, request.seed, request.style).as_bytes());
        let (empty, mut best) = (Furnisher::new(&survey, request, brief), None::<Furnisher>);
        for attempt in 0..TRIES {
            let mut furnisher = empty.for_attempt(seed, attempt);
            recipes::furnish(&mut furnisher);
            best = best.filter(|best| best.missing <= furnisher.missing).or(Some(furnisher));
            if best.as_ref().is_some_and(|best| best.missing == 0) {
                break;
            }
        }
        let mut furnisher = best.unwrap_or(empty);
        recipes::dress(&mut furnisher);
        let finishes = finishing::finishes(&furnisher, arrangement, shown);
        Ok((index, furnisher.into_pieces(), finishes))
    });
    let furnished: Vec<_> = furnished.collect::<Result<_>>()?;

    let (mut names, mut staged) = (Names::of(world, shown), Vec::new());
    for (index, pieces, finishes) in furnished {
        let room = &rooms[index];
        let add = |piece: Placed| {
            let (id, name) = names.for_piece(piece.name, &room.id, request);
            let to = frame.placement(&Pose::new(piece.zone.foot(), Vec3::Y * piece.yaw()));
            let addition =
                Addition::new(id.clone(), name.clone(), AdditionSource::Library(piece.name.into()), to);
            shown.additions.put(Addition {
                size: piece.size,
                style: Some(request.style),
                staged: true,
                ..addition
            });
            if piece.is_always_on {
                shown.lamps.put(LampSetting {
                    on: Some(true),
                    ..LampSetting::as_made(ElementRef { name, ..ElementRef::of(id.clone()) })
                });
            }
            id
        };
        let pieces = pieces.into_iter().map(add).collect();
        finishes.into_iter().for_each(|finish| shown.finishes.put(finish));
        staged.push(StagedRoom {
            id: room.id.clone(),
            name: room.name.clone(),
            room_use: uses[index].room_use,
            pieces,
        });
    }
    Ok(staged)
}

/// Takes away what staging has put in a room, or in all. A piece that the user has given a finish is theirs, and stays.
pub fn clear(world: &World, frame: &LayoutFrame, shown: &mut Alternative, room: Option<&Room>) {
    let is_in_room = |point| {
        let found = || world.scene.building.room_at(frame.to_world(point).ok()?);
        room.is_none_or(|room| found().is_some_and(|found| found.id == room.id))
    };
    let refinished = FxHashSet::from_iter(shown.finishes.iter().filter_map(|own| match &own.on {
        FinishTarget::Element { element, .. } => Some(element.id.clone()),
        _ => None,
    }));
    // A piece under the ceiling may be over the room's stated height.
    let is_replaced = |own: &&Addition| {
        own.staged
            && !refinished.contains(&own.id)
            && [0.0, 1.0, 2.0].iter().any(|down| is_in_room(own.to.position - glam::DVec3::Y * down))
    };
    let replaced = FxHashSet::from_iter(shown.additions.iter().filter(is_replaced).map(|own| own.id.clone()));
    shown.additions.retain(|own| !replaced.contains(&own.id));
    shown.lamps.retain(|own| !replaced.contains(&own.element.id));
    shown.finishes.retain(|own| match own.on {
        FinishTarget::Room { point, .. } => !(own.staged && is_in_room(point)),
        FinishTarget::Face { point, normal, .. } => !(own.staged && is_in_room(point + normal * 0.2)),
        FinishTarget::Element { ref element, .. } => !(own.staged && is_in_room(element.centre)),
        FinishTarget::Material(_) => true,
    });
}

/// What each room is taken to be for, in the order of the building's rooms.
pub fn uses_of_rooms(world: &World, frame: &LayoutFrame, shown: &Alternative) -> Vec<RoomUse> {
    let mut own = shown.clone();
    clear(world, frame, &mut own, None);
    uses::of_rooms(&at_rest(world, &own), frame, shown).into_iter().map(|brief| brief.room_use).collect()
}

/// A point that is well inside a room, by which a layout knows it.
pub fn point_in(room: &Room) -> Vec3 {
    on_ground(region::middle(&region::seen_from_above(room.floor.iter().copied())))
        .with_y(room.bounds().mins.y + room.height.min(2.0) / 2.0)
}

/// The world with its doors shut, and with no addition that the alternative lacks.
fn at_rest(world: &World, shown: &Alternative) -> World {
    let mut world = world.clone();
    for id in 0..world.scene.object_count() {
        let object = world.scene.object(id);
        if object.is_door() {
            world.set_pose(id, object.authored_pose);
        } else if world.scene.is_added(id) && shown.additions.get(&object.id).is_none() {
            world.set_hidden(id, true);
        }
    }
    world
}

/// Gives new pieces their ids and names, which the same request repeats.
struct Names {
    ids: FxHashSet<ElementId>,
    names: FxHashSet<String>,
    counts: FxHashMap<&'static str, usize>,
}

impl Names {
    fn of(world: &World, shown: &Alternative) -> Self {
        let own = world.scene.building.objects.iter().map(|own| own.name.clone());
        Self {
            ids: shown.additions.iter().map(|own| own.id.clone()).collect(),
            names: own.chain(shown.additions.iter().map(|own| own.name.clone())).collect(),
            counts: FxHashMap::default(),
        }
    }

    fn for_piece(&mut self, piece: &'static str, room: &ElementId, request: &Request) -> (ElementId, String) {
        let count = self.counts.entry(piece).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 { piece.into() } else { format!("{piece} {count}") };
            let hash = xxh3_64(format!("{name} {room} {:?} {}", request.style, request.seed).as_bytes());
            let id = ElementId(format!("{}{:012x}", Addition::ID_PREFIX, hash >> 16));
            if !self.names.contains(&name) && self.ids.insert(id.clone()) {
                return (id, name);
            }
        }
    }
}
