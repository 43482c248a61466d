//! Air hockey: the game, joined to a scene's objects and a person's pointer.

pub mod hockey_match;
pub mod opponent;
mod shared;
pub mod table;

use anyhow::{Context, Result};
use glam::{Vec2, Vec3, Vec3Swizzles};

use self::hockey_match::HockeyMatch;
pub use self::shared::HockeyRole;
use self::table::{Contact, FAR, NEAR, in_own_half};
use super::STEP_S;
use super::camera::OrbitCamera;
use super::drag::{Dragger, Haptic};
use super::sounds::{Sound, SoundKind};
use super::world::World;
use crate::math::{Pose, on_ground, smoothing_factor};
use crate::model::ObjectId;

/// The camera's pitch in radians, which takes in the whole table and the scoreboard.
pub const CAMERA_PITCH: f32 = -0.6;
/// A mallet's top speed, in metres a second. A pointer that jumps further is caught up with.
pub const MAX_MALLET_SPEED: f32 = 20.0;
/// The speed at which a mallet goes back after a cancel, in metres a second.
const RETURN_SPEED: f32 = 1.5;
/// The closing speed of the loudest strike, in metres a second.
const LOUDEST_STRIKE_SPEED: f32 = 5.0;

/// Another person's mallet is eased to where it was last seen at this rate a second, or each jump would be a blow.
const REMOTE_MALLET_RATE: f32 = 40.0;

/// A [`HockeyMatch`], and the objects in the world that show it.
pub struct Hockey {
    pub hockey_match: HockeyMatch,
    puck: ObjectId,
    mallets: [ObjectId; 2],
    /// The height of the playing surface.
    surface_height: f32,
    /// Where the near mallet was picked up.
    taken_from: Option<Vec2>,
    returning_to: Option<Vec2>,
    /// The near mallet as last drawn, which is ahead of the last step.
    drawn_mallet: Vec2,
    /// The far mallet's velocity in the last step.
    far_mallet_velocity: Vec2,
    pub role: HockeyRole,
    /// Where each mallet was last seen, if someone elsewhere plays it.
    remote_mallets: [Option<Vec2>; 2],
    has_heard_other_end: bool,
}

impl Hockey {
    pub fn new(world: &mut World, camera: &mut OrbitCamera) -> Result<Self> {
        let find = |name| world.scene.object_named(name).with_context(|| format!("the table has no {name}"));
        let (puck, mallets) = (find("Puck")?, [find("Near mallet")?, find("Far mallet")?]);
        world.set_pickable(puck, false);
        world.set_pickable(mallets[FAR], false);
        camera.pitch = CAMERA_PITCH;
        let game = HockeyMatch::new(1);
        Ok(Self {
            drawn_mallet: game.table.mallets[NEAR],
            hockey_match: game,
            puck,
            mallets,
            surface_height: world.pose(puck).translation.y,
            taken_from: None,
            returning_to: None,
            far_mallet_velocity: Vec2::ZERO,
            role: HockeyRole::Alone,
            remote_mallets: [None; 2],
            has_heard_other_end: false,
        })
    }

    /// Runs a frame's `steps` once its input is known, so that the mallet's stroke is spread over them.
    /// The frame lasted `dt`, and ends `ahead_s` after the last step.
    pub fn play(
        &mut self,
        draggers: &mut [Dragger; 2],
        world: &mut World,
        steps: u32,
        dt: f32,
        ahead_s: f32,
        sounds: &mut Vec<Sound>,
    ) {
        let (from, to) = (self.drawn_mallet, self.next_mallet_position(draggers, dt));
        let (surface_height, mut was_struck) = (self.surface_height, false);
        for steps_left in (0..steps).rev() {
            let on_the_way = to.lerp(from, ((ahead_s + steps_left as f32 * STEP_S) / dt).min(1.0));
            let (before, mut loudest) = (self.hockey_match.table.mallets, None::<Contact>);
            let near = before[NEAR].move_towards(on_the_way, MAX_MALLET_SPEED * STEP_S);
            let far = self.remote_mallets[FAR]
                .map(|seen| before[FAR].lerp(seen, smoothing_factor(REMOTE_MALLET_RATE, STEP_S)));
            let scorer = self.hockey_match.step(near, far, |contact| {
                loudest = loudest.filter(|other| other.speed > contact.speed).or(Some(contact));
            });
            self.far_mallet_velocity = (self.hockey_match.table.mallets[FAR] - before[FAR]) / STEP_S;
            if let Some(Contact { mallet, at, speed }) = loudest.filter(|contact| contact.speed > 0.15) {
                let kind = if mallet.is_some() { SoundKind::Strike } else { SoundKind::Rail };
                sounds.push(Sound::new(
                    kind,
                    on_ground(at).with_y(surface_height),
                    speed / LOUDEST_STRIKE_SPEED,
                ));
                was_struck |= mallet == Some(NEAR);
            }
            let kind =
                scorer.map(|scorer| if scorer == NEAR { SoundKind::GoalFor } else { SoundKind::GoalAgainst });
            sounds.extend(kind.map(|kind| {
                Sound::new(kind, on_ground(self.hockey_match.table.puck).with_y(surface_height), 1.0)
            }));
        }
        for dragger in draggers.iter_mut().filter(|dragger| was_struck && dragger.held().is_some()) {
            dragger.haptic = Some(Haptic::Bump);
        }

        // Drawn between two steps, the mallet would lag the hand. So a copy of the table runs on to the frame's end.
        let mut table = self.hockey_match.table;
        if ahead_s > 1e-5 {
            let near = table.mallets[NEAR].move_towards(to, MAX_MALLET_SPEED * ahead_s);
            table.advance(
                [near, in_own_half(FAR, table.mallets[FAR] + self.far_mallet_velocity * ahead_s)],
                ahead_s,
                |_| {},
            );
        }
        self.drawn_mallet = table.mallets[NEAR];
        for (object, at) in self.mallets.into_iter().zip(table.mallets).chain([(self.puck, table.puck)]) {
            // Rounding alone is not a move.
            let at = on_ground(at).with_y(surface_height);
            if at.distance(world.pose(object).translation) > 1e-6 {
                world.set_pose(object, Pose::from_translation(at));
            }
        }
    }

    fn next_mallet_position(&mut self, draggers: &[Dragger; 2], dt: f32) -> Vec2 {
        let now = self.drawn_mallet;
        if let Some(seen) = self.remote_mallets[NEAR] {
            return now.lerp(seen, smoothing_factor(REMOTE_MALLET_RATE, dt));
        }
        let Some(target) = draggers.iter().find_map(Dragger::drag_target) else {
            let taken_from = self.taken_from.take();
            if draggers.iter().any(|dragger| dragger.was_cancelled) {
                self.returning_to = taken_from;
            }
            return now.move_towards(self.returning_to.unwrap_or(now), RETURN_SPEED * dt);
        };
        self.taken_from.get_or_insert(now);
        self.returning_to = None;
        // A ray above the horizon points as far up the table as can be.
        let along_ray = || {
            target
                .at_height(self.surface_height)
                .unwrap_or_else(|| target.pointer.transform_point(Vec3::NEG_Z * 50.0))
        };
        in_own_half(NEAR, if target.is_in_hand { target.origin } else { along_ray() }.xz())
    }
}
