//! Panels of text as quad layers. The compositor samples each once, at its own size, so it is sharper than the scene.

use std::collections::hash_map::{Entry, HashMap};
use std::rc::Rc;

use anyhow::Result;
use ash::vk;
use openxr as xr;

use super::Session;
use super::swapchain::XrSwapchain;
use crate::gpu::{Gpu, Image, ImageSpec, Use};
use crate::render_scene::Panel;

/// A swapchain for each panel that has been shown, by its name.
#[derive(Default)]
pub struct QuadSwapchains(HashMap<&'static str, XrSwapchain>);

impl QuadSwapchains {
    /// Gives `draw` an image for each panel. It must submit them, and leave them ready for drawing.
    pub fn draw(
        &mut self,
        session: &Session,
        gpu: &Rc<Gpu>,
        format: vk::Format,
        panels: &[Panel],
        draw: impl FnOnce(&[&Image]) -> Result<()>,
    ) -> Result<()> {
        for panel in panels {
            let swapchain = match self.0.entry(panel.name) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let (spec, usage) =
                        (ImageSpec::new(panel.pixels, format), xr::SwapchainUsageFlags::COLOR_ATTACHMENT);
                    new.insert(XrSwapchain::new(session, gpu, spec, usage, Use::Colour)?)
                }
            };
            swapchain.acquire()?;
        }
        draw(&Vec::from_iter(panels.iter().map(|panel| self.0[panel.name].image())))?;
        let mut drawn = self.0.iter_mut().filter(|(name, _)| panels.iter().any(|panel| panel.name == **name));
        drawn.try_for_each(|(_, swapchain)| Ok(swapchain.raw.release_image()?))
    }

    /// The layer of a panel that has just been drawn.
    pub fn layer<'a>(
        &'a self,
        panel: &Panel,
        space: &'a xr::Space,
    ) -> xr::CompositionLayerQuad<'a, xr::Vulkan> {
        let ([width, height], [x, y, z, w]) =
            (panel.pixels.map(|side| side as i32), panel.pose.rotation.to_array());
        let (orientation, [x, y, z]) = (xr::Quaternionf { x, y, z, w }, panel.pose.translation.to_array());
        let whole = xr::Rect2Di { offset: Default::default(), extent: xr::Extent2Di { width, height } };
        xr::CompositionLayerQuad::new()
            .layer_flags(xr::CompositionLayerFlags::BLEND_TEXTURE_SOURCE_ALPHA)
            .space(space)
            .eye_visibility(xr::EyeVisibility::BOTH)
            .sub_image(xr::SwapchainSubImage::new().swapchain(&self.0[panel.name].raw).image_rect(whole))
            .pose(xr::Posef { orientation, position: xr::Vector3f { x, y, z } })
            .size(xr::Extent2Df { width: panel.metres.x, height: panel.metres.y })
    }
}
