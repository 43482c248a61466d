//! A guest's part: it reaches the host, fetches the scene, sends its own changes, and comes back when it is cut off.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

use super::downloads::Downloads;
use super::invitation::Invitation;
use super::network::{Arrival, PeerId, Request};
use super::presence::{LatestPresences, PresenceUpdate, Ticker};
use super::protocol::{
    DisconnectReason, MOST_PEOPLE, Manifest, Message, Person, Secret, SharedModel, new_secret,
};
use super::replica::Replica;
use super::{Outbox, tidy_name};
use crate::catalogue::{ModelLocation, Received, Source};
use crate::document::Origin;
use crate::layout::Operation;
use crate::sim::{HOST, ParticipantId};
use crate::store::Stored;
use crate::walkthrough::{MeetingView, Roster, Walkthrough};

/// How long a guest who is cut off goes on trying, and waits between tries.
const REJOIN_PATIENCE: Duration = Duration::from_secs(600);
const REDIAL_PAUSE: Duration = Duration::from_millis(500);

pub struct Guest {
    hello: Message,
    pub stage: Stage,
    peer: Option<PeerId>,
    redial_at: Option<Instant>,
    /// The guest's number, once the host has let them in.
    pub me: Option<ParticipantId>,
    pub people: Vec<Person>,
    replica: Replica,
    manifest: Option<Manifest>,
    pub downloads: Downloads,
    /// The models that the walkthrough was last asked to open.
    asked_for: Option<[SharedModel; 2]>,
    /// The walkthrough's count of scenes, while its scene is the host's.
    entered: Option<u32>,
    /// The host has refused work that would be missed, and no copy of it has been saved yet.
    has_refused_work: bool,
    was_cut_off: bool,
    have_files_come: bool,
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
    /// The text gives the reason.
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
            entered: None,
            has_refused_work: false,
            was_cut_off: false,
            have_files_come: false,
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
                    out.requests.push(Request::Close(peer, DisconnectReason::Nonsense));
                    self.stage = Stage::Over(format!("{error:#}"));
                }
            }
            Arrival::Presence(_, update) if update.scene == self.replica.scene => {
                _ = self.presences.put(*update, now)
            }
            Arrival::Presence(..) => {}
            Arrival::File(outcome) => {
                out.notices.extend(self.downloads.finish(outcome));
                self.have_files_come = true;
            }
            Arrival::Closed(_, reason) => self.lose_host(reason, now, out),
            Arrival::Notice(text) => out.notices.push(text),
        }
    }

    fn take(&mut self, peer: PeerId, message: Message, out: &mut Outbox) -> Result<()> {
        match message {
            Message::Welcome { you, last_change } => {
                ensure!(you != HOST, DisconnectReason::Nonsense);
                out.notices.extend(self.me.replace(you).map(|_| "you are back in the meeting".into()));
                self.stage = Stage::Present;
                self.replica.forget_until(last_change);
                out.requests
                    .extend(self.replica.unanswered_messages().map(|change| Request::Message(peer, change)));
            }
            Message::Scene { scene, mut layout } => {
                layout.validate().map_err(|error| anyhow!("the host's layout cannot be used: {error:#}"))?;
                if scene != self.replica.scene {
                    (self.manifest, self.asked_for, self.entered) = (None, None, None);
                    self.presences = LatestPresences::default();
                }
                self.replica.reset(scene, *layout);
            }
            Message::Files { scene, manifest } if scene == self.replica.scene => {
                self.downloads.plan(&manifest, self.asked_for.is_none())?;
                self.manifest = Some(*manifest);
                self.have_files_come = true;
            }
            Message::Files { .. } => {}
            Message::People(people) => self.take_people(people, out)?,
            Message::Changed { operations, answer } => {
                let refused = self
                    .replica
                    .confirm(&operations, answer)
                    .map_err(|_| anyhow!(DisconnectReason::Nonsense))?;
                out.replies
                    .extend((!refused.is_empty()).then(|| "The host did not take that change.".into()));
                self.has_refused_work |= refused.iter().any(would_be_missed);
            }
            Message::Gathering { by } => out.gathering = Some(by),
            Message::Hello { .. } | Message::Change { .. } | Message::Fetch(_) | Message::Gather => {
                return Err(anyhow!(DisconnectReason::Nonsense));
            }
        }
        Ok(())
    }

    fn take_people(&mut self, mut people: Vec<Person>, out: &mut Outbox) -> Result<()> {
        ensure!(people.len() <= MOST_PEOPLE, DisconnectReason::Nonsense);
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

    fn lose_host(&mut self, reason: DisconnectReason, now: Instant, out: &mut Outbox) {
        self.peer = None;
        self.people.clear();
        self.downloads.give_up();
        self.stage = match self.stage {
            Stage::Present if reason.is_passing() => {
                out.notices
                    .push("the host cannot be reached. You can carry on, and will rejoin when it can".into());
                self.was_cut_off = true;
                Stage::CutOff { since: now }
            }
            Stage::CutOff { since } if reason.is_passing() && now - since < REJOIN_PATIENCE => {
                Stage::CutOff { since }
            }
            _ => Stage::Over(reason.to_string()),
        };
        self.redial_at = matches!(self.stage, Stage::CutOff { .. }).then(|| now + REDIAL_PAUSE);
    }

    /// Does what is due before a frame's step. A guest who has not been let in has no roster.
    pub fn before_step(
        &mut self,
        walkthrough: &mut Walkthrough,
        now: Instant,
        out: &mut Outbox,
    ) -> Option<Roster> {
        out.requests.extend(self.redial_at.take_if(|due| now >= *due).map(|_| Request::Dial));
        if let Some(peer) = self.peer.filter(|_| self.stage == Stage::Present) {
            if let Some(download) = self.downloads.start_next() {
                let fetch = Message::Fetch(download.file.hash);
                out.requests.push(Request::ReceiveFile(peer, download));
                out.send(peer, &fetch);
            }
            if let Err(error) = self.open_scene_when_it_has_come(walkthrough) {
                self.stage = Stage::Over(format!("{error:#}"));
            }
        }
        let visit = &mut walkthrough.visit;
        if std::mem::take(&mut self.was_cut_off) {
            visit.sim.actor().cancel_drags();
        }
        if self.entered.is_some() {
            let document = visit.document_mut();
            let rescued = std::mem::take(&mut self.has_refused_work)
                .then(|| document.rescue("the host did not take a change"));
            let followed = std::mem::take(&mut self.replica.is_stale)
                .then(|| document.follow_meeting(self.replica.shown()).map(drop));
            out.notices.extend(
                [rescued, followed].into_iter().filter_map(|outcome| Some(format!("{:#}", outcome?.err()?))),
            );
            if self.replica.is_settled() {
                document.mark_work_as_kept();
            }
            if std::mem::take(&mut self.have_files_come) {
                visit.arrange();
            }
        }
        let mut roster = self.presences.roster(self.me?, &self.people, now);
        roster.others.retain(|_| self.entered.is_some());
        Some(roster)
    }

    /// The scene is opened again if the host's model file changes.
    fn open_scene_when_it_has_come(&mut self, walkthrough: &mut Walkthrough) -> Result<()> {
        let is_new =
            |manifest: &&Manifest| self.asked_for.as_ref().is_none_or(|models| *models != manifest.models);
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
        let received = Received {
            scene: self.replica.scene,
            layout: self.replica.shown(),
            files: self.downloads.files.clone(),
        };
        walkthrough.open_received(&Source::from_meeting(locations, received, &self.downloads.folder)?);
        self.asked_for = Some(models.clone());
        Ok(())
    }

    /// Takes the guest's own changes from the log, if the scene that is open is the host's.
    pub fn read_log(&mut self, walkthrough: &mut Walkthrough) {
        let received = walkthrough.source().and_then(|source| source.received.as_ref());
        let is_hosts = |received: &&Received| {
            received.scene == self.replica.scene && received.files.is_shared_with(&self.downloads.files)
        };
        let entered = received.filter(is_hosts).map(|_| walkthrough.scene_number());
        self.replica.is_stale |= std::mem::replace(&mut self.entered, entered) != entered;
        let changes = walkthrough.visit.document_mut().changes_to_share();
        let own = changes.iter().filter(|change| change.origin == Origin::User && entered.is_some());
        self.replica.unsent.extend(own.flat_map(|change| &change.operations).cloned());
    }

    pub fn after_step(&mut self, walkthrough: &mut Walkthrough, now: Instant, out: &mut Outbox) {
        let is_present = self.entered.is_some() && self.stage == Stage::Present;
        let presence = MeetingView::presence(&mut walkthrough.visit);
        let Some((peer, who)) = self.peer.zip(self.me).filter(|_| is_present) else { return };
        if self.ticker.is_due(now) {
            match self.replica.next_message() {
                Some(Ok(change)) => out.requests.push(Request::Message(peer, change)),
                Some(Err(())) => {
                    out.replies.push("That change is too large to send. The host can make it.".into());
                    self.has_refused_work = true;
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

/// Losing a race for a chair, or for the sun, is no loss of work.
fn would_be_missed(operation: &Operation) -> bool {
    operation.element_placed().is_none() && operation.path != ["current"] && operation.path != ["sun"]
}
