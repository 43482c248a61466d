//! The interactive program: a window, and a headset when there is one.

mod acts;
mod arrivals;
mod cast;
mod graphics;
mod products;
mod scenes;
mod showing;
mod survey;
mod trace;
mod visit;
mod watch;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use glam::DVec3;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

pub use self::cast::Cast;
use self::scenes::Scenes;
use self::visit::Visit;
use crate::catalogue::Source;
use crate::light::TimeAndPlace;
use crate::platform::{GraphicsOptions, desktop};

/// After Ctrl-C, how long a stuck driver or runtime may hold up a clean exit.
const GRACE: Duration = Duration::from_secs(10);

const QUICK_LOAD: Duration = Duration::from_millis(300);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub struct Launch {
    pub source: Source,
    /// In scene coordinates.
    pub at: Option<DVec3>,
    /// In degrees.
    pub facing: Option<f64>,
    pub vr: bool,
    pub moment: TimeAndPlace,
    pub trace: Option<PathBuf>,
    pub graphics: GraphicsOptions,
}

pub fn run(launch: Launch) -> Result<()> {
    let mut scenes = Scenes::opening(&launch.source);
    let connected = desktop::connect();
    // A file that is refused at once opens no window, and its fault is told before the display's.
    scenes.wait_for_failure(if connected.is_ok() { QUICK_LOAD } else { Duration::MAX })?;
    let event_loop = connected?;
    event_loop.set_control_flow(ControlFlow::Poll);
    // Without the handler, Ctrl-C still ends the program, only less tidily.
    ctrlc::set_handler(|| {
        INTERRUPTED.store(true, Ordering::Relaxed);
        std::thread::sleep(GRACE);
        std::process::exit(1);
    })
    .ok();
    let mut app = App { launch: Some((launch, scenes)), visit: None, outcome: Ok(()) };
    event_loop.run_app(&mut app)?;
    app.outcome
}

/// winit gives a window only once its loop is running.
struct App {
    launch: Option<(Launch, Scenes)>,
    visit: Option<Visit>,
    outcome: Result<()>,
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some((launch, scenes)) = self.launch.take() {
            self.outcome = Visit::begin(event_loop, launch, scenes).map(|visit| self.visit = Some(visit));
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(visit) = &mut self.visit {
            visit.desktop.on_window_event(&event);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let Some(visit) = &mut self.visit {
            visit.desktop.on_device_event(&event);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let is_closed = self.visit.as_ref().is_some_and(|visit| visit.desktop.is_closed);
        if let Some(visit) = self.visit.as_mut().filter(|_| !is_closed) {
            self.outcome = visit.frame();
        }
        if self.outcome.is_err() || is_closed || INTERRUPTED.load(Ordering::Relaxed) {
            // The swapchain must go while the display is still connected.
            self.visit = None;
            event_loop.exit();
        }
    }
}
