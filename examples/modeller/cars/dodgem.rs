//! The classic car, with a tall nose and a chrome grille.

use super::chassis::*;
use crate::house::palette::*;
use crate::kit::prelude::*;
use crate::kit::texture::smoothstep;
use crate::rink::palette::*;

const PAINT: Material = body_paint(CHERRY);

/// The bonnet is just high enough to show at the bottom of the rider's view.
const BODY: CarBody = CarBody {
    base: vec2(0.51, 0.665),
    cockpit: vec2(0.39, 0.41),
    cockpit_z: -0.09,
    rim: |z| 0.5 + 0.37 * smoothstep(-0.12, 0.36, z) + 0.25 * smoothstep(-0.2, -0.54, z),
    shoulder: 0.62,
};

pub fn scene() -> Scene {
    let car = Model::all([
        bumper(vec2(0.6, 0.75), 0.9, PAINT),
        BODY.body(PAINT, IVORY),
        seat(IVORY),
        dashboard().at(0.0, 0.78, 0.3),
        steering_wheel(NAVY, 0.2).at(0.0, 0.86, 0.24),
        pole(-0.58, 0.72, PAINT),
        grille(),
        side().left_and_right(),
    ]);
    Scene::of("Car", car)
}

/// A patch of the body between two lines of `(degrees, up)`, lifted clear of the paint.
fn livery(columns: usize, rows: usize, place: impl Fn(f32, f32) -> (f32, f32)) -> Mesh {
    sheet(columns, rows, |column, row| {
        let (degrees, up) = place(column as f32 / columns as f32, row as f32 / rows as f32);
        BODY.surface_point(degrees, up) * 1.012
    })
}

fn grille() -> Model {
    let bar = |up: f32| {
        wire(&[-17.0, -9.0, 0.0, 9.0, 17.0].map(|degrees| BODY.surface_point(degrees, up) * 1.015), 0.012)
    };
    let mouth = livery(4, 3, |across, up| (32.0 * across - 16.0, 0.03 + 0.17 * up));
    let stripe = livery(2, 7, |across, up| ((across - 0.5) * (2.0 + 6.0 * up), 0.3 + 0.7 * up));
    Model::of(CHROME, Mesh::all([0.025, 0.055, 0.095, 0.145, 0.2].map(bar)))
        .with(RUBBER, mouth)
        .with(glaze(IVORY), stripe)
        .with(
            CHROME,
            sphere_with_sides(0.028, 8)
                .scaled(0.7, 1.0, 2.2)
                .moved(BODY.surface_point(0.0, 0.7) + Vec3::Y * 0.02),
        )
}

/// The +X side: its lamps and its flash.
fn side() -> Model {
    let cowl =
        lathe_with_sides(&[(0.0, -0.24), (0.07, -0.14), (0.095, -0.02), (0.09, 0.02), (0.075, 0.025)], 12);
    let lens = lathe_with_sides(&[(0.076, 0.02), (0.05, 0.048), (0.0, 0.06)], 12);
    let headlamp = Model::of(CHROME, cowl).with(BULB, lens).pitched(90.0).at(0.29, 0.58, 0.55);
    let tail_lamp = Model::of(RED_BULB, sphere_with_sides(0.055, 8).scaled(1.3, 0.8, 0.6).turned(145.0))
        .moved(BODY.surface_point(152.0, 0.32));
    let flash = livery(12, 1, |along, up| (40.0 + 140.0 * along, 0.1 + 0.12 * up));
    let trim: Vec<_> = (4..=18_u8).map(|i| BODY.surface_point(f32::from(i) * 10.0, 0.22) * 1.012).collect();
    headlamp.and(tail_lamp).with(glaze(IVORY), flash).with(CHROME, wire(&trim, 0.009))
}
