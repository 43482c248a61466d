//! The large faces of a cluster, as convex quads to hide other things behind.

use glam::Vec3;

use super::Charts;
use crate::model::Mesh;

/// The smallest occluder, in square metres. A door's trim is worth having, since it closes the crack round the leaf.
const MIN_AREA: f32 = 0.03;
/// A face whose triangles are smaller than this, on average, costs more to draw than it saves.
const MIN_TRIANGLE_AREA: f32 = 0.004;
/// How many triangles further on the other half of a quad is looked for.
const LOOK_AHEAD: usize = 6;
/// How far a quad's fourth corner may lie off the plane of the others, as a share of its edge.
const MAX_WARP: f32 = 1e-5;

/// The triangles of one chart, as quads. It has all of them or none, since one sliver left out would let everything through.
pub struct Occluder {
    /// The occluder's area, in square metres.
    pub area: f32,
    /// The occluder's quads, in the mesh's own space. A triangle has its last corner twice.
    pub quads: Vec<[Vec3; 4]>,
}

/// Among the `members` of one cluster, largest first.
pub fn find(mesh: &Mesh, scale: Vec3, charts: &Charts, members: &[usize]) -> Vec<Occluder> {
    let mut charted: Vec<_> =
        members.iter().filter_map(|&member| Some((charts.of(member)?, member))).collect();
    charted.sort_unstable();
    let doubled_area = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a);
    let face = |run: &[(usize, usize)]| {
        let corners = run.iter().map(|&(_, triangle)| mesh.corners(triangle));
        let area =
            corners.clone().map(|all| doubled_area(all.map(|p| p * scale)).length() / 2.0).sum::<f32>();
        (area >= MIN_AREA.max(MIN_TRIANGLE_AREA * run.len() as f32))
            .then(|| Occluder { area, quads: into_quads(corners.map(Some).collect()) })
    };
    let mut faces: Vec<_> = charted.chunk_by(|a, b| a.0 == b.0).filter_map(face).collect();
    faces.sort_by(|a, b| b.area.total_cmp(&a.area));
    faces
}

/// Joins triangles into quads where it can, which halves the work of drawing them.
fn into_quads(mut triangles: Vec<Option<[Vec3; 3]>>) -> Vec<[Vec3; 4]> {
    let mut quads = Vec::new();
    for i in 0..triangles.len() {
        let Some(first @ [a, b, c]) = triangles[i].take() else { continue };
        let joined = triangles[i + 1..].iter_mut().take(LOOK_AHEAD).find_map(|other| {
            let quad = join(first, (*other)?)?;
            *other = None;
            Some(quad)
        });
        quads.push(joined.unwrap_or([a, b, c, c]));
    }
    quads
}

/// The quad that two triangles make, if they share an edge, and together are flat and convex.
fn join(first: [Vec3; 3], second: [Vec3; 3]) -> Option<[Vec3; 4]> {
    let rotations = |[a, b, c]: [Vec3; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    rotations(first).into_iter().find_map(|[a, b, c]| {
        let [_, _, d] = rotations(second).into_iter().find(|other| other[0] == a && other[1] == c)?;
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let is_convex = (a - d).cross(b - a).dot(normal) > 0.0 && (c - b).cross(d - c).dot(normal) > 0.0;
        (is_convex && (d - a).dot(normal).abs() <= MAX_WARP * a.distance(d)).then_some([a, b, c, d])
    })
}
