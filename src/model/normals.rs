//! Normals for a mesh whose file gives none.

use glam::Vec3;

use super::{Mesh, VertexAttributes};

/// A mesh is a scan if it has more triangles than this, and hardly any flat face: fewer than this share of them lie in
/// the plane of the next.
const MIN_TRIANGLES_IN_SCAN: usize = 50_000;
const MAX_COPLANAR_SHARE_IN_SCAN: f32 = 0.1;
/// The greatest angle between faces that count as coplanar, in radians.
const MAX_COPLANAR_ANGLE: f32 = 1e-3;
/// How many of the latest vertices are searched for an equal one. The two halves of a quad follow one another.
const VERTICES_SEARCHED: usize = 4;

impl Mesh {
    /// Flat, as glTF says, except in a scan. There facets would show the noise, and take six times the vertices. The
    /// islands are dropped.
    pub fn with_computed_normals(self) -> Self {
        if self.is_scan() { self.with_smooth_normals() } else { self.with_flat_normals() }
    }

    fn is_scan(&self) -> bool {
        let count = self.triangles.len();
        let normal = |triangle| self.area_normal(triangle).normalize_or_zero();
        let coplanar = (1..count).filter(|&i| normal(i - 1).distance(normal(i)) < MAX_COPLANAR_ANGLE);
        count > MIN_TRIANGLES_IN_SCAN && (coplanar.count() as f32) < MAX_COPLANAR_SHARE_IN_SCAN * count as f32
    }

    /// The normal's length is twice the triangle's area.
    fn area_normal(&self, triangle: usize) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a)
    }

    fn with_smooth_normals(mut self) -> Self {
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for (i, triangle) in self.triangles.iter().enumerate() {
            triangle.iter().for_each(|&vertex| sums[vertex as usize] += self.area_normal(i));
        }
        self.attributes.iter_mut().zip(sums).for_each(|(own, sum)| own.set_normal(sum.normalize_or(Vec3::Y)));
        self.without_unused_vertices()
    }

    fn with_flat_normals(mut self) -> Self {
        let (mut positions, mut attributes) = (Vec::new(), Vec::<VertexAttributes>::new());
        for i in 0..self.triangles.len() {
            let normal = self.area_normal(i).normalize_or(Vec3::Y);
            for corner in &mut self.triangles[i] {
                let (position, mut own) =
                    (self.positions[*corner as usize], self.attributes[*corner as usize]);
                own.set_normal(normal);
                let mut latest = (0..positions.len()).rev().take(VERTICES_SEARCHED);
                *corner =
                    latest.find(|&i| positions[i] == position && attributes[i] == own).unwrap_or_else(|| {
                        positions.push(position);
                        attributes.push(own);
                        positions.len() - 1
                    }) as u32;
            }
        }
        Self::new(positions, attributes, self.triangles)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A floor of `cells` by `cells` that turns up into a wall half way along.
    fn floor_and_wall(cells: u32, roughness: f32) -> Mesh {
        let mut random = fastrand::Rng::with_seed(1);
        let point = |i: u32| {
            let (x, along, half) = ((i % (cells + 1)) as f32, (i / (cells + 1)) as f32, (cells / 2) as f32);
            Vec3::new(x, (along - half).max(0.0), along.min(half)) + roughness * random.f32()
        };
        let positions: Vec<_> = (0..(cells + 1).pow(2)).map(point).collect();
        let firsts = (0..cells * cells).map(|cell| cell + cell / cells);
        let triangles =
            firsts.flat_map(|i| [[i, i + cells + 1, i + 1], [i + 1, i + cells + 1, i + cells + 2]]);
        let attributes = vec![VertexAttributes::PLAIN; positions.len()];
        Mesh::new(positions, attributes, triangles.collect())
    }

    /// The least cosine between a triangle's own normal and that of one of its vertices.
    fn least_agreement(mesh: &Mesh) -> f32 {
        let cosines = (0..mesh.triangles.len()).flat_map(|i| {
            let flat = mesh.area_normal(i).normalize();
            mesh.triangles[i].map(|vertex| mesh.attributes[vertex as usize].unit_normal().dot(flat))
        });
        cosines.fold(1.0, f32::min)
    }

    #[test]
    fn a_coarse_mesh_and_a_fine_one_with_flat_faces_are_shaded_flat() {
        for mesh in [floor_and_wall(20, 0.05), floor_and_wall(200, 0.0)] {
            assert!(least_agreement(&mesh.with_computed_normals()) > 0.9999);
        }
    }

    #[test]
    fn a_scan_is_shaded_smoothly_with_no_more_vertices() {
        let mesh = floor_and_wall(200, 0.05).with_computed_normals();
        assert_eq!(mesh.positions.len(), 201 * 201);
        assert!((0.3..0.8).contains(&least_agreement(&mesh)), "{}", least_agreement(&mesh));
    }

    #[test]
    fn the_halves_of_a_flat_quad_share_their_diagonal() {
        let positions = vec![Vec3::ZERO, Vec3::Z, Vec3::X, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
        let quad = Mesh::new(positions, vec![VertexAttributes::PLAIN; 6], vec![[0, 1, 2], [3, 4, 5]]);
        assert_eq!(quad.with_computed_normals().triangles, [[0, 1, 2], [2, 1, 3]]);
    }
}
