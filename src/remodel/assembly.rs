//! Puts a workshop's pieces together again, as a model.

use std::sync::Arc;

use bytemuck::cast_slice;
use glam::{Affine3A, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use super::workshop::{Piece, Shape, Workshop};
use crate::math::{Aabb, BoundingVolume, affine, bounds_of, rigid_part, transform_bounds, union};
use crate::model::prepared::PreparedModel;
use crate::model::{Lamp, Mesh, Model, Part, PartId, Storey};

/// What has become of a part.
enum Fate {
    Moved(Vec3),
    Reshaped(Mesh, Affine3A),
    Gone,
}

/// Each mesh that comes out as it is in `earlier` is shared with that.
pub fn finish(shop: Workshop, earlier: Option<&Model>) -> Model {
    let authored = shop.authored;
    let fates = Vec::from_iter(
        shop.pieces.iter().filter_map(|(&part, pieces)| Some((part, fate_of(&shop, part, pieces)?))),
    );
    let Workshop { mut parts, elements, objects, materials, lamps, rooms, new_storeys, mut removed, .. } =
        shop;
    let touched = FxHashSet::from_iter(fates.iter().map(|&(part, _)| parts[part].element));
    // Only what was taken apart has had its bounds loosened.
    parts.iter_mut().zip(&authored.parts).for_each(|(part, own)| part.bounds = own.bounds);
    let mut model = Model {
        elements,
        objects,
        materials,
        lamps,
        rooms,
        prepared: Default::default(),
        ..authored.clone()
    };

    let (mut gone, mut reshaped) = (FxHashSet::default(), Vec::new());
    for (id, fate) in fates {
        match fate {
            Fate::Moved(offset) => {
                let (part, motion) = (&mut parts[id], Affine3A::from_translation(offset));
                (part.transform, part.bounds) =
                    (motion * part.transform, transform_bounds(&part.bounds, &motion));
            }
            Fate::Reshaped(mesh, transform) => {
                (parts[id].transform, parts[id].bounds) = (transform, bounds_of(mesh.points(&transform)));
                reshaped.push((id, mesh));
            }
            Fate::Gone => _ = gone.insert(id),
        }
    }
    let known = add_meshes(&mut model, &mut parts, reshaped, earlier);
    model.parts = Vec::from_iter((0..).zip(parts).filter(|(id, _)| !gone.contains(id)).map(|(_, part)| part));
    add_storeys(&mut model, new_storeys);
    let emptied = measure_elements(&mut model, authored, &touched);
    removed.extend(emptied);
    renumber(&mut model, authored.elements.len(), &touched, &removed);
    model.triangles = model.parts.iter().map(|part| model.meshes[part.mesh].triangles.len() as u64).sum();
    if let Some(prepared) = authored.prepared.get() {
        let of_earlier = earlier.and_then(|earlier| earlier.prepared.get());
        let shared =
            of_earlier.into_iter().flat_map(|own| known.iter().map(|&mesh| own.meshes[mesh].clone()));
        let meshes = Vec::from_iter(prepared.meshes.iter().cloned().chain(shared));
        model.prepared.get_or_init(|| PreparedModel::new(&model, &meshes).into());
    }
    model
}

/// Gives `None` for a part that is as authored.
fn fate_of(shop: &Workshop, part: PartId, pieces: &[Piece]) -> Option<Fate> {
    let offset_of =
        |piece: &Piece| if let Shape::Authored { offset, .. } = piece.shape { Some(offset) } else { None };
    if let Some(offset) = pieces
        .first()
        .and_then(offset_of)
        .filter(|&first| pieces.iter().all(|own| offset_of(own) == Some(first)))
    {
        return (offset != Vec3::ZERO).then_some(Fate::Moved(offset));
    }
    // The part keeps its own axes, since a pattern follows those.
    let transform = affine(&rigid_part(&shop.parts[part].transform));
    let meshes = pieces.iter().filter_map(|piece| shop.mesh_of(part, piece));
    let mesh = Mesh::joined(meshes.map(|mesh| mesh.transformed(&transform.inverse())));
    Some(if mesh.triangles.is_empty() { Fate::Gone } else { Fate::Reshaped(mesh, transform) })
}

/// The meshes that `earlier` has too come first. Returns their indices in that.
fn add_meshes(
    model: &mut Model,
    parts: &mut [Part],
    new: Vec<(PartId, Mesh)>,
    earlier: Option<&Model>,
) -> Vec<usize> {
    let hash = |mesh: &Mesh, material: &str| {
        let mut hash = Xxh3::new();
        let all = [
            cast_slice(&mesh.positions),
            cast_slice(&mesh.attributes),
            cast_slice(&mesh.triangles),
            material.as_bytes(),
        ];
        all.into_iter().for_each(|bytes| hash.update(bytes));
        hash.digest128()
    };
    let old_parts = earlier.into_iter().flat_map(|earlier| {
        let own = earlier.parts.iter().filter(|part| part.mesh >= model.meshes.len());
        own.map(|part| (hash(&earlier.meshes[part.mesh], &earlier.materials[part.material].name), part.mesh))
    });
    let old = FxHashMap::from_iter(old_parts);
    let with_twin = |(part, mesh): (PartId, Mesh)| {
        (old.get(&hash(&mesh, &model.materials[parts[part].material].name)).copied(), part, mesh)
    };
    let mut new = Vec::from_iter(new.into_iter().map(with_twin));
    new.sort_by_key(|(twin, ..)| twin.is_none());
    let known = Vec::from_iter(new.iter().filter_map(|&(twin, ..)| twin));
    for (twin, part, mesh) in new {
        parts[part].mesh = model.meshes.len();
        model.meshes.push(
            twin.zip(earlier).map_or_else(|| Arc::new(mesh), |(twin, earlier)| earlier.meshes[twin].clone()),
        );
    }
    known
}

fn add_storeys(model: &mut Model, new: Vec<Storey>) {
    for storey in new {
        let place_in = |storeys: &[Storey]| storeys.partition_point(|own| own.elevation < storey.elevation);
        let (found, stated) = (place_in(&model.storeys), place_in(&model.stated_storeys));
        let of_elements = model.elements.iter_mut().map(|own| [&mut own.storey, &mut own.stated_storey]);
        for indices in
            of_elements.chain(model.rooms.iter_mut().map(|own| [&mut own.storey, &mut own.stated_storey]))
        {
            for (index, place) in indices.into_iter().zip([found, stated]) {
                *index = index.map(|own| own + usize::from(own >= place));
            }
        }
        if !model.stated_storeys.is_empty() {
            model.stated_storeys.insert(stated, storey.clone());
        }
        model.storeys.insert(found, storey);
    }
    for room in 0..model.rooms.len() {
        model.rooms[room].storey =
            model.rooms[room].storey.or(Some(model.storey_at(model.rooms[room].bounds().mins.y)));
    }
}

/// Gives each touched element its new bounds, and the model its own. Returns the elements of which nothing is left.
fn measure_elements(model: &mut Model, authored: &Model, touched: &FxHashSet<usize>) -> Vec<usize> {
    let mut bounds = FxHashMap::<usize, Aabb>::default();
    for part in model.parts.iter().filter(|part| touched.contains(&part.element)) {
        bounds.entry(part.element).or_insert(part.bounds).merge(&part.bounds);
    }
    for (&element, &own) in &bounds {
        // A floor lies under its storey, a ceiling over it, and a roof over that.
        let storey = model.storey_at(own.mins.y.max(own.maxs.y - 0.3).min(own.mins.y + 0.3));
        let element = &mut model.elements[element];
        (element.bounds, element.storey) = (Some(own), element.storey.or(Some(storey)));
    }
    let is_ground =
        |element: usize| authored.elements.get(element).is_some_and(|own| own.class.contains("Site"));
    let built = union(bounds.iter().filter(|&(&element, _)| !is_ground(element)).map(|(_, own)| *own));
    if built.mins.cmple(built.maxs).all() {
        let is_first = authored.rooms.is_empty() && (0..authored.elements.len()).all(is_ground);
        for own in [&mut model.building_bounds, &mut model.rooms_bounds] {
            *own = if is_first { built } else { own.merged(&built) };
        }
        model.bounds.merge(&built);
    }
    touched.iter().copied().filter(|element| !bounds.contains_key(element)).collect()
}

/// Drops the elements that are removed and the objects that have no parts left, and gives new elements their nodes.
fn renumber(model: &mut Model, first_new: usize, touched: &FxHashSet<usize>, removed: &FxHashSet<usize>) {
    let Model { parts, elements, objects, lamps, meshes, node_names, .. } = model;
    let first_node = node_names.len();
    node_names.extend(elements[first_new..].iter().map(|element| element.name.clone()));
    objects.iter_mut().for_each(|object| object.parts.clear());
    for (id, part) in parts.iter_mut().enumerate() {
        part.node = part.element.checked_sub(first_new).map_or(part.node, |new| first_node + new);
        part.owner.into_iter().for_each(|owner| objects[owner].parts.push(id));
    }
    for object in
        objects.iter_mut().filter(|own| own.parts.iter().any(|&part| touched.contains(&parts[part].element)))
    {
        let to_own = affine(&object.authored_pose.inverse());
        let placed = object.parts.iter().map(|&part| &parts[part]);
        object.bounds =
            union(placed.map(|part| bounds_of(meshes[part.mesh].points(&(to_own * part.transform)))));
    }
    let new_objects = keep(objects, |_, object| !object.parts.is_empty());
    let new_elements = keep(elements, |element, _| !removed.contains(&element));
    for part in parts {
        (part.owner, part.element) =
            (part.owner.and_then(|own| new_objects[own]), new_elements[part.element].unwrap_or(0));
    }
    lamps.retain_mut(|Lamp { owner, .. }| {
        owner.is_none_or(|own| new_objects[own].inspect(|&new| *owner = Some(new)).is_some())
    });
}

/// Keeps some of a list, and returns each old item's new index.
fn keep<T>(list: &mut Vec<T>, is_kept: impl Fn(usize, &T) -> bool) -> Vec<Option<usize>> {
    let (mut indices, mut count) = (Vec::new(), 0);
    list.retain(|item| {
        let stays = is_kept(indices.len(), item);
        indices.push(stays.then_some(count));
        count += usize::from(stays);
        stays
    });
    indices
}
