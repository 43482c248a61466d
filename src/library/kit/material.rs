//! Materials, declared as constants.

use glam::Vec3;

use super::texture::{Texture, rgb};

/// How a material lets what is behind it show.
#[derive(Clone, Copy, PartialEq)]
pub enum Opacity {
    Solid,
    /// Cut out by the texture's alpha.
    CutOut,
    /// A single sheet, seen from both sides, with this alpha.
    Clear(f32),
}

/// A metallic-roughness material. Those with one name are one material in the file, whatever their vertex colour.
#[derive(Clone, Copy)]
pub struct Material {
    pub name: &'static str,
    pub colour: u32,
    pub roughness: f32,
    pub metallic: f32,
    /// The emissive colour.
    pub glow: Option<u32>,
    pub opacity: Opacity,
    pub texture: Option<&'static Texture>,
    pub vertex_colour: Option<u32>,
}

impl Material {
    pub const fn new(name: &'static str, colour: u32, roughness: f32) -> Self {
        let opacity = Opacity::Solid;
        Self {
            name,
            colour,
            roughness,
            metallic: 0.0,
            glow: None,
            opacity,
            texture: None,
            vertex_colour: None,
        }
    }

    pub const fn metal(self) -> Self {
        Self { metallic: 1.0, ..self }
    }

    pub const fn glowing(self, colour: u32) -> Self {
        Self { glow: Some(colour), ..self }
    }

    pub const fn opacity(self, opacity: Opacity) -> Self {
        Self { opacity, ..self }
    }

    /// The material's colour tints the texture.
    pub const fn textured(self, texture: &'static Texture) -> Self {
        Self { texture: Some(texture), ..self }
    }

    /// Tints through vertex colours, so that a shelf of books is one material and one draw.
    pub const fn with_vertex_colour(self, colour: u32) -> Self {
        Self { vertex_colour: Some(colour), ..self }
    }
}

/// An sRGB colour as linear light, which is how glTF holds factors and vertex colours.
pub fn linear(colour: u32) -> Vec3 {
    rgb(colour)
        .map(|value| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) })
}
