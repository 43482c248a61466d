//! Beds and bedding.

use std::f32::consts::FRAC_PI_2;

use crate::house::palette::*;
use crate::kit::prelude::*;
use crate::kit::procedural::noise;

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
