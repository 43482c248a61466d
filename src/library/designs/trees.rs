//! Trees, shrubs and flowers. Foliage is solid lumps, with cut-out sprays of leaves to break the outline.

use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Quat};

use super::palette::*;
use crate::library::kit::prelude::*;
use crate::model::procedural::noise;

pub const GREENS: [u32; 4] = [0x7fa650, 0x6b9a4c, 0x93b156, 0x5f8c50];

/// A lumpy ball of leaves, centred on the origin, with `sprays` cut-outs of the given size standing off it.
fn clump(radius: f32, sprays: usize, spray_size: f32, colour: u32, random: &mut Random) -> Model {
    const SIDES: usize = 8;
    const ROWS: usize = 5;
    let seed = random.between(0.0, 1e3) as u32;
    let mut core = sheet(SIDES, ROWS, |side, row| {
        let around = (side % SIDES) as f32 / SIDES as f32;
        let (out, down) = (row as f32 / ROWS as f32 * PI).sin_cos();
        let (x, z) = (around * TAU).sin_cos();
        let out = out.max(0.0);
        let lump = 0.85 + 0.14 * out * noise(vec2(around, row as f32 / ROWS as f32), 8.0, 5.0, seed);
        vec3(x * out, -down * 0.9, z * out) * radius * lump
    });
    let mut cards = Mesh::all((0..sprays).map(|_| {
        let outward = random.direction(-0.6);
        let facing = Quat::from_rotation_arc(Vec3::Z, (outward + random.direction(-1.0) * 0.9).normalize());
        let card = panel(spray_size, spray_size, Vec2::ZERO, Vec2::ONE).rolled(random.between(0.0, 360.0));
        card.transformed(Affine3A::from_rotation_translation(facing, outward * radius * 0.92))
    }));
    // Shading every leaf as part of one ball, from either side, keeps the foliage soft.
    for vertex in core.vertices_mut().chain(cards.vertices_mut()) {
        vertex.normal = (vertex.position.normalize() + Vec3::Y * 0.5).normalize();
    }
    Model::of(foliage(colour), core)
        .with(leaf_spray(colour), cards.clone().and(cards.with_reversed_winding()))
}

/// A broad-leaved tree. `boughs` sets both its fullness and its cost.
pub fn tree(height: f32, boughs: u16, colour: u32, seed: u32) -> Model {
    let mut random = Random::new(seed);
    let fork = vec3(random.between(-0.1, 0.1), height * 0.38, random.between(-0.1, 0.1));
    let trunk = [Vec3::NEG_Y * 0.3, fork * vec3(0.2, 0.5, 0.8), fork, Vec3::Y * height * 0.8];
    let radius = height * 0.36 / f32::from(boughs).cbrt();
    let crown = Model::all((0..boughs).map(|i| {
        // A spiral up a dome spreads the boughs evenly.
        let up = f32::from(i) / f32::from(boughs - 1);
        let reach = (height * 0.37 - radius * 0.7) * (1.0 - up * up).sqrt() * random.between(0.85, 1.15);
        let out = Vec2::from_angle(2.4 * f32::from(i)) * reach;
        let end = vec3(out.x, height * 0.53 + (height * 0.47 - radius) * up, out.y);
        let branch = tapered_tube(&[fork.with_y(fork.y * (0.8 + 0.6 * up)), end], height * 0.011, 0.025);
        let size = radius * random.between(0.9, 1.15);
        clump(size, 16, size * 1.2, colour, &mut random).moved(end).with(BARK, branch)
    }));
    crown.with(BARK, tapered_tube(&trunk, height * 0.032, height * 0.008))
}

/// A tree that is only ever seen from far off.
pub fn distant_tree(height: f32, colour: u32, seed: u32) -> Model {
    let mut random = Random::new(seed);
    let crown = [(-0.15, 0.46, 0.28), (0.16, 0.5, 0.27), (0.0, 0.72, 0.27)].map(|(x, y, radius)| {
        clump(radius * height, 10, height * 0.34, colour, &mut random).at(x * height, y * height, 0.0)
    });
    Model::all(crown)
        .with(BARK, lathe_with_sides(&[(height * 0.035, -0.5), (height * 0.02, height * 0.5)], 6))
}

pub fn shrub(radius: f32, colour: u32, seed: u32) -> Model {
    clump(radius, 18, radius * 1.15, colour, &mut Random::new(seed)).raised(radius * 0.68)
}

/// A clipped hedge along X.
pub fn hedge(length: f32) -> Model {
    const SECTION: [(f32, f32); 8] = [
        (0.4, 0.0),
        (0.45, 0.7),
        (0.42, 1.3),
        (0.25, 1.52),
        (-0.25, 1.52),
        (-0.42, 1.3),
        (-0.45, 0.7),
        (-0.4, 0.0),
    ];
    let columns = (length / 0.7) as usize;
    let body = sheet(columns, SECTION.len() - 1, |column, row| {
        let ((z, y), along) = (SECTION[row], column as f32 / columns as f32);
        let swell = noise(vec2(along, row as f32 / 8.0), columns as f32, 8.0, 3) * 0.05;
        vec3((along - 0.5) * length, y * (1.0 + swell * 0.7), z + swell)
    });
    Model::of(foliage(0x5f8c4a), body)
}

/// A cushion of leaves with spikes of flower above it.
pub fn flowers(colour: u32, seed: u32) -> Model {
    let mut random = Random::new(seed);
    let leaves = clump(0.27, 6, 0.34, 0x86a86c, &mut random).raised(0.12);
    let head = lathe_with_sides(&[(0.0, 0.0), (0.034, 0.05), (0.0, 0.2)], 3);
    let spikes = Mesh::all((0..20).map(|_| {
        let spike = head.clone().raised(random.between(0.24, 0.36));
        spike.pitched(random.between(0.03, 1.0).sqrt() * 42.0).turned(random.between(0.0, 360.0))
    }));
    leaves.with(matt(colour), spikes.raised(0.08))
}
