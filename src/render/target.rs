//! The images that a frame is drawn into.

use std::rc::Rc;

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::Vec3;

use super::projection::FAR_DEPTH;
use crate::gpu::{Commands, DepthAttachment, Gpu, Image, ImageSpec, RenderPass, RenderPassTargets};

/// A target of this format gets linear radiance, before exposure and tone mapping.
pub const RADIANCE_FORMAT: vk::Format = vk::Format::R16G16B16A16_SFLOAT;
pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;

/// Where a frame is drawn.
#[derive(Clone, Copy)]
pub struct RenderTarget<'a> {
    /// The colour image, with a layer for each view.
    pub colour: &'a Image,
    /// Where the depth is wanted too. It is left untouched where the eyes are drawn in turn.
    pub depth: Option<&'a Image>,
    /// The size of the picture, which lies in the top left corner.
    pub size: [u32; 2],
    /// Triangles that no eye sees through its lens: x and y as tangents of angles, and the eye as z.
    pub hidden_area: Option<&'a [Vec3]>,
}

impl<'a> RenderTarget<'a> {
    pub fn whole(colour: &'a Image) -> Self {
        Self { colour, depth: None, size: colour.spec.size, hidden_area: None }
    }
}

/// The depth buffer and the multisampled colour that go with a target.
pub struct Attachments {
    /// The target's, but with the attachments' own number of samples.
    spec: ImageSpec,
    depth: Image,
    multisampled_colour: Option<Image>,
}

impl Attachments {
    /// Gives the attachments in `slot`, which are replaced first if they do not suit the target.
    pub fn reuse<'a>(
        slot: &'a mut Option<Self>,
        gpu: &Rc<Gpu>,
        target: ImageSpec,
        samples: u32,
    ) -> Result<&'a Self> {
        let spec = ImageSpec { samples, ..target };
        let attachments = match slot.take().filter(|old| old.spec == spec) {
            Some(old) => old,
            None => Self {
                spec,
                depth: Image::new(
                    gpu,
                    ImageSpec { format: DEPTH_FORMAT, ..spec },
                    Usage::DEPTH_STENCIL_ATTACHMENT,
                )?,
                multisampled_colour: (samples > 1)
                    .then(|| Image::new(gpu, spec, Usage::COLOR_ATTACHMENT))
                    .transpose()?,
            },
        };
        Ok(slot.insert(attachments))
    }

    /// A pass whose result ends up in `target`.
    pub fn begin_pass<'a>(
        &self,
        commands: &'a mut Commands,
        target: &RenderTarget,
        shading_rates: Option<&Image>,
    ) -> RenderPass<'a> {
        let depth = target.depth.filter(|_| self.spec.samples == 1).unwrap_or(&self.depth);
        commands.begin_pass(&RenderPassTargets {
            colour: Some(self.multisampled_colour.as_ref().unwrap_or(target.colour)),
            resolved_colour: self.multisampled_colour.as_ref().map(|_| target.colour),
            depth: Some(DepthAttachment { image: depth, clear_to: FAR_DEPTH, store_in: target.depth }),
            size: Some(target.size),
            shading_rates,
            ..Default::default()
        })
    }
}

/// An image to draw in and copy from: the `old` one, if that fits.
pub fn offscreen_image(gpu: &Rc<Gpu>, old: Option<Image>, spec: ImageSpec) -> Result<Image> {
    let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC;
    old.filter(|image| image.spec == spec).map_or_else(|| Image::new(gpu, spec, usage), Ok)
}
