//! Things to sit on.

use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

/// An upholstered sofa, or with one seat an armchair.
pub fn sofa(seats: usize, colour: u32) -> Model {
    const SEAT: f32 = 0.66;
    let inside = SEAT * seats as f32;
    let arm = inside / 2.0 + 0.075;
    let upholstery = Mesh::all([
        rounded(inside + 0.1, 0.17, 0.86, 0.03).raised(0.14),
        rounded(0.16, 0.47, 0.9, 0.06).at(arm, 0.135, 0.0).left_and_right(),
        rounded(inside + 0.16, 0.62, 0.16, 0.06).at(0.0, 0.145, -0.375),
        cushion(SEAT + 0.01, 0.17, 0.7).row(seats, SEAT).at(0.0, 0.29, 0.11),
        cushion(SEAT, 0.2, 0.46).pitched(78.0).row(seats, SEAT).at(0.0, 0.63, -0.33),
    ]);
    Model::of(fabric(colour), upholstery)
        .with(WALNUT, leg((arm, 0.38), [arm - 0.02, 0.15, 0.36], 0.026).four_corners())
}

/// A scatter cushion that leans back from its bottom edge.
pub fn scatter_cushion(size: f32, colour: u32) -> Model {
    Model::of(fabric(colour), pillow(size, size, size * 0.36).pitched(-22.0))
}

/// A low armchair with an open timber frame.
pub fn lounge_chair(timber: Material, colour: u32) -> Model {
    let side = Mesh::all([
        leg((0.33, 0.35), [0.33, 0.54, 0.27], 0.023),
        leg((0.33, -0.4), [0.33, 0.5, -0.24], 0.023),
        rounded(0.065, 0.028, 0.66, 0.013).pitched(-4.0).at(0.33, 0.515, 0.02),
        beam([0.305, 0.25, -0.32], [0.305, 0.3, 0.32], 0.03, 0.055),
        beam([0.275, 0.25, -0.27], [0.275, 0.8, -0.44], 0.035, 0.03),
    ]);
    let rail = |y: f32, z: f32| slab(0.58, 0.05, 0.022).at(0.0, y, z);
    let rails = [rail(0.27, 0.3), rail(0.23, -0.29), rail(0.48, -0.348), rail(0.73, -0.425)];
    let seat = cushion(0.6, 0.15, 0.62).pitched(-5.0).at(0.0, 0.28, 0.04);
    let back = cushion(0.58, 0.15, 0.52).pitched(73.0).at(0.0, 0.61, -0.37);
    Model::of(timber, side.left_and_right().and(Mesh::all(rails))).with(fabric(colour), seat.and(back))
}

/// A side chair with a steam-bent back.
pub fn dining_chair(timber: Material, seat: Material) -> Model {
    let bow = [
        [-0.235, 0.0, -0.1],
        [-0.2, 0.0, -0.235],
        [0.0, 0.0, -0.275],
        [0.2, 0.0, -0.235],
        [0.235, 0.0, -0.1],
    ];
    let side = Mesh::all([
        leg((0.205, 0.2), [0.18, 0.42, 0.17], 0.02),
        leg((0.19, -0.22), [0.195, 0.75, -0.205], 0.018),
        rod([0.195, 0.22, 0.185], [0.192, 0.22, -0.215], 0.009),
        rod([0.065, 0.42, -0.19], [0.075, 0.75, -0.255], 0.008),
    ]);
    let back = bent_rod(&bow, 0.013).scaled(1.0, 2.8, 1.0).raised(0.765);
    Model::of(
        timber,
        Mesh::all([side.left_and_right(), back, rounded(0.43, 0.035, 0.43, 0.01).raised(0.405)]),
    )
    .with(seat, rounded(0.39, 0.04, 0.38, 0.019).at(0.0, 0.425, 0.012))
}

pub fn stool(height: f32, timber: Material) -> Model {
    let seat = lathe(&[(0.0, 0.0), (0.15, 0.0), (0.175, 0.025), (0.168, 0.042), (0.0, 0.036)]);
    let rung = rod([-0.14, height * 0.35, 0.14], [0.14, height * 0.35, 0.14], 0.009);
    let frame = leg((0.165, 0.165), [0.09, height - 0.035, 0.09], 0.019).and(rung).ring(4);
    Model::of(timber, seat.raised(height - 0.042).and(frame))
}

pub fn desk_chair() -> Model {
    let spoke = beam([0.0, 0.11, 0.0], [0.0, 0.07, 0.29], 0.035, 0.025);
    let castor = disc(0.028, 0.036).raised(-0.018).rolled(90.0).at(0.0, 0.028, 0.28);
    let spine = bent_rod(&[[0.0, 0.41, -0.05], [0.0, 0.41, -0.28], [0.0, 0.75, -0.3]], 0.015);
    let back = cushion(0.44, 0.07, 0.36).pitched(83.0).at(0.0, 0.74, -0.285);
    Model::of(STEEL, Mesh::all([spoke.ring(5), disc(0.025, 0.34).raised(0.08), spine]))
        .with(IRON, castor.ring(5))
        .with(LEATHER, cushion(0.48, 0.085, 0.46).raised(0.41).and(back))
}

pub fn pouffe(cover: Material) -> Model {
    let profile =
        [(0.0, 0.0), (0.21, 0.0), (0.265, 0.06), (0.28, 0.18), (0.265, 0.3), (0.2, 0.355), (0.0, 0.37)];
    Model::of(cover, lathe(&profile))
}

pub fn bench(length: f32, colour: u32) -> Model {
    let x = length / 2.0 - 0.08;
    Model::of(OAK, leg((x + 0.03, 0.15), [x, 0.35, 0.12], 0.022).four_corners())
        .with(OAK, slab(length, 0.035, 0.36).raised(0.34))
        .with(fabric(colour), rounded(length - 0.02, 0.085, 0.35, 0.036).raised(0.37))
}

/// A sofa with scatter cushions in its corners.
pub fn dressed_sofa(seats: usize, colour: u32) -> Model {
    sofa(seats, colour).and(corner_cushions(0.33 * seats as f32 - 0.25).at(0.0, 0.44, 0.07))
}

fn corner_cushions(x: f32) -> Model {
    let placed =
        |size: f32, colour: u32, x: f32| scatter_cushion(size, colour).turned(-x * 22.0).at(x, 0.0, 0.0);
    match x > 0.2 {
        true => Model::all([placed(0.46, OCHRE, -x), placed(0.46, RUST, x), placed(0.36, CREAM, x - 0.3)]),
        false => placed(0.4, RUST, 0.0),
    }
}

/// A low, square sofa on a metal frame.
pub fn low_sofa(seats: usize, colour: u32) -> Model {
    const SEAT: f32 = 0.68;
    let inside = SEAT * seats as f32;
    let upholstery = Mesh::all([
        rounded(inside, 0.13, 0.88, 0.02).raised(0.15),
        rounded(0.11, 0.52, 0.9, 0.03).at(inside / 2.0 + 0.05, 0.15, 0.0).left_and_right(),
        rounded(inside, 0.52, 0.11, 0.03).at(0.0, 0.15, -0.395),
        rounded(SEAT - 0.008, 0.16, 0.78, 0.045).row(seats, SEAT).at(0.0, 0.275, 0.06),
        cushion(SEAT - 0.01, 0.19, 0.42).pitched(80.0).row(seats, SEAT).at(0.0, 0.62, -0.34),
    ]);
    let runner = frame(0.78, 0.15, 0.02, 0.02).turned(90.0).at(inside / 2.0, 0.0, 0.0);
    Model::of(fabric(colour), upholstery)
        .with(IRON, runner.left_and_right())
        .and(corner_cushions(inside / 2.0 - 0.25).at(0.0, 0.43, 0.05))
}

pub fn corner_sofa(colour: u32) -> Model {
    let chaise = rounded(0.7, 0.17, 0.62, 0.03).raised(0.14).and(cushion(0.7, 0.17, 0.66).raised(0.29));
    let legs = leg((0.3, 0.26), [0.28, 0.15, 0.24], 0.026).left_and_right();
    dressed_sofa(3, colour).and(Model::of(fabric(colour), chaise).with(WALNUT, legs).at(0.66, 0.0, 0.75))
}

/// An upholstered side chair on slim legs.
pub fn shell_chair(colour: u32, legs: Material) -> Model {
    let back = cushion(0.44, 0.055, 0.3).pitched(80.0).warped(|at| at + Vec3::Z * 1.1 * at.x * at.x);
    let stay = bent_rod(&[[0.12, 0.41, -0.05], [0.12, 0.41, -0.24], [0.12, 0.7, -0.275]], 0.008);
    Model::of(fabric(colour), cushion(0.45, 0.075, 0.44).raised(0.4).and(back.at(0.0, 0.68, -0.26)))
        .with(legs, leg((0.215, 0.205), [0.15, 0.42, 0.14], 0.015).four_corners().and(stay.left_and_right()))
}

pub fn bean_bag(colour: u32) -> Model {
    let profile =
        [(0.0, 0.0), (0.33, 0.0), (0.42, 0.12), (0.4, 0.3), (0.28, 0.42), (0.12, 0.36), (0.0, 0.33)];
    Model::of(fabric(colour), lathe(&profile).warped(|at| at.with_y(at.y * (1.0 - 1.1 * at.z))))
}
