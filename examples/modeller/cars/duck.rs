//! A duck afloat in a round bumper. Its head stays below the rider's eye.

use super::chassis::*;
use crate::house::palette::*;
use crate::kit::prelude::*;
use crate::kit::texture::smoothstep;
use crate::rink::palette::*;

const PAINT: Material = body_paint(0xf2c52e);
const BILL: Material = glaze(0xee7a1c);

const BODY: CarBody = CarBody {
    base: vec2(0.58, 0.74),
    cockpit: vec2(0.39, 0.39),
    cockpit_z: -0.11,
    rim: |z| 0.6 + 0.14 * smoothstep(-0.15, -0.5, z),
    shoulder: 0.75,
};

pub fn scene() -> Scene {
    let duck = Model::all([
        bumper(Vec2::splat(0.9), 1.0, glaze(0x58b4dc)),
        BODY.body(PAINT, LAGOON),
        seat(LAGOON),
        dashboard().at(0.0, 0.62, 0.27),
        steering_wheel(CHERRY, 0.3).at(0.0, 0.86, 0.18),
        pole(-0.55, 0.72, PAINT),
        head().at(0.0, 0.76, 0.56),
        Model::of(PAINT, wing().left_and_right().and(tail())),
    ]);
    Scene::of("Duck", duck)
}

fn head() -> Model {
    let bill = |width: f32, length: f32| sphere_with_sides(1.0, 10).scaled(width, 0.036, length);
    let bills = bill(0.135, 0.14)
        .pitched(-10.0)
        .at(0.0, -0.035, 0.205)
        .and(bill(0.11, 0.12).pitched(12.0).at(0.0, -0.08, 0.19));
    let eye = Model::of(glaze(CHALK), sphere_with_sides(1.0, 8).scaled(0.052, 0.066, 0.025))
        .with(
            glaze(0x17191c),
            sphere_with_sides(1.0, 8).scaled(0.032, 0.042, 0.018).at(-0.006, -0.004, 0.014),
        )
        .with(glaze(CHALK), dot(0.01, 6).at(0.002, 0.012, 0.033));
    Model::of(PAINT, sphere_with_sides(0.21, 18))
        .with(BILL, bills)
        .with(paint(CHERRY), torus(0.15, 0.035, 12).pitched(14.0).at(0.0, -0.19, -0.02))
        .and(eye.at(0.0, 0.0, 0.198).pitched(-19.0).turned(32.0).left_and_right())
}

/// A plump feather that runs from the origin towards -Z.
fn feather(width: f32, height: f32, length: f32) -> Mesh {
    let profile = [(0.0, 0.0), (0.7, 0.1), (1.0, 0.35), (0.85, 0.65), (0.45, 0.92), (0.0, 1.0)];
    lathe_with_sides(&profile, 8).scaled(width, length, height).pitched(-90.0)
}

fn wing() -> Mesh {
    let feathers = [(19.0, 0.8), (6.0, 0.72), (-7.0, 0.6)];
    let fan = feathers.map(|(lift, length)| feather(0.075, 0.11, length).pitched(lift));
    Mesh::all(fan).rolled(14.0).turned(-4.0).at(0.51, 0.43, 0.3)
}

fn tail() -> Mesh {
    let fan = [(-24.0, 0.52), (0.0, 0.62), (24.0, 0.52)]
        .map(|(spread, length)| feather(0.14, 0.1, length).turned(spread));
    Mesh::all(fan).pitched(56.0).at(0.0, 0.42, -0.54)
}
