//! The user's own files, layouts and settings: versioned JSON that is only ever replaced whole.

mod atomic;
mod autosave;
#[cfg(test)]
pub mod tests;

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::atomic::{create_numbered, replace};
pub use self::autosave::Autosave;

const MOST_BYTES: u64 = 16 << 20;

/// A value that is kept in a file of its own.
pub trait Stored: Serialize + DeserializeOwned + Clone + Default + Send + 'static {
    /// The key that holds its version, and so tells it from any other JSON.
    const KEY: &str;
    const VERSION: u64;
    /// What messages call it.
    const WHAT: &str;

    /// One change that a window has made to it.
    type Change: Clone + Send + 'static;

    /// Brings the JSON of an earlier version up to [`Self::VERSION`].
    fn migrate(_json: &mut Value, _version: u64) {}

    /// Refuses what parses but cannot be used, and fills in what was left out.
    fn check(&mut self) -> Result<()>;

    /// Makes the changes that led to `ours` in one window, and keeps those that another has made.
    fn replay(&mut self, changes: &[Self::Change], ours: &Self);

    /// The changes that make this value from the default one.
    fn all_changes(&self) -> Vec<Self::Change>;
}

/// `ROOMWALK_HOME`, or else `roomwalk` in one of the system's folders for this user.
pub fn folder(system: fn() -> Option<PathBuf>) -> PathBuf {
    let named = std::env::var_os("ROOMWALK_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    named.unwrap_or_else(|| {
        system().or_else(dirs::home_dir).unwrap_or_else(std::env::temp_dir).join("roomwalk")
    })
}

/// The folder that a file is in, which for a bare name is the current one.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// UTF-8, or whatever a byte-order mark says, as Windows editors leave it.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_malformed, "it is not text in UTF-8 or UTF-16");
    Ok(text)
}

/// The first bytes of a regular file. Of anything else, or one that cannot be read, there are none.
pub fn first_bytes(path: &Path, count: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file() {
        File::open(path).and_then(|file| file.take(count).read_to_end(&mut bytes)).ok();
    }
    bytes
}

/// Whether these are the first bytes of a `T`, of any version, sound or damaged.
pub fn is_start_of<T: Stored>(bytes: &[u8]) -> bool {
    encoding_rs::UTF_8.decode(bytes).0.contains(&format!("\"{}\"", T::KEY))
}

/// `None` if there is no such file.
pub fn read<T: Stored>(path: &Path) -> Result<Option<T>> {
    let read = || match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        about => {
            let about = about?;
            ensure!(about.is_file(), "it is not a regular file");
            ensure!(about.len() <= MOST_BYTES, "it is larger than {} MiB", MOST_BYTES >> 20);
            parse(&fs::read(path)?).map(Some)
        }
    };
    read().with_context(|| format!("cannot use the {} in {}", T::WHAT, path.display()))
}

fn parse<T: Stored>(bytes: &[u8]) -> Result<T> {
    let text = decode_text(bytes)?;
    ensure!(!text.trim().is_empty(), "the file is empty");
    let mut json: Value = serde_json::from_str(&text).context("it is damaged")?;
    match json.as_object_mut().and_then(|all| all.shift_remove(T::KEY)).as_ref().and_then(Value::as_u64) {
        None | Some(0) => bail!("it is some other file, with no {:?} version", T::KEY),
        Some(version) if version > T::VERSION => {
            bail!(
                "it is version {version}, from a newer roomwalk. This one reads up to version {}",
                T::VERSION
            )
        }
        Some(version) => T::migrate(&mut json, version),
    }
    let mut stored: T = serde_json::from_value(json).context("it is damaged")?;
    stored.check().context("it is damaged")?;
    Ok(stored)
}

pub fn write<T: Stored>(path: &Path, stored: &T) -> Result<()> {
    let mut json = serde_json::to_value(stored)?;
    json.as_object_mut().map(|all| all.shift_insert(0, T::KEY.into(), T::VERSION.into()));
    let text = format!("{json:#}\n");
    // It could not be read back.
    ensure!(text.len() as u64 <= MOST_BYTES, "the {} is larger than {} MiB", T::WHAT, MOST_BYTES >> 20);
    replace(path, text.as_bytes())
}

/// A name as part of a file's, on any system.
pub fn file_stem(name: &str) -> String {
    let safe = name.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' });
    safe.take(40).collect::<String>().trim_matches('-').to_owned()
}
