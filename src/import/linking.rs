//! Joins further models of a building, such as other trades', to the first, each at its own coordinates.

use anyhow::{Result, ensure};
use glam::{DAffine3, DVec3};

use crate::formats::limits;
use crate::model::Units;
use crate::model::authored::AuthoredModel;

/// Adds all of `other` to `model`. Its elements go to the model's storeys, and its rooms are kept only where the
/// model has none, since each trade repeats the architect's.
pub fn join(
    model: &mut AuthoredModel,
    units: Units,
    mut other: AuthoredModel,
    other_units: Units,
) -> Result<()> {
    ensure!(
        model.nodes.len() + other.nodes.len() <= limits::NODES,
        "together they have more than {} nodes",
        limits::NODES
    );
    ensure!(
        model.instances.len() + other.instances.len() <= limits::PARTS,
        "together they place more than {} meshes",
        limits::PARTS
    );
    let to_model: DAffine3 = units.to_scene().inverse() * other_units.to_scene();
    let nearest_storey = |storey: usize| {
        let metres = f64::from(other.storeys[storey].elevation) * other_units.metres_per_unit;
        let apart =
            |own: &usize| (f64::from(model.storeys[*own].elevation) * units.metres_per_unit - metres).abs();
        (0..model.storeys.len()).min_by(|a, b| apart(a).total_cmp(&apart(b)))
    };
    let storeys: Vec<_> = (0..other.storeys.len()).map(nearest_storey).collect();
    let (first_node, first_mesh, first_material, first_image) =
        (model.nodes.len(), model.meshes.len(), model.materials.len(), model.images.len());

    for node in &mut other.nodes {
        node.transform = to_model * node.transform;
        node.parent = node.parent.map(|parent| first_node + parent);
        if let Some(element) = &mut node.element {
            element.storey = element.storey.and_then(|storey| storeys[storey]);
        }
    }
    for instance in &mut other.instances {
        instance.node += first_node;
        instance.mesh += first_mesh;
        instance.material += first_material;
    }
    for texture in other.materials.iter_mut().flat_map(|material| material.textures.iter_mut().flatten()) {
        texture.image += first_image;
    }
    for lamp in &mut other.lamps {
        lamp.node += first_node;
        lamp.range = lamp.range.map(|range| range * to_model.transform_vector3(DVec3::X).length() as f32);
    }
    other.cameras.iter_mut().for_each(|camera| camera.node += first_node);
    for room in &mut other.rooms {
        room.node += first_node;
        room.storey = room.storey.and_then(|storey| storeys[storey]);
    }

    model.nodes.append(&mut other.nodes);
    model.meshes.append(&mut other.meshes);
    model.instances.append(&mut other.instances);
    model.materials.append(&mut other.materials);
    model.images.append(&mut other.images);
    model.lamps.append(&mut other.lamps);
    model.cameras.append(&mut other.cameras);
    if model.rooms.is_empty() {
        model.rooms = other.rooms;
    }
    Ok(())
}
