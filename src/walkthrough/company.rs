//! A walkthrough's side of a meeting: it shows the others, takes in their changes, and says what to tell them.

use glam::{Vec2, Vec3};

use super::borrowed::BorrowedObjects;
use super::command::{Company, MeetingCommand};
use super::snapshot::Event;
use super::{LOCAL, Walkthrough};
use crate::layout::Operation;
use crate::math::heading;
use crate::sim::hockey::HockeyRole;
use crate::sim::input::Input;
use crate::sim::{Game, GameState, HOST, Participant, ParticipantId, Presence, RemoteVisitor, Vantage};

/// In metres from the building. Someone who is said to be further off is not shown.
const FURTHEST: f32 = 10_000.0;

pub struct MeetingState {
    me: ParticipantId,
    hockey_rival: Option<ParticipantId>,
    /// A guest has entered a building, and is yet to see where the host is.
    is_looking_for_host: bool,
    pub followed: Option<ParticipantId>,
    pub borrowed: BorrowedObjects,
}

impl Walkthrough {
    pub(super) fn is_guest(&self) -> bool {
        self.meeting.as_ref().is_some_and(|meeting| meeting.me != HOST)
    }

    pub(super) fn follow_meeting(&mut self, command: &MeetingCommand) {
        match command {
            MeetingCommand::SetCompany(company) => self.set_company(company.as_ref()),
            MeetingCommand::Apply(operations) => {
                let is_new = |id: &String| self.editor.layout().notes.iter().all(|note| note.id != *id);
                let notes = operations.iter().filter_map(Operation::note).map(|note| note.id.clone());
                self.events.extend(Vec::from_iter(notes.filter(is_new).map(Event::NoteArrived)));
                operations.iter().for_each(|operation| self.editor.apply_from_guest(operation.clone()));
                self.arrange();
            }
            MeetingCommand::Open(source) => self.loader.open(source, &self.options),
            MeetingCommand::ReplaceLayout(layout) if self.arrangement.is_received() => {
                self.editor.replace_unsaved((**layout).clone());
                self.arrange();
            }
            MeetingCommand::ReplaceLayout(_) => {}
            MeetingCommand::FilesArrived => self.arrange(),
            MeetingCommand::GoTo(id) => {
                let Some(other) =
                    self.sim.others.iter().find(|other| other.id == *id).filter(|_| self.is_reviewing())
                else {
                    return;
                };
                let (Presence { feet, head, .. }, reply) =
                    (&other.latest, format!("You are with {}.", other.name));
                self.stand_by(*feet, heading(head.rotation));
                self.reply(reply);
            }
            MeetingCommand::Follow(id) => self.meeting.iter_mut().for_each(|meeting| meeting.followed = *id),
        }
    }

    fn stand_by(&mut self, feet: Vec3, yaw: f32) {
        let Some(meeting) = &mut self.meeting else { return };
        meeting.followed = None;
        self.sim.actor(LOCAL).go_beside(feet, yaw, meeting.me.saturating_sub(1).into());
    }

    /// In a scene that has just been entered, guests stand apart, and each is offered a car of their own.
    pub(super) fn take_place_in_meeting(&mut self) {
        self.share_stated_sun();
        let Some(me) = self.meeting.as_ref().map(|meeting| meeting.me).filter(|&me| me != HOST) else {
            return;
        };
        if let Some(Game::Rink(rink)) = &mut self.sim.game {
            rink.choose_next(me.into());
        }
        let is_reviewing = self.is_reviewing();
        self.meeting.iter_mut().for_each(|meeting| meeting.is_looking_for_host = is_reviewing);
        if self.hockey_role() != HockeyRole::Rival {
            let Vantage { feet, yaw, .. } = self.visitor().vantage();
            self.stand_by(feet, yaw);
        }
    }

    fn set_company(&mut self, company: Option<&Company>) {
        let is_view_only = company.is_some_and(|company| company.is_view_only);
        (self.editor.is_locked, self.sim.visitors[LOCAL].is_view_only) = (is_view_only, is_view_only);
        let was_rival = self.is_hockey_rival();
        match (&mut self.meeting, company) {
            (Some(meeting), Some(company)) => {
                (meeting.me, meeting.hockey_rival) = (company.me, company.hockey_rival)
            }
            (None, Some(&Company { me, hockey_rival, .. })) => {
                self.meeting = Some(MeetingState {
                    me,
                    hockey_rival,
                    is_looking_for_host: false,
                    followed: None,
                    borrowed: BorrowedObjects::default(),
                });
                self.share_stated_sun();
            }
            (meeting, None) => {
                meeting
                    .take()
                    .into_iter()
                    .for_each(|ended| ended.borrowed.give_back_all(&mut self.sim.world));
                self.arrange();
            }
        }

        let (role, mut known) = (self.hockey_role(), std::mem::take(&mut self.sim.others));
        let others = company.iter().flat_map(|company| &company.others).cloned();
        for mut other in others.filter(|other| {
            other.presence.feet.length() < FURTHEST && other.presence.head.translation.length() < FURTHEST
        }) {
            if role == HockeyRole::Rival {
                other.presence = other.presence.turned_about();
            }
            let earlier = known.iter().position(|known| known.id == other.id).map(|at| known.swap_remove(at));
            let Participant { name, presence: latest, .. } = other.clone();
            self.sim.others.push(earlier.map_or_else(
                || RemoteVisitor::new(other),
                |earlier| RemoteVisitor { name, latest, ..earlier },
            ));
        }
        self.share_game(role);
        let sees_host = self.sim.others.iter().any(|other| other.id == HOST);
        if sees_host
            && self.meeting.as_mut().is_some_and(|meeting| std::mem::take(&mut meeting.is_looking_for_host))
        {
            self.follow_meeting(&MeetingCommand::GoTo(HOST));
        }
        if self.is_hockey_rival() && !was_rival {
            let (start, pitch) = (self.sim.world.scene.building.start, self.visitor().camera.pitch);
            self.sim.actor(LOCAL).go_to(Vantage {
                feet: start.feet,
                yaw: start.yaw,
                pitch,
                is_flying: false,
            });
        }
    }

    fn is_hockey_rival(&self) -> bool {
        matches!(&self.sim.game, Some(Game::Hockey(hockey)) if hockey.role == HockeyRole::Rival)
    }

    fn hockey_role(&self) -> HockeyRole {
        let meeting = self.meeting.as_ref().filter(|_| matches!(self.sim.game, Some(Game::Hockey(_))));
        match meeting.map(|meeting| (meeting.me, meeting.hockey_rival)) {
            Some((HOST, Some(_))) => HockeyRole::Host,
            Some((me, Some(rival))) if me == rival => HockeyRole::Rival,
            Some((_, Some(_))) => HockeyRole::Spectator,
            Some(_) if self.visitor().is_view_only => HockeyRole::Spectator,
            Some(_) | None => HockeyRole::Alone,
        }
    }

    /// A guest heeds the host. The host heeds its rival at hockey, and each guest about the car that they ride.
    fn share_game(&mut self, role: HockeyRole) {
        let (is_guest, is_riding) = (self.is_guest(), self.visitor().is_riding());
        let rival = self.meeting.as_ref().and_then(|meeting| meeting.hockey_rival);
        let sim = &mut self.sim;
        let told = sim.others.iter().filter_map(|other| Some((other, other.latest.game.as_ref()?)));
        match &mut sim.game {
            Some(Game::Hockey(hockey)) => {
                hockey.set_role(role, &mut sim.world);
                for (_, state) in told.filter(|(other, _)| other.id == HOST || Some(other.id) == rival) {
                    if let GameState::Hockey(state) = state {
                        sim.early_sounds.extend(hockey.take_state(state, &sim.world));
                    }
                }
            }
            Some(Game::Rink(rink)) => {
                (rink.is_guest, rink.taken) =
                    (is_guest, sim.others.iter().filter_map(|other| other.latest.car).collect());
                if !is_riding && rink.taken.contains(&rink.chosen) {
                    rink.choose_next(1);
                }
                for (other, state) in told {
                    let GameState::Rink(cars) = state else { continue };
                    let theirs =
                        cars.iter().filter(|state| other.id == HOST || other.latest.car == Some(state.car));
                    theirs.for_each(|state| rink.take_state(state));
                }
            }
            None => {}
        }
    }

    /// Moves what others carry, and the eye of someone who follows.
    pub(super) fn follow_company(&mut self, input: &Input) {
        let is_reviewing = self.is_reviewing();
        let Some(meeting) = self.meeting.as_mut().filter(|_| is_reviewing) else { return };
        let has_given_back =
            meeting.borrowed.update(&mut self.sim, &mut self.moving, &self.arrangement, input.dt);

        let takes_over = input.walk != Vec2::ZERO
            || input.headset.is_some()
            || input.mouse.is_some_and(|mouse| mouse.look != Vec2::ZERO);
        let leader = self.sim.others.iter().find(|other| Some(other.id) == meeting.followed && !takes_over);
        meeting.followed = leader.map(|leader| leader.id);
        if let Some(head) = leader.map(|leader| leader.shown.head) {
            self.sim.actor(LOCAL).look_through(&head);
        }
        if has_given_back {
            self.arrange();
        }
    }

    /// `None` outside a meeting.
    pub(super) fn presence(&mut self) -> Option<Presence> {
        let (is_reviewing, visitor) = (self.is_reviewing(), &self.sim.visitors[LOCAL]);
        let carried = self.meeting.as_mut()?.borrowed.lent(&self.sim);
        let presence =
            Presence { carried: if is_reviewing { carried } else { Vec::new() }, ..visitor.presence() };
        Some(match &self.sim.game {
            Some(Game::Rink(rink)) => Presence {
                car: visitor.is_riding().then_some(rink.chosen),
                game: Some(GameState::Rink(rink.car_states())),
                ..presence
            },
            Some(Game::Hockey(hockey)) => {
                let presence = Presence { game: hockey.state().map(GameState::Hockey), ..presence };
                if hockey.role == HockeyRole::Rival { presence.turned_about() } else { presence }
            }
            None => presence,
        })
    }
}
