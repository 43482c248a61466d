//! Fills the menu's furniture library on another thread: our own pieces, and then the models in the user's folder.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, LazyLock};

use glam::Vec3Swizzles;
use walkdir::WalkDir;

use crate::import::is_model;
use crate::library;
use crate::model::Model;
use crate::outputs::thumbnail;
use crate::ui::LibraryEntry;
use crate::walkthrough::{FurnitureReader, NewPiece};

/// The user's folder is searched this deep, through so many files, for so many models.
const MAX_DEPTH: usize = 3;
const MAX_FILES: usize = 20_000;
const MAX_MODELS: usize = 500;

static BUILT_IN: LazyLock<Vec<LibraryEntry>> = LazyLock::new(|| {
    let pieces = library::PIECES.iter();
    pieces
        .map(|piece| entry(&piece.name, &piece.category, NewPiece::Library(piece.name.clone()), &piece.model))
        .collect()
});

#[derive(Default)]
pub struct LibraryWorker {
    pub entries: Vec<LibraryEntry>,
    /// The folder that is listed, and what has yet to come from it. An error names a file that cannot be read.
    listing: Option<(PathBuf, Receiver<Result<LibraryEntry, String>>)>,
}

impl LibraryWorker {
    /// `folder` is `None` while the library is not shown. It is listed afresh each time that it is shown again.
    /// Returns what to tell the user.
    pub fn update(&mut self, folder: Option<PathBuf>) -> Vec<String> {
        if self.listing.as_ref().map(|(listed, _)| listed) != folder.as_ref() {
            self.entries.clear();
            self.listing = folder.map(|folder| (folder.clone(), list(folder)));
        }
        let news = self.listing.iter().flat_map(|(_, news)| news.try_iter());
        news.filter_map(|entry| entry.map(|entry| self.entries.push(entry)).err()).collect()
    }
}

fn list(folder: PathBuf) -> Receiver<Result<LibraryEntry, String>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let files = WalkDir::new(&folder)
            .max_depth(MAX_DEPTH)
            .sort_by_file_name()
            .into_iter()
            .take(MAX_FILES)
            .flatten();
        let models = files.filter(|file| is_model(file.path()) && file.path().is_file()).take(MAX_MODELS);
        let mut all = BUILT_IN.iter().cloned().map(Ok).chain(models.map(|file| read(file.path())));
        all.try_for_each(|entry| sender.send(entry).ok())
    });
    receiver
}

fn read(path: &Path) -> Result<LibraryEntry, String> {
    let model = FurnitureReader::default().read(&path.to_string_lossy(), false).model?;
    Ok(entry(
        &path.file_stem().unwrap_or_default().to_string_lossy(),
        LibraryEntry::OWN,
        NewPiece::File(path.into()),
        &model,
    ))
}

fn entry(name: &str, category: &str, piece: NewPiece, model: &Model) -> LibraryEntry {
    let (size, thumbnail) = (model.bounds.extents().xzy(), Arc::new(thumbnail::draw(model)));
    LibraryEntry { name: name.into(), category: category.into(), piece, size, thumbnail }
}
