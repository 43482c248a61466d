//! Draws the scene for the window or the headset, at a size that keeps the frame rate, and counts what that costs.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use ash::vk::Format;
use glam::UVec2;

use crate::gpu::{ColourLoad, Commands, Gpu, Image, ImageSpec, Readback};
use crate::math::Pose;
use crate::model::Model;
use crate::platform::GraphicsOptions;
use crate::platform::xr::FrameTargets;
use crate::render::{DynamicResolution, RenderTarget, Renderer, UploadAllowance, offscreen_image, scaled};
use crate::render_scene::{Overlay, Panel, RenderScene, View};
use crate::ui::FrameStats;

/// A renderer, with its render scale and its figures.
pub struct SceneRenderer {
    renderer: Renderer,
    pub resolution: DynamicResolution,
    /// The window's picture is drawn here while it is scaled.
    offscreen: Option<Image>,
    pub stats: FrameStats,
    /// Whether the scene that has just loaded is uploaded, so that showing it will not hold up a frame.
    pub is_ready: bool,
}

/// What one frame shows.
pub struct FrameContents<'a> {
    pub scene: &'a RenderScene,
    pub eye: Pose,
    /// The window's vertical field of view, in radians.
    pub fov_y: f32,
    /// Takes the headset's views to the world, once they are made larger by `scale`.
    pub play_area: Pose,
    pub scale: f32,
    /// Drawn in the window only.
    pub interface: &'a [Overlay],
    /// Shown in the headset only.
    pub panels: &'a [Panel],
    /// A model that has loaded, to be uploaded a little in each frame.
    pub upcoming: Option<&'a Arc<Model>>,
    pub is_timed_in_detail: bool,
}

impl SceneRenderer {
    pub fn new(gpu: &Rc<Gpu>, options: &GraphicsOptions, has_headset: bool) -> Result<Self> {
        let mut renderer = Renderer::new(gpu, options.samples)?;
        // However little there is to see, a headset's frame is never late for it.
        if has_headset {
            renderer.upload_allowance = UploadAllowance::STEADY;
        }
        Ok(Self {
            renderer,
            resolution: DynamicResolution::new(options.render_scale, &gpu.adapter),
            offscreen: None,
            stats: FrameStats::default(),
            is_ready: false,
        })
    }

    pub fn set_options(&mut self, gpu: &Gpu, options: &GraphicsOptions) {
        self.renderer.samples = options.samples.unwrap_or(Renderer::default_samples(gpu));
        self.resolution = DynamicResolution::new(options.render_scale, &gpu.adapter);
    }

    /// One view at full size, with no interface.
    pub fn paint_screenshot(
        &mut self,
        commands: &mut Commands,
        scene: &RenderScene,
        view: View,
        size: [u32; 2],
    ) -> Result<Readback> {
        // In the window's own format, its pipelines are built already.
        let format = self.offscreen.as_ref().map_or(Format::R8G8B8A8_SRGB, |offscreen| offscreen.spec.format);
        let image = offscreen_image(commands.gpu, None, ImageSpec::new(size, format))?;
        let samples = std::mem::replace(&mut self.renderer.samples, Renderer::STILL_SAMPLES);
        let drawn = self.renderer.draw(commands, RenderTarget::whole(&image), &[view], scene);
        self.renderer.samples = samples;
        drawn?;
        commands.read_back(&image)
    }

    /// Both eyes, the panels, and the left eye again in the window. `budget` is the time for it, in seconds.
    pub fn paint_headset(
        &mut self,
        commands: &mut Commands,
        targets: FrameTargets,
        window: Option<&Image>,
        contents: &FrameContents,
        budget: f32,
    ) -> Result<()> {
        let FrameTargets { eyes, panels, locate } = targets;
        let views = locate()?.map(|view| {
            let pose = Pose::from_parts(view.pose.translation * contents.scale, view.pose.rotation);
            View { pose: contents.play_area * pose, ..view }
        });
        self.paint(commands, eyes, &views, contents, budget)?;
        for (image, panel) in panels.iter().zip(contents.panels) {
            self.renderer.draw_on_screen(commands, image, ColourLoad::Transparent, &panel.overlays)?;
        }
        if let Some(window) = window {
            commands.cover(eyes.colour, eyes.size, window);
            self.renderer.draw_on_screen(commands, window, ColourLoad::Kept, contents.interface)?;
        }
        Ok(())
    }

    pub fn paint_window(
        &mut self,
        commands: &mut Commands,
        window: &Image,
        contents: &FrameContents,
        budget: f32,
    ) -> Result<()> {
        let (full, DynamicResolution { scale, max_scale, .. }) = (window.spec.size, self.resolution);
        let largest = UVec2::splat(commands.gpu.adapter.max_image_side);
        let size_at = |scale| <[u32; 2]>::from(largest.min(scaled(full, scale).into()));
        // The image has one of two sizes, so that it is not made again at each step of the scale.
        let room = ImageSpec::new(size_at(if scale > 1.0 { max_scale } else { 1.0 }), window.spec.format);
        let (offscreen, size) = (offscreen_image(commands.gpu, self.offscreen.take(), room)?, size_at(scale));
        let target =
            RenderTarget { size, ..RenderTarget::whole(if size == full { window } else { &offscreen }) };
        self.paint(
            commands,
            target,
            &[View::symmetric(contents.eye, contents.fov_y, full)],
            contents,
            budget,
        )?;
        if size != full {
            commands.cover(&offscreen, size, window);
        }
        self.offscreen = Some(offscreen);
        if !self.stats.draws.is_partial && !contents.scene.models[0].model.parts.is_empty() {
            self.renderer.upload_allowance = UploadAllowance::STEADY;
        }
        self.renderer.draw_on_screen(commands, window, ColourLoad::Kept, contents.interface)
    }

    fn paint(
        &mut self,
        commands: &mut Commands,
        target: RenderTarget,
        views: &[View],
        contents: &FrameContents,
        budget: f32,
    ) -> Result<()> {
        let (began, scale, gpu) = (Instant::now(), self.resolution.scale, self.renderer.timings());
        gpu.iter().for_each(|timings| self.resolution.record_load(timings.total_ms as f32 / 1000.0 / budget));
        self.renderer.timer.is_detailed = contents.is_timed_in_detail;
        let draws = self.renderer.draw(commands, target, views, contents.scene)?;
        let (is_masked, has_depth) = (target.hidden_area.is_some(), target.depth.is_some());
        self.stats = FrameStats {
            recording: began.elapsed(),
            gpu,
            draws,
            scale,
            budget,
            is_masked,
            has_depth,
            ..self.stats
        };
        if let Some(scene) = contents.upcoming {
            self.is_ready = self.renderer.preload(commands, scene, target.colour.spec)?;
        }
        Ok(())
    }
}
