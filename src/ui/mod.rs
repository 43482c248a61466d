//! The menu, help and marks, as overlays for the window and the headset.

mod action;
mod annotations;
mod browser;
mod canvas;
mod cutaway;
mod figures;
mod help;
mod hints;
mod labels;
pub mod marks;
mod menu;
pub mod minimap;
mod panel;
mod scoreboard;
mod screen;
mod sign;
mod strokes;
mod theme;

use std::path::Path;

pub use self::action::{Action, Keystroke, Product};
pub use self::annotations::{Annotations, Shading};
pub use self::browser::{Browser, Purpose};
pub use self::figures::Figures;
pub use self::menu::{Page, Picks};
pub use self::minimap::Minimap;
pub use self::panel::HandPanel;
pub use self::scoreboard::Scoreboard;
pub use self::screen::Screen;
pub use self::sign::Sign;
use crate::light::TimeAndPlace;
use crate::review::Review;
use crate::settings::Settings;
use crate::sim::Sim;

/// What the interface shows.
pub struct Status<'a> {
    pub sim: &'a Sim,
    pub review: &'a Review,
    pub settings: &'a Settings,
    pub scenes: &'a [String],
    pub scene: Option<usize>,
    /// Where the layout is kept.
    pub layout_path: Option<&'a Path>,
    /// What is being done, and how far it has got.
    pub loading: Option<(&'a str, f32)>,
    pub in_vr: bool,
    pub has_mouse: bool,
    /// While the menu is open.
    pub page: Option<Page>,
    /// It takes the page's place.
    pub browser: Option<&'a Browser>,
    /// The name that is being typed.
    pub typed: &'a str,
    pub shows_help: bool,
    pub shows_reach: bool,
    pub shading: Option<&'a Shading>,
    pub minimap: Option<&'a Minimap>,
    pub figures: Option<Figures>,
    pub moment: &'a TimeAndPlace,
    /// How far the light has settled, while it does.
    pub settling: Option<f32>,
    pub notice: Option<&'a str>,
}
