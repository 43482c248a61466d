//! The OpenXR loader, instance and headset, before there is a session.

use std::ffi::{CStr, c_void};
use std::mem::transmute;
use std::ptr;

use anyhow::{Context, Result, anyhow, ensure};
use ash::vk::{self, Handle as _};
use openxr::{self as xr, sys};

use crate::gpu::{self, validation};

const VALIDATION_LAYER: &str = "XR_APILAYER_LUNARG_core_validation";
const NO_LOADER: &str = "the OpenXR loader is not installed. On Debian and Ubuntu: `sudo apt install libopenxr-loader1`; \
    on Windows, put openxr_loader.dll beside the program, or build with `--features bundled-loader`";
const NO_RUNTIME: &str =
    "no OpenXR runtime is running. Start SteamVR, Quest Link or Monado, and make it the active runtime";
const NO_HEADSET: &str = "the OpenXR runtime finds no headset. Connect it and switch it on";

/// A connection to the OpenXR runtime, which has found a headset.
pub struct Runtime {
    pub(super) instance: xr::Instance,
    pub(super) system: xr::SystemId,
    messenger: Option<sys::DebugUtilsMessengerEXT>,
}

impl Runtime {
    pub fn connect() -> Result<Self> {
        #[cfg(feature = "bundled-loader")]
        let entry = xr::Entry::linked(&());
        #[cfg(not(feature = "bundled-loader"))]
        // SAFETY: loads the system's OpenXR loader, which the entry and every instance keep loaded.
        let entry = unsafe { xr::Entry::load(&()) };
        let entry = entry.map_err(|_| anyhow!(NO_LOADER))?;
        let offered = entry.enumerate_extensions().map_err(|_| anyhow!(NO_RUNTIME))?;
        ensure!(
            offered.khr_vulkan_enable2,
            "the OpenXR runtime cannot take Vulkan pictures (XR_KHR_vulkan_enable2)"
        );
        let validate = validation::is_wanted();
        let mut extensions = xr::ExtensionSet::default();
        extensions.khr_vulkan_enable2 = true;
        extensions.khr_visibility_mask = offered.khr_visibility_mask;
        extensions.khr_composition_layer_depth = offered.khr_composition_layer_depth;
        extensions.ext_local_floor = offered.ext_local_floor;
        extensions.ext_hand_tracking = offered.ext_hand_tracking;
        extensions.ext_debug_utils = validate;
        let application = xr::ApplicationInfo {
            application_name: "roomwalk",
            engine_name: "roomwalk",
            // Several runtimes refuse a newer version.
            api_version: xr::Version::new(1, 0, 0),
            ..Default::default()
        };
        let layers = if validate { &[VALIDATION_LAYER][..] } else { &[] };
        // What a runtime returns when its service is not running differs from one to the next.
        let instance = entry.create_instance(&application, &extensions, layers, &());
        let instance = instance.map_err(|_| anyhow!(NO_RUNTIME))?;
        let system = instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY).context(NO_HEADSET)?;
        // Asking is required before a session. Runtimes understate their newest version, so only the oldest counts.
        let oldest = instance.graphics_requirements::<xr::Vulkan>(system)?.min_api_version_supported;
        ensure!(oldest <= xr::Version::new(1, 3, 0), "the OpenXR runtime needs Vulkan {oldest}");
        Ok(Self { messenger: listen_to_validation(&instance)?, instance, system })
    }

    /// The runtime's name and the headset's.
    pub fn describe(&self) -> Result<String> {
        let (runtime, headset) = (self.instance.properties()?, self.instance.system_properties(self.system)?);
        Ok(format!("{} {}, with {}", runtime.runtime_name, runtime.runtime_version, headset.system_name))
    }
}

impl gpu::XrRuntime for Runtime {
    fn create_instance(&self, entry: &ash::Entry, info: &vk::InstanceCreateInfo) -> Result<vk::Instance> {
        // SAFETY: `info` is a valid create info, and outlives the call.
        let made = unsafe {
            self.instance.create_vulkan_instance(self.system, loader(entry), ptr::from_ref(info).cast())
        };
        Ok(vk::Instance::from_raw(made?.map_err(vk::Result::from_raw)? as u64))
    }

    fn physical_device(&self, instance: vk::Instance) -> Result<vk::PhysicalDevice> {
        // SAFETY: the instance is the one that `create_instance` made.
        let chosen = unsafe { self.instance.vulkan_graphics_device(self.system, instance.as_raw() as _) };
        Ok(vk::PhysicalDevice::from_raw(
            chosen.context("the OpenXR runtime finds no GPU for the headset")? as u64
        ))
    }

    fn create_device(
        &self,
        entry: &ash::Entry,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo,
    ) -> Result<vk::Device> {
        let (physical, info) = (physical.as_raw() as _, ptr::from_ref(info).cast());
        // SAFETY: the physical device is the runtime's own choice, and `info` outlives the call.
        let made = unsafe { self.instance.create_vulkan_device(self.system, loader(entry), physical, info) };
        Ok(vk::Device::from_raw(made?.map_err(vk::Result::from_raw)? as u64))
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        if let Some((messenger, api)) = self.messenger.zip(self.instance.exts().ext_debug_utils) {
            // SAFETY: it was made on this instance, and is destroyed once.
            unsafe { (api.destroy_debug_utils_messenger)(messenger) };
        }
    }
}

/// How the runtime finds Vulkan's functions.
fn loader(entry: &ash::Entry) -> sys::platform::VkGetInstanceProcAddr {
    // SAFETY: the two crates each declare `vkGetInstanceProcAddr`, with the same ABI.
    unsafe { transmute::<vk::PFN_vkGetInstanceProcAddr, _>(entry.static_fn().get_instance_proc_addr) }
}

fn listen_to_validation(instance: &xr::Instance) -> Result<Option<sys::DebugUtilsMessengerEXT>> {
    use sys::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
    unsafe extern "system" fn on_message(
        _: Severity,
        _: Type,
        data: *const sys::DebugUtilsMessengerCallbackDataEXT,
        _: *mut c_void,
    ) -> sys::Bool32 {
        // SAFETY: the layer keeps the data and its strings valid for the length of this call.
        validation::report("OpenXR", &unsafe { CStr::from_ptr((*data).message) }.to_string_lossy());
        sys::FALSE
    }

    let Some(api) = instance.exts().ext_debug_utils else { return Ok(None) };
    let info = sys::DebugUtilsMessengerCreateInfoEXT {
        ty: sys::DebugUtilsMessengerCreateInfoEXT::TYPE,
        next: ptr::null(),
        message_severities: Severity::WARNING | Severity::ERROR,
        message_types: Type::VALIDATION | Type::CONFORMANCE,
        user_callback: Some(on_message),
        user_data: ptr::null_mut(),
    };
    let mut messenger = Default::default();
    // SAFETY: the extension is enabled, and the callback is a plain function.
    let result = unsafe { (api.create_debug_utils_messenger)(instance.as_raw(), &info, &mut messenger) };
    ensure!(result == sys::Result::SUCCESS, "cannot listen to OpenXR validation: {result}");
    Ok(Some(messenger))
}
