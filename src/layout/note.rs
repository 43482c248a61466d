//! Notes: remarks that are pinned to the building. Their fields follow a BCF topic's.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::entries::{ElementRef, Entry, check_points, is_default};

/// The folder beside a layout that holds its notes' pictures, and the other files that came with them.
pub const ATTACHMENTS_FOLDER: &str = "notes";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Note {
    /// A GUID.
    pub id: String,
    pub title: String,
    pub text: String,
    pub author: String,
    pub status: String,
    /// When it was made, and when it was last changed here, in ISO 8601.
    pub date: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub modified: Option<String>,
    pub point: Option<DVec3>,
    pub elements: Vec<ElementRef>,
    pub view: Option<NoteView>,
    /// A file's name in [`ATTACHMENTS_FOLDER`].
    pub picture: Option<String>,
    pub comments: Vec<NoteComment>,
    #[serde(skip_serializing_if = "is_default")]
    pub foreign: ForeignTopic,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoteView {
    pub eye: DVec3,
    pub direction: DVec3,
    pub up: DVec3,
    /// Vertical, in degrees.
    pub field_of_view: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NoteComment {
    pub id: String,
    pub author: String,
    pub date: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoteField {
    Title,
    Text,
    Status,
}

impl Entry for NoteComment {
    fn id(&self) -> &str {
        &self.id
    }

    fn check(&self) -> Result<()> {
        Ok(())
    }
}

/// All that a BCF file said of a note, kept for the way back. The XML is in the form of BCF 2.1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ForeignTopic {
    pub project: String,
    pub markup: String,
    /// Each by its file's name in the topic's folder: a viewpoint's XML, and another file's name in [`ATTACHMENTS_FOLDER`].
    pub viewpoints: BTreeMap<String, String>,
    pub files: BTreeMap<String, String>,
}

impl Note {
    pub const STATUSES: [&str; 3] = ["Open", "In Progress", "Closed"];

    pub fn is_closed(&self) -> bool {
        self.status.eq_ignore_ascii_case("closed")
    }

    pub(super) fn field_mut(&mut self, field: NoteField) -> &mut String {
        match field {
            NoteField::Title => &mut self.title,
            NoteField::Text => &mut self.text,
            NoteField::Status => &mut self.status,
        }
    }

    /// Its files in [`ATTACHMENTS_FOLDER`].
    pub fn attachments(&self) -> impl Iterator<Item = &str> {
        self.picture.iter().chain(self.foreign.files.values()).map(String::as_str)
    }

    /// The time as a note gives it.
    pub fn now() -> String {
        jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string()
    }

    pub fn new_guid() -> String {
        uuid::Uuid::new_v4().to_string()
    }

    /// Whether a name is a file's, and leads to no other folder.
    pub fn is_plain_name(name: &str) -> bool {
        !name.is_empty()
            && !name.starts_with('.')
            && !name.contains(|c: char| c.is_control() || "/\\:".contains(c))
    }
}

impl Entry for Note {
    fn id(&self) -> &str {
        &self.id
    }

    fn check(&self) -> Result<()> {
        let view = self.view.iter().flat_map(|view| [view.eye, view.direction, view.up]);
        check_points(&self.title, &view.chain(self.point).collect::<Vec<_>>())?;
        let is_a_view = |view: &NoteView| {
            view.direction.try_normalize().is_some() && (1.0..=179.0).contains(&view.field_of_view)
        };
        ensure!(
            self.view.iter().all(is_a_view),
            "the view of {:?} has no direction or no field of view",
            self.title
        );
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
}
