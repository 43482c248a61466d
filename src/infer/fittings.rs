//! Knows the fittings that stand on a floor as furniture does. Every length here is in metres.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::placed_islands::{IslandId, PlacedIslands};
use super::upright_box::UprightBox;

/// A fitting is plumbed in if a wall is this near to it.
const MAX_GAP_TO_WALL: f32 = 0.08;
/// What a person can walk into or through is at least this high.
const DOOR_HEIGHT: f32 = 1.75;

/// Islands that stand together on a floor.
struct Shape<'a> {
    islands: &'a PlacedIslands<'a>,
    /// The shape's islands, in order.
    members: &'a [IslandId],
    fitted: UprightBox,
    /// The shape's longer side, its height and its shorter side.
    size: Vec3,
}

pub fn is_fitting(islands: &PlacedIslands, members: &[IslandId]) -> bool {
    let fitted = islands.upright_box(members);
    let shape = Shape { islands, members, size: fitted.bounds.extents(), fitted };
    shape.is_wc() || shape.is_bath() || shape.is_shower() || shape.is_open_door()
}

impl Shape<'_> {
    /// A WC sticks out from a wall, with a low seat that is round in front and, unlike a chair's, stands on a pedestal.
    fn is_wc(&self) -> bool {
        const SEAT: RangeInclusive<f32> = 0.15..=0.55;
        const ANKLE: f32 = 0.12;
        let Self { fitted: UprightBox { across, through, .. }, size, .. } = *self;
        let has_seat = |front: Vec3| {
            let corner = |side: f32| 0.46 * (front * size.x + through * side * size.z);
            let ankle = self.fitted.foot() + Vec3::Y * ANKLE + front * size.x;
            self.has_wall(-front, size.x / 2.0)
                && self.top_at(front * 0.25 * size.x).is_some_and(|top| SEAT.contains(&top))
                && [-1.0, 1.0].into_iter().all(|side| self.top_at(corner(side)).is_none())
                && self.distance_to_itself(ankle, -front, size.x).is_some()
        };
        self.has_size(0.48..=0.85, 0.35..=1.1, 0.33..=0.58) && (has_seat(across) || has_seat(-across))
    }

    /// A bath is a trough, with a rim on all four sides.
    fn is_bath(&self) -> bool {
        const MIN_DEPTH: f32 = 0.25;
        self.has_size(1.3..=2.0, 0.4..=0.8, 0.65..=1.0)
            && self.top_at(Vec3::ZERO).is_some_and(|bottom| {
                let inside = self.fitted.foot() + Vec3::Y * (bottom + MIN_DEPTH);
                self.fitted
                    .sides()
                    .into_iter()
                    .all(|(way, _)| self.distance_to_itself(inside, way, self.size.x).is_some())
            })
    }

    /// A shower is a tray in a corner, or a cubicle that is too deep for a wardrobe and has room to stand in.
    fn is_shower(&self) -> bool {
        const PLAN: RangeInclusive<f32> = 0.7..=1.8;
        const MAX_TRAY: f32 = 0.3;
        const ELBOW_ROOM: f32 = 0.25;
        let walls =
            || self.fitted.sides().into_iter().filter(|&(way, half)| self.has_wall(way, half)).count();
        let has_standing_room = || {
            let [knee, chest] = [MAX_TRAY, 1.2].map(|height| self.fitted.foot() + Vec3::Y * height);
            self.distance_to_itself(knee, Vec3::Y, DOOR_HEIGHT - MAX_TRAY - 0.05).is_none()
                && self
                    .fitted
                    .sides()
                    .into_iter()
                    .all(|(way, _)| self.distance_to_itself(chest, way, ELBOW_ROOM).is_none())
        };
        (self.has_size(PLAN, 0.0..=MAX_TRAY, PLAN) && walls() >= 2)
            || (self.has_size(PLAN, DOOR_HEIGHT..=f32::MAX, PLAN) && walls() >= 1 && has_standing_room())
    }

    /// An open door has a slab of a door's size, and with its frame takes in floor that, unlike a wardrobe's, has
    /// nothing over it.
    fn is_open_door(&self) -> bool {
        // A leaf is wider than twice this, and fills both of these heights.
        const FROM_MIDDLE: f32 = 0.22;
        const HEIGHTS: [f32; 2] = [0.15, 1.7];
        let meets_leaf = |(way, half): (Vec3, f32)| {
            let points = HEIGHTS.map(|height| {
                [-1.0, 1.0].map(|side| way.cross(Vec3::Y) * side * FROM_MIDDLE + Vec3::Y * height)
            });
            let outside = self.fitted.foot() + way * 2.0 * half;
            points
                .as_flattened()
                .iter()
                .all(|&point| self.distance_to_itself(outside + point, -way, 4.0 * half).is_some())
        };
        let open_sides =
            || self.fitted.sides().into_iter().filter(|&(way, half)| self.top_at(way * 0.4 * half).is_none());
        self.size.y >= DOOR_HEIGHT
            && open_sides().count() >= 2
            && self.fitted.sides().into_iter().any(meets_leaf)
    }

    fn has_size(
        &self,
        length: RangeInclusive<f32>,
        height: RangeInclusive<f32>,
        width: RangeInclusive<f32>,
    ) -> bool {
        length.contains(&self.size.x) && height.contains(&self.size.y) && width.contains(&self.size.z)
    }

    fn has_wall(&self, way: Vec3, half: f32) -> bool {
        let middle = self.fitted.foot() + Vec3::Y * self.size.y / 2.0;
        let hit = self.islands.cast_ray_past(self.members, middle, way, half + MAX_GAP_TO_WALL);
        hit.is_some_and(|hit| self.islands.bounds_at(&hit).extents().y >= DOOR_HEIGHT)
    }

    /// The height of its top, this far from its middle. `None` where there is none of it.
    fn top_at(&self, offset: Vec3) -> Option<f32> {
        let above = self.size.y + 0.01;
        let from = self.fitted.foot() + offset + Vec3::Y * above;
        self.distance_to_itself(from, Vec3::NEG_Y, above).map(|distance| above - distance)
    }

    fn distance_to_itself(&self, from: Vec3, direction: Vec3, range: f32) -> Option<f32> {
        let is_own = |part, triangle| self.islands.is_among(self.members, part, triangle);
        self.islands.spatial.cast_ray_among(from, direction, range, |_| true, is_own).map(|hit| hit.distance)
    }
}
