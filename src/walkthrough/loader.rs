//! Reads files on another thread, one job at a time, so that no frame waits for them.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use anyhow::{Result, anyhow};

use super::WalkthroughOptions;
use super::arrangement::{ArrangedModel, FurnitureFile, FurnitureReader, LoadNeeds};
use super::opening::{self, OpenedScene};
use crate::catalogue::Source;
use crate::import::Progress;
use crate::layout::Layout;
use crate::log::printable;
use crate::model::Model;

#[derive(Default)]
pub struct Loader {
    job: Option<Job>,
}

/// What a job gives.
pub enum Loaded {
    /// Another scene.
    Scene(Box<OpenedScene>),
    /// The open scene: because one of its files has changed, or else because its layout reads it another way.
    Reread {
        model: Box<ArrangedModel>,
        has_changed: bool,
    },
    Furniture(FurnitureFile),
}

/// A job that has ended.
pub struct Finished {
    pub source: Source,
    pub began: SystemTime,
    pub result: Result<Loaded>,
}

struct Job {
    source: Source,
    /// What is being done, for the user.
    description: String,
    opens_scene: bool,
    began: SystemTime,
    channel: Receiver<Result<Loaded>>,
    result: Option<Result<Loaded>>,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.source.options.progress.cancel();
    }
}

impl Loader {
    /// It takes the place of any job that is running.
    pub fn open(&mut self, source: &Source, options: &WalkthroughOptions) {
        let options = options.clone();
        self.start(format!("Opening {source}"), source, true, move |source| {
            Ok(Loaded::Scene(opening::open(source, &options)?.into()))
        });
    }

    pub fn reread(
        &mut self,
        source: &Source,
        layout: Layout,
        layout_path: Option<PathBuf>,
        needs: LoadNeeds,
        has_changed: bool,
    ) {
        self.start(format!("Reading {source} again"), source, false, move |source| {
            let model = ArrangedModel::load_with(source, layout, layout_path.as_deref(), needs)?.into();
            Ok(Loaded::Reread { model, has_changed })
        });
    }

    pub fn read_furniture(&mut self, source: &Source, reader: FurnitureReader, file: String, is_drawn: bool) {
        let description = format!("Adding {:.40}", file.rsplit('/').next().unwrap_or_default());
        self.start(description, source, false, move |_| Ok(Loaded::Furniture(reader.read(&file, is_drawn))));
    }

    fn start(
        &mut self,
        description: String,
        source: &Source,
        opens_scene: bool,
        work: impl FnOnce(&Source) -> Result<Loaded> + Send + 'static,
    ) {
        let mut source = source.clone();
        source.options.progress = Progress::default();
        let ((sender, channel), for_thread, began) = (mpsc::channel(), source.clone(), SystemTime::now());
        std::thread::spawn(move || sender.send(work(&for_thread)).ok());
        self.job = Some(Job {
            source,
            description: printable(&description),
            opens_scene,
            began,
            channel,
            result: None,
        });
    }

    pub fn is_idle(&self) -> bool {
        self.job.is_none()
    }

    pub fn is_opening(&self, source: &Source) -> bool {
        self.job.as_ref().is_some_and(|job| job.opens_scene && job.source == *source)
    }

    pub fn cancel_opening(&mut self) {
        self.job.take_if(|job| job.opens_scene);
    }

    /// What is being done, and how far it has got.
    pub fn progress(&self) -> Option<(&str, f32)> {
        self.job.as_ref().map(|job| (&*job.description, job.source.options.progress.fraction()))
    }

    /// Waits at most this long for the job to end.
    pub fn wait(&mut self, patience: Duration) {
        let Some(job) = self.job.as_mut().filter(|job| job.result.is_none()) else { return };
        job.result = match job.channel.recv_timeout(patience) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(anyhow!("the importer failed on {}", job.source)))
            }
        };
    }

    /// The model of a job that has ended, which a renderer can upload before it is shown.
    pub fn upcoming(&self) -> Option<&Arc<Model>> {
        match self.job.as_ref()?.result.as_ref()?.as_ref().ok()? {
            Loaded::Scene(opened) => Some(&opened.model.world.scene.building),
            Loaded::Reread { model, .. } => Some(&model.world.scene.building),
            Loaded::Furniture(file) => file.model.as_ref().ok(),
        }
    }

    /// The job, if it has ended.
    pub fn take_finished(&mut self) -> Option<Finished> {
        let mut job = self.job.take_if(|job| job.result.is_some())?;
        Some(Finished { source: job.source.clone(), began: job.began, result: job.result.take()? })
    }
}
