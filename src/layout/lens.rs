//! How a photo is framed.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lens {
    pub shape: PhotoShape,
    /// The longer side, in pixels.
    pub pixels: u32,
    /// The focal length in millimetres, where the longer side is 36 mm.
    pub focal_length: f32,
    /// Verticals stay vertical.
    pub upright: bool,
    /// With `None`, everything is sharp.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub f_number: Option<f32>,
    /// The distance that is sharp, in metres. With `None`, it is that of what is in the middle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PhotoShape {
    Wide,
    Landscape,
    Square,
    Portrait,
    Panorama,
}

impl Default for Lens {
    fn default() -> Self {
        Self {
            shape: PhotoShape::Landscape,
            pixels: 1920,
            focal_length: 20.0,
            upright: true,
            f_number: None,
            focus: None,
        }
    }
}

impl Lens {
    pub const FOCAL_LENGTHS: RangeInclusive<f32> = 12.0..=200.0;
    pub const DISTANCES: RangeInclusive<f32> = 0.2..=1000.0;
    const FRAME_MILLIMETRES: f32 = 36.0;

    pub fn size(&self) -> [u32; 2] {
        let [width, height] = match self.shape {
            PhotoShape::Wide => [16, 9],
            PhotoShape::Landscape => [3, 2],
            PhotoShape::Square => [1, 1],
            PhotoShape::Portrait => [2, 3],
            PhotoShape::Panorama => [2, 1],
        };
        [width, height].map(|side| self.pixels * side / width.max(height))
    }

    /// The vertical field of view, in radians.
    pub fn fov_y(&self) -> f32 {
        2.0 * (Self::FRAME_MILLIMETRES * self.size()[1] as f32 / self.pixels as f32 / 2.0 / self.focal_length)
            .atan()
    }

    /// The radius of the opening, in metres.
    pub fn aperture(&self) -> f32 {
        self.f_number.map_or(0.0, |own| self.focal_length / own / 2000.0)
    }

    pub(super) fn check(&self) -> Result<()> {
        ensure!((16..=8192).contains(&self.pixels), "a photo is from 16 to 8,192 pixels wide");
        ensure!(Self::FOCAL_LENGTHS.contains(&self.focal_length), "a lens is from 12 to 200 mm");
        ensure!(self.f_number.is_none_or(|own| (0.5..=32.0).contains(&own)), "an f-number is from 0.5 to 32");
        ensure!(
            self.focus.is_none_or(|own| Self::DISTANCES.contains(&own)),
            "a focus is from 0.2 to 1,000 m"
        );
        Ok(())
    }
}
