//! Cuts door leaves free, where a program has welded them to their frame, their handles or each other. Every length
//! here is in metres.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::islands;
use super::upright_box::UprightBox;
use crate::math::{Aabb, bounds_of, transform_bounds, union};
use crate::model::{Island, Mesh, Model};

/// The width of a door with its frame.
const WIDTH: RangeInclusive<f32> = 0.55..=2.7;
const HEIGHT: RangeInclusive<f32> = 1.75..=2.8;
const MAX_FRAME_DEPTH: f32 = 0.7;
const MAX_LEAF_THICKNESS: f32 = 0.1;
/// What is wider is a pair of leaves, or no door.
const MAX_LEAF_WIDTH: f32 = 1.4;
/// Faces this near to each other are flush.
const FLUSH: f32 = 0.002;

/// What a triangle of a welded door belongs to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DoorPiece {
    Leaf,
    SecondLeaf,
    Frame,
}

/// Makes an island of each welded leaf, and another of what it was welded to.
pub fn separate(model: &mut Model) {
    let mut is_done = vec![false; model.meshes.len()];
    for part in model.parts.iter().filter(|part| !std::mem::replace(&mut is_done[part.mesh], true)) {
        separate_in(Arc::make_mut(&mut model.meshes[part.mesh]), &part.transform);
    }
}

fn separate_in(mesh: &mut Mesh, transform: &Affine3A) {
    // A leaf that stands open makes its door deep, and may share a corner with its frame.
    islands::separate_solids(mesh, |island| {
        let size = transform_bounds(&island.bounds, transform).extents();
        HEIGHT.contains(&size.y) && WIDTH.contains(&size.x) && WIDTH.contains(&size.z)
    });
    for island in std::mem::take(&mut mesh.islands) {
        let Some(pieces) = pieces_of(mesh, &island, transform) else {
            mesh.islands.push(island);
            continue;
        };
        let mut all: Vec<_> =
            pieces.into_iter().zip(mesh.triangles[island.triangles.clone()].to_vec()).collect();
        all.sort_by_key(|&(piece, _)| piece);
        let mut start = island.triangles.start;
        for piece in all.chunk_by(|a, b| a.0 == b.0) {
            let triangles = start..start + piece.len();
            start = triangles.end;
            triangles.clone().zip(piece).for_each(|(i, &(_, triangle))| mesh.triangles[i] = triangle);
            let bounds = bounds_of(triangles.clone().flat_map(|i| mesh.corners(i)));
            mesh.islands.push(Island { triangles, bounds, thickness: None, is_solid: false });
        }
    }
}

/// Gives a piece for each of the island's triangles, or `None` if the island is no door, or a leaf and nothing more.
fn pieces_of(mesh: &Mesh, island: &Island, transform: &Affine3A) -> Option<Vec<DoorPiece>> {
    // A frame reaches this share of the whole height, and a handle does not.
    const MIN_JAMB_SHARE: f32 = 0.8;
    HEIGHT.contains(&transform_bounds(&island.bounds, transform).extents().y).then_some(())?;
    let triangles = island.triangles.clone().map(|i| mesh.corners_at(i, transform));
    let whole = UprightBox::around(triangles.clone());
    let size = whole.bounds.extents();
    (WIDTH.contains(&size.x) && size.z < MAX_FRAME_DEPTH).then_some(())?;
    let boxes: Vec<_> = triangles.clone().map(|corners| whole.measure([corners].into_iter())).collect();
    let mut pieces = leaf_and_frame(&boxes, &whole.bounds)?;
    let of_piece =
        |wanted| boxes.iter().zip(&pieces).filter(move |(_, piece)| **piece == wanted).map(|(own, _)| *own);
    if union(of_piece(DoorPiece::Leaf)).extents().x <= MAX_LEAF_WIDTH {
        let has_frame = of_piece(DoorPiece::Frame).any(|own| own.extents().y > MIN_JAMB_SHARE * size.y);
        return (has_frame || size.z > MAX_LEAF_THICKNESS).then_some(pieces);
    }

    let seam = seam_of(&of_piece(DoorPiece::Leaf).collect::<Vec<_>>(), &whole.bounds)?;
    let across = whole.across * transform.matrix3.determinant().signum();
    for ((piece, own), [a, b, c]) in pieces.iter_mut().zip(&boxes).zip(triangles) {
        *piece = match (own.mins.x < seam - FLUSH, own.maxs.x > seam + FLUSH) {
            _ if *piece == DoorPiece::Frame => DoorPiece::Frame,
            (true, true) => DoorPiece::Frame,
            (true, false) => DoorPiece::Leaf,
            (false, true) => DoorPiece::SecondLeaf,
            // The edges that meet each face the other leaf.
            (false, false) if (b - a).cross(c - a).dot(across) > 0.0 => DoorPiece::Leaf,
            (false, false) => DoorPiece::SecondLeaf,
        };
    }
    Some(pieces)
}

/// The leaf is what lies between the two faces of the thing that fills the door. `None` if that is thick, or missing.
/// `boxes` has the bounds of each triangle, along the door's own axes.
fn leaf_and_frame(boxes: &[Aabb], whole: &Aabb) -> Option<Vec<DoorPiece>> {
    // The probes are this share of the width to each side of the middle, where they meet neither jambs nor handles.
    const PROBE_OFFSET: f32 = 0.15;
    // A lower triangle may be part of a threshold.
    const MIN_FACE_HEIGHT: f32 = 0.03;
    const MAX_MOULDING_DEPTH: f32 = 0.02;
    const MIN_MOULDING_MARGIN: f32 = 0.08;
    let middle = whole.center();
    let probes = [-1.0, 1.0].map(|side| middle.x + side * PROBE_OFFSET * whole.extents().x);
    let fills_door = |own: &&Aabb| {
        probes.iter().any(|x| (own.mins.x..own.maxs.x).contains(x))
            && own.extents().y > MIN_FACE_HEIGHT
            && own.mins.y < middle.y
    };
    let leaf = union(boxes.iter().filter(fills_door).copied());
    (0.0..=MAX_LEAF_THICKNESS).contains(&leaf.extents().z).then_some(())?;
    let is_within =
        |own: &Aabb, proud: f32| own.mins.z > leaf.mins.z - proud && own.maxs.z < leaf.maxs.z + proud;
    let face = union(boxes.iter().filter(|own| is_within(own, FLUSH)).copied());
    // The moulding round a panel stands proud as a frame does, but well in from the edges.
    let is_moulding = |own: &Aabb| {
        let margin = (own.mins - face.mins).min(face.maxs - own.maxs);
        is_within(own, MAX_MOULDING_DEPTH) && margin.x.min(margin.y) > MIN_MOULDING_MARGIN
    };
    let piece =
        |own| if is_within(own, FLUSH) || is_moulding(own) { DoorPiece::Leaf } else { DoorPiece::Frame };
    Some(boxes.iter().map(piece).collect())
}

/// How far across a pair of leaves meet: at the upright edge nearest to the middle, if no face runs past it.
fn seam_of(leaves: &[Aabb], whole: &Aabb) -> Option<f32> {
    // A frame's head and threshold do run past it, within this far of the top and the bottom.
    const HEAD: f32 = 0.25;
    const THRESHOLD: f32 = 0.04;
    const MIN_LEAF_WIDTH: f32 = 0.3;
    let is_edge = |own: &&Aabb| own.extents().x < FLUSH && own.extents().y > whole.half_extents().y;
    let off_middle = |x: &f32| (x - whole.center().x).abs();
    let edges = leaves.iter().filter(is_edge).map(|own| own.center().x);
    let seam = edges.min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))?;
    let between = Aabb::new(whole.mins + Vec3::Y * THRESHOLD, whole.maxs - Vec3::Y * HEAD);
    let runs_past = |own: &Aabb| {
        let is_between = own.maxs.y > between.mins.y && own.mins.y < between.maxs.y;
        is_between && own.mins.x < seam - FLUSH && own.maxs.x > seam + FLUSH
    };
    let has_two_leaves = off_middle(&seam) < whole.half_extents().x - MIN_LEAF_WIDTH;
    (has_two_leaves && !leaves.iter().any(runs_past)).then_some(seam)
}
