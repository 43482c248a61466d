//! Groups parts into the things that move: what the file marks, what is named like furniture, what looks
//! like a door, what the user has marked, and what stands like furniture, in that order.

use std::collections::{HashMap, HashSet};

use glam::Vec3;

use super::bits::{BitId, Bits};
use super::names::Meaning;
use super::nodes::Node;
use super::split::{self, Claim};
use super::{ImportOptions, doors, furniture, rebased};
use crate::math::{Aabb, BoundingVolume, Pose, affine, bounds_of, rigid_part, union};
use crate::model::{Model, Object, ObjectId, ObjectKind, PartId};
use crate::spatial_index::SpatialIndex;

/// In metres. Anything larger with such a name is a group or a whole room.
const LARGEST_FURNITURE: f32 = 3.5;
/// A node's origin is its object's, unless it lies further off than this.
const FURTHEST_ORIGIN: f32 = 100.0;
/// How far from a surface a user's mark may lie, in metres.
const MARK_REACH: f32 = 0.02;
const LOOSE: ObjectKind = ObjectKind::Movable { floats: false };

struct Found {
    node: usize,
    kind: ObjectKind,
    /// Each part, and which of its pieces.
    claims: Vec<(PartId, Vec<usize>)>,
    /// It shares its node with other things, whose origin says nothing of it.
    is_cut_out: bool,
}

/// What a node has from those above it, and itself.
#[derive(Clone, Copy, Default)]
struct Inherited {
    /// The node that moves it.
    carrier: Option<usize>,
    is_fixed: bool,
    is_no_door: bool,
    meaning: Option<Meaning>,
}

/// Returns the object that carries each node. Parts may be split, so `space` is out of date afterwards.
pub fn find(
    scene: &mut Model,
    space: &SpatialIndex,
    nodes: &[Node],
    options: &ImportOptions,
) -> Vec<Option<ObjectId>> {
    let inherited = inherit(scene, nodes, options);
    let origin_of = |node: usize| Vec3::from(rebased(&nodes[node].transform, scene.origin).translation);
    let mut carried = vec![Vec::new(); nodes.len()];
    for (id, part) in scene.parts.iter().enumerate() {
        inherited[part.node].carrier.inspect(|&carrier| carried[carrier].push(id));
    }
    let whole =
        carried.into_iter().enumerate().filter(|(_, parts)| !parts.is_empty()).map(|(node, parts)| {
            let marks = nodes[node].marks;
            let kind = match marks.door {
                Some(true) => ObjectKind::Door(doors::marked(scene, &parts, origin_of(node))),
                _ if marks.overhead == Some(true) => ObjectKind::Overhead,
                _ => ObjectKind::Movable { floats: marks.floats == Some(true) },
            };
            let pieces = |part: PartId| (0..scene.meshes[scene.parts[part].mesh].islands.len()).collect();
            Found {
                node,
                kind,
                claims: parts.into_iter().map(|part| (part, pieces(part))).collect(),
                is_cut_out: false,
            }
        });
    let mut found: Vec<_> = whole.collect();

    let marks = options.movable_points.iter().filter_map(|&mark| scene.to_local(mark).ok());
    let marks: Vec<_> = marks.filter_map(|mark| space.nearest_triangle(mark, MARK_REACH, |_| true)).collect();
    let of = |part: PartId| inherited[scene.parts[part].node];
    let is_guessed_at = |part: PartId| {
        let is_built = matches!(of(part).meaning, Some(Meaning::Building | Meaning::Fitting));
        !options.is_fully_marked && !is_built && !scene.parts[part].is_backdrop
    };
    let marked_nodes: Vec<_> = marks.iter().map(|&(part, ..)| scene.parts[part].node).collect();
    let is_marked = |part: PartId| marked_nodes.contains(&scene.parts[part].node);
    let mut bits = Bits::new(scene, space, |part| {
        of(part).carrier.is_none() && (is_guessed_at(part) || is_marked(part))
    });

    for part in (0..scene.parts.len()).filter(|&part| is_guessed_at(part) && !of(part).is_no_door) {
        let (is_named, node) = (of(part).meaning == Some(Meaning::Door), scene.parts[part].node);
        for (leaf, members) in doors::take(&mut bits, part, is_named, origin_of(node)) {
            found.push(Found { node, ..Found::of(&bits, &members, ObjectKind::Door(leaf)) });
        }
    }
    if scene.is_building || !marks.is_empty() {
        let may_join = |bit: BitId| {
            let part = bits.all[bit].part;
            is_marked(part) || (!of(part).is_fixed && of(part).meaning != Some(Meaning::Door))
        };
        let clusters = furniture::clusters(&bits, may_join);
        for bit in marks
            .iter()
            .filter_map(|&(part, triangle, _)| bits.of_triangle(part, triangle))
            .collect::<Vec<_>>()
        {
            let members = marked(&bits, bit, &clusters);
            if !bits.all[bit].is_taken {
                bits.take(&members);
                found.push(Found::of(&bits, &members, LOOSE));
            }
        }
        let is_open = |&bit: &BitId| {
            let part = bits.all[bit].part;
            scene.is_building && !bits.all[bit].is_taken && is_guessed_at(part) && !of(part).is_fixed
        };
        let standing = clusters.iter().filter(|c| c.iter().all(is_open) && furniture::stands_free(&bits, c));
        found.extend(standing.map(|cluster| Found::of(&bits, cluster, LOOSE)));
    }

    found.sort_by_key(|found| found.node);
    let mut object_of = vec![None; nodes.len()];
    for (object, found) in found.iter().enumerate().filter(|(_, found)| !found.is_cut_out) {
        object_of[found.node] = Some(object);
    }
    add(scene, nodes, found);
    (0..nodes.len()).map(|node| object_of[inherited[node].carrier.unwrap_or(node)]).collect()
}

fn inherit(scene: &Model, nodes: &[Node], options: &ImportOptions) -> Vec<Inherited> {
    let mut extents = vec![Aabb::new_invalid(); nodes.len()];
    scene.parts.iter().for_each(|part| extents[part.node].merge(&part.bounds));
    for (i, node) in nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            extents[parent] = union([extents[parent], extents[i]]);
        }
    }
    let mut all: Vec<Inherited> = Vec::new();
    for (i, node) in nodes.iter().enumerate() {
        let (above, marks) = (node.parent.map(|parent| all[parent]).unwrap_or_default(), node.marks);
        let is_small = extents[i].extents().max_element() <= LARGEST_FURNITURE;
        let is_fixed = above.is_fixed || marks.movable == Some(false);
        let is_marked = [marks.door, marks.overhead, marks.movable.or(marks.floats)].contains(&Some(true));
        let is_named = node.meaning == Some(Meaning::Furniture) && is_small && !options.is_fully_marked;
        // A group called "Ground floor" holds more than floors, so only a small one passes its name down.
        let passed_down = node.parent.filter(|&parent| {
            nodes[parent].has_one_child || extents[parent].extents().max_element() <= LARGEST_FURNITURE
        });
        all.push(Inherited {
            carrier: (is_marked || (is_named && above.carrier.is_none() && !is_fixed))
                .then_some(i)
                .or(above.carrier),
            is_fixed,
            is_no_door: above.is_no_door || marks.door == Some(false),
            meaning: match passed_down.and(above.meaning) {
                inherited @ Some(Meaning::Fitting | Meaning::Door) => inherited,
                inherited => node.meaning.or(inherited),
            },
        });
    }
    all
}

/// What comes with a piece that the user marks: its node, or else what touches it, if that is small enough.
fn marked(bits: &Bits, bit: BitId, clusters: &[Vec<BitId>]) -> Vec<BitId> {
    let node_of = |bit: BitId| bits.scene.parts[bits.all[bit].part].node;
    let is_free = |&other: &BitId| !bits.all[other].is_taken;
    let in_node: Vec<_> = (0..bits.all.len()).filter(|&other| node_of(other) == node_of(bit)).collect();
    let cluster = clusters.iter().find(|cluster| cluster.contains(&bit)).cloned();
    let choices = [Some(in_node), cluster].into_iter().flatten();
    let mut fitting = choices.filter(|members| furniture::is_furniture_sized(&bits.bounds(members)));
    fitting.next().unwrap_or(vec![bit]).into_iter().filter(is_free).collect()
}

impl Found {
    /// `members` are in order, and it is named after the node of the largest.
    fn of(bits: &Bits, members: &[BitId], kind: ObjectKind) -> Self {
        let size = |bit: &&BitId| bits.all[**bit].bounds.extents().length().to_bits();
        let largest = members.iter().max_by_key(size).map_or(0, |&bit| bits.all[bit].part);
        let runs = members.chunk_by(|&a, &b| bits.all[a].part == bits.all[b].part);
        let claims: Vec<(_, Vec<_>)> = runs
            .map(|run| (bits.all[run[0]].part, run.iter().map(|&bit| bits.all[bit].piece).collect()))
            .collect();
        let is_cut_out = claims.iter().any(|(part, pieces)| pieces.len() < bits.of_part(*part).len());
        Self { node: bits.scene.parts[largest].node, kind, claims, is_cut_out }
    }
}

fn add(scene: &mut Model, nodes: &[Node], found: Vec<Found>) {
    let names = unique(found.iter().map(|found| &*nodes[found.node].name).collect());
    let claims = found.iter().enumerate().flat_map(|(owner, found)| {
        found.claims.iter().map(move |(part, pieces)| Claim { part: *part, pieces: pieces.clone(), owner })
    });
    split::apply(scene, claims.collect());
    let mut parts = vec![Vec::new(); found.len()];
    for (id, part) in scene.parts.iter().enumerate() {
        part.owner.inspect(|&owner| parts[owner].push(id));
    }
    for ((found, name), parts) in found.into_iter().zip(names).zip(parts) {
        let placed = || parts.iter().map(|&part| &scene.parts[part]);
        let around = union(placed().map(|part| part.bounds));
        let foot = around.center().with_y(around.mins.y);
        let home = Some(rigid_part(&rebased(&nodes[found.node].transform, scene.origin)))
            .filter(|home| !found.is_cut_out && home.translation.distance(foot) <= FURTHEST_ORIGIN)
            .unwrap_or(Pose::from_translation(foot));
        let to_object = affine(&home.inverse());
        let bounds = union(
            placed().map(|part| bounds_of(scene.meshes[part.mesh].points(&(to_object * part.transform)))),
        );
        scene.elements.push(crate::model::Element {
            id: name.as_str().into(),
            name: name.as_str().into(),
            class: "Element".into(),
            storey: None,
            role: match found.kind {
                ObjectKind::Movable { .. } => crate::model::Role::Movable,
                ObjectKind::Door(_) => crate::model::Role::Door,
                ObjectKind::Overhead => crate::model::Role::Fixed,
            },
            bounds: Some(around),
            properties: Default::default(),
        });
        scene.objects.push(Object {
            id: name.as_str().into(),
            name,
            kind: found.kind,
            is_dynamic: false,
            authored_pose: home,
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
