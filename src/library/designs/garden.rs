//! Garden furniture, fences and evergreens.

use super::plants::plant_pot;
use super::trees::{GREENS, shrub};
use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

pub fn planter() -> Model {
    plant_pot(0.27, 0.48, matt(0xb9704c)).and(shrub(0.3, GREENS[1], 2).raised(0.46))
}

pub fn fence(length: f32, timber: Material) -> Model {
    let bays = (length / 1.9).ceil();
    let posts = slab(0.09, 1.62, 0.09).row(bays as usize + 1, length / bays).at(0.0, 0.0, 0.05);
    Model::of(timber, posts.and(block(length, 0.115, 0.02).raised(0.11).stack(11, 0.133)))
}

pub fn garden_bench() -> Model {
    let end = Mesh::all([
        slab(0.05, 0.62, 0.05).at(0.0, 0.0, 0.24),
        beam([0.0, 0.0, -0.22], [0.0, 0.88, -0.3], 0.05, 0.05),
        slab(0.06, 0.03, 0.56).at(0.0, 0.61, 0.0),
        slab(0.03, 0.06, 0.48).raised(0.36),
    ]);
    let seat = slab(0.085, 0.022, 1.45).row(5, 0.1).turned(90.0).at(0.0, 0.42, 0.02);
    let back = slab(1.45, 0.085, 0.022).stack(3, 0.12).pitched(-5.0).at(0.0, 0.54, -0.24);
    Model::of(TEAK, Mesh::all([end.at(0.72, 0.0, 0.0).left_and_right(), seat, back]))
}

pub fn sun_lounger() -> Model {
    let base =
        slab(0.68, 0.06, 1.95).raised(0.24).and(slab(0.05, 0.24, 0.05).at(0.3, 0.0, 0.8).four_corners());
    let back = rounded(0.62, 0.08, 0.72, 0.03).at(0.0, 0.0, -0.36).pitched(32.0).at(0.0, 0.3, -0.25);
    Model::of(TEAK, base.and(beam([0.0, 0.3, -0.85], [0.0, 0.6, -0.72], 0.5, 0.02)))
        .with(fabric(CREAM), rounded(0.62, 0.08, 1.2, 0.03).at(0.0, 0.3, 0.36).and(back))
}

pub fn barbecue() -> Model {
    let handle =
        bent_rod(&[[-0.06, 0.96, 0.0], [-0.06, 1.02, 0.0], [0.06, 1.02, 0.0], [0.06, 0.96, 0.0]], 0.008);
    Model::of(BLACK_GLASS, ellipsoid(0.29, 0.22, 0.29).raised(0.76)).with(
        STEEL,
        Mesh::all([
            leg((0.0, 0.3), [0.0, 0.62, 0.16], 0.014).ring(3),
            torus(0.29, 0.008, 20).raised(0.76),
            handle,
        ]),
    )
}

pub fn conifer(height: f32) -> Model {
    let tier = |step: u8| {
        let up = f32::from(step) / 6.0;
        let radius = height * 0.24 * (1.0 - 0.85 * up);
        let cone = lathe_with_sides(
            &[(0.0, 0.05 * height), (radius, 0.0), (radius * 0.45, 0.13 * height), (0.0, 0.24 * height)],
            10,
        );
        cone.turned(23.0 * f32::from(step)).raised(height * (0.12 + 0.64 * up))
    };
    Model::of(foliage(0x4d7548), Mesh::all((0..7).map(tier)).with_world_uvs())
        .with(BARK, lathe_with_sides(&[(height * 0.025, 0.0), (height * 0.015, height * 0.3)], 6))
}
