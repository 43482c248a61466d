//! Taking a small picture of a building, and reading it.

use std::path::Path;

use glam::Vec3;
use image::Rgb32FImage;

use super::building::Building;
use super::{command, run};

const SIDE: u32 = 96;

/// Values as stored: sRGB for `png`, and radiance for `hdr`.
pub fn shot(building: &Building, kind: &str, flags: &str) -> Rgb32FImage {
    shot_of_contents("model.gltf", &building.bytes(), kind, flags)
}

pub fn shot_of_contents(name: &str, contents: &[u8], kind: &str, flags: &str) -> Rgb32FImage {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), contents).unwrap();
    shot_of_file(folder.path().join(name), kind, flags)
}

/// The path is from `tests/data`.
pub fn shot_of_file(model: impl AsRef<Path>, kind: &str, flags: &str) -> Rgb32FImage {
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("shot").with_extension(kind);
    let size = if flags.contains("--size") { String::new() } else { format!("--size {SIDE}x{SIDE}") };
    run(command(&format!("shot {size} {flags} -o")).arg(&picture).arg(model.as_ref())).done();
    image::open(picture).unwrap().into_rgb32f()
}

/// The share of the values that differ by more than `step`.
pub fn share_differing(a: &Rgb32FImage, b: &Rgb32FImage, step: f32) -> f32 {
    a.iter().zip(b.iter()).filter(|(a, b)| (*a - *b).abs() > step).count() as f32 / a.len() as f32
}

/// The colour at shares of the way across and down.
pub fn at(picture: &Rgb32FImage, x: f32, y: f32) -> Vec3 {
    picture.get_pixel((x * picture.width() as f32) as u32, (y * picture.height() as f32) as u32).0.into()
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, within: f32) {
    assert!(found.abs_diff_eq(expected, within), "{found} is not {expected}");
}

pub fn mean(picture: &Rgb32FImage) -> Vec3 {
    picture.pixels().map(|pixel| Vec3::from(pixel.0)).sum::<Vec3>() / picture.pixels().len() as f32
}
