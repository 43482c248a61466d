//! The other people in a meeting. Each is simulated on their own computer, and only shown here.

use glam::Vec3;
use xxhash_rust::xxh3::xxh3_64;

use super::body::Body;
use super::figure::Gait;
use super::game::GameState;
use crate::math::{Pose, heading, smoothing_factor, wrap_angle};

/// Nobody who is in a meeting shares it.
pub type ParticipantId = u8;
pub const HOST: ParticipantId = 0;
/// This many of the things that one person moves at once are seen to move. The rest jump when they come to rest.
pub const MOST_CARRIED: usize = 16;
/// These rates are per second. Presences come thirty times a second, and at these rates their steps do not show.
const FOLLOW_RATE: f32 = 22.0;
const BODY_TURN_RATE: f32 = 7.0;
/// Someone who has gone more than this many metres at once has not walked there.
const JUMP: f32 = 2.0;

/// Names an object in every copy of a scene: a hash of its element's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectKey(pub [u8; 4]);

impl From<&str> for ObjectKey {
    fn from(id: &str) -> Self {
        Self((xxh3_64(id.as_bytes()) as u32).to_le_bytes())
    }
}

/// All that others are told of a person at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Presence {
    pub feet: Vec3,
    pub head: Pose,
    /// Left and right. At a desk, the right one is raised to point.
    pub hands: [Option<HandRay>; 2],
    pub body: Body,
    pub in_vr: bool,
    /// The bumper car that they ride.
    pub car: Option<usize>,
    /// What they hold, and what they have set falling.
    pub carried: Vec<(ObjectKey, Pose)>,
    /// The part of the game that the person's computer decides.
    pub game: Option<GameState>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HandRay {
    pub pose: Pose,
    pub length: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Participant {
    pub id: ParticipantId,
    pub name: String,
    pub presence: Presence,
}

impl Presence {
    /// Gives the presence as seen from the other end of the hockey table.
    pub fn turned_about(mut self) -> Self {
        let turn = Pose::from_rotation(glam::Quat::from_rotation_y(std::f32::consts::PI));
        (self.feet, self.head) = (turn * self.feet, turn * self.head);
        self.hands.iter_mut().flatten().for_each(|hand| hand.pose = turn * hand.pose);
        if let Some(GameState::Hockey(state)) = &mut self.game {
            *state = state.turned_about();
        }
        self
    }
}

/// Another person as they are drawn: eased towards their latest presence.
pub struct RemoteVisitor {
    pub id: ParticipantId,
    pub name: String,
    pub shown: Presence,
    pub latest: Presence,
    pub gait: Gait,
}

impl RemoteVisitor {
    pub fn new(Participant { id, name, presence }: Participant) -> Self {
        let gait = Gait::standing(presence.feet, heading(presence.head.rotation));
        Self { id, name, shown: presence.clone(), latest: presence, gait }
    }

    pub fn advance(&mut self, dt: f32) {
        let (before, latest) = (&self.shown, &self.latest);
        let has_jumped = before.feet.distance(latest.feet) > JUMP;
        let share = if has_jumped { 1.0 } else { smoothing_factor(FOLLOW_RATE, dt) };
        let hands = [0, 1].map(|side| {
            let (to, from) = (latest.hands[side]?, before.hands[side]);
            let eased = |from: HandRay| HandRay {
                pose: from.pose.lerp(&to.pose, share),
                length: from.length + (to.length - from.length) * share,
            };
            Some(from.map_or(to, eased))
        });
        let (feet, head) = (before.feet.lerp(latest.feet, share), before.head.lerp(&latest.head, share));
        let velocity = if has_jumped || dt <= 0.0 { Vec3::ZERO } else { (feet - before.feet) / dt };
        let yaw = self.gait.yaw
            + wrap_angle(heading(head.rotation) - self.gait.yaw) * smoothing_factor(BODY_TURN_RATE, dt);
        self.gait.update(feet, velocity, true, Some(wrap_angle(yaw)), dt);
        self.shown = Presence { feet, head, hands, carried: Vec::new(), game: None, ..*latest };
    }

    /// Puts a rider on their car's seat, which is where their eyes are, as that is drawn here.
    pub fn sit_at(&mut self, seat: Pose) {
        let shift = seat.translation - self.shown.head.translation;
        self.shown.hands.iter_mut().flatten().for_each(|hand| hand.pose.translation += shift);
        self.shown.head.translation = seat.translation;
        self.gait =
            Gait::standing(seat.translation - Vec3::Y * self.posture().eye_height, heading(seat.rotation));
    }

    /// The body that their figure is posed as. A rider sits.
    pub fn posture(&self) -> Body {
        if self.shown.car.is_some() { Body::WHEELCHAIR } else { self.shown.body }
    }

    /// Where their figure's eyes are, wherever their camera is.
    pub fn face(&self) -> Vec3 {
        self.gait.feet + Vec3::Y * self.posture().eye_height
    }
}
