//! Edits to notes.

use anyhow::{Context, Result};

use crate::layout::{Layout, List, Note, NoteComment, NoteField, NoteId, new_guid, numbered};
use crate::math::looking;
use crate::spatial_index::RayHit;
use crate::ui::Action;
use crate::ui::widgets::Typed;
use crate::walkthrough::Visit;

pub fn find<'a>(layout: &'a Layout, id: &NoteId) -> Result<&'a Note> {
    layout.notes.get(id).context("That note has been removed")
}

/// The name of the picture that we draw of a note.
pub fn own_picture(id: &NoteId) -> String {
    format!("{}.png", id.0)
}

pub fn pin(visit: &mut Visit, hit: &RayHit, author: String) -> Result<NoteId> {
    let (world, frame, notes) = (visit.world(), visit.frame(), &visit.layout().notes);
    let (id, eye) = (new_guid::<NoteId>(), visit.sim.visitor.eye.translation);
    let note = Note {
        title: numbered("Note", notes.len() + 1, |title| notes.iter().any(|note| note.title == title)),
        author,
        status: Note::STATUSES[0].into(),
        kind: "Issue".into(),
        date: Note::now(),
        point: Some(frame.to_layout(hit.point)),
        elements: vec![visit.arrangement().element_ref(world, world.scene.part(hit.part).element)],
        view: Some(frame.note_view(&looking(eye, hit.point - eye))),
        picture: Some(own_picture(&id)),
        id: id.clone(),
        ..Note::default()
    };
    visit.edit("pinning a note", |layout| {
        layout.notes.put(note);
        Ok(id)
    })
}

/// Changes a field of a note, which the user saw as `seen`.
pub fn set_field(seen: &Note, field: NoteField, Typed { over, text }: Typed) -> Action {
    let mut seen = seen.clone();
    *seen.field_mut(field) = over;
    change_as_seen(seen, format!("changing a note's {}", field.key()), move |note, name| {
        note.field_mut(field).clone_from(&text);
        (note.modified, note.modified_by) = (Some(Note::now()), name);
    })
}

pub fn comment(seen: &Note, text: String) -> Action {
    change_as_seen(seen.clone(), "adding a comment".into(), move |note, author| {
        let comment = NoteComment { id: new_guid(), author, date: Note::now(), text: text.clone() };
        note.comments.extend((!text.trim().is_empty()).then_some(comment));
    })
}

/// The change is merged with whatever has happened to the note since it was seen, and brings it back if it has been
/// removed. `change` is also given the user's name.
fn change_as_seen(
    seen: Note,
    label: String,
    change: impl Fn(&mut Note, String) + Send + Sync + 'static,
) -> Action {
    Action::new(move |workspace| {
        let mut changed = seen.clone();
        change(&mut changed, workspace.name());
        let [before, after] = [seen.clone(), changed]
            .map(|note| Layout { notes: List::from_iter([note]), ..Layout::default() });
        let was_removed = workspace.layout().notes.get(&seen.id).is_none() && before != after;
        workspace.visit_mut().merge(&label, &before.operations_to(&after))?;
        was_removed.then(|| {
            workspace.reply("Someone removed that note while you wrote in it. It is back, with your words.")
        });
        Ok(())
    })
}

pub fn remove(id: NoteId) -> Action {
    Action::answering(move |visit| {
        visit.edit("removing a note", |layout| {
            let title = find(layout, &id)?.title.clone();
            layout.notes.remove(&id);
            Ok(format!("{title} is removed."))
        })
    })
}
