//! Joins further models of a building, such as other trades', to the first, each at its own coordinates or where the
//! files' map conversions put it.

use anyhow::{Result, ensure};
use glam::{DAffine3, DVec3};

use crate::formats::limits;
use crate::model::Units;
use crate::model::authored::AuthoredModel;

/// A further model that is more than this many metres from the building is in the wrong place, or is another building.
const MAX_GAP: f64 = 10.0;
/// Two map conversions are believed if they leave the models within this many metres, as on one site.
const MAX_GAP_ON_MAP: f64 = 2000.0;

/// Adds all of `other` to `model`. Its elements go to the model's storeys, and its rooms are kept only where the
/// model has none, since each trade repeats the architect's. Returns a warning if it lands far from the building.
pub fn join(
    model: &mut AuthoredModel,
    units: Units,
    mut other: AuthoredModel,
    other_units: Units,
) -> Result<Option<String>> {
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
    let (alignment, gap) = alignment(model, units, &other, other_units);
    let to_model: DAffine3 = units.to_scene().inverse() * alignment * other_units.to_scene();
    let nearest_storey = |storey: usize| {
        let metres = f64::from(other.storeys[storey].elevation) * other_units.metres_per_unit
            + alignment.translation.y;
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
    let distance = if gap < 1000.0 { format!("{gap:.0} m") } else { format!("{:.0} km", gap / 1000.0) };
    Ok((gap > MAX_GAP).then(|| {
        format!(
            "it lies {distance} from the building. Export both with one origin, or with their map conversions"
        )
    }))
}

/// The transform from the other model's scene coordinates to the first's, and the gap that it leaves between them.
/// A file with no map conversion may share the other's origin, or be in map coordinates itself.
fn alignment(
    model: &AuthoredModel,
    units: Units,
    other: &AuthoredModel,
    other_units: Units,
) -> (DAffine3, f64) {
    let building = bounds_in(model, &units.to_scene());
    let with_gap = |alignment: DAffine3| {
        let both = building.zip(bounds_in(other, &(alignment * other_units.to_scene())));
        let gap = both.map(|([low, high], [min, max])| (min - high).max(low - max).max(DVec3::ZERO).length());
        (alignment, gap.unwrap_or(0.0))
    };
    let from_map = model.to_map.map(|to_map| to_map.inverse());
    let by_both = from_map.zip(other.to_map).map(|(from_map, to_map)| with_gap(from_map * to_map));
    by_both.filter(|&(_, gap)| gap < MAX_GAP_ON_MAP).unwrap_or_else(|| {
        let others = from_map.into_iter().chain(other.to_map).map(with_gap).chain(by_both);
        others.fold(
            with_gap(DAffine3::IDENTITY),
            |best, own| if best.1 > MAX_GAP && own.1 < best.1 { own } else { best },
        )
    })
}

/// The least and greatest corners of a model, less the few strays that a survey marker at its origin would be.
fn bounds_in(model: &AuthoredModel, transform: &DAffine3) -> Option<[DVec3; 2]> {
    const ONE_IN: usize = 50;
    let corners = model.instances.iter().flat_map(|instance| {
        let (to_scene, bounds) =
            (*transform * model.nodes[instance.node].transform, model.meshes[instance.mesh].bounds);
        [bounds.mins, bounds.maxs].map(|corner| to_scene.transform_point3(corner.into()))
    });
    let mut corners = Vec::from_iter(corners);
    let (last, strays) = (corners.len().checked_sub(1)?, corners.len() / ONE_IN);
    Some([strays, last - strays].map(|rank| {
        DVec3::from(
            [0, 1, 2]
                .map(|axis| corners.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis]),
        )
    }))
}
