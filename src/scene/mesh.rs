//! Triangles that share one material.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};

use crate::math::Aabb;

#[derive(Clone)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub surface: Vec<SurfacePoint>,
    pub triangles: Vec<[u32; 3]>,
    /// In the order of their triangles.
    pub pieces: Vec<Piece>,
    pub bounds: Aabb,
    /// The one that the file gives it. A part may have another.
    pub material: usize,
}

/// Triangles that hang together.
#[derive(Clone, PartialEq)]
pub struct Piece {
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
pub struct SurfacePoint {
    pub normal: [i16; 4],
    pub uv: [Vec2; 2],
    /// Linear.
    pub colour: [u16; 4],
}

impl SurfacePoint {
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

    pub fn piece_of(&self, triangle: usize) -> usize {
        self.pieces.partition_point(|piece| piece.triangles.end <= triangle)
    }

    pub fn points<'a>(&'a self, transform: &'a Affine3A) -> impl Iterator<Item = Vec3> + 'a {
        self.positions.iter().map(|&point| transform.transform_point3(point))
    }
}
