//! The Vulkan loader and instance.

use std::ffi::CStr;
use std::rc::Rc;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use ash::{ext, khr, vk};
use raw_window_handle::RawDisplayHandle;

use super::validation;

pub(super) const NO_DRIVER: &str = "no Vulkan 1.3 driver was found. Install or update your graphics card's driver; \
    on Debian and Ubuntu, `sudo apt install libvulkan1 mesa-vulkan-drivers` covers AMD, Intel and software drawing. \
    On macOS, install the Vulkan SDK, which has MoltenVK";
const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Keeps other threads out of the Vulkan loader. When version 1.4.309 lists one instance's devices, it frees the drivers
/// that have none, without the lock under which it searches every instance's drivers for a device's functions.
pub(super) fn lock_loader() -> MutexGuard<'static, ()> {
    static LOADER: Mutex<()> = Mutex::new(());
    LOADER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A VR runtime, which must create the instance and device itself and chooses the GPU.
pub trait XrRuntime {
    fn create_instance(&self, entry: &ash::Entry, info: &vk::InstanceCreateInfo) -> Result<vk::Instance>;
    fn physical_device(&self, instance: vk::Instance) -> Result<vk::PhysicalDevice>;
    fn create_device(
        &self,
        entry: &ash::Entry,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo,
    ) -> Result<vk::Device>;
}

/// A Vulkan instance, which keeps the loader loaded.
pub struct Instance {
    pub(super) raw: ash::Instance,
    pub(super) runtime: Option<Rc<dyn XrRuntime>>,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    pub(super) entry: ash::Entry,
}

impl Instance {
    /// With a `display`, the instance can make surfaces for its windows.
    pub fn new(display: Option<RawDisplayHandle>, runtime: Option<Rc<dyn XrRuntime>>) -> Result<Rc<Self>> {
        let _loader = lock_loader();
        // SAFETY: loads the system's Vulkan loader, which `entry` keeps loaded for as long as it is used.
        let entry = unsafe { ash::Entry::load() }.context(NO_DRIVER)?;
        let mut extensions = match display {
            Some(display) => ash_window::enumerate_required_extensions(display)?.to_vec(),
            None => Vec::new(),
        };
        let application =
            vk::ApplicationInfo::default().application_name(c"roomwalk").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // The loader hides a driver such as MoltenVK, which is not wholly Vulkan, from a program that does not ask for it.
        // SAFETY: a query with no arguments.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }.context(NO_DRIVER)?;
        if offered.iter().any(|own| own.extension_name_as_c_str() == Ok(khr::portability_enumeration::NAME)) {
            extensions.push(khr::portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        let validate = validation::is_wanted();
        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        if validate {
            // SAFETY: a query with no arguments.
            let installed = unsafe { entry.enumerate_instance_layer_properties() }?;
            ensure!(
                installed.iter().any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER)),
                "ROOMWALK_VALIDATE is set, but the Vulkan validation layer is not installed"
            );
            extensions.extend([ext::debug_utils::NAME.as_ptr(), ext::validation_features::NAME.as_ptr()]);
            info = info.enabled_layer_names(&layers).push_next(&mut features);
        }
        let info = info.enabled_extension_names(&extensions);

        let raw = match &runtime {
            // SAFETY: the runtime returns a live instance made through this entry.
            Some(runtime) => unsafe {
                ash::Instance::load(entry.static_fn(), runtime.create_instance(&entry, &info)?)
            },
            // SAFETY: everything that `info` points to outlives the call.
            None => unsafe { entry.create_instance(&info, None) }.context(NO_DRIVER)?,
        };
        let mut instance = Self { raw, runtime, messenger: None, entry };
        if validate {
            let info = validation::messenger_info();
            // SAFETY: the extension was enabled above, and the callback is a plain function.
            instance.messenger =
                Some(unsafe { instance.debug_utils().create_debug_utils_messenger(&info, None) }?);
        }
        Ok(Rc::new(instance))
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: devices and surfaces each hold an `Rc` of the instance, so none is left.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}
