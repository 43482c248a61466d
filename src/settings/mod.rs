//! What the user prefers, whatever the scene. `docs/programmers/formats.md` lists it.

mod bindings;
mod file;
mod keyboard_layout;
mod keys;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::bindings::Bindings;
pub use self::file::SettingsFile;
pub use self::keyboard_layout::KeyboardLayout;
pub use self::keys::{Control, ControlId, Keymap};
use crate::length::UnitSystem;
use crate::sim::input::{Preferences, Turning};
use crate::store::{self, Stored};

const MOST_RECENT_FILES: usize = 6;
pub const MOUSE_SPEED_RANGE: RangeInclusive<f64> = 0.2..=4.0;
pub const FIELD_OF_VIEW_RANGE: RangeInclusive<f64> = 35.0..=100.0;

/// The contents of the settings file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub mouse_speed: f64,
    pub invert_mouse: bool,
    /// The window's vertical angle, in degrees.
    pub field_of_view: f64,
    pub turning: Turning,
    pub vignette: bool,
    pub seated: bool,
    pub main_hand: MainHand,
    pub units: UnitSystem,
    pub quality: Quality,
    pub floor_plan: bool,
    pub keys: Keymap,
    /// What the user is called in notes and meetings. With `None`, as their system calls them.
    pub name: Option<String>,
    /// The URL of a relay, for meetings that the user hosts.
    pub relay: Option<String>,
    /// The folder of models that join the furniture library.
    pub furniture_folder: Option<String>,
    /// The models that were opened, the latest first.
    pub recent_files: Vec<String>,
}

/// The hand that points and teleports.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MainHand {
    Left,
    Right,
}

/// The trade between the picture and the frame rate.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// No MSAA.
    Fast,
    /// MSAA unless the driver is a software one, and the resolution drops before the frame rate does.
    Auto,
    /// MSAA and full size, whatever they cost.
    Best,
}

/// A key of the settings' file, and its new value.
#[derive(Clone)]
pub struct ChangedSetting {
    key: String,
    value: Value,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mouse_speed: 1.0,
            invert_mouse: false,
            field_of_view: 60.0,
            turning: Turning::Snap30,
            vignette: true,
            seated: false,
            main_hand: MainHand::Right,
            units: UnitSystem::Metric,
            quality: Quality::Auto,
            floor_plan: false,
            keys: Keymap::default(),
            name: None,
            relay: None,
            furniture_folder: None,
            recent_files: Vec::new(),
        }
    }
}

/// The name of the user's account on this computer.
pub fn account_name() -> Option<String> {
    ["USER", "USERNAME"].into_iter().find_map(|key| std::env::var(key).ok())
}

impl Settings {
    pub fn path() -> PathBuf {
        store::folder(dirs::config_dir).join("settings.json")
    }

    pub fn name(&self) -> String {
        self.name.clone().or_else(account_name).unwrap_or("Visitor".into())
    }

    pub fn furniture_folder(&self) -> PathBuf {
        self.furniture_folder
            .as_ref()
            .map_or_else(|| store::folder(dirs::document_dir).join("Furniture"), PathBuf::from)
    }

    pub fn note_opened(&mut self, model: &Path) {
        let file = std::path::absolute(model).unwrap_or(model.to_owned()).to_string_lossy().into_owned();
        self.recent_files.retain(|other| *other != file);
        self.recent_files.insert(0, file);
        self.recent_files.truncate(MOST_RECENT_FILES);
    }

    pub fn changes_since(&self, before: &Self) -> Vec<ChangedSetting> {
        let (now, before) = (serde_json::json!(self), serde_json::json!(before));
        let changed = now.as_object().into_iter().flatten().filter(|(key, value)| before[key] != **value);
        changed.map(|(key, value)| ChangedSetting { key: key.clone(), value: value.clone() }).collect()
    }

    pub fn preferences(&self) -> Preferences {
        let fov_y = (self.field_of_view as f32).to_radians();
        Preferences {
            fov_y,
            turning: self.turning,
            has_vignette: self.vignette,
            is_seated: self.seated,
            is_left_handed: self.main_hand == MainHand::Left,
        }
    }
}

impl Stored for Settings {
    const KEY: &str = "roomwalk_settings";
    const VERSION: u64 = 2;
    const WHAT: &str = "settings";
    type Change = ChangedSetting;

    fn validate(&mut self) -> Result<()> {
        for (name, value, range) in [
            ("mouse_speed", self.mouse_speed, MOUSE_SPEED_RANGE),
            ("field_of_view", self.field_of_view, FIELD_OF_VIEW_RANGE),
        ] {
            ensure!(
                range.contains(&value),
                "{name} is {value}, and must be {} to {}",
                range.start(),
                range.end()
            );
        }
        Ok(())
    }

    fn replay(&self, changes: &[ChangedSetting], _: &Self) -> Result<Self> {
        let mut json = serde_json::json!(self);
        changes.iter().for_each(|change| json[&change.key] = change.value.clone());
        Ok(serde_json::from_value(json)?)
    }

    fn all_changes(&self) -> Vec<ChangedSetting> {
        self.changes_since(&Self::default())
    }

    /// Once a window has read the settings, they are its own.
    fn news_in(&self, saved: &Self, is_first_read: bool) -> Vec<ChangedSetting> {
        if is_first_read { saved.changes_since(self) } else { Vec::new() }
    }
}
