//! Tells a shut door's leaves from its frame. Everything is in door space, and so in metres.
//!
//! A frame may have any outline, but only a leaf crosses the doorway just above the floor. So a leaf is found by its
//! bottom rail, and takes along all that lies within its outline.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::pieces::{self, Piece};
use crate::math::{Aabb, BoundingVolume, bounds_of, union};
use crate::model::LeafMotion;
use crate::model::authored::{DoorAction, DoorOperation, LeafSide};

/// Where a bottom rail is looked for: above any threshold, and higher until something is there.
const RAIL_HEIGHTS: [f32; 4] = [0.08, 0.16, 0.3, 0.6];
const MAX_THRESHOLD_HEIGHT: f32 = 0.03;
/// A narrower piece is a stile or a plank, and no leaf by itself.
const MIN_PANEL_WIDTH: f32 = 0.25;
/// Two leaves overlap by less than this where they meet.
const MAX_REBATE: f32 = 0.06;
/// How far a leaf's fittings may stick out from its edges and faces.
const FITTINGS: Vec3 = Vec3::new(0.015, 0.12, 0.01);
/// A piece that stands out from a leaf's face by less is flush with it.
const FLUSH: f32 = 0.006;

pub struct Leaf {
    pub pieces: Vec<Piece>,
    /// The bottom of the edge that it swings about, or slides towards.
    pub hinge: Vec3,
    pub motion: LeafMotion,
}

/// The pieces of the frame, and the leaves. A door that cannot be parted opens whole, and a frame with nothing in it
/// has no leaf.
pub fn part(pieces: Vec<Piece>, operation: DoorOperation) -> (Vec<Piece>, Vec<Leaf>) {
    let whole = pieces::bounds_of_all(&pieces);
    let across =
        [0.3, 0.45, 0.7].map(|share| whole.mins.xz() + whole.extents().xz() * Vec2::new(share, 0.45));
    let is_closed = across.into_iter().any(|point| pieces.iter().any(|piece| piece.covers(point)));
    if !is_closed && !Doorway::new(whole, operation).bottom_rails(&pieces).contains(&true) {
        return (pieces, Vec::new());
    }
    let (frame, leaves) = Doorway::new(whole, operation).part(pieces);
    if !frame.is_empty() {
        return (frame, leaves);
    }
    // Some programs weld a leaf to its frame.
    let triangles = leaves.iter().flat_map(|leaf| &leaf.pieces).flat_map(Piece::shattered).collect();
    let (frame, unwelded) = Doorway::new(whole, operation).part(triangles);
    let opening = pieces::bounds_of_all(unwelded.iter().flat_map(|leaf| &leaf.pieces));
    let has_jambs = (opening.mins.x - whole.mins.x).min(whole.maxs.x - opening.maxs.x) > FITTINGS.x
        && opening.extents().xz().cmpgt(whole.extents().xz() / 2.0).all();
    if has_jambs { (frame, unwelded) } else { (Vec::new(), leaves) }
}

/// What is known of a door before it is parted.
struct Doorway {
    whole: Aabb,
    floor: f32,
    operation: DoorOperation,
}

impl Doorway {
    fn new(whole: Aabb, operation: DoorOperation) -> Self {
        // A door's origin is on the floor, and its sill may reach this far below.
        const MAX_SILL_DEPTH: f32 = 0.35;
        let floor = if (-MAX_SILL_DEPTH..0.0).contains(&whole.mins.z) { 0.0 } else { whole.mins.z };
        Self { whole, floor, operation }
    }

    fn part(&self, pieces: Vec<Piece>) -> (Vec<Piece>, Vec<Leaf>) {
        let is_rail = self.bottom_rails(&pieces);
        let rails =
            pieces.iter().zip(&is_rail).filter(|(_, is_rail)| **is_rail).map(|(rail, _)| rail.bounds());
        let panels: Vec<_> =
            panels_of(rails.collect()).into_iter().map(|panel| self.with_stiles(panel, &pieces)).collect();
        let (opening, meeting_line) = self.choose(&panels);
        let (mut frame, mut moving) = (Vec::new(), Vec::new());
        for (piece, is_rail) in pieces.into_iter().zip(is_rail) {
            let is_within = opening.add_half_extents(FITTINGS).contains(&piece.bounds());
            let moves =
                panels.is_empty() || (is_within && (is_rail || !self.is_stop(&piece.bounds(), &opening)));
            if moves { moving.push(piece) } else { frame.push(piece) }
        }
        let sides = match meeting_line {
            Some(line) => {
                let (left, right) = divide(moving, line);
                vec![(left, true), (right, false)]
            }
            None => {
                let side = self.operation.side.or_else(|| self.side_opposite_handle(&moving, &opening));
                vec![(moving, side != Some(LeafSide::Right))]
            }
        };
        let leaves =
            sides.into_iter().filter(|(pieces, _)| !pieces.is_empty()).map(|(pieces, is_left)| Leaf {
                pieces,
                hinge: Vec3::new(
                    if is_left { opening.mins.x } else { opening.maxs.x },
                    opening.center().y,
                    opening.mins.z,
                ),
                motion: match self.operation.action {
                    DoorAction::SwingsForward if is_left => LeafMotion::SwingsAnticlockwise,
                    DoorAction::SwingsForward => LeafMotion::SwingsClockwise,
                    DoorAction::SwingsEitherWay => LeafMotion::SwingsEitherWay,
                    DoorAction::Slides => LeafMotion::Slides,
                    DoorAction::Lifts => LeafMotion::Lifts,
                },
            });
        (frame, leaves.collect())
    }

    /// Says for each piece whether it crosses the doorway near the floor.
    fn bottom_rails(&self, pieces: &[Piece]) -> Vec<bool> {
        // These places are shares of the door's width. They keep clear of its jambs, and of a mullion in its middle.
        const ACROSS: [f32; 8] = [0.2, 0.27, 0.35, 0.43, 0.57, 0.65, 0.73, 0.8];
        let at_height = |height: f32| -> Vec<bool> {
            let points = ACROSS.map(|share| {
                Vec2::new(self.whole.mins.x + share * self.whole.extents().x, self.floor + height)
            });
            pieces.iter().map(|piece| points.iter().any(|&point| piece.covers(point))).collect()
        };
        RAIL_HEIGHTS.into_iter().map(at_height).find(|found| found.contains(&true)).unwrap_or(vec![
            false;
            pieces
                .len()
        ])
    }

    /// The whole outline of a panel, of which only the bottom rail may be known.
    fn with_stiles(&self, mut panel: Aabb, pieces: &[Piece]) -> Aabb {
        const BESIDE_END: f32 = 0.02;
        let half_way_up = self.whole.center().z;
        let in_plane = |panel: Aabb| {
            pieces.iter().map(Piece::bounds).filter(move |own| {
                own.mins.y > panel.mins.y - FLUSH
                    && own.maxs.y < panel.maxs.y + FLUSH
                    && own.mins.z < half_way_up
            })
        };
        if panel.maxs.z >= half_way_up {
            return panel;
        }
        let rail = panel;
        let stile_at = |x: f32| {
            in_plane(rail).find(|own| {
                own.extents().x < MIN_PANEL_WIDTH
                    && own.maxs.z > half_way_up
                    && (own.mins.x..own.maxs.x).contains(&x)
            })
        };
        // A stile stands on the rail's end, or else beside it.
        for (end, outwards) in [(rail.mins.x, -BESIDE_END), (rail.maxs.x, BESIDE_END)] {
            panel = union(
                stile_at(end - outwards).or_else(|| stile_at(end + outwards)).into_iter().chain([panel]),
            );
        }
        let is_between_stiles =
            |own: &Aabb| own.mins.x > panel.mins.x - FLUSH && own.maxs.x < panel.maxs.x + FLUSH;
        let mut top =
            in_plane(rail).filter(is_between_stiles).map(|own| own.maxs.z).fold(panel.maxs.z, f32::max);
        if top < half_way_up {
            // The leaf is made of slats, as a shutter is, or has nothing that reaches from top to bottom.
            top = self.whole.maxs.z;
        }
        Aabb::new(panel.mins, panel.maxs.with_z(top))
    }

    /// The box round the panels that open, and the X at which two leaves meet. The rest are side lights.
    fn choose(&self, panels: &[Aabb]) -> (Aabb, Option<f32>) {
        // Exporters call some double doors single. Leaves this alike in width are a pair.
        const PAIR_LIKENESS: f32 = 0.8;
        let DoorOperation { side, action, has_fixed_panel } = self.operation;
        let (is_double, width) = (side == Some(LeafSide::Both), |panel: &Aabb| panel.extents().x);
        let off_centre = |pair: &&[Aabb]| (pair[0].maxs.x - self.whole.center().x).abs();
        let pair = panels.windows(2).min_by(|a, b| off_centre(a).total_cmp(&off_centre(b)));
        if let Some(&[left, right]) = pair {
            let are_alike =
                width(&left).min(width(&right)) >= PAIR_LIKENESS * width(&left).max(width(&right));
            let may_be_pair = panels.len().is_multiple_of(2)
                && !has_fixed_panel
                && (action != DoorAction::Slides || side.is_none());
            if is_double || (are_alike && may_be_pair) {
                return (left.merged(&right), Some(left.maxs.x.midpoint(right.mins.x)));
            }
        }
        // Where panels are alike, the one at the hinges swings, and the other slides behind it.
        let prefers_right = (side == Some(LeafSide::Right)) != (action == DoorAction::Slides);
        let widest = panels.iter().map(width).fold(0.0, f32::max);
        let mut widest = panels.iter().filter(|panel| width(panel) >= PAIR_LIKENESS * widest);
        let single =
            if prefers_right { widest.next_back() } else { widest.next() }.copied().unwrap_or(self.whole);
        (single, is_double.then_some(single.center().x))
    }

    /// Whether a piece within the leaves' outline is what they close against, or on.
    fn is_stop(&self, piece: &Aabb, opening: &Aabb) -> bool {
        const FULL_LENGTH: f32 = 0.9;
        const AT_EDGE: f32 = 0.02;
        const MAX_STRIP_WIDTH: f32 = 0.05;
        let is_proud = piece.mins.y < opening.mins.y - FLUSH || piece.maxs.y > opening.maxs.y + FLUSH;
        let is_long = piece.extents().cmpgt(FULL_LENGTH * opening.extents());
        let is_at_edge =
            (piece.mins - opening.mins).min(opening.maxs - piece.maxs).cmplt(Vec3::splat(AT_EDGE))
                & piece.extents().cmplt(Vec3::splat(MAX_STRIP_WIDTH));
        let is_strip = (is_long.z && is_at_edge.x) || (is_long.x && is_at_edge.z);
        let is_threshold =
            piece.maxs.z < self.floor + MAX_THRESHOLD_HEIGHT && piece.mins.z < opening.mins.z - f32::EPSILON;
        is_threshold || (is_proud && (is_strip || (is_long.x && is_long.z)))
    }

    fn side_opposite_handle(&self, pieces: &[Piece], leaf: &Aabb) -> Option<LeafSide> {
        const HANDLE_HEIGHT: std::ops::Range<f32> = 0.8..1.3;
        let handle = pieces.iter().map(Piece::bounds).find(|own| {
            !leaf.loosened(FLUSH).contains(own)
                && own.extents().x < MIN_PANEL_WIDTH
                && HANDLE_HEIGHT.contains(&(own.center().z - self.floor))
        })?;
        Some(if handle.center().x < leaf.center().x { LeafSide::Right } else { LeafSide::Left })
    }
}

/// The boxes round the bottom rails of each panel, from left to right.
fn panels_of(mut rails: Vec<Aabb>) -> Vec<Aabb> {
    if rails.iter().all(|rail| rail.extents().x < MIN_PANEL_WIDTH) {
        return rails.into_iter().reduce(|a, b| a.merged(&b)).into_iter().collect();
    }
    rails.retain(|rail| rail.extents().x >= MIN_PANEL_WIDTH);
    rails.sort_by(|a, b| a.mins.x.total_cmp(&b.mins.x));
    let mut panels: Vec<Aabb> = Vec::new();
    for rail in rails {
        match panels.last_mut().filter(|panel| rail.mins.x < panel.maxs.x - overlap_allowed(panel, &rail)) {
            Some(panel) => panel.merge(&rail),
            None => panels.push(rail),
        }
    }
    panels
}

/// Sliding panels on two tracks overlap by a stile, and are still two.
fn overlap_allowed(a: &Aabb, b: &Aabb) -> f32 {
    let share_a_plane = a.mins.y < b.maxs.y - FLUSH && b.mins.y < a.maxs.y - FLUSH;
    if share_a_plane { MAX_REBATE } else { MIN_PANEL_WIDTH / 2.0 }
}

/// The pieces to the left and right of an X. One that is drawn across both leaves is squeezed into each.
fn divide(pieces: Vec<Piece>, line: f32) -> (Vec<Piece>, Vec<Piece>) {
    let squeezed = |mut piece: Piece, limit: fn(f32, f32) -> f32| {
        piece.mesh.positions.iter_mut().for_each(|point| point.x = limit(point.x, line));
        piece.mesh.bounds = bounds_of(piece.mesh.positions.iter().copied());
        piece
    };
    let (mut left, mut right) = (Vec::new(), Vec::new());
    for piece in pieces {
        let bounds = piece.bounds();
        if (line - bounds.mins.x).min(bounds.maxs.x - line) > MIN_PANEL_WIDTH / 2.0 {
            left.push(squeezed(piece.clone(), f32::min));
            right.push(squeezed(piece, f32::max));
        } else if bounds.center().x < line {
            left.push(piece);
        } else {
            right.push(piece);
        }
    }
    (left, right)
}
