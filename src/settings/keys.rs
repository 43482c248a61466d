//! Controls, which are the things that a key can do, and the keys that the user has chosen for them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use winit::keyboard::KeyCode;

/// A control's name in the settings' file and in lines of help, such as `undo`.
pub type ControlId = &'static str;

/// What the keyboard needs to know of one row of the table of actions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Control {
    pub id: ControlId,
    /// The keys are given by their places on a US keyboard. There is at least one.
    pub default_keys: &'static [KeyCode],
    /// The control lasts for as long as its key is down.
    pub is_held: bool,
}

/// The keys that the user has chosen, by their place on the keyboard, for the controls with these ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Keymap(pub BTreeMap<String, KeyCode>);
