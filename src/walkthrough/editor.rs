//! The open layout. Every operation on it passes through here, and so reaches the history and the file.

use std::path::Path;

use anyhow::{Result, ensure};

use super::history::{History, StepNumber};
use crate::layout::{Alternative, Applied, Layout, Operation};
use crate::store::Autosave;

pub const VIEW_ONLY: &str = "The host has made you view-only";

#[derive(Default)]
pub struct LayoutEditor {
    open: OpenLayout,
    history: History,
    /// While there is one, all that is applied is part of it.
    pub open_step: Option<StepNumber>,
    /// It refuses the user's own changes.
    pub is_locked: bool,
}

/// A layout, and the file that follows it.
#[derive(Default)]
struct OpenLayout {
    layout: Layout,
    autosave: Option<Autosave<Layout>>,
    needs_saving: bool,
    /// The operations that have changed it since they were last taken.
    recent: Vec<Operation>,
}

impl OpenLayout {
    fn apply(&mut self, operation: Operation) -> Result<Operation> {
        let inverse = self.layout.apply(operation.clone())?;
        if inverse != operation {
            if let Some(autosave) = &mut self.autosave {
                autosave.record(Applied { operation: operation.clone(), inverse: inverse.clone() });
                self.needs_saving = true;
            }
            self.recent.push(operation);
        }
        Ok(inverse)
    }

    /// Applies inverses from the last to the first, and gives theirs.
    fn revert(&mut self, inverses: Vec<Operation>) -> Vec<Operation> {
        inverses.into_iter().rev().filter_map(|inverse| self.apply(inverse).ok()).collect()
    }
}

impl LayoutEditor {
    /// Nothing that is done to it is saved.
    pub fn unsaved(layout: Layout) -> Self {
        Self { open: OpenLayout { layout, ..OpenLayout::default() }, ..Self::default() }
    }

    /// A `fresh` start shows an empty alternative, which is saved only once it has been changed.
    pub fn saved_in(path: &Path, is_fresh: bool) -> Result<Self> {
        let (autosave, layout) = Autosave::<Layout>::open(path);
        let mut editor = Self::unsaved(layout.unwrap_or_default());
        if is_fresh && !editor.layout().shown().is_empty() {
            let operations = editor.layout().branch(Alternative::default());
            operations.into_iter().try_for_each(|operation| editor.apply_without_undo(operation))?;
        }
        editor.open.autosave = Some(autosave);
        Ok(editor)
    }

    pub fn layout(&self) -> &Layout {
        &self.open.layout
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn path(&self) -> Option<&Path> {
        Some(&self.open.autosave.as_ref()?.path)
    }

    /// Those that have changed the layout since the last call, undo's included.
    pub fn take_operations(&mut self) -> Vec<Operation> {
        std::mem::take(&mut self.open.recent)
    }

    pub fn begin_step(&mut self) -> StepNumber {
        self.open_step.unwrap_or_else(|| self.history.begin_step())
    }

    /// Applies all of the operations as part of a step, or none of them.
    pub fn apply(&mut self, step: StepNumber, operations: Vec<Operation>) -> Result<()> {
        ensure!(!self.is_locked || operations.is_empty(), VIEW_ONLY);
        // An undo shows the alternative that the step was made in.
        let mut inverses = vec![Operation::Show { alternative: self.layout().current.clone() }];
        let mut has_changed = false;
        for operation in operations {
            match self.open.apply(operation.clone()) {
                Ok(inverse) => {
                    has_changed |= inverse != operation;
                    inverses.push(inverse);
                }
                Err(refusal) => {
                    self.open.revert(inverses);
                    return Err(refusal);
                }
            }
        }
        if has_changed {
            self.history.record(step, inverses);
        }
        Ok(())
    }

    pub fn apply_without_undo(&mut self, operation: Operation) -> Result<()> {
        ensure!(!self.is_locked, VIEW_ONLY);
        self.open.apply(operation).map(drop)
    }

    /// The meeting knows of it already.
    pub fn apply_from_guest(&mut self, operation: Operation) {
        let own = self.open.recent.len();
        self.open.apply(operation).ok();
        self.open.recent.truncate(own);
    }

    /// The history is kept, since operations name what they change by id.
    pub fn replace_unsaved(&mut self, layout: Layout) {
        self.open.layout = layout;
    }

    /// For bookkeeping, which is saved with the next change and is no reason to write the file.
    pub fn apply_quietly(&mut self, operation: Operation) -> Result<()> {
        let needs_saving = self.open.needs_saving;
        self.apply_without_undo(operation).inspect(|()| self.open.needs_saving = needs_saving)
    }

    /// Returns whether there was a step to undo.
    pub fn undo(&mut self) -> bool {
        self.history.undo(|inverses| self.open.revert(inverses))
    }

    /// Returns whether there was a step to redo.
    pub fn redo(&mut self) -> bool {
        self.history.redo(|inverses| self.open.revert(inverses))
    }

    /// Has the file written whether or not anything has changed.
    pub fn mark_for_saving(&mut self) {
        self.open.needs_saving = true;
    }

    /// Starts to save, if anything has changed.
    pub fn save(&mut self) {
        let OpenLayout { layout, autosave, needs_saving, .. } = &mut self.open;
        if let Some(autosave) = autosave.as_mut().filter(|_| std::mem::take(needs_saving)) {
            autosave.save(layout);
        }
    }

    /// Whether the file could not be read when it was opened, and still has not been.
    pub fn is_unread(&self) -> bool {
        self.open.autosave.as_ref().is_some_and(Autosave::is_unread)
    }

    /// Takes in such a file once it can be read, keeping what was done meanwhile. Returns whether it has.
    pub fn take_late_read(&mut self) -> bool {
        let OpenLayout { layout, autosave, .. } = &mut self.open;
        let Some(merged) = autosave.as_mut().and_then(|autosave| autosave.take_late_read(layout)) else {
            return false;
        };
        (*layout, self.history) = (merged, History::default());
        true
    }

    /// What the user should be told of the file.
    pub fn messages(&self) -> Vec<String> {
        self.open.autosave.iter().flat_map(Autosave::messages).collect()
    }
}
