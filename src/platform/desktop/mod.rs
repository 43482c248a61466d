//! The window, its keyboard and its mouse, and a gamepad.

mod event_loop;
mod file_dialog;
#[cfg(feature = "gamepad")]
mod gamepad;
mod keys;
mod mouse;
mod system_layout;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use glam::{Vec2, vec2};
use raw_window_handle::RawDisplayHandle;
use winit::dpi::PhysicalPosition;
use winit::event::{DeviceEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent};
use winit::window::{CursorGrabMode, Fullscreen, Window};

use self::event_loop::DesktopEvent;
pub use self::event_loop::{WindowConnection, connect, run};
pub use self::file_dialog::{DialogOutcome, FileKind, open_file_dialog};
use self::keys::Keyboard;
pub use self::keys::KeyboardMode;
use self::mouse::MouseQueue;
use crate::import::is_model;
use crate::platform::Press;
use crate::settings::Control;
use crate::sim::input::{Input, Mouse};

const PIXELS_PER_NOTCH: f64 = 50.0;
/// A press that moves the mouse this many counts is a drag and not a click.
const DRAG_THRESHOLD: f32 = 12.0;
/// For a monitor that does not say.
const USUAL_REFRESH_HZ: f32 = 60.0;
/// A window that the compositor asks no frames of is drawn this seldom, in case its request was lost.
const HIDDEN_FRAME_INTERVAL: Duration = Duration::from_secs(1);

/// What the free cursor is for, where it is not on the toolbar or a panel.
#[derive(Clone, Copy, PartialEq)]
pub enum CursorMode {
    Interface,
    /// A click captures the mouse.
    Capture,
    /// It points into the scene, and is never captured.
    Point,
    /// It points into the scene. A click on nothing captures the mouse, and a drag does for as long as it lasts.
    PointOrCapture {
        is_on_something: bool,
    },
}

/// The window, and the input that has come to it since the last frame.
pub struct Desktop {
    /// It is dropped first, since on Wayland its clipboard uses the display that `connection` keeps open.
    egui: egui_winit::State,
    pub window: Arc<Window>,
    pub connection: WindowConnection,
    /// The window may be destroyed already, and winit panics if it is then asked its size.
    pub is_closed: bool,
    pub is_asked_to_close: bool,
    /// In pixels. It is kept from events, since asking X11 for it is a round trip.
    pub size: [u32; 2],
    /// Between the frames of the monitor that it is on, in seconds.
    pub refresh_period: f32,
    pub is_wayland: bool,
    /// A gamepad was used more lately than the keys or the mouse.
    pub uses_gamepad: bool,
    /// On Wayland: since when the compositor has had a frame, and has not asked for the next.
    unasked_since: Option<Instant>,
    #[cfg(feature = "gamepad")]
    gamepads: gamepad::Gamepads,
    has_focus: bool,
    /// A file that has been dropped on it.
    pub dropped: Option<PathBuf>,
    pub keys: Keyboard,
    mouse: MouseQueue,
    cursor_mode: CursorMode,
    /// The cursor's last position in the window, in pixels.
    cursor: Option<Vec2>,
    capture: Option<Capture>,
    /// The id of the touch that acts as the cursor.
    finger: Option<u64>,
    lost_focus: bool,
    is_x11: bool,
    /// On X11 a plain wheel is a button, and winit reports its release as a second notch.
    wheel_was_released: bool,
    presses: Vec<Press>,
}

/// The state of a captured mouse, which is hidden and turns the view.
struct Capture {
    /// A grab can fail until the window is mapped, so it is tried again each frame.
    is_grabbed: bool,
    /// Where the window is on the screen.
    corner: Vec2,
    /// How far the mouse has gone, while the press that captured it lasts.
    dragged: Option<f32>,
}

impl Desktop {
    pub fn new(connection: WindowConnection, egui: egui::Context, controls: Arc<[Control]>) -> Self {
        let (window, display) = (connection.window.clone(), connection.handles.display);
        let scale = window.scale_factor() as f32;
        Self {
            egui: egui_winit::State::new(egui, egui::ViewportId::ROOT, &window, Some(scale), None, None),
            is_x11: matches!(display, RawDisplayHandle::Xlib(_) | RawDisplayHandle::Xcb(_)),
            size: window.inner_size().into(),
            refresh_period: refresh_period_of(&window),
            is_wayland: matches!(display, RawDisplayHandle::Wayland(_)),
            uses_gamepad: false,
            unasked_since: None,
            #[cfg(feature = "gamepad")]
            gamepads: gamepad::Gamepads::new(),
            has_focus: true,
            window,
            connection,
            is_closed: false,
            is_asked_to_close: false,
            dropped: None,
            keys: Keyboard::new(controls, system_layout::keyboard_layout()),
            mouse: MouseQueue::default(),
            cursor_mode: CursorMode::Capture,
            cursor: None,
            capture: None,
            finger: None,
            lost_focus: false,
            wheel_was_released: false,
            presses: Vec::new(),
        }
    }

    /// Follows what has happened since the last call. It waits at most `patience` for the compositor to want a frame.
    pub fn take_events(&mut self, patience: Duration) {
        let deadline = Instant::now() + patience;
        loop {
            let wait = if self.wants_frame() {
                Duration::ZERO
            } else {
                deadline.saturating_duration_since(Instant::now())
            };
            match self.connection.events.recv_timeout(wait) {
                Ok(DesktopEvent::Window(event)) => {
                    self.uses_gamepad &=
                        !matches!(event, WindowEvent::KeyboardInput { .. } | WindowEvent::MouseInput { .. });
                    self.on_window_event(&event);
                }
                Ok(DesktopEvent::Device(event)) => self.on_device_event(&event),
                Err(RecvTimeoutError::Timeout) => return self.connection.wake_event_loop(),
                Err(RecvTimeoutError::Disconnected) => return self.is_closed = true,
            }
        }
    }

    /// False while a Wayland compositor has not asked for another frame. It asks none of a window that is hidden.
    pub fn wants_frame(&self) -> bool {
        self.unasked_since.is_none_or(|since| since.elapsed() > HIDDEN_FRAME_INTERVAL)
    }

    /// To be called just before a frame is presented.
    pub fn announce_frame(&mut self) {
        if self.is_wayland {
            // winit holds the redraw back until the compositor's frame callback has come.
            self.window.pre_present_notify();
            self.window.request_redraw();
            self.unasked_since = Some(Instant::now());
        }
    }

    pub fn clipboard_text(&mut self) -> Option<String> {
        self.egui.clipboard_text()
    }

    pub fn set_clipboard_text(&mut self, text: String) {
        self.egui.set_clipboard_text(text);
    }

    /// Sets the cursor's shape, and lets an input method compose text at the field that has the keyboard.
    pub fn follow_interface(&mut self, output: egui::PlatformOutput) {
        let cursor_icon = if self.has_mouse() { egui::CursorIcon::None } else { output.cursor_icon };
        self.egui.handle_platform_output(&self.window, egui::PlatformOutput { cursor_icon, ..output });
    }

    pub fn has_mouse(&self) -> bool {
        self.capture.is_some()
    }

    pub fn set_cursor_mode(&mut self, cursor_mode: CursorMode) {
        self.cursor_mode = cursor_mode;
        if matches!(cursor_mode, CursorMode::Interface | CursorMode::Point) {
            self.free_mouse();
        }
    }

    fn on_window_event(&mut self, event: &WindowEvent) {
        // Keys reach the interface only while something in it has the focus, so that Space never presses a button.
        if self.keys.purpose == KeyboardMode::Interface || !matches!(event, WindowEvent::KeyboardInput { .. })
        {
            _ = self.egui.on_window_event(&self.window, event);
        }
        match event {
            WindowEvent::CloseRequested => self.is_asked_to_close = true,
            WindowEvent::Destroyed => self.is_closed = true,
            WindowEvent::Resized(size) => {
                (self.size, self.refresh_period) = ((*size).into(), refresh_period_of(&self.window))
            }
            WindowEvent::Moved(_) => self.refresh_period = refresh_period_of(&self.window),
            WindowEvent::RedrawRequested => self.unasked_since = None,
            // Wayland tells no window that it has moved to another monitor.
            WindowEvent::Focused(true) => {
                (self.has_focus, self.refresh_period) = (true, refresh_period_of(&self.window))
            }
            // Where a model is dropped together with its buffers and textures, keep the model.
            WindowEvent::DroppedFile(path) if self.dropped.is_none() || is_model(path) => {
                self.dropped = Some(path.clone())
            }
            WindowEvent::Focused(false) => {
                // The releases will go to another window.
                (self.finger, self.lost_focus, self.has_focus) = (None, true, false);
                self.keys.release_all();
                self.free_mouse();
                self.reset_mouse();
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                self.keys.on_key(event, &mut self.presses)
            }
            WindowEvent::ModifiersChanged(modifiers) => self.keys.modifiers = modifiers.state(),
            WindowEvent::MouseInput { state, button, .. } => self.on_button(*button, state.is_pressed()),
            WindowEvent::CursorMoved { position, .. } => self.on_cursor(*position),
            WindowEvent::Touch(touch) => self.on_touch(touch),
            WindowEvent::MouseWheel { .. } if self.wheel_was_released => self.wheel_was_released = false,
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => *lines,
                    MouseScrollDelta::PixelDelta(pixels) => (pixels.y / PIXELS_PER_NOTCH) as f32,
                };
                if self.mouse_is_in_scene() {
                    self.mouse.on_wheel(notches);
                } else if !self.is_over_interface() {
                    self.presses.push(Press::Wheel(notches));
                }
            }
            _ => {}
        }
    }

    fn on_device_event(&mut self, event: &DeviceEvent) {
        match (event, &mut self.capture) {
            (DeviceEvent::Button { button, state }, _) => {
                self.wheel_was_released = self.is_x11 && (4..=7).contains(button) && !state.is_pressed();
            }
            (DeviceEvent::MouseMotion { delta: (x, y) }, Some(capture)) => {
                let report = vec2(*x as f32, *y as f32);
                capture.dragged = capture.dragged.map(|so_far| so_far + report.length());
                self.mouse.on_raw_motion(report, self.is_x11 && capture.is_grabbed);
            }
            _ => {}
        }
    }

    /// What has happened since the last frame.
    pub fn take_input(&mut self) -> (Input, Vec<Press>, egui::RawInput) {
        let stick = self.follow_gamepads();
        if let Some(capture) = self.capture.as_mut().filter(|capture| !capture.is_grabbed) {
            // X11 cannot lock the cursor, and macOS cannot confine it.
            let grab = |mode| self.window.set_cursor_grab(mode).is_ok();
            capture.is_grabbed = grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined);
        }
        let (keys, is_in_scene) = (&self.keys, self.mouse_is_in_scene());
        let extends_selection = keys.modifiers.shift_key() || keys.modifiers.control_key();
        let mouse = Mouse { twist: keys.twist(), extends_selection, ..self.mouse.next_frame() };
        let mouse = is_in_scene.then_some(mouse);
        // Losing the focus cancels the mouse's drag, but not one in a headset.
        let cancel = std::mem::take(&mut self.lost_focus) && self.cursor_mode != CursorMode::Interface;
        let input = Input {
            walk: keys.walk() + stick,
            rise: keys.rise(),
            jog: keys.jog(),
            cancel,
            mouse,
            ..Input::default()
        };
        self.keys.end_frame();
        self.presses.extend((input.walk != Vec2::ZERO).then_some(Press::Begin));
        (input, std::mem::take(&mut self.presses), self.egui.take_egui_input(&self.window))
    }

    #[cfg(not(feature = "gamepad"))]
    fn follow_gamepads(&mut self) -> Vec2 {
        Vec2::ZERO
    }

    /// Captures the mouse without waiting for a click.
    pub fn take_mouse(&mut self) {
        if self.capture.is_none() {
            self.capture_mouse(None);
        }
    }

    fn capture_mouse(&mut self, dragged: Option<f32>) {
        let corner = self.window.inner_position().map_or(Vec2::ZERO, |at| vec2(at.x as f32, at.y as f32));
        self.capture = Some(Capture { is_grabbed: false, corner, dragged });
        self.mouse = MouseQueue::default();
        self.window.set_cursor_visible(false);
    }

    pub fn free_mouse(&mut self) {
        if self.capture.take().is_some() {
            self.window.set_cursor_grab(CursorGrabMode::None).ok();
            self.window.set_cursor_visible(true);
            // A drag that has just ended still has its last movement to give.
            let look = self.mouse.next_frame().look;
            self.reset_mouse();
            self.mouse.add_look(look);
        }
    }

    pub fn toggle_full_screen(&self) {
        self.window
            .set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    fn mouse_is_in_scene(&self) -> bool {
        let points = matches!(self.cursor_mode, CursorMode::Point | CursorMode::PointOrCapture { .. });
        self.has_mouse()
            || (points && self.cursor.is_some() && (self.mouse.is_in_use() || !self.is_over_interface()))
    }

    fn is_over_interface(&self) -> bool {
        let (context, cursor) = (self.egui.egui_ctx(), self.cursor.filter(|_| !self.has_mouse()));
        let layer =
            cursor.and_then(|at| context.layer_id_at(egui::pos2(at.x, at.y) / context.pixels_per_point()));
        layer.is_some_and(|layer| layer.order != egui::Order::Background)
    }

    fn on_button(&mut self, button: MouseButton, is_down: bool) {
        if is_down && self.is_over_interface() {
            return;
        }
        let ends_a_drag = matches!(self.cursor_mode, CursorMode::PointOrCapture { .. });
        let captures = matches!(
            self.cursor_mode,
            CursorMode::Capture | CursorMode::PointOrCapture { is_on_something: false }
        );
        match &mut self.capture {
            Some(capture) => match capture.dragged.take() {
                Some(distance) if ends_a_drag && distance > DRAG_THRESHOLD => self.free_mouse(),
                _ => self.mouse.on_button(button, is_down),
            },
            // The click that captures is not passed on, so it grabs nothing.
            None if is_down && captures => self.capture_mouse(Some(0.0)),
            None => self.mouse.on_button(button, is_down),
        }
        self.presses.extend((is_down && self.cursor_mode != CursorMode::Interface).then_some(Press::Begin));
    }

    fn on_cursor(&mut self, position: PhysicalPosition<f64>) {
        let cursor = *self.cursor.insert(vec2(position.x as f32, position.y as f32));
        match &self.capture {
            Some(capture) => self.mouse.on_cursor(capture.corner + cursor),
            None => self.mouse.on_free_cursor(cursor, glam::UVec2::from(self.size).as_vec2()),
        }
    }

    /// The first finger down is a free cursor with its left button held.
    fn on_touch(&mut self, touch: &Touch) {
        if self.has_mouse() || *self.finger.get_or_insert(touch.id) != touch.id {
            return;
        }
        self.on_cursor(touch.location);
        let is_down = matches!(touch.phase, TouchPhase::Started | TouchPhase::Moved);
        if touch.phase == TouchPhase::Started && self.is_over_interface() {
            return self.finger = None;
        } else if touch.phase != TouchPhase::Moved {
            self.mouse.on_button(MouseButton::Left, is_down);
        }
        self.finger = self.finger.filter(|_| is_down);
        self.presses.push(Press::Begin);
    }

    /// No button is down, and the cursor is where it was last seen.
    fn reset_mouse(&mut self) {
        self.mouse = MouseQueue::default();
        if let Some(cursor) = self.cursor {
            self.on_cursor(PhysicalPosition::new(cursor.x.into(), cursor.y.into()));
        }
    }
}

fn refresh_period_of(window: &Window) -> f32 {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    millihertz.filter(|&rate| rate > 0).map_or(USUAL_REFRESH_HZ, |rate| rate as f32 / 1000.0).recip()
}
