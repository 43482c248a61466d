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
    /// An area has further corners, which lead from `to` back round to `from`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub back_by: Vec<DVec3>,
}

impl Measurement {
    pub fn line(id: MeasurementId, from: DVec3, to: DVec3) -> Self {
        Self { id, from, to, back_by: Vec::new() }
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        [self.from, self.to].into_iter().chain(self.back_by.iter().copied())
    }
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
        ensure!(self.corners().all(DVec3::is_finite), "a measurement has an end that is no point");
        Ok(())
    }
}
