//! A window as Vulkan knows it.

use std::any::Any;
use std::rc::Rc;

use anyhow::Result;
use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::Instance;

/// A window's surface, which keeps that window alive.
pub struct Surface {
    pub(super) raw: vk::SurfaceKHR,
    pub(super) api: khr::surface::Instance,
    _instance: Rc<Instance>,
    _window: Rc<dyn Any>,
}

impl Surface {
    pub fn new<W: HasDisplayHandle + HasWindowHandle + 'static>(
        instance: &Rc<Instance>,
        window: &Rc<W>,
    ) -> Result<Self> {
        let (display, handle) = (window.display_handle()?.as_raw(), window.window_handle()?.as_raw());
        // SAFETY: the surface keeps both the window and the instance alive.
        let raw =
            unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) }?;
        let api = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Self { raw, api, _instance: instance.clone(), _window: window.clone() })
    }

    /// Whether that queue family can present to it.
    pub(super) fn accepts(&self, physical: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: a query with handles of one instance.
        unsafe { self.api.get_physical_device_surface_support(physical, queue_family, self.raw) }
            .unwrap_or(false)
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: a swapchain owns its surface, and destroys itself first.
        unsafe { self.api.destroy_surface(self.raw, None) };
    }
}
