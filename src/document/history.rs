//! Undo and redo: which of the log's changes each of the user's steps is made of.

use std::collections::VecDeque;
use std::sync::Arc;

use super::log::Change;
use crate::layout::AlternativeId;

const MOST_STEPS: usize = 200;

/// A step's place in the history. It is given when the user begins the step, since a thing that is thrown may come to
/// rest after they have done something else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepNumber(u64);

/// What one undo takes back.
pub struct Step {
    /// What the user did, such as "pinning a note".
    pub label: String,
    /// The alternative that was shown at the time.
    pub alternative: AlternativeId,
    pub changes: Vec<Arc<Change>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub struct History {
    undo: VecDeque<(StepNumber, Step)>,
    /// Each of these steps is made of the changes that an undo made.
    redo: Vec<Step>,
    newest: StepNumber,
}

impl History {
    pub fn begin_step(&mut self) -> StepNumber {
        self.newest.0 += 1;
        self.newest
    }

    /// Notes something new that the user has done, as a step or as more of one. Nothing can be redone after that.
    pub fn record(&mut self, number: StepNumber, mut step: Step) {
        self.redo.clear();
        let at = self.undo.partition_point(|(other, _)| *other < number);
        match self.undo.get_mut(at).filter(|(other, _)| *other == number) {
            Some((_, begun)) => begun.changes.append(&mut step.changes),
            None => self.undo.insert(at, (number, step)),
        }
        self.undo.drain(..self.undo.len().saturating_sub(MOST_STEPS));
    }

    pub fn has_step(&self, direction: Direction) -> bool {
        if direction == Direction::Undo { !self.undo.is_empty() } else { !self.redo.is_empty() }
    }

    /// The step whose changes are to be taken back next.
    pub fn pop(&mut self, direction: Direction) -> Option<Step> {
        if direction == Direction::Undo {
            self.undo.pop_back().map(|(_, step)| step)
        } else {
            self.redo.pop()
        }
    }

    /// Notes the changes that took a step back, so that they can be taken back in their turn.
    pub fn push_reversal(&mut self, direction: Direction, step: Step) {
        match direction {
            Direction::Undo => self.redo.push(step),
            Direction::Redo => {
                let number = self.begin_step();
                self.undo.push_back((number, step));
            }
        }
    }
}
