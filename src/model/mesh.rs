//! Triangles that share one material.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::math::{Aabb, bounds_of};

/// Vertices closer than this share of the mesh's size are one.
const WELD_TOLERANCE: f32 = 2e-6;

/// An indexed triangle list, in its own frame. Parts place it, and give it a material.
#[derive(Clone, Serialize, Deserialize)]
pub struct Mesh {
    #[serde(with = "super::encoding::bytes")]
    pub positions: Vec<Vec3>,
    #[serde(with = "super::encoding::bytes")]
    pub attributes: Vec<VertexAttributes>,
    #[serde(with = "super::encoding::bytes")]
    pub triangles: Vec<[u32; 3]>,
    /// In the order of their triangles.
    pub islands: Vec<Island>,
    #[serde(with = "super::encoding::Bounds")]
    pub bounds: Aabb,
}

/// A connected component of a mesh: a run of its triangles that are joined at their corners.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Island {
    pub triangles: Range<usize>,
    #[serde(with = "super::encoding::Bounds")]
    pub bounds: Aabb,
    /// If it is closed: twice its volume over its area, which is negative if it faces inwards.
    pub thickness: Option<f32>,
    /// It is closed, faces outwards and has no room inside, so its back is never seen.
    pub is_solid: bool,
}

/// What a vertex needs for shading, laid out as the GPU reads it.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct VertexAttributes {
    /// Signed and normalized. The fourth component is spare: on the GPU it holds the edge flags.
    pub normal: [i16; 4],
    /// One for each set of texture coordinates.
    pub uv: [Vec2; 2],
    /// Linear.
    pub colour: [u16; 4],
}

impl VertexAttributes {
    /// White, with no texture coordinates, and no normal yet.
    pub const PLAIN: Self = Self { normal: [0; 4], uv: [Vec2::ZERO; 2], colour: [u16::MAX; 4] };

    /// `normal` may have any length.
    pub fn set_normal(&mut self, normal: Vec3) {
        let scaled = normal.normalize_or(Vec3::Y).extend(0.0) * f32::from(i16::MAX);
        self.normal = scaled.round().to_array().map(|component| component as i16);
    }

    /// The mark is kept in the second texture coordinates, and holds only where the material has plaster.
    pub fn is_plastered(&self) -> bool {
        self.uv[1].x > 0.0
    }

    pub fn unit_normal(&self) -> Vec3 {
        Vec3::from_slice(&self.normal.map(f32::from)) / f32::from(i16::MAX)
    }
}

impl Mesh {
    /// Its islands are left to be found.
    pub fn new(
        mut positions: Vec<Vec3>,
        mut attributes: Vec<VertexAttributes>,
        triangles: Vec<[u32; 3]>,
    ) -> Self {
        positions.shrink_to_fit();
        attributes.shrink_to_fit();
        let bounds = bounds_of(positions.iter().copied());
        Self { positions, attributes, triangles, islands: Vec::new(), bounds }
    }

    /// One mesh of several, with the islands that they have.
    pub fn joined(meshes: impl IntoIterator<Item = Self>) -> Self {
        let (mut positions, mut attributes, mut triangles, mut islands) =
            <(Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default();
        for mesh in meshes {
            let (first, before) = (positions.len() as u32, triangles.len());
            let shifted = |own: Island| Island {
                triangles: before + own.triangles.start..before + own.triangles.end,
                ..own
            };
            islands.extend(mesh.islands.into_iter().map(shifted));
            triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
            positions.extend(mesh.positions);
            attributes.extend(mesh.attributes);
        }
        Self { islands, ..Self::new(positions, attributes, triangles) }
    }

    /// One of the islands, as a mesh of its own.
    pub fn island(&self, index: usize) -> Self {
        let (island, mut numbers) = (&self.islands[index], FxHashMap::default());
        let (mut positions, mut attributes) = (Vec::new(), Vec::new());
        let mut renumbered = |vertex: u32| {
            *numbers.entry(vertex).or_insert_with(|| {
                positions.push(self.positions[vertex as usize]);
                attributes.push(self.attributes[vertex as usize]);
                positions.len() as u32 - 1
            })
        };
        let triangles = Vec::from_iter(
            self.triangles[island.triangles.clone()].iter().map(|own| own.map(&mut renumbered)),
        );
        let islands = vec![Island { triangles: 0..triangles.len(), ..island.clone() }];
        Self { islands, ..Self::new(positions, attributes, triangles) }
    }

    /// The same mesh in another frame. A mirrored one still faces outwards.
    pub fn transformed(mut self, transform: &Affine3A) -> Self {
        let (determinant, for_normals) =
            (transform.matrix3.determinant(), transform.matrix3.inverse().transpose());
        self.positions.iter_mut().for_each(|point| *point = transform.transform_point3(*point));
        self.attributes.iter_mut().for_each(|own| own.set_normal(for_normals * own.unit_normal()));
        self.triangles.iter_mut().filter(|_| determinant < 0.0).for_each(|triangle| triangle.swap(1, 2));
        for island in &mut self.islands {
            let corners = self.triangles[island.triangles.clone()].as_flattened().iter();
            island.bounds = bounds_of(corners.map(|&vertex| self.positions[vertex as usize]));
            island.thickness = island.thickness.map(|own| own * determinant.abs().cbrt());
        }
        Self { bounds: bounds_of(self.positions.iter().copied()), ..self }
    }

    /// Keeps only the vertices that a triangle uses, in the order of their first use. The islands are dropped.
    pub fn without_unused_vertices(mut self) -> Self {
        let mut renumbered = vec![None; self.positions.len()];
        let (mut positions, mut attributes) = (Vec::new(), Vec::new());
        for vertex in self.triangles.as_flattened_mut() {
            *vertex = *renumbered[*vertex as usize].get_or_insert_with(|| {
                positions.push(self.positions[*vertex as usize]);
                attributes.push(self.attributes[*vertex as usize]);
                positions.len() as u32 - 1
            });
        }
        Self::new(positions, attributes, self.triangles)
    }

    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|vertex| self.positions[vertex as usize])
    }

    pub fn corners_at(&self, triangle: usize, transform: &Affine3A) -> [Vec3; 3] {
        self.corners(triangle).map(|corner| transform.transform_point3(corner))
    }

    pub fn area(&self, triangle: usize) -> f32 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a).length() / 2.0
    }

    /// For each vertex, the first that is in the same place.
    pub fn welded(&self) -> Vec<u32> {
        let bounds = bounds_of(self.positions.iter().copied());
        let cell = (bounds.extents().max_element() * WELD_TOLERANCE).max(f32::MIN_POSITIVE);
        let mut first: FxHashMap<IVec3, u32> = FxHashMap::default();
        let cells = self.positions.iter().map(|&point| ((point - bounds.mins) / cell).round().as_ivec3());
        (0..).zip(cells).map(|(vertex, cell)| *first.entry(cell).or_insert(vertex)).collect()
    }

    /// The index of the island that a triangle is in.
    pub fn island_of(&self, triangle: usize) -> usize {
        self.islands.partition_point(|island| island.triangles.end <= triangle)
    }

    /// Its vertices, transformed.
    pub fn points<'a>(&'a self, transform: &'a Affine3A) -> impl Iterator<Item = Vec3> + 'a {
        self.positions.iter().map(|&point| transform.transform_point3(point))
    }
}
