//! The page's materials. Each keeps its base colour's texture, and has the mean of any other.

use std::sync::Arc;

use anyhow::Result;
use glam::{Affine2, Vec3};
use image::imageops::FilterType;
use image::{DynamicImage, ImageFormat};
use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::columns::Blocks;
use crate::math::linear_from_srgb;
use crate::model::{AlphaMode, Material, Model, TextureImage, TextureSlot};
use crate::outputs::{encode_picture, jpeg};
use crate::shader_constants::PATTERN_MEAN;

/// The textures are the layers of one array, and WebGL 2 promises so many.
pub const MAX_TEXTURES: usize = 256;
/// The side of each layer, for up to so many textures. The array then takes under 90 MiB.
const SIDES: [(usize, u32); 2] = [(48, 512), (usize::MAX, 256)];
const JPEG_QUALITY: u8 = 84;

#[derive(Default)]
pub struct Materials {
    /// Each as the page is told it, by that text.
    all: IndexMap<String, Value>,
    /// Each image by its hash, and whether its alpha counts.
    images: IndexMap<(u128, bool), Arc<TextureImage>>,
}

fn mean_of(image: &TextureImage, slot: TextureSlot) -> Vec3 {
    let levels: [f32; 256] = std::array::from_fn(|level| match slot.is_srgb() {
        true => linear_from_srgb(level as f32 / 255.0),
        false => level as f32 / 255.0,
    });
    let texels =
        image.samples.pixels().map(|texel| Vec3::from([0, 1, 2].map(|i| levels[usize::from(texel[i])])));
    texels.sum::<Vec3>() / image.samples.pixels().len() as f32
}

impl Materials {
    /// Gives the material's number.
    pub fn add(&mut self, model: &Model, material: &Material, has_our_surfaces: bool) -> usize {
        let image_in = |slot| model.images[material.texture(slot)?.image].as_ref();
        let mean_in = |slot| image_in(slot).map_or(Vec3::ONE, |image| mean_of(image, slot));
        let (pattern, binding) =
            (material.pattern.filter(|_| has_our_surfaces), material.texture(TextureSlot::BaseColour));
        let image = pattern.map(|own| own.image()).or(image_in(TextureSlot::BaseColour));
        let texture = image.map(|own| {
            self.images
                .insert_full((own.hash, !material.is_opaque() && own.least_alpha < u8::MAX), own.clone())
                .0
        });
        let projection = match (pattern, binding) {
            (Some(pattern), _) => Some(Affine2::from_scale(glam::Vec2::splat(pattern.metres().recip()))),
            (None, binding) => binding.filter(|_| material.is_finish).map(|own| own.transform),
        };
        let packed = mean_in(TextureSlot::MetallicRoughness);
        let facts = json!({
            "texture": texture,
            "gain": if pattern.is_some() { PATTERN_MEAN.recip() } else { 1.0 },
            "mean": mean_in(TextureSlot::BaseColour),
            "wrap": binding.map_or([0; 2], |own| own.sampling.wrap.map(|wrap| wrap as u8)),
            "projection": projection.map(|own| own.to_cols_array()),
            "isPattern": pattern.is_some(),
            "hasCourses": pattern.is_some_and(|own| own.has_courses()),
            "metallic": (material.metallic * packed.z).clamp(0.0, 1.0),
            "roughness": (material.roughness * packed.y).clamp(0.0, 1.0),
            "emissive": material.emissive * mean_in(TextureSlot::Emissive),
            "transmission": material.transmission * mean_in(TextureSlot::Transmission).x,
            "cutoff": if let AlphaMode::Mask { cutoff } = material.alpha { Some(cutoff) } else { None },
            "isBlended": material.alpha == AlphaMode::Blend,
            "isUnlit": material.unlit,
            "isCadGlass": material.is_cad_glass,
        });
        self.all.insert_full(facts.to_string(), facts).0
    }

    pub fn texture_count(&self) -> usize {
        self.images.len()
    }

    pub fn write(self, blocks: &mut Blocks) -> Result<Value> {
        let side = SIDES.into_iter().find(|&(most, _)| self.images.len() <= most).map_or(0, |(_, side)| side);
        let files = Vec::from_iter(self.images).into_par_iter().map(|((_, has_alpha), image)| {
            let [width, height] = image.size.map(|own| own.min(side));
            let small = DynamicImage::from(image.pixels()).resize_exact(width, height, FilterType::Triangle);
            if has_alpha { encode_picture(&small, ImageFormat::Png) } else { jpeg(&small, JPEG_QUALITY) }
        });
        let textures =
            Vec::from_iter(files.collect::<Result<Vec<_>>>()?.iter().map(|file| blocks.add_file(file)));
        Ok(json!({"all": Vec::from_iter(self.all.into_values()), "textures": textures, "side": side}))
    }
}
