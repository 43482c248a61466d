//! A view that someone has marked up, as a note's is: its camera, its cuts, and what it hides and colours.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::world::World;
use crate::math::{Aabb, BoundingVolume, Plane, Pose, forward};
use crate::render_scene::{SectionBox, Tints};
use crate::spatial_index::RayHit;

/// The renderer has only perspective, so an orthogonal camera stands back by this many times its picture's height,
/// where rays are within half a degree of parallel. Past the second figure, in metres, depth would be too coarse.
const ORTHOGONAL_DISTANCE_IN_HEIGHTS: f32 = 60.0;
const MAX_ORTHOGONAL_DISTANCE: f32 = 1500.0;

/// A camera with its own lens, which may lean to one side.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub pose: Pose,
    pub projection: Projection,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// The vertical angle is in radians.
    Perspective { fov_y: f32 },
    /// The picture shows this many metres from top to bottom.
    Orthogonal { height: f32 },
}

#[derive(Clone, Default)]
pub struct MarkedView {
    /// At a desk this is the eye, until the visitor walks or looks round.
    pub camera: Option<Camera>,
    /// Their normals point to what is left.
    pub cuts: Vec<Plane>,
    pub out_of_view: FxHashSet<usize>,
    pub tints: Tints,
}

impl Camera {
    /// The pose and the vertical angle of a perspective camera that shows the same.
    pub fn as_perspective(&self) -> (Pose, f32) {
        match self.projection {
            Projection::Perspective { fov_y } => (self.pose, fov_y),
            Projection::Orthogonal { height } => {
                let back = (ORTHOGONAL_DISTANCE_IN_HEIGHTS * height).min(MAX_ORTHOGONAL_DISTANCE);
                (self.pose.prepend_translation(Vec3::Z * back), 2.0 * (height / 2.0 / back).atan())
            }
        }
    }

    pub fn is_orthogonal(&self) -> bool {
        matches!(self.projection, Projection::Orthogonal { .. })
    }
}

impl MarkedView {
    /// Whether it shows the building in any other way than as it is.
    pub fn changes_building(&self) -> bool {
        !(self.cuts.is_empty() && self.out_of_view.is_empty() && self.tints.is_empty())
    }

    /// `scene` is the box round all that there is.
    pub fn section_box(&self, scene: &Aabb) -> Option<SectionBox> {
        // An orthogonal camera shows nothing of what is behind it.
        let behind = self.camera.filter(Camera::is_orthogonal).map(|Camera { pose, .. }| Plane {
            normal: forward(&pose),
            offset: forward(&pose).dot(pose.translation),
        });
        let planes = behind.into_iter().chain(self.cuts.iter().copied());
        planes.clone().next().map(|_| SectionBox::new(scene.loosened(1.0), planes))
    }

    /// The surface in the middle of the camera's picture.
    pub fn subject(&self, world: &World) -> Option<RayHit> {
        let (from, ahead) = self.camera.map(|camera| (camera.pose.translation, forward(&camera.pose)))?;
        let section = self.section_box(&world.scene.building.bounds);
        let [near, far] = section.map_or(Some([0.0, f32::MAX]), |section| section.clip_ray(from, ahead))?;
        let is_shown = |part| !self.out_of_view.contains(&world.scene.part(part).element);
        world.spatial.cast_ray(from + ahead * near.max(0.0), ahead, far - near.max(0.0), is_shown)
    }
}
