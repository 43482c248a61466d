//! Where on Earth a building stands, and whose project it is.

use serde::{Deserialize, Serialize};

use crate::math::Aabb;

/// The albedo of the endless ground beyond a model, and of any that is laid round it. It is linear, and grey so that it
/// tints no ceiling.
pub const GROUND_ALBEDO: glam::Vec3 = glam::Vec3::new(0.2, 0.197, 0.19);

/// A site's angles, in degrees. Each is `None` where the file does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Site {
    /// Negative in the south.
    pub latitude: Option<f64>,
    /// Negative in the west.
    pub longitude: Option<f64>,
    /// Which way true north lies in the scene: 0 along -Z, and 90 along -X.
    pub north: Option<f64>,
}

impl Site {
    /// Fills in what this site leaves out from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            latitude: self.latitude.or(other.latitude),
            longitude: self.longitude.or(other.longitude),
            north: self.north.or(other.north),
        }
    }
}

/// What a file says of its project for a title block. Each is `None` where the file does not say.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Credits {
    pub client: Option<String>,
    pub practice: Option<String>,
    pub revision: Option<String>,
}

/// Level ground round a building.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    /// The ground's extent. Its top is the ground's level.
    #[serde(with = "super::encoding::Bounds")]
    pub ground: Aabb,
    /// Round the file's own site, and the bank that leads from that to the level.
    #[serde(with = "super::encoding::Bounds")]
    pub site: Aabb,
}
