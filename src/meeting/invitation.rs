//! The one line of text that a guest needs.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::{Deserialize, Serialize};

use super::network::relay::{MeetingId, RelayAddress};
use super::protocol::{DisconnectReason, Hash, Secret, VERSION, hash_of};

const PREFIX: &str = "roomwalk:";
pub const MOST_ADDRESSES: usize = 6;
const CHECKSUM_BYTES: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invitation {
    /// The hash of the host's certificate. A guest trusts no other.
    pub host_key: Hash,
    pub secret: Secret,
    pub addresses: Vec<SocketAddr>,
    pub relay: Option<(RelayAddress, MeetingId)>,
}

impl fmt::Display for Invitation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut bytes = postcard::to_stdvec(&(VERSION, self)).map_err(|_| fmt::Error)?;
        bytes.extend_from_slice(&hash_of(&bytes)[..CHECKSUM_BYTES]);
        write!(out, "{PREFIX}{}", URL_SAFE_NO_PAD.encode(bytes))
    }
}

impl FromStr for Invitation {
    type Err = anyhow::Error;

    /// Mail programs break lines, and people paste quotes and full stops with them. The checksum keeps a slip in an
    /// address from sending anything to a stranger.
    fn from_str(text: &str) -> Result<Self> {
        const DAMAGED: &str = "the invitation is wrong, or cut short. Copy all of it again";
        let (_, code) =
            text.split_once(PREFIX).with_context(|| format!("an invitation begins with {PREFIX:?}"))?;
        let code = code.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c), "");
        let bytes = URL_SAFE_NO_PAD.decode(code).ok().context(DAMAGED)?;
        let (contents, checksum) = bytes.split_last_chunk::<CHECKSUM_BYTES>().context(DAMAGED)?;
        ensure!(hash_of(contents).starts_with(checksum), DAMAGED);
        let fields = contents.strip_prefix(&[VERSION]).context(DisconnectReason::OtherVersion)?;
        let invitation: Self = postcard::from_bytes(fields).ok().context(DAMAGED)?;
        ensure!((1..=MOST_ADDRESSES).contains(&invitation.addresses.len()), DAMAGED);
        Ok(invitation)
    }
}
