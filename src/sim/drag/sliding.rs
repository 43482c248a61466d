//! Furniture that slides upright over the floor, turns in steps, and snaps to a wall.

use glam::{Vec2, Vec3};

use super::Pointer;
use super::carried::CarriedGroup;
use super::footprint::{Footprint, MAX_LEDGE_HEIGHT};
use crate::math::{Pose, forward, horizontal, pitch_of, wrap_angle, yaw_of};
use crate::model::ObjectKind;
use crate::sim::world::World;

const TURN_STEP: f32 = 15f32.to_radians();
/// A side snaps to a wall that it faces within this angle. It is just over half a step, so that a wall at any angle
/// has a step that snaps to it.
const SNAP_ANGLE: f32 = 8f32.to_radians();
/// A side snaps to a wall that is within this many metres.
const SNAP_GAP: f32 = 0.12;
/// The furthest from the pointer that furniture slides: so many metres, or so many times as far as it was taken from.
const MAX_DISTANCE: f32 = 15.0;
const MAX_DISTANCE_RATIO: f32 = 3.0;
/// Furniture goes over no edge with a drop of more metres than this.
const MAX_DROP: f32 = 1.3;
/// The pointer must move this many metres before the furniture does, so that a click only selects it.
const DRAG_THRESHOLD: f32 = 0.015;
/// A held key or stick turns it again after this long.
const REPEAT_S: f32 = 0.55;
/// A twist of less than this many radians a second is a stick at rest.
const MIN_TWIST_RATE: f32 = 0.8;
/// With the rotate button down, furniture turns this many times as far as the pointer.
const ROTATION_GAIN: f32 = 4.0;

/// The state of a drag that keeps furniture upright on the floor.
pub struct Sliding {
    pub clearances: Vec<[Vec3; 2]>,
    /// The distance from the pointer to the grabbed point, in metres.
    pub distance: f32,
    max_distance: f32,
    footprint: Footprint,
    /// The ray is tilted down by this many radians, and drags a point over the level plane at `plane_height`.
    dip: f32,
    plane_height: f32,
    /// The offset from the grabbed point to the foot.
    offset: Vec3,
    /// Where the pointer would have the foot, before snapping and obstacles.
    foot: Vec3,
    /// The yaw that is asked for, in units of [`TURN_STEP`].
    yaw_steps: f32,
    /// The foot and steps that the furniture has finished moving for.
    settled_for: Option<(Vec3, f32)>,
    has_begun: bool,
    /// Seconds until a held twist turns it again.
    repeat_in_s: f32,
    pointer_yaw: f32,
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
            max_distance: MAX_DISTANCE.max(MAX_DISTANCE_RATIO * distance),
            dip: pitch_of(to_grab) - pitch_of(to_point),
            plane_height: pointer.translation.y + to_point.y,
            offset: horizontal(foot - pointer.translation - to_point),
            foot,
            yaw_steps: (footprint.yaw_at(&pose) / TURN_STEP).round(),
            settled_for: None,
            has_begun: false,
            repeat_in_s: 0.0,
            pointer_yaw: yaw_of(to_grab),
            is_snapped: false,
            footprint,
        }
    }

    /// Returns whether it has just snapped to a wall.
    pub fn follow(&mut self, pointer: &Pointer, carried: &CarriedGroup, world: &mut World, dt: f32) -> bool {
        let (before, was_snapped) = ((self.foot, self.yaw_steps.round()), self.is_snapped);
        self.read_pointer(pointer, dt);
        let asked = (self.foot, self.yaw_steps.round());
        self.has_begun |= asked.1 != before.1
            || asked.0.distance(self.footprint.foot_at(&world.pose(carried.object))) > DRAG_THRESHOLD;
        if self.settled_for != Some(asked) {
            let from = world.pose(carried.object);
            if self.has_begun {
                self.advance(carried, world);
            }
            let pose = world.pose(carried.object);
            // In a crowded place, a move takes several frames.
            self.settled_for = (pose.translation.distance(from.translation) < 1e-4).then_some(asked);
            self.clearances = self.footprint.clearances(world, &pose).collect();
        }
        let foot = self.footprint.foot_at(&world.pose(carried.object));
        self.distance = pointer.pose.translation.distance((foot - self.offset).with_y(self.plane_height));
        self.is_snapped && !was_snapped
    }

    /// Updates the foot and yaw that are asked for.
    fn read_pointer(&mut self, pointer: &Pointer, dt: f32) {
        let (from, direction) = (pointer.pose.translation, forward(&pointer.pose));
        // An angle would be too coarse for the plan, whose rays are all but upright.
        let dipped =
            Vec2::from_angle(self.dip).rotate(Vec2::new(horizontal(direction).length(), -direction.y));
        let away = if dipped.y > 0.0 {
            ((from.y - self.plane_height).max(0.1) * dipped.x / dipped.y).clamp(0.0, self.max_distance)
        } else {
            self.max_distance
        };
        let point = from + horizontal(direction).normalize_or_zero() * away;
        let swing =
            wrap_angle(yaw_of(direction) - std::mem::replace(&mut self.pointer_yaw, yaw_of(direction)));
        if pointer.rotate {
            self.offset = horizontal(self.foot - point);
            self.yaw_steps -= ROTATION_GAIN * swing / TURN_STEP;
        } else {
            self.foot = (point + self.offset).with_y(self.foot.y);
        }
        let is_twisted = pointer.twist.abs() > MIN_TWIST_RATE * dt;
        if is_twisted && self.repeat_in_s <= 0.0 {
            (self.yaw_steps, self.repeat_in_s) = (self.yaw_steps.round() + pointer.twist.signum(), REPEAT_S);
        } else {
            self.repeat_in_s = if is_twisted { (self.repeat_in_s - dt.min(0.1)).max(0.0) } else { 0.0 };
        }
        self.yaw_steps += pointer.wheel_notches;
    }

    /// Moves the furniture towards them, over low ledges and down to the floor.
    fn advance(&mut self, carried: &CarriedGroup, world: &mut World) {
        let from = world.pose(carried.object);
        let now = self.footprint.foot_at(&from);
        let (foot, yaw) =
            self.snapped(world, now, self.foot.with_y(now.y), self.yaw_steps.round() * TURN_STEP);
        let wanted = self.footprint.pose(foot, yaw);
        let short_by = carried.move_to(world, wanted);
        if world.scene.object(carried.object).kind == (ObjectKind::Movable { floats: true }) {
            return;
        }
        if short_by > 1e-3 {
            carried.move_to(world, self.footprint.pose(foot + Vec3::Y * MAX_LEDGE_HEIGHT, yaw));
        }
        let pose = world.pose(carried.object);
        let above = self.footprint.foot_at(&pose) + Vec3::Y * MAX_LEDGE_HEIGHT;
        match world.spatial.cast_ray(above, Vec3::NEG_Y, MAX_DROP, |part| world.stops_objects(part)) {
            Some(floor) if floor.distance < MAX_LEDGE_HEIGHT + 1e-4 => {}
            Some(floor) => {
                _ = carried
                    .move_to(world, pose.append_translation(Vec3::Y * (MAX_LEDGE_HEIGHT - floor.distance)))
            }
            None => carried.set_pose(world, from),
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
