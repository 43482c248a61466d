//! The host's part: it lets guests in, puts everyone's changes in one order, and passes on what each is doing.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use bytes::Bytes;
use rustc_hash::FxHashMap;

use super::invitation::Invitation;
use super::network::{Arrival, PeerId, Request};
use super::offer::{Contents, Offer, OfferWorker};
use super::presence::{LatestPresences, PresenceUpdate, Ticker};
use super::protocol::{
    Farewell, MOST_PEOPLE, Message, Person, SceneNumber, Secret, is_same_secret, new_secret,
};
use super::shared_layout::SharedLayout;
use super::{Outbox, tidy_name};
use crate::layout::{Operation, unused_name};
use crate::light;
use crate::sim::{HOST, ParticipantId};
use crate::walkthrough::{Company, Event, FurnitureReader, MeetingCommand, Snapshot};

/// Of those who have been here. The earliest to have gone is forgotten first.
const MOST_REMEMBERED: usize = 256;

pub struct Host {
    /// Its secret is replaced when it is withdrawn.
    invitation: Invitation,
    /// `None` while it is withdrawn.
    pub invitation_text: Option<String>,
    /// The host comes first, and then those who are connected, in the order that they came.
    pub people: Vec<Person>,
    pub are_newcomers_view_only: bool,
    guests: Vec<Attendee>,
    scene: SceneNumber,
    /// `None` until a scene has loaded.
    shared: Option<SharedLayout>,
    presences: LatestPresences,
    /// The newest from each guest, until they are passed on.
    unsent: FxHashMap<ParticipantId, PresenceUpdate>,
    ticker: Ticker,
    worker: OfferWorker,
    offer: Option<Offer>,
    /// How many files had been named and read, and the light's key, when the worker was last told.
    offered_for: Option<([usize; 3], Option<u128>)>,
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
            shared: None,
            presences: LatestPresences::default(),
            unsent: FxHashMap::default(),
            ticker: Ticker::default(),
            worker: OfferWorker::start(),
            offer: None,
            offered_for: None,
            cache,
        }
    }

    pub fn receive(&mut self, arrival: Arrival, now: Instant, out: &mut Outbox) {
        let guest_at = |peer| self.guests.iter().position(|guest| guest.peer == Some(peer));
        match arrival {
            Arrival::Message(peer, message) => {
                let outcome = match (guest_at(peer), *message) {
                    (None, Message::Hello { secret, identity, name }) => {
                        self.greet(peer, &secret, identity, &name, out)
                    }
                    (None, _) => Err(Farewell::NotInvited),
                    (Some(guest), message) => self.answer(guest, peer, message, out),
                };
                if let Err(farewell) = outcome {
                    out.requests.push(Request::Close(peer, farewell));
                    self.part_with(peer, farewell, out);
                }
            }
            Arrival::Presence(peer, update) => {
                guest_at(peer).into_iter().for_each(|guest| self.see(guest, (*update).clone(), now))
            }
            Arrival::Closed(Some(peer), farewell) => self.part_with(peer, farewell, out),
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
        out: &mut Outbox,
    ) -> Result<(), Farewell> {
        let known = self.guests.iter().position(|guest| is_same_secret(&guest.identity, &identity));
        if known.is_none() && !is_same_secret(secret, &self.invitation.secret) {
            return Err(Farewell::NotInvited);
        }
        // They may be back before their old connection is known to be dead.
        let old_peer = known.and_then(|known| self.guests[known].peer.take());
        out.requests.extend(old_peer.map(|old| Request::Close(old, Farewell::Stalled)));
        self.list_people();
        if self.people.len() >= MOST_PEOPLE {
            return Err(Farewell::Full);
        }
        let earlier = known.map(|known| self.guests.remove(known));
        let ids = earlier.iter().map(|guest| guest.person.id).chain(HOST..);
        let person = Person {
            id: { ids }.find(|id| self.people.iter().all(|person| person.id != *id)).ok_or(Farewell::Full)?,
            name: unused_name(&tidy_name(name), |name| self.people.iter().any(|person| person.name == name)),
            is_view_only: earlier
                .as_ref()
                .map_or(self.are_newcomers_view_only, |guest| guest.person.is_view_only),
        };
        let last_change = earlier.map_or(0, |guest| guest.last_change);
        self.presences.0.remove(&person.id);
        out.requests.push(Request::Admit(peer));
        out.send(peer, &Message::Welcome { you: person.id, last_change });
        self.scene_messages().into_iter().for_each(|message| out.send(peer, &message));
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

    fn scene_messages(&self) -> Vec<Message> {
        let layout = self
            .shared
            .as_ref()
            .map(|shared| Message::Scene { scene: self.scene, layout: shared.for_guests().into() });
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
        out: &mut Outbox,
    ) -> Result<(), Farewell> {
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
                let mut shared = self.shared.as_mut().filter(|_| scene == self.scene && !is_view_only);
                operations.retain(|operation| {
                    is_free(operation)
                        && shared.as_mut().is_some_and(|shared| shared.take_from_guest(operation))
                });
                out.send(peer, &Message::Changed { operations: operations.clone(), answers: Some(number) });
                if !operations.is_empty() {
                    self.broadcast(
                        &Message::Changed { operations: operations.clone(), answers: None },
                        Some(peer),
                        out,
                    );
                    out.commands.push(MeetingCommand::Apply(operations).into());
                }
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
            _ => return Err(Farewell::Nonsense),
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

    fn part_with(&mut self, peer: PeerId, farewell: Farewell, out: &mut Outbox) {
        let Some(guest) = self.guests.iter_mut().find(|guest| guest.peer == Some(peer)) else { return };
        guest.peer = None;
        let what = match farewell {
            Farewell::Left => "has left",
            Farewell::Removed => "is removed. The invitation has changed, so that the old one lets nobody in",
            Farewell::Silence | Farewell::Stalled => "has been cut off",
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

    pub fn company(&mut self, now: Instant) -> Company {
        self.presences.company(HOST, &self.people, now)
    }

    pub fn observe(&mut self, snapshot: &Snapshot, now: Instant, out: &mut Outbox) {
        let Some(source) = snapshot.source() else { return };
        self.follow_layout(snapshot, out);
        let Some(shared) = &self.shared else { return };

        let counts = [shared.files.len(), shared.attachments.len(), snapshot.files_read.len()];
        if self.offered_for.replace((counts, snapshot.light_key)) != self.offered_for {
            self.worker.follow(Contents {
                scene: self.scene,
                source: source.clone(),
                reader: FurnitureReader::new(source, snapshot.layout_folder),
                files_read: snapshot.files_read.to_vec(),
                added: BTreeSet::clone(&shared.files),
                attachments: shared
                    .attachments
                    .iter()
                    .map(|name| snapshot.attachments_folder().join(name))
                    .collect(),
                light: snapshot.light_key.map(|key| (key, light::cache_file(&self.cache, key))),
            });
        }
        match self.worker.offers.try_recv() {
            Ok(Ok(offer)) if offer.scene == self.scene => {
                self.broadcast(
                    &Message::Files { scene: offer.scene, manifest: offer.manifest.clone().into() },
                    None,
                    out,
                );
                self.offer = Some(offer);
            }
            Ok(Err(failure)) => out.notices.push(failure),
            _ => {}
        }
        if let Some(presence) = snapshot.presence.clone().filter(|_| self.ticker.is_due(now)) {
            let own = PresenceUpdate { who: HOST, scene: self.scene, serial: self.ticker.count, presence };
            self.presences.put(own.clone(), now);
            self.unsent.insert(HOST, own);
            self.pass_on_presences(out);
        }
    }

    /// The layout is sent whole for a new scene, or if it has changed by other means than operations.
    fn follow_layout(&mut self, snapshot: &Snapshot, out: &mut Outbox) {
        let has = |event| snapshot.events.contains(&event);
        if has(Event::SceneOpened) || self.shared.is_none() {
            (self.scene, self.shared, self.offer) = (self.scene + 1, None, None);
            (self.presences, self.unsent) = Default::default();
        } else if let Some(shared) = self.shared.as_mut().filter(|_| !snapshot.operations.is_empty()) {
            let operations =
                snapshot.operations.iter().map(|operation| shared.take_from_host(operation)).collect();
            self.broadcast(&Message::Changed { operations, answers: None }, None, out);
        }
        self.offered_for.take_if(|_| has(Event::SceneReloaded));
        if self
            .shared
            .as_ref()
            .is_none_or(|shared| has(Event::SceneReloaded) && shared.layout != *snapshot.layout)
        {
            (self.shared, self.offered_for) =
                (Some(SharedLayout::new(snapshot.layout.clone(), snapshot.attachments_folder())), None);
            self.scene_messages().iter().for_each(|message| self.broadcast(message, None, out));
        }
    }

    /// They go together, so that they share packets.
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

    /// With `None`, everyone, and whoever comes later.
    pub fn set_view_only(&mut self, who: Option<ParticipantId>, is_view_only: bool, out: &mut Outbox) {
        let is_meant =
            |guest: &&mut Attendee| who.is_none_or(|id| guest.person.id == id && guest.peer.is_some());
        self.guests.iter_mut().filter(is_meant).for_each(|guest| guest.person.is_view_only = is_view_only);
        self.are_newcomers_view_only =
            if who.is_none() { is_view_only } else { self.are_newcomers_view_only };
        self.announce_people(out);
    }

    /// They have the invitation, so that is replaced.
    pub fn remove(&mut self, id: ParticipantId, out: &mut Outbox) {
        let Some(peer) = self.guests.iter().find_map(|guest| guest.peer.filter(|_| guest.person.id == id))
        else {
            return;
        };
        out.requests.push(Request::Close(peer, Farewell::Removed));
        let identity = self.guests.iter().find(|guest| guest.peer == Some(peer)).map(|guest| guest.identity);
        self.part_with(peer, Farewell::Removed, out);
        self.guests.retain(|guest| Some(guest.identity) != identity);
        self.replace_invitation(self.invitation_text.is_some());
    }

    /// Those who have been let in can still come back.
    pub fn replace_invitation(&mut self, is_offered: bool) {
        self.invitation.secret = new_secret();
        self.invitation_text = is_offered.then(|| self.invitation.to_string());
    }
}
