//! The bumper-car rink: watching from above, riding, driving, and lifting a car.

pub mod cars;
mod lift;
pub mod ride_camera;
mod shared;

use std::ops::RangeInclusive;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use self::cars::{Bump, Car, Cars, Driver, HALF_FLOOR, STEERING_RATE};
use self::lift::{CARRY_HEIGHT, Lift};
use self::ride_camera::{LookAt, RideCamera};
pub use self::shared::CarState;
use self::shared::Correction;
use super::STEP_S;
use super::camera::OrbitCamera;
use super::drag::{Dragger, Haptic};
use super::sounds::{Sound, SoundKind};
use super::world::World;
use crate::math::{Aabb, Pose, heading, horizontal, on_ground, wrap_angle};
use crate::model::ObjectId;

/// The overview camera's distance from the middle of the floor, in metres.
const OVERVIEW_DISTANCE: f32 = 13.5;
const OVERVIEW_DISTANCE_RANGE: RangeInclusive<f32> = 6.0..=22.0;
/// The overview camera's pitch, in radians.
const OVERVIEW_PITCH: f32 = -0.66;
const OVERVIEW_PITCH_RANGE: RangeInclusive<f32> = -1.5..=-0.3;
/// A rider sits this far behind the car's middle, with their eyes this far above the seat.
const SEAT: Vec3 = vec3(0.0, 0.75, 0.15);
/// What a rider looks at, from their eyes.
const GAZE: Vec3 = vec3(0.0, -0.45, -4.0);
/// The fastest that a headset's seat turns, in radians a second. A person's own steering stays within it.
pub const SEAT_TURN_RATE: f32 = STEERING_RATE;
/// A car that is left alone for this long drives itself again.
const HANDS_OFF_S: f32 = 3.0;
/// The closing speed of the hardest hit, in metres a second.
const HARDEST_HIT_SPEED: f32 = 4.0;

/// The bumper-car game: the cars, the objects in the world that show them, and the camera.
pub struct Rink {
    pub cars: Cars,
    /// The car that the player rides, or would ride on changing view.
    pub chosen: usize,
    /// How strongly the chosen car is pointed out, from 0 to 1.
    pub highlight: f32,
    /// The cars that others ride in a meeting, and whether it is another computer that lifts cars and drives the rest.
    pub taken: Vec<usize>,
    pub is_guest: bool,
    /// The object of each car.
    car_objects: Vec<CarObject>,
    camera: RideCamera,
    is_riding: bool,
    hands_off_s: f32,
    /// The yaw of a headset's seat after the last step, and after the one before.
    seat_yaw: f32,
    previous_seat_yaw: f32,
    was_bumped: bool,
}

/// The object in the world that shows a car.
struct CarObject {
    object: ObjectId,
    eye_height: f32,
    lift: Lift,
    /// The correction that applies while another computer has the say over the car.
    correction: Option<Correction>,
}

impl Rink {
    /// The cars are the scene's movable objects, each with its origin under its middle.
    pub fn new(world: &mut World, camera: &mut OrbitCamera) -> Self {
        let scene = world.scene.clone();
        let (mut cars, mut car_objects) = (Vec::new(), Vec::new());
        for (object, found) in scene.objects().enumerate().filter(|(_, object)| object.is_movable()) {
            cars.push(Car::new(
                found.authored_pose.translation.xz(),
                heading(found.authored_pose.rotation),
                scene.building.radius(object),
            ));
            let above_seat = found.authored_pose.transform_point(SEAT.with_y(found.bounds.maxs.y + 0.1));
            let seat = world
                .spatial
                .cast_ray(above_seat, Vec3::NEG_Y, f32::MAX, |part| world.owner(part) == Some(object));
            let eye_height = (seat.map_or(0.0, |seat| seat.point.y) + SEAT.y).clamp(0.9, 2.4);
            car_objects.push(CarObject { object, eye_height, lift: Lift::default(), correction: None });
        }
        world.out_of_bounds =
            Some(Aabb::from_half_extents(Vec3::ZERO, on_ground(HALF_FLOOR + 0.5).with_y(2.0)));
        camera.is_third_person = true;
        (camera.follow_distance, camera.follow_range) = (OVERVIEW_DISTANCE, OVERVIEW_DISTANCE_RANGE);
        (camera.pitch, camera.pitch_range) = (OVERVIEW_PITCH, OVERVIEW_PITCH_RANGE);
        Self {
            seat_yaw: cars[0].yaw,
            previous_seat_yaw: cars[0].yaw,
            cars: Cars::new(cars, 1),
            chosen: 0,
            highlight: 0.0,
            taken: Vec::new(),
            is_guest: false,
            car_objects,
            camera: RideCamera::new(overview(camera)),
            is_riding: false,
            hands_off_s: HANDS_OFF_S,
            was_bumped: false,
        }
    }

    pub fn chosen_object(&self) -> ObjectId {
        self.car_objects[self.chosen].object
    }

    pub fn is_driven(&self) -> bool {
        self.hands_off_s < HANDS_OFF_S
    }

    pub fn choose_next(&mut self, count: usize) {
        let onward = (count..count + self.car_objects.len())
            .map(|steps| (self.chosen + steps) % self.car_objects.len());
        self.chosen = { onward }.find(|car| !self.taken.contains(car)).unwrap_or(self.chosen);
        self.highlight = if self.is_riding { 0.0 } else { 1.0 };
        if self.is_riding {
            self.change_view();
        }
    }

    pub fn reset_overview(&mut self, camera: &mut OrbitCamera, yaw: f32) {
        (camera.yaw, camera.pitch) = (yaw, OVERVIEW_PITCH);
        self.camera = RideCamera::new(self.goal(camera));
    }

    /// `drive` is to the right and ahead, and counts only in the seat.
    pub fn step(&mut self, world: &mut World, camera: &OrbitCamera, drive: Vec2, sounds: &mut Vec<Sound>) {
        if self.is_riding == camera.is_third_person {
            self.is_riding = !camera.is_third_person;
            self.change_view();
        }
        self.hands_off_s =
            if self.is_riding && drive != Vec2::ZERO { 0.0 } else { self.hands_off_s + STEP_S };
        let driven = self.is_driven().then_some(self.chosen);
        for (i, (car, body)) in self.cars.all.iter_mut().zip(&mut self.car_objects).enumerate() {
            if let Some(speed) = body.lift.fall() {
                sounds.push(Sound::new(SoundKind::Bump, on_ground(car.position), speed / HARDEST_HIT_SPEED));
            }
            if body.lift.height == 0.0 && !body.lift.is_held() {
                let stick = drive.clamp(Vec2::NEG_ONE, Vec2::ONE);
                car.driver = if driven == Some(i) { Driver::Driven(stick) } else { Driver::Automatic };
            }
            body.correction.take_if(|correction| driven == Some(i) || !correction.apply_to(car, &body.lift));
        }
        for Bump { car, other, at, speed } in self.cars.step().into_iter().filter(|bump| bump.speed > 0.3) {
            sounds.push(Sound::new(SoundKind::Bump, on_ground(at).with_y(0.2), speed / HARDEST_HIT_SPEED));
            if self.is_riding && [Some(car), other].contains(&Some(self.chosen)) {
                self.camera.hit((speed / HARDEST_HIT_SPEED).min(1.0));
                self.was_bumped = true;
            }
        }
        for car in 0..self.car_objects.len() {
            world.move_over_step(self.car_objects[car].object, self.pose(car));
        }

        let (seat, max_turn) = (wrap_angle(self.seat_yaw), SEAT_TURN_RATE * STEP_S);
        self.previous_seat_yaw = seat;
        self.seat_yaw = seat + wrap_angle(self.cars.all[self.chosen].yaw - seat).clamp(-max_turn, max_turn);
        self.highlight = (self.highlight - STEP_S / 2.0).max(0.0);
        self.camera.step(self.goal(camera));
    }

    /// Moves the cars that pointers hold, and lets the rider's hands feel this frame's bumps.
    pub fn drag_cars(&mut self, draggers: &mut [Dragger; 2], world: &mut World, dt: f32) {
        for car in 0..self.car_objects.len() {
            // One car is in the air at a time, so that two never meet there.
            let must_wait = self
                .car_objects
                .iter()
                .enumerate()
                .any(|(other, body)| other != car && body.lift.height > 0.0);
            let CarObject { object, lift, .. } = &mut self.car_objects[car];
            let object = *object;
            match draggers
                .iter()
                .find(|dragger| dragger.held() == Some(object))
                .and_then(Dragger::drag_target)
            {
                Some(_) if must_wait => {}
                Some(target) => {
                    // From high above, the ray picks a place on the floor. From the barrier it holds the car at arm's length.
                    let is_high = target.pointer.translation.y > CARRY_HEIGHT + 2.0;
                    let wanted = target.at_height(CARRY_HEIGHT).filter(|_| is_high).unwrap_or(target.origin);
                    lift.carry(&mut self.cars, car, wanted, dt);
                    self.chosen = car;
                    // Until a car is clear it is drawn between steps, as the cars that it touches are.
                    if self.cars.all[car].driver == Driver::Lifted {
                        world.set_pose(object, self.pose(car));
                    }
                }
                None if lift.is_held() => {
                    lift.release(&mut self.cars, car, draggers.iter().any(|dragger| dragger.was_cancelled));
                }
                None => {}
            }
            world.set_pickable(object, !self.is_riding && !self.is_guest && !self.taken.contains(&car));
        }
        if std::mem::take(&mut self.was_bumped) {
            draggers.iter_mut().for_each(|dragger| dragger.haptic = Some(Haptic::Bump));
        }
    }

    /// The desk's camera, a `share` of the way through the current step.
    pub fn eye(&self, share: f32) -> Pose {
        self.camera.eye(share)
    }

    /// Where a headset wearer's eyes belong in the chosen car: level, unshaken and slow to turn.
    pub fn seat(&self, world: &World) -> Pose {
        let body = &self.car_objects[self.chosen];
        let turn = Quat::from_rotation_y(
            self.previous_seat_yaw + (self.seat_yaw - self.previous_seat_yaw) * world.step_fraction,
        );
        Pose::from_parts(
            world.drawn_pose(body.object).translation + turn * SEAT.with_y(body.eye_height),
            turn,
        )
    }

    /// Where the eyes of someone who rides a car are, if there is such a car.
    pub fn seat_in(&self, world: &World, car: usize) -> Option<Pose> {
        let body = self.car_objects.get(car)?;
        Some(world.drawn_pose(body.object) * Pose::from_translation(SEAT.with_y(body.eye_height)))
    }

    /// Turns the seat to face along the car at once, while a fade hides it.
    pub fn straighten_seat(&mut self) {
        self.seat_yaw = self.cars.all[self.chosen].yaw;
        self.previous_seat_yaw = self.seat_yaw;
    }

    fn change_view(&mut self) {
        self.camera.begin_change();
        self.hands_off_s = HANDS_OFF_S;
    }

    fn pose(&self, car: usize) -> Pose {
        let Car { position, yaw, .. } = self.cars.all[car];
        Pose::from_parts(self.car_objects[car].lift.position(position), Quat::from_rotation_y(yaw))
    }

    fn goal(&self, camera: &OrbitCamera) -> LookAt {
        if camera.is_third_person {
            return overview(camera);
        }
        let (car, eye) =
            (self.pose(self.chosen), horizontal(SEAT) + Vec3::Y * self.car_objects[self.chosen].eye_height);
        LookAt { eye: car.transform_point(eye), target: car.transform_point(eye + GAZE) }
    }
}

/// The view of the orbit camera, about the middle of the floor.
fn overview(camera: &OrbitCamera) -> LookAt {
    LookAt { eye: camera.rotation() * Vec3::Z * camera.follow_distance, target: Vec3::ZERO }
}
