//! The far player. It has a person's faults: it sees the puck late, its arm is only so fast, and its aim strays.

use std::collections::VecDeque;

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::table::{
    CONTACT_DISTANCE, GOAL_HALF_WIDTH, HALF_SIZE, HockeyTable, MALLET_START, NEAR, PUCK_RADIUS, end_sign,
    in_own_half,
};
use crate::sim::STEP_S;

/// How well an [`Opponent`] plays.
#[derive(Clone, Copy)]
pub struct Skill {
    pub reaction_s: f32,
    /// The mallet's speeds, in metres a second.
    pub guard_speed: f32,
    pub strike_speed: f32,
    /// How far a shot may miss its aim, in metres at the far goal.
    pub aim_error: f32,
    /// The share of shots that it banks off a side rail.
    pub bank_shot_share: f32,
}

impl Skill {
    /// The skill of the built-in opponent.
    pub const DEFAULT: Self =
        Self { reaction_s: 0.17, guard_speed: 1.1, strike_speed: 1.7, aim_error: 0.16, bank_shot_share: 0.5 };
}

/// How far from the centre line it waits, in metres.
const GUARD_DISTANCE: f32 = 0.5;
/// The opponent attacks a puck that is slower than this, in metres a second.
const PLAYABLE_SPEED: f32 = 0.7;
/// The distance between the mallet's centre and the puck's before a strike, in metres.
const WIND_UP_DISTANCE: f32 = CONTACT_DISTANCE + 0.04;

/// A computer player. It reasons as if it were at the near end, so the far one's view is mirrored.
pub struct Opponent {
    player: usize,
    skill: Skill,
    /// The puck's positions and velocities over its reaction time, oldest first.
    puck_history: VecDeque<(Vec2, Vec2)>,
    aim: Vec2,
    /// How far from the best place it guards, in metres. It changes about once a second.
    guard_error: f32,
    /// How long the current strike and its recovery have left to run.
    striking_s: f32,
    recovering_s: f32,
    /// How long it has been lining up one shot.
    lining_up_s: f32,
    random: Rng,
}

impl Opponent {
    pub fn new(player: usize, skill: Skill, seed: u64) -> Self {
        let (puck_history, aim, random) = (VecDeque::new(), vec2(0.0, -HALF_SIZE.y), Rng::with_seed(seed));
        Self {
            player,
            skill,
            puck_history,
            aim,
            guard_error: 0.0,
            striking_s: 0.0,
            recovering_s: 0.0,
            lining_up_s: 0.0,
            random,
        }
    }

    /// Where its mallet goes in this step.
    pub fn step(&mut self, table: &HockeyTable, is_in_play: bool) -> Vec2 {
        let flip = vec2(1.0, end_sign(self.player));
        let (mallet, puck) = (table.mallets[self.player] * flip, table.puck * flip);
        self.puck_history.push_back((puck, table.velocity * flip));
        if self.puck_history.len() as f32 * STEP_S > self.skill.reaction_s {
            self.puck_history.pop_front();
        }
        let (seen_at, seen_moving) = self.puck_history.front().copied().unwrap_or_default();
        self.recovering_s -= STEP_S;
        // The mallet cannot get behind a puck at the end rail, and waits for that to be blown back into play.
        let is_playable = (-0.03..HALF_SIZE.y - 2.0 * PUCK_RADIUS - 0.02).contains(&puck.y)
            && seen_at.y > -0.03
            && seen_moving.length() < PLAYABLE_SPEED
            && self.recovering_s <= 0.0;

        let (goal, speed) = if is_in_play && self.striking_s > 0.0 {
            self.follow_through(mallet, puck)
        } else if is_in_play && is_playable {
            self.line_up(mallet, puck + table.velocity * flip * 0.05)
        } else {
            (self.striking_s, self.lining_up_s) = (0.0, 0.0);
            if self.random.f32() < STEP_S {
                self.guard_error = self.skill.aim_error * (self.random.f32() - 0.5);
            }
            let x = 0.7 * (seen_at.x + seen_moving.x * 0.08) + self.guard_error;
            let post = if is_in_play {
                vec2(x.clamp(-GOAL_HALF_WIDTH, GOAL_HALF_WIDTH), GUARD_DISTANCE)
            } else {
                Vec2::Y * MALLET_START
            };
            (avoid_puck(mallet, post, puck), self.skill.guard_speed)
        };
        in_own_half(self.player, mallet.move_towards(goal, speed * STEP_S) * flip)
    }

    fn line_up(&mut self, mallet: Vec2, puck: Vec2) -> (Vec2, f32) {
        if self.lining_up_s == 0.0 {
            self.choose_aim();
        }
        self.lining_up_s += STEP_S;
        let behind = puck + (puck - self.aim).normalize() * WIND_UP_DISTANCE;
        let spot = in_own_half(NEAR, behind);
        // Where it cannot get behind the puck, it hits from where it can, and the rails do the rest.
        if mallet.distance(spot) < 0.012 || self.lining_up_s > 1.2 {
            (self.striking_s, self.lining_up_s) = (0.2, 0.0);
        }
        (avoid_puck(mallet, spot, puck), self.skill.guard_speed)
    }

    fn follow_through(&mut self, mallet: Vec2, puck: Vec2) -> (Vec2, f32) {
        let has_hit =
            self.puck_history.back().is_some_and(|(_, velocity)| velocity.length() > self.skill.strike_speed);
        self.striking_s = if has_hit { 0.0 } else { self.striking_s - STEP_S };
        self.recovering_s = 0.35;
        (if has_hit { mallet } else { puck }, self.skill.strike_speed)
    }

    /// A bank shot aims at the goal's mirror image beyond a side rail.
    fn choose_aim(&mut self) {
        let side = if self.random.bool() { 1.0 } else { -1.0 };
        let x = if self.random.f32() < self.skill.bank_shot_share {
            2.0 * (HALF_SIZE.x - PUCK_RADIUS)
        } else {
            0.06
        };
        self.aim = vec2(side * x + self.skill.aim_error * (2.0 * self.random.f32() - 1.0), -HALF_SIZE.y);
    }
}

/// The way to `goal` that does not knock the puck backwards.
fn avoid_puck(mallet: Vec2, goal: Vec2, puck: Vec2) -> Vec2 {
    let (way, to_puck) = (goal - mallet, puck - mallet);
    let nearest = mallet + way * (to_puck.dot(way) / way.length_squared().max(1e-9)).clamp(0.0, 1.0);
    if to_puck.y < 0.0 || nearest.distance(puck) > CONTACT_DISTANCE + 0.005 {
        return goal;
    }
    // The mallet goes along the tangent, on the goal's side unless a rail is in the way there.
    let side = if puck.x.abs() > HALF_SIZE.x - 2.0 * CONTACT_DISTANCE { -puck.x } else { nearest.x - puck.x }
        .signum();
    let angle = ((CONTACT_DISTANCE + 0.02) / to_puck.length()).min(1.0).asin();
    mallet + Vec2::from_angle(-side * angle).rotate(to_puck)
}
