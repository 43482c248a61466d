//! The host's copy of the layout, which decides what a guest may do to it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::layout::{BuildingRecord, Layout, Note, Operation};

/// In bytes, by all the guests together. It keeps the layout well within the size that can be saved.
const MOST_GROWTH: isize = 4 << 20;
const MOST_ATTACHMENTS: usize = 2000;

pub struct SharedLayout {
    pub layout: Layout,
    /// All that it has ever named, since an undo may bring one back.
    pub files: BTreeSet<String>,
    pub attachments: BTreeSet<String>,
    attachments_folder: PathBuf,
    growth: isize,
}

impl SharedLayout {
    pub fn new(mut layout: Layout, attachments_folder: PathBuf) -> Self {
        Self {
            files: layout.files_mut().map(|name| name.clone()).collect(),
            attachments: layout.attachments().map(Into::into).collect(),
            layout,
            attachments_folder,
            growth: 0,
        }
    }

    pub fn for_guests(&self) -> Layout {
        Layout { building: self.layout.building.as_ref().map(without_folder), ..self.layout.clone() }
    }

    /// Returns it as guests are to have it.
    pub fn take_from_host(&mut self, operation: &Operation) -> Operation {
        self.layout.apply(operation.clone()).ok();
        self.files.extend(operation.files().into_iter().map(Into::into));
        self.attachments.extend(operation.attachments().map(Into::into));
        match operation {
            Operation::SetBuilding(record) => Operation::SetBuilding(record.as_ref().map(without_folder)),
            other => other.clone(),
        }
    }

    /// Returns whether it was applied. A guest may name no file that the meeting lacks, or the host would read it and
    /// offer it. A new note's picture is one that the host is yet to draw.
    pub fn take_from_guest(&mut self, operation: &Operation) -> bool {
        let is_new =
            |name| self.attachments.len() < MOST_ATTACHMENTS && !self.attachments_folder.join(name).exists();
        let is_allowed = !matches!(operation, Operation::SetBuilding(_))
            && operation.files().into_iter().all(|name| self.files.contains(name))
            && operation
                .attachments()
                .all(|name| self.attachments.contains(name) || (Note::is_plain_name(name) && is_new(name)));
        let Some(inverse) = is_allowed.then(|| self.layout.apply(operation.clone()).ok()).flatten() else {
            return false;
        };
        let size = |operation| serde_json::to_vec(operation).map_or(0, |json| json.len() as isize);
        let growth = self.growth + size(operation) - size(&inverse);
        if growth > MOST_GROWTH {
            self.layout.apply(inverse).ok();
            return false;
        }
        self.growth = growth;
        self.attachments.extend(operation.attachments().map(Into::into));
        true
    }
}

/// Where the host keeps its model is no business of a guest's.
fn without_folder(record: &BuildingRecord) -> BuildingRecord {
    let file = Path::new(&record.file).file_name().unwrap_or_default().to_string_lossy().into_owned();
    BuildingRecord { file, ..record.clone() }
}
