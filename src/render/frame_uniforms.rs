//! Descriptor set 0: the uniforms and textures that every pass shares.

use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::cascades::{Cascade, Cascades};
use super::lightmap::Lightmap;
use super::mirrors::MAX_MIRRORS;
use super::projection::{clip_from_world, clipped_by, ray_from_clip};
use super::shaders;
use super::target::{RADIANCE_FORMAT, RenderTarget};
use crate::appearance::Look;
use crate::gpu::{
    Buffer, Commands, Descriptor, DescriptorPool, DescriptorSet, DescriptorSetLayout, Gpu, Image, Sampler,
};
use crate::light::{Daylight, Probe};
use crate::math::{Aabb, Plane, forward};
use crate::render_scene::{Bounds2, RenderScene, View};
use crate::shader_constants::{
    LUMINANCE_WEIGHTS, MAX_PROBES, MAX_SECTION_PLANES, MAX_VIEWS, MAY_SEE_SUN, SHADOW_CASCADES,
};

/// Faces of one colour in even light cannot be told apart, so a building with no textures has faint lines too.
const LINE_DARKNESS: f32 = 0.88;
const PLAIN_EDGE_DARKNESS: f32 = 0.3;
/// The width of a line on each of its two faces: as a share of the picture's height, and at the least in pixels.
const EDGE_WIDTH_SHARE: f32 = 1.0 / 1400.0;
const MIN_EDGE_WIDTH: f32 = 0.7;
/// A frame is seen directly, and in each mirror. Every device takes a uniform buffer's offset in steps of 256.
const VIEWPOINTS: usize = 1 + MAX_MIRRORS;
const UNIFORM_STRIDE: usize = size_of::<FrameUniforms>().next_multiple_of(256);

/// `shaders/frame.wgsl` says what each field is.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FrameUniforms {
    clip_from_world: [Mat4; MAX_VIEWS],
    ray_from_clip: [[Vec4; 3]; MAX_VIEWS],
    eye: [Vec4; MAX_VIEWS],
    fov_tangents: [Bounds2; MAX_VIEWS],
    shadow_from_world: [Mat4; SHADOW_CASCADES],
    shadow_texel_metres: [f32; SHADOW_CASCADES],
    exposure: f32,
    is_tone_mapped: f32,
    to_sun: Vec3,
    cloud_cover: f32,
    sun_irradiance: Vec3,
    comfort_fade: f32,
    zenith: Vec3,
    vignette: f32,
    horizon: Vec3,
    sky_exposure: f32,
    ground: Vec3,
    star_brightness: f32,
    cloud: Vec3,
    forced_metadata: u32,
    forward: Vec3,
    lightmap_blend: f32,
    ambient: Vec3,
    lightmap_weight: f32,
    white_balance: Vec3,
    is_multisampled: f32,
    atlas_texel: Vec2,
    reflection_texel: Vec2,
    wall_direction: Vec2,
    newest_light_layer: u32,
    has_section_box: f32,
    section_box_min: Vec4,
    section_box_max: Vec4,
    section_planes: [Vec4; MAX_SECTION_PLANES],
    indoors_min: Vec4,
    indoors_max: Vec4,
    open_sky: Vec3,
    ground_light: f32,
    grade: Vec3,
    edge_darkness: f32,
    edge_width: f32,
    is_overcast: f32,
    has_our_surfaces: f32,
    padding: f32,
    probes: [Probe; MAX_PROBES],
}

const _: () = assert!(size_of::<FrameUniforms>() == shaders::FRAME_UNIFORMS_BYTES);

impl FrameUniforms {
    pub fn new(
        views: &[View],
        scene: &RenderScene,
        cascades: &Cascades,
        lightmap: &Lightmap,
        target: &RenderTarget,
        is_multisampled: bool,
    ) -> Self {
        // One view stands for both eyes.
        let views = [views[0], views[views.len() - 1]];
        let (light, daylight) = (&scene.light, &scene.light.daylight);
        let rooms = light.solution.as_ref().map(|solution| &solution.reflections.rooms);
        let mut probes = [Probe::zeroed(); MAX_PROBES];
        if let Some(rooms) = rooms {
            probes[..rooms.probes.len()].copy_from_slice(&rooms.probes);
        }
        let is_for_this_sun = light.solution.as_ref().is_some_and(|solution| solution.daylight == *daylight);
        let section_box = scene.section_box.map_or(Aabb::new(Vec3::MIN, Vec3::MAX), |section| section.bounds);
        let mut section_planes = scene.section_box.iter().flat_map(|section| section.planes()).fuse();
        let texel = |image: &Image| UVec2::from(image.spec.size).as_vec2().recip();
        let padded = |v: Vec3| v.extend(0.0);
        let indoors =
            light.solution.as_ref().map_or(Aabb::new(Vec3::MIN, Vec3::MAX), |solution| solution.indoors());
        let (appearance, is_tone_mapped) = (&scene.appearance, target.colour.spec.format != RADIANCE_FORMAT);
        let edge_darkness = match appearance.look {
            Look::Lines => LINE_DARKNESS,
            Look::Real if is_tone_mapped && scene.models[0].model.is_plain_building() => PLAIN_EDGE_DARKNESS,
            Look::Real | Look::White => 0.0,
        };
        // A model's own lawn is carried on to the horizon.
        let lawn = light
            .solution
            .as_ref()
            .filter(|_| is_for_this_sun && *daylight != Daylight::uniform() && appearance.look == Look::Real);
        let ground = lawn.map_or(daylight.ground, |solution| solution.reflections.ground_radiance());
        let adapts_to_colour = appearance.look == Look::Real && appearance.white_balance.is_none();
        Self {
            clip_from_world: views.each_ref().map(clip_from_world),
            ray_from_clip: views
                .each_ref()
                .map(ray_from_clip)
                .map(|m| [m.x_axis, m.y_axis, m.z_axis].map(padded)),
            eye: views.map(|view| padded(view.pose.translation)),
            fov_tangents: views.map(|view| view.fov_tangents),
            shadow_from_world: cascades.all.each_ref().map(|cascade| cascade.clip_from_world),
            shadow_texel_metres: cascades.all.each_ref().map(Cascade::texel_metres),
            exposure: light.exposure(),
            is_tone_mapped: is_tone_mapped.into(),
            to_sun: daylight.to_sun,
            cloud_cover: daylight.cloud_cover,
            sun_irradiance: daylight.sun,
            comfort_fade: scene.comfort_fade.fade,
            zenith: daylight.zenith,
            vignette: scene.comfort_fade.vignette,
            horizon: daylight.horizon,
            sky_exposure: if is_tone_mapped { light.sky_exposure() } else { 1.0 },
            ground,
            star_brightness: daylight.star_brightness(),
            cloud: daylight.cloud,
            forced_metadata: if is_for_this_sun { 0 } else { MAY_SEE_SUN },
            forward: (forward(&views[0].pose) + forward(&views[1].pose)).normalize(),
            lightmap_blend: light.fade,
            ambient: light.stand_in(),
            lightmap_weight: light.solved,
            white_balance: if adapts_to_colour { light.balance() } else { Vec3::ONE },
            is_multisampled: is_multisampled.into(),
            atlas_texel: texel(&lightmap.atlas),
            reflection_texel: texel(&lightmap.reflections),
            wall_direction: rooms.map_or(Vec2::X, |rooms| rooms.turn),
            newest_light_layer: lightmap.newest_layer,
            has_section_box: scene.section_box.is_some().into(),
            section_box_min: padded(section_box.mins),
            section_box_max: padded(section_box.maxs),
            section_planes: std::array::from_fn(|_| {
                section_planes.next().map_or(Vec4::ZERO, |plane| plane.normal.extend(-plane.offset))
            }),
            indoors_min: padded(indoors.mins),
            indoors_max: padded(indoors.maxs),
            open_sky: daylight.in_shade(),
            ground_light: (daylight.in_shade() + daylight.sun_on(Vec3::Y)).dot(LUMINANCE_WEIGHTS.into()),
            grade: appearance.grade(),
            edge_darkness,
            edge_width: (target.size[1] as f32 * EDGE_WIDTH_SHARE).max(MIN_EDGE_WIDTH),
            is_overcast: daylight.is_overcast.into(),
            has_our_surfaces: appearance.has_patterns.into(),
            padding: 0.0,
            probes,
        }
    }

    /// Gives the same frame as it is seen in a mirror.
    pub fn reflected(&self, mirror: &Plane) -> Self {
        let reflection = mirror.reflection();
        Self {
            clip_from_world: self
                .clip_from_world
                .map(|clip_from_world| clipped_by(clip_from_world * Mat4::from(reflection), mirror)),
            ray_from_clip: self
                .ray_from_clip
                .map(|axes| axes.map(|axis| reflection.transform_vector3(axis.truncate()).extend(0.0))),
            eye: self.eye.map(|eye| reflection.transform_point3(eye.truncate()).extend(0.0)),
            ..*self
        }
    }
}

/// The uniform buffer and samplers of set 0, and the set itself: one for the direct view, and one for each mirror.
pub struct FrameBindings {
    layout: Rc<DescriptorSetLayout>,
    uniforms: Buffer,
    shadow_sampler: Sampler,
    atlas_sampler: Sampler,
    reflection_sampler: Sampler,
    descriptor_sets: Vec<DescriptorSet>,
    /// The [`Lightmap::generation`] that the set refers to.
    lightmap_generation: u64,
}

impl FrameBindings {
    pub fn new(gpu: &Rc<Gpu>, layout: &Rc<DescriptorSetLayout>) -> Result<Self> {
        Ok(Self {
            layout: layout.clone(),
            uniforms: Buffer::new(gpu, VIEWPOINTS * UNIFORM_STRIDE, vk::BufferUsageFlags::UNIFORM_BUFFER)?,
            shadow_sampler: Sampler::depth_comparison(gpu)?,
            atlas_sampler: Sampler::clamped(gpu, vk::Filter::NEAREST)?,
            reflection_sampler: Sampler::clamped(gpu, vk::Filter::LINEAR)?,
            descriptor_sets: Vec::new(),
            lightmap_generation: 0,
        })
    }

    /// `viewpoint` is 0 for the direct view, and counts the mirrors from 1.
    pub fn write(&self, commands: &mut Commands, viewpoint: usize, uniforms: &FrameUniforms) -> Result<()> {
        commands.write(&self.uniforms, viewpoint * UNIFORM_STRIDE, bytemuck::bytes_of(uniforms))
    }

    /// Gives a set for each viewpoint. They are made again only when the lightmap has moved to new memory.
    pub fn descriptor_sets(&mut self, shadow_map: &Image, lightmap: &Lightmap) -> Result<&[DescriptorSet]> {
        if self.descriptor_sets.is_empty() || self.lightmap_generation != lightmap.generation {
            let pool = DescriptorPool::new(&self.layout, VIEWPOINTS)?;
            let sets = (0..VIEWPOINTS).map(|viewpoint| {
                let (offset, size) = (viewpoint * UNIFORM_STRIDE, size_of::<FrameUniforms>());
                pool.allocate(&[
                    Descriptor::Uniform { buffer: &self.uniforms, offset, size },
                    Descriptor::Texture(shadow_map),
                    Descriptor::Sampler(&self.shadow_sampler),
                    Descriptor::Texture(&lightmap.atlas),
                    Descriptor::Sampler(&self.atlas_sampler),
                    Descriptor::Texture(&lightmap.reflections),
                    Descriptor::Sampler(&self.reflection_sampler),
                    Descriptor::Storage(&lightmap.charts),
                ])
            });
            (self.descriptor_sets, self.lightmap_generation) =
                (sets.collect::<Result<_>>()?, lightmap.generation);
        }
        Ok(&self.descriptor_sets)
    }

    /// Gives the set of the last frame's direct view, if there has been one.
    pub fn last_descriptor_set(&self) -> Option<&DescriptorSet> {
        self.descriptor_sets.first()
    }
}
