//! Draws a [`RenderScene`] into one view or two, for the window, a headset or a file.
//!
//! A frame patches the shadow map where things have moved, then runs one multiview pass: depth,
//! opaque colour, sky, glass, overlays and veil. Shaders tone-map as they go, so there is no
//! intermediate image, and MSAA resolves in display values.

mod cache;
mod culling;
mod draws;
mod frame;
mod geometry;
mod governor;
mod lightmap;
mod materials;
mod model;
mod occlusion;
mod overlay;
mod pipelines;
mod shadow;
#[cfg(test)]
mod tests;
mod timing;

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use self::cache::Cache;
use self::culling::Culler;
use self::draws::{DrawList, Drawing};
pub use self::frame::NEAR;
pub use self::governor::{DynamicResolution, scaled};
use self::lightmap::Lightmap;
use self::model::GpuModel;
use self::overlay::Overlays;
use self::pipelines::{Kind, Pipelines};
use self::shadow::ShadowMap;
use self::timing::Timer;
pub use self::timing::{GpuTimings, PASSES};
use crate::gpu::{
    Binding, Buffer, Commands, DescriptorPool, DescriptorSet, Formats, Gpu, Image, ImageSpec, PassTargets,
    Sampler,
};
use crate::model::Model;
use crate::render_scene::{ComfortFade, Overlay, RenderScene, View};

/// A target of this format gets linear radiance, before exposure and tone mapping.
pub const RADIANCE_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
/// What one frame uploads of a scene that is on its way.
const BYTES_A_FRAME: usize = 4 << 20;

/// The work of one frame's main pass.
#[derive(Clone, Copy, Debug, Default)]
pub struct DrawStats {
    /// After culling; counted once however many views and passes draw them.
    pub triangles: u64,
    pub draw_commands: u32,
}

pub struct Renderer {
    pub samples: u32,
    pub culler: Culler,
    pub timer: Timer,
    pipelines: Pipelines,
    frame: Buffer,
    /// Made by the first frame, and again for each new layout of light.
    lightmap: Option<(Lightmap, DescriptorSet)>,
    /// For the atlas, and for reflections.
    samplers: [Sampler; 2],
    shadow: ShadowMap,
    models: Cache<Model, GpuModel>,
    overlays: Overlays,
    attachments: Option<Attachments>,
    one_view: Option<Image>,
    /// One for each model, kept for their capacity.
    lists: Vec<DrawList>,
}

/// Where a frame is drawn.
#[derive(Clone, Copy)]
pub struct RenderTarget<'a> {
    /// With a layer for each view.
    pub colour: &'a Image,
    /// Where the depth is wanted too. It is left untouched where the eyes are drawn in turn.
    pub depth: Option<&'a Image>,
    /// Of the picture, which lies in the top left corner.
    pub size: [u32; 2],
    /// Triangles that no eye sees through its lens: x and y as tangents of angles, and the eye as z.
    pub hidden_area: Option<&'a [glam::Vec3]>,
}

impl<'a> RenderTarget<'a> {
    pub fn whole(colour: &'a Image) -> Self {
        Self { colour, depth: None, size: colour.spec.size, hidden_area: None }
    }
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
    /// MSAA is on unless the driver is a software one.
    pub fn default_samples(gpu: &Gpu) -> u32 {
        if gpu.adapter.is_software() { 1 } else { 4 }
    }

    pub fn new(gpu: &Rc<Gpu>, samples: Option<u32>) -> Result<Self> {
        Ok(Self {
            samples: samples.unwrap_or(Self::default_samples(gpu)),
            culler: Culler::default(),
            timer: Timer::new(gpu)?,
            overlays: Overlays::new(gpu)?,
            pipelines: Pipelines::new(gpu)?,
            frame: Buffer::new(gpu, size_of::<frame::Frame>(), vk::BufferUsageFlags::UNIFORM_BUFFER)?,
            lightmap: None,
            samplers: [Sampler::plain(gpu, vk::Filter::NEAREST)?, Sampler::plain(gpu, vk::Filter::LINEAR)?],
            shadow: ShadowMap::new(gpu)?,
            models: Cache::default(),
            attachments: None,
            one_view: None,
            lists: Vec::new(),
        })
    }

    pub fn draw(
        &mut self,
        commands: &mut Commands,
        target: RenderTarget,
        views: &[View],
        snapshot: &RenderScene,
    ) -> Result<DrawStats> {
        if views.len() > 1 && !commands.gpu.adapter.has_multiview {
            return self.draw_in_turn(commands, target, views, snapshot);
        }
        let (samples, spec) = (self.samples, target.colour.spec);
        let formats = self.formats(commands.gpu, spec);
        let attachments = match self
            .attachments
            .take()
            .filter(|old| old.made_for == spec && old.depth.spec.samples == samples)
        {
            Some(attachments) => attachments,
            None => Attachments::new(commands.gpu, spec, samples)?,
        };
        let for_this_frame = [
            target.hidden_area.map(|_| Kind::HiddenArea),
            snapshot.section_box.map(|_| Kind::CutOut { from_sun: false }),
        ];
        self.pipelines
            .build(formats, Kind::ALWAYS.into_iter().chain(for_this_frame.into_iter().flatten()))?;
        self.update_models(commands, snapshot, formats)?;
        self.update_lightmap(commands, snapshot)?;
        let (lightmap, frame_set) = self.lightmap.as_ref().expect("it was made just above");
        let models: Vec<&GpuModel> =
            snapshot.models.iter().map(|posed| self.models.get(&posed.model)).collect();
        let pixels = target.size.map(f64::from).iter().product::<f64>();
        self.timer.begin(commands, spec.layers, pixels * f64::from(samples * spec.layers));

        let (eye, building) = (View::middle(views), &snapshot.models[0].model);
        let focus = snapshot.shadow_focus.unwrap_or(eye);
        self.shadow.aim(snapshot.light.daylight.to_sun, focus, &building.bounds);
        let frame =
            frame::Frame::new(views, snapshot, &self.shadow, lightmap, spec.format != RADIANCE_FORMAT);
        commands.write(&self.frame, 0, bytemuck::bytes_of(&frame))?;
        self.shadow.redraw(commands, &self.pipelines, frame_set, &models)?;

        self.culler.begin(views, target.size);
        self.lists.resize_with(models.len(), DrawList::default);
        let first_charts =
            snapshot.light.solution.as_ref().map_or(&[][..], |solution| solution.first_charts());
        let mut drawings = Vec::new();
        for ((list, model), posed) in self.lists.iter_mut().zip(models).zip(&snapshot.models) {
            let section_box = posed.first_scene_part.and(snapshot.section_box.as_ref());
            list.is_cut_open = section_box.is_some();
            self.culler.for_eyes(model, section_box, &mut list.chosen);
            list.for_eyes(
                model,
                eye,
                posed.first_scene_part.and_then(|first| first_charts.get(first..)).unwrap_or_default(),
            );
            drawings.push(list.upload(commands, model)?);
        }
        let overlays = self.overlays.upload(commands, &self.pipelines, &snapshot.overlays)?;
        let hidden = target.hidden_area.map(|area| commands.stream(area)).transpose()?;

        let mut pass = commands.pass(&PassTargets {
            colour: Some(attachments.multisampled.as_ref().unwrap_or(target.colour)),
            resolve: attachments.multisampled.as_ref().map(|_| target.colour),
            // Depth is reversed: 0 is infinitely far.
            depth: Some((target.depth.filter(|_| samples == 1).unwrap_or(&attachments.depth), 0.0)),
            kept_depth: target.depth,
            size: Some(target.size),
            ..Default::default()
        });
        let (pipelines, timer) = (self.pipelines.bound(formats, frame_set), &self.timer);
        timer.passed(&mut pass, 0);
        if let Some((corners, area)) = hidden.zip(target.hidden_area) {
            pipelines.bind(&mut pass, Kind::HiddenArea, None);
            pass.draw_corners(corners, area.len() as u32);
        }
        drawings.iter().for_each(|drawing| drawing.depth(&mut pass, &pipelines, None));
        timer.passed(&mut pass, 1);
        timer.count_opaque(&mut pass, |pass| {
            drawings.iter().for_each(|drawing| drawing.opaque(pass, &pipelines))
        });
        timer.passed(&mut pass, 2);
        pipelines.draw_everywhere(&mut pass, Kind::Sky);
        timer.passed(&mut pass, 3);
        drawings.iter().for_each(|drawing| drawing.blended(&mut pass, &pipelines));
        timer.passed(&mut pass, 4);
        self.overlays.draw(&mut pass, &pipelines, &overlays, None);
        if snapshot.comfort_fade != ComfortFade::default() {
            pipelines.draw_everywhere(&mut pass, Kind::Veil);
        }
        let stats =
            DrawStats { triangles: drawings.iter().map(Drawing::triangles).sum(), draw_commands: pass.draws };
        drop(pass);
        timer.end(commands);
        self.attachments = Some(attachments);
        Ok(stats)
    }

    /// Of the newest frame that the GPU is sure to have finished, while another is being recorded.
    pub fn timings(&self) -> Option<GpuTimings> {
        let draws = if self.one_view.is_some() { 2 } else { 1 };
        let timings = self.timer.read(draws * (governor::DELAY as usize - 1))?;
        let in_all = |ms| ms * draws as f64;
        Some(GpuTimings {
            total_ms: in_all(timings.total_ms),
            pass_ms: timings.pass_ms.map(|all| all.map(in_all)),
            ..timings
        })
    }

    /// Does a frame's share of making a scene ready to be drawn into such a target. Returns whether it is.
    pub fn preload(
        &mut self,
        commands: &mut Commands,
        scene: &Arc<Model>,
        target: ImageSpec,
    ) -> Result<bool> {
        let formats = self.formats(commands.gpu, target);
        let model = self.models.get_or_make(scene, || GpuModel::new(commands, &self.pipelines, scene))?;
        let mut needed = pipelines_needed(model, scene, false, formats);
        if let Some((formats, kind)) = needed.find(|&(formats, kind)| !self.pipelines.has(formats, kind)) {
            return self.pipelines.build(formats, [kind]).map(|()| false);
        }
        drop(needed);
        model.upload(commands, scene, BYTES_A_FRAME)
    }

    fn formats(&self, gpu: &Gpu, target: ImageSpec) -> Formats {
        let views = if gpu.adapter.has_multiview { target.layers } else { 1 };
        Formats { colour: Some(target.format), depth: Some(DEPTH_FORMAT), samples: self.samples, views }
    }

    /// For a driver whose multiview is broken: see `is_old_lavapipe`.
    fn draw_in_turn(
        &mut self,
        commands: &mut Commands,
        target: RenderTarget,
        views: &[View],
        snapshot: &RenderScene,
    ) -> Result<DrawStats> {
        let spec = ImageSpec { layers: 1, ..target.colour.spec };
        let one_view = offscreen_image(commands.gpu, self.one_view.take(), spec)?;
        let mut stats = DrawStats::default();
        for (layer, view) in (0..).zip(views) {
            let DrawStats { triangles, draw_commands } = self.draw(
                commands,
                RenderTarget { colour: &one_view, depth: None, ..target },
                &[*view],
                snapshot,
            )?;
            stats = DrawStats { triangles, draw_commands: stats.draw_commands + draw_commands };
            commands.copy_to_layer(&one_view, target.colour, layer);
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
        let Some((_, frame_set)) = &self.lightmap else { return Ok(()) };
        self.pipelines.build(formats, [Kind::ScreenOverlay])?;
        let overlays = self.overlays.upload(commands, &self.pipelines, overlays)?;
        let mut pass =
            commands.pass(&PassTargets { colour: Some(target), keep_colour: true, ..Default::default() });
        self.overlays.draw(
            &mut pass,
            &self.pipelines.bound(formats, frame_set),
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
        snapshot: &RenderScene,
        formats: Formats,
    ) -> Result<()> {
        self.models.forget_dropped();
        self.pipelines.build(shadow::FORMATS, [Kind::Depth { from_sun: true }])?;
        self.shadow.show(snapshot.models.iter().map(|posed| &posed.model));
        for posed in &snapshot.models {
            let model = self
                .models
                .get_or_make(&posed.model, || GpuModel::new(commands, &self.pipelines, &posed.model))?;
            model.upload(commands, &posed.model, usize::MAX)?;
            let fades = posed.objects.iter().any(|shown| shown.opacity < 1.0);
            for (formats, kind) in pipelines_needed(model, &posed.model, fades, formats) {
                self.pipelines.build(formats, [kind])?;
            }
            model.update(posed, |bounds| self.shadow.touch(bounds));
        }
        Ok(())
    }

    fn update_lightmap(&mut self, commands: &mut Commands, snapshot: &RenderScene) -> Result<()> {
        let solution = snapshot.light.solution.as_ref();
        if let Some((lightmap, _)) =
            self.lightmap.as_mut().filter(|(lightmap, _)| lightmap.can_hold(solution))
        {
            return lightmap.follow(commands, solution);
        }
        let lightmap = Lightmap::new(commands, solution)?;
        let set = DescriptorPool::new(&self.pipelines.frame_layout, 1)?.set(&[
            Binding::Uniform { buffer: &self.frame, offset: 0, size: size_of::<frame::Frame>() },
            Binding::Texture(&self.shadow.image),
            Binding::Sampler(&self.shadow.sampler),
            Binding::Texture(&lightmap.atlas),
            Binding::Sampler(&self.samplers[0]),
            Binding::Texture(&lightmap.reflections),
            Binding::Sampler(&self.samplers[1]),
            Binding::Storage(&lightmap.sheets),
        ])?;
        self.lightmap = Some((lightmap, set));
        Ok(())
    }
}

/// An image to draw in and copy from: the `old` one, if that fits.
pub fn offscreen_image(gpu: &Rc<Gpu>, old: Option<Image>, spec: ImageSpec) -> Result<Image> {
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC;
    old.filter(|image| image.spec == spec).map_or_else(|| Image::new(gpu, spec, usage), Ok)
}

/// A model that `fades`, as any with something overhead does, is drawn both opaque and blended.
fn pipelines_needed(
    model: &GpuModel,
    scene: &Model,
    fades: bool,
    formats: Formats,
) -> impl Iterator<Item = (Formats, Kind)> {
    let fades = fades || scene.objects.iter().any(|object| object.kind == crate::model::ObjectKind::Overhead);
    let for_shadows =
        model.materials.cuts_out().then_some((shadow::FORMATS, Kind::CutOut { from_sun: true }));
    model.materials.pipelines_needed(fades).map(move |kind| (formats, kind)).chain(for_shadows)
}
