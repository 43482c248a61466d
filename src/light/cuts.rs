//! The word that goes with each slot: where walls cut its cell, and what its point sees.
//!
//! Light is blended between a cell's four corners. Where a wall stands in the cell, a point takes only the
//! corners on its own side. That is why nothing leaks through a wall that is thinner than a cell.
//! `shaders/lightmap.wgsl` reads the same bits.

use glam::{Vec2, Vec4, vec2, vec4};

use super::layout::WIDTH;

/// Two lines of twelve bits come first.
pub const CUTS: u32 = (1 << 24) - 1;
const PROBE_SHIFT: u32 = 24;
pub const MAY_SEE_SUN: u32 = 1 << 30;
pub const CORNER_SLOTS: [usize; 4] = [0, 1, WIDTH, WIDTH + 1];
/// Of a line's distance, across a cell. The outermost pass a hair inside its corners.
const STEPS: f32 = 62.01;
/// From the cell's middle.
const CORNERS: [Vec4; 2] = [vec4(-0.5, 0.5, -0.5, 0.5), vec4(-0.5, -0.5, 0.5, 0.5)];

pub fn sights(probe: u8, may_see_sun: bool) -> u32 {
    u32::from(probe) << PROBE_SHIFT | if may_see_sun { MAY_SEE_SUN } else { 0 }
}

pub fn probe(word: u32) -> u8 {
    (word >> PROBE_SHIFT & 63) as u8
}

/// A line across a cell, as six bits of direction and six of distance from the middle.
#[derive(Clone, Copy, PartialEq)]
pub struct Line(u32);

impl Line {
    /// The nearest to the line through `point`, in the cell's own 0 to 1, that still parts two of its corners.
    pub fn new(point: Vec2, normal: Vec2, parted: [usize; 2]) -> Option<Self> {
        let normal = normal / normal.abs().element_sum() * normal.x.signum();
        let direction = match (normal.y * 32.0).round() as i32 {
            32 => 0,
            slope => (slope + 32) as u32,
        };
        let normal = Self(direction).normal();
        let [a, b] = parted.map(|corner| STEPS * normal.dot(vec2(CORNERS[0][corner], CORNERS[1][corner])));
        let (least, most) = (a.min(b).floor() + 1.0, a.max(b).ceil() - 1.0);
        let offset = (STEPS * normal.dot(point - 0.5)).round();
        (least <= most && offset.is_finite())
            .then(|| Self(direction | ((offset.clamp(least, most) + 32.0) as u32) << 6))
    }

    fn normal(self) -> Vec2 {
        let slope = (self.0 & 63) as f32 / 32.0 - 1.0;
        vec2(1.0 - slope.abs(), slope)
    }

    /// With no bits set, it lies outside the cell.
    fn offset(self) -> f32 {
        ((self.0 >> 6 & 63) as f32 - 32.0) / STEPS
    }

    fn corners_beyond(self) -> glam::BVec4A {
        let normal = self.normal();
        (CORNERS[0] * normal.x + CORNERS[1] * normal.y).cmpgt(Vec4::splat(self.offset()))
    }

    pub fn parts(self, [a, b]: [usize; 2]) -> bool {
        self.corners_beyond().test(a) != self.corners_beyond().test(b)
    }
}

pub fn word(lines: &[Line]) -> u32 {
    lines.iter().zip([0, 12]).map(|(line, shift)| line.0 << shift).sum()
}

/// How much each corner counts at a point in a cell. They do not add up to 1 in a cell that is cut.
pub fn weights(word: u32, point: Vec2) -> Vec4 {
    let mut weights = (CORNERS[0] * (2.0 * point.x - 1.0) + 0.5) * (CORNERS[1] * (2.0 * point.y - 1.0) + 0.5);
    if word & CUTS != 0 {
        weights += 0.001;
        for line in [Line(word), Line(word >> 12)] {
            let beyond = line.corners_beyond();
            let own = if line.normal().dot(point - 0.5) > line.offset() { beyond } else { !beyond };
            weights *= Vec4::select(own, Vec4::ONE, Vec4::splat(1e-9));
        }
    }
    weights
}
