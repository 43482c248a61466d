//! The pictures on the walls and the patterns of the rugs.

use std::f32::consts::TAU;

use super::palette::*;
use crate::library::kit::canvas::Canvas;
use crate::library::kit::prelude::*;
use crate::library::kit::surfaces::pile;
use crate::library::kit::texture::{Texture, rgb, smoothstep};
use crate::model::procedural::{fractal_noise, hash, noise};

static PRINTS: Texture = Texture::new("Prints", 1024, 1.0, prints);
static LATTICE: Texture = Texture::new("Lattice", 512, 0.9, lattice);
static STRIPES: Texture = Texture::new("Stripes", 512, 0.9, stripes);

pub const BERBER: Material = Material::new("Berber rug", 0xffffff, 1.0).textured(&LATTICE);
pub const KILIM: Material = Material::new("Kilim", 0xffffff, 1.0).textured(&STRIPES);
const PRINT: Material = Material::new("Print", 0xffffff, 0.7).textured(&PRINTS);

/// The prints share one texture, three by three, in this order.
#[derive(Clone, Copy)]
pub enum Print {
    Hills,
    Sea,
    Arches,
    Fern,
    Pebbles,
    Vases,
    Quarters,
    Rainbow,
    Boat,
}

/// Each picture runs from -1 to 1, with Y up.
const PAINTERS: [fn(Canvas) -> Canvas; 9] =
    [hills, sea, arches, fern, pebbles, vases, quarters, rainbow, boat];

impl Print {
    /// The print cropped to a rectangle, centred on the origin and facing +Z.
    pub fn cropped(self, width: f32, height: f32) -> Model {
        let centre = (vec2((self as u8 % 3).into(), (self as u8 / 3).into()) + 0.5) / 3.0;
        let reach = vec2(width, height) / width.max(height) * 0.16;
        Model::of(PRINT, panel(width, height, centre - reach, centre + reach))
    }
}

impl Canvas {
    /// Bands of an arch that springs at `spring` and stands on `ground`, from the outside in.
    fn arch(self, colours: &[u32], spring: Vec2, radius: f32, ground: f32) -> Self {
        let from_axis = (self.point - spring).max(vec2(f32::MIN, 0.0)).length();
        let band = radius / (colours.len() as f32 + 0.5);
        colours.iter().enumerate().fold(self, |canvas, (i, &colour)| {
            canvas.fill(colour, (from_axis - radius + band * i as f32).max(ground - self.point.y))
        })
    }

    /// Overlapping wavy bands, from `top` down.
    fn ridges(self, colours: &[u32], top: f32, swell: f32) -> Self {
        colours.iter().zip(0..).fold(self, |canvas, (&colour, i)| {
            let wave = fractal_noise(vec2(self.point.x * 0.5 + 0.5, 0.0), 3.0, 1.0, i * 7 + 2) * swell;
            canvas.fill(colour, self.point.y - top + 0.17 * i as f32 + wave)
        })
    }
}

fn prints(uv: Vec2) -> Vec3 {
    let cell = (uv * 3.0).floor();
    let point = ((uv * 3.0).fract() * 2.0 - 1.0) * vec2(1.0, -1.0);
    let painted =
        PAINTERS[(cell.y * 3.0 + cell.x) as usize](Canvas { point, colour: rgb(CREAM), blur: 0.006 });
    painted.colour * (0.98 + 0.035 * fractal_noise(uv, 40.0, 90.0, 3))
}

fn hills(canvas: Canvas) -> Canvas {
    let dawn =
        Canvas { colour: rgb(0xe8c09a).lerp(rgb(CREAM), smoothstep(0.0, 0.8, canvas.point.y)), ..canvas };
    dawn.disc(0xd9773f, 0.35, 0.27, 0.17).ridges(
        &[0xc9b3a0, 0xa3a996, 0x748f7e, FOREST, 0x2f4a42],
        0.16,
        0.24,
    )
}

fn sea(canvas: Canvas) -> Canvas {
    canvas.disc(OCHRE, -0.25, 0.2, 0.28).ridges(&[0xb9cdd0, SKY, 0x62869e, INK, 0x2a3b50], 0.02, 0.06)
}

fn arches(canvas: Canvas) -> Canvas {
    canvas
        .arch(&[RUST, CREAM, BLUSH, CREAM, OCHRE], vec2(-0.05, -0.1), 0.52, -0.75)
        .disc(INK, 0.35, 0.64, 0.16)
}

fn fern(canvas: Canvas) -> Canvas {
    let stem_at = |y: f32| 0.12 * (y * 1.8).sin();
    let stem = ((canvas.point.x - stem_at(canvas.point.y)).abs() - 0.01).max(canvas.point.y.abs() - 0.75);
    (0..14).fold(canvas.disc(0xdcc5a4, 0.12, 0.15, 0.5).fill(FOREST, stem), |canvas, i| {
        let y = -0.52 + 0.097 * i as f32;
        let (angle, length) = if i % 2 == 0 { (0.7, 0.25 - 0.09 * y) } else { (2.45, 0.24 - 0.09 * y) };
        let centre = vec2(stem_at(y), y) + Vec2::from_angle(angle) * length * 0.9;
        canvas.oval(if i % 3 == 0 { 0x7d9678 } else { FOREST }, centre, vec2(0.9, 0.24) * length, angle)
    })
}

fn pebbles(canvas: Canvas) -> Canvas {
    canvas
        .oval(CHARCOAL, vec2(0.0, -0.52), vec2(0.54, 0.24), 0.04)
        .oval(RUST, vec2(0.06, -0.08), vec2(0.4, 0.2), -0.14)
        .oval(OATMEAL, vec2(-0.04, 0.28), vec2(0.3, 0.16), 0.16)
        .disc(OCHRE, 0.04, 0.58, 0.14)
}

fn vases(canvas: Canvas) -> Canvas {
    let Vec2 { x, y } = canvas.point;
    let vase = |centre: f32, girth: f32, height: f32| {
        let up = (y + 0.62) / height;
        ((x - centre).abs() - girth * (0.65 + 0.35 * (up * TAU * 0.9).sin())).max((up - 0.5).abs() - 0.5)
    };
    canvas
        .fill(0xdcc0a6, -1.0)
        .fill(0xb08a68, y + 0.45)
        .fill(INK, vase(-0.25, 0.28, 1.2))
        .fill(CHALK, vase(0.24, 0.3, 0.75))
        .disc(OCHRE, -0.02, -0.62, 0.11)
}

fn quarters(canvas: Canvas) -> Canvas {
    let place = canvas.point * 2.0;
    let pick = |seed: u32| ACCENTS[2 + (hash(place, seed) * 7.0) as usize];
    let corner = place.floor() + vec2(hash(place, 3), hash(place, 4)).round();
    canvas.fill(pick(1), (place.distance(corner) - 0.98) / 2.0)
}

fn rainbow(canvas: Canvas) -> Canvas {
    canvas
        .arch(&[RUST, OCHRE, BLUSH, SAGE, SKY, CREAM], vec2(0.0, -0.25), 0.64, -0.5)
        .disc(OCHRE, 0.42, 0.6, 0.14)
}

fn boat(canvas: Canvas) -> Canvas {
    let Vec2 { x, y } = canvas.point;
    let sail = |out: f32, top: f32| (0.02 - out).max(-0.14 - y).max((out * 1.8 + y - top) / 2.0);
    canvas
        .fill(0xbcd3da, -1.0)
        .disc(OCHRE, -0.45, 0.6, 0.15)
        .fill(CHALK, sail(x, 0.75))
        .fill(OCHRE, sail(-x, 0.5))
        .fill(RUST, (y + 0.2).max(x.abs() - 0.7 - y * 0.9))
        .fill(INK, y + 0.44 + 0.03 * (x * 16.0).sin())
}

fn lattice(uv: Vec2) -> Vec3 {
    let wobble = vec2(noise(uv, 20.0, 20.0, 1), noise(uv, 20.0, 20.0, 2)) * 0.012;
    let diamond = ((uv * 2.0 + wobble).fract_gl() - 0.5).abs().element_sum();
    let line = smoothstep(0.03, 0.012, (diamond - 0.5).abs()).max(smoothstep(0.06, 0.04, diamond));
    rgb(0xddd4c3).lerp(rgb(0x6d6257), line * 0.85) * pile(uv, 170.0)
}

fn stripes(uv: Vec2) -> Vec3 {
    let along = (uv.y - 0.5).abs() * 2.0;
    let zigzag = ((uv.x * 5.0).fract() - 0.5).abs() * 0.4;
    let bands = [(RUST, 1.1), (CREAM, 0.86), (INK, 0.82), (CREAM, 0.72), (OCHRE, 0.68), (RUST, 0.6)];
    let diamonds = [(CREAM, 0.36), (INK, 0.29), (BLUSH, 0.14)].map(|(colour, edge)| (colour, edge - zigzag));
    let layer = |under: Vec3, (colour, edge): (u32, f32)| {
        under.lerp(rgb(colour), smoothstep(0.005, -0.005, along - edge))
    };
    let with_vertex_colour = bands.into_iter().chain(diamonds).fold(Vec3::ZERO, layer);
    let wear = 0.2 + 0.14 * noise(uv, 6.0, 90.0, 5);
    with_vertex_colour.lerp(rgb(OATMEAL), wear) * 0.93 * pile(uv, 200.0)
}
