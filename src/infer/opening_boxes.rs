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
    /// Says whether the box fits a hole in a wall exactly, and is no piece of wall itself. Such a box has a door or a
    /// window that fills it, or else sticks out on both sides of a hole that is cut in one single wall.
    fn fills_an_opening(&self) -> bool {
        const MIN_PROUD: f32 = 0.02;
        const MAX_DOORWAY_WIDTH: f32 = 3.2;
        let (Self { centre, across, half, .. }, through) = (*self, self.across.cross(Vec3::Y));
        let edges = [Vec3::Y * half.y, across * half.x, -across * half.x];
        let Some((front, back)) = self.wall_beyond(edges[0]) else { return false };
        let is_same_wall = |edge: &Vec3| {
            self.wall_beyond(*edge)
                .is_some_and(|faces| (faces.0 - front).abs().max((faces.1 - back).abs()) < MIN_PROUD)
        };
        let in_wall = centre + through * front.midpoint(back);
        let [Some(lintel), Some(left), Some(right)] = edges.map(|edge| {
            let outwards = edge.normalize();
            self.ray(in_wall + edge - outwards * FLUSH, outwards, 2.0 * FLUSH)
        }) else {
            return false;
        };
        // A door in a corner has wall on one side only.
        if !edges[1..].iter().any(is_same_wall) {
            return false;
        }
        let is_one_wall = [left, right].iter().all(|jamb| jamb.part == lintel.part);
        let sticks_out = half.z - front > MIN_PROUD && back + half.z > MIN_PROUD;
        let is_as_deep = half.z - front > -FLUSH && back + half.z > -FLUSH;
        (sticks_out && is_one_wall && 2.0 * half.x <= MAX_DOORWAY_WIDTH) || (is_as_deep && self.is_filled())
    }

    /// Whether a leaf or a pane crosses the box, and ends where the box does. A wall's own lining runs on past it.
    fn is_filled(&self) -> bool {
        const MAX_ARCHITRAVE: f32 = 0.15;
        const PROBES: [[f32; 2]; 4] = [[-0.5, 0.3], [0.5, 0.3], [-0.4, -0.3], [0.4, -0.3]];
        let (Self { model, centre, across, half, .. }, through) = (*self, self.across.cross(Vec3::Y));
        let is_within = |hit: &RayHit| {
            let (part, mesh) = (&model.parts[hit.part], &model.meshes[model.parts[hit.part].mesh]);
            let mut corners =
                hit.island(model).triangles.clone().flat_map(|i| mesh.corners_at(i, &part.transform));
            corners.all(|corner| {
                let offset = corner - centre;
                offset.dot(across).abs() < half.x + MAX_ARCHITRAVE && offset.y.abs() < half.y + MAX_ARCHITRAVE
            })
        };
        let filled = PROBES.into_iter().filter(|&[along, up]| {
            let from = centre + across * half.x * along + Vec3::Y * half.y * up - through * (half.z - FLUSH);
            self.ray(from, through, 2.0 * (half.z - FLUSH)).is_some_and(|hit| {
                model.parts[hit.part].node != model.parts[self.part].node
                    && self.is_thin(&hit)
                    && is_within(&hit)
            })
        });
        // A probe may meet a mullion.
        filled.count() >= PROBES.len() - 1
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
