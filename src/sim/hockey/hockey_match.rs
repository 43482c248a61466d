//! The rules: serving, goals, and first to seven.

use glam::{Vec2, vec2};

use super::opponent::{Opponent, Skill};
use super::table::{
    CONTACT_DISTANCE, Contact, FAR, HALF_SIZE, HockeyTable, MALLET_START, NEAR, PUCK_RADIUS, end_sign,
};
use crate::sim::STEP_S;

pub const WINNING_SCORE: u8 = 7;

pub const AFTER_GOAL_S: f32 = 1.3;
const AFTER_GAME_S: f32 = 4.5;
/// A puck that has rested against a rail, or between the goalposts, for this long is blown back into play.
const STRANDED_S: f32 = 1.2;

/// Whether the puck is in play, or a goal has just been scored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Playing,
    Scored { by: usize, next_in_s: f32 },
}

/// A game of air hockey against the computer or another person. Players are indexed by [`NEAR`] and [`FAR`].
pub struct HockeyMatch {
    pub table: HockeyTable,
    pub score: [u8; 2],
    pub phase: Phase,
    /// Whether a puck in the net scores here, for each player. In a meeting, another computer may have the say.
    pub counts_goal_by: [bool; 2],
    /// Counts the serves.
    pub rally: u8,
    opponent: Opponent,
    stranded_s: f32,
}

/// A match at one moment, for another computer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HockeyState {
    pub table: HockeyTable,
    pub score: [u8; 2],
    /// Who has just scored.
    pub scorer: Option<usize>,
    pub rally: u8,
}

impl HockeyState {
    /// Gives the state as the other player sees it, to whom their own end is the near one.
    pub fn turned_about(self) -> Self {
        let HockeyTable { puck, velocity, mallets: [near, far] } = self.table;
        Self {
            table: HockeyTable { puck: -puck, velocity: -velocity, mallets: [-far, -near] },
            score: [self.score[FAR], self.score[NEAR]],
            scorer: self.scorer.map(|scorer| 1 - scorer),
            rally: self.rally,
        }
    }
}

impl HockeyMatch {
    pub fn new(seed: u64) -> Self {
        let mallets = [NEAR, FAR].map(|player| Vec2::Y * end_sign(player) * MALLET_START);
        let table = HockeyTable { puck: Vec2::ZERO, velocity: Vec2::ZERO, mallets };
        let opponent = Opponent::new(FAR, Skill::DEFAULT, seed);
        let mut game = Self {
            table,
            score: [0; 2],
            phase: Phase::Playing,
            counts_goal_by: [true; 2],
            rally: 0,
            opponent,
            stranded_s: 0.0,
        };
        game.serve(NEAR);
        game
    }

    pub fn restart(&mut self) {
        self.score = [0; 2];
        self.serve(NEAR);
    }

    pub fn winner(&self) -> Option<usize> {
        self.score.iter().position(|&score| score >= WINNING_SCORE)
    }

    pub fn state(&self) -> HockeyState {
        let scorer = if let Phase::Scored { by, .. } = self.phase { Some(by) } else { None };
        HockeyState { table: self.table, score: self.score, scorer, rally: self.rally }
    }

    /// The computer plays the far mallet if `far_mallet` is `None`. Returns who has just scored.
    pub fn step(
        &mut self,
        near_mallet: Vec2,
        far_mallet: Option<Vec2>,
        on_contact: impl FnMut(Contact),
    ) -> Option<usize> {
        let far_mallet =
            far_mallet.unwrap_or_else(|| self.opponent.step(&self.table, self.phase == Phase::Playing));
        self.table.advance([near_mallet, far_mallet], STEP_S, on_contact);
        match &mut self.phase {
            Phase::Playing if self.table.puck.y.abs() > HALF_SIZE.y => {
                let by = if self.table.puck.y < 0.0 { NEAR } else { FAR };
                if !self.counts_goal_by[by] {
                    self.rest_in_pocket(by);
                    return None;
                }
                self.score[by] += 1;
                self.phase = Phase::Scored {
                    by,
                    next_in_s: if self.winner().is_some() { AFTER_GAME_S } else { AFTER_GOAL_S },
                };
                self.rest_in_pocket(by);
                return Some(by);
            }
            Phase::Playing => self.free_a_stranded_puck(),
            &mut Phase::Scored { by, ref mut next_in_s } => {
                *next_in_s -= STEP_S;
                if *next_in_s > 0.0 {
                    self.rest_in_pocket(by);
                } else if self.winner().is_some() {
                    self.restart();
                } else {
                    self.serve(1 - by);
                }
            }
        }
        None
    }

    /// Draws the puck to the back of the pocket, out of the mallet's reach.
    fn rest_in_pocket(&mut self, scorer: usize) {
        let pocket = Vec2::Y * -end_sign(scorer) * (HALF_SIZE.y + 0.085);
        self.table.velocity = (pocket - self.table.puck) * 20.0;
    }

    /// Puts the puck mid-way along a player's half, or beside that if their mallet is there.
    fn serve(&mut self, player: usize) {
        let spots = [0.0, 0.15, -0.15, 0.3, -0.3].map(|x| vec2(x, end_sign(player) * HALF_SIZE.y / 2.0));
        let is_free = |spot: &Vec2| spot.distance(self.table.mallets[player]) > CONTACT_DISTANCE + 0.005;
        (self.table.puck, self.table.velocity) =
            (spots.into_iter().find(is_free).unwrap_or_default(), Vec2::ZERO);
        (self.phase, self.rally) = (Phase::Playing, self.rally.wrapping_add(1));
    }

    /// Blows the puck off a rail, since no mallet can get behind it there.
    fn free_a_stranded_puck(&mut self) {
        let HockeyTable { puck, velocity, .. } = &mut self.table;
        let is_at_rail = (HALF_SIZE - puck.abs()).cmplt(PUCK_RADIUS + vec2(0.03, 0.09)).any();
        self.stranded_s = if is_at_rail && velocity.length() < 0.15 { self.stranded_s + STEP_S } else { 0.0 };
        if self.stranded_s > STRANDED_S {
            *velocity = (vec2(0.0, puck.y / 2.0) - *puck).normalize() * 0.25;
        }
    }
}
