//! The booth and the stalls, and the small things that stand about between them.

use super::palette::*;
use super::trimmings::*;
use crate::house::furniture::teddy;
use crate::house::palette::*;
use crate::kit::prelude::*;

const COUNTER: f32 = 0.95;
const EAVES: f32 = 2.45;

/// An open-fronted kiosk with a striped skirt and roof, and its name over the counter.
fn kiosk(name: &str, colour: u32, half: Vec2) -> Model {
    let plan = RoundedRect { half, radius: 0.0, steps: 1 };
    let boards = 2 * (half.element_sum() * 7.0) as usize;
    let skirt = plan.grown(0.06);
    let skirt = striped(colour, boards, 1, |across, row| skirt.point(across).with_y(COUNTER * row as f32));
    let counter = rounded(2.0 * half.x + 0.3, 0.05, 2.0 * half.y + 0.3, 0.02).raised(COUNTER);
    let posts =
        lathe_with_sides(&[(0.045, COUNTER), (0.045, EAVES + 0.1)], 6).at(half.x, 0.0, half.y).four_corners();
    let roof = pavilion_roof(colour, boards, RoundedRect { steps: 3, ..plan.grown(0.35) }, 1.1);
    Model::all([skirt, roof.raised(EAVES), signboard(name, 0.24, NAVY).at(0.0, EAVES + 0.2, half.y + 0.38)])
        .with(paint(SUNSHINE), counter.and(posts))
        .with(paint(colour), block(2.0 * half.x, EAVES - COUNTER + 0.1, 0.04).at(0.0, COUNTER, -half.y))
        .with(BULB, bulb().row(5, half.x * 0.45).at(0.0, EAVES - 0.28, half.y))
        .with(paint(IVORY), block(2.0 * half.x, 0.3, 0.05).at(0.0, EAVES - 0.24, half.y))
}

pub fn ticket_booth() -> Model {
    let wall = block(0.04, EAVES - COUNTER + 0.1, 1.6).at(0.85, COUNTER, 0.0);
    let cheek = block(0.36, EAVES - COUNTER - 0.24, 0.04).at(0.66, COUNTER, 0.8);
    let emblem = star(0.3).turned(90.0).at(0.875, 1.6, 0.0).and(star(0.12).at(0.65, 1.6, 0.825));
    let bars = wire(&[Vec3::Y * 1.35, Vec3::Y * (EAVES - 0.2)], 0.012).row(7, 0.125);
    kiosk("TICKETS", CHERRY, vec2(0.85, 0.8)).with(paint(LAGOON), wall.and(cheek).left_and_right()).with(
        paint(SUNSHINE),
        emblem.left_and_right().and(bars.and(block(1.0, 0.03, 0.03).raised(1.33)).at(0.0, 0.0, 0.8)),
    )
}

/// Pyramids of tins to knock down, and a bear to win.
pub fn tin_can_alley() -> Model {
    let tin = lathe_with_sides(&[(0.075, 0.0), (0.075, 0.19), (0.0, 0.19)], 6);
    let tier = |level: usize| {
        Model::of(
            paint([IVORY, SUNSHINE, CHERRY][level]),
            tin.clone().row(3 - level, 0.17).raised(0.19 * level as f32),
        )
    };
    let wares = Model::all((0..3).map(tier)).row(2, 1.9).and(teddy().scaled(2.6, 2.6, 2.6));
    kiosk("PRIZES", COBALT, vec2(1.6, 0.9)).and(wares.at(0.0, COUNTER + 0.05, 0.3))
}

pub fn ice_cream_stall() -> Model {
    let cornet = |scoop: u32| {
        Model::of(paint(0xd9a55c), lathe_with_sides(&[(0.03, 0.0), (0.15, 0.48)], 8))
            .with(paint(scoop), sphere_with_sides(0.18, 8).raised(0.57))
    };
    let cornets = [(CANDY, -1.0), (IVORY, -0.33), (0x9fd6a8, 0.33), (0x7a4a30, 1.0)];
    let wares = cornets.map(|(scoop, x)| cornet(scoop).at(x, COUNTER + 0.05, 0.6));
    kiosk("ICE CREAM", LAGOON, vec2(1.5, 0.9)).and(Model::all(wares))
}

pub fn candyfloss_stall() -> Model {
    let floss = Model::of(paint(IVORY), wire(&[Vec3::ZERO, Vec3::Y * 0.4], 0.012))
        .with(matt(0xf0b2cc), sphere_with_sides(0.16, 8).scaled(1.0, 1.35, 1.0).raised(0.52));
    kiosk("CANDY", CANDY, vec2(1.3, 0.9)).and(floss.row(4, 0.55).at(0.0, COUNTER + 0.05, 0.7))
}

/// A bunch tied to a weight.
pub fn balloons() -> Model {
    let balloon = |(i, colour): (usize, u32)| {
        let length = 1.6 + 0.22 * (i % 3) as f32;
        Model::of(glaze(colour), sphere_with_sides(0.2, 10).scaled(1.0, 1.2, 1.0).raised(length + 0.22))
            .with(paint(IVORY), wire(&[Vec3::ZERO, Vec3::Y * length], 0.005))
            .pitched(9.0)
            .turned(72.0 * i as f32)
    };
    Model::all(BRIGHTS.into_iter().enumerate().map(balloon))
        .with(paint(NAVY), lathe_with_sides(&[(0.14, 0.0), (0.1, 0.16), (0.0, 0.16)], 8))
}

pub fn park_bench() -> Model {
    let slat = || block(1.6, 0.1, 0.03);
    let seat = slat().stack(4, 0.115).pitched(90.0).at(0.0, 0.44, -0.2);
    let back = slat().stack(3, 0.125).pitched(-12.0).at(0.0, 0.53, -0.23);
    let bar = |points: &[(f32, f32)]| {
        wire(&points.iter().map(|&(z, y)| vec3(0.72, y, z)).collect::<Vec<_>>(), 0.028)
    };
    let end = Mesh::all([
        bar(&[(-0.3, 0.0), (-0.23, 0.42), (-0.34, 0.88)]),
        bar(&[(0.25, 0.0), (0.23, 0.58), (0.15, 0.65), (-0.28, 0.65)]),
        bar(&[(0.23, 0.4), (-0.23, 0.4)]),
    ]);
    Model::of(paint(LAGOON), seat.and(back)).with(IRON, end.left_and_right())
}
