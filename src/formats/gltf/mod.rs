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
mod root;

use anyhow::{Result, ensure};
use glam::FloatExt;

use self::document::Document;
use self::meshes::MeshReader;
use self::nodes::FlatScene;
use super::resources::Resources;
use super::{FILE_READ, Progress, limits};
use crate::model::Mesh;
use crate::model::authored::{AuthoredModel, MeshInstance};

/// The `generator` that our own exports name. They are in metres with Y up, whatever their shape suggests.
pub const OUR_EXPORT: &str = "roomwalk export";

/// The progress that has been made as each step begins.
const PARSING: f32 = 0.05;
const READING_MESHES: f32 = 0.1;
const DECODING_IMAGES: f32 = 0.35;

/// Reads the default scene.
pub fn read(bytes: &[u8], resources: Resources, progress: &Progress) -> Result<AuthoredModel> {
    let mut warnings = Vec::new();
    progress.advance_to(PARSING)?;
    let document = Document::parse(bytes, resources, &mut warnings)?;
    let scene = nodes::flatten(&document)?;
    let (meshes, instances) = read_meshes(&document, &scene, progress, &mut warnings)?;
    if instances.is_empty() {
        warnings.push("it holds no triangles".into());
    }
    let mut materials = materials::read(&document.root)?;
    let images = super::images::read_used(
        document.root.images.len(),
        &|index| images::file_of(&document, index),
        &mut materials,
        &mut warnings,
        &|share| progress.advance_to(DECODING_IMAGES.lerp(FILE_READ, share)),
    )?;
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
    warnings: &mut Vec<String>,
) -> Result<(Vec<Mesh>, Vec<MeshInstance>)> {
    const MAX_NAMED: usize = 5;
    let (mut reader, mut damaged) = (MeshReader::default(), Vec::new());
    let (mut instances, mut triangles) = (Vec::new(), 0);
    for &(node, source) in &scene.meshes {
        let joints = scene.skins.get(&node).map_or(&[][..], Vec::as_slice);
        let dropped_before = reader.dropped_triangles;
        for mesh in reader.read(document, source, joints)? {
            triangles += reader.meshes[mesh].triangles.len() as u64;
            instances.push(MeshInstance { node, mesh, material: reader.materials[mesh] });
        }
        damaged.extend((reader.dropped_triangles > dropped_before).then_some(node));
        ensure!(triangles <= limits::TRIANGLES, "it draws more than {} triangles", limits::TRIANGLES);
        ensure!(instances.len() <= limits::PARTS, "it places more than {} primitives", limits::PARTS);
        progress.advance_to(READING_MESHES.lerp(DECODING_IMAGES, node as f32 / scene.nodes.len() as f32))?;
    }
    if !damaged.is_empty() {
        let names = damaged.iter().take(MAX_NAMED).map(|&node| format!("{:?}", scene.nodes[node].name));
        let more = (damaged.len() > MAX_NAMED).then(|| format!("and {} more", damaged.len() - MAX_NAMED));
        warnings.push(format!(
            "{} triangles are left out, for a corner that is not a finite number, in {}",
            reader.dropped_triangles,
            names.chain(more).collect::<Vec<_>>().join(", ")
        ));
    }
    Ok((reader.meshes, instances))
}
