//! Triangles that share one material.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, IVec3, Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::math::{Aabb, bounds_of};

/// Vertices closer than this share of the mesh's size are one.
const WELD: f32 = 2e-6;

#[derive(Clone)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub attributes: Vec<VertexAttributes>,
    pub triangles: Vec<[u32; 3]>,
    /// In the order of their triangles.
    pub islands: Vec<Island>,
    pub bounds: Aabb,
    /// The one that the file gives it. A part may have another.
    pub material: usize,
}

/// Triangles that hang together.
#[derive(Clone, PartialEq)]
pub struct Island {
    pub triangles: Range<usize>,
    pub bounds: Aabb,
    /// If it is closed: twice its volume over its area, which is negative if it faces inwards.
    pub thickness: Option<f32>,
    /// It is closed, faces outwards and has no room inside, so its back is never seen.
    pub is_solid: bool,
}

/// What a vertex needs for shading, laid out as the GPU reads it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct VertexAttributes {
    pub normal: [i16; 4],
    pub uv: [Vec2; 2],
    /// Linear.
    pub colour: [u16; 4],
}

impl VertexAttributes {
    pub fn unit_normal(&self) -> Vec3 {
        Vec3::from_slice(&self.normal.map(f32::from)) / 32767.0
    }
}

impl Mesh {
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
        let cell = (bounds.extents().max_element() * WELD).max(f32::MIN_POSITIVE);
        let mut first: FxHashMap<IVec3, u32> = FxHashMap::default();
        let cells = self.positions.iter().map(|&point| ((point - bounds.mins) / cell).round().as_ivec3());
        (0..).zip(cells).map(|(vertex, cell)| *first.entry(cell).or_insert(vertex)).collect()
    }

    pub fn island_of(&self, triangle: usize) -> usize {
        self.islands.partition_point(|piece| piece.triangles.end <= triangle)
    }

    pub fn points<'a>(&'a self, transform: &'a Affine3A) -> impl Iterator<Item = Vec3> + 'a {
        self.positions.iter().map(|&point| transform.transform_point3(point))
    }
}
