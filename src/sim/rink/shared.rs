//! Bumper cars on several computers. Each simulates them all, and has the say over the car that is driven there, so
//! that steering waits for no network. The host has the say over the rest.

use glam::{Vec2, Vec3Swizzles};

use super::Rink;
use super::cars::{Car, Driver};
use super::lift::Lift;
use crate::math::{smoothing_factor, wrap_angle};
use crate::sim::STEP_S;

/// The rate, per second, at which a car is brought to where it is said to be.
const CORRECTION_RATE: f32 = 18.0;
/// A car drives itself again when there has been no word of it for this long.
const LASTS_S: f32 = 1.0;
/// The greatest speed that is accepted for a car, in metres a second.
const FASTEST: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CarState {
    pub car: usize,
    pub position: Vec2,
    pub velocity: Vec2,
    pub yaw: f32,
    pub height: f32,
}

/// How far a car still is from where another computer has it.
pub struct Correction {
    offset: Vec2,
    turn: f32,
    left_s: f32,
}

impl Correction {
    /// Takes one step. Returns whether it lasts.
    pub fn apply_to(&mut self, car: &mut Car, lift: &Lift) -> bool {
        let share = smoothing_factor(CORRECTION_RATE, STEP_S);
        (car.position, car.yaw) =
            (car.position + self.offset * share, wrap_angle(car.yaw + self.turn * share));
        (self.offset, self.turn, self.left_s) =
            (self.offset * (1.0 - share), self.turn * (1.0 - share), self.left_s - STEP_S);
        car.driver = if lift.height > 0.0 { Driver::Lifted } else { Driver::Coasting };
        self.left_s > 0.0
    }
}

impl Rink {
    /// Gives the states of the cars that this computer has the say over. The host passes on the guests' too.
    pub fn car_states(&self) -> Vec<CarState> {
        let own = (0..self.cars.all.len()).filter(|&car| !self.is_guest || self.is_steered_here(car));
        Vec::from_iter(own.map(|car| {
            let (Car { velocity, yaw, .. }, place) = (self.cars.all[car], self.pose(car).translation);
            CarState { car, position: place.xz(), velocity, yaw, height: place.y }
        }))
    }

    pub fn take_state(&mut self, state: &CarState) {
        if state.car >= self.cars.all.len() || self.is_steered_here(state.car) {
            return;
        }
        let (car, body) = (&mut self.cars.all[state.car], &mut self.car_objects[state.car]);
        car.velocity = state.velocity.clamp_length_max(FASTEST);
        body.lift.hang_at(state.height);
        let (offset, turn) =
            (car.clamp_to_floor(state.position) - car.position, wrap_angle(state.yaw - car.yaw));
        body.correction = Some(Correction { offset, turn, left_s: LASTS_S });
    }

    fn is_steered_here(&self, car: usize) -> bool {
        (car == self.chosen && self.is_driven()) || self.car_objects[car].lift.is_held()
    }
}
