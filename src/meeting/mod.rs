//! Several people in one building. `docs/programmers/architecture.md` has the design.
//!
//! A [`Meeting`] stands beside a walkthrough: before each step it brings in what others have done, and after it,
//! sends on what the document's log has.

mod downloads;
mod gatekeeper;
mod guest;
mod host;
mod invitation;
mod network;
mod offer;
mod presence;
mod protocol;
mod replica;
#[cfg(test)]
mod tests;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use self::guest::{Guest, Stage};
use self::host::Host;
use self::invitation::{Invitation, MOST_ADDRESSES};
use self::network::quic::Quic;
pub use self::network::relay::{Relay, RelayAddress, USUAL_PORT as USUAL_RELAY_PORT};
use self::network::relay::{Tunnel, meeting_id};
use self::network::socket::Socket;
use self::network::{Network, PeerId, Request};
pub use self::protocol::Person;
use self::protocol::{Message, new_secret};
use crate::log::printable;
use crate::sim::{HOST, ParticipantId};
use crate::walkthrough::Walkthrough;

/// The most characters that a name has.
const MAX_NAME_LENGTH: usize = 28;

pub struct Meeting {
    role: Role,
    network: Box<dyn Network>,
    out: Outbox,
}

enum Role {
    Host(Box<Host>),
    Guest(Box<Guest>),
}

/// What a host or a guest wants done.
#[derive(Default)]
struct Outbox {
    requests: Vec<Request>,
    /// Whom the local person has agreed to go to.
    going_to: Option<ParticipantId>,
    /// What to tell the user: things to be read with care, and things in passing.
    notices: Vec<String>,
    replies: Vec<String>,
    /// Who has asked everyone to come to them, until that is answered.
    gathering: Option<ParticipantId>,
}

impl Outbox {
    fn send(&mut self, peer: PeerId, message: &Message) {
        self.requests.push(Request::Message(peer, message.encode()));
    }
}

#[derive(Clone, Default)]
pub struct HostOptions {
    /// By default, any free port on every IPv4 interface.
    pub listen: Option<SocketAddr>,
    pub relay: Option<RelayAddress>,
}

/// What the user can ask of a meeting that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeetingAction {
    Gather,
    GoTo(ParticipantId),
    /// The answer is whether to go.
    AnswerGathering(bool),
    /// The rest are for the host. With `None`, this one is for every guest.
    SetViewOnly(Option<ParticipantId>, bool),
    Remove(ParticipantId),
    WithdrawInvitation,
    NewInvitation,
}

impl Meeting {
    /// `cache` is the folder of the program's caches.
    pub fn host(options: &HostOptions, name: &str, cache: PathBuf) -> Result<Self> {
        let ((quic, host_key), token) = (Quic::for_host()?, new_secret());
        let tunnel = options.relay.clone().map(|relay| Tunnel::for_host(relay, token));
        let socket = Socket::bind(options.listen.unwrap_or((Ipv4Addr::UNSPECIFIED, 0).into()), quic, tunnel)?;
        let invitation = Invitation {
            host_key,
            secret: new_secret(),
            addresses: socket.addresses().into_iter().take(MOST_ADDRESSES).collect(),
            relay: options.relay.clone().map(|relay| (relay, meeting_id(&token))),
        };
        Ok(Self::new(Role::Host(Host::new(invitation, name, cache).into()), socket))
    }

    /// Fails at once only for an invitation that cannot be read.
    pub fn join(invitation: &str, name: &str, cache: PathBuf) -> Result<Self> {
        let invitation: Invitation = invitation.parse()?;
        let tunnel = invitation.relay.clone().map(|(relay, meeting)| Tunnel::for_guest(relay, meeting));
        let addresses =
            invitation.addresses.iter().copied().chain(tunnel.as_ref().map(|_| Tunnel::address_of(0)));
        let quic = Quic::for_guest(invitation.host_key, addresses.collect())?;
        let socket = Socket::bind(Socket::any_address_like(invitation.addresses[0]), quic, tunnel)?;
        Ok(Self::new(Role::Guest(Guest::new(&invitation, name, &cache, Instant::now()).into()), socket))
    }

    fn new(role: Role, network: impl Network + 'static) -> Self {
        Self { role, network: Box::new(network), out: Outbox::default() }
    }

    /// Waits until the host has let this guest in, or will not.
    pub fn wait_for_welcome(&mut self, walkthrough: &mut Walkthrough) -> Result<()> {
        while self.me().is_none() {
            self.before_step(walkthrough, Instant::now());
            if let Some(reason) = self.ending() {
                bail!("{}", [&self.out.notices[..], &[reason.to_owned()]].concat().join("; "));
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        Ok(())
    }

    /// Brings what has come from the others into the walkthrough.
    pub fn before_step(&mut self, walkthrough: &mut Walkthrough, now: Instant) {
        self.read_log(walkthrough);
        let Self { role, network, out } = self;
        for arrival in network.receive() {
            match role {
                Role::Host(host) => host.receive(arrival, walkthrough.visit.document_mut(), now, out),
                Role::Guest(guest) => guest.receive(arrival, now, out),
            }
        }
        let roster = match role {
            Role::Host(host) => Some(host.roster(now)),
            Role::Guest(guest) => guest.before_step(walkthrough, now, out),
        };
        roster.iter().for_each(|roster| walkthrough.set_roster(Some(roster)));
        let joined = out.going_to.take().and_then(|id| walkthrough.meeting.go_to(id, &mut walkthrough.visit));
        out.replies.extend(joined.map(|name| format!("You are with {name}.")));
        network.send(std::mem::take(&mut out.requests));
    }

    fn read_log(&mut self, walkthrough: &mut Walkthrough) {
        match &mut self.role {
            Role::Host(host) => host.read_log(walkthrough, &mut self.out),
            Role::Guest(guest) => guest.read_log(walkthrough),
        }
    }

    /// Sends the others what the local person has done.
    pub fn after_step(&mut self, walkthrough: &mut Walkthrough, now: Instant) {
        self.read_log(walkthrough);
        match &mut self.role {
            Role::Host(host) => host.after_step(walkthrough, now, &mut self.out),
            Role::Guest(guest) => guest.after_step(walkthrough, now, &mut self.out),
        }
        // Only a headset's wearer is asked first.
        if !walkthrough.visitor().in_vr() {
            self.act(MeetingAction::AnswerGathering(true));
        }
        self.network.send(std::mem::take(&mut self.out.requests));
    }

    pub fn act(&mut self, action: MeetingAction) {
        let out = &mut self.out;
        match (action, &mut self.role) {
            (MeetingAction::AnswerGathering(goes), _) => {
                out.going_to = out.gathering.take().filter(|_| goes).or(out.going_to)
            }
            (MeetingAction::GoTo(id), _) => out.going_to = Some(id),
            (MeetingAction::Gather, Role::Host(host)) => host.gather(out),
            (MeetingAction::Gather, Role::Guest(guest)) => guest.gather(out),
            (MeetingAction::SetViewOnly(who, is_view_only), Role::Host(host)) => {
                host.set_view_only(who, is_view_only, out)
            }
            (MeetingAction::Remove(id), Role::Host(host)) => host.remove(id, out),
            (MeetingAction::WithdrawInvitation, Role::Host(host)) => host.replace_invitation(false),
            (MeetingAction::NewInvitation, Role::Host(host)) => host.replace_invitation(true),
            (_, Role::Guest(_)) => {}
        }
    }

    /// What to tell the user: notices, and short replies.
    pub fn take_news(&mut self) -> [Vec<String>; 2] {
        [&mut self.out.notices, &mut self.out.replies].map(std::mem::take)
    }

    /// The local person's number. A guest has none until they have been let in.
    pub fn me(&self) -> Option<ParticipantId> {
        self.as_guest().map_or(Some(HOST), |guest| guest.me)
    }

    /// The host comes first. A guest who is cut off knows of nobody.
    pub fn people(&self) -> &[Person] {
        match &self.role {
            Role::Host(host) => &host.people,
            Role::Guest(guest) => &guest.people,
        }
    }

    /// The host's invitation, unless it is withdrawn.
    pub fn invitation(&self) -> Option<&str> {
        self.as_host()?.invitation_text.as_deref()
    }

    pub fn are_newcomers_view_only(&self) -> bool {
        self.as_host().is_some_and(|host| host.are_newcomers_view_only)
    }

    /// Who is waiting for this person to come to them.
    pub fn gatherer(&self) -> Option<&Person> {
        self.people().iter().find(|person| Some(person.id) == self.out.gathering)
    }

    pub fn is_cut_off(&self) -> bool {
        self.as_guest().is_some_and(|guest| matches!(guest.stage, Stage::CutOff { .. }))
    }

    /// Why the meeting is over for this guest, if it is.
    pub fn ending(&self) -> Option<&str> {
        if let Stage::Over(reason) = &self.as_guest()?.stage { Some(reason) } else { None }
    }

    /// What a guest is waiting for, and how far that has got.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        let guest = self.as_guest()?;
        let fetching = guest.downloads.progress().map(|share| ("Fetching from the host", share));
        fetching.or((guest.stage == Stage::Joining).then_some(("Joining the meeting", 0.0)))
    }

    fn as_host(&self) -> Option<&Host> {
        if let Role::Host(host) = &self.role { Some(host) } else { None }
    }

    fn as_guest(&self) -> Option<&Guest> {
        if let Role::Guest(guest) = &self.role { Some(guest) } else { None }
    }
}

/// One short line that is never empty.
fn tidy_name(name: &str) -> String {
    let words = Vec::from_iter(name.split_whitespace()).join(" ");
    let name: String = printable(&words).chars().take(MAX_NAME_LENGTH).collect();
    if name.is_empty() { "Visitor".into() } else { name }
}
