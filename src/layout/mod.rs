//! What has been done to a model: the only record of change. `docs/programmers/formats.md` gives the file's format.
//!
//! Lengths are in metres, angles in degrees, and points in the layout's own coordinates. Nothing here knows a loaded
//! model. A clone of a layout shares its entries, and so costs almost nothing.

mod building_record;
mod building_work;
mod element_ref;
mod exchange;
mod finish;
mod furniture;
mod id;
mod import_settings;
mod lens;
mod list;
mod measurement;
mod merging;
mod migration;
mod note;
mod note_view;
mod operation;
mod price;
mod project;
mod staging;
mod sun;
#[cfg(test)]
pub mod tests;
mod viewpoint;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::building_record::{BuildingRecord, Landmark, Shift};
pub use self::building_work::{
    BuildingChange, Built, Construction, Flips, Hole, OpeningKind, RoomName, StairTurn, Underlay,
};
pub use self::element_ref::ElementRef;
pub use self::exchange::{Exchange, fingerprint};
pub use self::finish::{Finish, FinishId, FinishSurface, FinishTarget, RoomSurface};
pub use self::furniture::{Addition, AdditionSource, Move, Placement};
use self::id::id_type;
pub use self::id::{guid_of, new_guid, new_id};
pub use self::import_settings::{ImportSettings, LinkedModel, LinkedModelId, MovableMark};
pub use self::lens::{Lens, PhotoShape};
pub use self::list::{Entry, List};
pub use self::measurement::{Measurement, MeasurementId};
pub use self::note::{ATTACHMENTS_FOLDER, ForeignTopic, Note, NoteComment, NoteField, NoteId};
pub use self::note_view::{Cut, Hidden, NoteView};
use self::operation::tracked_struct;
pub use self::operation::{Merger, Operation, Tracked};
pub use self::price::{Price, PriceId};
pub use self::project::{NoteList, NoteLists, Project, TourChoices};
pub use self::staging::{LampSetting, RoomUse, Setting, StatedUse, Style, Surroundings};
pub use self::sun::Sun;
pub use self::viewpoint::{Viewpoint, ViewpointId};
use crate::model::ElementId;
use crate::store::Stored;

id_type!(AlternativeId);

impl Tracked for AlternativeId {}

tracked_struct! {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Layout {
        /// The alternative that is shown.
        pub current: AlternativeId,
        /// A layout has at least one alternative, and no two share a name.
        pub alternatives: List<Alternative>,
        #[serde(skip_serializing_if = "List::is_empty")]
        pub viewpoints: List<Viewpoint>,
        #[serde(skip_serializing_if = "List::is_empty")]
        pub notes: List<Note>,
        #[serde(skip_serializing_if = "is_default")]
        pub project: Project,
        #[serde(skip_serializing_if = "List::is_empty")]
        pub prices: List<Price>,
        #[serde(skip_serializing_if = "List::is_empty")]
        pub linked_models: List<LinkedModel>,
        #[serde(skip_serializing_if = "List::is_empty")]
        pub underlays: List<Underlay>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub sun: Option<Sun>,
        #[serde(skip_serializing_if = "is_default")]
        pub surroundings: Surroundings,
        /// The share of light that each pane of glass passes, for daylight figures.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub glazing_transmittance: Option<f32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub building: Option<BuildingRecord>,
        /// The folder that the layout was last saved in. A copy that lies elsewhere finds its notes' pictures by this.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub saved_in: Option<SavedFolder>,
    }
    fn check(self) {
        ensure!(!self.alternatives.is_empty(), "the only layout stays");
        let mut names = FxHashSet::default();
        for alternative in &self.alternatives {
            ensure!(names.insert(&alternative.name), "two alternatives are called {:?}", alternative.name);
            alternative.import.check_scale()?;
        }
        ensure!(
            self.glazing_transmittance.is_none_or(|share| (0.0..=1.0).contains(&share)),
            "the glazing's transmittance must be 0 to 1"
        );
        Ok(())
    }
}

tracked_struct! {
    /// One way of arranging the building.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Alternative {
        pub id: AlternativeId,
        pub name: String,
        #[serde(default, skip_serializing_if = "is_default")]
        pub import: ImportSettings,
        #[serde(default, skip_serializing_if = "List::is_empty")]
        pub building_changes: List<BuildingChange>,
        #[serde(default, skip_serializing_if = "List::is_empty")]
        pub built: List<Built>,
        #[serde(default, skip_serializing_if = "List::is_empty")]
        pub rooms: List<RoomName>,
        #[serde(default, skip_serializing_if = "List::is_empty")]
        pub uses: List<StatedUse>,
        #[serde(default, skip_serializing_if = "List::is_empty")]
        pub moves: List<Move>,
        #[serde(default, skip_serializing_if = "List::is_empty")]
        pub additions: List<Addition>,
        #[serde(default, skip_serializing_if = "List::is_empty")]
        pub finishes: List<Finish>,
        #[serde(default, skip_serializing_if = "List::is_empty")]
        pub lamps: List<LampSetting>,
        #[serde(default, skip_serializing_if = "List::is_empty")]
        pub measurements: List<Measurement>,
    }
    fn check(self) {
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedFolder(pub String);

impl Tracked for SavedFolder {}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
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
        let (current, name) = (AlternativeId("Layout 1".into()), "Layout 1".into());
        Self {
            alternatives: List::from_iter([Alternative { id: current.clone(), name, ..Default::default() }]),
            current,
            viewpoints: List::default(),
            notes: List::default(),
            project: Project::default(),
            prices: List::default(),
            linked_models: List::default(),
            underlays: List::default(),
            sun: None,
            surroundings: Surroundings::default(),
            glazing_transmittance: None,
            building: None,
            saved_in: None,
        }
    }
}

impl Layout {
    pub fn shown_index(&self) -> usize {
        self.alternatives.position(&self.current).unwrap_or(0)
    }

    pub fn shown(&self) -> &Alternative {
        &self.alternatives[self.shown_index()]
    }

    pub fn shown_mut(&mut self) -> &mut Alternative {
        let id = self.shown().id.clone();
        self.alternatives.get_mut(&id).expect("the shown alternative is in the list")
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.alternatives.iter().any(|known| known.name == name)
    }

    /// Adds an alternative under a new id and name, and shows it.
    pub fn branch(&mut self, contents: Alternative) {
        let name = numbered("Layout", self.alternatives.len() + 1, |name| self.has_name(name));
        self.current = new_id();
        self.alternatives.put(Alternative { id: self.current.clone(), name, ..contents });
    }

    /// The names of the models and pictures that any alternative uses, of the further models, of the plans to trace and of the logo.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let used = self.alternatives.iter().flat_map(|known| known.added_files().chain(known.pictures()));
        let underlays = self.underlays.iter().map(|underlay| underlay.file.as_str());
        used.chain(self.linked_models.iter().map(|linked| linked.file.as_str()))
            .chain(underlays)
            .chain(self.project.logo.as_deref())
    }

    /// The same names as [`Self::files`] gives, to be changed.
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
        let underlays = self.underlays.iter_mut().map(|underlay| &mut underlay.file);
        in_alternatives
            .chain(self.linked_models.iter_mut().map(|linked| &mut linked.file))
            .chain(underlays)
            .chain(&mut self.project.logo)
    }

    /// The names of the notes' files in [`ATTACHMENTS_FOLDER`].
    pub fn attachments(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().flat_map(Note::attachments)
    }

    /// The shift from the layout's coordinates to those of the export that was last opened.
    pub fn shift(&self) -> Shift {
        self.building.as_ref().map(|building| building.shift).unwrap_or_default()
    }
}

impl Alternative {
    /// Whether the alternative leaves the model as authored.
    pub fn is_empty(&self) -> bool {
        self.has_the_contents_of(&Self::default())
    }

    fn has_the_contents_of(&self, other: &Self) -> bool {
        *self == Self { id: self.id.clone(), name: self.name.clone(), ..other.clone() }
    }

    /// The building's elements that the alternative moves or copies.
    pub fn elements(&self) -> impl Iterator<Item = &ElementRef> + Clone {
        let originals = self.additions.iter().filter_map(|addition| match &addition.from {
            AdditionSource::CopyOf(element) => Some(element),
            AdditionSource::File(_) | AdditionSource::Library(_) => None,
        });
        self.moves.iter().map(|moved| &moved.element).chain(originals)
    }

    /// The names of the model files that the alternative adds.
    pub fn added_files(&self) -> impl Iterator<Item = &str> {
        self.additions.iter().filter_map(Addition::file)
    }

    /// The finishes that are on one element alone.
    pub fn finishes_on<'a>(&'a self, id: &'a ElementId) -> impl Iterator<Item = &'a Finish> {
        self.finishes.iter().filter(move |finish| finish.is_on(id))
    }

    /// The names of the pictures that the alternative's finishes use.
    pub fn pictures(&self) -> impl Iterator<Item = &str> {
        self.finishes.iter().filter_map(Finish::file)
    }
}

impl Entry for Alternative {
    type Id = AlternativeId;
    const PLURAL: &str = "alternatives";

    fn id(&self) -> &AlternativeId {
        &self.id
    }
}

impl Stored for Layout {
    const KEY: &str = "roomwalk_layout";
    const VERSION: u64 = 3;
    const WHAT: &str = "layout";
    type Change = Operation;

    fn migrate(json: &mut Value, version: u64) {
        if version < 2 {
            migration::from_version_1(json);
        }
        migration::from_version_2(json);
    }

    fn validate(&mut self) -> Result<()> {
        if self.alternatives.is_empty() {
            self.alternatives = Self::default().alternatives;
        }
        self.current = self.shown().id.clone();
        self.check()
    }

    fn replay(&self, changes: &[Operation], ours: &Self) -> Result<Self> {
        merging::replay(self, changes, ours)
    }

    fn all_changes(&self) -> Vec<Operation> {
        Self { alternatives: List::default(), ..Self::default() }.operations_to(self)
    }

    fn news_in(&self, saved: &Self, is_first_read: bool) -> Vec<Operation> {
        merging::news(self, saved, is_first_read)
    }
}
