//! What each probe sees, as octahedral maps prefiltered for rising roughness. `shaders/reflection.wgsl` reads them.

use std::f32::consts::TAU;

use glam::{Mat3, UVec2, Vec2, Vec3, vec2};
use rayon::prelude::*;

use super::colour::{luminance, pack, unpack};
use super::hemisphere::FibonacciHemisphere;
use super::lit_scene::{LitScene, RayPurpose};
use super::probes::{OUTDOOR_PROBE, ProbeSet};
use super::tiled::Tiled;
use super::tracer::{LightRay, flags};
use super::windows::Window;
use crate::shader_constants::{
    ATLAS_WIDTH, REFLECTION_COLUMNS, REFLECTION_LEVEL_SIDE, REFLECTION_LEVEL_X, REFLECTION_LEVEL_Y,
    REFLECTION_LEVELS, REFLECTION_TILE_HEIGHT, REFLECTION_TILE_WIDTH, RGB9E5_MANTISSA_BITS,
};

/// Each level after the first blurs the one before over a cone. These are the sines of the cones' half-angles.
const BLUR_SINES: [f32; REFLECTION_LEVELS - 1] = [0.13, 0.33, 0.7];
/// A window is left out of a probe with its bright reveal, which is so many metres wide. The wall round it is lit only by
/// the room, and has this share of the room's mean radiance.
const REVEAL: f32 = 0.1;
const WINDOW_WALL_SHARE: f32 = 0.7;
/// How many directions in that cone are read.
const BLUR_TAPS: usize = 32;
/// Where the final capture's rays cross a texel, from its middle.
const TEXEL_POINTS: [f32; 2] = [-0.25, 0.25];
/// The lowest two bits of each mantissa. No reflection shows them, and without them the cache is far smaller.
const UNSEEN_BITS: u32 = 3 | 3 << RGB9E5_MANTISSA_BITS | 3 << (2 * RGB9E5_MANTISSA_BITS);

/// The reflection probes, and an atlas that has a tile for each.
pub struct Reflections {
    pub rooms: ProbeSet,
    /// The pixels, as RGB9E5.
    pub pixels: Tiled,
}

/// What one probe sees. Directions are given to it in wall space.
struct ProbeView<'a> {
    lit: &'a LitScene,
    origin: Vec3,
    axes: Mat3,
    is_outdoors: bool,
    windows: &'a [Window],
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

    /// The mean radiance of the ground some way from the building, as the outdoor probe sees it.
    pub fn ground_radiance(&self) -> Vec3 {
        const DIRECTIONS: u8 = 16;
        const FALL: f32 = 0.4;
        let radiances = (0..DIRECTIONS).map(|i| {
            let direction = Vec3::new(1.0, -FALL, 0.0).rotate_y(TAU * f32::from(i) / f32::from(DIRECTIONS));
            // The outdoor probe has the first tile, and a tile begins with its sharpest level.
            let texel = texel_of(direction, REFLECTION_LEVEL_SIDE[0]);
            unpack(self.pixels[texel.y as usize * ATLAS_WIDTH + texel.x as usize])
        });
        radiances.sum::<Vec3>() / f32::from(DIRECTIONS)
    }

    /// Traces each probe's view of the lightmap as it is now. Only the final capture is sharp.
    pub fn capture(lit: &LitScene, mut probes: ProbeSet, is_final: bool) -> Self {
        let tiles = (0..probes.probes.len() as u8).into_par_iter().map(|probe| {
            let view = ProbeView::new(lit, &probes, probe);
            let ([sharpest, second, third, fourth], [slightly, more, most]) =
                (REFLECTION_LEVEL_SIDE, BLUR_SINES);
            let (side, rays) = if is_final { (sharpest, &TEXEL_POINTS[..]) } else { (second, &[0.0][..]) };
            let sharp = OctahedralMap::traced(side, rays, |direction| view.radiance(direction));
            let (walled, mean_luminance) = view.walled_up(&sharp);
            let slightly_rough = walled.blurred(second, slightly);
            let rough = slightly_rough.blurred(third, more);
            let roughest = rough.blurred(fourth, most);
            let enlarged =
                || OctahedralMap::from_fn(sharpest, |texel| sharp.radiance(direction_at(texel, sharpest)));
            let first = if is_final { sharp.packed() } else { enlarged().packed() };
            let levels = [first, slightly_rough.packed(), rough.packed(), roughest.packed()];
            (mean_luminance, levels)
        });
        let tiles: Vec<_> = tiles.collect();

        let mut pixels = vec![0; Self::size_for(tiles.len()).iter().product()];
        for (i, (mean_luminance, levels)) in tiles.into_iter().enumerate() {
            probes.probes[i].mean_luminance = mean_luminance;
            probes.probes[i].windows.iter_mut().for_each(|window| window.capture(lit));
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

impl<'a> ProbeView<'a> {
    fn new(lit: &'a LitScene, probes: &'a ProbeSet, probe: u8) -> Self {
        let origin = probes.to_scene_space(probes.probes[usize::from(probe)].position);
        let axes = Mat3::from_cols(probes.to_scene_space(Vec3::X), Vec3::Y, probes.to_scene_space(Vec3::Z));
        Self {
            lit,
            origin,
            axes,
            is_outdoors: probe == OUTDOOR_PROBE,
            windows: &probes.probes[usize::from(probe)].windows,
        }
    }

    fn radiance(&self, direction: Vec3) -> Vec3 {
        let (direction, building) = (self.axes * direction, &self.lit.traced.scene.building.rooms_bounds);
        if !self.is_outdoors || direction.y > 0.0 {
            return self.radiance_from(self.origin, direction);
        }
        // The outdoor probe is over the roof, which no window reflects. So it looks down from beyond the walls.
        let outwards =
            direction.with_y(0.0).normalize_or(Vec3::X) * building.half_extents().with_y(0.0).length();
        self.radiance_from(building.center().with_y(self.origin.y) + outwards, direction)
    }

    /// Gives a map in which the probe's windows are as bright as the rest of the room, and the mean luminance with them in.
    fn walled_up(&self, sharp: &OctahedralMap) -> (OctahedralMap, f32) {
        let is_window = |direction: Vec3| {
            let ray = LightRay::new(
                self.origin,
                self.axes * direction,
                flags::DOORWAY | flags::GLASS | flags::CUT_OUT,
            );
            let mut distances = self.windows.iter().filter_map(|own| own.distance_along(&ray, REVEAL));
            distances.any(|distance| self.lit.is_clear(&ray.up_to(distance - 2.0 * REVEAL)))
        };
        let side = sharp.side;
        let are_windows = Vec::from_iter(
            (0..side * side)
                .map(|i| is_window(direction_at(vec2((i % side) as f32, (i / side) as f32) + 0.5, side))),
        );
        let room =
            sharp.texels.iter().zip(&are_windows).filter(|(_, is_window)| !**is_window).map(|(own, _)| *own);
        let wall = WINDOW_WALL_SHARE * room.clone().sum::<Vec3>() / room.count().max(1) as f32;
        let texels = sharp
            .texels
            .iter()
            .zip(&are_windows)
            .map(|(&own, &is_window)| if is_window { wall } else { own });
        (
            OctahedralMap { side, texels: texels.collect() },
            luminance(sharp.texels.iter().sum()) / (side * side) as f32,
        )
    }

    fn radiance_from(&self, origin: Vec3, direction: Vec3) -> Vec3 {
        let ray =
            LightRay::new(origin, direction, flags::DOORWAY | flags::GLASS).with_seed(direction.x.to_bits());
        self.lit.radiance(&self.lit.cast(&ray, RayPurpose::View))
    }
}

impl OctahedralMap {
    /// `radiance_at` is given the middle of each texel.
    fn from_fn(side: usize, radiance_at: impl Fn(Vec2) -> Vec3) -> Self {
        let middles = (0..side * side).map(|i| vec2((i % side) as f32, (i / side) as f32) + 0.5);
        Self { side, texels: middles.map(radiance_at).collect() }
    }

    /// Each texel is the mean of the radiance at some `points` along its diagonal.
    fn traced(side: usize, points: &[f32], radiance: impl Fn(Vec3) -> Vec3) -> Self {
        Self::from_fn(side, |texel| {
            points.iter().map(|&point| radiance(direction_at(texel + point, side))).sum::<Vec3>()
                / points.len() as f32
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
        let texel = texel_of(direction, self.side);
        self.texels[texel.y as usize * self.side + texel.x as usize]
    }

    fn packed(&self) -> Vec<u32> {
        self.texels.iter().map(|&radiance| pack(radiance) & !UNSEEN_BITS).collect()
    }
}

/// The texel of an octahedral map that holds a direction.
fn texel_of(direction: Vec3, side: usize) -> UVec2 {
    let point = vec2(direction.x, direction.z) / direction.abs().element_sum();
    let point = if direction.y < 0.0 { fold(point) } else { point };
    (point * (side as f32 / 2.0 - 1.0) + side as f32 / 2.0).as_uvec2()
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
