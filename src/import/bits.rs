//! The connected pieces of every part, as placed. Doors and furniture are made of them, however the
//! file has merged its meshes.

use std::ops::Range;

use glam::Vec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use crate::math::{Aabb, bounds_of, horizontal, transform_bounds, union};
use crate::model::{Model, PartId};
use crate::spatial_index::{RayHit, SpatialIndex};

/// Parts beyond this many pieces stay as the file has them.
const MOST: usize = 500_000;

pub type BitId = usize;

pub struct Bit {
    pub part: PartId,
    pub piece: usize,
    pub bounds: Aabb,
    /// It belongs to an object already.
    pub is_taken: bool,
}

pub struct Bits<'a> {
    pub scene: &'a Model,
    pub space: &'a SpatialIndex,
    pub all: Vec<Bit>,
    /// Empty for a part that is not looked into.
    of_part: Vec<Range<BitId>>,
    tree: Bvh,
}

/// An upright box, turned to fit some bits.
pub struct Slab {
    pub across: Vec3,
    pub through: Vec3,
    /// Along `across`, Y and `through`.
    pub bounds: Aabb,
}

impl<'a> Bits<'a> {
    pub fn new(scene: &'a Model, space: &'a SpatialIndex, is_open: impl Fn(PartId) -> bool) -> Self {
        let (mut all, mut of_part) = (Vec::new(), Vec::new());
        for (id, part) in scene.parts.iter().enumerate() {
            let (pieces, first) = (&scene.meshes[part.mesh].islands, all.len());
            if is_open(id) && first + pieces.len() <= MOST {
                all.extend(pieces.iter().enumerate().map(|(i, piece)| Bit {
                    part: id,
                    piece: i,
                    bounds: transform_bounds(&piece.bounds, &part.transform),
                    is_taken: false,
                }));
            }
            of_part.push(first..all.len());
        }
        let tree = Bvh::from_iter(BvhBuildStrategy::Binned, all.iter().map(|bit| bit.bounds).enumerate());
        Self { scene, space, all, of_part, tree }
    }

    pub fn of_part(&self, part: PartId) -> Range<BitId> {
        self.of_part[part].clone()
    }

    pub fn of_triangle(&self, part: PartId, triangle: usize) -> Option<BitId> {
        self.of_part(part).nth(self.scene.meshes[self.scene.parts[part].mesh].island_of(triangle))
    }

    pub fn free_in<'b>(&'b self, region: &'b Aabb) -> impl Iterator<Item = BitId> + 'b {
        self.tree.intersect_aabb(region).map(|bit| bit as usize).filter(|&bit| !self.all[bit].is_taken)
    }

    pub fn take(&mut self, bits: &[BitId]) {
        bits.iter().for_each(|&bit| self.all[bit].is_taken = true);
    }

    pub fn bounds(&self, bits: &[BitId]) -> Aabb {
        union(bits.iter().map(|&bit| self.all[bit].bounds))
    }

    pub fn triangles(&self, bit: BitId) -> impl ExactSizeIterator<Item = [Vec3; 3]> + Clone {
        let part = &self.scene.parts[self.all[bit].part];
        let mesh = &self.scene.meshes[part.mesh];
        mesh.islands[self.all[bit].piece].triangles.clone().map(|i| mesh.corners_at(i, &part.transform))
    }

    /// A ray that meets only what `is_member` of the `sorted` bits, or only what is not.
    pub fn ray(
        &self,
        from: Vec3,
        way: Vec3,
        range: f32,
        sorted: &[BitId],
        is_member: bool,
    ) -> Option<RayHit> {
        self.space.cast_ray_among(
            from,
            way,
            range,
            |_| true,
            |part, triangle| {
                self.of_triangle(part, triangle).is_some_and(|bit| sorted.binary_search(&bit).is_ok())
                    == is_member
            },
        )
    }

    pub fn slab(&self, bits: &[BitId]) -> Slab {
        Slab::around(bits.iter().flat_map(|&bit| self.triangles(bit)))
    }
}

impl Slab {
    /// Takes its direction from the largest upright triangle.
    pub fn around(triangles: impl Iterator<Item = [Vec3; 3]> + Clone) -> Self {
        let faces = triangles.clone().map(|[a, b, c]| horizontal((b - a).cross(c - a)));
        let largest = faces.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let through = largest.unwrap_or_default().normalize_or(Vec3::Z);
        let mut slab = Self { across: Vec3::Y.cross(through), through, bounds: Aabb::new_invalid() };
        slab.bounds = slab.measure(triangles);
        slab
    }

    pub fn measure(&self, triangles: impl Iterator<Item = [Vec3; 3]>) -> Aabb {
        bounds_of(triangles.flatten().map(|p| Vec3::new(p.dot(self.across), p.y, p.dot(self.through))))
    }

    /// The middle of the bottom face.
    pub fn foot(&self) -> Vec3 {
        let centre = self.bounds.center();
        self.across * centre.x + Vec3::Y * self.bounds.mins.y + self.through * centre.z
    }
}
