//! What is done to furniture by a command, and not by hand.

use glam::Vec3;
use rapier3d::parry::query::details::intersection_test_cuboid_triangle;
use rapier3d::parry::shape::{Cuboid, Triangle};

use super::drag::{Dragger, Footprint};
use super::input::RIGHT;
use super::{MOUSE, Sim, Tool};
use crate::math::{Pose, horizontal, yaw_of};
use crate::model::ObjectId;

/// In metres.
const GAP: f32 = 0.08;

impl Sim {
    pub fn take_up(&mut self, tool: Tool) {
        self.put_down();
        (self.tool, self.tape) = (tool, Default::default());
    }

    /// Puts back whatever is held.
    pub fn put_down(&mut self) {
        self.draggers.iter_mut().for_each(|dragger| dragger.cancel(&mut self.world, &mut self.physics));
    }

    pub fn is_falling(&self, object: ObjectId) -> bool {
        self.physics.is_moving(object)
    }

    /// Stops everything where it is, so that it can be placed afresh.
    pub fn freeze(&mut self) {
        self.put_down();
        (0..self.world.scene.object_count()).for_each(|object| _ = self.physics.stop(object));
    }

    /// The mouse's, or the main hand's.
    pub fn main_dragger(&self) -> &Dragger {
        &self.draggers[if self.in_vr() { RIGHT } else { MOUSE }]
    }

    pub fn pointing(&self) -> Pose {
        self.main_dragger().pointer.map_or(self.eye, |pointer| pointer.pose)
    }

    /// What a command is for: what is held or pointed at, or else what was last.
    pub fn subject(&self) -> Option<ObjectId> {
        let dragger = self.main_dragger();
        dragger
            .held()
            .or(dragger.hovered())
            .or(self.selected)
            .filter(|&object| self.world.visible_pose(object).is_some())
    }

    /// With what stands on it.
    pub fn hide(&mut self, object: ObjectId) {
        self.put_down();
        for object in self.physics.objects_on(&self.world, object).into_iter().chain([object]) {
            self.physics.stop(object);
            self.world.set_hidden(object, true);
        }
    }

    /// Puts a thing where it first stood, with what stands on it.
    pub fn reset(&mut self, object: ObjectId) {
        self.put_down();
        let motion = self.world.scene.object(object).authored_pose * self.world.pose(object).inverse();
        for object in self.physics.objects_on(&self.world, object).into_iter().chain([object]) {
            let (home, pose) =
                (self.world.scene.object(object).authored_pose, motion * self.world.pose(object));
            let is_home = pose.translation.distance(home.translation) < 0.01
                && pose.rotation.angle_between(home.rotation) < 0.03;
            self.physics.stop(object);
            self.world.set_pose(object, if is_home { home } else { pose });
        }
    }

    /// Where a copy of a thing fits: beside it if it can, or else before the person.
    pub fn room_for_copy(&mut self, object: ObjectId) -> Pose {
        let (scene, pose) = (&self.world.scene, self.world.pose(object));
        let footprint = Footprint::of(scene.object(object), &self.physics.hulls.of(scene, object));
        let (foot, yaw, size) = (footprint.foot_at(&pose), footprint.yaw_at(&pose), footprint.size());
        let mut beside = footprint
            .sides(foot, yaw)
            .map(|side| foot + 2.0 * horizontal(side.middle - foot) + side.outward * GAP);
        beside.sort_by(|a, b| a.distance(self.feet()).total_cmp(&b.distance(self.feet())));
        let turn = yaw_of(footprint.sides(foot, yaw)[3].outward);
        let place = beside.into_iter().find(|&at| self.has_room(foot, at, size, turn));
        footprint.pose(place.unwrap_or_else(|| self.room_ahead(size, turn)), yaw)
    }

    /// Where a model of this size stands before the person, with its front (+Z) towards them.
    pub fn room_for_model(&self, size: Vec3) -> Pose {
        let step = 15f32.to_radians();
        let yaw = (self.camera.yaw / step).round() * step;
        Pose::new(self.room_ahead(size, yaw), Vec3::Y * yaw)
    }

    /// The foot of a box on the floor near the person, where it touches nothing if that can be.
    fn room_ahead(&self, size: Vec3, yaw: f32) -> Vec3 {
        let (world, feet, ahead) = (&self.world, self.feet(), Vec3::NEG_Z.rotate_y(self.camera.yaw));
        let nearest = 1.0 + size.x.min(size.z) / 2.0;
        let turns = (0..24).map(|i| 0.26 * ((i + 1) / 2) as f32 * if i % 2 == 0 { 1.0 } else { -1.0 });
        let places = turns.flat_map(|turn| {
            [0.8, 0.4, 0.0, 1.4, 2.0, -0.5].map(|further| feet + ahead.rotate_y(turn) * (nearest + further))
        });
        let floors = places.filter_map(|at| {
            world.spatial.cast_ray(at + Vec3::Y * 0.1, Vec3::NEG_Y, 0.4, |part| world.bears_people(part))
        });
        floors.map(|floor| floor.point).find(|&at| self.has_room(feet, at, size, yaw)).unwrap_or_else(|| {
            let wall =
                world.spatial.cast_ray(feet + Vec3::Y, ahead, 2.0 * nearest, |part| world.is_building(part));
            feet + ahead * wall.map_or(nearest, |wall| wall.distance / 2.0)
        })
    }

    /// Whether a box has something to stand on, is empty, and is in one room with `from`.
    fn has_room(&self, from: Vec3, foot: Vec3, size: Vec3, yaw: f32) -> bool {
        let (world, off_floor) = (&self.world, Vec3::Y * (size.y / 4.0).min(0.04));
        let pose = Pose::new(foot + (Vec3::Y * size.y + off_floor) / 2.0, Vec3::Y * yaw);
        let shape = Cuboid::new(((size - off_floor) / 2.0 - 0.002).max(Vec3::splat(0.001)));
        let (is_solid, lift) = (|part| world.stops_objects(part), Vec3::Y * size.y.clamp(0.05, 1.2));
        let mut is_empty =
            world.spatial.cast_ray(foot + Vec3::Y * 0.02, Vec3::NEG_Y, 0.04, is_solid).is_some()
                && world.surrounding(pose.translation).is_none()
                && world.spatial.is_clear(from + lift, foot + lift, |part| world.is_building(part));
        world.spatial.triangles_in(&shape.aabb(&pose), is_solid, |_, corners| {
            let triangle = Triangle::from(corners.map(|corner| pose.inverse_transform_point(corner)));
            is_empty = is_empty && !intersection_test_cuboid_triangle(&Pose::IDENTITY, &shape, &triangle);
        });
        is_empty
    }
}
