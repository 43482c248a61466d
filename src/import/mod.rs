//! Bytes to a checked [`Model`]. The built-in models come this way too.

mod accessor;
mod archive;
mod backdrop;
mod bits;
mod document;
mod doors;
mod evidence;
pub mod fleet;
mod foreign;
mod furniture;
mod gloss;
mod images;
mod lamps;
mod limits;
mod materials;
mod meshes;
mod meshopt;
mod names;
mod nodes;
mod objects;
mod pieces;
mod primitive;
mod progress;
mod resources;
mod split;
mod start;
mod storeys;
#[cfg(test)]
mod tests;
mod understand;
mod units;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, DAffine3, DVec3};

use self::archive::Archive;
use self::document::Document;
use self::meshes::Meshes;
pub use self::progress::Progress;
use self::resources::{Files, Folder};
pub use self::resources::{read_file, without_byte_order_mark};
use self::understand::Use;
use crate::math::rigid_part;
use crate::model::{AuthoredCamera, Model};
use crate::spatial_index::SpatialIndex;

/// How our own exports sign themselves. They are in metres with Y up, whatever their shape suggests.
pub const OUR_EXPORT: &str = "roomwalk export";

/// What is known of a file before it is read.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    pub metres_per_unit: Option<f64>,
    pub z_up: Option<bool>,
    /// Points, in scene coordinates, on pieces of the building that the user has made movable.
    pub movable_points: Vec<DVec3>,
    /// Where else than under its own folder a model may have its files.
    pub allowed_folders: Vec<PathBuf>,
    /// It is in metres, and marks all that moves, so nothing is guessed.
    pub is_fully_marked: bool,
    /// Where a visit to a fully marked model begins. Without one it is furniture, and has no storeys.
    pub start: Option<crate::model::Standpoint>,
    /// For an export, which can then pass textures on as they are.
    pub keeps_image_files: bool,
    pub progress: Progress,
}

/// A scene, and the structure for asking where its surfaces are.
pub struct Imported {
    pub model: Model,
    pub spatial: SpatialIndex,
    /// Those that it was read from.
    pub files: Vec<PathBuf>,
}

impl Imported {
    /// Nothing but sky.
    pub fn empty() -> Self {
        Self { model: Model::empty(), spatial: SpatialIndex::default(), files: Vec::new() }
    }
}

impl ImportOptions {
    pub fn fully_marked() -> Self {
        Self { is_fully_marked: true, ..Self::default() }
    }
}

/// By its ending.
pub fn is_model(path: &Path) -> bool {
    path.extension()
        .is_some_and(|ending| ["glb", "gltf", "zip"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

pub fn from_file(path: &Path, options: &ImportOptions) -> Result<Imported> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let open = || {
        let bytes = read_file(path)?;
        // A name is no proof, so it explains only a file that does not open.
        from_bytes(&bytes, Some(folder), options)
            .map_err(|error| foreign::advice(&path.to_string_lossy()).map_or(error, anyhow::Error::msg))
    };
    let mut imported = open().with_context(|| format!("cannot open {}", path.display()))?;
    imported.files.push(path.to_owned());
    Ok(imported)
}

pub fn from_bytes(bytes: &[u8], folder: Option<&Path>, options: &ImportOptions) -> Result<Imported> {
    let mut warnings = Vec::new();
    if Archive::recognises(bytes) {
        let archive = Archive::open(bytes, &mut warnings)?;
        return read(&archive.model()?, Files::Archive(&|name| archive.read(name)), options, warnings);
    }
    let folder = folder.map(|folder| Folder::new(folder, &options.allowed_folders));
    let imported = read(bytes, folder.as_ref().map_or(Files::None, Files::Folder), options, warnings)?;
    Ok(Imported { files: folder.map(Folder::into_files_read).unwrap_or_default(), ..imported })
}

fn read(bytes: &[u8], files: Files, options: &ImportOptions, mut warnings: Vec<String>) -> Result<Imported> {
    let progress = &options.progress;
    progress.advance_to(0.05)?;
    let document = Document::parse(bytes, files, &mut warnings)?;
    let mut nodes = nodes::flatten(&document)?;
    let is_ours = document.root.asset.generator.as_deref() == Some(OUR_EXPORT);
    let options = &ImportOptions {
        metres_per_unit: options.metres_per_unit.or(is_ours.then_some(1.0)),
        z_up: options.z_up.or(is_ours.then_some(false)),
        ..options.clone()
    };

    let mut meshes = Meshes::default();
    let (mut uses, mut triangles) = (Vec::new(), 0);
    for (i, node) in nodes.iter().enumerate() {
        let Some(mesh) = node.mesh else { continue };
        for mesh in meshes.of(&document, mesh, &node.joints)? {
            triangles += meshes.all[mesh].0.triangles.len() as u64;
            uses.push(Use { node: i, mesh, shift: meshes.all[mesh].1.into() });
        }
        ensure!(triangles <= limits::TRIANGLES, "it draws more than {} triangles", limits::TRIANGLES);
        ensure!(uses.len() <= limits::PARTS, "it places more than {} primitives", limits::PARTS);
        progress.advance_to(0.1 + 0.2 * i as f32 / nodes.len() as f32)?;
    }
    if uses.is_empty() {
        warnings.push("it holds no triangles".into());
    }
    let meshes = meshes.finish();
    let (materials, images) =
        materials::read(&document, &mut warnings, &|done| progress.advance_to(0.35 + 0.3 * done))?;

    let mut scene = Model { meshes, materials, images, triangles, warnings, ..Model::empty() };
    if options.keeps_image_files {
        scene.image_files = document.root.images.iter().map(|image| images::file(&document, image)).collect();
    }
    scene.node_names = nodes.iter().map(|node| node.name.clone()).collect();
    understand::place(&mut scene, &mut nodes, &uses, options)?;
    progress.advance_to(0.75)?;
    let mut space = SpatialIndex::new(&scene);
    let owners = objects::find(&mut scene, &space, &nodes, options);
    space.sync_with(&scene);
    progress.advance_to(0.85)?;
    scene.lamps = lamps::read(&document, &scene, &nodes, &owners)?;
    let cameras = nodes.iter().filter_map(|node| {
        let name = node.camera.as_deref()?.to_owned();
        let pose = rigid_part(&rebased(&node.transform, scene.origin));
        scene.to_local(node.transform.translation).is_ok().then_some(AuthoredCamera { name, pose })
    });
    scene.cameras = cameras.filter(|camera| camera.pose.is_finite()).collect();
    if !options.is_fully_marked {
        scene.start = start::choose(&scene, &space);
        scene.start_pitch = start::pitch(&scene, &space);
    }
    scene.start = options.start.unwrap_or(scene.start);
    if !options.is_fully_marked || options.start.is_some() {
        storeys::find(&mut scene, &space);
    }
    if scene.is_building && !is_ours {
        gloss::make_walls_matt(&mut scene, &space);
    }
    Ok(Imported { model: scene, spatial: space, files: Vec::new() })
}

fn rebased(transform: &DAffine3, origin: DVec3) -> Affine3A {
    Affine3A::from_mat3_translation(transform.matrix3.as_mat3(), (transform.translation - origin).as_vec3())
}
