//! Finds a model's straight walls and their openings, from its triangles alone. Every length here is in metres.

mod openings;
mod paired_faces;
mod solid_walls;

use glam::Vec3;
use rustc_hash::FxHashSet;
use serde_json::Value;

pub use self::openings::FRAME_REACH;
use super::shape::Zone;
use crate::bvh::Bvh4;
use crate::math::{Aabb, BoundingVolume, bounds_of};
use crate::model::{Element, ElementId, Model};
use crate::region::{self, Region};

/// A point counts as on a wall or an opening within this distance.
const NEAR: f32 = 0.06;
/// Two walls with less than this between them are layers of one.
const MAX_CAVITY: f32 = 0.11;

#[derive(Clone, Default)]
pub struct Survey {
    pub walls: Vec<Wall>,
    pub openings: Vec<Opening>,
}

#[derive(Clone)]
pub struct Wall {
    /// The id of the wall's element, unless the wall is only faces of larger elements.
    pub id: ElementId,
    pub name: String,
    pub zone: Zone,
    /// The elements that the wall is, or that have its faces.
    pub elements: Vec<ElementId>,
    /// The wall is the whole of its elements, and shares no face with another wall.
    pub is_whole: bool,
    /// Why the wall can only be removed, if that is so.
    pub fault: Option<&'static str>,
    pub is_load_bearing: bool,
    pub is_outside: bool,
}

#[derive(Clone)]
pub struct Opening {
    /// The id of the door or the window, if there is one.
    pub id: ElementId,
    pub name: String,
    pub wall: ElementId,
    /// The hole, in its wall's axes and as deep as that wall.
    pub zone: Zone,
    pub filling: Filling,
    /// The elements that stand in the hole.
    pub elements: Vec<ElementId>,
    /// Another door or window has the rest of the hole.
    pub shares_hole: bool,
    /// The hole is the whole of its zone, and has no arch.
    pub is_square: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filling {
    Door,
    Window,
    Nothing,
}

impl Survey {
    pub fn of(model: &Model) -> Self {
        let parts = PartsByElement::of(model);
        let mut found = solid_walls::find(model, &parts);
        let paired = paired_faces::find(model, &found);
        found.extend(paired);
        drop_frames(model, &mut found);
        let openings = openings::find(model, &parts, &found);
        Self { walls: found.into_iter().map(|(wall, _)| wall).collect(), openings }
    }

    pub fn wall(&self, id: &ElementId) -> Option<&Wall> {
        self.walls.iter().find(|wall| wall.id == *id)
    }

    /// The opening that has this id, or that this element stands in.
    pub fn opening(&self, id: &ElementId) -> Option<&Opening> {
        let all = || self.openings.iter();
        all().find(|own| own.id == *id).or_else(|| all().find(|own| own.elements.contains(id)))
    }

    /// The walls that an element is, or has faces of.
    pub fn walls_of<'a>(&'a self, id: &'a ElementId) -> impl Iterator<Item = &'a Wall> {
        self.walls.iter().filter(move |wall| wall.id == *id || wall.elements.contains(id))
    }

    pub fn openings_in<'a>(&'a self, wall: &'a ElementId) -> impl Iterator<Item = &'a Opening> {
        self.openings.iter().filter(move |opening| opening.wall == *wall)
    }

    /// The wall that a point is on or in. At a junction it is the one whose end is furthest away.
    pub fn wall_at(&self, point: Vec3, margin: f32) -> Option<&Wall> {
        let margins = Vec3::new(margin.max(NEAR), NEAR, margin.max(NEAR));
        let near = self.walls.iter().filter(|wall| wall.zone.grown(margins).contains(point));
        near.min_by_key(|wall| {
            let (Aabb { mins, maxs }, local) = (wall.zone.bounds, wall.zone.local(point));
            let outside = local.distance(local.clamp(mins, maxs));
            let to_end = (local.x - mins.x).min(maxs.x - local.x);
            (wall.fault.is_some(), (outside / NEAR * 4.0) as u32, std::cmp::Reverse((to_end / NEAR) as u32))
        })
    }

    /// A wall, and then the others that lie against it along most of their length, as its further layers.
    pub fn layers_of<'a>(&'a self, wall: &'a Wall) -> impl Iterator<Item = &'a Wall> {
        let is_layer = move |other: &&Wall| {
            let (overlap, shorter) =
                (wall.zone.overlap(&other.zone), wall.zone.size().min(other.zone.size()));
            other.id != wall.id
                && other.fault.is_none()
                && wall.zone.is_parallel_to(&other.zone)
                && overlap.z > -MAX_CAVITY
                && overlap.x > shorter.x / 2.0
                && overlap.y > shorter.y / 2.0
        };
        [wall].into_iter().chain(self.walls.iter().filter(is_layer))
    }

    /// A hole, made deep enough to go through all the layers of its wall.
    pub fn through_layers(&self, wall: &Wall, hole: &Zone) -> Zone {
        let behind =
            self.layers_of(wall).filter(|layer| hole.overlap(&layer.zone).truncate().min_element() > 0.0);
        let all = hole.measure(behind.flat_map(|layer| layer.zone.corners()).chain(hole.corners()));
        hole.spanning(2, [all.mins.z, all.maxs.z])
    }
}

impl Wall {
    /// What the user is warned of before the wall is changed.
    pub fn flag(&self) -> Option<&'static str> {
        match (self.is_load_bearing, self.is_outside) {
            (true, true) => Some("an outside wall that the file calls load-bearing"),
            (true, false) => Some("a wall that the file calls load-bearing"),
            (false, true) => Some("an outside wall"),
            (false, false) => None,
        }
    }
}

/// A window's frame has a wall's shape, but stands in the hole of a larger one.
fn drop_frames(model: &Model, walls: &mut Vec<(Wall, Region)>) {
    let stated =
        FxHashSet::from_iter(model.elements.iter().filter(|own| !own.guessed.class).map(|own| &own.id));
    let boxes = Vec::from_iter(walls.iter().map(|(wall, _)| wall.zone.grown(FRAME_REACH).world_bounds()));
    let tree = Bvh4::new(&boxes, 1, |leaf| leaf[0] as usize);
    let is_frame = |(wall, _): &(Wall, Region)| {
        let has_it_in_a_hole = |(host, covered): &(Wall, Region)| {
            let own = host.zone.with(host.zone.measure(wall.zone.corners()));
            host.fault.is_none()
                && host.zone.grown(FRAME_REACH).bounds.contains(&own.bounds)
                && host.zone.size().truncate().element_product()
                    > own.size().truncate().element_product() * 1.1
                && region::area(&region::common(covered, &own.elevation()))
                    < 0.3 * region::area(&own.elevation())
        };
        !stated.contains(&wall.id)
            && tree.touching(bounds_of([wall.zone.centre()])).any(|host| has_it_in_a_hole(&walls[host]))
    };
    let mut verdicts = Vec::from_iter(walls.iter().map(is_frame)).into_iter();
    walls.retain(|_| verdicts.next() == Some(false));
}

/// The parts of each of a model's elements.
pub struct PartsByElement(Vec<Vec<usize>>);

impl PartsByElement {
    pub fn of(model: &Model) -> Self {
        let mut all = vec![Vec::new(); model.elements.len()];
        model.parts.iter().enumerate().for_each(|(id, part)| all[part.element].push(id));
        Self(all)
    }

    pub fn get(&self, element: usize) -> &[usize] {
        &self.0[element]
    }
}

/// Whether an element's class has any of these words in it.
pub fn is_any(element: &Element, words: &[&str]) -> bool {
    words.iter().any(|word| element.class.contains(word))
}

/// What an element's property sets say of a yes-or-no property, if anything.
fn stated_flag(element: &Element, name: &str) -> Option<bool> {
    element.properties.values().find_map(|set| set.get(name).and_then(Value::as_bool))
}

/// The rooms that lie against each face of a wall, at a few places along it.
fn rooms_beside(model: &Model, zone: &Zone) -> [usize; 2] {
    const INTO_ROOM: f32 = 0.3;
    let ([from, to], height) = (zone.ends(), zone.size().y);
    let near = Vec::from_iter(model.rooms.iter().filter(|room| {
        room.floor.first().is_some_and(|corners| (corners[0].y - from.y).abs() < height + room.height)
    }));
    [-1.0, 1.0].map(|side| {
        let step = zone.normal() * side * (zone.size().z / 2.0 + INTO_ROOM) + Vec3::Y * height / 2.0;
        let is_in_room = |share: &f32| near.iter().any(|room| room.contains(from.lerp(to, *share) + step));
        [0.2, 0.5, 0.8].into_iter().filter(is_in_room).count()
    })
}

/// A wall is an outside one if it has rooms on one side only, and is thicker than a duct's casing.
fn seems_outside(model: &Model, zone: &Zone) -> bool {
    const MIN_THICKNESS: f32 = 0.14;
    let [one, other] = rooms_beside(model, zone);
    (one == 0) != (other == 0) && (zone.size().z > MIN_THICKNESS || zone.size().x > 2.0)
}
