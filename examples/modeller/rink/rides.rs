//! The rides and the tent that make the fair's skyline. They are only seen from far off.

use std::f32::consts::TAU;

use super::palette::*;
use super::trimmings::*;
use crate::house::palette::*;
use crate::kit::prelude::*;

fn circle(radius: f32) -> RoundedRect {
    RoundedRect { half: Vec2::splat(radius), radius, steps: 8 }
}

/// It turns about Z.
pub fn big_wheel() -> Model {
    const RADIUS: f32 = 5.2;
    const AXLE: f32 = 7.0;
    const CARS: usize = 12;
    let rim_point = |i: usize| (Vec2::from_angle(i as f32 / CARS as f32 * TAU) * RADIUS).extend(0.0);
    let (here, next) = (rim_point(0), rim_point(1));
    let bay =
        Model::of(paint(IVORY), wire(&[Vec3::ZERO, here], 0.06).and(wire(&[here * 0.6, next * 0.6], 0.05)))
            .with(paint(CHERRY), wire(&[here, next], 0.09));
    let side =
        bay.pitched(90.0).ring(CARS).pitched(-90.0).with(paint(SUNSHINE), star(1.1).at(0.0, 0.0, 0.45));
    let cars = Model::all((0..CARS).map(|i| gondola(BRIGHTS[i % 4]).moved(rim_point(i))));
    let trestle = wire(&[vec3(2.8, -AXLE, 1.5), vec3(0.0, 0.0, 0.85)], 0.16).four_corners();
    side.at(0.0, 0.0, 0.6)
        .front_and_back()
        .and(cars)
        .with(paint(LAGOON), trestle.and(rod(Vec3::NEG_Z, Vec3::Z, 0.2)))
        .raised(AXLE)
        .with(paint(NAVY), block(6.6, 0.3, 3.8))
}

/// It hangs from the origin.
fn gondola(colour: u32) -> Model {
    let tub = lathe_with_sides(&[(0.0, -1.4), (0.42, -1.35), (0.56, -0.85), (0.0, -1.0)], 8);
    let roof = lathe_with_sides(&[(0.0, -0.3), (0.58, -0.32), (0.0, 0.0)], 8);
    let hangers = wire(&[Vec3::NEG_Y, Vec3::ZERO], 0.04).and(wire(&[Vec3::Z * -0.6, Vec3::Z * 0.6], 0.04));
    Model::of(paint(colour), tub.and(roof)).with(paint(IVORY), hangers)
}

/// A tower with a slide wound round it.
pub fn helter_skelter() -> Model {
    const HEIGHT: f32 = 7.0;
    const STEPS: usize = 44;
    let radius = |y: f32| 1.6 - 0.1 * y;
    let chute = |section: &[(f32, f32)]| {
        sheet(STEPS, section.len() - 1, |step, row| {
            let (along, (out, up)) = (step as f32 / STEPS as f32, section[row]);
            let (y, (sin, cos)) = (along * (HEIGHT - 1.4), (along * 2.75 * TAU).sin_cos());
            vec3(sin * (radius(y) + out), y + up, cos * (radius(y) + out))
        })
    };
    striped_drum(CHERRY, 16, 0.0, &[(radius(0.0), 0.0), (radius(HEIGHT), HEIGHT + 0.3)])
        .with(paint(SUNSHINE), chute(&[(-0.1, -0.2), (0.65, 0.0), (0.75, 0.5)]))
        .with(paint(COBALT), chute(&[(0.75, 0.5), (0.6, 0.1), (-0.1, 0.1)]))
        .and(pavilion_roof(COBALT, 16, circle(1.5), 1.7).raised(HEIGHT))
}

/// A round tent with its doorway to +Z.
pub fn big_top(colour: u32) -> Model {
    const RADIUS: f32 = 4.2;
    const WALL: f32 = 2.7;
    let doorway = facet(&[vec3(-1.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0), vec3(0.0, WALL - 0.3, 0.0)]);
    striped_drum(colour, 32, 0.0, &[(RADIUS, 0.0), (RADIUS, WALL + 0.05)])
        .and(pavilion_roof(colour, 32, circle(RADIUS + 0.25), 3.2).raised(WALL))
        .with(matt(0x3a2530), doorway.at(0.0, 0.0, RADIUS + 0.02))
}
