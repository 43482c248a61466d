//! Draws a [`RenderScene`] into one view or two, for the window, a headset or a file.
//!
//! [`Renderer::draw`] brings the GPU's copies up to date, culls, and then runs the [`passes`] in order. Shaders
//! tone-map as they go, so there is no intermediate image, and MSAA resolves in display values.
//!
//! What is uploaded ([`resources`]) is shared by handle. Where things are ([`placements`]) is kept apart from it.

mod cascades;
mod culling;
mod draw_list;
mod dynamic_resolution;
mod foveation;
mod frame_uniforms;
mod frustum;
mod handle_map;
mod lightmap;
mod mirrors;
mod occlusion;
mod passes;
mod pipelines;
mod placements;
mod projection;
mod resources;
mod shaders;
mod surface_shader;
mod target;
#[cfg(test)]
mod tests;
mod timing;
mod vertex_layout;

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;

use self::cascades::Cascades;
use self::culling::Culler;
use self::draw_list::DrawList;
pub use self::dynamic_resolution::{DynamicResolution, MAX_FIXED_SCALE, scaled};
use self::foveation::Foveation;
use self::frame_uniforms::{FrameBindings, FrameUniforms};
use self::lightmap::Lightmap;
use self::passes::mirrors::MirrorPass;
use self::passes::overlays::OverlayPass;
use self::passes::shadows::ShadowPass;
use self::passes::{comfort_fade, depth_prepass, hidden_area, opaque, sky, transparent};
use self::pipelines::Pipelines;
use self::placements::Placements;
pub use self::projection::NEAR;
pub use self::resources::UploadAllowance;
use self::resources::{MaterialFeatures, ModelCache};
use self::target::Attachments;
pub use self::target::{DEPTH_FORMAT, RADIANCE_FORMAT, RenderTarget, offscreen_image};
use self::timing::{GpuTimer, TimedPass};
pub use self::timing::{GpuTimings, PASSES};
use crate::appearance::Look;
use crate::gpu::{AttachmentFormats, ColourLoad, Commands, Gpu, Image, ImageSpec};
use crate::model::Model;
use crate::render_scene::{Overlay, RenderScene, View};

/// The work of one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct DrawStats {
    /// After culling; counted once however many views and passes draw them, and again for each mirror.
    pub triangles: u64,
    /// Not counting those of the shadow map.
    pub draw_commands: u32,
    /// How much of the shadow map was drawn again.
    pub shadow_texels: u32,
    /// Some model was left out, since it is still being uploaded.
    pub is_partial: bool,
}

/// All that is kept from one frame to the next. Nothing is lost by dropping it.
pub struct Renderer {
    /// For MSAA.
    pub samples: u32,
    pub upload_allowance: UploadAllowance,
    pub culler: Culler,
    pub timer: GpuTimer,
    pipelines: Pipelines,
    models: ModelCache,
    placements: Placements,
    lightmap: Lightmap,
    cascades: Cascades,
    frame_bindings: FrameBindings,
    foveation: Foveation,
    draw_list: DrawList,
    shadows: ShadowPass,
    mirrors: MirrorPass,
    overlays: OverlayPass,
    attachments: Option<Attachments>,
    /// Where each eye is drawn, if they are drawn in turn.
    single_view: Option<Image>,
}

impl Renderer {
    /// Nobody waits on a picture that is saved, so even a software driver smooths its edges.
    pub const STILL_SAMPLES: u32 = 4;

    /// MSAA is on unless the driver is a software one.
    pub fn default_samples(gpu: &Gpu) -> u32 {
        if gpu.adapter.is_software() { 1 } else { 4 }
    }

    pub fn new(gpu: &Rc<Gpu>, samples: Option<u32>) -> Result<Self> {
        let pipelines = Pipelines::new(gpu)?;
        let (shadows, lightmap) = (ShadowPass::new(gpu)?, Lightmap::new(gpu)?);
        Ok(Self {
            samples: samples.unwrap_or(Self::default_samples(gpu)),
            upload_allowance: UploadAllowance::EAGER,
            culler: Culler::default(),
            timer: GpuTimer::new(gpu)?,
            models: ModelCache::new(gpu, &pipelines.material_layout),
            placements: Placements::default(),
            cascades: Cascades::default(),
            frame_bindings: FrameBindings::new(gpu, &pipelines.frame_layout)?,
            foveation: Foveation::default(),
            draw_list: DrawList::default(),
            overlays: OverlayPass::new(gpu, &pipelines.texture_layout)?,
            mirrors: MirrorPass::default(),
            attachments: None,
            single_view: None,
            pipelines,
            lightmap,
            shadows,
        })
    }

    /// Records one frame. The target has a layer for each view.
    pub fn draw(
        &mut self,
        commands: &mut Commands,
        target: RenderTarget,
        views: &[View],
        scene: &RenderScene,
    ) -> Result<DrawStats> {
        if views.len() > 1 && !commands.gpu.adapter.has_multiview {
            return self.draw_views_in_turn(commands, target, views, scene);
        }
        let formats = self.formats(commands.gpu, target.colour.spec);
        let is_partial = !self.upload(commands, scene)?;
        let uniforms = self.update(commands, &target, views, scene)?;
        let attachments =
            Attachments::reuse(&mut self.attachments, commands.gpu, target.colour.spec, self.samples)?;
        let section_box = scene.section_box.as_ref();
        self.culler.is_multisampled = self.samples > 1;
        let visible = self.culler.cull(&self.placements, views, target.size, section_box, None);
        self.draw_list.fill_for_views(&self.placements, visible, views, &scene.light);
        // A white model has no mirrors, and a section is seen from too far for them.
        let in_mirrors =
            if scene.appearance.look == Look::Real && section_box.is_none() { visible } else { &[] };
        let mirrors = mirrors::find(&self.placements, in_mirrors, views, UVec2::from(target.size).as_vec2());
        self.frame_bindings.write(commands, 0, &uniforms)?;
        for (viewpoint, mirror) in (1..).zip(&mirrors) {
            self.frame_bindings.write(commands, viewpoint, &uniforms.reflected(&mirror.plane))?;
        }
        let frame_sets = self.frame_bindings.descriptor_sets(&self.shadows.map, &self.lightmap)?;
        let frame_set = &frame_sets[0];
        self.timer.begin(commands, target.size, formats);

        let shadow_texels =
            self.shadows.draw(commands, &self.pipelines, frame_set, &mut self.cascades, &self.placements)?;

        let reflections =
            self.mirrors.upload(commands, &mirrors, &self.placements, views, target.size, scene)?;
        let draws = self.draw_list.upload(commands, &self.placements)?;
        let hidden_area = hidden_area::upload(commands, target.hidden_area)?;
        self.overlays.upload(commands, &scene.overlays)?;
        let shading_rates = self.foveation.shading_rates(commands, formats, views, target.size)?;

        // The rest share one Vulkan render pass, so a tiled GPU keeps the picture on its chip.
        let (pipelines, timer) = (&self.pipelines.for_pass(formats, frame_set), &self.timer);
        let mut pass = attachments.begin_pass(commands, &target, shading_rates);
        timer.end_of(&mut pass, TimedPass::Shadows);
        passes::mirrors::draw(&mut pass, pipelines, &reflections, |pass, viewpoint, draws| {
            let pipelines = &self.pipelines.for_pass(formats, &frame_sets[viewpoint]);
            depth_prepass::draw(pass, pipelines, draws, false);
            opaque::draw(pass, pipelines, draws, &scene.appearance);
            sky::draw(pass, pipelines);
            transparent::draw(pass, pipelines, draws, &scene.appearance);
        });
        timer.end_of(&mut pass, TimedPass::Mirrors);
        hidden_area::draw(&mut pass, pipelines, hidden_area);
        depth_prepass::draw(&mut pass, pipelines, &draws, scene.section_box.is_some());
        timer.end_of(&mut pass, TimedPass::Depth);
        timer.count_opaque_fragments(&mut pass, |pass| {
            opaque::draw(pass, pipelines, &draws, &scene.appearance)
        });
        timer.end_of(&mut pass, TimedPass::Opaque);
        sky::draw(&mut pass, pipelines);
        timer.end_of(&mut pass, TimedPass::Sky);
        transparent::draw(&mut pass, pipelines, &draws, &scene.appearance);
        timer.end_of(&mut pass, TimedPass::Transparent);
        self.overlays.draw_in_world(&mut pass, pipelines, &scene.overlays);
        comfort_fade::draw(&mut pass, pipelines, scene.comfort_fade);
        let draw_commands = pass.end();
        timer.end(commands);
        let triangles = draws.triangles()
            + reflections.iter().map(|reflection| reflection.draws.triangles()).sum::<u64>();
        Ok(DrawStats { triangles, draw_commands, shadow_texels, is_partial })
    }

    /// Draws overlays that are laid out in pixels: the window's interface, or a headset's panel.
    pub fn draw_on_screen(
        &mut self,
        commands: &mut Commands,
        target: &Image,
        load: ColourLoad,
        overlays: &[Overlay],
    ) -> Result<()> {
        let Some(frame_set) = self.frame_bindings.last_descriptor_set() else { return Ok(()) };
        self.overlays.draw_on_screen(commands, &mut self.pipelines, frame_set, target, load, overlays)
    }

    /// Does a frame's share of making a building ready to take the place of the one that is drawn now, in such a
    /// target. Returns whether it is ready.
    pub fn preload(
        &mut self,
        commands: &mut Commands,
        model: &Arc<Model>,
        target: ImageSpec,
    ) -> Result<bool> {
        let needed = passes::pipelines_for(MaterialFeatures::of(model), self.formats(commands.gpu, target));
        for (formats, key) in needed {
            if self.pipelines.build(formats, key)? {
                return Ok(false);
            }
        }
        let staying = self.placements.iter().filter(|placement| placement.first_scene_part.is_none());
        let staying: Vec<_> = staying.map(|placement| placement.model.clone()).collect();
        self.models.upload(commands, model, |_| staying, &mut { self.upload_allowance })
    }

    /// From now on, however few a model has, if the GPU can read them so.
    pub fn compress_all_textures(&mut self) {
        self.models.textures.max_uncompressed = 0;
    }

    /// Of the newest frame that the GPU is sure to have finished, while another is being recorded.
    pub fn timings(&self) -> Option<GpuTimings> {
        let draws_per_frame = if self.single_view.is_some() { 2 } else { 1 };
        let timings = self.timer.read(draws_per_frame * (timing::LATENCY_FRAMES as usize - 1))?;
        let per_frame = |ms| ms * draws_per_frame as f64;
        Some(GpuTimings {
            total_ms: per_frame(timings.total_ms),
            pass_ms: timings.pass_ms.map(|all| all.map(per_frame)),
            ..timings
        })
    }

    /// Does a frame's share of uploading what is new. Returns whether everything is there.
    fn upload(&mut self, commands: &mut Commands, scene: &RenderScene) -> Result<bool> {
        let neighbours = |cache: &ModelCache| {
            scene.models.iter().filter_map(|posed| cache.get(&posed.model)).cloned().collect()
        };
        let mut allowance = self.upload_allowance;
        for posed in scene.models.iter().filter(|posed| placements::needs_placement(posed)) {
            if !self.models.upload(commands, &posed.model, neighbours, &mut allowance)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Follows what has come, moved or gone.
    fn update(
        &mut self,
        commands: &mut Commands,
        target: &RenderTarget,
        views: &[View],
        scene: &RenderScene,
    ) -> Result<FrameUniforms> {
        let focus = scene.shadow_focus.unwrap_or(View::middle(views));
        self.cascades.aim(&scene.models[0].model, scene.light.daylight.to_sun, focus);
        self.placements.update(&scene.models, &self.models, |region| self.cascades.invalidate(region))?;
        self.models.free_unused();

        // Every pipeline that a model could need is built when it arrives, so that none is built mid-walk.
        let formats = self.formats(commands.gpu, target.colour.spec);
        let optional = [
            target.hidden_area.map(|_| hidden_area::PIPELINE.key()),
            scene.section_box.map(|_| depth_prepass::DISCARDING.key()),
            (scene.appearance.look != Look::Real)
                .then(|| opaque::PIPELINE.variant(surface_shader::WHITE_VARIANT)),
        ];
        let optional = optional.into_iter().flatten().map(|key| (formats, key));
        for (formats, key) in passes::pipelines_for(self.placements.features(), formats).chain(optional) {
            self.pipelines.build(formats, key)?;
        }

        self.lightmap.update(commands, scene.light.solution.as_ref())?;
        Ok(FrameUniforms::new(views, scene, &self.cascades, &self.lightmap, target, self.samples > 1))
    }

    fn formats(&self, gpu: &Gpu, target: ImageSpec) -> AttachmentFormats {
        let views = if gpu.adapter.has_multiview { target.layers } else { 1 };
        AttachmentFormats {
            colour: Some(target.format),
            depth: Some(DEPTH_FORMAT),
            samples: self.samples,
            views,
            is_foveated: views > 1 && gpu.adapter.shading_rate_tile.is_some(),
        }
    }

    /// For a driver whose multiview is broken: see `is_old_lavapipe`.
    fn draw_views_in_turn(
        &mut self,
        commands: &mut Commands,
        target: RenderTarget,
        views: &[View],
        scene: &RenderScene,
    ) -> Result<DrawStats> {
        let spec = ImageSpec { layers: 1, ..target.colour.spec };
        let single_view = offscreen_image(commands.gpu, self.single_view.take(), spec)?;
        let mut total = DrawStats::default();
        for (layer, view) in (0..).zip(views) {
            let single_target = RenderTarget { colour: &single_view, depth: None, ..target };
            let stats = self.draw(commands, single_target, &[*view], scene)?;
            total.triangles = stats.triangles;
            total.is_partial |= stats.is_partial;
            total.draw_commands += stats.draw_commands;
            total.shadow_texels += stats.shadow_texels;
            commands.copy_to_layer(&single_view, target.colour, layer);
        }
        self.single_view = Some(single_view);
        Ok(total)
    }
}
