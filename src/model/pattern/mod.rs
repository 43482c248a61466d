//! The look of common building materials, for a file that names them and has no textures.
//!
//! A pattern scales its material's colour and leaves the mean as it is, but that grass turns it green. The renderer lays it on at true size, so a
//! mesh needs no texture coordinates.

pub mod procedural;
mod surfaces;

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec2Swizzles, Vec3, vec2, vec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::procedural::{TilePoint, fractal_noise, noise, wood_grain};
pub use self::surfaces::{SURFACES, Surface};
use super::{Bitmap, TextureImage};
use crate::math::srgb_from_linear;
use crate::shader_constants::PATTERN_MEAN;

/// The side of a pattern's image, in texels.
const SIDE: u32 = 512;

/// A repeating texture of ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pattern {
    Brick,
    Blockwork,
    Boards,
    Timber,
    Concrete,
    Stone,
    Tiles,
    RoofTiles,
    Carpet,
    Grass,
}

const COUNT: usize = Pattern::Grass as usize + 1;

/// All that is known of one pattern.
struct Recipe {
    /// The side of one repeat.
    metres: f32,
    /// The sRGB colour for a material that has no colour.
    colour: u32,
    /// What the colour is multiplied by at a point of the unit square, roughly.
    factor: fn(Vec2) -> Vec3,
}

impl Pattern {
    /// The texture coordinates of a vertex that is left without its material's pattern.
    pub const BARE_UV: Vec2 = Vec2::X;

    pub fn metres(self) -> f32 {
        self.recipe().metres
    }

    /// The usual one, as `0xRRGGBB` in sRGB.
    pub fn colour(self) -> u32 {
        self.recipe().colour
    }

    pub fn has_courses(self) -> bool {
        !matches!(self, Self::Timber | Self::Carpet | Self::Grass)
    }

    /// The image is computed the first time that it is asked for.
    pub fn image(self) -> &'static Arc<TextureImage> {
        static IMAGES: [OnceLock<Arc<TextureImage>>; COUNT] = [const { OnceLock::new() }; COUNT];
        // Outside the lock, since rayon may run another caller on this thread meanwhile.
        IMAGES[self as usize].get().unwrap_or_else(|| {
            let pixels = self.pixels();
            IMAGES[self as usize]
                .get_or_init(|| TextureImage::new(&pixels.clone(), None, move || pixels.clone()).into())
        })
    }

    fn pixels(self) -> Bitmap {
        let middle = |i: u32| (vec2((i % SIDE) as f32, (i / SIDE) as f32) + 0.5) / SIDE as f32;
        let factors: Vec<_> =
            (0..SIDE * SIDE).into_par_iter().map(middle).map(self.recipe().factor).collect();
        let hue = if self == Self::Grass { vec3(0.68, 1.12, 0.3) } else { Vec3::ONE };
        let scale = PATTERN_MEAN * hue * factors.len() as f32 / factors.iter().sum::<Vec3>();
        Bitmap::from_fn(SIDE, SIDE, |x, y| {
            let encoded = (factors[(y * SIDE + x) as usize] * scale).map(srgb_from_linear).extend(1.0);
            encoded.to_array().map(|level| (level * 255.0).round() as u8).into()
        })
    }

    fn recipe(self) -> Recipe {
        let (metres, colour, factor): (_, _, fn(Vec2) -> Vec3) = match self {
            Self::Brick => (1.8, 0xa9745a, bricks),
            Self::Blockwork => (1.8, 0xb5b3ad, |uv| units(uv, [4.0, 8.0], 0.003, 0.05, Vec3::splat(0.72))),
            Self::Stone => (2.4, 0xb3ab9c, flagstones),
            Self::Tiles => (1.2, 0xd9d6cf, glazed_tiles),
            Self::RoofTiles => (2.4, 0x8a5a48, roof_tiles),
            Self::Boards => (2.4, 0xb8946a, boards),
            Self::Timber => (0.9, 0xb8946a, upright_grain),
            Self::Concrete => (3.0, 0xb0aea8, concrete),
            Self::Carpet => (0.6, 0x8f8c88, carpet),
            Self::Grass => (4.0, 0x6d8a44, grass),
        };
        Recipe { metres, colour, factor }
    }
}

fn mottle(uv: Vec2, cells: f32, seed: u32) -> f32 {
    1.0 + 0.12 * fractal_noise(uv, cells, cells, seed)
}

/// Bricks, blocks or slabs in stretcher bond. They differ by `variation`, and the joints are of `mortar`.
fn units(uv: Vec2, [across, courses]: [f32; 2], joint: f32, variation: f32, mortar: Vec3) -> Vec3 {
    let unit = TilePoint::at(uv, across, courses, 0.5);
    let face = mottle(uv, 5.0 * across, unit.seed()) + variation * unit.variation(7);
    mortar.lerp(Vec3::splat(face), unit.face(joint))
}

fn bricks(uv: Vec2) -> Vec3 {
    units(uv, [8.0, 24.0], 0.003, 0.22, vec3(1.25, 1.7, 1.85))
}

fn flagstones(uv: Vec2) -> Vec3 {
    units(uv, [4.0, 6.0], 0.0016, 0.11, Vec3::splat(0.62))
}

fn concrete(uv: Vec2) -> Vec3 {
    Vec3::splat(mottle(uv, 5.0, 4) + 0.04 * noise(uv, 230.0, 230.0, 2))
}

fn carpet(uv: Vec2) -> Vec3 {
    Vec3::splat(mottle(uv, 24.0, 9) + 0.2 * noise(uv, 150.0, 150.0, 8))
}

fn grass(uv: Vec2) -> Vec3 {
    let blades = noise(uv, 250.0, 110.0, 1) + noise(uv, 110.0, 250.0, 2) + 0.6 * noise(uv, 60.0, 60.0, 3);
    (1.0 + vec3(0.24, 0.13, 0.1) * fractal_noise(uv, 9.0, 9.0, 4)) * (1.0 + 0.2 * blades)
}

fn upright_grain(uv: Vec2) -> Vec3 {
    timber(wood_grain(uv.yx(), 1.0, 3))
}

fn glazed_tiles(uv: Vec2) -> Vec3 {
    let tile = TilePoint::at(uv, 4.0, 4.0, 0.0);
    Vec3::splat(0.6).lerp(Vec3::splat(1.0 + 0.025 * tile.variation(4)), tile.face(0.002))
}

/// Each course shades the top of the one below.
fn roof_tiles(uv: Vec2) -> Vec3 {
    let tile = TilePoint::at(uv, 10.0, 8.0, 0.5);
    let lit = 0.45 + 0.55 * (6.0 * tile.within.y).min(1.0);
    Vec3::splat(
        (mottle(uv, 30.0, tile.seed()) + 0.16 * tile.variation(8)) * lit * (0.6 + 0.4 * tile.face(0.002)),
    )
}

/// Dark wood is also redder.
fn timber(grain: f32) -> Vec3 {
    1.0 + vec3(0.17, 0.21, 0.25) * grain
}

fn boards(uv: Vec2) -> Vec3 {
    let board = TilePoint::at(uv, 2.0, 16.0, 0.382);
    timber(0.7 * wood_grain(uv, 2.0, board.seed()) + 0.55 * board.variation(1))
        * (0.5 + 0.5 * board.face(0.001))
}
