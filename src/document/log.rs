//! The one record of what has happened to the open layout. Saving and meetings each read it at their own pace, and
//! the undo history points into it.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::layout::Operation;

/// Operations that changed the layout together.
#[derive(Debug)]
pub struct Change {
    pub operations: Vec<Operation>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    User,
    /// The program noted something, which is saved with the next change and is no reason to write the file.
    Bookkeeping,
    /// Another window or a command wrote the change to the layout's file.
    File,
    /// Someone else in a meeting made the change.
    Meeting,
}

#[derive(Clone, Copy)]
pub enum Reader {
    Saving,
    Meeting,
}

/// A change is kept until every reader has read it.
#[derive(Default)]
pub struct Log {
    changes: VecDeque<Arc<Change>>,
    /// How many changes, at the end, each [`Reader`] has not read. A reader that is not following has `None`.
    unread: [Option<usize>; 2],
}

impl Log {
    pub fn push(&mut self, change: Change) -> Arc<Change> {
        let change = Arc::new(change);
        self.changes.push_back(change.clone());
        self.unread.iter_mut().flatten().for_each(|count| *count += 1);
        self.forget_what_all_have_read();
        change
    }

    /// The changes since this reader's last call. The first call starts to follow the log.
    pub fn read(&mut self, reader: Reader) -> Vec<Arc<Change>> {
        let count = self.unread[reader as usize].replace(0).unwrap_or(0);
        let unread = self.changes.range(self.changes.len() - count..).cloned().collect();
        self.forget_what_all_have_read();
        unread
    }

    pub fn stop_following(&mut self, reader: Reader) {
        self.unread[reader as usize] = None;
    }

    fn forget_what_all_have_read(&mut self) {
        let most_unread = self.unread.into_iter().flatten().max().unwrap_or(0);
        self.changes.drain(..self.changes.len() - most_unread);
    }
}
