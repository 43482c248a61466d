//! The interactive program: a window, and a headset when there is one.

mod exports;
mod frontend;
mod graphics;
mod plan_worker;
mod trace;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use self::frontend::Frontend;
use self::trace::Trace;
use crate::catalogue::Source;
use crate::platform::{GraphicsOptions, desktop};
use crate::walkthrough::{Walkthrough, WalkthroughOptions};

/// After Ctrl-C, how long a stuck driver or runtime may hold up a clean exit.
const EXIT_GRACE_PERIOD: Duration = Duration::from_secs(10);

/// A file that is refused within this long opens no window.
const EARLY_FAILURE_WAIT: Duration = Duration::from_millis(300);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// What the command line asks of the window.
pub struct LaunchOptions {
    pub source: Source,
    pub walkthrough: WalkthroughOptions,
    pub vr: bool,
    pub trace: Option<PathBuf>,
    pub graphics: GraphicsOptions,
}

pub fn run(launch: LaunchOptions) -> Result<()> {
    let trace = launch.trace.as_deref().map(|path| Trace::new(path, &launch.source)).transpose()?;
    let mut walkthrough = Walkthrough::start(&launch.source, launch.walkthrough.clone())?;
    let connected = desktop::connect();
    // An error in the file is reported in preference to a missing display.
    walkthrough.wait_for_refusal(if connected.is_ok() { EARLY_FAILURE_WAIT } else { Duration::MAX })?;
    let event_loop = connected?;
    event_loop.set_control_flow(ControlFlow::Poll);
    // Without the handler, Ctrl-C still ends the program, only less tidily.
    ctrlc::set_handler(|| {
        INTERRUPTED.store(true, Ordering::Relaxed);
        std::thread::sleep(EXIT_GRACE_PERIOD);
        std::process::exit(1);
    })
    .ok();
    let mut app = App { frontend: None, walkthrough, trace, launch: Some(launch), outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

/// Joins a window and a renderer to a walkthrough.
struct App {
    /// winit gives a window only once its loop is running.
    frontend: Option<Frontend>,
    walkthrough: Walkthrough,
    trace: Option<Trace>,
    launch: Option<LaunchOptions>,
    outcome: Result<()>,
}

impl App {
    /// The one frame loop: devices, walkthrough, interface, renderer, and devices again.
    fn frame(&mut self) -> Result<()> {
        let Self { frontend: Some(frontend), walkthrough, trace, .. } = self else { return Ok(()) };
        if frontend.is_ready_for_upcoming() {
            walkthrough.enter_loaded()?;
        } else {
            walkthrough.wait_for_refusal(Duration::ZERO)?;
        }
        let (mut frame, commands) = frontend.begin_frame(walkthrough)?;
        let mut snapshot = walkthrough.step(frame.input.clone(), &commands);
        frontend.end_frame(&mut frame, &mut snapshot)?;
        trace.iter_mut().try_for_each(|trace| {
            trace.write(&snapshot, frontend.trace_keys(&snapshot), frame.input.preferences.is_left_handed)
        })
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(launch) = self.launch.take() {
            // A scene that has loaded starts on its light while the window opens.
            let opened = self
                .walkthrough
                .enter_loaded()
                .and_then(|()| Frontend::open(event_loop, launch.graphics, launch.vr));
            self.outcome = opened.map(|frontend| self.frontend = Some(frontend));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(frontend) = &mut self.frontend {
            frontend.desktop.on_window_event(&event);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let Some(frontend) = &mut self.frontend {
            frontend.desktop.on_device_event(&event);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let is_closed = self.frontend.as_ref().is_some_and(|frontend| frontend.desktop.is_closed);
        if self.outcome.is_ok() && !is_closed {
            self.outcome = self.frame();
        }
        if self.outcome.is_err() || is_closed || INTERRUPTED.load(Ordering::Relaxed) {
            // The swapchain must go while the display is still connected.
            self.frontend = None;
            event_loop.exit();
        }
    }
}
