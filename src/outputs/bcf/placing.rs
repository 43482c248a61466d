//! Finds what a note's viewpoints mean in the building that is open.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::coordinates::distances_to;
use super::viewpoint::{NoteViewpoint, viewpoints_of};
use crate::arrange::LayoutFrame;
use crate::layout::{ElementRef, Hidden, Note, NoteView, Shift};
use crate::model::{Element, ElementId};
use crate::sim::{MarkedView, World};

/// A camera is far from the building if it is this many metres away and looks past it by as much, or is further than
/// the second figure.
const FAR_AND_AVERTED: f64 = 100.0;
const FAR: f64 = 5000.0;

/// Gives the notes of one file their places.
pub struct Placer<'a> {
    world: &'a World,
    frame: &'a LayoutFrame,
    elements: FxHashMap<&'a ElementId, &'a Element>,
    /// How many metres away each note is that lies far from the building.
    strays: Vec<f64>,
}

impl<'a> Placer<'a> {
    pub fn new(world: &'a World, frame: &'a LayoutFrame) -> Self {
        let elements = world.scene.building.elements.iter().map(|element| (&element.id, element)).collect();
        Self { world, frame, elements, strays: Vec::new() }
    }

    /// Fills in the view, the elements and the point of a note that has just been read.
    pub fn place(&mut self, note: &mut Note) {
        let (building, shift) = (self.frame.building(), self.frame.shift);
        if shift != Shift::default() {
            note.foreign.shifts = note.foreign.viewpoints.keys().map(|name| (name.clone(), shift)).collect();
        }
        let viewpoints = viewpoints_of(note, building);
        let seen = viewpoints.iter().find(|viewpoint| viewpoint.camera.is_some());
        note.view = seen.and_then(|own| Some(NoteView { cuts: own.cuts.clone(), ..own.camera.clone()? }));
        let named = viewpoints[0].selected.iter().map(|id| ElementRef {
            name: self.elements.get(id).map_or(String::new(), |element| element.name.to_string()),
            ..ElementRef::of(id.clone())
        });
        note.elements = named.collect();
        let on_element =
            note.elements.iter().find_map(|named| Some(self.elements.get(&named.id)?.bounds?.center()));
        let in_view = || Some(marked_view(seen?, self.world, self.frame).subject(self.world)?.point);
        note.point = on_element.or_else(in_view).map(|point| self.frame.to_layout(point));
        if let Some(view) = &note.view {
            let [away, averted] =
                distances_to(building, shift.apply(view.eye), shift.rotation() * view.direction);
            self.strays.extend((away > FAR || away.min(averted) > FAR_AND_AVERTED).then_some(away));
        }
    }

    pub fn warning(&self) -> Option<String> {
        let furthest = self.strays.iter().copied().reduce(f64::max)?;
        Some(format!(
            "warning: {} of the notes look from as much as {:.1} km away. They were made in other coordinates than this model has",
            self.strays.len(),
            furthest / 1000.0
        ))
    }
}

/// A viewpoint in the world's terms. A camera that is nowhere near the building is left out.
pub fn marked_view(viewpoint: &NoteViewpoint, world: &World, frame: &LayoutFrame) -> MarkedView {
    let camera = viewpoint.camera.as_ref().map(|view| frame.camera(view).ok());
    let cuts = viewpoint.cuts.iter().filter(|_| !matches!(camera, Some(None))).map(|cut| frame.plane(cut));
    let out_of_view = match &viewpoint.hidden {
        Hidden::Only(ids) => world.elements_and_parts(ids).into_iter().collect(),
        // A view of nothing but a room, or of another model, would show nothing at all here.
        Hidden::AllBut(ids) => match FxHashSet::from_iter(world.elements_and_parts(ids)) {
            shown if shown.is_empty() => shown,
            shown => (0..world.scene.element_count()).filter(|element| !shown.contains(element)).collect(),
        },
    };
    let tints = viewpoint
        .colours
        .iter()
        .flat_map(|(colour, ids)| world.elements_and_parts(ids).into_iter().map(|own| (own, *colour)));
    MarkedView {
        camera: camera.flatten(),
        cuts: cuts.collect(),
        out_of_view,
        tints: Arc::new(tints.collect()),
    }
}
