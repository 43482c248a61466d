//! Edits to the list of further models that are shown with the building. Each has the building read again.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::layout::{LinkedModel, ListEdit, Operation};
use crate::walkthrough::Walkthrough;
use crate::walkthrough::arrangement::link_to;

impl Walkthrough {
    pub(super) fn link_model(&mut self, path: &Path) -> Result<String> {
        self.name_for_file(path)?;
        let is_open =
            self.model_file().is_some_and(|open| same_file::is_same_file(open, path).unwrap_or(false));
        ensure!(!is_open, "That is the model that is open");
        self.commit(vec![link_to(path, self.editor.layout(), &self.arrangement.folder)])?;
        Ok(String::new())
    }

    pub(super) fn toggle_linked_model(&mut self, index: usize) -> Result<String> {
        let linked = self.linked_model(index)?;
        self.commit(vec![Operation::LinkedModel(ListEdit::put(LinkedModel {
            hidden: !linked.hidden,
            ..linked
        }))])?;
        Ok(String::new())
    }

    pub(super) fn unlink_model(&mut self, index: usize) -> Result<String> {
        let linked = self.linked_model(index)?;
        self.commit(vec![Operation::LinkedModel(ListEdit::remove(&linked))])?;
        Ok(format!("{} is removed.", linked.name()))
    }

    fn linked_model(&self, index: usize) -> Result<LinkedModel> {
        self.editor.layout().linked_models.get(index).cloned().context("There is no such model")
    }
}
