//! Lists and hashes the files that a host offers, on another thread, and keeps up with them as they change.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use ring::digest::{self, SHA256};
use rustc_hash::FxHashMap;
use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::protocol::{Hash, Manifest, SceneNumber, SharedFile, SharedModel, finish_hash};
use crate::catalogue::{ModelLocation, Source};
use crate::walkthrough::FurnitureReader;
use crate::{import, store};

/// A note's picture and the finished light are written some time after they are first named.
const LOOK_AGAIN: Duration = Duration::from_millis(500);

/// What a scene and its layout are made of.
pub struct Contents {
    pub scene: SceneNumber,
    pub source: Source,
    pub reader: FurnitureReader,
    pub files_read: Vec<PathBuf>,
    /// As the layout names them.
    pub added: BTreeSet<String>,
    pub attachments: Vec<PathBuf>,
    pub light: Option<(u128, PathBuf)>,
}

pub struct Offer {
    pub scene: SceneNumber,
    pub manifest: Manifest,
    pub paths: FxHashMap<Hash, PathBuf>,
}

pub struct OfferWorker {
    contents: Sender<Contents>,
    /// Each differs from the last.
    pub offers: Receiver<Result<Offer, String>>,
}

impl OfferWorker {
    pub fn start() -> Self {
        let ((contents, wanted), (made, offers)) = (mpsc::channel::<Contents>(), mpsc::channel());
        std::thread::spawn(move || {
            let (mut contents, mut packer, mut last) = (wanted.recv().ok()?, Packer::default(), None);
            loop {
                let offer = packer
                    .offer(&contents)
                    .map_err(|error| format!("guests cannot be sent the model: {error:#}"));
                let summary = Some(
                    offer.as_ref().map(|offer| (offer.scene, offer.manifest.clone())).map_err(Clone::clone),
                );
                if std::mem::replace(&mut last, summary) != last {
                    made.send(offer).ok()?;
                }
                match wanted.recv_timeout(LOOK_AGAIN) {
                    Ok(newer) => contents = wanted.try_iter().last().unwrap_or(newer),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return None::<()>,
                }
            }
        });
        Self { contents, offers }
    }

    pub fn follow(&self, contents: Contents) {
        self.contents.send(contents).ok();
    }
}

/// Each file's path, size and time.
type Stamp = Vec<(PathBuf, u64, SystemTime)>;

#[derive(Default)]
struct Packer {
    /// By the path of the file or the model. A model that names other files travels with them as a zip.
    packed: FxHashMap<PathBuf, (Stamp, SharedFile, Option<NamedTempFile>)>,
    paths: FxHashMap<Hash, PathBuf>,
}

impl Packer {
    fn offer(&mut self, contents: &Contents) -> Result<Offer> {
        let Contents { scene, source, reader, files_read, added, attachments, light } = contents;
        let [model, car] = source.locations().map(|location| match location {
            ModelLocation::BuiltIn(index) => Ok(SharedModel::BuiltIn(index)),
            ModelLocation::File(path) => {
                self.pack(&path, companions(&path, files_read)).map(SharedModel::File)
            }
        });
        // A model waits until the host has read it, since only then are its own files known.
        let added = added.iter().filter_map(|name| {
            let path = reader.locate(name);
            let is_ready = files_read.contains(&path) || image::ImageFormat::from_path(&path).is_ok();
            Some((name.clone(), is_ready.then(|| self.pack(&path, companions(&path, files_read)).ok())??))
        });
        let manifest = Manifest {
            added: BTreeMap::from_iter(added),
            models: [model?, car?],
            light: light.as_ref().and_then(|(key, path)| Some((*key, self.pack(path, &[]).ok()?))),
            attachments: attachments.iter().filter_map(|path| self.pack(path, &[]).ok()).collect(),
        };
        Ok(Offer { scene: *scene, manifest, paths: std::mem::take(&mut self.paths) })
    }

    fn pack(&mut self, path: &Path, companions: &[PathBuf]) -> Result<SharedFile> {
        let stamp_of = |file: &Path| {
            let about = fs::metadata(file)
                .ok()
                .filter(fs::Metadata::is_file)
                .with_context(|| format!("{} has gone", file.display()))?;
            Ok((file.to_owned(), about.len(), about.modified()?))
        };
        let stamp =
            companions.iter().map(AsRef::as_ref).chain([path]).map(stamp_of).collect::<Result<Stamp>>()?;
        if self.packed.get(path).is_none_or(|(known, ..)| *known != stamp) {
            let zip = (!companions.is_empty()).then(|| zip_of(path, companions)).transpose()?;
            let name = if zip.is_some() { path.with_extension("zip") } else { path.to_owned() };
            let (hash, size) = hash_file(zip.as_ref().map_or(path, NamedTempFile::path))?;
            let name = name.file_name().unwrap_or_default().to_string_lossy().into_owned();
            self.packed.insert(path.to_owned(), (stamp, SharedFile { name, hash, size }, zip));
        }
        let (_, file, zip) = &self.packed[path];
        self.paths.insert(file.hash, zip.as_ref().map_or(path, NamedTempFile::path).to_owned());
        Ok(file.clone())
    }
}

/// The files that a model names. In a list of files read they come straight before it.
fn companions<'a>(model: &Path, files_read: &'a [PathBuf]) -> &'a [PathBuf] {
    let before = &files_read[..files_read.iter().rposition(|file| file == model).unwrap_or(0)];
    before.rsplit(|file| import::is_model(file)).next().unwrap_or_default()
}

/// A file from outside the model's folder goes beside the model, where the importer also looks.
fn zip_of(model: &Path, companions: &[PathBuf]) -> Result<NamedTempFile> {
    let (folder, mut zip) = (store::folder_of(model).canonicalize()?, ZipWriter::new(NamedTempFile::new()?));
    let named = companions.iter().map(AsRef::as_ref).chain([model]).map(|file: &Path| {
        let name = file
            .strip_prefix(&folder)
            .ok()
            .filter(|_| file != model)
            .unwrap_or(file.file_name().unwrap_or_default().as_ref());
        (name.to_string_lossy().replace('\\', "/"), file)
    });
    for (name, file) in BTreeMap::from_iter(named) {
        zip.start_file(name, SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored))?;
        io::copy(&mut File::open(file)?, &mut zip)?;
    }
    Ok(zip.finish()?)
}

fn hash_file(path: &Path) -> Result<(Hash, u64)> {
    let (mut reader, mut hash, mut size) =
        (BufReader::with_capacity(1 << 20, File::open(path)?), digest::Context::new(&SHA256), 0);
    while let piece @ [_, ..] = reader.fill_buf()? {
        hash.update(piece);
        let count = piece.len();
        reader.consume(count);
        size += count as u64;
    }
    Ok((finish_hash(hash.finish()), size))
}
