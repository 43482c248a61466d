//! Removes hidden lines exactly, so that what is left can be measured. Lengths are in metres.
//!
//! The eye looks down from far above, and all that is above a height of 0 is cut away. Faces are sorted into a grid,
//! nearest first, and each edge is followed through the cells with the stretches that faces cover taken out of it.

use std::ops::Range;

use glam::{IVec3, UVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::math::{Polygon, clip, edges, on_ground};
use crate::model::Material;
use crate::outputs::drawings::layers::{Layer, Shape};
use crate::outputs::drawings::outline::WorldIsland;
use crate::outputs::drawings::polylines::Polylines;
use crate::region::{self, Region};

const CELLS: f32 = 40_000.0;
/// Points this near are one, and a face covers this much more than its own area, so that no crack shows.
const WELD: f32 = 3e-4;
/// A line must be this far behind a face to be hidden by it.
const DEPTH_TOLERANCE: f32 = 0.0015;
/// Faces that meet with a smaller cosine than this make an edge.
const MIN_SMOOTH_COSINE: f32 = 0.85;
const MIN_FLUSH_COSINE: f32 = 0.9995;
const MIN_LENGTH: f32 = 0.002;

/// The faces and edges that may be seen within a rectangle.
pub struct Scenery {
    corners: [Vec2; 2],
    faces: Vec<Face>,
    edges: Vec<Edge>,
}

struct Face {
    /// The corners run anticlockwise in x and z.
    corners: [Vec3; 3],
    /// The normal points at the eye.
    normal: Vec3,
    material: usize,
}

struct Edge {
    ends: [Vec3; 2],
    layer: Layer,
    material: usize,
}

/// The faces over each cell of a rectangle, nearest first.
struct Grid {
    low: Vec2,
    cell_size: f32,
    size: UVec2,
    cells: Vec<Vec<u32>>,
}

impl Scenery {
    pub fn new(corners: [Vec2; 2]) -> Self {
        Self { corners, faces: Vec::new(), edges: Vec::new() }
    }

    /// An island's edges are its rims, its creases and its silhouette.
    pub fn add(&mut self, island: &WorldIsland, material: &Material, layer: Layer) {
        let material = std::ptr::from_ref(material).addr();
        let mut sharing = FxHashMap::<[IVec3; 2], ([Vec3; 2], Vec3, Option<bool>)>::default();
        for corners @ [a, b, c] in island.triangles.iter().copied() {
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            if normal.y > 0.0 || !island.is_solid {
                let behind = clip(&Polygon::from_iter(corners), |at| -at.y);
                (2..behind.len())
                    .for_each(|i| self.add_face([behind[0], behind[i - 1], behind[i]], normal, material));
            }
            for (from, to) in edges(&corners) {
                let [one, other] = [from, to].map(|end| (end / WELD).round().as_ivec3());
                let key = if one.to_array() < other.to_array() { [one, other] } else { [other, one] };
                let is_edge = |first: Vec3| {
                    first.dot(normal) < MIN_SMOOTH_COSINE || (first.y > 1e-3) != (normal.y > 1e-3)
                };
                sharing
                    .entry(key)
                    .and_modify(|(_, first, is_drawn)| {
                        *is_drawn = Some(*is_drawn == Some(true) || is_edge(*first))
                    })
                    .or_insert(([from, to], normal, None));
            }
        }
        let [low, high] = self.corners;
        for (ends, ..) in sharing.into_values().filter(|(.., is_drawn)| *is_drawn != Some(false)) {
            let limits = |at: Vec3| [-at.y, at.x - low.x, high.x - at.x, at.z - low.y, high.y - at.z];
            let kept = limits(ends[0])
                .into_iter()
                .zip(limits(ends[1]))
                .fold(0.0..1.0, |kept, (a, b)| where_positive(kept, a, b));
            let ends = [kept.start, kept.end].map(|share| ends[0].lerp(ends[1], share));
            if !kept.is_empty() && ends[0].xz().distance(ends[1].xz()) > MIN_LENGTH {
                self.edges.push(Edge { ends, layer, material });
            }
        }
    }

    /// Hides all that is behind an area.
    pub fn add_mask(&mut self, area: &Region) {
        for corners in region::triangles(area) {
            self.add_face(corners.map(|at| on_ground(at).with_y(2.0 * DEPTH_TOLERANCE)), Vec3::Y, 0);
        }
    }

    fn add_face(&mut self, [a, b, c]: [Vec3; 3], normal: Vec3, material: usize) {
        let turn = (b - a).xz().perp_dot((c - a).xz());
        if normal.y.abs() > 1e-3 && turn != 0.0 {
            let corners = if turn > 0.0 { [a, b, c] } else { [a, c, b] };
            self.faces.push(Face { corners, normal: normal * normal.y.signum(), material });
        }
    }

    pub fn visible_lines(mut self) -> Vec<Shape> {
        self.faces.par_sort_unstable_by(|a, b| b.top().total_cmp(&a.top()));
        let grid = Grid::of(&self.faces, self.corners);
        let shapes = [Layer::FittingsBeyond, Layer::Beyond].map(|layer| {
            let edges = self.edges.par_iter().filter(|edge| edge.layer == layer);
            Shape { lines: merged(edges.flat_map_iter(|edge| self.seen_of(edge, &grid)).collect()), layer }
        });
        shapes.into()
    }

    /// The stretches of an edge that no face covers, and that do not only part two faces that are flush and alike.
    fn seen_of(&self, edge: &Edge, grid: &Grid) -> Vec<[Vec2; 2]> {
        let [from, to] = edge.ends;
        let (flat, aside) = (edge.ends.map(Vec3::xz), (to - from).xz().perp().normalize() * 3.0 * WELD);
        let mut seen = Vec::<Range<f32>>::new();
        for (stretch, cell) in grid.cells_along(flat) {
            let lowest = from.lerp(to, stretch.start).y.min(from.lerp(to, stretch.end).y);
            let (mut left, mut flush) = (vec![stretch.clone()], [Vec::new(), Vec::new()]);
            for face in cell.iter().map(|&face| &self.faces[face as usize]) {
                if left.is_empty() || face.top() < lowest - DEPTH_TOLERANCE {
                    break;
                }
                let [a, b] = edge.ends.map(|end| face.normal.dot(face.corners[0] - end));
                if a.abs().max(b.abs()) > DEPTH_TOLERANCE {
                    let behind = where_positive(stretch.clone(), a - DEPTH_TOLERANCE, b - DEPTH_TOLERANCE);
                    remove(&mut left, face.covered(flat, behind));
                } else if face.material == edge.material {
                    for (side, own) in [aside, -aside].into_iter().zip(&mut flush) {
                        let covered = face.covered(flat.map(|end| end + side), stretch.clone());
                        own.extend((!covered.is_empty()).then_some((covered, face.normal)));
                    }
                }
            }
            for (one, normal) in &flush[0] {
                for (other, _) in flush[1].iter().filter(|own| own.1.dot(*normal) > MIN_FLUSH_COSINE) {
                    remove(&mut left, one.start.max(other.start)..one.end.min(other.end));
                }
            }
            left.sort_by(|a, b| a.start.total_cmp(&b.start));
            for own in left {
                match seen.last_mut().filter(|last| last.end >= own.start) {
                    Some(last) => last.end = own.end,
                    None => seen.push(own),
                }
            }
        }
        let lines =
            seen.into_iter().map(|own| [own.start, own.end].map(|share| flat[0].lerp(flat[1], share)));
        lines.filter(|[a, b]| a.distance(*b) > MIN_LENGTH).collect()
    }
}

impl Face {
    fn top(&self) -> f32 {
        self.corners[0].y.max(self.corners[1].y).max(self.corners[2].y)
    }

    fn flat_corners(&self) -> [Vec2; 2] {
        let [a, b, c] = self.corners.map(Vec3::xz);
        [a.min(b).min(c) - WELD, a.max(b).max(c) + WELD]
    }

    /// The part of a stretch of a line that lies over the face.
    fn covered(&self, [from, to]: [Vec2; 2], mut stretch: Range<f32>) -> Range<f32> {
        let [low, high] = self.flat_corners();
        for axis in 0..2 {
            stretch = where_positive(stretch, from[axis] - low[axis], to[axis] - low[axis]);
            stretch = where_positive(stretch, high[axis] - from[axis], high[axis] - to[axis]);
        }
        if stretch.is_empty() {
            return stretch;
        }
        edges(&self.corners.map(Vec3::xz)).fold(stretch, |stretch, (a, b)| {
            let inside = |at: Vec2| (b - a).perp_dot(at - a) + WELD * a.distance(b);
            where_positive(stretch, inside(from), inside(to))
        })
    }
}

impl Grid {
    fn of(faces: &[Face], [low, high]: [Vec2; 2]) -> Self {
        let cell_size = ((high - low).element_product() / CELLS)
            .sqrt()
            .max((high - low).max_element() / CELLS.sqrt() / 10.0);
        let size = ((high - low) / cell_size).ceil().as_uvec2().max(UVec2::ONE);
        let mut grid =
            Self { low, cell_size, size, cells: vec![Vec::new(); size.element_product() as usize] };
        // Nothing that is behind a face which fills a cell can matter there.
        let mut floors = vec![f32::MIN; grid.cells.len()];
        for (index, face) in (0..).zip(faces) {
            let [first, last] = face.flat_corners().map(|corner| grid.cell_at(corner));
            let (top, bottom) = (face.top(), face.corners.iter().map(|at| at.y).fold(f32::MAX, f32::min));
            for (x, y) in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| (x, y))) {
                let cell = (y * size.x + x) as usize;
                if top < floors[cell] {
                    continue;
                }
                let middle = low + (UVec2::new(x, y).as_vec2() + 0.5) * cell_size;
                let flat = face.corners.map(Vec3::xz);
                let depths = edges(&flat).map(|(a, b)| (b - a).normalize_or_zero().perp_dot(middle - a));
                let inside = depths.fold(f32::MAX, f32::min) / cell_size;
                if inside > -0.75 {
                    grid.cells[cell].push(index);
                }
                if inside > 0.75 {
                    floors[cell] = floors[cell].max(bottom - 2.0 * DEPTH_TOLERANCE);
                }
            }
        }
        grid
    }

    fn cell_at(&self, point: Vec2) -> UVec2 {
        ((point - self.low) / self.cell_size).as_uvec2().min(self.size - 1)
    }

    /// Each stretch of a line that lies in one cell, with the faces there.
    fn cells_along(&self, [from, to]: [Vec2; 2]) -> Vec<(Range<f32>, &[u32])> {
        let [first, last] = [from.min(to), from.max(to)].map(|end| self.cell_at(end));
        let mut shares = vec![0.0, 1.0];
        for axis in 0..2 {
            let borders = (first[axis] + 1..=last[axis]).map(|i| self.low[axis] + i as f32 * self.cell_size);
            shares.extend(
                borders.map(|border| ((border - from[axis]) / (to[axis] - from[axis])).clamp(0.0, 1.0)),
            );
        }
        shares.sort_by(f32::total_cmp);
        let stretches = shares.windows(2).filter(|pair| pair[0] < pair[1]).map(|pair| {
            let cell = self.cell_at(from.lerp(to, pair[0].midpoint(pair[1])));
            (pair[0]..pair[1], &self.cells[(cell.y * self.size.x + cell.x) as usize][..])
        });
        stretches.collect()
    }
}

/// The part of a stretch where a value is positive that runs evenly from `first` at 0 to `last` at 1.
fn where_positive(stretch: Range<f32>, first: f32, last: f32) -> Range<f32> {
    match (first >= 0.0, last >= 0.0) {
        (true, true) => stretch,
        (false, false) => 1.0..0.0,
        (true, false) => stretch.start..stretch.end.min(first / (first - last)),
        (false, true) => stretch.start.max(first / (first - last))..stretch.end,
    }
}

fn remove(stretches: &mut Vec<Range<f32>>, taken: Range<f32>) {
    if taken.is_empty() {
        return;
    }
    for i in 0..stretches.len() {
        let own = stretches[i].clone();
        if taken.start < own.end && taken.end > own.start {
            stretches[i].end = taken.start;
            stretches.push(taken.end..own.end);
        }
    }
    stretches.retain(|own| !own.is_empty());
}

/// Makes one line of level or upright lines that overlap or meet, as the edges of faces behind each other do.
fn merged(lines: Vec<[Vec2; 2]>) -> Polylines {
    let (mut runs, mut all) = (Vec::new(), Polylines::new());
    for [a, b] in lines {
        match (0..2).find(|axis| (a - b)[1 - axis].abs() < WELD) {
            Some(axis) => {
                let ends = if a[axis] < b[axis] { [a, b] } else { [b, a] };
                runs.push((axis, (a[1 - axis] / (2.0 * WELD)).round() as i32, ends));
            }
            None => all.push(vec![a, b]),
        }
    }
    runs.sort_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(a.2[0][a.0].total_cmp(&b.2[0][b.0])));
    runs.dedup_by(|(axis, row, [start, end]), kept| {
        let is_joined = (*axis, *row) == (kept.0, kept.1) && start[*axis] <= kept.2[1][*axis] + MIN_LENGTH;
        if is_joined {
            kept.2[1][*axis] = kept.2[1][*axis].max(end[*axis]);
        }
        is_joined
    });
    all.extend(runs.into_iter().map(|(.., ends)| ends.to_vec()));
    all
}
