//! Measurements that were taken with the tape.

use anyhow::{Result, ensure};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::id::id_type;
use super::list::Entry;
use super::operation::Tracked;

id_type!(MeasurementId);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measurement {
    pub id: MeasurementId,
    pub from: DVec3,
    pub to: DVec3,
}

impl Entry for Measurement {
    type Id = MeasurementId;
    const PLURAL: &str = "measurements";
    const MOST: usize = 100_000;

    fn id(&self) -> &MeasurementId {
        &self.id
    }
}

impl Tracked for Measurement {
    /// A measurement that is nowhere near the building is kept, and not drawn.
    fn check(&self) -> Result<()> {
        ensure!(self.from.is_finite() && self.to.is_finite(), "a measurement has an end that is no point");
        Ok(())
    }
}
