//! An object's shape as a few convex pieces, one for each connected piece of its mesh, so that a
//! chair's legs go under a table.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{IVec3, Vec3};

use crate::math::{affine, bounds_of};
use crate::model::ObjectId;
use crate::scene::Scene;

/// The most pieces that an object has. Smaller ones are merged into their nearest neighbour.
const MAX_PIECES: usize = 40;
/// Vertices this close are one, in metres.
const WELD_DISTANCE: f32 = 1e-4;

/// The corners of each piece, in the object's own frame.
pub type ConvexPieces = Arc<[Vec<Vec3>]>;

/// The convex pieces of each object, worked out when it is first touched.
#[derive(Default)]
pub struct HullCache(HashMap<ObjectId, ConvexPieces>);

impl HullCache {
    pub fn of(&mut self, scene: &Scene, object: ObjectId) -> ConvexPieces {
        let work_out = || {
            merge_smallest(connected_pieces(scene, object))
                .iter()
                .map(|piece| extreme_points(piece))
                .collect()
        };
        self.0.entry(object).or_insert_with(work_out).clone()
    }
}

fn connected_pieces(scene: &Scene, object: ObjectId) -> Vec<Vec<Vec3>> {
    let object = scene.object(object);
    let pieces = object.parts.iter().flat_map(|&part| {
        let (mesh, transform) =
            (scene.mesh_of(part), affine(&object.authored_pose.inverse()) * scene.part(part).transform);
        mesh.islands.iter().map(move |piece| {
            let mut seen = HashSet::new();
            let corners = piece.triangles.clone().flat_map(|triangle| mesh.corners_at(triangle, &transform));
            corners.filter(|&point| seen.insert((point / WELD_DISTANCE).round().as_ivec3())).collect()
        })
    });
    pieces.collect()
}

fn merge_smallest(pieces: Vec<Vec<Vec3>>) -> Vec<Vec<Vec3>> {
    let mut measured: Vec<_> =
        pieces.into_iter().map(|piece| (bounds_of(piece.iter().copied()), piece)).collect();
    measured.sort_by(|a, b| b.0.extents().length().total_cmp(&a.0.extents().length()));
    for (bounds, piece) in measured.split_off(measured.len().min(MAX_PIECES)) {
        let gap =
            |host: &crate::math::Aabb| bounds.center().clamp(host.mins, host.maxs).distance(bounds.center());
        if let Some((_, host)) = measured.iter_mut().min_by(|a, b| gap(&a.0).total_cmp(&gap(&b.0))) {
            host.extend(piece);
        }
    }
    measured.into_iter().map(|(_, piece)| piece).collect()
}

/// The furthest points in a spread of directions: few enough to collide quickly.
fn extreme_points(points: &[Vec3]) -> Vec<Vec3> {
    if points.len() <= 32 {
        return points.to_vec();
    }
    let grid = |i: i32| (IVec3::new(i % 5, i / 5 % 5, i / 25) - 2).as_vec3();
    let cube = (0..125).map(grid).filter(|direction| direction.abs().max_element() == 2.0);
    // Directions close to the axes find the rim of a flat base, which a bevel would hide from the others.
    let near_axes = cube.clone().map(|d| Vec3::select(d.abs().cmpeq(Vec3::splat(2.0)), d, d * 0.004));
    let size = bounds_of(points.iter().copied()).extents().max(Vec3::splat(WELD_DISTANCE));
    let mut extremes: Vec<Vec3> = Vec::new();
    for direction in cube.chain(near_axes).map(|direction| direction / size) {
        let point = support_point(points, direction);
        if !extremes.contains(&point) {
            extremes.push(point);
        }
    }
    extremes
}

/// The point that lies furthest in a direction.
pub fn support_point(points: &[Vec3], direction: Vec3) -> Vec3 {
    let reaches = points.iter().map(|&point| (point.dot(direction), point));
    reaches.fold((f32::MIN, Vec3::ZERO), |best, next| if next.0 > best.0 { next } else { best }).1
}
