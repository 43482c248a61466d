//! Air hockey between two computers. Each has the say over the puck in its own half, so that a player's own strokes and
//! saves wait for no network. The host keeps the score.

use super::Hockey;
use super::hockey_match::{AFTER_GOAL_S, HockeyState, Phase, WINNING_SCORE};
use super::table::{FAR, HALF_SIZE, MAX_PUCK_SPEED, NEAR, in_own_half};
use crate::sim::sounds::{Sound, SoundKind};
use crate::sim::world::World;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HockeyRole {
    /// Against the computer.
    Alone,
    Host,
    /// Plays the host, on a table that is turned about, so that their own end is the near one too.
    Rival,
    Spectator,
}

impl Hockey {
    pub fn set_role(&mut self, role: HockeyRole, world: &mut World) {
        if std::mem::replace(&mut self.role, role) != role {
            self.remote_mallets =
                [None, Some(self.hockey_match.table.mallets[FAR]).filter(|_| role != HockeyRole::Alone)];
            self.has_heard_other_end = false;
            self.hockey_match.restart();
            self.hockey_match.counts_goal_by =
                [role == HockeyRole::Alone, matches!(role, HockeyRole::Alone | HockeyRole::Host)];
            world.set_pickable(self.mallets[NEAR], role != HockeyRole::Spectator);
        }
    }

    /// A guest has nothing to say until it has heard how the game stands.
    pub fn state(&self) -> Option<HockeyState> {
        (self.has_heard_other_end || matches!(self.role, HockeyRole::Alone | HockeyRole::Host))
            .then(|| self.hockey_match.state())
    }

    /// Takes in what the other end says, in this table's own coordinates. Returns the sound of a goal that is news.
    pub fn take_state(&mut self, theirs: &HockeyState, world: &World) -> Option<Sound> {
        let (game, role) = (&mut self.hockey_match, self.role);
        let puck = theirs.table.puck.clamp(-1.2 * HALF_SIZE, 1.2 * HALF_SIZE);
        self.remote_mallets = [NEAR, FAR].map(|end| {
            (end == FAR || role == HockeyRole::Spectator).then(|| in_own_half(end, theirs.table.mallets[end]))
        });
        let is_same_rally =
            theirs.rally == game.rally && theirs.scorer.is_none() && game.phase == Phase::Playing;
        let is_theirs = match role {
            HockeyRole::Alone | HockeyRole::Host => is_same_rally && puck.y < 0.0,
            HockeyRole::Rival => !is_same_rally || puck.y < 0.0 || !self.has_heard_other_end,
            HockeyRole::Spectator => true,
        };
        self.has_heard_other_end = true;
        if is_theirs {
            (game.table.puck, game.table.velocity) =
                (puck, theirs.table.velocity.clamp_length_max(MAX_PUCK_SPEED));
        }
        if role == HockeyRole::Host {
            game.counts_goal_by[NEAR] = is_theirs && puck.y < -HALF_SIZE.y;
            return None;
        }
        let news = theirs.scorer.filter(|_| game.phase == Phase::Playing);
        game.phase = theirs.scorer.map_or(Phase::Playing, |by| Phase::Scored { by, next_in_s: AFTER_GOAL_S });
        (game.score, game.rally) = (theirs.score.map(|goals| goals.min(WINNING_SCORE)), theirs.rally);
        let kind = if news? == NEAR { SoundKind::GoalFor } else { SoundKind::GoalAgainst };
        Some(Sound::new(kind, world.pose(self.puck).translation, 1.0))
    }
}
