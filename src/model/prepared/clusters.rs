//! A mesh as the GPU draws it: in clusters that are culled one by one, each at several levels of detail.

use std::ops::Range;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::simplify::{self, MOST_LEVELS};
use super::{Charts, Occluder, VisibleSides, occluders};
use crate::math::{Aabb, bounds_of};
use crate::model::{Material, Mesh};

/// A cluster is halved while it has more than `MOST_TRIANGLES`, or more than `FEWEST_TRIANGLES` and is
/// longer than `LONGEST` metres.
const MOST_TRIANGLES: usize = 2048;
const FEWEST_TRIANGLES: usize = 192;
const LONGEST: f32 = 3.0;

#[derive(Default)]
pub struct ClusteredMesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    pub clusters: Vec<Cluster>,
}

/// The mesh's vertices that it takes its position and its surface from. They differ in a coarse level.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: u32,
    pub attributes: u32,
    pub light: LightmapCoordinate,
}

/// Where a vertex's light is. See `shaders/lightmap.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightmapCoordinate {
    /// 0 for a loose vertex, and otherwise its chart counted from 1.
    sheet: u32,
    /// Its number among the loose ones, or else u and v in 16 bits each.
    place: u32,
}

pub struct Cluster {
    pub bounds: Aabb,
    pub culls_backs: bool,
    /// Finest first: the error in metres, and the triangles.
    pub levels: ArrayVec<(f32, Range<u32>), MOST_LEVELS>,
    /// What can hide other things, largest first.
    pub occluders: Vec<Occluder>,
}

pub fn make(
    mesh: &Mesh,
    material: &Material,
    scale: Vec3,
    welded: &[u32],
    sides: &[VisibleSides],
    charts: &Charts,
) -> ClusteredMesh {
    let levels = simplify::levels(mesh, scale, welded);
    let (mut drawn, mut known) = (ClusteredMesh::default(), FxHashMap::default());
    let mut order: Vec<usize> = (0..mesh.triangles.len()).collect();
    let culls_backs = |triangle: usize| sides[triangle] != VisibleSides::Both;
    order.sort_by_key(|&triangle| culls_backs(triangle));
    let mut waiting: Vec<_> = order.chunk_by_mut(|&a, &b| culls_backs(a) == culls_backs(b)).collect();
    while let Some(members) = waiting.pop() {
        let middle = |triangle: usize| mesh.corners(triangle).into_iter().sum::<Vec3>() * scale / 3.0;
        let spread = bounds_of(members.iter().map(|&triangle| middle(triangle))).extents();
        if members.len() > if spread.max_element() > LONGEST { FEWEST_TRIANGLES } else { MOST_TRIANGLES } {
            let (axis, half) = (spread.max_position(), members.len() / 2);
            members.select_nth_unstable_by(half, |&a, &b| middle(a)[axis].total_cmp(&middle(b)[axis]));
            waiting.extend(<[_; 2]>::from(members.split_at_mut(half)));
            continue;
        }
        // The file's own order is kind to the vertex cache.
        members.sort_unstable();
        let (mut ranges, mut bounds) = (ArrayVec::new(), Aabb::new_invalid());
        for level in &levels {
            let start = drawn.triangles.len() as u32;
            for &triangle in members.iter().filter(|&&triangle| level.is_kept[triangle]) {
                let chart = charts.of(triangle);
                drawn.triangles.push(mesh.triangles[triangle].map(|surface| {
                    let position = level.moved_to[surface as usize];
                    bounds.take_point(mesh.positions[position as usize]);
                    *known.entry((position, surface, chart.map(|chart| chart as u32))).or_insert_with(|| {
                        let light = LightmapCoordinate::new(mesh, charts, chart, surface);
                        drawn.vertices.push(Vertex { position, attributes: surface, light });
                        drawn.vertices.len() as u32 - 1
                    })
                }));
            }
            ranges.push((level.error, start..drawn.triangles.len() as u32));
        }
        let faces =
            if material.is_opaque() { occluders::find(mesh, scale, charts, members) } else { Vec::new() };
        drawn.clusters.push(Cluster {
            bounds,
            culls_backs: culls_backs(members[0]),
            levels: ranges,
            occluders: faces,
        });
    }
    drawn
}

impl LightmapCoordinate {
    fn new(mesh: &Mesh, charts: &Charts, chart: Option<usize>, vertex: u32) -> Self {
        let Some(chart) = chart else { return Self { sheet: 0, place: charts.uncharted_index(vertex) } };
        let uv = charts.all[chart].uv(mesh.positions[vertex as usize]).clamp(Vec2::ZERO, Vec2::ONE);
        let uv = (uv * f32::from(u16::MAX)).round().as_uvec2();
        Self { sheet: chart as u32 + 1, place: uv.x | uv.y << 16 }
    }
}
