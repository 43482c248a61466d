//! The light that a scene is seen by. Radiance 1 is a white wall in open shade.

use glam::{Vec3, vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Daylight {
    pub to_sun: Vec3,
    /// Irradiance on a surface that faces it.
    pub sun: Vec3,
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub ground: Vec3,
    pub cloud_cover: f32,
    /// Stands in for bounced light: what reaches faces that look up, and down.
    pub ambient: [Vec3; 2],
    /// Added on the sun's side and taken from the other, so that walls that meet differ in tone.
    pub ambient_sunward: Vec3,
    /// How much light and dark a mirror shows, from 0 to 1.
    pub reflection_contrast: f32,
    pub exposure: f32,
}

impl Daylight {
    /// A clear mid-morning. North is -Z.
    pub fn morning() -> Self {
        Self {
            to_sun: vec3(0.55, 0.60, 0.58).normalize(),
            sun: vec3(4.7, 4.2, 3.4),
            zenith: vec3(0.20, 0.40, 0.88),
            horizon: vec3(0.78, 0.88, 1.0),
            ground: vec3(0.30, 0.38, 0.24),
            cloud_cover: 0.9,
            ambient: [vec3(0.90, 0.92, 0.96), vec3(0.72, 0.67, 0.60)],
            ambient_sunward: vec3(0.18, 0.16, 0.13),
            reflection_contrast: 0.8,
            exposure: 1.0,
        }
    }

    /// White radiance 1 from every direction, and nothing else.
    pub fn uniform() -> Self {
        Self {
            sun: Vec3::ZERO,
            zenith: Vec3::ONE,
            horizon: Vec3::ONE,
            ground: Vec3::ONE,
            cloud_cover: 0.0,
            ambient: [Vec3::ONE; 2],
            ambient_sunward: Vec3::ZERO,
            reflection_contrast: 0.0,
            ..Self::morning()
        }
    }
}
