//! Which button is which on each make of controller.

/// Paths under `/user/hand/left/input/` and `/user/hand/right/input/`.
pub struct Profile {
    pub path: &'static str,
    pub trigger: &'static str,
    pub grip: Option<&'static str>,
    pub stick: Option<&'static str>,
    /// A trackpad counts as a stick only while this is pressed.
    pub pad_press: Option<&'static str>,
    /// On the left hand.
    pub menu: &'static [&'static str],
    /// On the right hand.
    pub view: &'static str,
    /// On the left hand it marks a thing, and on the right it steps through one.
    pub lower: Option<[&'static str; 2]>,
}

pub const PROFILES: [Profile; 5] = [
    Profile {
        path: "/interaction_profiles/oculus/touch_controller",
        trigger: "trigger/value",
        grip: Some("squeeze/value"),
        stick: Some("thumbstick"),
        pad_press: None,
        menu: &["menu/click", "y/click"],
        view: "b/click",
        lower: Some(["x/click", "a/click"]),
    },
    Profile {
        path: "/interaction_profiles/valve/index_controller",
        trigger: "trigger/value",
        grip: Some("squeeze/value"),
        stick: Some("thumbstick"),
        pad_press: None,
        menu: &["b/click"],
        view: "b/click",
        lower: Some(["a/click"; 2]),
    },
    Profile {
        path: "/interaction_profiles/htc/vive_controller",
        trigger: "trigger/value",
        grip: Some("squeeze/click"),
        stick: Some("trackpad"),
        pad_press: Some("trackpad/click"),
        menu: &["menu/click"],
        view: "menu/click",
        lower: None,
    },
    Profile {
        path: "/interaction_profiles/microsoft/motion_controller",
        trigger: "trigger/value",
        grip: Some("squeeze/click"),
        stick: Some("thumbstick"),
        pad_press: None,
        menu: &["menu/click"],
        view: "menu/click",
        lower: Some(["trackpad/click"; 2]),
    },
    Profile {
        path: "/interaction_profiles/khr/simple_controller",
        trigger: "select/click",
        grip: None,
        stick: None,
        pad_press: None,
        menu: &["menu/click"],
        view: "menu/click",
        lower: None,
    },
];
