//! Textures as functions of position, and their encoding as images.

use anyhow::Result;
use glam::{Vec2, Vec3, vec2, vec3};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;

/// A procedural texture. Each function takes a point of the unit square, with V running down the image.
pub struct Texture {
    pub name: &'static str,
    pub pixels: u32,
    /// The side of one repeat.
    pub metres: f32,
    colour: fn(Vec2) -> Vec3,
    height: Option<fn(Vec2) -> f32>,
    mask: Option<fn(Vec2) -> f32>,
}

/// An encoded PNG or JPEG.
pub struct EncodedImage {
    pub mime_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Texture {
    /// `colour` gives sRGB values in 0..1.
    pub const fn new(name: &'static str, pixels: u32, metres: f32, colour: fn(Vec2) -> Vec3) -> Self {
        Self { name, pixels, metres, colour, height: None, mask: None }
    }

    /// Adds a normal map, made from a height in metres.
    pub const fn relief(self, height: fn(Vec2) -> f32) -> Self {
        Self { height: Some(height), ..self }
    }

    /// Adds an alpha channel.
    pub const fn masked(self, mask: fn(Vec2) -> f32) -> Self {
        Self { mask: Some(mask), ..self }
    }

    pub fn colour_image(&self) -> Result<EncodedImage> {
        let Some(mask) = self.mask else { return self.jpeg(self.colour) };
        let samples = self.sample(|uv| (self.colour)(uv).extend(mask(uv)).to_array());
        let mut bytes = Vec::new();
        let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, FilterType::Adaptive);
        encoder.write_image(&samples, self.pixels, self.pixels, ExtendedColorType::Rgba8)?;
        Ok(EncodedImage { mime_type: "image/png", bytes })
    }

    pub fn normal_image(&self) -> Result<Option<EncodedImage>> {
        let step = 1.0 / self.pixels as f32;
        let image = self.height.map(|height| {
            self.jpeg(|uv| {
                let rise = |along: Vec2| height((uv + along).fract_gl()) - height((uv - along).fract_gl());
                let run = 2.0 * step * self.metres;
                // Green points up the image, against V.
                vec3(-rise(Vec2::X * step), rise(Vec2::Y * step), run).normalize() * 0.5 + 0.5
            })
        });
        image.transpose()
    }

    fn jpeg(&self, value: impl Fn(Vec2) -> Vec3 + Sync) -> Result<EncodedImage> {
        let samples = self.sample(|uv| value(uv).to_array());
        let mut bytes = Vec::new();
        let encoder = JpegEncoder::new_with_quality(&mut bytes, 85);
        encoder.write_image(&samples, self.pixels, self.pixels, ExtendedColorType::Rgb8)?;
        Ok(EncodedImage { mime_type: "image/jpeg", bytes })
    }

    fn sample<const CHANNELS: usize>(&self, value: impl Fn(Vec2) -> [f32; CHANNELS] + Sync) -> Vec<u8> {
        let side = self.pixels;
        let pixel = |index: u32| {
            let uv = (vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32;
            value(uv).map(|channel| (channel * 255.0).round() as u8)
        };
        (0..side * side).into_par_iter().flat_map_iter(pixel).collect()
    }
}

/// An sRGB colour with channels in 0..1.
pub fn rgb(colour: u32) -> Vec3 {
    Vec3::from_array([16, 8, 0].map(|shift| ((colour >> shift) & 0xff) as f32 / 255.0))
}

/// Eases from 0 at `from` to 1 at `to`, which may be the smaller.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
