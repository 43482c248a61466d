//! One connection: messages with their lengths before them, presences, one file at a time, and the limits on all three.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use bytes::{Buf, Bytes, BytesMut};
use quinn_proto::{Connection, ConnectionError, Dir, Event, StreamId, WriteError};

use super::transfer::{Download, IncomingFile, OutgoingFile};
use super::{Arrival, PeerId};
use crate::meeting::presence::PresenceUpdate;
use crate::meeting::protocol::{DisconnectReason, Limits, Message};

/// A peer has stalled if it is not let in within this long, or takes nothing for this long, or falls this far behind.
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_WAITING_BYTES: usize = 2 * Limits::OF_HOST.message_bytes;
const LENGTH_BYTES: usize = size_of::<u32>();

pub struct Peer {
    pub id: PeerId,
    pub connection: Connection,
    pub is_admitted: bool,
    /// Nothing more will be reported of it.
    pub has_ended: bool,
    /// Something has come for it, or been asked of it, since it was last advanced.
    pub has_work: bool,
    is_connected: bool,
    has_spoken: bool,
    stream: Option<StreamId>,
    unread: BytesMut,
    waiting: VecDeque<Bytes>,
    waiting_bytes: usize,
    /// When it was last admitted and had nothing waiting, or took some of that.
    last_progress: Instant,
    allowance: Allowance,
    outgoing: Option<OutgoingFile>,
    incoming: Option<IncomingFile>,
}

/// A token bucket, in seconds of each rate.
struct Allowance {
    limits: Limits,
    seconds: [f64; 2],
    filled: Instant,
}

impl Allowance {
    fn spend(&mut self, bytes: usize, now: Instant) -> Result<(), DisconnectReason> {
        let earned = now.duration_since(std::mem::replace(&mut self.filled, now)).as_secs_f64();
        let costs = [1.0 / self.limits.messages_per_second, bytes as f64 / self.limits.bytes_per_second];
        self.seconds = [0, 1].map(|i| (self.seconds[i] + earned).min(Limits::BURST_SECONDS) - costs[i]);
        self.seconds.iter().all(|&left| left >= 0.0).then_some(()).ok_or(DisconnectReason::TooMuch)
    }
}

impl Peer {
    pub fn new(id: PeerId, connection: Connection, now: Instant) -> Self {
        let is_host = connection.side().is_client();
        let limits = if is_host { Limits::OF_HOST } else { Limits::OF_GUEST };
        Self {
            id,
            connection,
            is_admitted: is_host,
            has_ended: false,
            has_work: true,
            is_connected: false,
            has_spoken: false,
            stream: None,
            unread: BytesMut::new(),
            waiting: VecDeque::new(),
            waiting_bytes: 0,
            last_progress: now,
            allowance: Allowance { limits, seconds: [Limits::BURST_SECONDS; 2], filled: now },
            outgoing: None,
            incoming: None,
        }
    }

    pub fn is_connected(&self) -> bool {
        self.is_connected
    }

    pub fn send_message(&mut self, message: Bytes) {
        self.waiting_bytes += LENGTH_BYTES + message.len();
        self.waiting.extend([Bytes::copy_from_slice(&(message.len() as u32).to_le_bytes()), message]);
    }

    /// A new file takes the place of any that is on its way.
    pub fn send_file(&mut self, path: Option<&std::path::Path>) {
        if let Some(stream) =
            self.outgoing.replace(OutgoingFile::open(path)).and_then(|earlier| earlier.stream)
        {
            self.connection.send_stream(stream).reset(0u8.into()).ok();
        }
    }

    pub fn receive_file(&mut self, download: Download) {
        self.incoming = Some(IncomingFile::new(download));
    }

    pub fn close(&mut self, reason: DisconnectReason, now: Instant) {
        self.connection.close(now, (reason as u8).into(), Bytes::new());
        self.has_work = true;
        (self.has_ended, self.waiting, self.outgoing, self.incoming) = (true, VecDeque::new(), None, None);
    }

    /// Reads and writes all that can be. An error is why the connection is over.
    pub fn advance(
        &mut self,
        now: Instant,
        may_read: bool,
        arrivals: &mut Vec<Arrival>,
    ) -> Result<(), DisconnectReason> {
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected => {
                    self.is_connected = true;
                    arrivals.push(Arrival::Connected(self.id));
                }
                Event::ConnectionLost { reason } => return Err(self.farewell_for(&reason)),
                _ => {}
            }
        }
        if self.is_connected && self.stream.is_none() {
            let is_guest = self.connection.side().is_client();
            let mut streams = self.connection.streams();
            self.stream = if is_guest { streams.open(Dir::Bi) } else { streams.accept(Dir::Bi) };
            // Messages go before any file.
            self.stream.map(|stream| self.connection.send_stream(stream).set_priority(1));
        }
        if let Some(stream) = self.stream {
            self.write_messages(stream, now)?;
            if may_read {
                self.read_messages(stream, now, arrivals)?;
            }
            self.move_files(arrivals);
        }
        while let Some(datagram) = self.connection.datagrams().recv() {
            self.allowance.spend(datagram.len(), now)?;
            if self.is_admitted && may_read {
                arrivals.push(Arrival::Presence(self.id, PresenceUpdate::decode(&datagram)?.into()));
            }
        }
        if self.is_admitted && self.waiting.is_empty() {
            self.last_progress = now;
        }
        let has_stalled = now - self.last_progress > PATIENCE || self.waiting_bytes > MOST_WAITING_BYTES;
        if has_stalled { Err(DisconnectReason::Stalled) } else { Ok(()) }
    }

    fn farewell_for(&self, reason: &ConnectionError) -> DisconnectReason {
        match reason {
            ConnectionError::ApplicationClosed(closed) => {
                DisconnectReason::of_code(closed.error_code.into_inner())
            }
            // TLS refused the certificate.
            ConnectionError::TransportError(_) if !self.is_connected => DisconnectReason::WrongHost,
            ConnectionError::TransportError(_) => DisconnectReason::Nonsense,
            _ => DisconnectReason::Silence,
        }
    }

    fn write_messages(&mut self, stream: StreamId, now: Instant) -> Result<(), DisconnectReason> {
        while let Some(bytes) = self.waiting.front_mut() {
            let count = match self.connection.send_stream(stream).write(bytes) {
                Ok(count) => count,
                Err(WriteError::Blocked) => break,
                Err(_) => return Err(DisconnectReason::Nonsense),
            };
            bytes.advance(count);
            self.waiting.pop_front_if(|bytes| bytes.is_empty());
            (self.waiting_bytes, self.last_progress) = (self.waiting_bytes - count, now);
        }
        Ok(())
    }

    fn read_messages(
        &mut self,
        stream: StreamId,
        now: Instant,
        arrivals: &mut Vec<Arrival>,
    ) -> Result<(), DisconnectReason> {
        while self.is_admitted || !self.has_spoken {
            let length = self.unread.first_chunk().map(|&length| u32::from_le_bytes(length) as usize);
            let most =
                if self.is_admitted { self.allowance.limits.message_bytes } else { Limits::HELLO_BYTES };
            if length > Some(most) {
                return Err(DisconnectReason::TooMuch);
            }
            let lacking = LENGTH_BYTES + length.unwrap_or(0) - self.unread.len();
            if lacking == 0 {
                let whole = std::mem::take(&mut self.unread);
                self.allowance.spend(whole.len(), now)?;
                arrivals.push(Arrival::Message(self.id, Message::decode(&whole[LENGTH_BYTES..])?.into()));
                self.has_spoken = true;
                continue;
            }
            let mut stream = self.connection.recv_stream(stream);
            let mut chunks = stream.read(true).map_err(|_| DisconnectReason::Nonsense)?;
            let next = chunks.next(lacking);
            _ = chunks.finalize();
            match next {
                Ok(Some(chunk)) => self.unread.extend_from_slice(&chunk.bytes),
                Err(quinn_proto::ReadError::Blocked) => break,
                _ => return Err(DisconnectReason::Nonsense),
            }
        }
        Ok(())
    }

    fn move_files(&mut self, arrivals: &mut Vec<Arrival>) {
        self.outgoing.take_if(|file| file.write_to(&mut self.connection));
        let Some(file) = &mut self.incoming else { return };
        let outcome = file.read_from(&mut self.connection);
        if !matches!(outcome, Ok(false)) {
            file.stream.map(|stream| self.connection.recv_stream(stream).stop(0u8.into()));
            self.incoming = None;
            arrivals.push(Arrival::File(outcome.map(drop)));
        }
    }
}
