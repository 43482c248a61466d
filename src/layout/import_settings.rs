//! What a layout says of how the building is made from its files. A change to any of it makes the building again.

use anyhow::{Result, ensure};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::element_ref::{FURTHEST, check_points};
use super::id::id_type;
use super::is_default;
use super::list::{Entry, List};
use super::operation::{Tracked, tracked_struct};
use crate::model::ElementId;

id_type!(MarkId);
id_type!(LinkedModelId);

tracked_struct! {
    /// What the user has told the importer.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct ImportSettings {
        #[serde(skip_serializing_if = "Option::is_none")]
        pub metres_per_unit: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub z_up: Option<bool>,
        /// What the file marks to be demolished is built with the rest.
        #[serde(skip_serializing_if = "is_default")]
        pub shows_demolished: bool,
        #[serde(skip_serializing_if = "List::is_empty")]
        pub movable: List<MovableMark>,
    }
    fn check(self) {
        self.check_scale()
    }
}

impl ImportSettings {
    pub(super) fn check_scale(&self) -> Result<()> {
        let scale = self.metres_per_unit.unwrap_or(1.0);
        ensure!(scale > 0.0 && scale <= FURTHEST, "{scale} metres a unit is no scale");
        Ok(())
    }
}

/// A piece of the building that the user has made movable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MovableMark {
    pub id: MarkId,
    /// A point on the piece's surface.
    pub point: DVec3,
    /// The element that the point was on. If the file states that id, the mark follows the element to a new place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub element: Option<ElementId>,
}

impl Entry for MovableMark {
    type Id = MarkId;
    const PLURAL: &str = "pieces that were made movable";

    fn id(&self) -> &MarkId {
        &self.id
    }
}

impl Tracked for MovableMark {
    fn check(&self) -> Result<()> {
        check_points("a movable piece", &[self.point])
    }
}

/// A further model of the same building, such as another trade's, at its own coordinates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinkedModel {
    pub id: LinkedModelId,
    /// The model's path, as for [`super::AdditionSource::File`].
    pub file: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub import: ImportSettings,
}

impl LinkedModel {
    /// The file's name, without its folder.
    pub fn name(&self) -> &str {
        self.file.rsplit('/').next().unwrap_or_default()
    }
}

impl Entry for LinkedModel {
    type Id = LinkedModelId;
    const PLURAL: &str = "further models";
    const MOST: usize = 32;

    fn id(&self) -> &LinkedModelId {
        &self.id
    }
}

impl Tracked for LinkedModel {
    fn check(&self) -> Result<()> {
        self.import.check()
    }
}
