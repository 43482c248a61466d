//! Standard output and error on Windows, where the program has no console of its own, so that a double click opens none.

use std::os::windows::io::AsRawHandle;

use winsafe::co::MB;
use winsafe::prelude::Handle;
use winsafe::{AttachConsole, HWND, PidParent};

fn has_standard_error() -> bool {
    !std::io::stderr().as_raw_handle().is_null()
}

/// Writes to the console that started the program, if one did, and the output goes nowhere else.
pub fn attach() {
    if !has_standard_error() {
        AttachConsole(PidParent::Parent).ok();
    }
}

/// Shows a failure in a message box, if nobody can read standard error.
pub fn show_if_unread(message: &str) {
    if !has_standard_error() {
        HWND::NULL.MessageBox(message, "roomwalk", MB::OK | MB::ICONERROR).ok();
    }
}
