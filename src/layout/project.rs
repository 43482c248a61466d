//! What holds for the whole project that a building belongs to.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::operation::{Merger, Tracked, tracked_struct};
use super::{AlternativeId, NoteId, is_default};

tracked_struct! {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Project {
        /// What is handed on goes by this title, and bears this picture.
        #[serde(skip_serializing_if = "is_default")]
        pub title: String,
        #[serde(skip_serializing_if = "is_default")]
        pub logo: Option<String>,
        /// A drawing's title block has these three. Where one is empty, it has what the model's file says.
        #[serde(skip_serializing_if = "is_default")]
        pub client: String,
        #[serde(skip_serializing_if = "is_default")]
        pub practice: String,
        #[serde(skip_serializing_if = "is_default")]
        pub revision: String,
        #[serde(skip_serializing_if = "is_default")]
        pub tour: TourChoices,
        #[serde(skip_serializing_if = "is_default")]
        pub note_lists: NoteLists,
    }
    fn check(self) {
        Ok(())
    }
}

/// What goes in the client's page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TourChoices {
    /// Every other alternative goes in.
    #[serde(skip_serializing_if = "is_default")]
    pub left_out: Vec<AlternativeId>,
    /// No other note goes in.
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Vec<NoteId>,
    /// The storeys, by name. With none, all go in.
    #[serde(skip_serializing_if = "is_default")]
    pub storeys: Vec<String>,
    #[serde(rename = "evening", skip_serializing_if = "is_default")]
    pub has_evening: bool,
}

impl Tracked for TourChoices {}

/// The values that a project allows in its notes, as its BCF files list them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NoteLists(BTreeMap<NoteList, Vec<String>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoteList {
    Types,
    Statuses,
    Labels,
    SnippetTypes,
    Priorities,
    People,
    Stages,
}

impl NoteLists {
    pub fn get(&self, list: NoteList) -> &[String] {
        self.0.get(&list).map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds the values that a list lacks, at its end.
    pub fn add<'a>(&mut self, list: NoteList, values: impl IntoIterator<Item = &'a str>) {
        let new = values.into_iter().filter(|value| !value.trim().is_empty()).map(String::from);
        let all = Vec::from_iter(IndexSet::<String>::from_iter(self.get(list).iter().cloned().chain(new)));
        self.0.extend((!all.is_empty()).then_some((list, all)));
    }

    pub fn add_all(&mut self, other: &Self) {
        other.0.iter().for_each(|(&list, values)| self.add(list, values.iter().map(String::as_str)));
    }
}

impl Tracked for NoteLists {
    fn merge(_: Option<&Self>, winner: &Self, loser: &Self, _: &mut Merger) -> Self {
        let mut both = loser.clone();
        both.add_all(winner);
        both
    }
}
