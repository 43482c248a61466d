//! Edits that add furniture: from the library, from a file, or as a copy.

use std::path::Path;

use anyhow::{Context, Result};
use glam::Vec3;
use rustc_hash::FxHashSet;

use crate::layout::{
    Addition, AdditionSource, ElementRef, Finish, FinishTarget, ListEdit, MOST_ADDITIONS, Operation, new_id,
    unused_name,
};
use crate::library;
use crate::math::Pose;
use crate::model::{ElementId, Model, ObjectId};
use crate::spatial_index::RayHit;
use crate::walkthrough::command::{NewPiece, Spot, Subject};
use crate::walkthrough::{LOCAL, Walkthrough};

impl Walkthrough {
    /// A file is read on another thread, and then [`Self::add_loaded_file`] stands it on the floor.
    pub(in crate::walkthrough) fn add_piece(&mut self, piece: &NewPiece, spot: Spot) {
        let surface = self.visitor().pointed_surface().filter(|_| spot == Spot::UnderPointer);
        match piece {
            _ if spot == Spot::UnderPointer && surface.is_none() => self.reply("Drop it on a floor."),
            _ if self.editor.layout().shown().additions.len() + self.files_to_add.len() >= MOST_ADDITIONS => {
                self.reply(format!("A layout adds at most {MOST_ADDITIONS} things."))
            }
            NewPiece::File(path) => match self.name_for_file(path) {
                Ok(name) => self.files_to_add.push((name, surface)),
                refused => self.conclude(refused),
            },
            NewPiece::Library(name) => {
                let piece = library::piece(name).context("The library has no such piece");
                let from = AdditionSource::Library(name.clone());
                let outcome = piece.and_then(|piece| self.add_model(name, from, &piece.model, surface));
                self.conclude(outcome);
            }
        }
    }

    pub(in crate::walkthrough) fn add_loaded_file(
        &mut self,
        file: &str,
        model: &Model,
        surface: Option<RayHit>,
    ) {
        let name = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let outcome = self.add_model(&name, AdditionSource::File(file.to_owned()), model, surface);
        self.conclude(outcome);
    }

    pub(super) fn duplicate(&mut self, subject: Subject) -> Result<String> {
        let (mut copies, mut reply) = (Vec::new(), String::new());
        for object in self.subjects(subject)? {
            let (scene, name) = (&self.sim.world.scene, &self.sim.world.scene.object(object).name);
            let stem = name
                .rsplit_once(" copy")
                .filter(|_| scene.is_added(object))
                .map_or(&**name, |(stem, _)| stem);
            let (name, pose) = (format!("{stem} copy"), self.sim.actor(LOCAL).room_for_copy(object));
            reply = self.add_copy(object, &name, &pose, None)?;
            copies.append(&mut self.sim.visitors[LOCAL].selection);
        }
        self.sim.visitors[LOCAL].selection = copies;
        Ok(reply)
    }

    /// It has the original's finishes, and its size unless it is given another.
    pub(super) fn add_copy(
        &mut self,
        original: ObjectId,
        name: &str,
        pose: &Pose,
        size: Option<Vec3>,
    ) -> Result<String> {
        let (from, own_size, model) =
            self.arrangement.source_of(self.editor.layout(), &self.sim.world, original)?;
        let (id, reply) = self.add(name, from, size.or(own_size), &model, pose)?;
        let finishes = self.editor.layout().shown().finishes_on(&self.sim.world.scene.object(original).id);
        let copies = finishes.filter_map(|finish| {
            let FinishTarget::Element { material, .. } = &finish.on else { return None };
            let element = ElementRef { name: name.to_owned(), ..ElementRef::of(id.clone()) };
            let copy = Finish {
                id: new_id(),
                on: FinishTarget::Element { element, material: material.clone() },
                ..finish.clone()
            };
            Some(Operation::Finish { alternative: self.shown_id(), edit: ListEdit::put(copy) })
        });
        self.commit(copies.collect()).map(|()| reply)
    }

    fn add_model(
        &mut self,
        name: &str,
        from: AdditionSource,
        model: &Model,
        surface: Option<RayHit>,
    ) -> Result<String> {
        let pose = self.sim.actor(LOCAL).room_for_model(model.bounds.extents(), surface.as_ref());
        self.add(name, from, None, model, &pose).map(|(_, reply)| reply)
    }

    /// Selects it, and returns its id and what to say.
    fn add(
        &mut self,
        name: &str,
        from: AdditionSource,
        size: Option<Vec3>,
        model: &Model,
        pose: &Pose,
    ) -> Result<(ElementId, String)> {
        self.arrangement.check_room_for(model)?;
        let (layout, scene) = (self.editor.layout(), &self.sim.world.scene);
        let additions = layout.alternatives.iter().flat_map(|alternative| &alternative.additions);
        let taken: FxHashSet<&str> =
            scene.objects().map(|object| &*object.name).chain(additions.map(|added| &*added.name)).collect();
        let name = unused_name(name, |name| taken.contains(name));
        let id = ElementId(format!("{}{}", Addition::ID_PREFIX, new_id()));
        let addition = Addition {
            id: id.clone(),
            name: name.clone(),
            from,
            to: self.arrangement.frame.placement(pose),
            size,
        };
        self.commit(vec![Operation::Addition {
            alternative: self.shown_id(),
            edit: ListEdit::put(addition),
        }])?;
        self.arrange();
        let added = self.arrangement.find_element(&self.sim.world, &ElementRef::of(id.clone()));
        self.sim.visitors[LOCAL].selection = Vec::from_iter(added);
        Ok((id, format!("{name} is added.")))
    }
}
