//! Upright boxes at any angle.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec3};

use crate::math::{Aabb, BoundingVolume, Plane, bounds_of, transform_bounds};
use crate::region::{self, Region};

/// An upright box. Its own X runs `along`, its Y is the world's, and its Z is its [`Self::normal`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    pub along: Vec3,
    /// The box in its own axes, which share the world's origin.
    pub bounds: Aabb,
}

impl Zone {
    /// The box that stands on a centre line.
    pub fn on_line(from: Vec3, to: Vec3, thickness: f32, height: f32) -> Self {
        let axes =
            Self::around((to - from).with_y(0.0).normalize_or(Vec3::X), [from, to.with_y(from.y + height)]);
        axes.grown(Vec3::Z * thickness / 2.0)
    }

    pub fn around(along: Vec3, points: impl IntoIterator<Item = Vec3>) -> Self {
        let axes = Self { along, bounds: Aabb::new_invalid() };
        axes.with(axes.measure(points))
    }

    pub fn normal(&self) -> Vec3 {
        self.along.cross(Vec3::Y)
    }

    pub fn to_world(self) -> Affine3A {
        Affine3A::from_cols(self.along.into(), Vec3::Y.into(), self.normal().into(), Vec3::ZERO.into())
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        vec3(point.dot(self.along), point.y, point.dot(self.normal()))
    }

    pub fn world(&self, local: Vec3) -> Vec3 {
        self.along * local.x + Vec3::Y * local.y + self.normal() * local.z
    }

    /// The bounds of some points, in this box's axes.
    pub fn measure(&self, points: impl IntoIterator<Item = Vec3>) -> Aabb {
        bounds_of(points.into_iter().map(|point| self.local(point)))
    }

    /// Another box in the same axes.
    pub fn with(&self, bounds: Aabb) -> Self {
        Self { bounds, ..*self }
    }

    /// The same box, but with these limits on one of its axes.
    pub fn spanning(&self, axis: usize, [low, high]: [f32; 2]) -> Self {
        let mut bounds = self.bounds;
        (bounds.mins[axis], bounds.maxs[axis]) = (low.min(high), low.max(high));
        self.with(bounds)
    }

    pub fn limits(&self, axis: usize) -> [f32; 2] {
        [self.bounds.mins[axis], self.bounds.maxs[axis]]
    }

    pub fn grown(&self, margins: Vec3) -> Self {
        self.with(Aabb::new(self.bounds.mins - margins, self.bounds.maxs + margins))
    }

    pub fn moved(&self, offset: Vec3) -> Self {
        self.with(Aabb::new(self.bounds.mins + self.local(offset), self.bounds.maxs + self.local(offset)))
    }

    /// The length, the height and the thickness.
    pub fn size(&self) -> Vec3 {
        self.bounds.extents()
    }

    pub fn centre(&self) -> Vec3 {
        self.world(self.bounds.center())
    }

    /// The middle of the bottom face.
    pub fn foot(&self) -> Vec3 {
        self.centre().with_y(self.bounds.mins.y)
    }

    /// The ends of the bottom face's centre line.
    pub fn ends(&self) -> [Vec3; 2] {
        [-0.5, 0.5].map(|share| self.foot() + self.along * self.size().x * share)
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.bounds.contains_local_point(self.local(point))
    }

    pub fn corners(&self) -> [Vec3; 8] {
        self.bounds.vertices().map(|corner| self.world(corner))
    }

    pub fn world_bounds(&self) -> Aabb {
        transform_bounds(&self.bounds, &self.to_world())
    }

    pub fn intersects(&self, other: &Self) -> bool {
        self.bounds.intersects(&self.measure(other.corners()))
            && other.bounds.intersects(&other.measure(self.corners()))
    }

    /// How far another box overlaps this one along each of this one's axes. A gap is negative.
    pub fn overlap(&self, other: &Self) -> Vec3 {
        let other = self.measure(other.corners());
        self.bounds.maxs.min(other.maxs) - self.bounds.mins.max(other.mins)
    }

    pub fn is_parallel_to(&self, other: &Self) -> bool {
        self.along.dot(other.along).abs() > super::PARALLEL
    }

    /// The six sides, whose normals point outwards.
    pub fn sides(&self) -> [Plane; 6] {
        let axes = [self.along, Vec3::Y, self.normal()];
        std::array::from_fn(|i| match i % 2 {
            0 => Plane { normal: -axes[i / 2], offset: -self.bounds.mins[i / 2] },
            _ => Plane { normal: axes[i / 2], offset: self.bounds.maxs[i / 2] },
        })
    }

    /// The corners of the box as seen from above, in x and z.
    pub fn outline(&self) -> [Vec2; 4] {
        let Aabb { mins, maxs } = self.bounds;
        [mins, mins.with_x(maxs.x), maxs, maxs.with_x(mins.x)].map(|corner| self.world(corner).xz())
    }

    pub fn footprint(&self) -> Region {
        region::covered_by([self.outline()])
    }

    /// The box as seen from its front, in its own x and y.
    pub fn elevation(&self) -> Region {
        region::rectangle(self.bounds.mins.xy(), self.bounds.maxs.xy())
    }
}
