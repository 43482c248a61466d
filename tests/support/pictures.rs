//! Taking a small picture of a building, and reading it.

use glam::Vec3;
use image::Rgb32FImage;

use super::building::Building;
use super::{command, run};

const SIDE: u32 = 96;

/// Values as stored: sRGB for `png`, and radiance for `hdr`.
pub fn shot(building: &Building, kind: &str, flags: &str) -> Rgb32FImage {
    let folder = tempfile::tempdir().unwrap();
    let (model, picture) =
        (folder.path().join("model.gltf"), folder.path().join("shot").with_extension(kind));
    std::fs::write(&model, building.bytes()).unwrap();
    run(command(&format!("shot --size {SIDE}x{SIDE} {flags} -o")).arg(&picture).arg(&model)).done();
    image::open(picture).unwrap().into_rgb32f()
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
