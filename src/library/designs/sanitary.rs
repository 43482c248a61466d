//! Bathroom fittings.

use super::storage::bar_handle;
use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

pub const VANITY_HEIGHT: f32 = 0.78;

/// A swan-necked mixer.
pub fn tap(height: f32) -> Model {
    let neck = [
        [0.0; 3],
        [0.0, height - 0.1, 0.0],
        [0.0, height, 0.0],
        [0.0, height, 0.16],
        [0.0, height - 0.07, 0.16],
    ];
    let lever = rod([0.0, 0.035, 0.0], [0.07, 0.055, 0.0], 0.006);
    Model::of(BRASS, Mesh::all([bent_rod(&neck, 0.011), disc(0.022, 0.055), lever]))
}

/// An oval vessel with a rolled rim: a bath or a basin.
fn vessel(half_width: f32, height: f32, half_depth: f32, sides: usize) -> Mesh {
    let wall = height * 0.08;
    let ring = |inset: f32, up: f32| (half_width - inset * wall, half_depth - inset * wall, up * height);
    let outside =
        [(0.0, 0.0, 0.0), ring(2.8, 0.0), ring(1.6, 0.15), ring(0.6, 0.55), ring(0.0, 0.97), ring(0.3, 1.0)];
    let inside = [ring(0.8, 1.0), ring(1.1, 0.96), ring(1.8, 0.5), ring(3.2, 0.24), (0.0, 0.0, height * 0.2)];
    loft(&[&outside[..], &inside].concat(), 0.7, sides)
}

pub fn bath() -> Model {
    Model::of(CHINA, vessel(0.86, 0.58, 0.39, 36))
        .with(TEAK, slab(0.2, 0.018, 0.76).at(0.35, 0.58, 0.0))
        .and(tap(0.85).at(0.0, 0.0, -0.43))
}

/// A wall-hung cabinet with basins on it.
pub fn vanity(basins: usize) -> Model {
    const WIDTH_PER_BASIN: f32 = 0.68;
    let width = WIDTH_PER_BASIN * basins as f32;
    let place = Model::of(CHINA, vessel(0.22, 0.12, 0.16, 24).at(0.0, VANITY_HEIGHT, 0.29))
        .and(tap(0.26).at(0.0, VANITY_HEIGHT, 0.08))
        .with(OAK, slab(WIDTH_PER_BASIN - 0.012, 0.195, 0.02).stack(2, 0.205).at(0.0, 0.345, 0.455))
        .with(BRASS, bar_handle(0.2).stack(2, 0.205).at(0.0, 0.48, 0.465));
    place
        .row(basins, WIDTH_PER_BASIN)
        .with(WALNUT, block(width - 0.02, 0.41, 0.45).at(0.0, 0.345, 0.225))
        .with(MARBLE, slab(width + 0.01, 0.028, 0.48).at(0.0, VANITY_HEIGHT - 0.028, 0.24))
}

/// With its paper on the wall beside it.
pub fn toilet() -> Model {
    pan_and_cistern()
        .with(matt(CHALK), rod([0.32, 0.68, 0.07], [0.43, 0.68, 0.07], 0.052))
        .with(BRASS, bar_handle(0.18).scaled(1.0, 1.0, 2.3).at(0.375, 0.68, 0.0))
}

pub fn pan_and_cistern() -> Model {
    let pan = [(0.12, 0.2, 0.0), (0.125, 0.21, 0.15), (0.17, 0.25, 0.3), (0.18, 0.26, 0.4), (0.0, 0.0, 0.4)];
    let lid = [
        (0.0, 0.0, 0.405),
        (0.185, 0.24, 0.405),
        (0.185, 0.24, 0.43),
        (0.165, 0.22, 0.445),
        (0.0, 0.0, 0.448),
    ];
    Model::of(CHINA, loft(&pan, 0.75, 20).at(0.0, 0.0, 0.4).and(loft(&lid, 0.75, 20).at(0.0, 0.0, 0.43)))
        .with(CHINA, rounded(0.24, 0.395, 0.3, 0.03).at(0.0, 0.0, 0.15))
        .with(CHINA, rounded(0.38, 0.4, 0.18, 0.03).at(0.0, 0.39, 0.09))
        .with(CHINA, rounded(0.395, 0.03, 0.195, 0.012).at(0.0, 0.78, 0.097))
        .with(BRASS, disc(0.022, 0.006).at(0.0, 0.81, 0.1))
}

/// A walk-in shower for a corner on its right, screened along its front and open on its left.
pub fn shower(width: f32, depth: f32) -> Model {
    let riser = [[0.0, 1.1, 0.05], [0.0, 2.0, 0.05], [0.0, 2.18, 0.05], [0.0, 2.18, 0.4], [0.0, 2.1, 0.4]];
    let valve =
        rod([-0.14, 1.1, 0.05], [0.14, 1.1, 0.05], 0.022).and(block(0.16, 0.03, 0.05).at(0.0, 1.085, 0.025));
    let screen =
        Model::of(IRON, frame(width, 2.0, 0.022, 0.022)).with(GLASS, pane(width - 0.02, 1.98).raised(1.0));
    Model::of(CHINA, rounded(width, 0.04, depth, 0.01).at(0.0, 0.0, depth / 2.0))
        .with(BRASS, Mesh::all([bent_rod(&riser, 0.011), valve, disc(0.12, 0.014).at(0.0, 2.09, 0.4)]))
        .with(BRASS, disc(0.05, 0.003).at(0.0, 0.04, depth / 2.0))
        .and(screen.at(0.0, 0.04, depth - 0.02))
}

/// A ladder radiator with towels over it, rising from y = 0.
pub fn towel_rail() -> Model {
    let upright = rod([0.26, 0.0, 0.07], [0.26, 1.2, 0.07], 0.013);
    let fixings = rod([0.26, 0.1, 0.0], [0.26, 0.1, 0.07], 0.009).stack(2, 1.0);
    let rungs = rod([-0.26, 0.08, 0.07], [0.26, 0.08, 0.07], 0.009).stack(8, 0.15);
    Model::of(BRASS, upright.and(fixings).left_and_right().and(rungs))
        .with(fabric(BLUSH), rounded(0.4, 0.42, 0.055, 0.026).at(0.0, 0.585, 0.07))
        .with(fabric(CHALK), rounded(0.34, 0.34, 0.055, 0.026).at(0.02, 0.215, 0.07))
}

pub const TOWEL_THICKNESS: f32 = 0.06;

pub fn folded_towel(colour: u32) -> Model {
    Model::of(fabric(colour), rounded(0.3, 0.032, 0.23, 0.015).stack(2, TOWEL_THICKNESS - 0.032))
}

/// A vanity on legs.
pub fn washstand(basins: usize) -> Model {
    let x = 0.34 * basins as f32 - 0.05;
    vanity(basins).with(WALNUT, leg((x, 0.18), [x, 0.35, 0.18], 0.02).four_corners().at(0.0, 0.0, 0.225))
}

pub fn basin_on_top(width: f32, depth: f32) -> Model {
    Model::of(MARBLE, slab(width, 0.028, depth))
        .with(CHINA, vessel(0.16, 0.12, 0.11, 24).at(0.0, 0.028, 0.04))
        .and(tap(0.24).at(0.0, 0.028, 0.05 - depth / 2.0))
}

pub fn pedestal_basin() -> Model {
    let pedestal =
        loft(&[(0.1, 0.09, 0.0), (0.075, 0.07, 0.1), (0.075, 0.07, 0.6), (0.11, 0.1, 0.7)], 0.7, 16);
    let bowl =
        vessel(0.22, 0.15, 0.15, 24).at(0.0, 0.69, 0.2).and(rounded(0.4, 0.1, 0.1, 0.02).at(0.0, 0.74, 0.05));
    Model::of(CHINA, bowl.and(pedestal.at(0.0, 0.0, 0.16)))
        .and(tap(0.17).scaled(1.0, 1.0, 0.7).at(0.0, 0.84, 0.04))
}

/// A bath with a panelled side, to stand along a wall.
pub fn panelled_bath(length: f32) -> Model {
    let ring = |inset: f32, y: f32| (length / 2.0 - inset, 0.36 - inset, y);
    let rim = loft(
        &[ring(0.012, 0.0), ring(0.012, 0.52), ring(0.0, 0.52), ring(0.0, 0.56), ring(0.07, 0.56)],
        0.06,
        32,
    );
    let hollow = loft(
        &[ring(0.07, 0.56), ring(0.085, 0.54), ring(0.12, 0.25), ring(0.2, 0.14), (0.0, 0.0, 0.13)],
        0.06,
        32,
    );
    let rounded_off = |at: Vec3| at * Vec3::ONE.with_x(1.0 - (0.56 - at.y) * at.z * at.z * 4.0);
    Model::of(CHINA, rim.and(hollow.warped(rounded_off))).and(tap(0.2).at(0.0, 0.56, -0.325))
}

/// A shower with glass on its front and on both sides.
pub fn shower_cubicle(side: f32) -> Model {
    let glass = Model::of(IRON, frame(side - 0.04, 2.0, 0.022, 0.022))
        .with(GLASS, pane(side - 0.06, 1.98).raised(1.0));
    shower(side, side)
        .and(glass.turned(90.0).at(side / 2.0 - 0.012, 0.04, side / 2.0 - 0.012).left_and_right())
}
