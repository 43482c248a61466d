//! The headset's swapchains: colour, and depth if it is wanted, each with a layer for each eye.

use std::ptr;
use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk::{self, Handle};
use glam::{Vec3, vec3};
use openxr::{self as xr, SwapchainUsageFlags as Usage, sys};

use super::runtime::Runtime;
use super::{Session, VIEWS};
use crate::gpu::{DISPLAY_FORMATS, Gpu, Image, ImageSpec, Use};
use crate::render::{DEPTH_FORMAT, NEAR, RenderTarget, scaled};
use crate::shader_constants::MAX_VIEWS;

/// The images that the headset's pictures are drawn into.
pub struct EyeSwapchains {
    colour: EyeSwapchain,
    /// With it, a runtime can correct a late frame for the head's movement as well as its turning.
    depth: Option<EyeSwapchain>,
    /// The size that the last frame was drawn at, in pixels.
    size: [u32; 2],
}

/// One OpenXR swapchain, with our views of its images.
struct EyeSwapchain {
    images: Vec<Image>,
    swapchain: xr::Swapchain<xr::Vulkan>,
    gpu: Rc<Gpu>,
}

impl EyeSwapchains {
    pub fn new(runtime: &Runtime, session: &Session, gpu: &Rc<Gpu>) -> Result<Self> {
        let views = runtime.instance.enumerate_view_configuration_views(runtime.system, VIEWS)?;
        let sizes =
            views.iter().map(|view| [view.recommended_image_rect_width, view.recommended_image_rect_height]);
        let size = sizes.max().context("the headset has no views")?;
        let offered = session.enumerate_swapchain_formats()?;
        let is_offered = |format: &vk::Format| offered.contains(&(format.as_raw() as u32));
        let format = DISPLAY_FORMATS
            .iter()
            .copied()
            .find(is_offered)
            .context("the headset offers no 8-bit sRGB format")?;
        // The window's mirror image is copied from it. Without multiview, the eyes are copied to it.
        let mut usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC;
        if !gpu.adapter.has_multiview {
            usage |= Usage::TRANSFER_DST;
        }
        let swapchain = |format, usage, last_use| {
            EyeSwapchain::new(
                session,
                gpu,
                ImageSpec { layers: MAX_VIEWS as u32, ..ImageSpec::new(size, format) },
                usage,
                last_use,
            )
        };
        let takes_depth = runtime.instance.exts().khr_composition_layer_depth.is_some()
            && is_offered(&DEPTH_FORMAT)
            && gpu.adapter.has_multiview;
        Ok(Self {
            colour: swapchain(format, usage, Use::Colour)?,
            depth: takes_depth
                .then(|| swapchain(DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT, Use::Depth))
                .transpose()?,
            size,
        })
    }

    /// `draw` submits the picture, and leaves the images ready for drawing, as the runtime expects them.
    pub fn draw(&mut self, scale: f32, draw: impl FnOnce(RenderTarget) -> Result<()>) -> Result<()> {
        let (colour, depth) =
            (self.colour.acquire()?, self.depth.as_mut().map(EyeSwapchain::acquire).transpose()?);
        self.size = scaled(colour.spec.size, scale);
        draw(RenderTarget { colour, depth, size: self.size, hidden_area: None })?;
        self.depth
            .iter_mut()
            .chain([&mut self.colour])
            .try_for_each(|target| Ok(target.swapchain.release_image()?))
    }

    /// Describes the last picture, which was drawn from `views`, to `submit`.
    pub fn describe<T>(
        &self,
        views: [xr::View; 2],
        world_scale: f32,
        submit: impl FnOnce(&[xr::CompositionLayerProjectionView<xr::Vulkan>]) -> T,
    ) -> T {
        let [width, height] = self.size.map(|side| side as i32);
        let sub_image = |target: &EyeSwapchain, eye: usize| sys::SwapchainSubImage {
            swapchain: target.swapchain.as_raw(),
            image_rect: xr::Rect2Di { offset: Default::default(), extent: xr::Extent2Di { width, height } },
            image_array_index: eye as u32,
        };
        // Depth is reversed: 0 is infinitely far.
        let depths = [0, 1].map(|eye| {
            self.depth.as_ref().map(|target| sys::CompositionLayerDepthInfoKHR {
                ty: sys::CompositionLayerDepthInfoKHR::TYPE,
                next: ptr::null(),
                sub_image: sub_image(target, eye),
                min_depth: 0.0,
                max_depth: 1.0,
                near_z: f32::INFINITY,
                far_z: NEAR / world_scale,
            })
        });
        submit(&[0, 1].map(|eye| {
            let view = sys::CompositionLayerProjectionView {
                ty: sys::CompositionLayerProjectionView::TYPE,
                next: depths[eye].as_ref().map_or(ptr::null(), |depth| ptr::from_ref(depth).cast()),
                pose: views[eye].pose,
                fov: views[eye].fov,
                sub_image: sub_image(&self.colour, eye),
            };
            // SAFETY: the swapchains and `depths` outlive the call that it is lent to.
            unsafe { xr::CompositionLayerProjectionView::from_raw(view) }
        }))
    }
}

/// The triangles that the lenses hide, with each vertex's eye in z. `None` if the runtime gives none.
pub fn hidden_area(session: &Session) -> Result<Option<Vec<Vec3>>> {
    let mut vertices = Vec::new();
    for eye in (0..2).filter(|_| session.instance().exts().khr_visibility_mask.is_some()) {
        let mask =
            session.get_visibility_mask_khr(VIEWS, eye, xr::VisibilityMaskTypeKHR::HIDDEN_TRIANGLE_MESH)?;
        let triangles = mask
            .indices
            .as_chunks::<3>()
            .0
            .iter()
            .filter(|all| all.iter().all(|&i| (i as usize) < mask.vertices.len()));
        vertices.extend(
            triangles
                .flatten()
                .map(|&i| mask.vertices[i as usize])
                .map(|point| vec3(point.x, point.y, eye as f32)),
        );
    }
    Ok(Some(vertices).filter(|vertices| !vertices.is_empty()))
}

impl EyeSwapchain {
    fn new(
        session: &Session,
        gpu: &Rc<Gpu>,
        spec: ImageSpec,
        usage_flags: Usage,
        last_use: Use,
    ) -> Result<Self> {
        let swapchain = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags,
            format: spec.format.as_raw() as u32,
            sample_count: 1,
            width: spec.size[0],
            height: spec.size[1],
            face_count: 1,
            array_size: spec.layers,
            mip_count: 1,
        })?;
        let images = swapchain.enumerate_images()?.into_iter().map(|raw| {
            // SAFETY: the runtime made the image to this description, and `drop` frees our views before it.
            unsafe { Image::borrowed(gpu, vk::Image::from_raw(raw), spec, last_use) }
        });
        Ok(Self { images: images.collect::<Result<_>>()?, swapchain, gpu: gpu.clone() })
    }

    fn acquire(&mut self) -> Result<&Image> {
        let index = self.swapchain.acquire_image()?;
        // A shorter wait could time out, which the openxr crate reports as success.
        self.swapchain.wait_image(xr::Duration::INFINITE)?;
        Ok(&self.images[index as usize])
    }
}

impl Drop for EyeSwapchain {
    fn drop(&mut self) {
        self.images.clear();
        self.gpu.flush();
    }
}
