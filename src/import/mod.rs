//! Opens a model: `formats` reads what its file says, and `infer` fills in the rest. Built-in models come this way too.

mod cache;
pub mod fleet;
mod linking;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{DVec3, FloatExt};
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_128;

use crate::formats::{self, FILE_READ, ModelFolder};
pub use crate::formats::{OUR_EXPORT, Scope, is_model, model_extensions, read_file, read_picture};
use crate::infer::{self, Overrides};
use crate::job::Progress;
use crate::model::authored::AuthoredModel;
use crate::model::{ElementId, Model, Standpoint, Units};
use crate::spatial_index::SpatialIndex;

/// The progress of a finished import. The rest is left for what the caller then does with the model.
const IMPORTED: f32 = 0.85;

/// What is known of a file before it is read.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// This unit and up axis outrank both the file and the guess.
    pub metres_per_unit: Option<f64>,
    pub z_up: Option<bool>,
    /// Points, in scene coordinates, on pieces of the building that the user has made movable.
    pub movable_points: Vec<DVec3>,
    /// The ids, as the file states them, of whole elements that the user has made movable.
    pub movable_elements: Vec<ElementId>,
    /// Where else than under its own folder a model may have its files.
    pub allowed_folders: Vec<PathBuf>,
    /// The model is in metres, and marks all that moves, so neither is guessed.
    pub is_fully_marked: bool,
    /// Where a visit to a fully marked model begins. Without one it is furniture, and has no storeys.
    pub start: Option<Standpoint>,
    /// No ground of ours is laid round a building that has none. Whatever reports the file or hands it on sets this.
    pub is_without_ground: bool,
    /// A building with no surroundings gets a wide lawn, for scenery to stand on.
    pub is_landscaped: bool,
    /// What the file marks to be demolished is built with the rest.
    pub shows_demolished: bool,
    pub scope: Scope,
    pub progress: Progress,
}

/// One file, as it was when it was read. Any number of models can be made from it, with no need of the file.
#[derive(Clone)]
pub struct Import {
    content: Content,
    /// Models that are made from it are kept in the cache.
    is_cached: bool,
    /// A built-in model has no path.
    pub path: Option<PathBuf>,
    /// The other files that the model names, such as its textures.
    pub companions: Vec<PathBuf>,
    /// Tells one model file from another, whatever they are called.
    pub content_hash: String,
    /// The bytes of an IFC file, which an export revises.
    pub ifc_file: Option<Arc<Vec<u8>>>,
}

#[derive(Clone)]
enum Content {
    Read(Box<AuthoredModel>),
    /// An IFC file that has been read before, and is read again only if the cache lacks the model that is wanted. These
    /// are the ids that it states.
    Known(Arc<FxHashSet<ElementId>>),
}

/// A further model of the building, with what the user has said of its unit and up axis.
pub struct LinkedImport {
    pub import: Import,
    pub metres_per_unit: Option<f64>,
    pub z_up: Option<bool>,
}

/// A model, and the structure for asking where its surfaces are.
pub struct Imported {
    pub model: Model,
    pub spatial: SpatialIndex,
}

impl ImportOptions {
    pub fn fully_marked() -> Self {
        Self { is_fully_marked: true, ..Self::default() }
    }
}

impl Import {
    /// Of the options, only the allowed folders, the scope and the progress bear on reading.
    pub fn of_file(path: &Path, options: &ImportOptions) -> Result<Self> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // A name is no proof of a format, so it explains only a file that does not open.
        let explained =
            |error| formats::conversion_advice(&path.to_string_lossy()).map_or(error, anyhow::Error::msg);
        read_file(path)
            .and_then(|bytes| Self::of_file_bytes(bytes, folder, options).map_err(explained))
            .map(|import| Self { path: Some(path.to_owned()), ..import })
            .with_context(|| format!("cannot open {}", path.display()))
    }

    fn of_file_bytes(bytes: Vec<u8>, folder: &Path, options: &ImportOptions) -> Result<Self> {
        let (is_large, content_hash) = (bytes.len() >= cache::MIN_FILE_BYTES, hash_of(&bytes));
        if let Some(ids) = is_large.then(|| cache::stated_ids(&content_hash)).flatten() {
            let (content, ifc_file) = (Content::Known(ids.into()), Some(bytes.into()));
            return Ok(Self {
                content,
                is_cached: true,
                path: None,
                companions: Vec::new(),
                content_hash,
                ifc_file,
            });
        }
        let mut import = Self::read(&bytes, Some(folder), options, content_hash.clone())?;
        if let Content::Read(authored) = &import.content
            && authored.is_ifc
        {
            // A picture is a file of its own, which may change or turn up later.
            (import.is_cached, import.ifc_file) =
                (is_large && authored.images.is_empty(), Some(bytes.into()));
            if import.is_cached {
                cache::keep_stated_ids(&content_hash, authored);
            }
        }
        Ok(import)
    }

    /// The files that the model names are looked for in `folder`.
    pub fn of_bytes(bytes: &[u8], folder: Option<&Path>, options: &ImportOptions) -> Result<Self> {
        Self::read(bytes, folder, options, hash_of(bytes))
    }

    fn read(
        bytes: &[u8],
        folder: Option<&Path>,
        options: &ImportOptions,
        content_hash: String,
    ) -> Result<Self> {
        let folder = folder.map(|folder| ModelFolder::new(folder, &options.allowed_folders));
        Ok(Self {
            content: Content::Read(
                formats::read(bytes, folder.as_ref(), options.scope, &options.progress)?.into(),
            ),
            is_cached: false,
            path: None,
            ifc_file: None,
            companions: folder.map(ModelFolder::into_files_read).unwrap_or_default(),
            content_hash,
        })
    }

    /// Whether the file itself gives one of its elements this id.
    pub fn states_element(&self, id: &ElementId) -> bool {
        match &self.content {
            Content::Read(own) => own.stated_ids().any(|own| own == id),
            Content::Known(ids) => ids.contains(id),
        }
    }

    fn into_authored(self, scope: Scope, progress: &Progress) -> Result<AuthoredModel> {
        match self.content {
            Content::Read(own) if own.still_to_come.is_empty() || scope == Scope::WallsFirst => Ok(*own),
            _ => formats::read(&self.ifc_file.unwrap_or_default(), None, scope, progress),
        }
    }

    /// Makes a whole model, in which inference has filled in what the files leave unsaid.
    pub fn complete(self, linked: Vec<LinkedImport>, options: &ImportOptions) -> Result<Imported> {
        let stands_alone = |own: &LinkedImport| own.import.companions.is_empty();
        let recipe =
            (self.is_cached && linked.iter().all(stands_alone)).then(|| recipe_of(&self, &linked, options));
        if let Some(model) = recipe.as_deref().and_then(cache::model) {
            return Ok(Imported { spatial: SpatialIndex::new(&model), model });
        }
        let path = self.path.clone();
        let imported = self
            .into_authored(options.scope, &options.progress)
            .and_then(|authored| complete(authored, linked, options));
        let imported = imported.map_err(|error| with_path(error, &path))?;
        if let Some(recipe) = recipe.filter(|_| imported.model.images.is_empty()) {
            cache::keep_model(&recipe, &imported.model);
        }
        Ok(imported)
    }
}

fn hash_of(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}

/// All that a finished model depends on, as text.
fn recipe_of(import: &Import, linked: &[LinkedImport], options: &ImportOptions) -> String {
    let ImportOptions {
        allowed_folders: _,
        progress: _,
        scope,
        metres_per_unit,
        z_up,
        movable_points,
        movable_elements,
        is_fully_marked,
        start,
        is_without_ground,
        is_landscaped,
        shows_demolished,
    } = options;
    let linked = Vec::from_iter(
        linked.iter().map(|own| (&own.import.content_hash, &own.import.path, own.metres_per_unit, own.z_up)),
    );
    let switches = [is_fully_marked, is_without_ground, is_landscaped, shows_demolished];
    format!(
        "{:?}",
        (
            &import.content_hash,
            linked,
            metres_per_unit,
            z_up,
            movable_points,
            movable_elements,
            start,
            scope,
            switches
        )
    )
}

/// Reads and completes a model that is needed only once.
pub fn from_bytes(bytes: &[u8], folder: Option<&Path>, options: &ImportOptions) -> Result<Imported> {
    Import::of_bytes(bytes, folder, options)?.complete(Vec::new(), options)
}

#[cfg(test)]
pub fn from_file(path: &Path, options: &ImportOptions) -> Result<Imported> {
    Import::of_file(path, options)?.complete(Vec::new(), options)
}

fn with_path(error: anyhow::Error, path: &Option<PathBuf>) -> anyhow::Error {
    match path {
        Some(path) => error.context(format!("cannot open {}", path.display())),
        None => error,
    }
}

fn complete(
    mut authored: AuthoredModel,
    linked: Vec<LinkedImport>,
    options: &ImportOptions,
) -> Result<Imported> {
    let ImportOptions {
        metres_per_unit,
        z_up,
        is_fully_marked,
        start,
        is_without_ground,
        is_landscaped,
        shows_demolished,
        ref progress,
        ..
    } = *options;
    let movable_points = &options.movable_points;
    let mut overrides = Overrides {
        metres_per_unit,
        z_up,
        movable_points,
        is_fully_marked,
        start,
        is_without_ground,
        is_landscaped,
        shows_demolished,
    };
    let (mut assumptions, mut linked_files) = (Vec::new(), Vec::new());
    if !linked.is_empty() {
        let units;
        (units, assumptions) = units_alone(&authored, overrides)?;
        (overrides.metres_per_unit, overrides.z_up) = (Some(units.metres_per_unit), Some(units.z_up));
        for linked in linked {
            let (first_node, path) = (authored.nodes.len(), linked.import.path.clone());
            let name = path.as_deref().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
            match link(&mut authored, units, linked, &name).map_err(|error| with_path(error, &path)) {
                Ok(()) => linked_files.push((name.into_owned(), first_node..authored.nodes.len())),
                Err(error) => authored.warnings.push(format!("a further model is left out: {error:#}")),
            }
        }
    }
    for node in &mut authored.nodes {
        if node.element.as_ref().is_some_and(|element| options.movable_elements.contains(&element.id)) {
            node.marks.movable = Some(true);
        }
    }
    let (mut model, spatial) =
        infer::complete(authored, overrides, &|share| progress.advance_to(FILE_READ.lerp(IMPORTED, share)))?;
    model.assumptions.splice(..0, assumptions);
    model.linked_files = linked_files;
    Ok(Imported { model, spatial })
}

/// The units that a model would have if it were opened by itself, and what was assumed to get them.
fn units_alone(authored: &AuthoredModel, overrides: Overrides) -> Result<(Units, Vec<String>)> {
    match overrides.metres_per_unit.or(authored.metres_per_unit).zip(overrides.z_up.or(authored.z_up)) {
        Some((metres_per_unit, z_up)) => Ok((Units { metres_per_unit, z_up }, Vec::new())),
        None => infer::complete(authored.clone(), overrides, &|_| Ok(()))
            .map(|(model, _)| (model.units, model.assumptions)),
    }
}

/// Joins a further model to one that is in these units.
fn link(model: &mut AuthoredModel, units: Units, linked: LinkedImport, name: &str) -> Result<()> {
    let mut other = linked.import.into_authored(Scope::Whole, &Progress::default())?;
    // Pipes say nothing of their size. Two files that state no unit most likely come from one tool.
    let is_alike = model.metres_per_unit.is_none() && other.metres_per_unit.is_none();
    let overrides = Overrides {
        metres_per_unit: linked.metres_per_unit.or(is_alike.then_some(units.metres_per_unit)),
        z_up: linked.z_up.or(other.z_up).or(is_alike.then_some(units.z_up)),
        ..Overrides::default()
    };
    let (other_units, assumptions) = units_alone(&other, overrides)?;
    let mut warnings = std::mem::take(&mut other.warnings);
    warnings.extend(linking::join(model, units, other, other_units)?);
    model
        .warnings
        .extend(assumptions.into_iter().chain(warnings).map(|warning| format!("{name}: {warning}")));
    Ok(())
}
