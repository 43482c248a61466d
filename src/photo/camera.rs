//! Turns a point of the picture into a ray.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};

use crate::math::{Pose, yaw_pitch};
use crate::render_scene::View;

#[derive(Clone, Copy)]
pub enum Camera {
    /// A thin lens. With an `aperture` of 0, all is sharp. That radius and the distance in `focus` are in metres.
    Lens { view: View, aperture: f32, focus: f32 },
    /// All round, in the equirectangular projection.
    Panorama(Pose),
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl Camera {
    pub fn pose(&self) -> Pose {
        match *self {
            Self::Lens { view, .. } => view.pose,
            Self::Panorama(pose) => pose,
        }
    }

    pub(super) fn has_depth_of_field(&self) -> bool {
        matches!(*self, Self::Lens { aperture, .. } if aperture > 0.0)
    }

    /// The angle of the picture's height, roughly.
    pub(super) fn angle(&self) -> f32 {
        match self {
            Self::Lens { view, .. } => view.fov_tangents.size().y,
            Self::Panorama(_) => PI,
        }
    }

    /// `at` runs from 0 to 1, from the top left corner. `on_lens` is in the unit disc.
    pub(super) fn ray(&self, at: Vec2, on_lens: Vec2) -> Ray {
        let (start, direction) = match *self {
            Self::Lens { view, aperture, focus } => {
                let tangents = view.fov_tangents.min + view.fov_tangents.size() * vec2(at.x, 1.0 - at.y);
                let start = (on_lens * aperture).extend(0.0);
                (start, (tangents.extend(-1.0) * focus - start).normalize())
            }
            Self::Panorama(_) => (Vec3::ZERO, yaw_pitch((0.5 - at.x) * TAU, (0.5 - at.y) * PI) * Vec3::NEG_Z),
        };
        let pose = self.pose();
        Ray { origin: pose.transform_point(start), direction: pose.rotation * direction }
    }

    /// Where the middle of the lens sees what the ray for `at` and `on_lens` meets after so many metres.
    pub(super) fn sharp_place(&self, at: Vec2, on_lens: Vec2, distance: f32) -> Vec2 {
        let Self::Lens { view, aperture, focus } = *self else { return at };
        let tangents = view.fov_tangents.min + view.fov_tangents.size() * vec2(at.x, 1.0 - at.y);
        let depth = distance / tangents.extend(1.0).length();
        at + on_lens * aperture * (depth.recip() - focus.recip()) * vec2(1.0, -1.0) / view.fov_tangents.size()
    }
}
