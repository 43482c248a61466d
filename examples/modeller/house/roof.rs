//! The pitched roof and the rest of the outside trim: gutters, chimney, porch and the terrace's railing.

use super::palette::*;
use super::plan::*;
use super::stairs::balustrade;
use crate::kit::prelude::*;

const PITCH: f32 = 30.0;
const EAVES: f32 = 0.45;
const THICKNESS: f32 = 0.16;

pub fn build(scene: &mut Scene) {
    scene.fixed("Roof", roof(), [WEST.midpoint(UPPER_EAST), WALL_TOP, 0.0]);
    scene.fixed("Chimney", chimney(), [-3.7, WALL_TOP + 1.0, 1.6]);
    scene.fixed("Porch", porch(), [-2.55, 0.0, NORTH]).facing(180.0);
    scene.fixed("Roof terrace railing", railing(), Vec3::ZERO);
    for (z, facing) in [(SOUTH, 0.0), (NORTH, 180.0)] {
        scene.fixed("Downpipe", downpipe(), [WEST + 0.25, GARDEN_LEVEL, z]).facing(facing);
    }
    for (x, z, facing) in [(2.85, SOUTH, 0.0), (-3.75, NORTH, 180.0)] {
        scene.fixed("Outside light", outside_light(), [x, 1.85, z]).facing(facing);
    }
}

fn roof() -> Model {
    let (sin, cos) = PITCH.to_radians().sin_cos();
    let ridge = SOUTH * sin / cos;
    let (length, slope) = (UPPER_EAST - WEST + 0.7, (SOUTH + EAVES) / cos);
    let loft_space =
        prism(&[(NORTH, 0.0), (SOUTH, 0.0), (0.0, ridge)], UPPER_EAST - WEST).turned(90.0).with_world_uvs();
    // One slope, lying flat with its ridge along X, is tipped into place and mirrored.
    let half = length / 2.0;
    let barge_board = span([half - 0.01, -0.06, 0.0], [half + 0.03, THICKNESS + 0.05, slope + 0.02]);
    let fascia = span([-half, -0.05, slope - 0.01], [half, THICKNESS - 0.01, slope + 0.015]);
    let gutter = rod([-half, 0.03, slope + 0.07], [half, 0.03, slope + 0.07], 0.06);
    let slopes = Model::of(JOINERY, span([-half, -0.02, 0.0], [half, THICKNESS - 0.02, slope]))
        .with(SLATES, span([-half, THICKNESS - 0.02, 0.0], [half, THICKNESS + 0.02, slope + 0.05]))
        .with(ANTHRACITE, Mesh::all([barge_board.left_and_right(), fascia, gutter]))
        .pitched(PITCH)
        .front_and_back();
    let capping =
        prism(&[(0.0, -0.12), (0.22, 0.13), (0.0, 0.28), (-0.22, 0.13)], length + 0.08).turned(90.0);
    slopes.with(ANTHRACITE, capping).raised(ridge).with(LARCH, loft_space)
}

fn chimney() -> Model {
    let pot = lathe(&[(0.13, 0.0), (0.1, 0.34), (0.12, 0.36), (0.12, 0.4), (0.08, 0.4), (0.0, 0.3)]);
    Model::of(BRICK, span([-0.34, 0.0, -0.45], [0.34, 2.4, 0.45]))
        .with(matt(0xb9b2a5), slab(0.8, 0.08, 1.02).raised(2.4))
        .with(matt(RUST), pot.at(0.0, 2.48, 0.2).front_and_back())
}

fn porch() -> Model {
    let post = slab(0.11, 2.42 - GARDEN_LEVEL, 0.11).at(1.35, GARDEN_LEVEL, 1.15).left_and_right();
    Model::of(ANTHRACITE, slab(3.1, 0.12, 1.4).at(0.0, 2.46, 0.69))
        .with(TEAK, post.and(slab(3.0, 0.05, 1.32).at(0.0, 2.42, 0.65)))
}

fn railing() -> Model {
    const KERB: f32 = 0.12;
    let (low, high) = (UPSTAIRS - 0.08, UPSTAIRS + KERB);
    let side = span([UPPER_EAST, low, SOUTH - 0.3], [EAST - 0.3, high, SOUTH + 0.04]).front_and_back();
    let end = span([EAST - 0.3, low, NORTH - 0.04], [EAST + 0.04, high, SOUTH + 0.04]);
    let (x, z) = (EAST - 0.13, SOUTH - 0.13);
    let (wall, middle) = (UPPER_EAST + 0.04, UPPER_EAST.midpoint(x));
    let posts =
        [(wall, z), (middle, z), (x, z), (x, z / 2.0), (x, 0.0), (x, -z / 2.0), (x, -z), (middle, -z)];
    let feet: Vec<_> = posts.into_iter().chain([(wall, -z)]).map(|(x, z)| vec3(x, high, z)).collect();
    balustrade(&feet, 0.98, TEAK).with(ANTHRACITE, side.and(end))
}

fn downpipe() -> Model {
    let top = WALL_TOP - GARDEN_LEVEL - 0.28;
    let path = [[0.0, 0.0, 0.06], [0.0, top - 0.7, 0.06], [0.0, top - 0.4, 0.06], [0.0, top - 0.15, 0.52]];
    Model::of(ANTHRACITE, bent_rod(&[&path[..], &[[0.0, top, 0.52]]].concat(), 0.036))
}

fn outside_light() -> Model {
    Model::of(IRON, slab(0.12, 0.025, 0.13).stack(2, 0.215).at(0.0, 0.0, 0.06))
        .with(OPAL, block(0.09, 0.2, 0.1).at(0.0, 0.02, 0.05))
}
