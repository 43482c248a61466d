//! The file dialog. It is ours and not the system's, so that it works in a headset too.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::action::{Action, BrowsePurpose, BrowserStep};
use super::rows::{Rows, choice};
use super::theme::ACCENT;
use crate::import::is_model;
use crate::log::printable;

const ROWS_PER_PAGE: usize = 7;
const MAX_ENTRIES: usize = 20_000;

/// The state of the file dialog: a folder, and the page of its entries that is shown.
pub struct FileBrowser {
    pub purpose: BrowsePurpose,
    /// `None` above the top of a drive, where the drives are listed.
    folder: Option<PathBuf>,
    /// Another thread fills it in, since a network drive may take long to answer.
    listing: Arc<OnceLock<Listing>>,
    page: usize,
}

/// Models first, then folders; or why they cannot be listed.
type Listing = Result<Vec<FolderEntry>, String>;

struct FolderEntry {
    is_folder: bool,
    name: String,
    path: PathBuf,
}

impl FileBrowser {
    /// Opens in a model's folder, or else the current one.
    pub fn beside(model: Option<&Path>, purpose: BrowsePurpose) -> Self {
        let beside = model.and_then(|model| Some(std::path::absolute(model).ok()?.parent()?.to_owned()));
        Self::of(beside.or(std::env::current_dir().ok()), purpose)
    }

    fn of(folder: Option<PathBuf>, purpose: BrowsePurpose) -> Self {
        let listing = Arc::new(OnceLock::new());
        let (result, listed) = (listing.clone(), folder.clone());
        std::thread::spawn(move || result.set(list(listed.as_deref())).ok());
        Self { purpose, folder, listing, page: 0 }
    }

    /// Carries out a press. Returns the model's path, once one is picked.
    pub fn take(&mut self, step: BrowserStep) -> Option<PathBuf> {
        match step {
            BrowserStep::Up => {
                *self = Self::of(self.folder.as_ref()?.parent().map(Path::to_owned), self.purpose)
            }
            BrowserStep::Home => *self = Self::of(std::env::home_dir(), self.purpose),
            BrowserStep::Page(page) => self.page = page,
            BrowserStep::Pick(index) => match self.listing.get()?.as_ref().ok()?.get(index)? {
                FolderEntry { is_folder: true, path, .. } => {
                    *self = Self::of(Some(path.clone()), self.purpose)
                }
                FolderEntry { path, .. } => return Some(path.clone()),
            },
        }
        None
    }

    pub fn show(&self, rows: &mut Rows) {
        let step = |label: &str, step| choice(label, Action::InBrowser(step));
        rows.caption(match self.purpose {
            BrowsePurpose::Open => "Open a model",
            BrowsePurpose::Add => "Add a model to this one",
            BrowsePurpose::Link => "Add another trade's model",
        });
        let name = self.folder.as_deref().map(|folder| folder.file_name().unwrap_or(folder.as_os_str()));
        rows.line(&name.unwrap_or("Drives".as_ref()).to_string_lossy());
        rows.row([
            step("Up", BrowserStep::Up).only_if(self.folder.is_some()),
            step("Home", BrowserStep::Home),
            choice("Cancel", Action::ToggleMenu),
        ]);
        let Some(listing) = self.listing.get() else { return rows.note("Looking…") };
        let entries = listing.as_deref().unwrap_or_default();
        // Only the page that is shown needs its buttons made.
        let all = entries.iter().enumerate().map(|(i, entry)| match entry.is_folder {
            _ if i / ROWS_PER_PAGE != self.page => Vec::new(),
            true => vec![step(&format!("{} /", entry.name), BrowserStep::Pick(i))],
            false => vec![step(&entry.name, BrowserStep::Pick(i)).colour(ACCENT)],
        });
        rows.list(all.collect(), self.page, ROWS_PER_PAGE, |page| Action::InBrowser(BrowserStep::Page(page)));
        if entries.is_empty() {
            rows.note(
                listing.as_ref().err().map_or("No IFC, glTF, FBX, OBJ, DAE or zip file is here.", |why| why),
            );
        }
    }
}

/// With no folder, the drives.
fn list(folder: Option<&Path>) -> Listing {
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
        (!name.starts_with('.') && (is_folder || is_model(&path))).then_some(FolderEntry {
            is_folder,
            name,
            path,
        })
    };
    paths.map_err(|error| format!("This folder cannot be read: {error}")).map(|paths| {
        let mut entries: Vec<_> = paths.into_iter().filter_map(entry).collect();
        entries.sort_by_cached_key(|entry| (entry.is_folder, entry.name.to_lowercase()));
        entries
    })
}
