//! The window, its keyboard and its mouse.

mod keys;
mod mouse;

use std::panic;
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use glam::{Vec2, vec2};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::dpi::LogicalSize;
use winit::event::{DeviceEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, DeviceEvents, EventLoop};
use winit::window::{CursorGrabMode, Fullscreen, Window};

use self::keys::Keys;
use self::mouse::CapturedMouse;
use crate::sim::input::{Input, Mouse};
use crate::ui::Action;

const PIXELS_A_NOTCH: f64 = 50.0;

/// Connects to the display, or says what to do about there being none.
pub fn connect() -> Result<EventLoop<()>> {
    const WITHOUT: &str = "With no screen, `roomwalk shot house -o house.png` saves a picture instead";
    const LIBRARIES: &str =
        "On Debian and Ubuntu: `sudo apt install libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1`";
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        return Err(anyhow!(
            "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Run it from a desktop session. {WITHOUT}"
        ));
    }
    // winit panics where a keyboard library is missing.
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let connected = panic::catch_unwind(EventLoop::new);
    panic::set_hook(usual_hook);
    connected.map_err(|_| anyhow!("a library that the window needs is missing. {LIBRARIES}"))?.map_err(
        |error| {
            // winit's message starts with the place in its own source.
            let text = error.to_string();
            let cause = text
                .split_once(".rs:")
                .and_then(|(_, rest)| rest.split_once(": "))
                .map_or(&*text, |(_, cause)| cause);
            anyhow!(
                "cannot open the display ({cause}). Check DISPLAY or WAYLAND_DISPLAY. {LIBRARIES}. {WITHOUT}"
            )
        },
    )
}

pub struct Desktop {
    pub window: Rc<Window>,
    /// While a menu is open or the person is in VR, a click does not take the mouse.
    pub may_capture: bool,
    egui: egui_winit::State,
    keys: Keys,
    mouse: Option<CapturedMouse>,
    /// A grab can fail until the window is mapped, so it is tried again each frame.
    is_grabbed: bool,
    is_x11: bool,
    /// On X11 a plain wheel is a button, and winit reports its release as a second notch.
    wheel_was_released: bool,
    /// Where the window is on the screen.
    corner: Vec2,
    actions: Vec<Action>,
}

impl Desktop {
    pub fn open(event_loop: &ActiveEventLoop, egui: egui::Context) -> Result<Self> {
        let attributes =
            Window::default_attributes().with_title("roomwalk").with_inner_size(LogicalSize::new(1280, 720));
        let window = Rc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        // Without a window manager there is never any focus.
        event_loop.listen_device_events(DeviceEvents::Always);
        let scale = window.scale_factor() as f32;
        Ok(Self {
            egui: egui_winit::State::new(egui, egui::ViewportId::ROOT, &window, Some(scale), None, None),
            is_x11: matches!(
                window.display_handle()?.as_raw(),
                RawDisplayHandle::Xlib(_) | RawDisplayHandle::Xcb(_)
            ),
            window,
            may_capture: true,
            keys: Keys::default(),
            mouse: None,
            is_grabbed: false,
            wheel_was_released: false,
            corner: Vec2::ZERO,
            actions: Vec::new(),
        })
    }

    pub fn size(&self) -> [u32; 2] {
        self.window.inner_size().into()
    }

    pub fn has_mouse(&self) -> bool {
        self.mouse.is_some()
    }

    pub fn on_window_event(&mut self, event: &WindowEvent) {
        // The interface is worked by the pointer alone, so that Space never presses a button.
        if !matches!(event, WindowEvent::KeyboardInput { .. }) {
            _ = self.egui.on_window_event(&self.window, event);
        }
        match (event, &mut self.mouse) {
            (WindowEvent::CloseRequested | WindowEvent::Destroyed, _) => self.actions.push(Action::Quit),
            (WindowEvent::Focused(false), _) => {
                // The releases will go to another window.
                self.keys = Keys::default();
                self.free_mouse();
            }
            (WindowEvent::KeyboardInput { event, is_synthetic: false, .. }, _) => {
                self.actions.extend(self.keys.on_key(event))
            }
            (WindowEvent::MouseInput { state, button, .. }, Some(mouse)) => {
                mouse.on_button(*button, state.is_pressed())
            }
            (WindowEvent::MouseInput { state, .. }, None) if state.is_pressed() => self.capture_mouse(),
            (WindowEvent::CursorMoved { position, .. }, Some(mouse)) => {
                mouse.on_cursor(self.corner + vec2(position.x as f32, position.y as f32));
            }
            (WindowEvent::MouseWheel { .. }, _) if self.wheel_was_released => self.wheel_was_released = false,
            (WindowEvent::MouseWheel { delta, .. }, mouse) => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => *lines,
                    MouseScrollDelta::PixelDelta(pixels) => (pixels.y / PIXELS_A_NOTCH) as f32,
                };
                match mouse {
                    Some(mouse) => mouse.on_wheel(notches),
                    None => self.actions.push(Action::Zoom(-notches)),
                }
            }
            _ => {}
        }
    }

    pub fn on_device_event(&mut self, event: &DeviceEvent) {
        if let DeviceEvent::Button { button, state } = event {
            self.wheel_was_released = self.is_x11 && (4..=7).contains(button) && !state.is_pressed();
        }
        if let (DeviceEvent::MouseMotion { delta: (x, y) }, Some(mouse)) = (event, &mut self.mouse) {
            mouse.on_raw_motion(vec2(*x as f32, *y as f32), self.is_x11 && self.is_grabbed);
        }
    }

    /// What has happened since the last frame.
    pub fn take_input(&mut self) -> (Input, Vec<Action>, egui::RawInput) {
        if self.has_mouse() && !self.is_grabbed {
            // X11 cannot lock the cursor, and macOS cannot confine it.
            let grab = |mode| self.window.set_cursor_grab(mode).is_ok();
            self.is_grabbed = grab(CursorGrabMode::Locked) || grab(CursorGrabMode::Confined);
        }
        let keys = &mut self.keys;
        let mouse = self.mouse.as_mut().map(|mouse| Mouse { twist: keys.twist(), ..mouse.next_frame() });
        let input =
            Input { walk: keys.walk(), rise: keys.rise(), jog: keys.jog(), mouse, ..Input::default() };
        keys.end_frame();
        self.actions.extend((input.walk != Vec2::ZERO).then_some(Action::SetOff));
        (input, std::mem::take(&mut self.actions), self.egui.take_egui_input(&self.window))
    }

    /// The click that captures is not passed on, so it grabs nothing.
    pub fn capture_mouse(&mut self) {
        if self.may_capture && !self.has_mouse() {
            self.mouse = Some(CapturedMouse::default());
            self.corner =
                self.window.inner_position().map_or(Vec2::ZERO, |at| vec2(at.x as f32, at.y as f32));
            self.window.set_cursor_visible(false);
            self.actions.push(Action::SetOff);
        }
    }

    pub fn free_mouse(&mut self) {
        if self.mouse.take().is_some() {
            self.is_grabbed = false;
            self.window.set_cursor_grab(CursorGrabMode::None).ok();
            self.window.set_cursor_visible(true);
        }
    }

    pub fn toggle_full_screen(&self) {
        self.window
            .set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }
}
