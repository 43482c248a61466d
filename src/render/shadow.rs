//! The sun's shadow map: a sharp cascade round the viewer and a coarse one beyond.
//!
//! The sun stands still, so the map is kept from frame to frame. Only the rectangle under
//! something that moved is drawn again, and a whole cascade only when the viewer has left its middle.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use anyhow::Result;
use ash::vk;
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use super::culling::{self, Frustum};
use super::draws::DrawList;
use super::model::GpuModel;
use super::pipelines::Pipelines;
use crate::gpu::{Commands, DescriptorSet, Formats, Gpu, Image, ImageSpec, PassTargets, Sampler, Use};
use crate::math::{Aabb, looking, transform_bounds};
use crate::model::Model;

const FORMAT: vk::Format = vk::Format::D16_UNORM;
pub const FORMATS: Formats = Formats { colour: None, depth: Some(FORMAT), samples: 1, views: 1 };
pub const SIZE: u32 = 2048;
/// The most that each cascade reaches from its middle, in metres.
const REACH: [f32; 2] = [16.0, 100.0];
/// A cascade is this much deeper than it is wide.
const DEPTH: f32 = 2.5;
/// The share of its reach that the viewer may go from a cascade's middle before it follows.
const SLACK: f32 = 0.6;

pub struct ShadowMap {
    pub image: Image,
    pub sampler: Sampler,
    pub cascades: [Cascade; 2],
    scenes: Vec<Weak<Model>>,
    lists: Vec<DrawList>,
}

#[derive(Default)]
pub struct Cascade {
    pub clip_from_world: Mat4,
    to_sun: Vec3,
    middle: Vec3,
    reach: f32,
    /// The corners, in clip space, of what must be drawn again.
    stale: Option<[Vec2; 2]>,
}

impl Cascade {
    const ALL: Option<[Vec2; 2]> = Some([Vec2::NEG_ONE, Vec2::ONE]);

    /// In metres.
    pub fn texel(&self) -> f32 {
        2.0 * self.reach / SIZE as f32
    }

    fn aim(&mut self, to_sun: Vec3, middle: Vec3, reach: f32) {
        let gone = middle - self.middle;
        let is_near = gone.reject_from(to_sun).length().max(gone.length() / DEPTH) <= SLACK * reach;
        if (self.to_sun, self.reach) == (to_sun, reach) && is_near {
            return;
        }
        // Half way, so that it comes to rest over a building that one walks to and fro in.
        let is_a_step = (self.to_sun, self.reach) == (to_sun, reach) && gone.length() < 1.6 * SLACK * reach;
        let middle = if is_a_step { middle - gone * (0.5 * SLACK * reach / gone.length()) } else { middle };
        (self.to_sun, self.middle, self.reach, self.stale) = (to_sun, middle, reach, Self::ALL);
        let sun_from_world: Quat = looking(Vec3::ZERO, -to_sun).rotation.inverse();
        // Moving by whole texels keeps the shadows' edges where they were.
        let snapped = (sun_from_world * middle / self.texel()).round() * self.texel();
        self.clip_from_world = Mat4::from_translation(Vec3::Z * 0.5)
            * Mat4::from_scale(vec3(1.0, -1.0, -0.5 / DEPTH) / reach)
            * Mat4::from_rotation_translation(sun_from_world, -snapped);
    }
}

impl ShadowMap {
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        let spec = ImageSpec { layers: 2, ..ImageSpec::new([SIZE; 2], FORMAT) };
        let image = Image::new(
            gpu,
            spec,
            vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | vk::ImageUsageFlags::SAMPLED,
        )?;
        Ok(Self {
            image,
            sampler: Sampler::shadow(gpu)?,
            cascades: Default::default(),
            scenes: Vec::new(),
            lists: Vec::new(),
        })
    }

    /// A cascade that can hold the whole scene does, and never moves.
    pub fn aim(&mut self, to_sun: Vec3, viewer: Vec3, scene: &Aabb) {
        let whole = (1.05 * scene.half_extents().length()).max(1.0);
        for (cascade, reach) in self.cascades.iter_mut().zip(REACH) {
            let middle = if whole <= reach { scene.center() } else { viewer };
            cascade.aim(to_sun, middle, whole.min(reach));
        }
    }

    /// It is all drawn again when the scenes are not those of the last frame.
    pub fn show<'a>(&mut self, scenes: impl Iterator<Item = &'a Arc<Model>> + Clone) {
        if !scenes.clone().map(Arc::as_ptr).eq(self.scenes.iter().map(Weak::as_ptr)) {
            (self.cascades, self.scenes) = (Default::default(), scenes.map(Arc::downgrade).collect());
        }
    }

    /// Notes that a caster came to or left a region.
    pub fn touch(&mut self, region: &Aabb) {
        for cascade in &mut self.cascades {
            let seen = transform_bounds(region, &Affine3A::from_mat4(cascade.clip_from_world));
            let (low, high) = (seen.mins.xy().max(Vec2::NEG_ONE), seen.maxs.xy().min(Vec2::ONE));
            if low.cmplt(high).all() {
                let [old_low, old_high] = cascade.stale.unwrap_or([low, high]);
                cascade.stale = Some([low.min(old_low), high.max(old_high)]);
            }
        }
    }

    pub fn redraw(
        &mut self,
        commands: &mut Commands,
        pipelines: &Pipelines,
        frame_set: &DescriptorSet,
        models: &[&GpuModel],
    ) -> Result<()> {
        self.lists.resize_with(models.len(), DrawList::default);
        // The far cascade is never read while the near one holds everything.
        let used = if self.cascades[0].reach < self.cascades[1].reach { 2 } else { 1 };
        for (layer, cascade) in (0..used).zip(&mut self.cascades) {
            let Some([low, high]) = cascade.stale.take() else { continue };
            let half = SIZE as f32 / 2.0;
            let (low, high) = (((low + 1.0) * half).floor(), ((high + 1.0) * half).ceil());
            let frustum = Frustum::of_region(cascade.clip_from_world, low / half - 1.0, high / half - 1.0);
            let mut drawings = Vec::new();
            for (list, model) in self.lists.iter_mut().zip(models) {
                culling::for_sun(model, &frustum, cascade.texel(), &mut list.chosen);
                list.for_sun(model);
                drawings.push(list.upload(commands, model)?);
            }
            let area = vk::Rect2D {
                offset: vk::Offset2D { x: low.x as i32, y: low.y as i32 },
                extent: vk::Extent2D { width: (high.x - low.x) as u32, height: (high.y - low.y) as u32 },
            };
            let targets = PassTargets {
                depth: Some((&self.image, 1.0)),
                patch: Some((layer, area)),
                ..Default::default()
            };
            let mut pass = commands.pass(&targets);
            for drawing in drawings {
                drawing.depth(
                    &mut pass,
                    &pipelines.bound(FORMATS, frame_set),
                    Some(&cascade.clip_from_world),
                );
            }
        }
        commands.prepare(&self.image, Use::Sampled);
        Ok(())
    }
}
