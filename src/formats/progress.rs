//! How far an import has got, for another thread to show.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use anyhow::{Result, ensure};

/// A handle on one import. Its clones see the same progress, and any of them can cancel it.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    fraction_bits: Arc<AtomicU32>,
    is_cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// The fraction that an import has reached when its file is read, and only inference is left.
    pub const FILE_READ: f32 = 0.65;

    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction_bits.load(Relaxed))
    }

    /// Makes the import fail at its next step.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Never goes back. Fails if the import has been cancelled.
    pub fn advance_to(&self, fraction: f32) -> Result<()> {
        // The bits of positive floats are in the same order as their values.
        self.fraction_bits.fetch_max(fraction.to_bits(), Relaxed);
        ensure!(!self.is_cancelled.load(Relaxed), "it is no longer wanted");
        Ok(())
    }
}
