//! Fills the menu's furniture library on another thread: our own pieces, and then the models in the user's folder.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::adding::NewPiece;
use crate::arrange::read_furniture;
use crate::import::{Import, ImportOptions, is_model};
use crate::job::{Job, Progress};
use crate::library;
use crate::model::{Bitmap, Model};
use crate::outputs::thumbnail;

/// The user's folder is searched this deep, through so many files, for so many models.
const MAX_DEPTH: usize = 3;
const MAX_FILES: usize = 20_000;
const MAX_MODELS: usize = 500;

static BUILT_IN: LazyLock<Vec<LibraryEntry>> = LazyLock::new(|| {
    let of_piece = |piece: &library::Piece| {
        entry(piece.name, piece.category, NewPiece::Library(piece.name.into()), &piece.model(None, None))
    };
    library::PIECES.par_iter().map(of_piece).collect()
});

/// One piece in the furniture library.
#[derive(Clone)]
pub struct LibraryEntry {
    pub name: String,
    pub category: String,
    pub piece: NewPiece,
    /// The width, depth and height.
    pub size: Vec3,
    pub thumbnail: Arc<Bitmap>,
}

impl LibraryEntry {
    /// The category of the user's own models.
    pub const OWN: &str = "Yours";
}

#[derive(Default)]
pub struct Library {
    pub entries: Vec<LibraryEntry>,
    /// The folder that is listed, and those of its models that are yet to be read, the next one last.
    folder: Option<PathBuf>,
    unread: Vec<PathBuf>,
    /// Gives some more entries, and some more models to read.
    job: Option<Job<(Vec<LibraryEntry>, Vec<PathBuf>)>>,
}

impl Library {
    /// `folder` is `None` while the library is not shown. It is listed afresh each time that it is shown again.
    /// Returns what to tell the user.
    pub fn update(&mut self, folder: Option<PathBuf>) -> Vec<String> {
        if self.folder != folder {
            let list = |folder: PathBuf| {
                Job::start("Listing the furniture", move |_| Ok((BUILT_IN.clone(), models_in(&folder))))
            };
            *self = Self { job: folder.clone().map(list), folder, ..Self::default() };
        }
        let Some(outcome) = Job::take_result(&mut self.job) else { return Vec::new() };
        let failure = outcome
            .map(|(entries, models)| {
                (self.entries.extend(entries), self.unread.extend(models.into_iter().rev()))
            })
            .err();
        self.job = self.unread.pop().map(|path| {
            Job::start("Reading a piece of furniture", move |progress| {
                Ok((vec![read(&path, progress)?], Vec::new()))
            })
        });
        Vec::from_iter(failure.map(|error| format!("{error:#}")))
    }
}

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let files =
        WalkDir::new(folder).max_depth(MAX_DEPTH).sort_by_file_name().into_iter().take(MAX_FILES).flatten();
    files
        .map(|file| file.into_path())
        .filter(|file| is_model(file) && file.is_file())
        .take(MAX_MODELS)
        .collect()
}

fn read(path: &Path, progress: &Progress) -> Result<LibraryEntry> {
    let import =
        Import::of_file(path, &ImportOptions { progress: progress.clone(), ..ImportOptions::default() })?;
    let model = read_furniture(import, &path.to_string_lossy(), &mut Vec::new())?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    Ok(entry(&name, LibraryEntry::OWN, NewPiece::File(path.into()), &model))
}

fn entry(name: &str, category: &str, piece: NewPiece, model: &Model) -> LibraryEntry {
    let (size, thumbnail) = (model.bounds.extents().xzy(), Arc::new(thumbnail::draw(model)));
    LibraryEntry { name: name.into(), category: category.into(), piece, size, thumbnail }
}
