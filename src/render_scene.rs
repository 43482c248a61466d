//! One moment as plain data: all that the renderer is told.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3, Vec2, Vec3};
use rapier3d::parry::query::Ray;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::appearance::Appearance;
use crate::light::FrameLight;
use crate::math::{Aabb, BoundingVolume, Plane, Pose, forward, heading, smoothstep};
use crate::model::{Bitmap, Model, ObjectId, ObjectKind, PartId};
use crate::scene::Scene;
use crate::shader_constants::MAX_SECTION_PLANES;

/// How far the eye rises into something overhead before that has faded away, in metres.
const OVERHEAD_FADE: f32 = 0.6;

/// How strongly what is selected glows.
pub const SELECTED_HIGHLIGHT: f32 = 0.7;

/// The opacity of what is seen through.
pub const FAINT: f32 = 0.14;

/// An sRGB colour that some elements are shown in, in place of their own, by element.
pub type Tints = Arc<FxHashMap<usize, [u8; 3]>>;

/// Everything that one frame shows. It holds handles, so it is cheap to make afresh for each frame.
pub struct RenderScene {
    /// The building comes first.
    pub models: Vec<PosedModel>,
    pub light: FrameLight,
    pub appearance: Appearance,
    /// Drawn in order, over the models.
    pub overlays: Vec<Overlay>,
    pub comfort_fade: ComfortFade,
    pub section_box: Option<SectionBox>,
    /// Where shadows are sharpest, if that is not round the eye.
    pub shadow_focus: Option<Vec3>,
}

impl RenderScene {
    pub fn new(models: Vec<PosedModel>, light: FrameLight) -> Self {
        Self {
            models,
            light,
            appearance: Appearance::default(),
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

    /// Takes away the glow of what is pointed at or held, for a picture that is saved.
    pub fn remove_highlights(&mut self) {
        self.models.iter_mut().flat_map(|posed| &mut posed.objects).for_each(|object| object.highlight = 0.0);
        self.models[0].selected_elements.clear();
    }

    /// Makes some of the scene's elements glow.
    pub fn highlight(&mut self, scene: &Scene, elements: &[usize]) {
        for object in (0..scene.object_count()).filter(|&object| elements.contains(&scene.element_of(object)))
        {
            let glow = &mut self.object_mut(object).highlight;
            *glow = glow.max(SELECTED_HIGHLIGHT);
        }
        self.models[0].selected_elements = elements.to_vec();
    }

    pub fn tint(&mut self, scene: &Scene, tints: &Tints) {
        for object in 0..scene.object_count() {
            self.object_mut(object).tint = tints.get(&scene.element_of(object)).copied();
        }
        self.models[0].tints = Some(tints.clone());
    }

    /// Draws some elements faintly, so that what is behind them shows.
    pub fn see_through(&mut self, scene: &Scene, elements: &Arc<FxHashSet<usize>>) {
        for object in (0..scene.object_count()).filter(|&object| elements.contains(&scene.element_of(object)))
        {
            self.object_mut(object).opacity *= FAINT;
        }
        self.models[0].faint_elements = Some(elements.clone());
    }

    /// Makes a scene of one model, as authored.
    #[cfg(test)]
    pub fn of(model: &Arc<Model>, eye: Vec3, light: FrameLight) -> Self {
        Self::new(
            vec![PosedModel::new(model, eye, |object| Some(model.objects[object].authored_pose))],
            light,
        )
    }
}

/// The region outside which the building and its furniture are not drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SectionBox {
    pub bounds: Aabb,
    /// What is behind any of these is cut away too.
    planes: [Option<Plane>; MAX_SECTION_PLANES],
}

impl SectionBox {
    /// Planes past [`MAX_SECTION_PLANES`] are not used.
    pub fn new(bounds: Aabb, planes: impl IntoIterator<Item = Plane>) -> Self {
        let mut planes = planes.into_iter().fuse();
        Self { bounds, planes: std::array::from_fn(|_| planes.next()) }
    }

    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        self.planes.into_iter().map_while(|plane| plane)
    }

    pub fn contains_point(&self, point: Vec3) -> bool {
        self.bounds.contains_local_point(point) && self.planes().all(|plane| plane.height_of(point) >= 0.0)
    }

    pub fn contains(&self, other: &Aabb) -> bool {
        self.bounds.contains(other) && self.planes().all(|plane| plane.heights_of(other)[0] >= 0.0)
    }

    pub fn intersects(&self, other: &Aabb) -> bool {
        self.bounds.intersects(other) && self.planes().all(|plane| plane.heights_of(other)[1] >= 0.0)
    }

    /// How far along a ray it is entered and left.
    pub fn clip_ray(&self, origin: Vec3, direction: Vec3) -> Option<[f32; 2]> {
        let (mut near, mut far) = self.bounds.clip_ray_parameters(&Ray::new(origin, direction))?;
        for plane in self.planes() {
            // Adding zero turns -0 into 0, whose quotient has the sign that this needs.
            let rate = plane.normal.dot(direction) + 0.0;
            let crossing = -plane.height_of(origin) / rate;
            if rate >= 0.0 { near = near.max(crossing) } else { far = far.min(crossing) }
        }
        (near < far).then_some([near, far])
    }
}

/// One placement of a model. Any number may share a model, which is then uploaded once and drawn instanced.
pub struct PosedModel {
    pub model: Arc<Model>,
    /// The state of each of the model's objects.
    pub objects: Vec<ObjectState>,
    /// The model's elements that glow, that are left out, faint or tinted, as far as they belong to no object.
    pub selected_elements: Vec<usize>,
    pub unseen_elements: Option<Arc<FxHashSet<usize>>>,
    pub faint_elements: Option<Arc<FxHashSet<usize>>>,
    pub tints: Option<Tints>,
    /// Where its parts begin in the numbering of the [`Scene`] that is lit. `None` for what is no part of that scene,
    /// such as a person's figure: that has no lightmap, and the section box does not cut it.
    pub first_scene_part: Option<PartId>,
    pub casts_shadows: bool,
    /// The model shows in mirrors alone, as one's own figure does.
    pub is_only_reflected: bool,
    /// The scale of each object, about its own origin.
    pub scale: f32,
}

impl PosedModel {
    /// What is overhead thins away as the eye rises into it. An object with no pose is not drawn.
    pub fn new(model: &Arc<Model>, eye: Vec3, pose_of: impl Fn(ObjectId) -> Option<Pose>) -> Self {
        let overhead = model.objects.iter().filter(|object| object.kind == ObjectKind::Overhead);
        let underside = overhead
            .map(|object| object.bounds.transform_by(&object.authored_pose).mins.y)
            .fold(f32::MAX, f32::min);
        let overhead_opacity = 1.0 - smoothstep((eye.y - underside) / OVERHEAD_FADE);
        let states = model.objects.iter().enumerate().map(|(i, object)| match pose_of(i) {
            Some(pose) if object.kind == ObjectKind::Overhead => {
                ObjectState { opacity: overhead_opacity, ..ObjectState::at(pose) }
            }
            Some(pose) => ObjectState::at(pose),
            None => ObjectState { opacity: 0.0, ..ObjectState::at(object.authored_pose) },
        });
        Self {
            model: model.clone(),
            objects: states.collect(),
            selected_elements: Vec::new(),
            unseen_elements: None,
            faint_elements: None,
            tints: None,
            first_scene_part: Some(0),
            casts_shadows: true,
            is_only_reflected: false,
            scale: 1.0,
        }
    }

    /// Where a part is, or `None` if it is not drawn.
    pub fn transform_of(&self, part: PartId) -> Option<Affine3A> {
        let part = &self.model.parts[part];
        let Some(owner) = part.owner else {
            let is_unseen = self.unseen_elements.as_ref().is_some_and(|own| own.contains(&part.element));
            return (!is_unseen).then_some(part.transform);
        };
        let ObjectState { pose, opacity, .. } = &self.objects[owner];
        (*opacity > 0.0)
            .then(|| self.resizing(pose) * self.model.objects[owner].transform_at(pose) * part.transform)
    }

    /// The transform that scales an object about its own origin.
    pub fn resizing(&self, pose: &Pose) -> Affine3A {
        Affine3A::from_mat3_translation(Mat3::IDENTITY * self.scale, pose.translation * (1.0 - self.scale))
    }

    /// The building, and then each addition. An object with no pose is not drawn, and nor is what is out of view.
    pub fn of_scene(scene: &Scene, eye: Vec3, pose_of: impl Fn(ObjectId) -> Option<Pose>) -> Vec<Self> {
        let unseen_elements = Some(scene.out_of_view().clone()).filter(|own| !own.is_empty());
        let pose_of =
            |object| pose_of(object).filter(|_| !scene.out_of_view().contains(&scene.element_of(object)));
        let added = scene.added().map(|(object, added)| Self {
            first_scene_part: Some(added.first_part),
            ..Self::new(&added.model, eye, |_| pose_of(object))
        });
        [Self { unseen_elements, ..Self::new(&scene.finished_building, eye, pose_of) }]
            .into_iter()
            .chain(added)
            .collect()
    }
}

/// Where an object is, and how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObjectState {
    pub pose: Pose,
    /// How strongly it glows, from 0 to 1.
    pub highlight: f32,
    /// An sRGB colour that takes the place of its own, and of any glow.
    pub tint: Option<[u8; 3]>,
    /// The opacity, from 0, not drawn, to 1.
    pub opacity: f32,
}

impl ObjectState {
    pub fn at(pose: Pose) -> Self {
        Self { pose, highlight: 0.0, tint: None, opacity: 1.0 }
    }
}

/// What darkens a headset's view, each from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ComfortFade {
    /// The fade of the whole view, to black.
    pub fade: f32,
    /// The darkening of the view's edges.
    pub vignette: f32,
}

/// An axis-aligned rectangle, by its least and greatest corners.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Bounds2 {
    pub min: Vec2,
    pub max: Vec2,
}

impl Bounds2 {
    pub fn centre(&self) -> Vec2 {
        (self.max + self.min) / 2.0
    }

    pub fn merged(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }
}

/// A camera, or one eye.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub pose: Pose,
    /// The tangents of the angles to the left and bottom edges, then to the right and top ones.
    pub fov_tangents: Bounds2,
}

impl View {
    /// The window's vertical field of view, unless the settings say otherwise.
    pub const FOV_Y: f32 = 60f32.to_radians();

    /// The point between the eyes.
    pub fn middle(views: &[Self]) -> Vec3 {
        views.iter().map(|view| view.pose.translation).sum::<Vec3>() / views.len() as f32
    }

    /// A view that looks through the middle of a picture of this size.
    pub fn symmetric(pose: Pose, fov_y: f32, [width, height]: [u32; 2]) -> Self {
        let half = (fov_y / 2.0).tan() * Vec2::new(width as f32 / height.max(1) as f32, 1.0);
        Self { pose, fov_tangents: Bounds2 { min: -half, max: half } }
    }

    /// A level camera whose lens is shifted to show the same middle, so that verticals stay vertical.
    pub fn upright(self) -> Self {
        const STEEPEST: f32 = 60f32.to_radians();
        let rise = Vec2::Y * forward(&self.pose).y.clamp(-1.0, 1.0).asin().clamp(-STEEPEST, STEEPEST).tan();
        Self {
            pose: Pose::new(self.pose.translation, Vec3::Y * heading(self.pose.rotation)),
            fov_tangents: Bounds2 { min: self.fov_tangents.min + rise, max: self.fov_tangents.max + rise },
        }
    }
}

/// A flat card of the interface in a headset, for its compositor to lay over the scene.
pub struct Panel {
    /// Panels of one name have one size.
    pub name: &'static str,
    pub pixels: [u32; 2],
    /// Laid out in its pixels.
    pub overlays: Vec<Overlay>,
    /// The pose of the panel's middle, in the play area. The panel faces +Z.
    pub pose: Pose,
    pub metres: Vec2,
}

/// Unlit, blended triangles.
#[derive(Clone)]
pub struct Overlay {
    pub vertices: Vec<OverlayVertex>,
    pub indices: Vec<u32>,
    /// Premultiplied sRGB.
    pub texture: Option<Arc<Bitmap>>,
    /// The transform to the world; or, on a screen, to pixels from the top left.
    pub transform: Affine3A,
    /// Only this rectangle of the vertices' own x and y is drawn.
    pub clip_rect: [Vec2; 2],
    /// Whether what is in front of it hides it.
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
