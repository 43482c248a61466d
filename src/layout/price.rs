//! The prices that the user has typed.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::id::id_type;
use super::list::Entry;
use super::operation::Tracked;

id_type!(PriceId);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    /// What it is the price of, such as `finish: Oak boards`.
    pub id: PriceId,
    /// The price of one piece, one metre or one square metre.
    pub price: f64,
}

impl Entry for Price {
    type Id = PriceId;
    const PLURAL: &str = "prices";

    fn id(&self) -> &PriceId {
        &self.id
    }
}

impl Tracked for Price {
    fn check(&self) -> Result<()> {
        ensure!(
            (0.0..=1e12).contains(&self.price),
            "the price of {:?} must be 0 to a million million",
            self.id.0
        );
        Ok(())
    }
}
