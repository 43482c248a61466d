//! The view that a note was pinned in.

use anyhow::{Result, ensure};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::building_record::Shift;
use super::element_ref::check_points;
use super::is_default;
use crate::model::ElementId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoteView {
    pub eye: DVec3,
    pub direction: DVec3,
    pub up: DVec3,
    /// The vertical angle, in degrees.
    pub field_of_view: f64,
    /// An orthogonal camera's picture shows this many metres from top to bottom.
    #[serde(default, skip_serializing_if = "is_default")]
    pub orthogonal_height: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cuts: Vec<Cut>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: Hidden,
}

/// A plane through `point`. All on the side that `direction` points to is cut away.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cut {
    pub point: DVec3,
    pub direction: DVec3,
}

/// The elements that are out of view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hidden {
    Only(Vec<ElementId>),
    AllBut(Vec<ElementId>),
}

impl Default for Hidden {
    fn default() -> Self {
        Self::Only(Vec::new())
    }
}

impl NoteView {
    /// The width of a note's picture over its height.
    pub const ASPECT_RATIO: f64 = 1.6;

    /// The same view from a later export's coordinates, in the layout's own.
    pub fn unshifted(self, shift: Shift) -> Self {
        let turn = shift.rotation().inverse();
        let cuts = self.cuts.iter().map(|cut| cut.unshifted(shift)).collect();
        Self { eye: shift.undo(self.eye), direction: turn * self.direction, up: turn * self.up, cuts, ..self }
    }

    pub(super) fn check(&self, title: &str) -> Result<()> {
        let cuts = self.cuts.iter().flat_map(|cut| [cut.point, cut.direction]);
        check_points(title, &Vec::from_iter(cuts.chain([self.eye, self.direction, self.up])))?;
        let mut directions = self.cuts.iter().map(|cut| cut.direction).chain([self.direction]);
        ensure!(
            directions.all(|direction| direction.try_normalize().is_some())
                && (1.0..=179.0).contains(&self.field_of_view)
                && self.orthogonal_height.is_none_or(|height| (1e-3..1e6).contains(&height)),
            "the view of {title:?} has no direction or no field of view"
        );
        Ok(())
    }
}

impl Cut {
    pub fn unshifted(self, shift: Shift) -> Self {
        Self { point: shift.undo(self.point), direction: shift.rotation().inverse() * self.direction }
    }
}
