//! PNG, JPEG, WebP, KTX2, BMP, TGA and TIFF images, to RGBA.

use std::io::Cursor;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::Vec3;
use image::{ImageFormat, ImageReader};
use rayon::prelude::*;

use super::limits;
use crate::guard;
use crate::model::{Bitmap, Material, TextureSlot};

const KTX2_SIGNATURE: &[u8] = b"\xABKTX 20\xBB";

/// Decodes the images of one model, on any number of threads, and keeps their total size within the limit.
#[derive(Default)]
pub struct ImageDecoder {
    bytes_decoded: AtomicU64,
}

/// Whether an image file is of a kind that every program reads, so that an export can pass it on as it is.
pub fn is_png_or_jpeg(bytes: &[u8]) -> bool {
    matches!(image::guess_format(bytes), Ok(ImageFormat::Png | ImageFormat::Jpeg))
}

/// Each of a model's `count` images, if a material uses it. One that cannot be read is a warning, and its materials do
/// without it. `progress` is told the share that is done.
pub fn decode_used(
    count: usize,
    decode: &(dyn Fn(usize, &ImageDecoder) -> Result<Bitmap> + Sync),
    materials: &mut [Material],
    warnings: &mut Vec<String>,
    progress: &(dyn Fn(f32) -> Result<()> + Sync),
) -> Result<Vec<Option<Arc<Bitmap>>>> {
    let mut is_used = vec![false; count];
    for texture in materials.iter().flat_map(|material| material.textures.iter().flatten()) {
        is_used[texture.image] = true;
    }
    let (decoder, begun) = (ImageDecoder::default(), AtomicUsize::new(0));
    let decode = |index| {
        progress(begun.fetch_add(1, Ordering::Relaxed) as f32 / count as f32)?;
        decode(index, &decoder).map(Arc::new)
    };
    let decoded: Vec<_> =
        is_used.into_par_iter().enumerate().map(|(i, is_used)| is_used.then(|| decode(i))).collect();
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

impl ImageDecoder {
    /// The file's `name` is needed only for TGA, which has no signature.
    pub fn decode(&self, bytes: &[u8], name: &str) -> Result<Bitmap> {
        let decode = || {
            if bytes.starts_with(KTX2_SIGNATURE) {
                self.decode_ktx2(bytes)
            } else {
                self.decode_common(bytes, name)
            }
        };
        guard::catch_panic(decode).context("it is damaged")?
    }

    fn decode_common(&self, bytes: &[u8], name: &str) -> Result<Bitmap> {
        let format = image::guess_format(bytes)
            .or_else(|unknown| ImageFormat::from_path(name).map_err(|_| unknown))?;
        let reader = || ImageReader::with_format(Cursor::new(bytes), format);
        let (width, height) = reader().into_dimensions()?;
        self.reserve(width, height)?;
        let mut reader = reader();
        reader.no_limits();
        Ok(reader.decode()?.into_rgba8())
    }

    /// The largest mip level only: the GPU makes the others.
    fn decode_ktx2(&self, bytes: &[u8]) -> Result<Bitmap> {
        let unreadable = |error| anyhow!("it is KTX2, but not Basis Universal that can be read ({error:?})");
        let (width, height) =
            checked_ktx2_size(bytes).context("it is damaged, or not a single flat KTX2 image")?;
        self.reserve(width, height)?;
        let texture = Transcoder::new(bytes).map_err(unreadable)?;
        let pixels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(unreadable)?;
        Some(pixels)
            .filter(|pixels| pixels.len() == 4 * width as usize * height as usize)
            .and_then(|pixels| Bitmap::from_raw(width, height, pixels))
            .context("it is damaged")
    }

    /// Counts an image against the limits, before its memory is taken.
    fn reserve(&self, width: u32, height: u32) -> Result<()> {
        let fits = |side| (1..=limits::IMAGE_SIDE).contains(&side);
        ensure!(
            fits(width) && fits(height),
            "it is {width} × {height}, and the limit is {} a side",
            limits::IMAGE_SIDE
        );
        let size = 4 * u64::from(width) * u64::from(height);
        let total = self.bytes_decoded.fetch_add(size, Ordering::Relaxed) + size;
        ensure!(
            total <= limits::IMAGE_BYTES,
            "the images together are larger than {} GiB",
            limits::IMAGE_BYTES >> 30
        );
        Ok(())
    }
}

/// Width and height. The transcoder allocates whatever the header asks for, so the header is checked first.
fn checked_ktx2_size(bytes: &[u8]) -> Option<(u32, u32)> {
    const MAX_LEVELS: u32 = 16;
    // Where the index of mip levels starts, how long its entries are, and where each states its unpacked size.
    const LEVEL_INDEX: usize = 80;
    const LEVEL_ENTRY_BYTES: usize = 24;
    const UNPACKED_SIZE_OFFSET: usize = 16;
    // Of a block of 4 × 4 pixels.
    const BLOCK_BYTES: u64 = 16;
    let word = |at: usize| bytes.get(at..)?.first_chunk().map(|word| u32::from_le_bytes(*word));
    let (width, height, layers, faces, levels) = (word(20)?, word(24)?, word(32)?, word(36)?, word(40)?);
    let blocks = u64::from(width.div_ceil(4)) * u64::from(height.div_ceil(4));
    let fits = |level: usize| {
        let at = LEVEL_INDEX + LEVEL_ENTRY_BYTES * level + UNPACKED_SIZE_OFFSET;
        let unpacked_size = bytes.get(at..).and_then(<[u8]>::first_chunk);
        unpacked_size.is_some_and(|size| u64::from_le_bytes(*size) / BLOCK_BYTES <= blocks)
    };
    (layers <= 1 && faces == 1 && levels <= MAX_LEVELS && (0..levels.max(1) as usize).all(fits))
        .then_some((width, height))
}
