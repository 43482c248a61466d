//! The headset's swapchains: colour, and depth if it is wanted, each with a layer for each eye.

use std::ptr;
use std::rc::Rc;

use anyhow::{Context, Result};
use ash::vk;
use glam::{UVec2, Vec3, vec3};
use openxr::{self as xr, SwapchainUsageFlags as Usage, sys};

use super::runtime::Runtime;
use super::swapchain::XrSwapchain;
use super::{Session, VIEWS};
use crate::gpu::{DISPLAY_FORMATS, Gpu, ImageSpec, Use};
use crate::render::{DEPTH_FORMAT, NEAR, RenderTarget, scaled};
use crate::shader_constants::MAX_VIEWS;

/// The runtime is told that depth 0 is this many metres away. It is infinitely far, but not every runtime's sums
/// survive that.
const FAR: f32 = 100_000.0;

/// The images that the headset's pictures are drawn into.
pub struct EyeSwapchains {
    colour: XrSwapchain,
    /// With depth, a runtime can correct a late frame for the head's movement as well as its turning.
    depth: Option<XrSwapchain>,
    /// The size of each eye's picture at a render scale of 1, in pixels.
    full_size: [u32; 2],
    /// The size that the last frame was drawn at, in pixels.
    size: [u32; 2],
}

impl EyeSwapchains {
    /// `max_scale` is the largest render scale to leave room for.
    pub fn new(runtime: &Runtime, session: &Session, gpu: &Rc<Gpu>, max_scale: f32) -> Result<Self> {
        let views = runtime.instance.enumerate_view_configuration_views(runtime.system, VIEWS)?;
        let recommended = |view: &xr::ViewConfigurationView| {
            [view.recommended_image_rect_width, view.recommended_image_rect_height]
        };
        let view = views.iter().max_by_key(|view| recommended(view)).context("the headset has no views")?;
        let (full_size, largest) =
            (recommended(view), UVec2::new(view.max_image_rect_width, view.max_image_rect_height));
        let size: [u32; 2] = largest.min(scaled(full_size, max_scale.max(1.0)).into()).into();
        let offered = session.enumerate_swapchain_formats()?;
        let is_offered = |format: &vk::Format| offered.contains(&(format.as_raw() as u32));
        let format = DISPLAY_FORMATS
            .iter()
            .copied()
            .find(is_offered)
            .context("the headset offers no 8-bit sRGB format")?;
        // Without multiview, the eyes are copied to the swapchain.
        let mut usage = Usage::COLOR_ATTACHMENT;
        if !gpu.adapter.has_multiview {
            usage |= Usage::TRANSFER_DST;
        }
        let swapchain = |format, usage, last_use| {
            XrSwapchain::new(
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
            full_size,
            size,
        })
    }

    pub fn format(&self) -> vk::Format {
        self.colour.image().spec.format
    }

    /// `draw` submits the picture, and leaves the images ready for drawing, as the runtime expects them.
    pub fn draw(&mut self, scale: f32, draw: impl FnOnce(RenderTarget) -> Result<()>) -> Result<()> {
        self.depth.iter_mut().chain([&mut self.colour]).try_for_each(XrSwapchain::acquire)?;
        let (colour, depth) = (self.colour.image(), self.depth.as_ref().map(XrSwapchain::image));
        self.size = UVec2::from(scaled(self.full_size, scale)).min(colour.spec.size.into()).into();
        draw(RenderTarget { colour, depth, size: self.size, hidden_area: None })?;
        self.depth
            .iter_mut()
            .chain([&mut self.colour])
            .try_for_each(|target| Ok(target.raw.release_image()?))
    }

    /// Describes the last picture, which was drawn from `views`, to `submit`.
    pub fn describe<T>(
        &self,
        views: [xr::View; 2],
        world_scale: f32,
        submit: impl FnOnce(&[xr::CompositionLayerProjectionView<xr::Vulkan>]) -> T,
    ) -> T {
        let [width, height] = self.size.map(|side| side as i32);
        let sub_image = |target: &XrSwapchain, eye: usize| sys::SwapchainSubImage {
            swapchain: target.raw.as_raw(),
            image_rect: xr::Rect2Di { offset: Default::default(), extent: xr::Extent2Di { width, height } },
            image_array_index: eye as u32,
        };
        // Depth is reversed, so the near and far distances change places.
        let depths = [0, 1].map(|eye| {
            self.depth.as_ref().map(|target| sys::CompositionLayerDepthInfoKHR {
                ty: sys::CompositionLayerDepthInfoKHR::TYPE,
                next: ptr::null(),
                sub_image: sub_image(target, eye),
                min_depth: 0.0,
                max_depth: 1.0,
                near_z: FAR,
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
