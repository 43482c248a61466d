//! The changes that can be made to a layout. Undo, saving and meetings are all made of them.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::entries::{
    Addition, BuildingRecord, Entry, Finish, ImportSettings, LinkedModel, Measurement, Move, Sun, Viewpoint,
};
use super::{
    Alternative, Layout, MOST_ADDITIONS, MOST_FINISHES, MOST_LINKED_MODELS, Note, NoteComment, NoteField,
    check_transmittance,
};

/// One change. It names what it changes by id, so it means the same in every copy of a layout.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Move {
        alternative: String,
        edit: ListEdit<Move>,
    },
    Addition {
        alternative: String,
        edit: ListEdit<Addition>,
    },
    Finish {
        alternative: String,
        edit: ListEdit<Finish>,
    },
    Measurement {
        alternative: String,
        edit: ListEdit<Measurement>,
    },
    SetImport {
        alternative: String,
        import: ImportSettings,
    },
    Rename {
        alternative: String,
        name: String,
    },
    Show {
        alternative: String,
    },
    Alternative(ListEdit<Alternative>),
    Viewpoint(ListEdit<Viewpoint>),
    Note(ListEdit<Note>),
    /// These two leave the rest of a note alone, since someone else may be changing that.
    Comment {
        note: String,
        edit: ListEdit<NoteComment>,
    },
    SetNoteField {
        note: String,
        field: NoteField,
        value: String,
        modified: Option<String>,
    },
    LinkedModel(ListEdit<LinkedModel>),
    SetSun(Option<Sun>),
    SetTransmittance(Option<f32>),
    SetBuilding(Option<BuildingRecord>),
}

/// A change to one of a layout's lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ListEdit<T> {
    /// Replaces the entry that has the same id. If there is none, it goes in at `index`, or else at the end.
    Put { entry: Box<T>, index: Option<usize> },
    /// Does nothing if there is no such entry.
    Remove { id: String },
}

/// An operation that has been applied, and the inverse that it gave.
#[derive(Clone, Debug)]
pub struct Applied {
    pub operation: Operation,
    pub inverse: Operation,
}

impl<T: Entry> ListEdit<T> {
    pub fn put(entry: T) -> Self {
        Self::Put { entry: Box::new(entry), index: None }
    }

    pub fn remove(entry: &T) -> Self {
        Self::Remove { id: entry.id().to_owned() }
    }

    /// What it puts in.
    pub(super) fn entry(&self) -> Option<&T> {
        match self {
            Self::Put { entry, .. } => Some(entry),
            Self::Remove { .. } => None,
        }
    }

    fn id(&self) -> &str {
        match self {
            Self::Put { entry, .. } => entry.id(),
            Self::Remove { id } => id,
        }
    }

    fn fits_in(&self, list: &[T], most: usize) -> bool {
        self.entry().is_none() || list.len() < most || list.iter().any(|known| known.id() == self.id())
    }

    fn apply(self, list: &mut Vec<T>) -> Result<Self> {
        self.entry().map(T::check).transpose()?;
        let found = list.iter().position(|known| known.id() == self.id());
        Ok(match (self, found) {
            (Self::Put { entry, .. }, Some(at)) => Self::put(std::mem::replace(&mut list[at], *entry)),
            (Self::Put { entry, index }, None) => {
                let inverse = Self::remove(&entry);
                list.insert(index.unwrap_or(usize::MAX).min(list.len()), *entry);
                inverse
            }
            (Self::Remove { .. }, Some(at)) => {
                Self::Put { entry: Box::new(list.remove(at)), index: Some(at) }
            }
            (nothing @ Self::Remove { .. }, None) => nothing,
        })
    }
}

impl Operation {
    /// The models and pictures that it puts in a layout, as it names them.
    pub fn files(&self) -> Vec<&str> {
        match self {
            Self::Addition { edit, .. } => Vec::from_iter(edit.entry().and_then(Addition::file)),
            Self::Finish { edit, .. } => Vec::from_iter(edit.entry().and_then(Finish::file)),
            Self::LinkedModel(edit) => Vec::from_iter(edit.entry().map(|linked| linked.file.as_str())),
            Self::Alternative(edit) => edit
                .entry()
                .into_iter()
                .flat_map(|added| added.added_files().chain(added.pictures()))
                .collect(),
            Self::Move { .. }
            | Self::Measurement { .. }
            | Self::SetImport { .. }
            | Self::Rename { .. }
            | Self::Show { .. }
            | Self::Viewpoint(_)
            | Self::Note(_)
            | Self::Comment { .. }
            | Self::SetNoteField { .. }
            | Self::SetSun(_)
            | Self::SetTransmittance(_)
            | Self::SetBuilding(_) => Vec::new(),
        }
    }

    /// The note that it puts in.
    pub fn note(&self) -> Option<&Note> {
        if let Self::Note(edit) = self { edit.entry() } else { None }
    }

    pub fn attachments(&self) -> impl Iterator<Item = &str> {
        self.note().into_iter().flat_map(Note::attachments)
    }

    /// The id of the element that it moves, adds or takes away.
    pub fn element_placed(&self) -> Option<&str> {
        match self {
            Self::Move { edit, .. } => Some(edit.id()),
            Self::Addition { edit, .. } => Some(edit.id()),
            _ => None,
        }
    }
}

impl Layout {
    /// Makes a change, and returns the operation that takes it back. If it is refused, nothing has changed.
    pub fn apply(&mut self, operation: Operation) -> Result<Operation> {
        use std::mem::replace;
        Ok(match operation {
            Operation::Move { alternative, edit } => Operation::Move {
                edit: edit.apply(&mut self.alternative_mut(&alternative)?.moves)?,
                alternative,
            },
            Operation::Addition { alternative, edit } => {
                let additions = &mut self.alternative_mut(&alternative)?.additions;
                ensure!(
                    edit.fits_in(additions, MOST_ADDITIONS),
                    "a layout adds at most {MOST_ADDITIONS} things"
                );
                Operation::Addition { edit: edit.apply(additions)?, alternative }
            }
            Operation::Finish { alternative, edit } => {
                let finishes = &mut self.alternative_mut(&alternative)?.finishes;
                ensure!(
                    edit.fits_in(finishes, MOST_FINISHES),
                    "a layout has at most {MOST_FINISHES} finishes"
                );
                Operation::Finish { edit: edit.apply(finishes)?, alternative }
            }
            Operation::Measurement { alternative, edit } => {
                let edit = edit.apply(&mut self.alternative_mut(&alternative)?.measurements)?;
                Operation::Measurement { edit, alternative }
            }
            Operation::SetImport { alternative, import } => {
                import.check()?;
                let import = replace(&mut self.alternative_mut(&alternative)?.import, import);
                Operation::SetImport { import, alternative }
            }
            Operation::Rename { alternative, name } => {
                self.check_name(&alternative, &name)?;
                Operation::Rename {
                    name: replace(&mut self.alternative_mut(&alternative)?.name, name),
                    alternative,
                }
            }
            Operation::Show { alternative } => {
                self.alternative_mut(&alternative)?;
                Operation::Show { alternative: replace(&mut self.current, alternative) }
            }
            Operation::Alternative(edit) => {
                match edit.entry() {
                    Some(added) => self.check_name(&added.id, &added.name)?,
                    None => ensure!(edit.id() != self.current, "the layout that is shown cannot be removed"),
                }
                Operation::Alternative(edit.apply(&mut self.alternatives)?)
            }
            Operation::Viewpoint(edit) => Operation::Viewpoint(edit.apply(&mut self.viewpoints)?),
            Operation::Note(edit) => Operation::Note(edit.apply(&mut self.notes)?),
            Operation::Comment { note, edit } => {
                Operation::Comment { edit: edit.apply(&mut self.note_mut(&note)?.comments)?, note }
            }
            Operation::SetNoteField { note, field, value, modified } => {
                let found = self.note_mut(&note)?;
                let (value, modified) =
                    (replace(found.field_mut(field), value), replace(&mut found.modified, modified));
                Operation::SetNoteField { note, field, value, modified }
            }
            Operation::LinkedModel(edit) => {
                ensure!(
                    edit.fits_in(&self.linked_models, MOST_LINKED_MODELS),
                    "a layout has at most {MOST_LINKED_MODELS} further models"
                );
                Operation::LinkedModel(edit.apply(&mut self.linked_models)?)
            }
            Operation::SetSun(sun) => {
                sun.iter().try_for_each(Sun::check)?;
                Operation::SetSun(replace(&mut self.sun, sun))
            }
            Operation::SetTransmittance(share) => {
                check_transmittance(share)?;
                Operation::SetTransmittance(replace(&mut self.glazing_transmittance, share))
            }
            Operation::SetBuilding(building) => {
                building.iter().try_for_each(BuildingRecord::check)?;
                Operation::SetBuilding(replace(&mut self.building, building))
            }
        })
    }

    fn alternative_mut(&mut self, id: &str) -> Result<&mut Alternative> {
        self.alternatives.iter_mut().find(|known| known.id == id).context("that layout has been removed")
    }

    fn note_mut(&mut self, id: &str) -> Result<&mut Note> {
        self.notes.iter_mut().find(|known| known.id == id).context("that note has been removed")
    }

    fn check_name(&self, alternative: &str, name: &str) -> Result<()> {
        let is_taken = self.alternatives.iter().any(|known| known.name == name && known.id != alternative);
        ensure!(!is_taken, "another layout is called {name:?}");
        Ok(())
    }
}
