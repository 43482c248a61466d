//! Opens a model: `formats` reads what its file says, and `infer` fills in the rest. Built-in models come this way too.

pub mod fleet;
mod linking;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::{DVec3, FloatExt};

pub use self::linking::LinkedFile;
use crate::formats::{self, ModelFolder};
pub use crate::formats::{OUR_EXPORT, Progress, is_model, read_file, read_picture};
use crate::infer::{self, Overrides};
use crate::model::authored::AuthoredModel;
use crate::model::{Model, Standpoint, Units};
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
    /// Further models of the same building.
    pub linked: Vec<LinkedFile>,
    /// Where else than under its own folder a model may have its files.
    pub allowed_folders: Vec<PathBuf>,
    /// It is in metres, and marks all that moves, so neither is guessed.
    pub is_fully_marked: bool,
    /// Where a visit to a fully marked model begins. Without one it is furniture, and has no storeys.
    pub start: Option<Standpoint>,
    /// For what reports the file or hands it on. Otherwise a building that has no ground is given one to walk on.
    pub is_without_ground: bool,
    pub progress: Progress,
}

/// A model, and the structure for asking where its surfaces are.
pub struct Imported {
    pub model: Model,
    pub spatial: SpatialIndex,
    /// Every file that was read for it. Each model comes straight after the files that it names.
    pub files: Vec<PathBuf>,
}

impl ImportOptions {
    pub fn fully_marked() -> Self {
        Self { is_fully_marked: true, ..Self::default() }
    }
}

pub fn from_file(path: &Path, options: &ImportOptions) -> Result<Imported> {
    let mut imported = with_bytes_of(path, |bytes, folder| from_bytes(bytes, Some(folder), options))?;
    imported.files.push(path.to_owned());
    Ok(imported)
}

/// The files that the model names are looked for in `folder`.
pub fn from_bytes(bytes: &[u8], folder: Option<&Path>, options: &ImportOptions) -> Result<Imported> {
    let ImportOptions {
        metres_per_unit, z_up, is_fully_marked, start, is_without_ground, ref progress, ..
    } = *options;
    let mut overrides = Overrides {
        metres_per_unit,
        z_up,
        movable_points: &options.movable_points,
        is_fully_marked,
        start,
        is_without_ground,
    };
    let (mut authored, mut files) = read(bytes, folder, options)?;
    let (mut assumptions, mut linked_files) = (Vec::new(), Vec::new());
    if !options.linked.is_empty() {
        let units;
        (units, assumptions) = units_alone(&authored, overrides)?;
        (overrides.metres_per_unit, overrides.z_up) = (Some(units.metres_per_unit), Some(units.z_up));
        for linked in &options.linked {
            let first_node = authored.nodes.len();
            match link(&mut authored, units, linked, options) {
                Ok(read) => {
                    files.splice(..0, read);
                    let name = linked.path.file_name().unwrap_or_default().to_string_lossy();
                    linked_files.push((name.into_owned(), first_node..authored.nodes.len()));
                }
                Err(error) if linked.is_required => return Err(error),
                Err(error) => authored.warnings.push(format!("a further model is left out: {error:#}")),
            }
        }
    }
    let (mut model, spatial) = infer::complete(authored, overrides, &|share| {
        progress.advance_to(Progress::FILE_READ.lerp(IMPORTED, share))
    })?;
    model.assumptions.splice(..0, assumptions);
    model.linked_files = linked_files;
    Ok(Imported { model, spatial, files })
}

/// Gives `open` a file's bytes and its folder, and names the file in any error.
fn with_bytes_of<T>(path: &Path, open: impl FnOnce(&[u8], &Path) -> Result<T>) -> Result<T> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // A name is no proof of a format, so it explains only a file that does not open.
    let explained =
        |error| formats::conversion_advice(&path.to_string_lossy()).map_or(error, anyhow::Error::msg);
    read_file(path)
        .and_then(|bytes| open(&bytes, folder).map_err(explained))
        .with_context(|| format!("cannot open {}", path.display()))
}

/// What a file says, and the other files that were read for it.
fn read(
    bytes: &[u8],
    folder: Option<&Path>,
    options: &ImportOptions,
) -> Result<(AuthoredModel, Vec<PathBuf>)> {
    let folder = folder.map(|folder| ModelFolder::new(folder, &options.allowed_folders));
    let authored = formats::read(bytes, folder.as_ref(), &options.progress)?;
    Ok((authored, folder.map(ModelFolder::into_files_read).unwrap_or_default()))
}

/// The units that a model would have if it were opened by itself, and what was assumed to get them.
fn units_alone(authored: &AuthoredModel, overrides: Overrides) -> Result<(Units, Vec<String>)> {
    match overrides.metres_per_unit.or(authored.metres_per_unit).zip(overrides.z_up.or(authored.z_up)) {
        Some((metres_per_unit, z_up)) => Ok((Units { metres_per_unit, z_up }, Vec::new())),
        None => infer::complete(authored.clone(), overrides, &|_| Ok(()))
            .map(|(model, _)| (model.units, model.assumptions)),
    }
}

/// Joins a further model to one that is in these units. Returns the files that were read for it.
fn link(
    model: &mut AuthoredModel,
    units: Units,
    linked: &LinkedFile,
    options: &ImportOptions,
) -> Result<Vec<PathBuf>> {
    with_bytes_of(&linked.path, |bytes, folder| {
        let (mut other, mut files) = read(bytes, Some(folder), options)?;
        // Pipes say nothing of their size. Two files that state no unit most likely come from one tool.
        let is_alike = model.metres_per_unit.is_none() && other.metres_per_unit.is_none();
        let overrides = Overrides {
            metres_per_unit: linked.metres_per_unit.or(is_alike.then_some(units.metres_per_unit)),
            z_up: linked.z_up.or(other.z_up).or(is_alike.then_some(units.z_up)),
            ..Overrides::default()
        };
        let (other_units, assumptions) = units_alone(&other, overrides)?;
        let name = linked.path.file_name().unwrap_or_default().display();
        let warnings = std::mem::take(&mut other.warnings);
        linking::join(model, units, other, other_units)?;
        model
            .warnings
            .extend(assumptions.into_iter().chain(warnings).map(|warning| format!("{name}: {warning}")));
        files.push(linked.path.clone());
        Ok(files)
    })
}
