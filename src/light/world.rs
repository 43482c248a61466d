//! The stage as it stands now, with the light that has been found so far.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{Affine3A, Vec3};

use super::Daylight;
use super::layout::{WIDTH, takes_part};
use super::packed::unpack;
use super::stage::Stage;
use super::tracer::{Hit, Ray, Tracer, kind};
use crate::math::Pose;
use crate::model::{ObjectId, PartId};

/// The fill counts in full from surfaces this many metres away, so that corners still have shading.
const FILL_REACH: f32 = 1.2;
/// The share of the open light that is guessed for a part with none of its own.
const FAR_SHADE: f32 = 0.55;

pub struct World {
    pub stage: Arc<Stage>,
    pub daylight: Daylight,
    /// Of each object that is there.
    pub poses: Vec<Option<Pose>>,
    /// What is drawn: all but the sun's own rays, which the shadow map gives.
    pub light: Atlas,
    /// The same with those rays.
    pub shine: Atlas,
    pub words: Atlas,
    /// The parts that are not as authored, and their triangles where they are now.
    away: Vec<bool>,
    moved: Option<Tracer>,
}

/// Many threads write to it, each to slots of its own, and never while it is being read.
pub struct Atlas(Vec<AtomicU32>);

impl Atlas {
    pub fn get(&self, slot: usize) -> u32 {
        self.0[slot].load(Relaxed)
    }

    pub fn set(&self, slot: usize, value: u32) {
        self.0[slot].store(value, Relaxed);
    }

    pub fn copy(&self) -> Vec<u32> {
        self.0.iter().map(|value| value.load(Relaxed)).collect()
    }
}

/// Where a ray ends.
pub struct Seen {
    pub distance: f32,
    /// What comes back along it, whatever the light there.
    pub given: Vec3,
    /// The slot there, and the share of its light that comes back too.
    pub lit: Option<(usize, Vec3)>,
}

impl World {
    pub fn new(stage: Arc<Stage>, daylight: Daylight) -> Self {
        let atlas = || Atlas((0..stage.layout.rows * WIDTH).map(|_| AtomicU32::new(0)).collect());
        let poses = stage.scene.authored_poses().collect();
        Self {
            light: atlas(),
            shine: atlas(),
            words: atlas(),
            poses,
            stage,
            daylight,
            away: Vec::new(),
            moved: None,
        }
    }

    /// Takes on a stage that has been extended. Its new objects have no pose until the next `rearrange`.
    pub fn extend(&mut self, stage: Arc<Stage>) {
        for atlas in [&mut self.light, &mut self.shine, &mut self.words] {
            atlas.0.resize_with(stage.layout.rows * WIDTH, AtomicU32::default);
        }
        self.stage = stage;
    }

    pub fn rearrange(&mut self, poses: &[Option<Pose>]) {
        let scene = &self.stage.scene;
        self.poses = poses.to_vec();
        self.away = vec![false; scene.part_count()];
        let mut triangles = Vec::new();
        let changed =
            poses.iter().zip(scene.authored_poses()).enumerate().filter(|(_, (now, was))| *now != was);
        for (object, (pose, _)) in changed {
            for &part in
                scene.object(object).parts.iter().filter(|&&part| takes_part(scene, scene.part(part)))
            {
                self.away[part] = true;
                if let Some(pose) = pose {
                    let transform = scene.object(object).transform_at(pose) * scene.part(part).transform;
                    self.stage.add_part(part, &transform, |_| true, &mut triangles);
                }
            }
        }
        self.moved = (!triangles.is_empty()).then(|| Tracer::new(&triangles));
    }

    pub fn is_as_authored(&self) -> bool {
        !self.away.contains(&true)
    }

    /// Takes a point of a part, as authored, to where it is now.
    pub fn motion(&self, part: PartId) -> Affine3A {
        self.motion_of(self.stage.scene.part(part).owner).unwrap_or_default()
    }

    /// The same for an object, or for the building. `None` if it is not there.
    pub fn motion_of(&self, owner: Option<ObjectId>) -> Option<Affine3A> {
        let Some(owner) = owner else { return Some(Affine3A::IDENTITY) };
        let (object, pose) = (self.stage.scene.object(owner), (*self.poses.get(owner)?)?);
        Some(if pose == object.authored_pose { Affine3A::IDENTITY } else { object.transform_at(&pose) })
    }

    pub fn hit(&self, ray: &Ray) -> Option<Hit<'_>> {
        let fixed = self.stage.tracer.trace::<false>(ray, &self.away);
        let Some(moved) = &self.moved else { return fixed };
        moved.trace::<false>(&ray.up_to(fixed.map_or(ray.range, |hit| hit.distance)), &[]).or(fixed)
    }

    pub fn is_clear(&self, ray: &Ray) -> bool {
        self.stage.tracer.trace::<true>(ray, &self.away).is_none()
            && self.moved.as_ref().is_none_or(|moved| moved.trace::<true>(ray, &[]).is_none())
    }

    /// A ray that is `gathering` light for a surface leaves lamps out, and takes the fill.
    pub fn follow(&self, ray: &Ray, gathering: bool) -> Seen {
        let Some(hit) = self.hit(ray) else {
            return Seen { distance: f32::MAX, given: self.daylight.radiance(ray.direction), lit: None };
        };
        if hit.is_from_within() {
            return Seen { distance: hit.distance, given: Vec3::ZERO, lit: None };
        }
        let albedo = Vec3::from(hit.facet.albedo.map(f32::from)) / 255.0;
        let lit = self.stage.slot(&hit, |slot| self.words.get(slot)).map(|slot| (slot, albedo));
        let mut given = Vec3::splat(if gathering {
            self.daylight.fill * (hit.distance / FILL_REACH).min(1.0)
        } else {
            0.0
        });
        if hit.facet.emission != 0 && !(gathering && hit.facet.kind & kind::LAMP != 0) {
            given += unpack(hit.facet.emission);
        }
        if lit.is_none() {
            given += albedo * FAR_SHADE * (self.daylight.in_shade() + self.daylight.sun_on(hit.facing()));
        }
        Seen { distance: hit.distance, given, lit }
    }

    /// What comes back along a ray.
    pub fn radiance(&self, seen: &Seen) -> Vec3 {
        seen.lit.map_or(seen.given, |(slot, albedo)| seen.given + albedo * unpack(self.shine.get(slot)))
    }
}
