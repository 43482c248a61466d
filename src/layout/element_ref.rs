//! How a layout names an element of the building, and the checks that all its positions must pass.

use anyhow::{Result, ensure};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::model::ElementId;

/// No survey grid goes further from its origin than this, in metres.
pub(super) const FURTHEST: f64 = 1e9;

pub(super) fn check_points(what: &str, points: &[DVec3]) -> Result<()> {
    let is_near = |point: &DVec3| point.abs().cmple(DVec3::splat(FURTHEST)).all();
    ensure!(points.iter().all(is_near), "{what:?} has a position that is out of range");
    Ok(())
}

pub(super) fn check_pose(what: &str, position: DVec3, rotation: DQuat) -> Result<()> {
    ensure!(
        (0.25..4.0).contains(&rotation.length_squared()),
        "{what:?} has a rotation that is no unit quaternion"
    );
    check_points(what, &[position])
}

/// Names one of the building's elements, with enough of how it was authored to know it again in another export.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ElementRef {
    pub id: ElementId,
    pub name: String,
    /// The name alone does not tell this element from others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shares_name: bool,
    /// The middle and the size of the box round the element.
    pub centre: DVec3,
    pub size: DVec3,
    /// The pose of the element's origin.
    pub position: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: DQuat,
}

impl ElementRef {
    /// A reference that has nothing but an id.
    pub fn of(id: ElementId) -> Self {
        let (centre, size, position) = Default::default();
        Self {
            id,
            name: String::new(),
            shares_name: false,
            centre,
            size,
            position,
            rotation: DQuat::IDENTITY,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_pose(&self.name, self.position, self.rotation)
    }
}
