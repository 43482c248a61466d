//! Furniture that slides upright over the floor, turns in steps, and snaps to a wall.

use glam::Vec3;

use super::Pointer;
use super::carried::CarriedGroup;
use super::footprint::{Footprint, LEDGE};
use crate::math::{Pose, forward, horizontal, pitch_of, wrap_angle, yaw_of};
use crate::model::ObjectKind;
use crate::sim::world::World;

const TURN_STEP: f32 = 15f32.to_radians();
/// Just over half a step, so that a wall at any angle has a step that snaps to it.
const SNAP_ANGLE: f32 = 8f32.to_radians();
/// All in metres.
const SNAP_GAP: f32 = 0.12;
const FURTHEST: f32 = 15.0;
/// It goes over no edge with a longer drop.
const LONGEST_DROP: f32 = 1.3;
/// A click that only chooses a thing leaves it alone.
const SLACK: f32 = 0.015;
/// A held key or stick turns it again after this long.
const REPEAT_S: f32 = 0.55;
/// In radians a second: a gentler twist is a stick at rest.
const FIRM_TWIST: f32 = 0.8;
/// How much further it turns than the pointer does, with the rotate button.
const GEARING: f32 = 4.0;

pub struct Sliding {
    pub clearances: Vec<[Vec3; 2]>,
    /// To the grabbed point.
    pub distance: f32,
    footprint: Footprint,
    /// The ray, dipped by this angle, drags a point over the level plane at this height.
    dip: f32,
    plane: f32,
    /// From that point to the foot.
    offset: Vec3,
    /// As asked for, before a wall has its say.
    foot: Vec3,
    steps: f32,
    /// What it was last moved for.
    done: Option<(Vec3, f32)>,
    has_begun: bool,
    twist_s: f32,
    heading: f32,
    is_snapped: bool,
}

impl Sliding {
    pub fn new(footprint: Footprint, pose: Pose, pointer: &Pose, distance: f32) -> Self {
        let (foot, to_grab) = (footprint.foot_at(&pose), forward(pointer) * distance);
        // A ray that is nearly level would throw a wardrobe across the room, so it drags a point lower down.
        let to_point = to_grab.with_y(to_grab.y.min(-(0.2 * horizontal(to_grab).length()).max(0.5)));
        Self {
            clearances: Vec::new(),
            distance,
            dip: pitch_of(to_grab) - pitch_of(to_point),
            plane: pointer.translation.y + to_point.y,
            offset: horizontal(foot - pointer.translation - to_point),
            foot,
            steps: (footprint.yaw_at(&pose) / TURN_STEP).round(),
            done: None,
            has_begun: false,
            twist_s: 0.0,
            heading: yaw_of(to_grab),
            is_snapped: false,
            footprint,
        }
    }

    /// Returns whether it has just snapped to a wall.
    pub fn follow(&mut self, pointer: &Pointer, load: &CarriedGroup, world: &mut World, dt: f32) -> bool {
        let (before, was_snapped) = ((self.foot, self.steps.round()), self.is_snapped);
        self.listen(pointer, dt);
        let asked = (self.foot, self.steps.round());
        self.has_begun |=
            asked.1 != before.1 || asked.0.distance(self.footprint.foot_at(&world.pose(load.object))) > SLACK;
        if self.done != Some(asked) {
            let from = world.pose(load.object);
            if self.has_begun {
                self.advance(load, world);
            }
            let pose = world.pose(load.object);
            // In a crowded place, a move takes several frames.
            self.done = (pose.translation.distance(from.translation) < 1e-4).then_some(asked);
            self.clearances = self.footprint.clearances(world, &pose).collect();
        }
        let foot = self.footprint.foot_at(&world.pose(load.object));
        self.distance = pointer.pose.translation.distance((foot - self.offset).with_y(self.plane));
        self.is_snapped && !was_snapped
    }

    fn listen(&mut self, pointer: &Pointer, dt: f32) {
        let (from, direction) = (pointer.pose.translation, forward(&pointer.pose));
        let slope = (self.dip - pitch_of(direction)).min(1.55).tan();
        let away =
            if slope > 0.0 { ((from.y - self.plane).max(0.1) / slope).min(FURTHEST) } else { FURTHEST };
        let point = from + horizontal(direction).normalize_or_zero() * away;
        let swing = wrap_angle(yaw_of(direction) - std::mem::replace(&mut self.heading, yaw_of(direction)));
        if pointer.rotate {
            self.offset = horizontal(self.foot - point);
            self.steps -= GEARING * swing / TURN_STEP;
        } else {
            self.foot = (point + self.offset).with_y(self.foot.y);
        }
        let is_twisted = pointer.twist.abs() > FIRM_TWIST * dt;
        if is_twisted && self.twist_s <= 0.0 {
            (self.steps, self.twist_s) = (self.steps.round() + pointer.twist.signum(), REPEAT_S);
        } else {
            self.twist_s = if is_twisted { (self.twist_s - dt.min(0.1)).max(0.0) } else { 0.0 };
        }
        self.steps += pointer.notches;
    }

    fn advance(&mut self, load: &CarriedGroup, world: &mut World) {
        let from = world.pose(load.object);
        let now = self.footprint.foot_at(&from);
        let (foot, yaw) = self.snapped(world, now, self.foot.with_y(now.y), self.steps.round() * TURN_STEP);
        let wanted = self.footprint.pose(foot, yaw);
        let short_by = load.move_to(world, wanted);
        if world.scene.object(load.object).kind == (ObjectKind::Movable { floats: true }) {
            return;
        }
        if short_by > 1e-3 {
            load.move_to(world, self.footprint.pose(foot + Vec3::Y * LEDGE, yaw));
        }
        let pose = world.pose(load.object);
        let above = self.footprint.foot_at(&pose) + Vec3::Y * LEDGE;
        match world.spatial.cast_ray(above, Vec3::NEG_Y, LONGEST_DROP, |part| world.stops_objects(part)) {
            Some(floor) if floor.distance < LEDGE + 1e-4 => {}
            Some(floor) => {
                _ = load.move_to(world, pose.append_translation(Vec3::Y * (LEDGE - floor.distance)))
            }
            None => load.set_pose(world, from),
        }
    }

    /// The foot and yaw that were asked for, made flush with any wall that a side nearly faces from nearby.
    fn snapped(&mut self, world: &World, now: Vec3, mut foot: Vec3, mut yaw: f32) -> (Vec3, f32) {
        self.is_snapped = false;
        for i in 0..4 {
            let side = &self.footprint.sides(now, yaw)[i];
            let centre = now.with_y(side.middle.y);
            let range = side.middle.distance(centre) + now.distance(foot) + 2.0 * SNAP_GAP;
            let walls = [0.0, -0.7, 0.7].into_iter().filter_map(|share| {
                world.spatial.cast_ray(centre + side.along * share, side.outward, range, |part| {
                    world.is_building(part)
                })
            });
            let facing = walls.filter(|wall| wall.normal.dot(-side.outward) > SNAP_ANGLE.cos());
            let Some(wall) = facing.min_by(|a, b| a.distance.total_cmp(&b.distance)) else { continue };
            let normal = horizontal(wall.normal).normalize();
            let flush =
                if self.is_snapped { yaw } else { yaw + wrap_angle(yaw_of(-normal) - yaw_of(side.outward)) };
            let gap = (self.footprint.sides(foot, flush)[i].middle - wall.point).dot(normal);
            if gap < SNAP_GAP {
                (foot, yaw, self.is_snapped) = (foot - normal * gap.max(0.0), flush, true);
            }
        }
        (foot, yaw)
    }
}
