//! The real network: a UDP socket, and the thread that runs QUIC on it.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use mio::net::UdpSocket;
use mio::{Events, Interest, Poll, Token, Waker};

use super::quic::Quic;
use super::relay::{MAX_PACKET_BYTES, Tunnel};
use super::{Arrival, Network, Request};

/// With more arrivals than this waiting for a frame, nothing more is read.
const MOST_WAITING: usize = 4096;
/// So that a flood cannot keep it from sending.
const MOST_PACKETS_AT_ONCE: usize = 256;
const LONGEST_SLEEP: Duration = Duration::from_secs(1);
/// Waking costs more than a packet does, so packets are left to gather for this long, or until a frame has something to send.
const PAUSE: Duration = Duration::from_millis(5);
/// A file is not kept waiting. It fills its packets, and is taken to be over when none has been full for this long.
const FULL_PACKET_BYTES: usize = 1200;
const FILE_OVER_AFTER: Duration = Duration::from_millis(200);

pub struct Socket {
    pub address: SocketAddr,
    requests: Option<Sender<Vec<Request>>>,
    arrivals: Arc<Mutex<Vec<Arrival>>>,
    waker: Waker,
    thread: Option<JoinHandle<()>>,
}

/// What the thread owns.
struct Pump {
    socket: UdpSocket,
    poll: Poll,
    quic: Quic,
    tunnel: Option<Tunnel>,
    requests: Receiver<Vec<Request>>,
    arrivals: Arc<Mutex<Vec<Arrival>>>,
    last_full_packet: Instant,
}

impl Socket {
    pub fn bind(address: SocketAddr, quic: Quic, tunnel: Option<Tunnel>) -> Result<Self> {
        let mut socket = UdpSocket::bind(address).with_context(|| format!("cannot listen on {address}"))?;
        let (poll, address) = (Poll::new()?, socket.local_addr()?);
        poll.registry().register(&mut socket, Token(0), Interest::READABLE)?;
        let (waker, (sender, requests), arrivals) =
            (Waker::new(poll.registry(), Token(1))?, mpsc::channel(), Arc::<Mutex<_>>::default());
        let pump = Pump {
            socket,
            poll,
            quic,
            tunnel,
            requests,
            arrivals: arrivals.clone(),
            last_full_packet: Instant::now(),
        };
        let thread = std::thread::Builder::new()
            .name(format!("meeting {}", address.port()))
            .spawn(move || pump.run(address))?;
        Ok(Self { address, requests: Some(sender), arrivals, waker, thread: Some(thread) })
    }

    fn wake(&self) {
        self.waker.wake().ok();
        self.thread.iter().for_each(|thread| thread.thread().unpark());
    }

    /// Where to bind, to reach an address of this kind.
    pub fn any_address_like(other: SocketAddr) -> SocketAddr {
        SocketAddr::new(
            if other.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() },
            0,
        )
    }

    /// Where others may reach it. The system is asked for its interfaces, and nobody is contacted.
    pub fn addresses(&self) -> Vec<SocketAddr> {
        if !self.address.ip().is_unspecified() {
            return vec![self.address];
        }
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        let usable = interfaces.filter(|interface| !interface.is_loopback() && !interface.is_link_local());
        let mut ips = Vec::from_iter(
            usable.map(|interface| interface.ip()).filter(|ip| ip.is_ipv4() == self.address.is_ipv4()),
        );
        let loopback: IpAddr =
            if self.address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() };
        ips.extend(ips.is_empty().then_some(loopback));
        ips.into_iter().map(|ip| SocketAddr::new(ip, self.address.port())).collect()
    }
}

impl Network for Socket {
    fn send(&mut self, requests: Vec<Request>) {
        if let Some(sender) = self.requests.as_ref().filter(|_| !requests.is_empty()) {
            sender.send(requests).ok();
            self.wake();
        }
    }

    fn receive(&mut self) -> Vec<Arrival> {
        self.arrivals.lock().map(|mut arrivals| std::mem::take(&mut *arrivals)).unwrap_or_default()
    }
}

impl Drop for Socket {
    /// Says goodbye to everyone.
    fn drop(&mut self) {
        self.requests = None;
        self.wake();
        self.thread.take().map(JoinHandle::join);
    }
}

impl Pump {
    fn run(mut self, address: SocketAddr) {
        if let Some(Err(error)) = self.tunnel.as_mut().map(|tunnel| tunnel.find_relay(address)) {
            self.quic.arrivals.push(Arrival::Notice(format!("{error:#}")));
        }
        let (mut events, mut may_read) = (Events::with_capacity(2), true);
        loop {
            let (has_more, now) = (self.receive_packets(), Instant::now());
            let is_dropped = loop {
                match self.requests.try_recv() {
                    Ok(requests) => requests.into_iter().for_each(|request| self.quic.request(request, now)),
                    Err(error) => break error == TryRecvError::Disconnected,
                }
            };
            let due = self.quic.advance(now, may_read);
            if is_dropped {
                self.quic.leave(now);
                self.quic.advance(now, false);
                return self.send_packets(now);
            }
            self.send_packets(now);
            let Ok(mut arrivals) = self.arrivals.lock() else { return };
            arrivals.append(&mut self.quic.arrivals);
            may_read = arrivals.len() < MOST_WAITING;
            drop(arrivals);
            if !has_more && self.last_full_packet.elapsed() > FILE_OVER_AFTER {
                std::thread::park_timeout(PAUSE);
            }
            let sleep = due.map_or(LONGEST_SLEEP, |due| {
                due.saturating_duration_since(Instant::now()).min(LONGEST_SLEEP)
            });
            self.poll.poll(&mut events, Some(if has_more { Duration::ZERO } else { sleep })).ok();
        }
    }

    /// Returns whether there may be more.
    fn receive_packets(&mut self) -> bool {
        let mut buffer = [0; MAX_PACKET_BYTES];
        for _ in 0..MOST_PACKETS_AT_ONCE {
            let (size, from) = match self.socket.recv_from(&mut buffer) {
                Ok(received) => received,
                Err(error) if error.kind() == ErrorKind::WouldBlock => return false,
                // Windows reports here that an earlier packet found nobody.
                Err(_) => continue,
            };
            let packet = match &mut self.tunnel {
                Some(tunnel) => tunnel.unwrap(from, &buffer[..size]),
                None => Some((from, &buffer[..size])),
            };
            let now = Instant::now();
            if size >= FULL_PACKET_BYTES {
                self.last_full_packet = now;
            }
            packet.into_iter().for_each(|(from, packet)| self.quic.receive(from, packet, now));
        }
        true
    }

    /// A packet that cannot be sent is lost like any other, and QUIC sends it again.
    fn send_packets(&mut self, now: Instant) {
        let mut packets = std::mem::take(&mut self.quic.packets);
        if packets.iter().any(|(_, packet)| packet.len() >= FULL_PACKET_BYTES) {
            self.last_full_packet = now;
        }
        if let Some(tunnel) = &mut self.tunnel {
            packets = packets.into_iter().filter_map(|(to, packet)| tunnel.wrap(to, packet)).collect();
            packets.extend(tunnel.registration(now));
            self.quic.arrivals.extend(tunnel.complaint().map(Arrival::Notice));
        }
        packets.iter().for_each(|(to, packet)| _ = self.socket.send_to(packet, *to));
    }
}
