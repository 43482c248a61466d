//! Keeps a file up with a value that changes, and the value up with what other programs write to the file.
//!
//! A save replays our changes on whatever the file holds then. So two windows can keep one file, and neither undoes
//! the other's work.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::Stored;
use super::shared_file::SharedFile;
use crate::job::Job;

/// The least time between two visits to the file.
const SAVE_INTERVAL: Duration = Duration::from_millis(250);

pub struct Autosave<T: Stored> {
    file: SharedFile<T>,
    /// The changes that the file lacks, the oldest first.
    unsaved: Vec<T::Change>,
    /// The file is to be written. Bookkeeping alone does not set this.
    needs_saving: bool,
    job: Option<Job<Synced<T>>>,
    /// How many of `unsaved` the job is writing, if it writes.
    being_saved: Option<usize>,
    last_begun: Option<Instant>,
    /// Why the file cannot be read or written, for as long as that lasts.
    failure: Option<String>,
    messages: Vec<String>,
}

/// The file's state after a visit, and the changes that others had made to it.
type Synced<T> = (SharedFile<T>, Result<Vec<<T as Stored>::Change>>);

impl<T: Stored> Autosave<T> {
    /// Also gives what the file holds, if there is a file and it can be read.
    ///
    /// A damaged file is left as it is, and a rescue file beside it takes its place. A file that is locked or
    /// forbidden is not damaged, and is tried again.
    pub fn open(path: &Path) -> (Self, Option<T>) {
        let (mut file, value) = SharedFile::open(path);
        let failure = value.as_ref().err().map(|error| format!("{error:#}"));
        let advice = "It is left as it is, and is shown as soon as it can be read";
        let mut messages = Vec::from_iter(failure.iter().map(|failure| format!("{failure}. {advice}")));
        messages.append(&mut file.messages);
        let (unsaved, job, being_saved, last_begun) = Default::default();
        let autosave =
            Self { file, unsaved, needs_saving: false, job, being_saved, last_begun, failure, messages };
        (autosave, value.ok().flatten())
    }

    /// The file that changes go to.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Whether the file could not be read when it was opened, and still has not been.
    pub fn is_unread(&self) -> bool {
        self.file.is_unread()
    }

    /// Why saving fails, from the first failure until a save works.
    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// What the user should be told once.
    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.messages)
    }

    /// Notes some changes, which go into the file with the next save.
    pub fn record(&mut self, changes: impl IntoIterator<Item = T::Change>) {
        self.unsaved.extend(changes);
    }

    pub fn request_save(&mut self) {
        self.needs_saving = true;
    }

    /// Call this in each frame, with the value that the recorded changes have led to. If it returns others' changes,
    /// apply them to that value before the next call.
    pub fn poll(&mut self, ours: &T) -> Vec<T::Change> {
        if let Some(synced) = Job::take_result(&mut self.job) {
            return self.conclude(synced);
        }
        if self.job.is_none() && self.last_begun.is_none_or(|begun| begun.elapsed() > SAVE_INTERVAL) {
            self.begin(ours);
        }
        Vec::new()
    }

    /// Waits for the visit to the file that is under way, and returns others' changes as [`Self::poll`] does.
    pub fn wait(&mut self) -> Vec<T::Change> {
        self.job.take().map(|job| self.conclude(job.finish())).unwrap_or_default()
    }

    /// Starts a visit to the file, which saves if a save is wanted. None may be under way.
    pub fn begin(&mut self, ours: &T) {
        let (mut file, ours) = (self.file.clone(), ours.clone());
        self.being_saved = std::mem::take(&mut self.needs_saving).then_some(self.unsaved.len());
        let (changes, writes) = (self.unsaved.clone(), self.being_saved.is_some());
        self.last_begun = Some(Instant::now());
        self.job = Some(Job::start(format!("Saving the {}", T::WHAT), move |_| {
            let news = if writes { file.save(&changes, &ours) } else { file.look(&changes, &ours) };
            Ok((file, news))
        }));
    }

    fn conclude(&mut self, synced: Result<Synced<T>>) -> Vec<T::Change> {
        let was_unread = self.is_unread();
        let news = synced.and_then(|(mut file, news)| {
            self.messages.append(&mut file.messages);
            self.file = file;
            news
        });
        match news {
            Ok(news) => {
                let saved = self.being_saved.take();
                self.unsaved.drain(..saved.unwrap_or(0));
                if self.failure.take().is_some() {
                    self.messages.push(match was_unread {
                        true => format!("the {} can be read now", T::WHAT),
                        false => format!("saving the {} works again", T::WHAT),
                    });
                }
                news
            }
            Err(error) => {
                self.needs_saving |= self.being_saved.take().is_some();
                if self.failure.replace(format!("{error:#}")).is_none() {
                    let advice = "The file is as it was, and saving will be tried again";
                    self.messages.push(format!("{error:#}. {advice}"));
                }
                Vec::new()
            }
        }
    }

    /// Whether the file lacks a change, once any visit has been waited for.
    pub fn has_unsaved_work(&self) -> bool {
        self.needs_saving
    }

    /// Saves for the last time. Changes that their own file will not take go to a rescue file beside it.
    pub fn close(&mut self, ours: &T) -> Result<()> {
        self.wait();
        if self.needs_saving {
            self.begin(ours);
            self.wait();
        }
        let Some(failure) = self.failure.take().filter(|_| std::mem::take(&mut self.needs_saving)) else {
            return Ok(());
        };
        let rescued = self.file.rescue(ours).map_err(|_| anyhow!(failure.clone()))?;
        self.messages.push(format!("{failure}. The last changes are saved in {}", rescued.display()));
        Ok(())
    }
}
