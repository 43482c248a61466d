//! Writes a file so that at every moment it is either all old or all new: as a draft, which is then renamed.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".roomwalk-";
const DRAFT_RANDOM_LETTERS: usize = 6;
/// A draft is locked just after it is made, so an empty one is left alone for this long.
const TIME_TO_LOCK: Duration = Duration::from_secs(10);

/// The file's folder is made if it is missing.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |file| Ok(file.write_all(bytes)?))
}

/// Replaces a file with what `fill` writes, which need not fit in memory.
pub fn replace_with(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let write = || -> Result<()> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // A pipe or a device must not be renamed over.
            return fill(&mut File::create(path)?);
        }
        ensure!(!old.as_ref().is_some_and(|old| old.permissions().readonly()), "it is read-only");
        // A link stays a link.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let draft = write_draft(path.parent().context("it has no folder")?, fill)?;
        // Some file systems have no permissions to set.
        old.map(|old| draft.as_file().set_permissions(old.permissions()));
        draft.persist(&path).map_err(|failed| failed.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now where [`replace`] would fail after the work is done. No folder is made.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = || {
        if let Ok(old) = fs::metadata(path) {
            ensure!(!old.is_dir(), "it is a folder");
            ensure!(!old.permissions().readonly(), "it is read-only");
            if !old.is_file() {
                return Ok(());
            }
        }
        let whole = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = whole.ancestors().skip(1).find(|folder| folder.exists()).context("it has no folder")?;
        ensure!(folder.is_dir(), "{} is no folder", folder.display());
        tempfile::tempfile_in(folder)
            .map(drop)
            .with_context(|| format!("{} takes no files", folder.display()))
    };
    check().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes `STEM.ENDING`, or else `STEM (2).ENDING` and so on, so that nothing is written over.
pub fn create_numbered(
    folder: &Path,
    stem: &str,
    ending: &str,
    fill: impl FnOnce(&mut File) -> Result<()>,
) -> Result<PathBuf> {
    let write = || {
        let (mut draft, mut number) = (write_draft(folder, fill)?, 1);
        loop {
            let copy = if number == 1 { String::new() } else { format!(" ({number})") };
            let path = folder.join(format!("{stem}{copy}.{ending}"));
            match draft.persist_noclobber(&path) {
                Ok(_) => return Ok(path),
                Err(taken) if taken.error.kind() == ErrorKind::AlreadyExists => {
                    (draft, number) = (taken.file, number + 1)
                }
                Err(failed) => return Err(anyhow::Error::from(failed.error)),
            }
        }
    };
    write().with_context(|| format!("cannot write in {}", folder.display()))
}

fn write_draft(folder: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<NamedTempFile> {
    fs::create_dir_all(folder)?;
    remove_abandoned_drafts(folder);
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .rand_bytes(DRAFT_RANDOM_LETTERS)
        .make_in(folder, |path| File::create_new(path))?;
    // The lock ends with this process, and so tells others whether the draft is still being written.
    draft.as_file().lock().ok();
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Clears away the drafts of saves that were killed.
pub fn remove_abandoned_drafts(folder: &Path) {
    let is_draft = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let letters = name.to_str().and_then(|name| name.strip_prefix(DRAFT_PREFIX)).unwrap_or_default();
        letters.len() == DRAFT_RANDOM_LETTERS && letters.bytes().all(|letter| letter.is_ascii_alphanumeric())
    };
    let is_abandoned = |entry: &fs::DirEntry| {
        let about = entry.metadata().ok().filter(|about| about.is_file())?;
        let is_begun = about.len() > 0 || about.modified().ok()?.elapsed().ok()? > TIME_TO_LOCK;
        is_begun.then(|| File::open(entry.path()).ok()?.try_lock().ok())?
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft) {
        if is_abandoned(&entry).is_some() {
            fs::remove_file(entry.path()).ok();
        }
    }
}
