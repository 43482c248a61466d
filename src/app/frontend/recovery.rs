//! Carries on after a frame has failed.

use std::time::{Duration, Instant};

use anyhow::{Error, Result};

use super::Frontend;
use crate::app::graphics::Graphics;
use crate::gpu;

/// A GPU that is lost more often than this within `LOSS_WINDOW` is given up on.
const MAX_LOSSES: usize = 3;
const LOSS_WINDOW: Duration = Duration::from_secs(60);
/// A driver that is being reset refuses new devices for some seconds.
const RETRIES: usize = 10;
const RETRY_PAUSE: Duration = Duration::from_millis(500);

impl Frontend {
    /// A lost device is made again, and any other failure in VR goes back to the window. The rest are passed on.
    pub(super) fn recover_from(&mut self, error: Error) -> Result<()> {
        let was_in_vr = self.headset().is_some();
        if gpu::is_lost(&error) || self.graphics.as_mut().is_some_and(Graphics::is_lost) {
            self.losses.retain(|at| at.elapsed() < LOSS_WINDOW);
            self.losses.push(Instant::now());
            if self.losses.len() > MAX_LOSSES {
                return Err(
                    error.context("the GPU keeps failing. Your work is saved. Try updating its driver")
                );
            }
            self.interface.notify(&["The GPU was reset. Carrying on.".into()]);
            return self.start_gpu_again(was_in_vr);
        } else if !was_in_vr {
            return Err(error);
        }
        self.interface
            .notify(&[format!("VR stopped: {error:#}. Carrying on in the window; F2 tries again.")]);
        self.use_window()
    }

    fn start_gpu_again(&mut self, in_vr: bool) -> Result<()> {
        for _ in 0..RETRIES {
            if self.use_window().is_ok() {
                return if in_vr { self.enter_vr() } else { Ok(()) };
            }
            std::thread::sleep(RETRY_PAUSE);
        }
        self.use_window()
    }
}
