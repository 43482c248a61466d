//! Triangle meshes, and the transforms that they share with whole models.

use std::collections::HashMap;

use glam::{Affine3A, IVec3, Mat3, Vec2, Vec3, vec2, vec3};

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// In metres; welding divides by the size of the material's texture.
    pub uv: Vec2,
}

/// Loose triangles, anticlockwise from outside. Welding joins the vertices that are equal.
#[derive(Clone, Default)]
pub struct Mesh {
    pub triangles: Vec<[Vertex; 3]>,
}

/// A mesh's arrays, with equal vertices joined.
#[derive(Default)]
pub struct IndexedMesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colours: Vec<[u16; 4]>,
    pub indices: Vec<u32>,
}

/// Something that can be moved about and repeated.
pub trait Shape: Clone + Default {
    fn transformed(self, transform: Affine3A) -> Self;

    /// Both shapes as one.
    fn and(self, other: Self) -> Self;

    fn all(shapes: impl IntoIterator<Item = Self>) -> Self {
        shapes.into_iter().fold(Self::default(), Self::and)
    }

    fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.moved(vec3(x, y, z))
    }

    fn moved(self, offset: Vec3) -> Self {
        self.transformed(Affine3A::from_translation(offset))
    }

    fn raised(self, y: f32) -> Self {
        self.at(0.0, y, 0.0)
    }

    fn scaled(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Affine3A::from_scale(vec3(x, y, z)))
    }

    /// About Y: 90 turns +Z to +X.
    fn turned(self, degrees: f32) -> Self {
        self.transformed(Affine3A::from_rotation_y(degrees.to_radians()))
    }

    /// About X: 90 tips +Y to +Z.
    fn pitched(self, degrees: f32) -> Self {
        self.transformed(Affine3A::from_rotation_x(degrees.to_radians()))
    }

    /// About Z: 90 rolls +X to +Y.
    fn rolled(self, degrees: f32) -> Self {
        self.transformed(Affine3A::from_rotation_z(degrees.to_radians()))
    }

    /// With its mirror image on the other side of x = 0.
    fn left_and_right(self) -> Self {
        self.clone().and(self.scaled(-1.0, 1.0, 1.0))
    }

    /// With its mirror image on the other side of z = 0.
    fn front_and_back(self) -> Self {
        self.clone().and(self.scaled(1.0, 1.0, -1.0))
    }

    fn four_corners(self) -> Self {
        self.left_and_right().front_and_back()
    }

    /// `count` copies along X, centred on the original.
    fn row(self, count: usize, pitch: f32) -> Self {
        let middle = (count - 1) as f32 / 2.0;
        Self::all((0..count).map(|i| self.clone().at((i as f32 - middle) * pitch, 0.0, 0.0)))
    }

    /// `count` copies upwards from the original.
    fn stack(self, count: usize, pitch: f32) -> Self {
        Self::all((0..count).map(|i| self.clone().raised(i as f32 * pitch)))
    }

    /// `count` copies spread evenly about Y.
    fn ring(self, count: usize) -> Self {
        Self::all((0..count).map(|i| self.clone().turned(i as f32 * 360.0 / count as f32)))
    }
}

impl Shape for Mesh {
    fn transformed(mut self, transform: Affine3A) -> Self {
        let linear = Mat3::from(transform.matrix3);
        let for_normals = linear.inverse().transpose();
        for vertex in self.vertices_mut() {
            vertex.position = transform.transform_point3(vertex.position);
            vertex.normal = (for_normals * vertex.normal).normalize();
        }
        if linear.determinant() < 0.0 { self.with_reversed_winding() } else { self }
    }

    fn and(mut self, other: Self) -> Self {
        self.triangles.extend(other.triangles);
        self
    }
}

impl Mesh {
    pub fn vertices_mut(&mut self) -> impl Iterator<Item = &mut Vertex> {
        self.triangles.iter_mut().flatten()
    }

    /// Adds a convex polygon as a fan, leaving out triangles that have no area.
    pub fn push_polygon(&mut self, corners: &[Vertex]) {
        let fan = corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]);
        self.triangles.extend(fan.filter(|triangle| area_normal(triangle).length() > 1e-7));
    }

    /// Adds a flat-shaded convex polygon.
    pub fn push_face(&mut self, corners: &[Vec3]) {
        let first = self.triangles.len();
        let vertex = |&position| Vertex { position, normal: Vec3::Y, uv: Vec2::ZERO };
        self.push_polygon(&corners.iter().map(vertex).collect::<Vec<_>>());
        for triangle in &mut self.triangles[first..] {
            let normal = area_normal(triangle).normalize();
            triangle.iter_mut().for_each(|vertex| vertex.normal = normal);
        }
    }

    /// Reverses the winding, so that the triangles are seen from their other side. Normals stay as they are.
    pub fn with_reversed_winding(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }

    /// Gives a sheet a back, this far behind it along Z. The two have the same triangles, and so never cross.
    pub fn lined(self, gap: f32) -> Self {
        let mut back = self.clone().at(0.0, 0.0, -gap).with_reversed_winding();
        back.vertices_mut().for_each(|vertex| vertex.normal = -vertex.normal);
        self.and(back)
    }

    /// Moves every point, and shades the result smoothly.
    pub fn warped(mut self, warp: impl Fn(Vec3) -> Vec3) -> Self {
        self.vertices_mut().for_each(|vertex| vertex.position = warp(vertex.position));
        self.smoothed()
    }

    /// Blends normals across all but sharp edges. Large faces count for more, so that they stay flat and
    /// their bevels take the curve.
    pub fn smoothed(mut self) -> Self {
        const SHARP_COSINE: f32 = 0.45;
        let key = |position: Vec3| (position * 2e4).round().as_ivec3();
        let mut normals_at: HashMap<IVec3, Vec<Vec3>> = HashMap::new();
        for triangle in &self.triangles {
            for corner in 0..3 {
                let [here, next, last] = [0, 1, 2].map(|i| triangle[(corner + i) % 3].position);
                let angle = (next - here).normalize().angle_between((last - here).normalize());
                normals_at.entry(key(here)).or_default().push(area_normal(triangle) * angle.max(1e-3));
            }
        }
        for triangle in &mut self.triangles {
            let own = area_normal(triangle).normalize();
            for vertex in triangle {
                let faces = normals_at[&key(vertex.position)].iter();
                let sum: Vec3 = faces.filter(|face| face.normalize().dot(own) > SHARP_COSINE).sum();
                vertex.normal = sum.normalize_or(own);
            }
        }
        self
    }

    /// Box-projects the texture along the world's axes, so that courses of brick run on from face to face.
    pub fn with_world_uvs(self) -> Self {
        self.projected(|point, axis| match axis {
            0 => vec2(point.z, -point.y),
            1 => vec2(point.x, point.z),
            _ => vec2(point.x, -point.y),
        })
    }

    /// Box-projects the texture with U, a timber's grain, along the longer side of each face of the bounds.
    pub fn with_grain_uvs(self) -> Self {
        let positions = || self.triangles.iter().flatten().map(|vertex| vertex.position);
        let size = positions().fold(Vec3::MIN, Vec3::max) - positions().fold(Vec3::MAX, Vec3::min);
        // Pieces of different sizes are cut from different parts of the board.
        let offset = Vec2::splat((size.element_sum() * 7.3).fract());
        self.projected(|point, axis| {
            let (a, b) = ((axis + 1) % 3, (axis + 2) % 3);
            offset + if size[a] >= size[b] { vec2(point[a], point[b]) } else { vec2(point[b], point[a]) }
        })
    }

    fn projected(mut self, uv: impl Fn(Vec3, usize) -> Vec2) -> Self {
        for triangle in &mut self.triangles {
            // The bias settles the ties on 45° bevels the same way for both halves of a quad.
            let axis = (area_normal(triangle).abs() * vec3(1.0, 1.02, 1.01)).max_position();
            triangle.iter_mut().for_each(|vertex| vertex.uv = uv(vertex.position, axis));
        }
        self
    }
}

/// The face normal, with a length of twice the area.
fn area_normal([a, b, c]: &[Vertex; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position)
}
