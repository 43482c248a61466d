//! Joins the six faces of a cube into a 360° picture, in the equirectangular projection that viewers expect.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, UVec2, Vec2, Vec3, vec2};
use image::imageops::interpolate_bilinear;
use image::{DynamicImage, Rgb, Rgb32FImage};
use rayon::prelude::*;

use crate::math::{pitch_of, yaw_of, yaw_pitch};
use crate::render_scene::{Bounds2, View};

/// A face's half-width, as the tangent of an angle. It is over 1, so that no seam reads past a face's edge.
const FACE_TANGENT: f32 = 1.02;

/// The way that each face looks, from a camera that looks at the panorama's middle.
pub fn face_rotations() -> [Quat; 6] {
    [(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), (3.0, 0.0), (0.0, 1.0), (0.0, -1.0)]
        .map(|(yaw, pitch)| yaw_pitch(yaw * FRAC_PI_2, pitch * FRAC_PI_2))
}

/// The field of view of each face, in radians.
pub fn face_fov() -> f32 {
    2.0 * FACE_TANGENT.atan()
}

/// The side of the faces, in pixels, that keeps all the detail of a panorama of this size.
pub fn face_side([width, height]: [u32; 2]) -> u32 {
    (width.max(2 * height) as f32 * FACE_TANGENT / PI).ceil().max(2.0) as u32
}

/// The size of the panorama that keeps all the detail of faces with this side.
pub fn size_for(face_side: u32) -> [u32; 2] {
    const MAX_HEIGHT: u32 = 4096;
    let height = ((face_side as f32 * FRAC_PI_2 / FACE_TANGENT) as u32).min(MAX_HEIGHT);
    [2 * height, height]
}

/// Reads a picture at a point that runs from 0 to 1 across it.
fn sample(picture: &Rgb32FImage, at: Vec2) -> Rgb<f32> {
    let size = UVec2::from(picture.dimensions()).as_vec2();
    let at = (at * size - 0.5).clamp(Vec2::ZERO, size - 1.0);
    interpolate_bilinear(picture, at.x, at.y).unwrap_or(Rgb([0.0; 3]))
}

/// `colour_at` is given each pixel's middle, from 0 to 1 across the picture.
fn painted([width, height]: [u32; 2], colour_at: impl Fn(Vec2) -> Rgb<f32> + Sync) -> Rgb32FImage {
    let mut picture = Rgb32FImage::new(width, height);
    picture.par_chunks_mut(3 * width as usize).enumerate().for_each(|(y, row)| {
        for (x, pixel) in row.as_chunks_mut().0.iter_mut().enumerate() {
            *pixel = colour_at((vec2(x as f32, y as f32) + 0.5) / vec2(width as f32, height as f32)).0;
        }
    });
    picture
}

/// `faces` are in the order of [`face_rotations`].
pub fn join(faces: Vec<DynamicImage>, size: [u32; 2]) -> Rgb32FImage {
    let faces = Vec::from_iter(
        faces.into_iter().map(DynamicImage::into_rgb32f).zip(face_rotations().map(Quat::inverse)),
    );
    painted(size, |at| {
        let direction = yaw_pitch((0.5 - at.x) * TAU, (0.5 - at.y) * PI) * Vec3::NEG_Z;
        let seen = faces.iter().map(|(face, to_face)| (face, to_face * direction));
        let (face, direction) = seen.min_by(|a, b| a.1.z.total_cmp(&b.1.z)).expect("a cube has faces");
        sample(face, (vec2(direction.x, -direction.y) / -direction.z / FACE_TANGENT + 1.0) / 2.0)
    })
}

/// What a view shows of a panorama whose middle looks along -Z.
pub fn view_of(panorama: &DynamicImage, view: &View, size: [u32; 2]) -> DynamicImage {
    let (panorama, Bounds2 { min, max }) = (panorama.to_rgb32f(), view.fov_tangents);
    let picture = painted(size, |at| {
        let direction = view.pose.rotation * (min + (max - min) * vec2(at.x, 1.0 - at.y)).extend(-1.0);
        sample(&panorama, 0.5 - vec2(yaw_of(direction) / TAU, pitch_of(direction) / PI))
    });
    picture.into()
}
