//! The GPU and all that is made on it.
//!
//! A VR runtime must make the device itself, so entering or leaving VR replaces the whole of this, as losing the device
//! does. Nothing is lost by that: the renderer uploads again whatever the next snapshots hold.

use std::rc::Rc;

use anyhow::{Context, Result};

use super::scene_renderer::{FrameContents, SceneRenderer};
use crate::gpu::{Commands, Gpu, Image, Instance, Pacing, Queue, Readback, Surface, Swapchain, Use, is_lost};
use crate::platform::GraphicsOptions;
use crate::platform::desktop::Desktop;
use crate::platform::xr::{self, Headset};
use crate::render_scene::{RenderScene, View};

/// The time that dynamic resolution allows a software driver for a window's frame, in seconds.
const SOFTWARE_FRAME_BUDGET_S: f32 = 1.0 / 18.0;

/// The Vulkan device, and everything that draws with it to the window and the headset.
pub struct Graphics {
    pub headset: Option<Headset>,
    pub scene_renderer: SceneRenderer,
    /// `None` if the headset's GPU cannot draw to the window's display.
    swapchain: Option<Swapchain>,
    queue: Queue,
    pub gpu: Rc<Gpu>,
}

impl Graphics {
    pub fn new(desktop: &Desktop, options: &GraphicsOptions, runtime: Option<xr::Runtime>) -> Result<Self> {
        let (runtime, handles) = (runtime.map(Rc::new), &desktop.connection.handles);
        let instance = Instance::new(Some(handles.display), runtime.clone().map(|runtime| runtime as _))?;
        let surface = Surface::new(&instance, handles, |work| desktop.connection.run_on_window_thread(work))
            .context("cannot draw in the window")?;
        let gpu = Gpu::new(instance, Some(&surface), options.gpu.as_deref())?;
        let pacing = match runtime {
            Some(_) => Pacing::Headset,
            None if desktop.is_wayland => Pacing::Compositor,
            None => Pacing::Monitor,
        };
        let has_window = gpu.adapter.can_present || runtime.is_none();
        let scene_renderer = SceneRenderer::new(&gpu, options, runtime.is_some())?;
        Ok(Self {
            swapchain: has_window.then(|| Swapchain::new(&gpu, surface, pacing)).transpose()?,
            queue: Queue::new(&gpu)?,
            headset: runtime
                .map(|runtime| Headset::new(&runtime, &gpu, scene_renderer.resolution.max_scale))
                .transpose()?,
            scene_renderer,
            gpu,
        })
    }

    /// Tries an empty submission. A VR runtime that meets a lost device first reports only that it has failed.
    pub fn is_lost(&mut self) -> bool {
        self.queue.submit(None, |_| Ok(())).is_err_and(|error| is_lost(&error))
    }

    /// Starts to draw a picture, which arrives a frame or two later.
    pub fn screenshot(&mut self, scene: &RenderScene, view: View, size: [u32; 2]) -> Result<Readback> {
        self.queue.submit(None, |commands| self.scene_renderer.paint_screenshot(commands, scene, view, size))
    }

    /// Returns whether anything set the frame's pace: a headset, or a window that waits for its monitor.
    pub fn draw(
        &mut self,
        desktop: &mut Desktop,
        contents: &FrameContents,
        frame: Option<&xr::Frame>,
    ) -> Result<bool> {
        let Self { headset, swapchain, scene_renderer, queue, gpu } = self;
        // If nothing is drawn, there is no frame to hold up.
        scene_renderer.is_ready = contents.upcoming.is_some();
        let window_size = Some(desktop.size).filter(|_| desktop.wants_frame());
        if let Some((headset, frame)) = headset.as_mut().zip(frame) {
            headset.finish(
                frame,
                scene_renderer.resolution.scale,
                contents.scale,
                contents.panels,
                |targets| {
                    let eyes = targets.eyes;
                    submit(queue, swapchain.as_mut().zip(window_size), |commands, window| {
                        scene_renderer.paint_headset(commands, targets, window, contents, frame.period)?;
                        // The runtime wants its images back as it gave them, and does not expect a resolve to have written depth.
                        commands.prepare(eyes.colour, Use::Colour);
                        eyes.depth.iter().for_each(|depth| commands.prepare(depth, Use::Depth));
                        Ok(())
                    })
                },
            )?;
        }
        if !frame.is_some_and(|frame| frame.is_shown) {
            let budget =
                if gpu.adapter.is_software() { SOFTWARE_FRAME_BUDGET_S } else { desktop.refresh_period };
            submit(queue, swapchain.as_mut().zip(window_size), |commands, window| {
                window
                    .map_or(Ok(()), |window| scene_renderer.paint_window(commands, window, contents, budget))
            })?;
        }
        // Only now that the headset has its frame, since presenting can block.
        let shown = swapchain
            .as_mut()
            .map_or(Ok(false), |swapchain| swapchain.present(|| desktop.announce_frame()))?;
        Ok(frame.is_some() || (shown && headset.is_none()))
    }
}

/// `record` is given the window's next image, if there is a window of some size that has one to spare.
fn submit(
    queue: &mut Queue,
    window: Option<(&mut Swapchain, [u32; 2])>,
    record: impl FnOnce(&mut Commands, Option<&Image>) -> Result<()>,
) -> Result<()> {
    match window {
        Some((swapchain, size)) => swapchain.draw(queue, size, record),
        None => queue.submit(None, |commands| record(commands, None)),
    }
}
