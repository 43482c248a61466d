//! What a layout records of the model that it was last used with.

use anyhow::{Result, ensure};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::element_ref::check_points;
use super::is_default;
use super::operation::Tracked;

/// The model that a layout was last used with: enough to find the layout from the model, and to see that a new
/// export has moved the building.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuildingRecord {
    /// The model's full path.
    pub file: String,
    /// Hashes of the file's last few exports, the newest first.
    pub content_hashes: Vec<String>,
    /// How the file was read when the landmarks were taken.
    pub metres_per_unit: f64,
    pub z_up: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shift: Shift,
    pub landmarks: Vec<Landmark>,
}

impl BuildingRecord {
    pub const MOST_LANDMARKS: usize = 24;
}

impl Tracked for BuildingRecord {
    fn check(&self) -> Result<()> {
        ensure!(
            self.landmarks.len() <= Self::MOST_LANDMARKS,
            "it has more than {} landmarks",
            Self::MOST_LANDMARKS
        );
        ensure!(self.shift.turn.abs() <= 360.0, "the building's turn must be -360 to 360");
        check_points("the building", &[self.shift.offset])
    }
}

/// A large connected piece of the building. Neither figure depends on its name, its triangles or how it is turned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Landmark {
    /// The area is in square metres.
    pub area: f64,
    pub centroid: DVec3,
}

/// Takes a layout's coordinates to a later export's: a turn about the vertical through the origin, then an offset.
///
/// A layout keeps the coordinates that it began with. So when the building moves, this alone changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shift {
    pub turn: f64,
    pub offset: DVec3,
}

impl Shift {
    pub fn rotation(&self) -> DQuat {
        DQuat::from_rotation_y(self.turn.to_radians())
    }

    pub fn apply(&self, point: DVec3) -> DVec3 {
        self.rotation() * point + self.offset
    }

    pub fn undo(&self, point: DVec3) -> DVec3 {
        self.rotation().inverse() * (point - self.offset)
    }
}
