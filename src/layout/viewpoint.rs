//! Viewpoints that the user has kept.

use anyhow::{Result, ensure};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::id::id_type;
use super::is_default;
use super::lens::Lens;
use super::list::Entry;
use super::operation::{Merger, Tracked};
use super::sun::Sun;
use crate::appearance::Appearance;

id_type!(ViewpointId);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Viewpoint {
    pub id: ViewpointId,
    pub name: String,
    pub feet: DVec3,
    /// The heading, as `--facing` gives it.
    #[serde(default)]
    pub facing: f64,
    /// The angle above the horizon.
    #[serde(default)]
    pub pitch: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub flying: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sun: Option<Sun>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub appearance: Option<Appearance>,
    /// How its photo is framed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub camera: Option<Lens>,
}

impl Entry for Viewpoint {
    type Id = ViewpointId;
    const PLURAL: &str = "viewpoints";

    fn id(&self) -> &ViewpointId {
        &self.id
    }
}

impl Tracked for Viewpoint {
    fn check(&self) -> Result<()> {
        let is_sound = self.feet.is_finite() && self.facing.is_finite() && self.pitch.is_finite();
        ensure!(is_sound, "{:?} has a place or an angle that is no number", self.name);
        let is_in_range = self.appearance.is_none_or(|appearance| appearance.is_in_range());
        ensure!(is_in_range, "{:?} has an exposure or a white balance that is out of range", self.name);
        self.camera.iter().try_for_each(Lens::check)?;
        self.sun.iter().try_for_each(Sun::check)
    }

    fn merge(base: Option<&Self>, winner: &Self, loser: &Self, merger: &mut Merger) -> Self {
        let name = merger.pick_name(base.map_or("", |base| &base.name), &winner.name, &loser.name);
        Self { name, ..winner.clone() }
    }
}
