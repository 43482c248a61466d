//! The system's own file dialog. It runs as a job, so that the frames go on.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::window::Window;

use crate::job::Job;

/// rfd gives the same answer for a dialog that was cancelled as for one that could not be shown. Nobody cancels this
/// quickly.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

/// What some files are called, and their extensions in lower case.
#[derive(Clone, Copy)]
pub struct FileKind {
    pub name: &'static str,
    pub extensions: fn() -> Vec<&'static str>,
}

pub enum DialogOutcome {
    Picked(PathBuf),
    Cancelled,
    /// The system has no dialog.
    Unavailable,
}

/// With no `kind`, a folder is asked for, or a file to save if there is a `new_name` to suggest.
pub fn open_file_dialog(
    window: &Arc<Window>,
    title: &'static str,
    kind: Option<FileKind>,
    folder: Option<PathBuf>,
    new_name: Option<String>,
) -> Job<DialogOutcome> {
    let window = window.clone();
    Job::start(title, move |_| {
        let mut dialog = rfd::FileDialog::new().set_title(title).set_parent(&*window);
        if let Some(folder) = folder {
            dialog = dialog.set_directory(folder);
        }
        let began = Instant::now();
        let picked = match kind {
            // Linux matches a file's extension by its case.
            Some(FileKind { name, extensions }) => {
                let both =
                    extensions().into_iter().flat_map(|lower| [lower.to_owned(), lower.to_uppercase()]);
                dialog.add_filter(name, &Vec::from_iter(both)).pick_file()
            }
            None => match new_name {
                Some(name) => dialog.set_file_name(name).save_file(),
                None => dialog.pick_folder(),
            },
        };
        Ok(match picked {
            Some(path) => DialogOutcome::Picked(path),
            None if began.elapsed() < QUICKEST_CANCEL => DialogOutcome::Unavailable,
            None => DialogOutcome::Cancelled,
        })
    })
}
