//! Fitted kitchen units and appliances.

use super::sanitary::tap;
use super::storage::{bar_handle, shaker_front};
use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

pub const WORKTOP_HEIGHT: f32 = 0.91;
const DEPTH: f32 = 0.58;
const PLINTH: f32 = 0.1;
const CARCASS_TOP: f32 = 0.88;
const TALL_UNIT_HEIGHT: f32 = 2.25;
const GAP: f32 = 0.006;
const UNIT_PAINT: Material = paint(0x7d9484);
const SHADOW_GAP: Material = paint(0x3c4841);

/// A kind of base unit.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Cupboard,
    Drawers,
    Sink,
    /// The blind part of a corner, with the post that closes it.
    Blank,
}

/// A run of base units with their widths, along +X from the origin.
pub fn base_units(units: &[(Unit, f32)]) -> Model {
    let (mut run, mut x) = (Model::default(), 0.0);
    // The worktop is one piece on each side of a sink, and a narrow ledge behind it.
    for stretch in units.chunk_by(|a, b| a.0 != Unit::Sink && b.0 != Unit::Sink) {
        let start = x;
        for &(unit, width) in stretch {
            run = run.and(base_unit(unit, width).at(x + width / 2.0, 0.0, 0.0));
            x += width;
        }
        let depth = if stretch[0].0 == Unit::Sink { 0.13 } else { DEPTH + 0.04 };
        run = run.with(MARBLE, worktop(x - start, depth).at(start.midpoint(x), 0.0, depth / 2.0));
    }
    run
}

fn worktop(width: f32, depth: f32) -> Mesh {
    slab(width, WORKTOP_HEIGHT - CARCASS_TOP, depth).raised(CARCASS_TOP)
}

fn carcass(width: f32, top: f32) -> Model {
    Model::of(UNIT_PAINT, block(width, top - PLINTH, DEPTH).at(0.0, PLINTH, DEPTH / 2.0))
        .with(SHADOW_GAP, block(width, PLINTH, DEPTH - 0.05).at(0.0, 0.0, DEPTH / 2.0 - 0.025))
        .with(SHADOW_GAP, pane(width, top - PLINTH).at(0.0, PLINTH.midpoint(top), DEPTH + 0.002))
}

/// A front between two heights, with its handle at a third.
fn front(width: f32, [bottom, top]: [f32; 2], handle: f32) -> Model {
    Model::of(UNIT_PAINT, shaker_front(width - GAP, top - bottom - GAP).raised(bottom))
        .with(BRASS, bar_handle(0.16).at(0.0, handle, 0.02))
        .at(0.0, 0.0, DEPTH)
}

fn base_unit(unit: Unit, width: f32) -> Model {
    let hung = |bottom: f32, top: f32| front(width, [bottom, top], top - 0.033);
    let body = carcass(width, CARCASS_TOP);
    match unit {
        Unit::Blank => body.with(
            UNIT_PAINT,
            block(0.05, CARCASS_TOP - PLINTH, 0.04).at(width / 2.0 - 0.025, PLINTH, DEPTH + 0.02),
        ),
        Unit::Cupboard => body.and(hung(PLINTH, CARCASS_TOP)),
        Unit::Drawers => Model::all([body, hung(PLINTH, 0.4), hung(0.4, 0.7), hung(0.7, CARCASS_TOP)]),
        Unit::Sink => {
            let doors = front(width / 2.0, [PLINTH, 0.66], 0.627).row(2, width / 2.0);
            carcass(width, 0.66).and(doors).and(butler_sink(width)).and(tap(0.32).at(
                0.0,
                WORKTOP_HEIGHT,
                0.075,
            ))
        }
    }
}

fn butler_sink(width: f32) -> Model {
    let ring = |inset: f32, y: f32| (width / 2.0 + 0.012 - inset, 0.265 - inset, y);
    let walls = [
        ring(0.0, 0.0),
        ring(0.0, 0.23),
        ring(0.01, 0.24),
        ring(0.03, 0.24),
        ring(0.04, 0.23),
        ring(0.055, 0.04),
    ];
    let rings = [&[(0.0, 0.0, 0.0)], &walls[..], &[(0.0, 0.0, 0.035)]].concat();
    Model::of(CHINA, loft(&rings, 0.1, 24)).with(STEEL, disc(0.035, 0.008).raised(0.034)).at(0.0, 0.66, 0.38)
}

pub fn oven_tower() -> Model {
    let oven = |height: f32| {
        let dials = disc(0.016, 0.02).pitched(90.0).row(2, 0.36).at(0.0, height - 0.045, 0.02);
        Model::of(STEEL, slab(0.59, height - GAP, 0.04))
            .with(BLACK_GLASS, block(0.55, height - 0.12, 0.05).raised(0.025))
            .with(BLACK_GLASS, block(0.14, 0.036, 0.046).raised(height - 0.063).and(dials))
            .with(STEEL, bar_handle(0.48).at(0.0, height - 0.135, 0.025))
    };
    Model::all([
        carcass(0.6, TALL_UNIT_HEIGHT),
        front(0.6, [PLINTH, 0.7], 0.667),
        oven(0.6).at(0.0, 0.7, DEPTH),
        oven(0.42).at(0.0, 1.3, DEPTH),
        front(0.6, [1.72, TALL_UNIT_HEIGHT], 1.75),
    ])
}

pub fn fridge() -> Model {
    let door = rounded(0.425, 1.12, 0.07, 0.012).at(0.216, 0.72, 0.0).left_and_right();
    let drawer = rounded(0.857, 0.6, 0.07, 0.012).raised(0.11);
    let handles =
        bar_handle(0.6).rolled(90.0).at(0.045, 1.2, 0.0).left_and_right().and(bar_handle(0.6).raised(0.63));
    let appliance = Model::of(STEEL, door.and(drawer)).with(IRON, handles.at(0.0, 0.0, 0.035));
    carcass(0.9, TALL_UNIT_HEIGHT)
        .and(appliance.at(0.0, 0.0, DEPTH + 0.03))
        .and(front(0.45, [1.86, TALL_UNIT_HEIGHT], 1.89).row(2, 0.45))
}

pub const HOB_THICKNESS: f32 = 0.006;

pub fn hob() -> Model {
    let zone = lathe(&[(0.09, 0.0), (0.085, 0.0)]).at(0.2, HOB_THICKNESS + 0.0005, 0.12);
    Model::of(BLACK_GLASS, slab(0.78, HOB_THICKNESS, 0.5)).with(matt(0x8a8c90), zone.four_corners())
}

/// An extractor hood with its rim at y = 0 and its flue `height` above.
pub fn cooker_hood(height: f32) -> Model {
    let canopy = prism(&[(0.29, 0.08), (0.48, 0.08), (0.29, 0.55)], 0.88);
    let flue = span([-0.439, 0.08, 0.0], [0.439, height, 0.299]);
    Model::of(JOINERY, canopy.turned(-90.0).and(flue))
        .with(OAK, slab(0.92, 0.08, 0.5).at(0.0, 0.0, 0.25))
        .with(STEEL, block(0.7, 0.006, 0.34).at(0.0, -0.005, 0.25))
}

/// An island with drawers to -Z and an overhang for stools to +Z.
pub fn island() -> Model {
    let drawers = base_unit(Unit::Drawers, 0.6).row(3, 0.6).turned(180.0).at(0.0, 0.0, 0.16);
    let boards = slab(0.2, CARCASS_TOP, 0.02).row(9, 0.2).at(0.0, 0.0, 0.17);
    let ends = slab(0.04, CARCASS_TOP, 0.88).at(0.92, 0.0, 0.0).left_and_right();
    drawers.with(OAK, boards.and(ends)).with(MARBLE, worktop(1.94, 0.94))
}

pub fn pedal_bin() -> Model {
    let body =
        [(0.0, 0.02), (0.15, 0.02), (0.15, 0.56), (0.155, 0.565), (0.15, 0.59), (0.09, 0.62), (0.0, 0.63)];
    Model::of(paint(CREAM), lathe(&body))
        .with(IRON, disc(0.153, 0.035).and(slab(0.09, 0.012, 0.07).at(0.0, 0.02, 0.17)))
}

/// A front-loading washing machine or dryer.
pub fn laundry_machine() -> Model {
    let door = Model::of(STEEL, lathe(&[(0.21, 0.0), (0.2, 0.03), (0.155, 0.035)]))
        .with(BLACK_GLASS, lathe(&[(0.155, 0.035), (0.1, 0.05), (0.0, 0.055)]));
    Model::of(
        paint(CHALK),
        rounded(0.595, 0.85, 0.56, 0.015).and(slab(0.17, 0.08, 0.02).at(-0.18, 0.735, 0.277)),
    )
    .and(door.pitched(90.0).at(0.0, 0.42, 0.28))
    .with(STEEL, disc(0.033, 0.025).pitched(90.0).at(0.0, 0.775, 0.28))
    .with(BLACK_GLASS, slab(0.16, 0.055, 0.01).at(0.17, 0.748, 0.28))
}

/// One base unit with its worktop, centred on x = 0.
pub fn single_unit(unit: Unit, width: f32) -> Model {
    base_units(&[(unit, width)]).at(-width / 2.0, 0.0, 0.0)
}

/// A built-under oven, with a hob over it.
pub fn cooker() -> Model {
    let oven = Model::of(STEEL, slab(0.59, 0.6, 0.03).and(bar_handle(0.48).at(0.0, 0.47, 0.02))).with(
        BLACK_GLASS,
        block(0.55, 0.48, 0.04)
            .raised(0.025)
            .and(disc(0.016, 0.02).pitched(90.0).row(4, 0.12).at(0.0, 0.555, 0.015)),
    );
    Model::all([carcass(0.6, CARCASS_TOP), front(0.6, [PLINTH, 0.27], 0.237), oven.at(0.0, 0.274, DEPTH)])
        .with(MARBLE, worktop(0.6, DEPTH + 0.04).at(0.0, 0.0, DEPTH / 2.0 + 0.02))
        .and(hob().scaled(0.72, 1.0, 0.9).at(0.0, WORKTOP_HEIGHT, 0.32))
}

pub fn dishwasher() -> Model {
    let door = Model::of(STEEL, slab(0.594, 0.77, 0.04).and(bar_handle(0.48).at(0.0, 0.64, 0.02)))
        .with(BLACK_GLASS, block(0.56, 0.06, 0.044).raised(0.69));
    carcass(0.6, CARCASS_TOP)
        .and(door.at(0.0, PLINTH, DEPTH))
        .with(MARBLE, worktop(0.6, DEPTH + 0.04).at(0.0, 0.0, DEPTH / 2.0 + 0.02))
}

pub fn fridge_freezer() -> Model {
    let doors =
        rounded(0.596, 0.66, 0.06, 0.012).raised(0.05).and(rounded(0.596, 1.12, 0.06, 0.012).raised(0.72));
    let handles = bar_handle(0.34).rolled(90.0).at(-0.24, 0.5, 0.0).stack(2, 0.46);
    Model::of(ANTHRACITE, slab(0.59, 1.84, 0.54).at(0.0, 0.0, 0.27))
        .with(STEEL, doors.at(0.0, 0.0, 0.57).and(handles.at(0.0, 0.0, 0.6)))
}

pub fn larder() -> Model {
    Model::all([
        carcass(0.6, TALL_UNIT_HEIGHT),
        front(0.6, [PLINTH, 1.4], 1.1),
        front(0.6, [1.4, TALL_UNIT_HEIGHT], 1.433),
    ])
}

/// A wall cupboard, with its underside at y = 0.
pub fn wall_cupboard(width: f32) -> Model {
    const SIZE: Vec2 = vec2(0.7, 0.3);
    let doors = (width / 0.62).ceil();
    let door = front(width / doors, [0.0, SIZE.x], 0.033).row(doors as usize, width / doors);
    Model::of(UNIT_PAINT, block(width, SIZE.x, SIZE.y).at(0.0, 0.0, SIZE.y / 2.0))
        .with(SHADOW_GAP, pane(width, SIZE.x).at(0.0, SIZE.x / 2.0, SIZE.y + 0.002))
        .and(door.at(0.0, 0.0, SIZE.y - DEPTH))
}

pub fn extractor() -> Model {
    let canopy = loft(&[(0.0, 0.0, 0.0), (0.3, 0.24, 0.0), (0.3, 0.24, 0.05), (0.13, 0.12, 0.2)], 0.05, 16);
    Model::of(
        STEEL,
        canopy
            .warped(|at| at.with_z(at.z - (at.y - 0.05).max(0.0) * 0.8))
            .at(0.0, 0.0, 0.24)
            .and(slab(0.25, 0.42, 0.23).at(0.0, 0.18, 0.115)),
    )
}

pub fn splashback(width: f32, height: f32) -> Model {
    Model::of(WHITE_TILE, span([-width / 2.0, 0.0, 0.0], [width / 2.0, height, 0.008]))
}

pub fn microwave() -> Model {
    Model::of(
        STEEL,
        rounded(0.46, 0.27, 0.33, 0.012).and(disc(0.022, 0.015).pitched(90.0).at(0.175, 0.07, 0.165)),
    )
    .with(
        BLACK_GLASS,
        block(0.33, 0.21, 0.01).at(-0.045, 0.03, 0.164).and(block(0.07, 0.04, 0.01).at(0.175, 0.19, 0.164)),
    )
}

pub fn coffee_machine() -> Model {
    let body = rounded(0.22, 0.33, 0.16, 0.015)
        .at(0.0, 0.0, -0.07)
        .and(rounded(0.22, 0.1, 0.26, 0.015).at(0.0, 0.23, -0.02));
    Model::of(paint(RUST), body)
        .with(STEEL, slab(0.21, 0.03, 0.14).at(0.0, 0.0, 0.06).and(disc(0.03, 0.05).at(0.0, 0.18, 0.06)))
}
