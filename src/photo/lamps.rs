//! Chooses which lamp a shadow ray goes to, by the light that each would give.

use fastrand::Rng;
use glam::Vec3;

use super::geometry::Geometry;
use super::sampling::{in_square, on_sphere};
use crate::light::Emitter;
use crate::light::colour::luminance;

/// The lamps that may light what the camera sees.
pub struct Lamps(Vec<Emitter>);

/// The lamps as one point has them.
pub struct LampChoice<'a> {
    lamps: &'a [Emitter],
    origin: Vec3,
    normal: Vec3,
    /// The luminance that all would give, if nothing were in the way.
    pub total: f32,
}

/// The light of one lamp, scaled to stand for all of them.
#[derive(Clone, Copy)]
pub struct LampSample {
    pub lamp: usize,
    pub light: Vec3,
    pub direction: Vec3,
}

impl Lamps {
    pub fn of(geometry: &Geometry) -> Self {
        Self(geometry.lamps.clone())
    }

    /// Forgets the lamps that no path has seen, which are those of other rooms.
    pub fn keep_only(&mut self, seen: impl IntoIterator<Item = usize>) {
        let mut is_seen = vec![false; self.0.len()];
        seen.into_iter().for_each(|lamp| is_seen[lamp] = true);
        self.0 = self.0.iter().zip(is_seen).filter(|(_, is_seen)| *is_seen).map(|(lamp, _)| *lamp).collect();
    }

    pub fn choice_at(&self, origin: Vec3, normal: Vec3) -> LampChoice<'_> {
        let total = self.0.iter().map(|lamp| luminance(lamp.light_at(origin, normal))).sum();
        LampChoice { lamps: &self.0, origin, normal, total }
    }
}

impl LampChoice<'_> {
    /// `share` picks the lamp, from 0 to 1. Gives `None` if that is hidden.
    pub fn sample(&self, geometry: &Geometry, share: f32, random: &mut Rng) -> Option<LampSample> {
        let mut left = Some(share * self.total).filter(|_| self.total > 0.0)?;
        let mut lights = self.lamps.iter().map(|lamp| lamp.light_at(self.origin, self.normal)).enumerate();
        let (lamp, light) = lights.find(|&(_, light)| {
            left -= luminance(light);
            left < 0.0
        })?;
        let ray = self.lamps[lamp].shadow_ray(self.origin, on_sphere(in_square(random)));
        let sample =
            LampSample { lamp, light: light * self.total / luminance(light), direction: ray.direction };
        (!geometry.is_blocked(&ray.with_seed(random.u32(..)))).then_some(sample)
    }
}
