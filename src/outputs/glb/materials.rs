//! Materials and their textures, each written when it is first used.

use std::io::Cursor;

use anyhow::{Context, Result};
use glam::{Affine2, Vec2, Vec3};
use image::ImageFormat;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::container::GlbBuilder;
use crate::model::{AlphaMode, Sampling, TextureBinding, TextureSlot, Wrap};
use crate::model::{Model, TextureImage};

/// glTF's codes for a sampler's wrapping and filters.
const REPEAT: u32 = 10497;
const MIRRORED_REPEAT: u32 = 33648;
const CLAMP_TO_EDGE: u32 = 33071;
const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;
const TRANSMISSION: &str = "KHR_materials_transmission";

/// Writes each material, texture and image once, and remembers its index in the GLB.
#[derive(Default)]
pub struct MaterialWriter {
    materials: FxHashMap<(*const Model, usize), usize>,
    textures: FxHashMap<(usize, Sampling), usize>,
    /// Keyed by the address of the pixels, which copies of a piece of furniture share.
    images: FxHashMap<*const TextureImage, usize>,
}

impl MaterialWriter {
    pub fn index(&mut self, glb: &mut GlbBuilder, model: &Model, number: usize) -> Result<usize> {
        let key = (std::ptr::from_ref(model), number);
        if let Some(&index) = self.materials.get(&key) {
            return Ok(index);
        }
        let material = &model.materials[number];
        let strength = material.emissive.max_element().max(1.0);
        let mut json = json!({
            "name": material.name,
            "pbrMetallicRoughness": {
                "baseColorFactor": material.base_colour,
                "metallicFactor": material.metallic,
                "roughnessFactor": material.roughness,
            },
            "emissiveFactor": (material.emissive / strength).min(Vec3::ONE),
            "doubleSided": material.double_sided,
        });
        match material.alpha {
            AlphaMode::Opaque => {}
            AlphaMode::Mask { cutoff } => {
                (json["alphaMode"], json["alphaCutoff"]) = ("MASK".into(), cutoff.clamp(0.0, 2.0).into())
            }
            AlphaMode::Blend if material.transmission > 0.0 && material.base_colour.w == 1.0 => {}
            AlphaMode::Blend => json["alphaMode"] = "BLEND".into(),
        }
        let extension = match material.unlit {
            true => Some(("KHR_materials_unlit", json!({}))),
            false => (strength > 1.0)
                .then(|| ("KHR_materials_emissive_strength", json!({"emissiveStrength": strength}))),
        };
        if let Some((name, fields)) = extension {
            glb.declare_extension(name);
            json["extensions"][name] = fields;
        }
        if material.transmission > 0.0 && !material.unlit {
            glb.declare_extension(TRANSMISSION);
            json["extensions"][TRANSMISSION] = json!({"transmissionFactor": material.transmission});
        }
        for slot in TextureSlot::ALL {
            let Some(binding) = material.texture(slot) else { continue };
            let mut info = self.texture(glb, model, binding)?;
            match slot {
                TextureSlot::BaseColour => json["pbrMetallicRoughness"]["baseColorTexture"] = info,
                TextureSlot::MetallicRoughness => {
                    json["pbrMetallicRoughness"]["metallicRoughnessTexture"] = info
                }
                TextureSlot::Emissive => json["emissiveTexture"] = info,
                TextureSlot::Transmission if material.unlit => {}
                TextureSlot::Transmission => json["extensions"][TRANSMISSION]["transmissionTexture"] = info,
                TextureSlot::Normal => {
                    info["scale"] = material.normal_scale.clamp(-1e6, 1e6).into();
                    json["normalTexture"] = info;
                }
                TextureSlot::Occlusion => {
                    info["strength"] = material.occlusion_strength.clamp(0.0, 1.0).into();
                    json["occlusionTexture"] = info;
                }
            }
        }
        Ok(*self.materials.entry(key).or_insert(glb.push("materials", json)))
    }

    fn texture(&mut self, glb: &mut GlbBuilder, model: &Model, binding: &TextureBinding) -> Result<Value> {
        let source = self.image(glb, model, binding.image)?;
        let index = *self.textures.entry((source, binding.sampling)).or_insert_with(|| {
            let [s, t] = binding.sampling.wrap.map(|wrap| match wrap {
                Wrap::Repeat => REPEAT,
                Wrap::Mirror => MIRRORED_REPEAT,
                Wrap::Clamp => CLAMP_TO_EDGE,
            });
            let magnify = if binding.sampling.nearest { NEAREST } else { LINEAR };
            let sampler = glb.push(
                "samplers",
                json!({"wrapS": s, "wrapT": t, "magFilter": magnify, "minFilter": LINEAR_MIPMAP_LINEAR}),
            );
            glb.push("textures", json!({"source": source, "sampler": sampler}))
        });
        let mut info = json!({"index": index, "texCoord": usize::from(binding.second_uv_set)});
        if binding.transform != Affine2::IDENTITY && binding.transform.is_finite() {
            let (u, v) = (binding.transform.matrix2.x_axis, binding.transform.matrix2.y_axis);
            let along = u.try_normalize().or((-v.perp()).try_normalize()).unwrap_or(Vec2::X);
            glb.declare_extension("KHR_texture_transform");
            // glTF's rotation runs the other way, since v runs down.
            info["extensions"]["KHR_texture_transform"] = json!({"offset": binding.transform.translation, "rotation": -along.to_angle(), "scale": [u.dot(along), v.dot(along.perp())]});
        }
        Ok(info)
    }

    fn image(&mut self, glb: &mut GlbBuilder, model: &Model, number: usize) -> Result<usize> {
        let image = model.images[number].as_ref().context("a material has lost its image")?;
        let key = std::sync::Arc::as_ptr(image);
        if let Some(&index) = self.images.get(&key) {
            return Ok(index);
        }
        let mut encoded = Cursor::new(Vec::new());
        let file = match &image.file {
            Some(file) => &file[..],
            None => {
                image.pixels().write_to(&mut encoded, ImageFormat::Png)?;
                encoded.get_ref()
            }
        };
        let image = json!({"bufferView": glb.view(file, None), "mimeType": image::guess_format(file)?.to_mime_type()});
        Ok(*self.images.entry(key).or_insert(glb.push("images", image)))
    }
}
