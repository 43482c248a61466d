//! Puts faces that lie in one plane in an order, so that they never flicker, or differ between the eyes.
//!
//! The smaller face goes on top: it is the finish on a slab, or the panel in a wall.

use arrayvec::ArrayVec;
use glam::Vec3;
use rayon::prelude::*;

use super::{Cluster, ClusterInstance, PreparedMesh, SAME_PLANE};
use crate::bvh::Bvh4;
use crate::math::{Aabb, BoundingVolume, bounds_of, edges};
use crate::model::Model;

/// Two faces of one plane must overlap by this many metres.
const MIN_OVERLAP: f32 = 0.002;
/// The cosine of the angle within which two faces are parallel.
const PARALLEL: f32 = 0.9999;
/// The highest layer.
const MAX_LAYER: u8 = 4;
/// A cluster with more triangles than this is judged by its large faces alone.
const MAX_SMALL_CLUSTER: usize = 16;
/// These limits bound the work in a heap of things: the neighbours tried for each cluster, and the faces of each pair.
const MAX_NEIGHBOURS: usize = 256;
const MAX_FACES: usize = 64;

/// A convex piece of a flat face, where it is placed.
struct Facet {
    /// A triangle has its last corner twice.
    corners: [Vec3; 4],
    normal: Vec3,
    /// The area of the whole face.
    area: f32,
}

/// Each cluster instance's layer. It is 0 unless it lies on another, of another material.
pub fn layers(
    model: &Model,
    meshes: &[std::sync::Arc<PreparedMesh>],
    instances: &[ClusterInstance],
    boxes: &[Aabb],
    bvh: &Bvh4,
) -> Vec<u8> {
    let facets = |of: usize, near: usize| {
        let instance = &instances[of];
        facets_in(model, &meshes[instance.mesh], instance, &boxes[near].loosened(SAME_PLANE))
    };
    let clashes = (0..instances.len()).into_par_iter().flat_map_iter(|a| {
        let neighbours = bvh.touching(boxes[a].loosened(SAME_PLANE)).take(MAX_NEIGHBOURS);
        neighbours.filter(move |&b| b > a && instances[a].material != instances[b].material).filter_map(
            move |b| {
                // Boxes that only meet along an edge or at a corner can share no area.
                let shared = boxes[a].maxs.min(boxes[b].maxs) - boxes[a].mins.max(boxes[b].mins);
                let own = (shared.cmpgt(Vec3::splat(MIN_OVERLAP)).bitmask().count_ones() >= 2)
                    .then(|| facets(a, b))?;
                let others = (!own.is_empty()).then(|| facets(b, a))?;
                let is_two_sided = !(instances[a].culls_backs && instances[b].culls_backs);
                own.iter().find_map(|own| {
                    let other = others.iter().find(|other| own.overlaps(other, is_two_sided))?;
                    Some([(a, own.area, b), (b, other.area, a)])
                })
            },
        )
    });
    let mut clashes: Vec<_> = clashes.flatten_iter().collect();
    clashes.sort_by_key(|&(own, ..)| own);

    let mut largest_first: Vec<_> = clashes
        .chunk_by(|a, b| a.0 == b.0)
        .map(|own| (own.iter().map(|&(_, area, _)| area).sum::<f32>() / own.len() as f32, own))
        .collect();
    largest_first.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut layers = vec![None; instances.len()];
    for (_, own) in largest_first {
        let beneath = own.iter().filter_map(|&(.., other)| layers[other]);
        let above_all = beneath.clone().max().map_or(0, |highest: u8| highest + 1);
        let mut any_free = (0..=MAX_LAYER).rev().filter(|&layer| beneath.clone().all(|taken| taken != layer));
        layers[own[0].0] = Some(above_all).filter(|&layer| layer <= MAX_LAYER).or_else(|| any_free.next());
    }
    layers.into_iter().map(Option::unwrap_or_default).collect()
}

/// Gives the facets of a cluster instance that touch a box.
fn facets_in(
    model: &Model,
    prepared: &PreparedMesh,
    instance: &ClusterInstance,
    near: &Aabb,
) -> ArrayVec<Facet, MAX_FACES> {
    let (clustered, transform) = (&prepared.clustered, &model.parts[instance.part].transform);
    let Cluster { levels, occluders, bounds, .. } = &clustered.clusters[instance.cluster];
    let finest = &clustered.triangles[levels[0].triangles.start as usize..levels[0].triangles.end as usize];
    let position = |vertex: u32| {
        model.meshes[instance.mesh].positions[clustered.vertices[vertex as usize].position as usize]
    };
    let own_area = || Aabb::new(bounds.mins * prepared.scale, bounds.maxs * prepared.scale).half_area();
    let small = finest.iter().filter(|_| occluders.is_empty() && finest.len() <= MAX_SMALL_CLUSTER);
    let small = small.map(|&[a, b, c]| ([a, b, c, c].map(position), own_area()));
    let large = occluders.iter().flat_map(|face| face.quads.iter().map(|&quad| (quad, face.area)));
    let placed = small.chain(large).filter_map(|(corners, area)| {
        let corners @ [a, b, c, d] = corners.map(|corner| transform.transform_point3(corner));
        let normal = bounds_of(corners).intersects(near).then(|| (c - a).cross(d - b))?.try_normalize()?;
        Some(Facet { corners, normal: if instance.is_mirrored { -normal } else { normal }, area })
    });
    placed.take(MAX_FACES).collect()
}

impl Facet {
    /// Applies the separating axis test, within the two facets' plane.
    fn overlaps(&self, other: &Self, is_two_sided: bool) -> bool {
        let facing = self.normal.dot(other.normal);
        let (large, small) = if self.area > other.area { (self, other) } else { (other, self) };
        let is_apart = |axis: Vec3| {
            let [(a_min, a_max), (b_min, b_max)] = [self, other].map(|facet| {
                let along = facet.corners.map(|corner| (corner - self.corners[0]).dot(axis));
                (along.into_iter().fold(f32::MAX, f32::min), along.into_iter().fold(f32::MIN, f32::max))
            });
            a_max.min(b_max) - a_min.max(b_min) < MIN_OVERLAP
        };
        let axes = edges(&self.corners)
            .chain(edges(&other.corners))
            .filter_map(|(a, b)| self.normal.cross(b - a).try_normalize());
        (if is_two_sided { facing.abs() } else { facing }) > PARALLEL
            && small
                .corners
                .iter()
                .all(|corner| (corner - large.corners[0]).dot(large.normal).abs() < SAME_PLANE)
            && !{ axes }.any(is_apart)
    }
}
