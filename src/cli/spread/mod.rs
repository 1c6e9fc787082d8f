//! Spreads the puzzles of a file over threads, and prints their results in order.
//!
//! This thread reads and prints. Puzzles go out in batches, each with a short queue of its own for
//! what comes back, so that memory stays bounded however much the puzzles print.

mod worker;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use btsolve::{Error, Program, PuzzleData, Stop};
use crossbeam_channel::{Receiver, Sender, bounded, select};

use super::arguments::Arguments;
use super::console::SharedConsole;
use super::exit::Halt;
use super::results::Outlet;
use worker::{Batch, News};

/// A batch should take about this long: far longer than handing it over, and too short to wait for.
const BATCH_TIME: Duration = Duration::from_millis(2);
/// Puzzles may turn hard within a batch, and then have just one thread.
const LARGEST_BATCH: usize = 128;
/// How far the other threads may run ahead of a slow puzzle.
const BATCHES_PER_THREAD: usize = 64;
const STACK_BYTES: usize = 8 << 20;

pub fn solve(
    puzzles: impl Iterator<Item = (u64, Result<PuzzleData, Error>)>,
    program: &Program,
    arguments: &Arguments,
    stop: &Stop,
    console: &SharedConsole,
) -> Result<(), Halt> {
    let mut puzzles = puzzles.peekable();
    if puzzles.peek().is_none() {
        return Ok(());
    }
    let threads = arguments.threads();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    let pool =
        pool.map_err(|error| Halt::Refused(format!("cannot start threads: {error}; try `--threads 1`")))?;
    let (batches, inbox) = bounded(2 * threads);
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(move |_, _| worker::work(&inbox, program, arguments, stop));
        let dealer = Rc::new(RefCell::new(Dealer {
            waiting: Vec::new(),
            batch_size: 1,
            batches,
            replies: VecDeque::new(),
            threads,
            halt: None,
            console: console.clone(),
            stop: stop.clone(),
        }));
        let idle = dealer.clone();
        console.borrow_mut().while_waiting = Some(Rc::new(move || idle.borrow_mut().catch_up()));
        let mut read = Ok(());
        for (number, puzzle) in puzzles {
            read = puzzle
                .map(|puzzle| dealer.borrow_mut().add(number, puzzle))
                .map_err(|error| Halt::while_reading(error, stop));
            if read.is_err() || dealer.borrow().halt.is_some() {
                break;
            }
        }
        console.borrow_mut().while_waiting = None;
        // The puzzles that were dealt come before one that could not be read.
        dealer.borrow_mut().finish().map_or(read, Err)
    })
}

struct Dealer {
    /// The next batch.
    waiting: Vec<(u64, PuzzleData)>,
    batch_size: usize,
    batches: Sender<Batch>,
    /// For each batch that is not yet printed, in order.
    replies: VecDeque<Receiver<News>>,
    threads: usize,
    halt: Option<Halt>,
    console: SharedConsole,
    stop: Stop,
}

impl Dealer {
    fn add(&mut self, number: u64, puzzle: PuzzleData) {
        // Holding a puzzle back until the next comes shows which one is the last.
        if self.waiting.len() >= self.batch_size {
            self.deal(1);
        }
        self.waiting.push((number, puzzle));
    }

    /// Sends off the waiting puzzles, and prints whatever comes back until a thread has room for them.
    fn deal(&mut self, threads: usize) {
        while self.replies.len() >= BATCHES_PER_THREAD * self.threads {
            self.wait();
        }
        let (reply, replies) = bounded(4);
        let batch = Batch { puzzles: std::mem::take(&mut self.waiting), threads, reply };
        self.replies.extend(self.halt.is_none().then_some(replies));
        while self.halt.is_none() {
            select! {
                send(self.batches, batch) -> _ => return,
                recv(self.replies[0]) -> news => self.print(news.ok()),
            }
        }
    }

    fn wait(&mut self) {
        self.print(self.replies[0].recv().ok());
    }

    /// While no data comes. Returns whether results are still to come.
    fn catch_up(&mut self) -> bool {
        self.deal_rest();
        while let Some(first) = self.replies.front() {
            match first.try_recv() {
                Err(error) if error.is_empty() => return true,
                news => self.print(news.ok()),
            }
        }
        false
    }

    /// The last puzzles may use the threads that have nothing else to do.
    fn deal_rest(&mut self) {
        if !self.waiting.is_empty() {
            self.deal((self.threads / (self.replies.len() + 1)).max(1));
        }
    }

    fn finish(&mut self) -> Option<Halt> {
        self.deal_rest();
        while !self.replies.is_empty() {
            self.wait();
        }
        self.halt.take()
    }

    /// `None` says that the first batch is done.
    fn print(&mut self, news: Option<News>) {
        let mut console = self.console.borrow_mut();
        match news {
            None => drop(self.replies.pop_front()),
            Some(News::Output(bytes, statuses, took)) => {
                console.buffer.extend_from_slice(&bytes);
                console.solution_done();
                statuses.iter().for_each(|&status| console.verdict(status));
                let fitting = BATCH_TIME.as_nanos() * statuses.len() as u128 / took.as_nanos().max(1);
                self.batch_size = (fitting as usize).clamp(1, LARGEST_BATCH.min(2 * self.batch_size));
            }
            Some(News::Progress(progress)) => console.searching(progress),
            Some(News::Warning(warning)) => console.warn(warning),
            Some(News::Halt(halt)) => {
                self.halt = Some(halt);
                self.replies.clear();
                self.stop.request();
            }
        }
    }
}
