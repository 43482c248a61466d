//! The jobs that the user has asked for. Each ends in an action, or in an error that they are shown.

use anyhow::Result;

use super::Action;
use crate::job::{Job, JobStatus, Progress};

#[derive(Clone, Copy, PartialEq)]
pub enum JobKind {
    /// The job is not shown, and quitting waits for it.
    Unseen,
    /// The job is shown and can be stopped, and quitting waits for it.
    Short,
    /// The job is shown and can be stopped, and quitting gives it up.
    Long,
}

#[derive(Default)]
pub struct Jobs(Vec<(Job<Action>, JobKind)>);

/// Slow work that is under way.
pub struct Work {
    pub title: String,
    /// The share that is done, from 0 to 1.
    pub fraction: f32,
    /// What stops the work, if the user may.
    pub stop: Option<Action>,
}

impl Work {
    pub fn of(status: &JobStatus) -> Self {
        Self { title: status.title.clone(), fraction: status.progress.fraction(), stop: None }
    }
}

impl Jobs {
    pub fn start(
        &mut self,
        title: &str,
        kind: JobKind,
        work: impl FnOnce(&Progress) -> Result<Action> + Send + 'static,
    ) {
        self.0.push((Job::start(title, work), kind));
    }

    /// The oldest job that is shown.
    pub fn work(&self) -> Option<Work> {
        let (job, _) = self.0.iter().find(|(_, kind)| *kind != JobKind::Unseen)?;
        let progress = job.status().progress.clone();
        Some(Work { stop: Some(Action::sure(move |_| progress.cancel())), ..Work::of(job.status()) })
    }

    pub fn take_ended(&mut self) -> Vec<Action> {
        self.0.extract_if(.., |(job, _)| job.has_ended()).map(|(job, _)| outcome_of(job)).collect()
    }

    /// Waits for every job. With `gives_up`, the long ones are cancelled first.
    pub fn finish_all(&mut self, gives_up: bool) -> Vec<Action> {
        let long = self.0.iter().filter(|(_, kind)| gives_up && *kind == JobKind::Long);
        long.for_each(|(job, _)| job.status().progress.cancel());
        self.0.drain(..).map(|(job, _)| outcome_of(job)).collect()
    }
}

fn outcome_of(job: Job<Action>) -> Action {
    let status = job.status();
    let stopped = status.progress.is_cancelled().then(|| format!("{} was stopped.", status.title));
    job.finish()
        .unwrap_or_else(|error| stopped.map_or_else(|| Action::notify(format!("{error:#}")), Action::say))
}
