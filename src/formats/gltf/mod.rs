//! glTF 2.0, as `.glb` or `.gltf`.

mod accessor;
mod document;
mod extensions;
mod images;
mod lamps;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod primitive;

use anyhow::{Result, ensure};
use glam::FloatExt;

use self::document::Document;
use self::meshes::MeshReader;
use self::nodes::FlatScene;
use super::resources::Resources;
use super::{Progress, ReadOptions, limits};
use crate::model::Mesh;
use crate::model::authored::{AuthoredModel, MeshInstance};

/// The `generator` that our own exports name. They are in metres with Y up, whatever their shape suggests.
pub const OUR_EXPORT: &str = "roomwalk export";

/// The progress that has been made as each step begins.
const PARSING: f32 = 0.05;
const READING_MESHES: f32 = 0.1;
const DECODING_IMAGES: f32 = 0.35;

/// Reads the default scene.
pub fn read(bytes: &[u8], resources: Resources, options: &ReadOptions) -> Result<AuthoredModel> {
    let (progress, mut warnings) = (options.progress, Vec::new());
    progress.advance_to(PARSING)?;
    let document = Document::parse(bytes, resources, &mut warnings)?;
    let scene = nodes::flatten(&document)?;
    let (meshes, instances) = read_meshes(&document, &scene, progress)?;
    if instances.is_empty() {
        warnings.push("it holds no triangles".into());
    }
    let mut materials = materials::read(&document.root)?;
    let decode = |index, decoder: &_| images::decode(&document, index, decoder);
    let images = super::images::decode_used(document.root.images.len(), &decode, &mut materials, &mut warnings, &|share| {
        progress.advance_to(DECODING_IMAGES.lerp(Progress::FILE_READ, share))
    })?;
    // glTF says metres and Y up, but too many files are neither for that to count as stated.
    let is_ours = document.root.asset.generator.as_deref() == Some(OUR_EXPORT);
    Ok(AuthoredModel {
        lamps: lamps::read(&document.root, &scene)?,
        nodes: scene.nodes,
        cameras: scene.cameras,
        meshes,
        instances,
        materials,
        images,
        image_files: if options.keeps_image_files { images::files(&document) } else { Vec::new() },
        metres_per_unit: is_ours.then_some(1.0),
        z_up: is_ours.then_some(false),
        has_true_gloss: is_ours,
        warnings,
        ..AuthoredModel::default()
    })
}

/// The meshes that the scene uses, and each use.
fn read_meshes(
    document: &Document,
    scene: &FlatScene,
    progress: &Progress,
) -> Result<(Vec<Mesh>, Vec<MeshInstance>)> {
    let mut reader = MeshReader::default();
    let (mut instances, mut triangles) = (Vec::new(), 0);
    for &(node, source) in &scene.meshes {
        let joints = scene.skins.get(&node).map_or(&[][..], Vec::as_slice);
        for mesh in reader.read(document, source, joints)? {
            triangles += reader.meshes[mesh].triangles.len() as u64;
            instances.push(MeshInstance { node, mesh, material: reader.materials[mesh] });
        }
        ensure!(triangles <= limits::TRIANGLES, "it draws more than {} triangles", limits::TRIANGLES);
        ensure!(instances.len() <= limits::PARTS, "it places more than {} primitives", limits::PARTS);
        progress.advance_to(READING_MESHES.lerp(DECODING_IMAGES, node as f32 / scene.nodes.len() as f32))?;
    }
    Ok((reader.meshes, instances))
}
