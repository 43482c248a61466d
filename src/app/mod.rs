//! The interactive program: a window, and a headset when there is one.

mod daylight_worker;
mod exports;
mod frontend;
mod graphics;
mod library_worker;
mod plan_worker;
mod scene_renderer;
pub mod stills;
mod trace;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;

pub use self::frontend::MeetingOptions;
use self::frontend::{Attendance, Frontend};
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
    /// Otherwise the scene is the default one, and others are offered.
    pub has_named_scene: bool,
    pub walkthrough: WalkthroughOptions,
    pub vr: bool,
    pub trace: Option<PathBuf>,
    pub graphics: GraphicsOptions,
}

pub fn run(launch: LaunchOptions, meeting: MeetingOptions) -> Result<()> {
    let trace = launch.trace.as_deref().map(|path| Trace::new(path, &launch.source)).transpose()?;
    let start = if meeting.joins.is_some() { Walkthrough::empty } else { Walkthrough::start };
    let (mut walkthrough, mut attendance) =
        (start(&launch.source, launch.walkthrough.clone())?, Attendance::open(meeting)?);
    let connected = desktop::connect();
    // An error in the file is reported in preference to a missing display.
    walkthrough.wait_for_refusal(if connected.is_ok() { EARLY_FAILURE_WAIT } else { Duration::MAX })?;
    let event_loop = connected?;
    attendance.announce()?;
    // Without the handler, Ctrl-C still ends the program, only less tidily.
    ctrlc::set_handler(|| {
        INTERRUPTED.store(true, Ordering::Relaxed);
        std::thread::sleep(EXIT_GRACE_PERIOD);
        std::process::exit(1);
    })
    .ok();
    desktop::run(event_loop, move |window| {
        // A scene that has loaded starts on its light while Vulkan starts.
        walkthrough.enter_loaded()?;
        let mut app = App { frontend: Frontend::open(window, &launch, attendance)?, walkthrough, trace };
        while app.frontend.is_still_open() && !INTERRUPTED.load(Ordering::Relaxed) {
            app.frame()?;
        }
        Ok(())
    })
}

/// Joins a window and a renderer to a walkthrough.
struct App {
    frontend: Frontend,
    walkthrough: Walkthrough,
    trace: Option<Trace>,
}

impl App {
    /// The one frame loop: devices, walkthrough, interface, renderer, and devices again.
    fn frame(&mut self) -> Result<()> {
        let Self { frontend, walkthrough, trace } = self;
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
