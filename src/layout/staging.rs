//! What makes a building a home: styles, the uses of rooms, lamps' switches and the surroundings.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::element_ref::{ElementRef, check_points};
use super::id::id_type;
use super::list::Entry;
use super::operation::Tracked;
use crate::light::Weather;
use crate::model::ElementId;

id_type!(StatedUseId);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// Oak, walnut and brass, with sage and ochre
    #[default]
    Classic,
    /// Pale ash, white and soft greys
    Nordic,
    /// Dark oak, brick, concrete and black steel
    Loft,
    /// Limed oak, wicker, white and sea blues
    Coastal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RoomUse {
    Living,
    Dining,
    Kitchen,
    Bedroom,
    Child,
    Bathroom,
    Wc,
    Hall,
    Utility,
    Office,
    Meeting,
    Store,
    Terrace,
    Garage,
    /// A shaft, a plant room or anything else that is left as it is.
    Other,
}

/// What the user says that the room round a point is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StatedUse {
    pub id: StatedUseId,
    pub point: DVec3,
    #[serde(rename = "use")]
    pub room_use: RoomUse,
}

/// How the lamps of one element are set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LampSetting {
    pub element: ElementRef,
    /// With `None`, the lamp comes on when its model has it do so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on: Option<bool>,
    /// The share of its own brightness.
    pub level: f32,
    /// The colour temperature in kelvins, or `None` for its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warmth: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Surroundings {
    pub setting: Setting,
    pub sky: Weather,
}

/// What a building stands in, if its file gives it no surroundings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Setting {
    #[default]
    Garden,
    Street,
    Nothing,
}

impl Style {
    pub const ALL: [Self; 4] = [Self::Classic, Self::Nordic, Self::Loft, Self::Coastal];
}

impl RoomUse {
    pub const ALL: [Self; 15] = {
        use RoomUse::*;
        [
            Living, Dining, Kitchen, Bedroom, Child, Bathroom, Wc, Hall, Utility, Office, Meeting, Store,
            Terrace, Garage, Other,
        ]
    };

    pub fn title(self) -> String {
        if self == Self::Wc { "WC".into() } else { format!("{self:?}") }
    }
}

impl LampSetting {
    pub const LEVELS: RangeInclusive<f32> = 0.05..=4.0;
    pub const WARMTHS: RangeInclusive<f32> = 2000.0..=7000.0;

    pub fn as_made(element: ElementRef) -> Self {
        Self { element, on: None, level: 1.0, warmth: None }
    }
}

impl Entry for StatedUse {
    type Id = StatedUseId;
    const PLURAL: &str = "uses of rooms";

    fn id(&self) -> &StatedUseId {
        &self.id
    }
}

impl Tracked for StatedUse {
    fn check(&self) -> Result<()> {
        check_points("the use of a room", &[self.point])
    }
}

impl Entry for LampSetting {
    type Id = ElementId;
    const PLURAL: &str = "settings of lamps";

    fn id(&self) -> &ElementId {
        &self.element.id
    }
}

impl Tracked for LampSetting {
    fn check(&self) -> Result<()> {
        let name = &self.element.name;
        ensure!(Self::LEVELS.contains(&self.level), "the level of {name:?} must be from 0.05 to 4");
        ensure!(
            self.warmth.is_none_or(|own| Self::WARMTHS.contains(&own)),
            "the warmth of {name:?} must be from 2,000 to 7,000 K"
        );
        self.element.check()
    }
}

impl Tracked for Surroundings {}
