//! A car in the air: lifted by a pointer, carried over the others, and dropped where there is room.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::cars::{Cars, Driver};
use crate::math::{move_towards, on_ground};
use crate::sim::{GRAVITY, STEP_S};

/// A car this many metres up is clear of the others.
pub const CARRY_HEIGHT: f32 = 1.1;
const MAX_HEIGHT: f32 = 2.4;
/// How fast a car rises, and moves aside to its landing place, in metres a second.
const HOIST_SPEED: f32 = 7.0;
const SIDESTEP_SPEED: f32 = 14.0;

/// The state of a car that has been picked up, until it lands again.
#[derive(Clone, Copy, Default)]
pub struct Lift {
    pub height: f32,
    /// The offset from the place that is kept for the car on the floor to where it still is.
    drift: Vec2,
    fall_speed: f32,
    /// Where it was picked up, while it is held.
    taken_from: Option<Vec2>,
}

impl Lift {
    pub fn is_held(&self) -> bool {
        self.taken_from.is_some()
    }

    pub fn position(&self, on_floor: Vec2) -> Vec3 {
        on_ground(on_floor + self.drift).with_y(self.height)
    }

    /// The car goes straight up until it is clear, and only then follows the pointer.
    pub fn carry(&mut self, cars: &mut Cars, car: usize, wanted: Vec3, dt: f32) {
        let car = &mut cars.all[car];
        self.taken_from.get_or_insert(car.position);
        (self.drift, self.fall_speed) = (Vec2::ZERO, 0.0);
        self.height = move_towards(self.height, wanted.y.clamp(CARRY_HEIGHT, MAX_HEIGHT), HOIST_SPEED * dt);
        if self.height < CARRY_HEIGHT {
            car.driver = Driver::Coasting;
        } else {
            (car.driver, car.position) = (Driver::Lifted, car.clamp_to_floor(wanted.xz()));
        }
    }

    /// Reserves a landing place for the car: under it, or where it came from if the drag was cancelled.
    pub fn release(&mut self, cars: &mut Cars, car: usize, is_cancelled: bool) {
        let hanging = cars.all[car].position;
        if cars.all[car].driver == Driver::Lifted {
            // With no room anywhere the car goes on hanging, and is tried again.
            let Some(place) = cars.room_for(car, self.taken_from.filter(|_| is_cancelled).unwrap_or(hanging))
            else {
                return;
            };
            (cars.all[car].position, cars.all[car].driver, self.drift) =
                (place, Driver::Coasting, hanging - place);
        }
        self.taken_from = None;
    }

    /// Hangs the car at the height that another computer has it at.
    pub fn hang_at(&mut self, height: f32) {
        (self.height, self.fall_speed) = (height.clamp(0.0, MAX_HEIGHT), 0.0);
    }

    /// Returns its speed if it has just landed.
    pub fn fall(&mut self) -> Option<f32> {
        self.drift = self.drift.move_towards(Vec2::ZERO, SIDESTEP_SPEED * STEP_S);
        if self.is_held() || self.height == 0.0 || self.drift != Vec2::ZERO {
            return None;
        }
        self.fall_speed += GRAVITY * STEP_S;
        self.height = (self.height - self.fall_speed * STEP_S).max(0.0);
        (self.height == 0.0).then(|| std::mem::take(&mut self.fall_speed))
    }
}
