//! Shuts the leaves of a door that is drawn open or ajar, as Archicad's often are. Everything is in door space.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::pieces::{self, Piece};
use crate::math::{Aabb, BoundingVolume, union};

/// A leaf that is turned by less than this many radians is shut.
const MIN_ANGLE: f32 = 0.03;
/// All in metres.
const MIN_LEAF_WIDTH: f32 = 0.3;
const MAX_LEAF_THICKNESS: f32 = 0.15;
const MAX_STILE_WIDTH: f32 = 0.25;
/// How far a leaf's fittings may stick out from its edges and faces.
const FITTINGS: Vec3 = Vec3::new(0.015, 0.12, 0.01);
/// The least height of a pane or a panel, and of a leaf that is all one piece, as shares of the door's height.
const MIN_PANEL_HEIGHT: f32 = 0.4;
const FULL_HEIGHT: f32 = 0.85;
/// Only this many of the largest pieces are tried as leaves.
const MAX_TRIED: usize = 12;

/// Returns whether any was open.
pub fn shut(pieces: &mut [Piece]) -> bool {
    let height = pieces::bounds_of_all(&*pieces).extents().z;
    let area = |piece: &Piece| piece.area_normals().map(Vec3::length).sum::<f32>();
    let tall = (0..pieces.len()).filter(|&i| pieces[i].size().z >= MIN_PANEL_HEIGHT * height);
    let mut tall: Vec<_> = tall.map(|i| (i, area(&pieces[i]))).collect();
    tall.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let mut was_open = false;
    for (panel, _) in tall.into_iter().take(MAX_TRIED) {
        let Some((members, shutting)) = open_leaf(pieces, &pieces[panel], height) else { continue };
        members.into_iter().for_each(|member| pieces[member].transform(&shutting));
        was_open = true;
    }
    was_open
}

/// The pieces of the open leaf that `panel` is part of, and the turn that shuts it. `None` if there is no such leaf.
fn open_leaf(pieces: &[Piece], panel: &Piece, door_height: f32) -> Option<(Vec<usize>, Affine3A)> {
    let normal = pieces::dominant(panel.area_normals().map(|normal| normal.with_z(0.0)))?;
    (normal.x.abs() > MIN_ANGLE).then_some(())?;
    // The leaf runs along X in its own axes.
    let to_leaf = Affine3A::from_rotation_z(normal.xy().angle_to(Vec2::Y));
    let boxes: Vec<_> = pieces.iter().map(|piece| piece.bounds_in(&to_leaf)).collect();
    let mut slab = panel.bounds_in(&to_leaf);
    (slab.extents().x >= MIN_LEAF_WIDTH && slab.extents().y <= MAX_LEAF_THICKNESS).then_some(())?;
    if slab.extents().z < FULL_HEIGHT * door_height || boxes.iter().any(|other| surrounds(other, &slab)) {
        let around = slab.add_half_extents(Vec3::new(MAX_STILE_WIDTH, MAX_LEAF_THICKNESS / 2.0, door_height));
        let is_in_plane =
            |own: &&Aabb| around.contains(own) && (own.mins.y..=own.maxs.y).contains(&slab.center().y);
        slab = union(boxes.iter().filter(is_in_plane).copied().chain([slab]));
    }
    let (members, rest): (Vec<_>, Vec<_>) =
        (0..pieces.len()).partition(|&i| slab.add_half_extents(FITTINGS).contains(&boxes[i]));
    let frame = (!rest.is_empty()).then(|| pieces::bounds_of_all(rest.iter().map(|&i| &pieces[i])))?;

    let end = |x: f32| to_leaf.inverse().transform_point3(slab.center().with_x(x));
    let (mut hinge, mut free) = (end(slab.mins.x), end(slab.maxs.x));
    if (free.y - frame.center().y).abs() < (hinge.y - frame.center().y).abs() {
        std::mem::swap(&mut hinge, &mut free);
    }
    let when_shut = Vec2::X * (frame.center().x - hinge.x).signum();
    // The side of a deep frame is a tall board too, but the doorway beside it is already filled.
    let middle = Vec2::new(hinge.x + when_shut.x * slab.extents().x / 2.0, hinge.z);
    (!rest.iter().any(|&i| pieces[i].covers(middle))).then_some(())?;

    let turn = Affine3A::from_rotation_z((free - hinge).xy().angle_to(when_shut));
    // The hinges are on the face that leads as it opens.
    let leading = turn.inverse().transform_vector3(Vec3::Y * (free.y - hinge.y).signum());
    let pivot = hinge + leading * slab.extents().y / 2.0;
    Some((members, Affine3A::from_translation(pivot) * turn * Affine3A::from_translation(-pivot)))
}

/// Whether `outer` is the stiles and rails round a pane.
fn surrounds(outer: &Aabb, pane: &Aabb) -> bool {
    outer != pane && outer.contains(pane) && outer.extents().y <= MAX_LEAF_THICKNESS
}
