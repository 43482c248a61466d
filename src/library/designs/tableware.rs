//! Crockery, vases and other small things for table tops.

use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

pub fn vase(height: f32, colour: u32) -> Model {
    let profile = [
        (0.0, 0.0),
        (0.17, 0.0),
        (0.29, 0.22),
        (0.3, 0.45),
        (0.2, 0.7),
        (0.11, 0.84),
        (0.13, 1.0),
        (0.0, 0.8),
    ];
    Model::of(glaze(colour), lathe(&profile.map(|(radius, y)| (radius * height, y * height))))
}

pub fn bowl(radius: f32, colour: u32) -> Model {
    let profile =
        [(0.0, 0.0), (0.45, 0.0), (0.82, 0.24), (1.0, 0.58), (0.95, 0.58), (0.7, 0.22), (0.0, 0.08)];
    Model::of(glaze(colour), lathe(&profile.map(|(out, y)| (out * radius, y * radius))))
}

pub fn fruit_bowl() -> Model {
    let fruit = |colour: u32| Model::of(paint(colour), ball(0.038));
    let lower =
        fruit(0xe08a2a).at(0.0, 0.07, 0.062).ring(3).and(fruit(0x9db545).at(0.0, 0.078, -0.075).ring(3));
    bowl(0.15, CHALK).and(lower).and(fruit(0xb83a2e).raised(0.115))
}

pub fn plate(colour: u32) -> Model {
    let profile = [(0.0, 0.0), (0.08, 0.0), (0.128, 0.016), (0.125, 0.02), (0.085, 0.008), (0.0, 0.007)];
    Model::of(glaze(colour), lathe(&profile))
}

pub fn mug(colour: u32) -> Model {
    let cup = [(0.0, 0.0), (0.034, 0.0), (0.041, 0.012), (0.041, 0.092), (0.037, 0.092), (0.037, 0.07)];
    let handle = [[0.039, 0.075, 0.0], [0.072, 0.08, 0.0], [0.072, 0.025, 0.0], [0.039, 0.025, 0.0]];
    Model::of(glaze(colour), lathe(&cup).and(bent_rod(&handle, 0.0055)))
        .with(glaze(0x4a2c1a), lathe(&[(0.037, 0.07), (0.0, 0.067)]))
}

pub fn jar(height: f32, colour: u32) -> Model {
    Model::of(glaze(colour), disc(0.055, height)).with(OAK, disc(0.057, 0.018).raised(height))
}

pub fn bottle(height: f32, colour: u32) -> Model {
    let profile = [(0.0, 0.0), (0.034, 0.0), (0.034, 0.6), (0.026, 0.7), (0.013, 0.78), (0.012, 0.92)];
    Model::of(glaze(colour), lathe(&profile.map(|(radius, y)| (radius, y * height))))
        .with(BRASS, disc(0.014, height * 0.1).raised(height * 0.9))
}

pub fn candlestick(height: f32) -> Model {
    let stem =
        [(0.0, 0.0), (0.04, 0.0), (0.036, 0.008), (0.008, 0.02), (0.006, height - 0.03), (0.017, height)];
    Model::of(BRASS, lathe(&[&stem[..], &[(0.0, height)]].concat()))
        .with(matt(CHALK), disc(0.01, 0.16).raised(height))
}

pub fn kettle() -> Model {
    let body = [(0.0, 0.0), (0.085, 0.0), (0.092, 0.02), (0.08, 0.11), (0.05, 0.15), (0.0, 0.16)];
    let spout =
        tapered_tube(&[vec3(0.07, 0.06, 0.0), vec3(0.115, 0.1, 0.0), vec3(0.14, 0.15, 0.0)], 0.02, 0.009);
    let handle = [[-0.06, 0.13, 0.0], [-0.07, 0.24, 0.0], [0.07, 0.24, 0.0], [0.06, 0.13, 0.0]];
    Model::of(glaze(CREAM), lathe(&body).and(spout))
        .with(WALNUT, bent_rod(&handle, 0.009).and(ball(0.013).raised(0.168)))
}

pub fn casserole() -> Model {
    let pot =
        [(0.0, 0.0), (0.1, 0.0), (0.118, 0.02), (0.12, 0.105), (0.126, 0.112), (0.09, 0.135), (0.0, 0.145)];
    let lugs = slab(0.05, 0.014, 0.08).at(0.135, 0.085, 0.0).left_and_right();
    Model::of(glaze(RUST), lathe(&pot).and(lugs)).with(STEEL, disc(0.02, 0.025).raised(0.143))
}

pub fn toaster() -> Model {
    let slots = block(0.2, 0.004, 0.028).at(0.0, 0.178, 0.03).front_and_back();
    Model::of(STEEL, rounded(0.29, 0.17, 0.18, 0.036).raised(0.01))
        .with(IRON, Mesh::all([slab(0.26, 0.02, 0.15), slots, slab(0.03, 0.014, 0.04).at(0.155, 0.11, 0.0)]))
}

pub fn bread_board() -> Model {
    Model::of(WALNUT, rounded(0.4, 0.022, 0.26, 0.01))
        .with(matt(0xc08a4c), ellipsoid(0.13, 0.052, 0.07).raised(0.056))
        .with(matt(CREAM), ellipsoid(0.008, 0.01, 0.04).turned(25.0).row(3, 0.05).raised(0.097))
}
