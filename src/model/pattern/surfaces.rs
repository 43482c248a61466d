//! The surfaces that the user can choose as finishes.

use std::f32::consts::TAU;

use glam::{Vec2, Vec2Swizzles, Vec3, vec2, vec3};
use rayon::prelude::*;

use super::procedural::{TilePoint, fractal_noise, hash, noise, wood_grain};
use super::{
    boards, bricks, carpet, concrete, flagstones, glazed_tiles, mottle, timber, units, upright_grain,
};
use crate::math::{linear_colour, smoothstep, srgb_bytes};
use crate::model::Bitmap;

/// No real surface reflects more.
const MAX_ALBEDO: f32 = 0.88;

/// A repeating texture in its own colours.
pub struct Surface {
    /// Layouts know it by this, so it never changes.
    pub name: &'static str,
    pub category: &'static str,
    /// The side of one repeat.
    pub metres: f32,
    pub roughness: f32,
    /// The colour, as `0xRRGGBB` in sRGB.
    colour: u32,
    /// What the colour is multiplied by at a point of the unit square.
    factor: fn(Vec2) -> Vec3,
}

const fn surface(
    (category, name): (&'static str, &'static str),
    metres: f32,
    roughness: f32,
    colour: u32,
    factor: fn(Vec2) -> Vec3,
) -> Surface {
    Surface { name, category, metres, roughness, colour, factor }
}

pub static SURFACES: [Surface; 28] = [
    surface(("Wood", "Oak boards"), 2.4, 0.45, 0xc49c6c, boards),
    surface(("Wood", "Walnut boards"), 2.4, 0.4, 0x76523a, boards),
    surface(("Wood", "Pale ash boards"), 2.4, 0.55, 0xdccdb4, boards),
    surface(("Wood", "Grey boards"), 2.4, 0.6, 0x918b83, boards),
    surface(("Wood", "Oak herringbone"), 1.5, 0.4, 0xbf9463, herringbone),
    surface(("Wood", "Oak veneer"), 0.9, 0.5, 0xd0ab7c, upright_grain),
    surface(("Wood", "Walnut veneer"), 0.9, 0.45, 0x7b553b, upright_grain),
    surface(("Stone", "White marble"), 1.6, 0.2, 0xe9e7e2, |uv| Vec3::splat(1.0 - 0.5 * veins(uv))),
    surface(("Stone", "Green marble"), 1.6, 0.2, 0x35524a, |uv| 1.0 + vec3(5.0, 2.6, 3.0) * veins(uv)),
    surface(("Stone", "Limestone"), 2.4, 0.6, 0xd6c9b0, flagstones),
    surface(("Stone", "Slate"), 2.4, 0.55, 0x50555a, |uv| {
        units(uv, [4.0, 8.0], 0.0014, 0.2, Vec3::splat(1.7))
    }),
    surface(("Stone", "Terrazzo"), 0.8, 0.3, 0xdfd9cd, terrazzo),
    surface(("Stone", "Granite"), 0.6, 0.25, 0x6b6866, granite),
    surface(("Stone", "Concrete"), 3.0, 0.6, 0xaeaca6, concrete),
    surface(("Tiles", "White tiles"), 1.2, 0.2, 0xe8e6e0, glazed_tiles),
    surface(("Tiles", "Metro tiles"), 0.8, 0.15, 0xe9e7e1, |uv| {
        units(uv, [4.0, 8.0], 0.003, 0.02, Vec3::splat(0.45))
    }),
    surface(("Tiles", "Green metro tiles"), 0.8, 0.15, 0x4f7f70, |uv| {
        units(uv, [4.0, 8.0], 0.003, 0.2, vec3(7.0, 3.0, 3.6))
    }),
    surface(("Tiles", "Blue mosaic"), 0.4, 0.2, 0x5f93b0, |uv| {
        squares(uv, 16.0, 0.003, 0.4, vec3(5.5, 2.3, 1.6))
    }),
    surface(("Tiles", "Terracotta"), 1.2, 0.7, 0xb06e4c, |uv| {
        squares(uv, 6.0, 0.003, 0.2, vec3(1.1, 2.4, 3.6))
    }),
    surface(("Tiles", "Chequerboard"), 1.2, 0.3, 0xe4e1d9, chequerboard),
    surface(("Fabric", "Linen"), 0.15, 0.95, 0xd3c8b4, weave),
    surface(("Fabric", "Blue wool"), 0.2, 0.95, 0x4a5f7a, weave),
    surface(("Fabric", "Ticking stripe"), 0.2, 0.95, 0xe2dccd, ticking),
    surface(("Fabric", "Tan leather"), 0.4, 0.5, 0x9a5f36, |uv| {
        Vec3::splat(mottle(uv, 6.0, 3) + 0.08 * noise(uv, 140.0, 140.0, 5))
    }),
    surface(("Fabric", "Grey carpet"), 0.6, 1.0, 0x94918d, carpet),
    surface(("Walls", "Lime plaster"), 2.5, 0.9, 0xdfd6c6, |uv| {
        Vec3::splat(mottle(uv, 4.0, 11) + 0.025 * noise(uv, 190.0, 190.0, 6))
    }),
    surface(("Walls", "Red brick"), 1.8, 0.9, 0xa5674d, bricks),
    surface(("Walls", "Painted brick"), 1.8, 0.8, 0xe3e0d8, |uv| {
        units(uv, [8.0, 24.0], 0.003, 0.035, Vec3::splat(0.72))
    }),
];

impl Surface {
    /// The linear colour that its pattern varies.
    pub fn colour(&self) -> Vec3 {
        linear_colour(self.colour)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        SURFACES.iter().find(|surface| surface.name == name)
    }

    /// A picture of so many pixels a side, of a corner that is this `share` of a repeat across.
    pub fn picture(&self, side: u32, share: f32) -> Bitmap {
        let colour = linear_colour(self.colour);
        let texel = |i: u32| {
            let uv = (vec2((i % side) as f32, (i / side) as f32) + 0.5) * share / side as f32;
            let [r, g, b] = srgb_bytes((colour * (self.factor)(uv)).min(Vec3::splat(MAX_ALBEDO)));
            [r, g, b, u8::MAX]
        };
        let texels: Vec<_> = (0..side * side).into_par_iter().map(texel).collect();
        Bitmap::from_raw(side, side, texels.into_flattened()).expect("there is a texel for each pixel")
    }
}

/// Blocks four times as long as they are wide, laid at 45°.
fn herringbone(uv: Vec2) -> Vec3 {
    const LENGTH: f32 = 4.0;
    // This length is in widths of a block. One repeat is a whole number of steps along both of the bond's diagonals.
    const STEPS: f32 = 3.0 * LENGTH;
    let at = vec2(uv.x + uv.y, uv.y - uv.x) * STEPS;
    let phase = (at.x.floor() - at.y.floor()).rem_euclid(2.0 * LENGTH);
    let (first, within) = match phase < LENGTH {
        true => (at.floor() - Vec2::X * phase, at.fract_gl() + Vec2::X * phase),
        false => {
            let before = 2.0 * LENGTH - 1.0 - phase;
            (at.floor() - Vec2::Y * before, at.fract_gl().yx() + Vec2::X * before)
        }
    };
    let block = vec2(first.x - first.y, first.x + first.y).rem_euclid(Vec2::splat(2.0 * STEPS));
    let from_joint = within.min(vec2(LENGTH, 1.0) - within).min_element();
    let grain = wood_grain(within / 16.0, 2.0, (hash(block, 3) * 1e4) as u32);
    timber(0.7 * grain + 1.4 * hash(block, 1) - 0.7) * (0.55 + 0.45 * smoothstep(from_joint / 0.04))
}

/// Gives the strength of the veins, from 0 to 1.
fn veins(uv: Vec2) -> f32 {
    let vein = |slope: Vec2, seed: u32, sharpness: i32| {
        let phase = uv.dot(slope) + 0.55 * fractal_noise(uv, 3.0, 3.0, seed);
        (1.0 - (phase * TAU / 2.0).sin().abs()).powi(sharpness) * (0.6 + 0.4 * noise(uv, 4.0, 4.0, seed + 9))
    };
    0.75 * vein(vec2(2.0, 1.0), 1, 14)
        + 0.35 * vein(vec2(3.0, 4.0), 5, 24)
        + 0.12 * vein(vec2(2.0, 1.0), 1, 2)
}

fn terrazzo(uv: Vec2) -> Vec3 {
    const CHIPS: [Vec3; 5] = [
        vec3(0.62, 0.3, 0.2),
        vec3(0.2, 0.22, 0.24),
        vec3(0.42, 0.52, 0.46),
        vec3(0.9, 0.7, 0.45),
        Vec3::splat(1.12),
    ];
    let chip = |cells: f32, seed: u32| {
        let (cell, within) = ((uv.fract_gl() * cells).floor(), (uv * cells).fract_gl() - 0.5);
        let random = |salt: u32| hash(cell, seed + salt);
        let turned =
            Vec2::from_angle(TAU * random(1)).rotate(within - (vec2(random(2), random(3)) - 0.5) * 0.3);
        let reach = turned.x.abs().max(1.4 * turned.y.abs()).max(0.8 * (turned.x + turned.y).abs());
        (reach < 0.34 * random(4)).then(|| CHIPS[(random(5) * CHIPS.len() as f32) as usize])
    };
    chip(18.0, 10).or_else(|| chip(47.0, 20)).unwrap_or(Vec3::splat(mottle(uv, 40.0, 2)))
}

fn granite(uv: Vec2) -> Vec3 {
    let crystals = noise(uv, 110.0, 110.0, 1) + 0.7 * noise(uv, 210.0, 210.0, 2);
    Vec3::splat((1.3 * crystals).exp() * 0.8)
}

/// Square tiles in rows and columns.
fn squares(uv: Vec2, count: f32, joint: f32, variation: f32, grout: Vec3) -> Vec3 {
    let tile = TilePoint::at(uv, count, count, 0.0);
    grout.lerp(
        Vec3::splat(mottle(uv, 3.0 * count, tile.seed()) + variation * tile.variation(2)),
        tile.face(joint),
    )
}

fn chequerboard(uv: Vec2) -> Vec3 {
    let tile = TilePoint::at(uv, 4.0, 4.0, 0.0);
    let shade = if tile.cell.element_sum() % 2.0 == 0.0 { 1.0 } else { 0.05 };
    Vec3::splat(0.4).lerp(Vec3::splat(shade * mottle(uv, 6.0, tile.seed())), tile.face(0.0015))
}

fn weave(uv: Vec2) -> Vec3 {
    let threads = (uv * 64.0 * TAU).map(f32::sin).element_product();
    Vec3::splat(1.0 + 0.12 * threads + 0.11 * (noise(uv, 5.0, 64.0, 1) + noise(uv, 64.0, 5.0, 2)))
}

fn ticking(uv: Vec2) -> Vec3 {
    let across = ((uv.x * 8.0).fract() - 0.5).abs();
    let is_stripe = across < 0.09 || (0.16..0.2).contains(&across);
    weave(uv) * if is_stripe { vec3(0.1, 0.15, 0.27) } else { Vec3::ONE }
}
