//! Files that are handed on: a GLB, IFC, drawings, notes, a tour and pictures. None is ever written over a model or a layout.

pub mod bcf;
pub mod daylight;
pub mod destination;
pub mod glb;
pub mod ifc;
pub mod panorama;
mod paper;
pub mod plan;
pub mod report;
pub mod thumbnail;
pub mod tour;

use std::io::Cursor;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat};

pub use self::paper::PageFormat;
use crate::arrange::ArrangedModel;
use crate::catalogue::Source;
use crate::layout::Layout;

pub fn encode_picture(picture: &DynamicImage, format: ImageFormat) -> Result<Vec<u8>> {
    let mut encoded = Cursor::new(Vec::new());
    picture.write_to(&mut encoded, format)?;
    Ok(encoded.into_inner())
}

/// `quality` runs to 100.
fn jpeg(picture: &DynamicImage, quality: u8) -> Result<Vec<u8>> {
    let mut encoded = Vec::new();
    picture.to_rgb8().write_with_encoder(JpegEncoder::new_with_quality(&mut encoded, quality))?;
    Ok(encoded)
}

/// A picture as a JPEG in a `data:` address.
fn jpeg_address(picture: &DynamicImage, quality: u8) -> Result<String> {
    Ok(format!("data:image/jpeg;base64,{}", STANDARD.encode(jpeg(picture, quality)?)))
}

/// Replaces the characters that XML cannot hold, even escaped.
fn xml_safe(text: &str) -> String {
    text.replace(
        |c: char| (c.is_control() && !"\t\n\r".contains(c)) || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

/// The scene's name, with the alternative's if there is a choice of them.
pub fn title(source: &Source, layout: &Layout) -> String {
    if layout.alternatives.len() > 1 {
        format!("{source}: {}", layout.shown().name)
    } else {
        source.to_string()
    }
}

/// What the user calls the project, or else what its file does. A file's own name is no title.
pub fn project_title(model: &ArrangedModel) -> Option<String> {
    let (typed, source) = (model.layout.project.title.trim(), model.imports().source());
    let built_in = || source.path().is_none().then(|| source.to_string());
    Some(typed.to_owned())
        .filter(|own| !own.is_empty())
        .or(model.world.scene.building.title.clone())
        .or_else(built_in)
}
