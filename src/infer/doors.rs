//! Finds door leaves by shape and place, since exports rarely call them doors. Every length here is in metres.

use std::ops::{Range, RangeInclusive};

use glam::{Affine3A, Vec3};

use super::doorway::{Fit, LeafPlace, Tolerances};
use super::placed_islands::{IslandId, PlacedIslands};
use super::upright_box::UprightBox;
use crate::math::BoundingVolume;
use crate::model::{AlphaMode, DoorLeaf, LeafMotion, Model, PartId};

/// What a slab must be like to count as a door leaf.
struct LeafRules {
    width: RangeInclusive<f32>,
    height: RangeInclusive<f32>,
    max_thickness: f32,
    tolerances: Tolerances,
}

const BY_SHAPE: LeafRules = LeafRules {
    width: 0.55..=1.4,
    height: 1.75..=2.6,
    max_thickness: 0.1,
    tolerances: Tolerances { max_gap: 0.12, min_passage: 0.62 },
};
/// The rules for what has a handle on both faces.
const BY_HANDLES: LeafRules = LeafRules { width: 0.4..=2.6, height: 1.6..=3.6, ..BY_SHAPE };
/// The rules for what is named as a door.
const BY_NAME: LeafRules = LeafRules {
    max_thickness: 0.16,
    tolerances: Tolerances { max_gap: 0.25, min_passage: 0.25 },
    ..BY_HANDLES
};
/// The rules for a plain slab with no lintel, which may be as low as a cubicle's door.
const BETWEEN_JAMBS: LeafRules = LeafRules { height: 1.4..=2.7, ..BY_SHAPE };
/// A leaf that stands open by more than this many radians is out of the way already.
const MAX_AJAR: f32 = 0.9;

/// What a node says of the leaves that may be in it.
#[derive(Clone, Copy)]
pub struct DoorClues {
    pub is_named_door: bool,
    pub is_named_sliding: bool,
    /// A leaf with no handle is hinged on this side.
    pub origin: Vec3,
}

/// A leaf, with the islands that it is made of.
pub struct FoundLeaf {
    pub leaf: DoorLeaf,
    pub members: Vec<IslandId>,
    /// The turn that shuts the leaf, where the file has it ajar.
    pub shutting: Option<Affine3A>,
}

/// A slab, with what is fixed to it.
struct FittedSlab {
    /// The leaf's islands, in order. Its glass and handles are among them, and its frame is not.
    members: Vec<IslandId>,
    /// The members that are the slab itself or boards in it, and not wide enough to be a leaf in a frame.
    boards: Vec<IslandId>,
    /// The slab is a frame, since another slab nearly fills it.
    holds_a_leaf: bool,
    /// The offset to the handle from the middle of the slab, along the slab.
    to_handle: Option<Vec3>,
    has_handles_on_both_faces: bool,
}

/// The leaf of a node that the file marks as a door, hinged at the node's origin.
pub fn marked_leaf(model: &Model, parts: &[PartId], origin: Vec3) -> DoorLeaf {
    let leaf = hinged_near(&UprightBox::around_parts(model, parts), origin);
    let hinge = origin.with_y(leaf.hinge.y);
    DoorLeaf { hinge, span: leaf.hinge + leaf.span - hinge, ..leaf }
}

/// Takes the leaves in one part. The frame stays behind.
pub fn take_leaves(islands: &mut PlacedIslands, part: PartId, clues: DoorClues) -> Vec<FoundLeaf> {
    let placed = &islands.model.parts[part];
    if placed.bounds.extents().y < *BETWEEN_JAMBS.height.start() {
        return Vec::new();
    }
    // A pane is a window unless something says otherwise.
    let is_glass = islands.model.materials[placed.material].alpha == AlphaMode::Blend;
    let mut leaves = Vec::new();
    let mut take = |islands: &mut PlacedIslands, candidate: &[IslandId], needs_proof: bool| {
        let found = leaf_from(islands, candidate, clues, needs_proof);
        leaves.extend(found.inspect(|found| islands.take(&found.members)));
    };
    // A leaf of stiles, rails and panels is several islands, so the whole part is tried first.
    let all: Vec<_> = islands.of_part(part).collect();
    if all.len() > 1 {
        take(islands, &all, is_glass);
    }
    all.iter().for_each(|&island| take(islands, &[island], is_glass));
    for &island in &all {
        if let Some(joinery) = joined_in_plane(islands, island) {
            take(islands, &joinery, true);
        }
    }
    leaves
}

/// A stile or a pane, with all of its node that is joined to it in its own plane. `None` if that is nothing more, or
/// too much for a leaf.
fn joined_in_plane(islands: &PlacedIslands, first: IslandId) -> Option<Vec<IslandId>> {
    const MAX_PIECES: usize = 64;
    const MAX_PROUD: f32 = 0.03;
    const JOINT: f32 = 0.001;
    let is_leaf_sized = |island: IslandId| {
        let size = islands.all[island].bounds.extents();
        size.x.max(size.z) <= *BY_NAME.width.end() && size.y <= *BY_NAME.height.end()
    };
    let is_tall = islands.all[first].bounds.extents().y >= *BY_NAME.height.start();
    (!islands.all[first].is_taken && is_tall && is_leaf_sized(first)).then_some(())?;
    let plane =
        Some(islands.upright_box(&[first])).filter(|own| own.bounds.extents().z <= BY_SHAPE.max_thickness)?;
    let is_in_plane = |island: IslandId| {
        let own = plane.measure(islands.triangles(island));
        own.mins.z > plane.bounds.mins.z - MAX_PROUD && own.maxs.z < plane.bounds.maxs.z + MAX_PROUD
    };
    let (mut joined, mut next) = (vec![first], 0);
    while let Some(&piece) = joined.get(next) {
        for other in islands.free_in(&islands.all[piece].bounds.loosened(JOINT)) {
            let is_new = islands.node_of(other) == islands.node_of(first) && !joined.contains(&other);
            if is_new && is_leaf_sized(other) && is_in_plane(other) {
                joined.push(other);
                (joined.len() <= MAX_PIECES).then_some(())?;
            }
        }
        next += 1;
    }
    (joined.len() > 1).then_some(joined)
}

/// Gives `None` if the `candidate` islands are no door leaf. With `needs_proof`, shape alone does not make them one.
fn leaf_from(
    islands: &PlacedIslands,
    candidate: &[IslandId],
    clues: DoorClues,
    needs_proof: bool,
) -> Option<FoundLeaf> {
    let loosest = if clues.is_named_door { &BY_NAME } else { &BY_HANDLES };
    let size = islands.bounds(candidate).extents();
    let is_free = candidate.iter().all(|&island| !islands.all[island].is_taken);
    let heights = *BETWEEN_JAMBS.height.start()..=*loosest.height.end();
    (is_free && heights.contains(&size.y) && size.x.max(size.z) <= *loosest.width.end()).then_some(())?;
    let slab = Some(islands.upright_box(candidate))
        .filter(|slab| loosest.allow(slab) || BETWEEN_JAMBS.allow(slab))?;
    let FittedSlab { members, boards, holds_a_leaf, to_handle, has_handles_on_both_faces } =
        FittedSlab::gather(islands, &slab, candidate);
    let is_proved = clues.is_named_door || has_handles_on_both_faces;
    let may_be_leaf = |rules: &LeafRules| (is_proved || !needs_proof) && rules.allow(&slab);
    let (may_fit, may_lack_lintel) =
        (may_be_leaf(if is_proved { loosest } else { &BY_SHAPE }), may_be_leaf(&BETWEEN_JAMBS));
    (may_fit || may_lack_lintel).then_some(())?;
    (!holds_a_leaf && has_bottom_rail(islands, &slab, &boards)).then_some(())?;

    let place = LeafPlace::new(islands, &members, &slab, loosest.tolerances, is_proved);
    let to_free_edge = to_handle.or_else(|| way_to_other_leaf(islands, &slab, &members));
    let hinged = hinged_near(&slab, to_free_edge.map_or(clues.origin, |way| slab.foot() - way));
    let without_lintel = || (may_lack_lintel && place.hangs_between_jambs()).then_some(Fit::Shut);
    let mut shutting = None;
    let leaf = match may_fit.then(|| place.fit()).flatten().or_else(without_lintel)? {
        Fit::Shut if clues.is_named_sliding => DoorLeaf { motion: LeafMotion::Slides, ..hinged },
        Fit::Shut => hinged,
        Fit::Overlapping => {
            DoorLeaf { motion: LeafMotion::Slides, ..hinged_near(&slab, slab.foot() + place.way_to_slide()) }
        }
        Fit::Open { hinge, angle } if angle.abs() < MAX_AJAR => {
            let (ajar, turn) = (hinged_near(&slab, hinge), Affine3A::from_rotation_y(angle));
            shutting =
                Some(Affine3A::from_translation(ajar.hinge) * turn * Affine3A::from_translation(-ajar.hinge));
            let motion =
                if angle > 0.0 { LeafMotion::SwingsClockwise } else { LeafMotion::SwingsAnticlockwise };
            DoorLeaf { span: ajar.span.rotate_y(angle), motion, ..ajar }
        }
        Fit::Open { hinge, .. } => DoorLeaf { motion: LeafMotion::StandsOpen, ..hinged_near(&slab, hinge) },
    };
    Some(FoundLeaf { leaf, members, shutting })
}

impl LeafRules {
    fn allow(&self, slab: &UprightBox) -> bool {
        let size = slab.bounds.extents();
        self.width.contains(&size.x) && self.height.contains(&size.y) && size.z <= self.max_thickness
    }
}

impl FittedSlab {
    fn gather(islands: &PlacedIslands, slab: &UprightBox, candidate: &[IslandId]) -> Self {
        // How far a leaf's fittings may stick out from its faces, and from its edges.
        const HANDLE_DEPTH: f32 = 0.08;
        const EDGE_TOLERANCE: f32 = 0.005;
        const FLUSH: f32 = 0.004;
        const HANDLE_HEIGHT: Range<f32> = 0.8..1.3;
        // A light switch is flatter than this.
        const MIN_GRIP_DEPTH: f32 = 0.025;
        // These limits are shares of the leaf's own size.
        const FULL_LENGTH: f32 = 0.9;
        const MAX_STOP_WIDTH: f32 = 0.1;
        const MAX_HANDLE_WIDTH: f32 = 0.3;
        const MIN_FRAME_DEPTH: f32 = 2.5;
        const MAX_BOARD_WIDTH: f32 = 0.3;
        const WIDTH_IN_FRAME: Range<f32> = 0.8..0.98;
        const MIN_HEIGHT_IN_FRAME: f32 = 0.94;
        let (size, near) = (slab.bounds.extents(), islands.bounds(candidate).loosened(2.0 * HANDLE_DEPTH));
        let with_handles =
            slab.bounds.add_half_extents(Vec3::new(EDGE_TOLERANCE, EDGE_TOLERANCE, HANDLE_DEPTH));
        let (mut members, mut to_handle, mut grips) = (Vec::new(), None, slab.bounds);
        let (mut boards, mut holds_a_leaf) = (candidate.to_vec(), false);
        for island in islands.free_in(&near).filter(|&island| near.contains(&islands.all[island].bounds)) {
            let own = slab.measure(islands.triangles(island));
            let is_proud = !slab.bounds.loosened(FLUSH).contains(&own);
            let share = own.extents() / size;
            // The strips that a leaf closes against.
            let is_stop =
                is_proud && share.x.max(share.y) > FULL_LENGTH && share.x.min(share.y) < MAX_STOP_WIDTH;
            let is_frame = share.x.min(share.y) > FULL_LENGTH && share.z > MIN_FRAME_DEPTH;
            if with_handles.contains(&own) && !is_stop && !is_frame {
                members.push(island);
                boards.extend((share.x < MAX_BOARD_WIDTH).then_some(island));
                holds_a_leaf |= WIDTH_IN_FRAME.contains(&share.x) && share.y > MIN_HEIGHT_IN_FRAME;
                let height = own.center().y - slab.bounds.mins.y;
                if is_proud && share.x < MAX_HANDLE_WIDTH && HANDLE_HEIGHT.contains(&height) {
                    to_handle = Some(slab.across * (own.center().x - slab.bounds.center().x));
                    grips.merge(&own);
                }
            }
        }
        members.extend(candidate);
        members.sort_unstable();
        members.dedup();
        boards.sort_unstable();
        let grip_depth = (slab.bounds.mins.z - grips.mins.z).min(grips.maxs.z - slab.bounds.maxs.z);
        Self {
            members,
            boards,
            holds_a_leaf,
            to_handle,
            has_handles_on_both_faces: grip_depth > MIN_GRIP_DEPTH,
        }
    }
}

/// Where it is one of a pair: what meets that edge is as tall as it is, and as wide as a leaf.
fn way_to_other_leaf(islands: &PlacedIslands, slab: &UprightBox, members: &[IslandId]) -> Option<Vec3> {
    const MAX_GAP: f32 = 0.02;
    let (half, centre) = (slab.bounds.half_extents(), slab.foot() + Vec3::Y * slab.bounds.half_extents().y);
    [slab.across, -slab.across].into_iter().find(|&way| {
        islands.cast_ray_past(members, centre, way, half.x + MAX_GAP).is_some_and(|hit| {
            let other = islands.bounds_at(&hit);
            let is_beyond = (other.center() - centre).dot(way) > half.x + BY_NAME.width.start() / 2.0;
            is_beyond && (other.half_extents().y - half.y).abs() < MAX_GAP
        })
    })
}

/// A frame has the same outline as its leaf, but nothing along the bottom.
fn has_bottom_rail(islands: &PlacedIslands, slab: &UprightBox, members: &[IslandId]) -> bool {
    const RAIL_HEIGHT: f32 = 0.04;
    // Boards have gaps between them, so it is tried at these distances from the middle.
    const OFFSETS: [f32; 3] = [0.0, 0.03, -0.03];
    let depth = BY_NAME.max_thickness;
    let low = slab.foot() + Vec3::Y * RAIL_HEIGHT - slab.through * depth;
    let meets = |offset| {
        islands.cast_ray_at(members, low + slab.across * offset, slab.through, 2.0 * depth).is_some()
    };
    OFFSETS.into_iter().any(meets)
}

/// A slab as a leaf that is hinged on the edge nearer to `point`.
pub fn hinged_near(slab: &UprightBox, point: Vec3) -> DoorLeaf {
    let size = slab.bounds.extents();
    let span = slab.across * size.x.copysign((slab.foot() - point).dot(slab.across));
    DoorLeaf { hinge: slab.foot() - span / 2.0, span, height: size.y, motion: LeafMotion::SwingsEitherWay }
}
