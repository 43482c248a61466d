//! Chooses the cheapest variant of the surface shader that can draw a material. `build.rs` lists them in this order.

use crate::appearance::{Appearance, Look};
use crate::model::{AlphaMode, Material};
use crate::shader_constants::TEXTURE_TIERS;

/// After a matt and a glossy variant for each texture tier.
pub const WHITE_VARIANT: usize = 2 * TEXTURE_TIERS;

/// What decides the pipelines that draw a material.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MaterialClass {
    /// The lowest that reads all of its own textures.
    texture_tier: usize,
    has_pattern: bool,
    is_glossy: bool,
    /// The material is a picture of the sky or the like, which keeps its colours in a white model.
    is_unlit: bool,
    pub is_alpha_tested: bool,
    pub is_transparent: bool,
}

impl MaterialClass {
    pub fn of(material: &Material) -> Self {
        Self {
            texture_tier: material.slots_used().min(TEXTURE_TIERS - 1),
            has_pattern: material.pattern.is_some(),
            is_glossy: material.is_glossy(),
            is_unlit: material.unlit,
            is_alpha_tested: material.is_alpha_tested(),
            is_transparent: material.alpha == AlphaMode::Blend,
        }
    }

    pub fn opaque_variant(self, appearance: &Appearance) -> usize {
        match appearance.look {
            Look::White | Look::Lines if !self.is_unlit => WHITE_VARIANT,
            _ => 2 * self.transparent_variant(appearance) + usize::from(self.is_glossy),
        }
    }

    pub fn transparent_variant(self, appearance: &Appearance) -> usize {
        self.texture_tier.max((self.has_pattern && appearance.has_patterns).into())
    }
}
