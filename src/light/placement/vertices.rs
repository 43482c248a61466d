//! Places samples on the chosen vertices of a part's uncharted triangles.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::{Affine3A, Vec3};

use crate::light::lit_scene::LitScene;
use crate::light::samples::{SampleGroup, SamplePoint, SampledSurface, SurfaceTexels, TexelMapping};
use crate::light::vertex_samples::VertexLightSamples;
use crate::math::normal_matrix;
use crate::model::PartId;
use crate::model::prepared::VisibleSides;

/// A group has the samples that face one way within a cube this many cells across.
const CELLS_ACROSS_GROUP: f32 = 5.0;
/// A vertex's own normal is used if its cosine with the triangle's is above this.
const MIN_NORMAL_AGREEMENT: f32 = 0.8;
/// A vertex may touch something, so its sample lies this share of the way to the triangle's centroid.
const INSET: f32 = 0.3;
/// The corners of a spray of leaves are empty, and stick out into the light.
const LEAF_INSET: f32 = 0.9;
/// Tried in turn where that is covered, on a part that will never move out of its cover.
const DEEPER_INSETS: &[f32] = &[1.0, 1.4];

/// A surface for each visible side of a part's uncharted triangles.
pub fn surfaces(lit: &LitScene, id: PartId, chosen: &Arc<VertexLightSamples>) -> ArrayVec<SampledSurface, 2> {
    let (scene, atlas_chart) = (&lit.traced.scene, lit.traced.atlas.chart(id, None));
    let (part, mesh, prepared) = (scene.part(id), scene.mesh_of(id), scene.prepared_mesh_of(id));
    let normal_matrix = normal_matrix(&part.transform);
    let side = |is_back: bool| {
        let samples = chosen.vertices.iter().enumerate().filter_map(|(index, &vertex)| {
            let uncharted = &prepared.charts.uncharted[vertex as usize];
            let (vertex, triangle) = (uncharted.vertex as usize, uncharted.triangle as usize);
            if is_back && prepared.sides[triangle] != VisibleSides::Both {
                return None;
            }
            let [a, b, c] = mesh.corners(triangle);
            let flat = (normal_matrix * (b - a).cross(c - a)).normalize_or(Vec3::Y);
            let smooth = (normal_matrix * mesh.attributes[vertex].unit_normal()).normalize_or(flat);
            let is_leaf = scene.material_of(id).is_alpha_tested();
            let front = match () {
                // A spray's two faces may share their vertices. It is mostly seen from outside its crown, and from below.
                _ if is_leaf && prepared.sides[triangle] != VisibleSides::Both => {
                    flat * flat.dot(smooth - Vec3::Y * 0.7).signum()
                }
                _ if smooth.dot(flat) > MIN_NORMAL_AGREEMENT => smooth,
                _ => flat,
            };
            let normal = if is_back { -front } else { front };
            let sample_at = |inset: f32| {
                let point = mesh.positions[vertex].lerp((a + b + c) / 3.0, inset);
                let mut sample = SamplePoint::new(part.transform.transform_point3(point), normal, index);
                sample.is_covered = sample.is_under_cover(lit, id, &Affine3A::IDENTITY, 0);
                sample
            };
            let mut sample = sample_at(if is_leaf { LEAF_INSET } else { INSET });
            if sample.is_covered && part.owner.is_none() {
                sample = DEEPER_INSETS
                    .iter()
                    .copied()
                    .map(sample_at)
                    .find(|deeper| !deeper.is_covered)
                    .unwrap_or(sample);
            }
            let cube = (sample.position / (chosen.cell_size * CELLS_ACROSS_GROUP)).floor().as_ivec3();
            let axis = normal.abs().max_position();
            Some(((cube.to_array(), axis, normal[axis] > 0.0), sample))
        });
        let mapping = TexelMapping::Vertices { samples: chosen.clone(), is_back };
        let texels = SurfaceTexels { first: atlas_chart.first_texel(is_back), mapping };
        SampledSurface::new(scene, id, texels, SampleGroup::by_key(samples.collect()))
    };
    [false, true].into_iter().filter(|&is_back| !is_back || atlas_chart.has_back()).map(side).collect()
}
