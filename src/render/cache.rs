//! GPU copies of shared data, which last as long as the data does.

use std::sync::{Arc, Weak};

use anyhow::Result;

pub struct Cache<Source, Copy> {
    /// The weak reference keeps the source's address from being used again.
    entries: Vec<(Weak<Source>, Copy)>,
}

impl<Source, Copy> Default for Cache<Source, Copy> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<Source, Copy> Cache<Source, Copy> {
    pub fn get_or_make(
        &mut self,
        source: &Arc<Source>,
        make: impl FnOnce() -> Result<Copy>,
    ) -> Result<&mut Copy> {
        let index = self.find(source).unwrap_or(self.entries.len());
        if index == self.entries.len() {
            self.entries.push((Arc::downgrade(source), make()?));
        }
        Ok(&mut self.entries[index].1)
    }

    pub fn get(&self, source: &Arc<Source>) -> &Copy {
        &self.entries[self.find(source).expect("it was made earlier in the frame")].1
    }

    pub fn forget_dropped(&mut self) {
        self.entries.retain(|(source, _)| source.strong_count() > 0);
    }

    fn find(&self, source: &Arc<Source>) -> Option<usize> {
        self.entries.iter().position(|(known, _)| known.as_ptr() == Arc::as_ptr(source))
    }
}
