//! glTF materials, and the images that they use.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};
use glam::{Affine2, Vec3, Vec4};
use gltf::json::extensions::texture::TextureTransform;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};

use rayon::prelude::*;

use super::document::{Document, item};
use super::images::decode;
use crate::model::{AlphaMode, Image, Material, Sampling, TextureBinding, TextureSlot, Wrap};

pub const IMAGE_EXTENSIONS: [&str; 2] = ["EXT_texture_webp", "KHR_texture_basisu"];
/// How much of what lies behind it fully transmissive glass still hides.
const GLASS_OPACITY: f32 = 0.12;
/// The most that a surface emits, which half floats still hold.
const BRIGHTEST: f32 = 32_768.0;

type Images = Vec<Option<Arc<Image>>>;

/// The file's materials followed by the default one, and its images. A texture that cannot be
/// read is dropped with a warning.
pub fn read(
    document: &Document,
    warnings: &mut Vec<String>,
    progress: &(dyn Fn(f32) -> Result<()> + Sync),
) -> Result<(Vec<Material>, Images)> {
    let mut materials = Vec::new();
    for (i, source) in document.root.materials.iter().enumerate() {
        materials.push(material(&document.root, source).with_context(|| format!("material {i}"))?);
    }
    materials.push(Material::default());

    let mut used = vec![false; document.root.images.len()];
    for texture in materials.iter().flat_map(|material| material.textures.iter().flatten()) {
        used[texture.image] = true;
    }
    let (spent, begun) = (AtomicU64::new(0), AtomicU64::new(0));
    let decode = |image| {
        progress(begun.fetch_add(1, Ordering::Relaxed) as f32 / document.root.images.len() as f32)?;
        decode(document, image, &spent).map(Arc::new)
    };
    let decoded: Vec<_> =
        document.root.images.par_iter().zip(used).map(|(i, used)| used.then(|| decode(i))).collect();
    let mut images = Vec::new();
    for (i, image) in decoded.into_iter().enumerate() {
        images.push(image.and_then(|image| {
            image.inspect_err(|error| warnings.push(format!("image {i} is left out: {error:#}"))).ok()
        }));
    }

    for material in &mut materials {
        for slot in TextureSlot::ALL {
            let lost = material.textures[slot as usize].take_if(|texture| images[texture.image].is_none());
            if lost.is_some() && slot == TextureSlot::Emissive {
                // The factor alone would make the whole surface glow.
                material.emissive = Vec3::ZERO;
            }
        }
    }
    Ok((materials, images))
}

fn material(root: &json::Root, source: &json::Material) -> Result<Material> {
    let pbr = &source.pbr_metallic_roughness;
    let extensions = source.extensions.clone().unwrap_or_default();
    let with_info = |info: &Option<Info>| {
        let Some(info) = info else { return Ok(None) };
        let transform = info.extensions.as_ref().and_then(|e| e.texture_transform.clone());
        texture(root, info.index, info.tex_coord, transform)
    };
    // The gltf crate parses a transform on some kinds of texture only.
    let transform_in = |others: Option<&serde_json::Map<String, serde_json::Value>>| {
        serde_json::from_value(others?.get("KHR_texture_transform")?.clone()).ok()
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
        material.alpha = AlphaMode::Blend;
        material.base_colour.w *= 1.0 - transmission.transmission_factor.0.min(1.0) * (1.0 - GLASS_OPACITY);
    }
    // Later stages trust these to be numbers in range.
    let unit = |value: f32| if value >= 0.0 { value.min(1.0) } else { 0.0 };
    material.base_colour = material.base_colour.map(unit);
    material.emissive = material.emissive.map(|value| unit(value / BRIGHTEST) * BRIGHTEST);
    [material.metallic, material.roughness] = [material.metallic, material.roughness].map(unit);
    Ok(material)
}

fn texture(
    root: &json::Root,
    index: Index<json::Texture>,
    uv_set: u32,
    transform: Option<TextureTransform>,
) -> Result<Option<TextureBinding>> {
    let texture = item(&root.textures, index.value(), "texture")?;
    let in_extension = |name| texture.extensions.as_ref()?.others.get(name)?.get("source")?.as_u64();
    // The gltf crate writes a missing source so.
    let plain = Some(texture.source.value()).filter(|&source| source != u32::MAX as usize);
    let Some(image) =
        plain.or(IMAGE_EXTENSIONS.into_iter().find_map(in_extension).map(|source| source as usize))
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
