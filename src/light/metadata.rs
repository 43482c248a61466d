//! The 32 bits that go with each lightmap texel: its reflection probe, whether the sun can reach it, and where walls
//! cut the cell whose first corner it is.
//!
//! Light is blended bilinearly between a cell's four corners. Where a wall stands in the cell, a point takes only the
//! corners on its own side of the cut line. That is why no light leaks through a wall that is thinner than a cell.
//! `shaders/lightmap.wgsl` reads the same bits.

use glam::{BVec4A, Vec2, Vec4, vec2, vec4};

use crate::shader_constants::{
    ATLAS_WIDTH, CUT_FIELD_BITS, CUT_FIELD_MASK, CUT_FIELD_ZERO, CUT_LINE_BITS, CUT_LINES_MASK,
    CUT_OFF_WEIGHT, CUT_OFFSET_STEPS, CUT_WEIGHT_BIAS, MAY_SEE_SUN, PROBE_MASK, PROBE_SHIFT,
};

/// How many texels after a cell's first corner each of its corners comes.
pub const CORNER_OFFSETS: [usize; 4] = [0, 1, ATLAS_WIDTH, ATLAS_WIDTH + 1];
/// The positions of a cell's corners, measured from its middle.
const CORNERS_X: Vec4 = vec4(-0.5, 0.5, -0.5, 0.5);
const CORNERS_Y: Vec4 = vec4(-0.5, -0.5, 0.5, 0.5);

/// The metadata of a cell that two lines cut. They may be the same line.
pub fn with_cut_lines([first, second]: [CutLine; 2]) -> u32 {
    first.0 | second.0 << CUT_LINE_BITS
}

pub fn is_cut(metadata: u32) -> bool {
    metadata & CUT_LINES_MASK != 0
}

/// Gives metadata with the same cut lines, but a new probe and sun bit.
pub fn with_visibility(metadata: u32, probe: u8, may_see_sun: bool) -> u32 {
    metadata & CUT_LINES_MASK | u32::from(probe) << PROBE_SHIFT | if may_see_sun { MAY_SEE_SUN } else { 0 }
}

pub fn probe(metadata: u32) -> u8 {
    (metadata >> PROBE_SHIFT & PROBE_MASK) as u8
}

/// How much each corner counts at a point in a cell, given from 0 to 1. In a cut cell they do not add up to 1.
pub fn corner_weights(metadata: u32, point: Vec2) -> Vec4 {
    let mut weights = (CORNERS_X * (2.0 * point.x - 1.0) + 0.5) * (CORNERS_Y * (2.0 * point.y - 1.0) + 0.5);
    if is_cut(metadata) {
        weights += CUT_WEIGHT_BIAS;
        for line in [CutLine(metadata), CutLine(metadata >> CUT_LINE_BITS)] {
            let beyond = line.corners_beyond();
            let own_side = if line.normal().dot(point - 0.5) > line.offset() { beyond } else { !beyond };
            weights *= Vec4::select(own_side, Vec4::ONE, Vec4::splat(CUT_OFF_WEIGHT));
        }
    }
    weights
}

/// The corner that counts most at a point in a cell.
pub fn heaviest_corner(metadata: u32, point: Vec2) -> usize {
    if is_cut(metadata) {
        corner_weights(metadata, point).max_position()
    } else {
        usize::from(point.x > 0.5) + 2 * usize::from(point.y > 0.5)
    }
}

/// One of a cell's four edges.
#[derive(Clone, Copy)]
pub struct CellEdge {
    /// The corner that it starts at, numbered as in [`CORNER_OFFSETS`].
    pub start: usize,
    /// 0 if it runs along x, and 1 if along y.
    pub axis: usize,
}

impl CellEdge {
    pub const ALL: [Self; 4] = [
        Self { start: 0, axis: 0 },
        Self { start: 2, axis: 0 },
        Self { start: 0, axis: 1 },
        Self { start: 1, axis: 1 },
    ];

    fn end(self) -> usize {
        self.start + (1 << self.axis)
    }
}

/// The line along which a wall crosses a cell, as a quantised direction and offset from the cell's middle.
#[derive(Clone, Copy, PartialEq)]
pub struct CutLine(u32);

impl CutLine {
    /// The nearest line to the one through `point`, given from 0 to 1, that still crosses `edge` once quantised.
    pub fn new(point: Vec2, normal: Vec2, edge: CellEdge) -> Option<Self> {
        let normal = normal / normal.abs().element_sum() * normal.x.signum();
        // The two ends of the range are one direction, so it wraps round.
        let direction =
            ((normal.y * CUT_FIELD_ZERO).round() as i32 + CUT_FIELD_ZERO as i32) as u32 & CUT_FIELD_MASK;
        let normal = Self(direction).normal();
        let offset_of =
            |corner: usize| CUT_OFFSET_STEPS * normal.dot(vec2(CORNERS_X[corner], CORNERS_Y[corner]));
        let (a, b) = (offset_of(edge.start), offset_of(edge.end()));
        let (least, most) = (a.min(b).floor() + 1.0, a.max(b).ceil() - 1.0);
        let offset = (CUT_OFFSET_STEPS * normal.dot(point - 0.5)).round();
        (least <= most && offset.is_finite()).then(|| {
            Self(direction | ((offset.clamp(least, most) + CUT_FIELD_ZERO) as u32) << CUT_FIELD_BITS)
        })
    }

    pub fn crosses(self, edge: CellEdge) -> bool {
        self.corners_beyond().test(edge.start) != self.corners_beyond().test(edge.end())
    }

    /// The magnitudes of the normal's components add up to 1, and its x is never negative.
    fn normal(self) -> Vec2 {
        let y = (self.0 & CUT_FIELD_MASK) as f32 / CUT_FIELD_ZERO - 1.0;
        vec2(1.0 - y.abs(), y)
    }

    /// A line with no bits set lies outside the cell, and so cuts nothing.
    fn offset(self) -> f32 {
        ((self.0 >> CUT_FIELD_BITS & CUT_FIELD_MASK) as f32 - CUT_FIELD_ZERO) / CUT_OFFSET_STEPS
    }

    fn corners_beyond(self) -> BVec4A {
        let normal = self.normal();
        (CORNERS_X * normal.x + CORNERS_Y * normal.y).cmpgt(Vec4::splat(self.offset()))
    }
}
