//! Divides a mesh into charts, which are flat enough to carry a grid of light, and loose triangles,
//! which are too small for one and carry light on their vertices.

use glam::{Vec2, Vec3, vec2};

use super::VisibleSides;
use crate::model::{Material, Mesh};

/// All in metres.
const SMALLEST: f32 = 0.3;
/// Of a material with holes, which is mostly leaves.
const SMALLEST_CUT_OUT: f32 = 1.5;
/// A curved chart is made of triangles at least this long, so that fine wrinkles keep their shading.
const SHORTEST_FACET: f32 = 0.15;
/// Before and after. They keep a grid's points off the round numbers at which walls stand.
const MARGINS: [f32; 2] = [0.00131, 0.00029];
const FLAT_WITHIN: f32 = 0.003;
/// Keeps a spiral ramp from lying over itself.
const CURVED_WITHIN: f32 = 1.0;
/// The cosines of how far a triangle may face from its chart.
const FLAT: f32 = 0.999;
const CURVED: f32 = 0.8;
/// The hub of a larger fan is passed over, which keeps the search linear.
const MOST_AT_A_VERTEX: usize = 256;
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Charts {
    pub all: Vec<Chart>,
    pub uncharted: Vec<UnchartedVertex>,
    of_triangle: Vec<u32>,
    loose_of_vertex: Vec<u32>,
}

/// A rectangle in the mesh's own space.
pub struct Chart {
    pub corner: Vec3,
    pub edges: [Vec3; 2],
    rows: [Vec3; 2],
    pub triangles: Vec<u32>,
}

/// A vertex of a loose triangle.
pub struct UnchartedVertex {
    pub vertex: u32,
    /// The largest that it belongs to.
    pub triangle: u32,
    /// A chart that runs smoothly into it, and whose light it takes.
    pub chart: Option<u32>,
}

impl Chart {
    /// From 0 to 1 along each edge.
    pub fn uv(&self, point: Vec3) -> Vec2 {
        let point = point - self.corner;
        vec2(self.rows[0].dot(point), self.rows[1].dot(point))
    }
}

impl Charts {
    pub fn of(&self, triangle: usize) -> Option<usize> {
        Some(self.of_triangle[triangle] as usize).filter(|&chart| chart != NONE as usize)
    }

    /// Its place in `loose`, for a vertex of a loose triangle.
    pub fn uncharted_index(&self, vertex: u32) -> u32 {
        self.loose_of_vertex[vertex as usize]
    }
}

struct Facet {
    normal: Vec3,
    area: f32,
    length: f32,
}

pub fn find(mesh: &Mesh, material: &Material, scale: Vec3, welded: &[u32], sides: &[VisibleSides]) -> Charts {
    let corners = |triangle: u32| mesh.corners(triangle as usize).map(|corner| corner * scale);
    let facet = |triangle| {
        let [a, b, c] = corners(triangle);
        let (normal, area) = (b - a).cross(c - a).normalize_and_length();
        Facet { normal, area, length: a.distance(b).max(b.distance(c)).max(c.distance(a)) }
    };
    let mut seeds: Vec<u32> = (0..mesh.triangles.len() as u32).collect();
    let facets: Vec<_> = seeds.iter().copied().map(facet).collect();
    seeds.sort_by(|&a, &b| facets[b as usize].area.total_cmp(&facets[a as usize].area));
    let smallest = if material.is_alpha_tested() { SMALLEST_CUT_OUT } else { SMALLEST };
    let around = Around::new(mesh, welded);
    let agree = |a: u32, b: u32| {
        a == b
            || mesh.attributes[a as usize].unit_normal().dot(mesh.attributes[b as usize].unit_normal()) > 0.99
    };

    let (mut all, mut of_triangle) = (Vec::new(), vec![NONE; facets.len()]);
    let mut is_taken: Vec<_> = facets.iter().map(|facet| facet.area == 0.0).collect();
    let (mut visited_by, mut members) = (vec![NONE; welded.len()], Vec::new());
    for &seed in &seeds {
        if std::mem::replace(&mut is_taken[seed as usize], true) {
            continue;
        }
        let (first, anchor) = (&facets[seed as usize], corners(seed)[0]);
        members.clear();
        members.push(seed);
        for next in 0.. {
            let Some(&member) = members.get(next) else { break };
            for vertex in mesh.triangles[member as usize] {
                if std::mem::replace(&mut visited_by[vertex as usize], seed) == seed {
                    continue;
                }
                for &(other, its_vertex) in around.at(welded[vertex as usize]) {
                    let facing = facets[other as usize].normal.dot(first.normal);
                    if is_taken[other as usize]
                        || facing < CURVED
                        || sides[other as usize] != sides[seed as usize]
                    {
                        continue;
                    }
                    let off = corners(other).map(|corner| (corner - anchor).dot(first.normal).abs());
                    let off = off.into_iter().fold(0.0, f32::max);
                    let is_long = facets[other as usize].length.min(first.length) >= SHORTEST_FACET;
                    let curves_on = is_long && off < CURVED_WITHIN && agree(vertex, its_vertex);
                    if curves_on || (facing > FLAT && off < FLAT_WITHIN) {
                        is_taken[other as usize] = true;
                        members.push(other);
                    }
                }
            }
        }
        if let Some(chart) = fit(&members, corners, first.normal, scale, smallest) {
            members.iter().for_each(|&member| of_triangle[member as usize] = all.len() as u32);
            all.push(chart);
        }
    }

    let (mut loose, mut loose_of_vertex) = (Vec::new(), vec![NONE; welded.len()]);
    for triangle in seeds.into_iter().filter(|&triangle| of_triangle[triangle as usize] == NONE) {
        for vertex in mesh.triangles[triangle as usize] {
            if loose_of_vertex[vertex as usize] == NONE {
                loose_of_vertex[vertex as usize] = loose.len() as u32;
                let smooth = around.at(welded[vertex as usize]).iter().filter(|&&(other, its_vertex)| {
                    agree(vertex, its_vertex) && sides[other as usize] == sides[triangle as usize]
                });
                let chart =
                    smooth.map(|&(other, _)| of_triangle[other as usize]).find(|&chart| chart != NONE);
                loose.push(UnchartedVertex { vertex, triangle, chart });
            }
        }
    }
    Charts { all, uncharted: loose, of_triangle, loose_of_vertex }
}

/// The smallest rectangle that lies along an edge of the first few triangles, if it is large enough.
fn fit(
    members: &[u32],
    corners: impl Fn(u32) -> [Vec3; 3],
    normal: Vec3,
    scale: Vec3,
    smallest: f32,
) -> Option<Chart> {
    let anchor = corners(members[0])[0];
    let points = || members.iter().flat_map(|&member| corners(member)).map(|point| point - anchor);
    if points().all(|point| point.length() < smallest / 2.0) {
        return None;
    }
    let edges =
        members.iter().take(3).map(|&member| corners(member)).flat_map(|[a, b, c]| [b - a, c - b, a - c]);
    let along = |u: Vec3| {
        let axes = [u, normal.cross(u)];
        let flat = points().map(|point| Vec2::from(axes.map(|axis| axis.dot(point))));
        let (low, high) = flat.fold((Vec2::MAX, Vec2::MIN), |(low, high), p| (low.min(p), high.max(p)));
        (axes, low - MARGINS[0], high - low + MARGINS[0] + MARGINS[1])
    };
    let fits = edges.filter_map(|edge| edge.reject_from_normalized(normal).try_normalize()).map(along);
    let (axes, low, size) = fits.min_by(|a, b| a.2.element_product().total_cmp(&b.2.element_product()))?;
    (size.max_element() >= smallest).then(|| Chart {
        corner: (anchor + axes[0] * low.x + axes[1] * low.y) / scale,
        edges: [0, 1].map(|i| axes[i] * size[i] / scale),
        rows: [0, 1].map(|i| axes[i] * scale / size[i]),
        triangles: members.to_vec(),
    })
}

/// The triangles that meet at each welded vertex, each with its own vertex there.
struct Around {
    starts: Vec<u32>,
    uses: Vec<(u32, u32)>,
}

impl Around {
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
        if uses.len() > MOST_AT_A_VERTEX { &[] } else { uses }
    }
}
