//! PNG, JPEG, WebP and KTX2 images, to RGBA.

use std::io::Cursor;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{ImageFormat, ImageReader};

use super::limits;
use crate::guard;
use crate::model::Bitmap;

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

impl ImageDecoder {
    pub fn decode(&self, bytes: &[u8]) -> Result<Bitmap> {
        let decode = || {
            if bytes.starts_with(KTX2_SIGNATURE) {
                self.decode_ktx2(bytes)
            } else {
                self.decode_common(bytes)
            }
        };
        guard::catch_panic(decode).context("it is damaged")?
    }

    fn decode_common(&self, bytes: &[u8]) -> Result<Bitmap> {
        let reader = || ImageReader::new(Cursor::new(bytes)).with_guessed_format();
        let (width, height) = reader()?.into_dimensions()?;
        self.reserve(width, height)?;
        let mut reader = reader()?;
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
