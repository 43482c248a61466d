//! `ROOMWALK_VALIDATE=1` turns on the Vulkan and OpenXR validation layers, and fails the run if
//! either has anything to say.

use std::ffi::c_void;
use std::sync::atomic::{AtomicUsize, Ordering};

use ash::vk;

static MESSAGES: AtomicUsize = AtomicUsize::new(0);

pub fn is_wanted() -> bool {
    std::env::var_os("ROOMWALK_VALIDATE").is_some_and(|value| !value.is_empty() && value != "0")
}

pub fn report(api: &str, message: &str) {
    MESSAGES.fetch_add(1, Ordering::Relaxed);
    crate::log::say(format_args!("{api} validation: {message}"));
}

pub fn message_count() -> usize {
    MESSAGES.load(Ordering::Relaxed)
}

pub(super) fn messenger_info() -> vk::DebugUtilsMessengerCreateInfoEXT<'static> {
    use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
    vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Type::VALIDATION | Type::PERFORMANCE)
        .pfn_user_callback(Some(on_message))
}

unsafe extern "system" fn on_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    _: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer keeps the data and its strings valid for the length of this call.
    let message = unsafe { (*data).message_as_c_str() };
    report("Vulkan", &message.unwrap_or_default().to_string_lossy());
    vk::FALSE
}
