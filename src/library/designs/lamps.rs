//! Light fittings. Each has its point light.

use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

/// An open shade with an inside, rising from y = 0.
fn drum_shade(bottom: f32, top: f32, height: f32) -> Model {
    let profile = [(bottom, 0.0), (top, height), (top - 0.004, height), (bottom - 0.004, 0.0), (bottom, 0.0)];
    Model::of(LAMPSHADE, lathe(&profile))
}

pub fn table_lamp(colour: u32) -> Model {
    let base =
        [(0.0, 0.0), (0.05, 0.0), (0.085, 0.05), (0.09, 0.11), (0.06, 0.19), (0.02, 0.24), (0.0, 0.24)];
    Model::of(glaze(colour), lathe(&base))
        .with(BRASS, rod([0.0, 0.23, 0.0], [0.0, 0.36, 0.0], 0.008))
        .and(drum_shade(0.16, 0.12, 0.2).raised(0.28))
        .lit(0.4, 15.0)
}

pub fn floor_lamp() -> Model {
    Model::of(WALNUT, leg((0.0, 0.24), [0.0, 1.25, 0.02], 0.016).ring(3))
        .with(BRASS, disc(0.034, 0.12).raised(1.22))
        .and(drum_shade(0.23, 0.19, 0.3).raised(1.3))
        .lit(1.46, 30.0)
}

pub fn desk_lamp() -> Model {
    let arm = bent_rod(&[[0.0, 0.01, 0.0], [0.0, 0.3, -0.06], [0.0, 0.48, 0.0], [0.0, 0.45, 0.13]], 0.007);
    let head = dome(0.07, paint(OCHRE)).lit(-0.03, 8.0).pitched(-20.0).at(0.0, 0.39, 0.15);
    Model::of(IRON, disc(0.08, 0.018)).with(BRASS, arm).and(head)
}

/// A spun shade with a bulb in it, rising from y = 0 to its radius.
fn dome(radius: f32, finish: Material) -> Model {
    let outside = [(1.0, 0.0), (0.93, 0.38), (0.68, 0.74), (0.3, 0.95), (0.0, 1.0)];
    let inside = [(0.0, 0.9), (0.62, 0.7), (0.9, 0.35), (1.0, 0.0)];
    let shade = |profile: &[(f32, f32)]| {
        lathe(&profile.iter().map(|&(r, y)| (r * radius, y * radius)).collect::<Vec<_>>())
    };
    Model::of(finish, shade(&outside))
        .with(LAMPSHADE, shade(&inside))
        .with(OPAL, ball((radius * 0.3).min(0.034)).raised(radius * 0.5))
}

/// A ceiling rose, and a flex that ends `drop` below it.
fn flex(drop: f32) -> Model {
    Model::of(BRASS, disc(0.05, 0.022).pitched(180.0)).with(IRON, rod([0.0; 3], [0.0, -drop, 0.0], 0.004))
}

pub fn dome_pendant(radius: f32, drop: f32, finish: Material) -> Model {
    flex(drop - radius).and(dome(radius, finish).raised(-drop)).lit(-drop - 0.02, 25.0)
}

pub fn drum_pendant() -> Model {
    let diffuser = Model::of(OPAL, disc(0.25, 0.004).raised(0.015));
    flex(0.34).and(drum_shade(0.26, 0.26, 0.19).and(diffuser).raised(-0.36)).lit(-0.42, 50.0)
}

/// Opal globes on brass arms.
pub fn chandelier(drop: f32) -> Model {
    let arm =
        Model::of(BRASS, rod([0.0; 3], [0.0, 0.0, 0.34], 0.007)).with(OPAL, ball(0.07).at(0.0, 0.0, 0.38));
    flex(drop).and(arm.ring(5).with(BRASS, ball(0.028)).raised(-drop)).lit(-drop - 0.1, 60.0)
}

pub fn ceiling_light() -> Model {
    Model::of(BRASS, disc(0.17, 0.025).pitched(180.0))
        .with(OPAL, lathe(&[(0.0, -0.1), (0.08, -0.09), (0.135, -0.06), (0.155, -0.02)]))
        .lit(-0.2, 40.0)
}

pub fn wall_light() -> Model {
    Model::of(OPAL, ball(0.06))
        .lit(-0.09, 8.0)
        .at(0.0, 0.0, 0.1)
        .with(BRASS, disc(0.045, 0.015).and(disc(0.012, 0.06)).pitched(90.0))
}

pub fn globe_lamp() -> Model {
    Model::of(MARBLE, disc(0.14, 0.035))
        .with(BRASS, rod([0.0, 0.03, 0.0], [0.0, 1.3, 0.0], 0.011).and(disc(0.04, 0.03).raised(1.29)))
        .with(OPAL, ball(0.14).raised(1.45))
        .lit(1.45, 35.0)
}

pub fn reading_lamp() -> Model {
    let stem = bent_rod(&[[0.0, 0.01, -0.1], [0.0, 1.3, -0.1], [0.0, 1.56, -0.1], [0.0, 1.5, 0.1]], 0.009);
    let head = dome(0.11, IRON).lit(-0.04, 22.0).at(0.0, 1.39, 0.1);
    Model::of(IRON, disc(0.14, 0.022).at(0.0, 0.0, -0.1).and(stem)).and(head)
}

pub fn mushroom_lamp() -> Model {
    let cap = [(0.0, 0.2), (0.13, 0.2), (0.12, 0.26), (0.07, 0.31), (0.0, 0.325)];
    Model::of(BRASS, lathe(&[(0.0, 0.0), (0.07, 0.0), (0.03, 0.05), (0.02, 0.2)]))
        .with(OPAL, lathe(&cap))
        .lit(0.25, 13.0)
}

pub fn globe_pendant(drop: f32) -> Model {
    flex(drop - 0.33).with(OPAL, sphere_with_sides(0.17, 20).raised(0.17 - drop)).lit(0.17 - drop, 50.0)
}

pub fn wicker_pendant(drop: f32) -> Model {
    let shade = [(0.25, 0.0), (0.22, 0.12), (0.13, 0.22), (0.03, 0.26)];
    let lining = [(0.028, 0.255), (0.127, 0.215), (0.216, 0.118), (0.25, 0.0)];
    let head = Model::of(WICKER, lathe(&shade).with_world_uvs())
        .with(LAMPSHADE, lathe(&lining))
        .with(OPAL, ball(0.04).raised(0.1));
    flex(drop - 0.26).and(head.raised(-drop)).lit(-drop - 0.02, 45.0)
}

/// A bar of light on two wires, to hang over a table.
pub fn linear_pendant(drop: f32) -> Model {
    let wires =
        rod([0.5, 0.0, 0.0], [0.5, 0.05 - drop, 0.0], 0.003).and(disc(0.03, 0.015).at(0.5, -0.015, 0.0));
    Model::of(IRON, wires.left_and_right().and(slab(1.3, 0.05, 0.06).raised(0.008 - drop)))
        .with(OPAL, block(1.26, 0.01, 0.045).raised(-drop))
        .lit(-drop - 0.08, 55.0)
}

pub fn downlight() -> Model {
    Model::of(JOINERY, disc(0.055, 0.012).pitched(180.0))
        .with(OPAL, disc(0.038, 0.014).pitched(180.0))
        .lit(-0.16, 24.0)
}

pub fn spotlights() -> Model {
    let can = Model::of(IRON, disc(0.035, 0.1))
        .with(OPAL, disc(0.029, 0.004).raised(-0.003))
        .pitched(20.0)
        .raised(-0.14);
    Model::of(
        IRON,
        slab(0.9, 0.025, 0.035).raised(-0.025).and(rod([0.0; 3], [0.0, -0.06, 0.03], 0.007).row(3, 0.34)),
    )
    .and(can.row(3, 0.34))
    .lit(-0.26, 45.0)
}

/// A square panel, as offices have.
pub fn light_panel() -> Model {
    Model::of(JOINERY, block(0.6, 0.025, 0.6).raised(-0.025))
        .with(OPAL, block(0.56, 0.004, 0.56).raised(-0.029))
        .lit(-0.3, 70.0)
}

pub fn shaded_wall_light() -> Model {
    let arm = bent_rod(&[[0.0, -0.08, 0.0], [0.0, -0.08, 0.11], [0.0, 0.02, 0.11]], 0.006);
    drum_shade(0.085, 0.06, 0.13)
        .lit(0.06, 8.0)
        .at(0.0, 0.0, 0.11)
        .with(BRASS, arm.and(disc(0.04, 0.012).pitched(90.0).raised(-0.08)))
}
