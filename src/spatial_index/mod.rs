//! Rays and neighbourhood queries against a model's triangles, as they stand now.
//!
//! One tree holds the parts and one more each mesh, so copies of a mesh cost nothing and a moved
//! part updates one leaf. Triangles count from both sides, so winding never matters.

mod triangle_tree;

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Vec3};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::{PointQuery, Ray, RayCast, ShapeCastOptions, cast_shapes};
use rapier3d::parry::shape::{Ball, Triangle};
use rustc_hash::FxHashMap;

use self::triangle_tree::TriangleTree;
use crate::math::{Aabb, BoundingVolume, Pose, transform_bounds, transformed_half_extents};
use crate::model::{Island, Mesh, Model, PartId};

/// A two-level bounding volume hierarchy. Each query takes a `filter`, and meets only the parts that pass it.
#[derive(Clone, Default)]
pub struct SpatialIndex {
    meshes: Vec<Arc<Mesh>>,
    /// Each is built when first needed, since no query comes near most of a large building.
    mesh_trees: Vec<Arc<OnceLock<TriangleTree>>>,
    parts: Vec<PartPlacement>,
    part_tree: Bvh,
}

/// Where a part is now.
#[derive(Clone)]
struct PartPlacement {
    mesh: usize,
    transform: Affine3A,
    inverse: Affine3A,
    /// The part is out of the tree, so no query meets it.
    is_absent: bool,
}

/// Where a ray first meets a surface.
#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    pub part: PartId,
    pub triangle: usize,
    pub distance: f32,
    pub point: Vec3,
    /// Faces the ray.
    pub normal: Vec3,
    /// The ray met the back of the triangle, as the mesh winds it.
    pub is_back: bool,
}

impl RayHit {
    /// The island that was met. `model` is the one whose parts are indexed.
    pub fn island<'a>(&self, model: &'a Model) -> &'a Island {
        let mesh = &model.meshes[model.parts[self.part].mesh];
        &mesh.islands[mesh.island_of(self.triangle)]
    }
}

impl PartPlacement {
    fn new(mesh: usize, transform: Affine3A) -> Self {
        // A part that is scaled flat has no inverse, so give it a tiny thickness.
        const MIN_SCALE: f32 = 1e-4;
        let mut solid = transform;
        let [x, y, z] = [0, 1, 2].map(|i| transform.matrix3.col(i));
        for (i, normal) in [y.cross(z), z.cross(x), x.cross(y)].into_iter().enumerate() {
            if transform.matrix3.col(i).length_squared() == 0.0 {
                *solid.matrix3.col_mut(i) = normal.normalize_or_zero() * MIN_SCALE;
            }
        }
        Self { mesh, transform, inverse: solid.inverse(), is_absent: false }
    }
}

impl SpatialIndex {
    pub fn new(model: &Model) -> Self {
        let mut index = Self::default();
        index.sync_with(model);
        index
    }

    /// An index of another model, which shares the trees of the meshes that this one has too.
    pub fn for_remodelled(&self, model: &Model) -> Self {
        let known = FxHashMap::from_iter(self.meshes.iter().map(Arc::as_ptr).zip(&self.mesh_trees));
        let tree_of = |mesh| known.get(&Arc::as_ptr(mesh)).map_or_else(Arc::default, |&tree| tree.clone());
        let mut index = Self { mesh_trees: model.meshes.iter().map(tree_of).collect(), ..Self::default() };
        index.sync_with(model);
        index
    }

    /// Takes on a model's parts as authored. The meshes that it already has must not have changed.
    pub fn sync_with(&mut self, model: &Model) {
        let known = self.parts.iter().map(|part| (part.mesh, part.transform));
        if !self.parts.is_empty() && model.parts.iter().map(|part| (part.mesh, part.transform)).eq(known) {
            return;
        }
        self.meshes = model.meshes.clone();
        self.mesh_trees.resize_with(model.meshes.len(), Arc::default);
        self.parts = model.parts.iter().map(|part| PartPlacement::new(part.mesh, part.transform)).collect();
        // parry panics on a tree of one or two leaves whose numbers have gaps, so backdrops are taken out afterwards.
        self.part_tree =
            Bvh::from_iter(BvhBuildStrategy::Binned, model.parts.iter().map(|part| part.bounds).enumerate());
        (0..)
            .zip(&model.parts)
            .filter(|(_, part)| part.is_backdrop)
            .for_each(|(i, _)| self.part_tree.remove(i));
    }

    /// Takes on another model's parts, after those that it has. They are nowhere until they are placed.
    pub fn add_parts(&mut self, model: &Model) {
        for part in &model.parts {
            let mesh = &model.meshes[part.mesh];
            let known = self.meshes.iter().rposition(|known| Arc::ptr_eq(known, mesh));
            let index = known.unwrap_or_else(|| {
                self.meshes.push(mesh.clone());
                self.mesh_trees.push(Arc::default());
                self.meshes.len() - 1
            });
            self.parts.push(PartPlacement { is_absent: true, ..PartPlacement::new(index, part.transform) });
        }
    }

    /// Moves a part. With no transform, it is taken away until it is placed again.
    pub fn place_part(&mut self, part: PartId, transform: Option<Affine3A>) {
        let placement = &mut self.parts[part];
        match transform {
            Some(transform) => {
                *placement = PartPlacement::new(placement.mesh, transform);
                self.part_tree
                    .insert(transform_bounds(&self.meshes[placement.mesh].bounds, &transform), part as u32);
            }
            None if std::mem::replace(&mut placement.is_absent, true) => {}
            None => self.part_tree.remove(part as u32),
        }
    }

    /// A part's mesh, and where it is now.
    pub fn placed_mesh(&self, part: PartId) -> (&Mesh, &Affine3A) {
        let placement = &self.parts[part];
        (&self.meshes[placement.mesh], &placement.transform)
    }

    /// The parts whose bounds reach into `region`.
    pub fn parts_in<'a>(&'a self, region: &'a Aabb) -> impl Iterator<Item = PartId> + 'a {
        self.part_tree.intersect_aabb(region).map(|part| part as usize)
    }

    /// Visits at least every triangle that reaches into `region`.
    pub fn triangles_in(
        &self,
        region: &Aabb,
        filter: impl Fn(PartId) -> bool,
        mut visit: impl FnMut(PartId, [Vec3; 3]),
    ) {
        self.visit_triangles(region, filter, |part, _, corners| visit(part, corners));
    }

    fn visit_triangles(
        &self,
        region: &Aabb,
        filter: impl Fn(PartId) -> bool,
        mut visit: impl FnMut(PartId, usize, [Vec3; 3]),
    ) {
        for part in self.parts_in(region).filter(|&part| filter(part)) {
            let placement = &self.parts[part];
            let local = transform_bounds(region, &placement.inverse);
            for triangle in self
                .mesh_tree(placement.mesh)
                .matching(&self.meshes[placement.mesh], &|bounds| bounds.intersects(&local))
            {
                visit(part, triangle as usize, self.corners(placement, triangle));
            }
        }
    }

    /// The first triangle along a ray with a unit `direction`.
    pub fn cast_ray(
        &self,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        filter: impl Fn(PartId) -> bool,
    ) -> Option<RayHit> {
        self.cast_ray_among(origin, direction, range, filter, |_, _| true)
    }

    /// Like [`Self::cast_ray`], but meets only the triangles that pass `triangle_filter` too.
    pub fn cast_ray_among(
        &self,
        origin: Vec3,
        direction: Vec3,
        range: f32,
        filter: impl Fn(PartId) -> bool,
        triangle_filter: impl Fn(PartId, usize) -> bool,
    ) -> Option<RayHit> {
        let ray = Ray::new(origin, direction);
        // `range` shrinks to the nearest hit so far, so the last triangle that is hit is the nearest.
        let nearest_triangle = Cell::new(0);
        let on_part = |part: u32, range| {
            let placement = &self.parts[part as usize];
            let (mesh, local) = (&self.meshes[placement.mesh], local_ray(placement, &ray));
            let (triangle, distance) =
                self.mesh_tree(placement.mesh).cast_ray(&local, range, |triangle, range| {
                    ray_on_triangle(&local, mesh.corners(triangle as usize)).filter(|&distance| {
                        distance <= range && triangle_filter(part as usize, triangle as usize)
                    })
                })?;
            nearest_triangle.set(triangle);
            Some(distance)
        };
        let (part, distance) = self
            .part_tree
            .cast_ray(&ray, range, |part, range| filter(part as usize).then(|| on_part(part, range))?)?;
        let triangle = nearest_triangle.get();
        let placement = &self.parts[part as usize];
        let [a, b, c] = self.corners(placement, triangle);
        let normal = (b - a).cross(c - a).normalize_or(-direction);
        let is_behind = normal.dot(direction) > 0.0;
        Some(RayHit {
            part: part as usize,
            triangle: triangle as usize,
            distance,
            point: ray.point_at(distance),
            normal: if is_behind { -normal } else { normal },
            is_back: is_behind != (placement.transform.matrix3.determinant() < 0.0),
        })
    }

    /// Whether nothing lies between two points.
    pub fn is_clear(&self, from: Vec3, to: Vec3, filter: impl Fn(PartId) -> bool) -> bool {
        let (direction, length) = (to - from).normalize_and_length();
        length == 0.0 || self.cast_ray(from, direction, length, filter).is_none()
    }

    /// How far a ball can go along a unit `direction`, up to `range`.
    pub fn cast_ball(
        &self,
        from: Vec3,
        direction: Vec3,
        range: f32,
        radius: f32,
        filter: impl Fn(PartId) -> bool,
    ) -> f32 {
        let crossed = |ray: Ray, margin: Vec3| {
            move |bounds: Aabb| bounds.add_half_extents(margin).intersects_local_ray(&ray, range)
        };
        let ray = Ray::new(from, direction);
        let (ball, start) = (Ball::new(radius), Pose::from_translation(from));
        let near_path = crossed(ray, Vec3::splat(radius));
        let mut free = range;
        for part in self.part_tree.leaves(|node| near_path(node.aabb())).filter(|&part| filter(part as usize))
        {
            let placement = &self.parts[part as usize];
            let near_path = crossed(
                local_ray(placement, &ray),
                transformed_half_extents(&placement.inverse.matrix3, Vec3::splat(radius)),
            );
            for triangle in self.mesh_tree(placement.mesh).matching(&self.meshes[placement.mesh], &near_path)
            {
                let shape = Triangle::from(self.corners(placement, triangle));
                let options = ShapeCastOptions {
                    max_time_of_impact: free,
                    stop_at_penetration: false,
                    ..Default::default()
                };
                let hit = cast_shapes(&start, direction, &ball, &Pose::IDENTITY, Vec3::ZERO, &shape, options);
                if let Ok(Some(hit)) = hit {
                    free = free.min(hit.time_of_impact);
                }
            }
        }
        free
    }

    /// The nearest part within `range` of a point, and its distance.
    pub fn nearest_part(
        &self,
        point: Vec3,
        range: f32,
        filter: impl Fn(PartId) -> bool,
    ) -> Option<(PartId, f32)> {
        self.nearest_triangle(point, range, filter).map(|(part, _, distance)| (part, distance))
    }

    /// The nearest triangle within `range` of a point: its part, its index in that part's mesh, and its distance.
    pub fn nearest_triangle(
        &self,
        point: Vec3,
        range: f32,
        filter: impl Fn(PartId) -> bool,
    ) -> Option<(PartId, usize, f32)> {
        let mut best: Option<(PartId, usize, f32)> = None;
        self.visit_triangles(
            &Aabb::from_half_extents(point, Vec3::splat(range)),
            filter,
            |part, triangle, corners| {
                let distance = Triangle::from(corners).distance_to_local_point(point, true);
                if distance < best.map_or(range, |(.., nearest)| nearest) {
                    best = Some((part, triangle, distance));
                }
            },
        );
        best
    }

    fn corners(&self, placement: &PartPlacement, triangle: u32) -> [Vec3; 3] {
        self.meshes[placement.mesh].corners_at(triangle as usize, &placement.transform)
    }

    fn mesh_tree(&self, mesh: usize) -> &TriangleTree {
        self.mesh_trees[mesh].get_or_init(|| TriangleTree::new(&self.meshes[mesh]))
    }
}

/// The direction is left unnormalised, so that distances along it stay in metres.
fn local_ray(placement: &PartPlacement, ray: &Ray) -> Ray {
    Ray::new(placement.inverse.transform_point3(ray.origin), placement.inverse.transform_vector3(ray.dir))
}

/// Möller and Trumbore's test, a little generous so that no ray slips between two neighbours.
fn ray_on_triangle(ray: &Ray, [a, b, c]: [Vec3; 3]) -> Option<f32> {
    const EDGE_TOLERANCE: f32 = 1e-5;
    let (ab, ac, from_a) = (b - a, c - a, ray.origin - a);
    let (p, q) = (ray.dir.cross(ac), from_a.cross(ab));
    let scale = ab.dot(p).recip();
    let (u, v, distance) = (from_a.dot(p) * scale, ray.dir.dot(q) * scale, ac.dot(q) * scale);
    (u >= -EDGE_TOLERANCE && v >= -EDGE_TOLERANCE && u + v <= 1.0 + EDGE_TOLERANCE && distance >= 0.0)
        .then_some(distance)
}
