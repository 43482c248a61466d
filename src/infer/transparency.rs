//! Mends what a file says of see-through materials.

use crate::model::authored::AuthoredModel;
use crate::model::{AlphaMode, Material, Model, TextureSlot};

/// What exporters write for 1, after rounding.
const OPAQUE_ALPHA: f32 = 0.995;
/// What is clearer than this, in a building with no textures, is glass.
const MAX_GLASS_ALPHA: f32 = 0.75;

/// Some exporters mark every material as blended. One that nothing can be seen through is made opaque.
pub fn find_opaque(authored: &mut AuthoredModel) {
    let is_opaque = |material: &Material| {
        let image = material
            .texture(TextureSlot::BaseColour)
            .and_then(|texture| authored.images[texture.image].as_ref());
        material.alpha == AlphaMode::Blend
            && material.base_colour.w >= OPAQUE_ALPHA
            && material.transmission == 0.0
            && image.is_none_or(|image| f32::from(image.least_alpha) / 255.0 >= OPAQUE_ALPHA)
    };
    let mut is_mended: Vec<_> = authored.materials.iter().map(is_opaque).collect();
    let mut has_clear_vertices = vec![None; authored.meshes.len()];
    for instance in &authored.instances {
        let is_clear = || {
            let mut alphas = authored.meshes[instance.mesh].attributes.iter().map(|vertex| vertex.colour[3]);
            alphas.any(|alpha| f32::from(alpha) / f32::from(u16::MAX) < OPAQUE_ALPHA)
        };
        is_mended[instance.material] =
            is_mended[instance.material] && !*has_clear_vertices[instance.mesh].get_or_insert_with(is_clear);
    }
    for (material, _) in authored.materials.iter_mut().zip(is_mended).filter(|(_, is_mended)| *is_mended) {
        (material.alpha, material.base_colour.w) = (AlphaMode::Opaque, 1.0);
    }
}

/// A CAD tool gives its glass whatever gloss it gives everything else, which would make a pane look like gauze.
pub fn polish_glass(model: &mut Model) {
    let glass = Material::glass();
    for material in &mut model.materials {
        if material.alpha == AlphaMode::Blend && material.base_colour.w < MAX_GLASS_ALPHA {
            (material.roughness, material.metallic) =
                (material.roughness.min(glass.roughness), glass.metallic);
            material.is_cad_glass = true;
        }
    }
}
