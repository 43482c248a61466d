//! The system's event loop, on the main thread. It only opens the window, makes its surface and passes events on.
//!
//! Frames have a thread of their own, since Windows holds this one for as long as a window is being dragged.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, DeviceEvents, EventLoop, EventLoopProxy};
use winit::window::{Window, WindowId};

use crate::gpu::WindowHandles;
use crate::guard;

/// As much as a main thread has on Linux.
const FRAME_STACK_BYTES: usize = 8 << 20;

/// What the frames' thread has of the window. Dropping it ends the event loop.
pub struct WindowConnection {
    pub window: Arc<Window>,
    pub handles: WindowHandles,
    pub(super) events: Receiver<DesktopEvent>,
    proxy: EventLoopProxy<LoopRequest>,
}

pub(super) enum DesktopEvent {
    Window(WindowEvent),
    Device(DeviceEvent),
}

/// What the frames' thread asks of the event loop.
pub enum LoopRequest {
    Poll,
    Run(Box<dyn FnOnce() + Send>),
    Exit,
}

impl WindowConnection {
    /// The work is dropped if the loop has ended.
    pub fn run_on_window_thread(&self, work: Box<dyn FnOnce() + Send>) {
        self.proxy.send_event(LoopRequest::Run(work)).ok();
    }

    /// On X11, another thread that reads from the server may queue an event without waking the loop.
    pub(super) fn wake_event_loop(&self) {
        self.proxy.send_event(LoopRequest::Poll).ok();
    }
}

impl Drop for WindowConnection {
    fn drop(&mut self) {
        self.proxy.send_event(LoopRequest::Exit).ok();
    }
}

/// Connects to the display, or says what to do about there being none.
pub fn connect() -> Result<EventLoop<LoopRequest>> {
    const HEADLESS_ADVICE: &str =
        "With no screen, `roomwalk shot house -o house.png` saves a picture instead";
    const LIBRARIES_ADVICE: &str =
        "On Debian and Ubuntu: `sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1`";
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        return Err(anyhow!(
            "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Run it from a desktop session. {HEADLESS_ADVICE}"
        ));
    }
    // winit panics where a keyboard library is missing.
    let connected = guard::catch_panic(|| EventLoop::with_user_event().build());
    connected.with_context(|| format!("a library that the window needs is missing. {LIBRARIES_ADVICE}"))?.map_err(
        |error| {
            // winit's message starts with the place in its own source.
            let text = error.to_string();
            let cause = text
                .split_once(".rs:")
                .and_then(|(_, rest)| rest.split_once(": "))
                .map_or(&*text, |(_, cause)| cause);
            anyhow!(
                "cannot open the display ({cause}). Check DISPLAY or WAYLAND_DISPLAY. {LIBRARIES_ADVICE}. {HEADLESS_ADVICE}"
            )
        },
    )
}

/// Opens the window, and runs `frames` on another thread until that returns.
pub fn run(
    event_loop: EventLoop<LoopRequest>,
    frames: impl FnOnce(WindowConnection) -> Result<()> + Send + 'static,
) -> Result<()> {
    let mut forwarder = Forwarder {
        frames: Some(Box::new(frames)),
        proxy: event_loop.create_proxy(),
        events: None,
        thread: None,
    };
    let ended = event_loop.run_app(&mut forwarder);
    drop(forwarder.events);
    let thread = forwarder.thread.context("the window never opened")??;
    thread.join().map_err(|_| anyhow!("it has stopped on a fault of its own"))??;
    Ok(ended?)
}

type Frames = Box<dyn FnOnce(WindowConnection) -> Result<()> + Send>;

struct Forwarder {
    frames: Option<Frames>,
    proxy: EventLoopProxy<LoopRequest>,
    events: Option<Sender<DesktopEvent>>,
    thread: Option<Result<JoinHandle<Result<()>>>>,
}

impl Forwarder {
    fn start(&mut self, event_loop: &ActiveEventLoop, frames: Frames) -> Result<JoinHandle<Result<()>>> {
        let attributes =
            Window::default_attributes().with_title("roomwalk").with_inner_size(LogicalSize::new(1280, 720));
        let window = Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        // Without a window manager there is never any focus.
        event_loop.listen_device_events(DeviceEvents::Always);
        let (sender, events) = mpsc::channel();
        self.events = Some(sender);
        let connection = WindowConnection {
            handles: WindowHandles::of(&window)?,
            window,
            events,
            proxy: self.proxy.clone(),
        };
        Ok(thread::Builder::new()
            .name("frames".into())
            .stack_size(FRAME_STACK_BYTES)
            .spawn(|| frames(connection))?)
    }

    fn forward(&self, event: DesktopEvent) {
        if let Some(events) = &self.events {
            events.send(event).ok();
        }
    }
}

impl ApplicationHandler<LoopRequest> for Forwarder {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(frames) = self.frames.take() {
            let started = self.start(event_loop, frames);
            if self.thread.insert(started).is_err() {
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.forward(DesktopEvent::Window(event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        self.forward(DesktopEvent::Device(event));
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, request: LoopRequest) {
        match request {
            LoopRequest::Poll => {}
            LoopRequest::Run(work) => work(),
            LoopRequest::Exit => event_loop.exit(),
        }
    }
}
