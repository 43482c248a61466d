//! What a host and its guests say to each other, and how much of it they may.

use std::collections::BTreeMap;
use std::fmt;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::layout::{Layout, Operation};
use crate::sim::ParticipantId;

/// Raise this with any change to a message, a presence, an operation or a built-in scene.
pub const VERSION: u8 = 2;
/// The host counts as one of these.
pub const MOST_PEOPLE: usize = 20;

pub type Secret = [u8; 16];
/// SHA-256.
pub type Hash = [u8; 32];
/// Counts the scenes that the host has opened, so that nothing meant for one is used in the next.
pub type SceneNumber = u32;

/// What is sent in order, and never lost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    /// A guest's first message. The `identity` lets them in again after they have been cut off.
    Hello {
        secret: Secret,
        identity: Secret,
        name: String,
    },
    /// A guest numbers its changes, so that none is made twice when it sends them again.
    Change {
        scene: SceneNumber,
        number: u64,
        operations: Vec<Operation>,
    },
    Fetch(Hash),
    Gather,

    /// The host's first message. The layout that follows has this guest's changes as far as `last_change`.
    Welcome {
        you: ParticipantId,
        last_change: u64,
    },
    Scene {
        scene: SceneNumber,
        layout: Box<Layout>,
    },
    Files {
        scene: SceneNumber,
        manifest: Box<Manifest>,
    },
    People(Vec<Person>),
    /// What the host has applied. For their author, `answer` names the change that they came from.
    Changed {
        operations: Vec<Operation>,
        answer: Option<Answer>,
    },
    Gathering {
        by: ParticipantId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub number: u64,
    /// The host refused none of the change.
    pub is_whole: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    pub id: ParticipantId,
    pub name: String,
    pub is_view_only: bool,
}

/// All the files that a guest may ask for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The scene's model, and the bumper cars'.
    pub models: [SharedModel; 2],
    /// The solved light, with its key in the light cache.
    pub light: Option<(u128, SharedFile)>,
    /// The added files, by the layout's name for each.
    pub added: BTreeMap<String, SharedFile>,
    /// The notes' pictures and other files.
    pub attachments: Vec<SharedFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SharedModel {
    BuiltIn(usize),
    File(SharedFile),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedFile {
    /// The name has no folder.
    pub name: String,
    pub hash: Hash,
    pub size: u64,
}

/// How much one side may send. A burst may be as large as [`Self::BURST_SECONDS`] of each rate.
#[derive(Clone, Copy)]
pub struct Limits {
    pub message_bytes: usize,
    /// Presences count too.
    pub messages_per_second: f64,
    pub bytes_per_second: f64,
}

impl Limits {
    pub const BURST_SECONDS: f64 = 10.0;
    pub const HELLO_BYTES: usize = 1 << 10;
    pub const OF_GUEST: Self =
        Self { message_bytes: 1 << 20, messages_per_second: 120.0, bytes_per_second: (1 << 20) as f64 };
    /// The host's largest message is a whole layout.
    pub const OF_HOST: Self = Self {
        message_bytes: crate::store::MOST_BYTES,
        messages_per_second: 3000.0,
        bytes_per_second: (24 << 20) as f64,
    };
}

/// Why a connection ended. It travels as QUIC's closing code, so the order is fixed for every version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DisconnectReason {
    Left,
    OtherVersion,
    NotInvited,
    Full,
    Removed,
    Nonsense,
    TooMuch,
    Stalled,
    /// These two are never sent.
    Silence,
    WrongHost,
}

impl DisconnectReason {
    pub fn of_code(code: u64) -> Self {
        use DisconnectReason::*;
        let sent = [Left, OtherVersion, NotInvited, Full, Removed, Nonsense, TooMuch, Stalled];
        sent.into_iter().find(|reason| *reason as u64 == code).unwrap_or(Nonsense)
    }

    /// Whether a guest should try again.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::Stalled | Self::Silence)
    }
}

/// The words are those that a guest is told.
impl fmt::Display for DisconnectReason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Left => "the host has ended the meeting",
            Self::OtherVersion => "the host has another version of roomwalk. Both need the same",
            Self::NotInvited => "the host refused the invitation: it is wrong, or has been withdrawn",
            Self::Full => "the meeting is full",
            Self::Removed => "the host has removed you from the meeting",
            Self::Nonsense => "the meeting was ended by a message that made no sense",
            Self::TooMuch => "the meeting was ended by more messages than its limits allow",
            Self::Stalled => "the connection to the host stalled",
            Self::Silence => {
                "the host does not answer. The meeting may be over, or on a network that needs a relay to reach"
            }
            Self::WrongHost => "the host that answers is not the one that made this invitation",
        })
    }
}

impl Message {
    /// The version comes first, so that any other release can tell that much.
    pub fn encode(&self) -> Bytes {
        let mut bytes = vec![VERSION];
        serde_json::to_writer(&mut bytes, self).expect("every key is text");
        bytes.into()
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DisconnectReason> {
        match bytes.split_first() {
            Some((&VERSION, json)) => serde_json::from_slice(json).map_err(|_| DisconnectReason::Nonsense),
            Some(_) => Err(DisconnectReason::OtherVersion),
            None => Err(DisconnectReason::Nonsense),
        }
    }
}

pub fn hash_of(bytes: &[u8]) -> Hash {
    finish_hash(ring::digest::digest(&ring::digest::SHA256, bytes))
}

pub fn finish_hash(digest: ring::digest::Digest) -> Hash {
    digest.as_ref().try_into().expect("SHA-256 has 32 bytes")
}

pub fn new_secret() -> Secret {
    ring::rand::generate(&ring::rand::SystemRandom::new()).expect("the system has random numbers").expose()
}

/// Compares hashes, so that the time that it takes says nothing of either.
pub fn is_same_secret(one: &Secret, other: &Secret) -> bool {
    hash_of(one) == hash_of(other)
}
