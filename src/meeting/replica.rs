//! A guest's copy of the layout. Their own changes show at once, on top of what the host has put in order.

use std::collections::VecDeque;

use bytes::Bytes;

use super::protocol::{Limits, Message, SceneNumber};
use crate::layout::{Layout, Operation};

#[derive(Default)]
pub struct Replica {
    pub scene: SceneNumber,
    /// As the host has it.
    confirmed: Layout,
    /// Sent, under these numbers, and not yet answered.
    unanswered: VecDeque<(u64, Vec<Operation>)>,
    pub unsent: Vec<Operation>,
    last_number: u64,
    /// The walkthrough's layout may differ from [`Self::shown`].
    pub is_stale: bool,
}

impl Replica {
    /// What was done to another scene is dropped.
    pub fn reset(&mut self, scene: SceneNumber, layout: Layout) {
        if scene != self.scene {
            (self.unanswered, self.unsent) = Default::default();
        }
        (self.scene, self.confirmed, self.is_stale) = (scene, layout, true);
    }

    /// The host has dealt with the changes as far as this one.
    pub fn forget_until(&mut self, number: u64) {
        self.unanswered.retain(|(other, _)| *other > number);
    }

    /// Returns whether the host applied all that it was asked to.
    pub fn confirm(&mut self, operations: Vec<Operation>, answers: Option<u64>) -> bool {
        let asked = self.unanswered.iter().find(|(number, _)| Some(*number) == answers);
        let is_whole = asked.is_none_or(|(_, asked)| asked.len() == operations.len());
        self.is_stale |= answers.is_none() || !is_whole;
        self.forget_until(answers.unwrap_or(0));
        operations.into_iter().for_each(|operation| _ = self.confirmed.apply(operation));
        is_whole
    }

    pub fn shown(&self) -> Layout {
        let mut layout = self.confirmed.clone();
        let own = self.unanswered.iter().flat_map(|(_, operations)| operations).chain(&self.unsent);
        own.for_each(|operation| _ = layout.apply(operation.clone()));
        layout
    }

    /// For a host that may never have had them.
    pub fn unanswered_messages(&self) -> impl Iterator<Item = Bytes> {
        self.unanswered.iter().map(|(number, operations)| self.message(*number, operations))
    }

    /// As much of what is unsent as one message holds. An operation that is too large alone is dropped, with an error.
    pub fn next_message(&mut self) -> Option<Result<Bytes, ()>> {
        let mut counts = std::iter::successors(Some(self.unsent.len()), |count| Some(count / 2))
            .take_while(|&count| count > 0);
        let number = self.last_number + 1;
        let fitting = counts.find_map(|count| {
            Some((count, self.message(number, &self.unsent[..count])))
                .filter(|(_, bytes)| bytes.len() <= Limits::OF_GUEST.message_bytes)
        });
        match fitting {
            Some((count, bytes)) => {
                self.unanswered.push_back((number, self.unsent.drain(..count).collect()));
                self.last_number = number;
                Some(Ok(bytes))
            }
            None if self.unsent.is_empty() => None,
            None => {
                (_, self.is_stale) = (self.unsent.remove(0), true);
                Some(Err(()))
            }
        }
    }

    fn message(&self, number: u64, operations: &[Operation]) -> Bytes {
        Message::Change { scene: self.scene, number, operations: operations.to_vec() }.encode()
    }
}
