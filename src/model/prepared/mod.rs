//! What drawing and lighting need of a model's meshes. It is worked out once, off the frame's thread.

mod charts;
mod clusters;
mod coplanar;
mod edges;
mod mirrors;
mod occluders;
mod shells;
mod sides;
mod simplify;

use std::sync::Arc;

use glam::Vec3;
use rayon::prelude::*;

pub use self::charts::{Chart, Charts, Seam};
pub use self::clusters::{Cluster, ClusteredMesh, LightmapCoordinate};
pub use self::sides::VisibleSides;
pub use self::simplify::MAX_LEVELS_OF_DETAIL;
use super::{Material, Mesh, Model, PartId};
use crate::bvh::Bvh4;
use crate::math::{Aabb, transform_bounds};

/// Two faces of one plane may be this many metres apart.
const SAME_PLANE: f32 = 3e-4;

/// A model's meshes made ready to draw and light, and a BVH of where they are placed.
pub struct PreparedModel {
    /// The prepared form of each mesh.
    pub meshes: Vec<Arc<PreparedMesh>>,
    /// Sorted so that neighbours share as much of the GPU's state as they can.
    pub cluster_instances: Vec<ClusterInstance>,
    /// Each leaf is one of `cluster_instances`, as authored.
    pub bvh: Bvh4,
    pub shells: shells::Shells,
}

/// One mesh made ready. It is empty if no part places the mesh.
#[derive(Default)]
pub struct PreparedMesh {
    /// The largest scale at which it is placed, along each of its axes.
    pub scale: Vec3,
    /// The visible sides of each of the mesh's triangles.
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
    /// The cluster's mesh is closed and opaque, so its fronts alone cast its whole shadow.
    pub is_closed: bool,
    /// The part's transform turns its triangles' winding round.
    pub is_mirrored: bool,
    /// Where it shares a plane with another, the higher layer is seen.
    pub layer: u8,
}

impl PreparedMesh {
    fn new(mesh: &Mesh, material: &Material, scale: Vec3, sides: Vec<VisibleSides>) -> Self {
        if scale == Vec3::ZERO {
            return Self::default();
        }
        let welded = mesh.welded();
        let charts = charts::find(mesh, material, scale, &welded, &sides);
        let clustered = clusters::make(mesh, material, scale, &welded, &sides, &charts);
        Self { scale, sides, charts, clustered }
    }
}

impl PreparedModel {
    /// The first of the model's meshes may be `known` already, and are then shared.
    pub fn new(model: &Model, known: &[Arc<PreparedMesh>]) -> Self {
        /// A part that is squashed flat still has this share of its length as its thickness, so it can be divided by.
        const MIN_SCALE_RATIO: f32 = 1e-6;
        // Here, so that no frame waits for them.
        model
            .materials
            .iter()
            .filter_map(|material| material.pattern)
            .for_each(|pattern| _ = pattern.image());
        let (mut scales, mut materials) = (vec![Vec3::ZERO; model.meshes.len()], vec![0; model.meshes.len()]);
        for part in &model.parts {
            materials[part.mesh] = part.material;
            let lengths = Vec3::from([0, 1, 2].map(|axis| part.transform.matrix3.col(axis).length()));
            scales[part.mesh] =
                scales[part.mesh].max(lengths.max(Vec3::splat(MIN_SCALE_RATIO * lengths.max_element())));
        }
        let mut meshes = known.to_vec();
        if known.len() < model.meshes.len() {
            let unknown =
                sides::find(model, &materials, known.len()).into_par_iter().enumerate().skip(known.len());
            meshes.par_extend(unknown.map(|(i, sides)| {
                Arc::new(PreparedMesh::new(
                    &model.meshes[i],
                    &model.materials[materials[i]],
                    scales[i],
                    sides,
                ))
            }));
        }

        let is_closed = Vec::from_iter(
            model.meshes.iter().map(|mesh| mesh.islands.iter().all(|island| island.thickness.is_some())),
        );
        let mut instances = Vec::new();
        for (i, part) in model.parts.iter().enumerate() {
            instances.extend(meshes[part.mesh].clustered.clusters.iter().enumerate().map(
                |(cluster, found)| ClusterInstance {
                    part: i,
                    mesh: part.mesh,
                    cluster,
                    material: part.material,
                    culls_backs: found.culls_backs,
                    is_closed: is_closed[part.mesh] && model.materials[part.material].is_opaque(),
                    is_mirrored: part.transform.matrix3.determinant() < 0.0,
                    layer: 0,
                },
            ));
        }
        instances.sort_by_cached_key(|instance| {
            let material = &model.materials[instance.material];
            let state = (
                material.is_alpha_tested(),
                instance.culls_backs,
                instance.is_mirrored,
                material.slots_used(),
            );
            (state, instance.material, instance.is_closed, instance.mesh, instance.cluster)
        });
        let bounds = |instance: &ClusterInstance| {
            let cluster = &meshes[instance.mesh].clustered.clusters[instance.cluster];
            transform_bounds(&cluster.bounds, &model.parts[instance.part].transform)
        };
        let boxes: Vec<Aabb> = instances.iter().map(bounds).collect();
        let bvh = Bvh4::new(&boxes, 1, |leaf| leaf[0] as usize);
        let layers = coplanar::layers(model, &meshes, &instances, &boxes, &bvh);
        instances.iter_mut().zip(layers).for_each(|(instance, layer)| instance.layer = layer);
        Self {
            shells: shells::find(model, &meshes, &instances, &bvh),
            bvh,
            meshes,
            cluster_instances: instances,
        }
    }

    pub fn cluster(&self, instance: &ClusterInstance) -> &Cluster {
        &self.meshes[instance.mesh].clustered.clusters[instance.cluster]
    }
}
