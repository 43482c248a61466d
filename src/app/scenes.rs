//! The scenes on offer, and loading one without holding up the frames.

use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use crate::catalogue::Source;
use crate::import::Imported;
use crate::log::printable;

pub struct Scenes {
    sources: Vec<Source>,
    pub titles: Vec<String>,
    pub current: usize,
    loading: Option<(usize, JoinHandle<Result<Imported>>)>,
}

impl Scenes {
    pub fn new(opened: &Source) -> Self {
        let sources = opened.with_built_in();
        Self {
            titles: sources.iter().map(|source| printable(&source.to_string())).collect(),
            current: sources.iter().position(|source| source.is(opened)).unwrap_or(0),
            sources,
            loading: None,
        }
    }

    pub fn loading(&self) -> Option<usize> {
        self.loading.as_ref().map(|(scene, _)| *scene)
    }

    /// Opens the rink again with its other shape of car.
    pub fn swap_cars(&mut self) {
        self.sources[self.current] = self.sources[self.current].with_other_car();
        self.load(self.current);
    }

    /// Choosing the scene that is already open leaves it as it has been arranged.
    pub fn open(&mut self, scene: usize) {
        if scene == self.current {
            self.loading = None;
        } else if self.loading() != Some(scene) {
            self.load(scene);
        }
    }

    fn load(&mut self, scene: usize) {
        self.loading =
            self.sources.get(scene).cloned().map(|source| (scene, thread::spawn(move || source.load())));
    }

    /// The scene that has just finished loading, which is then the current one.
    pub fn arrival(&mut self) -> Option<Result<Imported>> {
        let (scene, thread) = self.loading.take_if(|(_, thread)| thread.is_finished())?;
        let result =
            thread.join().unwrap_or_else(|_| Err(anyhow!("the importer failed on {}", self.titles[scene])));
        Some(result.inspect(|_| self.current = scene))
    }
}
