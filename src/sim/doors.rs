//! Doors that open for whoever comes near, and close behind them.

use glam::{Quat, Vec3};

use super::STEP_S;
use super::sounds::{Sound, SoundKind};
use super::world::World;
use crate::math::{Pose, horizontal, move_towards, smoothstep};
use crate::model::{DoorLeaf, LeafMotion, ObjectId, ObjectKind};

/// These distances are in metres from the middle of the doorway. A door closes further out than it opens, so that it
/// never flaps.
const OPENS_WITHIN: f32 = 1.7;
const CLOSES_BEYOND: f32 = 2.3;
const OPENING_S: f32 = 0.55;
const CLOSING_S: f32 = 1.1;
const MAX_SWING_DEGREES: i32 = 90;
/// A door that cannot open this far its own way, or away from the person, opens the other way if that is wider.
const MIN_SWING: f32 = 60f32.to_radians();
/// A leaf slides by this share of its width or height. Its edge stays in sight, and out of the plane of the jamb.
const SLIDE_SHARE: f32 = 0.95;

/// Someone for whom doors open.
#[derive(Clone, Copy)]
pub struct PasserBy {
    pub feet: Vec3,
    /// The position of the person's camera. No door closes between it and them.
    pub camera: Vec3,
}

/// Every door in a world, and how far each is open.
pub struct Doors(Vec<Door>);

struct Door {
    object: ObjectId,
    leaf: DoorLeaf,
    /// How far the door is open, from 0, closed, to 1.
    progress: f32,
    is_wanted_open: bool,
    /// If it swings, the angle that it opens to this time, in radians anticlockwise from above.
    swing: f32,
}

impl Doors {
    pub fn new(world: &World) -> Self {
        let doors = world.scene.objects().enumerate().filter_map(|(object, found)| match found.kind {
            ObjectKind::Door(leaf) if leaf.motion == LeafMotion::StandsOpen => None,
            ObjectKind::Door(leaf) => {
                Some(Door { object, leaf, progress: 0.0, is_wanted_open: false, swing: 0.0 })
            }
            ObjectKind::Movable { .. } | ObjectKind::Overhead | ObjectKind::Veneer => None,
        });
        Self(doors.collect())
    }

    /// The doors of a remodelled world. Each that is as it was in the old one stays as far open.
    pub fn carried_to(&self, world: &mut World) -> Self {
        let mut doors = Self::new(world);
        for door in &mut doors.0 {
            if let Some(old) = self.0.iter().find(|old| old.progress > 0.0 && old.leaf == door.leaf) {
                *door = Door { object: door.object, ..*old };
                world.set_pose(door.object, door.pose(world.scene.object(door.object).authored_pose));
            }
        }
        doors
    }

    pub fn step(
        &mut self,
        world: &mut World,
        people: impl Iterator<Item = PasserBy> + Clone,
        sounds: &mut Vec<Sound>,
    ) {
        for door in &mut self.0 {
            let opener = people.clone().find(|person| door.is_wanted(world, person.feet, person.camera));
            door.is_wanted_open = opener.is_some();
            if door.progress == 0.0 {
                let Some(opener) = opener else { continue };
                door.swing = door.choose_swing(world, opener.feet);
                sounds.push(door.sound(SoundKind::DoorOpens));
            }
            let duration = if door.is_wanted_open { OPENING_S } else { CLOSING_S };
            door.progress = move_towards(door.progress, door.is_wanted_open.into(), STEP_S / duration);
            sounds.extend((door.progress == 0.0).then(|| door.sound(SoundKind::DoorShuts)));
            world.move_over_step(door.object, door.pose(world.scene.object(door.object).authored_pose));
        }
    }
}

/// The way that a plan shows a leaf to swing, as 1 for anticlockwise or -1. `None` if it does not. One that may go
/// either way opens into the smaller room, as doors off a hall do, unless something is in its way.
pub fn usual_swing(world: &World, object: ObjectId, leaf: DoorLeaf) -> Option<f32> {
    let area = |side: Vec3| world.scene.building.room_at(side).map_or(f32::MAX, |room| room.area());
    let [one, other] = leaf.approaches();
    let door = Door { object, leaf, progress: 0.0, is_wanted_open: false, swing: 0.0 };
    let swing = door.choose_swing(world, if area(one) > area(other) { one } else { other });
    (swing != 0.0).then(|| swing.signum())
}

impl Door {
    fn is_wanted(&self, world: &World, feet: Vec3, eye: Vec3) -> bool {
        let sill = self.sill_nearest(feet);
        if !(-1.0..1.5).contains(&(feet.y - sill.y)) {
            return false;
        }
        let distance = horizontal(feet - sill).length();
        if self.is_wanted_open {
            let to_eye = horizontal(eye - feet);
            let along = ((sill - feet).dot(to_eye) / to_eye.length_squared().max(1e-6)).clamp(0.0, 1.0);
            return distance < CLOSES_BEYOND || horizontal(feet + to_eye * along - sill).length() < 0.8;
        }
        // The door of the next room stays shut.
        let in_sight = || {
            world.spatial.is_clear(feet + Vec3::Y * 1.3, sill + Vec3::Y * 1.3, |part| world.is_building(part))
        };
        distance < 0.7 || (distance < OPENS_WITHIN && in_sight())
    }

    /// The middle of the doorway. A wide door, such as a garage's, opens for someone before any part of it.
    fn sill_nearest(&self, feet: Vec3) -> Vec3 {
        const USUAL_WIDTH: f32 = 1.3;
        let (along, width) = self.leaf.span.normalize_and_length();
        let (middle, most) = (self.leaf.hinge + self.leaf.span / 2.0, (width - USUAL_WIDTH).max(0.0) / 2.0);
        middle + along * (feet - middle).dot(along).clamp(-most, most)
    }

    fn choose_swing(&self, world: &World, feet: Vec3) -> f32 {
        let preferred = match self.leaf.motion {
            LeafMotion::SwingsEitherWay => -self.leaf.span.cross(feet - self.leaf.hinge).y.signum(),
            LeafMotion::SwingsAnticlockwise => 1.0,
            LeafMotion::SwingsClockwise => -1.0,
            LeafMotion::Slides | LeafMotion::Lifts | LeafMotion::StandsOpen => return 0.0,
        };
        let angle = self.free_angle(world, preferred);
        let other_angle = if angle < MIN_SWING { self.free_angle(world, -preferred) } else { 0.0 };
        match angle.max(other_angle) {
            // A door that is blocked on both sides opens all the same, to show that there is a way through.
            ..MIN_SWING => preferred * MIN_SWING,
            _ if other_angle > angle => -preferred * other_angle,
            _ => preferred * angle,
        }
    }

    /// How far the leaf can turn one way before its outer half meets something.
    fn free_angle(&self, world: &World, direction: f32) -> f32 {
        let is_free = |&angle: &f32| {
            let span = self.leaf.span.rotate_y(direction * angle);
            [0.15, 0.35, 0.6, 0.9].into_iter().all(|share| {
                let hinge = self.leaf.hinge + Vec3::Y * self.leaf.height * share;
                world.spatial.is_clear(hinge + span * 0.5, hinge + span, |part| world.stops_people(part))
            })
        };
        // A leaf's first few degrees are spent inside the frame.
        let angles = (30..=MAX_SWING_DEGREES).step_by(5).map(|degrees| (degrees as f32).to_radians());
        angles.take_while(is_free).last().unwrap_or(0.0)
    }

    fn sound(&self, kind: SoundKind) -> Sound {
        Sound::new(kind, self.leaf.hinge + self.leaf.span + Vec3::Y, 0.7)
    }

    fn pose(&self, closed: Pose) -> Pose {
        if self.progress == 0.0 {
            return closed;
        }
        let share = smoothstep(self.progress);
        let opening = match self.leaf.motion {
            LeafMotion::Slides => Pose::from_translation(-self.leaf.span * SLIDE_SHARE * share),
            LeafMotion::Lifts => Pose::from_translation(Vec3::Y * self.leaf.height * SLIDE_SHARE * share),
            _ => {
                let turn = Quat::from_rotation_y(self.swing * share);
                Pose::from_parts(self.leaf.hinge - turn * self.leaf.hinge, turn)
            }
        };
        opening * closed
    }
}
