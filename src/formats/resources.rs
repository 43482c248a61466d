//! Reads the model's file, and the buffers and images that it names.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use super::limits;

/// A folder or a zip file that a model lies in.
pub trait FileSource: Sync {
    /// A file by its path from the model, with forward slashes and in any letter case. `None` if there is no such file.
    fn read(&self, path: &str) -> Option<Result<Vec<u8>>>;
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
        ensure!(!uri.contains("://"), "{uri:?} is a URL, and only files are read");
        // Many exporters write names as they are, so a % may be an escape or itself.
        let spellings =
            [percent_decode_str(uri).decode_utf8_lossy(), uri.into()].map(|name| name.replace('\\', "/"));
        // Some name a texture by its path on the author's machine, and hand it out beside the model.
        let beside_model =
            spellings[0].rsplit_once('/').map(|(_, name)| [name.to_owned(), format!("textures/{name}")]);
        let found = spellings.iter().chain(beside_model.iter().flatten()).find_map(|name| self.0?.read(name));
        found
            .with_context(|| format!("the file {uri:?} is missing beside the model"))?
            .with_context(|| format!("cannot read {uri:?}"))
    }
}

/// A model's folder, and what has been read from it.
pub struct ModelFolder<'a> {
    path: &'a Path,
    also_allowed: &'a [PathBuf],
    files_read: Mutex<BTreeSet<PathBuf>>,
}

impl<'a> ModelFolder<'a> {
    /// Files are read from under `path` and the folders in `also_allowed`, and from nowhere else.
    pub fn new(path: &'a Path, also_allowed: &'a [PathBuf]) -> Self {
        Self { path, also_allowed, files_read: Mutex::default() }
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
