//! One moment as plain data: all that the renderer is told.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};

use crate::light::Daylight;
use crate::math::Pose;
use crate::scene::{Image, Scene};

pub struct Snapshot {
    /// The building comes first.
    pub models: Vec<Posed>,
    pub daylight: Daylight,
    /// Drawn in order, over the models.
    pub overlays: Vec<Overlay>,
    pub veil: Veil,
}

impl Snapshot {
    pub fn new(models: Vec<Posed>, daylight: Daylight) -> Self {
        Self { models, daylight, overlays: Vec::new(), veil: Veil::default() }
    }

    /// A scene as authored, with nobody in it.
    pub fn of(scene: &Arc<Scene>, daylight: Daylight) -> Self {
        let objects = scene.objects.iter().map(|object| Shown::at(object.home)).collect();
        Self::new(vec![Posed { scene: scene.clone(), objects, casts_shadows: true }], daylight)
    }
}

pub struct Posed {
    pub scene: Arc<Scene>,
    /// One for each of the scene's objects.
    pub objects: Vec<Shown>,
    pub casts_shadows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shown {
    pub pose: Pose,
    /// From 0 to 1.
    pub highlight: f32,
    /// From 0, not drawn, to 1.
    pub opacity: f32,
}

impl Shown {
    pub fn at(pose: Pose) -> Self {
        Self { pose, highlight: 0.0, opacity: 1.0 }
    }
}

/// What darkens a headset's view, each from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Veil {
    pub fade: f32,
    pub vignette: f32,
}

/// A camera, or one eye.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub pose: Pose,
    /// The tangents of the angles to the left and bottom edges, then to the right and top ones.
    pub edges: [Vec2; 2],
}

impl View {
    /// The window's vertical field of view.
    pub const FOV_Y: f32 = 60f32.to_radians();

    pub fn symmetric(pose: Pose, fov_y: f32, [width, height]: [u32; 2]) -> Self {
        let half = (fov_y / 2.0).tan() * Vec2::new(width as f32 / height.max(1) as f32, 1.0);
        Self { pose, edges: [-half, half] }
    }
}

/// Unlit, blended triangles.
pub struct Overlay {
    pub vertices: Vec<OverlayVertex>,
    pub indices: Vec<u32>,
    /// Premultiplied sRGB.
    pub picture: Option<Arc<Image>>,
    /// To the world; or, on a screen, to pixels from the top left.
    pub transform: Affine3A,
    /// Only this rectangle of the vertices' own x and y is drawn.
    pub crop: [Vec2; 2],
    pub hidden_by_scene: bool,
}

impl Default for Overlay {
    fn default() -> Self {
        Self {
            vertices: Vec::new(),
            indices: Vec::new(),
            picture: None,
            transform: Affine3A::IDENTITY,
            crop: [Vec2::MIN, Vec2::MAX],
            hidden_by_scene: true,
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct OverlayVertex {
    pub position: Vec3,
    pub uv: Vec2,
    /// Premultiplied sRGB.
    pub colour: [u8; 4],
}
