//! The usual symbols of a plan: a door's swing, and a stair's arrow.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::outline::{Polylines, WorldIsland};
use crate::math::Aabb;
use crate::model::{DoorLeaf, LeafMotion, ObjectId};
use crate::sim::{World, usual_swing};

// Lengths are in metres.

const LEAF_THICKNESS: f32 = 0.04;
const ARC_STEPS: u8 = 16;
const TREAD_AREA: RangeInclusive<f32> = 0.1..=2.5;
const RISE: RangeInclusive<f32> = 0.09..=0.26;
/// The distance from the middle of one tread to that of the next. The longest is onto a landing.
const GOING: RangeInclusive<f32> = 0.12..=1.1;
const MIN_TREADS: usize = 3;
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

    /// An arrow along each flight that leaves a floor, and where each begins, with whether it goes up.
    pub fn symbols(mut self, floor: f32, is_seen: impl Fn(Vec3) -> bool) -> (Polylines, Vec<(Vec2, bool)>) {
        self.treads.retain(|&(middle, _)| is_seen(middle));
        let (mut lines, mut feet) = (Polylines::new(), Vec::<(Vec2, bool)>::new());
        for (way, &(first, area)) in
            [1.0, -1.0].into_iter().flat_map(|way| self.treads.iter().map(move |tread| (way, tread)))
        {
            let is_taken = feet
                .iter()
                .any(|&(foot, is_up)| is_up == (way > 0.0) && foot.distance(first.xz()) < *GOING.end());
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
            let flight = Vec::from_iter(std::iter::successors(Some(first), next).map(Vec3::xz));
            if let [.., before, head] = flight[..]
                && flight.len() >= MIN_TREADS
            {
                let (ahead, first_going) = ((head - before).normalize(), flight[1] - flight[0]);
                let barb = |turn: f32| head - Vec2::from_angle(turn).rotate(ahead) * ARROW_HEAD;
                lines.push(vec![barb(0.4), head, barb(-0.4)]);
                if way > 0.0 {
                    lines.push(break_line(head + ahead * 0.12, ahead, area / first_going.length()));
                }
                feet.push((flight[0] - first_going, way > 0.0));
                lines.push([vec![flight[0] - first_going / 2.0], flight].concat());
            }
        }
        (lines, feet)
    }
}

/// The slanting line, with a kink in it, where the plan cuts a flight of this width.
fn break_line(middle: Vec2, ahead: Vec2, width: f32) -> Vec<Vec2> {
    let across = (ahead.perp() + ahead * 0.3) * width.min(1.5) / 2.0;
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
