//! What has been done to a model: the only record of change. `docs/layouts.md` gives the file's format.
//!
//! [`Layout::apply`] is the only thing that changes a layout. Nothing here knows a loaded model.

mod entries;
mod migration;
mod note;
mod operation;
mod replay;
#[cfg(test)]
pub mod tests;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::entries::{
    Addition, AdditionSource, BuildingRecord, ElementRef, Finish, FinishSurface, FinishTarget,
    ImportSettings, Landmark, LinkedModel, Measurement, Move, Placement, Shift, Sun, Viewpoint,
};
use self::entries::{Entry, is_default};
pub use self::note::{ATTACHMENTS_FOLDER, ForeignTopic, Note, NoteComment, NoteField, NoteView};
pub use self::operation::{Applied, ListEdit, Operation};
use crate::model::ElementId;
use crate::store::Stored;

/// In one alternative.
pub const MOST_ADDITIONS: usize = 500;
const MOST_FINISHES: usize = 1000;
const MOST_LINKED_MODELS: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// The id of the alternative that is shown.
    pub current: String,
    /// There is at least one, and no two share a name.
    pub alternatives: Vec<Alternative>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub viewpoints: Vec<Viewpoint>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub linked_models: Vec<LinkedModel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sun: Option<Sun>,
    /// The share of light that each pane of glass passes, for daylight figures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub glazing_transmittance: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub building: Option<BuildingRecord>,
}

/// One way of furnishing the building.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Alternative {
    pub id: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub import: ImportSettings,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub additions: Vec<Addition>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub finishes: Vec<Finish>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measurements: Vec<Measurement>,
}

/// All that a layout says of how its model is read. When this changes, the model is read again.
#[derive(Clone, Default, PartialEq)]
pub struct ReadSettings {
    pub import: ImportSettings,
    /// Those that are not hidden.
    pub linked_models: Vec<LinkedModel>,
}

/// An id that no other window or person will make.
pub fn new_id() -> String {
    let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ());
    format!("{:012x}", random >> 16)
}

/// The first of "Stem 1", "Stem 2" and so on, from `first`, that is not taken.
pub fn numbered(stem: &str, first: usize, is_taken: impl Fn(&str) -> bool) -> String {
    (first..)
        .map(|number| format!("{stem} {number}"))
        .find(|name| !is_taken(name))
        .expect("the numbers never end")
}

/// `name` itself if it is free, and otherwise with a number after it.
pub fn unused_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    if is_taken(name) { numbered(name, 2, is_taken) } else { name.to_owned() }
}

impl Default for Layout {
    fn default() -> Self {
        // Two windows that start on the same missing file must agree on this id.
        let first = Alternative { id: "Layout 1".into(), name: "Layout 1".into(), ..Alternative::default() };
        Self {
            current: first.id.clone(),
            alternatives: vec![first],
            viewpoints: Vec::new(),
            notes: Vec::new(),
            linked_models: Vec::new(),
            sun: None,
            glazing_transmittance: None,
            building: None,
        }
    }
}

impl Layout {
    pub fn shown_index(&self) -> usize {
        self.alternatives.iter().position(|known| known.id == self.current).unwrap_or(0)
    }

    pub fn shown(&self) -> &Alternative {
        &self.alternatives[self.shown_index()]
    }

    pub fn alternative(&self, id: &str) -> Option<&Alternative> {
        self.alternatives.iter().find(|known| known.id == id)
    }

    pub fn read_settings(&self) -> ReadSettings {
        let linked_models = self.linked_models.iter().filter(|linked| !linked.hidden).cloned().collect();
        ReadSettings { import: self.shown().import.clone(), linked_models }
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.alternatives.iter().any(|known| known.name == name)
    }

    /// The operations that add an alternative under a new id and name, and show it.
    pub fn branch(&self, contents: Alternative) -> Vec<Operation> {
        let (id, name) =
            (new_id(), numbered("Layout", self.alternatives.len() + 1, |name| self.has_name(name)));
        let added = Alternative { id: id.clone(), name, ..contents };
        vec![Operation::Alternative(ListEdit::put(added)), Operation::Show { alternative: id }]
    }

    /// Every name of a model or a picture in it, in all its alternatives.
    pub fn files_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let in_alternatives =
            self.alternatives.iter_mut().flat_map(|Alternative { additions, finishes, .. }| {
                let models = additions.iter_mut().filter_map(|addition| match &mut addition.from {
                    AdditionSource::File(file) => Some(file),
                    AdditionSource::CopyOf(_) | AdditionSource::Library(_) => None,
                });
                models.chain(finishes.iter_mut().filter_map(|finish| match finish.surface.as_mut()? {
                    FinishSurface::Picture { file, .. } => Some(file),
                    FinishSurface::BuiltIn(_) => None,
                }))
            });
        in_alternatives.chain(self.linked_models.iter_mut().map(|linked| &mut linked.file))
    }

    pub fn attachments(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().flat_map(Note::attachments)
    }

    /// From the layout's coordinates to those of the export that was last opened.
    pub fn shift(&self) -> Shift {
        self.building.as_ref().map(|building| building.shift).unwrap_or_default()
    }
}

impl Alternative {
    /// Whether it leaves the model as authored.
    pub fn is_empty(&self) -> bool {
        self.has_the_contents_of(&Self::default())
    }

    fn has_the_contents_of(&self, other: &Self) -> bool {
        *self == Self { id: self.id.clone(), name: self.name.clone(), ..other.clone() }
    }

    /// The building's elements that it moves or copies.
    pub fn elements(&self) -> impl Iterator<Item = &ElementRef> + Clone {
        let originals = self.additions.iter().filter_map(|addition| match &addition.from {
            AdditionSource::CopyOf(element) => Some(element),
            AdditionSource::File(_) | AdditionSource::Library(_) => None,
        });
        self.moves.iter().map(|moved| &moved.element).chain(originals)
    }

    /// The model files that it adds, as it names them.
    pub fn added_files(&self) -> impl Iterator<Item = &str> {
        self.additions.iter().filter_map(Addition::file)
    }

    /// The finishes that are on one element alone.
    pub fn finishes_on<'a>(&'a self, id: &'a ElementId) -> impl Iterator<Item = &'a Finish> {
        self.finishes.iter().filter(
            move |finish| matches!(&finish.on, FinishTarget::Element { element, .. } if element.id == *id),
        )
    }

    /// The pictures that its finishes use, as it names them.
    pub fn pictures(&self) -> impl Iterator<Item = &str> {
        self.finishes.iter().filter_map(Finish::file)
    }
}

impl Entry for Alternative {
    fn id(&self) -> &str {
        &self.id
    }

    fn check(&self) -> Result<()> {
        ensure!(self.additions.len() <= MOST_ADDITIONS, "a layout adds at most {MOST_ADDITIONS} things");
        ensure!(self.finishes.len() <= MOST_FINISHES, "a layout has at most {MOST_FINISHES} finishes");
        self.import.check()?;
        check_list(&self.moves)?;
        check_list(&self.additions)?;
        check_list(&self.finishes)?;
        check_list(&self.measurements)
    }
}

fn check_transmittance(share: Option<f32>) -> Result<()> {
    ensure!(
        share.is_none_or(|share| (0.0..=1.0).contains(&share)),
        "the glazing's transmittance must be 0 to 1"
    );
    Ok(())
}

fn check_list(entries: &[impl Entry]) -> Result<()> {
    let mut ids = FxHashSet::default();
    entries.iter().try_for_each(|entry| {
        ensure!(ids.insert(entry.id()), "the id {:?} is used twice", entry.id());
        entry.check()
    })
}

impl Stored for Layout {
    const KEY: &str = "roomwalk_layout";
    const VERSION: u64 = 2;
    const WHAT: &str = "layout";
    type Change = Applied;

    fn migrate(json: &mut Value, version: u64) {
        if version == 1 {
            migration::from_version_1(json);
        }
    }

    fn check(&mut self) -> Result<()> {
        if self.alternatives.is_empty() {
            self.alternatives = Self::default().alternatives;
        }
        self.current = self.shown().id.clone();
        let mut names = FxHashSet::default();
        for Alternative { name, .. } in &self.alternatives {
            ensure!(names.insert(name), "two alternatives are called {name:?}");
        }
        self.building.iter().try_for_each(BuildingRecord::check)?;
        self.sun.iter().try_for_each(Sun::check)?;
        check_transmittance(self.glazing_transmittance)?;
        check_list(&self.alternatives)?;
        check_list(&self.viewpoints)?;
        check_list(&self.notes)?;
        ensure!(
            self.linked_models.len() <= MOST_LINKED_MODELS,
            "it has more than {MOST_LINKED_MODELS} further models"
        );
        check_list(&self.linked_models)
    }

    fn replay(&mut self, changes: &[Applied], ours: &Self) {
        replay::replay(self, changes, ours);
    }

    fn all_changes(&self) -> Vec<Applied> {
        replay::all_changes(self)
    }
}
