//! What becomes of the added furniture at a wall that is pushed or removed. Lengths are in metres.

use glam::Vec3;

use super::placing::Placing;
use super::shape::Zone;
use crate::layout::{Addition, Alternative};

/// A piece whose middle is this near to a wall's face stands against it, or on something that does.
const AGAINST: f32 = 0.55;
/// A piece hangs on a wall if it is as near and as high as either of these: a picture, or a cupboard.
const HANGING: [[f32; 2]; 2] = [[0.1, 0.3], [0.25, 1.1]];

/// Whether a piece is within some distance of a wall's faces, and at least some height above its foot.
fn is_at(piece: &Addition, placing: &Placing, wall: &Zone, [distance, height]: [f32; 2]) -> bool {
    placing.point(piece.to.position).is_ok_and(|at| {
        let is_in_storey = (wall.foot().y + height..wall.bounds.maxs.y - 0.3).contains(&at.y);
        is_in_storey && wall.grown(Vec3::new(0.0, 0.1, distance)).contains(at)
    })
}

pub fn carry(shown: &mut Alternative, placing: &Placing, wall: &Zone, offset: Vec3) {
    for piece in shown.additions.iter_mut().filter(|own| is_at(own, placing, wall, [AGAINST, -0.1])) {
        piece.to.position += placing.vector_in_layout(offset);
    }
}

/// What staging has hung on a wall goes with it. The user's own pieces are theirs to move.
pub fn take_down(shown: &mut Alternative, placing: &Placing, wall: &Zone) {
    shown
        .additions
        .retain(|own| !(own.staged && HANGING.iter().any(|&reach| is_at(own, placing, wall, reach))));
}
