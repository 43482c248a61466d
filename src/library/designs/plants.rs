//! House plants and cut flowers.

use super::tableware::vase;
use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

const GREENS: [u32; 4] = [0x3f6b3a, 0x4c7a40, 0x5d8a48, 0x365d38];

/// A leaf with two sides, growing from the origin at `lift` degrees above +Z and drooping as it goes.
fn leaf(length: f32, width: f32, lift: f32, droop: f32) -> Mesh {
    const OUTLINE: [(f32, f32); 5] = [(0.0, 0.08), (0.25, 0.7), (0.55, 1.0), (0.82, 0.72), (1.0, 0.0)];
    let point = |column: usize, row: usize| {
        let (along, fullness) = OUTLINE[row];
        let across = (1.0 - column as f32) * fullness * width / 2.0;
        vec3(across, across.abs() * 0.35 - droop * along * along * length, along * length)
    };
    sheet(2, 4, point).and(sheet(2, 4, |column, row| point(2 - column, row))).pitched(-lift)
}

pub fn plant_pot(radius: f32, height: f32, finish: Material) -> Model {
    let (inner, soil) = (radius * 0.9, height * 0.9);
    let profile =
        [(0.0, 0.0), (radius * 0.72, 0.0), (radius * 0.95, height * 0.5), (radius, height), (inner, height)];
    Model::of(finish, lathe(&[&profile[..], &[(inner, soil)]].concat()).with_world_uvs())
        .with(SOIL, lathe(&[(inner, soil), (0.0, height * 0.94)]))
}

/// Leaves set a golden angle apart. `grow` makes each from how far through them it is, 0 to 1.
fn whorl(count: u16, grow: impl Fn(f32, &mut Random) -> Mesh) -> Model {
    let mut random = Random::new(count.into());
    Model::all((0..count).map(|i| {
        let leaf = grow(f32::from(i) / f32::from(count), &mut random).turned(137.5 * f32::from(i));
        Model::of(paint(random.pick(&GREENS)), leaf)
    }))
}

pub fn fiddle_leaf_fig() -> Model {
    let leaves = whorl(24, |up, random| {
        let length = random.between(0.28, 0.37);
        leaf(length, length * 0.62, 15.0 + 45.0 * up + random.between(-12.0, 12.0), 0.35).at(
            0.0,
            0.68 + 0.9 * up,
            0.008,
        )
    });
    plant_pot(0.19, 0.38, WICKER)
        .with(BARK, tapered_tube(&[Vec3::Y * 0.3, Vec3::Y * 1.58], 0.018, 0.008))
        .and(leaves)
}

pub fn snake_plant() -> Model {
    let blades = whorl(15, |inward, random| {
        leaf(random.between(0.4, 0.5) + 0.3 * inward, 0.075, 76.0 + 13.0 * inward, 0.04).at(
            0.0,
            0.26,
            0.07 - 0.06 * inward,
        )
    });
    plant_pot(0.14, 0.3, matt(CHALK)).and(blades)
}

pub fn small_plant(pot: u32) -> Model {
    let leaves = whorl(14, |inward, random| {
        leaf(random.between(0.13, 0.19), 0.055, 42.0 + 48.0 * inward, 0.45).at(0.0, 0.1, 0.015)
    });
    plant_pot(0.062, 0.11, matt(pot)).and(leaves)
}

pub fn tulips(vase_colour: u32, petals: u32) -> Model {
    let bloom = lathe_with_sides(&[(0.0, 0.0), (0.023, 0.014), (0.017, 0.055), (0.0, 0.045)], 6);
    let stem = |lean: f32, length: f32| {
        Model::of(paint(GREENS[2]), rod([0.0; 3], [0.0, length, 0.0], 0.003))
            .with(paint(petals), bloom.clone().raised(length - 0.003))
            .pitched(lean)
    };
    let leaves = whorl(5, |_, random| leaf(0.19, 0.04, random.between(60.0, 75.0), 0.3).at(0.0, 0.03, 0.006));
    let bunch = Model::all([stem(21.0, 0.2).ring(5), stem(9.0, 0.25).ring(3), leaves]);
    vase(0.22, vase_colour).and(bunch.raised(0.17))
}
