//! Makes one element's shape of each door and window, however the file parts or nests them.

use glam::{Affine3A, DAffine3, Vec2, Vec3, Vec3Swizzles};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rustc_hash::FxHashMap;

use super::pieces::{self, Piece};
use crate::math::{Aabb, BoundingVolume, transform_bounds};
use crate::model::Mesh;
use crate::model::authored::{AuthoredModel, AuthoredNode};

/// A whole that is placed more than this many metres from its parts takes the first one's place.
const MAX_ORIGIN_DISTANCE: f64 = 10.0;
/// The middle of a handle or a jamb lies within this many metres of the box round the leaf or the frame.
const REACH: f32 = 0.12;
const MAX_NEIGHBOURS: usize = 64;

/// The shape of one element that the file calls a door. Lengths are in metres.
struct DoorShape {
    node: usize,
    /// The transform from the first door's frame to axes that have X across this one and Y through it.
    to_own: Affine3A,
    bounds: Aabb,
    /// The shape is large, and closes most of its own outline, as no frame or handle does.
    has_leaf: bool,
}

/// Gives the shapes of a door's or a window's parts to the whole, and those of a door's loose pieces to its leaf.
pub fn gather(authored: &mut AuthoredModel) {
    let mut wholes: Vec<Option<usize>> = Vec::with_capacity(authored.nodes.len());
    for (i, node) in authored.nodes.iter().enumerate() {
        wholes.push(node.parent.and_then(|parent| wholes[parent]).or(is_filling(node).then_some(i)));
    }
    move_shapes(authored, |node| wholes[node].filter(|&whole| whole != node));
    let hosts = hosts_of_loose_pieces(authored);
    move_shapes(authored, |node| hosts.get(&node).copied());
}

pub fn is_filling(node: &AuthoredNode) -> bool {
    node.element.as_ref().is_some_and(|own| own.door.is_some() || own.is_glazed)
}

/// Draws each instance at another node, in the same place. The elements keep the bounds that the file gives them.
fn move_shapes(authored: &mut AuthoredModel, host_of: impl Fn(usize) -> Option<usize>) {
    let AuthoredModel { nodes, instances, meshes, metres_per_unit, .. } = authored;
    let mut has_shape =
        FxHashMap::from_iter(instances.iter().filter_map(|own| Some((host_of(own.node)?, false))));
    for instance in instances.iter() {
        let is_host = has_shape.get_mut(&instance.node).map(|has_shape| *has_shape = true).is_some();
        if let Some(element) =
            nodes[instance.node].element.as_mut().filter(|_| is_host || host_of(instance.node).is_some())
        {
            element.extent.extend(&meshes[instance.mesh].positions);
        }
    }
    for instance in instances {
        let Some(host) = host_of(instance.node) else { continue };
        let own = nodes[instance.node].transform;
        let apart =
            own.translation.distance(nodes[host].transform.translation) * metres_per_unit.unwrap_or(1.0);
        if has_shape.insert(host, true) == Some(false) && apart > MAX_ORIGIN_DISTANCE {
            nodes[host].transform = own;
        }
        let mut piece = Piece { mesh: meshes[instance.mesh].clone(), material: instance.material };
        piece.transform(&(nodes[host].transform.inverse() * own).as_affine3a());
        (instance.node, instance.mesh) = (host, meshes.len());
        meshes.push(piece.mesh);
    }
}

/// Some exporters write a door's frame, leaf and handles as unrelated doors. Gives the node that each belongs with.
fn hosts_of_loose_pieces(authored: &AuthoredModel) -> FxHashMap<usize, usize> {
    let mut doors = shapes_of_doors(authored);
    doors.sort_by_key(|door| (std::cmp::Reverse(door.bounds.extents().length().to_bits()), door.node));
    let places =
        doors.iter().map(|door| transform_bounds(&door.bounds.loosened(REACH), &door.to_own.inverse()));
    let tree = Bvh::from_iter(BvhBuildStrategy::Binned, places.enumerate());
    // Each door joins the first larger one that it lies in, unless both have a leaf.
    let mut groups: Vec<usize> = Vec::with_capacity(doors.len());
    for (i, door) in doors.iter().enumerate() {
        let middle = door.to_own.inverse().transform_point3(door.bounds.center());
        let holds_it = |&larger: &usize| {
            let DoorShape { to_own, bounds, has_leaf, .. } = &doors[larger];
            larger < i
                && !(*has_leaf && door.has_leaf)
                && bounds.loosened(REACH).contains_local_point(to_own.transform_point3(middle))
        };
        let point = Aabb::new(middle, middle);
        let larger =
            tree.intersect_aabb(&point).take(MAX_NEIGHBOURS).map(|own| own as usize).filter(holds_it).min();
        groups.push(larger.map_or(i, |larger| groups[larger]));
    }
    let mut leaves = FxHashMap::default();
    for (door, group) in doors.iter().zip(&groups).filter(|(door, _)| door.has_leaf) {
        leaves.entry(group).or_insert(door.node);
    }
    let hosts = doors
        .iter()
        .zip(&groups)
        .map(|(door, group)| (door.node, leaves.get(group).copied().unwrap_or(doors[*group].node)));
    hosts.filter(|(node, host)| node != host).collect()
}

fn shapes_of_doors(authored: &AuthoredModel) -> Vec<DoorShape> {
    let is_door = |node: usize| authored.nodes[node].element.as_ref().is_some_and(|own| own.door.is_some());
    let mut instances = Vec::from_iter(authored.instances.iter().filter(|own| is_door(own.node)).copied());
    instances.sort_by_key(|instance| instance.node);
    let Some(first) = instances.first().map(|own| authored.nodes[own.node].transform.translation) else {
        return Vec::new();
    };
    let to_metres = DAffine3::from_scale(glam::DVec3::splat(authored.metres_per_unit.unwrap_or(1.0)))
        * DAffine3::from_translation(-first);
    let mut measured = FxHashMap::default();
    let shapes = instances.chunk_by(|a, b| a.node == b.node).map(|instances| {
        let (node, drawn) = (instances[0].node, pieces::drawn_by(instances));
        let &mut (turn, bounds, has_leaf) = measured.entry(drawn).or_insert_with_key(|drawn| {
            measure(Piece {
                mesh: Mesh::joined(drawn.iter().map(|&(mesh, _)| authored.meshes[mesh].clone())),
                material: 0,
            })
        });
        let to_own = turn * (to_metres * authored.nodes[node].transform).as_affine3a().inverse();
        DoorShape { node, to_own, bounds, has_leaf }
    });
    shapes.filter(|shape| shape.to_own.is_finite() && shape.to_own.inverse().is_finite()).collect()
}

/// Gives the turn that makes a shape face along Y, its bounds then, and whether it has a leaf.
fn measure(mut shape: Piece) -> (Affine3A, Aabb, bool) {
    const MIN_LEAF_SIDE: f32 = 0.28;
    const SHARES: [f32; 3] = [0.3, 0.45, 0.7];
    let facing = |through: Vec3| Affine3A::from_rotation_z(through.xy().angle_to(Vec2::Y));
    let largest_face =
        pieces::dominant(shape.area_normals().map(|normal| normal.with_z(0.0))).unwrap_or(Vec3::Y);
    // The largest face of a frame is the side of a jamb.
    let turns = [largest_face, largest_face.cross(Vec3::Z)].map(facing);
    let depth = |turn: &Affine3A| shape.bounds_in(turn).extents().y;
    let turn = if depth(&turns[0]) <= depth(&turns[1]) { turns[0] } else { turns[1] };
    shape.transform(&turn);
    let (bounds, size) = (shape.bounds(), shape.size());
    let points =
        SHARES.into_iter().flat_map(|x| SHARES.map(|z| bounds.mins.xz() + size.xz() * Vec2::new(x, z)));
    // A leaf that is drawn open makes its door deep.
    let is_closed =
        size.y > 2.0 * MIN_LEAF_SIDE || points.filter(|&point| shape.covers(point)).count() > SHARES.len();
    (turn, bounds, is_closed && size.xz().min_element() > MIN_LEAF_SIDE)
}
