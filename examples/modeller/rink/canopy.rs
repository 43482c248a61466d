//! Everything overhead: the roof, its fascia and girders, its lamps and its signs.

use super::palette::*;
use super::posts::{self, CORNER_POST, FINIAL_HEIGHT, SIDE_POST};
use super::trimmings::*;
use crate::house::furniture::dome_pendant;
use crate::house::palette::*;
use crate::kit::prelude::*;

const EAVES: RoundedRect = RoundedRect { half: vec2(8.1, 6.1), radius: 1.6, steps: 6 };
const BAYS: usize = 36;
const FASCIA_FOOT: f32 = 3.58;
const FASCIA_HEIGHT: f32 = 0.62;
const ROOF: f32 = FASCIA_FOOT + FASCIA_HEIGHT - 0.05;
const RISE: f32 = 2.9;

pub fn build(scene: &mut Scene) {
    let flags = flagstaff(SUNSHINE).scaled(1.6, 1.6, 1.6).row(2, 4.0).raised(RISE - 0.1);
    scene.overhead("Canopy", tent_roof(CHERRY, 2 * BAYS, EAVES, RISE).and(flags), Vec3::Y * ROOF);
    for (bay, (from, to)) in EAVES.bays(BAYS).enumerate() {
        // Widths are rounded up to a centimetre, so that bays share meshes.
        let board = fascia((from.distance(to) * 100.0).ceil() / 100.0, [LAGOON, NAVY][bay % 2]);
        scene.overhead("Fascia", board, from.midpoint(to).with_y(FASCIA_FOOT)).along(to - from);
    }
    for (from, to) in posts::spans() {
        scene.overhead("Canopy frame", portal(from.distance(to)), from.midpoint(to)).along(to - from);
    }
    for x in [-SIDE_POST.x, SIDE_POST.x] {
        scene.overhead("Girder", girder(2.0 * CORNER_POST.y), [x, ROOF, 0.0]).facing(90.0);
    }
    for (y, z, facing) in [
        (4.75, EAVES.half.y + 0.1, 0.0),
        (4.75, -EAVES.half.y - 0.1, 180.0),
        (3.55, 0.15 - CORNER_POST.y, 0.0),
    ] {
        scene.overhead("Sign", sign(), [0.0, y, z]).facing(facing);
    }
}

/// One bay, decorated on both sides.
fn fascia(width: f32, colour: u32) -> Model {
    let face = plaque(width - 0.24, 0.36, colour).with(paint(IVORY), star(0.13).at(0.0, 0.0, 0.008)).at(
        0.0,
        FASCIA_HEIGHT / 2.0 + 0.03,
        0.036,
    );
    let third = width / 3.0;
    Model::of(paint(CHERRY), block(width, FASCIA_HEIGHT, 0.06))
        .with(paint(SUNSHINE), block(width, 0.06, 0.14).raised(FASCIA_HEIGHT))
        .with(paint(SUNSHINE), scallop(third, 0.2).row(3, third))
        .with(BULB, bulb().scaled(1.1, 1.1, 2.0).row(3, third).raised(0.07))
        .and(face.front_and_back())
}

/// A beam between two posts, with its brackets and the upper part of the post at its -X end.
fn portal(length: f32) -> Model {
    let end = length / 2.0;
    let curve = [(0.0, -0.95), (0.08, -0.55), (0.28, -0.25), (0.58, -0.07), (0.95, 0.0)];
    let bracket = wire(&curve.map(|(along, y)| vec3(end - along, ROOF - 0.06 + y, 0.0)), 0.028);
    let upright = lathe_with_sides(&[(0.05, FINIAL_HEIGHT), (0.05, ROOF + 0.05)], 8).at(-end, 0.0, 0.0);
    Model::of(paint(IVORY), block(length, 0.1, 0.08).raised(ROOF - 0.08).and(upright))
        .with(paint(SUNSHINE), bracket.left_and_right())
}

/// A lattice along X that hangs from y = 0, with bulbs and lamps under it.
fn girder(length: f32) -> Model {
    const DEPTH: f32 = 0.4;
    const CELLS: usize = 12;
    let pitch = length / CELLS as f32;
    let web = wire(&[Vec3::NEG_Y * DEPTH, Vec3::X * pitch / 2.0], 0.02).left_and_right().row(CELLS, pitch);
    Model::of(paint(IVORY), web.and(block(length, 0.06, 0.07).raised(-DEPTH - 0.03).stack(2, DEPTH)))
        .with(BULB, bulb().row(2 * CELLS, pitch / 2.0).raised(-DEPTH - 0.06))
        .and(dome_pendant(0.24, 0.5, glaze(LAGOON)).row(2, 6.0 * pitch).raised(-DEPTH - 0.03))
}

fn sign() -> Model {
    let border = RoundedRect { half: vec2(2.2, 0.53), radius: 0.33, steps: 3 };
    let bulbs = Mesh::all(border.bays(26).map(|(place, _)| bulb().moved(place))).pitched(90.0);
    signboard("DODGEMS", 0.56, NAVY)
        .with(BULB, bulbs.at(0.0, 0.0, 0.02))
        .with(paint(SUNSHINE), star(0.36).front_and_back().raised(0.82))
}
