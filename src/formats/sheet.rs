//! A drawing to trace over: a picture, or a page of a PDF.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::Pdf;
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::Pixel;

use super::{read_file, read_picture};
use crate::guard;
use crate::model::Bitmap;

/// The longer side of a sheet, in pixels. Every GPU takes a texture of this size.
const MAX_SIDE: u32 = 3072;

pub struct Sheet {
    /// The picture is opaque, on white.
    pub picture: Bitmap,
    pub pages: u32,
}

/// `page` counts from 1.
pub fn read_sheet(path: &Path, page: u32) -> Result<Sheet> {
    if path.extension().is_some_and(|own| own.eq_ignore_ascii_case("pdf")) {
        let drawn = read_file(path)
            .and_then(|bytes| guard::catch_panic(|| draw_page(bytes, page)).context("it is damaged")?);
        return drawn.with_context(|| format!("cannot use {}", path.display()));
    }
    let mut picture = image::DynamicImage::from(read_picture(path)?.pixels());
    if picture.width().max(picture.height()) > MAX_SIDE {
        picture = picture.thumbnail(MAX_SIDE, MAX_SIDE);
    }
    let mut picture = picture.into_rgba8();
    for pixel in picture.pixels_mut() {
        let own = std::mem::replace(pixel, [u8::MAX; 4].into());
        pixel.blend(&own);
    }
    Ok(Sheet { picture, pages: 1 })
}

fn draw_page(bytes: Vec<u8>, number: u32) -> Result<Sheet> {
    let pdf = Pdf::new(bytes).map_err(|_| anyhow!("it is damaged, or needs a password"))?;
    let pages = pdf.pages().len() as u32;
    let page = pdf.pages().get(number as usize - 1).with_context(|| format!("it has no page {number}"))?;
    let (width, height) = page.render_dimensions();
    let scale = MAX_SIDE as f32 / width.max(height);
    ensure!(scale * width.min(height) >= 1.0, "its page has no size");
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let drawn = hayro::render(
        page,
        &RenderCache::new(),
        &InterpreterSettings::default(),
        &RenderSettings::default(),
        &size,
    );
    let picture =
        Bitmap::from_raw(drawn.width().into(), drawn.height().into(), drawn.data_as_u8_slice().into());
    Ok(Sheet { picture: picture.context("its page cannot be drawn")?, pages })
}
