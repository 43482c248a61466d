//! What shows of a building from far away. Its items are drawn into voxels, air is let in from outside, and
//! those that the air does not reach are left out.

use std::sync::Arc;

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{ClusterInstance, PreparedMesh};
use crate::bvh::{Branch, Bvh4};
use crate::math::{Aabb, transform_bounds};
use crate::model::Model;

/// All in metres. A shell is made of each largest branch of the tree that is no longer than this.
const LONGEST: f32 = 36.0;
const VOXEL: f32 = 0.3;
/// A smaller scene is drawn as it is from any distance.
const FEWEST_ITEMS: usize = 3000;
const FEWEST_IN_A_SHELL: usize = 24;
/// An item shows if this share of it is in the air, or this many square metres are.
const EXPOSED_SHARE: f32 = 0.2;
const EXPOSED_AREA: f32 = 1.5;

/// Each shell's items and their sizes, largest first, by the node that holds them.
pub type Shells = FxHashMap<usize, Vec<(u32, f32)>>;

#[derive(Clone, Copy, PartialEq)]
enum Voxel {
    Enclosed,
    Solid,
    Air,
}

pub fn find(scene: &Model, shapes: &[Arc<PreparedMesh>], items: &[ClusterInstance], tree: &Bvh4) -> Shells {
    let (mut branches, mut waiting) =
        (Vec::new(), Vec::from_iter((items.len() >= FEWEST_ITEMS).then_some(0)));
    while let Some(node) = waiting.pop().map(|node: usize| &tree.nodes[node]) {
        for lane in node.lanes() {
            match node.children[lane].branch() {
                Branch::Node(child) if node.bounds(lane).extents().max_element() > LONGEST => {
                    waiting.push(child)
                }
                Branch::Node(child) => branches.push((child, node.bounds(lane))),
                Branch::Leaf(_) => {}
            }
        }
    }
    let shell = |(node, bounds): (usize, Aabb)| {
        let members = tree.leaves_under(node);
        (members.len() >= FEWEST_IN_A_SHELL).then(|| (node, exposed(scene, shapes, items, &members, &bounds)))
    };
    branches.into_par_iter().filter_map(shell).collect()
}

fn exposed(
    scene: &Model,
    shapes: &[Arc<PreparedMesh>],
    items: &[ClusterInstance],
    members: &[usize],
    bounds: &Aabb,
) -> Vec<(u32, f32)> {
    // Two voxels of air lie all round.
    let size = (bounds.extents() / VOXEL).as_ivec3() + 5;
    let steps = IVec3::new(1, size.x, size.x * size.y);
    let voxel_at = |point: Vec3| {
        (((point - bounds.mins) / VOXEL).as_ivec3() + 2).clamp(IVec3::ONE, size - 2).dot(steps) as usize
    };
    let neighbours = |voxel: usize| {
        steps
            .to_array()
            .into_iter()
            .flat_map(move |step| [voxel.wrapping_sub(step as usize), voxel + step as usize])
    };
    let mut voxels = vec![Voxel::Enclosed; size.element_product() as usize];
    for &member in members {
        each_sample(scene, shapes, &items[member], |point, _| voxels[voxel_at(point)] = Voxel::Solid);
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
        let (item, mut open, mut all) = (&items[member], 0.0, 0.0);
        each_sample(scene, shapes, item, |point, area| {
            all += area;
            open += area * f32::from(neighbours(voxel_at(point)).any(|next| voxels[next] == Voxel::Air));
        });
        let placed = transform_bounds(
            &shapes[item.mesh].clustered.clusters[item.cluster].bounds,
            &scene.parts[item.part].transform,
        );
        (open > EXPOSED_AREA.min(EXPOSED_SHARE * all)).then_some((member as u32, placed.extents().length()))
    });
    let mut shown: Vec<_> = shown.collect();
    shown.sort_by(|a, b| b.1.total_cmp(&a.1));
    shown
}

/// Points over an item's coarsest triangles, each with the area that it stands for.
fn each_sample(
    scene: &Model,
    shapes: &[Arc<PreparedMesh>],
    item: &ClusterInstance,
    mut visit: impl FnMut(Vec3, f32),
) {
    let (drawn, mesh, transform) =
        (&shapes[item.mesh].clustered, &scene.meshes[item.mesh], &scene.parts[item.part].transform);
    let levels = drawn.clusters[item.cluster].levels.iter();
    let Some((_, range)) = levels.rev().find(|(error, _)| *error < VOXEL / 2.0) else { return };
    for triangle in &drawn.triangles[range.start as usize..range.end as usize] {
        let [a, b, c] = triangle.map(|vertex| {
            transform.transform_point3(mesh.positions[drawn.vertices[vertex as usize].position as usize])
        });
        let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        let [a, b, c] = turns.fold([a, b, c], |best, turn| {
            if turn[1].distance(turn[2]) < best[1].distance(best[2]) { turn } else { best }
        });
        // In rows from one corner to the shortest edge.
        let count = |length: f32| (length / (0.6 * VOXEL)) as usize + 1;
        let (rows, area) = (count(a.distance(b).max(a.distance(c))), (b - a).cross(c - a).length() / 2.0);
        for along in (0..rows).map(|row| (row as f32 + 0.5) / rows as f32) {
            let (from, to, columns) = (a.lerp(b, along), a.lerp(c, along), count(b.distance(c) * along));
            let share = 2.0 * along * area / (rows * columns) as f32;
            (0..columns)
                .for_each(|column| visit(from.lerp(to, (column as f32 + 0.5) / columns as f32), share));
        }
    }
}
