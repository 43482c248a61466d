//! The decorations that the whole fair shares: stripes, scallops, bulbs, flags and signs.

use std::f32::consts::{PI, TAU};

use super::palette::*;
use crate::house::palette::*;
use crate::kit::prelude::*;

pub fn bulb() -> Mesh {
    sphere_with_sides(0.042, 5)
}

/// A sheet through `point(across, row)`, where `across` runs from 0 to 1, in stripes of colour and ivory.
pub fn striped(colour: u32, stripes: usize, rows: usize, point: impl Fn(f32, usize) -> Vec3) -> Model {
    Model::all((0..stripes).map(|stripe| {
        let cloth = sheet(1, rows, |column, row| point((stripe + column) as f32 / stripes as f32, row));
        Model::of(paint([colour, IVORY][stripe % 2]), cloth)
    }))
}

/// A striped profile of `(radius, y)` spun about Y. The stripes wind `twist` turns in each metre.
pub fn striped_drum(colour: u32, stripes: usize, twist: f32, profile: &[(f32, f32)]) -> Model {
    striped(colour, stripes, profile.len() - 1, |across, row| {
        let (radius, y) = profile[row];
        let (sin, cos) = ((across + twist * y) * TAU).sin_cos();
        vec3(sin * radius, y, cos * radius)
    })
}

/// A tent roof with an underside, rising from its eaves at y = 0 to a ridge along X.
pub fn tent_roof(colour: u32, stripes: usize, eaves: RoundedRect, rise: f32) -> Model {
    const INWARD: [f32; 4] = [0.0, 0.4, 0.75, 1.0];
    let point = |across: f32, row: usize| {
        let (edge, inward) = (eaves.point(across), INWARD[row]);
        let ridge = Vec3::X * edge.x * (1.0 - eaves.half.y / eaves.half.x);
        edge.lerp(ridge, inward).with_y(rise * inward * (0.5 + 0.5 * inward))
    };
    let underside = striped(colour, stripes, 3, |across, row| point(across, 3 - row) - Vec3::Y * 0.02);
    striped(colour, stripes, 3, point).and(underside)
}

/// A half-round flap, seen from both sides, that hangs from y = 0.
pub fn scallop(width: f32, drop: f32) -> Mesh {
    let corner = |step: u8| {
        let (sin, cos) = (f32::from(step) / 6.0 * PI).sin_cos();
        vec3(-cos * width / 2.0, -sin * drop, 0.0)
    };
    facet(&[0, 1, 2, 3, 4, 5, 6].map(corner)).front_and_back()
}

/// A tent roof with a scallop under each stripe and a flag on top.
pub fn pavilion_roof(colour: u32, stripes: usize, eaves: RoundedRect, rise: f32) -> Model {
    let valance = eaves.bays(stripes).enumerate().map(|(stripe, (from, to))| {
        let width = from.distance(to);
        let flap = scallop(width, width * 0.6).turned(heading(to - from));
        Model::of(paint([colour, IVORY][stripe % 2]), flap.moved(from.midpoint(to)))
    });
    tent_roof(colour, stripes, eaves, rise)
        .and(Model::all(valance))
        .and(flagstaff(SUNSHINE).raised(rise - 0.1))
}

/// A rippling triangular flag, with its hoist centred on the origin and its tip towards +X.
pub fn pennant(length: f32, height: f32) -> Mesh {
    let point = |column: usize, row: usize| {
        let along = column as f32 / 4.0;
        vec3(along * length, (row as f32 - 0.5) * height * (1.0 - along), (along * TAU).sin() * length * 0.07)
    };
    sheet(4, 1, point).and(sheet(4, 1, |column, row| point(column, 1 - row)))
}

pub fn flagstaff(colour: u32) -> Model {
    Model::of(paint(IVORY), wire(&[Vec3::ZERO, Vec3::Y * 0.9], 0.02))
        .with(paint(colour), pennant(0.65, 0.34).raised(0.7))
}

/// A sagging cord along X with its ends at y = 0, and an ornament about every `pitch`.
fn garland(length: f32, pitch: f32, ornament: impl Fn(usize) -> Model) -> Model {
    const SAG: f32 = 0.07;
    let point = |along: f32| vec3(along / 2.0, (along * along - 1.0) * SAG, 0.0) * length;
    let count = (length / pitch) as usize;
    let hung = (0..count).map(|i| {
        let along = (2 * i + 1) as f32 / count as f32 - 1.0;
        ornament(i).rolled((4.0 * SAG * along).atan().to_degrees()).moved(point(along))
    });
    Model::all(hung).with(IRON, wire(&[-1.0, -0.66, -0.33, 0.0, 0.33, 0.66, 1.0].map(point), 0.008))
}

pub fn festoon(length: f32) -> Model {
    garland(length, 0.42, |i| Model::of([BULB, RED_BULB, BULB][i % 3], bulb().raised(-0.04)))
}

pub fn flag_line(length: f32) -> Model {
    let flag = facet(&[vec3(-0.17, 0.01, 0.0), vec3(0.0, -0.4, 0.0), vec3(0.17, 0.01, 0.0)]).front_and_back();
    garland(length, 0.44, |i| Model::of(paint(BRIGHTS[i % BRIGHTS.len()]), flag.clone()))
}

/// A gilt-edged board with round corners, centred on the origin and facing +Z.
pub fn plaque(width: f32, height: f32, colour: u32) -> Model {
    let edge = RoundedRect { half: vec2(width, height) / 2.0, radius: height * 0.3, steps: 2 };
    let face =
        |edge: RoundedRect| facet(&(0..edge.corner_count()).map(|i| edge.corner(i)).collect::<Vec<_>>());
    Model::of(paint(SUNSHINE), face(edge))
        .with(paint(colour), face(edge.grown(-height * 0.08)).raised(0.005))
        .pitched(90.0)
}

/// A lettered board, centred on the origin and facing +Z.
pub fn signboard(text: &str, letter_height: f32, colour: u32) -> Model {
    let (width, height) = (letter_height * (text.len() as f32 + 1.0), letter_height * 2.0);
    plaque(width, height, colour)
        .and(plaque(width, height, colour).turned(180.0))
        .with(paint(IVORY), lettering(text, letter_height).at(0.0, 0.0, 0.012))
}
