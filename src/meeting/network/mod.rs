//! Carries messages, presences and files over QUIC, on a thread of its own. It knows nothing of what they mean.

mod congestion;
mod peer;
pub mod quic;
pub mod relay;
pub mod socket;
pub mod tls;
mod transfer;

use bytes::Bytes;

pub use self::transfer::Download;
use super::presence::PresenceUpdate;
use super::protocol::{DisconnectReason, Message};

/// One connection. No number is used twice.
pub type PeerId = u64;

pub trait Network: Send {
    fn send(&mut self, requests: Vec<Request>);

    /// The call never waits.
    fn receive(&mut self) -> Vec<Arrival>;
}

pub enum Request {
    /// Tries all of the host's addresses at once, and keeps the first that answers.
    Dial,
    /// Until then, nothing is read from a guest but its first message.
    Admit(PeerId),
    Message(PeerId, Bytes),
    Presences(PeerId, Vec<Bytes>),
    /// With no path, an empty file.
    SendFile(PeerId, Option<std::path::PathBuf>),
    /// Says where the next file is to go.
    ReceiveFile(PeerId, Download),
    Close(PeerId, DisconnectReason),
}

/// Whatever arrives has been decoded, so that no frame does that.
pub enum Arrival {
    Connected(PeerId),
    Message(PeerId, Box<Message>),
    Presence(PeerId, Box<PresenceUpdate>),
    File(anyhow::Result<()>),
    /// With `None`, a dial has failed.
    Closed(Option<PeerId>, DisconnectReason),
    Notice(String),
}
