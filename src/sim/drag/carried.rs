//! A held object, together with whatever stands on it.

use super::sweep::CompoundShape;
use crate::math::Pose;
use crate::model::ObjectId;
use crate::sim::physics::{Physics, Velocity};
use crate::sim::world::World;

pub struct CarriedGroup {
    pub object: ObjectId,
    /// It is a piece in a game, which moves it by its own rules.
    pub is_game_piece: bool,
    members: Vec<Member>,
    shape: CompoundShape,
}

struct Member {
    object: ObjectId,
    /// In the held object's frame.
    relative: Pose,
    before: Pose,
    was_moving: bool,
}

impl CarriedGroup {
    pub fn pick_up(world: &mut World, physics: &mut Physics, object: ObjectId) -> Self {
        let mut shape = CompoundShape::new(world.scene.object(object).bounds.center());
        let mut members = Vec::new();
        if world.scene.object(object).is_dynamic {
            return Self { object, is_game_piece: true, members, shape };
        }
        for member in physics.objects_on(world, object).into_iter().chain([object]) {
            let before = world.pose(member);
            let relative =
                if member == object { Pose::IDENTITY } else { world.pose(object).inv_mul(&before) };
            physics.hulls.of(&world.scene, member).iter().for_each(|piece| shape.add(piece, &relative));
            world.set_carried(member, true);
            members.push(Member { object: member, relative, before, was_moving: physics.stop(member) });
        }
        Self { object, is_game_piece: false, members, shape }
    }

    /// The held object and all that stands on it. A game's piece has none, since its game moves it.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.members.iter().map(|member| member.object)
    }

    /// The centre of the held object's bounds, in its own frame.
    pub fn pivot(&self) -> glam::Vec3 {
        self.shape.pivot
    }

    /// Returns how far short of `wanted` it was stopped.
    pub fn move_to(&self, world: &mut World, wanted: Pose) -> f32 {
        if self.is_game_piece {
            return 0.0;
        }
        let pose = self.shape.sweep(world, world.pose(self.object), wanted);
        self.set_pose(world, pose);
        pose.transform_point(self.pivot()).distance(wanted.transform_point(self.pivot()))
    }

    /// Whatever is in the way.
    pub fn set_pose(&self, world: &mut World, pose: Pose) {
        self.members.iter().for_each(|member| world.set_pose(member.object, pose * member.relative));
    }

    pub fn let_go(self, world: &mut World, physics: &mut Physics, motion: Option<Velocity>) {
        for member in self.members {
            world.set_carried(member.object, false);
            motion.into_iter().for_each(|motion| physics.release(world, member.object, motion));
        }
    }

    pub fn put_back(self, world: &mut World, physics: &mut Physics) {
        for member in self.members {
            world.set_carried(member.object, false);
            world.set_pose(member.object, member.before);
            if member.was_moving {
                physics.release(world, member.object, Velocity::default());
            }
        }
    }
}
