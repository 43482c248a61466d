//! Tables and desks.

use super::storage::knob;
use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

pub const TABLE_HEIGHT: f32 = 0.75;
pub const COFFEE_TABLE_HEIGHT: f32 = 0.4;
pub const SIDE_TABLE_HEIGHT: f32 = 0.52;

pub fn table(width: f32, height: f32, depth: f32, timber: Material) -> Model {
    let (x, z, underside) = (width / 2.0 - 0.09, depth / 2.0 - 0.08, height - 0.032);
    Model::of(timber, rounded(width, 0.032, depth, 0.01).raised(underside))
        .with(timber, slab(2.0 * x, 0.06, 2.0 * z).raised(underside - 0.056))
        .with(timber, leg((x + 0.035, z + 0.025), [x, underside, z], 0.02 + 0.007 * width).four_corners())
}

pub fn coffee_table() -> Model {
    let top = COFFEE_TABLE_HEIGHT;
    let ring = |inset: f32, y: f32| (0.6 - inset, 0.32 - inset, y);
    let edge = [ring(0.03, top - 0.032), ring(0.0, top - 0.008), ring(0.005, top)];
    let rings = [&[(0.0, 0.0, top - 0.032)], &edge[..], &[(0.0, 0.0, top)]].concat();
    Model::of(WALNUT, loft(&rings, 0.7, 32))
        .with(WALNUT, leg((0.46, 0.21), [0.38, top - 0.03, 0.15], 0.025).four_corners())
}

/// A round table on three legs.
pub fn tripod_table(radius: f32, height: f32, top: Material) -> Model {
    let legs = leg((0.0, radius * 0.85), [0.0, height - 0.02, radius * 0.55], 0.019).ring(3);
    Model::of(top, disc(radius, 0.025).raised(height - 0.025)).with(OAK, legs)
}

pub fn side_table() -> Model {
    tripod_table(0.24, SIDE_TABLE_HEIGHT, MARBLE)
}

pub fn garden_table() -> Model {
    let underside = TABLE_HEIGHT - 0.028;
    let slats = slab(0.142, 0.028, 1.6).row(6, 0.15).raised(underside).turned(90.0);
    let legs = slab(0.065, underside, 0.065).at(0.7, 0.0, 0.37).four_corners();
    let long_rails = slab(1.38, 0.07, 0.025).at(0.0, underside - 0.07, 0.37).front_and_back();
    let cross_rails = slab(0.025, 0.07, 0.72).row(3, 0.7).raised(underside - 0.07);
    Model::of(TEAK, Mesh::all([slats, legs, long_rails, cross_rails]))
}

pub fn parasol() -> Model {
    let canopy = [(0.0, 2.56), (0.6, 2.34), (1.29, 2.14), (1.3, 2.06), (1.31, 2.15), (0.6, 2.37), (0.0, 2.6)];
    let rib =
        rod([0.0, 2.48, 0.0], [0.0, 2.13, 1.28], 0.009).and(rod([0.0, 2.0, 0.0], [0.0, 2.31, 0.62], 0.008));
    Model::of(fabric(CREAM), lathe_with_sides(&canopy, 8))
        .with(TEAK, disc(0.022, 2.62).raised(0.04).and(rib.ring(8)))
        .with(ANTHRACITE, disc(0.26, 0.06))
}

/// A thick top on a loop of steel at each end.
pub fn steel_table(width: f32, height: f32, depth: f32, top: Material) -> Model {
    let ends =
        frame(depth - 0.08, height - 0.036, 0.035, 0.035).turned(90.0).at(width / 2.0 - 0.07, 0.0, 0.0);
    Model::of(top, slab(width, 0.036, depth).raised(height - 0.036)).with(IRON, ends.left_and_right())
}

pub fn pedestal_table(radius: f32, height: f32, top: Material) -> Model {
    let stem = [
        (0.0, 0.0),
        (radius * 0.6, 0.0),
        (radius * 0.58, 0.015),
        (0.06, 0.07),
        (0.035, height * 0.5),
        (0.1, height - 0.025),
    ];
    Model::of(top, disc(radius, 0.025).raised(height - 0.025)).with(JOINERY, lathe(&stem))
}

pub fn desk() -> Model {
    let drawers = Model::of(OAK, slab(0.38, 0.13, 0.02)).with(BRASS, knob().at(0.0, 0.065, 0.01));
    table(1.4, 0.74, 0.7, OAK)
        .with(WALNUT, block(0.4, 0.28, 0.56).at(0.38, 0.42, 0.02))
        .and(drawers.stack(2, 0.137).at(0.38, 0.425, 0.31))
}
