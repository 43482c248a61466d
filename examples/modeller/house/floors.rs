//! The textures of the house's floors.

use glam::{Vec2, Vec3};

use crate::kit::procedural::{TilePoint, fractal_noise, wood_grain};
use crate::kit::surfaces::{pile, timber};
use crate::kit::texture::{Texture, rgb, smoothstep};

pub static FLOORBOARDS: Texture = Texture::new("Floorboards", 1024, 2.8, floorboards);
pub static CARPET: Texture = Texture::new("Carpet", 256, 0.5, carpet);
pub static STAR_TILE: Texture = Texture::new("Star tile", 512, 0.5, star_tile);

fn floorboards(uv: Vec2) -> Vec3 {
    let board = TilePoint::at(uv, 2.0, 16.0, 0.382);
    let wood = timber(wood_grain(uv, 3.0, board.seed()) * 0.85 + board.variation(1) * 0.5);
    rgb(0xdcb78c) * wood * (0.62 + 0.38 * board.face(0.0007))
}

fn carpet(uv: Vec2) -> Vec3 {
    Vec3::splat(0.9 * pile(uv, 110.0))
}

fn star_tile(uv: Vec2) -> Vec3 {
    let tile = TilePoint::at(uv, 2.0, 2.0, 0.0);
    let point = (tile.within - 0.5).abs();
    let inside = |distance: f32| smoothstep(0.005, -0.005, distance);
    let star = (point.max_element() - 0.2).min(point.element_sum() * 0.707 - 0.2);
    let colour = rgb(0xe2ddd0)
        .lerp(rgb(0x5c7078), inside(star).max(inside((point.distance(Vec2::splat(0.5)) - 0.3).abs() - 0.016)))
        .lerp(rgb(0xe2ddd0), inside(point.length() - 0.085))
        .lerp(rgb(0xb98468), inside(0.86 - point.element_sum()));
    rgb(0xb9b4a8).lerp(colour * (0.98 + 0.03 * fractal_noise(uv, 8.0, 8.0, 6)), tile.face(0.003))
}
