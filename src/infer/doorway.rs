//! Whether a slab closes a doorway: as it stands, or once it is swung shut. Every length here is in metres.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use super::placed_islands::{IslandId, PlacedIslands};
use super::upright_box::UprightBox;
use crate::math::{Aabb, horizontal};
use crate::spatial_index::RayHit;

/// A leaf that hangs in front of its wall covers at most this much of each jamb.
const MAX_OVERLAP: f32 = 0.25;
/// A rebated leaf covers less than this, and a sliding one more.
const MIN_SLIDING_OVERLAP: f32 = 0.025;
const PARALLEL_COSINE: f32 = 0.99;
/// A cubicle's door is no higher than this.
const MAX_CUBICLE_HEIGHT: f32 = 2.1;

/// How exactly a leaf must fit.
#[derive(Clone, Copy)]
pub struct Tolerances {
    /// The most that may lie between a leaf and its jambs, lintel or floor.
    pub max_gap: f32,
    /// A leaf with something nearer than this before or behind it is a panel or a wardrobe's.
    pub min_passage: f32,
}

/// How a leaf belongs to its doorway.
pub enum Fit {
    Shut,
    /// The leaf hangs in front of the wall or of another leaf, and so can only slide.
    Overlapping,
    /// The leaf stands open about the edge whose foot is `hinge`. A turn by `angle` radians about Y shuts it.
    Open {
        hinge: Vec3,
        angle: f32,
    },
}

/// A slab that may be a door leaf, in a place where it may be shut.
#[derive(Clone, Copy)]
pub struct LeafPlace<'a> {
    islands: &'a PlacedIslands<'a>,
    /// The leaf's own islands, in order, which rays pass through.
    members: &'a [IslandId],
    tolerances: Tolerances,
    /// Handles, a frame or a name show it to be a door, so it needs no lintel.
    is_proved: bool,
    centre: Vec3,
    across: Vec3,
    /// Half its width, height and thickness.
    half: Vec3,
}

/// Where a ray from the middle of a leaf meets a jamb or the lintel.
struct Reveal {
    /// How much of it the leaf covers.
    overlap: f32,
    /// The reveal is in the leaf's own plane.
    is_flush: bool,
}

impl<'a> LeafPlace<'a> {
    pub fn new(
        islands: &'a PlacedIslands<'a>,
        members: &'a [IslandId],
        slab: &UprightBox,
        tolerances: Tolerances,
        is_proved: bool,
    ) -> Self {
        let half = slab.bounds.half_extents();
        Self {
            islands,
            members,
            tolerances,
            is_proved,
            centre: slab.foot() + Vec3::Y * half.y,
            across: slab.across,
            half,
        }
    }

    /// Gives `None` if the leaf belongs to no doorway.
    pub fn fit(self) -> Option<Fit> {
        self.fit_as_it_stands(false).or_else(|| self.fit_when_swung())
    }

    /// The way along its wall in which it has more room to slide.
    pub fn way_to_slide(self) -> Vec3 {
        let room = |way| self.ray(self.centre, way, 3.0 * self.half.x).map_or(f32::MAX, |hit| hit.distance);
        if room(self.across) >= room(-self.across) { self.across } else { -self.across }
    }

    /// Whether it is shut between two jambs, with no lintel, as a cubicle's door is. Each jamb is unlike the leaf, where
    /// the panels of a screen are all alike.
    pub fn hangs_between_jambs(self) -> bool {
        const MAX_LEAF_THICKNESS: f32 = 0.06;
        const MAX_LEAF_WIDTH: f32 = 1.25;
        const MAX_GAP_BELOW: f32 = 0.35;
        const PAST_EDGE: f32 = 0.025;
        const REACH: f32 = 0.3;
        const MIN_DIFFERENCE: f32 = 0.04;
        // A mullion is narrower than this, and the panel between two mullions is no door.
        const MIN_WALL_LENGTH: f32 = 0.3;
        let Self { centre, half, .. } = self;
        let is_jamb = |along: Vec3| {
            let beside = centre + along * (half.x + PAST_EDGE);
            let [front, back] = self.sides().map(|side| {
                self.ray(beside + side * REACH, -side, 2.0 * REACH)
                    .filter(|hit| hit.normal.dot(side) > PARALLEL_COSINE)
            });
            front.zip(back).is_some_and(|(front, back)| {
                let (jamb, thickness) =
                    (self.islands.bounds_at(&front), 2.0 * REACH - front.distance - back.distance);
                let is_wall = horizontal(jamb.extents()).length() > MIN_WALL_LENGTH;
                match thickness > 2.0 * half.z + MIN_DIFFERENCE {
                    true => is_wall,
                    false => {
                        jamb.maxs.y > centre.y + half.y + MIN_DIFFERENCE && half.y < MAX_CUBICLE_HEIGHT / 2.0
                    }
                }
            })
        };
        let raised = Self { tolerances: Tolerances { max_gap: MAX_GAP_BELOW, ..self.tolerances }, ..self };
        2.0 * half.z <= MAX_LEAF_THICKNESS
            && 2.0 * half.x <= MAX_LEAF_WIDTH
            && self.has_passage(self.tolerances.min_passage)
            && [self.across, -self.across].into_iter().all(is_jamb)
            && raised.is_at_floor_level()
    }

    pub fn fit_as_it_stands(self, is_swung: bool) -> Option<Fit> {
        // A wardrobe is shallower than this.
        const ROOMY: f32 = 0.75;
        self.has_passage(self.tolerances.min_passage).then_some(())?;
        let near = self.reveal(-self.across, self.half.x)?;
        // The other leaf of a pair stands open too.
        let far = self
            .reveal(self.across, self.half.x)
            .or_else(|| self.reveal(self.across, 3.0 * self.half.x).filter(|_| is_swung))?;
        let is_between_jambs = near.is_flush && far.is_flush && !is_swung;
        let has_lintel = self.reveal(Vec3::Y, self.half.y).is_some_and(|lintel| {
            self.stops_below_ceiling() && ((is_between_jambs && lintel.is_flush) || self.has_wall_above())
        });
        let needs_none = || self.is_proved && is_between_jambs && self.has_passage(ROOMY);
        ((has_lintel || needs_none()) && self.is_at_floor_level()).then_some(())?;
        let slides = [near, far].iter().any(|jamb| !jamb.is_flush && jamb.overlap > MIN_SLIDING_OVERLAP);
        Some(if slides { Fit::Overlapping } else { Fit::Shut })
    }

    /// Tries it on each edge, in line with and square to the largest face near that edge.
    fn fit_when_swung(self) -> Option<Fit> {
        const MIN_ANGLE: f32 = 0.03;
        const MAX_ANGLE: f32 = 2.2;
        let mut tries = [self.across, -self.across].into_iter().flat_map(|span| {
            let edge = self.centre - span * self.half.x;
            let turns = self.largest_face_near(edge).into_iter();
            let ways = turns.flat_map(|normal| (0..4).map(move |i| normal.rotate_y(FRAC_PI_2 * i as f32)));
            ways.map(move |shut| (edge, shut, shut.angle_between(span).copysign(span.cross(shut).y)))
        });
        tries.find_map(|(edge, shut, angle)| {
            (MIN_ANGLE..MAX_ANGLE).contains(&angle.abs()).then_some(())?;
            Self { centre: edge + shut * self.half.x, across: shut, ..self }.fit_as_it_stands(true)?;
            Some(Fit::Open { hinge: edge - Vec3::Y * self.half.y, angle })
        })
    }

    /// The normal of an upright face that is not parallel to the leaf, as the leaf's own are.
    fn largest_face_near(self, point: Vec3) -> Option<Vec3> {
        const REACH: f32 = 0.15;
        const SQUARE: f32 = 0.9999;
        let (mut skew, region) = (Vec3::ZERO, Aabb::from_half_extents(point, Vec3::splat(REACH)));
        self.islands.spatial.triangles_in(
            &region,
            |_| true,
            |_, [a, b, c]| {
                let normal = horizontal((b - a).cross(c - a));
                let is_own = normal.normalize_or_zero().dot(self.through()).abs() > SQUARE;
                if !is_own && normal.length_squared() > skew.length_squared() {
                    skew = normal;
                }
            },
        );
        skew.try_normalize()
    }

    /// Looks in the leaf's own plane, and then just before and behind it. `half` is how far the leaf reaches that way.
    fn reveal(self, way: Vec3, half: f32) -> Option<Reveal> {
        const DEPTHS: [f32; 4] = [0.02, -0.02, 0.07, -0.07];
        let at = |depth: f32| {
            let hit = self.ray(self.centre + self.through() * depth, way, half + self.tolerances.max_gap)?;
            Some(Reveal { overlap: half - hit.distance, is_flush: depth == 0.0 })
        };
        let depths = std::iter::once(0.0).chain(DEPTHS.map(|depth| depth + self.half.z.copysign(depth)));
        // No ray meets the edge of a wall that has no thickness, so its face is looked for.
        let of_sheet = || {
            let reach = self.half.z + DEPTHS[2];
            let beyond = self.centre + way * (half + self.tolerances.max_gap) + self.through() * reach;
            let hit = self.ray(beyond, -self.through(), 2.0 * reach)?;
            let is_sheet =
                hit.island(self.islands.model).thickness.is_none_or(|own| own.abs() < f32::EPSILON.sqrt());
            (is_sheet && hit.normal.dot(self.through()) > PARALLEL_COSINE)
                .then_some(Reveal { overlap: 0.0, is_flush: true })
        };
        depths.filter_map(at).find(|reveal| reveal.overlap < MAX_OVERLAP).or_else(of_sheet)
    }

    fn has_passage(self, depth: f32) -> bool {
        // The way through is looked at this far above its middle, and so over low furniture.
        const OVER_FURNITURE: f32 = 0.3;
        let (from, range) = (self.centre + Vec3::Y * OVER_FURNITURE, self.half.z + depth);
        self.sides().into_iter().all(|side| self.ray(from, side, range).is_none())
    }

    /// Says whether the leaf has a floor beside it. In a model with no floors, a door starts where its wall does, as no
    /// window does.
    fn is_at_floor_level(self) -> bool {
        const PAST_FRAME: f32 = 0.2;
        const WALL_DEPTH: f32 = 0.6;
        const HIGHEST_SILL: f32 = 1.2;
        const ROOM_DEPTH: f32 = 10.0;
        const ROOM_HEIGHT: f32 = 2.2;
        let Self { islands, tolerances: Tolerances { max_gap, .. }, centre, half, .. } = self;
        let has_floor =
            |drop: f32| self.beside().any(|point| self.ray(point, Vec3::NEG_Y, half.y + drop).is_some());
        let starts_here =
            |wall: RayHit| (islands.bounds_at(&wall).mins.y - (centre.y - half.y)).abs() < max_gap;
        let own_wall = |(along, side): (Vec3, Vec3)| {
            self.ray(centre + along * (half.x + PAST_FRAME) + side * WALL_DEPTH, -side, 2.0 * WALL_DEPTH)
        };
        let ways =
            [self.across, -self.across].into_iter().flat_map(|along| self.sides().map(|side| (along, side)));
        // A cubicle's panels are raised off the floor, so the walls of its room are looked at too.
        let walls_across_rooms = self.sides().into_iter().filter_map(|side| {
            self.ray(centre, side, ROOM_DEPTH)
                .filter(|wall| islands.bounds_at(wall).extents().y > ROOM_HEIGHT)
        });
        let mut walls = ways.filter_map(own_wall).chain(walls_across_rooms);
        has_floor(max_gap) || (!has_floor(HIGHEST_SILL) && walls.any(starts_here))
    }

    /// A piece of wall reaches the ceiling, and a door stops at a lintel.
    fn stops_below_ceiling(self) -> bool {
        const MIN_LINTEL_HEIGHT: f32 = 0.02;
        self.beside().any(|point| self.ray(point, Vec3::Y, self.half.y + MIN_LINTEL_HEIGHT).is_none())
    }

    /// A cupboard has none.
    fn has_wall_above(self) -> bool {
        const PAST_FRAME: f32 = 0.15;
        const REACH: f32 = 0.4;
        let above = self.centre + Vec3::Y * (self.half.y + PAST_FRAME);
        self.sides().into_iter().any(|side| self.ray(above + side * REACH, -side, 2.0 * REACH).is_some())
    }

    /// A point a step in front of each face.
    fn beside(self) -> impl Iterator<Item = Vec3> {
        const STEP_AWAY: f32 = 0.25;
        self.sides().into_iter().map(move |side| self.centre + side * (self.half.z + STEP_AWAY))
    }

    fn sides(self) -> [Vec3; 2] {
        [self.through(), -self.through()]
    }

    fn through(self) -> Vec3 {
        self.across.cross(Vec3::Y)
    }

    fn ray(self, from: Vec3, direction: Vec3, range: f32) -> Option<RayHit> {
        self.islands.cast_ray_past(self.members, from, direction, range)
    }
}
