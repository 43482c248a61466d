//! A window's swapchain.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use ash::{khr, vk};

use super::owned::Owned;
use super::{Commands, DISPLAY_FORMATS, Gpu, Image, ImageSpec, Queue, Surface, Use};

/// How long the window may hold back an image before the frame is skipped. A hidden one may never give any.
const ACQUIRE_TIMEOUT_NS: u64 = 100_000_000;

/// What a window with none of [`DISPLAY_FORMATS`] is given, best first.
const UNORM_FORMATS: &[vk::Format] = &[
    vk::Format::B8G8R8A8_UNORM,
    vk::Format::R8G8B8A8_UNORM,
    vk::Format::A2B10G10R10_UNORM_PACK32,
    vk::Format::A2R10G10B10_UNORM_PACK32,
    vk::Format::R5G6B5_UNORM_PACK16,
];

/// What a window's frames keep time by.
#[derive(Clone, Copy, PartialEq)]
pub enum Pacing {
    /// Presenting waits for the monitor.
    Monitor,
    /// The caller draws only when the compositor asks. On Wayland, presenting to a hidden window would wait for ever.
    Compositor,
    /// The window is a mirror, which drops a frame rather than wait for anything.
    Headset,
}

/// For a window with no sRGB format. The picture is drawn in one, and its bytes are then copied as they are.
struct SrgbStandIn {
    srgb: Image,
    unorm: Image,
}

/// The images that a window shows in turn. It makes itself again when the window changes size.
pub struct Swapchain {
    raw: vk::SwapchainKHR,
    api: khr::swapchain::Device,
    /// Each with the semaphore that its presentation waits for.
    images: Vec<(Image, Owned<vk::Semaphore>)>,
    /// The window's size when the swapchain was made; `None` once it no longer fits.
    made_for: Option<[u32; 2]>,
    /// An image that is ours once `ready` signals. A fence can be polled, so a mirror never has to wait.
    acquired: Option<u32>,
    ready: Owned<vk::Fence>,
    /// An image that has been drawn, and is yet to be presented.
    drawn: Option<u32>,
    stand_in: Option<SrgbStandIn>,
    pacing: Pacing,
    surface: Surface,
    gpu: Rc<Gpu>,
}

impl Swapchain {
    pub fn new(gpu: &Rc<Gpu>, surface: Surface, pacing: Pacing) -> Result<Self> {
        ensure!(
            gpu.adapter.can_present,
            "{} cannot draw to this display; choose another GPU with --gpu",
            gpu.adapter.name
        );
        // SAFETY: plain creation.
        let ready = Owned::new(gpu, unsafe { gpu.raw.create_fence(&Default::default(), None) }?);
        let api = {
            let _loader = super::instance::lock_loader();
            khr::swapchain::Device::new(&gpu.instance.raw, &gpu.raw)
        };
        let (raw, images, made_for, acquired, drawn, stand_in) = Default::default();
        Ok(Self {
            raw,
            api,
            images,
            made_for,
            acquired,
            ready,
            drawn,
            stand_in,
            pacing,
            surface,
            gpu: gpu.clone(),
        })
    }

    /// Submits what `record` draws. It is given no image when the window has none to spare, or no size.
    pub fn draw(
        &mut self,
        queue: &mut Queue,
        window_size: [u32; 2],
        record: impl FnOnce(&mut Commands, Option<&Image>) -> Result<()>,
    ) -> Result<()> {
        let Some(index) = self.acquire(window_size)? else {
            return queue.submit(None, |commands| record(commands, None));
        };
        let (image, finished) = &self.images[index as usize];
        queue.submit(Some(finished.raw), |commands| {
            record(commands, Some(self.stand_in.as_ref().map_or(image, |stand_in| &stand_in.srgb)))?;
            if let Some(SrgbStandIn { srgb, unorm }) = &self.stand_in {
                commands.copy_image(srgb, unorm);
                commands.cover(unorm, unorm.spec.size, image);
            }
            commands.prepare(image, Use::Present);
            Ok(())
        })?;
        self.drawn = Some(index);
        Ok(())
    }

    /// Shows what was last drawn, just after calling `announce`. Returns whether there was anything.
    pub fn present(&mut self, announce: impl FnOnce()) -> Result<bool> {
        let Some(index) = self.drawn.take() else { return Ok(false) };
        announce();
        let (waits, chains, indices) = ([self.images[index as usize].1.raw], [self.raw], [index]);
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&chains).image_indices(&indices);
        // SAFETY: the image was acquired, and the submission that drew it signals the semaphore.
        match unsafe { self.api.queue_present(self.gpu.queue, &info) } {
            Ok(false) => {}
            Ok(true) | Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.made_for = None,
            Err(error) => return Err(error).context("cannot show a frame in the window"),
        }
        Ok(true)
    }

    fn acquire(&mut self, window_size: [u32; 2]) -> Result<Option<u32>> {
        let timeout_ns = if self.pacing == Pacing::Headset { 0 } else { ACQUIRE_TIMEOUT_NS };
        if self.acquired.is_none() {
            if window_size.contains(&0)
                || (self.made_for != Some(window_size) && !self.rebuild(window_size)?)
            {
                return Ok(None);
            }
            // SAFETY: the fence is unsignalled and unused while nothing is acquired.
            match unsafe {
                self.api.acquire_next_image(self.raw, timeout_ns, vk::Semaphore::null(), self.ready.raw)
            } {
                Ok((index, _)) => self.acquired = Some(index),
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.made_for = None,
                Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => {}
                Err(error) => return Err(error).context("the window gives no image to draw in"),
            }
        }
        self.wait_for_acquired(timeout_ns)
    }

    /// The image that has been acquired, if it is ready within the timeout.
    fn wait_for_acquired(&mut self, timeout_ns: u64) -> Result<Option<u32>> {
        if self.acquired.is_none() {
            return Ok(None);
        }
        // SAFETY: the acquisition signals the fence, and it is reset only after that.
        unsafe {
            match self.gpu.raw.wait_for_fences(&[self.ready.raw], true, timeout_ns) {
                Err(vk::Result::TIMEOUT) => return Ok(None),
                other => other?,
            }
            self.gpu.raw.reset_fences(&[self.ready.raw])?;
        }
        Ok(self.acquired.take())
    }

    /// Returns false where the surface has no area.
    fn rebuild(&mut self, window_size: [u32; 2]) -> Result<bool> {
        let (physical, surface) = (self.gpu.adapter.raw, &self.surface);
        // SAFETY: queries with handles of one instance.
        let (limits, formats, modes) = unsafe {
            (
                surface.api.get_physical_device_surface_capabilities(physical, surface.raw)?,
                surface.api.get_physical_device_surface_formats(physical, surface.raw)?,
                surface.api.get_physical_device_surface_present_modes(physical, surface.raw)?,
            )
        };
        let (min, max) = (limits.min_image_extent, limits.max_image_extent);
        let size = match limits.current_extent {
            vk::Extent2D { width: u32::MAX, .. } => {
                [window_size[0].clamp(min.width, max.width), window_size[1].clamp(min.height, max.height)]
            }
            vk::Extent2D { width, height } => [width, height],
        };
        if size.contains(&0) {
            return Ok(false);
        }
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        let offered = |&format: &vk::Format| formats.contains(&vk::SurfaceFormatKHR { format, color_space });
        let format = DISPLAY_FORMATS
            .iter()
            .chain(UNORM_FORMATS)
            .copied()
            .find(offered)
            .context("the window offers no format that can be drawn in")?;
        let unpaced = [vk::PresentModeKHR::MAILBOX, vk::PresentModeKHR::IMMEDIATE];
        let mode = unpaced.into_iter().find(|mode| self.pacing != Pacing::Monitor && modes.contains(mode));
        let max_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        let alpha_modes = limits.supported_composite_alpha.as_raw();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count((limits.min_image_count + 1).min(max_images))
            .image_format(format)
            .image_color_space(color_space)
            .image_extent(vk::Extent2D { width: size[0], height: size[1] })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_DST)
            .pre_transform(limits.current_transform)
            // The lowest bit is opaque, wherever that is offered.
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(1 << alpha_modes.trailing_zeros()))
            .present_mode(mode.unwrap_or(vk::PresentModeKHR::FIFO))
            .clipped(true);

        self.destroy();
        let gpu = &self.gpu;
        // SAFETY: the surface has no swapchain now. The images are dropped before this one is destroyed.
        unsafe {
            self.raw =
                self.api.create_swapchain(&info, None).context("cannot make the window's swapchain")?;
            for raw in self.api.get_swapchain_images(self.raw)? {
                let image = Image::borrowed(gpu, raw, ImageSpec::new(size, format), Use::Nothing)?;
                self.images
                    .push((image, Owned::new(gpu, gpu.raw.create_semaphore(&Default::default(), None)?)));
            }
        }
        if !DISPLAY_FORMATS.contains(&format) {
            use vk::ImageUsageFlags as Usage;
            let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
            let image = |format| Image::new(gpu, ImageSpec::new(size, format), usage);
            self.stand_in = Some(SrgbStandIn {
                srgb: image(vk::Format::R8G8B8A8_SRGB)?,
                unorm: image(vk::Format::R8G8B8A8_UNORM)?,
            });
        }
        self.made_for = Some(window_size);
        Ok(true)
    }

    fn destroy(&mut self) {
        self.wait_for_acquired(ACQUIRE_TIMEOUT_NS).ok();
        self.images.clear();
        self.stand_in = None;
        self.gpu.flush();
        // SAFETY: the device is idle and the views are gone. A null handle is allowed.
        unsafe { self.api.destroy_swapchain(std::mem::take(&mut self.raw), None) };
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        self.destroy();
    }
}
