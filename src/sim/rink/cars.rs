//! Bumper cars as discs on a floor. Nothing here knows what a car looks like.
//!
//! A `Vec2` is the scene's x and z.

use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::math::{move_towards, smoothing_factor, wrap_angle};
use crate::sim::STEP_S;

/// The distance from the middle of the floor to the barrier, in metres.
pub const HALF_FLOOR: Vec2 = vec2(7.0, 5.0);
const CORNER_RADIUS: f32 = 0.5;
pub const RESTITUTION: f32 = 0.8;
/// The speed of a car that drives itself, in metres a second.
pub const CRUISE_SPEED: f32 = 2.0;
/// The top speeds of a car that a person drives, in metres a second.
const TOP_SPEED: f32 = 3.4;
const TOP_REVERSE_SPEED: f32 = 1.6;
/// A car's acceleration, in metres a second squared.
const ACCELERATION: f32 = 1.6;
/// How fast a car bends its path, turns its body, and is steered by a person, in radians a second.
const WANDER_RATE: f32 = 0.7;
pub const SPIN_RATE: f32 = 4.0;
pub const STEERING_RATE: f32 = 1.3;
/// The rate at which a driven car's sideways slip decays, for each second.
const GRIP: f32 = 3.0;
/// Cars may overlap by this much, in metres.
const OVERLAP_TOLERANCE: f32 = 1e-4;

/// One bumper car's motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Car {
    pub position: Vec2,
    pub velocity: Vec2,
    pub yaw: f32,
    pub radius: f32,
    pub driver: Driver,
    spin: f32,
    goal: Goal,
    goal_lasts_s: f32,
}

/// What controls a car.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Driver {
    Automatic,
    /// A person, whose stick is to the right and ahead, from -1 to 1.
    Driven(Vec2),
    /// The car has no power, but can be bumped.
    Coasting,
    /// The car is in the air, out of the others' way.
    Lifted,
}

/// What a car that drives itself is heading for.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Goal {
    Place(Vec2),
    Car(usize),
}

/// A collision of a car with another, or with the barrier.
#[derive(Clone, Copy, Debug)]
pub struct Bump {
    pub car: usize,
    /// The other car, or `None` for the barrier.
    pub other: Option<usize>,
    pub at: Vec2,
    /// The closing speed.
    pub speed: f32,
}

/// All the cars on the floor.
pub struct Cars {
    pub all: Vec<Car>,
    random: Rng,
}

impl Car {
    pub fn new(position: Vec2, yaw: f32, radius: f32) -> Self {
        let (velocity, goal) = (facing(yaw) * CRUISE_SPEED, Goal::Place(Vec2::ZERO));
        Self {
            position,
            velocity,
            yaw,
            radius,
            driver: Driver::Automatic,
            spin: 0.0,
            goal,
            goal_lasts_s: 0.0,
        }
    }

    /// The nearest place to `position` where this car is inside the barrier.
    pub fn clamp_to_floor(&self, position: Vec2) -> Vec2 {
        let corner = (CORNER_RADIUS - self.radius).max(0.0);
        let inner = HALF_FLOOR - self.radius - corner;
        let clamped = position.clamp(-inner, inner);
        let beyond = position - clamped;
        if beyond.length() <= corner { position } else { clamped + beyond.normalize() * corner }
    }

    fn drive_to(&mut self, goal: Vec2) {
        let wanted = (goal - self.position).normalize_or(Vec2::X);
        let speed = self.velocity.length();
        // A car that has been stopped dead sets off straight for its goal.
        let way = if speed < 0.2 {
            wanted
        } else {
            (self.velocity / speed).rotate_towards(wanted, WANDER_RATE * STEP_S)
        };
        self.velocity = way * move_towards(speed, CRUISE_SPEED, ACCELERATION * STEP_S);
        let off_course = wrap_angle((-way.x).atan2(-way.y) - self.yaw);
        self.turn((7.0 * off_course).clamp(-SPIN_RATE, SPIN_RATE), 28.0);
    }

    fn steer(&mut self, Vec2 { x: right, y: throttle }: Vec2) {
        self.turn(-right * STEERING_RATE, 10.0);
        let ahead = facing(self.yaw);
        let wanted = throttle * if throttle < 0.0 { TOP_REVERSE_SPEED } else { TOP_SPEED };
        let push = if throttle == 0.0 { 0.6 } else { 2.0 } * ACCELERATION;
        let slip = self.velocity.reject_from_normalized(ahead) * (1.0 - smoothing_factor(GRIP, STEP_S));
        self.velocity = ahead * move_towards(self.velocity.dot(ahead), wanted, push * STEP_S) + slip;
    }

    fn turn(&mut self, wanted_spin: f32, rate: f32) {
        self.spin += (wanted_spin - self.spin) * smoothing_factor(rate, STEP_S);
        self.yaw = wrap_angle(self.yaw + self.spin * STEP_S);
    }

    /// The barrier reverses the velocity along its normal. Returns where, and the speed, if it did.
    pub fn collide_with_barrier(&mut self) -> Option<(Vec2, f32)> {
        let inside = self.clamp_to_floor(self.position);
        let out = std::mem::replace(&mut self.position, inside) - inside;
        // In a square corner a car meets two walls, not one slanting one.
        let normals =
            if self.radius >= CORNER_RADIUS { [out * Vec2::X, out * Vec2::Y] } else { [out, Vec2::ZERO] };
        let mut hit = None;
        for outward in normals.into_iter().filter_map(Vec2::try_normalize) {
            let speed = self.velocity.dot(outward);
            if speed > 0.0 {
                self.velocity -= 2.0 * speed * outward;
                hit = Some((inside + outward * self.radius, speed));
            }
        }
        hit
    }

    /// Resolves a collision between two cars of equal mass. Returns where it was, and the closing speed.
    pub fn collide(&mut self, other: &mut Self) -> Option<(Vec2, f32)> {
        let overlap = self.overlap(other);
        if overlap <= 0.0 {
            return None;
        }
        let towards = (other.position - self.position).normalize_or(Vec2::X);
        self.position -= towards * overlap / 2.0;
        other.position += towards * overlap / 2.0;
        let closing = (self.velocity - other.velocity).dot(towards).max(0.0);
        let change = towards * closing * (1.0 + RESTITUTION) / 2.0;
        (self.velocity, other.velocity) = (self.velocity - change, other.velocity + change);
        (closing > 0.0).then_some((self.position + towards * self.radius, closing))
    }

    fn overlap(&self, other: &Self) -> f32 {
        let is_lifted = self.driver == Driver::Lifted || other.driver == Driver::Lifted;
        if is_lifted { 0.0 } else { self.radius + other.radius - self.position.distance(other.position) }
    }
}

impl Cars {
    pub fn new(all: Vec<Car>, seed: u64) -> Self {
        Self { all, random: Rng::with_seed(seed) }
    }

    pub fn step(&mut self) -> Vec<Bump> {
        let before = self.all.clone();
        for i in 0..self.all.len() {
            match self.all[i].driver {
                Driver::Automatic => {
                    let goal = self.goal_of(i);
                    self.all[i].drive_to(goal);
                }
                Driver::Driven(stick) => self.all[i].steer(stick),
                Driver::Coasting => self.all[i].steer(Vec2::ZERO),
                Driver::Lifted => self.all[i].velocity = Vec2::ZERO,
            }
            let car = &mut self.all[i];
            car.position += car.velocity * STEP_S;
        }
        let mut bumps = Vec::new();
        // Parting two cars may press one into a third.
        if !(0..24).any(|_| self.separate(&mut bumps)) {
            self.all.iter_mut().zip(before).for_each(|(car, before)| car.position = before.position);
        }
        bumps
    }

    /// The free place nearest to `wanted` for a lifted car to come down in.
    pub fn room_for(&self, car: usize, wanted: Vec2) -> Option<Vec2> {
        let car = Car { driver: Driver::Coasting, ..self.all[car] };
        // A sunflower's spiral covers the floor evenly, from the middle outwards.
        let spiral =
            (0..20_000).map(|i| wanted + Vec2::from_angle(2.399_963 * i as f32) * 0.12 * (i as f32).sqrt());
        let is_free =
            |&position: &Vec2| self.all.iter().all(|other| Car { position, ..car }.overlap(other) <= 0.0);
        spiral.map(|place| car.clamp_to_floor(place)).find(is_free)
    }

    /// Pushes overlapping cars apart, once. Returns whether they are all apart now.
    fn separate(&mut self, bumps: &mut Vec<Bump>) -> bool {
        let count = self.all.len();
        let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
        for (car, other) in pairs.clone() {
            let (first, second) = self.all.split_at_mut(other);
            bumps.extend(first[car].collide(&mut second[0]).map(|(at, speed)| Bump {
                car,
                other: Some(other),
                at,
                speed,
            }));
        }
        for (car, state) in self.all.iter_mut().enumerate() {
            bumps.extend(state.collide_with_barrier().map(|(at, speed)| Bump {
                car,
                other: None,
                at,
                speed,
            }));
        }
        pairs.into_iter().all(|(a, b)| self.all[a].overlap(&self.all[b]) <= OVERLAP_TOLERANCE)
    }

    /// Each car spends a few seconds chasing another, or heading for some place.
    fn goal_of(&mut self, i: usize) -> Vec2 {
        let (count, random) = (self.all.len(), &mut self.random);
        let car = &mut self.all[i];
        car.goal_lasts_s -= STEP_S;
        if car.goal_lasts_s <= 0.0 {
            car.goal_lasts_s = 2.0 + 3.0 * random.f32();
            let (other, place) =
                (random.usize(..count), (vec2(random.f32(), random.f32()) * 2.0 - 1.0) * HALF_FLOOR * 0.8);
            car.goal = if other != i && random.f32() < 0.35 { Goal::Car(other) } else { Goal::Place(place) };
        }
        match car.goal {
            Goal::Place(place) => place,
            Goal::Car(other) => self.all[other].position,
        }
    }
}

/// The direction that a car with this yaw points in.
pub fn facing(yaw: f32) -> Vec2 {
    -vec2(yaw.sin(), yaw.cos())
}
