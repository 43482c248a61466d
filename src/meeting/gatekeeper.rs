//! Decides what a guest may do to the host's layout, and what guests are told of it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::document::{Document, Origin};
use crate::layout::{BuildingRecord, Layout, Note, Operation};

/// All the guests together may add this many bytes to the layout, and this many pictures.
const MOST_GROWTH: isize = 4 << 20;
const MOST_NEW_ATTACHMENTS: usize = 2000;

#[derive(Default)]
pub struct Gatekeeper {
    /// All the files and attachments that the layout has ever named, since an undo may bring one back.
    pub files: Arc<BTreeSet<String>>,
    pub attachments: Arc<BTreeSet<String>>,
    growth: isize,
    new_attachments: usize,
}

impl Gatekeeper {
    /// Notes the files that a layout names now.
    pub fn follow(&mut self, layout: &Layout) {
        let add = |known: &mut Arc<BTreeSet<String>>, name: &str| {
            if !known.contains(name) {
                Arc::make_mut(known).insert(name.into());
            }
        };
        layout.files().for_each(|name| add(&mut self.files, name));
        layout.attachments().for_each(|name| add(&mut self.attachments, name));
    }

    /// Makes those of a guest's operations that can be made, and returns whether that was all of them.
    ///
    /// A guest may name no file that the meeting lacks, or the host would read it and offer it. A new note's picture
    /// is one that the host is yet to draw.
    pub fn admit(&mut self, operations: &[Operation], document: &mut Document) -> bool {
        let allowed = Vec::from_iter(operations.iter().filter(|operation| !is_about_hosts_files(operation)));
        let (merged, refused) = document.layout().with_each(allowed.iter().copied());
        let new = BTreeSet::from_iter(merged.attachments().filter(|name| !self.attachments.contains(*name)));
        let is_unused = |name: &&str| {
            Note::is_plain_name(name) && document.imports().files().find_attachment(name).is_none()
        };
        let changes = document.layout().operations_to(&merged);
        let growth =
            changes.iter().map(Operation::sizes).map(|[before, after]| after as isize - before as isize);
        let (growth, new_attachments) =
            (self.growth + growth.sum::<isize>(), self.new_attachments + new.len());
        let is_allowed = growth <= MOST_GROWTH
            && new_attachments <= MOST_NEW_ATTACHMENTS
            && new.iter().all(is_unused)
            && merged.files().all(|name| self.files.contains(name));
        if !is_allowed || document.apply(&changes, Origin::Meeting).is_err() {
            return false;
        }
        (self.growth, self.new_attachments) = (growth, new_attachments);
        refused.is_empty() && allowed.len() == operations.len()
    }
}

fn is_about_hosts_files(operation: &Operation) -> bool {
    operation.path == ["building"] || operation.path == ["saved_in"]
}

/// Where the host keeps its model and its layout is no business of a guest's.
pub fn layout_for_guests(layout: &Layout) -> Layout {
    Layout { building: layout.building.clone().map(without_folder), saved_in: None, ..layout.clone() }
}

/// An operation as it applies to [`layout_for_guests`], if it does.
pub fn operation_for_guests(operation: &Operation) -> Option<Operation> {
    if !is_about_hosts_files(operation) {
        return Some(operation.clone());
    }
    let records =
        operation.values::<Option<BuildingRecord>>().ok().filter(|_| operation.path == ["building"])?;
    let [before, after] = records.map(|record| record.flatten().map(without_folder));
    Some(Operation::new(&operation.path, Some(&before), Some(&after)))
}

fn without_folder(record: BuildingRecord) -> BuildingRecord {
    let file = Path::new(&record.file).file_name().unwrap_or_default().to_string_lossy().into_owned();
    BuildingRecord { file, ..record }
}
