//! What makes it a games room: arcade machines, a dartboard, a neon sign and the table's lamp.

use std::f32::consts::TAU;

use crate::house::furniture::dome_pendant;
use crate::house::palette::*;
use crate::kit::lettering::tube_lettering;
use crate::kit::prelude::*;
use crate::rink::palette::*;

const PINK_NEON: Material = Material::new("Pink neon", 0x802850, 0.4).glowing(0xff5aa8);
const BLUE_NEON: Material = Material::new("Blue neon", 0x206878, 0.4).glowing(0x48e0ff);
const SCREEN: Material = Material::new("Screen", 0x080a14, 0.3).glowing(0x141c48);

/// A neon sign to hang on a wall, centred on the origin.
pub fn neon_sign() -> Model {
    let border = RoundedRect { half: vec2(1.02, 0.2), radius: 0.12, steps: 5 };
    let tube = border.moulding(&[(0.0, 0.0), (0.009, 0.009), (0.0, 0.018), (-0.009, 0.009), (0.0, 0.0)]);
    Model::of(PINK_NEON, tube_lettering("AIR HOCKEY", 0.18))
        .with(BLUE_NEON, tube.pitched(90.0))
        .at(0.0, 0.0, 0.04)
        .and(Model::default().lit(0.0, 6.0).at(0.0, 0.0, 0.2))
        .with(matt(0x1c2030), rounded(2.2, 0.54, 0.04, 0.015).at(0.0, -0.27, 0.02))
}

/// An upright cabinet, with its back at z = 0.
pub fn arcade_machine(title: &str, colour: u32) -> Model {
    const WIDTH: f32 = 0.62;
    // Outlines are `(z, y)`, and each is convex.
    let across = |outline: &[(f32, f32)], width: f32| prism(outline, width).turned(-90.0);
    let base = [(0.0, 0.0), (0.58, 0.0), (0.58, 0.84), (0.0, 0.84)];
    let desk = [(0.0, 0.84), (0.58, 0.84), (0.74, 0.9), (0.74, 0.95), (0.48, 1.02), (0.0, 1.02)];
    let tube = [(0.0, 1.02), (0.48, 1.02), (0.36, 1.52), (0.0, 1.52)];
    let hood = [(0.0, 1.52), (0.56, 1.52), (0.56, 1.72), (0.0, 1.72)];
    let body = |width: f32| Mesh::all([&base[..], &desk, &tube, &hood].map(|outline| across(outline, width)));
    let cheek = body(0.025).scaled(1.0, 1.012, 1.03).at(WIDTH / 2.0 + 0.0125, 0.0, 0.0);
    let stripe = pane(0.58, 0.05).stack(3, 0.09).turned(90.0).at(WIDTH / 2.0 + 0.027, 0.5, 0.298);
    let marquee = Model::of(OPAL, pane(WIDTH - 0.04, 0.16))
        .with(paint(colour), lettering(title, 0.08).at(0.0, 0.0, 0.002));
    let coin_door = Model::of(STEEL, slab(0.24, 0.3, 0.02))
        .with(RED_BULB, pane(0.04, 0.055).row(2, 0.1).at(0.0, 0.22, 0.012));
    Model::of(paint(0x23252c), body(WIDTH))
        .with(paint(colour), cheek.left_and_right())
        .with(paint(IVORY), stripe.left_and_right())
        .and(marquee.at(0.0, 1.62, 0.562))
        .and(coin_door.at(0.0, 0.36, 0.58))
        .and(bat_and_bricks(colour).pitched(-13.5).at(0.0, 1.27, 0.423))
        .and(controls().pitched(15.0).at(0.0, 0.982, 0.62))
}

/// A screen with a game half played on it.
fn bat_and_bricks(seed: u32) -> Model {
    let mut random = Random::new(seed);
    let course = |(row, glow): (usize, Material)| {
        let standing = (-3..=3_i8).filter(|_| random.between(0.0, 1.0) > 0.15 * row as f32);
        let bricks = standing.map(|column| pane(0.056, 0.022).at(0.066 * f32::from(column), 0.0, 0.0));
        Model::of(glow, Mesh::all(bricks).raised(0.15 - 0.034 * row as f32))
    };
    let wall = Model::all([RED_BULB, PINK_NEON, BULB, BLUE_NEON].into_iter().enumerate().map(course));
    wall.with(BULB, pane(0.09, 0.014).at(0.06, -0.16, 0.0).and(dot(0.01, 8).at(-0.02, -0.06, 0.0)))
        .at(0.0, 0.0, 0.002)
        .with(SCREEN, pane(0.52, 0.41))
}

fn controls() -> Model {
    Model::of(glaze(CHERRY), sphere_with_sides(0.024, 8).at(-0.15, 0.08, 0.0))
        .with(STEEL, rod([-0.15, 0.0, 0.0], [-0.15, 0.07, 0.0], 0.006))
        .with(glaze(SUNSHINE), disc(0.02, 0.012).row(3, 0.07).at(0.1, 0.0, 0.0))
}

/// A dartboard to hang on a wall, centred on the origin.
pub fn dartboard() -> Model {
    const RING_RADII: [f32; 6] = [0.0, 0.016, 0.097, 0.109, 0.158, 0.17];
    let corner = |ring: usize, sector: usize| {
        (Vec2::from_angle((sector as f32 + 0.5) * TAU / 20.0) * RING_RADII[ring]).extend(0.041)
    };
    let bed = |(ring, sector): (usize, usize)| {
        let colours = [[CHERRY, CHERRY], [CHARCOAL, CREAM], [CHERRY, 0x2c8a4c]]
            [if ring == 0 { 0 } else { 2 - ring % 2 }];
        let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(out, on)| corner(ring + out, sector + on));
        Model::of(matt(colours[sector % 2]), facet(&corners))
    };
    Model::all((0..5).flat_map(|ring| (0..20).map(move |sector| (ring, sector))).map(bed))
        .with(matt(CHARCOAL), disc(0.225, 0.04).pitched(90.0))
        .with(OAK, disc(0.36, 0.02).pitched(90.0))
}

/// Two shades along Z, hung high enough to clear a tall player's view.
pub fn table_lamps() -> Model {
    dome_pendant(0.2, 0.62, glaze(CHERRY)).row(2, 0.9).turned(90.0)
}
