//! Changes as topics: building work, for a designer who would rather do it by hand, and what a revision has changed.

use std::io::Cursor;

use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};

use crate::arrange::ArrangedModel;
use crate::job::Progress;
use crate::layout::{ElementRef, Layout, Note, NoteView, guid_of};
use crate::length::UnitSystem;
use crate::math::looking;
use crate::outputs::comparison::Comparison;
use crate::remodel::BuildingWork;
use crate::remodel::describing::describe;

/// A topic's camera stands this many metres from its change, unless a wall is nearer, and keeps the second from that.
const DISTANCE: f32 = 3.5;
const CLEARANCE: f32 = 0.25;

/// A layout with nothing but a note for each change in the shown alternative.
pub fn changes_as_notes(model: &ArrangedModel, units: UnitSystem, author: &str) -> Result<Layout> {
    let (shown, frame) = (model.layout.shown(), model.frame());
    let work = describe(model.arrangement.remodeller(), &BuildingWork::of(shown), units);
    ensure!(!work.is_empty(), "{} makes no change to the building", shown.name);
    let notes = work.into_iter().map(|change| {
        let view = frame.to_world(change.point).ok().map(|point| view_of(model, point, &[change.facing]));
        let DVec3 { x, y, z } = frame.shift.apply(change.point);
        Note {
            id: guid_of(&format!("{} {}", shown.id.0, change.id)).into(),
            text: format!(
                "{} It is at x = {x:.2}, y = {:.2}, z = {y:.2}, in metres with z upwards.",
                change.text(),
                0.0 - z
            ),
            title: change.title,
            point: Some(change.point),
            elements: change.elements.into_iter().map(ElementRef::of).collect(),
            view,
            ..topic("Request", author)
        }
    });
    Ok(Layout { notes: notes.collect(), ..Layout::default() })
}

/// A layout with nothing but a note for each change and each room that differs. `later` is the later revision.
pub fn comparison_as_notes(
    comparison: &Comparison,
    later: &ArrangedModel,
    units: UnitSystem,
    author: &str,
) -> Layout {
    let note = |title: String, text: String, id: &str, place: Option<(Vec3, f32)>| Note {
        id: guid_of(&format!("{id} {title} {text}")).into(),
        title,
        text,
        point: place.map(|(point, _)| later.frame().to_layout(point)),
        view: place
            .map(|(point, yaw)| view_of(later, point, &[Vec3::X, Vec3::Z].map(|way| way.rotate_y(yaw)))),
        ..topic("Information", author)
    };
    let elements = comparison.changes.iter().map(|change| {
        let place = change.side().and_then(|side| Some((side.bounds?.center(), side.yaw)));
        let title = format!("{}: {}", change.aspect().legend().0, change.name);
        Note {
            elements: Vec::from_iter(change.side().map(|_| ElementRef::of(change.id.clone()))),
            ..note(title, change.details(), &change.id.0, place)
        }
    });
    let rooms = comparison.rooms.iter().map(|room| {
        let place = room
            .after
            .as_ref()
            .map(|own| (later.world.scene.building.rooms[own.room].bounds().center(), 0.0));
        note(format!("Room: {}", room.title), room.effects(units).join(" "), &room.id.0, place)
    });
    Layout { notes: elements.chain(rooms).collect(), ..Layout::default() }
}

/// A BCF file of some notes that have no pictures.
pub fn to_bytes(notes: &Layout, model: &ArrangedModel, title: &str) -> Result<Vec<u8>> {
    let mut file = Cursor::default();
    super::write(&mut file, notes, model.frame(), title, model.imports().files(), &Progress::default())?;
    Ok(file.into_inner())
}

fn topic(kind: &str, author: &str) -> Note {
    Note {
        author: author.into(),
        status: "Open".into(),
        kind: kind.into(),
        date: Note::now(),
        ..Note::default()
    }
}

/// Looks at a point along one of some `axes`, from a room if it can, and from the side that has the most space.
fn view_of(model: &ArrangedModel, point: Vec3, axes: &[Vec3]) -> NoteView {
    let world = &model.world;
    let sides = axes.iter().flat_map(|&axis| [-axis, axis]).map(|way| {
        let from = point + way * 2.0 * CLEARANCE;
        let free = world.spatial.cast_ray(from, way, DISTANCE, |part| world.is_building(part));
        (
            world.scene.building.room_at(from).is_some(),
            free.map_or(DISTANCE, |hit| hit.distance + CLEARANCE),
            way,
        )
    });
    let (_, distance, way) =
        sides.max_by_key(|own| (own.0, own.1.to_bits())).unwrap_or((false, DISTANCE, Vec3::Z));
    model.frame().note_view(&looking(point + way * distance, -way), &[])
}
