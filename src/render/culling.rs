//! Boxes against the four sides of a view.

use glam::{Mat4, Vec2, Vec4};

use crate::math::Aabb;

/// Four planes, transposed so that a box meets them all at once.
pub struct Frustum {
    planes: Mat4,
    reach: Mat4,
}

impl Frustum {
    pub fn of_view(clip_from_world: Mat4) -> Self {
        Self::of_region(clip_from_world, Vec2::NEG_ONE, Vec2::ONE)
    }

    /// The part of a view between two corners in clip space.
    pub fn of_region(clip_from_world: Mat4, low: Vec2, high: Vec2) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        let planes =
            Mat4::from_cols(x - w * low.x, w * high.x - x, y - w * low.y, w * high.y - y).transpose();
        Self { planes, reach: planes.abs() }
    }

    pub fn may_see(&self, bounds: &Aabb) -> bool {
        let innermost =
            self.planes * bounds.center().extend(1.0) + self.reach * bounds.half_extents().extend(0.0);
        innermost.cmpge(Vec4::ZERO).all()
    }
}
