//! Our own list of files, for a headset and for a system that has no file dialog.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Action;
use super::rows::{Rows, choice};
use super::theme::ACCENT;
use crate::job::Job;
use crate::log::printable;
use crate::platform::desktop::FileKind;

const MAX_ENTRIES: usize = 20_000;

/// What a file is being chosen for. Each is a `static`.
pub struct FileRequest {
    pub title: &'static str,
    /// With no kind of file, a folder is wanted.
    pub kind: Option<FileKind>,
    /// What is done with the choice.
    pub then: fn(PathBuf) -> Action,
}

/// A folder, and its entries.
pub struct FileBrowser {
    pub request: &'static FileRequest,
    /// Above the top of a drive there is no folder, and the drives are listed.
    folder: Option<PathBuf>,
    /// A job lists the folder, since a network drive may take long to answer. Files come first, and then folders.
    listing: Job<Vec<FolderEntry>>,
}

struct FolderEntry {
    is_folder: bool,
    name: String,
    path: PathBuf,
}

impl FileRequest {
    pub const MODELS: Option<FileKind> =
        Some(FileKind { name: "Models", extensions: crate::import::model_extensions });

    pub fn takes(&self, file: &Path) -> bool {
        let is_its =
            |extension: &&str| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        self.kind.is_some_and(|kind| (kind.extensions)().iter().any(is_its))
    }

    pub fn ask(&'static self) -> Action {
        Action::sure(move |workspace| workspace.ask_for_file(self, None))
    }
}

impl FileBrowser {
    pub fn of(folder: Option<PathBuf>, request: &'static FileRequest) -> Self {
        let listed = folder.clone();
        Self {
            request,
            folder,
            listing: Job::start("Listing a folder", move |_| list(listed.as_deref(), request)),
        }
    }

    pub fn update(&mut self) {
        self.listing.has_ended();
    }

    pub fn show(&self, rows: &mut Rows) {
        let request = self.request;
        let go_to = |label: &str, folder: Option<PathBuf>| {
            choice(
                label,
                Action::sure(move |workspace| workspace.show_own_file_list(request, folder.clone())),
            )
        };
        let pick = |label: &str, path: &Path| {
            choice(
                label,
                Action::sure(|workspace| workspace.interface.browser = None)
                    .then((request.then)(path.into())),
            )
        };
        rows.caption(request.title);
        let name = self.folder.as_deref().map(|folder| folder.file_name().unwrap_or(folder.as_os_str()));
        rows.line(&name.unwrap_or("Drives".as_ref()).to_string_lossy());
        rows.row([
            go_to("Up", self.folder.as_deref().and_then(Path::parent).map(Path::to_owned))
                .only_if(self.folder.is_some()),
            go_to("Home", std::env::home_dir()),
            choice("Cancel", Action::close_menu()),
        ]);
        if let Some(folder) = self.folder.as_deref().filter(|_| request.kind.is_none()) {
            rows.row([pick("Use this folder", folder)]);
        }
        let Some(listing) = self.listing.result() else { return rows.note("Looking…") };
        let entries = listing.as_deref().unwrap_or_default();
        rows.scrolled(&self.folder, entries.len(), rows.row_height(), 0.0, |rows, i| {
            let FolderEntry { is_folder, name, path } = &entries[i];
            let button = if *is_folder {
                go_to(&format!("{name} /"), Some(path.clone()))
            } else {
                pick(name, path).colour(ACCENT)
            };
            rows.row([button]);
        });
        if entries.is_empty() {
            rows.note(
                &listing
                    .as_ref()
                    .err()
                    .map_or("Nothing here can be opened.".into(), |why| format!("{why:#}")),
            );
        }
    }
}

/// With no folder, the drives are listed.
fn list(folder: Option<&Path>, request: &FileRequest) -> Result<Vec<FolderEntry>> {
    let paths = match folder {
        Some(folder) => {
            folder.read_dir().map(|all| all.flatten().take(MAX_ENTRIES).map(|e| e.path()).collect())
        }
        None => Ok(('A'..='Z')
            .map(|drive| format!("{drive}:\\").into())
            .chain(["/".into()])
            .collect::<Vec<PathBuf>>()),
    };
    let entry = |path: PathBuf| {
        let name = printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
        let is_folder = path.is_dir();
        (!name.starts_with('.') && (is_folder || request.takes(&path))).then_some(FolderEntry {
            is_folder,
            name,
            path,
        })
    };
    paths.context("This folder cannot be read").map(|paths| {
        let mut entries: Vec<_> = paths.into_iter().filter_map(entry).collect();
        entries.sort_by_cached_key(|entry| (entry.is_folder, entry.name.to_lowercase()));
        entries
    })
}
