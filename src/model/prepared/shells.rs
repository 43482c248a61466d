//! Shells: what shows of a building from far away.
//!
//! A building's clusters are drawn into voxels, air is let in from outside, and those that the air does not reach are
//! left out.

use std::sync::Arc;

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{ClusterInstance, PreparedMesh};
use crate::bvh::{Branch, Bvh4};
use crate::math::{Aabb, transform_bounds};
use crate::model::Model;

/// A shell is made of each largest branch of the BVH that is no longer than this many metres.
const MAX_SHELL_LENGTH: f32 = 36.0;
const VOXEL_METRES: f32 = 0.3;
/// Voxels of air that lie all round a branch.
const BORDER_VOXELS: i32 = 2;
/// The distance between the points at which a triangle is sampled, so that they miss no voxel.
const SAMPLE_SPACING: f32 = 0.6 * VOXEL_METRES;
/// A model with fewer cluster instances is drawn as it is from any distance, and so is a branch with fewer.
const MIN_INSTANCES_IN_MODEL: usize = 3000;
const MIN_INSTANCES_IN_SHELL: usize = 24;
/// A cluster shows if this share of it is in the air, or this many square metres are.
const EXPOSED_SHARE: f32 = 0.2;
const EXPOSED_AREA: f32 = 1.5;

/// Each shell's members, largest first, by the BVH node that it stands for.
pub type Shells = FxHashMap<usize, Vec<ShellMember>>;

/// A cluster instance that shows from outside.
pub struct ShellMember {
    pub cluster_instance: u32,
    /// The cluster instance's mesh and cluster. Looking them up there would miss the cache, thousands of times a frame.
    pub mesh: u32,
    pub cluster: u32,
    /// The diagonal of its box, in metres.
    pub size: f32,
}

/// What fills one cell of the grid. All is enclosed until the air reaches it.
#[derive(Clone, Copy, PartialEq)]
enum Voxel {
    Enclosed,
    Solid,
    Air,
}

pub fn find(
    model: &Model,
    meshes: &[Arc<PreparedMesh>],
    instances: &[ClusterInstance],
    bvh: &Bvh4,
) -> Shells {
    let (mut branches, mut pending) =
        (Vec::new(), Vec::from_iter((instances.len() >= MIN_INSTANCES_IN_MODEL).then_some(0)));
    while let Some(node) = pending.pop().map(|node: usize| &bvh.nodes[node]) {
        for lane in node.lanes() {
            match node.children[lane].branch() {
                Branch::Node(child) if node.bounds(lane).extents().max_element() > MAX_SHELL_LENGTH => {
                    pending.push(child)
                }
                Branch::Node(child) => branches.push((child, node.bounds(lane))),
                Branch::Leaf(_) => {}
            }
        }
    }
    let shell = |(node, bounds): (usize, Aabb)| {
        let members = bvh.leaves_under(node);
        (members.len() >= MIN_INSTANCES_IN_SHELL)
            .then(|| (node, exposed(model, meshes, instances, &members, &bounds)))
    };
    branches.into_par_iter().filter_map(shell).collect()
}

/// Finds those of a branch's `members` that a flood fill from outside its `bounds` touches.
fn exposed(
    model: &Model,
    meshes: &[Arc<PreparedMesh>],
    instances: &[ClusterInstance],
    members: &[usize],
    bounds: &Aabb,
) -> Vec<ShellMember> {
    let size = (bounds.extents() / VOXEL_METRES).as_ivec3() + 1 + 2 * BORDER_VOXELS;
    let steps = IVec3::new(1, size.x, size.x * size.y);
    let voxel_at = |point: Vec3| {
        (((point - bounds.mins) / VOXEL_METRES).as_ivec3() + BORDER_VOXELS)
            .clamp(IVec3::ONE, size - 2)
            .dot(steps) as usize
    };
    let neighbours = |voxel: usize| {
        steps
            .to_array()
            .into_iter()
            .flat_map(move |step| [voxel.wrapping_sub(step as usize), voxel + step as usize])
    };
    let mut voxels = vec![Voxel::Enclosed; size.element_product() as usize];
    for &member in members {
        each_sample(model, meshes, &instances[member], |point, _| voxels[voxel_at(point)] = Voxel::Solid);
    }
    let mut reached = vec![0];
    while let Some(voxel) = reached.pop() {
        for next in neighbours(voxel) {
            if voxels.get(next) == Some(&Voxel::Enclosed) {
                voxels[next] = Voxel::Air;
                reached.push(next);
            }
        }
    }
    let shown = members.iter().filter_map(|&member| {
        let (instance, mut open, mut all) = (&instances[member], 0.0, 0.0);
        each_sample(model, meshes, instance, |point, area| {
            all += area;
            open += area * f32::from(neighbours(voxel_at(point)).any(|next| voxels[next] == Voxel::Air));
        });
        let placed = transform_bounds(
            &meshes[instance.mesh].clustered.clusters[instance.cluster].bounds,
            &model.parts[instance.part].transform,
        );
        (open > EXPOSED_AREA.min(EXPOSED_SHARE * all)).then_some(ShellMember {
            cluster_instance: member as u32,
            mesh: instance.mesh as u32,
            cluster: instance.cluster as u32,
            size: placed.extents().length(),
        })
    });
    let mut shown: Vec<_> = shown.collect();
    shown.sort_by(|a, b| b.size.total_cmp(&a.size));
    shown
}

/// Points over a cluster instance's coarsest triangles, each with the area that it stands for.
fn each_sample(
    model: &Model,
    meshes: &[Arc<PreparedMesh>],
    instance: &ClusterInstance,
    mut visit: impl FnMut(Vec3, f32),
) {
    let (clustered, mesh, transform) = (
        &meshes[instance.mesh].clustered,
        &model.meshes[instance.mesh],
        &model.parts[instance.part].transform,
    );
    let levels = clustered.clusters[instance.cluster].levels.iter();
    let Some(level) = levels.rev().find(|level| level.error < VOXEL_METRES / 2.0) else { return };
    for triangle in &clustered.triangles[level.triangles.start as usize..level.triangles.end as usize] {
        let [a, b, c] = triangle.map(|vertex| {
            transform.transform_point3(mesh.positions[clustered.vertices[vertex as usize].position as usize])
        });
        let rotations = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        let [a, b, c] = rotations.fold([a, b, c], |best, rotation| {
            if rotation[1].distance(rotation[2]) < best[1].distance(best[2]) { rotation } else { best }
        });
        // The samples lie in rows from one corner to the shortest edge.
        let count = |length: f32| (length / SAMPLE_SPACING) as usize + 1;
        let (rows, area) = (count(a.distance(b).max(a.distance(c))), (b - a).cross(c - a).length() / 2.0);
        for along in (0..rows).map(|row| (row as f32 + 0.5) / rows as f32) {
            let (from, to, columns) = (a.lerp(b, along), a.lerp(c, along), count(b.distance(c) * along));
            let share = 2.0 * along * area / (rows * columns) as f32;
            (0..columns)
                .for_each(|column| visit(from.lerp(to, (column as f32 + 0.5) / columns as f32), share));
        }
    }
}
