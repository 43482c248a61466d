//! A window as Vulkan knows it.

use std::rc::Rc;
use std::sync::{Arc, mpsc};

use anyhow::{Context, Result};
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

// SAFETY: they are only given to Vulkan, and used for a surface only on the window's own thread. winit has called `XInitThreads`.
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
    /// macOS lets only a window's own thread touch it, so `on_window_thread` is given that part of the work.
    pub fn new(
        instance: &Rc<Instance>,
        handles: &WindowHandles,
        on_window_thread: impl FnOnce(Box<dyn FnOnce() + Send>),
    ) -> Result<Self> {
        let (entry, raw_instance, own, (sender, made)) =
            (instance.entry.clone(), instance.raw.clone(), handles.clone(), mpsc::channel());
        on_window_thread(Box::new(move || {
            let handles = own;
            // SAFETY: the caller waits, and so keeps the instance alive. The surface then keeps it and the window alive.
            let surface = unsafe {
                ash_window::create_surface(&entry, &raw_instance, handles.display, handles.window, None)
            };
            sender.send(surface).ok();
        }));
        let raw = made.recv().context("the window has closed")??;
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
