//! Reads the model's file, and the buffers and images that it names.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;
use walkdir::WalkDir;

use super::limits;

/// A file that is not where its model says is looked for this many folders down, and among this many files.
const SEARCH_DEPTH: usize = 3;
const MOST_SEARCHED: usize = 20_000;

/// A folder or a zip file that a model lies in.
pub trait FileSource: Sync {
    /// A file by its path from the model, with forward slashes and in any letter case. `None` if there is no such file.
    fn read(&self, path: &str) -> Option<Result<Vec<u8>>>;

    /// The paths from the model of the files that lie about it.
    fn neighbours(&self) -> &[String];
}

/// Finds the files that a model names. With no source, the model can have only embedded data.
#[derive(Clone, Copy)]
pub struct Resources<'a>(pub Option<&'a dyn FileSource>);

/// The bytes of a regular file that is within the size limit.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // Reading a pipe or a device might never end.
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() <= limits::FILE_BYTES, "it is larger than {} GiB", limits::FILE_BYTES >> 30);
    Ok(fs::read(path)?)
}

impl Resources<'_> {
    /// The bytes behind a URI: embedded data, or a file under the model's folder.
    pub fn fetch(self, uri: &str) -> Result<Vec<u8>> {
        if uri.starts_with("data:") {
            let (_, data) = uri.split_once(";base64,").context("its embedded data is not base64")?;
            let lenient =
                GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
            let base64 = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient);
            return base64.decode(data).context("its embedded data is damaged");
        }
        let path = uri.strip_prefix("file://").unwrap_or(uri);
        ensure!(!path.contains("://"), "{uri:?} is a URL, and only files are read");
        // Some exporters give a path on the author's machine, and the file is handed out beside the model.
        let spellings = spellings(path);
        let beside_model = spellings[0].rsplit_once('/').map(|(_, name)| name.to_owned());
        let found = spellings.iter().chain(&beside_model).filter_map(|name| self.0?.read(name));
        first_success(found)
            .with_context(|| format!("the file {uri:?} is missing beside the model"))?
            .with_context(|| format!("cannot read {uri:?}"))
    }

    /// A picture or a material library, which people leave anywhere near the model. `names` are its paths, the
    /// likeliest first.
    pub fn search(self, names: &[String]) -> Result<Vec<u8>> {
        let as_named = names.iter().map(|name| self.fetch(name));
        let paths = names.iter().filter(|name| !name.starts_with("data:")).flat_map(|name| spellings(name));
        let elsewhere = paths.filter_map(|path| self.0?.read(likest(&path, self.0?.neighbours())?));
        first_success(as_named.chain(elsewhere)).context("it names no file")?
    }
}

/// Gives a path's two spellings, with forward slashes. Many exporters write names as they are, so a % may be an escape
/// or itself.
fn spellings(path: &str) -> [String; 2] {
    [percent_decode_str(path).decode_utf8_lossy(), path.into()].map(|name| name.replace('\\', "/"))
}

/// Gives the first success and stops there, or else gives the first failure.
fn first_success(mut tries: impl Iterator<Item = Result<Vec<u8>>>) -> Option<Result<Vec<u8>>> {
    let first = tries.next()?;
    Some(first.or_else(|failure| tries.find_map(Result::ok).ok_or(failure)))
}

/// The file whose path ends most like this one, in any letter case. A picture may have been converted to another
/// format since, as model sites do.
fn likest<'a>(path: &str, files: &'a [String]) -> Option<&'a str> {
    let (wanted, is_picture) =
        (path.to_lowercase(), |path: &str| image::ImageFormat::from_path(path).is_ok());
    let likeness = |file: &str| {
        let file = file.to_lowercase();
        let steps = file.rsplit('/').zip(wanted.rsplit('/')).take_while(|(a, b)| a == b).count();
        let is_converted = || {
            Path::new(&file).file_stem() == Path::new(&wanted).file_stem()
                && is_picture(&file)
                && !wanted.ends_with(".mtl")
        };
        (steps > 0 || is_converted()).then_some(steps)
    };
    let alike = files
        .iter()
        .filter_map(|file| Some((Reverse(likeness(file)?), file.matches('/').count(), file.as_str())));
    alike.min().map(|(.., file)| file)
}

/// A model's folder, and what has been read from it.
pub struct ModelFolder<'a> {
    path: &'a Path,
    also_allowed: &'a [PathBuf],
    files_read: Mutex<BTreeSet<PathBuf>>,
    neighbours: OnceLock<Vec<String>>,
}

impl<'a> ModelFolder<'a> {
    /// Files are read from under `path` and the folders in `also_allowed`, and from nowhere else.
    pub fn new(path: &'a Path, also_allowed: &'a [PathBuf]) -> Self {
        Self { path, also_allowed, files_read: Mutex::default(), neighbours: OnceLock::new() }
    }

    /// Canonical paths, each once.
    pub fn into_files_read(self) -> Vec<PathBuf> {
        self.files_read.into_inner().unwrap_or_default().into_iter().collect()
    }
}

impl FileSource for ModelFolder<'_> {
    fn read(&self, name: &str) -> Option<Result<Vec<u8>>> {
        let folder = self.path.canonicalize().ok()?;
        let by_parts = || name.split('/').try_fold(folder.clone(), |path, part| in_any_case(&path, part));
        // Two slashes name another machine on Windows, and asking after it would be a request.
        let exact = Some(folder.join(name)).filter(|path| !name.starts_with("//") && path.exists());
        let path = exact.or_else(by_parts)?.canonicalize().ok()?;
        let mut allowed =
            self.also_allowed.iter().filter_map(|other| other.canonicalize().ok()).chain([folder]);
        if !allowed.any(|allowed| path.starts_with(allowed)) {
            return Some(Err(anyhow::anyhow!(
                "it lies outside the model's folder; --allow FOLDER lets it be read"
            )));
        }
        self.files_read.lock().ok()?.insert(path.clone());
        Some(read_file(&path))
    }

    fn neighbours(&self) -> &[String] {
        self.neighbours.get_or_init(|| {
            // The nearest come first, so that a huge folder cannot use up the search.
            let levels = (1..=SEARCH_DEPTH).flat_map(|depth| {
                let folders = [self.path].into_iter().chain(self.also_allowed.iter().map(PathBuf::as_path));
                folders.flat_map(move |folder| WalkDir::new(folder).min_depth(depth).max_depth(depth))
            });
            let files = levels.take(MOST_SEARCHED).flatten().filter(|entry| !entry.file_type().is_dir());
            let from_model = |path: &Path| {
                path.strip_prefix(self.path).map(Path::to_owned).or_else(|_| std::path::absolute(path))
            };
            files
                .filter_map(|entry| Some(from_model(entry.path()).ok()?.to_str()?.replace('\\', "/")))
                .collect()
        })
    }
}

/// Models made on Windows and macOS often name their textures in the wrong case.
fn in_any_case(folder: &Path, name: &str) -> Option<PathBuf> {
    let alike = || {
        let entries = fs::read_dir(folder).ok()?.flatten();
        entries
            .filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == name.to_lowercase())
            .map(|entry| entry.path())
            .min()
    };
    Some(folder.join(name)).filter(|exact| exact.exists()).or_else(alike)
}
