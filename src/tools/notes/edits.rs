//! Edits to notes.

use anyhow::{Context, Result};
use glam::Vec3;
use rustc_hash::FxHashSet;

use crate::layout::{
    Hidden, Layout, List, Note, NoteComment, NoteField, NoteId, NoteList, NoteView, new_guid, numbered,
};
use crate::math::{forward, looking};
use crate::model::ObjectKind;
use crate::sim::{Camera, Projection};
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
    let (id, lists) = (new_guid::<NoteId>(), &visit.layout().project.note_lists);
    // A project's own word for our usual value is taken, or else the first that it lists.
    let usual = |list, ours: &str| {
        let values = lists.get(list);
        values
            .iter()
            .find(|own| own.eq_ignore_ascii_case(ours))
            .or(values.first())
            .map_or(ours.into(), String::clone)
    };
    let note = Note {
        title: numbered("Note", notes.len() + 1, |title| notes.iter().any(|note| note.title == title)),
        author,
        status: usual(NoteList::Statuses, Note::STATUSES[0]),
        kind: usual(NoteList::Types, Note::KINDS[0]),
        date: Note::now(),
        point: Some(frame.to_layout(hit.point)),
        elements: vec![visit.arrangement().element_ref(world, world.scene.part(hit.part).element)],
        view: Some(view_of(visit, hit.point)),
        picture: Some(own_picture(&id)),
        id: id.clone(),
        ..Note::default()
    };
    visit.edit("pinning a note", |layout| {
        layout.notes.put(note);
        Ok(id)
    })
}

/// The visitor's view, turned towards a point, with its cuts and what it hides.
fn view_of(visit: &Visit, point: Vec3) -> NoteView {
    let (world, visitor) = (visit.world(), &visit.sim.visitor);
    let (pose, orthogonal_height) = match visitor.fixed_camera() {
        Some(Camera { pose, projection: Projection::Orthogonal { height } }) => {
            let aside = (point - pose.translation).reject_from_normalized(forward(&pose));
            (pose.append_translation(aside), Some(height.into()))
        }
        _ => (looking(visitor.eye.translation, point - visitor.eye.translation), None),
    };
    let veneers = FxHashSet::from_iter(
        world
            .scene
            .added()
            .filter(|&(own, _)| world.scene.object(own).kind == ObjectKind::Veneer)
            .map(|(own, _)| world.scene.element_of(own)),
    );
    let with_shape = (0..world.scene.element_count())
        .filter(|own| !veneers.contains(own) && world.element_bounds(*own).is_some());
    let (hidden, shown): (Vec<_>, Vec<_>) =
        with_shape.partition(|element| world.out_of_view().contains(element));
    let ids = |elements: Vec<usize>| {
        elements.into_iter().map(|element| world.scene.element(element).id.clone()).collect()
    };
    let hidden =
        if hidden.len() > shown.len() { Hidden::AllBut(ids(shown)) } else { Hidden::Only(ids(hidden)) };
    NoteView { orthogonal_height, hidden, ..visit.frame().note_view(&pose, &visitor.cutting_planes()) }
}

/// Sets the day by which a note is due, from what the user has typed. Nothing clears it.
pub fn set_due(seen: &Note, typed: &str) -> Action {
    // Noon keeps the day the same in nearly every time zone.
    let due = match typed.trim().parse::<jiff::civil::Date>() {
        Ok(day) if day.year() > 0 => format!("{day}T12:00:00Z"),
        _ if typed.trim().is_empty() => String::new(),
        _ => {
            return Action::say(format!(
                "{typed:?} is no date. Type the year, the month and the day, as in 2030-04-25."
            ));
        }
    };
    set_field(seen, NoteField::Due, Typed { over: seen.due.clone(), text: due })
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
