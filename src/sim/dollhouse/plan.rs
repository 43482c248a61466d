//! The dollhouse as a plan: seen from straight above, to scale, and square to its walls.

use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::{Aabb, Pose, transform_bounds, yaw_pitch};
use crate::sim::marked_view::{Camera, Projection};

/// How many metres the window may show from top to bottom.
const HEIGHTS: RangeInclusive<f32> = 1.5..=200.0;
/// The eye is this many times that height above the cut, where its rays are all but parallel.
const DISTANCE_IN_HEIGHTS: f32 = 25.0;
/// A building first fills this much of the window's height, across and down. That leaves room for a panel on the left.
const FIRST_FIT: Vec2 = Vec2::new(1.1, 0.74);
const FIRST_OFFSET: Vec2 = Vec2::new(-0.17, -0.01);
const ZOOM_STEP: f32 = 1.15;

#[derive(Clone, Copy)]
pub struct PlanView {
    pub yaw: f32,
    /// The metres from the top of the window to its bottom.
    pub height: f32,
    /// What is in the middle of the window, at any level.
    centre: Vec3,
}

impl PlanView {
    pub fn of(building: &Aabb, yaw: f32) -> Self {
        let size = transform_bounds(building, &glam::Affine3A::from_rotation_y(-yaw)).extents().xz();
        let height = (size / FIRST_FIT).max_element().clamp(*HEIGHTS.start(), *HEIGHTS.end());
        let mut view = Self { yaw, height, centre: building.center() };
        view.pan(2.0 * FIRST_OFFSET);
        view
    }

    /// Moves the view to the right and up, in halves of the window's height.
    pub fn pan(&mut self, by: Vec2) {
        self.centre += Vec3::new(by.x, 0.0, -by.y).rotate_y(self.yaw) * self.height / 2.0;
    }

    /// Zooms out by this many steps, and keeps what is under the cursor there.
    pub fn zoom(&mut self, steps: f32, cursor: Vec2) {
        self.pan(cursor);
        self.height = (self.height * ZOOM_STEP.powf(steps)).clamp(*HEIGHTS.start(), *HEIGHTS.end());
        self.pan(-cursor);
    }

    pub fn scale_about(&mut self, point: Vec3, factor: f32) {
        self.centre = point.lerp(self.centre, factor);
        self.height = (self.height * factor).clamp(*HEIGHTS.start(), *HEIGHTS.end());
    }

    pub fn keep_within(&mut self, bounds: &Aabb) {
        self.centre = self.centre.clamp(bounds.mins, bounds.maxs);
    }

    /// What is at this place of the window, at the cut's level. The place is as for a cursor.
    pub fn point_at(mut self, place: Vec2, cut: f32) -> Vec3 {
        self.pan(place);
        self.centre.with_y(cut)
    }

    pub fn camera(&self, cut: f32) -> Camera {
        let eye = self.centre.with_y(cut + DISTANCE_IN_HEIGHTS * self.height);
        let fov_y = 2.0 * (0.5 / DISTANCE_IN_HEIGHTS).atan();
        Camera {
            pose: Pose::from_parts(eye, yaw_pitch(self.yaw, -FRAC_PI_2)),
            projection: Projection::Perspective { fov_y },
        }
    }
}
