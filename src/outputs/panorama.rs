//! Joins the six faces of a cube into a 360° picture, in the equirectangular projection that viewers expect.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3, vec2};
use image::imageops::interpolate_bilinear;
use image::{DynamicImage, Rgb32FImage};

use crate::math::yaw_pitch;

/// A face's half-width, as the tangent of an angle. It is over 1, so that no seam reads past a face's edge.
pub const FACE_TANGENT: f32 = 1.02;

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

/// `faces` are in the order of [`face_rotations`].
pub fn join(faces: Vec<DynamicImage>, [width, height]: [u32; 2]) -> Rgb32FImage {
    let mut panorama = Rgb32FImage::new(width, height);
    for (face, rotation) in faces.into_iter().zip(face_rotations()) {
        let (face, to_face) = (face.into_rgb32f(), rotation.inverse());
        let last = (face.width() - 1) as f32;
        for (x, y, pixel) in panorama.enumerate_pixels_mut() {
            let yaw = (0.5 - (x as f32 + 0.5) / width as f32) * TAU;
            let pitch = (0.5 - (y as f32 + 0.5) / height as f32) * PI;
            let direction = to_face * yaw_pitch(yaw, pitch) * Vec3::NEG_Z;
            let tangents = vec2(direction.x, -direction.y) / -direction.z;
            if direction.z < 0.0 && tangents.abs().max_element() < FACE_TANGENT.midpoint(1.0) {
                let at = (tangents / FACE_TANGENT + 1.0) / 2.0 * (last + 1.0) - 0.5;
                *pixel = interpolate_bilinear(&face, at.x.clamp(0.0, last), at.y.clamp(0.0, last))
                    .unwrap_or(*pixel);
            }
        }
    }
    panorama
}
