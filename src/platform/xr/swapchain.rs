//! An OpenXR swapchain.

use std::rc::Rc;

use anyhow::Result;
use ash::vk::{self, Handle};
use openxr::{self as xr, SwapchainUsageFlags as Usage};

use super::Session;
use crate::gpu::{Gpu, Image, ImageSpec, Use};

/// The runtime's images, with our views of them.
pub struct XrSwapchain {
    images: Vec<Image>,
    pub raw: xr::Swapchain<xr::Vulkan>,
    acquired: usize,
    gpu: Rc<Gpu>,
}

impl XrSwapchain {
    /// The runtime gives each image ready for `last_use`, and wants it back so.
    pub fn new(
        session: &Session,
        gpu: &Rc<Gpu>,
        spec: ImageSpec,
        usage: Usage,
        last_use: Use,
    ) -> Result<Self> {
        let raw = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            // Runtimes sample an image or copy from it, and not all of them add the usage for that themselves.
            usage_flags: usage | Usage::SAMPLED | Usage::TRANSFER_SRC,
            format: spec.format.as_raw() as u32,
            sample_count: 1,
            width: spec.size[0],
            height: spec.size[1],
            face_count: 1,
            array_size: spec.layers,
            mip_count: 1,
        })?;
        let images = raw.enumerate_images()?.into_iter().map(|image| {
            // SAFETY: the runtime made the image to this description, and `drop` frees our views before it.
            unsafe { Image::borrowed(gpu, vk::Image::from_raw(image), spec, last_use) }
        });
        Ok(Self { images: images.collect::<Result<_>>()?, raw, acquired: 0, gpu: gpu.clone() })
    }

    /// Takes the next image, and waits until it can be drawn in.
    pub fn acquire(&mut self) -> Result<()> {
        self.acquired = self.raw.acquire_image()? as usize;
        // A shorter wait could time out, which the openxr crate reports as success.
        Ok(self.raw.wait_image(xr::Duration::INFINITE)?)
    }

    /// The one that was last acquired.
    pub fn image(&self) -> &Image {
        &self.images[self.acquired]
    }
}

impl Drop for XrSwapchain {
    fn drop(&mut self) {
        self.images.clear();
        self.gpu.flush();
    }
}
