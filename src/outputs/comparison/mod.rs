//! What differs between two revisions of a building, or between two alternatives, and what that means for its rooms.

mod differences;
mod matching;
pub mod rooms;
mod shapes;

use anyhow::Result;
use glam::{Affine3A, DAffine3, Vec3};
use rayon::prelude::*;

pub use self::differences::Aspect;
use self::differences::{Difference, motion_text};
use self::matching::Matching;
use self::rooms::{Pair, RoomChange, Sky};
use self::shapes::{Motion, Piece};
use crate::arrange::shift_between;
use crate::job::Progress;
use crate::length::UnitSystem;
use crate::math::{Aabb, BoundingVolume, wrap_angle};
use crate::model::{ElementId, PartId};
use crate::sim::World;

/// A building that has moved by fewer metres has only been rounded otherwise.
const LEAST_SHIFT: f32 = 0.003;

/// Every place is in the later revision's coordinates.
#[derive(Clone)]
pub struct Comparison {
    /// The earlier revision, and the later.
    pub worlds: [World; 2],
    pub changes: Vec<Change>,
    /// The rooms that differ.
    pub rooms: Vec<RoomChange>,
    all_rooms: Vec<RoomChange>,
    to_later: Affine3A,
    units: UnitSystem,
}

/// One element that is added, removed or changed; or the shift of the whole building, which has neither side.
#[derive(Clone)]
pub struct Change {
    pub id: ElementId,
    pub name: String,
    pub class: String,
    pub differences: Vec<Difference>,
    pub before: Option<Side>,
    pub after: Option<Side>,
    /// It differs only where something else has come, gone or moved, as a floor that closes over a removed wall does.
    /// It is listed, but to colour the whole of it would hide the cause.
    pub is_consequence: bool,
}

/// An element in one of the revisions.
#[derive(Clone)]
pub struct Side {
    /// Each part, with what takes its mesh to the later revision's coordinates.
    pub parts: Vec<(PartId, Affine3A)>,
    pub bounds: Option<Aabb>,
    /// The yaw that its upright faces are square to.
    pub yaw: f32,
}

impl Comparison {
    /// Neither world may have ground of ours, or an open door.
    pub fn of(worlds: [World; 2], units: UnitSystem, progress: &Progress) -> Result<Self> {
        let [old, new] = worlds.each_ref().map(|world| &world.scene.building);
        let shift = shift_between(old, new);
        let from_scene = DAffine3::from_rotation_translation(shift.rotation(), shift.offset - new.origin);
        let to_later = (from_scene * DAffine3::from_translation(old.origin)).as_affine3a();
        let (earlier, later) =
            (shapes::pieces(&worlds[0], to_later), shapes::pieces(&worlds[1], Affine3A::IDENTITY));
        progress.advance_to(0.0)?;
        let Matching { partners, is_taken, .. } = Matching::of(&earlier, &later);
        let pairs = earlier.iter().zip(partners).map(|(was, is)| (Some(was), is.map(|is| &later[is])));
        let added =
            later.iter().zip(is_taken).filter(|(_, is_taken)| !is_taken).map(|(is, _)| (None, Some(is)));
        let change = |(was, is)| {
            progress.advance_to(0.0).map(|()| Some((Change::of(was, is, units)?, was.zip(is)))).transpose()
        };
        let (mut changes, pieces): (Vec<_>, Vec<_>) =
            Vec::from_iter(pairs.chain(added)).into_par_iter().filter_map(change).collect::<Result<_>>()?;
        mark_consequences(&mut changes, &pieces);
        changes.sort_by_cached_key(|own| {
            (own.aspect() as u8, own.bounds().map(|own| new.storey_at(own.mins.y)), own.name.clone())
        });

        let middle = old.to_scene(old.building_bounds.center());
        let turn = wrap_angle(shift.turn.to_radians() as f32);
        let motion = Motion { offset: (shift.apply(middle) - middle).as_vec3(), turn };
        if motion.offset.length() + turn.abs() * old.building_bounds.extents().length() > LEAST_SHIFT {
            let differences = vec![(Aspect::Moved, format!("It has {}.", motion_text(motion, units)))];
            let (id, name, class) = ("building".into(), "The whole building".into(), "Building".into());
            changes.insert(
                0,
                Change { id, name, class, differences, before: None, after: None, is_consequence: false },
            );
        }

        let pair = Pair { worlds: worlds.each_ref(), to_later };
        let mut all_rooms = pair.rooms();
        let sides = changes
            .iter()
            .filter(|own| own.aspect().is_of_geometry())
            .flat_map(|own| [&own.before, &own.after]);
        let places = Vec::from_iter(sides.flatten().filter_map(|side| side.bounds));
        pair.try_wheelchair(&mut all_rooms, &places, progress)?;
        Ok(Self { worlds, changes, rooms: Vec::new(), all_rooms, to_later, units }.with_rooms_that_differ())
    }

    /// Compares every room's daylight too, which is slow.
    pub fn with_daylight(mut self, sky: Sky, progress: &Progress) -> Result<Self> {
        if self.changes.iter().any(|own| own.before.is_some() || own.after.is_some()) {
            let pair = Pair { worlds: self.worlds.each_ref(), to_later: self.to_later };
            pair.study_daylight(&mut self.all_rooms, sky, progress)?;
        }
        Ok(self.with_rooms_that_differ())
    }

    fn with_rooms_that_differ(self) -> Self {
        let rooms =
            self.all_rooms.iter().filter(|own| !own.effects(self.units).is_empty()).cloned().collect();
        Self { rooms, ..self }
    }

    /// Each colour that is used, with what it stands for and how many changes have it.
    pub fn legend(&self) -> Vec<([u8; 3], String, usize)> {
        let all = [Aspect::Added, Aspect::Removed, Aspect::Moved, Aspect::Reshaped, Aspect::Properties];
        let counted = all.map(Aspect::legend).map(|legend @ (label, colour)| {
            (colour, label.into(), self.changes.iter().filter(|own| own.aspect().legend() == legend).count())
        });
        counted.into_iter().filter(|own| own.2 > 0).collect()
    }

    pub fn storey_of(&self, change: &Change) -> Option<usize> {
        // A storey begins below its floor, so a thing under the ceiling is looked for lower down.
        let height = |own: Aabb| own.center().y - if own.extents().y < 0.5 { 0.6 } else { 0.9 };
        change.bounds().map(|own| self.worlds[1].scene.building.storey_at(height(own)))
    }

    /// The room and the storey that a change is in.
    pub fn place_of(&self, change: &Change) -> Option<String> {
        let (building, bounds) = (&self.worlds[1].scene.building, change.bounds()?);
        let room = building.room_near(bounds.center());
        let storey = &building.storeys[self.storey_of(change)?].name;
        Some(room.map_or(storey.clone(), |room| format!("{}, {storey}", room.title())))
    }
}

/// A wall takes its skirting along, and a window's opening runs through a wall that is much thicker than it.
fn place_taken_by(bounds: Aabb) -> Aabb {
    const MARGIN: f32 = 0.05;
    const THICKEST_WALL: f32 = 0.6;
    let across = if bounds.extents().x < bounds.extents().z { Vec3::X } else { Vec3::Z };
    bounds.add_half_extents(MARGIN + across * (THICKEST_WALL - bounds.extents()).max(Vec3::ZERO))
}

/// `pieces` has what each change was and is, if it has both.
fn mark_consequences(changes: &mut [Change], pieces: &[Option<(&Piece, &Piece)>]) {
    let causes =
        changes.iter().filter(|own| matches!(own.aspect(), Aspect::Added | Aspect::Removed | Aspect::Moved));
    let sides = causes.flat_map(|own| [&own.before, &own.after]).flatten();
    let places = Vec::from_iter(sides.filter_map(|side| side.bounds.map(place_taken_by)));
    changes.par_iter_mut().zip(pieces).for_each(|(change, pieces)| {
        let Some(((was, is), bounds)) = pieces.zip(change.bounds()) else { return };
        // Only what is smaller than a piece can account for a part of it.
        let near =
            Vec::from_iter(places.iter().filter(|own| own.intersects(&bounds) && !own.contains(&bounds)));
        change.is_consequence = matches!(change.differences[..], [(Aspect::Reshaped, _)])
            && !near.is_empty()
            && was
                .points_off(is)
                .chain(is.points_off(was))
                .all(|at| near.iter().any(|own| own.contains_local_point(at)));
    });
}

impl Change {
    /// Gives `None` if nothing differs.
    fn of(was: Option<&Piece>, is: Option<&Piece>, units: UnitSystem) -> Option<Self> {
        let differences = match (was, is) {
            (Some(was), Some(is)) => differences::between(was, is, units),
            (None, _) => vec![(Aspect::Added, "It is new.".into())],
            (_, None) => vec![(Aspect::Removed, "It has gone.".into())],
        };
        let named = is.or(was).filter(|_| !differences.is_empty())?;
        let element = named.world.scene.element(named.element);
        let side = |piece: &Piece| Side {
            parts: piece.parts.clone(),
            bounds: piece.shape.map(|own| own.bounds),
            yaw: piece.shape.map_or(0.0, |own| own.yaw),
        };
        Some(Self {
            id: element.id.clone(),
            name: element.title().into(),
            class: element.class.to_string(),
            differences,
            before: was.map(side),
            after: is.map(side),
            is_consequence: false,
        })
    }

    /// The aspect that gives the change its colour.
    pub fn aspect(&self) -> Aspect {
        self.differences[0].0
    }

    pub fn side(&self) -> Option<&Side> {
        self.after.as_ref().or(self.before.as_ref())
    }

    pub fn bounds(&self) -> Option<Aabb> {
        self.side()?.bounds
    }

    pub fn details(&self) -> String {
        Vec::from_iter(self.differences.iter().map(|own| &*own.1)).join(" ")
    }
}
