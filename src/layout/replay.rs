//! Makes one window's operations again on the saved layout, which another window may have changed since.
//!
//! Where ours overwrite their work, their alternative is kept under another name.

use std::collections::BTreeSet;

use super::entries::Entry;
use super::operation::{Applied, ListEdit, Operation};
use super::{Alternative, Layout, numbered, unused_name};

/// `ours` is the layout that the changes led to in our own window.
pub fn replay(saved: &mut Layout, changes: &[Applied], ours: &Layout) {
    let theirs = saved.alternatives.clone();
    let (mut overwritten, mut refused) = (BTreeSet::new(), BTreeSet::new());
    for change in changes {
        let alternative = alternative_changed(&change.operation);
        match saved.apply(change.operation.clone()) {
            Ok(inverse) => overwritten.extend(alternative.filter(|_| overwrote_other_work(change, &inverse))),
            Err(_) => refused.extend(alternative),
        }
    }
    // The file lacks the alternative, or has its name already, or has no room in it. So ours goes in whole.
    for whole in refused.into_iter().filter_map(|id| ours.alternative(id)) {
        let is_taken =
            |name: &str| saved.alternatives.iter().any(|known| known.name == name && known.id != whole.id);
        put(saved, Alternative { name: unused_name(&whole.name, is_taken), ..whole.clone() });
        overwritten.insert(&whole.id);
    }
    for lost in theirs.iter().filter(|theirs| overwritten.contains(theirs.id.as_str()) && !theirs.is_empty())
    {
        if !saved.alternative(&lost.id).is_some_and(|now| now.has_the_contents_of(lost)) {
            let name = numbered(&format!("{}, other window", lost.name), 1, |name| saved.has_name(name));
            let id = unused_name(&name, |id| saved.alternative(id).is_some());
            put(saved, Alternative { id, name, ..lost.clone() });
        }
    }
    // It is not there if it is a fresh start that has not been changed yet.
    saved.apply(Operation::Show { alternative: ours.current.clone() }).ok();
}

/// The changes that make this layout from nothing.
pub fn all_changes(layout: &Layout) -> Vec<Applied> {
    fn added<T: Entry>(
        entries: &[T],
        operation: fn(ListEdit<T>) -> Operation,
    ) -> impl Iterator<Item = Applied> {
        entries.iter().map(move |entry| Applied {
            operation: operation(ListEdit::put(entry.clone())),
            inverse: operation(ListEdit::remove(entry)),
        })
    }
    let sun = layout
        .sun
        .clone()
        .map(|sun| Applied { operation: Operation::SetSun(Some(sun)), inverse: Operation::SetSun(None) });
    let transmittance = layout.glazing_transmittance.map(|share| Applied {
        operation: Operation::SetTransmittance(Some(share)),
        inverse: Operation::SetTransmittance(None),
    });
    let building = layout.building.clone().map(|building| Applied {
        operation: Operation::SetBuilding(Some(building)),
        inverse: Operation::SetBuilding(None),
    });
    added(&layout.alternatives, Operation::Alternative)
        .chain(added(&layout.viewpoints, Operation::Viewpoint))
        .chain(added(&layout.notes, Operation::Note))
        .chain(added(&layout.linked_models, Operation::LinkedModel))
        .chain(sun)
        .chain(transmittance)
        .chain(building)
        .collect()
}

fn put(layout: &mut Layout, alternative: Alternative) {
    layout
        .apply(Operation::Alternative(ListEdit::put(alternative)))
        .expect("it comes from a sound layout, and its name is free");
}

/// The id of the alternative whose contents an operation changes.
fn alternative_changed(operation: &Operation) -> Option<&str> {
    match operation {
        Operation::Move { alternative, .. }
        | Operation::Addition { alternative, .. }
        | Operation::Finish { alternative, .. }
        | Operation::Measurement { alternative, .. }
        | Operation::SetImport { alternative, .. }
        | Operation::Rename { alternative, .. }
        | Operation::Alternative(ListEdit::Remove { id: alternative }) => Some(alternative),
        Operation::Alternative(ListEdit::Put { entry, .. }) => Some(&entry.id),
        Operation::Show { .. }
        | Operation::Viewpoint(_)
        | Operation::Note(_)
        | Operation::Comment { .. }
        | Operation::SetNoteField { .. }
        | Operation::LinkedModel(_)
        | Operation::SetSun(_)
        | Operation::SetTransmittance(_)
        | Operation::SetBuilding(_) => None,
    }
}

/// An inverse holds what its operation replaced. That is another window's work if it is neither what we replaced in
/// our own layout nor what we put there.
fn overwrote_other_work(ours: &Applied, inverse_in_file: &Operation) -> bool {
    let contents = |operation: &Operation| match operation {
        Operation::Move { edit, .. } => edit.entry().map(|entry| serde_json::json!(entry)),
        Operation::Addition { edit, .. } => edit.entry().map(|entry| serde_json::json!(entry)),
        Operation::Finish { edit, .. } => edit.entry().map(|entry| serde_json::json!(entry)),
        Operation::Measurement { edit, .. } => edit.entry().map(|entry| serde_json::json!(entry)),
        Operation::Alternative(edit) => edit.entry().map(|entry| serde_json::json!(entry)),
        Operation::SetImport { import, .. } => Some(serde_json::json!(import)),
        _ => None,
    };
    let replaced = contents(inverse_in_file);
    replaced.is_some() && replaced != contents(&ours.inverse) && replaced != contents(&ours.operation)
}
