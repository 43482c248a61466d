//! The user's own files, layouts and settings: versioned JSON that is only ever replaced whole.

mod atomic;
mod autosave;
mod shared_file;
#[cfg(test)]
pub mod tests;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde_json::Value;
use serde_json::value::RawValue;

pub use self::atomic::{check_writable, create_numbered, replace, replace_with};
pub use self::autosave::Autosave;
pub use self::shared_file::{rescue_path, update};

pub const MOST_BYTES: usize = 128 << 20;
/// No release wrote a larger file of an earlier version. Those are migrated as a tree, which takes much more memory.
const MOST_OLD_BYTES: usize = 16 << 20;

/// A value that is kept in a file of its own.
pub trait Stored: Serialize + DeserializeOwned + Clone + Default + Send + 'static {
    /// The key that holds the version, and so tells the file from any other JSON.
    const KEY: &str;
    const VERSION: u64;
    /// What messages call the value.
    const WHAT: &str;

    /// One change that a window has made to the value.
    type Change: Clone + Send + 'static;

    /// Brings the JSON of an earlier version up to [`Self::VERSION`].
    fn migrate(_json: &mut Value, _version: u64) {}

    /// Refuses what parses but cannot be used, and fills in what was left out.
    fn validate(&mut self) -> Result<()>;

    /// Makes the changes that led to `ours` in one window, and keeps those that another has made.
    fn replay(&self, changes: &[Self::Change], ours: &Self) -> Result<Self>;

    /// The changes that make this value from the default one.
    fn all_changes(&self) -> Vec<Self::Change>;

    /// The changes that a window with this value takes over from its file.
    fn news_in(&self, saved: &Self, is_first_read: bool) -> Vec<Self::Change>;
}

/// A file's time and length, which tell cheaply that it has changed. A missing file has neither.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FileStamp(Option<(Option<SystemTime>, u64)>);

impl FileStamp {
    pub fn of(path: &Path) -> Self {
        Self(path.metadata().ok().map(|about| (about.modified().ok(), about.len())))
    }
}

/// `ROOMWALK_HOME`, or else `roomwalk` in one of the system's folders for this user.
pub fn folder(system: fn() -> Option<PathBuf>) -> PathBuf {
    let named = std::env::var_os("ROOMWALK_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    named.unwrap_or_else(|| {
        system().or_else(dirs::home_dir).unwrap_or_else(std::env::temp_dir).join("roomwalk")
    })
}

/// Where layouts are kept, unless the user names a file.
pub fn layouts_folder() -> PathBuf {
    folder(dirs::data_dir).join("layouts")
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

/// The first bytes of a regular file. Anything else, and a file that cannot be read, gives none.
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

/// Gives `None` if there is no such file.
pub fn read<T: Stored>(path: &Path) -> Result<Option<T>> {
    read_with::<T, _>(path, parse)
}

/// Whether an error proves that there is no such file, and not only that it cannot be reached.
pub fn is_absence(error: &std::io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

fn read_with<T: Stored, V>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<V>) -> Result<Option<V>> {
    let read = || match fs::metadata(path) {
        Err(error) if is_absence(&error) => Ok(None),
        about => {
            let about = about?;
            ensure!(about.is_file(), "it is not a regular file");
            ensure!(about.len() <= MOST_BYTES as u64, "it is larger than {} MiB", MOST_BYTES >> 20);
            parse(&fs::read(path)?).map(Some)
        }
    };
    read().with_context(|| format!("cannot use the {} in {}", T::WHAT, path.display()))
}

fn parse<T: Stored>(bytes: &[u8]) -> Result<T> {
    let text = decode_text(bytes)?;
    ensure!(!text.trim().is_empty(), "the file is empty");
    let mut keys: BTreeMap<String, &RawValue> = serde_json::from_str(&text).context("it is damaged")?;
    let parsed = match keys.remove(T::KEY).and_then(|version| version.get().parse::<u64>().ok()) {
        None | Some(0) => bail!("it is some other file, with no {:?} version", T::KEY),
        Some(version) if version > T::VERSION => {
            bail!(
                "it is version {version}, from a newer roomwalk. This one reads up to version {}",
                T::VERSION
            )
        }
        Some(version) if version == T::VERSION => T::deserialize(MapDeserializer::new(keys.into_iter())),
        Some(version) => {
            ensure!(text.len() <= MOST_OLD_BYTES, "it is larger than {} MiB", MOST_OLD_BYTES >> 20);
            let mut json = serde_json::to_value(keys).context("it is damaged")?;
            T::migrate(&mut json, version);
            serde_json::from_value(json)
        }
    };
    let mut stored: T = parsed.context("it is damaged")?;
    stored.validate().context("it is damaged")?;
    Ok(stored)
}

pub fn write<T: Stored>(path: &Path, stored: &T) -> Result<()> {
    replace(path, &to_bytes(stored)?)
}

/// The JSON is indented, unless that makes it too large to read back.
fn to_bytes<T: Stored>(stored: &T) -> Result<Vec<u8>> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        #[serde(flatten)]
        version: BTreeMap<&'a str, u64>,
        #[serde(flatten)]
        stored: &'a T,
    }
    let versioned = Versioned { version: [(T::KEY, T::VERSION)].into(), stored };
    let mut bytes = serde_json::to_vec_pretty(&versioned)?;
    if bytes.len() >= MOST_BYTES {
        bytes = serde_json::to_vec(&versioned)?;
    }
    ensure!(bytes.len() < MOST_BYTES, "the {} is larger than {} MiB", T::WHAT, MOST_BYTES >> 20);
    bytes.push(b'\n');
    Ok(bytes)
}

/// A name as part of a file's, on any system.
pub fn file_stem(name: &str) -> String {
    let safe = name.chars().map(|c| if c.is_alphanumeric() || c == '_' { c } else { '-' });
    safe.take(40).collect::<String>().trim_matches('-').to_owned()
}
