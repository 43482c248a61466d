//! What tools know of the window, and what they ask of it. A test has no window, and reads the requests itself.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::Action;
use super::browser::FileRequest;
use crate::platform::GraphicsOptions;
use crate::render_scene::View;
use crate::settings::Bindings;

#[derive(Default)]
pub struct WindowLink {
    pub keys: Arc<Bindings>,
    /// The mouse is captured.
    pub has_mouse: bool,
    pub uses_gamepad: bool,
    /// A file can be dropped on the window. winit takes no drops on Wayland.
    pub takes_drops: bool,
    /// Something in the interface has the keyboard.
    pub is_typing: bool,
    pub graphics: GraphicsOptions,
    /// The window carries these out at the end of the frame.
    pub requests: Vec<WindowRequest>,
}

pub enum WindowRequest {
    FreeMouse,
    /// Takes the keyboard from the interface, and captures the mouse.
    TakeMouse,
    FocusToolbar,
    ToggleVr,
    ToggleFullScreen,
    Copy(String),
    /// Asks for the clipboard's text.
    Paste(fn(Option<String>) -> Action),
    /// Shows the system's file dialog, which starts in this folder. With a name, it is for saving a file.
    FileDialog(&'static FileRequest, Option<PathBuf>, Option<String>),
    /// A key of the headset's on-screen keyboard was pressed.
    Type(egui::Event),
    Picture(PictureRequest),
    Quit,
}

/// A picture of the scene, with no interface and no highlights.
pub struct PictureRequest {
    /// The camera and the size. By default the picture is of what the user sees.
    pub view: Option<(View, [u32; 2])>,
    /// A job gives this the PNG file's bytes.
    pub save: Box<dyn FnOnce(Vec<u8>) -> Result<Action> + Send>,
}
