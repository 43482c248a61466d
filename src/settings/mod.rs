//! What the user prefers, whatever the scene. `docs/controls.md` lists it.

mod keys;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::keys::{Control, Keymap};
use crate::length::UnitSystem;
use crate::sim::input::{Preferences, Turning};
use crate::store::{self, Stored};

const MOUSE_SPEEDS: [f64; 2] = [0.2, 4.0];
const FIELDS_OF_VIEW: [f64; 2] = [35.0, 100.0];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub mouse_speed: f64,
    pub invert_mouse: bool,
    /// Vertical, in degrees.
    pub field_of_view: f64,
    pub turning: Turning,
    pub vignette: bool,
    pub seated: bool,
    pub main_hand: Side,
    pub units: UnitSystem,
    pub quality: Quality,
    pub floor_plan: bool,
    pub keys: Keymap,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// No MSAA.
    Fast,
    /// MSAA on a GPU, and the picture gives way before the frame rate does.
    Auto,
    /// MSAA and full size, whatever they cost.
    Best,
}

/// One press in the menu.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    MouseSpeed(i8),
    InvertMouse,
    FieldOfView(i8),
    Turning(Turning),
    Vignette,
    Seated,
    MainHand(Side),
    Units(UnitSystem),
    Quality(Quality),
    FloorPlan,
    UsualKeys,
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
            main_hand: Side::Right,
            units: UnitSystem::Metric,
            quality: Quality::Auto,
            floor_plan: false,
            keys: Keymap::default(),
        }
    }
}

impl Settings {
    pub fn path() -> PathBuf {
        store::folder(dirs::config_dir).join("settings.json")
    }

    pub fn change(&mut self, change: Change) {
        let stepped = |value: f64, by: f64, [least, most]: [f64; 2]| {
            (((value + by) * 10.0).round() / 10.0).clamp(least, most)
        };
        match change {
            Change::MouseSpeed(steps) => {
                self.mouse_speed = stepped(self.mouse_speed, 0.2 * f64::from(steps), MOUSE_SPEEDS)
            }
            Change::InvertMouse => self.invert_mouse ^= true,
            Change::FieldOfView(steps) => {
                self.field_of_view = stepped(self.field_of_view, 5.0 * f64::from(steps), FIELDS_OF_VIEW)
            }
            Change::Turning(turning) => self.turning = turning,
            Change::Vignette => self.vignette ^= true,
            Change::Seated => self.seated ^= true,
            Change::MainHand(side) => self.main_hand = side,
            Change::Units(units) => self.units = units,
            Change::Quality(quality) => self.quality = quality,
            Change::FloorPlan => self.floor_plan ^= true,
            Change::UsualKeys => self.keys = Keymap::default(),
        }
    }

    pub fn preferences(&self) -> Preferences {
        let fov_y = (self.field_of_view as f32).to_radians();
        Preferences { fov_y, turning: self.turning, has_vignette: self.vignette, is_seated: self.seated }
    }
}

impl Stored for Settings {
    const KEY: &str = "roomwalk_settings";
    const VERSION: u64 = 1;
    const WHAT: &str = "settings";

    fn check(&mut self) -> Result<()> {
        for (name, value, [least, most]) in [
            ("mouse_speed", self.mouse_speed, MOUSE_SPEEDS),
            ("field_of_view", self.field_of_view, FIELDS_OF_VIEW),
        ] {
            ensure!((least..=most).contains(&value), "{name} is {value}, and must be {least} to {most}");
        }
        Ok(())
    }

    fn take_changes(&mut self, before: &Self, now: &Self) {
        let [mut merged, before, now] = [&*self, before, now].map(|settings| serde_json::json!(settings));
        for (key, value) in
            now.as_object().into_iter().flatten().filter(|(key, value)| before[key] != **value)
        {
            merged[key] = Value::clone(value);
        }
        *self = serde_json::from_value(merged).unwrap_or(self.clone());
    }
}
