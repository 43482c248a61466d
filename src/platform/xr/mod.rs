//! A headset, through OpenXR: the session's life cycle and its frames.
#![allow(unsafe_code)]

mod bare_hands;
mod bindings;
mod controllers;
mod eyes;
mod facts;
mod floor;
mod hysteresis;
mod locate;
mod quads;
mod refresh;
mod runtime;
mod swapchain;

use std::rc::Rc;

use anyhow::{Context, Result, bail};
use ash::vk::Handle;
use openxr as xr;

use self::bare_hands::BareHand;
use self::controllers::Controllers;
use self::eyes::EyeSwapchains;
pub use self::facts::facts;
use self::floor::FloorSpaces;
use self::quads::QuadSwapchains;
pub use self::runtime::Runtime;
use crate::gpu::{Gpu, Image};
use crate::platform::Press;
use crate::render::RenderTarget;
use crate::render_scene::{Panel, View};
use crate::sim::Haptic;
use crate::sim::input::{LEFT, RIGHT, Tracking};

type Session = xr::Session<xr::Vulkan>;
const VIEWS: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;

/// An OpenXR session. The fields drop in this order, and the session must go before the device does.
pub struct Headset {
    eyes: EyeSwapchains,
    quads: QuadSwapchains,
    controllers: Controllers,
    bare_hands: [Option<BareHand>; 2],
    floor: FloorSpaces,

    waiter: xr::FrameWaiter,
    stream: xr::FrameStream<xr::Vulkan>,
    session: Session,
    blend_mode: xr::EnvironmentBlendMode,
    is_running: bool,
    /// The runtime gives us the wearer's input, and has none of its own menus up.
    has_focus: bool,
    /// See [`Frame::period`].
    period: Option<f32>,
    /// When a recentre that the runtime has announced takes effect.
    recentre_at: Option<xr::Time>,
    last_time: Option<xr::Time>,
    /// The eyes, as last tracked.
    views: Option<[(View, xr::View); 2]>,
    hidden_area: Option<Vec<glam::Vec3>>,
    has_new_mask: bool,
    gpu: Rc<Gpu>,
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
    pub presses: Vec<Press>,
    /// Seconds between this frame's display time and the last one's.
    pub dt: f32,
    /// Whether anything is to be drawn.
    pub is_shown: bool,
    /// Between the display's frames at its full rate, in seconds.
    pub period: f32,
    time: xr::Time,
}

/// What one frame is drawn into.
pub struct FrameTargets<'a> {
    pub eyes: RenderTarget<'a>,
    /// One for each panel.
    pub panels: &'a [&'a Image],
    /// Gives the views, in the play area. They are sampled afresh, so it is called as late as can be.
    pub locate: &'a mut dyn FnMut() -> Result<[View; 2]>,
}

impl Headset {
    /// `gpu` was made through `runtime`. `max_scale` is the largest render scale to leave room for.
    pub fn new(runtime: &Runtime, gpu: &Rc<Gpu>, max_scale: f32) -> Result<Self> {
        let (instance, device) = gpu.handles();
        let binding = xr::vulkan::SessionCreateInfo {
            instance: instance.as_raw() as _,
            physical_device: gpu.adapter.raw.as_raw() as _,
            device: device.as_raw() as _,
            queue_family_index: gpu.adapter.queue_family,
            queue_index: 0,
        };
        // SAFETY: the handles are live, and `gpu` keeps them so for as long as the session is.
        let (session, waiter, stream) = unsafe { runtime.instance.create_session(runtime.system, &binding) }?;
        let blend_modes = runtime.instance.enumerate_environment_blend_modes(runtime.system, VIEWS)?;
        let opaque = blend_modes.iter().find(|&&mode| mode == xr::EnvironmentBlendMode::OPAQUE);
        Ok(Self {
            blend_mode: *opaque.or(blend_modes.first()).context("the headset has no display")?,
            eyes: EyeSwapchains::new(runtime, &session, gpu, max_scale)?,
            quads: QuadSwapchains::default(),
            controllers: Controllers::new(&session)?,
            bare_hands: [LEFT, RIGHT].map(|side| BareHand::new(&session, side)),
            floor: FloorSpaces::new(&session)?,
            waiter,
            stream,
            session,
            is_running: false,
            has_focus: false,
            period: None,
            recentre_at: None,
            last_time: None,
            views: None,
            hidden_area: None,
            has_new_mask: true,
            gpu: gpu.clone(),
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
                    state => self.has_focus = state == xr::SessionState::FOCUSED,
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
        let located = self.floor.find_eyes(&self.session, time)?;
        let (mut hands, mut presses) = self.controllers.read(&self.session, self.floor.current(), time)?;
        self.views = located.or(self.views);
        let head = located.map(|[(left, _), (right, _)]| left.pose.lerp(&right.pose, 0.5));
        for (hand, bare) in hands.iter_mut().zip(&mut self.bare_hands).filter(|(hand, _)| hand.is_none()) {
            if let Some((bare, head)) = bare.as_mut().zip(head).filter(|_| self.has_focus) {
                *hand = bare.read(self.floor.current(), time, &head, &mut presses)?;
            }
        }
        let recentred = self.recentre_at.take_if(|at| at.as_nanos() <= time.as_nanos()).is_some()
            | std::mem::take(&mut self.floor.has_changed);
        let period =
            refresh::full_rate_period(self.period, state.predicted_display_period.as_nanos() as f32 * 1e-9);
        self.period = Some(period);
        Ok(Frame {
            tracking: Tracking { head, hands, recentred },
            presses,
            dt: self
                .last_time
                .replace(time)
                .map_or(0.0, |last| (time.as_nanos() - last.as_nanos()) as f32 * 1e-9),
            is_shown: self.views.is_some() && state.should_render,
            period,
            time,
        })
    }

    /// Has both eyes and the panels drawn, if the frame is shown, and hands them to the runtime.
    ///
    /// `render_scale` is the share of full size to draw at, and `world_scale` the scene's metres in a real one.
    pub fn finish(
        &mut self,
        frame: &Frame,
        render_scale: f32,
        world_scale: f32,
        panels: &[Panel],
        draw: impl FnOnce(FrameTargets) -> Result<()>,
    ) -> Result<()> {
        let Some(mut located) = self.views.filter(|_| frame.is_shown) else {
            return Ok(self.stream.end(frame.time, self.blend_mode, &[])?);
        };
        if std::mem::take(&mut self.has_new_mask) {
            // It only saves work, so a runtime that fails to give it is no worse than one that has none.
            self.hidden_area = eyes::hidden_area(&self.session).ok().flatten();
        }
        let (floor, format) = (self.floor.current(), self.eyes.format());
        self.eyes.draw(render_scale, |eyes| {
            self.quads.draw(&self.session, &self.gpu, format, panels, |panels| {
                let locate = &mut || {
                    located = locate::eyes(&self.session, floor, frame.time)?.unwrap_or(located);
                    Ok(located.map(|(view, _)| view))
                };
                draw(FrameTargets {
                    eyes: RenderTarget { hidden_area: self.hidden_area.as_deref(), ..eyes },
                    panels,
                    locate,
                })
            })
        })?;
        self.eyes.describe(located.map(|(_, view)| view), world_scale, |eyes| {
            let scene = xr::CompositionLayerProjection::new().space(floor).views(eyes);
            let quads: Vec<_> = panels.iter().map(|panel| self.quads.layer(panel, floor)).collect();
            let layers: Vec<_> = [&*scene].into_iter().chain(quads.iter().map(|quad| &**quad)).collect();
            Ok(self.stream.end(frame.time, self.blend_mode, &layers)?)
        })
    }

    pub fn vibrate(&self, side: usize, haptic: Haptic) -> Result<()> {
        self.controllers.vibrate(&self.session, side, haptic)
    }
}
