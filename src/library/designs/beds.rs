//! Beds and bedding.

use std::f32::consts::FRAC_PI_2;

use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;
use crate::model::procedural::noise;

const LENGTH: f32 = 2.0;
const MATTRESS_TOP: f32 = 0.52;

/// A made bed with its head to -Z. A wide one has two places.
pub fn bed(width: f32, headboard: u32, duvet: u32, accent: u32) -> Model {
    let places = if width > 1.3 { 2 } else { 1 };
    let (place, head) = (width / places as f32, -LENGTH / 2.0);
    let flute = (width + 0.1) / (3 * places) as f32;
    let flutes = rounded(flute + 0.01, 0.65 + 0.15 * places as f32, 0.1, 0.034).row(3 * places, flute);
    let (x, z) = (width / 2.0 - 0.05, LENGTH / 2.0 - 0.06);
    let propped = |size: Vec3, lean: f32, z: f32| {
        pillow(size.x, size.y, size.z).pitched(-lean).row(places, place - 0.04).at(
            0.0,
            MATTRESS_TOP,
            head + z,
        )
    };
    let layer = |margin: f32, from: f32, to: f32, drop: f32| {
        drape(width + 2.0 * margin, [from, to], drop).raised(MATTRESS_TOP + margin)
    };
    Model::of(OAK, rounded(width + 0.06, 0.13, LENGTH + 0.06, 0.015).raised(0.17))
        .with(OAK, leg((x + 0.02, z + 0.02), [x, 0.18, z], 0.034).four_corners())
        .with(fabric(headboard), flutes.at(0.0, 0.22, head - 0.045))
        .with(fabric(CHALK), rounded(width, 0.24, LENGTH, 0.06).raised(MATTRESS_TOP - 0.24))
        .with(fabric(CHALK), propped(vec3(0.72, 0.48, 0.2), 48.0, 0.4))
        .with(fabric(accent), propped(vec3(0.46, 0.36, 0.15), 35.0, 0.56))
        .with(fabric(duvet), layer(0.05, -0.38, 1.06, 0.3))
        .with(fabric(CHALK), layer(0.07, -0.42, -0.08, 0.3))
        .with(fabric(accent), layer(0.068, 0.3, 0.92, 0.38))
}

/// Pillows, a duvet and a throw, which lie wholly on top of a bare mattress.
pub fn bedding(width: f32, length: f32, duvet: u32, accent: u32) -> Model {
    let (places, head) = (if width > 1.3 { 2 } else { 1 }, -length / 2.0);
    let propped = |size: Vec3, lean: f32, z: f32| {
        let row = pillow(size.x.min(width - 0.1), size.y, size.z).pitched(-lean);
        row.row(places, width / places as f32 - 0.04).at(0.0, 0.1, head + z)
    };
    Model::of(fabric(CHALK), rounded(width - 0.03, 0.1, length, 0.04))
        .with(fabric(CHALK), propped(vec3(0.68, 0.46, 0.2), 60.0, 0.48))
        .with(fabric(accent), propped(vec3(0.46, 0.36, 0.15), 42.0, 0.62))
        .and(quilt(width, length - 0.62, 0.15, duvet, accent).at(0.0, 0.0, 0.31))
}

/// A duvet that is turned down at its head, with a throw at its foot.
pub fn quilt(width: f32, length: f32, thickness: f32, duvet: u32, accent: u32) -> Model {
    let layer =
        |inset: f32, from: f32, to: f32, top: f32| drape(width - 2.0 * inset, [from, to], top).raised(top);
    let (head, top) = (-length / 2.0, thickness + 0.018);
    Model::of(fabric(duvet), layer(0.014, head + 0.04, -head, thickness))
        .with(fabric(CHALK), layer(0.004, head, head + 0.32, top))
        .with(fabric(accent), layer(0.0, -head - 0.7, -head - 0.14, top))
}

pub fn cot() -> Model {
    let bars = |length: f32, count: usize| {
        let rails = slab(length, 0.04, 0.022).raised(0.28).stack(2, 0.58);
        rails.and(rod([0.0, 0.3, 0.0], [0.0, 0.87, 0.0], 0.008).row(count, length / (count + 1) as f32))
    };
    let sides = bars(1.22, 14)
        .at(0.0, 0.0, 0.32)
        .front_and_back()
        .and(bars(0.62, 7).turned(90.0).at(0.62, 0.0, 0.0).left_and_right());
    Model::of(JOINERY, sides)
        .with(OAK, slab(0.04, 0.93, 0.04).at(0.62, 0.0, 0.32).four_corners())
        .with(fabric(SKY), rounded(1.2, 0.11, 0.6, 0.03).raised(0.3))
}

pub fn bunk_bed() -> Model {
    let berth = |duvet: u32| {
        Model::of(OAK, slab(0.96, 0.12, LENGTH))
            .with(
                fabric(CHALK),
                rounded(0.88, 0.14, LENGTH - 0.06, 0.04)
                    .raised(0.08)
                    .and(cushion(0.6, 0.13, 0.38).at(0.0, 0.2, -0.72)),
            )
            .with(fabric(duvet), rounded(0.91, 0.12, 1.4, 0.05).at(0.0, 0.14, 0.26))
    };
    let ladder = slab(0.03, 1.3, 0.04)
        .at(0.5, 0.0, 0.2)
        .front_and_back()
        .and(rod([0.5, 0.3, -0.2], [0.5, 0.3, 0.2], 0.014).stack(4, 0.28));
    let guard = slab(0.025, 0.07, LENGTH).at(0.47, 1.56, 0.0).left_and_right();
    let posts = slab(0.055, 1.66, 0.055).at(0.47, 0.0, LENGTH / 2.0).four_corners();
    Model::all([berth(SKY).raised(0.2), berth(OCHRE).raised(1.18)])
        .with(OAK, Mesh::all([posts, guard, ladder.at(0.0, 0.0, 0.68)]))
}

/// Soft cloth lying at y = 0 between two values of Z, and hanging down by `drop` all round. Layers share
/// their wrinkles, so that they do not show through each other.
fn drape(width: f32, [from, to]: [f32; 2], drop: f32) -> Mesh {
    const EDGE: f32 = 0.075;
    const FLAT_STEPS: usize = 6;
    const EDGE_STEPS: usize = 4;
    // From one hem to the other: how far along a step is, and how far down.
    let section = |step: usize, half: f32| {
        let from_middle = step as f32 - (EDGE_STEPS + FLAT_STEPS / 2) as f32;
        let over_edge = (from_middle.abs() - (FLAT_STEPS / 2) as f32).max(0.0);
        let (sin, cos) = ((over_edge / (EDGE_STEPS - 1) as f32).min(1.0) * FRAC_PI_2).sin_cos();
        let flat = (from_middle.abs() / (FLAT_STEPS / 2) as f32).min(1.0) * (half - EDGE);
        let down = if over_edge == EDGE_STEPS as f32 { drop } else { EDGE * (1.0 - cos) };
        ((flat + EDGE * sin).copysign(from_middle), down)
    };
    let steps = FLAT_STEPS + 2 * EDGE_STEPS;
    sheet(steps, steps, |column, row| {
        let ((x, side), (along, end)) = (section(column, width / 2.0), section(row, (to - from) / 2.0));
        let (z, down) = (from.midpoint(to) - along, side.max(end));
        let wrinkle = noise(vec2(x + z * 0.5, z) / 4.0, 10.0, 16.0, 1);
        vec3(x + wrinkle * 0.03 * down * x.signum(), wrinkle * 0.012 - down, z)
    })
}
