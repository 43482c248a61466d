//! The images that a glTF file's materials use.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Result, bail};
use gltf::json;

use super::document::Document;
use crate::formats::images::{ImageDecoder, is_png_or_jpeg};
use crate::model::Bitmap;

pub fn decode(document: &Document, index: usize, decoder: &ImageDecoder) -> Result<Bitmap> {
    let source = &document.root.images[index];
    decoder.decode(&bytes_of(document, source)?, source.uri.as_deref().unwrap_or_default())
}

/// Each image's own file, if it is a PNG or a JPEG.
pub fn files(document: &Document) -> Vec<Option<Arc<[u8]>>> {
    let file = |source| bytes_of(document, source).ok().filter(|bytes| is_png_or_jpeg(bytes)).map(Arc::from);
    document.root.images.iter().map(file).collect()
}

fn bytes_of<'a>(document: &'a Document, image: &json::Image) -> Result<Cow<'a, [u8]>> {
    Ok(match (&image.uri, image.buffer_view) {
        (Some(uri), _) => document.resources.search(std::slice::from_ref(uri))?.into(),
        (None, Some(view)) => document.view(view)?.bytes.into(),
        (None, None) => bail!("it has no data"),
    })
}
