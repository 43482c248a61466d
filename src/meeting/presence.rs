//! Presences as they travel: thirty a second, unordered, and in whole millimetres, which keeps them small and finite.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bytes::Bytes;
use glam::{IVec2, IVec3, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::protocol::{DisconnectReason, Person, SceneNumber};
use crate::math::Pose;
use crate::sim::hockey::table::HockeyTable;
use crate::sim::shared_game::Player;
use crate::sim::{
    Body, CarState, GameState, HandRay, HockeyState, MOST_CARRIED, ObjectKey, Participant, ParticipantId,
    Presence,
};
use crate::walkthrough::Roster;

const INTERVAL: Duration = Duration::from_micros(33_333);
/// Someone who has sent nothing for this long holds nothing.
const LETS_GO_AFTER: Duration = Duration::from_secs(3);
const STEPS_PER_METRE: f32 = 1000.0;
/// The most that a quaternion's part can have and fit in two bytes.
const STEPS_PER_UNIT: f32 = 8000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct PresenceUpdate {
    pub who: ParticipantId,
    pub scene: SceneNumber,
    /// Higher in each than in the last.
    pub serial: u32,
    pub presence: Presence,
}

type PackedPose = (IVec3, [i16; 4]);

#[derive(Serialize, Deserialize)]
struct Packed {
    who: ParticipantId,
    scene: SceneNumber,
    serial: u32,
    feet: IVec3,
    /// These two are measured from the feet.
    head: PackedPose,
    hands: [Option<(PackedPose, u16)>; 2],
    body: u8,
    in_vr: bool,
    car: Option<u8>,
    carried: Vec<([u8; 4], PackedPose)>,
    game: Option<PackedGame>,
}

#[derive(Serialize, Deserialize)]
enum PackedGame {
    /// The puck, its velocity and the mallets.
    Hockey { table: [IVec2; 4], score: [u8; 2], is_near_scorer: Option<bool>, rally: u8 },
    /// Each car's number, position, velocity, and yaw and height.
    Rink(Vec<(u8, [IVec2; 3])>),
}

fn pack_pose(pose: Pose, origin: Vec3) -> PackedPose {
    let parts = pose.rotation.to_array().map(|part| (part * STEPS_PER_UNIT).round() as i16);
    (((pose.translation - origin) * STEPS_PER_METRE).round().as_ivec3(), parts)
}

fn unpack_pose((position, parts): PackedPose, origin: Vec3) -> Pose {
    let rotation = Quat::from_vec4(Vec4::from(parts.map(f32::from)).normalize_or(Vec4::W));
    Pose::from_parts(origin + position.as_vec3() / STEPS_PER_METRE, rotation)
}

fn pack_pair(pair: Vec2) -> IVec2 {
    (pair * STEPS_PER_METRE).round().as_ivec2()
}

fn unpack_pair(pair: IVec2) -> Vec2 {
    pair.as_vec2() / STEPS_PER_METRE
}

impl PackedGame {
    fn of(game: &GameState) -> Self {
        match game {
            &GameState::Hockey(HockeyState { table, score, scorer, rally }) => Self::Hockey {
                table: [table.puck, table.velocity, table.mallets[0], table.mallets[1]].map(pack_pair),
                score,
                is_near_scorer: scorer.map(|scorer| scorer == 0),
                rally,
            },
            GameState::Rink(cars) => Self::Rink(Vec::from_iter(cars.iter().map(|state| {
                (
                    state.car as u8,
                    [state.position, state.velocity, Vec2::new(state.yaw, state.height)].map(pack_pair),
                )
            }))),
        }
    }

    fn unpack(self) -> GameState {
        match self {
            Self::Hockey { table, score, is_near_scorer, rally } => {
                let [puck, velocity, near, far] = table.map(unpack_pair);
                let (table, scorer) = (
                    HockeyTable { puck, velocity, mallets: [near, far] },
                    is_near_scorer.map(|is_near| usize::from(!is_near)),
                );
                GameState::Hockey(HockeyState { table, score, scorer, rally })
            }
            Self::Rink(cars) => GameState::Rink(Vec::from_iter(cars.into_iter().map(|(car, pairs)| {
                let [position, velocity, Vec2 { x: yaw, y: height }] = pairs.map(unpack_pair);
                CarState { car: car.into(), position, velocity, yaw, height }
            }))),
        }
    }
}

impl PresenceUpdate {
    pub fn encode(&self) -> Bytes {
        let Presence { feet, head, hands, body, in_vr, car, ref carried, ref game } = self.presence;
        let packed = Packed {
            who: self.who,
            scene: self.scene,
            serial: self.serial,
            feet: (feet * STEPS_PER_METRE).round().as_ivec3(),
            head: pack_pose(head, feet),
            hands: hands.map(|hand| {
                hand.map(|ray| (pack_pose(ray.pose, feet), (ray.length * STEPS_PER_METRE) as u16))
            }),
            body: Body::ALL.iter().position(|known| *known == body).unwrap_or(0) as u8,
            in_vr,
            car: car.map(|car| car as u8),
            carried: Vec::from_iter(
                carried.iter().map(|&(ObjectKey(key), pose)| (key, pack_pose(pose, feet))),
            ),
            game: game.as_ref().map(PackedGame::of),
        };
        postcard::to_stdvec(&packed).expect("it is all numbers").into()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DisconnectReason> {
        let packed =
            postcard::from_bytes::<Packed>(bytes).ok().filter(|packed| packed.carried.len() <= MOST_CARRIED);
        let Packed { who, scene, serial, feet, head, hands, body, in_vr, car, carried, game } =
            packed.ok_or(DisconnectReason::Nonsense)?;
        let feet = feet.as_vec3() / STEPS_PER_METRE;
        let ray = |(pose, length)| HandRay {
            pose: unpack_pose(pose, feet),
            length: f32::from(length) / STEPS_PER_METRE,
        };
        let presence = Presence {
            feet,
            head: unpack_pose(head, feet),
            hands: hands.map(|hand| hand.map(ray)),
            body: *Body::ALL.get(usize::from(body)).ok_or(DisconnectReason::Nonsense)?,
            in_vr,
            car: car.map(Into::into),
            carried: Vec::from_iter(
                carried.into_iter().map(|(key, pose)| (ObjectKey(key), unpack_pose(pose, feet))),
            ),
            game: game.map(PackedGame::unpack),
        };
        Ok(Self { who, scene, serial, presence })
    }
}

/// Says when it is time to send again.
#[derive(Default)]
pub struct Ticker {
    next: Option<Instant>,
    pub count: u32,
}

impl Ticker {
    pub fn is_due(&mut self, now: Instant) -> bool {
        let is_due = self.next.is_none_or(|next| now >= next);
        if is_due {
            (self.next, self.count) =
                (Some(self.next.map_or(now, |next| (next + INTERVAL).max(now))), self.count + 1);
        }
        is_due
    }
}

/// The newest presence of each other person, and when it came.
#[derive(Default)]
pub struct LatestPresences(pub BTreeMap<ParticipantId, (PresenceUpdate, Instant)>);

impl LatestPresences {
    /// Returns whether it is the newest.
    pub fn put(&mut self, update: PresenceUpdate, now: Instant) -> bool {
        let is_newest = self.0.get(&update.who).is_none_or(|(known, _)| known.serial < update.serial);
        is_newest.then(|| self.0.insert(update.who, (update, now))).is_some()
    }

    pub fn holder_of(&self, object: ObjectKey) -> Option<ParticipantId> {
        let holds = |update: &&PresenceUpdate| update.presence.carried.iter().any(|(key, _)| *key == object);
        self.0.values().map(|(update, _)| update).find(holds).map(|update| update.who)
    }

    /// What a walkthrough is to show in this frame. A game's state is given only once, since the game carries on from it.
    pub fn roster(&mut self, me: ParticipantId, people: &[Person], now: Instant) -> Roster {
        self.0.retain(|id, _| people.iter().any(|person| person.id == *id));
        let others = people.iter().filter(|person| person.id != me).filter_map(|person| {
            let (PresenceUpdate { presence, .. }, came) = self.0.get_mut(&person.id)?;
            presence.carried.retain(|_| now - *came < LETS_GO_AFTER);
            let presence = Presence { game: presence.game.take(), ..presence.clone() };
            Some(Participant { id: person.id, name: person.name.clone(), presence })
        });
        Roster {
            others: others.collect(),
            is_view_only: people.iter().any(|person| person.id == me && person.is_view_only),
            player: Player {
                me,
                rival: people.iter().skip(1).find(|person| !person.is_view_only).map(|person| person.id),
            },
        }
    }
}
