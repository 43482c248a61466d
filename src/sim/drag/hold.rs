//! How a held object follows its pointer: along the ray, on an arcball, rigidly in the hand, or over the floor.

use std::collections::VecDeque;

use glam::{Quat, Vec3};

use super::arcball::Arcball;
use super::carried::CarriedGroup;
use super::sliding::Sliding;
use super::{Pointer, REACH};
use crate::math::{Pose, forward};
use crate::sim::physics::Velocity;
use crate::sim::world::World;

/// In metres.
const NEAREST_DRAG: f32 = 0.15;
/// A throw takes the object's motion over this long.
const THROW_S: f32 = 0.07;

pub struct Hold {
    pub carried: CarriedGroup,
    pub grip: Grip,
    /// The orientation that the person has asked for.
    rotation: Quat,
    /// To the grabbed point.
    pub distance: f32,
    /// Where the pointer would have the object.
    pub wanted: Pose,
    is_stopped: bool,
    /// Recent poses, the newest last, each with the time since the one before.
    trail: VecDeque<(f32, Pose)>,
}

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
    pub fn begin(load: CarriedGroup, pointer: &Pointer, in_hand: bool, distance: f32, world: &World) -> Self {
        let pose = world.pose(load.object);
        let grip = match in_hand {
            true => Grip::Hand(pointer.pose.inv_mul(&pose)),
            false => Grip::at_a_distance(&load, pointer, distance, &pose),
        };
        Self {
            carried: load,
            grip,
            rotation: pose.rotation,
            distance,
            wanted: pose,
            is_stopped: false,
            trail: [(0.0, pose)].into(),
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
                let push = if self.is_stopped { pointer.push.min(0.0) } else { pointer.push };
                self.distance = (self.distance * push.exp()).clamp(NEAREST_DRAG.min(self.distance), REACH);
                (self.rotation, *offset) = (twist(self.rotation), offset.rotate_y(pointer.twist));
                Pose::from_parts(along(pointer, self.distance) - *offset, self.rotation)
            }
        };
        let short_by = self.carried.move_to(world, self.wanted);

        self.trail.push_back((dt, world.pose(self.carried.object)));
        while self.trail.iter().skip(2).map(|(dt, _)| dt).sum::<f32>() >= THROW_S {
            self.trail.pop_front();
        }
        // The gap between the two thresholds keeps a trembling hand from buzzing.
        let was_stopped = self.is_stopped;
        self.is_stopped = short_by > if was_stopped { 0.01 } else { 0.4 };
        self.is_stopped && !was_stopped
    }

    /// Only a hand throws. What a ray lets go of just drops, and what it has slid stays: that has no motion at all.
    pub fn throw(&self, pointer: &Pointer) -> Option<Velocity> {
        let time: f32 = self.trail.iter().skip(1).map(|(dt, _)| dt).sum();
        let (Grip::Hand(_), Some((_, first)), Some((_, last)), true) =
            (&self.grip, self.trail.front(), self.trail.back(), time > 0.0)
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
    fn at_a_distance(load: &CarriedGroup, pointer: &Pointer, distance: f32, pose: &Pose) -> Self {
        let grabbed = along(pointer, distance);
        match pointer.rotate && !load.is_game_piece {
            true => Self::Ball(Arcball::new(pose.transform_point(load.pivot()), grabbed, &pointer.pose)),
            false => Self::Ray { offset: grabbed - pose.translation },
        }
    }
}

fn along(pointer: &Pointer, distance: f32) -> Vec3 {
    pointer.pose.translation + forward(&pointer.pose) * distance
}
