//! How the picture is drawn, whatever the scene and its light.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::shader_constants::LUMINANCE_WEIGHTS;

pub const EXPOSURE_RANGE: RangeInclusive<f32> = -6.0..=6.0;
pub const WHITE_BALANCE_RANGE: RangeInclusive<f32> = 2500.0..=10_000.0;
/// The colour temperature of an sRGB screen's white, in kelvins.
pub const NEUTRAL_WHITE: f32 = 6500.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Appearance {
    pub look: Look,
    /// The exposure, in stops, on top of what the eye adapts to.
    pub exposure: f32,
    /// The colour temperature that is shown as white, in kelvins. With `None`, the eye adapts to the light that there
    /// is.
    pub white_balance: Option<f32>,
    /// Whether a material that an IFC file names is drawn with our pattern for it, and with our plaster, grass and colours.
    #[serde(rename = "surfaces")]
    pub has_patterns: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Look {
    /// The model's own materials
    Real,
    /// A white model
    White,
    /// A white model, with lines along its edges
    Lines,
}

impl Default for Appearance {
    fn default() -> Self {
        Self { look: Look::Real, exposure: 0.0, white_balance: None, has_patterns: true }
    }
}

impl Appearance {
    pub fn is_in_range(&self) -> bool {
        EXPOSURE_RANGE.contains(&self.exposure)
            && self.white_balance.is_none_or(|kelvins| WHITE_BALANCE_RANGE.contains(&kelvins))
    }

    /// Gives the exposure and white balance, as a gain for each channel.
    pub fn grade(&self) -> Vec3 {
        let gains = black_body(NEUTRAL_WHITE) / black_body(self.white_balance.unwrap_or(NEUTRAL_WHITE));
        gains * self.exposure.exp2() * Vec3::from(LUMINANCE_WEIGHTS).dot(gains.recip())
    }
}

/// The linear colour, of luminance 1, of a light with this temperature in kelvins.
pub fn colour_of_light(kelvins: f32) -> Vec3 {
    let colour = black_body(kelvins) / black_body(NEUTRAL_WHITE);
    colour / colour.dot(LUMINANCE_WEIGHTS.into())
}

/// Planck's law at a red, a green and a blue wavelength, less the factors that do not depend on the temperature.
fn black_body(kelvins: f32) -> Vec3 {
    const MICROMETRES: Vec3 = Vec3::new(0.61, 0.55, 0.46);
    const SECOND_RADIATION_CONSTANT: f32 = 14_388.0;
    ((SECOND_RADIATION_CONSTANT / (MICROMETRES * kelvins)).exp() - 1.0).recip()
}
