//! Files that are handed on: a GLB, IFC, drawings, notes, a tour and pictures. None is ever written over a model or a layout.

pub mod bcf;
pub mod comparison;
pub mod daylight;
pub mod destination;
pub mod drawings;
pub mod glb;
pub mod ifc;
pub mod panorama;
mod paper;
pub mod quantities;
pub mod report;
pub mod schedule;
pub mod thumbnail;
pub mod tour;

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat};

pub use self::paper::PageFormat;
use crate::arrange::ArrangedModel;
use crate::catalogue::Source;
use crate::import;
use crate::layout::Layout;
use crate::model::Model;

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

fn png_address(picture: &DynamicImage) -> Result<String> {
    Ok(format!("data:image/png;base64,{}", STANDARD.encode(encode_picture(picture, ImageFormat::Png)?)))
}

/// The logo is drawn again, so that nothing else in its file goes with it.
fn logo_address(model: &ArrangedModel) -> Result<Option<String>> {
    const LOGO_SIZE: [u32; 2] = [480, 120];
    let Some(name) = &model.layout.project.logo else { return Ok(None) };
    let picture =
        import::read_picture(&model.imports().files().locate(name)).context("the logo cannot be read")?;
    let [width, height] = [0, 1].map(|axis| LOGO_SIZE[axis].min(picture.size[axis]));
    png_address(&DynamicImage::from(picture.pixels()).thumbnail(width, height)).map(Some)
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
    title_of_project(&model.layout, &model.world.scene.building, model.imports().source())
}

/// The project's title, or else its file's name.
pub fn project_name(layout: &Layout, building: &Model, source: &Source) -> String {
    let of_file =
        || source.path().and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into_owned();
    title_of_project(layout, building, source).unwrap_or_else(of_file)
}

fn title_of_project(layout: &Layout, building: &Model, source: &Source) -> Option<String> {
    let built_in = || source.path().is_none().then(|| source.to_string());
    let typed = Some(layout.project.title.trim().to_owned()).filter(|own| !own.is_empty());
    typed.or(building.title.clone()).or_else(built_in)
}
