//! The pictures that styles lay on surfaces.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use glam::{Affine2, Vec2, Vec3Swizzles};
use ifc_lite_core::{AttributeValue, IfcType, decode_step_binary};
use image::{ImageFormat, RgbaImage};
use indexmap::IndexSet;

use super::placement::operator_of;
use super::step::{Entities, Entity, EntityId};
use crate::formats::images::{EncodedImage, EncodedTexture};
use crate::formats::resources::Resources;
use crate::model::{Mesh, Sampling, TextureBinding, TextureSlot, Wrap};

/// A style's textures, by [`TextureSlot`].
pub type TextureSlots = [Option<TextureBinding>; TextureSlot::ALL.len()];

/// Where each of the model's images comes from.
#[derive(Default)]
pub struct ImageSources(IndexSet<ImageSource>);

#[derive(PartialEq, Eq, Hash)]
enum ImageSource {
    File(String),
    Embedded(EntityId),
}

impl ImageSources {
    /// Binds some `IfcSurfaceTexture`s. The first for each purpose is used.
    pub fn bind(&mut self, entities: &Entities, textures: impl Iterator<Item = Entity>) -> TextureSlots {
        let mut slots = TextureSlots::default();
        for texture in textures {
            let Some(slot) = slot_of(&texture).filter(|&slot| slots[slot as usize].is_none()) else {
                continue;
            };
            let file = texture.text("URLReference").or(texture.text("UrlReference"));
            let source =
                file.map_or(ImageSource::Embedded(texture.id()), |name| ImageSource::File(name.into()));
            let wrap = |name| if texture.enumeration(name) == Some("F") { Wrap::Clamp } else { Wrap::Repeat };
            slots[slot as usize] = Some(TextureBinding {
                image: self.0.insert_full(source).0,
                sampling: Sampling { wrap: ["RepeatS", "RepeatT"].map(wrap), nearest: false },
                second_uv_set: false,
                transform: transform_of(entities, &texture),
            });
        }
        slots
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn read(&self, index: usize, entities: &Entities, resources: Resources) -> Result<EncodedTexture> {
        let colour = match &self.0[index] {
            ImageSource::File(name) => {
                EncodedImage::new(resources.search(std::slice::from_ref(name))?.into(), name)
            }
            ImageSource::Embedded(id) => {
                let texture = entities.get(*id).context("its record is damaged")?;
                let bytes = match texture.is(IfcType::IfcPixelTexture) {
                    true => png_of_pixels(&texture)?,
                    false => texture.value("RasterCode").and_then(bytes_of).context("its data is damaged")?,
                };
                EncodedImage::new(bytes.into(), "")
            }
        };
        Ok(EncodedTexture { colour: colour?, opacity: None })
    }
}

/// Lays a picture on each metre of a mesh that has no texture coordinates, upright on its walls.
pub fn project_if_unmapped(mesh: &mut Mesh) {
    if mesh.attributes.iter().all(|vertex| vertex.uv[0] == Vec2::ZERO) {
        for (vertex, point) in mesh.attributes.iter_mut().zip(&mesh.positions) {
            let along = [point.yz(), point.xz(), point.xy()][vertex.unit_normal().abs().max_position()];
            vertex.uv[0] = along * Vec2::new(1.0, -1.0);
        }
    }
}

/// IFC 4 names a texture's purpose in `Mode`, and 2x3 in `TextureType`.
fn slot_of(texture: &Entity) -> Option<TextureSlot> {
    match &*texture.text("Mode").or(texture.enumeration("TextureType")).unwrap_or_default().to_uppercase() {
        "NORMAL" => Some(TextureSlot::Normal),
        "METALLICROUGHNESS" => Some(TextureSlot::MetallicRoughness),
        "OCCLUSION" => Some(TextureSlot::Occlusion),
        "EMISSIVE" | "SELFILLUMINATION" => Some(TextureSlot::Emissive),
        "AMBIENT" | "BUMP" | "OPACITY" | "REFLECTION" | "SHININESS" | "SPECULAR" | "TRANSPARENCYMAP" => None,
        _ => Some(TextureSlot::BaseColour),
    }
}

fn transform_of(entities: &Entities, texture: &Entity) -> Affine2 {
    let stated =
        entities.follow(texture, "TextureTransform").map(|own| operator_of(entities, &own).as_affine3a());
    let [x, y, _, origin] = stated.unwrap_or_default().to_cols_array_2d().map(|[u, v, _]| Vec2::new(u, v));
    // IFC's coordinates start at the picture's bottom left, and ours at its top left.
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    Some(flip * Affine2::from_cols(x, y, origin) * flip).filter(Affine2::is_finite).unwrap_or_default()
}

fn bytes_of(binary: &AttributeValue) -> Option<Vec<u8>> {
    decode_step_binary(binary.as_binary_hex()?.as_bytes())
}

fn png_of_pixels(texture: &Entity) -> Result<Vec<u8>> {
    let pixels = texture.value("Pixel").and_then(AttributeValue::as_list).unwrap_or_default();
    let rgba = pixels.iter().map(|pixel| match bytes_of(pixel)?[..] {
        [grey] => Some([grey, grey, grey, u8::MAX]),
        [grey, alpha] => Some([grey, grey, grey, alpha]),
        [red, green, blue] => Some([red, green, blue, u8::MAX]),
        [red, green, blue, alpha] => Some([red, green, blue, alpha]),
        _ => None,
    });
    let rgba = rgba.collect::<Option<Vec<_>>>().context("its pixels are damaged")?;
    let [width, height] = ["Width", "Height"].map(|side| texture.number(side).unwrap_or(0.0) as u32);
    ensure!(
        rgba.len() as u64 == u64::from(width) * u64::from(height),
        "it has not the pixels that its size needs"
    );
    let (mut png, image) =
        (Vec::new(), RgbaImage::from_raw(width, height, rgba.concat()).unwrap_or_default());
    // The first row is the bottom one.
    image::imageops::flip_vertical(&image).write_to(&mut Cursor::new(&mut png), ImageFormat::Png)?;
    Ok(png)
}
