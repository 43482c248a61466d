//! Metallic-roughness materials and their textures.

use glam::{Affine2, Vec3, Vec4};

/// A surface in the metallic-roughness model. Colours are linear, and each factor multiplies its texture.
#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    pub base_colour: Vec4,
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub alpha: AlphaMode,
    pub double_sided: bool,
    pub unlit: bool,
    /// Indexed by [`TextureSlot`].
    pub textures: [Option<TextureBinding>; TextureSlot::ALL.len()],
}

impl Material {
    /// A clear pane.
    pub fn glass() -> Self {
        Self {
            name: "Glass".into(),
            base_colour: Vec4::new(0.6, 0.75, 0.8, 0.12),
            roughness: 0.05,
            alpha: AlphaMode::Blend,
            ..Self::default()
        }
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
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            textures: Default::default(),
        }
    }
}

/// What the base colour's alpha does.
#[derive(Clone, Copy, Debug, PartialEq)]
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
}

impl TextureSlot {
    pub const ALL: [Self; 5] =
        [Self::BaseColour, Self::Normal, Self::MetallicRoughness, Self::Emissive, Self::Occlusion];

    pub fn is_srgb(self) -> bool {
        matches!(self, Self::BaseColour | Self::Emissive)
    }
}

/// An image, and how a material lays it on a mesh.
#[derive(Clone, Copy, Debug)]
pub struct TextureBinding {
    /// An index into the model's images.
    pub image: usize,
    pub sampling: Sampling,
    pub second_uv_set: bool,
    /// Applied to the texture coordinates.
    pub transform: Affine2,
}

/// A texture's sampler state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// Along each axis of the texture.
    pub wrap: [Wrap; 2],
    /// Magnified texels stay square.
    pub nearest: bool,
}

/// What a texture shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}
