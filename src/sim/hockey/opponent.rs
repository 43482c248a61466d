//! The far player. It has a person's faults: it sees the puck late, its arm is only so fast, and its aim strays.

use std::collections::VecDeque;

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::table::{
    GOAL_HALF_WIDTH, HALF, HockeyTable, MALLET_START, NEAR, PUCK_RADIUS, TOUCHING, end_of, in_own_half,
};
use crate::sim::STEP_S;

#[derive(Clone, Copy)]
pub struct Skill {
    pub reaction_s: f32,
    /// In metres a second.
    pub guard_speed: f32,
    pub strike_speed: f32,
    /// How far from where it means to hit a shot may go, in metres at the far goal.
    pub stray: f32,
    /// The share of shots that it banks off a side rail.
    pub banks: f32,
}

impl Skill {
    pub const HOUSE: Self =
        Self { reaction_s: 0.17, guard_speed: 1.1, strike_speed: 1.7, stray: 0.16, banks: 0.5 };
}

/// How far from the centre line it waits.
const GUARD: f32 = 0.5;
/// A puck slower than this is worth going for.
const PLAYABLE_SPEED: f32 = 0.7;
/// Between the centres, before a strike.
const WIND_UP: f32 = TOUCHING + 0.04;

/// It thinks as the near player would; the far one's view is mirrored.
pub struct Opponent {
    player: usize,
    skill: Skill,
    /// The puck's position and velocity, oldest first.
    seen: VecDeque<(Vec2, Vec2)>,
    aim: Vec2,
    /// How far off the best place it guards. It changes about once a second.
    misjudged: f32,
    /// How long the current strike and its recovery have left to run.
    striking_s: f32,
    recovering_s: f32,
    /// How long it has been lining up one shot.
    lining_up_s: f32,
    random: Rng,
}

impl Opponent {
    pub fn new(player: usize, skill: Skill, seed: u64) -> Self {
        let (seen, aim, random) = (VecDeque::new(), vec2(0.0, -HALF.y), Rng::with_seed(seed));
        Self {
            player,
            skill,
            seen,
            aim,
            misjudged: 0.0,
            striking_s: 0.0,
            recovering_s: 0.0,
            lining_up_s: 0.0,
            random,
        }
    }

    /// Where its mallet goes in this step.
    pub fn step(&mut self, table: &HockeyTable, is_in_play: bool) -> Vec2 {
        let flip = vec2(1.0, end_of(self.player));
        let (mallet, puck) = (table.mallets[self.player] * flip, table.puck * flip);
        self.seen.push_back((puck, table.velocity * flip));
        if self.seen.len() as f32 * STEP_S > self.skill.reaction_s {
            self.seen.pop_front();
        }
        let (seen_at, seen_moving) = self.seen.front().copied().unwrap_or_default();
        self.recovering_s -= STEP_S;
        // It cannot get behind a puck at the end rail, and leaves that to the air.
        let is_playable = (-0.03..HALF.y - 2.0 * PUCK_RADIUS - 0.02).contains(&puck.y)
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
                self.misjudged = self.skill.stray * (self.random.f32() - 0.5);
            }
            let x = 0.7 * (seen_at.x + seen_moving.x * 0.08) + self.misjudged;
            let post = if is_in_play {
                vec2(x.clamp(-GOAL_HALF_WIDTH, GOAL_HALF_WIDTH), GUARD)
            } else {
                Vec2::Y * MALLET_START
            };
            (round_the_puck(mallet, post, puck), self.skill.guard_speed)
        };
        in_own_half(self.player, mallet.move_towards(goal, speed * STEP_S) * flip)
    }

    fn line_up(&mut self, mallet: Vec2, puck: Vec2) -> (Vec2, f32) {
        if self.lining_up_s == 0.0 {
            self.choose_aim();
        }
        self.lining_up_s += STEP_S;
        let behind = puck + (puck - self.aim).normalize() * WIND_UP;
        let spot = in_own_half(NEAR, behind);
        // Where it cannot get behind the puck, it hits from where it can, and the rails do the rest.
        if mallet.distance(spot) < 0.012 || self.lining_up_s > 1.2 {
            (self.striking_s, self.lining_up_s) = (0.2, 0.0);
        }
        (round_the_puck(mallet, spot, puck), self.skill.guard_speed)
    }

    fn follow_through(&mut self, mallet: Vec2, puck: Vec2) -> (Vec2, f32) {
        let has_hit =
            self.seen.back().is_some_and(|(_, velocity)| velocity.length() > self.skill.strike_speed);
        self.striking_s = if has_hit { 0.0 } else { self.striking_s - STEP_S };
        self.recovering_s = 0.35;
        (if has_hit { mallet } else { puck }, self.skill.strike_speed)
    }

    /// A bank shot aims at the goal's mirror image beyond a side rail.
    fn choose_aim(&mut self) {
        let side = if self.random.bool() { 1.0 } else { -1.0 };
        let x = if self.random.f32() < self.skill.banks { 2.0 * (HALF.x - PUCK_RADIUS) } else { 0.06 };
        self.aim = vec2(side * x + self.skill.stray * (2.0 * self.random.f32() - 1.0), -HALF.y);
    }
}

/// The way to `goal` that does not knock the puck backwards.
fn round_the_puck(mallet: Vec2, goal: Vec2, puck: Vec2) -> Vec2 {
    let (way, to_puck) = (goal - mallet, puck - mallet);
    let nearest = mallet + way * (to_puck.dot(way) / way.length_squared().max(1e-9)).clamp(0.0, 1.0);
    if to_puck.y < 0.0 || nearest.distance(puck) > TOUCHING + 0.005 {
        return goal;
    }
    // Along the tangent, on the goal's side unless a rail is in the way there.
    let side = if puck.x.abs() > HALF.x - 2.0 * TOUCHING { -puck.x } else { nearest.x - puck.x }.signum();
    let angle = ((TOUCHING + 0.02) / to_puck.length()).min(1.0).asin();
    mallet + Vec2::from_angle(-side * angle).rotate(to_puck)
}
