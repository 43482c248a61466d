//! Finds the corner or edge that a ray nearly points at.
//!
//! Corners and edges are where the planes of faces meet, and not the mesh's own vertices and edges. So the line where a
//! wall stands on a floor is one, and the diagonal across a flat face is not.

use glam::{Mat3, Vec3};
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::Triangle;

use crate::math::{Aabb, edges};
use crate::sim::world::World;
use crate::spatial_index::RayHit;

/// The ray snaps to what it passes within this many radians of.
const SNAP_ANGLE: f32 = 0.014;
/// The limits of the distance that this angle spans, in metres.
const MIN_SNAP_RADIUS: f32 = 0.01;
const MAX_SNAP_RADIUS: f32 = 0.15;
/// A point within this many metres of a face is on it.
const ON_FACE_TOLERANCE: f32 = 3e-4;
/// The sine of the least angle between two faces that have an edge.
const MIN_CREASE_SINE: f32 = 0.3;
const MAX_TRIANGLES: usize = 96;
const MAX_PLANES: usize = 12;

/// What a point has snapped to, the most preferred first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SnapKind {
    Corner,
    Edge,
    Face,
}

/// A point that the tape can measure from.
#[derive(Clone, Copy, Debug)]
pub struct Snap {
    pub point: Vec3,
    pub kind: SnapKind,
}

/// Triangles that lie in one plane, relative to where the ray landed.
struct PlanarFace {
    normal: Vec3,
    offset: f32,
    triangles: Vec<Triangle>,
}

impl PlanarFace {
    fn of(triangle: Triangle) -> Option<Self> {
        let normal = (triangle.b - triangle.a).cross(triangle.c - triangle.a).try_normalize()?;
        Some(Self { normal, offset: normal.dot(triangle.a), triangles: vec![triangle] })
    }

    fn contains(&self, point: Vec3) -> bool {
        self.triangles
            .iter()
            .any(|triangle| triangle.distance_to_local_point(point, true) <= ON_FACE_TOLERANCE)
    }

    fn is_coplanar_with(&self, other: &Self) -> bool {
        let agreement = self.normal.dot(other.normal);
        agreement.abs() > 0.99999
            && (self.offset - other.offset * agreement.signum()).abs() < ON_FACE_TOLERANCE
    }
}

/// The corner or edge that a ray nearly points at, or else the point that it hits.
pub fn along_ray(world: &World, origin: Vec3, direction: Vec3, range: f32) -> Option<Snap> {
    let counts = |part| world.stops_rays(part);
    let (u, v) = direction.any_orthonormal_pair();
    // Rays round the true one find the outline of a thing that it just misses.
    let around = [u, v, -u, -v, (u + v) * 0.7, (u - v) * 0.7, (v - u) * 0.7, (-u - v) * 0.7];
    let cast = |side: Vec3| {
        world.spatial.cast_ray(origin, (direction + side * 0.8 * SNAP_ANGLE).normalize(), range, counts)
    };
    let middle = cast(Vec3::ZERO);
    let is_nearer =
        |hit: &RayHit| middle.is_none_or(|middle| hit.distance < middle.distance * (1.0 - 4.0 * SNAP_ANGLE));
    let mut in_front: Vec<_> = around.into_iter().filter_map(cast).filter(is_nearer).collect();
    in_front.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    in_front.dedup_by(|a, b| a.part == b.part && a.normal.dot(b.normal) > 0.999);
    in_front.truncate(3);

    let miss = |snap: &Snap| (snap.point - origin).reject_from_normalized(direction).length();
    let mut found: Vec<_> = middle
        .iter()
        .chain(&in_front)
        .flat_map(|hit| {
            let snap_radius = (SNAP_ANGLE * hit.distance).clamp(MIN_SNAP_RADIUS, MAX_SNAP_RADIUS);
            let aimed = origin + direction * hit.distance;
            // On a face that is seen at a slant, what looks near is a long way off.
            let reach = 2.0 * snap_radius / hit.normal.dot(-direction).clamp(0.2, 1.0);
            corners_and_edges(world, hit, aimed, reach)
                .into_iter()
                .filter(move |snap| miss(snap) <= snap_radius)
        })
        .collect();
    found.sort_by(|a, b| a.kind.cmp(&b.kind).then(miss(a).total_cmp(&miss(b))));
    let is_seen =
        |snap: &Snap| world.spatial.is_clear(origin, snap.point.move_towards(origin, 0.004), counts);
    found.into_iter().find(is_seen).or(middle.map(|hit| Snap { point: hit.point, kind: SnapKind::Face }))
}

/// The corners and edges of the face that was hit. An edge gives its point that is nearest to `aimed`.
fn corners_and_edges(world: &World, hit: &RayHit, aimed: Vec3, reach: f32) -> Vec<Snap> {
    let mut near = Vec::new();
    let region = Aabb::from_half_extents(hit.point, Vec3::splat(reach));
    world.spatial.triangles_in(
        &region,
        |part| world.stops_rays(part),
        |_, corners| {
            let triangle = Triangle::from(corners.map(|corner| corner - hit.point));
            near.push((triangle.distance_to_local_point(Vec3::ZERO, true), triangle));
        },
    );
    near.retain(|(distance, _)| *distance <= reach);
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    near.truncate(MAX_TRIANGLES);

    let mut planes = vec![PlanarFace { normal: hit.normal, offset: 0.0, triangles: Vec::new() }];
    for mut plane in near.iter().filter_map(|(_, triangle)| PlanarFace::of(*triangle)) {
        match planes.iter().position(|known| known.is_coplanar_with(&plane)) {
            Some(known) => planes[known].triangles.append(&mut plane.triangles),
            None => planes.push(plane),
        }
    }
    let face = planes.remove(0);
    planes.retain(|plane| plane.normal.cross(face.normal).length() > MIN_CREASE_SINE);
    planes.truncate(MAX_PLANES);
    // A sheet with no thickness ends in a rim, where no other face meets it.
    for triangle in &face.triangles {
        for (a, b) in edges(&triangle.vertices()[..]) {
            let Some(rim) = PlanarFace::of(Triangle::new(a, b, a + face.normal)) else { continue };
            let outward = rim.normal * -rim.normal.dot(triangle.center() - a).signum();
            let on_rim = a.lerp(b, (-a.dot(b - a) / a.distance_squared(b)).clamp(0.02, 0.98));
            let is_open = near
                .iter()
                .all(|(_, other)| other.distance_to_local_point(on_rim + outward * 0.002, true) > 0.001);
            if on_rim.length() <= reach && is_open && planes.len() < 2 * MAX_PLANES {
                planes.push(rim);
            }
        }
    }

    let intersection = |planes: [(Vec3, f32); 3]| {
        let rows = Mat3::from_cols(planes[0].0, planes[1].0, planes[2].0).transpose();
        (rows.determinant().abs() > MIN_CREASE_SINE * MIN_CREASE_SINE)
            .then(|| rows.inverse() * Vec3::from(planes.map(|plane| plane.1)))
    };
    let mut found = Vec::new();
    for (i, second) in planes.iter().enumerate() {
        let line = face.normal.cross(second.normal).normalize();
        let thirds = planes[..i].iter().map(|third| ((third.normal, third.offset), Some(third)));
        for (equation, third) in thirds.chain([((line, line.dot(aimed - hit.point)), None)]) {
            let point = intersection([(face.normal, 0.0), (second.normal, second.offset), equation]);
            let is_real =
                |point: &Vec3| [&face, second].into_iter().chain(third).all(|plane| plane.contains(*point));
            let feature = if third.is_some() { SnapKind::Corner } else { SnapKind::Edge };
            found.extend(point.filter(is_real).map(|point| Snap { point: hit.point + point, kind: feature }));
        }
    }
    found
}
