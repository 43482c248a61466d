//! The images that a glTF file's materials use.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail};
use glam::Vec3;
use gltf::json;
use rayon::prelude::*;

use super::document::Document;
use crate::formats::images::{ImageDecoder, is_png_or_jpeg};
use crate::model::{Bitmap, Material, TextureSlot};

/// Each of the file's images, if a material uses it. One that cannot be read is a warning, and its materials do
/// without it. `progress` is told the share that is done.
pub fn decode_used(
    document: &Document,
    materials: &mut [Material],
    warnings: &mut Vec<String>,
    progress: &(dyn Fn(f32) -> Result<()> + Sync),
) -> Result<Vec<Option<Arc<Bitmap>>>> {
    let sources = &document.root.images;
    let mut is_used = vec![false; sources.len()];
    for texture in materials.iter().flat_map(|material| material.textures.iter().flatten()) {
        is_used[texture.image] = true;
    }
    let (decoder, begun) = (ImageDecoder::default(), AtomicUsize::new(0));
    let decode = |source| {
        progress(begun.fetch_add(1, Ordering::Relaxed) as f32 / sources.len() as f32)?;
        decoder.decode(&bytes_of(document, source)?).map(Arc::new)
    };
    let decoded: Vec<_> =
        sources.par_iter().zip(is_used).map(|(source, is_used)| is_used.then(|| decode(source))).collect();
    // A cancelled import has not lost its images.
    progress(1.0)?;
    let images = decoded.into_iter().enumerate().map(|(i, image)| {
        image?.inspect_err(|error| warnings.push(format!("image {i} is left out: {error:#}"))).ok()
    });
    let images: Vec<_> = images.collect();

    for material in materials {
        for slot in TextureSlot::ALL {
            let lost = material.textures[slot as usize].take_if(|texture| images[texture.image].is_none());
            if lost.is_some() && slot == TextureSlot::Emissive {
                // The factor alone would make the whole surface glow.
                material.emissive = Vec3::ZERO;
            }
        }
    }
    Ok(images)
}

/// Each image's own file, if it is a PNG or a JPEG.
pub fn files(document: &Document) -> Vec<Option<Arc<[u8]>>> {
    let file = |source| bytes_of(document, source).ok().filter(|bytes| is_png_or_jpeg(bytes)).map(Arc::from);
    document.root.images.iter().map(file).collect()
}

fn bytes_of<'a>(document: &'a Document, image: &json::Image) -> Result<Cow<'a, [u8]>> {
    Ok(match (&image.uri, image.buffer_view) {
        (Some(uri), _) => document.resources.fetch(uri)?.into(),
        (None, Some(view)) => document.view(view)?.bytes.into(),
        (None, None) => bail!("it has no data"),
    })
}
