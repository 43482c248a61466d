//! Notes: remarks that are pinned to the building. Their fields follow a BCF topic's.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::building_record::Shift;
use super::element_ref::{ElementRef, check_points};
use super::exchange::{Exchange, fingerprint};
use super::id::{guid_of, id_type};
use super::list::Entry;
use super::note_view::NoteView;
use super::operation::{Merger, Precedence, Tracked, is_conflict};
use super::{is_default, unused_name};

/// The folder beside a layout that holds its notes' pictures, and the other files that came with them.
pub const ATTACHMENTS_FOLDER: &str = "notes";
/// A note remembers its first exchange, and the newest others up to this many in all.
const MOST_EXCHANGES: usize = 24;

id_type!(NoteId);
id_type!(CommentId);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Note {
    pub id: NoteId,
    pub title: String,
    pub text: String,
    pub author: String,
    pub status: String,
    /// BCF's topic type, such as "Issue".
    #[serde(rename = "type", skip_serializing_if = "is_default")]
    pub kind: String,
    #[serde(skip_serializing_if = "is_default")]
    pub priority: String,
    #[serde(skip_serializing_if = "is_default")]
    pub assignee: String,
    /// These three times are in ISO 8601: when the note is due, was made, and last had a field changed.
    #[serde(skip_serializing_if = "is_default")]
    pub due: String,
    pub date: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modified: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub modified_by: String,
    pub point: Option<DVec3>,
    pub elements: Vec<ElementRef>,
    pub view: Option<NoteView>,
    /// A file's name in [`ATTACHMENTS_FOLDER`].
    pub picture: Option<String>,
    pub comments: Vec<NoteComment>,
    #[serde(skip_serializing_if = "is_default")]
    pub foreign: ForeignTopic,
    /// The oldest exchange comes first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exchanges: Vec<Exchange>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NoteComment {
    pub id: CommentId,
    pub author: String,
    pub date: String,
    pub text: String,
}

/// What a BCF file said of a note that has no field here, kept for the way back. The XML is in the form of BCF 2.1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ForeignTopic {
    pub project: String,
    pub markup: String,
    /// Each viewpoint's XML, by its file's name in the topic's folder.
    pub viewpoints: BTreeMap<String, String>,
    /// The shift of the export that each viewpoint was made in, where the building had moved by then.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub shifts: BTreeMap<String, Shift>,
    /// Each other file's name in [`ATTACHMENTS_FOLDER`], by its name in the topic's folder.
    pub files: BTreeMap<String, String>,
}

/// The fields of a note that people edit, and that are merged one by one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoteField {
    Title,
    Text,
    Status,
    Kind,
    Priority,
    Assignee,
    Due,
}

impl ForeignTopic {
    /// A name like this one that no file in the topic's folder has, on a system that ignores case too.
    pub fn free_name(&self, name: &str) -> String {
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let in_use = || self.files.keys().chain(self.viewpoints.keys());
        unused_name(stem, |stem| {
            in_use().any(|known| known.eq_ignore_ascii_case(&format!("{stem}{extension}")))
        }) + extension
    }
}

impl NoteField {
    pub const ALL: [Self; 7] =
        [Self::Title, Self::Text, Self::Status, Self::Kind, Self::Priority, Self::Assignee, Self::Due];

    /// The field's key in a layout.
    pub fn key(self) -> &'static str {
        ["title", "text", "status", "type", "priority", "assignee", "due"][self as usize]
    }
}

impl Note {
    /// These are offered where a project has no lists of its own.
    pub const STATUSES: [&str; 3] = ["Open", "In Progress", "Closed"];
    pub const KINDS: [&str; 3] = ["Issue", "Request", "Remark"];
    pub const PRIORITIES: [&str; 3] = ["Low", "Normal", "High"];

    pub fn is_closed(&self) -> bool {
        self.status.eq_ignore_ascii_case("closed")
    }

    pub fn field(&self, field: NoteField) -> &String {
        let Self { title, text, status, kind, priority, assignee, due, .. } = self;
        [title, text, status, kind, priority, assignee, due][field as usize]
    }

    pub fn field_mut(&mut self, field: NoteField) -> &mut String {
        let Self { title, text, status, kind, priority, assignee, due, .. } = self;
        [title, text, status, kind, priority, assignee, due][field as usize]
    }

    /// The names of the note's files in [`ATTACHMENTS_FOLDER`].
    pub fn attachments(&self) -> impl Iterator<Item = &str> {
        self.picture.iter().chain(self.foreign.files.values()).map(String::as_str)
    }

    /// The time now, as a note gives times.
    pub fn now() -> String {
        jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
    }

    /// The day of one of a note's times.
    pub fn day_of(time: &str) -> &str {
        time.split('T').next().unwrap_or_default()
    }

    /// Whether a name is a file's, and leads to no other folder.
    pub fn is_plain_name(name: &str) -> bool {
        !name.is_empty()
            && !name.starts_with('.')
            && !name.contains(|c: char| c.is_control() || "/\\:".contains(c))
    }

    /// Keeps as a comment what a copy of this note had in a field. Every merge that meets the same text makes the
    /// same comment, so it is there only once.
    pub fn keep_as_comment(&mut self, loser: &Self, field: NoteField) {
        let (key, value) = (field.key(), loser.field(field));
        let id = loser.id_of_comment_for(field);
        if !value.trim().is_empty() && self.comments.iter().all(|comment| comment.id != id) {
            self.comments.push(NoteComment {
                id,
                author: if loser.modified_by.is_empty() { &loser.author } else { &loser.modified_by }.clone(),
                date: loser.modified.as_ref().unwrap_or(&loser.date).clone(),
                text: format!("Another copy of this note gave the {key} as: {value}"),
            });
        }
    }

    fn id_of_comment_for(&self, field: NoteField) -> CommentId {
        guid_of(&format!("{} {} {}", guid_of(&self.id.0), field.key(), fingerprint(self.field(field)))).into()
    }

    /// The note as it is now, as an exchange records it.
    pub fn as_exchange(&self, was_read: bool) -> Exchange {
        let fields = NoteField::ALL.map(|field| (field.key().to_owned(), fingerprint(self.field(field))));
        let mut comments = Vec::from_iter(self.comments.iter().map(|own| fingerprint(&guid_of(&own.id.0))));
        comments.sort();
        Exchange {
            was_read,
            modified: self.modified.clone().unwrap_or_default(),
            modified_by: self.modified_by.clone(),
            fields: fields.into_iter().filter(|(_, print)| !print.is_empty()).collect(),
            comments,
        }
    }

    pub fn has_exchanged(&self, exchange: &Exchange) -> bool {
        let is_it = |known: &Exchange| Exchange { was_read: exchange.was_read, ..known.clone() } == *exchange;
        self.exchanges.iter().any(is_it)
    }

    pub fn record(&mut self, exchange: Exchange) {
        if !self.has_exchanged(&exchange) {
            self.exchanges.push(exchange);
            self.exchanges.drain(1..1 + self.exchanges.len().saturating_sub(MOST_EXCHANGES));
        }
    }
}

impl Entry for Note {
    type Id = NoteId;
    const PLURAL: &str = "notes";

    fn id(&self) -> &NoteId {
        &self.id
    }
}

impl Tracked for Note {
    fn check(&self) -> Result<()> {
        check_points(&self.title, self.point.as_slice())?;
        self.view.iter().try_for_each(|view| view.check(&self.title))?;
        let ForeignTopic { viewpoints, files, .. } = &self.foreign;
        let mut names =
            self.picture.iter().chain(viewpoints.keys()).chain(files.keys()).chain(files.values());
        ensure!(
            names.all(|name| Self::is_plain_name(name)),
            "{:?} names a file outside the folder of notes",
            self.title
        );
        self.elements.iter().try_for_each(ElementRef::check)
    }

    fn is_same_work(&self, other: &Self) -> bool {
        let Self { modified, modified_by, exchanges, .. } = self.clone();
        *self == Self { modified, modified_by, exchanges, ..other.clone() }
    }

    fn merge(base: Option<&Self>, winner: &Self, loser: &Self, merger: &mut Merger) -> Self {
        let base = &base.cloned().unwrap_or_default();
        let changed_last = if winner.modified == base.modified { loser } else { winner };
        let mut merged = Self {
            modified: changed_last.modified.clone(),
            modified_by: changed_last.modified_by.clone(),
            point: merger.pick(&base.point, &winner.point, &loser.point),
            elements: merger.pick(&base.elements, &winner.elements, &loser.elements),
            view: merger.pick(&base.view, &winner.view, &loser.view),
            picture: merger.pick(&base.picture, &winner.picture, &loser.picture),
            foreign: merger.pick(&base.foreign, &winner.foreign, &loser.foreign),
            comments: merged_comments(&base.comments, &winner.comments, &loser.comments),
            ..winner.clone()
        };
        for field in NoteField::ALL {
            let [base_value, winning, losing] = [base, winner, loser].map(|note| note.field(field));
            *merged.field_mut(field) = merger.pick(base_value, winning, losing);
            // An undo that cannot put a text back in its field leaves the comment that has it.
            let was_comment =
                || base.comments.iter().any(|comment| comment.id == loser.id_of_comment_for(field));
            if is_conflict(base_value, winning, losing)
                && (merger.precedence == Precedence::Operation || was_comment())
            {
                merged.keep_as_comment(loser, field);
            }
        }
        merged.exchanges.retain(|exchange| loser.has_exchanged(exchange) || !base.has_exchanged(exchange));
        let theirs = loser.exchanges.iter().filter(|exchange| !base.has_exchanged(exchange));
        theirs.for_each(|exchange| merged.record(exchange.clone()));
        merged
    }
}

/// Has the comments that either side added, and lacks those that either removed.
fn merged_comments(base: &[NoteComment], winner: &[NoteComment], loser: &[NoteComment]) -> Vec<NoteComment> {
    let [in_base, in_winner, in_loser] =
        [base, winner, loser].map(|all| FxHashMap::from_iter(all.iter().map(|own| (&own.id, own))));
    let mut seen = FxHashSet::default();
    let ids = loser.iter().chain(winner).map(|comment| &comment.id).filter(|id| seen.insert(*id));
    let merged = ids.filter_map(|id| {
        let [base, winning, losing] = [&in_base, &in_winner, &in_loser].map(|all| all.get(id).copied());
        if winning == base { losing } else { winning }.cloned()
    });
    merged.collect()
}
