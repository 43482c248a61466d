//! Photographs: path-traced pictures of what the window draws. `docs/programmers/lighting.md` gives the method.
//!
//! A first set of long paths learns the light round the camera. The picture is then developed a tile at a time, and its
//! rays end in what was learnt. It needs no GPU and no lightmap, and the same request always gives the same picture.

mod brdf;
mod cache;
mod camera;
mod display;
mod gather;
mod geometry;
mod guide;
mod lamps;
mod learning;
mod paths;
mod sampling;
mod sight;
mod sites;
mod surface;
mod texture;
mod tile;

use std::sync::Mutex;

use anyhow::{Result, ensure};
use glam::{UVec2, Vec3};
use image::{DynamicImage, GenericImage, Rgb32FImage, RgbImage, imageops};

use self::cache::LightCache;
pub use self::camera::Camera;
use self::display::Display;
use self::geometry::Geometry;
use self::lamps::Lamps;
use self::paths::Paths;
use self::tile::{Effort, Tile};
use crate::appearance::Appearance;
use crate::light::Daylight;
use crate::math::srgb_from_linear;
use crate::render_scene::PosedModel;

/// A photo has at most this many pixels, which is 8K in any shape.
pub const MAX_PIXELS: u64 = 8192 * 8192;
/// A tile is at most so many sites a side, and a picture has at most so many in all.
const TILE_SITES: f32 = 720.0;
const MAX_SITES: f32 = 2.5e6;
/// A small picture's sites each get the most rays. A larger one has more sites for the filter to blend.
const RAYS_PER_SITE: [f32; 2] = [10.0, 16.0];
const GATHERED_RAYS: f32 = 16e6;
/// The longer side of each draft, in pixels.
const DRAFT_SIDES: [u32; 2] = [160, 400];
const PREVIEW_SIDE: u32 = 1280;
/// The share of the progress that learning takes.
const LEARNING_SHARE: f32 = 0.15;

/// What is photographed.
pub struct Subject {
    pub models: Vec<PosedModel>,
    pub daylight: Daylight,
    pub appearance: Appearance,
}

#[derive(Clone, Copy)]
pub enum Exposure {
    /// The picture holds linear radiance.
    Radiance,
    /// The picture is as the window would show it, to an eye that has adapted to the view.
    Metered,
    /// The eye has adapted to this light.
    Level(Vec3),
}

#[derive(Clone, Copy)]
pub struct Request {
    pub camera: Camera,
    pub size: [u32; 2],
    pub exposure: Exposure,
}

/// What is given a small copy of the picture, each time that it has become sharper.
pub type Watch<'a> = Option<&'a dyn Fn(&RgbImage)>;

/// `advance_to` is told the share that is done, and may stop the work.
pub fn take(
    subject: &Subject,
    request: &Request,
    advance_to: &(dyn Fn(f32) -> Result<()> + Sync),
    watch: Watch,
) -> Result<DynamicImage> {
    let (camera, size) = (&request.camera, UVec2::from(request.size));
    ensure!(
        (1..=MAX_PIXELS).contains(&size.as_u64vec2().element_product()),
        "a photo has at most 8192 × 8192 pixels"
    );
    let eye = camera.pose().translation;
    let geometry = Geometry::new(subject, eye);
    let mut paths = Paths {
        lamps: Lamps::of(&geometry),
        geometry,
        daylight: subject.daylight,
        cache: LightCache::round(eye),
    };
    learning::learn(&mut paths, camera, |share| advance_to(share * LEARNING_SHARE))?;
    let level = match request.exposure {
        Exposure::Radiance => None,
        Exposure::Metered => Some(learning::meter(&paths, camera)),
        Exposure::Level(level) => Some(level),
    };
    let display = Display::new(subject.daylight, &subject.appearance, level);
    let fitted = |side: u32| (size * side / size.max_element().max(side)).max(UVec2::ONE);
    let whole = |effort: Effort| Tile {
        paths: &paths,
        camera,
        display: &display,
        effort,
        corner: UVec2::ZERO,
        size: effort.size,
    };

    let mut preview = RgbImage::default();
    for (watch, side) in watch.into_iter().flat_map(|watch| DRAFT_SIDES.map(|side| (watch, side))) {
        let draft =
            whole(Effort { size: fitted(side), site_pixels: 1.0, rays_per_site: 6, rays_per_pixel: [2, 2] });
        preview = displayed(&draft.develop(&|_| advance_to(0.0))?, draft.size);
        watch(&preview);
    }
    let shown = fitted(PREVIEW_SIDE);
    preview =
        watch.map_or(preview.clone(), |_| imageops::resize(&preview, shown.x, shown.y, imageops::Triangle));

    let effort = effort_for(size, camera);
    let mut picture = match level {
        Some(_) => DynamicImage::new_rgb8(size.x, size.y),
        None => DynamicImage::new_rgb32f(size.x, size.y),
    };
    let (counts, done) =
        ((size.as_vec2() / (TILE_SITES * effort.site_pixels)).ceil().as_uvec2(), Mutex::new(LEARNING_SHARE));
    for place in (0..counts.y).flat_map(|y| (0..counts.x).map(move |x| UVec2::new(x, y))) {
        let rectangle =
            |size: UVec2| [size * place / counts, size * (place + 1) / counts - size * place / counts];
        let [corner, extent] = rectangle(size);
        let pixels = Tile { corner, size: extent, ..whole(effort) }.develop(&|share| {
            let mut done = done.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            *done += share * (1.0 - LEARNING_SHARE) / counts.element_product() as f32;
            advance_to(*done)
        })?;
        if let Some(radiance) = picture.as_mut_rgb32f() {
            let tile = Rgb32FImage::from_fn(extent.x, extent.y, |x, y| {
                pixels[(y * extent.x + x) as usize].to_array().into()
            });
            radiance.copy_from(&tile, corner.x, corner.y)?;
        } else if let Some(picture) = picture.as_mut_rgb8() {
            let (tile, [small_corner, small]) = (displayed(&pixels, extent), rectangle(shown));
            picture.copy_from(&tile, corner.x, corner.y)?;
            if let Some(watch) = watch.filter(|_| small.min_element() > 0) {
                preview.copy_from(
                    &imageops::thumbnail(&tile, small.x, small.y),
                    small_corner.x,
                    small_corner.y,
                )?;
                watch(&preview);
            }
        }
    }
    Ok(picture)
}

fn effort_for(size: UVec2, camera: &Camera) -> Effort {
    let pixels = size.as_vec2().element_product();
    let site_pixels = (pixels / MAX_SITES).sqrt().max(1.0);
    let rays_per_site = (GATHERED_RAYS / pixels).clamp(RAYS_PER_SITE[0], RAYS_PER_SITE[1]) as u32;
    let rays_per_pixel = match () {
        _ if camera.has_depth_of_field() => [12, 96],
        _ if site_pixels > 1.0 => [3, 12],
        _ => [7, 28],
    };
    Effort { size, site_pixels, rays_per_site, rays_per_pixel }
}

/// Each level is dithered, so that a plain wall shows no bands.
fn displayed(pixels: &[Vec3], size: UVec2) -> RgbImage {
    RgbImage::from_fn(size.x, size.y, |x, y| {
        let levels =
            pixels[(y * size.x + x) as usize].clamp(Vec3::ZERO, Vec3::ONE).map(srgb_from_linear) * 255.0;
        (levels + sampling::shift_at(UVec2::new(x, y)).x).as_u8vec3().to_array().into()
    })
}
