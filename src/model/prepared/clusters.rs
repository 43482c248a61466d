//! A mesh as the GPU draws it: in clusters that are culled one by one, each at several levels of detail.

use std::ops::Range;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::mirrors::{self, MirrorFace};
use super::occluders::{self, Occluder};
use super::simplify::{self, MAX_LEVELS_OF_DETAIL};
use super::{Charts, VisibleSides, edges};
use crate::math::{Aabb, bounds_of};
use crate::model::{Material, Mesh};

/// A cluster is halved while it has more triangles than this.
const MAX_TRIANGLES: usize = 2048;
/// A cluster longer than `LONG_CLUSTER` metres is halved sooner, since more of it will be out of view.
const MAX_TRIANGLES_IF_LONG: usize = 192;
const LONG_CLUSTER: f32 = 3.0;

/// The vertices and triangles of all a mesh's clusters, at all their levels.
#[derive(Default)]
pub struct ClusteredMesh {
    pub vertices: Vec<ClusterVertex>,
    pub triangles: Vec<[u32; 3]>,
    pub clusters: Vec<Cluster>,
}

/// A vertex as it is drawn, by the indices of the mesh's own position and attributes. These differ in a coarse level.
#[derive(Clone, Copy)]
pub struct ClusterVertex {
    pub position: u32,
    pub attributes: u32,
    pub lightmap: LightmapCoordinate,
    /// See `edges.rs`.
    pub edge_flags: u8,
}

/// Where a vertex's light is. `shaders/surface.wgsl` reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct LightmapCoordinate {
    /// 0 for an uncharted vertex, and otherwise its chart counted from 1.
    chart: u32,
    /// The vertex's index among the uncharted ones, or else u and v in 16 bits each.
    index_or_uv: u32,
}

/// Neighbouring triangles of one mesh, which are culled together.
pub struct Cluster {
    pub bounds: Aabb,
    pub culls_backs: bool,
    /// Finest first.
    pub levels: ArrayVec<LevelOfDetail, MAX_LEVELS_OF_DETAIL>,
    /// What can hide other things, largest first.
    pub occluders: Vec<Occluder>,
    pub mirrors: Vec<MirrorFace>,
}

/// One version of a cluster.
pub struct LevelOfDetail {
    /// About how far its vertices have moved, in metres.
    pub error: f32,
    /// Among the [`ClusteredMesh`]'s.
    pub triangles: Range<u32>,
}

/// Splits a mesh at medians until its clusters are small enough. `welded` is [`Mesh::welded`].
pub fn make(
    mesh: &Mesh,
    material: &Material,
    scale: Vec3,
    welded: &[u32],
    sides: &[VisibleSides],
    charts: &Charts,
) -> ClusteredMesh {
    let simplified = simplify::levels(mesh, scale, welded);
    let edge_flags = edges::flags(mesh, material, scale, welded);
    let (mut clustered, mut known) = (ClusteredMesh::default(), FxHashMap::default());
    let mut order: Vec<usize> = (0..mesh.triangles.len()).collect();
    let culls_backs = |triangle: usize| sides[triangle] != VisibleSides::Both;
    order.sort_by_key(|&triangle| culls_backs(triangle));
    let mut pending: Vec<_> = order.chunk_by_mut(|&a, &b| culls_backs(a) == culls_backs(b)).collect();
    while let Some(members) = pending.pop() {
        let centroid = |triangle: usize| mesh.corners(triangle).into_iter().sum::<Vec3>() * scale / 3.0;
        let spread = bounds_of(members.iter().map(|&triangle| centroid(triangle))).extents();
        if members.len()
            > if spread.max_element() > LONG_CLUSTER { MAX_TRIANGLES_IF_LONG } else { MAX_TRIANGLES }
        {
            let (axis, half) = (spread.max_position(), members.len() / 2);
            members.select_nth_unstable_by(half, |&a, &b| centroid(a)[axis].total_cmp(&centroid(b)[axis]));
            pending.extend(<[_; 2]>::from(members.split_at_mut(half)));
            continue;
        }
        // The file's own order is kind to the vertex cache.
        members.sort_unstable();
        let (mut levels, mut bounds) = (ArrayVec::new(), Aabb::new_invalid());
        for level in &simplified {
            let start = clustered.triangles.len() as u32;
            for &triangle in members.iter().filter(|&&triangle| level.survives[triangle]) {
                let chart = charts.of(triangle);
                clustered.triangles.push([0, 1, 2].map(|corner| {
                    let (attributes, edge_flags) =
                        (mesh.triangles[triangle][corner], edge_flags[triangle][corner]);
                    let position = level.moved_to[attributes as usize];
                    bounds.take_point(mesh.positions[position as usize]);
                    *known
                        .entry((position, attributes, chart.map(|chart| chart as u32), edge_flags))
                        .or_insert_with(|| {
                            let lightmap = LightmapCoordinate::new(mesh, charts, chart, attributes);
                            clustered.vertices.push(ClusterVertex {
                                position,
                                attributes,
                                lightmap,
                                edge_flags,
                            });
                            clustered.vertices.len() as u32 - 1
                        })
                }));
            }
            levels.push(LevelOfDetail {
                error: level.error,
                triangles: start..clustered.triangles.len() as u32,
            });
        }
        let occluders =
            if material.is_opaque() { occluders::find(mesh, scale, charts, members) } else { Vec::new() };
        let mirrors =
            if material.is_mirror() { mirrors::find(mesh, scale, charts, members) } else { Vec::new() };
        clustered.clusters.push(Cluster {
            bounds,
            culls_backs: culls_backs(members[0]),
            levels,
            occluders,
            mirrors,
        });
    }
    clustered
}

impl LightmapCoordinate {
    fn new(mesh: &Mesh, charts: &Charts, chart: Option<usize>, vertex: u32) -> Self {
        let Some(chart) = chart else {
            return Self { chart: 0, index_or_uv: charts.uncharted_index(vertex) };
        };
        let uv = charts.all[chart].uv(mesh.positions[vertex as usize]).clamp(Vec2::ZERO, Vec2::ONE);
        let uv = (uv * f32::from(u16::MAX)).round().as_uvec2();
        Self { chart: chart as u32 + 1, index_or_uv: uv.x | uv.y << 16 }
    }
}
