//! Undo and redo: for each step, the operations that take it back.

use std::collections::VecDeque;

use crate::layout::Operation;

const MOST_STEPS: usize = 200;

/// A step's place in the history. It is given when the user begins the step, since a thing that is thrown may come to
/// rest after they have done something else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct StepNumber(u64);

#[derive(Default)]
pub struct History {
    undo: VecDeque<Step>,
    /// Each is applied from its end, as a step's inverses are.
    redo: Vec<Vec<Operation>>,
    newest: StepNumber,
}

struct Step {
    number: StepNumber,
    /// Applied from the last to the first.
    inverses: Vec<Operation>,
}

impl History {
    pub fn begin_step(&mut self) -> StepNumber {
        self.newest.0 += 1;
        self.newest
    }

    /// Notes something new that the user has done. Nothing can be redone after that.
    pub fn record(&mut self, number: StepNumber, mut inverses: Vec<Operation>) {
        self.redo.clear();
        let at = self.undo.partition_point(|step| step.number < number);
        match self.undo.get_mut(at).filter(|step| step.number == number) {
            Some(step) => step.inverses.append(&mut inverses),
            None => self.undo.insert(at, Step { number, inverses }),
        }
        self.undo.drain(..self.undo.len().saturating_sub(MOST_STEPS));
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// `revert` applies a step's inverses, and gives theirs. Returns whether there was a step.
    pub fn undo(&mut self, revert: impl FnOnce(Vec<Operation>) -> Vec<Operation>) -> bool {
        self.undo.pop_back().map(|step| self.redo.push(revert(step.inverses))).is_some()
    }

    pub fn redo(&mut self, revert: impl FnOnce(Vec<Operation>) -> Vec<Operation>) -> bool {
        let Some(inverses) = self.redo.pop().map(revert) else { return false };
        let number = self.begin_step();
        self.undo.push_back(Step { number, inverses });
        true
    }
}
