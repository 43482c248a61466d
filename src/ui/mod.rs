//! The menu, help and marks, as overlays for the window and the headset.

mod browser;
mod canvas;
mod figures;
mod help;
pub mod marks;
mod menu;
mod panel;
mod scoreboard;
mod screen;
mod sign;
mod theme;

pub use self::browser::Browser;
pub use self::figures::Figures;
pub use self::panel::HandPanel;
pub use self::scoreboard::Scoreboard;
pub use self::screen::Screen;
pub use self::sign::Sign;
use crate::light::{Dial, Moment};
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
    /// Shows the file dialog.
    Browse,
    InBrowser(browser::Step),
    StepThrough,
    /// Makes what is pointed at movable, or fixes it.
    Mark,
    /// By this many steps.
    TurnSun(Dial, i8),
    ToggleSunPage,
    ToggleFigures,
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
    pub scene: Option<usize>,
    /// A title, and how far it has got.
    pub loading: Option<(&'a str, f32)>,
    pub browser: Option<&'a Browser>,
    pub in_vr: bool,
    pub has_mouse: bool,
    pub shows_menu: bool,
    pub shows_sun_page: bool,
    pub shows_help: bool,
    pub figures: Option<Figures>,
    pub moment: &'a Moment,
    /// How far the light has settled, while it does.
    pub settling: Option<f32>,
    pub notice: Option<&'a str>,
}
