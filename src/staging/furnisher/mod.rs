//! Puts groups in a room: it tries each one's places from the cheapest up, and keeps the first that breaks none of the
//! [`rules`], and after which all that could be reached still can.

mod rules;

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use fastrand::Rng;
use glam::{Vec3, Vec3Swizzles, vec2};

use self::rules::{LOW, overlap};
use super::Request;
use super::fittings::Kind;
use super::group::{Group, Item, Stance};
use super::room_survey::RoomSurvey;
use super::uses::Brief;
use super::walkways::Walkways;
use crate::arrange::room_faces::SKIRTING;
use crate::layout::Style;
use crate::math::yaw_of;
use crate::region;
use crate::remodel::shape::Zone;
use crate::sim::Body;

/// A standing piece clears the skirting, and a hung one lies on the wall.
pub const WALL_GAP: f32 = SKIRTING.x + 0.004;
/// A way is wider than its body by this much on each side, which is more than the grid's error.
const ELBOW_ROOM: f32 = 0.06;
const TURNING_RADIUS: f32 = 0.76;
/// Furniture may cut off this many square metres of floor that could be stood on.
const MOST_CUT_OFF: f32 = 0.12;
/// The places along a wall and on the floor are this far apart, and so many are tried that pass the quick tests.
const STEP: f32 = 0.1;
const MOST_TRIES: usize = 40;
const MOST_PLACES: f32 = 2500.0;

#[derive(Clone)]
pub struct Furnisher<'a> {
    pub survey: &'a RoomSurvey<'a>,
    pub brief: Brief,
    pub style: Style,
    pub is_for_wheelchair: bool,
    pub random: Rng,
    /// Later attempts choose smaller things, and stray further from the best places.
    pub attempt: u64,
    /// How many of the things that the room needs have found no place.
    pub missing: usize,
    pub placed: Vec<Placed>,
    /// The wall behind the room's main piece, as a point on it and its normal.
    pub feature: Option<Spot>,
    pub walkways: Walkways,
    /// The floor that the users of pieces need.
    in_use: Vec<Zone>,
    walkers: Vec<Walker>,
}

#[derive(Clone, Copy)]
pub struct Placed {
    pub name: &'static str,
    pub size: Option<Vec3>,
    pub zone: Zone,
    pub stance: Stance,
    pub is_always_on: bool,
}

/// A group's origin, on the floor, and the way that it faces.
#[derive(Clone, Copy)]
pub struct Spot {
    pub at: Vec3,
    pub facing: Vec3,
}

/// A body that must still get everywhere.
#[derive(Clone)]
struct Walker {
    radius: f32,
    /// Each has the cells from which one thing is used.
    wanted: Vec<Arc<[usize]>>,
    cut_off: f32,
    turning_radius: f32,
}

impl Placed {
    pub fn yaw(&self) -> f32 {
        yaw_of(-self.zone.normal())
    }
}

impl Spot {
    pub fn along(&self) -> Vec3 {
        Vec3::Y.cross(self.facing)
    }

    fn zone(&self, foot: Vec3, size: Vec3, turn: f32) -> Zone {
        let middle = self.at + self.along() * foot.x + Vec3::Y * foot.y + self.facing * foot.z;
        let along = self.along().rotate_y(turn.to_radians());
        Zone::on_line(middle - along * size.x / 2.0, middle + along * size.x / 2.0, size.z, size.y)
    }
}

impl<'a> Furnisher<'a> {
    pub fn new(survey: &'a RoomSurvey<'a>, request: &Request, brief: Brief) -> Self {
        let (walkways, level) = (survey.walkways.clone(), survey.level());
        let bodies = [Some(Body::STANDING), request.keeps_wheelchair_clear.then_some(Body::WHEELCHAIR)];
        let walkers = bodies.into_iter().flatten().map(|body| {
            let radius = body.radius + ELBOW_ROOM;
            let fittings = survey
                .fittings
                .iter()
                .filter(|own| own.zone.foot().y < level + LOW && own.zone.size().y > 0.2);
            let zones = survey
                .ways
                .iter()
                .map(|own| own.grown(Vec3::Z * (radius - 0.25)))
                .chain(fittings.map(|own| own.zone.grown(Vec3::splat(radius + 0.2))));
            let mut wanted = Vec::from_iter(zones.map(|own| Arc::from(walkways.cells_in(&own))));
            let flood = walkways.flood(radius, &wanted);
            wanted.retain(|cells| flood.reaches(cells));
            let turns = body.radius > Body::STANDING.radius && walkways.widest(&flood) >= TURNING_RADIUS;
            Walker {
                radius,
                wanted,
                cut_off: flood.cut_off,
                turning_radius: if turns { TURNING_RADIUS } else { 0.0 },
            }
        });
        // A body that cannot get into the empty room asks nothing of it.
        let walkers = walkers.filter(|own| own.radius < 0.3 || !own.wanted.is_empty()).collect();
        let fronts = survey.fittings.iter().filter(|own| {
            !matches!(own.kind, Kind::Rug | Kind::Lamp | Kind::Curtain | Kind::Other)
                && own.zone.foot().y < level + 0.5
        });
        let margin = |kind| {
            if matches!(
                kind,
                Kind::Bed
                    | Kind::Sofa
                    | Kind::Bedside
                    | Kind::CoffeeTable
                    | Kind::Table
                    | Kind::Desk
                    | Kind::Seat
            ) {
                0.0
            } else {
                0.6
            }
        };
        let in_use = fronts.filter_map(|own| {
            let ways = [own.zone.along, -own.zone.along, own.zone.normal(), -own.zone.normal()];
            let beside = ways.map(|way| own.zone.moved(way * margin(own.kind)));
            let openness = |zone: &Zone| {
                walkways
                    .cells_in(zone)
                    .iter()
                    .map(|&cell| walkways.clearance_at(walkways.centre(cell)))
                    .sum::<f32>()
                    .to_bits()
            };
            beside.into_iter().max_by_key(openness).filter(|_| margin(own.kind) > 0.0)
        });
        Self {
            survey,
            brief,
            style: request.style,
            is_for_wheelchair: request.keeps_wheelchair_clear,
            random: Rng::with_seed(0),
            attempt: 0,
            missing: 0,
            placed: Vec::new(),
            feature: None,
            in_use: in_use.collect(),
            walkways,
            walkers,
        }
    }

    pub fn for_attempt(&self, seed: u64, attempt: u64) -> Self {
        Self { random: Rng::with_seed(seed.wrapping_add(attempt)), attempt, ..self.clone() }
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.survey.fittings.iter().any(|own| own.kind == kind)
    }

    /// Nothing more will stand on this floor.
    pub fn keep_clear(&mut self, zone: Zone) {
        self.in_use.push(zone);
    }

    /// Notes whether something that the room needs has been placed.
    pub fn need(&mut self, placed: Option<Spot>) -> Option<Spot> {
        self.missing += usize::from(placed.is_none());
        placed
    }

    /// Puts the first of some groups that fits against a wall, where that costs least.
    pub fn against_wall(
        &mut self,
        groups: impl IntoIterator<Item = Group>,
        cost: impl Fn(&Self, Spot) -> f32,
    ) -> Option<Spot> {
        groups.into_iter().find_map(|group| {
            let ([left, right], mut spots) = (group.reach(), Vec::new());
            for (wall, patch) in
                self.survey.walls.iter().flat_map(|wall| wall.region.iter().map(move |patch| (wall, patch)))
            {
                let [low, high] = region::corners(std::slice::from_ref(patch)).map(|corner| corner.x);
                // A face runs a little on into each corner, unless the wall ends there.
                let (first, last) = (low - left + WALL_GAP, high - right - WALL_GAP);
                let count = ((last - first) / STEP).floor() as i32;
                let steps =
                    (0..=count).map(|step| first + (last - first) * step as f32 / count.max(1) as f32);
                let offsets = steps.chain(
                    [first + 0.045, last - 0.045, first.midpoint(last)].into_iter().filter(|_| count >= 0),
                );
                let on_wall = offsets.map(|x| wall.frame.lift(vec2(x, 0.0)).with_y(self.survey.level()));
                spots.extend(
                    on_wall
                        .map(|at| Spot { at: at + wall.frame.normal * WALL_GAP, facing: wall.frame.normal }),
                );
            }
            self.at_cheapest(&group, spots, true, &cost)
        })
    }

    /// Puts the first of some groups that fits on the open floor, square to the room.
    pub fn on_floor(
        &mut self,
        groups: impl IntoIterator<Item = Group>,
        cost: impl Fn(&Self, Spot) -> f32,
    ) -> Option<Spot> {
        groups.into_iter().find_map(|group| {
            let points = self.walkways.points((1.5 * STEP).max((self.survey.area() / MOST_PLACES).sqrt()));
            let facings =
                [0.0, 1.0, 2.0, 3.0].map(|quarter| self.survey.zone.normal().rotate_y(quarter * FRAC_PI_2));
            let spots = points.into_iter().flat_map(|(at, _)| facings.map(|facing| Spot { at, facing }));
            self.at_cheapest(&group, spots.collect(), false, &cost)
        })
    }

    fn at_cheapest(
        &mut self,
        group: &Group,
        spots: Vec<Spot>,
        is_backed: bool,
        cost: &impl Fn(&Self, Spot) -> f32,
    ) -> Option<Spot> {
        // Each wall gets one random bias, so that another try differs in kind and each group stays centred.
        let (biases, whim) = ([(); 8].map(|()| self.random.f32()), 1.0 + 0.8 * self.attempt as f32);
        let bias = |spot: Spot| whim * biases[(yaw_of(spot.facing).to_degrees() + 382.0) as usize / 45 % 8];
        let mut costs = Vec::from_iter(
            spots
                .into_iter()
                .map(|spot| (cost(self, spot) + bias(spot), spot))
                .filter(|(cost, _)| cost.is_finite()),
        );
        costs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut tries = 0;
        costs.into_iter().map(|(_, spot)| spot).find(|&spot| {
            let fits = tries < MOST_TRIES
                && group
                    .items
                    .iter()
                    .filter(|own| !own.is_optional)
                    .all(|item| self.fitted(item, spot, is_backed).is_some());
            tries += usize::from(fits);
            fits && self.put(group, spot, is_backed)
        })
    }

    /// Returns whether the group fits there. It is then placed, with those of its optional items that fit too.
    pub fn put(&mut self, group: &Group, spot: Spot, is_backed: bool) -> bool {
        let required = Vec::from_iter(group.items.iter().filter(|own| !own.is_optional));
        if !self.put_items(&required, spot, is_backed) {
            return false;
        }
        let mut has_base = true;
        for item in &group.items {
            let is_placed = !item.is_optional
                || ((has_base || item.stance != Stance::OnTop) && self.put_items(&[item], spot, is_backed));
            has_base = if item.stance == Stance::Standing { is_placed } else { has_base };
        }
        true
    }

    fn put_items(&mut self, items: &[&Item], spot: Spot, is_backed: bool) -> bool {
        let fitted = items.iter().map(|item| self.fitted(item, spot, is_backed));
        let Some(new) = fitted.collect::<Option<Vec<_>>>() else { return false };
        let access = Vec::from_iter(items.iter().flat_map(|item| self.access_of(item, spot)));
        let obstacles = Vec::from_iter(new.iter().filter(|own| {
            own.stance == Stance::Standing
                || (own.stance != Stance::OnTop
                    && own.zone.size().z > 0.15
                    && own.zone.size().y > 0.1
                    && own.zone.foot().y < spot.at.y + 1.3)
        }));
        if !obstacles.is_empty() {
            let (mut walkways, mut walkers) = (self.walkways.clone(), self.walkers.clone());
            obstacles.into_iter().for_each(|own| walkways.block(&own.zone));
            for (index, walker) in walkers.iter_mut().enumerate() {
                // A wheelchair need not get behind every chair, or to both sides of a bed.
                let wanted = access.iter().take(if index == 0 { usize::MAX } else { 1 });
                walker.wanted.extend(
                    wanted.map(|own| {
                        Arc::from(walkways.cells_in(&own.grown(Vec3::splat(walker.radius - 0.1))))
                    }),
                );
                let flood = walkways.flood(walker.radius, &walker.wanted);
                let is_open = index > 0 || flood.cut_off <= walker.cut_off + MOST_CUT_OFF;
                if !(is_open
                    && walker.wanted.iter().all(|cells| flood.reaches(cells))
                    && walkways.widest(&flood) >= walker.turning_radius)
                {
                    return false;
                }
            }
            (self.walkways, self.walkers) = (walkways, walkers);
        }
        self.in_use.extend(access);
        self.placed.extend(new);
        true
    }

    /// What stands on a rug is raised onto it, with what that carries.
    pub fn into_pieces(mut self) -> Vec<Placed> {
        let rugs =
            Vec::from_iter(self.placed.iter().filter(|own| own.stance == Stance::Rug).map(|own| own.zone));
        let rise_of = |own: &Placed| {
            rugs.iter()
                .find(|rug| own.stance == Stance::Standing && overlap(rug, &own.zone))
                .map(|rug| (own.zone, rug.size().y))
        };
        let raised = Vec::from_iter(self.placed.iter().filter_map(rise_of));
        for piece in
            self.placed.iter_mut().filter(|own| matches!(own.stance, Stance::Standing | Stance::OnTop))
        {
            let foot = piece.zone.foot();
            let base = raised.iter().find(|(base, _)| base.grown(Vec3::Y * 0.01).contains(foot));
            piece.zone = piece.zone.moved(Vec3::Y * base.map_or(0.0, |&(_, rise)| rise));
        }
        self.placed
    }

    /// The distance from a point to the nearest way in, up to `most`.
    pub fn to_door(&self, at: Vec3, most: f32) -> f32 {
        self.survey.ways.iter().map(|own| level_distance(own, at)).fold(most, f32::min)
    }

    pub fn to_window(&self, at: Vec3, most: f32) -> f32 {
        self.survey
            .windows
            .iter()
            .filter(|own| own.looks_outside)
            .map(|own| level_distance(&own.zone, at))
            .fold(most, f32::min)
    }

    /// How far the free floor runs to the left and to the right of a spot by a wall.
    pub fn sides(&self, spot: Spot) -> [f32; 2] {
        [-1.0, 1.0].map(|side| self.run(spot.at + spot.facing * 0.25, spot.along() * side))
    }

    /// How far the room's free floor runs from a point.
    pub fn run(&self, from: Vec3, way: Vec3) -> f32 {
        let is_free = |&step: &u8| self.walkways.is_free(from + way * 0.05 * f32::from(step));
        0.05 * (0..160).take_while(is_free).count() as f32
    }
}

fn level_distance(zone: &Zone, point: Vec3) -> f32 {
    let own = zone.local(point);
    own.xz().distance(own.clamp(zone.bounds.mins, zone.bounds.maxs).xz())
}
