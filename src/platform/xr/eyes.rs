//! The headset's swapchain: one image with a layer for each eye.

use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk::{self, Handle};
use openxr as xr;

use super::runtime::Runtime;
use super::{Session, VIEWS};
use crate::gpu::{DISPLAY_FORMATS, Gpu, Image, ImageSpec, Use};

pub struct Eyes {
    images: Vec<Image>,
    swapchain: xr::Swapchain<xr::Vulkan>,
    gpu: Rc<Gpu>,
}

impl Eyes {
    pub fn new(runtime: &Runtime, session: &Session, gpu: &Rc<Gpu>) -> Result<Self> {
        let views = runtime.instance.enumerate_view_configuration_views(runtime.system, VIEWS)?;
        let sizes =
            views.iter().map(|view| [view.recommended_image_rect_width, view.recommended_image_rect_height]);
        let size = sizes.max().context("the headset has no views")?;
        let offered = session.enumerate_swapchain_formats()?;
        let format = DISPLAY_FORMATS.into_iter().find(|format| offered.contains(&(format.as_raw() as u32)));
        let format = format.context("the headset offers no 8-bit sRGB format")?;
        // The mirror is copied from it. Without multiview, the eyes are copied to it.
        let mut usage_flags =
            xr::SwapchainUsageFlags::COLOR_ATTACHMENT | xr::SwapchainUsageFlags::TRANSFER_SRC;
        if !gpu.adapter.has_multiview {
            usage_flags |= xr::SwapchainUsageFlags::TRANSFER_DST;
        }
        let swapchain = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags,
            format: format.as_raw() as u32,
            sample_count: 1,
            width: size[0],
            height: size[1],
            face_count: 1,
            array_size: 2,
            mip_count: 1,
        })?;
        let spec = ImageSpec { layers: 2, ..ImageSpec::new(size, format) };
        let images = swapchain.enumerate_images()?.into_iter().map(|raw| {
            // SAFETY: the runtime made the image to this description, and `drop` frees our views before it.
            unsafe { Image::borrowed(gpu, vk::Image::from_raw(raw), spec, Use::Colour) }
        });
        Ok(Self { images: images.collect::<Result<_>>()?, swapchain, gpu: gpu.clone() })
    }

    /// `draw` submits the picture, and leaves the image ready for colour, as the runtime expects it.
    pub fn draw(&mut self, draw: impl FnOnce(&Image) -> Result<()>) -> Result<()> {
        let index = self.swapchain.acquire_image()?;
        // A shorter wait could time out, which the openxr crate reports as success.
        self.swapchain.wait_image(xr::Duration::INFINITE)?;
        draw(&self.images[index as usize])?;
        Ok(self.swapchain.release_image()?)
    }

    pub fn layer(&self, eye: usize) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        let [width, height] = self.images[0].spec.size.map(|side| side as i32);
        let rect = xr::Rect2Di { offset: Default::default(), extent: xr::Extent2Di { width, height } };
        xr::SwapchainSubImage::new().swapchain(&self.swapchain).image_array_index(eye as u32).image_rect(rect)
    }
}

impl Drop for Eyes {
    fn drop(&mut self) {
        self.images.clear();
        self.gpu.flush();
    }
}
