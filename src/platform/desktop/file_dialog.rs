//! The system's own file dialog. It runs on another thread, so that the frames go on.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use winit::window::Window;

use crate::ui::BrowsePurpose;

/// rfd gives the same answer for a dialog that was cancelled as for one that could not be shown. Nobody cancels this
/// quickly.
const QUICKEST_CANCEL: Duration = Duration::from_millis(500);

pub struct FileDialog {
    pub purpose: BrowsePurpose,
    thread: JoinHandle<DialogOutcome>,
}

pub enum DialogOutcome {
    Picked(PathBuf),
    Cancelled,
    /// The system has no dialog.
    Unavailable,
}

impl FileDialog {
    pub fn open(window: &Arc<Window>, purpose: BrowsePurpose, folder: Option<PathBuf>) -> Self {
        let window = window.clone();
        let thread = std::thread::spawn(move || {
            let mut dialog = rfd::FileDialog::new().set_title(purpose.title()).set_parent(&*window);
            if let Some(folder) = folder {
                dialog = dialog.set_directory(folder);
            }
            let began = Instant::now();
            let picked = match purpose.file_kind() {
                // Linux matches a file's extension by its case.
                Some((kind, lower)) => {
                    let both =
                        lower.iter().flat_map(|extension| [extension.to_string(), extension.to_uppercase()]);
                    dialog.add_filter(kind, &Vec::from_iter(both)).pick_file()
                }
                None => dialog.pick_folder(),
            };
            match picked {
                Some(path) => DialogOutcome::Picked(path),
                None if began.elapsed() < QUICKEST_CANCEL => DialogOutcome::Unavailable,
                None => DialogOutcome::Cancelled,
            }
        });
        Self { purpose, thread }
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn outcome(self) -> DialogOutcome {
        self.thread.join().unwrap_or(DialogOutcome::Unavailable)
    }
}
