//! A guest's part: it reaches the host, fetches the scene, sends its own changes, and comes back when it is cut off.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use super::downloads::Downloads;
use super::invitation::Invitation;
use super::network::{Arrival, PeerId, Request};
use super::presence::{LatestPresences, PresenceUpdate, Ticker};
use super::protocol::{Farewell, MOST_PEOPLE, Manifest, Message, Person, Secret, SharedModel, new_secret};
use super::replica::Replica;
use super::{Outbox, tidy_name};
use crate::catalogue::{ModelLocation, Received, Source};
use crate::layout::Layout;
use crate::sim::{HOST, ParticipantId};
use crate::store::Stored;
use crate::walkthrough::{Command, Company, MeetingCommand, Snapshot};

/// How long a guest who is cut off goes on trying, and waits between tries.
const REJOIN_PATIENCE: Duration = Duration::from_secs(600);
const REDIAL_PAUSE: Duration = Duration::from_millis(500);

pub struct Guest {
    hello: Message,
    pub stage: Stage,
    peer: Option<PeerId>,
    redial_at: Option<Instant>,
    /// `None` until the host has let them in.
    pub me: Option<ParticipantId>,
    pub people: Vec<Person>,
    replica: Replica,
    manifest: Option<Manifest>,
    pub downloads: Downloads,
    /// What the walkthrough was last asked to open. The layout's address tells that scene from any other.
    asked_for: Option<([SharedModel; 2], Arc<Layout>)>,
    is_in_scene: bool,
    presences: LatestPresences,
    ticker: Ticker,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stage {
    Joining,
    Present,
    CutOff {
        since: Instant,
    },
    /// With the reason.
    Over(String),
}

impl Guest {
    pub fn new(invitation: &Invitation, name: &str, cache: &Path, now: Instant) -> Self {
        let identity: Secret = new_secret();
        Self {
            hello: Message::Hello { secret: invitation.secret, identity, name: tidy_name(name) },
            stage: Stage::Joining,
            peer: None,
            redial_at: Some(now),
            me: None,
            people: Vec::new(),
            replica: Replica::default(),
            manifest: None,
            downloads: Downloads::new(cache, &invitation.host_key),
            asked_for: None,
            is_in_scene: false,
            presences: LatestPresences::default(),
            ticker: Ticker::default(),
        }
    }

    pub fn receive(&mut self, arrival: Arrival, now: Instant, out: &mut Outbox) {
        match arrival {
            _ if matches!(self.stage, Stage::Over(_)) => {}
            Arrival::Connected(peer) => {
                self.peer = Some(peer);
                out.send(peer, &self.hello);
            }
            Arrival::Message(peer, message) => {
                if let Err(error) = self.take(peer, *message, out) {
                    out.requests.push(Request::Close(peer, Farewell::Nonsense));
                    self.stage = Stage::Over(format!("{error:#}"));
                }
            }
            Arrival::Presence(_, update) if update.scene == self.replica.scene => {
                _ = self.presences.put(*update, now)
            }
            Arrival::Presence(..) => {}
            Arrival::File(outcome) => {
                out.notices.extend(self.downloads.finish(outcome));
                out.commands.push(MeetingCommand::FilesArrived.into());
            }
            Arrival::Closed(_, farewell) => self.lose_host(farewell, now, out),
            Arrival::Notice(text) => out.notices.push(text),
        }
    }

    fn take(&mut self, peer: PeerId, message: Message, out: &mut Outbox) -> Result<()> {
        match message {
            Message::Welcome { you, last_change } => {
                ensure!(you != HOST, Farewell::Nonsense);
                out.notices.extend(self.me.replace(you).map(|_| "you are back in the meeting".into()));
                self.stage = Stage::Present;
                self.replica.forget_until(last_change);
                out.requests
                    .extend(self.replica.unanswered_messages().map(|change| Request::Message(peer, change)));
            }
            Message::Scene { scene, mut layout } => {
                layout.check().map_err(|error| anyhow!("the host's layout cannot be used: {error:#}"))?;
                if scene != self.replica.scene {
                    (self.manifest, self.asked_for, self.is_in_scene) = (None, None, false);
                    self.presences = LatestPresences::default();
                }
                self.replica.reset(scene, *layout);
            }
            Message::Files { scene, manifest } if scene == self.replica.scene => {
                self.downloads.plan(&manifest, self.asked_for.is_none())?;
                self.manifest = Some(*manifest);
                out.commands.push(MeetingCommand::FilesArrived.into());
            }
            Message::Files { .. } => {}
            Message::People(people) => self.take_people(people, out)?,
            Message::Changed { operations, answers } => {
                let is_whole = self.replica.confirm(operations, answers);
                out.replies.extend((!is_whole).then(|| "The host did not take that change.".into()));
            }
            Message::Gathering { by } => out.gathering = Some(by),
            Message::Hello { .. } | Message::Change { .. } | Message::Fetch(_) | Message::Gather => {
                return Err(anyhow!(Farewell::Nonsense));
            }
        }
        Ok(())
    }

    fn take_people(&mut self, mut people: Vec<Person>, out: &mut Outbox) -> Result<()> {
        ensure!(people.len() <= MOST_PEOPLE, Farewell::Nonsense);
        people.iter_mut().for_each(|person| person.name = tidy_name(&person.name));
        let find = |list: &[Person], id| list.iter().find(|person| person.id == id).cloned();
        if !self.people.is_empty() {
            let come = people.iter().filter(|person| find(&self.people, person.id).is_none());
            let gone = self.people.iter().filter(|person| find(&people, person.id).is_none());
            out.replies.extend(come.map(|person| format!("{} has joined.", person.name)));
            out.replies.extend(gone.map(|person| format!("{} has left.", person.name)));
        }
        let [was, is] = [&self.people, &people]
            .map(|list| self.me.and_then(|me| find(list, me)).is_some_and(|me| me.is_view_only));
        let news = if is { "The host has made you view-only." } else { "You can change things again." };
        out.replies.extend((was != is).then(|| news.into()));
        self.people = people;
        Ok(())
    }

    fn lose_host(&mut self, farewell: Farewell, now: Instant, out: &mut Outbox) {
        self.peer = None;
        self.people.clear();
        self.downloads.give_up();
        self.stage = match self.stage {
            Stage::Present if farewell.is_passing() => {
                out.notices
                    .push("the host cannot be reached. You can carry on, and will rejoin when it can".into());
                out.commands.push(Command::CancelDrag);
                Stage::CutOff { since: now }
            }
            Stage::CutOff { since } if farewell.is_passing() && now - since < REJOIN_PATIENCE => {
                Stage::CutOff { since }
            }
            _ => Stage::Over(farewell.to_string()),
        };
        self.redial_at = matches!(self.stage, Stage::CutOff { .. }).then(|| now + REDIAL_PAUSE);
    }

    /// Does what is due before a frame's step. `None` until they have been let in.
    pub fn company(&mut self, now: Instant, out: &mut Outbox) -> Option<Company> {
        out.requests.extend(self.redial_at.take_if(|due| now >= *due).map(|_| Request::Dial));
        if let Some(peer) = self.peer.filter(|_| self.stage == Stage::Present) {
            if let Some(download) = self.downloads.start_next() {
                let fetch = Message::Fetch(download.file.hash);
                out.requests.push(Request::ReceiveFile(peer, download));
                out.send(peer, &fetch);
            }
            if let Err(error) = self.open_scene_when_it_has_come(out) {
                self.stage = Stage::Over(format!("{error:#}"));
            }
        }
        if self.is_in_scene && std::mem::take(&mut self.replica.is_stale) {
            out.commands.push(MeetingCommand::ReplaceLayout(self.replica.shown().into()).into());
        }
        let mut company = self.presences.company(self.me?, &self.people, now);
        company.others.retain(|_| self.is_in_scene);
        Some(company)
    }

    /// It is opened again if the host's model file changes.
    fn open_scene_when_it_has_come(&mut self, out: &mut Outbox) -> Result<()> {
        let is_new = |manifest: &&Manifest| {
            self.asked_for.as_ref().is_none_or(|(models, _)| *models != manifest.models)
        };
        let Some(Manifest { models, .. }) =
            self.manifest.as_ref().filter(is_new).filter(|_| self.downloads.has_scene())
        else {
            return Ok(());
        };
        let locations = models.each_ref().map(|model| self.downloads.location_of(model));
        if locations.iter().any(|location| matches!(location, ModelLocation::File(path) if !path.is_file())) {
            // The user has been told. A file that changed as it came is offered again.
            self.manifest = None;
            return Ok(());
        }
        let layout = Arc::new(self.replica.shown());
        let received = Received { layout: layout.clone(), files: self.downloads.files.clone() };
        let source = Source::from_meeting(locations, received, &self.downloads.folder)?;
        out.commands.push(MeetingCommand::Open(source.into()).into());
        (self.asked_for, self.is_in_scene) = (Some((models.clone(), layout)), false);
        Ok(())
    }

    pub fn observe(&mut self, snapshot: &Snapshot, now: Instant, out: &mut Outbox) {
        let shown =
            snapshot.source().and_then(|source| source.received.as_ref()).zip(self.asked_for.as_ref());
        let is_in_scene = shown.is_some_and(|(shown, (_, asked_for))| Arc::ptr_eq(&shown.layout, asked_for));
        self.replica.is_stale |= is_in_scene && !self.is_in_scene;
        self.is_in_scene = is_in_scene;
        self.replica.unsent.extend(snapshot.operations.iter().filter(|_| is_in_scene).cloned());

        let Some((peer, who)) =
            self.peer.zip(self.me).filter(|_| is_in_scene && self.stage == Stage::Present)
        else {
            return;
        };
        if let Some(presence) = snapshot.presence.clone().filter(|_| self.ticker.is_due(now)) {
            match self.replica.next_message() {
                Some(Ok(change)) => out.requests.push(Request::Message(peer, change)),
                Some(Err(())) => {
                    out.replies.push("That change is too large to send. The host can make it.".into())
                }
                None => {}
            }
            let update =
                PresenceUpdate { who, scene: self.replica.scene, serial: self.ticker.count, presence };
            out.requests.push(Request::Presences(peer, vec![update.encode()]));
        }
    }

    pub fn gather(&self, out: &mut Outbox) {
        self.peer.into_iter().for_each(|peer| out.send(peer, &Message::Gather));
    }
}
