//! Bytes to a checked [`Scene`]. The built-in models come this way too.

mod accessor;
mod archive;
mod document;
mod doors;
pub mod fleet;
mod foreign;
mod images;
mod limits;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod objects;
mod primitive;
mod resources;
mod start;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::{Affine3A, DAffine3, DMat3, DVec3};

use self::archive::Archive;
use self::document::Document;
use self::meshes::Meshes;
use self::nodes::Node;
use self::resources::Files;
pub use self::resources::{read_file, without_byte_order_mark};
use crate::math::{bounds_of, union};
use crate::scene::{Activity, Mesh, Part, Placement, Scene, Units};
use crate::space::Space;

/// Further than this from the file's origin, in metres, a model is moved to ours.
const REBASE_BEYOND: f64 = 100.0;

/// What the user says of a file's coordinates.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overrides {
    pub metres_per_unit: Option<f64>,
    pub z_up: Option<bool>,
}

/// A scene, and the structure for asking where its surfaces are.
pub struct Imported {
    pub scene: Scene,
    pub space: Space,
}

pub fn from_file(path: &Path, overrides: Overrides) -> Result<Imported> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let open = || {
        let bytes = read_file(path)?;
        // A name is no proof, so it explains only a file that does not open.
        from_bytes(&bytes, Some(folder), overrides)
            .map_err(|error| foreign::advice(&path.to_string_lossy()).map_or(error, anyhow::Error::msg))
    };
    open().with_context(|| format!("cannot open {}", path.display()))
}

pub fn from_bytes(bytes: &[u8], folder: Option<&Path>, overrides: Overrides) -> Result<Imported> {
    let mut warnings = Vec::new();
    if !Archive::recognises(bytes) {
        return read(bytes, folder.map_or(Files::None, Files::Folder), overrides, warnings);
    }
    let archive = Archive::open(bytes, &mut warnings)?;
    read(&archive.model()?, Files::Archive(&|name| archive.read(name)), overrides, warnings)
}

fn read(bytes: &[u8], files: Files, overrides: Overrides, mut warnings: Vec<String>) -> Result<Imported> {
    let document = Document::parse(bytes, files, &mut warnings)?;
    let units = Units {
        metres_per_unit: overrides.metres_per_unit.unwrap_or(1.0),
        z_up: overrides.z_up.unwrap_or(false),
    };
    let nodes = nodes::flatten(&document, to_scene_coordinates(units))?;

    let mut meshes = Meshes::default();
    let (mut uses, mut triangles) = (Vec::new(), 0);
    for (i, node) in nodes.iter().enumerate() {
        let Some(mesh) = node.mesh else { continue };
        for mesh in meshes.of(&document, mesh, &node.joints)? {
            triangles += meshes.all[mesh].triangles.len() as u64;
            uses.push((i, mesh));
        }
        ensure!(triangles <= limits::TRIANGLES, "it draws more than {} triangles", limits::TRIANGLES);
        ensure!(uses.len() <= limits::PARTS, "it places more than {} primitives", limits::PARTS);
    }
    if uses.is_empty() {
        warnings.push("it holds no triangles".into());
    }
    let meshes: Arc<[Mesh]> = meshes.all.into();
    let origin = choose_origin(&uses, &nodes, &meshes);

    let parts: Vec<Part> = uses
        .iter()
        .map(|&(node, mesh)| {
            let transform = rebased(&nodes[node].transform, origin);
            Part {
                mesh,
                material: meshes[mesh].material,
                transform,
                bounds: bounds_of(meshes[mesh].points(&transform)),
                owner: None,
            }
        })
        .collect();
    let bounds =
        if parts.is_empty() { bounds_of([glam::Vec3::ZERO]) } else { union(parts.iter().map(|p| p.bounds)) };
    let in_range = |part: &Part| part.transform.is_finite() && part.bounds.mins.is_finite();
    let fits = parts.iter().all(in_range) && bounds.extents().max_element() <= limits::EXTENT;
    ensure!(fits, "it is more than {} km across", limits::EXTENT / 1000.0);

    let (materials, images) = materials::read(&document, &mut warnings)?;
    let space = Space::new(meshes.clone(), &parts);
    let (objects, start) = (Vec::new(), Placement::default());
    let mut scene = Scene {
        origin,
        meshes,
        materials,
        images,
        parts,
        objects,
        bounds,
        triangles,
        start,
        units,
        activity: Activity::Walk,
        warnings,
    };
    let node_of_part: Vec<usize> = uses.iter().map(|&(node, _)| node).collect();
    objects::find(&mut scene, &space, &nodes, &node_of_part);
    scene.start = start::choose(&scene, &space);
    Ok(Imported { scene, space })
}

fn to_scene_coordinates(units: Units) -> DAffine3 {
    let upright =
        if units.z_up { DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y) } else { DMat3::IDENTITY };
    DAffine3::from_mat3(upright * units.metres_per_unit)
}

fn choose_origin(uses: &[(usize, usize)], nodes: &[Node], meshes: &[Mesh]) -> DVec3 {
    let centres = uses
        .iter()
        .map(|&(node, mesh)| nodes[node].transform.transform_point3(meshes[mesh].bounds.center().into()));
    let middle = centres.sum::<DVec3>() / uses.len().max(1) as f64;
    if middle.length() > REBASE_BEYOND { middle.round() } else { DVec3::ZERO }
}

fn rebased(transform: &DAffine3, origin: DVec3) -> Affine3A {
    Affine3A::from_mat3_translation(transform.matrix3.as_mat3(), (transform.translation - origin).as_vec3())
}
