//! All of one person's connections. It has no socket and no clock, so that tests can give it both.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Instant;

use anyhow::Result;
use quinn_proto::{
    ClientConfig, ConnectionHandle, DatagramEvent, Endpoint, Incoming, ServerConfig, Transmit,
};

use super::peer::Peer;
use super::{Arrival, PeerId, Request, tls};
use crate::meeting::protocol::{DisconnectReason, Hash};

/// The most peers that have connected and not been let in. One more pushes out the oldest.
const MOST_STRANGERS: usize = 32;

pub struct Quic {
    endpoint: Endpoint,
    /// A guest's way to the host.
    host: Option<(ClientConfig, Vec<SocketAddr>)>,
    peers: BTreeMap<ConnectionHandle, Peer>,
    last_id: PeerId,
    /// The most telling reason that any address of this dial has failed for.
    dial_failure: DisconnectReason,
    buffer: Vec<u8>,
    /// What is to be sent, and what has come.
    pub packets: Vec<(SocketAddr, Vec<u8>)>,
    pub arrivals: Vec<Arrival>,
}

impl Quic {
    /// With the host's key.
    pub fn for_host() -> Result<(Self, Hash)> {
        let (config, key) = tls::for_host()?;
        Ok((Self::new(Some(config), None), key))
    }

    pub fn for_guest(host_key: Hash, addresses: Vec<SocketAddr>) -> Result<Self> {
        Ok(Self::new(None, Some((tls::for_guest(host_key)?, addresses))))
    }

    fn new(server: Option<ServerConfig>, host: Option<(ClientConfig, Vec<SocketAddr>)>) -> Self {
        // Packets keep to QUIC's least size, which leaves room for a relay's header and a VPN's.
        let finds_packet_size = false;
        Self {
            endpoint: Endpoint::new(Default::default(), server.map(Into::into), finds_packet_size, None),
            host,
            peers: BTreeMap::new(),
            last_id: 0,
            dial_failure: DisconnectReason::Silence,
            buffer: Vec::new(),
            packets: Vec::new(),
            arrivals: Vec::new(),
        }
    }

    pub fn receive(&mut self, from: SocketAddr, packet: &[u8], now: Instant) {
        self.buffer.clear();
        let answer = match self.endpoint.handle(now, from, None, None, packet.into(), &mut self.buffer) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                if let Some(peer) = self.peers.get_mut(&handle) {
                    peer.connection.handle_event(event);
                    peer.has_work = true;
                }
                None
            }
            Some(DatagramEvent::NewConnection(incoming)) => self.accept(incoming, now),
            Some(DatagramEvent::Response(answer)) => Some(answer),
            None => None,
        };
        self.packets.extend(answer.map(|answer| (answer.destination, self.buffer[..answer.size].to_vec())));
    }

    /// A caller must first show that its address is its own, so that a forged one costs nothing to keep.
    fn accept(&mut self, incoming: Incoming, now: Instant) -> Option<Transmit> {
        if !incoming.remote_address_validated() {
            return self.endpoint.retry(incoming, &mut self.buffer).ok();
        }
        let strangers =
            Vec::from_iter(self.peers.values_mut().filter(|peer| !peer.is_admitted && !peer.has_ended));
        if strangers.len() >= MOST_STRANGERS {
            strangers.into_iter().min_by_key(|peer| peer.id)?.close(DisconnectReason::Stalled, now);
        }
        match self.endpoint.accept(incoming, now, &mut self.buffer, None) {
            Ok((handle, connection)) => {
                self.add(handle, connection, now);
                None
            }
            Err(refusal) => refusal.response,
        }
    }

    fn add(&mut self, handle: ConnectionHandle, connection: quinn_proto::Connection, now: Instant) {
        self.last_id += 1;
        self.peers.insert(handle, Peer::new(self.last_id, connection, now));
    }

    pub fn request(&mut self, request: Request, now: Instant) {
        let mut with = |id: PeerId, act: &mut dyn FnMut(&mut Peer)| {
            self.peers.values_mut().filter(|peer| peer.id == id && !peer.has_ended).for_each(|peer| {
                act(peer);
                peer.has_work = true;
            })
        };
        match request {
            Request::Dial => self.dial(now),
            Request::Admit(id) => with(id, &mut |peer| peer.is_admitted = true),
            Request::Message(id, message) => with(id, &mut |peer| peer.send_message(message.clone())),
            Request::Presences(id, mut presences) => with(id, &mut |peer| {
                presences.drain(..).for_each(|presence| _ = peer.connection.datagrams().send(presence, true))
            }),
            Request::SendFile(id, path) => with(id, &mut |peer| peer.send_file(path.as_deref())),
            Request::ReceiveFile(id, download) => with(id, &mut |peer| peer.receive_file(download.clone())),
            Request::Close(id, reason) => with(id, &mut |peer| peer.close(reason, now)),
        }
    }

    fn dial(&mut self, now: Instant) {
        let Some((config, addresses)) = self.host.clone() else { return };
        self.dial_failure = DisconnectReason::Silence;
        for address in addresses {
            if let Ok((handle, connection)) =
                self.endpoint.connect(now, config.clone(), address, tls::SERVER_NAME)
            {
                self.add(handle, connection, now);
            }
        }
        self.end_dial_if_all_have_failed();
    }

    fn end_dial_if_all_have_failed(&mut self) {
        if self.peers.values().all(|peer| peer.has_ended) {
            self.arrivals.push(Arrival::Closed(None, self.dial_failure));
        }
    }

    pub fn leave(&mut self, now: Instant) {
        self.peers.values_mut().for_each(|peer| peer.close(DisconnectReason::Left, now));
    }

    /// Does all that is due, and returns when more will be. Unless it `may_read`, messages wait with their senders.
    pub fn advance(&mut self, now: Instant, may_read: bool) -> Option<Instant> {
        let (is_guest, mut has_failed_address) = (self.host.is_some(), false);
        let mut chosen = self
            .peers
            .values()
            .find(|peer| is_guest && peer.is_connected() && !peer.has_ended)
            .map(|peer| peer.id);
        for (&handle, peer) in &mut self.peers {
            // A keep-alive falls due each second, so no peer is passed over for longer.
            let is_due = peer.connection.poll_timeout().is_some_and(|due| due <= now);
            if !std::mem::replace(&mut peer.has_work, !may_read) && !is_due && !is_guest {
                continue;
            } else if is_due {
                peer.connection.handle_timeout(now);
            }
            if !peer.has_ended && chosen.is_some_and(|id| id != peer.id) {
                peer.close(DisconnectReason::Left, now);
            }
            if !peer.has_ended
                && let Err(reason) = peer.advance(now, may_read, &mut self.arrivals)
            {
                peer.close(reason, now);
                match peer.is_connected() {
                    true => self.arrivals.push(Arrival::Closed(Some(peer.id), reason)),
                    false if reason == DisconnectReason::WrongHost => {
                        (self.dial_failure, has_failed_address) = (reason, true)
                    }
                    false => has_failed_address = true,
                }
            }
            chosen = chosen.or((is_guest && peer.is_connected() && !peer.has_ended).then_some(peer.id));
            self.buffer.clear();
            while let Some(transmit) = peer.connection.poll_transmit(now, 1, &mut self.buffer) {
                self.packets.push((transmit.destination, self.buffer[..transmit.size].to_vec()));
                self.buffer.clear();
            }
            while let Some(event) = peer.connection.poll_endpoint_events() {
                self.endpoint
                    .handle_event(handle, event)
                    .into_iter()
                    .for_each(|event| peer.connection.handle_event(event));
            }
        }
        if is_guest && has_failed_address {
            self.end_dial_if_all_have_failed();
        }
        self.peers.retain(|_, peer| !peer.connection.is_drained());
        self.peers.values_mut().filter_map(|peer| peer.connection.poll_timeout()).min()
    }
}
