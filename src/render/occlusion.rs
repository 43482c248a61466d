//! What the nearest walls hide, drawn in software.
//!
//! It is masked occlusion culling, after Hasselgren, Andersson and Akenine-Möller. A tile keeps one bit for
//! each pixel, and hides things only once every bit is set, so a crack one pixel wide is still seen through.

use arrayvec::ArrayVec;
use glam::{Mat4, USizeVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use wide::{f32x8, i32x8};

use super::frame::NEAR;
use crate::math::Aabb;

const TILE: [usize; 2] = [32, 8];
/// A larger picture is sampled more coarsely.
const MOST_PIXELS: f32 = 1.3e6;
/// In pixels. Rounding must not open a crack between two neighbours.
const OVERLAP: f32 = 0.001;

/// Depths here are reciprocals, so the nearer is the larger.
#[derive(Default)]
pub struct Occlusion {
    /// To x and y in pixels, both times w; and w.
    pixels_from_world: Mat4,
    size: Vec2,
    columns: usize,
    /// For each tile, the depth beyond which all is hidden.
    hides: Vec<f32>,
    partial: Vec<Partial>,
}

/// The pixels of a tile that are covered so far, and the furthest depth among them.
#[derive(Clone, Copy)]
struct Partial {
    rows: i32x8,
    depth: f32,
}

const SIGNS: [f32x8; 3] = [
    f32x8::from_array([-1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0]),
    f32x8::from_array([-1.0, -1.0, 1.0, 1.0, -1.0, -1.0, 1.0, 1.0]),
    f32x8::from_array([-1.0, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0]),
];
const LINES: f32x8 = f32x8::from_array([0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
const CLEAR: Partial = Partial { rows: i32x8::ZERO, depth: f32::MAX };

impl Occlusion {
    pub fn begin(&mut self, clip_from_world: Mat4, [width, height]: [u32; 2]) {
        let size = Vec2::new(width as f32, height as f32);
        self.size = (size * (MOST_PIXELS / size.element_product()).sqrt().min(1.0)).ceil();
        let half = (self.size / 2.0).extend(0.0);
        self.pixels_from_world = Mat4::from_translation(half) * Mat4::from_scale(half) * clip_from_world;
        self.columns = (self.size.x as usize).div_ceil(TILE[0]);
        let tiles = self.columns * (self.size.y as usize).div_ceil(TILE[1]);
        self.hides.clear();
        self.hides.resize(tiles, 0.0);
        self.partial.clear();
        self.partial.resize(tiles, CLEAR);
    }

    pub fn may_see(&self, bounds: &Aabb) -> bool {
        let (matrix, half) = (&self.pixels_from_world, bounds.half_extents());
        let centre = matrix * bounds.center().extend(1.0);
        let axes = [matrix.x_axis * half.x, matrix.y_axis * half.y, matrix.z_axis * half.z];
        let corners =
            |i: usize| centre[i] + SIGNS[0] * axes[0][i] + SIGNS[1] * axes[1][i] + SIGNS[2] * axes[2][i];
        let nearest = centre.w - axes[0].w.abs() - axes[1].w.abs() - axes[2].w.abs();
        if nearest < NEAR {
            return true;
        }
        let depths = f32x8::ONE / corners(3);
        let ([left, right], [top, bottom]) = (ends(corners(0) * depths), ends(corners(1) * depths));
        // A picture on a wall is as good as in it, and must not be hidden by it.
        self.shows(Vec2::new(left, top) - 0.5, Vec2::new(right, bottom) + 0.5, 1.002 / nearest)
    }

    /// Whether anything at this depth could show in a rectangle of pixels.
    fn shows(&self, low: Vec2, high: Vec2, depth: f32) -> bool {
        let tile = |pixel: Vec2| {
            pixel.clamp(Vec2::ZERO, self.size - 1.0).as_ivec2().as_usizevec2() / USizeVec2::from(TILE)
        };
        let (first, last) = (tile(low), tile(high));
        let mut rows = self.hides[first.y * self.columns..].chunks(self.columns).take(last.y + 1 - first.y);
        rows.any(|row| row[first.x..last.x + 1].iter().any(|&hides| hides < depth))
    }

    pub fn pixels_from(&self, world_from_mesh: &Mat4) -> Mat4 {
        self.pixels_from_world * world_from_mesh
    }

    /// A flat, convex quad. With `facing`, it counts only if the sign of its area on screen is that.
    pub fn draw(&mut self, pixels_from_mesh: &Mat4, quad: &[Vec3; 4], facing: Option<f32>) {
        let corners = quad.map(|corner| (pixels_from_mesh * corner.extend(1.0)).xyw());
        // The plane that holds the quad gives both which way it faces, and its depth at any pixel.
        let plane = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
        let area = plane.dot(corners[0]);
        if facing.map_or(area == 0.0, |facing| area * facing <= 0.0) {
            return;
        }
        let mut polygon = ArrayVec::<Vec3, 6>::new();
        let project = |point: Vec3| point.with_z(1.0) / point.z;
        for (i, &from) in corners.iter().enumerate() {
            let to = corners[(i + 1) % 4];
            if from.z >= NEAR && from != to {
                polygon.push(project(from));
            }
            if (from.z >= NEAR) != (to.z >= NEAR) {
                // From the same end for both neighbours, so that they agree exactly.
                let (inside, outside) = if from.z >= NEAR { (from, to) } else { (to, from) };
                polygon.push(project(
                    inside.lerp(outside, (inside.z - NEAR) / (inside.z - outside.z)).with_z(NEAR),
                ));
            }
        }
        if polygon.len() >= 3 {
            self.fill(&polygon, plane / area, area > 0.0);
        }
    }

    /// `slope` takes (x, y, 1) to the depth there.
    fn fill(&mut self, polygon: &[Vec3], slope: Vec3, is_clockwise: bool) {
        let (low, high) =
            polygon.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &p| (low.min(p), high.max(p)));
        let lines =
            [low.y - OVERLAP, high.y + OVERLAP].map(|y| (y + 0.5).clamp(0.0, self.size.y) as i32 as usize);
        if lines[0] >= lines[1]
            || high.x < 0.0
            || low.x > self.size.x
            || !slope.is_finite()
            || !self.shows(low.truncate(), high.truncate(), high.z)
        {
            return;
        }
        // Each is a point on the edge, and how far x moves for each line.
        let mut edges: [ArrayVec<Vec3, 6>; 2] = Default::default();
        for (i, &from) in polygon.iter().enumerate() {
            let to = polygon[if i + 1 == polygon.len() { 0 } else { i + 1 }];
            if (to.y - from.y).abs() > 1e-3 {
                let anchor =
                    if (from.truncate().length_squared(), from.y) < (to.truncate().length_squared(), to.y) {
                        from
                    } else {
                        to
                    };
                edges[usize::from((to.y > from.y) == is_clockwise)]
                    .push(anchor.with_z((to.x - from.x) / (to.y - from.y)));
            }
        }
        let tile = Vec2::new(TILE[0] as f32, TILE[1] as f32);
        let furthest_corner = slope.z + (slope.truncate() * tile).min(Vec2::ZERO).element_sum();
        let (first_line, last_line) = (f32x8::splat(lines[0] as f32), f32x8::splat(lines[1] as f32));
        let (width, last_y) = (f32x8::splat(self.size.x), f32x8::splat(self.size.y - 0.5));
        for row in lines[0] / TILE[1]..lines[1].div_ceil(TILE[1]) {
            // What lies beyond the picture's edge counts as covered.
            let top = (row * TILE[1]) as i32 as f32;
            let y = (LINES + top).fast_min(last_y);
            let along = |edge: &Vec3| (y - edge.y) * edge.z + edge.x;
            let lefts = edges[0].iter().fold(f32x8::splat(low.x.max(0.0)), |x, edge| x.fast_max(along(edge)))
                + (0.5 - OVERLAP);
            let rights = edges[1].iter().fold(f32x8::splat(high.x), |x, edge| x.fast_min(along(edge)))
                + (0.5 + OVERLAP);
            let is_within = y.simd_gt(first_line) & y.simd_lt(last_line);
            let lefts = is_within.select(lefts.fast_min(width), width);
            let rights =
                is_within & rights.simd_ge(width).select(width + tile.x, rights.fast_max(f32x8::ZERO));
            let ([first, solid_from], [solid_to, last]) = (ends(lefts), ends(rights));
            let (solid_from, solid_to, row_depth) =
                (solid_from as i32, solid_to as i32, furthest_corner + slope.y * top);
            for column in
                first as i32 as usize / TILE[0]..(last as i32 as usize).div_ceil(TILE[0]).min(self.columns)
            {
                let (x, i) = ((column * TILE[0]) as i32, row * self.columns + column);
                let depth = (row_depth + slope.x * x as f32).max(low.z).min(high.z);
                if depth <= self.hides[i] {
                    continue;
                }
                if x >= solid_from && x + TILE[0] as i32 <= solid_to {
                    self.hides[i] = depth;
                    continue;
                }
                let partial = &mut self.partial[i];
                if partial.depth <= self.hides[i] {
                    *partial = CLEAR;
                }
                let rows = partial.rows | (bits_from(lefts - x as f32) & !bits_from(rights - x as f32));
                if !rows.simd_eq(partial.rows).all() {
                    *partial = Partial { rows, depth: partial.depth.min(depth) };
                    if rows.simd_eq(i32x8::splat(-1)).all() {
                        (self.hides[i], *partial) = (partial.depth, CLEAR);
                    }
                }
            }
        }
    }
}

/// The least and the greatest.
#[inline(always)]
fn ends(values: f32x8) -> [f32; 2] {
    let [a, b] = bytemuck::cast::<_, [Vec4; 2]>(values);
    [a.min(b).min_element(), a.max(b).max_element()]
}

/// For each line, the bits from that pixel on. They are those of -2ⁿ, which needs no shift by a vector.
#[inline(always)]
fn bits_from(pixels: f32x8) -> i32x8 {
    let count = pixels.fast_max(f32x8::ZERO).fast_min(f32x8::splat(32.0)).fast_trunc_int();
    bytemuck::cast::<_, f32x8>((count + (256 + 127)) << 23).fast_trunc_int() & count.simd_lt(i32x8::splat(32))
}
