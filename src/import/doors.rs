//! Finds door leaves by shape and place, since exports rarely call them doors.

use std::ops::RangeInclusive;

use glam::{Affine3A, Vec3};

use super::bits::{BitId, Bits, Slab};
use crate::math::{Aabb, BoundingVolume, bounds_of, transform_bounds, union};
use crate::model::{AlphaMode, DoorLeaf, Island, Mesh, Model, PartId};

/// In metres.
struct Rules {
    width: RangeInclusive<f32>,
    height: RangeInclusive<f32>,
    thickest: f32,
    /// The most that may lie between a leaf and its jambs, lintel or floor.
    gap: f32,
    /// A leaf with something nearer than this before or behind it is a panel or a wardrobe's.
    passage: f32,
}

const DEEPEST_FRAME: f32 = 0.7;
const BY_SHAPE: Rules =
    Rules { width: 0.55..=1.4, height: 1.75..=2.6, thickest: 0.1, gap: 0.12, passage: 0.62 };
const BY_NAME: Rules =
    Rules { width: 0.4..=2.6, height: 1.6..=3.6, thickest: 0.16, gap: 0.25, passage: 0.25 };

/// The leaf of a node that the file marks as a door, hinged at the node's origin.
pub fn marked(scene: &Model, parts: &[PartId], origin: Vec3) -> DoorLeaf {
    let triangles = parts.iter().map(|&part| &scene.parts[part]).flat_map(|part| {
        let mesh = &scene.meshes[part.mesh];
        (0..mesh.triangles.len()).map(|i| mesh.corners_at(i, &part.transform))
    });
    let leaf = hinged_near(&Slab::around(triangles), origin);
    let hinge = origin.with_y(leaf.hinge.y);
    DoorLeaf { hinge, span: leaf.hinge + leaf.span - hinge, ..leaf }
}

/// Some programs weld a leaf to its frame. This makes two pieces of each such one.
pub fn part_from_frames(mesh: &mut Mesh, transform: &Affine3A) {
    for piece in std::mem::take(&mut mesh.islands) {
        let Some(in_leaf) = leaf_within(mesh, &piece, transform) else {
            mesh.islands.push(piece);
            continue;
        };
        let all = mesh.triangles[piece.triangles.clone()].iter().copied().zip(in_leaf);
        let (leaf, frame): (Vec<_>, Vec<_>) = all.partition(|(_, is_leaf)| *is_leaf);
        let mut start = piece.triangles.start;
        for half in [leaf, frame] {
            let triangles = start..start + half.len();
            start = triangles.end;
            triangles.clone().zip(half).for_each(|(i, (triangle, _))| mesh.triangles[i] = triangle);
            let bounds = bounds_of(triangles.clone().flat_map(|i| mesh.corners(i)));
            mesh.islands.push(Island { triangles, bounds, thickness: None, is_solid: false });
        }
    }
}

/// Which triangles lie between the two faces of what fills the middle of a door-sized piece.
fn leaf_within(mesh: &Mesh, piece: &Island, transform: &Affine3A) -> Option<Vec<bool>> {
    BY_SHAPE.height.contains(&transform_bounds(&piece.bounds, transform).extents().y).then_some(())?;
    let triangles = piece.triangles.clone().map(|i| mesh.corners_at(i, transform));
    let slab = Slab::around(triangles.clone());
    let (size, middle) = (slab.bounds.extents(), slab.bounds.center());
    (BY_SHAPE.width.contains(&size.x) && size.z < DEEPEST_FRAME).then_some(())?;
    let boxes: Vec<_> = triangles.map(|corners| slab.measure([corners].into_iter())).collect();
    let crosses = |own: &&Aabb| {
        (own.mins.x..own.maxs.x).contains(&middle.x) && own.extents().y > 0.03 && own.mins.y < middle.y
    };
    let leaf = union(boxes.iter().filter(crosses).copied());
    let is_within =
        |own: &Aabb, proud: f32| own.mins.z > leaf.mins.z - proud && own.maxs.z < leaf.maxs.z + proud;
    let face = union(boxes.iter().filter(|own| is_within(own, 0.002)).copied());
    // The moulding round a panel stands proud as a frame does, but well in from the edges.
    let is_moulding = |own: &Aabb| {
        let margin = (own.mins - face.mins).min(face.maxs - own.maxs);
        is_within(own, 0.02) && margin.x.min(margin.y) > 0.08
    };
    let in_leaf: Vec<_> = boxes.iter().map(|own| is_within(own, 0.002) || is_moulding(own)).collect();
    let is_thin = (0.0..=BY_SHAPE.thickest).contains(&leaf.extents().z);
    // A frame reaches the whole height, and a handle does not.
    let has_frame =
        boxes.iter().zip(&in_leaf).any(|(own, is_leaf)| !is_leaf && own.extents().y > 0.8 * size.y);
    (is_thin && has_frame).then_some(in_leaf)
}

/// Takes the leaves in one part, each with its glass and handles. The frame stays behind.
pub fn take(bits: &mut Bits, part: PartId, is_named: bool, origin: Vec3) -> Vec<(DoorLeaf, Vec<BitId>)> {
    let (placed, rules) = (&bits.scene.parts[part], if is_named { &BY_NAME } else { &BY_SHAPE });
    let is_glass = bits.scene.materials[placed.material].alpha == AlphaMode::Blend;
    if (is_glass && !is_named) || placed.bounds.extents().y < *rules.height.start() {
        return Vec::new();
    }
    // A leaf of stiles, rails and panels is several pieces, so the whole part is tried first.
    let whole = Some(bits.of_part(part).collect()).filter(|all: &Vec<_>| all.len() > 1);
    let candidates = whole.into_iter().chain(bits.of_part(part).map(|bit| vec![bit]));
    let leaves = candidates.filter_map(|seed| {
        let found = leaf_from(bits, &seed, rules, origin)?;
        bits.take(&found.1);
        Some(found)
    });
    leaves.collect()
}

fn leaf_from(bits: &Bits, seed: &[BitId], rules: &Rules, origin: Vec3) -> Option<(DoorLeaf, Vec<BitId>)> {
    let around = bits.bounds(seed);
    if seed.iter().any(|&bit| bits.all[bit].is_taken) || !rules.height.contains(&around.extents().y) {
        return None;
    }
    let slab = bits.slab(seed);
    let size = slab.bounds.extents();
    if !rules.width.contains(&size.x) || size.z > rules.thickest {
        return None;
    }
    let with_handles = slab.bounds.add_half_extents(Vec3::new(0.005, 0.005, 0.08));
    let (mut members, mut handle) = (Vec::new(), None);
    for bit in bits.free_in(&around.loosened(0.08)) {
        let own = slab.measure(bits.triangles(bit));
        let is_proud = !slab.bounds.loosened(0.004).contains(&own);
        let share = own.extents() / size;
        // The strips that a leaf closes against.
        let is_stop = is_proud && share.x.max(share.y) > 0.9 && share.x.min(share.y) < 0.1;
        let is_frame = share.x.min(share.y) > 0.9 && share.z > 2.5;
        if with_handles.contains(&own) && !is_stop && !is_frame {
            members.push(bit);
            let height = own.center().y - slab.bounds.mins.y;
            if is_proud && share.x < 0.3 && (0.8..1.3).contains(&height) {
                handle = Some(slab.across * (own.center().x - slab.bounds.center().x));
            }
        }
    }
    members.sort_unstable();
    let leaf = hinged_near(&slab, handle.map_or(origin, |handle| slab.foot() - handle));
    fills_a_doorway(bits, &slab, &members, rules).then_some((leaf, members))
}

fn hinged_near(slab: &Slab, point: Vec3) -> DoorLeaf {
    let size = slab.bounds.extents();
    let span = slab.across * size.x.copysign((slab.foot() - point).dot(slab.across));
    DoorLeaf { hinge: slab.foot() - span / 2.0, span, height: size.y }
}

fn fills_a_doorway(bits: &Bits, slab: &Slab, members: &[BitId], rules: &Rules) -> bool {
    let meets = |from, direction, range| bits.ray(from, direction, range, members, false).is_some();
    let (half, foot) = (slab.bounds.half_extents(), slab.foot());
    let centre = foot + Vec3::Y * half.y;
    let low = foot + Vec3::Y * 0.04 - slab.through * rules.thickest;
    // A frame has the same outline as its leaf, but nothing along the bottom.
    let has_bottom_rail = bits.ray(low, slab.through, 2.0 * rules.thickest, members, true).is_some();
    let sides = [slab.through, -slab.through];
    let beside = sides.map(|side| centre + side * (half.z + 0.25));
    has_bottom_rail
        && [slab.across, -slab.across].into_iter().all(|to_jamb| meets(centre, to_jamb, half.x + rules.gap))
        && meets(centre, Vec3::Y, half.y + rules.gap)
        && sides.into_iter().all(|side| !meets(centre + Vec3::Y * 0.3, side, half.z + rules.passage))
        && beside.into_iter().any(|point| meets(point, Vec3::NEG_Y, half.y + rules.gap))
        // A piece of wall reaches the ceiling; a door stops at a lintel.
        && beside.into_iter().any(|point| !meets(point, Vec3::Y, half.y + 0.02))
}
