//! Notices when files change on disk.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

const POLL_INTERVAL: Duration = Duration::from_millis(300);

/// It polls, since change notices miss network drives and files that are replaced by renaming.
pub struct FileWatch(Arc<AtomicBool>);

impl FileWatch {
    /// A file that has been written `since` it was read counts as changed already.
    pub fn new(files: Vec<PathBuf>, since: SystemTime) -> Self {
        let has_changed = Arc::new(AtomicBool::new(false));
        let watcher = Arc::downgrade(&has_changed);
        std::thread::spawn(move || {
            let stamp =
                |path: &PathBuf| path.metadata().ok().map(|about| (about.modified().ok(), about.len()));
            let look = || files.iter().map(stamp).collect::<Vec<_>>();
            let (mut last, now) = (look(), SystemTime::now());
            let mut is_unsettled =
                last.iter().flatten().any(|(at, _)| at.is_some_and(|at| since < at && at <= now));
            loop {
                std::thread::sleep(POLL_INTERVAL);
                let Some(has_changed) = watcher.upgrade() else { return };
                // An export takes a while, so a change is told only once it has stopped.
                let next = look();
                has_changed.fetch_or(is_unsettled && next == last, Ordering::Relaxed);
                (is_unsettled, last) = (next != last, next);
            }
        });
        Self(has_changed)
    }

    pub fn take_change(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }
}
