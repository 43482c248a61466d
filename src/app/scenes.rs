//! The scenes on offer, and loading one without holding up the frames.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};
use glam::DVec3;

use super::watch::Watch;
use crate::catalogue::{BUILT_IN, Source};
use crate::import::Progress;
use crate::log::printable;
use crate::scene::Scene;
use crate::sim::World;

pub struct Scenes {
    /// The built-in ones, then the last file that was opened.
    sources: Vec<Source>,
    pub titles: Vec<String>,
    /// `None` until the first has loaded.
    pub current: Option<usize>,
    loading: Option<Loading>,
    watch: Option<Watch>,
}

/// Why a scene is loaded.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    Opened,
    /// It is the current one, and its file is new.
    Changed,
    /// It is the current one, with another piece made movable.
    Marked,
}

struct Loading {
    source: Source,
    title: String,
    reason: Reason,
    began: SystemTime,
    channel: Receiver<Result<Loaded>>,
    result: Option<Result<Loaded>>,
}

struct Loaded {
    world: World,
    files: Vec<PathBuf>,
}

impl Loading {
    fn wait(&mut self, patience: Duration) {
        self.result = self.result.take().or_else(|| match self.channel.recv_timeout(patience) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(anyhow!("the importer failed on {}", self.title)))
            }
        });
    }
}

impl Drop for Loading {
    fn drop(&mut self) {
        self.source.options.progress.cancel();
    }
}

impl Scenes {
    pub fn opening(source: &Source) -> Self {
        let sources = source.with_built_in();
        let titles = sources.iter().map(title).collect();
        let mut scenes = Self { sources, titles, current: None, loading: None, watch: None };
        scenes.load(source.clone(), Reason::Opened);
        scenes
    }

    pub fn wait_for_failure(&mut self, patience: Duration) -> Result<()> {
        let Some(loading) = &mut self.loading else { return Ok(()) };
        loading.wait(patience);
        loading.result.take_if(|result| result.is_err()).transpose().map(drop)
    }

    /// The title of the one that is loading, and how far it has got.
    pub fn loading(&self) -> Option<(&str, f32)> {
        self.loading.as_ref().map(|loading| (&*loading.title, loading.source.options.progress.share()))
    }

    pub fn source(&self) -> Option<&Source> {
        Some(&self.sources[self.current?])
    }

    /// Opens the rink again with its other shape of car.
    pub fn swap_cars(&mut self) {
        if let Some(source) = self.source().map(Source::with_other_car) {
            self.load(source, Reason::Opened);
        }
    }

    /// Choosing the scene that is already open leaves it as it has been arranged.
    pub fn open(&mut self, scene: usize) {
        let Some(source) = self.sources.get(scene) else { return };
        if Some(scene) == self.current {
            self.loading.take_if(|loading| loading.reason == Reason::Opened);
        } else if !self.loading.as_ref().is_some_and(|loading| loading.source.is(source)) {
            self.load(source.clone(), Reason::Opened);
        }
    }

    pub fn open_file(&mut self, path: PathBuf) {
        self.load(self.sources[self.sources.len() - 1].with_file(path), Reason::Opened);
    }

    /// Reads the scene again, with the piece at this point made movable.
    pub fn mark(&mut self, point: DVec3) {
        let underway = self.loading.as_ref().filter(|loading| loading.reason == Reason::Marked);
        if let Some(mut source) = underway.map(|loading| &loading.source).or(self.source()).cloned() {
            source.options.marks.push(point);
            self.load(source, Reason::Marked);
        }
    }

    fn load(&mut self, mut source: Source, reason: Reason) {
        source.options.progress = Progress::default();
        let ((sender, channel), wanted) = (mpsc::channel(), source.clone());
        let began = SystemTime::now();
        std::thread::spawn(move || {
            let loaded = wanted.load().map(|mut imported| {
                imported.scene.prepared();
                Loaded { files: std::mem::take(&mut imported.files), world: imported.into() }
            });
            sender.send(loaded).ok();
        });
        self.loading = Some(Loading { title: title(&source), source, reason, began, channel, result: None });
    }

    /// The scene that has loaded, and waits for the renderer to be ready for it.
    pub fn upcoming(&self) -> Option<&Arc<Scene>> {
        Some(&self.loading.as_ref()?.result.as_ref()?.as_ref().ok()?.world.scene)
    }

    /// The scene that has finished loading, once the renderer `is_ready`. It is then the current one.
    pub fn arrival(&mut self, is_ready: bool) -> Option<Result<(World, Reason)>> {
        let has_changed = self.loading.is_none() && self.watch.as_ref().is_some_and(Watch::take_change);
        if let Some(source) = self.source().filter(|_| has_changed) {
            self.load(source.clone(), Reason::Changed);
        }
        self.loading.as_mut()?.wait(Duration::ZERO);
        let mut loading = self
            .loading
            .take_if(|loading| loading.result.as_ref().is_some_and(|result| is_ready || result.is_err()))?;
        Some(loading.result.take()?.map(|Loaded { world, files }| {
            let place =
                self.sources.iter().position(|known| known.is(&loading.source)).unwrap_or(BUILT_IN.len());
            self.sources.resize(self.sources.len().max(place + 1), loading.source.clone());
            self.sources[place] = loading.source.clone();
            self.titles = self.sources.iter().map(title).collect();
            self.current = Some(place);
            self.watch = loading.source.path().map(|_| Watch::new(files, loading.began));
            (world, loading.reason)
        }))
    }
}

fn title(source: &Source) -> String {
    printable(&source.to_string())
}
