//! The GPU and all that is made on it.
//!
//! A VR runtime must make the device itself, so entering or leaving VR replaces the whole of this.
//! Nothing is lost by that: the renderer uploads again whatever the next snapshot holds.

use std::rc::Rc;

use anyhow::{Context, Result};
use raw_window_handle::HasDisplayHandle;
use winit::window::Window;

use crate::gpu::{Gpu, Instance, Queue, Surface, Swapchain, Use};
use crate::math::Pose;
use crate::platform::GraphicsOptions;
use crate::platform::xr::{self, Headset};
use crate::render::Renderer;
use crate::snapshot::{Overlay, Snapshot, View};

pub struct Graphics {
    pub headset: Option<Headset>,
    swapchain: Swapchain,
    renderer: Renderer,
    queue: Queue,
    pub gpu: Rc<Gpu>,
}

/// What one frame shows.
pub struct Picture<'a> {
    pub snapshot: &'a Snapshot,
    pub eye: Pose,
    /// Takes the headset's views to the world.
    pub play_area: Pose,
    /// Drawn in the window only.
    pub interface: &'a [Overlay],
    pub window_size: [u32; 2],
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
            renderer: Renderer::new(&gpu, options.samples)?,
            queue: Queue::new(&gpu)?,
            headset: runtime.map(|runtime| Headset::new(&runtime, &gpu)).transpose()?,
            gpu,
        })
    }

    /// Returns whether anything set the frame's pace: a headset, or a window that waits for its monitor.
    pub fn draw(&mut self, picture: &Picture, frame: Option<&xr::Frame>) -> Result<bool> {
        let Self { headset, swapchain, renderer, queue, .. } = self;
        if let Some((headset, frame)) = headset.as_mut().zip(frame) {
            headset.finish(frame, |eyes, views| {
                let views = views.map(|view| View { pose: picture.play_area * view.pose, ..view });
                let mirrored = swapchain.frame(queue, picture.window_size, |commands, window| {
                    renderer.draw(commands, eyes, &views, picture.snapshot)?;
                    if let Some(window) = window {
                        commands.cover(eyes, window);
                        renderer.draw_on_screen(commands, window, picture.interface)?;
                    }
                    commands.prepare(eyes, Use::Colour);
                    Ok(())
                });
                mirrored.map(drop)
            })?;
            if frame.views.is_some() {
                return Ok(true);
            }
        }
        let shown = swapchain.frame(queue, picture.window_size, |commands, window| {
            let Some(window) = window else { return Ok(()) };
            let view = View::symmetric(picture.eye, View::FOV_Y, window.spec.size);
            renderer.draw(commands, window, &[view], picture.snapshot)?;
            renderer.draw_on_screen(commands, window, picture.interface)
        })?;
        Ok(frame.is_some() || (shown && headset.is_none()))
    }
}
