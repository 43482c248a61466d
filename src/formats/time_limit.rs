//! Runs jobs on every core, and gives up on one that panics or takes too long, so that it cannot take the rest with it.
//!
//! A thread cannot be killed. One whose job is overdue stops at that job's next [`stop_if_overdue`], if it ever gets
//! there, and meanwhile another takes its place. Time is the processor's, so a busy computer gives the same results.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;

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

/// What the jobs are allowed.
#[derive(Clone, Copy)]
pub struct Limit {
    /// The processor time for one try at a job.
    pub time: Duration,
    pub tries: usize,
    /// How many tries of all the jobs may take too long.
    pub overruns: usize,
}

/// One try at a job.
#[derive(Clone, Copy)]
struct Try {
    job: usize,
    /// How many earlier tries took too long.
    overruns: usize,
    spent: Duration,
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
    /// Whoever takes this out reports on the job.
    current: Mutex<Option<Try>>,
    is_dismissed: AtomicBool,
}

/// Dismisses them all when it is dropped.
struct Workers(Vec<Arc<Worker>>);

type Report<T> = (usize, Result<T, Failure>);

/// Calls `work` with each number below `count`, and hands the results to `take` in that order, on this thread.
/// A job that takes too long is begun again, and `work` is then told how often that has happened to it.
/// `poll` is called many times a second. Either can end it all by failing.
pub fn run_all<T: Send + 'static>(
    count: usize,
    limit: Limit,
    work: impl Fn(usize, usize) -> T + Send + Sync + 'static,
    poll: impl Fn() -> Result<()>,
    mut take: impl FnMut(usize, Result<T, Failure>) -> Result<()>,
) -> Result<()> {
    let queue = Arc::new(Queue { work, count, next: AtomicUsize::new(0) });
    let (sender, reports) = mpsc::channel();
    let mut workers = Workers(Vec::new());
    for _ in 0..rayon::current_num_threads().min(MAX_THREADS).min(count) {
        workers.0.push(Worker::start(&queue, &sender, None)?);
    }
    let (mut early, mut taken) = (BTreeMap::new(), 0);
    let (mut clock, mut dismissed) = (ProcessTime::try_now()?, Vec::new());
    while taken < count {
        poll()?;
        early.extend(reports.recv_timeout(WATCH_INTERVAL).into_iter().chain(reports.try_iter()));
        // No portable clock gives another thread's time, so the running threads share the process's.
        let running =
            workers.0.iter().chain(&dismissed).filter(|worker| Arc::strong_count(worker) > 1).count();
        let before = std::mem::replace(&mut clock, ProcessTime::try_now()?);
        let share = clock.duration_since(before) / running.max(1) as u32;
        for worker in &mut workers.0 {
            let Some(overdue) = worker.take_try(|own| {
                own.spent += share;
                own.spent > limit.time
            }) else {
                continue;
            };
            ensure!(
                dismissed.len() < limit.overruns,
                "more than {} of its elements are too slow to build",
                limit.overruns
            );
            let again = Try { overruns: overdue.overruns + 1, spent: Duration::ZERO, ..overdue };
            let again = Some(again).filter(|again| again.overruns < limit.tries);
            early.extend(again.is_none().then_some((overdue.job, Err(Failure::Overdue))));
            worker.is_dismissed.store(true, Relaxed);
            dismissed.push(std::mem::replace(worker, Worker::start(&queue, &sender, again)?));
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
    fn start<T: Send + 'static, F: Fn(usize, usize) -> T + Send + Sync + 'static>(
        queue: &Arc<Queue<F>>,
        sender: &Sender<Report<T>>,
        first: Option<Try>,
    ) -> Result<Arc<Self>> {
        // A pool of one, so that a job's own parallel loops stay on its thread and out of everyone else's pool.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build();
        let worker = Arc::<Self>::default();
        let (own, queue, sender) = (worker.clone(), queue.clone(), sender.clone());
        pool.context("cannot start a thread")?.spawn(move || {
            WORKER.set(Some(own.clone()));
            own.work_through(&queue, &sender, first);
            WORKER.set(None);
        });
        Ok(worker)
    }

    fn work_through<T>(
        &self,
        queue: &Queue<impl Fn(usize, usize) -> T>,
        sender: &Sender<Report<T>>,
        mut first: Option<Try>,
    ) {
        while !self.is_dismissed.load(Relaxed) {
            let next = || Try { job: queue.next.fetch_add(1, Relaxed), overruns: 0, spent: Duration::ZERO };
            let own @ Try { job, overruns, .. } = first.take().unwrap_or_else(next);
            let Some(mut current) = self.current.lock().ok().filter(|_| job < queue.count) else { return };
            *current = Some(own);
            drop(current);
            let result = guard::catch_panic(|| (queue.work)(job, overruns)).ok_or(Failure::Panicked);
            if self.take_try(|_| true).is_none() || sender.send((job, result)).is_err() {
                return;
            }
        }
    }

    fn take_try(&self, is_wanted: impl FnOnce(&mut Try) -> bool) -> Option<Try> {
        self.current.lock().ok()?.take_if(is_wanted)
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
            std::hint::spin_loop();
        }
    }

    #[test]
    fn a_job_that_panics_or_never_ends_costs_only_itself_and_is_tried_again() {
        let (stopped, has_stopped) = mpsc::channel();
        let work = move |job, overruns| match (job, overruns) {
            (0, _) | (1, 0) => endless(&stopped),
            (2, _) => panic!("a broken solid"),
            _ => job * 10 + overruns,
        };
        let mut results = Vec::new();
        let take = |job, result| {
            results.push((job, result));
            Ok(())
        };
        run_all(5, Limit { time: Duration::from_secs(1), tries: 2, overruns: 3 }, work, || Ok(()), take)
            .unwrap();
        let expected = [Err(Failure::Overdue), Ok(11), Err(Failure::Panicked), Ok(30), Ok(40)];
        assert_eq!(results, Vec::from_iter(expected.into_iter().enumerate()));
        assert_eq!(has_stopped.iter().take(3).count(), 3);
    }

    #[test]
    fn cancelling_does_not_wait_for_a_job_and_stops_it() {
        let (stopped, has_stopped) = mpsc::channel();
        let has_begun = Arc::new(AtomicBool::new(false));
        let seen = has_begun.clone();
        let work = move |_, _| {
            has_begun.store(true, Relaxed);
            endless(&stopped)
        };
        let poll = || if seen.load(Relaxed) { Err(anyhow::anyhow!("cancelled")) } else { Ok(()) };
        let error =
            run_all(1, Limit { time: Duration::MAX, tries: 1, overruns: 0 }, work, poll, |_, _| Ok(()))
                .unwrap_err();
        assert_eq!(error.to_string(), "cancelled");
        has_stopped.recv().unwrap();
    }
}
