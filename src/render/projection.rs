//! A view's perspective projection, with reversed depth and no far plane.
//!
//! Depth is `NEAR / distance`, which spreads a float's precision evenly: see Reed 2015, "Depth Precision Visualized".

use glam::{Mat3, Mat4, Vec3, Vec4, vec3, vec4};

use crate::math::Plane;
use crate::render_scene::View;

/// The distance to the near plane, in metres.
pub const NEAR: f32 = 0.04;
/// The depth of what is infinitely far away.
pub const FAR_DEPTH: f32 = 0.0;
pub const NEAR_DEPTH: f32 = 1.0;

/// Y runs down the picture, as Vulkan has it.
pub fn clip_from_world(view: &View) -> Mat4 {
    let (centre, half) = (view.fov_tangents.centre(), view.fov_tangents.size() / 2.0);
    let projection = Mat4::from_cols(
        Vec4::X / half.x,
        Vec4::NEG_Y / half.y,
        vec4(centre.x / half.x, -centre.y / half.y, 0.0, -1.0),
        Vec4::Z * NEAR,
    );
    projection * view.pose.inverse().to_mat4()
}

/// Moves a projection's near plane on to `plane`, so that what is behind a mirror is not drawn in it: Lengyel 2005,
/// "Oblique View Frustum Depth Projection and Clipping".
pub fn clipped_by(clip_from_world: Mat4, plane: &Plane) -> Mat4 {
    /// Small enough that the far plane stays out of the widest view.
    const DEPTH_SCALE: f32 = 0.1;
    let mut rows = clip_from_world.transpose();
    rows.z_axis = rows.w_axis - DEPTH_SCALE * plane.normal.extend(-plane.offset);
    rows.transpose()
}

/// Takes (clip x, clip y, 1) to the direction in the world that is seen there.
pub fn ray_from_clip(view: &View) -> Mat3 {
    let (centre, half) = (view.fov_tangents.centre(), view.fov_tangents.size() / 2.0);
    Mat3::from_quat(view.pose.rotation)
        * Mat3::from_cols(Vec3::X * half.x, Vec3::NEG_Y * half.y, vec3(centre.x, centre.y, -1.0))
}
