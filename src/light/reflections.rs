//! What each probe sees, as octahedral pictures at four blurs. See `shaders/reflection.wgsl`.

use glam::{Vec2, Vec3, vec2};
use rayon::prelude::*;

use super::guide::Spiral;
use super::packed::{luminance, pack};
use super::probes::Rooms;
use super::tiled::Tiled;
use super::tracer::{Ray, kind};
use super::world::World;

/// Probes lie side by side, in rows of this many.
const COLUMNS: usize = super::layout::WIDTH / TILE[0];
const TILE: [usize; 2] = [128, 96];
/// Each picture's corner in the tile, and its side with a border of one texel.
const PICTURES: [([usize; 2], usize); 4] = [([0, 0], 96), ([96, 0], 32), ([96, 32], 16), ([96, 48], 10)];
/// The sine of the angle that each later picture blurs the one before it over.
const BLURS: [f32; 3] = [0.13, 0.33, 0.7];
const TAPS: usize = 32;

pub struct Reflections {
    pub rooms: Rooms,
    /// Packed colours.
    pub pixels: Tiled,
}

struct Picture {
    side: usize,
    texels: Vec<Vec3>,
}

impl Reflections {
    pub fn size_for(probes: usize) -> [usize; 2] {
        [COLUMNS * TILE[0], probes.div_ceil(COLUMNS) * TILE[1]]
    }

    pub fn take(world: &World, mut rooms: Rooms, is_final: bool) -> Self {
        let offsets: &[f32] = if is_final { &[-0.25, 0.25] } else { &[0.0] };
        let tiles: Vec<_> = rooms
            .probes
            .par_iter()
            .map(|probe| {
                let origin = rooms.unturned(probe.position);
                let axes = glam::Mat3::from_cols(rooms.unturned(Vec3::X), Vec3::Y, rooms.unturned(Vec3::Z));
                let mut pictures = vec![Picture::new(PICTURES[0].1, |texel, side| {
                    let points =
                        offsets.iter().flat_map(|&x| offsets.iter().map(move |&y| texel + vec2(x, y)));
                    let rays = points.map(|point| {
                        Ray::new(origin, axes * direction(point, side), kind::DOORWAY | kind::GLASS)
                    });
                    rays.map(|ray| {
                        world.radiance(&world.follow(&Ray { luck: ray.direction.x.to_bits(), ..ray }, false))
                    })
                    .sum::<Vec3>()
                        / offsets.len().pow(2) as f32
                })];
                for ((_, side), blur) in PICTURES[1..].iter().zip(BLURS) {
                    let sharper = &pictures[pictures.len() - 1];
                    pictures.push(Picture::new(*side, |texel, side| {
                        let taps = Spiral::new(
                            direction(texel, side),
                            (TAPS as f32 / (blur * blur)) as usize,
                            vec2(0.5, 0.0),
                        )
                        .take(TAPS);
                        let weighted = taps
                            .zip((1..=TAPS).rev())
                            .map(|(way, weight)| sharper.towards(way) * weight as f32);
                        weighted.sum::<Vec3>() / (TAPS * (TAPS + 1) / 2) as f32
                    }));
                }
                let softest = &pictures[3].texels;
                let level = luminance(softest.iter().sum()) / softest.len() as f32;
                (
                    level,
                    pictures
                        .iter()
                        .map(|picture| picture.texels.iter().copied().map(pack).collect())
                        .collect::<Vec<Vec<u32>>>(),
                )
            })
            .collect();

        let [width, height] = Self::size_for(tiles.len());
        let mut pixels = vec![0; width * height];
        for (i, (level, pictures)) in tiles.into_iter().enumerate() {
            rooms.probes[i].level = level;
            for (picture, ([x, y], side)) in pictures.iter().zip(PICTURES) {
                let corner = (i / COLUMNS * TILE[1] + y) * width + i % COLUMNS * TILE[0] + x;
                for (row, texels) in picture.chunks(side).enumerate() {
                    pixels[corner + row * width..][..side].copy_from_slice(texels);
                }
            }
        }
        Self { rooms, pixels: pixels.into() }
    }
}

impl Picture {
    fn new(side: usize, colour: impl Fn(Vec2, usize) -> Vec3) -> Self {
        let middles = (0..side * side).map(|i| vec2((i % side) as f32, (i / side) as f32) + 0.5);
        Self { side, texels: middles.map(|texel| colour(texel, side)).collect() }
    }

    fn towards(&self, direction: Vec3) -> Vec3 {
        let point = vec2(direction.x, direction.z) / direction.abs().element_sum();
        let point = if direction.y < 0.0 { folded(point) } else { point };
        let texel = (point * (self.side as f32 / 2.0 - 1.0) + self.side as f32 / 2.0).as_uvec2();
        self.texels[texel.y as usize * self.side + texel.x as usize]
    }
}

/// The middle of a picture is straight up. Its border shows what lies over the edge.
fn direction(texel: Vec2, side: usize) -> Vec3 {
    let mut point = (texel - side as f32 / 2.0) / (side as f32 / 2.0 - 1.0);
    for axis in 0..2 {
        if point[axis].abs() > 1.0 {
            (point[axis], point[1 - axis]) = (2.0 * point[axis].signum() - point[axis], -point[1 - axis]);
        }
    }
    let up = 1.0 - point.abs().element_sum();
    let flat = if up < 0.0 { folded(point) } else { point };
    Vec3::new(flat.x, up, flat.y).normalize()
}

fn folded(point: Vec2) -> Vec2 {
    (1.0 - vec2(point.y, point.x).abs()) * point.signum()
}
