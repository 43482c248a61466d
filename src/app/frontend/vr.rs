//! Entering and leaving VR, and what only a headset has. Whatever fails there, the window and the scene are still there.

use std::time::Instant;

use anyhow::Result;

use super::Frontend;
use crate::app::graphics::Graphics;
use crate::platform::xr;
use crate::sim::Haptic;
use crate::sim::input::RIGHT;
use crate::walkthrough::Snapshot;

impl Frontend {
    pub(super) fn headset(&mut self) -> Option<&mut xr::Headset> {
        self.graphics.as_mut()?.headset.as_mut()
    }

    /// Fails only if the window cannot be drawn in either.
    pub(super) fn enter_vr(&mut self) -> Result<()> {
        let entered = xr::Runtime::connect().and_then(|runtime| self.replace_graphics(Some(runtime)));
        if let Err(error) = entered {
            self.interface
                .notify(&[format!("Cannot enter VR: {error:#}. Carrying on in the window; F2 tries again.")]);
        }
        match &self.graphics {
            None => return self.use_window(),
            Some(Graphics { gpu, .. }) if !gpu.adapter.can_present => self.interface.notify(&[format!(
                "{} drives the headset and not this display, so the window stands still until you leave VR.",
                gpu.adapter.name
            )]),
            Some(_) => {}
        }
        Ok(())
    }

    pub(super) fn use_window(&mut self) -> Result<()> {
        if self.headset().is_some() {
            self.interface.close_menu();
        }
        self.replace_graphics(None)
    }

    fn replace_graphics(&mut self, runtime: Option<xr::Runtime>) -> Result<()> {
        self.exports.take_all_screenshots();
        // A window can have only one swapchain, so the old one goes first.
        self.graphics = None;
        self.graphics = Some(Graphics::new(&self.desktop, &self.graphics_options(), runtime)?);
        self.last_frame = Instant::now();
        Ok(())
    }

    /// Waits for the runtime's next frame. `None` if there is no headset, or it wants no frame.
    pub(super) fn begin_headset_frame(&mut self) -> Result<Option<xr::Frame>> {
        match self.headset().map(xr::Headset::begin) {
            Some(Ok(xr::Status::Running(frame))) => return Ok(Some(frame)),
            Some(Ok(xr::Status::Exited)) => {
                self.interface
                    .notify(&["The headset's session has ended. Carrying on in the window.".into()]);
                self.use_window()?;
            }
            Some(Err(error)) => self.recover_from(error)?,
            Some(Ok(xr::Status::Idle)) | None => {}
        }
        Ok(None)
    }

    pub(super) fn give_haptics(&mut self, snapshot: &Snapshot) -> Result<()> {
        let mut pulses = snapshot.visitor.draggers.each_ref().map(|dragger| dragger.haptic);
        pulses[RIGHT] = pulses[RIGHT].or((!self.menu_output.actions.is_empty()).then_some(Haptic::Release));
        if self.settings.preferences().is_left_handed {
            pulses.reverse();
        }
        let Some(headset) = self.headset().filter(|_| snapshot.visitor.in_vr()) else { return Ok(()) };
        pulses
            .into_iter()
            .enumerate()
            .try_for_each(|(side, pulse)| pulse.map_or(Ok(()), |pulse| headset.vibrate(side, pulse)))
    }
}
