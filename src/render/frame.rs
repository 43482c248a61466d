//! The uniforms that every pass shares, and the projection.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4, vec3, vec4};

use super::lightmap::Lightmap;
use super::pipelines::shaders;
use super::shadow::{self, ShadowMap};
use crate::gpu::Image;
use crate::light::{MAY_SEE_SUN, MOST_PROBES, Probe};
use crate::math::forward;
use crate::render_scene::{RenderScene, View};

/// The near plane, in metres. There is no far one.
pub const NEAR: f32 = 0.04;

/// See `shaders/frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Frame {
    clip_from_world: [Mat4; 2],
    ray_from_clip: [[Vec4; 3]; 2],
    eye: [Vec4; 2],
    edges: [[Vec2; 2]; 2],
    shadow_from_world: [Mat4; 2],
    shadow_texel_m: Vec2,
    exposure: f32,
    tone_maps: f32,
    to_sun: Vec3,
    cloud_cover: f32,
    sun: Vec3,
    fade: f32,
    zenith: Vec3,
    vignette: f32,
    horizon: Vec3,
    sky_exposure: f32,
    ground: Vec3,
    shadow_texel: f32,
    cloud: Vec3,
    forced_bits: u32,
    ahead: Vec3,
    light_fade: f32,
    stand_in: Vec3,
    solved: f32,
    balance: Vec4,
    atlas_texel: Vec2,
    reflection_texel: Vec2,
    wall_turn: Vec2,
    newest: u32,
    stars: f32,
    kept: [Vec4; 2],
    probes: [Probe; MOST_PROBES],
}

const _: () = assert!(size_of::<Frame>() == shaders::FRAME_BYTES);

impl Frame {
    pub fn new(
        views: &[View],
        snapshot: &RenderScene,
        shadow: &ShadowMap,
        lightmap: &Lightmap,
        tone_maps: bool,
    ) -> Self {
        let views = [views[0], views[views.len() - 1]];
        let (lit, light) = (&snapshot.light, &snapshot.light.daylight);
        let rooms = lit.solution.as_ref().map(|solution| &solution.reflections.rooms);
        let mut probes = [Probe::zeroed(); MOST_PROBES];
        rooms.iter().for_each(|rooms| probes[..rooms.probes.len()].copy_from_slice(&rooms.probes));
        let is_for_this_sun = lit.solution.as_ref().is_some_and(|solution| solution.daylight == *light);
        let texel = |image: &Image| glam::UVec2::from(image.spec.size).as_vec2().recip();
        let padded = |v: Vec3| v.extend(0.0);
        Self {
            clip_from_world: views.each_ref().map(clip_from_world),
            ray_from_clip: views.map(|view| {
                let matrix = ray_from_clip(&view);
                [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(padded)
            }),
            eye: views.map(|view| padded(view.pose.translation)),
            edges: views.map(|view| view.fov_tangents),
            shadow_from_world: shadow.cascades.each_ref().map(|cascade| cascade.clip_from_world),
            shadow_texel_m: shadow.cascades.each_ref().map(|cascade| cascade.texel()).into(),
            exposure: lit.exposure(),
            tone_maps: tone_maps.into(),
            to_sun: light.to_sun,
            cloud_cover: light.cloud_cover,
            sun: light.sun,
            fade: snapshot.comfort_fade.fade,
            zenith: light.zenith,
            vignette: snapshot.comfort_fade.vignette,
            horizon: light.horizon,
            sky_exposure: if tone_maps { lit.sky_exposure() } else { 1.0 },
            ground: light.ground,
            shadow_texel: 1.0 / shadow::SIZE as f32,
            cloud: light.cloud,
            forced_bits: if is_for_this_sun { 0 } else { MAY_SEE_SUN },
            ahead: (forward(&views[0].pose) + forward(&views[1].pose)).normalize(),
            light_fade: lit.fade,
            stand_in: lit.stand_in(),
            solved: lit.solved,
            balance: lit.balance().extend(0.0),
            atlas_texel: texel(&lightmap.atlas),
            reflection_texel: texel(&lightmap.reflections),
            wall_turn: rooms.map_or(Vec2::X, |rooms| rooms.turn),
            newest: lightmap.newest,
            stars: if light.to_sun.y < -0.1 { 0.4 } else { 0.0 },
            kept: snapshot
                .section_box
                .map_or([Vec3::MIN, Vec3::MAX], |kept| [kept.mins, kept.maxs])
                .map(padded),
            probes,
        }
    }
}

/// Y runs down the picture, and depth from 1 at the near plane to 0 at infinity.
pub fn clip_from_world(view: &View) -> Mat4 {
    let (middle, half) = middle_and_half(view);
    let projection = Mat4::from_cols(
        Vec4::X / half.x,
        Vec4::NEG_Y / half.y,
        vec4(middle.x / half.x, -middle.y / half.y, 0.0, -1.0),
        Vec4::Z * NEAR,
    );
    projection * view.pose.inverse().to_mat4()
}

fn ray_from_clip(view: &View) -> Mat3 {
    let (middle, half) = middle_and_half(view);
    Mat3::from_quat(view.pose.rotation)
        * Mat3::from_cols(Vec3::X * half.x, Vec3::NEG_Y * half.y, vec3(middle.x, middle.y, -1.0))
}

fn middle_and_half(View { fov_tangents: [low, high], .. }: &View) -> (Vec2, Vec2) {
    ((high + low) / 2.0, (high - low) / 2.0)
}
