//! Work on another thread, which no frame waits for. It has progress, can be cancelled, and ends in a result.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};

/// How far a piece of work has got. Clones see the same progress, and any of them can cancel the work.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    fraction_bits: Arc<AtomicU32>,
    is_cancelled: Arc<AtomicBool>,
}

/// The error that cancelled work ends with.
#[derive(Debug)]
pub struct Cancelled;

/// One piece of work on its own thread. Dropping the job cancels the work.
pub struct Job<T> {
    status: JobStatus,
    channel: Receiver<Result<T>>,
    result: Option<Result<T>>,
}

/// What the user is shown of a job.
#[derive(Clone)]
pub struct JobStatus {
    /// What is being done, such as "Drawing the tour".
    pub title: String,
    pub progress: Progress,
}

/// A value that a job works out from a key, and works out again when the key changes.
pub struct Derived<K, T> {
    key: Option<K>,
    value: Option<T>,
    job: Option<Job<T>>,
    /// No job has been started for `key` yet.
    is_stale: bool,
}

impl Progress {
    /// The share that is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction_bits.load(Relaxed))
    }

    /// Makes the work fail at its next step.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Progress never goes back. Fails with [`Cancelled`] if the work is no longer wanted.
    pub fn advance_to(&self, fraction: f32) -> Result<()> {
        // The bits of positive floats are in the same order as their values.
        self.fraction_bits.fetch_max(fraction.to_bits(), Relaxed);
        ensure!(!self.is_cancelled(), Cancelled);
        Ok(())
    }

    /// A progress for one stage of the work, which is cancelled with the whole and does not move its fraction.
    pub fn silent(&self) -> Self {
        Self { fraction_bits: Arc::default(), is_cancelled: self.is_cancelled.clone() }
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

impl fmt::Display for Cancelled {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("it was cancelled")
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(
        title: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T> + Send + 'static,
    ) -> Self {
        let status = JobStatus { title: title.into(), progress: Progress::default() };
        let ((sender, channel), JobStatus { title, progress }) = (mpsc::channel(), status.clone());
        std::thread::spawn(move || {
            let (began, result) = (Instant::now(), work(&progress));
            match &result {
                Err(error) => tracing::warn!("{title}: {error:#}"),
                Ok(_) if began.elapsed().as_secs() > 0 => tracing::info!("{title}: {:.1?}", began.elapsed()),
                Ok(_) => {}
            }
            sender.send(result).ok()
        });
        Self { status, channel, result: None }
    }
}

impl<T> Job<T> {
    pub fn status(&self) -> &JobStatus {
        &self.status
    }

    /// Waits at most this long, and returns whether the work has ended. A panic in the work becomes its error.
    pub fn wait(&mut self, patience: Duration) -> bool {
        if self.result.is_none() {
            self.result = match self.channel.recv_timeout(patience) {
                Ok(result) => Some(result),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => {
                    Some(Err(anyhow!("a fault in roomwalk ended this work: {}", self.status.title)))
                }
            };
        }
        self.result.is_some()
    }

    pub fn has_ended(&mut self) -> bool {
        self.wait(Duration::ZERO)
    }

    /// The result, once [`Self::wait`] has seen the work end.
    pub fn result(&self) -> Option<&Result<T>> {
        self.result.as_ref()
    }

    /// Waits for the result.
    pub fn finish(mut self) -> Result<T> {
        self.wait(Duration::MAX);
        self.result.take().expect("an endless wait ends with the work")
    }

    /// Empties `slot` and gives the result, if the job in it has ended.
    pub fn take_result(slot: &mut Option<Self>) -> Option<Result<T>> {
        slot.take_if(Self::has_ended).map(Self::finish)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.status.progress.cancel();
    }
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { key: None, value: None, job: None, is_stale: false }
    }
}

impl<K: PartialEq, T> Derived<K, T> {
    /// Call this in each frame. A job for an older key is cancelled, and has ended before the next one starts. A
    /// failure is returned once, and is not tried again until the key changes.
    pub fn update(&mut self, key: K, start: impl FnOnce() -> Job<T>) -> Result<()> {
        if self.key.as_ref() != Some(&key) {
            self.job.iter().for_each(|job| job.status.progress.cancel());
            (self.key, self.is_stale) = (Some(key), true);
        }
        match Job::take_result(&mut self.job) {
            Some(Ok(value)) => self.value = Some(value),
            Some(Err(error)) if !self.is_stale => {
                self.value = None;
                return Err(error);
            }
            Some(Err(_)) | None => {}
        }
        if self.job.is_none() && std::mem::take(&mut self.is_stale) {
            self.job = Some(start());
        }
        Ok(())
    }

    /// The newest value, which is for an older key while a job is running.
    pub fn value(&self) -> Option<&T> {
        self.value.as_ref()
    }

    pub fn status(&self) -> Option<&JobStatus> {
        self.job.as_ref().map(Job::status)
    }
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    fn until_cancelled(progress: &Progress) -> Result<u32> {
        loop {
            progress.advance_to(0.5)?;
            std::thread::yield_now();
        }
    }

    #[test]
    fn cancelling_and_panicking_are_errors() {
        let job = Job::start("Spinning", until_cancelled);
        job.status().progress.cancel();
        assert!(job.finish().unwrap_err().is::<Cancelled>());
        let job = Job::<()>::start("Counting", |_| std::panic::resume_unwind(Box::new(())));
        assert!(job.finish().unwrap_err().to_string().contains("Counting"));
    }

    #[test]
    fn a_derived_value_follows_its_key_and_a_failure_is_told_once_and_not_tried_again() {
        let (mut doubled, mut starts, mut failures) = (Derived::default(), Vec::new(), Vec::new());
        for (key, waits) in [(0, false), (1, true), (13, true), (13, true), (2, true)] {
            loop {
                let start = || {
                    starts.push(key);
                    Job::start("Doubling", move |progress| match key {
                        0 => until_cancelled(progress),
                        13 => bail!("unlucky"),
                        _ => Ok(2 * key),
                    })
                };
                failures.extend(doubled.update(key, start).err().map(|error| error.to_string()));
                if !waits || doubled.status().is_none() {
                    break;
                }
            }
        }
        assert_eq!(
            (starts, failures, doubled.value()),
            (vec![0, 1, 13, 2], vec!["unlucky".into()], Some(&4))
        );
    }
}
