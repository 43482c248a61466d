//! The islands of every part, as placed. Doors and furniture are made of them, however the file has merged its meshes.

use std::ops::Range;

use glam::Vec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use super::upright_box::UprightBox;
use crate::math::{Aabb, transform_bounds, union};
use crate::model::{Model, PartId};
use crate::spatial_index::{RayHit, SpatialIndex};

/// Parts beyond this many islands stay as the file has them.
const MAX_ISLANDS: usize = 500_000;

/// An index into [`PlacedIslands::all`].
pub type IslandId = usize;

/// One island of one part.
pub struct PlacedIsland {
    pub part: PartId,
    /// Which of its mesh's islands it is.
    pub index_in_mesh: usize,
    pub bounds: Aabb,
    /// The island belongs to an object already.
    pub is_taken: bool,
}

/// The islands that objects may be made of, with a tree for finding those in a region.
pub struct PlacedIslands<'a> {
    pub model: &'a Model,
    pub spatial: &'a SpatialIndex,
    pub all: Vec<PlacedIsland>,
    /// Empty for a part that is not included.
    of_part: Vec<Range<IslandId>>,
    tree: Bvh,
}

impl<'a> PlacedIslands<'a> {
    pub fn new(model: &'a Model, spatial: &'a SpatialIndex, is_included: impl Fn(PartId) -> bool) -> Self {
        let (mut all, mut of_part) = (Vec::new(), Vec::new());
        for (id, part) in model.parts.iter().enumerate() {
            let (islands, first) = (&model.meshes[part.mesh].islands, all.len());
            if is_included(id) && first + islands.len() <= MAX_ISLANDS {
                all.extend(islands.iter().enumerate().map(|(index_in_mesh, island)| PlacedIsland {
                    part: id,
                    index_in_mesh,
                    bounds: transform_bounds(&island.bounds, &part.transform),
                    is_taken: false,
                }));
            }
            of_part.push(first..all.len());
        }
        let tree =
            Bvh::from_iter(BvhBuildStrategy::Binned, all.iter().map(|island| island.bounds).enumerate());
        Self { model, spatial, all, of_part, tree }
    }

    pub fn of_part(&self, part: PartId) -> Range<IslandId> {
        self.of_part[part].clone()
    }

    /// Gives `None` if the part is not included.
    pub fn of_triangle(&self, part: PartId, triangle: usize) -> Option<IslandId> {
        self.of_part(part).nth(self.model.meshes[self.model.parts[part].mesh].island_of(triangle))
    }

    pub fn node_of(&self, island: IslandId) -> usize {
        self.model.parts[self.all[island].part].node
    }

    /// Gives the bounds of the island that a ray met, whether or not its part is included.
    pub fn bounds_at(&self, hit: &RayHit) -> Aabb {
        transform_bounds(&hit.island(self.model).bounds, &self.model.parts[hit.part].transform)
    }

    /// Gives the islands that reach into a region, and are not taken.
    pub fn free_in<'b>(&'b self, region: &'b Aabb) -> impl Iterator<Item = IslandId> + 'b {
        self.tree
            .intersect_aabb(region)
            .map(|island| island as usize)
            .filter(|&island| !self.all[island].is_taken)
    }

    /// Notes that these belong to an object.
    pub fn take(&mut self, islands: &[IslandId]) {
        islands.iter().for_each(|&island| self.all[island].is_taken = true);
    }

    pub fn bounds(&self, islands: &[IslandId]) -> Aabb {
        union(islands.iter().map(|&island| self.all[island].bounds))
    }

    pub fn upright_box(&self, islands: &[IslandId]) -> UprightBox {
        UprightBox::around(islands.iter().flat_map(|&island| self.triangles(island)))
    }

    pub fn triangles(&self, island: IslandId) -> impl ExactSizeIterator<Item = [Vec3; 3]> + Clone {
        let PlacedIsland { part, index_in_mesh, .. } = self.all[island];
        let part = &self.model.parts[part];
        let mesh = &self.model.meshes[part.mesh];
        mesh.islands[index_in_mesh].triangles.clone().map(|i| mesh.corners_at(i, &part.transform))
    }

    /// A ray that meets only these islands, which must be sorted.
    pub fn cast_ray_at(
        &self,
        islands: &[IslandId],
        from: Vec3,
        direction: Vec3,
        range: f32,
    ) -> Option<RayHit> {
        let is_met = |part, triangle| self.is_among(islands, part, triangle);
        self.spatial.cast_ray_among(from, direction, range, |_| true, is_met)
    }

    /// A ray that meets everything but these islands, which must be sorted.
    pub fn cast_ray_past(
        &self,
        islands: &[IslandId],
        from: Vec3,
        direction: Vec3,
        range: f32,
    ) -> Option<RayHit> {
        let is_met = |part, triangle| !self.is_among(islands, part, triangle);
        self.spatial.cast_ray_among(from, direction, range, |_| true, is_met)
    }

    pub fn is_among(&self, sorted: &[IslandId], part: PartId, triangle: usize) -> bool {
        self.of_triangle(part, triangle).is_some_and(|island| sorted.binary_search(&island).is_ok())
    }
}
