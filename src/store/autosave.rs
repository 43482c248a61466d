//! Keeps a file up with a value that changes, from a thread of its own.
//!
//! A save replays our changes on whatever the file holds then. So two windows can keep one file, and neither undoes
//! the other's work.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::Result;

use super::{Stored, atomic};

/// Between saves, and between tries while they fail.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);
/// After this many tries for the lock, the window that holds it is taken to be stuck.
const LOCK_TRIES: usize = 100;
const LOCK_INTERVAL: Duration = Duration::from_millis(10);
/// A rescue file can be damaged in its turn, and then has one of its own.
const MOST_RESCUES: usize = 4;

pub struct Autosave<T: Stored> {
    /// The file that was opened.
    pub path: PathBuf,
    /// Recorded since the last save was asked for.
    unsent: Vec<T::Change>,
    /// While the file has not been read, every change so far.
    made_while_unread: Option<Vec<T::Change>>,
    requests: Option<Sender<SaveRequest<T>>>,
    messages: Receiver<String>,
    late_read: Receiver<T>,
    thread: Option<JoinHandle<()>>,
}

/// Some changes, and the value that they led to.
struct SaveRequest<T: Stored> {
    changes: Vec<T::Change>,
    value: T,
}

/// The thread's side of an [`Autosave`].
struct Writer<T> {
    path: PathBuf,
    messages: Sender<String>,
    /// `Some` until the file has been read.
    late_read: Option<Sender<T>>,
    /// `path` is a rescue file that lacks our earlier changes.
    is_behind: bool,
}

impl<T: Stored> Autosave<T> {
    /// Also gives what the file holds, if there is one and it can be read.
    ///
    /// A damaged file is left as it is, and a rescue file beside it takes its place. One that is locked or forbidden is
    /// not damaged, and is tried again: see [`Self::take_late_read`].
    pub fn open(path: &Path) -> (Self, Option<T>) {
        let ((requests, requested), (told, messages), (read, late_read)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let mut writer = Writer { path: path.to_owned(), messages: told, late_read: None, is_behind: false };
        atomic::remove_abandoned_drafts(super::folder_of(path));
        let value = writer.read().unwrap_or_else(|error| {
            writer.tell(format!("{error:#}. It is left as it is, and is shown as soon as it can be read"));
            writer.late_read = Some(read);
            None
        });
        if value.is_some() && rescue_path(&writer.path).exists() {
            writer.tell(format!(
                "work that could not be saved earlier is in {}",
                rescue_path(&writer.path).display()
            ));
        }
        writer.is_behind = false;
        let autosave = Self {
            path: writer.path.clone(),
            unsent: Vec::new(),
            made_while_unread: writer.late_read.as_ref().map(|_| Vec::new()),
            requests: Some(requests),
            messages,
            late_read,
            thread: Some(std::thread::spawn(move || writer.run(&requested))),
        };
        (autosave, value)
    }

    /// Notes a change for the next save.
    pub fn record(&mut self, change: T::Change) {
        self.made_while_unread.iter_mut().for_each(|all| all.push(change.clone()));
        self.unsent.push(change);
    }

    /// Starts to save the changes that were recorded, which have led to `value`.
    pub fn save(&mut self, value: &T) {
        let request = SaveRequest { changes: std::mem::take(&mut self.unsent), value: value.clone() };
        self.requests.as_ref().map(|requests| requests.send(request));
    }

    /// Whether the file could not be read when it was opened, and still has not been.
    pub fn is_unread(&self) -> bool {
        self.made_while_unread.is_some()
    }

    /// Once such a file can be read: what it holds, with our own changes made to it.
    pub fn take_late_read(&mut self, ours: &T) -> Option<T> {
        let mut saved = self.late_read.try_recv().ok()?;
        let changes = self.made_while_unread.take()?;
        if !changes.is_empty() {
            saved.replay(&changes, ours);
        }
        Some(saved)
    }

    /// What the user should be told.
    pub fn messages(&self) -> impl Iterator<Item = String> {
        self.messages.try_iter()
    }
}

impl<T: Stored> Drop for Autosave<T> {
    /// Waits for the last save.
    fn drop(&mut self) {
        self.requests = None;
        self.thread.take().map(JoinHandle::join);
        self.messages().for_each(crate::log::say);
    }
}

impl<T: Stored> Writer<T> {
    fn run(mut self, requests: &Receiver<SaveRequest<T>>) {
        let (mut changes, mut unsaved, mut is_failing) = (Vec::new(), None, false);
        loop {
            let next = requests.recv_timeout(SAVE_INTERVAL);
            let is_closing = matches!(next, Err(RecvTimeoutError::Disconnected));
            for mut request in next.into_iter().chain(requests.try_iter()) {
                changes.append(&mut request.changes);
                unsaved = Some(request.value);
            }
            if self.late_read.is_some() {
                self.read().ok();
            }
            match unsaved.as_ref().map(|ours| (self.save(&changes, ours), ours)) {
                Some((Ok(()), _)) => {
                    (changes, unsaved) = (Vec::new(), None);
                    if std::mem::take(&mut is_failing) {
                        self.tell(format!("saving the {} works again", T::WHAT));
                    }
                    std::thread::sleep(if is_closing { Duration::ZERO } else { SAVE_INTERVAL });
                }
                Some((Err(error), ours)) if is_closing => self.rescue(&error, ours),
                Some((Err(error), _)) if !std::mem::replace(&mut is_failing, true) => {
                    self.tell(format!("{error:#}. The file is as it was, and saving will be tried again"))
                }
                Some((Err(_), _)) | None => {}
            }
            if is_closing {
                return;
            }
        }
    }

    fn save(&mut self, changes: &[T::Change], ours: &T) -> Result<()> {
        let _lock = lock();
        let merged = self.read()?.map(|mut saved| {
            match self.is_behind {
                true => saved.replay(&ours.all_changes(), ours),
                false => saved.replay(changes, ours),
            }
            saved
        });
        super::write(&self.path, merged.as_ref().unwrap_or(ours))?;
        self.is_behind = false;
        Ok(())
    }

    /// The last chance for changes that could not be saved in their own file.
    fn rescue(&mut self, error: &anyhow::Error, ours: &T) {
        (self.path, self.is_behind) = (rescue_path(&self.path), true);
        let outcome = self.save(&[], ours);
        self.tell(match outcome {
            Ok(()) => format!("{error:#}. The last changes are saved in {}", self.path.display()),
            Err(_) => format!("the last changes are not saved: {error:#}"),
        });
    }

    /// Moves on to a rescue file if its own is damaged. Fails if the system will not give the file's bytes.
    fn read(&mut self) -> Result<Option<T>> {
        let mut found = super::read::<T>(&self.path);
        for _ in 0..MOST_RESCUES {
            let Some(damage) = found.as_ref().err().filter(|error| !error.is::<std::io::Error>()) else {
                break;
            };
            (self.path, self.is_behind) = (rescue_path(&self.path), true);
            self.tell(format!("{damage:#}. It is left as it is, and changes go to {}", self.path.display()));
            found = super::read(&self.path);
        }
        let found = found?;
        self.late_read.take().map(|late_read| late_read.send(found.clone().unwrap_or_default()));
        Ok(found)
    }

    fn tell(&self, message: String) {
        self.messages.send(message).ok();
    }
}

fn rescue_path(path: &Path) -> PathBuf {
    path.with_extension("rescue.json")
}

/// One lock for all of a user's windows. It lies in our own folder, so as not to litter theirs.
fn lock() -> Option<File> {
    let folder = if cfg!(test) { std::env::temp_dir() } else { super::folder(dirs::data_dir) };
    fs::create_dir_all(&folder).ok()?;
    let file =
        File::options().create(true).append(true).read(true).open(folder.join("roomwalk.lock")).ok()?;
    (0..LOCK_TRIES).find(|_| file.try_lock().inspect_err(|_| std::thread::sleep(LOCK_INTERVAL)).is_ok())?;
    Some(file)
}
