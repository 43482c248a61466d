//! Finds the boxes that cut a wall's doorways and windows, where an export has left them in. Every length here is in
//! metres.

use glam::Vec3;
use rayon::prelude::*;

use super::upright_box::UprightBox;
use crate::model::{Island, Model, PartId};
use crate::spatial_index::{RayHit, SpatialIndex};

/// Faces this near to each other coincide.
const FLUSH: f32 = 0.004;

/// Takes out each part that is nothing but such boxes, and says so. `may_be_one` passes the nodes that nothing is stated of.
pub fn leave_out(model: &mut Model, spatial: &SpatialIndex, may_be_one: impl Fn(usize) -> bool + Sync) {
    let is_cutter = |part: PartId| {
        let islands = &model.meshes[model.parts[part].mesh].islands;
        may_be_one(model.parts[part].node)
            && islands.iter().all(|island| cuts_an_opening(model, spatial, part, island))
    };
    let cutters: Vec<_> = (0..model.parts.len()).into_par_iter().map(is_cutter).collect();
    let count = cutters.iter().filter(|&&is_cutter| is_cutter).count();
    if count > 0 {
        model.assumptions.push(format!("{count} boxes that only cut openings in walls are left out"));
        let mut cutters = cutters.into_iter();
        model.parts.retain(|_| cutters.next() == Some(false));
    }
}

fn cuts_an_opening(model: &Model, spatial: &SpatialIndex, part: PartId, island: &Island) -> bool {
    const TRIANGLES_OF_A_BOX: usize = 12;
    const MIN_SIDE: f32 = 0.3;
    // A thinner box is a leaf or a pane.
    const MIN_DEPTH: f32 = 0.095;
    let (mesh, placed) = (&model.meshes[model.parts[part].mesh], &model.parts[part]);
    if island.triangles.len() != TRIANGLES_OF_A_BOX || placed.bounds.extents().y < MIN_SIDE {
        return false;
    }
    let fitted = UprightBox::around(island.triangles.clone().map(|i| mesh.corners_at(i, &placed.transform)));
    let half = fitted.bounds.half_extents();
    let centre = fitted.foot() + Vec3::Y * half.y;
    // The box may be deeper than it is wide, so either of its axes may run through the wall.
    let ways = [(fitted.across, half), (fitted.through, Vec3::new(half.z, half.y, half.x))];
    ways.into_iter().any(|(across, half)| {
        2.0 * half.x >= MIN_SIDE
            && 2.0 * half.z >= MIN_DEPTH
            && CandidateBox { model, spatial, part, centre, across, half }.fills_an_opening()
    })
}

/// A box, as it would lie in a wall that runs along `across`.
#[derive(Clone, Copy)]
struct CandidateBox<'a> {
    model: &'a Model,
    spatial: &'a SpatialIndex,
    part: PartId,
    centre: Vec3,
    across: Vec3,
    /// Half its width, height and depth.
    half: Vec3,
}

impl CandidateBox<'_> {
    /// Says whether the box fits a hole in a wall exactly. Unlike a piece of that wall, such a box sticks out of it, or
    /// has a door or a window in it.
    fn fills_an_opening(&self) -> bool {
        const MIN_PROUD: f32 = 0.02;
        let (Self { centre, across, half, .. }, through) = (*self, self.across.cross(Vec3::Y));
        let edges = [Vec3::Y * half.y, across * half.x, -across * half.x];
        let Some((front, back)) = self.wall_beyond(edges[0]) else { return false };
        let is_same_wall = |edge: &Vec3| {
            self.wall_beyond(*edge)
                .is_some_and(|faces| (faces.0 - front).abs().max((faces.1 - back).abs()) < MIN_PROUD)
        };
        let in_wall = centre + through * front.midpoint(back);
        let has_reveal = |edge: &Vec3| {
            let outwards = edge.normalize();
            self.ray(in_wall + *edge - outwards * FLUSH, outwards, 2.0 * FLUSH).is_some()
        };
        // A door in a corner has wall on one side only.
        if !edges[1..].iter().any(is_same_wall) || !edges.iter().all(has_reveal) {
            return false;
        }
        let sticks_out = half.z - front > MIN_PROUD && back + half.z > MIN_PROUD;
        let is_as_deep = half.z - front > -FLUSH && back + half.z > -FLUSH;
        let holds_something = || {
            let from = centre + across * half.x / 2.0 - through * (half.z - FLUSH);
            self.ray(from, through, 2.0 * (half.z - FLUSH)).is_some_and(|hit| {
                self.model.parts[hit.part].node != self.model.parts[self.part].node && self.is_thin(&hit)
            })
        };
        sticks_out || (is_as_deep && holds_something())
    }

    /// How far in front of the box's middle the two faces of a wall lie, a little beyond one of its edges.
    fn wall_beyond(&self, edge: Vec3) -> Option<(f32, f32)> {
        const PAST_FRAME: f32 = 0.15;
        const CLEARANCE: f32 = 0.05;
        let (through, reach) = (self.across.cross(Vec3::Y), self.half.z + CLEARANCE);
        let beyond = self.centre + edge + edge.normalize() * PAST_FRAME;
        let face = |side: f32| {
            Some(
                side * (reach
                    - self.ray(beyond + through * side * reach, -through * side, 2.0 * reach)?.distance),
            )
        };
        Some((face(1.0)?, face(-1.0)?))
    }

    /// Whether what a ray met is a leaf or a pane, and no layer of a wall.
    fn is_thin(&self, hit: &RayHit) -> bool {
        const MAX_THICKNESS: f32 = 0.07;
        let is_same_part = |part| part == hit.part;
        self.spatial
            .cast_ray(hit.point - hit.normal * MAX_THICKNESS, hit.normal, MAX_THICKNESS + FLUSH, is_same_part)
            .is_some_and(|other_face| !other_face.is_back || other_face.triangle == hit.triangle)
    }

    fn ray(&self, from: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.spatial.cast_ray(from, direction, range, |part| part != self.part)
    }
}
