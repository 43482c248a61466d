//! How far an import has got, for another thread to show.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use anyhow::{Result, ensure};

#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<(AtomicU32, AtomicBool)>);

impl Progress {
    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.0.load(Relaxed))
    }

    /// Makes the import fail at its next step.
    pub fn cancel(&self) {
        self.0.1.store(true, Relaxed);
    }

    pub fn advance_to(&self, share: f32) -> Result<()> {
        // The bits of positive floats are in the same order as their values.
        self.0.0.fetch_max(share.to_bits(), Relaxed);
        ensure!(!self.0.1.load(Relaxed), "it is no longer wanted");
        Ok(())
    }
}
