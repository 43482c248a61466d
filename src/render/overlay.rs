//! Unlit triangles in the world or on the screen: menus, rays and the teleport arc.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, vec3};

use super::cache::Cache;
use super::materials::texture;
use super::pipelines::{Kind, PassPipelines, Pipelines, shaders};
use crate::gpu::{Binding, Commands, DescriptorPool, DescriptorSet, Gpu, Image, Pass, Sampler, Slice};
use crate::model;
use crate::render_scene::Overlay;

/// See `shaders/overlay.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Layer {
    transform: Mat4,
    crop: [Vec2; 2],
}

const _: () = assert!(size_of::<Layer>() == shaders::LAYER_BYTES);

pub struct Overlays {
    pictures: Cache<model::Image, (DescriptorSet, Image)>,
    white: Arc<model::Image>,
    sampler: Sampler,
}

pub struct Uploaded<'a> {
    overlay: &'a Overlay,
    vertices: Slice,
    indices: Slice,
}

impl Overlays {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        Ok(Self {
            pictures: Cache::default(),
            white: Arc::new(model::Image::from_pixel(1, 1, [u8::MAX; 4].into())),
            sampler: Sampler::texture(
                gpu,
                [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2],
                vk::Filter::LINEAR,
                1.0,
            )?,
        })
    }

    pub fn upload<'a>(
        &mut self,
        commands: &mut Commands,
        pipelines: &Pipelines,
        overlays: &'a [Overlay],
    ) -> Result<Vec<Uploaded<'a>>> {
        self.pictures.forget_dropped();
        let mut uploaded = Vec::new();
        for overlay in overlays.iter().filter(|overlay| !overlay.indices.is_empty()) {
            let picture = overlay.texture.as_ref().unwrap_or(&self.white);
            self.pictures.get_or_make(picture, || {
                let image = texture(commands, Some(picture), false, commands.gpu.adapter.largest_image)?;
                let bindings = [Binding::Texture(&image), Binding::Sampler(&self.sampler)];
                Ok((DescriptorPool::new(&pipelines.picture_layout, 1)?.set(&bindings)?, image))
            })?;
            let (vertices, indices) =
                (commands.stream(&overlay.vertices)?, commands.stream(&overlay.indices)?);
            uploaded.push(Uploaded { overlay, vertices, indices });
        }
        Ok(uploaded)
    }

    /// In the world, or on a screen of the size given.
    pub fn draw(
        &self,
        pass: &mut Pass,
        pipelines: &PassPipelines,
        overlays: &[Uploaded],
        screen: Option<[u32; 2]>,
    ) {
        let clip_from_pixels = screen.map(|[width, height]| {
            Mat4::from_translation(vec3(-1.0, -1.0, 0.0))
                * Mat4::from_scale(vec3(2.0 / width as f32, 2.0 / height as f32, 0.0))
        });
        pass.cull(false, false);
        for &Uploaded { overlay, vertices, indices } in overlays {
            let in_world = Kind::WorldOverlay { hidden_by_scene: overlay.is_depth_tested };
            let (set, _) = self.pictures.get(overlay.texture.as_ref().unwrap_or(&self.white));
            pipelines.bind(pass, if screen.is_some() { Kind::ScreenOverlay } else { in_world }, Some(set));
            let transform = clip_from_pixels.unwrap_or_default() * overlay.transform;
            pass.push(&Layer { transform, crop: overlay.clip_rect });
            pass.geometry([vertices], indices);
            pass.draw_indexed(overlay.indices.len() as u32);
        }
    }
}
