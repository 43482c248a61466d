//! Which button is which on each make of controller.

/// An OpenXR interaction profile. Its inputs are paths under `/user/hand/left/input/` and `/user/hand/right/input/`.
pub struct InteractionProfile {
    pub path: &'static str,
    pub trigger: &'static str,
    pub grip: Option<&'static str>,
    /// The input that is used in place of `grip`, where that senses a hand that only rests on it.
    pub grip_force: Option<&'static str>,
    pub stick: Option<&'static str>,
    /// A trackpad counts as a stick only while this is pressed.
    pub pad_press: Option<&'static str>,
    /// The left hand's buttons that open the menu.
    pub menu: &'static [&'static str],
    /// The right hand's button that switches between first and third person.
    pub view: &'static str,
    /// The left hand's button that makes a thing movable or fixed.
    pub mark: Option<&'static str>,
    /// The right hand's button that steps through an obstacle.
    pub step_through: Option<&'static str>,
}

pub const PROFILES: [InteractionProfile; 5] = [
    InteractionProfile {
        path: "/interaction_profiles/oculus/touch_controller",
        trigger: "trigger/value",
        grip: Some("squeeze/value"),
        grip_force: None,
        stick: Some("thumbstick"),
        pad_press: None,
        menu: &["menu/click", "y/click"],
        view: "b/click",
        mark: Some("x/click"),
        step_through: Some("a/click"),
    },
    InteractionProfile {
        path: "/interaction_profiles/valve/index_controller",
        trigger: "trigger/value",
        grip: None,
        grip_force: Some("squeeze/force"),
        stick: Some("thumbstick"),
        pad_press: None,
        menu: &["b/click"],
        view: "b/click",
        mark: Some("a/click"),
        step_through: Some("a/click"),
    },
    InteractionProfile {
        path: "/interaction_profiles/htc/vive_controller",
        trigger: "trigger/value",
        grip: Some("squeeze/click"),
        grip_force: None,
        stick: Some("trackpad"),
        pad_press: Some("trackpad/click"),
        menu: &["menu/click"],
        view: "menu/click",
        mark: None,
        step_through: None,
    },
    InteractionProfile {
        path: "/interaction_profiles/microsoft/motion_controller",
        trigger: "trigger/value",
        grip: Some("squeeze/click"),
        grip_force: None,
        stick: Some("thumbstick"),
        pad_press: None,
        menu: &["menu/click"],
        view: "menu/click",
        mark: Some("trackpad/click"),
        step_through: Some("trackpad/click"),
    },
    InteractionProfile {
        path: "/interaction_profiles/khr/simple_controller",
        trigger: "select/click",
        grip: None,
        grip_force: None,
        stick: None,
        pad_press: None,
        menu: &["menu/click"],
        view: "menu/click",
        mark: None,
        step_through: None,
    },
];
