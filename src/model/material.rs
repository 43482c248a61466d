//! Metallic-roughness materials and their textures.

use glam::{Affine2, DVec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::Pattern;
use super::site::GROUND_ALBEDO;
use crate::shader_constants::MAX_PROBE_ROUGHNESS;

/// A mirror is at least this metallic, and at most this rough.
const MIRROR_METALLIC: f32 = 0.9;
const MIRROR_ROUGHNESS: f32 = 0.1;

/// A surface in the metallic-roughness model. Colours are linear, and each factor multiplies its texture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Material {
    pub name: String,
    pub base_colour: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// The share of light that passes through, tinted by the base colour. If there is any, it is alpha blended.
    pub transmission: f32,
    pub alpha: AlphaMode,
    pub double_sided: bool,
    pub unlit: bool,
    /// The material's alpha is all that a CAD file can say of glass. So it reflects in full, where glTF's alpha would
    /// scale that too.
    pub is_cad_glass: bool,
    /// Indexed by [`TextureSlot`].
    pub textures: [Option<TextureBinding>; TextureSlot::ALL.len()],
    /// Ours, for a material that has a name and no texture. It changes neither the light nor an export.
    pub pattern: Option<Pattern>,
    /// Our colour for it, where the file's is only a label. Like a pattern, it is in no export or daylight figure.
    pub stand_in: Option<Vec3>,
    /// Its vertices that are [marked](super::VertexAttributes::is_plastered) are plaster, whatever its colour.
    pub has_plaster: bool,
    /// The user has put it on. It ignores vertex colours, and its texture coordinates are metres along the surface.
    pub is_finish: bool,
}

impl Material {
    /// A clear pane.
    pub fn glass() -> Self {
        Self {
            name: "Glass".into(),
            base_colour: Vec4::new(0.6, 0.75, 0.8, 0.12),
            roughness: 0.05,
            alpha: AlphaMode::Blend,
            is_cad_glass: true,
            ..Self::default()
        }
    }

    /// Silvered glass.
    pub fn mirror(name: String) -> Self {
        Self {
            name,
            base_colour: Vec4::new(0.88, 0.9, 0.89, 1.0),
            metallic: 1.0,
            roughness: 0.0,
            double_sided: true,
            ..Self::default()
        }
    }

    /// The green is all in the pattern, so that a lawn tints no ceiling.
    pub fn make_grass(&mut self) {
        (self.pattern, self.stand_in, self.roughness) = (Some(Pattern::Grass), Some(GROUND_ALBEDO), 1.0);
    }

    /// What a layout knows it by: its name, or else its colour.
    pub fn label(&self) -> String {
        match self.name.is_empty() {
            true => crate::math::hex_colour(self.base_colour.truncate()),
            false => self.name.clone(),
        }
    }

    /// Glass, leaves and a painted sky do not, since what lies behind them was worked out when the model was read.
    pub fn takes_a_finish(&self) -> bool {
        self.is_opaque() && !self.unlit && !self.is_mirror()
    }

    pub fn texture(&self, slot: TextureSlot) -> Option<&TextureBinding> {
        self.textures[slot as usize].as_ref()
    }

    pub fn is_opaque(&self) -> bool {
        self.alpha == AlphaMode::Opaque
    }

    pub fn is_alpha_tested(&self) -> bool {
        matches!(self.alpha, AlphaMode::Mask { .. })
    }

    /// Whether it may reflect its room.
    pub fn is_glossy(&self) -> bool {
        self.roughness < MAX_PROBE_ROUGHNESS || self.texture(TextureSlot::MetallicRoughness).is_some()
    }

    /// Whether a flat face of it shows a sharp image.
    pub fn is_mirror(&self) -> bool {
        self.metallic >= MIRROR_METALLIC
            && self.roughness <= MIRROR_ROUGHNESS
            && self.slots_used() == 0
            && self.is_opaque()
            && !self.unlit
    }

    /// How many slots there are up to the last that has a texture.
    pub fn slots_used(&self) -> usize {
        self.textures.iter().rposition(Option::is_some).map_or(0, |slot| slot + 1)
    }
}

impl Default for Material {
    /// Matt plaster. glTF's default is rough white metal, which no building is made of.
    fn default() -> Self {
        Self {
            name: String::new(),
            base_colour: Vec4::new(0.8, 0.8, 0.8, 1.0),
            metallic: 0.0,
            roughness: 1.0,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            transmission: 0.0,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            is_cad_glass: false,
            textures: Default::default(),
            pattern: None,
            stand_in: None,
            has_plaster: false,
            is_finish: false,
        }
    }
}

/// What the base colour's alpha does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum AlphaMode {
    Opaque,
    /// The surface has holes where alpha is below `cutoff`, as leaves and lattices do.
    Mask {
        cutoff: f32,
    },
    /// The surface is see-through, as glass is.
    Blend,
}

/// What a texture is for, from the most common use to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureSlot {
    BaseColour,
    Normal,
    MetallicRoughness,
    Emissive,
    Occlusion,
    Transmission,
}

impl TextureSlot {
    pub const ALL: [Self; 6] = [
        Self::BaseColour,
        Self::Normal,
        Self::MetallicRoughness,
        Self::Emissive,
        Self::Occlusion,
        Self::Transmission,
    ];

    pub fn is_srgb(self) -> bool {
        matches!(self, Self::BaseColour | Self::Emissive)
    }
}

/// An image, and how a material lays it on a mesh.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TextureBinding {
    /// An index into the model's images.
    pub image: usize,
    pub sampling: Sampling,
    pub second_uv_set: bool,
    /// Applied to the texture coordinates.
    pub transform: Affine2,
}

impl TextureBinding {
    /// What can be taken from coordinates near `uv` with no change to a repeating texture, so that `f32` holds them
    /// exactly. It is 0 unless they are huge, as map coordinates are.
    pub fn origin_near(uv: DVec2) -> DVec2 {
        const HUGE: f64 = 256.0;
        // A mirrored texture repeats every second unit.
        if uv.abs().max_element() > HUGE { (uv / 2.0).round() * 2.0 } else { DVec2::ZERO }
    }
}

/// A texture's sampler state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sampling {
    /// The wrapping along each axis of the texture.
    pub wrap: [Wrap; 2],
    /// Magnified texels stay square.
    pub nearest: bool,
}

/// What a texture shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}
