//! Where the sun's shadow map looks: a sharp cascade round the viewer, and a coarse one beyond.
//!
//! The sun stands still, so the map is kept from frame to frame. Only the rectangle under something that moved is
//! drawn again, and a whole cascade only when the viewer has left its middle.

use std::sync::{Arc, Weak};

use glam::{Affine3A, Mat4, Vec3, Vec3Swizzles, vec3};

use super::frustum::CLIP_BOUNDS;
use crate::math::{Aabb, looking, transform_bounds};
use crate::model::Model;
use crate::render_scene::Bounds2;
use crate::shader_constants::{FAR_CASCADE, NEAR_CASCADE, SHADOW_CASCADES, SHADOW_MAP_SIDE};

/// The most that each cascade reaches from its centre, in metres.
const NEAR_RADIUS: f32 = 16.0;
const FAR_RADIUS: f32 = 100.0;
/// A cascade that holds the whole building is this much larger than it.
const MARGIN: f32 = 1.05;
/// A cascade is this much deeper than it is wide.
const DEPTH_RATIO: f32 = 2.5;
/// The share of its radius that the viewer may go from a cascade's centre before it follows.
const SLACK: f32 = 0.6;
/// A viewer who is this many times that far away has jumped there, and not walked.
const JUMP: f32 = 1.6;

/// An orthographic view from the sun, which is one layer of the shadow map.
#[derive(Default)]
pub struct Cascade {
    pub clip_from_world: Mat4,
    /// What must be drawn again, in clip space.
    pub dirty: Option<Bounds2>,
    to_sun: Vec3,
    centre: Vec3,
    radius: f32,
}

impl Cascade {
    pub fn texel_metres(&self) -> f32 {
        2.0 * self.radius / SHADOW_MAP_SIDE as f32
    }

    fn aim(&mut self, to_sun: Vec3, centre: Vec3, radius: f32) {
        let (offset, is_alike) = (centre - self.centre, (self.to_sun, self.radius) == (to_sun, radius));
        if is_alike
            && offset.reject_from(to_sun).length().max(offset.length() / DEPTH_RATIO) <= SLACK * radius
        {
            return;
        }
        // A cascade follows a walker half way, so that it comes to rest over a building that they walk to and fro in.
        let has_walked = is_alike && offset.length() < JUMP * SLACK * radius;
        let centre =
            if has_walked { centre - offset * (0.5 * SLACK * radius / offset.length()) } else { centre };
        (self.to_sun, self.centre, self.radius, self.dirty) = (to_sun, centre, radius, Some(CLIP_BOUNDS));
        let sun_from_world = looking(Vec3::ZERO, -to_sun).rotation.inverse();
        // Moving by whole texels keeps the shadows' edges where they were.
        let snapped = (sun_from_world * centre / self.texel_metres()).round() * self.texel_metres();
        self.clip_from_world = Mat4::from_translation(Vec3::Z * 0.5)
            * Mat4::from_scale(vec3(1.0, -1.0, -0.5 / DEPTH_RATIO) / radius)
            * Mat4::from_rotation_translation(sun_from_world, -snapped);
    }
}

/// The cascades over one building.
#[derive(Default)]
pub struct Cascades {
    pub all: [Cascade; SHADOW_CASCADES],
    building: Weak<Model>,
}

impl Cascades {
    /// A cascade that can hold the whole building does, and never moves. Any other stays round `focus`.
    pub fn aim(&mut self, building: &Arc<Model>, to_sun: Vec3, focus: Vec3) {
        if self.building.as_ptr() != Arc::as_ptr(building) {
            *self = Self { building: Arc::downgrade(building), ..Self::default() };
        }
        let whole = (MARGIN * building.bounds.half_extents().length()).max(1.0);
        for (cascade, radius) in [(NEAR_CASCADE, NEAR_RADIUS), (FAR_CASCADE, FAR_RADIUS)] {
            let centre = if whole <= radius { building.bounds.center() } else { focus };
            self.all[cascade].aim(to_sun, centre, whole.min(radius));
        }
    }

    /// Notes that something that casts a shadow came to or left a region.
    pub fn invalidate(&mut self, region: &Aabb) {
        for cascade in &mut self.all {
            let in_clip = transform_bounds(region, &Affine3A::from_mat4(cascade.clip_from_world));
            let (min, max) = (in_clip.mins.xy().max(CLIP_BOUNDS.min), in_clip.maxs.xy().min(CLIP_BOUNDS.max));
            if min.cmplt(max).all() {
                let dirty = cascade.dirty.unwrap_or(Bounds2 { min, max });
                cascade.dirty = Some(Bounds2 { min: min.min(dirty.min), max: max.max(dirty.max) });
            }
        }
    }

    /// Gives the cascades that shaders read. The far one is not read while the near one holds everything.
    pub fn in_use(&mut self) -> &mut [Cascade] {
        let last = if self.all[NEAR_CASCADE].radius < self.all[FAR_CASCADE].radius {
            FAR_CASCADE
        } else {
            NEAR_CASCADE
        };
        &mut self.all[..=last]
    }
}
