//! Textures as functions of position.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use image::RgbaImage;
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

    /// The alpha is opaque unless the texture is masked.
    pub fn colours(&self) -> RgbaImage {
        self.sample(|uv| (self.colour)(uv).extend(self.mask.map_or(1.0, |mask| mask(uv))))
    }

    pub fn normals(&self) -> Option<RgbaImage> {
        let (step, height) = (1.0 / self.pixels as f32, self.height?);
        Some(self.sample(|uv| {
            let rise = |along: Vec2| height((uv + along).fract_gl()) - height((uv - along).fract_gl());
            let run = 2.0 * step * self.metres;
            // Green points up the image, against V.
            (vec3(-rise(Vec2::X * step), rise(Vec2::Y * step), run).normalize() * 0.5 + 0.5).extend(1.0)
        }))
    }

    fn sample(&self, value: impl Fn(Vec2) -> Vec4 + Sync) -> RgbaImage {
        let side = self.pixels;
        let pixel = |index: u32| {
            let uv = (vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32;
            value(uv).to_array().map(|channel| (channel * 255.0).round() as u8)
        };
        let pixels: Vec<_> = (0..side * side).into_par_iter().map(pixel).collect();
        RgbaImage::from_raw(side, side, pixels.into_flattened()).expect("there is a value for each pixel")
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
