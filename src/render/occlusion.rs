//! A depth buffer of the nearest walls, drawn in software, that boxes are tested against.
//!
//! The method follows Hasselgren, Andersson and Akenine-Möller 2016, "Masked Software Occlusion Culling". A tile keeps
//! one bit for each pixel, and hides things only once every bit is set, so a crack one pixel wide is still seen
//! through.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{Mat4, USizeVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use wide::{f32x8, i32x8};

use super::projection::NEAR;
use crate::gpu::FaceCulling;
use crate::math::Aabb;

/// A tile's size is in pixels. A tile's coverage is one `i32x8`, with a lane for each scanline.
const TILE_WIDTH: usize = 32;
const TILE_HEIGHT: usize = 8;
/// A larger picture is sampled more coarsely.
const MAX_PIXELS: f32 = 1.3e6;
/// How far a polygon is grown, in pixels. Rounding must not open a crack between two neighbours.
const OVERLAP: f32 = 0.001;
/// A box is tested this much nearer than it is. A picture on a wall is as good as in it, and must not be hidden by it.
const DEPTH_BIAS: f32 = 1.002;
/// An edge that rises by fewer pixels than this is taken to be level.
const MIN_EDGE_HEIGHT: f32 = 1e-3;
/// The most corners that a quad can have once the near plane has clipped it.
const MAX_CORNERS: usize = 6;

/// What is hidden from one view. Depths here are reciprocals of distance, so the nearer is the larger.
#[derive(Default)]
pub struct OcclusionBuffer {
    /// The transform from the world to x and y in pixels, both times w; and to w.
    pixels_from_world: Mat4,
    size: Vec2,
    columns: usize,
    /// Where in its pixels each of a tile's scanlines is sampled, from the left.
    sample_x: f32x8,
    /// The depth beyond which all is hidden, for each tile.
    tile_depths: Vec<f32>,
    working_layers: Vec<WorkingLayer>,
}

/// The pixels of a tile that are covered so far, and the furthest depth among them.
#[derive(Clone, Copy)]
struct WorkingLayer {
    coverage: i32x8,
    depth: f32,
}

/// The sides on which a box's eight corners lie, for each axis.
const CORNER_SIGNS: [f32x8; 3] = [
    f32x8::from_array([-1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0]),
    f32x8::from_array([-1.0, -1.0, 1.0, 1.0, -1.0, -1.0, 1.0, 1.0]),
    f32x8::from_array([-1.0, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0]),
];
const SCANLINE_CENTRES: f32x8 = f32x8::from_array([0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]);
/// The places of 4× MSAA's samples across a pixel. Scanlines take them in turn, so every tile finds an upright crack
/// that runs between two columns of pixel centres, as the one beside a door may.
const MULTISAMPLE_X: f32x8 = f32x8::from_array([0.375, 0.875, 0.125, 0.625, 0.375, 0.875, 0.125, 0.625]);
const UNCOVERED: WorkingLayer = WorkingLayer { coverage: i32x8::ZERO, depth: f32::MAX };

/// A polygon's edge, as a function from y to x.
struct SlopedEdge {
    point: Vec2,
    x_per_y: f32,
}

impl OcclusionBuffer {
    /// Starts again, for a view and a picture of this size.
    pub fn clear(&mut self, clip_from_world: Mat4, [width, height]: [u32; 2], is_multisampled: bool) {
        self.sample_x = if is_multisampled { MULTISAMPLE_X } else { f32x8::HALF };
        let size = Vec2::new(width as f32, height as f32);
        self.size = (size * (MAX_PIXELS / size.element_product()).sqrt().min(1.0)).ceil();
        let half = (self.size / 2.0).extend(0.0);
        self.pixels_from_world = Mat4::from_translation(half) * Mat4::from_scale(half) * clip_from_world;
        self.columns = (self.size.x as usize).div_ceil(TILE_WIDTH);
        let tiles = self.columns * (self.size.y as usize).div_ceil(TILE_HEIGHT);
        self.tile_depths.clear();
        self.tile_depths.resize(tiles, 0.0);
        self.working_layers.clear();
        self.working_layers.resize(tiles, UNCOVERED);
    }

    /// False if the box is wholly behind what has been drawn.
    pub fn may_see(&self, bounds: &Aabb) -> bool {
        let (matrix, half) = (&self.pixels_from_world, bounds.half_extents());
        let centre = matrix * bounds.center().extend(1.0);
        let axes = [matrix.x_axis * half.x, matrix.y_axis * half.y, matrix.z_axis * half.z];
        let corners = |i: usize| {
            centre[i]
                + CORNER_SIGNS[0] * axes[0][i]
                + CORNER_SIGNS[1] * axes[1][i]
                + CORNER_SIGNS[2] * axes[2][i]
        };
        let nearest = centre.w - axes[0].w.abs() - axes[1].w.abs() - axes[2].w.abs();
        if nearest < NEAR {
            return true;
        }
        let depths = f32x8::ONE / corners(3);
        let (x, y) = (span(corners(0) * depths), span(corners(1) * depths));
        self.is_open(Vec2::new(x.start, y.start) - 0.5, Vec2::new(x.end, y.end) + 0.5, DEPTH_BIAS / nearest)
    }

    /// Whether anything at this depth could show in a rectangle of pixels.
    fn is_open(&self, min: Vec2, max: Vec2, depth: f32) -> bool {
        let tile = |pixel: Vec2| {
            pixel.clamp(Vec2::ZERO, self.size - 1.0).as_ivec2().as_usizevec2()
                / USizeVec2::new(TILE_WIDTH, TILE_HEIGHT)
        };
        let (first, last) = (tile(min), tile(max));
        let mut rows =
            self.tile_depths[first.y * self.columns..].chunks(self.columns).take(last.y + 1 - first.y);
        rows.any(|row| row[first.x..last.x + 1].iter().any(|&hidden_beyond| hidden_beyond < depth))
    }

    /// The matrix that [`Self::draw_quad`] needs for a mesh.
    pub fn pixels_from(&self, world_from_mesh: &Mat4) -> Mat4 {
        self.pixels_from_world * world_from_mesh
    }

    /// Draws a flat, convex quad, unless it faces away and its back is not drawn.
    pub fn draw_quad(&mut self, pixels_from_mesh: &Mat4, quad: &[Vec3; 4], faces: FaceCulling) {
        let corners = quad.map(|corner| (pixels_from_mesh * corner.extend(1.0)).xyw());
        // The plane that holds the quad gives both which way it faces, and its depth at any pixel.
        let plane = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
        let area = plane.dot(corners[0]);
        let is_back = (area > 0.0) != faces.is_mirrored;
        if area == 0.0 || (faces.culls_backs && is_back) {
            return;
        }
        let mut polygon = ArrayVec::<Vec3, MAX_CORNERS>::new();
        let project = |point: Vec3| point.with_z(1.0) / point.z;
        for (i, &from) in corners.iter().enumerate() {
            let to = corners[(i + 1) % 4];
            if from.z >= NEAR && from != to {
                polygon.push(project(from));
            }
            if (from.z >= NEAR) != (to.z >= NEAR) {
                // The edge is cut from the same end for both neighbours, so that they agree exactly.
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

    /// Rasterises a convex polygon of (x, y, depth). `slope` takes (x, y, 1) to the depth there.
    fn fill(&mut self, polygon: &[Vec3], slope: Vec3, is_clockwise: bool) {
        let (min, max) =
            polygon.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &p| (min.min(p), max.max(p)));
        let [first_line, end_line] =
            [min.y - OVERLAP, max.y + OVERLAP].map(|y| (y + 0.5).clamp(0.0, self.size.y) as i32 as usize);
        if first_line >= end_line
            || max.x < 0.0
            || min.x > self.size.x
            || !slope.is_finite()
            || !self.is_open(min.truncate(), max.truncate(), max.z)
        {
            return;
        }
        let (mut left_edges, mut right_edges) =
            (ArrayVec::<_, MAX_CORNERS>::new(), ArrayVec::<_, MAX_CORNERS>::new());
        for (i, &from) in polygon.iter().enumerate() {
            let to = polygon[if i + 1 == polygon.len() { 0 } else { i + 1 }];
            if (to.y - from.y).abs() > MIN_EDGE_HEIGHT {
                // Both polygons that share an edge choose the same end of it, and so round alike.
                let anchor =
                    if (from.truncate().length_squared(), from.y) < (to.truncate().length_squared(), to.y) {
                        from
                    } else {
                        to
                    };
                let edges = if (to.y > from.y) == is_clockwise { &mut right_edges } else { &mut left_edges };
                edges.push(SlopedEdge {
                    point: anchor.truncate(),
                    x_per_y: (to.x - from.x) / (to.y - from.y),
                });
            }
        }
        let tile = Vec2::new(TILE_WIDTH as f32, TILE_HEIGHT as f32);
        let furthest_corner = slope.z + (slope.truncate() * tile).min(Vec2::ZERO).element_sum();
        let (top_y, bottom_y) = (f32x8::splat(first_line as f32), f32x8::splat(end_line as f32));
        let (width, last_y) = (f32x8::splat(self.size.x), f32x8::splat(self.size.y - 0.5));
        for row in first_line / TILE_HEIGHT..end_line.div_ceil(TILE_HEIGHT) {
            // What lies beyond the picture's edge counts as covered.
            let top = (row * TILE_HEIGHT) as i32 as f32;
            let y = (SCANLINE_CENTRES + top).fast_min(last_y);
            let along = |edge: &SlopedEdge| (y - edge.point.y) * edge.x_per_y + edge.point.x;
            let lefts =
                left_edges.iter().fold(f32x8::splat(min.x.max(0.0)), |x, edge| x.fast_max(along(edge)))
                    + (1.0 - OVERLAP - self.sample_x);
            let rights = right_edges.iter().fold(f32x8::splat(max.x), |x, edge| x.fast_min(along(edge)))
                + (1.0 + OVERLAP - self.sample_x);
            let is_within = y.simd_gt(top_y) & y.simd_lt(bottom_y);
            let lefts = is_within.select(lefts.fast_min(width), width);
            let rights =
                is_within & rights.simd_ge(width).select(width + tile.x, rights.fast_max(f32x8::ZERO));
            // Between the innermost left and right ends, every scanline is covered.
            let (left, right) = (span(lefts), span(rights));
            let (solid_from, solid_to, row_depth) =
                (left.end as i32, right.start as i32, furthest_corner + slope.y * top);
            for column in left.start as i32 as usize / TILE_WIDTH
                ..(right.end as i32 as usize).div_ceil(TILE_WIDTH).min(self.columns)
            {
                let (x, i) = ((column * TILE_WIDTH) as i32, row * self.columns + column);
                let depth = (row_depth + slope.x * x as f32).max(min.z).min(max.z);
                if depth <= self.tile_depths[i] {
                    continue;
                }
                if x >= solid_from && x + TILE_WIDTH as i32 <= solid_to {
                    self.tile_depths[i] = depth;
                    continue;
                }
                let layer = &mut self.working_layers[i];
                if layer.depth <= self.tile_depths[i] {
                    *layer = UNCOVERED;
                }
                let coverage = layer.coverage | (bits_from(lefts - x as f32) & !bits_from(rights - x as f32));
                if !coverage.simd_eq(layer.coverage).all() {
                    *layer = WorkingLayer { coverage, depth: layer.depth.min(depth) };
                    if coverage.simd_eq(i32x8::splat(-1)).all() {
                        (self.tile_depths[i], *layer) = (layer.depth, UNCOVERED);
                    }
                }
            }
        }
    }
}

/// Gives the range of the values, from the least to the greatest.
#[inline(always)]
fn span(values: f32x8) -> Range<f32> {
    let [a, b] = bytemuck::cast::<_, [Vec4; 2]>(values);
    a.min(b).min_element()..a.max(b).max_element()
}

/// Gives each scanline's bits from its pixel on. They are those of -2ⁿ, which needs no shift by a vector.
#[inline(always)]
fn bits_from(pixels: f32x8) -> i32x8 {
    /// The sign and the exponent's bias of an `f32`, above its 23 bits of mantissa.
    const NEGATIVE_ONE: i32 = 256 + 127;
    let count = pixels.fast_max(f32x8::ZERO).fast_min(f32x8::splat(32.0)).fast_trunc_int();
    bytemuck::cast::<_, f32x8>((count + NEGATIVE_ONE) << 23).fast_trunc_int()
        & count.simd_lt(i32x8::splat(32))
}
