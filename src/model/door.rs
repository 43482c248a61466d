//! The leaves of doors, and how they open.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// One closed leaf. A double door has two, each of them an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DoorLeaf {
    /// The bottom of the edge that it swings about, or slides towards.
    pub hinge: Vec3,
    /// From that edge to the free one.
    pub span: Vec3,
    pub height: f32,
    pub motion: LeafMotion,
}

/// How a leaf opens. Clockwise is as seen from above.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LeafMotion {
    /// Away from whoever comes. This is also for a leaf whose file does not say.
    SwingsEitherWay,
    SwingsClockwise,
    SwingsAnticlockwise,
    /// In its own plane, by its own width.
    Slides,
    /// Straight up, by its own height, as a shutter does.
    Lifts,
}
