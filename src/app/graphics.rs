//! The GPU and all that is made on it.
//!
//! A VR runtime must make the device itself, so entering or leaving VR replaces the whole of this.
//! Nothing is lost by that: the renderer uploads again whatever the next snapshot holds.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use ash::vk::Format;
use image::{DynamicImage, RgbaImage};
use raw_window_handle::HasDisplayHandle;
use winit::window::Window;

use crate::gpu::{Commands, Gpu, Image, ImageSpec, Instance, Queue, Surface, Swapchain, Use};
use crate::math::Pose;
use crate::model::Model;
use crate::platform::GraphicsOptions;
use crate::platform::xr::{self, Headset};
use crate::render::{DynamicResolution, RenderTarget, Renderer, offscreen_image, scaled};
use crate::render_scene::{Overlay, RenderScene, View};
use crate::ui::FrameStats;

/// The time that dynamic resolution allows for a window's frame, in seconds: on a GPU, and on a software driver.
const WINDOW_FRAME_BUDGET_S: f32 = 1.0 / 55.0;
const SOFTWARE_FRAME_BUDGET_S: f32 = 1.0 / 18.0;

/// The Vulkan device, and everything that draws with it to the window and the headset.
pub struct Graphics {
    pub headset: Option<Headset>,
    pub scene_renderer: SceneRenderer,
    swapchain: Swapchain,
    queue: Queue,
    pub gpu: Rc<Gpu>,
}

/// Draws the scene, for the window or the headset, and keeps count of what that costs.
pub struct SceneRenderer {
    renderer: Renderer,
    resolution: DynamicResolution,
    /// The window's picture is drawn here while it is scaled down.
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
    pub window_size: [u32; 2],
    /// A model that has loaded, to be uploaded a little in each frame.
    pub upcoming: Option<&'a Arc<Model>>,
    pub is_timed_in_detail: bool,
}

impl Graphics {
    pub fn new(window: &Rc<Window>, options: &GraphicsOptions, runtime: Option<xr::Runtime>) -> Result<Self> {
        let runtime = runtime.map(Rc::new);
        let instance = Instance::new(
            Some(window.display_handle()?.as_raw()),
            runtime.clone().map(|runtime| runtime as _),
        )?;
        let surface = Surface::new(&instance, window).context("cannot draw in the window")?;
        let gpu = Gpu::new(instance, Some(&surface), options.gpu.as_deref())?;
        Ok(Self {
            swapchain: Swapchain::new(&gpu, surface, runtime.is_some())?,
            scene_renderer: SceneRenderer {
                renderer: Renderer::new(&gpu, options.samples)?,
                resolution: DynamicResolution::new(options.render_scale),
                offscreen: None,
                stats: FrameStats::default(),
                is_ready: false,
            },
            queue: Queue::new(&gpu)?,
            headset: runtime.map(|runtime| Headset::new(&runtime, &gpu)).transpose()?,
            gpu,
        })
    }

    pub fn set_options(&mut self, options: &GraphicsOptions) {
        self.scene_renderer.renderer.samples =
            options.samples.unwrap_or(Renderer::default_samples(&self.gpu));
        self.scene_renderer.resolution = DynamicResolution::new(options.render_scale);
    }

    /// Renders one view at full size, with no interface, and reads it back.
    pub fn screenshot(&mut self, scene: &RenderScene, view: View, size: [u32; 2]) -> Result<DynamicImage> {
        // In the window's own format, its pipelines are built already.
        let format = self
            .scene_renderer
            .offscreen
            .as_ref()
            .map_or(Format::R8G8B8A8_SRGB, |offscreen| offscreen.spec.format);
        let image = offscreen_image(&self.gpu, None, ImageSpec::new(size, format))?;
        self.queue.submit(None, |commands| {
            self.scene_renderer.renderer.draw(commands, RenderTarget::whole(&image), &[view], scene)
        })?;
        let mut pixels = self.queue.read(&image)?;
        if format == Format::B8G8R8A8_SRGB {
            pixels.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel.swap(0, 2));
        }
        let picture = RgbaImage::from_raw(size[0], size[1], pixels)
            .context("the picture read back has the wrong size")?;
        Ok(picture.into())
    }

    /// Returns whether anything set the frame's pace: a headset, or a window that waits for its monitor.
    pub fn draw(&mut self, contents: &FrameContents, frame: Option<&xr::Frame>) -> Result<bool> {
        let Self { headset, swapchain, scene_renderer, queue, gpu } = self;
        // If nothing is drawn, there is no frame to hold up.
        scene_renderer.is_ready = contents.upcoming.is_some();
        if let Some((headset, frame)) = headset.as_mut().zip(frame) {
            headset.finish(frame, scene_renderer.resolution.scale, contents.scale, |eyes, locate| {
                let mirrored = swapchain.frame(queue, contents.window_size, |commands, window| {
                    let views = locate()?.map(|view| {
                        let pose =
                            Pose::from_parts(view.pose.translation * contents.scale, view.pose.rotation);
                        View { pose: contents.play_area * pose, ..view }
                    });
                    scene_renderer.paint(commands, eyes, &views, contents, frame.period)?;
                    if let Some(window) = window {
                        commands.cover(eyes.colour, eyes.size, window);
                        scene_renderer.renderer.draw_on_screen(commands, window, contents.interface)?;
                    }
                    commands.prepare(eyes.colour, Use::Colour);
                    // The runtime does not expect depth to have been written by a resolve.
                    eyes.depth.iter().for_each(|depth| commands.prepare(depth, Use::Depth));
                    Ok(())
                });
                mirrored.map(drop)
            })?;
            if frame.is_shown {
                return Ok(true);
            }
        }
        let period = if gpu.adapter.is_software() { SOFTWARE_FRAME_BUDGET_S } else { WINDOW_FRAME_BUDGET_S };
        let shown = swapchain.frame(queue, contents.window_size, |commands, window| {
            window.map_or(Ok(()), |window| scene_renderer.paint_window(commands, window, contents, period))
        })?;
        Ok(frame.is_some() || (shown && headset.is_none()))
    }
}

impl SceneRenderer {
    fn paint_window(
        &mut self,
        commands: &mut Commands,
        window: &Image,
        contents: &FrameContents,
        period: f32,
    ) -> Result<()> {
        let spec = ImageSpec::new(window.spec.size, window.spec.format);
        let offscreen = offscreen_image(commands.gpu, self.offscreen.take(), spec)?;
        let (size, view) = (
            scaled(spec.size, self.resolution.scale),
            View::symmetric(contents.eye, contents.fov_y, spec.size),
        );
        let colour = if size == spec.size { window } else { &offscreen };
        let painted = self.paint(
            commands,
            RenderTarget { size, ..RenderTarget::whole(colour) },
            &[view],
            contents,
            period,
        );
        if size != spec.size {
            commands.cover(&offscreen, size, window);
        }
        self.offscreen = Some(offscreen);
        painted.and_then(|()| self.renderer.draw_on_screen(commands, window, contents.interface))
    }

    fn paint(
        &mut self,
        commands: &mut Commands,
        target: RenderTarget,
        views: &[View],
        contents: &FrameContents,
        period: f32,
    ) -> Result<()> {
        let (began, scale, gpu) = (Instant::now(), self.resolution.scale, self.renderer.timings());
        gpu.iter().for_each(|timings| self.resolution.record_load(timings.total_ms as f32 / 1000.0 / period));
        self.renderer.timer.is_detailed = contents.is_timed_in_detail;
        let draws = self.renderer.draw(commands, target, views, contents.scene)?;
        let is_masked = target.hidden_area.is_some();
        self.stats = FrameStats {
            recording: began.elapsed(),
            gpu,
            draws,
            scale,
            is_masked,
            has_depth: target.depth.is_some(),
            ..self.stats
        };
        if let Some(scene) = contents.upcoming {
            self.is_ready = self.renderer.preload(commands, scene, target.colour.spec)?;
        }
        Ok(())
    }
}
