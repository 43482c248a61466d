//! Asks the system what each key types. winit tells that only of a key that is pressed.

use winit::platform::scancode::PhysicalKeyExtScancode;

use crate::settings::KeyboardLayout;

/// Keys that the system says nothing of are taken to be a US keyboard's, until they are pressed.
pub fn keyboard_layout() -> KeyboardLayout {
    let (mut layout, typed_by) = (KeyboardLayout::default(), scancode_reader());
    for key in KeyboardLayout::keys() {
        if let Some(typed) = key.to_scancode().and_then(&typed_by) {
            layout.learn(key, typed);
        }
    }
    layout
}

/// Under Wayland, XWayland has the same layout.
#[cfg(target_os = "linux")]
fn scancode_reader() -> impl Fn(u32) -> Option<char> {
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::ConnectionExt;
    use xkeysym::Keysym;

    /// X11's keycodes are the kernel's, plus this.
    const KEYCODE_OFFSET: u32 = 8;
    let ask = || {
        let (server, _) = x11rb::connect(None).ok()?;
        let (first, last) = (server.setup().min_keycode, server.setup().max_keycode);
        let mapping = server.get_keyboard_mapping(first, last - first + 1).ok()?.reply().ok()?;
        Some((first, mapping))
    };
    let answer = ask();
    move |scancode| {
        let (first, mapping) = answer.as_ref()?;
        let row = (scancode + KEYCODE_OFFSET).checked_sub((*first).into())?;
        match Keysym::new(*mapping.keysyms.get(row as usize * usize::from(mapping.keysyms_per_keycode))?) {
            Keysym::dead_circumflex => Some('^'),
            Keysym::dead_acute => Some('´'),
            Keysym::dead_grave => Some('`'),
            Keysym::dead_diaeresis => Some('¨'),
            Keysym::dead_tilde => Some('~'),
            keysym => keysym.key_char(),
        }
    }
}

#[cfg(windows)]
fn scancode_reader() -> impl Fn(u32) -> Option<char> {
    use winsafe::MapVirtualKey;
    use winsafe::co::MAPVK;

    // The high bits mark a dead key.
    |scancode| {
        char::from_u32(MapVirtualKey(MapVirtualKey(scancode, MAPVK::VSC_TO_VK), MAPVK::VK_TO_CHAR) & 0xffff)
    }
}

#[cfg(not(any(target_os = "linux", windows)))]
fn scancode_reader() -> impl Fn(u32) -> Option<char> {
    |_| None
}
