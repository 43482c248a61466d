//! Applies operations to a whole layout: new work, work that is taken back, and one window's work on the saved file.

use std::collections::BTreeSet;

use anyhow::Result;

use super::operation::{Merger, Operation, Precedence, Tracked};
use super::{Alternative, AlternativeId, Layout, numbered, unused_name};

impl Layout {
    /// The operations that turn this layout into another.
    pub fn operations_to(&self, after: &Self) -> Vec<Operation> {
        let mut operations = Vec::new();
        self.diff(after, &mut Vec::new(), &mut operations);
        operations
    }

    /// The layout with all of some new work in it, or an error.
    pub fn with<'a>(&self, operations: impl IntoIterator<Item = &'a Operation>) -> Result<Self> {
        let (mut merged, mut merger) = (self.clone(), Merger::new(Precedence::Operation));
        operations
            .into_iter()
            .try_for_each(|operation| merged.apply(&operation.path, operation, &mut merger))?;
        merged.repaired(self)
    }

    /// The layout with as much of some new work in it as can be made, and the operations that were refused.
    pub fn with_each<'a>(
        &self,
        operations: impl IntoIterator<Item = &'a Operation>,
    ) -> (Self, Vec<&'a Operation>) {
        let (mut merged, mut merger) = (self.clone(), Merger::new(Precedence::Operation));
        let all = Vec::from_iter(operations);
        let mut refused = all.clone();
        refused.retain(|operation| merged.apply(&operation.path, operation, &mut merger).is_err());
        merged.repaired(self).map_or_else(|_| (self.clone(), all), |merged| (merged, refused))
    }

    /// Takes some operations back, from the last to the first, and leaves whatever others have done since. Also
    /// returns whether their work was in the way of any.
    pub fn without(&self, operations: &[&Operation]) -> (Self, bool) {
        let (mut reverted, mut merger) = (self.clone(), Merger::new(Precedence::Others));
        let mut is_in_the_way = false;
        for inverse in operations.iter().rev().map(|operation| operation.inverse()) {
            is_in_the_way |= reverted.removes_finished_piece(&inverse)
                || reverted.apply(&inverse.path, &inverse, &mut merger).is_err();
        }
        // People stay in an alternative that could not be taken away.
        if merger.has_kept_entry && reverted.alternatives.get(&self.current).is_some() {
            reverted.current = self.current.clone();
        }
        is_in_the_way |= merger.has_conflict || merger.has_kept_entry;
        reverted.repaired(self).map_or_else(|_| (self.clone(), true), |reverted| (reverted, is_in_the_way))
    }

    /// Whether an operation removes an added piece that still has a finish on it.
    fn removes_finished_piece(&self, operation: &Operation) -> bool {
        let alternative = operation.alternative().and_then(|id| self.alternatives.get(&id.to_owned().into()));
        let removed = operation.element_placed().filter(|_| operation.is_removal()).map(Into::into);
        alternative.zip(removed).is_some_and(|(alternative, piece)| {
            alternative.additions.get(&piece).is_some() && alternative.finishes_on(&piece).next().is_some()
        })
    }

    /// Mends what two sound changes can break together. Of two alternatives with one name, the one that had it in
    /// `before` keeps it.
    fn repaired(mut self, before: &Self) -> Result<Self> {
        let is_renamed =
            |new: &&Alternative| before.alternatives.get(&new.id).is_none_or(|old| old.name != new.name);
        for renamed in self.alternatives.clone().iter().filter(is_renamed) {
            let others = self.alternatives.iter().filter(|other| other.id != renamed.id);
            let name = unused_name(&renamed.name, |name| others.clone().any(|other| other.name == name));
            if name != renamed.name {
                self.alternatives.put(Alternative { name, ..renamed.clone() });
            }
        }
        self.check_own_fields()?;
        if self.alternatives.get(&self.current).is_none() {
            self.current = self.alternatives.get(&before.current).unwrap_or(&self.alternatives[0]).id.clone();
        }
        Ok(self)
    }
}

/// Makes one window's operations again on the saved layout, which another window may have changed since. `ours` is
/// the layout that they led to in our own window. Where they overwrite the other's furniture, the other's alternative
/// is kept under a new name.
pub fn replay(saved: &Layout, operations: &[Operation], ours: &Layout) -> Result<Layout> {
    let (mut merged, mut overwritten, mut refused) = (saved.clone(), BTreeSet::new(), BTreeSet::new());
    for operation in operations {
        let mut merger = Merger::new(Precedence::Operation);
        match (merged.apply(&operation.path, operation, &mut merger), operation.alternative()) {
            (Ok(()), alternative) => overwritten.extend(alternative.filter(|_| merger.has_conflict)),
            (Err(_), Some(alternative)) => _ = refused.insert(alternative),
            (Err(error), None) => return Err(error),
        }
    }
    // The file lacks the alternative, or has no room left in it, so ours goes in whole.
    for whole in ours.alternatives.iter().filter(|whole| refused.contains(whole.id.as_ref())) {
        merged.alternatives.put(whole.clone());
        overwritten.insert(whole.id.as_ref());
    }
    for theirs in saved.alternatives.iter().filter(|theirs| overwritten.contains(theirs.id.as_ref())) {
        let is_kept = merged.alternatives.get(&theirs.id).is_some_and(|now| now.has_the_contents_of(theirs));
        if !is_kept && !theirs.is_empty() {
            let name = numbered(&format!("{}, other window", theirs.name), 1, |name| merged.has_name(name));
            let id = unused_name(&name, |id| merged.alternatives.get(&AlternativeId(id.into())).is_some());
            merged.alternatives.put(Alternative { id: id.into(), name, ..theirs.clone() });
        }
    }
    if merged.alternatives.is_empty() {
        merged.alternatives.put(ours.shown().clone());
    }
    merged.current = ours.current.clone();
    merged.repaired(saved)
}

/// The operations that bring a window's layout up to the saved one. Once a window has read the file, it keeps its own
/// choice of alternative, its own sun, and its own record of the export that it has open.
pub fn news(ours: &Layout, saved: &Layout, is_first_read: bool) -> Vec<Operation> {
    if is_first_read {
        return ours.operations_to(saved);
    }
    let Layout { current, sun, building, saved_in, .. } = ours.clone();
    let mut followed = Layout { current, sun, building, saved_in, ..saved.clone() };
    // A fresh start is not in the file until it has been changed.
    if ours.shown().is_empty() && saved.alternatives.get(&ours.current).is_none() {
        followed.alternatives.put(ours.shown().clone());
    }
    ours.operations_to(&followed)
}
