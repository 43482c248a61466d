//! Finds door leaves by shape and place, since exports rarely call them doors. Every length here is in metres.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::placed_islands::{IslandId, PlacedIslands};
use super::upright_box::UprightBox;
use crate::math::{Aabb, BoundingVolume, bounds_of, transform_bounds, union};
use crate::model::{AlphaMode, DoorLeaf, Island, LeafMotion, Mesh, Model, PartId};

/// What a slab must be like to count as a door leaf.
struct LeafRules {
    width: RangeInclusive<f32>,
    height: RangeInclusive<f32>,
    max_thickness: f32,
    /// The most that may lie between a leaf and its jambs, lintel or floor.
    max_gap: f32,
    /// A leaf with something nearer than this before or behind it is a panel or a wardrobe's.
    min_passage: f32,
}

const BY_SHAPE: LeafRules =
    LeafRules { width: 0.55..=1.4, height: 1.75..=2.6, max_thickness: 0.1, max_gap: 0.12, min_passage: 0.62 };
/// For what is named as a door.
const BY_NAME: LeafRules =
    LeafRules { width: 0.4..=2.6, height: 1.6..=3.6, max_thickness: 0.16, max_gap: 0.25, min_passage: 0.25 };

/// The leaf of a node that the file marks as a door, hinged at the node's origin.
pub fn marked_leaf(model: &Model, parts: &[PartId], origin: Vec3) -> DoorLeaf {
    let leaf = hinged_near(&UprightBox::around_parts(model, parts), origin);
    let hinge = origin.with_y(leaf.hinge.y);
    DoorLeaf { hinge, span: leaf.hinge + leaf.span - hinge, ..leaf }
}

/// Some programs weld a leaf to its frame. This makes two islands of each such one.
pub fn separate_welded_leaves(model: &mut Model) {
    let mut is_done = vec![false; model.meshes.len()];
    for part in model.parts.iter().filter(|part| !std::mem::replace(&mut is_done[part.mesh], true)) {
        separate_leaves_in(Arc::make_mut(&mut model.meshes[part.mesh]), &part.transform);
    }
}

fn separate_leaves_in(mesh: &mut Mesh, transform: &Affine3A) {
    for island in std::mem::take(&mut mesh.islands) {
        let Some(is_in_leaf) = welded_leaf(mesh, &island, transform) else {
            mesh.islands.push(island);
            continue;
        };
        let all = mesh.triangles[island.triangles.clone()].iter().copied().zip(is_in_leaf);
        let (leaf, frame): (Vec<_>, Vec<_>) = all.partition(|(_, is_in_leaf)| *is_in_leaf);
        let mut start = island.triangles.start;
        for half in [leaf, frame] {
            let triangles = start..start + half.len();
            start = triangles.end;
            triangles.clone().zip(half).for_each(|(i, (triangle, _))| mesh.triangles[i] = triangle);
            let bounds = bounds_of(triangles.clone().flat_map(|i| mesh.corners(i)));
            mesh.islands.push(Island { triangles, bounds, thickness: None, is_solid: false });
        }
    }
}

/// Which triangles lie between the two faces of what fills the middle of a door-sized island. `None` if the island is
/// not a leaf in a frame.
fn welded_leaf(mesh: &Mesh, island: &Island, transform: &Affine3A) -> Option<Vec<bool>> {
    const MAX_FRAME_DEPTH: f32 = 0.7;
    // A lower triangle may be part of a threshold.
    const MIN_FACE_HEIGHT: f32 = 0.03;
    // How far a triangle may stand proud of the leaf and be flush with it, or be a moulding on it.
    const FLUSH: f32 = 0.002;
    const MAX_MOULDING_DEPTH: f32 = 0.02;
    const MIN_MOULDING_MARGIN: f32 = 0.08;
    // A frame reaches this share of the whole height, and a handle does not.
    const MIN_JAMB_SHARE: f32 = 0.8;
    BY_SHAPE.height.contains(&transform_bounds(&island.bounds, transform).extents().y).then_some(())?;
    let triangles = island.triangles.clone().map(|i| mesh.corners_at(i, transform));
    let whole = UprightBox::around(triangles.clone());
    let (size, middle) = (whole.bounds.extents(), whole.bounds.center());
    (BY_SHAPE.width.contains(&size.x) && size.z < MAX_FRAME_DEPTH).then_some(())?;
    let boxes: Vec<_> = triangles.map(|corners| whole.measure([corners].into_iter())).collect();
    let crosses_middle = |own: &&Aabb| {
        (own.mins.x..own.maxs.x).contains(&middle.x)
            && own.extents().y > MIN_FACE_HEIGHT
            && own.mins.y < middle.y
    };
    let leaf = union(boxes.iter().filter(crosses_middle).copied());
    let is_within =
        |own: &Aabb, proud: f32| own.mins.z > leaf.mins.z - proud && own.maxs.z < leaf.maxs.z + proud;
    let face = union(boxes.iter().filter(|own| is_within(own, FLUSH)).copied());
    // The moulding round a panel stands proud as a frame does, but well in from the edges.
    let is_moulding = |own: &Aabb| {
        let margin = (own.mins - face.mins).min(face.maxs - own.maxs);
        is_within(own, MAX_MOULDING_DEPTH) && margin.x.min(margin.y) > MIN_MOULDING_MARGIN
    };
    let is_in_leaf: Vec<_> = boxes.iter().map(|own| is_within(own, FLUSH) || is_moulding(own)).collect();
    let is_thin = (0.0..=BY_SHAPE.max_thickness).contains(&leaf.extents().z);
    let has_frame = boxes
        .iter()
        .zip(&is_in_leaf)
        .any(|(own, is_in_leaf)| !is_in_leaf && own.extents().y > MIN_JAMB_SHARE * size.y);
    (is_thin && has_frame).then_some(is_in_leaf)
}

/// Takes the leaves in one part, each with the islands that it is made of, its glass and handles among them. The frame
/// stays behind. A leaf with no handle is hinged on the side of its node's `origin`.
pub fn take_leaves(
    islands: &mut PlacedIslands,
    part: PartId,
    is_named_door: bool,
    origin: Vec3,
) -> Vec<(DoorLeaf, Vec<IslandId>)> {
    let (placed, rules) = (&islands.model.parts[part], if is_named_door { &BY_NAME } else { &BY_SHAPE });
    let is_glass = islands.model.materials[placed.material].alpha == AlphaMode::Blend;
    if (is_glass && !is_named_door) || placed.bounds.extents().y < *rules.height.start() {
        return Vec::new();
    }
    // A leaf of stiles, rails and panels is several islands, so the whole part is tried first.
    let whole = Some(islands.of_part(part).collect()).filter(|all: &Vec<_>| all.len() > 1);
    let candidates = whole.into_iter().chain(islands.of_part(part).map(|island| vec![island]));
    let leaves = candidates.filter_map(|candidate| {
        let (leaf, members) = leaf_from(islands, &candidate, rules, origin)?;
        islands.take(&members);
        Some((leaf, members))
    });
    leaves.collect()
}

/// `None` if the `candidate` islands are no door leaf.
fn leaf_from(
    islands: &PlacedIslands,
    candidate: &[IslandId],
    rules: &LeafRules,
    origin: Vec3,
) -> Option<(DoorLeaf, Vec<IslandId>)> {
    // How far a leaf's fittings may stick out from its faces, and from its edges.
    const HANDLE_DEPTH: f32 = 0.08;
    const EDGE_TOLERANCE: f32 = 0.005;
    const FLUSH: f32 = 0.004;
    const HANDLE_HEIGHT: Range<f32> = 0.8..1.3;
    // As shares of the leaf's own size.
    const FULL_LENGTH: f32 = 0.9;
    const MAX_STOP_WIDTH: f32 = 0.1;
    const MAX_HANDLE_WIDTH: f32 = 0.3;
    const MIN_FRAME_DEPTH: f32 = 2.5;
    let bounds = islands.bounds(candidate);
    if candidate.iter().any(|&island| islands.all[island].is_taken)
        || !rules.height.contains(&bounds.extents().y)
    {
        return None;
    }
    let slab = islands.upright_box(candidate);
    let size = slab.bounds.extents();
    if !rules.width.contains(&size.x) || size.z > rules.max_thickness {
        return None;
    }
    let with_handles = slab.bounds.add_half_extents(Vec3::new(EDGE_TOLERANCE, EDGE_TOLERANCE, HANDLE_DEPTH));
    let (mut members, mut to_handle) = (Vec::new(), None);
    for island in islands.free_in(&bounds.loosened(HANDLE_DEPTH)) {
        let own = slab.measure(islands.triangles(island));
        let is_proud = !slab.bounds.loosened(FLUSH).contains(&own);
        let share = own.extents() / size;
        // The strips that a leaf closes against.
        let is_stop = is_proud && share.x.max(share.y) > FULL_LENGTH && share.x.min(share.y) < MAX_STOP_WIDTH;
        let is_frame = share.x.min(share.y) > FULL_LENGTH && share.z > MIN_FRAME_DEPTH;
        if with_handles.contains(&own) && !is_stop && !is_frame {
            members.push(island);
            let height = own.center().y - slab.bounds.mins.y;
            if is_proud && share.x < MAX_HANDLE_WIDTH && HANDLE_HEIGHT.contains(&height) {
                to_handle = Some(slab.across * (own.center().x - slab.bounds.center().x));
            }
        }
    }
    members.sort_unstable();
    let leaf = hinged_near(&slab, to_handle.map_or(origin, |to_handle| slab.foot() - to_handle));
    fills_a_doorway(islands, &slab, &members, rules).then_some((leaf, members))
}

/// A slab as a leaf that is hinged on the edge nearer to `point`.
fn hinged_near(slab: &UprightBox, point: Vec3) -> DoorLeaf {
    let size = slab.bounds.extents();
    let span = slab.across * size.x.copysign((slab.foot() - point).dot(slab.across));
    DoorLeaf { hinge: slab.foot() - span / 2.0, span, height: size.y, motion: LeafMotion::SwingsEitherWay }
}

fn fills_a_doorway(
    islands: &PlacedIslands,
    slab: &UprightBox,
    members: &[IslandId],
    rules: &LeafRules,
) -> bool {
    const BOTTOM_RAIL_HEIGHT: f32 = 0.04;
    // The floor and the ceiling are looked for this far in front of it.
    const STEP_AWAY: f32 = 0.25;
    // The way through is looked at this far above its middle, and so over low furniture.
    const OVER_FURNITURE: f32 = 0.3;
    const MIN_LINTEL_HEIGHT: f32 = 0.02;
    let meets = |from, direction, range| islands.cast_ray_past(members, from, direction, range).is_some();
    let (half, foot) = (slab.bounds.half_extents(), slab.foot());
    let centre = foot + Vec3::Y * half.y;
    let low = foot + Vec3::Y * BOTTOM_RAIL_HEIGHT - slab.through * rules.max_thickness;
    // A frame has the same outline as its leaf, but nothing along the bottom.
    let has_bottom_rail =
        islands.cast_ray_at(members, low, slab.through, 2.0 * rules.max_thickness).is_some();
    let sides = [slab.through, -slab.through];
    let beside = sides.map(|side| centre + side * (half.z + STEP_AWAY));
    has_bottom_rail
        && [slab.across, -slab.across].into_iter().all(|to_jamb| meets(centre, to_jamb, half.x + rules.max_gap))
        && meets(centre, Vec3::Y, half.y + rules.max_gap)
        && sides.into_iter().all(|side| !meets(centre + Vec3::Y * OVER_FURNITURE, side, half.z + rules.min_passage))
        && beside.into_iter().any(|point| meets(point, Vec3::NEG_Y, half.y + rules.max_gap))
        // A piece of wall reaches the ceiling; a door stops at a lintel.
        && beside.into_iter().any(|point| !meets(point, Vec3::Y, half.y + MIN_LINTEL_HEIGHT))
}
