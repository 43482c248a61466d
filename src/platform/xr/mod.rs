//! A headset, through OpenXR: the session's life cycle and its frames.
#![allow(unsafe_code)]

mod bindings;
mod controllers;
mod eyes;
mod locate;
mod runtime;

use std::rc::Rc;

use anyhow::{Context, Result, bail};
use ash::vk::Handle;
use openxr as xr;

use self::controllers::Controllers;
use self::eyes::EyeSwapchains;
pub use self::runtime::Runtime;
use crate::gpu::Gpu;
use crate::render::RenderTarget;
use crate::render_scene::View;
use crate::sim::input::Tracking;
use crate::sim::{Body, Haptic};
use crate::ui::Action;

type Session = xr::Session<xr::Vulkan>;
const VIEWS: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;

/// An OpenXR session. The fields drop in this order, and the session must go before the device does.
pub struct Headset {
    eyes: EyeSwapchains,
    controllers: Controllers,
    stage: xr::Space,

    waiter: xr::FrameWaiter,
    stream: xr::FrameStream<xr::Vulkan>,
    session: Session,
    blend_mode: xr::EnvironmentBlendMode,
    is_running: bool,
    /// When a recentre that the runtime has announced takes effect.
    recentre_at: Option<xr::Time>,
    last_time: Option<xr::Time>,
    /// The eyes, as last tracked.
    views: Option<[(View, xr::View); 2]>,
    hidden_area: Option<Vec<glam::Vec3>>,
    has_new_mask: bool,
    _gpu: Rc<Gpu>,
}

/// What the runtime wants when a frame is due.
#[expect(clippy::large_enum_variant, reason = "there is one at a time, on the stack")]
pub enum Status {
    /// The runtime wants no frames for now, but may again.
    Idle,
    Running(Frame),
    /// The wearer has left from the runtime's own menu.
    Exited,
}

/// A frame that has begun, and must be passed to [`Headset::finish`].
pub struct Frame {
    pub tracking: Tracking,
    pub actions: Vec<Action>,
    /// Seconds between this frame's display time and the last one's.
    pub dt: f32,
    /// Whether anything is to be drawn.
    pub is_shown: bool,
    /// Between the runtime's frames, in seconds.
    pub period: f32,
    time: xr::Time,
}

impl Headset {
    /// `gpu` was made through `runtime`.
    pub fn new(runtime: &Runtime, gpu: &Rc<Gpu>) -> Result<Self> {
        let (instance, device) = gpu.handles();
        let binding = xr::vulkan::SessionCreateInfo {
            instance: instance.as_raw() as _,
            physical_device: gpu.adapter.raw.as_raw() as _,
            device: device.as_raw() as _,
            queue_family_index: gpu.adapter.queue_family,
            queue_index: 0,
        };
        // SAFETY: the handles are live, and `_gpu` keeps them so for as long as the session is.
        let (session, waiter, stream) = unsafe { runtime.instance.create_session(runtime.system, &binding) }?;
        let (stage_kind, floor) =
            if session.enumerate_reference_spaces()?.contains(&xr::ReferenceSpaceType::STAGE) {
                (xr::ReferenceSpaceType::STAGE, 0.0)
            } else {
                // The runtime knows no floor, so put one under a standing person.
                (xr::ReferenceSpaceType::LOCAL, -Body::STANDING.eye_height)
            };
        let on_floor =
            xr::Posef { position: xr::Vector3f { x: 0.0, y: floor, z: 0.0 }, ..xr::Posef::IDENTITY };
        let blend_modes = runtime.instance.enumerate_environment_blend_modes(runtime.system, VIEWS)?;
        let opaque = blend_modes.iter().find(|&&mode| mode == xr::EnvironmentBlendMode::OPAQUE);
        Ok(Self {
            blend_mode: *opaque.or(blend_modes.first()).context("the headset has no display")?,
            eyes: EyeSwapchains::new(runtime, &session, gpu)?,
            controllers: Controllers::new(&session)?,
            stage: session.create_reference_space(stage_kind, on_floor)?,
            waiter,
            stream,
            session,
            is_running: false,
            recentre_at: None,
            last_time: None,
            views: None,
            hidden_area: None,
            has_new_mask: true,
            _gpu: gpu.clone(),
        })
    }

    /// Follows the runtime's events, and waits until it wants a frame.
    pub fn begin(&mut self) -> Result<Status> {
        let mut buffer = xr::EventDataBuffer::new();
        while let Some(event) = self.session.instance().poll_event(&mut buffer)? {
            match event {
                xr::Event::SessionStateChanged(change) => match change.state() {
                    xr::SessionState::READY => self.is_running = self.session.begin(VIEWS).map(|_| true)?,
                    xr::SessionState::STOPPING => self.is_running = self.session.end().map(|_| false)?,
                    xr::SessionState::EXITING => return Ok(Status::Exited),
                    xr::SessionState::LOSS_PENDING => bail!("the headset was disconnected"),
                    _ => {}
                },
                xr::Event::InstanceLossPending(_) => bail!("the OpenXR runtime is shutting down"),
                // Whichever space it names, the wearer keeps their place and heading in the scene.
                xr::Event::ReferenceSpaceChangePending(change) => {
                    self.recentre_at = Some(change.change_time())
                }
                xr::Event::VisibilityMaskChangedKHR(_) => self.has_new_mask = true,
                _ => {}
            }
        }
        if !self.is_running {
            self.last_time = None;
            return Ok(Status::Idle);
        }
        let state = self.waiter.wait()?;
        self.stream.begin()?;
        self.sample(state).map(Status::Running)
    }

    fn sample(&mut self, state: xr::FrameState) -> Result<Frame> {
        let time = state.predicted_display_time;
        let (hands, actions) = self.controllers.read(&self.session, &self.stage, time)?;
        let located = locate::eyes(&self.session, &self.stage, time)?;
        self.views = located.or(self.views);
        let head = located.map(|[(left, _), (right, _)]| left.pose.lerp(&right.pose, 0.5));
        let recentred = self.recentre_at.take_if(|at| at.as_nanos() <= time.as_nanos()).is_some();
        Ok(Frame {
            tracking: Tracking { head, hands, recentred },
            actions,
            dt: self
                .last_time
                .replace(time)
                .map_or(0.0, |last| (time.as_nanos() - last.as_nanos()) as f32 * 1e-9),
            is_shown: self.views.is_some() && state.should_render,
            period: state.predicted_display_period.as_nanos() as f32 * 1e-9,
            time,
        })
    }

    /// Has both eyes drawn, if the frame is shown, and hands them to the runtime.
    ///
    /// `draw` asks for the views, in the play area, as late as it can: they are sampled afresh then.
    /// `render_scale` is the share of full size to draw at, and `world_scale` the scene's metres in a real one.
    pub fn finish(
        &mut self,
        frame: &Frame,
        render_scale: f32,
        world_scale: f32,
        draw: impl FnOnce(RenderTarget, &mut dyn FnMut() -> Result<[View; 2]>) -> Result<()>,
    ) -> Result<()> {
        let Some(mut located) = self.views.filter(|_| frame.is_shown) else {
            return Ok(self.stream.end(frame.time, self.blend_mode, &[])?);
        };
        if std::mem::take(&mut self.has_new_mask) {
            // It only saves work, so a runtime that fails to give it is no worse than one that has none.
            self.hidden_area = eyes::hidden_area(&self.session).ok().flatten();
        }
        self.eyes.draw(render_scale, |target| {
            draw(RenderTarget { hidden_area: self.hidden_area.as_deref(), ..target }, &mut || {
                located = locate::eyes(&self.session, &self.stage, frame.time)?.unwrap_or(located);
                Ok(located.map(|(view, _)| view))
            })
        })?;
        self.eyes.describe(located.map(|(_, view)| view), world_scale, |eyes| {
            let layer = xr::CompositionLayerProjection::new().space(&self.stage).views(eyes);
            Ok(self.stream.end(frame.time, self.blend_mode, &[&layer])?)
        })
    }

    pub fn vibrate(&self, side: usize, haptic: Haptic) -> Result<()> {
        self.controllers.vibrate(&self.session, side, haptic)
    }
}
