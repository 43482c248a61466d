//! Building work as topics, for a designer who would rather make the changes by hand.

use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};

use crate::arrange::ArrangedModel;
use crate::layout::{ElementRef, Layout, Note, guid_of};
use crate::length::UnitSystem;
use crate::math::looking;
use crate::remodel::BuildingWork;
use crate::remodel::describing::describe;

/// A topic's camera stands this many metres from its change, unless a wall is nearer, and keeps the second from that.
const DISTANCE: f32 = 3.5;
const CLEARANCE: f32 = 0.25;

/// A layout with nothing but a note for each change in the shown alternative.
pub fn changes_as_notes(model: &ArrangedModel, units: UnitSystem, author: &str) -> Result<Layout> {
    let (shown, frame, world) = (model.layout.shown(), model.frame(), &model.world);
    let work = describe(model.arrangement.remodeller(), &BuildingWork::of(shown), units);
    ensure!(!work.is_empty(), "{} makes no change to the building", shown.name);
    let notes = work.into_iter().map(|change| {
        let view = frame.to_world(change.point).ok().map(|point| {
            let room = |way: Vec3| {
                let from = point + way * 2.0 * CLEARANCE;
                let free = world.spatial.cast_ray(from, way, DISTANCE, |part| world.is_building(part));
                (
                    world.scene.building.room_at(from).is_some(),
                    free.map_or(DISTANCE, |hit| hit.distance + CLEARANCE),
                    way,
                )
            };
            let (ahead, behind) = (room(change.facing), room(-change.facing));
            let (_, distance, way) = if (ahead.0, ahead.1) >= (behind.0, behind.1) { ahead } else { behind };
            frame.note_view(&looking(point + way * distance, -way), &[])
        });
        let DVec3 { x, y, z } = frame.shift.apply(change.point);
        Note {
            id: guid_of(&format!("{} {}", shown.id.0, change.id)).into(),
            text: format!(
                "{} It is at x = {x:.2}, y = {:.2}, z = {y:.2}, in metres with z upwards.",
                change.text(),
                0.0 - z
            ),
            title: change.title,
            author: author.into(),
            status: "Open".into(),
            kind: "Request".into(),
            date: Note::now(),
            point: Some(change.point),
            elements: change.elements.into_iter().map(ElementRef::of).collect(),
            view,
            ..Note::default()
        }
    });
    Ok(Layout { notes: notes.collect(), ..Layout::default() })
}
