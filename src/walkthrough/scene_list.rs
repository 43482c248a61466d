//! The scenes on offer: the built-in ones, then the last file that was opened.

use std::path::Path;

use crate::catalogue::{BUILT_IN, Source};

pub struct SceneList {
    sources: Vec<Source>,
    /// The open scene's place in the list, once one has loaded.
    current: Option<usize>,
}

impl SceneList {
    pub fn new(first: &Source) -> Self {
        Self { sources: first.with_built_in(), current: None }
    }

    pub fn all(&self) -> &[Source] {
        &self.sources
    }

    pub fn current(&self) -> Option<&Source> {
        Some(&self.sources[self.current?])
    }

    /// A file that is on offer already keeps the layout that was named for it.
    pub fn source_for(&self, path: &Path) -> Source {
        let source = self.sources[self.sources.len() - 1].with_file(path.to_owned());
        self.sources.iter().find(|known| **known == source).cloned().unwrap_or(source)
    }

    pub fn set_current(&mut self, source: Source) {
        let index = self.sources.iter().position(|known| *known == source).unwrap_or(BUILT_IN.len());
        self.sources.resize(self.sources.len().max(index + 1), source.clone());
        (self.sources[index], self.current) = (source, Some(index));
    }
}
