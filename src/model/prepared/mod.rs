//! What drawing and lighting need of a scene's meshes. It is worked out once, off the frame's thread.

mod charts;
mod clusters;
mod occluders;
mod shells;
mod sides;
mod simplify;

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

pub use self::charts::{Chart, Charts};
pub use self::clusters::{Cluster, ClusteredMesh, LightmapCoordinate};
pub use self::occluders::Occluder;
pub use self::sides::VisibleSides;
use super::{Model, PartId};
use crate::bvh::Bvh4;
use crate::math::{Aabb, transform_bounds};

pub struct PreparedModel {
    /// One for each mesh.
    pub meshes: Vec<Arc<PreparedMesh>>,
    /// Sorted so that neighbours share as much of the GPU's state as they can.
    pub cluster_instances: Vec<ClusterInstance>,
    /// Each leaf is one item, as authored.
    pub bvh: Bvh4,
    pub shells: shells::Shells,
}

#[derive(Default)]
pub struct PreparedMesh {
    /// The largest at which it is placed, along each of its axes.
    pub scale: Vec3,
    /// One for each of the mesh's triangles.
    pub sides: Vec<VisibleSides>,
    pub charts: Charts,
    pub clustered: ClusteredMesh,
}

/// One cluster of one part: what is culled as a whole.
#[derive(Clone, Copy)]
pub struct ClusterInstance {
    pub part: PartId,
    pub mesh: usize,
    pub cluster: usize,
    pub material: usize,
    pub culls_backs: bool,
    pub mirrored: bool,
}

impl PreparedModel {
    /// The shapes of the first meshes may be `known` already.
    pub fn new(scene: &Model, known: &[Arc<PreparedMesh>]) -> Self {
        let (mut scales, mut materials) = (vec![Vec3::ZERO; scene.meshes.len()], vec![0; scene.meshes.len()]);
        for part in &scene.parts {
            materials[part.mesh] = part.material;
            let lengths = Vec3::from([0, 1, 2].map(|axis| part.transform.matrix3.col(axis).length()));
            scales[part.mesh] = scales[part.mesh].max(lengths.max(Vec3::splat(1e-6 * lengths.max_element())));
        }
        let shape =
            |(((mesh, scale), material), sides): (((&Arc<super::Mesh>, Vec3), usize), Vec<VisibleSides>)| {
                if scale == Vec3::ZERO {
                    return PreparedMesh::default();
                }
                let (material, welded) = (&scene.materials[material], mesh.welded());
                let charts = charts::find(mesh, material, scale, &welded, &sides);
                let drawn = clusters::make(mesh, material, scale, &welded, &sides, &charts);
                PreparedMesh { scale, sides, charts, clustered: drawn }
            };
        let mut shapes = known.to_vec();
        if known.len() < scene.meshes.len() {
            let all = scene
                .meshes
                .par_iter()
                .zip(scales)
                .zip(materials.clone())
                .zip(sides::find(scene, &materials));
            shapes.par_extend(all.skip(known.len()).map(shape).map(Arc::new));
        }

        let mut items = Vec::new();
        for (i, part) in scene.parts.iter().enumerate() {
            items.extend(shapes[part.mesh].clustered.clusters.iter().enumerate().map(|(cluster, found)| {
                ClusterInstance {
                    part: i,
                    mesh: part.mesh,
                    cluster,
                    material: part.material,
                    culls_backs: found.culls_backs,
                    mirrored: part.transform.matrix3.determinant() < 0.0,
                }
            }));
        }
        items.sort_by_cached_key(|item| {
            let material = &scene.materials[item.material];
            let state = (material.is_alpha_tested(), item.culls_backs, item.mirrored, material.slots_used());
            (state, item.material, item.mesh, item.cluster)
        });
        let bounds = |item: &ClusterInstance| {
            let cluster = &shapes[item.mesh].clustered.clusters[item.cluster];
            transform_bounds(&cluster.bounds, &scene.parts[item.part].transform)
        };
        let boxes: Vec<Aabb> = items.iter().map(bounds).collect();
        let tree = Bvh4::new(&boxes, 1, |leaf| leaf[0] as usize);
        Self {
            shells: shells::find(scene, &shapes, &items, &tree),
            bvh: tree,
            meshes: shapes,
            cluster_instances: items,
        }
    }

    pub fn cluster(&self, item: &ClusterInstance) -> &Cluster {
        &self.meshes[item.mesh].clustered.clusters[item.cluster]
    }
}
