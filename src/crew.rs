//! What a long search draws on: more threads, and someone to tell of its progress.

use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::task::Progress;

pub const REPORT_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Crew<'p> {
    pub threads: Threads,
    pub reporter: Reporter<'p>,
}

#[derive(Default)]
pub struct Threads {
    count: usize,
    /// How long a search runs alone.
    delay: Duration,
    pool: Option<ThreadPool>,
}

impl Threads {
    pub fn set(&mut self, count: usize, delay: Duration) {
        self.pool.take_if(|pool| count > 1 && pool.current_num_threads() != count);
        (self.count, self.delay) = (count, delay);
    }

    /// The threads, if a search that began at `started` has lasted for so many delays.
    pub fn pool_after(&mut self, started: Instant, delays: u32) -> Option<&ThreadPool> {
        (self.count > 1 && started.elapsed() >= self.delay.saturating_mul(delays)).then_some(())?;
        if self.pool.is_none() {
            self.pool = ThreadPoolBuilder::new().num_threads(self.count).build().ok();
            // Where the system has no threads to give, the search goes on alone.
            self.count = if self.pool.is_some() { self.count } else { 1 };
        }
        self.pool.as_ref()
    }
}

#[derive(Default)]
pub struct Reporter<'p> {
    pub listener: Option<Box<dyn FnMut(Progress) + 'p>>,
    pub last: Option<Instant>,
}

impl Reporter<'_> {
    /// Does nothing if the last report, or the start of the puzzle, is recent.
    pub fn report(&mut self, progress: Progress) {
        if let Some(listener) = &mut self.listener
            && self.last.is_none_or(|last| last.elapsed() >= REPORT_INTERVAL)
        {
            listener(progress);
            self.last = Some(Instant::now());
        }
    }
}
