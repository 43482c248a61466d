//! The host's part: it lets guests in, puts everyone's changes in one order, and passes on what each is doing.

use std::path::PathBuf;
use std::time::Instant;

use bytes::Bytes;
use rustc_hash::FxHashMap;

use super::gatekeeper::{Gatekeeper, layout_for_guests, operation_for_guests};
use super::invitation::Invitation;
use super::network::{Arrival, PeerId, Request};
use super::offer::{Contents, Offer, Offerer};
use super::presence::{LatestPresences, PresenceUpdate, Ticker};
use super::protocol::{
    Answer, DisconnectReason, MOST_PEOPLE, Message, Person, SceneNumber, Secret, is_same_secret, new_secret,
};
use super::{Outbox, tidy_name};
use crate::document::Document;
use crate::layout::{Operation, unused_name};
use crate::light;
use crate::sim::{HOST, ParticipantId};
use crate::walkthrough::{MeetingView, Roster, Walkthrough};

/// This many guests can come back. The earliest to have gone is forgotten first.
const MOST_REMEMBERED: usize = 256;

/// A change of more bytes than this is sent as the whole layout, which is then no larger.
const MOST_CHANGE_BYTES: usize = 32 << 20;

pub struct Host {
    /// The secret is replaced when the invitation is withdrawn.
    invitation: Invitation,
    /// A withdrawn invitation has no text.
    pub invitation_text: Option<String>,
    /// The host comes first, and then those who are connected, in the order that they came.
    pub people: Vec<Person>,
    pub are_newcomers_view_only: bool,
    guests: Vec<Attendee>,
    /// The walkthrough's count of scenes, which is 0 until one has loaded.
    scene: SceneNumber,
    gatekeeper: Gatekeeper,
    presences: LatestPresences,
    /// Each person's newest presence, until it is passed on.
    unsent: FxHashMap<ParticipantId, PresenceUpdate>,
    ticker: Ticker,
    offerer: Offerer,
    offer: Option<Offer>,
    cache: PathBuf,
}

/// Someone who has been let in, whether or not they are connected now.
struct Attendee {
    identity: Secret,
    person: Person,
    peer: Option<PeerId>,
    last_change: u64,
}

impl Host {
    pub fn new(invitation: Invitation, name: &str, cache: PathBuf) -> Self {
        Self {
            invitation_text: Some(invitation.to_string()),
            invitation,
            people: vec![Person { id: HOST, name: tidy_name(name), is_view_only: false }],
            are_newcomers_view_only: false,
            guests: Vec::new(),
            scene: 0,
            gatekeeper: Gatekeeper::default(),
            presences: LatestPresences::default(),
            unsent: FxHashMap::default(),
            ticker: Ticker::default(),
            offerer: Offerer::default(),
            offer: None,
            cache,
        }
    }

    pub fn receive(&mut self, arrival: Arrival, document: &mut Document, now: Instant, out: &mut Outbox) {
        let guest_at = |peer| self.guests.iter().position(|guest| guest.peer == Some(peer));
        match arrival {
            Arrival::Message(peer, message) => {
                let outcome = match (guest_at(peer), *message) {
                    (None, Message::Hello { secret, identity, name }) => {
                        self.greet(peer, &secret, identity, &name, document, out)
                    }
                    (None, _) => Err(DisconnectReason::NotInvited),
                    (Some(guest), message) => self.answer(guest, peer, message, document, out),
                };
                if let Err(reason) = outcome {
                    out.requests.push(Request::Close(peer, reason));
                    self.part_with(peer, reason, out);
                }
            }
            Arrival::Presence(peer, update) => {
                guest_at(peer).into_iter().for_each(|guest| self.see(guest, (*update).clone(), now))
            }
            Arrival::Closed(Some(peer), reason) => self.part_with(peer, reason, out),
            Arrival::Notice(text) => out.notices.push(text),
            Arrival::Connected(_) | Arrival::File(_) | Arrival::Closed(None, _) => {}
        }
    }

    fn greet(
        &mut self,
        peer: PeerId,
        secret: &Secret,
        identity: Secret,
        name: &str,
        document: &Document,
        out: &mut Outbox,
    ) -> Result<(), DisconnectReason> {
        let known = self.guests.iter().position(|guest| is_same_secret(&guest.identity, &identity));
        if known.is_none() && !is_same_secret(secret, &self.invitation.secret) {
            return Err(DisconnectReason::NotInvited);
        }
        // A guest may be back before their old connection is known to be dead.
        let old_peer = known.and_then(|known| self.guests[known].peer.take());
        out.requests.extend(old_peer.map(|old| Request::Close(old, DisconnectReason::Stalled)));
        self.list_people();
        if self.people.len() >= MOST_PEOPLE {
            return Err(DisconnectReason::Full);
        }
        let earlier = known.map(|known| self.guests.remove(known));
        let ids = earlier.iter().map(|guest| guest.person.id).chain(HOST..);
        let person = Person {
            id: { ids }
                .find(|id| self.people.iter().all(|person| person.id != *id))
                .ok_or(DisconnectReason::Full)?,
            name: unused_name(&tidy_name(name), |name| self.people.iter().any(|person| person.name == name)),
            is_view_only: earlier
                .as_ref()
                .map_or(self.are_newcomers_view_only, |guest| guest.person.is_view_only),
        };
        let last_change = earlier.map_or(0, |guest| guest.last_change);
        self.presences.0.remove(&person.id);
        out.requests.push(Request::Admit(peer));
        out.send(peer, &Message::Welcome { you: person.id, last_change });
        self.scene_messages(document).into_iter().for_each(|message| out.send(peer, &message));
        out.notices.extend(old_peer.is_none().then(|| format!("{} has joined", person.name)));

        let forgotten = self
            .guests
            .iter()
            .position(|guest| guest.peer.is_none())
            .filter(|_| self.guests.len() >= MOST_REMEMBERED);
        forgotten.map(|oldest| self.guests.remove(oldest));
        self.guests.push(Attendee { identity, person, peer: Some(peer), last_change });
        self.announce_people(out);
        Ok(())
    }

    fn scene_messages(&self, document: &Document) -> Vec<Message> {
        let layout = (self.scene > 0).then(|| Message::Scene {
            scene: self.scene,
            layout: layout_for_guests(document.layout()).into(),
        });
        let files = self
            .offer
            .as_ref()
            .map(|offer| Message::Files { scene: offer.scene, manifest: offer.manifest.clone().into() });
        layout.into_iter().chain(files).collect()
    }

    fn answer(
        &mut self,
        guest: usize,
        peer: PeerId,
        message: Message,
        document: &mut Document,
        out: &mut Outbox,
    ) -> Result<(), DisconnectReason> {
        let Attendee { person: Person { id, is_view_only, .. }, last_change, .. } = &mut self.guests[guest];
        let (id, is_view_only) = (*id, *is_view_only);
        match message {
            Message::Change { number, .. } if number <= *last_change => {}
            Message::Change { scene, number, mut operations } => {
                *last_change = number;
                let is_free = |operation: &Operation| {
                    let holder = operation
                        .element_placed()
                        .and_then(|element| self.presences.holder_of(element.into()));
                    holder.is_none_or(|holder| holder == id)
                };
                let count = operations.len();
                operations.retain(|operation| scene == self.scene && !is_view_only && is_free(operation));
                let is_whole = self.gatekeeper.admit(&operations, document) && operations.len() == count;
                self.share_changes(document, Some((peer, Answer { number, is_whole })), out);
            }
            Message::Fetch(hash) => {
                let path = self.offer.as_ref().and_then(|offer| offer.paths.get(&hash));
                out.requests.push(Request::SendFile(peer, path.cloned()));
            }
            Message::Gather if is_view_only => {}
            Message::Gather => {
                self.broadcast(&Message::Gathering { by: id }, Some(peer), out);
                out.gathering = Some(id);
            }
            _ => return Err(DisconnectReason::Nonsense),
        }
        Ok(())
    }

    /// Whoever took hold of a thing first keeps it.
    fn see(&mut self, guest: usize, mut update: PresenceUpdate, now: Instant) {
        let Person { id, is_view_only, .. } = self.guests[guest].person;
        let presence = &mut update.presence;
        presence.carried.retain(|(object, _)| {
            !is_view_only && self.presences.holder_of(*object).is_none_or(|holder| holder == id)
        });
        presence.game.take_if(|_| is_view_only);
        update.who = id;
        if update.scene == self.scene && self.presences.put(update.clone(), now) {
            // Only the host needs a guest's part in a game.
            update.presence.game = None;
            self.unsent.insert(id, update);
        }
    }

    fn part_with(&mut self, peer: PeerId, reason: DisconnectReason, out: &mut Outbox) {
        let Some(guest) = self.guests.iter_mut().find(|guest| guest.peer == Some(peer)) else { return };
        guest.peer = None;
        let what = match reason {
            DisconnectReason::Left => "has left",
            DisconnectReason::Removed => {
                "is removed. The invitation has changed, so that the old one lets nobody in"
            }
            DisconnectReason::Silence | DisconnectReason::Stalled => "has been cut off",
            _ => "was dropped, for messages that were too many, too large or made no sense",
        };
        out.notices.push(format!("{} {what}", guest.person.name));
        self.announce_people(out);
    }

    fn list_people(&mut self) {
        self.people.truncate(1);
        self.people.extend(
            self.guests.iter().filter(|guest| guest.peer.is_some()).map(|guest| guest.person.clone()),
        );
        self.presences.0.retain(|id, _| self.people.iter().any(|person| person.id == *id));
    }

    fn announce_people(&mut self, out: &mut Outbox) {
        self.list_people();
        self.broadcast(&Message::People(self.people.clone()), None, out);
    }

    fn broadcast(&self, message: &Message, except: Option<PeerId>, out: &mut Outbox) {
        let (bytes, peers) = (message.encode(), self.guests.iter().filter_map(|guest| guest.peer));
        out.requests.extend(
            peers.filter(|&peer| Some(peer) != except).map(|peer| Request::Message(peer, bytes.clone())),
        );
    }

    pub fn roster(&mut self, now: Instant) -> Roster {
        self.presences.roster(HOST, &self.people, now)
    }

    /// Tells the guests of a new scene, or of the changes to the layout that they have not had.
    pub fn read_log(&mut self, walkthrough: &mut Walkthrough, out: &mut Outbox) {
        let (scene, document) = (walkthrough.scene_number(), walkthrough.visit.document_mut());
        if std::mem::replace(&mut self.scene, scene) == scene {
            return self.share_changes(document, None, out);
        }
        (self.gatekeeper, self.offer, self.presences, self.unsent) = Default::default();
        document.changes_to_share();
        self.gatekeeper.follow(document.layout());
        self.scene_messages(document).iter().for_each(|message| self.broadcast(message, None, out));
    }

    /// The guest whose change this is gets it with their answer.
    fn share_changes(&mut self, document: &mut Document, answer: Option<(PeerId, Answer)>, out: &mut Outbox) {
        let changes = document.changes_to_share();
        let operations =
            changes.iter().flat_map(|change| &change.operations).filter_map(operation_for_guests);
        let operations = Vec::from_iter(operations);
        if let Some((peer, answer)) = answer {
            out.send(peer, &Message::Changed { operations: operations.clone(), answer: Some(answer) });
        }
        if operations.is_empty() {
            return;
        }
        self.gatekeeper.follow(document.layout());
        let messages = match operations.iter().flat_map(Operation::sizes).sum::<usize>() > MOST_CHANGE_BYTES {
            true => self.scene_messages(document),
            false => vec![Message::Changed { operations, answer: None }],
        };
        messages.iter().for_each(|message| self.broadcast(message, answer.map(|(peer, _)| peer), out));
    }

    pub fn after_step(&mut self, walkthrough: &mut Walkthrough, now: Instant, out: &mut Outbox) {
        if walkthrough.source().is_none() {
            return;
        }
        let light_key = walkthrough.presentation.lighting().and_then(|lighting| lighting.cache_key);
        let contents = || Contents {
            scene: self.scene,
            imports: walkthrough.visit.document().imports().clone(),
            added: self.gatekeeper.files.clone(),
            attachments: self.gatekeeper.attachments.clone(),
            light: light_key.map(|key| (key, light::cache_file(&self.cache, key))),
        };
        match self.offerer.poll(self.scene, contents) {
            Some(Ok(offer)) if offer.scene == self.scene => {
                if self.offer.as_ref().is_none_or(|last| last.manifest != offer.manifest) {
                    let files =
                        Message::Files { scene: offer.scene, manifest: offer.manifest.clone().into() };
                    self.broadcast(&files, None, out);
                }
                self.offer = Some(offer);
            }
            Some(Err(error)) => out.notices.push(format!("guests cannot be sent the model: {error:#}")),
            Some(Ok(_)) | None => {}
        }
        let presence = MeetingView::presence(&mut walkthrough.visit);
        if self.ticker.is_due(now) {
            let own = PresenceUpdate { who: HOST, scene: self.scene, serial: self.ticker.count, presence };
            self.presences.put(own.clone(), now);
            self.unsent.insert(HOST, own);
            self.pass_on_presences(out);
        }
    }

    /// The presences go together, so that they share packets.
    fn pass_on_presences(&mut self, out: &mut Outbox) {
        let stamped = |(who, update)| (who, PresenceUpdate { serial: self.ticker.count, ..update }.encode());
        let all: Vec<(ParticipantId, Bytes)> = self.unsent.drain().map(stamped).collect();
        for (peer, id) in self.guests.iter().filter_map(|guest| Some((guest.peer?, guest.person.id))) {
            let of_others = all.iter().filter(|(who, _)| *who != id).map(|(_, bytes)| bytes.clone());
            out.requests.push(Request::Presences(peer, of_others.collect()));
        }
    }

    pub fn gather(&self, out: &mut Outbox) {
        self.broadcast(&Message::Gathering { by: HOST }, None, out);
    }

    /// With `None`, this holds for every guest, and for whoever comes later.
    pub fn set_view_only(&mut self, who: Option<ParticipantId>, is_view_only: bool, out: &mut Outbox) {
        let is_meant =
            |guest: &&mut Attendee| who.is_none_or(|id| guest.person.id == id && guest.peer.is_some());
        self.guests.iter_mut().filter(is_meant).for_each(|guest| guest.person.is_view_only = is_view_only);
        self.are_newcomers_view_only =
            if who.is_none() { is_view_only } else { self.are_newcomers_view_only };
        self.announce_people(out);
    }

    /// The guest has the invitation, so that is replaced.
    pub fn remove(&mut self, id: ParticipantId, out: &mut Outbox) {
        let Some(peer) = self.guests.iter().find_map(|guest| guest.peer.filter(|_| guest.person.id == id))
        else {
            return;
        };
        out.requests.push(Request::Close(peer, DisconnectReason::Removed));
        let identity = self.guests.iter().find(|guest| guest.peer == Some(peer)).map(|guest| guest.identity);
        self.part_with(peer, DisconnectReason::Removed, out);
        self.guests.retain(|guest| Some(guest.identity) != identity);
        self.replace_invitation(self.invitation_text.is_some());
    }

    /// Those who have been let in can still come back.
    pub fn replace_invitation(&mut self, is_offered: bool) {
        self.invitation.secret = new_secret();
        self.invitation_text = is_offered.then(|| self.invitation.to_string());
    }
}
