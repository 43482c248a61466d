//! A relay, for people who cannot reach each other: everyone sends to it, and it passes their packets on unread.
//!
//! A packet's first byte says what it is:
//!
//! | Way | Packet |
//! | --- | --- |
//! | Host to relay, every few seconds | `REGISTER`, the token whose hash is the meeting's id |
//! | Relay to host, in answer | `REGISTER` |
//! | Guest to relay | `FROM_GUEST`, the meeting's id, QUIC |
//! | Relay to host | `FROM_GUEST`, the guest's slot, QUIC |
//! | Host to relay | `FROM_HOST`, the guest's slot, QUIC |
//! | Relay to guest | `FROM_HOST`, 0, QUIC |

use std::collections::HashMap;
use std::fmt;
use std::net::{Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::meeting::protocol::{Secret, hash_of};

pub const USUAL_PORT: u16 = 4747;
pub const MAX_PACKET_BYTES: usize = 1500;
const REGISTER: u8 = 0;
const FROM_GUEST: u8 = 1;
const FROM_HOST: u8 = 2;
/// Often enough to keep a NAT's door open.
const REGISTER_INTERVAL: Duration = Duration::from_secs(2);
/// The host is told once so many registrations have had no answer.
const MOST_UNANSWERED: u32 = 4;
const FORGETS_AFTER: Duration = Duration::from_secs(30);
const MOST_MEETINGS: usize = 1000;
const MOST_GUESTS: usize = 64;
/// QUIC knows those who come through a relay by addresses in IPv6's prefix for what is never routed.
const UNROUTED_PREFIX: u16 = 0x100;

pub type MeetingId = [u8; 16];

pub fn meeting_id(token: &Secret) -> MeetingId {
    *hash_of(token).first_chunk().expect("a hash is longer")
}

/// `HOST:PORT`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RelayAddress(String);

impl FromStr for RelayAddress {
    type Err = anyhow::Error;

    fn from_str(url: &str) -> Result<Self> {
        let address = url.trim().split_once("://").map_or(url.trim(), |(_, rest)| rest).trim_end_matches('/');
        let (host, port) = match address.rsplit_once(':').filter(|_| !address.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok().filter(|&port| port > 0)),
            None => (address, Some(USUAL_PORT)),
        };
        let is_host = (1..=253).contains(&host.len())
            && host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c));
        ensure!(
            is_host && port.is_some(),
            "{url:?} is no relay. One looks like udp://relay.example.org:{USUAL_PORT}"
        );
        Ok(Self(format!("{host}:{}", port.unwrap_or(USUAL_PORT))))
    }
}

impl fmt::Display for RelayAddress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "udp://{}", self.0)
    }
}

/// A host's or a guest's way through a relay.
pub struct Tunnel {
    name: RelayAddress,
    relay: Option<SocketAddr>,
    end: End,
}

enum End {
    Host { token: Secret, registered: Option<Instant>, unanswered: u32, has_complained: bool },
    Guest(MeetingId),
}

impl Tunnel {
    pub fn for_host(name: RelayAddress, token: Secret) -> Self {
        Self {
            name,
            relay: None,
            end: End::Host { token, registered: None, unanswered: 0, has_complained: false },
        }
    }

    pub fn for_guest(name: RelayAddress, meeting: MeetingId) -> Self {
        Self { name, relay: None, end: End::Guest(meeting) }
    }

    /// What QUIC calls whoever is in a slot. To a guest, the host is in slot 0.
    pub fn address_of(slot: u8) -> SocketAddr {
        SocketAddr::new(Ipv6Addr::new(UNROUTED_PREFIX, 0, 0, 0, 0, 0, 0, slot.into()).into(), USUAL_PORT)
    }

    /// The call may ask DNS, and wait.
    pub fn find_relay(&mut self, own: SocketAddr) -> Result<()> {
        let found = self
            .name
            .0
            .to_socket_addrs()
            .ok()
            .and_then(|mut all| all.find(|one| one.is_ipv4() == own.is_ipv4()));
        self.relay = Some(found.with_context(|| format!("the relay {} cannot be found", self.name))?);
        Ok(())
    }

    pub fn wrap(&self, to: SocketAddr, packet: Vec<u8>) -> Option<(SocketAddr, Vec<u8>)> {
        let slot = match to {
            SocketAddr::V6(to) if to.ip().segments()[0] == UNROUTED_PREFIX => to.ip().octets()[15],
            _ => return Some((to, packet)),
        };
        let wrapped = match &self.end {
            End::Host { .. } => [&[FROM_HOST, slot][..], &packet].concat(),
            End::Guest(meeting) => [&[FROM_GUEST][..], meeting, &packet].concat(),
        };
        Some((self.relay?, wrapped))
    }

    pub fn unwrap<'a>(&mut self, from: SocketAddr, packet: &'a [u8]) -> Option<(SocketAddr, &'a [u8])> {
        match (packet, &mut self.end) {
            _ if Some(from) != self.relay => Some((from, packet)),
            ([FROM_GUEST | FROM_HOST, slot, packet @ ..], _) => Some((Self::address_of(*slot), packet)),
            ([REGISTER], End::Host { unanswered, has_complained, .. }) => {
                (*unanswered, *has_complained) = (0, false);
                None
            }
            _ => None,
        }
    }

    /// A host's, when it is due.
    pub fn registration(&mut self, now: Instant) -> Option<(SocketAddr, Vec<u8>)> {
        let (End::Host { token, registered, unanswered, .. }, Some(relay)) = (&mut self.end, self.relay)
        else {
            return None;
        };
        registered.is_none_or(|then| now - then >= REGISTER_INTERVAL).then(|| {
            (*registered, *unanswered) = (Some(now), *unanswered + 1);
            (relay, [&[REGISTER][..], token].concat())
        })
    }

    /// What to tell a host, once, of a relay that has gone quiet.
    pub fn complaint(&mut self) -> Option<String> {
        let End::Host { unanswered, has_complained, .. } = &mut self.end else { return None };
        (*unanswered > MOST_UNANSWERED && !std::mem::replace(has_complained, true)).then(|| {
            format!("the relay {} does not answer, so only people on this network can join", self.name)
        })
    }
}

/// The relay's own end.
#[derive(Default)]
pub struct Relay {
    meetings: HashMap<MeetingId, RelayedMeeting>,
    by_host: HashMap<SocketAddr, MeetingId>,
}

/// Each address comes with when it was last heard from.
struct RelayedMeeting {
    host: (SocketAddr, Instant),
    guests: Vec<(SocketAddr, Instant)>,
}

impl Relay {
    /// The relay serves until the process ends.
    pub fn serve(socket: &UdpSocket) -> ! {
        let (mut relay, mut buffer, mut tidied) = (Self::default(), [0; MAX_PACKET_BYTES], Instant::now());
        loop {
            let Ok((size, from)) = socket.recv_from(&mut buffer) else { continue };
            let now = Instant::now();
            if now - tidied > REGISTER_INTERVAL {
                relay.meetings.retain(|_, meeting| now - meeting.host.1 < FORGETS_AFTER);
                relay.by_host.retain(|_, id| relay.meetings.contains_key(id));
                tidied = now;
            }
            relay.pass_on(from, &buffer[..size], now).map(|(to, packet)| socket.send_to(&packet, to));
        }
    }

    /// Nothing goes to an address that has not written first, and no answer is larger than what it answers.
    pub fn pass_on(
        &mut self,
        from: SocketAddr,
        packet: &[u8],
        now: Instant,
    ) -> Option<(SocketAddr, Vec<u8>)> {
        match packet {
            [REGISTER, token @ ..] => {
                let id = meeting_id(token.try_into().ok()?);
                (self.meetings.len() < MOST_MEETINGS || self.meetings.contains_key(&id)).then_some(())?;
                let meeting = self
                    .meetings
                    .entry(id)
                    .or_insert(RelayedMeeting { host: (from, now), guests: Vec::new() });
                self.by_host.remove(&std::mem::replace(&mut meeting.host, (from, now)).0);
                // An address hosts one meeting, so that one sender cannot fill the table.
                self.by_host.insert(from, id).map(|earlier| self.meetings.remove(&earlier));
                Some((from, vec![REGISTER]))
            }
            [FROM_GUEST, rest @ ..] => {
                let (id, packet) = rest.split_first_chunk()?;
                let RelayedMeeting { host, guests } = self.meetings.get_mut(id)?;
                let known = guests.iter().position(|(guest, _)| *guest == from);
                let free = || guests.iter().position(|(_, heard)| now - *heard > FORGETS_AFTER);
                let slot = known.or_else(free).or((guests.len() < MOST_GUESTS).then_some(guests.len()))?;
                guests.resize(guests.len().max(slot + 1), (from, now));
                guests[slot] = (from, now);
                Some((host.0, [&[FROM_GUEST, slot as u8], packet].concat()))
            }
            [FROM_HOST, slot, packet @ ..] => {
                let (guest, _) =
                    self.meetings.get(self.by_host.get(&from)?)?.guests.get(usize::from(*slot))?;
                Some((*guest, [&[FROM_HOST, 0], packet].concat()))
            }
            _ => None,
        }
    }
}
