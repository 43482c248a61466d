//! Finds a mesh's sharp edges, which the surface shader draws lines along.
//!
//! Each vertex has three flags, which are interpolated across its triangle. One that is 0 at both ends of an edge and
//! 1 at the far corner tells a pixel how far it is from that edge: Bærentzen et al. 2006, "Single-pass Wireframe
//! Rendering". So the lines need no geometry of their own, and nothing hides them but what hides their face.

use glam::Vec3;

use crate::model::{Material, Mesh};

/// The flags of a vertex that is on no sharp edge.
pub const NO_EDGES: u8 = 0b111;
/// Faces that meet with a smaller cosine than this make a sharp edge, unless they are shaded smoothly across it.
const MIN_FLAT_COSINE: f32 = 0.9;
const MIN_SMOOTH_COSINE: f32 = 0.95;
/// A larger mesh is a scan or a sculpture, whose facets are no edges.
const MAX_TRIANGLES: usize = 100_000;

/// The flags of each corner of each triangle. `welded` is [`Mesh::welded`].
pub fn flags(mesh: &Mesh, material: &Material, scale: Vec3, welded: &[u32]) -> Vec<[u8; 3]> {
    if material.is_alpha_tested() || mesh.triangles.len() > MAX_TRIANGLES {
        return vec![[NO_EDGES; 3]; mesh.triangles.len()];
    }
    // Each edge as its two vertices in the order of their places, with its triangle and the corner opposite.
    let mut edges = Vec::with_capacity(3 * mesh.triangles.len());
    for (triangle, vertices) in (0u32..).zip(&mesh.triangles) {
        edges.extend((0..3u8).map(|corner| {
            let mut ends = [1, 2].map(|step| vertices[usize::from(corner + step) % 3]);
            ends.sort_by_key(|&end| welded[end as usize]);
            (ends, triangle, corner)
        }));
    }
    let place = |&(ends, ..): &([u32; 2], u32, u8)| ends.map(|end| welded[end as usize]);
    edges.sort_unstable_by_key(place);
    let face_normal = |triangle: u32| {
        let [a, b, c] = mesh.corners(triangle as usize).map(|corner| corner * scale);
        (b - a).cross(c - a).normalize_or_zero()
    };
    let normal = |vertex: u32| mesh.attributes[vertex as usize].unit_normal();

    let mut is_sharp = vec![[true; 3]; mesh.triangles.len()];
    for sharing in edges.chunk_by(|a, b| place(a) == place(b)) {
        // No more than a few faces meet at a real edge.
        for &(ends, triangle, corner) in sharing {
            let mut others = sharing.iter().take(8).filter(|other| other.1 != triangle);
            is_sharp[triangle as usize][usize::from(corner)] = !others.any(|&(other_ends, other, _)| {
                (0..2).all(|end| normal(ends[end]).dot(normal(other_ends[end])) > MIN_SMOOTH_COSINE)
                    || face_normal(triangle).dot(face_normal(other)) > MIN_FLAT_COSINE
            });
        }
    }
    let of_triangle = |(vertices, is_sharp): (&[u32; 3], [bool; 3])| {
        // In this order, the two halves of a rectangle give their shared corners the same flags.
        let mut corners = [0, 1, 2];
        corners.sort_by_key(|&corner| (!is_sharp[corner], vertices[corner]));
        [0, 1, 2].map(|corner| {
            let flags = corners.iter().enumerate().filter(|&(_, &far)| far == corner || !is_sharp[far]);
            flags.map(|(flag, _)| 1 << flag).sum()
        })
    };
    mesh.triangles.iter().zip(is_sharp).map(of_triangle).collect()
}
