//! Pictures, mirrors, rugs, the fireplace and other finishing touches.

use crate::library::designs::art::Print;
use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

pub const RUG_THICKNESS: f32 = 0.01;
pub const MANTEL_HEIGHT: f32 = 1.2;
pub const CHIMNEY_BREAST_DEPTH: f32 = 0.38;

/// A framed and mounted print, centred on the origin.
pub fn picture(print: Print, width: f32, height: f32, moulding: Material) -> Model {
    let margin = 0.04 + 0.16 * width.min(height);
    Model::of(moulding, frame(width, height, 0.022, 0.03).at(0.0, -height / 2.0, 0.015))
        .with(matt(CHALK), pane(width - 0.02, height - 0.02).at(0.0, 0.0, 0.012))
        .and(print.cropped(width - margin, height - margin).at(0.0, 0.0, 0.016))
}

/// A round face in a rim, centred on the origin.
fn roundel(radius: f32, rim: Material, face: Material) -> Model {
    let inner = radius - 0.016;
    Model::of(
        rim,
        lathe_with_sides(&[(radius, 0.0), (radius, 0.03), (inner + 0.004, 0.03), (inner, 0.015)], 36),
    )
    .with(face, lathe_with_sides(&[(inner, 0.015), (0.0, 0.015)], 36))
    .pitched(90.0)
}

pub fn mirror(radius: f32) -> Model {
    roundel(radius, BRASS, MIRROR)
}

pub fn clock() -> Model {
    let hand =
        |length: f32, hours: f32, z: f32| block(0.009, length, 0.002).rolled(-30.0 * hours).at(0.0, 0.0, z);
    let marks = pane(0.006, 0.025).pitched(-90.0).at(0.0, 0.018, 0.14).ring(12).pitched(90.0);
    roundel(0.19, OAK, matt(CHALK))
        .with(IRON, Mesh::all([marks, hand(0.09, 10.15, 0.02), hand(0.13, 2.0, 0.024)]))
}

pub fn rug(width: f32, length: f32, pattern: Material, binding: u32) -> Model {
    let half = vec3(width, 0.0, length) / 2.0;
    let field = half - vec3(0.035, 0.0, 0.035);
    Model::of(pattern, span(-field, field.with_y(RUG_THICKNESS)))
        .with(fabric(binding), span(-half, half.with_y(RUG_THICKNESS - 0.003)))
}

/// A round rug of rings, listed from the outside in.
pub fn round_rug(radius: f32, colours: &[u32]) -> Model {
    let edge = |ring: usize| radius * (1.0 - ring as f32 / colours.len() as f32);
    let band = |from, to| lathe_with_sides(&[from, to], 40);
    let ring = |(i, &colour): (usize, &u32)| {
        Model::of(fabric(colour), band((edge(i), RUG_THICKNESS), (edge(i + 1), RUG_THICKNESS)))
    };
    Model::all(colours.iter().enumerate().map(ring))
        .with(fabric(colours[0]), band((radius + 0.01, 0.0), (radius, RUG_THICKNESS)))
}

/// A chimney breast up to the ceiling, with a mantel, a hearth and a fire.
pub fn fireplace(ceiling: f32, plaster: Material) -> Model {
    let (depth, side, top) = (CHIMNEY_BREAST_DEPTH, 0.4, 0.85);
    let piers = span([side, 0.0, 0.0], [0.75, top, depth]).left_and_right();
    let firebox = span([side - 0.02, 0.0, 0.0], [side + 0.01, top, depth - 0.02]).left_and_right();
    let jambs = slab(0.16, top - 0.02, 0.05).at(side + 0.07, 0.0, depth + 0.02).left_and_right();
    let surround = jambs.and(slab(2.0 * side + 0.3, 0.3, 0.05).at(0.0, top - 0.02, depth + 0.02));
    Model::of(plaster, piers.and(span([-0.75, top, 0.0], [0.75, ceiling, depth])))
        .with(matt(0x2c2826), firebox.and(span([-side, 0.0, 0.0], [side, top, 0.04])))
        .with(MARBLE, surround)
        .with(matt(0x4a4a4c), slab(1.4, 0.04, depth + 0.33).at(0.0, 0.0, depth / 2.0 + 0.165))
        .with(OAK, slab(1.36, 0.07, 0.2).at(0.0, MANTEL_HEIGHT - 0.07, depth + 0.095))
        .and(fire().at(0.0, 0.04, 0.22))
}

fn log(length: f32) -> Model {
    let bar = |half: f32, radius: f32| rod([-half, 0.045, 0.0], [half, 0.045, 0.0], radius);
    Model::of(BARK, bar(length / 2.0, 0.045)).with(OAK, bar(length / 2.0 + 0.002, 0.037))
}

fn fire() -> Model {
    let flame = |(x, z, height): (f32, f32, f32)| {
        let profile = [(0.0, 0.0), (0.04, 0.15), (0.045, 0.3), (0.03, 0.55), (0.012, 0.8), (0.0, 1.0)];
        let tongue = lathe(&profile.map(|(radius, y)| (radius, y * height)));
        tongue.warped(|point| point + Vec3::X * 0.014 * (point.y * 22.0 + x * 40.0).sin()).at(x, 0.11, z)
    };
    let flames =
        [(-0.13, 0.0, 0.2), (-0.06, 0.02, 0.3), (0.01, -0.02, 0.38), (0.07, 0.03, 0.25), (0.14, 0.0, 0.19)];
    let bars = block(0.014, 0.13, 0.014).row(7, 0.08).at(0.0, 0.0, 0.13);
    Model::all([log(0.46).at(0.0, 0.05, 0.06).front_and_back(), log(0.4).turned(18.0).raised(0.125)])
        .with(IRON, bars.and(slab(0.54, 0.02, 0.28).raised(0.03)))
        .with(FLAME, Mesh::all(flames.map(flame)))
}

/// Logs standing on end, to go in a basket.
pub fn logs() -> Model {
    log(0.38).rolled(90.0).pitched(6.0).at(0.045, 0.215, 0.085).ring(5)
}

pub fn laptop() -> Model {
    let lid = Model::of(STEEL, slab(0.32, 0.215, 0.007))
        .with(BLACK_GLASS, block(0.308, 0.203, 0.004).at(0.0, 0.006, 0.002))
        .and(Print::Sea.cropped(0.292, 0.18).at(0.0, 0.11, 0.005));
    let keys = block(0.27, 0.002, 0.018)
        .at(0.0, 0.011, 0.0)
        .turned(90.0)
        .row(5, 0.021)
        .turned(90.0)
        .at(0.0, 0.0, -0.035);
    Model::of(STEEL, slab(0.32, 0.012, 0.22)).with(IRON, keys).and(lid.pitched(-16.0).at(0.0, 0.008, -0.107))
}

pub fn pencil_pot() -> Model {
    let pencil = |(colour, turn): (u32, f32)| {
        Model::of(paint(colour), rod([0.0, 0.05, 0.0], [0.0, 0.17, 0.03], 0.004).turned(turn))
    };
    Model::all([(OCHRE, 0.0), (RUST, 100.0), (INK, 230.0)].map(pencil)).with(LEATHER, disc(0.036, 0.1))
}

pub fn wellington(colour: u32) -> Model {
    let shaft =
        [(0.0, 0.0, 0.02), (0.04, 0.05, 0.02), (0.042, 0.05, 0.14), (0.052, 0.06, 0.34), (0.0, 0.0, 0.28)];
    let sole = [(0.0, 0.0, 0.0), (0.048, 0.135, 0.0), (0.048, 0.135, 0.022), (0.0, 0.0, 0.022)];
    Model::of(paint(colour), loft(&shaft, 1.0, 12).at(0.0, 0.0, -0.07))
        .with(paint(colour), ellipsoid(0.045, 0.04, 0.115).at(0.0, 0.042, 0.015))
        .with(IRON, loft(&sole, 0.7, 12))
}
