//! Where the light must be solved again after something has moved or been refinished.

use std::f32::consts::PI;

use glam::Vec3;

use super::atlas::distance_to_box;
use super::colour::luminance;
use super::hemisphere::FibonacciHemisphere;
use super::lit_scene::{LitScene, RayPurpose};
use super::samples::SampleGroup;
use super::tracer::{LightRay, flags};
use crate::math::{Aabb, Pose, transform_bounds, union};
use crate::model::{DoorLeaf, Object, ObjectKind, PartId};

// Lengths are in metres.

/// An object's shade is felt as far away as the object is long, within these limits.
const MIN_SHADE_REACH: f32 = 0.4;
const MAX_SHADE_REACH: f32 = 1.3;
const LAMP_REACH: f32 = 7.0;
/// A finish colours the light as far away as it is long, up to this.
const MAX_FINISH_REACH: f32 = 6.0;
/// More parts than this with new finishes count as one.
const MAX_FINISH_REGIONS: usize = 64;
/// A doorway's light is followed this far, and only where it may be this share of the light that is there already.
const DOORWAY_REACH: f32 = 8.0;
const NOTICEABLE_SHARE: f32 = 0.1;
/// How far above a door's sill its room may reach, and how far below.
const MAX_ROOM_HEIGHT: f32 = 4.0;
const MAX_STEP_DOWN: f32 = 0.1;
/// The light on each side of a doorway is measured this far from it, with so many rays.
const DOORWAY_STANDOFF: f32 = 0.15;
const DOORWAY_RAYS: usize = 128;

/// A part of the scene whose light is out of date.
pub enum ChangedRegion {
    /// The surroundings of a place that an object has left or come to.
    Near { bounds: Aabb, reach: f32 },
    /// The darker side of a door that has opened or shut.
    BeyondDoorway {
        middle: Vec3,
        /// Square to the doorway.
        to_darker_side: Vec3,
        sill: f32,
        area: f32,
        /// How much more radiance comes from the brighter side.
        contrast: f32,
    },
}

impl ChangedRegion {
    /// Gives the region for an object that has gone from one of `poses` to the other.
    pub fn of(
        lit: &LitScene,
        object: &Object,
        is_lamp: bool,
        poses: [Option<Pose>; 2],
    ) -> impl Iterator<Item = Self> {
        let (reach, doorway) = match object.kind {
            ObjectKind::Door(leaf) => (MIN_SHADE_REACH, Some(Self::beyond(lit, &leaf))),
            ObjectKind::Veneer => (object.bounds.extents().max_element().min(MAX_FINISH_REACH), None),
            _ if is_lamp => (LAMP_REACH, None),
            _ => (object.bounds.extents().max_element().clamp(MIN_SHADE_REACH, MAX_SHADE_REACH), None),
        };
        let places = poses.into_iter().flatten();
        places.map(move |pose| Self::Near { bounds: object.bounds.transform_by(&pose), reach }).chain(doorway)
    }

    pub fn round_lamp(position: Vec3) -> Self {
        Self::Near { bounds: Aabb::new(position, position), reach: LAMP_REACH }
    }

    /// Gives the regions for parts that have been given new finishes.
    pub fn round_finishes(lit: &LitScene, parts: &[PartId]) -> Vec<Self> {
        let shown = parts.iter().map(|&part| lit.traced.scene.part(part));
        let mut boxes = Vec::from_iter(
            shown.filter_map(|part| Some(transform_bounds(&part.bounds, &lit.motion_if_shown(part.owner)?))),
        );
        if boxes.len() > MAX_FINISH_REGIONS {
            boxes = vec![union(boxes)];
        }
        let near = |bounds: Aabb| Self::Near {
            bounds,
            reach: bounds.extents().max_element().clamp(MIN_SHADE_REACH, MAX_FINISH_REACH),
        };
        boxes.into_iter().map(near).collect()
    }

    /// `centre` is where the group is now.
    pub fn holds(&self, group: &SampleGroup, centre: Vec3) -> bool {
        match *self {
            Self::Near { bounds, reach } => distance_to_box(centre, &bounds) < reach,
            Self::BeyondDoorway { middle, to_darker_side, sill, area, contrast } => {
                // The light falls off as from a disc that faces the group.
                let let_in = contrast * area / (PI * centre.distance_squared(middle) + area);
                (centre - middle).dot(to_darker_side) > 0.0
                    && centre.distance(middle) < DOORWAY_REACH
                    && (-MAX_STEP_DOWN..MAX_ROOM_HEIGHT).contains(&(centre.y - sill))
                    && group
                        .uncovered_samples()
                        .any(|sample| let_in > NOTICEABLE_SHARE * luminance(sample.light()))
            }
        }
    }

    fn beyond(lit: &LitScene, leaf: &DoorLeaf) -> Self {
        let middle = leaf.hinge + (leaf.span + Vec3::Y * leaf.height) / 2.0;
        let through = leaf.span.normalize_or(Vec3::X).cross(Vec3::Y);
        let [ahead, behind] = [through, -through].map(|side| {
            let radiances = FibonacciHemisphere::new(side, DOORWAY_RAYS, 0.5, 0.0).map(|direction| {
                let ray =
                    LightRay::new(middle + side * DOORWAY_STANDOFF, direction, flags::DOORWAY | flags::GLASS);
                lit.radiance(&lit.cast(&ray, RayPurpose::Gather))
            });
            luminance(radiances.sum()) / DOORWAY_RAYS as f32
        });
        Self::BeyondDoorway {
            middle,
            to_darker_side: through * (behind - ahead).signum(),
            sill: leaf.hinge.y,
            area: leaf.span.length() * leaf.height,
            contrast: (ahead - behind).abs(),
        }
    }
}
