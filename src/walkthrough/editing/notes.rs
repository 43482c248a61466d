//! Edits to notes, and going to one.

use anyhow::{Context, Result};

use crate::layout::{ListEdit, Note, NoteComment, NoteField, Operation, numbered};
use crate::math::looking;
use crate::spatial_index::RayHit;
use crate::walkthrough::command::NoteChange;
use crate::walkthrough::snapshot::Event;
use crate::walkthrough::{LOCAL, Walkthrough};

impl Walkthrough {
    /// Its picture is left to whoever draws the snapshot.
    pub(super) fn pin_note(&mut self, hit: &RayHit) -> Result<String> {
        let (world, frame, notes) = (&self.sim.world, &self.arrangement.frame, &self.editor.layout().notes);
        let (id, eye) = (Note::new_guid(), self.visitor().eye);
        let note = Note {
            title: numbered("Note", notes.len() + 1, |title| notes.iter().any(|note| note.title == title)),
            author: self.name.clone(),
            status: Note::STATUSES[0].into(),
            date: Note::now(),
            point: Some(frame.to_layout(hit.point)),
            elements: vec![self.arrangement.element_ref(world, world.scene.part(hit.part).element)],
            view: Some(frame.note_view(&looking(eye.translation, hit.point - eye.translation))),
            picture: Some(format!("{id}.png")),
            id: id.clone(),
            ..Note::default()
        };
        self.commit(vec![Operation::Note(ListEdit::put(note))])?;
        self.sim.actor(LOCAL).put_tool_away();
        self.events.push(Event::NotePinned(id));
        Ok(String::new())
    }

    pub(super) fn change_note(&mut self, id: &str, change: &NoteChange) -> Result<String> {
        let note = id.to_owned();
        let set = |field, value| Operation::SetNoteField {
            note: note.clone(),
            field,
            value,
            modified: Some(Note::now()),
        };
        let operation = match change.clone() {
            NoteChange::Title(title) => set(NoteField::Title, title),
            NoteChange::Text(text) => set(NoteField::Text, text),
            NoteChange::Status(status) => set(NoteField::Status, status),
            NoteChange::Comment(text) => {
                let comment =
                    NoteComment { id: Note::new_guid(), author: self.name.clone(), date: Note::now(), text };
                Operation::Comment { note, edit: ListEdit::put(comment) }
            }
        };
        self.commit(vec![operation]).map(|()| String::new())
    }

    pub(super) fn remove_note(&mut self, id: &str) -> Result<String> {
        let note = self.note(id)?;
        self.commit(vec![Operation::Note(ListEdit::remove(&note))])?;
        Ok(format!("{} is removed.", note.title))
    }

    /// To its view, or with none to its first element. Its elements are selected.
    pub(in crate::walkthrough) fn go_to_note(&mut self, id: &str) {
        let Ok(note) = self.note(id) else { return };
        let elements = note
            .elements
            .iter()
            .filter_map(|element| self.arrangement.find_element(&self.sim.world, element));
        let elements = Vec::from_iter(elements);
        match note.view.and_then(|view| self.arrangement.frame.camera(&view).ok()) {
            Some(camera) => self.sim.actor(LOCAL).look_through(&camera),
            None if elements.first().is_some_and(|&element| self.sim.actor(LOCAL).go_to_element(element)) => {
            }
            None => self.reply("That note has no place in this model."),
        }
        self.sim.visitors[LOCAL].selection = elements;
    }

    fn note(&self, id: &str) -> Result<Note> {
        self.editor.layout().notes.iter().find(|note| note.id == id).cloned().context("There is no such note")
    }
}
