//! Tileable textures of building and furnishing materials. The grey ones are meant to be tinted.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::texture::{Texture, rgb, smoothstep};
use crate::model::procedural::{TilePoint, fractal_noise, hash, noise, wood_grain};

pub static WOOD: Texture = Texture::new("Wood", 512, 0.9, |uv| timber(wood_grain(uv, 1.0, 3)));
pub static CLADDING: Texture = Texture::new("Cladding", 512, 2.4, cladding);
pub static WEAVE: Texture = Texture::new("Weave", 256, 0.22, weave);
pub static WICKER: Texture = Texture::new("Wicker", 256, 0.2, wicker).relief(|uv| wicker_strand(uv) * 0.003);
pub static MARBLE: Texture = Texture::new("Marble", 512, 1.5, marble);
pub static WALL_TILE: Texture = Texture::new("Wall tile", 512, 0.9, wall_tile).relief(wall_tile_height);
pub static FLAGSTONES: Texture = Texture::new("Flagstones", 1024, 2.4, flagstones);
pub static BRICK: Texture = Texture::new("Brick", 512, 1.8, brick).relief(brick_height);
pub static SLATES: Texture = Texture::new("Slates", 512, 2.4, slates).relief(slate_height);
pub static GRASS: Texture = Texture::new("Grass", 512, 3.0, grass);
pub static SOIL: Texture =
    Texture::new("Soil", 256, 1.0, |uv| Vec3::splat(0.7 + 0.3 * fractal_noise(uv, 32.0, 32.0, 5)));
pub static FOLIAGE: Texture = Texture::new("Foliage", 512, 1.3, foliage);
pub static SPRAY: Texture = Texture::new("Spray", 256, 1.0, spray_colour).masked(spray_mask);

/// Dark wood is also redder.
pub fn timber(wood_grain: f32) -> Vec3 {
    Vec3::splat(0.88) + vec3(0.085, 0.1, 0.115) * wood_grain
}

fn cladding(uv: Vec2) -> Vec3 {
    let board = TilePoint::at(vec2(uv.y, uv.x), 1.0, 20.0, 0.37);
    let wood = timber(wood_grain(vec2(uv.y, uv.x), 2.0, board.seed()) * 0.8 + board.variation(2) * 0.7);
    wood * (0.35 + 0.65 * smoothstep(0.03, 0.11, board.within.y))
}

fn weave(uv: Vec2) -> Vec3 {
    let threads = noise(uv, 10.0, 128.0, 1) + noise(uv, 128.0, 10.0, 2);
    let over_and_under = (uv.x * 64.0 * TAU).sin() * (uv.y * 64.0 * TAU).sin();
    Vec3::splat(0.9 + 0.04 * threads + 0.03 * over_and_under)
}

fn wicker_strand(uv: Vec2) -> f32 {
    let within = TilePoint::at(uv, 6.0, 16.0, 0.5).within;
    ((within.x * PI).sin() * (within.y * PI).sin()).max(0.0).sqrt()
}

fn wicker(uv: Vec2) -> Vec3 {
    timber(TilePoint::at(uv, 6.0, 16.0, 0.5).variation(3) * 0.6) * (0.68 + 0.38 * wicker_strand(uv))
}

/// The speckle of tufted wool, about 1.
pub fn pile(uv: Vec2, tufts: f32) -> f32 {
    1.0 + 0.06 * noise(uv, tufts, tufts, 8) + 0.03 * fractal_noise(uv, 16.0, 16.0, 9)
}

fn marble(uv: Vec2) -> Vec3 {
    let vein = |count: f32, seed: u32| {
        let phase = (uv.x + 2.0 * uv.y) * count + fractal_noise(uv, 3.0, 3.0, seed) * 1.1;
        smoothstep(0.12, 0.0, (phase * PI).sin().abs()) * smoothstep(-0.5, 0.7, noise(uv, 4.0, 4.0, seed + 9))
    };
    let veins = 0.5 * vein(1.0, 11) + 0.25 * vein(3.0, 21) + 0.1 * (fractal_noise(uv, 5.0, 5.0, 4) + 0.6);
    rgb(0xeae7e1).lerp(rgb(0x9a958e), veins.clamp(0.0, 1.0))
}

fn wall_tile(uv: Vec2) -> Vec3 {
    let tile = TilePoint::at(uv, 4.0, 12.0, 0.5);
    let glaze = 0.955 + 0.025 * tile.variation(4) + 0.02 * fractal_noise(uv, 8.0, 8.0, tile.seed());
    Vec3::splat(0.8).lerp(Vec3::splat(glaze), tile.face(0.0022))
}

fn wall_tile_height(uv: Vec2) -> f32 {
    let tile = TilePoint::at(uv, 4.0, 12.0, 0.5);
    smoothstep(0.0, 0.007, tile.from_joint) * (0.0016 + 0.0005 * noise(uv, 14.0, 14.0, tile.seed()))
}

fn flagstones(uv: Vec2) -> Vec3 {
    let flag = TilePoint::at(uv, 3.0, 4.0, 0.5);
    let mottle = 0.05 * fractal_noise(uv, 8.0, 12.0, flag.seed()) + 0.015 * noise(uv, 300.0, 300.0, 3);
    let stone = Vec3::splat(0.9 + mottle) + vec3(0.028, 0.03, 0.038) * flag.variation(5);
    Vec3::splat(0.66).lerp(stone, flag.face(0.0016))
}

fn brick(uv: Vec2) -> Vec3 {
    let brick = TilePoint::at(uv, 8.0, 24.0, 0.5);
    let clay = rgb(0xb27d60).lerp(rgb(0xc9a07e), hash(brick.cell, 6));
    let fired = 0.96 + 0.07 * brick.variation(7) + 0.1 * fractal_noise(uv, 40.0, 60.0, brick.seed());
    rgb(0xcfc6b6).lerp(clay * fired, brick.face(0.003))
}

fn brick_height(uv: Vec2) -> f32 {
    TilePoint::at(uv, 8.0, 24.0, 0.5).face(0.0035) * 0.004 + noise(uv, 90.0, 90.0, 2) * 0.0007
}

fn slates(uv: Vec2) -> Vec3 {
    let slate = TilePoint::at(uv, 8.0, 10.0, 0.5);
    let tone = 1.0 + 0.11 * slate.variation(8) + 0.1 * fractal_noise(uv, 24.0, 10.0, slate.seed());
    rgb(0x5d6168) * tone * (0.5 + 0.5 * slate.face(0.0025))
}

fn slate_height(uv: Vec2) -> f32 {
    let slate = TilePoint::at(uv, 8.0, 10.0, 0.5);
    slate.face(0.003) * (0.003 + 0.012 * slate.within.y)
}

fn grass(uv: Vec2) -> Vec3 {
    let blades = noise(uv, 250.0, 110.0, 1) + noise(uv, 110.0, 250.0, 2) + noise(uv, 60.0, 60.0, 3) * 0.6;
    rgb(0x5f8140).lerp(rgb(0x7b9449), 0.5 + 0.55 * fractal_noise(uv, 6.0, 6.0, 4)) * (1.0 + 0.1 * blades)
}

/// How far inside a pointed leaf a point is, from 1 on the midrib to below 0 outside.
fn in_leaf(offset: Vec2, angle: f32, half_length: f32) -> f32 {
    let point = Vec2::from_angle(angle).rotate(offset) / half_length;
    1.0 - point.x * point.x - point.y.abs() * 1.9
}

/// The tone of the topmost of some leaves scattered on a grid, where there is one. `grows` says which
/// places of the unit square have a leaf.
fn leaf_tone(uv: Vec2, cells: f32, layers: u32, grows: fn(Vec2) -> bool) -> Option<f32> {
    let point = uv * cells;
    let leaf = |index: u32| {
        let layer = index / 9;
        let cell = point.floor() + vec2((index % 3) as f32, (index / 3 % 3) as f32) - 1.0;
        let random = |n: u32| hash(cell.rem_euclid(Vec2::splat(cells)), layer * 8 + n);
        let centre = cell + vec2(random(0), random(1));
        let inside = in_leaf(point - centre, random(2) * TAU, 0.6 + 0.25 * random(3));
        let tone = 0.72 + 0.22 * random(4) + 0.06 * inside - 0.06 * layer as f32;
        (inside > 0.0 && grows(centre / cells)).then_some(tone)
    };
    (0..layers * 9).find_map(leaf)
}

/// Paler leaves are also yellower.
fn leaf_colour(tone: f32) -> Vec3 {
    vec3(tone * (0.55 + 0.45 * tone), tone, tone * 0.9)
}

fn foliage(uv: Vec2) -> Vec3 {
    leaf_colour(leaf_tone(uv, 16.0, 4, |_| true).unwrap_or(0.45))
}

fn spray_tone(uv: Vec2) -> Option<f32> {
    leaf_tone(uv, 11.0, 2, |place| place.distance(Vec2::splat(0.5)) < 0.33 + 0.09 * noise(place, 5.0, 5.0, 1))
}

/// The gaps are leaf-coloured too, so that filtering leaves no dark fringe.
fn spray_colour(uv: Vec2) -> Vec3 {
    leaf_colour(spray_tone(uv).unwrap_or(0.8))
}

fn spray_mask(uv: Vec2) -> f32 {
    f32::from(spray_tone(uv).is_some())
}
