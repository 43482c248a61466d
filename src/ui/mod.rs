//! The menu, help and marks, as overlays for the window and the headset. They are drawn from a snapshot, and give
//! back actions.

mod action;
mod annotations;
mod browser;
mod canvas;
mod context;
mod cutaway;
mod frame_stats;
mod help;
mod hints;
mod interface;
mod labels;
pub mod marks;
mod menu;
mod minimap;
mod page;
mod panel;
mod people;
mod rows;
mod scoreboard;
mod screen;
mod sign;
mod strokes;
mod text;
mod theme;
mod toolbar;
mod widgets;

pub use self::action::{Action, BrowsePurpose, Handout};
pub use self::annotations::Annotations;
pub use self::browser::FileBrowser;
pub use self::context::{DaylightFigures, LibraryEntry, ReachShading, UiContext};
pub use self::frame_stats::FrameStats;
pub use self::interface::Interface;
pub use self::minimap::Minimap;
pub use self::page::Page;
pub use self::panel::HandPanel;
pub use self::rows::MenuOutput;
pub use self::scoreboard::Scoreboard;
pub use self::screen::WindowHud;
pub use self::sign::HeadsetNotice;
