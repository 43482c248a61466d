//! The menu, help and marks, as overlays for the window and the headset.

mod canvas;
mod help;
pub mod marks;
mod menu;
mod panel;
mod scoreboard;
mod screen;
mod theme;

pub use self::panel::HandPanel;
pub use self::scoreboard::Scoreboard;
pub use self::screen::Screen;
use crate::sim::Sim;

/// Something asked for with a key, a button or the menu.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    ToggleView,
    ToggleFlight,
    /// Steps by which the follow length grows.
    Zoom(f32),
    /// By its place in the menu.
    OpenScene(usize),
    NextCar,
    SwapCars,
    ToggleMenu,
    ToggleHelp,
    ToggleVr,
    ToggleFullScreen,
    /// Out of a drag, a menu or the captured mouse, whichever is innermost.
    Back,
    /// The person has taken the mouse or started to walk, and has read enough.
    SetOff,
}

/// What the interface shows.
pub struct Status<'a> {
    pub sim: &'a Sim,
    pub scenes: &'a [String],
    pub scene: usize,
    pub loading: Option<usize>,
    pub in_vr: bool,
    pub has_mouse: bool,
    pub shows_menu: bool,
    pub shows_help: bool,
    pub notice: Option<&'a str>,
}
