//! Work that is slow to do again, kept on disk in files named by a hash of all that it depends on.
//!
//! Nothing here ever fails: a file that is missing or damaged is as good as none.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

/// An entry is named `KEY.EXTENSION`. While it is being written it is a draft, `KEY.RANDOM.EXTENSION`.
const KEY_DIGITS: usize = 32;
/// A draft older than this was left by a program that was killed. A younger one may be a running program's.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// The entries of one kind, which share a folder with the others.
#[derive(Clone)]
pub struct DiskCache {
    /// The folder that holds the entries. Nothing is kept if it is `None`.
    pub folder: Option<PathBuf>,
    pub extension: &'static str,
    pub max_bytes: u64,
}

/// A file, and the checksum of what has been written to it.
pub struct Summed(File, Xxh3);

impl Write for Summed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// `ROOMWALK_CACHE`, or else one in the system's folder for caches.
pub fn usual_folder() -> Option<PathBuf> {
    let named = std::env::var_os("ROOMWALK_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    named.or_else(|| Some(dirs::cache_dir()?.join("roomwalk")))
}

pub fn entry_name(key: u128, extension: &str) -> String {
    format!("{key:0KEY_DIGITS$x}.{extension}")
}

impl DiskCache {
    /// Makes a cache in [`usual_folder`].
    pub fn usual(extension: &'static str, max_bytes: u64) -> Self {
        Self { folder: usual_folder(), extension, max_bytes }
    }

    pub fn load(&self, key: u128) -> Option<Vec<u8>> {
        let path = self.path_of(key)?;
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= self.max_bytes)?;
        let mut contents = fs::read(&path).ok()?;
        contents.drain(..contents.len() - Self::contents_of(&contents, key)?.len());
        // The file's time is renewed so that `tidy` sees that it has been used.
        File::options().write(true).open(&path).and_then(|file| file.set_modified(SystemTime::now())).ok();
        Some(contents)
    }

    /// An entry's file is its key, a checksum, and its contents.
    pub fn contents_of(file: &[u8], key: u128) -> Option<&[u8]> {
        let (checksum, contents) = file.strip_prefix(&key.to_le_bytes())?.split_first_chunk()?;
        (xxh3_64(contents) == u64::from_le_bytes(*checksum)).then_some(contents)
    }

    pub fn save(&self, key: u128, contents: &[u8]) {
        self.save_with(key, |file| file.write_all(contents));
    }

    /// Writes a draft and renames it, so that no program ever reads half a file.
    pub fn save_with(
        &self,
        key: u128,
        write_contents: impl FnOnce(&mut BufWriter<Summed>) -> io::Result<()>,
    ) {
        let Some((folder, path)) = self.folder.as_ref().zip(self.path_of(key)) else { return };
        let (prefix, suffix) = (format!("{key:0KEY_DIGITS$x}."), format!(".{}", self.extension));
        let write = || -> io::Result<File> {
            fs::create_dir_all(folder)?;
            let mut draft = tempfile::Builder::new().prefix(&prefix).suffix(&suffix).tempfile_in(folder)?;
            draft.write_all(&[&key.to_le_bytes()[..], &[0; 8]].concat())?;
            let mut contents =
                BufWriter::with_capacity(1 << 20, Summed(draft.as_file().try_clone()?, Xxh3::new()));
            write_contents(&mut contents)?;
            contents.flush()?;
            draft.seek(SeekFrom::Start(size_of::<u128>() as u64))?;
            draft.write_all(&contents.get_ref().1.digest().to_le_bytes())?;
            Ok(draft.persist(path)?)
        };
        write().ok();
        self.tidy();
    }

    /// Deletes abandoned drafts, and the least recently used entries once the cache is too large.
    /// The folder may be the user's choice, so a file with any other name is left alone.
    pub fn tidy(&self) {
        let mut entries = Vec::new();
        for file in self.folder.iter().flat_map(fs::read_dir).flatten().flatten() {
            let (name, Ok(metadata)) = (file.file_name(), file.metadata()) else { continue };
            let is_ours = |key: &str, extension: &str| {
                extension == self.extension
                    && key.len() == KEY_DIGITS
                    && key.bytes().all(|byte| byte.is_ascii_hexdigit())
            };
            let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
            match name.to_string_lossy().split('.').collect::<Vec<_>>()[..] {
                [key, extension] if is_ours(key, extension) => entries.push((metadata, file.path())),
                [key, _, extension] if is_ours(key, extension) && age > Some(ABANDONED_AFTER) => {
                    _ = fs::remove_file(file.path())
                }
                _ => {}
            }
        }
        entries.sort_by_key(|(metadata, _)| Reverse(metadata.modified().ok()));
        let mut total_bytes = 0;
        for (metadata, path) in entries {
            total_bytes += metadata.len();
            if total_bytes > self.max_bytes {
                fs::remove_file(path).ok();
            }
        }
    }

    fn path_of(&self, key: u128) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(entry_name(key, self.extension)))
    }
}
