//! What lies round a place: whether it is indoors, out of doors or inside a solid. Every length here is in metres.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::math::Aabb;
use crate::model::{Model, PartId};
use crate::spatial_index::{RayHit, SpatialIndex};

/// This turn, in radians, keeps rays from running along walls.
const SKEW: f32 = 0.3;

/// The building itself, for rays that pass through its doors and furniture.
#[derive(Clone, Copy)]
pub struct Fabric<'a> {
    pub model: &'a Model,
    pub spatial: &'a SpatialIndex,
}

/// What encloses a place.
#[derive(Clone, Copy, PartialEq)]
pub enum Walls {
    Upright,
    /// On some side the roof comes down to the floor, as in a loft.
    RoofToFloor,
}

impl Fabric<'_> {
    pub fn ray(self, from: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.spatial.cast_ray(from, direction, range, |part| self.includes(part))
    }

    pub fn triangles_in(self, region: &Aabb, mut visit: impl FnMut([Vec3; 3])) {
        self.spatial.triangles_in(region, |part| self.includes(part), |_, corners| visit(corners));
    }

    /// Whether a place on a floor is inside one closed block, such as the house next door on a site model.
    pub fn is_buried(self, floor: Vec3) -> bool {
        const HEIGHT: f32 = 1.1;
        const DIRECTIONS: usize = 4;
        let inside_of = |i: usize| {
            let direction = Vec3::X.rotate_y(SKEW + TAU * i as f32 / DIRECTIONS as f32);
            let hit = self.ray(floor + Vec3::Y * HEIGHT, direction, f32::MAX).filter(|hit| hit.is_back)?;
            Some((hit.part, hit.island(self.model).triangles.start))
        };
        // Terrain is often several blocks that share their sides, and so is told by its top.
        let is_under_top = self.ray(floor + Vec3::Y * HEIGHT, Vec3::Y, f32::MAX).is_some_and(|top| {
            top.is_back && top.island(self.model).thickness.is_some_and(|thickness| thickness > 0.0)
        });
        is_under_top || inside_of(0).is_some_and(|first| (1..DIRECTIONS).all(|i| inside_of(i) == Some(first)))
    }

    /// Gives `None` for a place that is not enclosed. `headroom` is `None` under the open sky. With a roof over it, a
    /// place may be open on one side, and its walls may be as far off as a hall's.
    pub fn walls_round(self, floor: Vec3, headroom: Option<f32>) -> Option<Walls> {
        const DIRECTIONS: usize = 6;
        const MAX_YARD_WALL_DISTANCE: f32 = 14.0;
        const MAX_HALL_WALL_DISTANCE: f32 = 60.0;
        const OVER_FENCES: f32 = 2.15;
        const UNDER_CEILING: f32 = 0.1;
        const EAVES: f32 = 0.25;
        // Both are of a normal's vertical component.
        const MAX_WALL_LEAN: f32 = 0.02;
        const MIN_ROOF_LEAN: f32 = 0.3;
        let range = if headroom.is_some() { MAX_HALL_WALL_DISTANCE } else { MAX_YARD_WALL_DISTANCE };
        let high = headroom.map_or(OVER_FENCES, |headroom| OVER_FENCES.min(headroom - UNDER_CEILING));
        // A garden fence is too low, and a tree's crown is not upright. An attic is upright only low down, if at all.
        let wall_towards = |i: usize| {
            let direction = Vec3::X.rotate_y(SKEW + TAU * i as f32 / DIRECTIONS as f32);
            let wall_at = |height: f32| {
                let lean = self.ray(floor + Vec3::Y * height, direction, range)?.normal.y;
                let is_roof = headroom.is_some() && lean < -MIN_ROOF_LEAN;
                (lean.abs() < MAX_WALL_LEAN)
                    .then_some(Walls::Upright)
                    .or(is_roof.then_some(Walls::RoofToFloor))
            };
            wall_at(high).and_then(|wall| if wall == Walls::Upright { Some(wall) } else { wall_at(EAVES) })
        };
        let (mut walls, mut open_sides_left) = (Walls::Upright, usize::from(headroom.is_some()));
        for wall in (0..DIRECTIONS).map(wall_towards) {
            match wall {
                Some(Walls::Upright) => {}
                Some(Walls::RoofToFloor) => walls = Walls::RoofToFloor,
                None => open_sides_left = open_sides_left.checked_sub(1)?,
            }
        }
        Some(walls)
    }

    fn includes(self, part: PartId) -> bool {
        self.model.parts[part].owner.is_none()
    }
}
