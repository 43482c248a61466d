//! A light that is sampled with shadow rays: a lamp, or a piece of a bright surface.

use std::collections::BTreeSet;
use std::f32::consts::PI;

use glam::{Affine3A, Vec3, vec3};

use super::sky::{Daylight, NITS_PER_UNIT};
use super::tracer::{LightRay, TriangleHit, flags};
use crate::math::{quantile, smoothstep};
use crate::model::{Lamp, ObjectId, SpotCone};

/// A lamp is as large as the glowing bulb or shade round it, within these limits in metres. A lamp with neither is a
/// bare bulb.
const MIN_LAMP_RADIUS: f32 = 0.03;
const MAX_LAMP_RADIUS: f32 = 0.6;
/// An emitter reaches at most this share of the way to the nearest wall.
const WALL_CLEARANCE: f32 = 0.8;
/// A shadow ray stops short of an emitter, which is often inside its own fitting: by the emitter's radius and a margin,
/// up to this many metres.
const MAX_SHADOW_GAP: f32 = 0.05;
const SHADOW_GAP_MARGIN: f32 = 0.01;
/// A lamp gets no brighter within this many metres, since the lightmap could not show it.
const MIN_LAMP_DISTANCE: f32 = 0.17;
/// A direction lies in an area light's plane if its cosine with the normal is less than this.
const IN_PLANE_COSINE: f32 = 0.3;
/// The points of an emitter, as shares of its radius, that a soft shadow's rays go to: a tetrahedron's corners.
pub const SOFT_SHADOW_OFFSETS: [Vec3; 4] =
    [vec3(0.58, 0.58, 0.58), vec3(0.58, -0.58, -0.58), vec3(-0.58, 0.58, -0.58), vec3(-0.58, -0.58, 0.58)];
/// What a shadow ray passes through.
pub const CASTS_NO_SHADOW: u8 = flags::DOORWAY | flags::GLASS;

#[derive(Clone, Copy)]
pub struct Emitter {
    /// The object that carries it.
    pub owner: Option<ObjectId>,
    kind: EmitterKind,
    position: Vec3,
    direction: Vec3,
    /// The light that it gives to a surface that faces it a metre away.
    intensity: Vec3,
    /// The distance at which the emitter's light has faded to nothing, and its size for soft shadows, in metres.
    range: f32,
    radius: f32,
}

#[derive(Clone, Copy)]
enum EmitterKind {
    Point,
    Spot(SpotCone),
    Area { area: f32 },
}

impl Emitter {
    /// Gives `None` for a lamp that is off. `motion` takes it to where it is now.
    pub fn of_lamp<'a>(
        lamp: &Lamp,
        motion: &Affine3A,
        daylight: &Daylight,
        closest_hit: impl Fn(&LightRay) -> Option<TriangleHit<'a>>,
    ) -> Option<Self> {
        (daylight.has_lamps && (daylight.is_dusk || !lamp.waits_for_dusk) && lamp.candela != Vec3::ZERO)
            .then_some(())?;
        let position = motion.transform_point3(lamp.position);
        let hits = all_round().filter_map(|direction| {
            closest_hit(&LightRay::new(position, direction, CASTS_NO_SHADOW).up_to(MAX_LAMP_RADIUS))
        });
        let to_fitting = hits.filter(|hit| hit.triangle.flags & flags::FITTING != 0).map(|hit| hit.distance);
        let emitter = Self {
            owner: lamp.owner,
            kind: lamp.cone.map_or(EmitterKind::Point, EmitterKind::Spot),
            position,
            direction: motion.transform_vector3(lamp.direction).normalize_or_zero(),
            intensity: lamp.candela / (NITS_PER_UNIT * PI),
            range: lamp.range,
            radius: quantile(to_fitting, 0.5).unwrap_or(0.0).max(MIN_LAMP_RADIUS),
        };
        Some(emitter.clear_of_walls(closest_hit))
    }

    pub fn of_area(
        owner: Option<ObjectId>,
        position: Vec3,
        direction: Vec3,
        area: f32,
        area_times_emission: Vec3,
    ) -> Self {
        // The radius is a little less than half the side of a square of its area.
        let (kind, radius) = (EmitterKind::Area { area }, 0.4 * area.sqrt());
        Self {
            owner,
            kind,
            position,
            direction,
            intensity: area_times_emission / PI,
            range: f32::MAX,
            radius,
        }
    }

    /// The light that it gives to a point, if nothing is in the way.
    pub fn light_at(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let (to_emitter, distance) = (self.position - position).normalize_and_length();
        let (cosine, squared) = (-to_emitter.dot(self.direction), distance * distance);
        let clamped_squared = squared.max(MIN_LAMP_DISTANCE * MIN_LAMP_DISTANCE);
        let falloff = match self.kind {
            EmitterKind::Point => 1.0 / clamped_squared,
            EmitterKind::Spot(SpotCone { cos_outer, cos_inner }) => {
                smoothstep((cosine - cos_outer) / (cos_inner - cos_outer).max(0.001)) / clamped_squared
            }
            // The light falls off as a disc's does, which stays finite close up.
            EmitterKind::Area { area } => cosine.max(0.0) / (squared + area / PI),
        };
        let within_range = (1.0 - (distance / self.range).powi(4)).max(0.0);
        self.intensity * falloff * to_emitter.dot(normal).max(0.0) * within_range
    }

    /// The ray to the point that is `offset` radii from its centre.
    pub fn shadow_ray(&self, from: Vec3, offset: Vec3) -> LightRay {
        let offset = if self.is_flat() { offset.reject_from_normalized(self.direction) } else { offset };
        let ray =
            LightRay::between(from, self.position + offset * self.radius, CASTS_NO_SHADOW | flags::FITTING);
        ray.up_to(ray.max_distance - MAX_SHADOW_GAP.min(self.radius + SHADOW_GAP_MARGIN))
    }

    /// The places of the lamps that only one of two lists has, at that brightness.
    pub fn differences(old: &[Self], new: &[Self]) -> Vec<Vec3> {
        let [old, new] = [old, new].map(|all| {
            let lamps = all.iter().filter(|own| !own.is_flat());
            BTreeSet::from_iter(
                lamps.map(|own| [own.position, own.intensity].map(|own| own.to_array().map(f32::to_bits))),
            )
        });
        old.symmetric_difference(&new).map(|[position, _]| position.map(f32::from_bits).into()).collect()
    }

    fn is_flat(&self) -> bool {
        matches!(self.kind, EmitterKind::Area { .. })
    }

    /// Shrinks it so that no part of it reaches through the wall that it hangs on.
    pub fn clear_of_walls<'a>(self, closest_hit: impl Fn(&LightRay) -> Option<TriangleHit<'a>>) -> Self {
        let walls = all_round()
            .filter(|direction| !self.is_flat() || direction.dot(self.direction).abs() < IN_PLANE_COSINE)
            .filter_map(|direction| {
                let ignores = CASTS_NO_SHADOW | flags::FITTING | flags::OBJECT;
                closest_hit(&LightRay::new(self.position, direction, ignores).up_to(self.radius))
            });
        Self { radius: walls.map(|hit| WALL_CLEARANCE * hit.distance).fold(self.radius, f32::min), ..self }
    }
}

/// Fourteen directions, spread over the sphere.
fn all_round() -> impl Iterator<Item = Vec3> {
    Vec3::AXES.into_iter().chain(SOFT_SHADOW_OFFSETS.map(Vec3::normalize)).flat_map(|own| [own, -own])
}
