//! The scene as it is arranged now, with the light that has been found so far. The solver's rays are cast into it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{Affine3A, Vec3};

use super::atlas::is_traced;
use super::colour::unpack;
use super::sky::Daylight;
use super::tiled::Tiled;
use super::traced_scene::TracedScene;
use super::tracer::{LightRay, RayTracer, TriangleHit, flags};
use crate::job::Progress;
use crate::math::Pose;
use crate::model::{ObjectId, PartId};
use crate::scene::Scene;
use crate::shader_constants::ATLAS_WIDTH;

/// The share of the light in the open that is assumed to fall on a part with no place in the lightmap.
const UNSOLVED_SHARE: f32 = 0.55;
/// A ray ends at the last of this many panes of coloured glass.
const MAX_TINTED_PANES: usize = 6;
/// A ray goes on from this many metres beyond a pane.
const PAST_PANE: f32 = 1e-3;

/// A traced scene, the poses of its objects, and the lightmap that is being solved for them.
pub struct LitScene {
    pub traced: Arc<TracedScene>,
    pub daylight: Daylight,
    /// Once this is cancelled, no ray meets anything. So a step that nobody waits for ends at once, and frees its memory.
    pub work: Progress,
    /// Each object's pose, or `None` where it is hidden. Objects added since the last [`Self::rearrange`] are missing.
    pub poses: Vec<Option<Pose>>,
    /// The scene with the finishes that the last [`Self::rearrange`] found.
    pub finished: Scene,
    /// What is drawn, as RGB9E5: all light but the sun's own rays, which the shadow map gives.
    pub lightmap: AtlasLayer,
    /// The lightmap with the sun's rays added, which is what a surface passes on in the next bounce.
    pub lightmap_with_sun: AtlasLayer,
    /// See `metadata.rs`.
    pub metadata: AtlasLayer,
    /// See `specular.rs`.
    pub specular: AtlasLayer,
    /// Whether each part is not as authored, so that rays must pass through it in the building's tracer.
    is_displaced: Vec<bool>,
    /// The displaced parts and the additions, where they are now. Only this is built again after a move.
    displaced_tracer: Option<RayTracer>,
}

/// 32 bits for each texel of the atlas. Many threads write to it at once, each to texels of its own.
#[derive(Default)]
pub struct AtlasLayer(Vec<AtomicU32>);

impl AtlasLayer {
    pub fn get(&self, texel: usize) -> u32 {
        self.0[texel].load(Relaxed)
    }

    pub fn set(&self, texel: usize, value: u32) {
        self.0[texel].store(value, Relaxed);
    }

    /// Makes `copy` the same as this. One that is so already is kept, and so stays shared.
    pub fn copy_to(&self, copy: &mut Tiled) {
        let texels = || self.0.iter().map(|value| value.load(Relaxed));
        if !texels().eq(copy.iter().copied()) {
            *copy = Tiled::default();
            *copy = Vec::from_iter(texels()).into();
        }
    }
}

/// What a ray is cast for.
#[derive(Clone, Copy, PartialEq)]
pub enum RayPurpose {
    /// The ray gathers light for a surface, so it counts the fill light, and not area lights, which are sampled
    /// directly.
    Gather,
    /// The ray sees what an eye would, for a reflection.
    View,
}

/// What lies at the end of a ray.
pub struct RayEnd {
    pub distance: f32,
    /// The radiance that comes back whatever the lightmap holds: the sky's, or a surface's own.
    pub emitted: Vec3,
    /// The bounce is `None` where the ray meets no part of the lightmap.
    pub bounce: Option<Bounce>,
}

/// A texel whose light comes back along a ray, and the share of it that does.
#[derive(Clone, Copy)]
pub struct Bounce {
    pub texel: usize,
    pub albedo: Vec3,
}

impl LitScene {
    /// The building as authored, in the dark.
    pub fn new(traced: Arc<TracedScene>, daylight: Daylight, work: Progress) -> Self {
        let mut lit = Self {
            work,
            poses: traced.scene.authored_poses().collect(),
            finished: Scene::new(traced.scene.building.clone()),
            traced: traced.clone(),
            daylight,
            lightmap: AtlasLayer::default(),
            lightmap_with_sun: AtlasLayer::default(),
            metadata: AtlasLayer::default(),
            specular: AtlasLayer::default(),
            is_displaced: Vec::new(),
            displaced_tracer: None,
        };
        lit.extend(traced);
        lit
    }

    /// The light so far, in a building whose atlas [succeeds](super::atlas::AtlasLayout::succeeded) this one's.
    pub fn succeeded(&self, traced: Arc<TracedScene>, poses: &[Option<Pose>]) -> Self {
        let mut new = Self::new(traced, self.daylight, self.work.clone());
        let layers = |lit| -> [&AtlasLayer; 4] {
            let Self { lightmap, lightmap_with_sun, metadata, specular, .. }: &Self = lit;
            [lightmap, lightmap_with_sun, metadata, specular]
        };
        for (old, new) in layers(self).into_iter().zip(layers(&new)) {
            (0..old.0.len()).for_each(|texel| new.set(texel, old.get(texel)));
        }
        new.rearrange(poses);
        new
    }

    /// Makes room for a scene's new additions. Rays meet them after the next [`Self::rearrange`].
    pub fn extend(&mut self, traced: Arc<TracedScene>) {
        for layer in [&mut self.lightmap, &mut self.lightmap_with_sun, &mut self.metadata, &mut self.specular]
        {
            layer.0.resize_with(traced.atlas.rows * ATLAS_WIDTH, AtomicU32::default);
        }
        self.traced = traced;
    }

    pub fn rearrange(&mut self, poses: &[Option<Pose>]) {
        let (scene, mut triangles) = (&self.traced.scene, Vec::new());
        (self.poses, self.finished) = (poses.to_vec(), scene.clone());
        self.is_displaced = vec![false; scene.part_count()];
        let states = scene.objects().zip(poses).zip(scene.authored_poses());
        for (index, ((object, pose), _)) in
            states.enumerate().filter(|(_, ((_, pose), authored))| *pose != authored)
        {
            let is_left_out = self.traced.leaves_out(index);
            for &id in &object.parts {
                let part = scene.part(id);
                self.is_displaced[id] = is_traced(scene, part);
                if let Some(pose) =
                    pose.filter(|_| self.is_displaced[id] && !is_left_out && scene.is_in_view(id))
                {
                    let transform = object.transform_at(&pose) * part.transform;
                    self.traced.append_triangles(id, &transform, |_| true, &mut triangles);
                }
            }
        }
        // The building's tracer has their old colours, and has what is out of view.
        let refinished = scene.finished_building.parts.iter().enumerate().filter(|_| scene.is_refinished());
        for (id, part) in refinished.filter(|&(id, part)| {
            (scene.material_of(id).is_finish || !scene.is_in_view(id)) && is_traced(scene, part)
        }) {
            if !std::mem::replace(&mut self.is_displaced[id], true) && scene.is_in_view(id) {
                self.traced.append_triangles(id, &part.transform, |_| true, &mut triangles);
            }
        }
        self.displaced_tracer = (!triangles.is_empty()).then(|| RayTracer::new(triangles));
    }

    /// The parts whose finishes have changed, or that have gone out of view or come back, since the last [`Self::rearrange`].
    pub fn refinished_parts(&self) -> Vec<PartId> {
        let (old, new) = (&self.finished, &self.traced.scene);
        let parts = (0..old.part_count()).filter(|_| old.finish_revision != new.finish_revision);
        let has_changed = |&part: &PartId| {
            let [old, new] = [old, new].map(|scene| {
                (scene.material_of(part).is_finish, &scene.material_of(part).name, scene.is_in_view(part))
            });
            old != new
        };
        parts.filter(has_changed).collect()
    }

    /// Whether nothing is moved, hidden or refinished, and no addition is shown.
    pub fn is_as_authored(&self) -> bool {
        !self.is_displaced.contains(&true) && !self.finished.is_refinished()
    }

    /// Takes a point of an object, or with `None` of the building, from where it was authored to where it is now.
    /// A hidden object is lit where it was authored.
    pub fn motion(&self, owner: Option<ObjectId>) -> Affine3A {
        self.motion_if_shown(owner).unwrap_or_default()
    }

    /// Gives what [`Self::motion`] does, but `None` for a hidden object.
    pub fn motion_if_shown(&self, owner: Option<ObjectId>) -> Option<Affine3A> {
        let Some(owner) = owner else { return Some(Affine3A::IDENTITY) };
        let (object, pose) = (self.traced.scene.object(owner), self.poses.get(owner)?.as_ref()?);
        Some(if *pose == object.authored_pose { Affine3A::IDENTITY } else { object.transform_at(pose) })
    }

    pub fn closest_hit(&self, ray: &LightRay) -> Option<TriangleHit<'_>> {
        (!self.work.is_cancelled()).then_some(())?;
        let in_place = self.traced.tracer.closest_hit(ray, &self.is_displaced);
        let Some(displaced) = &self.displaced_tracer else { return in_place };
        displaced
            .closest_hit(&ray.up_to(in_place.map_or(ray.max_distance, |hit| hit.distance)), &[])
            .or(in_place)
    }

    /// Whether a shadow ray gets through.
    pub fn is_clear(&self, ray: &LightRay) -> bool {
        self.work.is_cancelled()
            || (!self.traced.tracer.is_blocked(ray, &self.is_displaced)
                && self.displaced_tracer.as_ref().is_none_or(|displaced| !displaced.is_blocked(ray, &[])))
    }

    /// Follows a ray through any coloured glass to its end.
    pub fn cast(&self, ray: &LightRay, purpose: RayPurpose) -> RayEnd {
        let (mut ray, mut through, mut hit) = (*ray, Vec3::ONE, self.closest_hit(ray));
        for _ in 0..MAX_TINTED_PANES {
            let Some(pane) = hit.filter(|hit| hit.triangle.flags & flags::TINTED != 0) else { break };
            through *= Vec3::from(pane.triangle.albedo.map(f32::from)) / 255.0;
            ray.origin += ray.direction * (pane.distance + PAST_PANE);
            hit = self.closest_hit(&ray);
        }
        let RayEnd { distance, emitted, bounce } = self.end_of(&ray, hit, purpose);
        let bounce = bounce.map(|Bounce { texel, albedo }| Bounce { texel, albedo: albedo * through });
        RayEnd { distance, emitted: emitted * through, bounce }
    }

    fn end_of(&self, ray: &LightRay, hit: Option<TriangleHit>, purpose: RayPurpose) -> RayEnd {
        let Some(hit) = hit else {
            return RayEnd {
                distance: f32::MAX,
                emitted: self.daylight.radiance(ray.direction),
                bounce: None,
            };
        };
        if hit.is_inside_solid() {
            return RayEnd { distance: hit.distance, emitted: Vec3::ZERO, bounce: None };
        }
        let (is_gathering, triangle) = (purpose == RayPurpose::Gather, hit.triangle);
        let (albedo, emission) = if !is_gathering {
            let reflectance = self.traced.reflectance_at(&hit);
            (reflectance.albedo, reflectance.emission)
        } else {
            let is_counted = triangle.emission != 0 && triangle.flags & flags::AREA_LIGHT == 0;
            (
                Vec3::from(triangle.albedo.map(f32::from)) / 255.0,
                if is_counted { unpack(triangle.emission) } else { Vec3::ZERO },
            )
        };
        let texel = self.traced.texel_at(&hit, |texel| self.metadata.get(texel));
        let fill = if is_gathering { self.daylight.fill_from(hit.distance) } else { 0.0 };
        let mut emitted = emission + fill;
        if texel.is_none() {
            let in_the_open = self.daylight.in_shade() + self.daylight.sun_on(hit.facing_normal());
            emitted += albedo * UNSOLVED_SHARE * in_the_open;
        }
        RayEnd { distance: hit.distance, emitted, bounce: texel.map(|texel| Bounce { texel, albedo }) }
    }

    /// All the radiance that comes back along a ray, by the lightmap as it is now.
    pub fn radiance(&self, end: &RayEnd) -> Vec3 {
        match end.bounce {
            Some(Bounce { texel, albedo }) => {
                end.emitted + albedo * unpack(self.lightmap_with_sun.get(texel))
            }
            None => end.emitted,
        }
    }
}
