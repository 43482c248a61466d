//! A guest's copy of the layout. Their own changes show at once, on top of what the host has put in order.

use std::collections::VecDeque;

use anyhow::Result;
use bytes::Bytes;

use super::protocol::{Answer, Limits, Message, SceneNumber};
use crate::layout::{Layout, Operation};

#[derive(Default)]
pub struct Replica {
    pub scene: SceneNumber,
    /// The layout as the host has it.
    confirmed: Layout,
    /// The changes that have been sent, under these numbers, and not yet answered.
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
        self.scene = scene;
        self.take(layout);
    }

    /// The host has dealt with the changes as far as this one.
    pub fn forget_until(&mut self, number: u64) {
        self.unanswered.retain(|(other, _)| *other > number);
    }

    /// Takes in what the host has applied. Returns the guest's own operations, if the host refused any of them.
    pub fn confirm(&mut self, operations: &[Operation], answer: Option<Answer>) -> Result<Vec<Operation>> {
        let refused = answer.filter(|answer| !answer.is_whole).map(|answer| answer.number);
        let asked = self.unanswered.iter().find(|(number, _)| Some(*number) == refused);
        let asked = asked.map(|(_, asked)| asked.clone()).unwrap_or_default();
        self.forget_until(answer.map_or(0, |answer| answer.number));
        self.take(self.confirmed.with(operations)?);
        Ok(asked)
    }

    /// An alternative that someone removed while this guest was working in it is put back.
    fn take(&mut self, confirmed: Layout) {
        let worked_in =
            |id: &str| self.pending().any(|own| own.alternative() == Some(id) && own.path.len() > 2);
        let removed = self
            .confirmed
            .alternatives
            .iter()
            .filter(|known| confirmed.alternatives.get(&known.id).is_none());
        let removed = Vec::from_iter(removed.filter(|known| worked_in(known.id.as_ref())));
        let mut restored = confirmed.clone();
        if !removed.is_empty() {
            let shown = self.shown();
            removed
                .iter()
                .filter_map(|known| shown.alternatives.get(&known.id))
                .for_each(|own| restored.alternatives.put(own.clone()));
        }
        self.unsent.append(&mut confirmed.operations_to(&restored));
        (self.confirmed, self.is_stale) = (confirmed, true);
    }

    fn pending(&self) -> impl Iterator<Item = &Operation> {
        self.unanswered.iter().flat_map(|(_, operations)| operations).chain(&self.unsent)
    }

    /// Whether the host has answered all that this guest has done.
    pub fn is_settled(&self) -> bool {
        self.pending().next().is_none()
    }

    pub fn shown(&self) -> Layout {
        self.confirmed.with_each(self.pending()).0
    }

    /// The messages to send again, to a host that may never have had them.
    pub fn unanswered_messages(&self) -> impl Iterator<Item = Bytes> {
        self.unanswered.iter().map(|(number, operations)| self.message(*number, operations))
    }

    /// Gives as much of what is unsent as one message holds. An operation that is too large alone is dropped, with an error.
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
