//! Groups parts into the things that move: what the file marks, what is named like furniture, what looks
//! like a door, what the user has marked, and what stands like furniture, in that order.

use std::collections::{HashMap, HashSet};

use glam::{Affine3A, Vec3};

use super::classes::Class;
use super::doors::{DoorClues, FoundLeaf};
use super::hierarchy::NodeTraits;
use super::placed_islands::{IslandId, PlacedIslands};
use super::placement::SceneGraph;
use super::split::{self, Claim};
use super::{Overrides, door_nodes, doors, furniture, furniture_pieces, names, touching};
use crate::math::{Pose, affine, bounds_of, rigid_part, union};
use crate::model::{ElementId, Model, Object, ObjectId, ObjectKind, PartId};
use crate::spatial_index::SpatialIndex;

/// Both in metres. A node's origin is its object's, unless it lies further off than this.
const MAX_ORIGIN_DISTANCE: f32 = 100.0;
/// How far from a surface one of the user's movable points may lie.
const MOVABLE_POINT_REACH: f32 = 0.02;
const FURNITURE: ObjectKind = ObjectKind::Movable { floats: false };

/// How the model's objects relate to the file's nodes.
pub struct FoundObjects {
    /// The source of each of the model's objects.
    pub sources: Vec<ObjectSource>,
    /// The object that carries each node.
    pub object_of_node: Vec<Option<ObjectId>>,
}

/// Where in the file an object came from.
#[derive(Clone, Copy)]
pub struct ObjectSource {
    /// The node that it is named after.
    pub node: usize,
    /// The object shares a mesh with other things, so its node's origin says nothing of it.
    pub is_cut_out: bool,
    /// Neither the file nor the user said that it moves.
    pub is_guessed: bool,
}

/// An object that has been found, and has yet to be given parts of its own.
struct PendingObject {
    source: ObjectSource,
    kind: ObjectKind,
    /// Each part that it takes from, and which of that part's islands.
    islands: Vec<(PartId, Vec<usize>)>,
    /// The turn that shuts a leaf that is ajar.
    shutting: Option<Affine3A>,
}

/// Fills in the model's objects, but for their ids. Parts may be split, so `spatial` is out of date afterwards.
pub fn find(
    model: &mut Model,
    spatial: &SpatialIndex,
    graph: &SceneGraph,
    traits: &[NodeTraits],
    overrides: Overrides,
) -> FoundObjects {
    let mut pending = whole_nodes(model, graph, traits);
    pending.extend(among_islands(model, spatial, graph, traits, overrides));
    pending.sort_by_key(|object| object.source.node);

    let sources: Vec<_> = pending.iter().map(|object| object.source).collect();
    let mut named_after = vec![None; traits.len()];
    for (object, source) in sources.iter().enumerate().filter(|(_, source)| !source.is_cut_out) {
        named_after[source.node] = Some(object);
    }
    add_to_model(model, graph, pending);
    let object_of_node =
        (0..traits.len()).map(|node| named_after[traits[node].carrier.unwrap_or(node)]).collect();
    FoundObjects { sources, object_of_node }
}

/// The nodes that are marked, or named as furniture, each with all that is under it.
fn whole_nodes(model: &Model, graph: &SceneGraph, traits: &[NodeTraits]) -> Vec<PendingObject> {
    let mut carried = vec![Vec::new(); traits.len()];
    for (id, part) in model.parts.iter().enumerate() {
        traits[part.node].carrier.inspect(|&carrier| carried[carrier].push(id));
    }
    let objects =
        carried.into_iter().enumerate().filter(|(_, parts)| !parts.is_empty()).map(|(node, parts)| {
            let marks = graph.nodes[node].marks;
            let kind = if marks.door == Some(true) {
                let mut leaf = doors::marked_leaf(model, &parts, origin_of(model, graph, node));
                leaf.motion = marks.leaf_motion.unwrap_or(leaf.motion);
                ObjectKind::Door(leaf)
            } else if marks.overhead == Some(true) {
                ObjectKind::Overhead
            } else {
                ObjectKind::Movable { floats: marks.floats == Some(true) }
            };
            let all_islands =
                |part: PartId| (0..model.meshes[model.parts[part].mesh].islands.len()).collect();
            PendingObject {
                source: ObjectSource { node, is_cut_out: false, is_guessed: !marks.make_it_move() },
                kind,
                islands: parts.into_iter().map(|part| (part, all_islands(part))).collect(),
                shutting: None,
            }
        });
    objects.collect()
}

/// The doors and furniture that are found by shape, or that the user points to, in the rest of the model.
fn among_islands(
    model: &Model,
    spatial: &SpatialIndex,
    graph: &SceneGraph,
    traits: &[NodeTraits],
    overrides: Overrides,
) -> Vec<PendingObject> {
    let points = overrides.movable_points.iter().filter_map(|&point| model.to_local(point).ok());
    let chosen: Vec<_> =
        points.filter_map(|point| spatial.nearest_triangle(point, MOVABLE_POINT_REACH, |_| true)).collect();
    let chosen_nodes: HashSet<_> = chosen.iter().map(|&(part, ..)| model.parts[part].node).collect();
    let is_chosen = |part: PartId| chosen_nodes.contains(&model.parts[part].node);
    let traits_of = |part: PartId| traits[model.parts[part].node];
    let is_guessed_at = |part: PartId| {
        let is_built_in = traits_of(part).class.is_some_and(Class::is_built_in);
        !overrides.is_fully_marked && !is_built_in && !model.parts[part].is_backdrop
    };
    let mut islands = PlacedIslands::new(model, spatial, |part| {
        traits_of(part).carrier.is_none() && (is_guessed_at(part) || is_chosen(part))
    });

    let mut objects = Vec::new();
    let mut may_be_doors = Vec::from_iter(
        (0..model.parts.len()).filter(|&part| is_guessed_at(part) && !traits_of(part).is_no_door),
    );
    for &part in &may_be_doors {
        let (is_named_door, node) = (traits_of(part).class == Some(Class::Door), model.parts[part].node);
        let is_named_sliding = is_named_door && names::says_sliding(&graph.nodes, node);
        let clues = DoorClues { is_named_door, is_named_sliding, origin: origin_of(model, graph, node) };
        for found in doors::take_leaves(&mut islands, part, clues) {
            objects.push(PendingObject::leaf(&islands, found, node));
        }
    }
    may_be_doors.sort_by_key(|&part| model.parts[part].node);
    for parts in may_be_doors.chunk_by(|&a, &b| model.parts[a].node == model.parts[b].node) {
        let all = Vec::from_iter(parts.iter().flat_map(|&part| islands.of_part(part)));
        for found in door_nodes::take_leaves(&mut islands, &all) {
            objects.push(PendingObject::leaf(&islands, found, model.parts[parts[0]].node));
        }
    }
    if !model.is_building && chosen.is_empty() {
        return objects;
    }

    let clusters = touching::clusters(&islands, |island| {
        let part = islands.all[island].part;
        is_chosen(part) || (!traits_of(part).is_fixed && traits_of(part).class != Some(Class::Door))
    });
    for &(part, triangle, _) in &chosen {
        let Some(island) =
            islands.of_triangle(part, triangle).filter(|&island| !islands.all[island].is_taken)
        else {
            continue;
        };
        let members = moving_with(&islands, island, &clusters);
        islands.take(&members);
        let mut object = PendingObject::guessed(&islands, &members, FURNITURE);
        object.source.is_guessed = false;
        objects.push(object);
    }
    let may_be_furniture = |&island: &IslandId| {
        let part = islands.all[island].part;
        model.is_building && !islands.all[island].is_taken && is_guessed_at(part) && !traits_of(part).is_fixed
    };
    let free: Vec<_> =
        clusters.iter().filter(|cluster| cluster.iter().all(may_be_furniture)).map(Vec::as_slice).collect();
    let pieces = furniture_pieces::find(&islands, &free, |island| traits[islands.node_of(island)].assembly);
    objects.extend(pieces.into_iter().map(|piece| {
        PendingObject::guessed(&islands, &piece.members, ObjectKind::Movable { floats: piece.hangs_on_wall })
    }));
    objects
}

fn origin_of(model: &Model, graph: &SceneGraph, node: usize) -> Vec3 {
    graph.transform_in(model, node).translation.into()
}

/// What comes with an island that the user makes movable: its node, or else what touches it, if that is small enough.
fn moving_with(islands: &PlacedIslands, island: IslandId, clusters: &[Vec<IslandId>]) -> Vec<IslandId> {
    let in_node: Vec<_> =
        (0..islands.all.len()).filter(|&other| islands.node_of(other) == islands.node_of(island)).collect();
    let cluster = clusters.iter().find(|cluster| cluster.contains(&island)).cloned();
    let mut choices = std::iter::once(in_node).chain(cluster);
    let members = choices.find(|members| furniture::is_furniture_sized(&islands.bounds(members)));
    members.unwrap_or(vec![island]).into_iter().filter(|&member| !islands.all[member].is_taken).collect()
}

impl PendingObject {
    /// `members` are in order, and it is named after the node of the largest.
    fn guessed(islands: &PlacedIslands, members: &[IslandId], kind: ObjectKind) -> Self {
        let size = |island: &&IslandId| islands.all[**island].bounds.extents().length().to_bits();
        let part_of = |island: IslandId| islands.all[island].part;
        let largest = members.iter().max_by_key(size).map_or(0, |&island| part_of(island));
        let by_part = members.chunk_by(|&a, &b| part_of(a) == part_of(b));
        let taken: Vec<(_, Vec<_>)> = by_part
            .map(|run| {
                (part_of(run[0]), run.iter().map(|&island| islands.all[island].index_in_mesh).collect())
            })
            .collect();
        let is_cut_out = taken.iter().any(|(part, taken)| taken.len() < islands.of_part(*part).len());
        let source = ObjectSource { node: islands.model.parts[largest].node, is_cut_out, is_guessed: true };
        Self { source, kind, islands: taken, shutting: None }
    }

    fn leaf(islands: &PlacedIslands, FoundLeaf { leaf, members, shutting }: FoundLeaf, node: usize) -> Self {
        let object = Self::guessed(islands, &members, ObjectKind::Door(leaf));
        Self { source: ObjectSource { node, ..object.source }, shutting, ..object }
    }
}

fn add_to_model(model: &mut Model, graph: &SceneGraph, mut pending: Vec<PendingObject>) {
    let names = unique(pending.iter().map(|object| &*graph.nodes[object.source.node].name).collect());
    let claims = pending.iter_mut().enumerate().flat_map(|(owner, object)| {
        object.islands.drain(..).map(move |(part, islands)| Claim { part, islands, owner })
    });
    split::apply(model, claims.collect());
    let mut parts_of = vec![Vec::new(); pending.len()];
    for (id, part) in model.parts.iter().enumerate() {
        part.owner.inspect(|&owner| parts_of[owner].push(id));
    }
    for ((PendingObject { source, kind, shutting, .. }, name), parts) in
        pending.into_iter().zip(names).zip(parts_of)
    {
        for (&part, shutting) in parts.iter().zip(shutting.into_iter().cycle()) {
            let part = &mut model.parts[part];
            part.transform = shutting * part.transform;
            part.bounds = bounds_of(model.meshes[part.mesh].points(&part.transform));
        }
        let placed = || parts.iter().map(|&part| &model.parts[part]);
        let placed_bounds = union(placed().map(|part| part.bounds));
        let foot = placed_bounds.center().with_y(placed_bounds.mins.y);
        let authored_pose = Some(rigid_part(&graph.transform_in(model, source.node)))
            .filter(|pose| !source.is_cut_out && pose.translation.distance(foot) <= MAX_ORIGIN_DISTANCE)
            .unwrap_or(Pose::from_translation(foot));
        let to_object = affine(&authored_pose.inverse());
        let bounds = union(
            placed().map(|part| bounds_of(model.meshes[part.mesh].points(&(to_object * part.transform)))),
        );
        model.objects.push(Object {
            id: ElementId::default(),
            name,
            kind,
            is_dynamic: false,
            authored_pose,
            parts,
            bounds,
        });
    }
}

/// Adds " (2)", " (3)" and so on to repeated names, passing over any that the file itself uses.
fn unique(names: Vec<&str>) -> Vec<String> {
    let authored: HashSet<&str> = names.iter().copied().collect();
    let mut last_number = HashMap::new();
    let numbered = names.iter().map(|&name| {
        let number = last_number.entry(name).or_insert(0);
        loop {
            *number += 1;
            let candidate = format!("{name} ({number})");
            if *number == 1 {
                return name.to_owned();
            } else if !authored.contains(candidate.as_str()) {
                return candidate;
            }
        }
    });
    numbered.collect()
}
