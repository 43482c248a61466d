//! Draws a [`Snapshot`] into one view or two, for the window, a headset or a file.
//!
//! A frame patches the shadow map where things have moved, then runs one multiview pass: depth,
//! opaque colour, sky, glass, overlays and veil. Shaders tone-map as they go, so there is no
//! intermediate image, and MSAA resolves in display values.

mod cache;
mod culling;
mod draws;
mod frame;
mod materials;
mod model;
mod overlay;
mod pipelines;
mod shadow;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use anyhow::Result;
use ash::vk;

use self::cache::Cache;
use self::culling::Frustum;
use self::draws::{DrawList, Drawing};
use self::model::Model;
use self::overlay::Overlays;
use self::pipelines::{Kind, Pipelines};
use self::shadow::ShadowMap;
use crate::gpu::{
    Binding, Buffer, Commands, DescriptorPool, DescriptorSet, Formats, Gpu, Image, ImageSpec, PassTargets,
};
use crate::scene::{self, Activity, Scene};
use crate::snapshot::{Overlay, Snapshot, Veil, View};

/// A target of this format gets linear radiance, before exposure and tone mapping.
pub const RADIANCE_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;

/// The work of one frame's main pass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    /// After culling; counted once however many views and passes draw them.
    pub triangles: u64,
    pub draw_commands: u32,
}

pub struct Renderer {
    pub samples: u32,
    pipelines: Pipelines,
    frame: Buffer,
    frame_set: DescriptorSet,
    shadow: ShadowMap,
    models: Cache<Scene, Model>,
    overlays: Overlays,
    attachments: Option<Attachments>,
    one_view: Option<Image>,
    /// One for each model, kept for their capacity.
    lists: Vec<DrawList>,
}

/// The images that go with a target.
struct Attachments {
    made_for: ImageSpec,
    depth: Image,
    multisampled: Option<Image>,
}

impl Attachments {
    fn new(gpu: &Rc<Gpu>, target: ImageSpec, samples: u32) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let spec = ImageSpec { samples, ..target };
        Ok(Self {
            made_for: target,
            depth: Image::new(
                gpu,
                ImageSpec { format: DEPTH_FORMAT, ..spec },
                Usage::DEPTH_STENCIL_ATTACHMENT,
            )?,
            multisampled: (samples > 1)
                .then(|| Image::new(gpu, spec, Usage::COLOR_ATTACHMENT))
                .transpose()?,
        })
    }
}

impl Renderer {
    /// Without `samples`, MSAA is on unless the driver is a software one.
    pub fn new(gpu: &Rc<Gpu>, samples: Option<u32>) -> Result<Self> {
        let pipelines = Pipelines::new(gpu)?;
        let shadow = ShadowMap::new(gpu)?;
        let size = size_of::<frame::Frame>();
        let frame = Buffer::new(gpu, size, vk::BufferUsageFlags::UNIFORM_BUFFER)?;
        let frame_set = DescriptorPool::new(&pipelines.frame_layout, 1)?.set(&[
            Binding::Uniform { buffer: &frame, offset: 0, size },
            Binding::Texture(&shadow.image),
            Binding::Sampler(&shadow.sampler),
        ])?;
        Ok(Self {
            samples: samples.unwrap_or(if gpu.adapter.is_software() { 1 } else { 4 }),
            overlays: Overlays::new(gpu)?,
            pipelines,
            frame,
            frame_set,
            shadow,
            models: Cache::default(),
            attachments: None,
            one_view: None,
            lists: Vec::new(),
        })
    }

    /// `target` has a layer for each view.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        target: &Image,
        views: &[View],
        snapshot: &Snapshot,
    ) -> Result<Stats> {
        if views.len() > 1 && !commands.gpu.adapter.has_multiview {
            return self.draw_in_turn(commands, target, views, snapshot);
        }
        let (samples, spec) = (self.samples, target.spec);
        let formats =
            Formats { colour: Some(spec.format), depth: Some(DEPTH_FORMAT), samples, views: spec.layers };
        let attachments = match self.attachments.take().filter(|old| old.made_for == spec) {
            Some(attachments) => attachments,
            None => Attachments::new(commands.gpu, spec, samples)?,
        };
        self.update_models(commands, snapshot, formats)?;
        let models: Vec<&Model> = snapshot.models.iter().map(|posed| self.models.get(&posed.scene)).collect();
        self.lists.resize_with(models.len(), DrawList::default);

        let eye = views.iter().map(|view| view.pose.translation).sum::<glam::Vec3>() / views.len() as f32;
        let building = &snapshot.models[0].scene;
        // A game is watched from all round, so its sharp shadows stay on its floor.
        let focus = if building.activity == Activity::Walk { eye } else { glam::Vec3::ZERO };
        self.shadow.aim(snapshot.daylight.to_sun, focus, &building.bounds);
        let frame = frame::Frame::new(views, snapshot, &self.shadow, spec.format != RADIANCE_FORMAT);
        commands.write(&self.frame, bytemuck::bytes_of(&frame))?;
        self.shadow.redraw(commands, &self.pipelines, &self.frame_set, &models)?;

        let frusta: Vec<_> =
            views.iter().map(|view| Frustum::of_view(frame::clip_from_world(view))).collect();
        let mut drawings = Vec::new();
        for (list, model) in self.lists.iter_mut().zip(models) {
            list.for_eyes(model, &frusta, eye);
            drawings.push(list.upload(commands, model)?);
        }
        let overlays = self.overlays.upload(commands, &self.pipelines, &snapshot.overlays)?;

        let mut pass = commands.pass(&PassTargets {
            colour: Some(attachments.multisampled.as_ref().unwrap_or(target)),
            resolve: attachments.multisampled.as_ref().map(|_| target),
            // Depth is reversed: 0 is infinitely far.
            depth: Some((&attachments.depth, 0.0)),
            ..Default::default()
        });
        let pipelines = self.pipelines.bound(formats, &self.frame_set);
        drawings.iter().for_each(|drawing| drawing.depth(&mut pass, &pipelines, None));
        drawings.iter().for_each(|drawing| drawing.opaque(&mut pass, &pipelines));
        pipelines.draw_everywhere(&mut pass, Kind::Sky);
        drawings.iter().for_each(|drawing| drawing.blended(&mut pass, &pipelines));
        self.overlays.draw(&mut pass, &pipelines, &overlays, None);
        if snapshot.veil != Veil::default() {
            pipelines.draw_everywhere(&mut pass, Kind::Veil);
        }
        let stats =
            Stats { triangles: drawings.iter().map(Drawing::triangles).sum(), draw_commands: pass.draws };
        self.attachments = Some(attachments);
        Ok(stats)
    }

    /// For a driver whose multiview is broken: see `is_old_lavapipe`.
    fn draw_in_turn(
        &mut self,
        commands: &mut Commands,
        target: &Image,
        views: &[View],
        snapshot: &Snapshot,
    ) -> Result<Stats> {
        let spec = ImageSpec { layers: 1, ..target.spec };
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
        let one_view = self
            .one_view
            .take()
            .filter(|image| image.spec == spec)
            .map_or_else(|| Image::new(commands.gpu, spec, usage), Ok)?;
        let mut stats = Stats::default();
        for (layer, view) in (0..).zip(views) {
            let Stats { triangles, draw_commands } = self.draw(commands, &one_view, &[*view], snapshot)?;
            stats = Stats { triangles, draw_commands: stats.draw_commands + draw_commands };
            commands.copy_to_layer(&one_view, target, layer);
        }
        self.one_view = Some(one_view);
        Ok(stats)
    }

    /// Draws the window's interface over what `target` holds.
    pub fn draw_on_screen(
        &mut self,
        commands: &mut Commands,
        target: &Image,
        overlays: &[Overlay],
    ) -> Result<()> {
        let formats = Formats { colour: Some(target.spec.format), depth: None, samples: 1, views: 1 };
        self.pipelines.build(formats, [Kind::ScreenOverlay])?;
        let overlays = self.overlays.upload(commands, &self.pipelines, overlays)?;
        let mut pass =
            commands.pass(&PassTargets { colour: Some(target), keep_colour: true, ..Default::default() });
        self.overlays.draw(
            &mut pass,
            &self.pipelines.bound(formats, &self.frame_set),
            &overlays,
            Some(target.spec.size),
        );
        Ok(())
    }

    /// Uploads new models, frees those that are gone, and moves objects. Every pipeline that a model
    /// could need is built with it, so that none is built mid-walk.
    fn update_models(
        &mut self,
        commands: &mut Commands,
        snapshot: &Snapshot,
        formats: Formats,
    ) -> Result<()> {
        if self.models.forget_dropped() {
            self.shadow.invalidate();
        }
        self.pipelines.build(formats, Kind::ALWAYS)?;
        self.pipelines.build(shadow::FORMATS, [Kind::Depth { from_sun: true }])?;
        for posed in &snapshot.models {
            let model = self.models.get_or_make(&posed.scene, || {
                self.shadow.invalidate();
                Model::upload(commands, &self.pipelines, &posed.scene)
            })?;
            let fades = posed
                .objects
                .iter()
                .zip(&posed.scene.objects)
                .any(|(shown, object)| shown.opacity < 1.0 || object.kind == scene::Kind::Overhead);
            self.pipelines.build(formats, model.materials.pipelines_needed(fades))?;
            self.pipelines.build(
                shadow::FORMATS,
                model.materials.cuts_out().then_some(Kind::CutOut { from_sun: true }),
            )?;
            model.update(posed, |bounds| self.shadow.touch(bounds));
        }
        Ok(())
    }
}
