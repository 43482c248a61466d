//! All that the interface is drawn from.

use std::sync::Arc;

use glam::Vec3;

use super::interface::Interface;
use super::minimap::Minimap;
use crate::light::study::DaylightStudy;
use crate::meeting::Meeting;
use crate::model::Bitmap;
use crate::settings::{Bindings, Settings};
use crate::sim::reach::Reach;
use crate::walkthrough::{NewPiece, Snapshot};

/// What the interface reads in one frame.
pub struct UiContext<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub interface: &'a Interface,
    pub settings: &'a Settings,
    pub keys: &'a Bindings,
    /// The mouse is captured.
    pub has_mouse: bool,
    pub uses_gamepad: bool,
    /// Whether a file can be dropped on the window. winit takes no drops on Wayland.
    pub takes_drops: bool,
    /// The reach of the visitor's own body, if it is shown.
    pub reach: Option<&'a ReachShading>,
    pub minimap: Option<&'a Minimap>,
    /// As much of the furniture library as has been read.
    pub library: &'a [LibraryEntry],
    /// Once they have been worked out, while they are shown.
    pub daylight: Option<&'a DaylightFigures>,
    pub meeting: Option<&'a Meeting>,
    /// Slow work that is under way, in words, and how far it has got.
    pub work: Option<(&'a str, f32)>,
}

pub struct DaylightFigures {
    pub study: DaylightStudy,
    /// From the study's points to the world's.
    pub offset: Vec3,
    /// A point under the pointer, and the daylight factor on its surface.
    pub reading: Option<(Vec3, f32)>,
}

/// One piece in the furniture library.
#[derive(Clone)]
pub struct LibraryEntry {
    pub name: String,
    pub category: String,
    pub piece: NewPiece,
    /// Its width, depth and height.
    pub size: Vec3,
    pub thumbnail: Arc<Bitmap>,
}

impl LibraryEntry {
    /// The category of the user's own models.
    pub const OWN: &str = "Yours";
}

/// The floor that a body can reach, ready to be drawn.
pub struct ReachShading {
    pub reach: Arc<Reach>,
    pub rectangles: Vec<[Vec3; 2]>,
}
