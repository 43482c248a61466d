//! Shells: what shows of a building from far away.
//!
//! A building's clusters are drawn into voxels, air is let in from outside, and those that the air does not reach are
//! left out.

use std::sync::Arc;

use glam::{Affine3A, IVec3, Vec3, Vec3A};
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
/// The distance between the points at which a triangle is sampled, in voxels, so that they miss none.
const SAMPLE_SPACING: f32 = 0.6;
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

/// A voxel's index, and the area of the samples in a row that fall in it.
type Run = (u32, f32);

/// What fills one cell of the grid. All is enclosed until the air reaches it.
#[derive(Clone, Copy, PartialEq)]
enum Voxel {
    Enclosed,
    Solid,
    /// A solid that the air touches.
    Exposed,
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
    let shell = |runs: &mut Vec<Run>, (node, bounds): (usize, Aabb)| {
        let members = bvh.leaves_under(node);
        (members.len() >= MIN_INSTANCES_IN_SHELL)
            .then(|| (node, exposed(model, meshes, instances, &members, &bounds, runs)))
    };
    branches.into_par_iter().map_init(Vec::new, shell).flatten().collect()
}

/// Finds those of a branch's `members` that a flood fill from outside its `bounds` touches. `runs` is only lent
/// for its capacity.
fn exposed(
    model: &Model,
    meshes: &[Arc<PreparedMesh>],
    instances: &[ClusterInstance],
    members: &[usize],
    bounds: &Aabb,
    runs: &mut Vec<Run>,
) -> Vec<ShellMember> {
    let size = (bounds.extents() / VOXEL_METRES).as_ivec3() + 1 + 2 * BORDER_VOXELS;
    let steps = IVec3::new(1, size.x, size.x * size.y);
    let to_grid = Affine3A::from_scale(Vec3::splat(VOXEL_METRES.recip()))
        * Affine3A::from_translation(BORDER_VOXELS as f32 * VOXEL_METRES - bounds.mins);
    let mut voxels = vec![Voxel::Enclosed; size.element_product() as usize];
    let (mut ends, last, steps) = (vec![0], (size - 2).as_vec3a(), steps.as_vec3a());
    runs.clear();
    for &member in members {
        let first = runs.len();
        each_sample(model, meshes, &instances[member], &to_grid, |point, area| {
            let voxel = point.max(Vec3A::ONE).min(last).floor().dot(steps) as u32;
            match runs[first..].last_mut() {
                Some(run) if run.0 == voxel => run.1 += area,
                _ => runs.push((voxel, area)),
            }
        });
        ends.push(runs.len());
    }
    runs.iter().for_each(|&(voxel, _)| voxels[voxel as usize] = Voxel::Solid);
    let_air_in(&mut voxels, size);
    let shown = members.iter().zip(ends.windows(2)).filter_map(|(&member, ends)| {
        let (instance, mut open, mut all) = (&instances[member], 0.0, 0.0);
        for &(voxel, area) in &runs[ends[0]..ends[1]] {
            all += area;
            open += area * f32::from(voxels[voxel as usize] == Voxel::Exposed);
        }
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

/// Floods the grid from its first corner, a run of voxels along x at a time.
fn let_air_in(voxels: &mut [Voxel], size: IVec3) {
    let [row, layer] = [size.x as usize, (size.x * size.y) as usize];
    let mut seeds = vec![0];
    while let Some(seed) = seeds.pop() {
        let is_enclosed = |voxel: &&Voxel| **voxel == Voxel::Enclosed;
        if voxels[seed] != Voxel::Enclosed {
            continue;
        }
        let run = seed - voxels[..seed].iter().rev().take_while(is_enclosed).count()
            ..seed + voxels[seed..].iter().take_while(is_enclosed).count();
        voxels[run.clone()].fill(Voxel::Air);
        let shifted = [row, layer].into_iter().flat_map(|step| {
            [run.start.saturating_sub(step)..run.end.saturating_sub(step), run.start + step..run.end + step]
        });
        for beside in shifted.chain([run.start.saturating_sub(1)..run.start, run.end..run.end + 1]) {
            let mut was_enclosed = false;
            for at in beside.start..beside.end.min(voxels.len()) {
                match voxels[at] {
                    Voxel::Solid => voxels[at] = Voxel::Exposed,
                    Voxel::Enclosed if !was_enclosed => seeds.push(at),
                    _ => {}
                }
                was_enclosed = voxels[at] == Voxel::Enclosed;
            }
        }
    }
}

/// Points of the grid over a cluster instance's coarsest triangles, each with the square metres that it stands for.
fn each_sample(
    model: &Model,
    meshes: &[Arc<PreparedMesh>],
    instance: &ClusterInstance,
    to_grid: &Affine3A,
    mut visit: impl FnMut(Vec3A, f32),
) {
    let (clustered, mesh, transform) = (
        &meshes[instance.mesh].clustered,
        &model.meshes[instance.mesh],
        to_grid * model.parts[instance.part].transform,
    );
    let levels = clustered.clusters[instance.cluster].levels.iter();
    let Some(level) = levels.rev().find(|level| level.error < VOXEL_METRES / 2.0) else { return };
    for triangle in &clustered.triangles[level.triangles.start as usize..level.triangles.end as usize] {
        let [a, b, c] = triangle.map(|vertex| {
            transform.transform_point3a(
                mesh.positions[clustered.vertices[vertex as usize].position as usize].into(),
            )
        });
        let [bc, ca, ab] = [b - c, c - a, a - b].map(Vec3A::length);
        // The samples lie in rows from one corner to the shortest edge.
        let (apex, left, right, width) = match bc.min(ca).min(ab) {
            least if least == bc => (a, b - a, c - a, bc),
            least if least == ca => (b, c - b, a - b, ca),
            _ => (c, a - c, b - c, ab),
        };
        let count = |length: f32| (length / SAMPLE_SPACING) as u32 + 1;
        let (rows, area) =
            (count(bc.max(ca).max(ab)), left.cross(right).length() * VOXEL_METRES.powi(2) / 2.0);
        for along in (0..rows).map(|row| (row as f32 + 0.5) / rows as f32) {
            let columns = count(width * along);
            let (step, share) =
                ((right - left) * (along / columns as f32), 2.0 * along * area / (rows * columns) as f32);
            let first = apex + left * along + step / 2.0;
            (0..columns).for_each(|column| visit(first + step * column as f32, share));
        }
    }
}
