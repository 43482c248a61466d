//! A walkthrough's side of a meeting: it shows the other people, goes to them, and says what to tell them.

use glam::{Vec2, Vec3};

use super::visit::Visit;
use crate::math::heading;
use crate::sim::input::Input;
use crate::sim::shared_game::{self, Player};
use crate::sim::{HOST, Participant, ParticipantId, Presence, Vantage, presence_of};

/// Who is in a meeting, and the local person's part in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Roster {
    pub player: Player,
    pub is_view_only: bool,
    pub others: Vec<Participant>,
}

#[derive(Default)]
pub struct MeetingView {
    /// Outside a meeting there is no player.
    player: Option<Player>,
    /// A guest has entered a building, and is yet to see where the host is.
    is_looking_for_host: bool,
    /// Whose view is shown, at a desk, until the user moves.
    pub followed: Option<ParticipantId>,
}

impl MeetingView {
    pub fn is_in_meeting(&self) -> bool {
        self.player.is_some()
    }

    pub fn is_guest(&self) -> bool {
        self.player.is_some_and(|player| player.me != HOST)
    }

    /// With `None`, the meeting is over.
    pub(super) fn set_roster(&mut self, roster: Option<&Roster>, visit: &mut Visit) {
        let is_view_only = roster.is_some_and(|roster| roster.is_view_only);
        visit.document_mut().set_view_only(is_view_only);
        visit.sim.visitor.is_view_only = is_view_only;
        self.player = roster.map(|roster| roster.player);
        if roster.is_none() {
            *self = Self::default();
            visit.take_back_borrowed_objects();
            visit.document_mut().stop_sharing();
        }
        shared_game::follow_others(&mut visit.sim, self.player, roster.map_or(&[], |roster| &roster.others));
        if visit.sim.others.iter().any(|other| other.id == HOST)
            && std::mem::take(&mut self.is_looking_for_host)
        {
            self.go_to(HOST, visit);
        }
    }

    /// Stands beside someone in a building, and returns their name.
    pub fn go_to(&mut self, id: ParticipantId, visit: &mut Visit) -> Option<String> {
        let other =
            visit.sim.others.iter().find(|other| other.id == id).filter(|_| visit.sim.game.is_none())?;
        let (feet, yaw, name) = (other.latest.feet, heading(other.latest.head.rotation), other.name.clone());
        self.stand_by(feet, yaw, visit);
        Some(name)
    }

    fn stand_by(&mut self, feet: Vec3, yaw: f32, visit: &mut Visit) {
        let place = self.player.map_or(0, |player| player.me.saturating_sub(1).into());
        let vantage = Vantage::beside(visit.world(), &visit.sim.visitor, feet, yaw, place);
        visit.sim.actor().go_to(vantage);
        self.followed = None;
    }

    /// In a scene that has just been entered, guests stand apart.
    pub(super) fn take_place(&mut self, visit: &mut Visit) {
        let Some(player) = self.player.filter(|_| self.is_guest()) else { return };
        // The log is followed from the start, so that the meeting misses no change.
        visit.document_mut().changes_to_share();
        self.is_looking_for_host = visit.sim.game.is_none();
        if !shared_game::take_place(&mut visit.sim, player) {
            let Vantage { feet, yaw, .. } = visit.sim.visitor.vantage();
            self.stand_by(feet, yaw, visit);
        }
    }

    /// Moves the eye of someone who follows another.
    pub(super) fn follow_leader(&mut self, input: &Input, visit: &mut Visit) {
        let takes_over = input.walk != Vec2::ZERO
            || input.headset.is_some()
            || input.mouse.is_some_and(|mouse| mouse.look != Vec2::ZERO);
        let leader = visit.sim.others.iter().find(|other| Some(other.id) == self.followed);
        let leader = leader.filter(|_| !takes_over && visit.sim.game.is_none());
        self.followed = leader.map(|leader| leader.id);
        if let Some(head) = leader.map(|leader| leader.shown.head) {
            visit.sim.actor().look_through(&head);
        }
    }

    /// What to tell the others of the local person.
    pub fn presence(visit: &mut Visit) -> Presence {
        let presence = Presence { carried: visit.lent_objects(), ..presence_of(&visit.sim.visitor) };
        shared_game::with_game(&visit.sim, presence)
    }
}
