//! The leaves of doors, and how they open.

use glam::Vec3;
use serde::{Deserialize, Serialize};

/// One closed leaf. A double door has two, each of them an object.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DoorLeaf {
    /// The bottom of the edge that it swings about, or slides towards.
    pub hinge: Vec3,
    /// The vector from the hinged edge to the free one.
    pub span: Vec3,
    pub height: f32,
    pub motion: LeafMotion,
}

impl DoorLeaf {
    /// The middle of its bottom edge.
    pub fn sill(&self) -> Vec3 {
        self.hinge + self.span / 2.0
    }

    /// A point on each side of it, in whatever it leads to.
    pub fn approaches(&self) -> [Vec3; 2] {
        // This distance is in metres. A leaf may be at the far face of a thick wall.
        const DISTANCE: f32 = 0.5;
        [DISTANCE, -DISTANCE].map(|out| self.sill() + self.normal() * out + Vec3::Y * self.height / 2.0)
    }

    /// Gives the normal of one of the leaf's faces.
    pub fn normal(&self) -> Vec3 {
        self.span.cross(Vec3::Y).normalize_or(Vec3::Z)
    }
}

/// How a leaf opens. Clockwise is as seen from above.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LeafMotion {
    /// The file has the leaf wide open, and so it stays.
    StandsOpen,
    /// Away from whoever comes. This is also for a leaf whose file does not say.
    SwingsEitherWay,
    SwingsClockwise,
    SwingsAnticlockwise,
    /// The leaf slides in its own plane, by its own width.
    Slides,
    /// Straight up, by its own height, as a shutter does.
    Lifts,
}
