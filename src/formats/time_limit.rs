//! Runs jobs on every core, and gives up on one that panics or takes too long, so that it cannot take the rest with it.
//!
//! A thread cannot be killed. One whose job is overdue stops at that job's next [`stop_if_overdue`], if it ever gets
//! there, and meanwhile another takes its place.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::guard;

/// Solid modelling recurses deeply. This is address space, and only what is used becomes memory.
const STACK_BYTES: usize = 64 << 20;
const MAX_THREADS: usize = 16;
/// How often the jobs' times are looked at while none ends.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    static WORKER: RefCell<Option<Arc<Worker>>> = const { RefCell::new(None) };
}

/// Why a job has no result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Panicked,
    Overdue,
}

/// The jobs, which are numbered from zero.
struct Queue<F> {
    work: F,
    count: usize,
    next: AtomicUsize,
}

/// What one thread is doing.
#[derive(Default)]
struct Worker {
    /// The job, and when it began. Whoever takes this out reports on the job.
    current: Mutex<Option<(usize, Instant)>>,
    is_dismissed: AtomicBool,
}

/// Dismisses them all when it is dropped.
struct Workers(Vec<Arc<Worker>>);

type Report<T> = (usize, Result<T, Failure>);

/// Calls `work` with each number below `count`, and hands the results to `take` in that order, on this thread.
/// `poll` is called many times a second. Either can end it all by failing.
pub fn run_all<T: Send + 'static>(
    count: usize,
    limit: Duration,
    work: impl Fn(usize) -> T + Send + Sync + 'static,
    poll: impl Fn() -> Result<()>,
    mut take: impl FnMut(usize, Result<T, Failure>) -> Result<()>,
) -> Result<()> {
    let queue = Arc::new(Queue { work, count, next: AtomicUsize::new(0) });
    let (sender, reports) = mpsc::channel();
    let mut workers = Workers(Vec::new());
    for _ in 0..rayon::current_num_threads().min(MAX_THREADS).min(count) {
        workers.0.push(Worker::start(&queue, &sender)?);
    }
    let (mut early, mut taken) = (BTreeMap::new(), 0);
    while taken < count {
        poll()?;
        early.extend(reports.recv_timeout(WATCH_INTERVAL).into_iter().chain(reports.try_iter()));
        for worker in &mut workers.0 {
            if let Some(job) = worker.take_job(|began| began.elapsed() > limit) {
                early.insert(job, Err(Failure::Overdue));
                worker.is_dismissed.store(true, Relaxed);
                *worker = Worker::start(&queue, &sender)?;
            }
        }
        while let Some(result) = early.remove(&taken) {
            take(taken, result)?;
            taken += 1;
        }
    }
    Ok(())
}

/// Unwinds out of this thread's job if nobody waits for it any longer.
pub fn stop_if_overdue() {
    if WORKER.with_borrow(|worker| worker.as_ref().is_some_and(|worker| worker.is_dismissed.load(Relaxed)))
        && !std::thread::panicking()
    {
        std::panic::resume_unwind(Box::new(Failure::Overdue));
    }
}

impl Worker {
    fn start<T: Send + 'static, F: Fn(usize) -> T + Send + Sync + 'static>(
        queue: &Arc<Queue<F>>,
        sender: &Sender<Report<T>>,
    ) -> Result<Arc<Self>> {
        // A pool of one, so that a job's own parallel loops stay on its thread and out of everyone else's pool.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build();
        let worker = Arc::<Self>::default();
        let (own, queue, sender) = (worker.clone(), queue.clone(), sender.clone());
        pool.context("cannot start a thread")?.spawn(move || {
            WORKER.set(Some(own.clone()));
            own.work_through(&queue, &sender);
        });
        Ok(worker)
    }

    fn work_through<T>(&self, queue: &Queue<impl Fn(usize) -> T>, sender: &Sender<Report<T>>) {
        while !self.is_dismissed.load(Relaxed) {
            let job = queue.next.fetch_add(1, Relaxed);
            let Some(mut current) = self.current.lock().ok().filter(|_| job < queue.count) else { return };
            *current = Some((job, Instant::now()));
            drop(current);
            let result = guard::catch_panic(|| (queue.work)(job)).ok_or(Failure::Panicked);
            if self.take_job(|_| true).is_none() || sender.send((job, result)).is_err() {
                return;
            }
        }
    }

    /// `is_wanted` is told when the job began.
    fn take_job(&self, is_wanted: impl Fn(Instant) -> bool) -> Option<usize> {
        self.current.lock().ok()?.take_if(|(_, began)| is_wanted(*began)).map(|(job, _)| job)
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.0.iter().for_each(|worker| worker.is_dismissed.store(true, Relaxed));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Spins until it is given up on, and says when it has stopped.
    fn endless(stopped: &Sender<()>) -> usize {
        struct OnUnwind<'a>(&'a Sender<()>);
        impl Drop for OnUnwind<'_> {
            fn drop(&mut self) {
                self.0.send(()).unwrap();
            }
        }
        let _notice = OnUnwind(stopped);
        loop {
            stop_if_overdue();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[test]
    fn a_job_that_panics_or_never_ends_costs_only_itself() {
        let (stopped, has_stopped) = mpsc::channel();
        let (_never_sent, nothing) = mpsc::channel::<()>();
        let nothing = Mutex::new(nothing);
        let work = move |job| match job {
            0 => endless(&stopped),
            1 => nothing.lock().unwrap().recv().map_or(0, |()| 0),
            2 => panic!("a broken solid"),
            _ => job * 10,
        };
        let mut results = Vec::new();
        let take = |job, result| {
            results.push((job, result));
            Ok(())
        };
        run_all(5, Duration::from_secs(1), work, || Ok(()), take).unwrap();
        let expected = [Err(Failure::Overdue), Err(Failure::Overdue), Err(Failure::Panicked), Ok(30), Ok(40)];
        assert_eq!(results, Vec::from_iter(expected.into_iter().enumerate()));
        has_stopped.recv().unwrap();
    }

    #[test]
    fn cancelling_does_not_wait_for_a_job_and_stops_it() {
        let (stopped, has_stopped) = mpsc::channel();
        let has_begun = Arc::new(AtomicBool::new(false));
        let seen = has_begun.clone();
        let work = move |_| {
            has_begun.store(true, Relaxed);
            endless(&stopped)
        };
        let poll = || if seen.load(Relaxed) { Err(anyhow::anyhow!("cancelled")) } else { Ok(()) };
        let error = run_all(1, Duration::MAX, work, poll, |_, _| Ok(())).unwrap_err();
        assert_eq!(error.to_string(), "cancelled");
        has_stopped.recv().unwrap();
    }
}
