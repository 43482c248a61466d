//! PNG, JPEG, WebP and KTX2 images, to RGBA.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow, bail, ensure};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use gltf::json;
use image::{ImageFormat, ImageReader};

use super::document::Document;
use super::limits;
use crate::guard;
use crate::model::Image;

const KTX2: &[u8] = b"\xABKTX 20\xBB";

/// `spent` counts the bytes of all the file's images so far.
pub fn decode(document: &Document, image: &json::Image, spent: &AtomicU64) -> Result<Image> {
    let bytes = bytes_of(document, image)?;
    let decode =
        || if bytes.starts_with(KTX2) { transcode(&bytes, spent) } else { decode_common(&bytes, spent) };
    guard::catch_panic(decode).context("it is damaged")?
}

/// The image's own file, if it is of a kind that every glTF reader takes.
pub fn file(document: &Document, image: &json::Image) -> Option<Arc<[u8]>> {
    let bytes = bytes_of(document, image).ok()?;
    matches!(image::guess_format(&bytes), Ok(ImageFormat::Png | ImageFormat::Jpeg)).then(|| bytes.into())
}

fn bytes_of<'a>(document: &'a Document, image: &json::Image) -> Result<Cow<'a, [u8]>> {
    Ok(match (&image.uri, image.buffer_view) {
        (Some(uri), _) => document.files.fetch(uri)?.into(),
        (None, Some(view)) => document.view(view)?.0.into(),
        (None, None) => bail!("it has no data"),
    })
}

fn decode_common(bytes: &[u8], spent: &AtomicU64) -> Result<Image> {
    let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    reserve(reader()?.into_dimensions()?, spent)?;
    let mut reader = reader()?;
    reader.no_limits();
    Ok(reader.decode()?.into_rgba8())
}

/// The largest level only: the GPU makes the others.
fn transcode(bytes: &[u8], spent: &AtomicU64) -> Result<Image> {
    let unreadable = |error| anyhow!("it is KTX2, but not Basis Universal that can be read ({error:?})");
    let (width, height) =
        checked_ktx2_size(bytes).context("it is damaged, or not a single flat KTX2 image")?;
    reserve((width, height), spent)?;
    let texture = Transcoder::new(bytes).map_err(unreadable)?;
    let pixels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(unreadable)?;
    Some(pixels)
        .filter(|pixels| pixels.len() == 4 * width as usize * height as usize)
        .and_then(|pixels| Image::from_raw(width, height, pixels))
        .context("it is damaged")
}

/// The transcoder allocates whatever the header asks for, so the header is checked first.
fn checked_ktx2_size(bytes: &[u8]) -> Option<(u32, u32)> {
    const LEVEL_INDEX: usize = 80;
    let word = |at: usize| bytes.get(at..)?.first_chunk().map(|word| u32::from_le_bytes(*word));
    let (width, height, layers, faces, levels) = (word(20)?, word(24)?, word(32)?, word(36)?, word(40)?);
    // A block of 4 × 4 pixels takes 16 bytes.
    let largest_level = u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4));
    let fits = |level: usize| {
        let unpacked = bytes.get(LEVEL_INDEX + 24 * level + 16..).and_then(<[u8]>::first_chunk);
        unpacked.is_some_and(|size| u64::from_le_bytes(*size) / 16 <= largest_level)
    };
    (layers <= 1 && faces == 1 && levels <= 16 && (0..levels.max(1) as usize).all(fits))
        .then_some((width, height))
}

fn reserve((width, height): (u32, u32), spent: &AtomicU64) -> Result<()> {
    let fits = |side| (1..=limits::IMAGE_SIDE).contains(&side);
    ensure!(
        fits(width) && fits(height),
        "it is {width} × {height}, and the limit is {} a side",
        limits::IMAGE_SIDE
    );
    let size = 4 * u64::from(width) * u64::from(height);
    let within_budget = spent.fetch_add(size, Ordering::Relaxed) + size <= limits::IMAGE_BYTES;
    ensure!(within_budget, "the images together are larger than {} GiB", limits::IMAGE_BYTES >> 30);
    Ok(())
}
