//! The materials of FBX, OBJ and COLLADA, which come from before physically based rendering, and their textures.

use std::borrow::Cow;

use anyhow::Result;
use glam::{Affine2, DVec3, FloatExt, Vec2, Vec3};

use super::images::{self, EncodedImage, EncodedTexture};
use super::resources::Resources;
use super::{FILE_READ, Progress};
use crate::model::authored::AuthoredModel;
use crate::model::{AlphaMode, Material, Sampling, TextureBinding, TextureSlot};

/// The progress that has been made when the meshes are read, and only the images are left.
pub const MESHES_READ: f32 = 0.4;
/// Glass that a file makes clearer than this would not be seen at all.
const LEAST_OPACITY: f32 = 0.1;

/// A picture that a material names.
#[derive(Clone, PartialEq)]
pub struct ImageFile<'a> {
    /// The paths that the model gives for it, the likeliest first.
    pub names: Vec<String>,
    pub embedded: Option<Cow<'a, [u8]>>,
}

/// A picture, and how it is laid on.
#[derive(Clone)]
pub struct Texture<'a> {
    pub file: ImageFile<'a>,
    pub sampling: Sampling,
    /// Of texture coordinates that start at the picture's bottom left.
    pub transform: Affine2,
}

/// What a file says of a surface. A texture takes the place of its colour.
#[derive(Default)]
pub struct PhongMaterial<'a> {
    pub name: String,
    pub diffuse: Option<DVec3>,
    pub emission: DVec3,
    /// The exponent of its highlight, if it has one.
    pub shininess: Option<f64>,
    pub opacity: Option<f64>,
    /// Where a later extension of the format gives them.
    pub roughness: Option<f64>,
    pub metallic: Option<f64>,
    pub diffuse_texture: Option<Texture<'a>>,
    pub opacity_texture: Option<Texture<'a>>,
    pub normal_texture: Option<Texture<'a>>,
    pub emission_texture: Option<Texture<'a>>,
}

/// One image of the model: a picture, with its alpha taken from another if there is one.
#[derive(PartialEq)]
struct ImageSource<'a> {
    colour: ImageFile<'a>,
    opacity: Option<ImageFile<'a>>,
}

/// Blender writes linear colours into these formats. Other tools write them as they are on the screen.
pub fn writes_linear_colours(authoring_tool: &str) -> bool {
    authoring_tool.contains("Blender")
}

/// Gives a model these materials, and then a plain one for faces that name none.
pub fn add_materials(
    model: &mut AuthoredModel,
    materials: Vec<PhongMaterial>,
    has_linear_colours: bool,
    resources: Resources,
    progress: &Progress,
) -> Result<()> {
    let mut sources = Vec::new();
    let converted = materials.into_iter().map(|material| material.convert(has_linear_colours, &mut sources));
    model.materials = converted.chain([Material::default()]).collect();
    let file_of = |index: usize| sources[index].read(resources);
    let advance = |share| progress.advance_to(MESHES_READ.lerp(FILE_READ, share));
    model.images =
        images::read_used(sources.len(), &file_of, &mut model.materials, &mut model.warnings, &advance)?;
    images::replace_colours_with_pictures(model);
    Ok(())
}

impl<'a> PhongMaterial<'a> {
    fn convert(self, has_linear_colours: bool, sources: &mut Vec<ImageSource<'a>>) -> Material {
        let share = |value: f64| if value >= 0.0 { value.min(1.0) as f32 } else { 0.0 };
        let linear = |channel: f32| match channel {
            _ if has_linear_colours => channel,
            ..=0.04045 => channel / 12.92,
            _ => ((channel + 0.055) / 1.055).powf(2.4),
        };
        let colour = |value: DVec3| Vec3::from(value.to_array().map(share).map(linear));
        // Exporters disagree on whether the number is opacity or transparency, and nobody models an invisible thing.
        let opacity =
            self.opacity.map(share).filter(|&opacity| opacity > 0.0).unwrap_or(1.0).max(LEAST_OPACITY);
        // Walter et al., "Microfacet Models for Refraction", give the slope that matches an exponent.
        let of_exponent = self.shininess.map(|exponent| (2.0 / (exponent.max(0.0) + 2.0)).powf(0.25));
        let plain = Material::default();
        let mut material = Material {
            name: self.name,
            base_colour: self.diffuse.map_or(plain.base_colour.truncate(), colour).extend(opacity),
            emissive: if self.emission_texture.is_some() { Vec3::ONE } else { colour(self.emission) },
            roughness: self.roughness.or(of_exponent).map_or(plain.roughness, share),
            metallic: self.metallic.map_or(plain.metallic, share),
            alpha: if opacity < 1.0 { AlphaMode::Blend } else { AlphaMode::Opaque },
            ..plain
        };
        for (slot, texture, opacity) in [
            (TextureSlot::BaseColour, self.diffuse_texture, self.opacity_texture),
            (TextureSlot::Normal, self.normal_texture, None),
            (TextureSlot::Emissive, self.emission_texture, None),
        ] {
            material.textures[slot as usize] = texture.map(|texture| texture.bind(opacity, sources));
        }
        material
    }
}

impl<'a> Texture<'a> {
    fn bind(self, opacity: Option<Self>, sources: &mut Vec<ImageSource<'a>>) -> TextureBinding {
        let opacity = opacity.map(|opacity| opacity.file).filter(|opacity| *opacity != self.file);
        let source = ImageSource { colour: self.file, opacity };
        let image = sources.iter().position(|known| *known == source).unwrap_or_else(|| {
            sources.push(source);
            sources.len() - 1
        });
        let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
        let transform = Some(flip * self.transform * flip).filter(Affine2::is_finite).unwrap_or_default();
        TextureBinding { image, sampling: self.sampling, second_uv_set: false, transform }
    }
}

impl ImageFile<'_> {
    fn read(&self, resources: Resources) -> Result<EncodedImage> {
        let bytes = match &self.embedded {
            Some(bytes) => bytes[..].into(),
            None => resources.search(&self.names)?.into(),
        };
        EncodedImage::new(bytes, self.names.first().map_or("", String::as_str))
    }
}

impl ImageSource<'_> {
    fn read(&self, resources: Resources) -> Result<EncodedTexture> {
        let opacity = self.opacity.as_ref().map(|file| file.read(resources)).transpose()?;
        Ok(EncodedTexture { colour: self.colour.read(resources)?, opacity })
    }
}
