//! The usual symbols of a plan: a door's swing, and a stair's arrow.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::Aabb;
use crate::model::{DoorLeaf, LeafMotion, ObjectId};
use crate::outputs::drawings::outline::WorldIsland;
use crate::outputs::drawings::polylines::Polylines;
use crate::sim::{World, usual_swing};

// Lengths are in metres.

const LEAF_THICKNESS: f32 = 0.04;
const ARC_STEPS: u8 = 16;
const TREAD_AREA: RangeInclusive<f32> = 0.1..=2.5;
const RISE: RangeInclusive<f32> = 0.09..=0.26;
/// The distance from the middle of one tread to that of the next. The longest is onto a landing.
const GOING: RangeInclusive<f32> = 0.12..=1.1;
const MIN_TREADS: usize = 3;
const MAX_FLIGHT_WIDTH: f32 = 1.5;
const MAX_CANDIDATES: usize = 4000;
const ARROW_HEAD: f32 = 0.16;

/// A leaf that swings is drawn open, with the arc of its edge. One that slides is drawn shut, with an arrow.
pub fn door(world: &World, object: ObjectId, leaf: DoorLeaf) -> Vec<Vec<Vec3>> {
    let DoorLeaf { hinge, span, motion, .. } = leaf;
    let panel = |span: Vec3, side: Vec3| {
        let across = side.normalize_or_zero() * LEAF_THICKNESS;
        vec![hinge, hinge + span, hinge + span + across, hinge + across, hinge]
    };
    match usual_swing(world, object, leaf) {
        Some(turn) => {
            let arc = (0..=ARC_STEPS)
                .map(|i| hinge + span.rotate_y(turn * FRAC_PI_2 * f32::from(i) / f32::from(ARC_STEPS)));
            vec![panel(span.rotate_y(turn * FRAC_PI_2), span), arc.collect()]
        }
        None if motion == LeafMotion::Slides => {
            let (tail, head) = (
                leaf.sill() + span / 4.0 + leaf.normal() * 0.2,
                leaf.sill() - span / 4.0 + leaf.normal() * 0.2,
            );
            let barb = |turn: f32| head + span.normalize_or_zero().rotate_y(turn) * ARROW_HEAD / 2.0;
            vec![panel(span, leaf.normal()), vec![tail, head], vec![barb(0.45), head, barb(-0.45)]]
        }
        None => vec![panel(span, leaf.normal())],
    }
}

/// The same leaf, turned about its middle to lie along a direction. A leaf's own box may be a little askew, as that
/// round two sliding panels on their two tracks is.
pub fn turned_to(leaf: DoorLeaf, along: Vec3) -> DoorLeaf {
    let span = along * leaf.span.length();
    DoorLeaf { hinge: leaf.sill() - span / 2.0, span, ..leaf }
}

/// The part of a flight of stairs that a plan shows.
pub struct Flight {
    /// The middles of its treads, from the storey's floor onwards. There are at least [`MIN_TREADS`].
    pub treads: Vec<Vec2>,
    pub width: f32,
    pub is_up: bool,
}

impl Flight {
    /// An arrow along the flight, and the line where the plan cuts one that goes up.
    pub fn symbol(&self) -> Polylines {
        let [first, second, ..] = self.treads[..] else { return Polylines::new() };
        let [.., before, head] = self.treads[..] else { return Polylines::new() };
        let ahead = (head - before).normalize();
        let barb = |turn: f32| head - Vec2::from_angle(turn).rotate(ahead) * ARROW_HEAD;
        let shaft = [vec![first - (second - first) / 2.0], self.treads.clone()].concat();
        let cut = self.is_up.then(|| break_line(head + ahead * 0.12, ahead, self.width));
        [shaft, vec![barb(0.4), head, barb(-0.4)]].into_iter().chain(cut).collect()
    }
}

/// Finds flights of stairs by their shape: level faces, each a step above the last and a step further on.
#[derive(Default)]
pub struct Stairs {
    /// The middle of each face that may be a tread, and its area.
    treads: Vec<(Vec3, f32)>,
}

impl Stairs {
    pub fn note_treads(&mut self, island: &WorldIsland, region: &Aabb) {
        let mut levels: BTreeMap<i32, (Vec3, f32)> = BTreeMap::new();
        for &[a, b, c] in &island.triangles {
            let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
            if normal.y > 0.999 && (region.mins.y..region.maxs.y).contains(&a.y) {
                let (moment, area) = levels.entry((a.y * 200.0).round() as i32).or_default();
                (*moment, *area) = (*moment + (a + b + c) * twice_area / 6.0, *area + twice_area / 2.0);
            }
        }
        let treads = levels.into_values().filter(|(_, area)| TREAD_AREA.contains(area));
        self.treads.extend(
            treads
                .map(|(moment, area)| (moment / area, area))
                .take(MAX_CANDIDATES.saturating_sub(self.treads.len())),
        );
    }

    /// The flights that leave a floor.
    pub fn flights(mut self, floor: f32, is_seen: impl Fn(Vec3) -> bool) -> Vec<Flight> {
        self.treads.retain(|&(middle, _)| is_seen(middle));
        let mut flights = Vec::<Flight>::new();
        for (way, &(first, area)) in
            [1.0, -1.0].into_iter().flat_map(|way| self.treads.iter().map(move |tread| (way, tread)))
        {
            let is_taken = flights
                .iter()
                .any(|own| own.is_up == (way > 0.0) && own.treads[0].distance(first.xz()) < *GOING.end());
            if is_taken || !RISE.contains(&(way * (first.y - floor))) {
                continue;
            }
            let next = |last: &Vec3| {
                let going = |tread: &Vec3| tread.xz().distance(last.xz());
                let steps = self
                    .treads
                    .iter()
                    .map(|&(middle, _)| middle)
                    .filter(|tread| RISE.contains(&(way * (tread.y - last.y))));
                steps
                    .filter(|tread| GOING.contains(&going(tread)))
                    .min_by(|a, b| going(a).total_cmp(&going(b)))
            };
            let treads = Vec::from_iter(std::iter::successors(Some(first), next).map(Vec3::xz));
            if treads.len() >= MIN_TREADS {
                let width = (area / treads[0].distance(treads[1])).min(MAX_FLIGHT_WIDTH);
                flights.push(Flight { treads, width, is_up: way > 0.0 });
            }
        }
        flights
    }
}

/// The slanting line, with a kink in it, where the plan cuts a flight of this width.
fn break_line(middle: Vec2, ahead: Vec2, width: f32) -> Vec<Vec2> {
    let across = (ahead.perp() + ahead * 0.3) * width / 2.0;
    let kink = |share: f32| middle + across * 0.06 * share + ahead * 0.09 * share;
    vec![
        middle - across,
        middle - across * 0.18,
        kink(-1.0),
        kink(1.0),
        middle + across * 0.18,
        middle + across,
    ]
}
