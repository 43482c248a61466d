//! The puck and the mallets, at the sizes that the game's rules use.

use std::f32::consts::FRAC_PI_2;

use crate::house::palette::*;
use crate::kit::prelude::*;

const SIDES: usize = 32;

pub fn puck() -> Model {
    const RADIUS: f32 = 0.06;
    const HEIGHT: f32 = 0.02;
    const BEVEL: f32 = 0.003;
    let (edge, dish) = (RADIUS - BEVEL, (0.042, HEIGHT - 0.002));
    let body = [
        (0.0, 0.0),
        (edge, 0.0),
        (RADIUS, BEVEL),
        (RADIUS, HEIGHT - BEVEL),
        (edge, HEIGHT),
        (0.046, HEIGHT),
        dish,
    ];
    Model::of(glaze(0x14863c), lathe_with_sides(&body, SIDES))
        .with(glaze(0x7fdc2c), lathe_with_sides(&[dish, (0.0, dish.1)], SIDES))
}

pub fn mallet(colour: u32) -> Model {
    const RADIUS: f32 = 0.08;
    const HEIGHT: f32 = 0.15;
    const FELT: f32 = 0.004;
    let (base, handle) = (HEIGHT / 4.0, RADIUS / 3.0);
    let rim = [
        (RADIUS, FELT),
        (RADIUS, base - 0.007),
        (RADIUS - 0.002, base - 0.002),
        (RADIUS - 0.007, base),
        (RADIUS - 0.013, base - 0.002),
    ];
    let well = [
        (RADIUS - 0.02, base - 0.014),
        (handle + 0.012, base - 0.016),
        (handle + 0.003, base - 0.01),
        (handle, base),
    ];
    let dome = [0.0, 0.25, 0.5, 0.75, 1.0].map(|part: f32| {
        let (sin, cos) = (part * FRAC_PI_2).sin_cos();
        (handle * cos.max(0.0), HEIGHT - handle * (1.0 - sin))
    });
    Model::of(glaze(colour), lathe_with_sides(&[&rim[..], &well, &dome].concat(), SIDES))
        .with(matt(CHARCOAL), lathe_with_sides(&[(0.0, 0.0), (RADIUS - 0.002, 0.0), rim[0]], SIDES))
}
