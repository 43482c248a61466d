//! The flat faces of a mirror's material that are worth drawing the scene again for.

use glam::Vec3;

use super::Charts;
use crate::model::Mesh;

/// Anything less than this many metres wide is a chrome frame or a tap, which a probe does well enough.
const MIN_WIDTH: f32 = 0.12;
/// A mirror fills at least this share of the rectangle round it.
const MIN_FILLED_SHARE: f32 = 0.45;
/// How far its corners may lie off its plane, in metres.
const MAX_WARP: f32 = 0.001;

/// One flat mirror, in its mesh's space.
pub struct MirrorFace {
    pub triangles: Vec<[Vec3; 3]>,
}

/// Finds the mirrors whose first triangle is among the `members` of one cluster, which are sorted.
pub fn find(mesh: &Mesh, scale: Vec3, charts: &Charts, members: &[usize]) -> Vec<MirrorFace> {
    let own = members.iter().filter_map(|&member| {
        Some(&charts.all[charts.of(member)?]).filter(|chart| chart.triangles[0] as usize == member)
    });
    let faces = own.filter_map(|chart| {
        let triangles: Vec<_> =
            chart.triangles.iter().map(|&triangle| mesh.corners(triangle as usize)).collect();
        let [u, v] = chart.edges.map(|edge| edge * scale);
        let (normal, rectangle) = u.cross(v).normalize_and_length();
        let area: f32 =
            triangles.iter().map(|[a, b, c]| ((b - a) * scale).cross((c - a) * scale).length() / 2.0).sum();
        let is_flat = triangles
            .as_flattened()
            .iter()
            .all(|corner| ((corner - chart.corner) * scale).dot(normal).abs() < MAX_WARP);
        (is_flat && u.length().min(v.length()) >= MIN_WIDTH && area >= MIN_FILLED_SHARE * rectangle)
            .then_some(MirrorFace { triangles })
    });
    faces.collect()
}
