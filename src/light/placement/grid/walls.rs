//! Finds the walls that stand between a grid's samples, and fits each cell's cut lines to them.

use arrayvec::ArrayVec;
use glam::{UVec2, Vec2, Vec3};

use super::{ChartGrid, GridSample};
use crate::light::metadata::{self, CellEdge, CutLine};
use crate::light::tracer::{LightRay, flags};

/// A cut lies at most this many metres into a wall, so that rounding never shows a sliver of the other side.
const CUT_DEPTH: f32 = 0.003;
/// What stands less than this many metres off the surface, as a rug or a picture does, is no wall.
const MIN_WALL_HEIGHT: f32 = 0.09;
/// What stops this many metres short of the surface, as a blind does of its reveal, is a wall all the same.
const MAX_GAP: f32 = 0.008;
const MAX_WALL_THICKNESS: f32 = 0.6;
/// What a ray that looks for walls passes through.
const NOT_WALLS: u8 = flags::OBJECT | flags::GLASS | flags::CUT_OUT;
/// What cut lines score for each edge of the cell that they cross: with a wall on it, and without.
const WALL_CUT_SCORE: i32 = 8;
const NEEDLESS_CUT_SCORE: i32 = -1;

/// Where a wall crosses the way from one sample to the next.
#[derive(Clone, Copy)]
pub struct WallCrossing {
    /// The middle of the wall's thickness.
    middle_uv: Vec2,
    /// Just inside its visible face if one sample is within the wall, and otherwise its middle.
    cut_uv: Vec2,
    normal: Vec3,
    /// A wall between two buried samples is not visible, and may be any face within the building's fabric.
    is_visible: bool,
}

impl ChartGrid<'_> {
    pub(super) fn wall_between(&self, from: &GridSample, to: &GridSample) -> Option<WallCrossing> {
        let wall = |from, to| {
            let hit = self.lit.closest_hit(&LightRay::between(from, to, NOT_WALLS))?;
            (hit.triangle.atlas_chart as usize != self.atlas_index).then_some(hit)
        };
        let (start, end, near_face) = [0.0, MAX_GAP].into_iter().find_map(|lift| {
            let [start, end] =
                [from, to].map(|placed| placed.sample.position + placed.sample.normal() * lift);
            Some((start, end, wall(start, end)?))
        })?;
        let length = start.distance(end);
        let above = |placed: &GridSample| placed.sample.position + placed.sample.normal() * MIN_WALL_HEIGHT;
        let is_open_above =
            |placed: &GridSample| placed.is_buried || wall(placed.sample.position, above(placed)).is_none();
        if wall(above(from), above(to)).is_none() && is_open_above(from) && is_open_above(to) {
            return None;
        }
        let far_face = wall(end, start).unwrap_or(near_face);
        let (near, far) = (near_face.distance, (length - far_face.distance).max(near_face.distance));
        let clearance = |direction: Vec3| {
            let ray =
                LightRay::new(start.lerp(end, near / length) + direction * CUT_DEPTH, direction, NOT_WALLS);
            self.lit
                .closest_hit(&ray.up_to(MAX_WALL_THICKNESS))
                .map_or(MAX_WALL_THICKNESS, |hit| hit.distance)
        };
        let (starts_in_wall, ends_in_wall) = match (from.is_buried, to.is_buried) {
            // A single face has the inside of its wall on whichever side has less room.
            (false, false) if far - near < CUT_DEPTH => {
                let (before, beyond) =
                    (clearance(near_face.facing_normal()), clearance(-near_face.facing_normal()));
                (before < beyond, beyond < before)
            }
            buried => buried,
        };
        let middle = (near + far) / 2.0;
        let cut = match (starts_in_wall, ends_in_wall) {
            (true, false) => (far - CUT_DEPTH).max(far / 2.0),
            (false, true) => (near + CUT_DEPTH).min((near + length) / 2.0),
            _ => middle,
        };
        let uv_at = |distance: f32| from.uv.lerp(to.uv, distance / length);
        Some(WallCrossing {
            middle_uv: uv_at(middle),
            cut_uv: uv_at(cut),
            normal: near_face.normal(),
            is_visible: !(from.is_buried && to.is_buried),
        })
    }

    /// A cell's metadata, given the wall on each of [`CellEdge::ALL`]. It has at most two lines, chosen to cross as
    /// many of those edges as they can, and no others.
    pub(super) fn cut_lines(&self, cell: UVec2, crossings: [Option<WallCrossing>; 4]) -> u32 {
        if crossings.iter().all(Option::is_none) {
            return 0;
        }
        let (min_uv, chart_edges) = (self.atlas_chart.grid_to_uv(cell), self.edges());
        let cell_size = self.atlas_chart.grid_to_uv(cell + 1) - min_uv;
        // Where two walls meet corner to corner, a step into one is a step out of the other.
        let is_junction =
            crossings.iter().all(|crossing| crossing.is_some_and(|crossing| crossing.is_visible));
        let edges = || CellEdge::ALL.into_iter().zip(crossings);
        let candidates = edges().filter_map(|(edge, crossing)| {
            let WallCrossing { middle_uv, cut_uv, normal, is_visible } = crossing?;
            let point = (if is_junction { middle_uv } else { cut_uv } - min_uv) / cell_size;
            let normal = Vec2::from(chart_edges.map(|chart_edge| chart_edge.dot(normal))) * cell_size;
            let line =
                CutLine::new(point, normal, edge).or(CutLine::new(point, Vec2::AXES[edge.axis], edge))?;
            Some((line, is_visible))
        });
        let candidates: ArrayVec<_, 4> = candidates.collect();
        let merit = |&[(a, a_is_visible), (b, b_is_visible)]: &[(CutLine, bool); 2]| {
            let crossed = edges().filter(|&(edge, _)| a.crosses(edge) || b.crosses(edge));
            let score: i32 =
                crossed.map(|(_, wall)| wall.map_or(NEEDLESS_CUT_SCORE, |_| WALL_CUT_SCORE)).sum();
            (score, u8::from(a_is_visible) + u8::from(b_is_visible), a == b)
        };
        let pairs =
            candidates.iter().enumerate().flat_map(|(i, &a)| candidates[i..].iter().map(move |&b| [a, b]));
        pairs.max_by_key(merit).map_or(0, |pair| metadata::with_cut_lines(pair.map(|(line, _)| line)))
    }
}
