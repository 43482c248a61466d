//! One stored file that several programs may write. Each reads it, merges and writes it under a lock.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::{FileStamp, Stored, atomic};

/// A program that holds the lock for longer is taken to be stuck.
const LOCK_PATIENCE: Duration = Duration::from_secs(20);
const LOCK_INTERVAL: Duration = Duration::from_millis(5);
/// Files share this many locks, so that the locks' own files do not pile up.
const LOCK_COUNT: u64 = 64;
/// A rescue file can be damaged in its turn, and then has one of its own.
const MOST_RESCUES: usize = 4;

#[derive(Clone)]
pub struct SharedFile<T> {
    path: PathBuf,
    /// The hash of the bytes that were last read or written, and their value, which saves parsing them again.
    known: Option<(u128, T)>,
    stamp: FileStamp,
    is_unread: bool,
    /// `path` is a rescue file that lacks our earlier changes.
    is_behind: bool,
    /// What the user should be told.
    pub messages: Vec<String>,
}

impl<T: Stored> SharedFile<T> {
    fn at(path: &Path) -> Self {
        let (known, stamp, messages) = Default::default();
        Self { path: path.to_owned(), known, stamp, is_unread: true, is_behind: false, messages }
    }

    /// Also gives what the file holds, or why the system will not give its bytes.
    pub fn open(path: &Path) -> (Self, Result<Option<T>>) {
        atomic::remove_abandoned_drafts(super::folder_of(path));
        let mut file = Self::at(path);
        let value = file.read_or_move_on();
        (file.is_unread, file.is_behind) = (value.is_err(), false);
        let rescue = rescue_path(&file.path);
        if matches!(value, Ok(Some(_))) && rescue.exists() {
            file.messages.push(format!("work that could not be saved earlier is in {}", rescue.display()));
        }
        (file, value)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_unread(&self) -> bool {
        self.is_unread
    }

    /// Writes the changes that led to `ours`. Returns the changes that others have made.
    pub fn save(&mut self, changes: &[T::Change], ours: &T) -> Result<Vec<T::Change>> {
        let _lock = lock(&self.path)?;
        let merged = match self.read_or_move_on()? {
            Some(saved) if self.is_behind => saved.replay(&ours.all_changes(), ours)?,
            Some(saved) => saved.replay(changes, ours)?,
            None => ours.clone(),
        };
        let bytes = super::to_bytes(&merged)?;
        atomic::replace(&self.path, &bytes)?;
        let news = ours.news_in(&merged, std::mem::take(&mut self.is_unread));
        (self.known, self.stamp) = (Some((xxh3_128(&bytes), merged)), FileStamp::of(&self.path));
        self.is_behind = false;
        Ok(news)
    }

    /// Returns the changes that others have made, and writes nothing. `changes` are ours that the file lacks.
    pub fn look(&mut self, changes: &[T::Change], ours: &T) -> Result<Vec<T::Change>> {
        let saved = match self.is_unread {
            true => self.read_or_move_on()?,
            false if self.is_behind || FileStamp::of(&self.path) == self.stamp => None,
            // An editor may be halfway through writing the file, so nothing is done about it until the next save.
            false => self.read().unwrap_or_else(|error| {
                self.messages.push(format!("{error:#}"));
                None
            }),
        };
        let is_first_read = std::mem::take(&mut self.is_unread);
        self.is_behind &= !is_first_read;
        let Some(saved) = saved else { return Ok(Vec::new()) };
        let merged = if changes.is_empty() { saved } else { saved.replay(changes, ours)? };
        Ok(ours.news_in(&merged, is_first_read))
    }

    /// Writes all of `ours` to the rescue file, and returns that file's path.
    pub fn rescue(&self, ours: &T) -> Result<PathBuf> {
        let mut rescue = Self { is_behind: true, ..Self::at(&rescue_path(&self.path)) };
        rescue.save(&[], ours).map(|_| rescue.path)
    }

    fn read(&mut self) -> Result<Option<T>> {
        self.stamp = FileStamp::of(&self.path);
        let path = self.path.clone();
        super::read_with::<T, _>(&path, |bytes| {
            let hash = xxh3_128(bytes);
            let known = self.known.take().filter(|(known, _)| *known == hash).map(|(_, value)| value);
            let value = known.map_or_else(|| super::parse(bytes), Ok)?;
            Ok(self.known.insert((hash, value)).1.clone())
        })
    }

    /// Moves on to a rescue file if this one is damaged. Fails if the system will not give the file's bytes.
    fn read_or_move_on(&mut self) -> Result<Option<T>> {
        let mut found = self.read();
        for _ in 0..MOST_RESCUES {
            let Some(damage) = found.as_ref().err().filter(|error| !error.is::<std::io::Error>()) else {
                break;
            };
            (self.path, self.is_behind) = (rescue_path(&self.path), true);
            let path = self.path.display();
            self.messages.push(format!("{damage:#}. It is left as it is, and changes go to {path}"));
            found = self.read();
        }
        found
    }
}

/// Changes a file once, in a way that is safe beside a window that has it open. Returns what the file then holds.
pub fn update<T: Stored>(path: &Path, change: impl FnOnce(T) -> Result<T>) -> Result<T> {
    let _lock = lock(path)?;
    let changed = change(super::read(path)?.unwrap_or_default())?;
    super::write(path, &changed).map(|()| changed)
}

pub fn rescue_path(path: &Path) -> PathBuf {
    path.with_extension("rescue.json")
}

/// The locks lie in our own folder, so as not to litter the user's. Where none can be had, a save goes without.
fn lock(path: &Path) -> Result<Option<File>> {
    let folder =
        if cfg!(test) { std::env::temp_dir().join("roomwalk") } else { super::folder(dirs::data_dir) };
    let whole = fs::canonicalize(path).unwrap_or(path.to_owned());
    let number = xxh3_64(whole.file_name().unwrap_or_default().as_encoded_bytes()) % LOCK_COUNT;
    let opened = fs::create_dir_all(folder.join("locks")).and_then(|()| {
        File::options().create(true).append(true).read(true).open(folder.join(format!("locks/{number}")))
    });
    let (Ok(file), began) = (opened, Instant::now()) else { return Ok(None) };
    let wait = || loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(LOCK_INTERVAL),
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(()),
        }
        ensure!(began.elapsed() < LOCK_PATIENCE, "another roomwalk has been saving for too long");
    };
    wait().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(Some(file))
}
