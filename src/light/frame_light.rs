//! The light of one frame, and the exposure that it is shown at.

use std::sync::Arc;

use glam::Vec3;

use super::colour::luminance;
use super::exposure;
use super::sky::Daylight;
use super::solution::LightSolution;

/// Until there is a solution to meter, the eye is adapted to this multiple of open shade.
const UNSOLVED_LEVEL: f32 = 1.25;
/// The sky's displayed luminance rises at this multiple of the scene's exposure, and levels off at the limit.
const SKY_GAIN: f32 = 3.0;
const SKY_LIMIT: f32 = 1.15;
/// The share of the ground's radiance that reaches a surface in open shade.
const GROUND_BOUNCE: f32 = 0.3;

/// What one frame is lit by.
#[derive(Clone)]
pub struct FrameLight {
    pub daylight: Daylight,
    /// The solved light, or `None` until the solver has a first guess.
    pub solution: Option<Arc<LightSolution>>,
    /// How far the solution has faded in over the one before it, from 0 to 1.
    pub fade: f32,
    /// How far solved light has faded in over the flat ambient light that the scene opens with, from 0 to 1.
    pub solved: f32,
    /// The light that the eye has adapted to.
    pub level: Vec3,
}

impl FrameLight {
    pub fn unsolved(daylight: Daylight) -> Self {
        let level = Vec3::splat(luminance(daylight.in_shade()) * UNSOLVED_LEVEL);
        Self { daylight, solution: None, fade: 1.0, solved: 0.0, level }
    }

    /// An even light with no shadows, in which every room of a plan can be read.
    pub fn even() -> Self {
        Self { level: Vec3::ONE, ..Self::unsolved(Daylight::uniform()) }
    }

    /// What radiance is multiplied by before tone mapping.
    pub fn exposure(&self) -> f32 {
        exposure::exposure(luminance(self.level))
    }

    /// The white balance, as a gain for each channel.
    pub fn balance(&self) -> Vec3 {
        exposure::white_balance(self.level)
    }

    /// The sky has its own exposure, so that it keeps its colour through a window, where a camera would show white.
    pub fn sky_exposure(&self) -> f32 {
        let sky = luminance(self.daylight.in_shade());
        let exposed = SKY_GAIN * self.exposure() * sky;
        let dimming = if self.daylight.is_dusk { exposure::night_dimming(sky) } else { 1.0 };
        SKY_LIMIT * exposed / (exposed + 1.0) / sky * dimming
    }

    /// The flat ambient light on whatever has no place in the lightmap.
    pub fn stand_in(&self) -> Vec3 {
        // By day, nothing out of the sun is brighter than open shade.
        let shade = luminance(self.daylight.in_shade() + GROUND_BOUNCE * self.daylight.ground);
        self.level * if self.daylight.is_dusk { 1.0 } else { (shade / luminance(self.level)).min(1.0) }
    }
}
