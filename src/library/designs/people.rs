//! Standing people, for scale.

use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

/// The colours of a person.
pub struct Looks {
    pub skin: u32,
    pub hair: u32,
    pub top: u32,
    pub bottom: u32,
}

/// `has_dress` also gives them long hair.
pub fn person(height: f32, Looks { skin, hair, top, bottom }: Looks, has_dress: bool) -> Model {
    let limb = |path: [[f32; 3]; 3], radii: [f32; 2]| tapered_tube(&path.map(Vec3::from), radii[0], radii[1]);
    let torso = [
        (0.0, 0.0, 0.86),
        (0.17, 0.11, 0.88),
        (0.155, 0.1, 1.08),
        (0.185, 0.115, 1.33),
        (0.17, 0.085, 1.44),
        (0.05, 0.05, 1.49),
    ];
    let legs =
        limb([[0.085, 0.92, 0.0], [0.095, 0.5, 0.015], [0.1, 0.06, -0.01]], [0.088, 0.042]).left_and_right();
    let sleeves =
        limb([[0.18, 1.41, 0.0], [0.235, 1.13, -0.02], [0.24, 0.88, 0.04]], [0.05, 0.032]).left_and_right();
    let hands = ellipsoid(0.024, 0.07, 0.04).at(0.24, 0.83, 0.05).left_and_right();
    let head = ellipsoid(0.076, 0.11, 0.092).raised(1.63).and(rod([0.0, 1.46, 0.0], [0.0, 1.57, 0.0], 0.042));
    let body = Model::of(fabric(top), loft(&torso, 0.8, 16).and(sleeves))
        .with(matt(skin), head.and(hands).and(ball(0.014).at(0.0, 1.62, 0.088)))
        .with(matt(hair), ellipsoid(0.084, 0.088, 0.095).at(0.0, 1.665, -0.016))
        .with(matt(CHARCOAL), ellipsoid(0.046, 0.04, 0.125).at(0.1, 0.04, 0.04).left_and_right());
    let clothed = match has_dress {
        true => body
            .with(matt(skin), legs.scaled(0.85, 1.0, 0.85))
            .with(
                fabric(bottom),
                loft(
                    &[(0.0, 0.0, 0.55), (0.24, 0.18, 0.52), (0.185, 0.125, 0.9), (0.16, 0.105, 1.06)],
                    0.9,
                    16,
                ),
            )
            .with(matt(hair), ellipsoid(0.088, 0.13, 0.06).at(0.0, 1.56, -0.055)),
        false => body.with(fabric(bottom), legs),
    };
    let scale = height / 1.753;
    clothed.scaled(scale, scale, scale)
}
