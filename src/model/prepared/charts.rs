//! Divides a mesh into lightmap charts, which are flat enough to carry a grid of light, and uncharted triangles,
//! which are too small for one and carry light on their vertices.

use std::sync::OnceLock;

use glam::{Vec2, Vec3, vec2};

use super::VisibleSides;
use crate::model::{Material, Mesh};

/// A chart is at least this long. Lengths here are in metres.
const MIN_CHART_LENGTH: f32 = 0.3;
/// The least length of a chart in a material with holes, which is mostly leaves.
const MIN_ALPHA_TESTED_CHART_LENGTH: f32 = 1.5;
/// A curved chart is made of triangles at least this long, so that fine wrinkles keep their shading.
const MIN_CURVED_TRIANGLE_LENGTH: f32 = 0.15;
/// A chart's margins along each edge. They keep its grid's points off the round numbers at which walls stand.
const MARGIN_BEFORE: f32 = 0.00131;
const MARGIN_AFTER: f32 = 0.00029;
/// How far a flat chart's triangles may lie from its plane.
const MAX_FLAT_OFFSET: f32 = 0.003;
/// How far a curved chart's triangles may lie from its plane. The limit keeps a spiral ramp from lying over itself.
const MAX_CURVED_OFFSET: f32 = 1.0;
/// The cosines of how far a triangle may face from its chart.
const MIN_FLAT_COSINE: f32 = 0.999;
const MIN_CURVED_COSINE: f32 = 0.8;
/// Two vertices in one place are shaded smoothly if the cosine between their normals is more than this.
const MIN_SMOOTH_COSINE: f32 = 0.99;
/// The hub of a larger fan is passed over, which keeps the search linear.
const MAX_TRIANGLES_AT_A_VERTEX: usize = 256;
/// A chart's rectangle lies along an edge of one of its first triangles.
const TRIANGLES_TRIED_FOR_AXES: usize = 3;
const NONE: u32 = u32::MAX;

/// How one mesh is divided.
#[derive(Default)]
pub struct Charts {
    pub all: Vec<Chart>,
    pub uncharted: Vec<UnchartedVertex>,
    /// The solver finds these when it first lights the mesh.
    pub seams: OnceLock<Vec<Seam>>,
    chart_of_triangle: Vec<u32>,
    uncharted_of_vertex: Vec<u32>,
}

/// An edge between two vertices, along which two charts join smoothly.
pub struct Seam {
    pub charts: [u32; 2],
    pub ends: [u32; 2],
}

/// A rectangle in the mesh's own space, and the triangles that are projected on to it.
pub struct Chart {
    pub corner: Vec3,
    /// The chart's edges along u and v.
    pub edges: [Vec3; 2],
    /// The rows of the matrix that takes an offset from `corner` to u and v.
    uv_rows: [Vec3; 2],
    pub triangles: Vec<u32>,
}

/// A vertex of an uncharted triangle.
pub struct UnchartedVertex {
    pub vertex: u32,
    /// The largest uncharted triangle that it belongs to.
    pub triangle: u32,
    /// A chart that runs smoothly into it, and whose light it takes.
    pub chart: Option<u32>,
}

impl Chart {
    /// Gives a point's coordinates, from 0 to 1 along each edge.
    pub fn uv(&self, point: Vec3) -> Vec2 {
        let point = point - self.corner;
        vec2(self.uv_rows[0].dot(point), self.uv_rows[1].dot(point))
    }
}

impl Charts {
    /// The chart that a triangle is on, if any.
    pub fn of(&self, triangle: usize) -> Option<usize> {
        Some(self.chart_of_triangle[triangle] as usize).filter(|&chart| chart != NONE as usize)
    }

    /// Gives the place in `uncharted` of a vertex of an uncharted triangle.
    pub fn uncharted_index(&self, vertex: u32) -> u32 {
        self.uncharted_of_vertex[vertex as usize]
    }
}

/// One triangle, at the scale at which it is placed.
struct TriangleShape {
    normal: Vec3,
    area: f32,
    longest_edge: f32,
}

/// Grows each chart outwards from the largest triangle that is left. `welded` is [`Mesh::welded`].
pub fn find(mesh: &Mesh, material: &Material, scale: Vec3, welded: &[u32], sides: &[VisibleSides]) -> Charts {
    let corners = |triangle: u32| mesh.corners(triangle as usize).map(|corner| corner * scale);
    let shape = |triangle| {
        let [a, b, c] = corners(triangle);
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        TriangleShape { normal, area, longest_edge: a.distance(b).max(b.distance(c)).max(c.distance(a)) }
    };
    let mut seeds: Vec<u32> = (0..mesh.triangles.len() as u32).collect();
    let shapes: Vec<_> = seeds.iter().copied().map(shape).collect();
    seeds.sort_by(|&a, &b| shapes[b as usize].area.total_cmp(&shapes[a as usize].area));
    let min_length =
        if material.is_alpha_tested() { MIN_ALPHA_TESTED_CHART_LENGTH } else { MIN_CHART_LENGTH };
    let adjacency = VertexAdjacency::new(mesh, welded);
    let is_smooth = |a: u32, b: u32| {
        a == b
            || mesh.attributes[a as usize].unit_normal().dot(mesh.attributes[b as usize].unit_normal())
                > MIN_SMOOTH_COSINE
    };

    let (mut all, mut chart_of_triangle) = (Vec::new(), vec![NONE; shapes.len()]);
    let mut is_taken: Vec<_> = shapes.iter().map(|shape| shape.area == 0.0).collect();
    let (mut visited_by, mut members) = (vec![NONE; welded.len()], Vec::new());
    for &seed in &seeds {
        if std::mem::replace(&mut is_taken[seed as usize], true) {
            continue;
        }
        let (first, anchor) = (&shapes[seed as usize], corners(seed)[0]);
        members.clear();
        members.push(seed);
        for next in 0.. {
            let Some(&member) = members.get(next) else { break };
            for vertex in mesh.triangles[member as usize] {
                if std::mem::replace(&mut visited_by[vertex as usize], seed) == seed {
                    continue;
                }
                for &(other, its_vertex) in adjacency.at(welded[vertex as usize]) {
                    let facing = shapes[other as usize].normal.dot(first.normal);
                    if is_taken[other as usize]
                        || facing < MIN_CURVED_COSINE
                        || sides[other as usize] != sides[seed as usize]
                    {
                        continue;
                    }
                    let offset = corners(other).map(|corner| (corner - anchor).dot(first.normal).abs());
                    let offset = offset.into_iter().fold(0.0, f32::max);
                    let is_long = shapes[other as usize].longest_edge.min(first.longest_edge)
                        >= MIN_CURVED_TRIANGLE_LENGTH;
                    let curves_on = is_long && offset < MAX_CURVED_OFFSET && is_smooth(vertex, its_vertex);
                    if curves_on || (facing > MIN_FLAT_COSINE && offset < MAX_FLAT_OFFSET) {
                        is_taken[other as usize] = true;
                        members.push(other);
                    }
                }
            }
        }
        if let Some(chart) = fit_rectangle(&members, corners, first.normal, scale, min_length) {
            members.iter().for_each(|&member| chart_of_triangle[member as usize] = all.len() as u32);
            all.push(chart);
        }
    }

    let (mut uncharted, mut uncharted_of_vertex) = (Vec::new(), vec![NONE; welded.len()]);
    for triangle in seeds.into_iter().filter(|&triangle| chart_of_triangle[triangle as usize] == NONE) {
        for vertex in mesh.triangles[triangle as usize] {
            if uncharted_of_vertex[vertex as usize] == NONE {
                uncharted_of_vertex[vertex as usize] = uncharted.len() as u32;
                let smooth = adjacency.at(welded[vertex as usize]).iter().filter(|&&(other, its_vertex)| {
                    is_smooth(vertex, its_vertex) && sides[other as usize] == sides[triangle as usize]
                });
                let chart =
                    smooth.map(|&(other, _)| chart_of_triangle[other as usize]).find(|&chart| chart != NONE);
                uncharted.push(UnchartedVertex { vertex, triangle, chart });
            }
        }
    }
    Charts { all, uncharted, seams: OnceLock::new(), chart_of_triangle, uncharted_of_vertex }
}

/// The smallest rectangle that lies along an edge of the first few triangles, if it is large enough.
fn fit_rectangle(
    members: &[u32],
    corners: impl Fn(u32) -> [Vec3; 3],
    normal: Vec3,
    scale: Vec3,
    min_length: f32,
) -> Option<Chart> {
    let anchor = corners(members[0])[0];
    let points = || members.iter().flat_map(|&member| corners(member)).map(|point| point - anchor);
    if points().all(|point| point.length() < min_length / 2.0) {
        return None;
    }
    let edges = members
        .iter()
        .take(TRIANGLES_TRIED_FOR_AXES)
        .map(|&member| corners(member))
        .flat_map(|[a, b, c]| [b - a, c - b, a - c]);
    let along = |u: Vec3| {
        let axes = [u, normal.cross(u)];
        let flat = points().map(|point| Vec2::from(axes.map(|axis| axis.dot(point))));
        let (low, high) = flat.fold((Vec2::MAX, Vec2::MIN), |(low, high), p| (low.min(p), high.max(p)));
        (axes, low - MARGIN_BEFORE, high - low + MARGIN_BEFORE + MARGIN_AFTER)
    };
    let fits = edges.filter_map(|edge| edge.reject_from_normalized(normal).try_normalize()).map(along);
    let (axes, low, size) = fits.min_by(|a, b| a.2.element_product().total_cmp(&b.2.element_product()))?;
    (size.max_element() >= min_length).then(|| Chart {
        corner: (anchor + axes[0] * low.x + axes[1] * low.y) / scale,
        edges: [0, 1].map(|i| axes[i] * size[i] / scale),
        uv_rows: [0, 1].map(|i| axes[i] * scale / size[i]),
        triangles: members.to_vec(),
    })
}

/// The triangles that meet at each welded vertex, each with its own vertex there.
struct VertexAdjacency {
    /// Where each vertex's part of `uses` begins.
    starts: Vec<u32>,
    uses: Vec<(u32, u32)>,
}

impl VertexAdjacency {
    fn new(mesh: &Mesh, welded: &[u32]) -> Self {
        let uses = || (0..).zip(&mesh.triangles).flat_map(|(i, triangle)| triangle.map(|vertex| (i, vertex)));
        let mut starts = vec![0; welded.len() + 1];
        uses().for_each(|(_, vertex)| starts[welded[vertex as usize] as usize] += 1);
        (1..starts.len()).for_each(|i| starts[i] += starts[i - 1]);
        let mut sorted = vec![(0, 0); 3 * mesh.triangles.len()];
        for (triangle, vertex) in uses() {
            let start = &mut starts[welded[vertex as usize] as usize];
            *start -= 1;
            sorted[*start as usize] = (triangle, vertex);
        }
        Self { starts, uses: sorted }
    }

    fn at(&self, welded: u32) -> &[(u32, u32)] {
        let uses =
            &self.uses[self.starts[welded as usize] as usize..self.starts[welded as usize + 1] as usize];
        if uses.len() > MAX_TRIANGLES_AT_A_VERTEX { &[] } else { uses }
    }
}
