//! The barrier: a rubber bumper on the floor's edge, and behind it a painted wall and a rail.

use super::EDGE;
use super::palette::*;
use super::trimmings::plaque;
use crate::house::palette::*;
use crate::kit::prelude::*;

/// The wall's faces, measured out from the edge of the floor.
const INSIDE: f32 = 0.1;
const OUTSIDE: f32 = 0.2;
const WALL_TOP: f32 = 0.68;
const RAIL: f32 = 0.88;

pub fn build(scene: &mut Scene) {
    scene.fixed("Barrier", mouldings(), Vec3::ZERO);
    let middle = EDGE.half + INSIDE.midpoint(OUTSIDE);
    let straight = (EDGE.half - EDGE.radius) * 2.0;
    for (length, bays, out, turn) in [(straight.x, 9, middle.y, 0.0), (straight.y, 7, middle.x, 90.0)] {
        for turn in [turn, turn + 180.0_f32] {
            let (sin, cos) = turn.to_radians().sin_cos();
            scene.fixed("Barrier panels", panels(length, bays), vec3(sin, 0.0, cos) * out).facing(turn);
        }
    }
}

fn mouldings() -> Model {
    let bumper = [(INSIDE, 0.29), (0.03, 0.28), (0.0, 0.24), (0.0, 0.0)];
    let wall = [(OUTSIDE, 0.0), (OUTSIDE, WALL_TOP), (INSIDE, WALL_TOP), (INSIDE, 0.25)];
    let plinth = [(OUTSIDE + 0.03, 0.0), (OUTSIDE + 0.03, 0.2), (OUTSIDE, 0.23)];
    let bead = |half: f32, y: f32| {
        let section = [
            (0.0, -0.025),
            (half, -0.02),
            (half, 0.015),
            (0.0, 0.025),
            (-half, 0.015),
            (-half, -0.02),
            (0.0, -0.025),
        ];
        EDGE.grown(INSIDE.midpoint(OUTSIDE)).moulding(&section).raised(y)
    };
    Model::of(RUBBER, EDGE.moulding(&bumper))
        .with(paint(CHERRY), EDGE.moulding(&wall))
        .with(paint(NAVY), EDGE.moulding(&plinth))
        .with(paint(IVORY), bead(0.07, WALL_TOP))
        .with(glaze(SUNSHINE), bead(0.03, RAIL))
}

/// The decoration of both faces of a straight side, and the stanchions of its rail.
fn panels(length: f32, bays: usize) -> Model {
    let pitch = length / bays as f32;
    let panel =
        |bay: usize| {
            let stars = star(0.06).row(2, 0.56).and(star(0.115));
            plaque(pitch - 0.2, 0.3, [LAGOON, NAVY][bay % 2])
                .with(paint(IVORY), stars.at(0.0, 0.0, 0.008))
                .at((bay as f32 + 0.5) * pitch - length / 2.0, 0.47, (OUTSIDE - INSIDE) / 2.0 + 0.004)
        };
    let stanchion = lathe_with_sides(&[(0.028, WALL_TOP), (0.015, RAIL)], 6);
    Model::all((0..bays).map(panel))
        .front_and_back()
        .with(paint(IVORY), stanchion.row(2 * bays + 1, pitch / 2.0))
}
