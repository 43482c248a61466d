//! A window as Vulkan knows it.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};

use super::Instance;

/// What Vulkan needs to know of a window, which it keeps alive.
#[derive(Clone)]
pub struct WindowHandles {
    pub display: RawDisplayHandle,
    window: RawWindowHandle,
    _owner: Arc<dyn Send + Sync>,
}

// SAFETY: they are only given to Vulkan, which makes a surface on any thread. winit has called `XInitThreads`.
unsafe impl Send for WindowHandles {}

impl WindowHandles {
    /// On Windows, only the window's own thread is given them.
    pub fn of<W: HasDisplayHandle + HasWindowHandle + Send + Sync + 'static>(
        window: &Arc<W>,
    ) -> Result<Self> {
        Ok(Self {
            display: window.display_handle()?.as_raw(),
            window: window.window_handle()?.as_raw(),
            _owner: window.clone(),
        })
    }
}

/// A window's surface, which keeps that window alive.
pub struct Surface {
    pub(super) raw: vk::SurfaceKHR,
    pub(super) api: khr::surface::Instance,
    _instance: Rc<Instance>,
    _window: WindowHandles,
}

impl Surface {
    pub fn new(instance: &Rc<Instance>, handles: &WindowHandles) -> Result<Self> {
        let WindowHandles { display, window, .. } = *handles;
        // SAFETY: the surface keeps both the window and the instance alive.
        let raw =
            unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, window, None) }?;
        let api = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Self { raw, api, _instance: instance.clone(), _window: handles.clone() })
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
