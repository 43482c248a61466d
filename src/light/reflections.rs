//! What each probe sees, as octahedral maps prefiltered for rising roughness. `shaders/reflection.wgsl` reads them.

use glam::{Mat3, Vec2, Vec3, vec2};
use rayon::prelude::*;

use super::colour::{luminance, pack};
use super::hemisphere::FibonacciHemisphere;
use super::lit_scene::{LitScene, RayPurpose};
use super::probes::{Probe, ProbeSet};
use super::tiled::Tiled;
use super::tracer::{LightRay, flags};
use crate::shader_constants::{
    ATLAS_WIDTH, REFLECTION_COLUMNS, REFLECTION_LEVEL_SIDE, REFLECTION_LEVEL_X, REFLECTION_LEVEL_Y,
    REFLECTION_LEVELS, REFLECTION_TILE_HEIGHT, REFLECTION_TILE_WIDTH,
};

/// For each level after the first, the sine of the half-angle of the cone that it blurs the one before over.
const BLUR_SINES: [f32; REFLECTION_LEVELS - 1] = [0.13, 0.33, 0.7];
/// How many directions in that cone are read.
const BLUR_TAPS: usize = 32;

/// The reflection probes, and an atlas that has a tile for each.
pub struct Reflections {
    pub rooms: ProbeSet,
    /// As RGB9E5.
    pub pixels: Tiled,
}

/// The radiance from every direction, in a square whose middle is straight up and whose corners are straight down.
/// A border of one texel repeats what lies over each edge, so that bilinear filtering shows no seam.
struct OctahedralMap {
    side: usize,
    texels: Vec<Vec3>,
}

impl Reflections {
    /// The width and height of the atlas for this many probes.
    pub fn size_for(probes: usize) -> [usize; 2] {
        [ATLAS_WIDTH, probes.div_ceil(REFLECTION_COLUMNS) * REFLECTION_TILE_HEIGHT]
    }

    /// Traces each probe's view of the lightmap as it is now. The final capture is antialiased.
    pub fn capture(lit: &LitScene, mut probes: ProbeSet, is_final: bool) -> Self {
        let tiles = probes.probes.par_iter().map(|probe| {
            let mut map = OctahedralMap::traced(lit, &probes, probe, is_final);
            let mut levels = vec![map.packed()];
            for (&side, sine) in REFLECTION_LEVEL_SIDE[1..].iter().zip(BLUR_SINES) {
                map = map.blurred(side, sine);
                levels.push(map.packed());
            }
            (luminance(map.texels.iter().sum()) / map.texels.len() as f32, levels)
        });
        let tiles: Vec<_> = tiles.collect();

        let mut pixels = vec![0; Self::size_for(tiles.len()).iter().product()];
        for (i, (mean_luminance, levels)) in tiles.into_iter().enumerate() {
            probes.probes[i].mean_luminance = mean_luminance;
            for (level, texels) in levels.iter().enumerate() {
                let x = i % REFLECTION_COLUMNS * REFLECTION_TILE_WIDTH + REFLECTION_LEVEL_X[level];
                let top = i / REFLECTION_COLUMNS * REFLECTION_TILE_HEIGHT + REFLECTION_LEVEL_Y[level];
                for (y, row) in (top..).zip(texels.chunks(REFLECTION_LEVEL_SIDE[level])) {
                    pixels[y * ATLAS_WIDTH + x..][..row.len()].copy_from_slice(row);
                }
            }
        }
        Self { rooms: probes, pixels: pixels.into() }
    }
}

impl OctahedralMap {
    /// `radiance_at` is given the middle of each texel.
    fn from_fn(side: usize, radiance_at: impl Fn(Vec2) -> Vec3) -> Self {
        let middles = (0..side * side).map(|i| vec2((i % side) as f32, (i / side) as f32) + 0.5);
        Self { side, texels: middles.map(radiance_at).collect() }
    }

    /// The sharpest level, in wall space.
    fn traced(lit: &LitScene, probes: &ProbeSet, probe: &Probe, is_antialiased: bool) -> Self {
        let (side, origin) = (REFLECTION_LEVEL_SIDE[0], probes.to_scene_space(probe.position));
        let axes = Mat3::from_cols(probes.to_scene_space(Vec3::X), Vec3::Y, probes.to_scene_space(Vec3::Z));
        let offsets: &[f32] = if is_antialiased { &[-0.25, 0.25] } else { &[0.0] };
        Self::from_fn(side, |texel| {
            let points = offsets.iter().flat_map(|&x| offsets.iter().map(move |&y| texel + vec2(x, y)));
            let radiances = points.map(|point| {
                let ray =
                    LightRay::new(origin, axes * direction_at(point, side), flags::DOORWAY | flags::GLASS);
                lit.radiance(&lit.cast(&ray.with_seed(ray.direction.x.to_bits()), RayPurpose::View))
            });
            radiances.sum::<Vec3>() / offsets.len().pow(2) as f32
        })
    }

    /// A smaller map, blurred over a cone with weights that fall linearly from its axis.
    fn blurred(&self, side: usize, sine: f32) -> Self {
        let directions = (BLUR_TAPS as f32 / (sine * sine)) as usize;
        let total_weight = (BLUR_TAPS * (BLUR_TAPS + 1) / 2) as f32;
        Self::from_fn(side, |texel| {
            let taps =
                FibonacciHemisphere::new(direction_at(texel, side), directions, 0.5, 0.0).take(BLUR_TAPS);
            let weighted =
                taps.zip((1..=BLUR_TAPS).rev()).map(|(tap, weight)| self.radiance(tap) * weight as f32);
            weighted.sum::<Vec3>() / total_weight
        })
    }

    fn radiance(&self, direction: Vec3) -> Vec3 {
        let point = vec2(direction.x, direction.z) / direction.abs().element_sum();
        let point = if direction.y < 0.0 { fold(point) } else { point };
        let texel = (point * (self.side as f32 / 2.0 - 1.0) + self.side as f32 / 2.0).as_uvec2();
        self.texels[texel.y as usize * self.side + texel.x as usize]
    }

    fn packed(&self) -> Vec<u32> {
        self.texels.iter().copied().map(pack).collect()
    }
}

/// The direction that a point of an octahedral map stands for. The point is in texels.
fn direction_at(texel: Vec2, side: usize) -> Vec3 {
    let mut point = (texel - side as f32 / 2.0) / (side as f32 / 2.0 - 1.0);
    // Over an edge lies that same edge, mirrored.
    for axis in 0..2 {
        if point[axis].abs() > 1.0 {
            (point[axis], point[1 - axis]) = (2.0 * point[axis].signum() - point[axis], -point[1 - axis]);
        }
    }
    let up = 1.0 - point.abs().element_sum();
    let across = if up < 0.0 { fold(point) } else { point };
    Vec3::new(across.x, up, across.y).normalize()
}

/// Swaps the square's inner diamond, which is the upper hemisphere, with its corners, which are the lower.
fn fold(point: Vec2) -> Vec2 {
    (1.0 - vec2(point.y, point.x).abs()) * point.signum()
}
