//! Keeps something to draw with: it enters and leaves VR, and carries on after the GPU or the headset has failed.

use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use serde_json::{Value, json};

use super::graphics::Graphics;
use super::scene_renderer::FrameContents;
use super::screenshots::Screenshots;
use crate::gpu;
use crate::platform::desktop::Desktop;
use crate::platform::{GraphicsOptions, xr};
use crate::render_scene::{RenderScene, View};
use crate::settings::Quality;
use crate::sim::input::RIGHT;
use crate::sim::{Haptic, Visitor};
use crate::ui::{PictureRequest, Workspace};

/// A GPU that is lost more often than this within `LOSS_WINDOW` is given up on.
const MAX_LOSSES: usize = 3;
const LOSS_WINDOW: Duration = Duration::from_secs(60);
/// A driver that is being reset refuses new devices for some seconds.
const RETRIES: usize = 10;
const RETRY_PAUSE: Duration = Duration::from_millis(500);
/// The pause in a frame that nothing else paces, as when the window is minimised.
const IDLE_PAUSE: Duration = Duration::from_millis(15);
/// The size of a screenshot that is taken in a headset, in pixels.
const HEADSET_PICTURE_SIZE: [u32; 2] = [1920, 1080];

pub struct Display {
    /// These hold GPU objects, and so are dropped before the graphics.
    screenshots: Screenshots,
    /// This is `None` only while it is being replaced.
    graphics: Option<Graphics>,
    /// What the command line states outranks the quality that the settings ask for.
    stated: GraphicsOptions,
    quality: Quality,
    /// When the GPU was lost, each time of late.
    losses: Vec<Instant>,
    last_frame: Instant,
}

impl Display {
    pub fn open(
        desktop: &Desktop,
        workspace: &mut Workspace,
        stated: &GraphicsOptions,
        in_vr: bool,
    ) -> Result<Self> {
        let mut display = Self {
            screenshots: Screenshots::default(),
            graphics: None,
            stated: stated.clone(),
            quality: workspace.settings.quality,
            losses: Vec::new(),
            last_frame: Instant::now(),
        };
        if in_vr { display.enter_vr(desktop, workspace) } else { display.use_window(desktop, workspace) }?;
        Ok(display)
    }

    fn options(&self) -> GraphicsOptions {
        let (samples, render_scale) = match self.quality {
            Quality::Fast => (Some(1), None),
            Quality::Auto => (None, None),
            Quality::Best => (Some(4), Some(1.0)),
        };
        let stated = self.stated.clone();
        GraphicsOptions {
            samples: stated.samples.or(samples),
            render_scale: stated.render_scale.or(render_scale),
            ..stated
        }
    }

    fn headset(&mut self) -> Option<&mut xr::Headset> {
        self.graphics.as_mut()?.headset.as_mut()
    }

    pub fn has_headset(&self) -> bool {
        self.graphics.as_ref().is_some_and(|graphics| graphics.headset.is_some())
    }

    /// Whether a model that has loaded can be shown without holding up a frame.
    pub fn is_ready_for_upcoming(&self, workspace: &Workspace) -> bool {
        // Until there is a scene to see, a long frame in the window does not matter.
        let is_blank = workspace.walkthrough.source().is_none() && !self.has_headset();
        is_blank || self.graphics.as_ref().is_none_or(|graphics| graphics.scene_renderer.is_ready)
    }

    /// Waits for the headset's next frame, if it wants one. Also gives the time since the last frame began.
    pub fn begin_frame(
        &mut self,
        desktop: &Desktop,
        workspace: &mut Workspace,
    ) -> Result<(Option<xr::Frame>, Duration)> {
        self.screenshots.save(workspace, false);
        if std::mem::replace(&mut self.quality, workspace.settings.quality) != self.quality {
            let options = self.options();
            self.graphics
                .iter_mut()
                .for_each(|graphics| graphics.scene_renderer.set_options(&graphics.gpu, &options));
        }
        workspace.window.graphics = self.options();
        let mut frame = None;
        match self.headset().map(xr::Headset::begin) {
            Some(Ok(xr::Status::Running(begun))) => frame = Some(begun),
            Some(Ok(xr::Status::Exited)) => {
                workspace
                    .interface
                    .notify(&["The headset's session has ended. Carrying on in the window.".into()]);
                self.use_window(desktop, workspace)?;
            }
            Some(Err(error)) => self.recover_from(error, desktop, workspace)?,
            Some(Ok(xr::Status::Idle)) | None => {}
        }
        Ok((frame, std::mem::replace(&mut self.last_frame, Instant::now()).elapsed()))
    }

    /// Adds a frame's times to the renderer's figures, and shows them.
    pub fn count_step(&mut self, workspace: &mut Workspace, frame: Duration, simulation: Duration) {
        if let Some(Graphics { scene_renderer, .. }) = &mut self.graphics {
            (scene_renderer.stats.frame, scene_renderer.stats.simulation) = (frame, simulation);
            workspace.interface.update(scene_renderer.stats);
        }
    }

    pub fn draw(
        &mut self,
        desktop: &mut Desktop,
        contents: &FrameContents,
        frame: Option<&xr::Frame>,
    ) -> Result<()> {
        if !self.graphics.as_mut().context("there is nothing to draw with")?.draw(desktop, contents, frame)? {
            std::thread::sleep(IDLE_PAUSE);
        }
        Ok(())
    }

    pub fn take_picture(
        &mut self,
        request: PictureRequest,
        scene: &RenderScene,
        desktop: &Desktop,
        workspace: &Workspace,
    ) -> Result<()> {
        let (view, size) = request.view.unwrap_or_else(|| {
            let visitor = workspace.visitor();
            let size = Some(desktop.size)
                .filter(|size| !visitor.in_vr() && !size.contains(&0))
                .unwrap_or(HEADSET_PICTURE_SIZE);
            (View::symmetric(visitor.eye, visitor.fov_y(workspace.settings.preferences().fov_y), size), size)
        });
        let readback =
            self.graphics.as_mut().context("there is nothing to draw with")?.screenshot(scene, view, size)?;
        self.screenshots.add(request, readback);
        Ok(())
    }

    pub fn finish_screenshots(&mut self, workspace: &mut Workspace) {
        self.screenshots.save(workspace, true);
    }

    pub fn give_haptics(
        &mut self,
        visitor: &Visitor,
        has_pressed_button: bool,
        is_left_handed: bool,
    ) -> Result<()> {
        let mut pulses = visitor.draggers.each_ref().map(|dragger| dragger.haptic);
        pulses[RIGHT] = pulses[RIGHT].or(has_pressed_button.then_some(Haptic::Release));
        if is_left_handed {
            pulses.reverse();
        }
        let Some(headset) = self.headset().filter(|_| visitor.in_vr()) else { return Ok(()) };
        pulses
            .into_iter()
            .enumerate()
            .try_for_each(|(side, pulse)| pulse.map_or(Ok(()), |pulse| headset.vibrate(side, pulse)))
    }

    pub fn toggle_vr(&mut self, desktop: &Desktop, workspace: &mut Workspace) -> Result<()> {
        if self.has_headset() {
            self.use_window(desktop, workspace)
        } else {
            self.enter_vr(desktop, workspace)
        }
    }

    /// This fails only if the window cannot be drawn in either.
    fn enter_vr(&mut self, desktop: &Desktop, workspace: &mut Workspace) -> Result<()> {
        if let Err(error) = xr::Runtime::connect()
            .and_then(|runtime| self.replace_graphics(desktop, workspace, Some(runtime)))
        {
            workspace
                .interface
                .notify(&[format!("Cannot enter VR: {error:#}. Carrying on in the window; F2 tries again.")]);
        }
        match &self.graphics {
            None => return self.use_window(desktop, workspace),
            Some(Graphics { gpu, .. }) if !gpu.adapter.can_present => workspace.interface.notify(&[format!(
                "{} drives the headset and not this display, so the window stands still until you leave VR.",
                gpu.adapter.name
            )]),
            Some(_) => {}
        }
        Ok(())
    }

    fn use_window(&mut self, desktop: &Desktop, workspace: &mut Workspace) -> Result<()> {
        if self.has_headset() {
            workspace.close_menu();
        }
        self.replace_graphics(desktop, workspace, None)
    }

    fn replace_graphics(
        &mut self,
        desktop: &Desktop,
        workspace: &mut Workspace,
        runtime: Option<xr::Runtime>,
    ) -> Result<()> {
        self.finish_screenshots(workspace);
        // A window can have only one swapchain, so the old one goes first.
        self.graphics = None;
        let graphics = Graphics::new(desktop, &self.options(), runtime)?;
        tracing::info!("drawing with {}, {}", graphics.gpu.adapter.name, graphics.gpu.adapter.driver);
        self.graphics = Some(graphics);
        self.last_frame = Instant::now();
        Ok(())
    }

    /// A lost device is made again, and any other failure in VR goes back to the window. The rest are passed on.
    pub fn recover_from(&mut self, error: Error, desktop: &Desktop, workspace: &mut Workspace) -> Result<()> {
        let was_in_vr = self.has_headset();
        if gpu::is_lost(&error) || self.graphics.as_mut().is_some_and(Graphics::is_lost) {
            self.losses.retain(|at| at.elapsed() < LOSS_WINDOW);
            self.losses.push(Instant::now());
            if self.losses.len() > MAX_LOSSES {
                return Err(
                    error.context("the GPU keeps failing. Your work is saved. Try updating its driver")
                );
            }
            workspace.interface.notify(&["The GPU was reset. Carrying on.".into()]);
            return self.start_gpu_again(desktop, workspace, was_in_vr);
        } else if !was_in_vr {
            return Err(error);
        }
        workspace
            .interface
            .notify(&[format!("VR stopped: {error:#}. Carrying on in the window; F2 tries again.")]);
        self.use_window(desktop, workspace)
    }

    fn start_gpu_again(&mut self, desktop: &Desktop, workspace: &mut Workspace, in_vr: bool) -> Result<()> {
        for _ in 0..RETRIES {
            if self.use_window(desktop, workspace).is_ok() {
                return if in_vr { self.enter_vr(desktop, workspace) } else { Ok(()) };
            }
            std::thread::sleep(RETRY_PAUSE);
        }
        self.use_window(desktop, workspace)
    }

    /// What the trace says of the renderer.
    pub fn trace_keys(&self) -> Value {
        let stats = self.graphics.as_ref().map(|graphics| graphics.scene_renderer.stats).unwrap_or_default();
        json!({
            "render_scale": stats.scale,
            "frame_budget_ms": stats.budget * 1000.0,
            "is_uploading": stats.draws.is_partial,
            "hidden_area": stats.is_masked,
            "depth_layer": stats.has_depth,
            "gpu_kib": self.graphics.as_ref().map_or(0, |graphics| graphics.gpu.allocated_bytes() >> 10),
        })
    }
}
