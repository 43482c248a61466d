//! What a change means for a room: its area, its daylight, and whether a wheelchair gets in.

use anyhow::Result;
use glam::{Affine3A, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::job::Progress;
use crate::length::{Measure, UnitSystem};
use crate::light::TimeAndPlace;
use crate::light::study::DaylightStudy;
use crate::math::{Aabb, BoundingVolume, transform_bounds};
use crate::model::{ElementId, Room};
use crate::outputs::daylight;
use crate::region;
use crate::sim::reach::can_enter;
use crate::sim::{Body, World};

/// Areas that differ by fewer square metres are the same.
const SAME_AREA: f32 = 0.02;
/// Daylight factors are the same if they differ by less than this share, or by less than the second in per cent.
const SAME_DAYLIGHT: [f32; 2] = [0.03, 0.03];
/// A change bears on the way into a room if it is within this many metres of it.
const APPROACH: f32 = 1.5;

/// The sun, and the share of light that each pane passes if that is set.
pub type Sky = (TimeAndPlace, Option<f32>);

#[derive(Clone)]
pub struct RoomChange {
    pub id: ElementId,
    pub name: String,
    pub title: String,
    /// A new room has nothing before, and one that has gone has nothing after.
    pub before: Option<Figures>,
    pub after: Option<Figures>,
}

#[derive(Clone)]
pub struct Figures {
    /// An index into its own building's rooms.
    pub room: usize,
    pub area: f32,
    /// The mean, in per cent.
    pub daylight_factor: Option<f32>,
    pub takes_wheelchair: Option<bool>,
}

/// Two revisions of a building.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub worlds: [&'a World; 2],
    /// What takes the earlier one's coordinates to the later one's.
    pub to_later: Affine3A,
}

impl Pair<'_> {
    /// Each room with what it has become: by its stated id, or else by where it is.
    pub fn rooms(&self) -> Vec<RoomChange> {
        let [old, new] = self.worlds.map(|world| &world.scene.building.rooms);
        let stated = new.iter().enumerate().filter(|(_, room)| !room.is_guessed);
        let stated = FxHashMap::from_iter(stated.map(|(is, room)| (&room.id, is)));
        let mut earlier = vec![None; new.len()];
        let mut left = Vec::new();
        for (was, room) in old.iter().enumerate() {
            match stated.get(&room.id) {
                Some(&is) => earlier[is] = Some(was),
                None => left.push(was),
            }
        }
        // Of two rooms that have become one, the larger lives on.
        left.sort_by(|&a, &b| old[b].area().total_cmp(&old[a].area()));
        let bounds = Vec::from_iter(new.iter().map(Room::bounds));
        left.retain(|&was| {
            let floor = old[was].floor.iter().map(|own| own.map(|at| self.to_later.transform_point3(at)));
            let (floor, around) =
                (region::seen_from_above(floor), transform_bounds(&old[was].bounds(), &self.to_later));
            let near = (0..new.len()).filter(|&is| {
                earlier[is].is_none()
                    && bounds[is].intersects(&around)
                    && (bounds[is].mins.y - around.mins.y).abs() < 1.0
            });
            let shared = near.map(|is| {
                (
                    is,
                    region::area(&region::common(
                        &floor,
                        &region::seen_from_above(new[is].floor.iter().copied()),
                    )),
                )
            });
            let best = shared.filter(|&(is, area)| area > old[was].area().min(new[is].area()) / 2.0);
            best.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(is, _)| earlier[is] = Some(was)).is_none()
        });
        let figures = |rooms: &[Room], room: usize| Figures {
            room,
            area: rooms[room].area(),
            daylight_factor: None,
            takes_wheelchair: None,
        };
        let change = |room: &Room, was: Option<usize>, is: Option<usize>| RoomChange {
            id: room.id.clone(),
            name: room.name.clone(),
            title: room.title(),
            before: was.map(|was| figures(old, was)),
            after: is.map(|is| figures(new, is)),
        };
        let kept = new.iter().enumerate().map(|(is, room)| change(room, earlier[is], Some(is)));
        kept.chain(left.into_iter().map(|was| change(&old[was], Some(was), None))).collect()
    }

    /// Tries a wheelchair on the rooms that are near to any of some places in the later building.
    pub fn try_wheelchair(
        &self,
        rooms: &mut [RoomChange],
        places: &[Aabb],
        progress: &Progress,
    ) -> Result<()> {
        rooms.par_iter_mut().try_for_each(|change| {
            let Some(after) = &change.after else { return Ok(()) };
            let Aabb { mins, maxs } = self.worlds[1].scene.building.rooms[after.room].bounds();
            let approach = Aabb::new(mins, maxs.with_y(mins.y + Body::WHEELCHAIR.eye_height))
                .add_half_extents(Vec3::new(APPROACH, 0.0, APPROACH));
            if places.iter().any(|place| place.intersects(&approach)) {
                for (figures, world) in [&mut change.before, &mut change.after].into_iter().zip(self.worlds) {
                    figures.iter_mut().for_each(|own| {
                        let room = &world.scene.building.rooms[own.room];
                        own.takes_wheelchair = Some(can_enter(world, Body::WHEELCHAIR, room))
                    });
                }
            }
            progress.advance_to(0.0)
        })
    }

    pub fn study_daylight(
        &self,
        rooms: &mut [RoomChange],
        (sun, glazing): Sky,
        progress: &Progress,
    ) -> Result<()> {
        for (side, world) in self.worlds.into_iter().enumerate() {
            let figures =
                rooms.iter_mut().flat_map(|own| if side == 0 { &mut own.before } else { &mut own.after });
            let (figures, mut study) = (Vec::from_iter(figures), DaylightStudy::new(sun, glazing));
            let advance = |share: f32| progress.advance_to((side as f32 + share) / 2.0);
            daylight::study_rooms(&mut study, world, figures.iter().map(|own| own.room), &advance)?;
            for own in figures {
                own.daylight_factor = Some(study.rooms[&own.room].mean_of(|cell| cell.factor));
            }
        }
        Ok(())
    }
}

impl RoomChange {
    /// What has happened to the room, a phrase for each thing. There is none if it is as it was.
    pub fn effects(&self, units: UnitSystem) -> Vec<String> {
        let (before, after) = match (&self.before, &self.after) {
            (Some(before), Some(after)) => (before, after),
            (None, Some(after)) => return vec![format!("It is new, with {}.", units.area(after.area))],
            (before, None) => {
                return Vec::from_iter(
                    before.iter().map(|own| format!("It has gone, with its {}.", units.area(own.area))),
                );
            }
        };
        let verb = |gain: f32| if gain > 0.0 { "gained" } else { "lost" };
        let gain = after.area - before.area;
        let area = (gain.abs() >= SAME_AREA).then(|| {
            let gained = units.quantity(Measure::Area, gain.abs().into());
            format!("It {} {gained}, and has {}.", verb(gain), units.area(after.area))
        });
        let daylight = before.daylight_factor.zip(after.daylight_factor).and_then(|(was, is)| {
            let share = match was < SAME_DAYLIGHT[1] {
                true => "daylight".into(),
                false => format!("{:.0}% of its daylight", 100.0 * (is - was).abs() / was),
            };
            ((is - was).abs() >= (SAME_DAYLIGHT[0] * was).max(SAME_DAYLIGHT[1]))
                .then(|| format!("It {} {share}: from {was:.1}% to {is:.1}%.", verb(is - was)))
        });
        let access = match (before.takes_wheelchair, after.takes_wheelchair) {
            (Some(true), Some(false)) => Some("A wheelchair no longer gets in.".into()),
            (Some(false), Some(true)) => Some("A wheelchair now gets in.".into()),
            _ => None,
        };
        [area, daylight, access].into_iter().flatten().collect()
    }
}
