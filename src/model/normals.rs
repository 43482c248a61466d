//! Normals for a mesh whose file gives none.

use glam::Vec3;

use super::{Mesh, VertexAttributes};

/// A mesh with more triangles than this may be a scan. Flat facets would show its noise, and take six times the
/// vertices.
const MAX_TRIANGLES_ALL_FLAT: usize = 50_000;
/// In such a mesh, a triangle is shaded smoothly if no edge is longer than this share of the mesh's diagonal,
const MAX_SMOOTH_EDGE: f32 = 0.02;
/// at each corner where the cosine between its own normal and the mean is above this. Right angles stay sharp.
const MIN_SMOOTH_COSINE: f32 = 0.75;
/// How many of the latest vertices are searched for an equal one. The two halves of a quad follow one another.
const VERTICES_SEARCHED: usize = 4;

impl Mesh {
    /// Gives each triangle its own normal, but for the small ones of a very fine mesh. The islands are dropped.
    pub fn with_computed_normals(mut self) -> Self {
        let is_fine = self.triangles.len() > MAX_TRIANGLES_ALL_FLAT;
        let mean_normals = if is_fine { self.mean_normals() } else { Vec::new() };
        let max_smooth_edge = MAX_SMOOTH_EDGE * self.bounds.extents().length();
        let mut smooth_vertices = vec![None; mean_normals.len()];
        let (mut positions, mut attributes) = (Vec::new(), Vec::<VertexAttributes>::new());
        for triangle in &mut self.triangles {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
            let flat = (b - a).cross(c - a).normalize_or(Vec3::Y);
            let is_small = a.distance(b).max(b.distance(c)).max(c.distance(a)) < max_smooth_edge;
            for corner in triangle {
                let vertex = *corner as usize;
                let mut add = |normal: Vec3| {
                    let (position, mut own) = (self.positions[vertex], self.attributes[vertex]);
                    own.set_normal(normal);
                    let mut latest = (0..positions.len()).rev().take(VERTICES_SEARCHED);
                    latest.find(|&i| positions[i] == position && attributes[i] == own).unwrap_or_else(|| {
                        positions.push(position);
                        attributes.push(own);
                        positions.len() - 1
                    }) as u32
                };
                *corner = match mean_normals.get(vertex) {
                    Some(&mean) if is_small && mean.dot(flat) > MIN_SMOOTH_COSINE => {
                        *smooth_vertices[vertex].get_or_insert_with(|| add(mean))
                    }
                    _ => add(flat),
                };
            }
        }
        Self::new(positions, attributes, self.triangles)
    }

    /// For each vertex, of the triangles that use it, weighted by their areas.
    fn mean_normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for (i, triangle) in self.triangles.iter().enumerate() {
            let [a, b, c] = self.corners(i);
            triangle.iter().for_each(|&vertex| sums[vertex as usize] += (b - a).cross(c - a));
        }
        sums.into_iter().map(Vec3::normalize_or_zero).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A floor of `cells` by `cells` that is a little rough, and that turns up into a wall half way along.
    fn floor_and_wall(cells: u32) -> Mesh {
        let mut random = fastrand::Rng::with_seed(1);
        let point = |i: u32| {
            let (x, along, half) = ((i % (cells + 1)) as f32, (i / (cells + 1)) as f32, (cells / 2) as f32);
            Vec3::new(x, (along - half).max(0.0), along.min(half)) + 0.05 * random.f32()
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
            let [a, b, c] = mesh.corners(i);
            let flat = (b - a).cross(c - a).normalize();
            mesh.triangles[i].map(|vertex| mesh.attributes[vertex as usize].unit_normal().dot(flat))
        });
        cosines.fold(1.0, f32::min)
    }

    #[test]
    fn a_coarse_mesh_is_shaded_flat() {
        assert!(least_agreement(&floor_and_wall(20).with_computed_normals()) > 0.9999);
    }

    #[test]
    fn a_fine_mesh_keeps_its_shared_vertices_and_its_right_angles() {
        let mesh = floor_and_wall(200).with_computed_normals();
        assert!(mesh.positions.len() < 201 * 201 + 6 * 201, "{}", mesh.positions.len());
        // A smoothed right angle would give 0.71 at the most.
        assert!(least_agreement(&mesh) > 0.85, "{}", least_agreement(&mesh));
    }

    #[test]
    fn the_halves_of_a_flat_quad_share_their_diagonal() {
        let positions = vec![Vec3::ZERO, Vec3::Z, Vec3::X, Vec3::X, Vec3::Z, Vec3::X + Vec3::Z];
        let quad = Mesh::new(positions, vec![VertexAttributes::PLAIN; 6], vec![[0, 1, 2], [3, 4, 5]]);
        assert_eq!(quad.with_computed_normals().triangles, [[0, 1, 2], [2, 1, 3]]);
    }
}
