//! What a street has: cars, houses and lamp posts.

use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

/// A car that faces +Z. `cabin` is where its windows begin and end, as shares of its length from the middle.
pub fn car(length: f32, height: f32, [rear, front]: [f32; 2], colour: u32) -> Model {
    const HALF_WIDTH: f32 = 0.88;
    let (half, waist) = (length / 2.0, height * 0.62);
    let ring = |inset: f32, y: f32| (HALF_WIDTH - inset, half - 1.6 * inset, y);
    let body = [
        (0.0, 0.0, 0.2),
        ring(0.06, 0.2),
        ring(0.0, 0.36),
        ring(0.0, waist - 0.2),
        ring(0.04, waist - 0.05),
        ring(0.12, waist),
        (0.0, 0.0, waist + 0.02),
    ];
    let bonnet = |at: Vec3| at.with_y(at.y - (at.z / half - 0.4).max(0.0).powi(2) * (at.y - 0.4).max(0.0));
    let (middle, reach) = (length * rear.midpoint(front), length * (front - rear) / 2.0);
    let glass = loft(&[(0.79, reach, waist - 0.03), (0.65, reach - 0.48, height - 0.05)], 0.3, 24);
    let roof = loft(
        &[(0.655, reach - 0.47, height - 0.055), (0.58, reach - 0.56, height - 0.01), (0.0, 0.0, height)],
        0.3,
        24,
    );
    let pillar = |share: f32| {
        let side = |y: f32, half_width: f32, half_length: f32| [half_width, y, share * half_length];
        let inset = if share == 0.0 { 0.0 } else { 0.062 };
        beam(
            side(waist - 0.03, 0.795 - inset, reach),
            side(height - 0.04, 0.655 - 0.85 * inset, reach - 0.48),
            0.07,
            0.035,
        )
    };
    let pillars = Mesh::all([-0.9, 0.0, 0.9].map(pillar)).left_and_right();
    let mirrors = rounded(0.17, 0.11, 0.08, 0.035).at(0.87, waist, middle + reach - 0.42).left_and_right();
    let arches = lathe_with_sides(&[(0.39, 0.0), (0.39, 0.2), (0.0, 0.2)], 20)
        .rolled(-90.0)
        .warped(|at| at.with_y(at.y.max(-0.14)))
        .at(HALF_WIDTH - 0.215, 0.34, half - 0.85);
    let trim =
        rounded(1.3, 0.13, 0.2, 0.04).at(0.0, 0.2, half - 0.11).and(arches.left_and_right()).front_and_back();
    let handles = rounded(0.03, 0.025, 0.16, 0.01).at(HALF_WIDTH - 0.02, waist - 0.14, 0.0);
    let handles = Mesh::all([0.15, -0.8].map(|z| handles.clone().at(0.0, 0.0, middle + z))).left_and_right();
    let spokes = block(0.045, 0.012, 0.2).at(0.0, 0.205, 0.1).ring(5);
    let wheel = Model::of(
        matt(0x1f2022),
        lathe_with_sides(&[(0.33, 0.0), (0.33, 0.19), (0.29, 0.22), (0.21, 0.21)], 20),
    )
    .with(matt(0x1f2022), lathe_with_sides(&[(0.2, 0.203), (0.0, 0.203)], 20))
    .with(STEEL, lathe_with_sides(&[(0.23, 0.218), (0.19, 0.205)], 20).and(spokes))
    .rolled(-90.0)
    .at(HALF_WIDTH - 0.2, 0.33, half - 0.85);
    let lights = |z: f32, y: f32| rounded(0.34, 0.11, 0.12, 0.04).at(0.52, y, z).left_and_right();
    Model::of(
        glaze(colour),
        loft(&body, 0.3, 32).warped(bonnet).and(roof.and(pillars).at(0.0, 0.0, middle)).and(mirrors),
    )
    .with(matt(0x1f2022), trim)
    .with(STEEL, handles)
    .with(matt(CHALK), block(0.5, 0.11, 0.02).at(0.0, 0.34, half + 0.005).front_and_back())
    .with(
        BLACK_GLASS,
        glass.at(0.0, 0.0, middle).and(rounded(0.66, 0.12, 0.08, 0.03).at(0.0, 0.46, half - 0.035)),
    )
    .with(glaze(0xe8ecee), lights(half - 0.08, waist - 0.36))
    .with(glaze(0x9a1f1c), lights(0.07 - half, waist - 0.24))
    .and(wheel.four_corners())
}

/// A gabled house that is only ever seen from outside, with its front to +Z.
pub fn neighbour(width: f32, walls: Material, door: u32) -> Model {
    const DEPTH: f32 = 8.0;
    const EAVES: f32 = 5.5;
    const RISE: f32 = 2.7;
    let gable = [
        (-DEPTH / 2.0, -0.5),
        (DEPTH / 2.0, -0.5),
        (DEPTH / 2.0, EAVES),
        (0.0, EAVES + RISE),
        (-DEPTH / 2.0, EAVES),
    ];
    let slope = [
        (0.0, EAVES + RISE),
        (DEPTH / 2.0 + 0.4, EAVES - 0.27),
        (DEPTH / 2.0 + 0.4, EAVES - 0.07),
        (0.0, EAVES + RISE + 0.2),
    ];
    let window = Model::of(
        JOINERY,
        frame(1.3, 1.45, 0.08, 0.1).and(block(0.06, 1.4, 0.08)).and(block(1.5, 0.07, 0.22).raised(-0.07)),
    )
    .with(glaze(0x39464f), pane(1.25, 1.4).at(0.0, 0.72, 0.02));
    let front = Model::all([
        window.clone().row(3, width * 0.32).raised(3.5),
        window.clone().row(2, width * 0.64).raised(0.85),
    ])
    .with(paint(door), block(1.0, 2.15, 0.08))
    .with(JOINERY, frame(1.2, 2.3, 0.1, 0.12).and(block(1.8, 0.1, 1.2).raised(2.4)));
    Model::of(
        walls,
        prism(&gable, width)
            .turned(90.0)
            .and(block(0.9, 1.6, 0.6).at(width * 0.3, EAVES + RISE - 0.6, 0.0))
            .with_world_uvs(),
    )
    .with(SLATES, prism(&slope, width + 0.5).turned(90.0).front_and_back().with_world_uvs())
    .and(front.at(0.0, 0.0, DEPTH / 2.0).front_and_back())
    .and(window.turned(90.0).at(width / 2.0, 0.85, 0.0).stack(2, 2.65).left_and_right())
}

pub fn lamp_post() -> Model {
    let post = bent_rod(&[[0.0, 0.0, 0.0], [0.0, 4.2, 0.0], [0.0, 5.2, 0.0], [0.0, 5.2, 0.9]], 0.045);
    Model::of(
        ANTHRACITE,
        Mesh::all([post, disc(0.08, 1.0), rounded(0.24, 0.1, 0.55, 0.04).at(0.0, 5.15, 1.0)]),
    )
    .with(OPAL, block(0.18, 0.02, 0.42).at(0.0, 5.135, 1.02))
}

/// A stretch of road along X, with a pavement on each side.
pub fn road(length: f32) -> Model {
    let x = length / 2.0;
    let dashes = block(2.0, 0.004, 0.12).row((length / 6.0) as usize, 6.0).raised(0.02);
    Model::of(Material { name: "Asphalt", colour: 0x68696b, ..SOIL }, span([-x, -0.3, -3.2], [x, 0.02, 3.2]))
        .with(PAVING, span([-x, -0.3, 3.2], [x, 0.07, 5.2]).front_and_back())
        .with(matt(CHALK), dashes)
}
