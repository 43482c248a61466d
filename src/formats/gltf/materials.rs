//! glTF materials.

use anyhow::{Context, Result};
use glam::{Affine2, Vec3, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};

use super::document::item;
use super::extensions::{BASIS_UNIVERSAL, TEXTURE_TRANSFORM, WEBP};
use super::root::Root;
use crate::model::{AlphaMode, Material, Sampling, TextureBinding, TextureSlot, Wrap};

/// The most that a surface emits, which half floats still hold.
const MAX_EMISSIVE: f32 = 32_768.0;

/// The file's materials, followed by the one for primitives that name none.
pub fn read(root: &Root) -> Result<Vec<Material>> {
    let own = root.materials.iter().enumerate();
    let own = own.map(|(i, source)| material(root, source).with_context(|| format!("material {i}")));
    own.chain([Ok(Material::default())]).collect()
}

fn material(root: &Root, source: &json::Material) -> Result<Material> {
    let pbr = &source.pbr_metallic_roughness;
    let extensions = source.extensions.clone().unwrap_or_default();
    let with_info = |info: &Option<Info>| {
        let Some(info) = info else { return Ok(None) };
        let transform = info.extensions.as_ref().and_then(|e| e.texture_transform.clone());
        texture(root, info.index, info.tex_coord, transform)
    };
    // The gltf crate parses a transform on some kinds of texture only.
    let transform_in = |others: Option<&serde_json::Map<String, serde_json::Value>>| {
        serde_json::from_value(others?.get(TEXTURE_TRANSFORM)?.clone()).ok()
    };

    let mut material = Material {
        name: source.name.clone().unwrap_or_default(),
        base_colour: Vec4::from(pbr.base_color_factor.0),
        metallic: pbr.metallic_factor.0,
        roughness: pbr.roughness_factor.0,
        emissive: Vec3::from(source.emissive_factor.0)
            * extensions.emissive_strength.map_or(1.0, |e| e.emissive_strength.0),
        alpha: match source.alpha_mode {
            Valid(gltf::material::AlphaMode::Blend) => AlphaMode::Blend,
            Valid(gltf::material::AlphaMode::Mask) => {
                AlphaMode::Mask { cutoff: source.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0) }
            }
            _ => AlphaMode::Opaque,
        },
        double_sided: source.double_sided,
        unlit: extensions.unlit.is_some(),
        ..Material::default()
    };
    let textures = &mut material.textures;
    textures[TextureSlot::BaseColour as usize] = with_info(&pbr.base_color_texture)?;
    textures[TextureSlot::MetallicRoughness as usize] = with_info(&pbr.metallic_roughness_texture)?;
    textures[TextureSlot::Emissive as usize] = with_info(&source.emissive_texture)?;
    if let Some(normal) = &source.normal_texture {
        let transform = transform_in(normal.extensions.as_ref().map(|e| &e.others));
        textures[TextureSlot::Normal as usize] = texture(root, normal.index, normal.tex_coord, transform)?;
        material.normal_scale = normal.scale;
    }
    if let Some(occlusion) = &source.occlusion_texture {
        let transform = transform_in(occlusion.extensions.as_ref().map(|e| &e.others));
        textures[TextureSlot::Occlusion as usize] =
            texture(root, occlusion.index, occlusion.tex_coord, transform)?;
        material.occlusion_strength = occlusion.strength.0;
    }
    if let Some(glossy) = &extensions.pbr_specular_glossiness {
        textures[TextureSlot::BaseColour as usize] = with_info(&glossy.diffuse_texture)?;
        textures[TextureSlot::MetallicRoughness as usize] = None;
        material.base_colour = Vec4::from(glossy.diffuse_factor.0);
        material.metallic = 0.0;
        material.roughness = 1.0 - glossy.glossiness_factor.0;
    }
    if let Some(transmission) = extensions.transmission.filter(|t| t.transmission_factor.0 > 0.0) {
        textures[TextureSlot::Transmission as usize] = with_info(&transmission.transmission_texture)?;
        if material.alpha == AlphaMode::Opaque {
            material.base_colour.w = 1.0;
        }
        (material.alpha, material.transmission) =
            (AlphaMode::Blend, transmission.transmission_factor.0.min(1.0));
    }
    // Later stages trust these to be numbers in range.
    let saturate = |value: f32| if value >= 0.0 { value.min(1.0) } else { 0.0 };
    material.base_colour = material.base_colour.map(saturate);
    material.emissive = material.emissive.map(|value| saturate(value / MAX_EMISSIVE) * MAX_EMISSIVE);
    [material.metallic, material.roughness] = [material.metallic, material.roughness].map(saturate);
    Ok(material)
}

/// Gives `None` for a texture that has no image.
fn texture(
    root: &Root,
    index: Index<json::Texture>,
    uv_set: u32,
    transform: Option<TextureTransform>,
) -> Result<Option<TextureBinding>> {
    let texture = item(&root.textures, index.value(), "texture")?;
    let in_extension = |name| texture.extensions.as_ref()?.others.get(name)?.get("source")?.as_u64();
    // The gltf crate gives a missing source the largest index.
    let plain = Some(texture.source.value()).filter(|&source| source != u32::MAX as usize);
    let Some(image) =
        plain.or([WEBP, BASIS_UNIVERSAL].into_iter().find_map(in_extension).map(|source| source as usize))
    else {
        return Ok(None);
    };
    item(&root.images, image, "image")?;
    let sampler =
        texture.sampler.map(|sampler| item(&root.samplers, sampler.value(), "sampler")).transpose()?;
    let transform = transform.unwrap_or_default();
    Ok(Some(TextureBinding {
        image,
        sampling: sampler.map_or_else(Sampling::default, |sampler| Sampling {
            wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
            nearest: matches!(sampler.mag_filter, Some(Valid(MagFilter::Nearest))),
        }),
        second_uv_set: transform.tex_coord.unwrap_or(uv_set) == 1,
        transform: Affine2::from_scale_angle_translation(
            transform.scale.0.into(),
            -transform.rotation.0,
            transform.offset.0.into(),
        ),
    }))
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}
