//! A held object, together with whatever stands on it.

use super::sweep::CompoundShape;
use crate::math::Pose;
use crate::model::ObjectId;
use crate::sim::physics::{Physics, Velocity};
use crate::sim::world::World;

/// A held object and the objects that stand on it, which move as one.
pub struct CarriedGroup {
    pub object: ObjectId,
    /// The object is a piece in a game, which moves it by its own rules.
    pub is_game_piece: bool,
    members: Vec<Member>,
    shape: CompoundShape,
}

/// One object of a [`CarriedGroup`].
struct Member {
    object: ObjectId,
    /// The member's pose in the held object's frame.
    relative: Pose,
    /// The member's pose when it was picked up.
    original_pose: Pose,
    was_moving: bool,
}

impl CarriedGroup {
    /// `companions` come along too, with what stands on them.
    pub fn pick_up(
        world: &mut World,
        physics: &mut Physics,
        object: ObjectId,
        companions: &[ObjectId],
    ) -> Self {
        let mut shape = CompoundShape::new(world.scene.object(object).bounds.center());
        let mut members = Vec::new();
        if world.scene.object(object).is_dynamic {
            return Self { object, is_game_piece: true, members, shape };
        }
        let bases = companions.iter().copied().filter(|&other| other != object).chain([object]);
        let all =
            Vec::from_iter(bases.flat_map(|base| physics.objects_on(world, base).into_iter().chain([base])));
        for member in all {
            if world.is_carried(member) {
                continue;
            }
            let original_pose = world.pose(member);
            let relative =
                if member == object { Pose::IDENTITY } else { world.pose(object).inv_mul(&original_pose) };
            physics.hulls.of(&world.scene, member).iter().for_each(|piece| shape.add(piece, &relative));
            world.set_carried(member, true);
            members.push(Member {
                object: member,
                relative,
                original_pose,
                was_moving: physics.stop(member),
            });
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

    /// Moves the group as near to `wanted` as obstacles allow. Returns how many metres short it was stopped.
    pub fn move_to(&self, world: &mut World, wanted: Pose) -> f32 {
        if self.is_game_piece {
            return 0.0;
        }
        let pose = self.shape.sweep(world, world.pose(self.object), wanted);
        self.set_pose(world, pose);
        pose.transform_point(self.pivot()).distance(wanted.transform_point(self.pivot()))
    }

    /// Puts the group at a pose, whatever is in the way.
    pub fn set_pose(&self, world: &mut World, pose: Pose) {
        self.members.iter().for_each(|member| world.set_pose(member.object, pose * member.relative));
    }

    /// Releases the group where it is. With no `velocity`, it stays there and does not fall.
    pub fn let_go(self, world: &mut World, physics: &mut Physics, velocity: Option<Velocity>) {
        for member in self.members {
            world.set_carried(member.object, false);
            velocity.into_iter().for_each(|velocity| physics.release(world, member.object, velocity));
        }
    }

    /// Cancels the drag.
    pub fn put_back(self, world: &mut World, physics: &mut Physics) {
        for member in self.members {
            world.set_carried(member.object, false);
            world.set_pose(member.object, member.original_pose);
            if member.was_moving {
                physics.release(world, member.object, Velocity::default());
            }
        }
    }
}
