//! A network in simulated time, with delay and seeded loss.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::*;
use crate::meeting::network::Arrival;

/// The IP and UDP headers.
const PACKET_OVERHEAD: usize = 28;
const STEP: Duration = Duration::from_millis(9);

pub struct SimulatedLink {
    clock: Arc<Mutex<Instant>>,
    /// One's port is its place here, plus 1.
    pub nodes: Vec<Node>,
    /// With when each is due, and its sender and receiver.
    in_flight: VecDeque<(Instant, [usize; 2], Vec<u8>)>,
    /// Each way between the host and a guest.
    delay: Duration,
    pub loss: f32,
    random: fastrand::Rng,
}

pub struct Node {
    pub quic: Arc<Mutex<Quic>>,
    /// Nothing goes in or out.
    pub is_cut: bool,
    /// The node takes packets, and reads no message.
    pub is_stalled: bool,
    pub bytes_received: usize,
    pub bytes_sent: usize,
}

/// Dropping it says no goodbye, as if the program had been killed.
pub struct SimulatedSocket {
    quic: Arc<Mutex<Quic>>,
    clock: Arc<Mutex<Instant>>,
}

impl Network for SimulatedSocket {
    fn send(&mut self, requests: Vec<Request>) {
        let (mut quic, now) = (self.quic.lock().unwrap(), *self.clock.lock().unwrap());
        requests.into_iter().for_each(|request| quic.request(request, now));
    }

    fn receive(&mut self) -> Vec<Arrival> {
        std::mem::take(&mut self.quic.lock().unwrap().arrivals)
    }
}

fn address_of(node: usize) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, node as u16 + 1).into()
}

impl SimulatedLink {
    pub fn new(delay: Duration) -> Self {
        let (clock, random) = (Arc::new(Instant::now().into()), fastrand::Rng::with_seed(1));
        Self { clock, nodes: Vec::new(), in_flight: VecDeque::new(), delay, loss: 0.0, random }
    }

    pub fn now(&self) -> Instant {
        *self.clock.lock().unwrap()
    }

    pub fn attach(&mut self, quic: Quic) -> (SimulatedSocket, SocketAddr) {
        let quic = Arc::new(Mutex::new(quic));
        self.nodes.push(Node {
            quic: quic.clone(),
            is_cut: false,
            is_stalled: false,
            bytes_received: 0,
            bytes_sent: 0,
        });
        (SimulatedSocket { quic, clock: self.clock.clone() }, address_of(self.nodes.len() - 1))
    }

    pub fn advance(&mut self, by: Duration) {
        let end = self.now() + by;
        while self.now() < end {
            let now = self.now();
            while let Some((_, [from, to], packet)) = self.in_flight.pop_front_if(|(due, ..)| *due <= now) {
                if !self.nodes[from].is_cut && !self.nodes[to].is_cut && self.random.f32() >= self.loss {
                    self.nodes[to].bytes_received += packet.len() + PACKET_OVERHEAD;
                    self.nodes[to].quic.lock().unwrap().receive(address_of(from), &packet, now);
                }
            }
            for (from, node) in
                self.nodes.iter_mut().enumerate().filter(|(_, node)| Arc::strong_count(&node.quic) > 1)
            {
                let mut quic = node.quic.lock().unwrap();
                quic.advance(now, !node.is_stalled);
                for (to, packet) in quic.packets.drain(..) {
                    node.bytes_sent += packet.len() + PACKET_OVERHEAD;
                    self.in_flight.push_back((now + self.delay, [from, usize::from(to.port()) - 1], packet));
                }
            }
            *self.clock.lock().unwrap() = end.min(now + STEP);
        }
    }
}
