//! Finds the doors that a file keeps whole in one node, frame and all, however they are joined and glazed. Every
//! length here is in metres.

use std::ops::RangeInclusive;

use glam::{Affine3A, Mat3, Vec3, Vec3Swizzles};

use super::doors::{FoundLeaf, hinged_near};
use super::doorway::{LeafPlace, Tolerances};
use super::placed_islands::{IslandId, PlacedIslands};
use super::split;
use super::stated::door_leaves::{self, Leaf};
use super::stated::pieces::{self, Piece};
use super::upright_box::UprightBox;
use crate::math::{Aabb, BoundingVolume};
use crate::model::AlphaMode;
use crate::model::authored::{DoorAction, DoorOperation};

/// The size of a whole door, with its side lights, its fanlight and its handles.
const WIDTH: RangeInclusive<f32> = 0.55..=4.2;
const HEIGHT: RangeInclusive<f32> = 1.75..=3.8;
const MAX_DEPTH: f32 = 0.6;
const MAX_ISLANDS: usize = 200;
const TOLERANCES: Tolerances = Tolerances { max_gap: 0.16, min_passage: 0.62 };
const UNKNOWN_OPERATION: DoorOperation =
    DoorOperation { side: None, action: DoorAction::SwingsEitherWay, has_fixed_panel: false };

/// Takes the leaves of a node, if that is a door. `all` has the node's islands, in order.
pub fn take_leaves(islands: &mut PlacedIslands, all: &[IslandId]) -> Vec<FoundLeaf> {
    let leaves = find_leaves(islands, all).unwrap_or_default();
    leaves.iter().for_each(|found| islands.take(&found.members));
    leaves
}

fn find_leaves(islands: &PlacedIslands, all: &[IslandId]) -> Option<Vec<FoundLeaf>> {
    let size = islands.bounds(all).extents();
    let is_free = all.len() <= MAX_ISLANDS && all.iter().all(|&island| !islands.all[island].is_taken);
    (is_free && HEIGHT.contains(&size.y) && size.xz().max_element() <= *WIDTH.end()).then_some(())?;
    let whole = islands.upright_box(all);
    (WIDTH.contains(&whole.bounds.extents().x) && whole.bounds.extents().z <= MAX_DEPTH).then_some(())?;
    LeafPlace::new(islands, all, &whole, TOLERANCES, true).fit_as_it_stands(false)?;

    let to_model = Affine3A::from_mat3_translation(
        Mat3::from_cols(whole.across, Vec3::Y.cross(whole.across), Vec3::Y),
        whole.foot(),
    );
    let (frame, leaves) = door_leaves::part(
        all.iter().map(|&island| piece_of(islands, island, &to_model)).collect(),
        UNKNOWN_OPERATION,
    );
    let has_grip = leaves.iter().any(|leaf| has_grip(leaf, &frame));
    (!leaves.is_empty()).then_some(())?;
    (has_grip || are_hung_in_frame(islands, &leaves, &frame)).then_some(())?;

    let (mut found, mut taken) = (Vec::new(), Vec::new());
    for leaf in &leaves {
        // An island that is welded across two leaves goes with the first.
        let mut members =
            Vec::from_iter(leaf.pieces.iter().map(|piece| piece.material).filter(|own| !taken.contains(own)));
        members.sort_unstable();
        members.dedup();
        taken.extend(&members);
        if !members.is_empty() {
            let slab = UprightBox {
                bounds: whole.measure(members.iter().flat_map(|&own| islands.triangles(own))),
                ..whole
            };
            found.push(FoundLeaf {
                leaf: hinged_near(&slab, to_model.transform_point3(leaf.hinge)),
                members,
                shutting: None,
            });
        }
    }
    Some(found)
}

/// An island in door space. In place of a material, the piece has the island's id.
fn piece_of(islands: &PlacedIslands, island: IslandId, to_model: &Affine3A) -> Piece {
    let (own, model) = (&islands.all[island], islands.model);
    let part = &model.parts[own.part];
    let mut piece =
        Piece { mesh: split::extract(&model.meshes[part.mesh], &[own.index_in_mesh]), material: island };
    piece.transform(&(to_model.inverse() * part.transform));
    piece
}

/// Whether a handle, a pull or a push bar stands out from a leaf, where a hand would reach for it.
fn has_grip(leaf: &Leaf, frame: &[Piece]) -> bool {
    const HAND_HEIGHT: RangeInclusive<f32> = 0.75..=1.4;
    const MIN_PROUD: f32 = 0.025;
    const MAX_GRIP_SECTION: f32 = 0.15;
    const MIN_CLEAR_OF_FLOOR: f32 = 0.15;
    const REACH: f32 = 0.2;
    let outline = pieces::bounds_of_all(&leaf.pieces);
    // The leaf's own plane is that of what reaches down to the floor.
    let slab = pieces::bounds_of_all(
        leaf.pieces.iter().filter(|own| own.bounds().mins.z < outline.mins.z + MIN_CLEAR_OF_FLOOR),
    );
    leaf.pieces.iter().chain(frame).map(Piece::bounds).any(|own| {
        outline.add_half_extents(Vec3::Y * REACH).contains(&own)
            && own.extents().xz().min_element() < MAX_GRIP_SECTION
            && own.extents().x < outline.extents().x
            && own.mins.z > MIN_CLEAR_OF_FLOOR
            && HAND_HEIGHT.contains(&own.center().z)
            && (slab.mins.y - own.mins.y).max(own.maxs.y - slab.maxs.y) > MIN_PROUD
    })
}

/// Whether leaves of a door's size, which are more than bare panes, have a jamb on each side.
fn are_hung_in_frame(islands: &PlacedIslands, leaves: &[Leaf], frame: &[Piece]) -> bool {
    const LEAF_WIDTH: RangeInclusive<f32> = 0.4..=1.4;
    const LEAF_HEIGHT: RangeInclusive<f32> = 1.75..=2.8;
    const MAX_LEAF_DEPTH: f32 = 0.16;
    const MIN_FRAME_PROUD: f32 = 0.002;
    let is_opaque = |piece: &&Piece| {
        islands.model.materials[islands.model.parts[islands.all[piece.material].part].material].alpha
            != AlphaMode::Blend
    };
    let is_leaf = |leaf: &Leaf| {
        let size = pieces::bounds_of_all(leaf.pieces.iter().filter(is_opaque)).extents();
        LEAF_WIDTH.contains(&size.x) && LEAF_HEIGHT.contains(&size.z) && size.y <= MAX_LEAF_DEPTH
    };
    let opening = pieces::bounds_of_all(leaves.iter().flat_map(|leaf| &leaf.pieces));
    let tall: Vec<Aabb> =
        frame.iter().map(Piece::bounds).filter(|own| own.extents().z > opening.half_extents().z).collect();
    // The bevelled ends of a plain piece of wall would pass for jambs, but are one with it and lie within its thickness.
    let is_deeper =
        pieces::bounds_of_all(frame).merged(&opening).extents().y > opening.extents().y + MIN_FRAME_PROUD;
    let is_one_island = leaves
        .iter()
        .flat_map(|leaf| &leaf.pieces)
        .chain(frame)
        .all(|own| own.material == leaves[0].pieces[0].material);
    leaves.iter().all(is_leaf)
        && (is_deeper || !is_one_island)
        && tall.iter().any(|jamb| jamb.mins.x < opening.mins.x)
        && tall.iter().any(|jamb| jamb.maxs.x > opening.maxs.x)
}
