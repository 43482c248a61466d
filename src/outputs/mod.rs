//! Files that are handed on: a GLB, floor plans and pictures. None is ever written over a model or a layout.

pub mod destination;
pub mod glb;
pub mod panorama;
pub mod plan;
pub mod thumbnail;

use std::io::Cursor;

use anyhow::Result;
use image::{DynamicImage, ImageFormat};

use crate::catalogue::Source;
use crate::layout::Layout;

pub fn encode_picture(picture: &DynamicImage, format: ImageFormat) -> Result<Vec<u8>> {
    let mut encoded = Cursor::new(Vec::new());
    picture.write_to(&mut encoded, format)?;
    Ok(encoded.into_inner())
}

/// The scene's name, with the alternative's if there is a choice of them.
pub fn title(source: &Source, layout: &Layout) -> String {
    if layout.alternatives.len() > 1 {
        format!("{source}: {}", layout.shown().name)
    } else {
        source.to_string()
    }
}
