//! Walking, falling and flying.

use glam::{Vec2, Vec3};

use super::body::Body;
use super::stride::Stride;
use super::world::World;
use super::{GRAVITY, STEP_S};
use crate::math::{horizontal, smoothing_factor};

pub const WALK_SPEED: f32 = 1.4;
pub const JOG_SPEED: f32 = 3.0;
const FLIGHT_FACTOR: f32 = 1.8;
const ACCELERATION: f32 = 16.0;
const FASTEST_FALL: f32 = 40.0;
/// How far below the scene a fall ends, in metres.
pub const KILL_DEPTH: f32 = 4.0;
/// Walking on, the feet follow a floor down by this much and do not fall.
const STEP_DOWN: f32 = 0.3;
/// The rate of the critically damped spring that turns stairs into a ramp.
const STAIR_SPRING: f32 = 9.0;
/// The eyes stay this far under a ceiling.
const BROW: f32 = 0.12;

/// What the person is trying to do.
#[derive(Clone, Copy, Default)]
pub struct MoveIntent {
    /// Level, and no longer than 1.
    pub direction: Vec3,
    pub rise: f32,
    pub jog: bool,
}

impl MoveIntent {
    /// `walk` is to the right and ahead of someone who faces `yaw`.
    pub fn facing(yaw: f32, walk: Vec2, rise: f32, jog: bool) -> Self {
        let walk = walk.clamp_length_max(1.0);
        Self { direction: Vec3::new(walk.x, 0.0, -walk.y).rotate_y(yaw), rise, jog }
    }
}

/// What is interpolated between steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyPosition {
    pub feet: Vec3,
    /// How far the body trails above the feet after a step up or down.
    step_lag: f32,
    /// The height of the eyes, which is less under a low ceiling.
    height: f32,
}

impl BodyPosition {
    /// The feet, on stairs made smooth.
    pub fn ground(&self) -> Vec3 {
        self.feet + Vec3::Y * self.step_lag
    }

    pub fn eye(&self) -> Vec3 {
        self.ground() + Vec3::Y * self.height
    }
}

/// Moves a body over floors and along walls.
pub struct CharacterController {
    pub body: Body,
    now: BodyPosition,
    earlier: BodyPosition,
    step_lag_speed: f32,
    /// What the legs are trying for.
    velocity: Vec3,
    /// What the walls let through in the last step.
    pub actual_velocity: Vec3,
    pub is_grounded: bool,
    pub is_flying: bool,
    last_safe: Vec3,
}

impl CharacterController {
    pub fn new(world: &World, feet: Vec3) -> Self {
        let (body, start) = (Body::STANDING, world.scene.building.start.feet);
        let has_floor =
            |feet: Vec3| body.floor(world, feet, feet.y - world.scene.building.bounds.mins.y + 1.0).is_some();
        let mut person = Self {
            body,
            now: BodyPosition::default(),
            earlier: BodyPosition::default(),
            step_lag_speed: 0.0,
            velocity: Vec3::ZERO,
            actual_velocity: Vec3::ZERO,
            is_grounded: false,
            // A model with no floor can only be flown round.
            is_flying: !has_floor(feet) && !has_floor(start),
            last_safe: if has_floor(feet) { feet } else { start },
        };
        person.teleport(world, feet);
        person
    }

    pub fn feet(&self) -> Vec3 {
        self.now.feet
    }

    /// A `share` of the way through the current step.
    pub fn position(&self, share: f32) -> BodyPosition {
        let (a, b) = (self.earlier, self.now);
        let mix = |a: f32, b: f32| a + (b - a) * share;
        BodyPosition {
            feet: a.feet + (b.feet - a.feet) * share,
            step_lag: mix(a.step_lag, b.step_lag),
            height: mix(a.height, b.height),
        }
    }

    pub fn teleport(&mut self, world: &World, feet: Vec3) {
        let floor = self.body.floor(world, feet, 0.05);
        self.now = BodyPosition {
            feet: feet.with_y(floor.unwrap_or(feet.y)),
            step_lag: 0.0,
            height: self.body.eye_height,
        };
        (self.earlier, self.is_grounded) = (self.now, floor.is_some());
        (self.step_lag_speed, self.velocity) = (0.0, Vec3::ZERO);
    }

    /// Returns whether the person fell off the world and was brought back.
    pub fn step(&mut self, world: &World, intent: MoveIntent) -> bool {
        self.earlier = self.now;
        let speed = if intent.jog { JOG_SPEED } else { WALK_SPEED }
            * if self.is_flying { FLIGHT_FACTOR } else { 1.0 };
        let vertical = match self.is_flying {
            true => intent.rise * speed,
            false => (self.velocity.y - GRAVITY * STEP_S).max(-FASTEST_FALL),
        };
        self.velocity = horizontal(self.velocity)
            .move_towards(intent.direction * speed, ACCELERATION * STEP_S)
            .with_y(vertical);

        self.stride(world, horizontal(self.velocity) * STEP_S, false);
        self.move_vertically(world);
        self.actual_velocity = (self.now.feet - self.earlier.feet) / STEP_S;
        self.relax(world);

        if self.is_grounded && self.actual_velocity != Vec3::ZERO && self.is_far_from_an_edge(world) {
            self.last_safe = self.now.feet;
        }
        let fell = !self.is_flying
            && self.now.feet.y < world.scene.building.bounds.mins.y.min(self.last_safe.y) - KILL_DEPTH;
        if fell {
            self.teleport(world, self.last_safe);
            self.is_flying = self.body.floor(world, self.last_safe, f32::MAX).is_none();
        }
        fell
    }

    /// Follows a head that moves in the real room, but never over an edge. Returns how far it got.
    pub fn follow(&mut self, world: &World, motion: Vec3) -> Vec3 {
        let (before, strides) = (self.now, (motion.length() / 0.05).ceil().min(60.0));
        for _ in 0..strides as usize {
            self.stride(world, motion / strides, self.is_grounded);
        }
        self.carry_earlier(before)
    }

    /// Joins a head that walked through furniture, with no jump in height. Returns how far that was.
    pub fn catch_up(&mut self, feet: Vec3) -> Vec3 {
        let before = self.now;
        self.now.step_lag -= feet.y - before.feet.y;
        self.now.feet = feet;
        self.carry_earlier(before)
    }

    /// Keeps a move made between steps out of the interpolation.
    fn carry_earlier(&mut self, before: BodyPosition) -> Vec3 {
        self.earlier.feet += self.now.feet - before.feet;
        self.earlier.step_lag += self.now.step_lag - before.step_lag;
        horizontal(self.now.feet - before.feet)
    }

    /// Makes one short level move, up or down a step if there is one.
    fn stride(&mut self, world: &World, motion: Vec3, needs_floor: bool) {
        let from = self.now.feet;
        let Stride { feet, is_on_floor } = match self.is_grounded && !self.is_flying {
            true => self.body.stride(world, from, motion, STEP_DOWN),
            false => self.body.glide(world, from, motion),
        };
        match is_on_floor {
            // Standing still, nothing that arrives underfoot lifts the person.
            true if motion == Vec3::ZERO && feet.y > from.y - 1e-4 => {}
            true => {
                self.now.feet = feet;
                self.now.step_lag -= feet.y - from.y;
            }
            false if needs_floor => {}
            false => (self.now.feet, self.is_grounded) = (feet, false),
        }
    }

    fn move_vertically(&mut self, world: &World) {
        let (feet, change) = (self.now.feet, self.velocity.y * STEP_S);
        if change > 0.0 {
            let ceiling = self.body.ceiling(world, feet, self.body.height + change);
            self.now.feet.y =
                ceiling.map_or(feet.y + change, |ceiling| (ceiling - self.body.height).max(feet.y));
            self.is_grounded = false;
        } else if self.is_grounded {
            self.velocity.y = 0.0;
        } else {
            let floor = self.body.floor(world, feet, -change);
            self.now.feet.y = floor.map_or(feet.y + change, |floor| floor.min(feet.y));
            self.is_grounded = floor.is_some();
        }
    }

    /// Lets the body catch up with the feet, and ducks in time for what lies ahead.
    fn relax(&mut self, world: &World) {
        let now = &mut self.now;
        self.step_lag_speed -=
            STAIR_SPRING * (STAIR_SPRING * now.step_lag + 2.0 * self.step_lag_speed) * STEP_S;
        now.step_lag = (now.step_lag + self.step_lag_speed * STEP_S).clamp(-0.6, 0.6);

        let ahead = now.feet
            + self.body.slide(
                world,
                now.feet,
                (horizontal(self.actual_velocity) * 0.2).clamp_length_max(0.3),
            );
        let wanted = self.body.eye_height + now.step_lag + BROW;
        let ceiling = [now.feet, ahead]
            .into_iter()
            .filter_map(|feet| self.body.ceiling(world, feet, wanted))
            .reduce(f32::min);
        let height =
            self.body.eye_height - ceiling.map_or(0.0, |ceiling| now.feet.y + wanted - ceiling).max(0.0);
        now.height +=
            (height - now.height) * smoothing_factor(if height < now.height { 14.0 } else { 7.0 }, STEP_S);
    }

    fn is_far_from_an_edge(&self, world: &World) -> bool {
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].into_iter().all(|side| {
            let beside = self.now.feet + side * 0.4 + Vec3::Y * 0.5;
            world.spatial.cast_ray(beside, Vec3::NEG_Y, 1.0, |part| world.is_building(part)).is_some()
        })
    }
}
