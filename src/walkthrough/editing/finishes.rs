//! Edits to finishes: a stroke of the brush, and taking them all off.

use anyhow::{Context, Result, ensure};

use crate::layout::{Finish, FinishSurface, FinishTarget, ListEdit, Operation, new_id};
use crate::spatial_index::RayHit;
use crate::walkthrough::Walkthrough;
use crate::walkthrough::arrangement::is_flat_face;
use crate::walkthrough::command::{BrushLoad, BrushScope};

impl Walkthrough {
    pub(super) fn paint(&mut self, hit: &RayHit) -> Result<String> {
        let (world, shown) = (&self.sim.world, self.editor.layout().shown());
        let ids = self.arrangement.finishes_at(world, hit);
        let there =
            Vec::from_iter(ids.iter().filter_map(|id| shown.finishes.iter().find(|finish| finish.id == *id)));
        let operation = |edit| Operation::Finish { alternative: self.shown_id(), edit };
        let (colour, surface) = match &self.brush.load {
            BrushLoad::Original => {
                let uppermost = there.first().context("That has its own finish still")?;
                return self.commit(vec![operation(ListEdit::remove(uppermost))]).map(|()| String::new());
            }
            BrushLoad::Colour(colour) => (Some(*colour), None),
            BrushLoad::Surface(name) => (None, Some(FinishSurface::BuiltIn((*name).into()))),
            BrushLoad::Picture(path, width) => {
                (None, Some(FinishSurface::Picture { file: self.name_for_file(path)?, width: *width }))
            }
        };
        let material = world.scene.authored_material_of(hit.part);
        ensure!(material.takes_a_finish(), "Glass, mirrors and leaves take no finish");
        let element = self.arrangement.element_ref(world, world.scene.part(hit.part).element);
        let on = match self.brush.scope {
            BrushScope::Material => FinishTarget::Material(material.label()),
            BrushScope::Face if is_flat_face(world, hit) => {
                let face =
                    there.iter().map(|finish| &finish.on).find(|on| matches!(on, FinishTarget::Face { .. }));
                let frame = &self.arrangement.frame;
                let normal = frame.shift.rotation().inverse() * hit.normal.as_dvec3();
                face.cloned().unwrap_or(FinishTarget::Face {
                    element,
                    point: frame.to_layout(hit.point),
                    normal,
                })
            }
            BrushScope::Face | BrushScope::Element => {
                FinishTarget::Element { element, material: material.label() }
            }
        };
        // The new one must show where it was put, so it replaces what would cover it there.
        let covering = there.into_iter().filter(|finish| layer_of(&finish.on) >= layer_of(&on));
        let replaced = covering.chain(shown.finishes.iter().filter(|finish| finish.on == on));
        let removals = Vec::from_iter(replaced.map(|finish| operation(ListEdit::remove(finish))));
        let added = operation(ListEdit::put(Finish { id: new_id(), on, colour, surface }));
        self.commit([removals, vec![added]].concat()).map(|()| String::new())
    }

    pub(super) fn remove_finishes(&mut self) -> Result<String> {
        let remove =
            |finish| Operation::Finish { alternative: self.shown_id(), edit: ListEdit::remove(finish) };
        self.commit(self.editor.layout().shown().finishes.iter().map(remove).collect())?;
        Ok("Everything has its own finish again.".into())
    }
}

/// A finish covers those of lower layers.
fn layer_of(target: &FinishTarget) -> u8 {
    match target {
        FinishTarget::Material(_) => 0,
        FinishTarget::Element { .. } => 1,
        FinishTarget::Face { .. } => 2,
    }
}
