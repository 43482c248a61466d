//! Frustum culling.

use glam::{Mat4, Vec2, Vec4};

use crate::math::Aabb;
use crate::render_scene::Bounds2;

/// The whole of a picture, in clip space.
pub const CLIP_BOUNDS: Bounds2 = Bounds2 { min: Vec2::NEG_ONE, max: Vec2::ONE };

/// The four side planes of a view, facing inwards. They are a matrix's rows, so that a box meets them all at once.
#[derive(Default)]
pub struct Frustum {
    planes: Mat4,
    absolute_planes: Mat4,
}

impl Frustum {
    /// Makes the frustum of a region of clip space. The planes come from the matrix's rows: Gribb and Hartmann 2001,
    /// "Fast Extraction of Viewing Frustum Planes from the World-View-Projection Matrix".
    pub fn new(clip_from_world: Mat4, Bounds2 { min, max }: Bounds2) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        let planes = Mat4::from_cols(x - w * min.x, w * max.x - x, y - w * min.y, w * max.y - y).transpose();
        Self { planes, absolute_planes: planes.abs() }
    }

    /// False if the box lies wholly outside one of the planes.
    pub fn may_see(&self, bounds: &Aabb) -> bool {
        let innermost = self.planes * bounds.center().extend(1.0)
            + self.absolute_planes * bounds.half_extents().extend(0.0);
        innermost.cmpge(Vec4::ZERO).all()
    }
}
