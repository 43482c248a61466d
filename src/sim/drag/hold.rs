//! How a held object follows its pointer: along the ray, on an arcball, rigidly in the hand, or over the floor.

use std::collections::VecDeque;

use glam::{Quat, Vec3};

use super::arcball::Arcball;
use super::carried::CarriedGroup;
use super::sliding::Sliding;
use super::{MAX_PICK_DISTANCE, Pointer};
use crate::math::{Pose, forward};
use crate::sim::physics::Velocity;
use crate::sim::world::World;

/// The nearest that an object can be pulled along the ray, in metres.
const MIN_DRAG_DISTANCE: f32 = 0.15;
/// A throw takes the object's average velocity over this long.
const THROW_WINDOW_S: f32 = 0.07;

/// The state of a drag, from the grab to the release.
pub struct Hold {
    pub carried: CarriedGroup,
    pub grip: Grip,
    /// The orientation that the person has asked for.
    rotation: Quat,
    /// The distance from the pointer to the grabbed point, in metres.
    pub distance: f32,
    /// The pose that the object would have if nothing were in its way.
    pub wanted: Pose,
    is_obstructed: bool,
    /// Recent poses, the newest last, each with the time since the one before.
    recent_poses: VecDeque<(f32, Pose)>,
}

/// The way in which a held object follows its pointer.
pub enum Grip {
    /// `offset` runs from the object's origin to the grabbed point.
    Ray {
        offset: Vec3,
    },
    Ball(Arcball),
    /// The object's pose in the pointer's frame.
    Hand(Pose),
    Floor(Sliding),
}

impl Hold {
    pub fn begin(
        carried: CarriedGroup,
        pointer: &Pointer,
        in_hand: bool,
        distance: f32,
        world: &World,
    ) -> Self {
        let pose = world.pose(carried.object);
        let grip = match in_hand {
            true => Grip::Hand(pointer.pose.inv_mul(&pose)),
            false => Grip::at_a_distance(&carried, pointer, distance, &pose),
        };
        Self {
            carried,
            grip,
            rotation: pose.rotation,
            distance,
            wanted: pose,
            is_obstructed: false,
            recent_poses: [(0.0, pose)].into(),
        }
    }

    /// Returns whether the object has just run into something.
    pub fn follow(&mut self, pointer: &Pointer, world: &mut World, dt: f32) -> bool {
        let pose = world.pose(self.carried.object);
        if matches!(
            (&self.grip, pointer.rotate && !self.carried.is_game_piece),
            (Grip::Ray { .. }, true) | (Grip::Ball(_), false)
        ) {
            // Changing between dragging and turning starts from where things are, so nothing jumps.
            self.grip = Grip::at_a_distance(&self.carried, pointer, self.distance, &pose);
            self.rotation = pose.rotation;
        }
        let twist = |rotation: Quat| match pointer.twist {
            0.0 => rotation,
            angle => (Quat::from_rotation_y(angle) * rotation).normalize(),
        };
        self.wanted = match &mut self.grip {
            Grip::Floor(sliding) => {
                let has_snapped = sliding.follow(pointer, &self.carried, world, dt);
                self.distance = sliding.distance;
                return has_snapped;
            }
            Grip::Hand(relative) => pointer.pose * *relative,
            Grip::Ball(ball) => {
                self.rotation = twist((ball.roll(&pointer.pose) * self.rotation).normalize());
                Pose::from_parts(ball.centre - self.rotation * self.carried.pivot(), self.rotation)
            }
            Grip::Ray { offset } => {
                let push = if self.is_obstructed { pointer.push.min(0.0) } else { pointer.push };
                self.distance = (self.distance * push.exp())
                    .clamp(MIN_DRAG_DISTANCE.min(self.distance), MAX_PICK_DISTANCE);
                (self.rotation, *offset) = (twist(self.rotation), offset.rotate_y(pointer.twist));
                Pose::from_parts(point_on_ray(pointer, self.distance) - *offset, self.rotation)
            }
        };
        let short_by = self.carried.move_to(world, self.wanted);

        self.recent_poses.push_back((dt, world.pose(self.carried.object)));
        while self.recent_poses.iter().skip(2).map(|(dt, _)| dt).sum::<f32>() >= THROW_WINDOW_S {
            self.recent_poses.pop_front();
        }
        // The gap between the two thresholds keeps a trembling hand from buzzing.
        let was_obstructed = self.is_obstructed;
        self.is_obstructed = short_by > if was_obstructed { 0.01 } else { 0.4 };
        self.is_obstructed && !was_obstructed
    }

    /// The velocity on release. Only a hand throws, and what a ray lets go of drops. `None` is for what was slid,
    /// which stays put.
    pub fn release_velocity(&self, pointer: &Pointer) -> Option<Velocity> {
        let time: f32 = self.recent_poses.iter().skip(1).map(|(dt, _)| dt).sum();
        let is_thrown = matches!(self.grip, Grip::Hand(_)) && time > 0.0;
        let Some(((_, first), (_, last))) =
            self.recent_poses.front().zip(self.recent_poses.back()).filter(|_| is_thrown)
        else {
            return (!matches!(self.grip, Grip::Floor(_))).then(Velocity::default);
        };
        let travel = last.transform_point(self.carried.pivot()) - first.transform_point(self.carried.pivot());
        let turn = last.rotation * first.rotation.inverse();
        let angular = (turn * turn.w.signum()).to_scaled_axis() / time;
        let measured = pointer.velocity.filter(|velocity| velocity.length() > 0.05);
        Some(Velocity { linear: measured.unwrap_or(travel / time), angular })
    }
}

impl Grip {
    fn at_a_distance(carried: &CarriedGroup, pointer: &Pointer, distance: f32, pose: &Pose) -> Self {
        let grabbed = point_on_ray(pointer, distance);
        match pointer.rotate && !carried.is_game_piece {
            true => Self::Ball(Arcball::new(pose.transform_point(carried.pivot()), grabbed, &pointer.pose)),
            false => Self::Ray { offset: grabbed - pose.translation },
        }
    }
}

fn point_on_ray(pointer: &Pointer, distance: f32) -> Vec3 {
    pointer.pose.translation + forward(&pointer.pose) * distance
}
