//! Encodes textures as images.

use anyhow::Result;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbaImage};

use super::texture::Texture;

/// An encoded PNG or JPEG.
pub struct EncodedImage {
    pub mime_type: &'static str,
    pub bytes: Vec<u8>,
}

pub fn colour_image(texture: &Texture) -> Result<EncodedImage> {
    let (pixels, mut bytes) = (texture.colours(), Vec::new());
    if pixels.pixels().all(|pixel| pixel[3] == u8::MAX) {
        return jpeg(pixels);
    }
    pixels.write_with_encoder(PngEncoder::new_with_quality(
        &mut bytes,
        CompressionType::Best,
        FilterType::Adaptive,
    ))?;
    Ok(EncodedImage { mime_type: "image/png", bytes })
}

pub fn normal_image(texture: &Texture) -> Result<Option<EncodedImage>> {
    texture.normals().map(jpeg).transpose()
}

fn jpeg(pixels: RgbaImage) -> Result<EncodedImage> {
    let mut bytes = Vec::new();
    DynamicImage::from(pixels)
        .into_rgb8()
        .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 85))?;
    Ok(EncodedImage { mime_type: "image/jpeg", bytes })
}
