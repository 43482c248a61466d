//! A bounding volume hierarchy of one mesh's triangles.

use std::cell::Cell;

use glam::Vec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::Ray;

use crate::math::{Aabb, bounds_of};
use crate::model::Mesh;

/// A leaf takes some 100 bytes, so in a mesh with more triangles than this, neighbours share one.
const MAX_TRIANGLES_UNGROUPED: usize = 100_000;
const GROUPED_LEAF_SIZE: usize = 8;

pub struct TriangleTree {
    bvh: Bvh,
    /// The indices of the triangles, `leaf_size` for each leaf in turn.
    order: Vec<u32>,
    leaf_size: usize,
}

impl TriangleTree {
    pub fn new(mesh: &Mesh) -> Self {
        let mut order: Vec<u32> = (0..mesh.triangles.len() as u32).collect();
        let leaf_size = if order.len() > MAX_TRIANGLES_UNGROUPED {
            group_neighbours(mesh, &mut order);
            GROUPED_LEAF_SIZE
        } else {
            1
        };
        let bounds =
            |leaf: &[u32]| bounds_of(leaf.iter().flat_map(|&triangle| mesh.corners(triangle as usize)));
        let bvh = Bvh::from_iter(BvhBuildStrategy::Binned, order.chunks(leaf_size).map(bounds).enumerate());
        Self { bvh, order, leaf_size }
    }

    /// The triangles whose bounds pass `test`, which must also pass any box round a box that passes.
    pub fn matching<'a>(
        &'a self,
        mesh: &'a Mesh,
        test: &'a impl Fn(Aabb) -> bool,
    ) -> impl Iterator<Item = u32> + 'a {
        let near = self.bvh.leaves(|node| test(node.aabb())).flat_map(|leaf| self.in_leaf(leaf));
        near.filter(|&triangle| self.leaf_size == 1 || test(bounds_of(mesh.corners(triangle as usize))))
    }

    /// The nearest triangle and its distance. `meet` is given a triangle and the distance that it must be within.
    pub fn cast_ray(
        &self,
        ray: &Ray,
        range: f32,
        meet: impl Fn(u32, f32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let nearest = Cell::new(None);
        self.bvh.cast_ray(ray, range, |leaf, mut range| {
            let mut found = None;
            for triangle in self.in_leaf(leaf) {
                if let Some(distance) = meet(triangle, range) {
                    (range, found) = (distance, Some(distance));
                    if nearest.get().is_none_or(|(_, nearest)| distance < nearest) {
                        nearest.set(Some((triangle, distance)));
                    }
                }
            }
            found
        })?;
        nearest.get()
    }

    fn in_leaf(&self, leaf: u32) -> impl Iterator<Item = u32> + '_ {
        self.order[leaf as usize * self.leaf_size..].iter().take(self.leaf_size).copied()
    }
}

/// Halves the triangles at the median, again and again, until each leaf's are together.
fn group_neighbours(mesh: &Mesh, order: &mut [u32]) {
    let centres: Vec<Vec3> =
        (0..order.len()).map(|triangle| mesh.corners(triangle).into_iter().sum()).collect();
    let mut pending = vec![order];
    while let Some(group) = pending.pop() {
        if group.len() > GROUPED_LEAF_SIZE {
            let axis = bounds_of(group.iter().map(|&own| centres[own as usize])).extents().max_position();
            let half = (group.len() / 2).next_multiple_of(GROUPED_LEAF_SIZE);
            group.select_nth_unstable_by(half, |&a, &b| {
                centres[a as usize][axis].total_cmp(&centres[b as usize][axis])
            });
            pending.extend(<[_; 2]>::from(group.split_at_mut(half)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::ray_on_triangle;
    use super::*;
    use crate::math::BoundingVolume;
    use crate::model::VertexAttributes;

    #[test]
    fn grouped_leaves_find_what_a_search_of_every_triangle_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = move || Vec3::new(random.f32(), random.f32(), random.f32());
        let count = MAX_TRIANGLES_UNGROUPED as u32 + 3;
        let corners = |_| {
            let first = point();
            [first, first + 0.03 * point(), first + 0.03 * point()]
        };
        let positions: Vec<_> = (0..count).flat_map(corners).collect();
        let attributes = vec![VertexAttributes::PLAIN; positions.len()];
        let mesh =
            Mesh::new(positions, attributes, (0..count).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect());
        let tree = TriangleTree::new(&mesh);
        for _ in 0..20 {
            let region = Aabb::from_half_extents(point(), Vec3::splat(0.05));
            let touches = |bounds: Aabb| bounds.intersects(&region);
            let mut found: Vec<_> = tree.matching(&mesh, &touches).collect();
            found.sort_unstable();
            assert!(!found.is_empty());
            assert!(
                found
                    .into_iter()
                    .eq((0..count).filter(|&own| touches(bounds_of(mesh.corners(own as usize)))))
            );

            let ray = Ray::new(point().with_y(0.0), Vec3::Y);
            let meet = |own: u32, range| {
                ray_on_triangle(&ray, mesh.corners(own as usize)).filter(|&far| far <= range)
            };
            let nearest =
                (0..count).filter_map(|own| Some((own, meet(own, 2.0)?))).min_by(|a, b| a.1.total_cmp(&b.1));
            assert_eq!(tree.cast_ray(&ray, 2.0, meet), nearest);
        }
    }
}
