//! Chooses the vertices at which a finely tessellated mesh is lit.
//!
//! Space is cut into small cells. In each, one vertex is sampled for each way that the surface faces there. The
//! other vertices blend the samples near them, so the cost follows a mesh's area and not its vertex count.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::model::Mesh;
use crate::model::prepared::PreparedMesh;

/// A cell's least size in metres. It grows by [`CELL_GROWTH`] at a time while a mesh would exceed [`MAX_SAMPLES`].
const MIN_CELL_SIZE: f32 = 0.1;
const MAX_CELL_SIZE: f32 = 1e4;
const CELL_GROWTH: f32 = 1.5;
const MAX_SAMPLES: usize = 60_000;
/// Squared distances between unit normals. Vertices of a cell that differ by more than the first, about 41°, are
/// each sampled. A vertex takes nothing from a sample that differs by the second, about 78°.
const DISTINCT_NORMALS: f32 = 0.5;
const UNRELATED_NORMALS: f32 = 1.6;
/// A vertex must be this many metres in front of another to be on a layer that covers it.
const MIN_LAYER_GAP: f32 = 0.004;
/// Added to a squared distance in cells, so that a sample on the vertex itself does not outweigh all others.
const SOFTENING: f32 = 0.15;
/// How many samples a vertex blends.
const BLENDED: usize = 4;

/// The points at which a mesh too fine for a lightmap is lit. All copies of the mesh share them.
pub struct VertexLightSamples {
    /// The size of a cell, in metres.
    pub cell_size: f32,
    /// The index of each sample's vertex among the mesh's uncharted ones.
    pub vertices: Vec<u32>,
    /// The samples that each uncharted vertex blends, the heaviest first.
    pub blends: Vec<[SampleWeight; BLENDED]>,
}

/// How much one sample counts at a vertex. An unused one has the weight 0.
#[derive(Clone, Copy, Default)]
pub struct SampleWeight {
    pub sample: u32,
    pub weight: f32,
}

impl VertexLightSamples {
    pub fn new(mesh: &Mesh, prepared: &PreparedMesh) -> Self {
        let (uncharted, scale) = (&prepared.charts.uncharted, prepared.scale);
        let in_mesh = |vertex: u32| uncharted[vertex as usize].vertex as usize;
        let position_of = |vertex| mesh.positions[in_mesh(vertex)] * scale;
        let normal_of = |vertex| (mesh.attributes[in_mesh(vertex)].unit_normal() / scale).normalize_or_zero();
        let all = 0..uncharted.len() as u32;

        let mut cell_size = MIN_CELL_SIZE / CELL_GROWTH;
        let (vertices, cells) = loop {
            cell_size *= CELL_GROWTH;
            let (mut vertices, mut cells) = (Vec::new(), FxHashMap::<IVec3, Vec<u32>>::default());
            // A vertex that joins a chart smoothly takes that chart's light.
            for vertex in all.clone().filter(|&vertex| uncharted[vertex as usize].chart.is_none()) {
                let samples = cells.entry((position_of(vertex) / cell_size).floor().as_ivec3()).or_default();
                let normal = normal_of(vertex);
                let is_alike = |&&sample: &&u32| {
                    normal_of(vertices[sample as usize]).distance_squared(normal) <= DISTINCT_NORMALS
                };
                if let Some(&sample) = samples.iter().find(is_alike) {
                    // The outer of two layers is the one that is seen, as in a pile of towels.
                    let chosen = &mut vertices[sample as usize];
                    let outwards = position_of(vertex) - position_of(*chosen);
                    if outwards.dot(normal).min(outwards.dot(normal_of(*chosen))) > MIN_LAYER_GAP {
                        *chosen = vertex;
                    }
                } else {
                    samples.push(vertices.len() as u32);
                    vertices.push(vertex);
                }
            }
            if vertices.len() <= MAX_SAMPLES || cell_size >= MAX_CELL_SIZE {
                break (vertices, cells);
            }
        };

        let blend = |vertex| {
            let (position, normal): (Vec3, Vec3) = (position_of(vertex), normal_of(vertex));
            let mut best = [SampleWeight::default(); BLENDED];
            let first_cell = (position / cell_size - 0.5).floor().as_ivec3();
            let eight_cells = (0..8).map(|i| first_cell.wrapping_add(IVec3::new(i & 1, i >> 1 & 1, i >> 2)));
            for &sample in eight_cells.filter_map(|cell| cells.get(&cell)).flatten() {
                let other = vertices[sample as usize];
                let agreement =
                    (1.0 - normal_of(other).distance_squared(normal) / UNRELATED_NORMALS).max(0.0);
                let distance_squared =
                    position_of(other).distance_squared(position) / (cell_size * cell_size);
                let weight = agreement.powi(3) / (SOFTENING + distance_squared).powi(2);
                if weight > best[BLENDED - 1].weight {
                    best[BLENDED - 1] = SampleWeight { sample, weight };
                    best.sort_by(|a, b| b.weight.total_cmp(&a.weight));
                }
            }
            best
        };
        Self { cell_size, blends: all.map(blend).collect(), vertices }
    }
}
