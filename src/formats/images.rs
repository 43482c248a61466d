//! PNG, JPEG, WebP, KTX2, BMP, TGA and TIFF images.

use std::io::Cursor;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, ensure};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use glam::Vec3;
use image::imageops::{self, FilterType};
use image::{ImageFormat, ImageReader};
use rayon::prelude::*;

use super::limits;
use crate::guard;
use crate::model::authored::AuthoredModel;
use crate::model::{AlphaMode, Bitmap, Material, TextureImage, TextureSlot};

const KTX2_SIGNATURE: &[u8] = b"\xABKTX 20\xBB";
/// This many images are decoded at once, however many cores there are, since each takes much memory meanwhile.
const MAX_THREADS: usize = 4;
/// Images with more pixels than this take turns.
const HUGE_PIXELS: u64 = 8192 * 4096;

/// An image's file, of which only the header has been read.
pub struct EncodedImage {
    bytes: Arc<[u8]>,
    /// The image's format, or `None` for KTX2.
    format: Option<ImageFormat>,
    size: [u32; 2],
}

/// A picture, with its alpha taken from another if there is one.
pub struct EncodedTexture {
    pub colour: EncodedImage,
    pub opacity: Option<EncodedImage>,
}

/// What the images of one model have used of the limits.
#[derive(Default)]
struct ImageTotals {
    pixels: AtomicU64,
    file_bytes: AtomicU64,
}

/// Each of a model's `count` images, if a material uses it. One that cannot be read is a warning, and its materials do
/// without it. `progress` is told the share that is done.
pub fn read_used(
    count: usize,
    file_of: &(dyn Fn(usize) -> Result<EncodedTexture> + Sync),
    materials: &mut [Material],
    warnings: &mut Vec<String>,
    progress: &(dyn Fn(f32) -> Result<()> + Sync),
) -> Result<Vec<Option<Arc<TextureImage>>>> {
    let mut is_used = vec![false; count];
    for texture in materials.iter().flat_map(|material| material.textures.iter().flatten()) {
        is_used[texture.image] = true;
    }
    let (totals, begun) = (ImageTotals::default(), AtomicUsize::new(0));
    let read = |index| {
        progress(begun.fetch_add(1, Ordering::Relaxed) as f32 / count as f32)?;
        let texture = file_of(index)?;
        texture.opacity.iter().chain([&texture.colour]).try_for_each(|image| totals.add(image))?;
        texture.check().map(Arc::new)
    };
    let shared_out = is_used.into_par_iter().enumerate().with_min_len((count / MAX_THREADS).max(1));
    let checked: Vec<_> = shared_out.map(|(i, is_used)| is_used.then(|| read(i))).collect();
    // A cancelled import has not lost its images.
    progress(1.0)?;
    let images = checked.into_iter().enumerate().map(|(i, image)| {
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

/// For formats in which a picture takes the place of a material's colour, and its clear parts are holes.
pub fn replace_colours_with_pictures(model: &mut AuthoredModel) {
    const CUTOFF: f32 = 0.5;
    for material in &mut model.materials {
        let Some(image) = material.texture(TextureSlot::BaseColour).map(|texture| texture.image) else {
            continue;
        };
        material.base_colour = Vec3::ONE.extend(material.base_colour.w);
        let has_holes =
            model.images[image].as_ref().is_some_and(|image| f32::from(image.least_alpha) < CUTOFF * 255.0);
        if has_holes && material.is_opaque() {
            (material.alpha, material.double_sided) = (AlphaMode::Mask { cutoff: CUTOFF }, true);
        }
    }
}

/// A picture in a file of its own.
pub fn read_picture(path: &std::path::Path) -> Result<TextureImage> {
    let read = || {
        let colour = EncodedImage::new(super::read_file(path)?.into(), &path.to_string_lossy())?;
        EncodedTexture { colour, opacity: None }.check()
    };
    read().with_context(|| format!("cannot use the picture {}", path.display()))
}

impl ImageTotals {
    fn add(&self, image: &EncodedImage) -> Result<()> {
        let add = |total: &AtomicU64, more: u64| total.fetch_add(more, Ordering::Relaxed) + more;
        ensure!(
            add(&self.pixels, image.pixel_count()) <= limits::IMAGE_PIXELS,
            "the images together have more than {} million pixels",
            limits::IMAGE_PIXELS / 1_000_000
        );
        ensure!(
            add(&self.file_bytes, image.bytes.len() as u64) <= limits::BUFFER_BYTES,
            "the images' files together are larger than {} GiB",
            limits::BUFFER_BYTES >> 30
        );
        Ok(())
    }
}

impl EncodedTexture {
    /// Decodes it once, so that damage is found while the model is being opened.
    fn check(self) -> Result<TextureImage> {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = (self.colour.pixel_count() > HUGE_PIXELS).then(|| TURN.lock());
        let is_portable = self.opacity.is_none()
            && matches!(self.colour.format, Some(ImageFormat::Png | ImageFormat::Jpeg));
        let (pixels, file) = (self.decode()?, is_portable.then(|| self.colour.bytes.clone()));
        Ok(TextureImage::new(&pixels, file, move || self.decode().expect("it has been decoded before")))
    }

    fn decode(&self) -> Result<Bitmap> {
        let mut image = self.colour.decode()?;
        if let Some(opacity) = &self.opacity {
            let mask =
                imageops::resize(&opacity.decode()?, image.width(), image.height(), FilterType::Triangle);
            // A mask is its alpha if it has any, and otherwise its grey.
            let channel = if mask.pixels().any(|pixel| pixel[3] < u8::MAX) { 3 } else { 0 };
            image.pixels_mut().zip(mask.pixels()).for_each(|(pixel, mask)| pixel[3] = mask[channel]);
        }
        Ok(image)
    }
}

impl EncodedImage {
    /// The file's `name` is needed only for TGA, which has no signature.
    pub fn new(bytes: Arc<[u8]>, name: &str) -> Result<Self> {
        let (format, (width, height)) = if bytes.starts_with(KTX2_SIGNATURE) {
            (None, checked_ktx2_size(&bytes).context("it is damaged, or not a single flat KTX2 image")?)
        } else {
            let format = image::guess_format(&bytes)
                .or_else(|unknown| ImageFormat::from_path(name).map_err(|_| unknown))?;
            let size = guard::catch_panic(|| {
                ImageReader::with_format(Cursor::new(&bytes), format).into_dimensions()
            });
            (Some(format), size.context("it is damaged")??)
        };
        let fits = |side| (1..=limits::IMAGE_SIDE).contains(&side);
        ensure!(
            fits(width) && fits(height),
            "it is {width} × {height}, and the limit is {} a side",
            limits::IMAGE_SIDE
        );
        Ok(Self { bytes, format, size: [width, height] })
    }

    fn pixel_count(&self) -> u64 {
        self.size.map(u64::from).iter().product()
    }

    fn decode(&self) -> Result<Bitmap> {
        let decode = || {
            let Some(format) = self.format else { return self.decode_ktx2() };
            let mut reader = ImageReader::with_format(Cursor::new(&self.bytes), format);
            reader.no_limits();
            Ok(reader.decode()?.into_rgba8())
        };
        guard::catch_panic(decode).context("it is damaged")?
    }

    /// The largest mip level only.
    fn decode_ktx2(&self) -> Result<Bitmap> {
        let unreadable = |error| anyhow!("it is KTX2, but not Basis Universal that can be read ({error:?})");
        let texture = Transcoder::new(&self.bytes).map_err(unreadable)?;
        let pixels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(unreadable)?;
        Some(pixels)
            .filter(|pixels| pixels.len() as u64 == 4 * self.pixel_count())
            .and_then(|pixels| Bitmap::from_raw(self.size[0], self.size[1], pixels))
            .context("it is damaged")
    }
}

/// Width and height. The transcoder allocates whatever the header asks for, so the header is checked first.
fn checked_ktx2_size(bytes: &[u8]) -> Option<(u32, u32)> {
    const MAX_LEVELS: u32 = 16;
    // Where the index of mip levels starts, how long its entries are, and where each states its unpacked size.
    const LEVEL_INDEX: usize = 80;
    const LEVEL_ENTRY_BYTES: usize = 24;
    const UNPACKED_SIZE_OFFSET: usize = 16;
    // The size of a block of 4 × 4 pixels.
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
