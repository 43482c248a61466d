//! Lists and hashes the files that a host offers, on another thread, and keeps up with them as they change.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use ring::digest::{self, SHA256};
use rustc_hash::FxHashMap;
use tempfile::NamedTempFile;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::protocol::{Hash, Manifest, SceneNumber, SharedFile, SharedModel, finish_hash};
use crate::arrange::{Imports, Resource};
use crate::catalogue::ModelLocation;
use crate::job::Job;
use crate::store;

/// A note's picture and the finished light are written some time after they are first named.
const LOOK_AGAIN: Duration = Duration::from_millis(300);

/// What a scene and its layout are made of.
pub struct Contents {
    pub scene: SceneNumber,
    pub imports: Imports,
    /// These two have the layout's names for its files.
    pub added: Arc<BTreeSet<String>>,
    pub attachments: Arc<BTreeSet<String>>,
    pub light: Option<(u128, PathBuf)>,
}

pub struct Offer {
    pub scene: SceneNumber,
    pub manifest: Manifest,
    pub paths: FxHashMap<Hash, PathBuf>,
}

#[derive(Default)]
pub struct Offerer {
    /// The job has the packer while it runs.
    packer: Packer,
    job: Option<Job<(Packer, Result<Offer>)>>,
    /// The scene that the last job was begun for, and when.
    last_begun: Option<(SceneNumber, Instant)>,
    last_failure: Option<String>,
}

impl Offerer {
    /// Call this in each frame. It gives each new offer, and each failure that differs from the last.
    pub fn poll(&mut self, scene: SceneNumber, contents: impl FnOnce() -> Contents) -> Option<Result<Offer>> {
        let is_due =
            self.last_begun.is_none_or(|(last, begun)| last != scene || begun.elapsed() > LOOK_AGAIN);
        if self.job.is_none() && is_due {
            let (mut packer, contents) = (std::mem::take(&mut self.packer), contents());
            self.last_begun = Some((scene, Instant::now()));
            self.job = Some(Job::start("Listing the meeting's files", move |_| {
                let offer = packer.offer(&contents);
                Ok((packer, offer))
            }));
        }
        let offer = Job::take_result(&mut self.job)?.and_then(|(packer, offer)| {
            self.packer = packer;
            offer
        });
        let failure = offer.as_ref().err().map(|error| format!("{error:#}"));
        (std::mem::replace(&mut self.last_failure, failure) != self.last_failure || offer.is_ok())
            .then_some(offer)
    }
}

/// Each file's path, size and time.
type Stamp = Vec<(PathBuf, u64, SystemTime)>;

#[derive(Default)]
struct Packer {
    /// What has been hashed, by the path of the file or the model. A model that names other files travels with them as a zip.
    packed: FxHashMap<PathBuf, (Stamp, SharedFile, Option<NamedTempFile>)>,
    paths: FxHashMap<Hash, PathBuf>,
}

impl Packer {
    fn offer(&mut self, contents: &Contents) -> Result<Offer> {
        let Contents { scene, imports, added, attachments, light } = contents;
        let [model, car] = imports.source().locations();
        let [model, car] =
            [(model, Resource::Model), (car, Resource::Car)].map(|(location, resource)| match location {
                ModelLocation::BuiltIn(index) => Ok(SharedModel::BuiltIn(index)),
                ModelLocation::File(path) => self
                    .pack(&path, &imports.companions(&resource).unwrap_or_default())
                    .map(SharedModel::File),
            });
        // A model waits until the host has read it, since only then are its own files known.
        let added = added.iter().filter_map(|name| {
            let path = imports.files().locate(name);
            let as_model = [Resource::Furniture, Resource::LinkedModel]
                .into_iter()
                .find_map(|kind| imports.companions(&kind(name.clone())));
            let companions = as_model.or(image::ImageFormat::from_path(&path).ok().map(|_| Vec::new()))?;
            Some((name.clone(), self.pack(&path, &companions).ok()?))
        });
        let folder = imports.files().attachments_folder();
        let manifest = Manifest {
            added: BTreeMap::from_iter(added),
            models: [model?, car?],
            light: light.as_ref().and_then(|(key, path)| Some((*key, self.pack(path, &[]).ok()?))),
            attachments: attachments
                .iter()
                .filter_map(|name| self.pack(&folder.join(name), &[]).ok())
                .collect(),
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
