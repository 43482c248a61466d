//! The sun, as a layout or a viewpoint keeps it.

use anyhow::{Result, ensure};
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::operation::{Merger, Tracked};

/// The time and the site that place the sun. What is left out comes from the model, or is the default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sun {
    /// The time by the local clock, such as `2026-06-21T17:00`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latitude: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longitude: Option<f64>,
    /// How many hours the clock is ahead of UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub utc_offset: Option<f64>,
    /// The way to the north, as `--north` gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub north: Option<f64>,
}

impl Sun {
    /// A time, and nothing of the site.
    pub fn at(clock: DateTime) -> Self {
        Self { time: Some(clock.to_string()), ..Self::default() }
    }

    pub fn clock(&self) -> Option<DateTime> {
        self.time.as_ref()?.parse().ok()
    }

    /// Fills in from `other` whatever this one leaves out.
    pub fn or(self, other: Self) -> Self {
        Self {
            time: self.time.or(other.time),
            latitude: self.latitude.or(other.latitude),
            longitude: self.longitude.or(other.longitude),
            utc_offset: self.utc_offset.or(other.utc_offset),
            north: self.north.or(other.north),
        }
    }
}

impl Tracked for Sun {
    fn merge(base: Option<&Self>, winner: &Self, loser: &Self, merger: &mut Merger) -> Self {
        let base = base.cloned().unwrap_or_default();
        Self {
            time: merger.pick(&base.time, &winner.time, &loser.time),
            latitude: merger.pick(&base.latitude, &winner.latitude, &loser.latitude),
            longitude: merger.pick(&base.longitude, &winner.longitude, &loser.longitude),
            utc_offset: merger.pick(&base.utc_offset, &winner.utc_offset, &loser.utc_offset),
            north: merger.pick(&base.north, &winner.north, &loser.north),
        }
    }

    fn check(&self) -> Result<()> {
        if let Some(time) = &self.time {
            ensure!(self.clock().is_some(), "{time:?} is no date and time");
        }
        for (name, value, most) in [
            ("latitude", self.latitude, 90.0),
            ("longitude", self.longitude, 180.0),
            ("utc_offset", self.utc_offset, 14.0),
            ("north", self.north, 360.0),
        ] {
            ensure!(
                value.is_none_or(|value| value.abs() <= most),
                "the sun's {name} must be -{most} to {most}"
            );
        }
        Ok(())
    }
}
