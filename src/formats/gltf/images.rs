//! The images that a glTF file's materials use.

use anyhow::{Result, bail};

use super::document::Document;
use crate::formats::images::{EncodedImage, EncodedTexture};

pub fn file_of(document: &Document, index: usize) -> Result<EncodedTexture> {
    let image = &document.root.images[index];
    let bytes = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => document.resources.search(std::slice::from_ref(uri))?.into(),
        (None, Some(view)) => document.view(view)?.bytes.into(),
        (None, None) => bail!("it has no data"),
    };
    Ok(EncodedTexture {
        colour: EncodedImage::new(bytes, image.uri.as_deref().unwrap_or_default())?,
        opacity: None,
    })
}
