//! Opens a model: `formats` reads what its file says, and `infer` fills in the rest. Built-in models come this way too.

pub mod fleet;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::{DVec3, FloatExt};

use crate::formats::{self, ModelFolder, ReadOptions};
pub use crate::formats::{OUR_EXPORT, Progress, is_model, read_file};
use crate::infer::{self, Overrides};
use crate::model::{Model, Standpoint};
use crate::spatial_index::SpatialIndex;

/// The progress of a finished import. The rest is left for what the caller then does with the model.
const IMPORTED: f32 = 0.85;

/// What is known of a file before it is read.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// Overrides both the file and the guess, as `z_up` does.
    pub metres_per_unit: Option<f64>,
    pub z_up: Option<bool>,
    /// Points, in scene coordinates, on pieces of the building that the user has made movable.
    pub movable_points: Vec<DVec3>,
    /// Where else than under its own folder a model may have its files.
    pub allowed_folders: Vec<PathBuf>,
    /// It is in metres, and marks all that moves, so neither is guessed.
    pub is_fully_marked: bool,
    /// Where a visit to a fully marked model begins. Without one it is furniture, and has no storeys.
    pub start: Option<Standpoint>,
    /// For an export, which can then pass textures on as they are.
    pub keeps_image_files: bool,
    pub progress: Progress,
}

/// A model, and the structure for asking where its surfaces are.
pub struct Imported {
    pub model: Model,
    pub spatial: SpatialIndex,
    /// Every file that was read for it.
    pub files: Vec<PathBuf>,
}

impl ImportOptions {
    pub fn fully_marked() -> Self {
        Self { is_fully_marked: true, ..Self::default() }
    }
}

pub fn from_file(path: &Path, options: &ImportOptions) -> Result<Imported> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let open = || {
        let bytes = read_file(path)?;
        // A name is no proof of a format, so it explains only a file that does not open.
        from_bytes(&bytes, Some(folder), options).map_err(|error| {
            formats::conversion_advice(&path.to_string_lossy()).map_or(error, anyhow::Error::msg)
        })
    };
    let mut imported = open().with_context(|| format!("cannot open {}", path.display()))?;
    imported.files.push(path.to_owned());
    Ok(imported)
}

/// The files that the model names are looked for in `folder`.
pub fn from_bytes(bytes: &[u8], folder: Option<&Path>, options: &ImportOptions) -> Result<Imported> {
    let ImportOptions {
        metres_per_unit, z_up, is_fully_marked, start, keeps_image_files, ref progress, ..
    } = *options;
    let folder = folder.map(|folder| ModelFolder::new(folder, &options.allowed_folders));
    let authored = formats::read(bytes, folder.as_ref(), &ReadOptions { keeps_image_files, progress })?;
    let overrides =
        Overrides { metres_per_unit, z_up, movable_points: &options.movable_points, is_fully_marked, start };
    let (model, spatial) = infer::complete(authored, overrides, &|share| {
        progress.advance_to(Progress::FILE_READ.lerp(IMPORTED, share))
    })?;
    Ok(Imported { model, spatial, files: folder.map(ModelFolder::into_files_read).unwrap_or_default() })
}
