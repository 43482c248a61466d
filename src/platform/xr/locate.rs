//! Where the eyes and hands are.
//!
//! The openxr crate's own calls leave their output flags uninitialised, and the validation layer
//! then fails the call on whatever was in that memory. These are the same calls with the flags zeroed.

use std::ptr;

use glam::{Quat, Vec3, vec2, vec4};
use openxr::{self as xr, sys};

use super::{Session, VIEWS};
use crate::math::Pose;
use crate::render_scene::{Bounds2, View};

/// A space's pose in `base` and, where the runtime knows it, its velocity. `None` if it is not tracked.
pub fn space(
    space: &xr::Space,
    base: &xr::Space,
    time: xr::Time,
) -> xr::Result<Option<(Pose, Option<Vec3>)>> {
    let mut velocity = sys::SpaceVelocity {
        ty: sys::SpaceVelocity::TYPE,
        next: ptr::null_mut(),
        velocity_flags: xr::SpaceVelocityFlags::EMPTY,
        linear_velocity: Default::default(),
        angular_velocity: Default::default(),
    };
    let mut location = sys::SpaceLocation {
        ty: sys::SpaceLocation::TYPE,
        next: ptr::from_mut(&mut velocity).cast(),
        location_flags: xr::SpaceLocationFlags::EMPTY,
        pose: xr::Posef::IDENTITY,
    };
    // SAFETY: both spaces are of one session, and the chain of outputs outlives the call.
    check(unsafe {
        (space.instance().fp().locate_space)(space.as_raw(), base.as_raw(), time, &mut location)
    })?;
    let has_velocity = velocity.velocity_flags.contains(xr::SpaceVelocityFlags::LINEAR_VALID);
    let velocity =
        Some(vec3_of(velocity.linear_velocity)).filter(|velocity| has_velocity && velocity.is_finite());
    Ok(pose_of(&location.pose).filter(|_| is_valid(location.location_flags)).map(|pose| (pose, velocity)))
}

/// Each eye as we draw it, and as the runtime wants it back. `None` if the head is not tracked.
pub fn eyes(
    session: &Session,
    base: &xr::Space,
    time: xr::Time,
) -> xr::Result<Option<[(View, xr::View); 2]>> {
    let info = sys::ViewLocateInfo {
        ty: sys::ViewLocateInfo::TYPE,
        next: ptr::null(),
        view_configuration_type: VIEWS,
        display_time: time,
        space: base.as_raw(),
    };
    let mut state = sys::ViewState {
        ty: sys::ViewState::TYPE,
        next: ptr::null_mut(),
        view_state_flags: xr::ViewStateFlags::EMPTY,
    };
    let blank = sys::View {
        ty: sys::View::TYPE,
        next: ptr::null_mut(),
        pose: xr::Posef::IDENTITY,
        fov: Default::default(),
    };
    let (mut views, mut count) = ([blank; 2], 0);
    let locate_views = session.instance().fp().locate_views;
    // SAFETY: the space is of this session, and `views` has room for the two that are asked for.
    check(unsafe { locate_views(session.as_raw(), &info, &mut state, 2, &mut count, views.as_mut_ptr()) })?;
    let is_valid = state
        .view_state_flags
        .contains(xr::ViewStateFlags::POSITION_VALID | xr::ViewStateFlags::ORIENTATION_VALID);
    let [left, right] = views.map(|sys::View { pose, fov, .. }| {
        let fov_tangents = Bounds2 {
            min: vec2(fov.angle_left, fov.angle_down).map(f32::tan),
            max: vec2(fov.angle_right, fov.angle_up).map(f32::tan),
        };
        Some((View { pose: pose_of(&pose)?, fov_tangents }, xr::View { pose, fov }))
    });
    Ok(left.zip(right).filter(|_| is_valid).map(Into::into))
}

/// Every joint of a hand, in OpenXR's order. `None` unless they are all tracked.
pub fn hand_joints(
    tracker: &xr::HandTracker,
    base: &xr::Space,
    time: xr::Time,
) -> xr::Result<Option<Vec<Pose>>> {
    let Some(api) = base.instance().exts().ext_hand_tracking else { return Ok(None) };
    let info = sys::HandJointsLocateInfoEXT {
        ty: sys::HandJointsLocateInfoEXT::TYPE,
        next: ptr::null(),
        base_space: base.as_raw(),
        time,
    };
    let mut joints = [xr::HandJointLocation::default(); xr::HAND_JOINT_COUNT];
    let mut hand = sys::HandJointLocationsEXT {
        ty: sys::HandJointLocationsEXT::TYPE,
        next: ptr::null_mut(),
        is_active: false.into(),
        joint_count: joints.len() as u32,
        joint_locations: joints.as_mut_ptr(),
    };
    // SAFETY: the tracker and the space are of one session, and `joints` has room for as many as are asked for.
    check(unsafe { (api.locate_hand_joints)(tracker.as_raw(), &info, &mut hand) })?;
    let pose = |joint: &xr::HandJointLocation| {
        pose_of(&joint.pose).filter(|_| hand.is_active.into() && is_valid(joint.location_flags))
    };
    Ok(joints.iter().map(pose).collect())
}

fn is_valid(flags: xr::SpaceLocationFlags) -> bool {
    flags.contains(xr::SpaceLocationFlags::POSITION_VALID | xr::SpaceLocationFlags::ORIENTATION_VALID)
}

fn check(result: sys::Result) -> xr::Result<()> {
    if result.into_raw() < 0 { Err(result) } else { Ok(()) }
}

/// An untracked pose can have an all-zero rotation.
fn pose_of(xr::Posef { orientation: q, position }: &xr::Posef) -> Option<Pose> {
    let rotation = Quat::from_vec4(vec4(q.x, q.y, q.z, q.w).try_normalize()?);
    Some(Pose::from_parts(vec3_of(*position), rotation)).filter(Pose::is_finite)
}

fn vec3_of(v: xr::Vector3f) -> Vec3 {
    Vec3::new(v.x, v.y, v.z)
}
