//! One moment as plain data: all that the renderer is told.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3};

use crate::light::FrameLight;
use crate::math::{Aabb, Pose, smoothstep};
use crate::model::PartId;
use crate::model::{Image, Model, ObjectId, ObjectKind};
use crate::scene::Scene;

/// In metres.
const OVERHEAD_FADE: f32 = 0.6;

pub struct RenderScene {
    /// The building comes first.
    pub models: Vec<PosedModel>,
    pub light: FrameLight,
    /// Drawn in order, over the models.
    pub overlays: Vec<Overlay>,
    pub comfort_fade: ComfortFade,
    /// In the dollhouse, the box outside which the building is not drawn.
    pub section_box: Option<Aabb>,
    /// Where shadows are sharpest, if that is not round the eye.
    pub shadow_focus: Option<Vec3>,
}

impl RenderScene {
    pub fn new(models: Vec<PosedModel>, light: FrameLight) -> Self {
        Self {
            models,
            light,
            overlays: Vec::new(),
            comfort_fade: ComfortFade::default(),
            section_box: None,
            shadow_focus: None,
        }
    }

    /// How one of the scene's objects is drawn. The scene's models must come first, as [`PosedModel::of_scene`] gives them.
    pub fn object_mut(&mut self, object: ObjectId) -> &mut ObjectState {
        match object.checked_sub(self.models[0].objects.len()) {
            None => &mut self.models[0].objects[object],
            Some(addition) => &mut self.models[1 + addition].objects[0],
        }
    }

    /// A scene as authored, with nobody in it.
    #[cfg(test)]
    pub fn of(scene: &Arc<Model>, eye: Vec3, light: FrameLight) -> Self {
        Self::new(
            vec![PosedModel::new(scene, eye, |object| Some(scene.objects[object].authored_pose))],
            light,
        )
    }
}

pub struct PosedModel {
    pub model: Arc<Model>,
    /// One for each of the scene's objects.
    pub objects: Vec<ObjectState>,
    /// Where its parts begin in the numbering of the [`Scene`] that is lit. `None` for what is no part of that scene,
    /// such as a person's figure: that has no lightmap, and the section box does not cut it.
    pub first_scene_part: Option<PartId>,
    pub casts_shadows: bool,
    /// Of each object, about its own origin.
    pub scale: f32,
}

impl PosedModel {
    /// What is overhead thins away as the eye rises into it. An object with no pose is not drawn.
    pub fn new(scene: &Arc<Model>, eye: Vec3, pose_of: impl Fn(ObjectId) -> Option<Pose>) -> Self {
        let overhead = scene.objects.iter().filter(|object| object.kind == ObjectKind::Overhead);
        let underside = overhead
            .map(|object| object.bounds.transform_by(&object.authored_pose).mins.y)
            .fold(f32::MAX, f32::min);
        let thinned = 1.0 - smoothstep((eye.y - underside) / OVERHEAD_FADE);
        let shown = scene.objects.iter().enumerate().map(|(i, object)| match pose_of(i) {
            Some(pose) if object.kind == ObjectKind::Overhead => {
                ObjectState { opacity: thinned, ..ObjectState::at(pose) }
            }
            Some(pose) => ObjectState::at(pose),
            None => ObjectState { opacity: 0.0, ..ObjectState::at(object.authored_pose) },
        });
        Self {
            model: scene.clone(),
            objects: shown.collect(),
            first_scene_part: Some(0),
            casts_shadows: true,
            scale: 1.0,
        }
    }

    /// The building, and then each addition. An object with no pose is not drawn.
    pub fn of_scene(scene: &Scene, eye: Vec3, pose_of: impl Fn(ObjectId) -> Option<Pose>) -> Vec<Self> {
        let added = scene.added().map(|(object, added)| Self {
            first_scene_part: Some(added.first_part),
            ..Self::new(&added.model, eye, |_| pose_of(object))
        });
        [Self::new(&scene.building, eye, &pose_of)].into_iter().chain(added).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObjectState {
    pub pose: Pose,
    /// From 0 to 1.
    pub highlight: f32,
    /// From 0, not drawn, to 1.
    pub opacity: f32,
}

impl ObjectState {
    pub fn at(pose: Pose) -> Self {
        Self { pose, highlight: 0.0, opacity: 1.0 }
    }
}

/// What darkens a headset's view, each from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ComfortFade {
    pub fade: f32,
    pub vignette: f32,
}

/// A camera, or one eye.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub pose: Pose,
    /// The tangents of the angles to the left and bottom edges, then to the right and top ones.
    pub fov_tangents: [Vec2; 2],
}

impl View {
    /// The window's vertical field of view, unless the settings say otherwise.
    pub const FOV_Y: f32 = 60f32.to_radians();

    /// Between the eyes.
    pub fn middle(views: &[Self]) -> Vec3 {
        views.iter().map(|view| view.pose.translation).sum::<Vec3>() / views.len() as f32
    }

    pub fn symmetric(pose: Pose, fov_y: f32, [width, height]: [u32; 2]) -> Self {
        let half = (fov_y / 2.0).tan() * Vec2::new(width as f32 / height.max(1) as f32, 1.0);
        Self { pose, fov_tangents: [-half, half] }
    }
}

/// Unlit, blended triangles.
pub struct Overlay {
    pub vertices: Vec<OverlayVertex>,
    pub indices: Vec<u32>,
    /// Premultiplied sRGB.
    pub texture: Option<Arc<Image>>,
    /// To the world; or, on a screen, to pixels from the top left.
    pub transform: Affine3A,
    /// Only this rectangle of the vertices' own x and y is drawn.
    pub clip_rect: [Vec2; 2],
    pub is_depth_tested: bool,
}

impl Default for Overlay {
    fn default() -> Self {
        Self {
            vertices: Vec::new(),
            indices: Vec::new(),
            texture: None,
            transform: Affine3A::IDENTITY,
            clip_rect: [Vec2::MIN, Vec2::MAX],
            is_depth_tested: true,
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
