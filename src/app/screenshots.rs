//! Pictures that the GPU is still drawing. Each becomes a job once its pixels have arrived.

use anyhow::{Context, Result};
use ash::vk::Format;
use image::{DynamicImage, ImageFormat, RgbaImage};

use crate::gpu::Readback;
use crate::outputs;
use crate::ui::{JobKind, PictureRequest, Workspace};

#[derive(Default)]
pub struct Screenshots(Vec<(PictureRequest, Readback)>);

impl Screenshots {
    pub fn add(&mut self, request: PictureRequest, readback: Readback) {
        self.0.push((request, readback));
    }

    /// With `waits`, none is left, so that the GPU can be replaced.
    pub fn save(&mut self, workspace: &mut Workspace, waits: bool) {
        for (request, readback) in self.0.extract_if(.., |(_, readback)| waits || readback.has_arrived()) {
            let (size, format, pixels) = (readback.spec.size, readback.spec.format, readback.into_pixels());
            workspace.jobs.start("Saving a picture", JobKind::Unseen, move |_| {
                (request.save)(to_png(size, format, pixels?)?)
            });
        }
    }
}

fn to_png([width, height]: [u32; 2], format: Format, pixels: Vec<u8>) -> Result<Vec<u8>> {
    let mut picture =
        RgbaImage::from_raw(width, height, pixels).context("the picture read back has the wrong size")?;
    if format == Format::B8G8R8A8_SRGB {
        picture.pixels_mut().for_each(|pixel| pixel.0.swap(0, 2));
    }
    outputs::encode_picture(&DynamicImage::from(picture).into_rgb8().into(), ImageFormat::Png)
}
