//! Things for the child's room.

use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

pub const BLOCK_SIZE: f32 = 0.07;

pub fn toy_block(colour: u32) -> Model {
    Model::of(paint(colour), slab(BLOCK_SIZE, BLOCK_SIZE, BLOCK_SIZE))
}

pub fn beach_ball(radius: f32) -> Model {
    let mut gore = sheet(3, 10, |column, row| {
        let (sin, cos) = (row as f32 * 18.0).to_radians().sin_cos();
        let (x, z) = (column as f32 * 20.0).to_radians().sin_cos();
        vec3(x * sin, 1.0 - cos, z * sin) * radius
    });
    gore.vertices_mut().for_each(|vertex| vertex.normal = (vertex.position - Vec3::Y * radius).normalize());
    let colours = [RUST, CHALK, OCHRE, CHALK, INK, CHALK].into_iter().enumerate();
    Model::all(colours.map(|(i, colour)| Model::of(paint(colour), gore.clone().turned(60.0 * i as f32))))
}

pub fn teddy() -> Model {
    let limbs = Mesh::all([
        ellipsoid(0.038, 0.038, 0.078).turned(22.0).at(0.07, 0.038, 0.08),
        ellipsoid(0.028, 0.068, 0.028).pitched(-35.0).rolled(28.0).at(0.095, 0.14, 0.03),
        ellipsoid(0.028, 0.028, 0.014).at(0.055, 0.32, 0.0),
    ]);
    let trunk = ellipsoid(0.088, 0.11, 0.078).raised(0.11).and(ellipsoid(0.075, 0.068, 0.068).raised(0.26));
    let eyes = ball(0.007).at(0.027, 0.277, 0.059).left_and_right();
    Model::of(fabric(0xb8854f), trunk.and(limbs.left_and_right()))
        .with(fabric(CREAM), ellipsoid(0.032, 0.026, 0.026).at(0.0, 0.245, 0.058))
        .with(fabric(RUST), ellipsoid(0.062, 0.016, 0.06).raised(0.203))
        .with(IRON, eyes.and(ball(0.009).at(0.0, 0.254, 0.081)))
}

pub fn toy_engine() -> Model {
    let wheels = disc(0.028, 0.012).pitched(90.0).row(3, 0.07).at(0.0, 0.028, 0.042).front_and_back();
    Model::of(OAK, slab(0.23, 0.022, 0.08).raised(0.022))
        .with(paint(FOREST), disc(0.034, 0.13).rolled(-90.0).at(-0.03, 0.076, 0.0))
        .with(paint(OCHRE), slab(0.075, 0.095, 0.076).at(-0.068, 0.042, 0.0))
        .with(
            paint(INK),
            slab(0.095, 0.012, 0.09).at(-0.068, 0.135, 0.0).and(disc(0.014, 0.045).at(0.07, 0.1, 0.0)),
        )
        .with(paint(RUST), wheels)
}

pub fn toy_rocket() -> Model {
    let hull = [(0.0, 0.04), (0.035, 0.04), (0.056, 0.12), (0.055, 0.2), (0.04, 0.26)];
    let fin = prism(&[(0.04, 0.06), (0.085, 0.0), (0.1, 0.0), (0.09, 0.08), (0.04, 0.15)], 0.01);
    Model::of(paint(CHALK), lathe(&hull))
        .with(paint(RUST), lathe(&[(0.04, 0.26), (0.022, 0.305), (0.0, 0.335)]).and(fin.ring(3)))
        .with(glaze(INK), ellipsoid(0.022, 0.022, 0.008).at(0.0, 0.19, 0.052))
}

pub fn stacking_rings() -> Model {
    let ring = |(level, colour): (usize, u32)| {
        let radius = 0.075 - 0.012 * level as f32;
        Model::of(paint(colour), ellipsoid(radius, 0.02, radius).raised(0.03 + 0.03 * level as f32))
    };
    Model::all([INK, SAGE, OCHRE, RUST].into_iter().enumerate().map(ring))
        .with(OAK, disc(0.07, 0.014).and(ball(0.022).raised(0.155)))
}

/// A four-poled play tent, open at the front.
pub fn play_tent() -> Model {
    let (apex, corner) = (vec3(0.0, 1.4, 0.0), vec3(0.5, 0.0, 0.5));
    let left = corner.with_x(-corner.x);
    let cloth = |corners: &[Vec3]| {
        let (mut outside, mut inside) = (Mesh::default(), Mesh::default());
        outside.push_face(corners);
        inside.push_face(&corners.iter().rev().map(|&point| point * 0.99).collect::<Vec<_>>());
        outside.and(inside).with_world_uvs()
    };
    let walls = Mesh::all([90.0, 180.0, 270.0].map(|turn| cloth(&[left, corner, apex]).turned(turn)));
    let flaps = cloth(&[corner.with_x(0.33), corner, apex, corner.with_x(0.0).lerp(apex, 0.68)]);
    Model::of(fabric(CHALK), walls)
        .with(fabric(BLUSH), flaps.left_and_right())
        .with(OAK, leg((0.505, 0.505), [-0.08, 1.63, -0.08], 0.015).ring(4))
        .with(fabric(SAGE), cushion(0.8, 0.09, 0.8))
}

/// A string of flags along X, with its ends at y = 0.
pub fn bunting(length: f32) -> Model {
    let flags = (length / 0.2) as usize;
    let knot = |i: usize| {
        let along = i as f32 / flags as f32 * 2.0 - 1.0;
        vec3(along * length / 2.0, (along * along - 1.0) * 0.22, 0.012)
    };
    let flag = |i: usize| {
        let (from, to) = (knot(i).lerp(knot(i + 1), 0.08), knot(i).lerp(knot(i + 1), 0.92));
        let mut cloth = Mesh::default();
        cloth.push_face(&[from, from.midpoint(to) + (to - from).cross(Vec3::Z) * 1.1, to]);
        Model::of(matt([RUST, CHALK, OCHRE, INK, BLUSH][i % 5]), cloth)
    };
    let string = tapered_tube(&(0..=flags).map(knot).collect::<Vec<_>>(), 0.003, 0.003);
    Model::all((0..flags).map(flag)).with(matt(CHALK), string)
}
