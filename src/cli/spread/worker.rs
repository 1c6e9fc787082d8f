//! One thread's side: solves batches of puzzles, and sends back what is to be printed.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use btsolve::{Data, Program, Progress, PuzzleData, Status, Stop};
use crossbeam_channel::{Receiver, Sender};

use crate::cli::arguments::Arguments;
use crate::cli::console::{BUFFER_BYTES, FLUSH_INTERVAL};
use crate::cli::exit::Halt;
use crate::cli::results::{self, Outlet, Results};
use crate::cli::solve::THREAD_DELAY;

pub struct Batch {
    /// Each with its number.
    pub puzzles: Vec<(u64, PuzzleData)>,
    /// How many threads each of them may use.
    pub threads: usize,
    pub reply: Sender<News>,
}

pub enum News {
    /// Bytes to print, the puzzles that they complete, and how long those took.
    Output(Vec<u8>, Vec<Status>, Duration),
    Progress(Progress),
    Warning(String),
    Halt(Halt),
}

pub fn work(batches: &Receiver<Batch>, program: &Program, arguments: &Arguments, stop: &Stop) {
    let outlet = Rc::new(RefCell::new(Post {
        reply: None,
        bytes: Vec::new(),
        statuses: Vec::new(),
        sent: Instant::now(),
    }));
    let mut solver = std::mem::ManuallyDrop::new(results::solver(program, arguments, stop, &outlet));
    let (results, mut data) = (Results { arguments, stop, outlet: &outlet }, Data::from_iter([]));
    for Batch { puzzles, threads, reply } in batches {
        let (numbers, puzzles): (Vec<u64>, Vec<PuzzleData>) = puzzles.into_iter().unzip();
        data = data.chain(puzzles.into_iter().collect());
        solver.use_threads(threads, THREAD_DELAY);
        outlet.borrow_mut().open(reply);
        let solved = numbers
            .into_iter()
            .try_for_each(|number| results.solve(&mut solver, &mut data, number).map(drop));
        let mut outlet = outlet.borrow_mut();
        outlet.send_output();
        if let Err(halt) = solved {
            return outlet.close(Some(halt));
        }
        outlet.close(None);
    }
}

struct Post {
    reply: Option<Sender<News>>,
    bytes: Vec<u8>,
    statuses: Vec<Status>,
    sent: Instant,
}

impl Post {
    fn open(&mut self, reply: Sender<News>) {
        (self.reply, self.sent) = (Some(reply), Instant::now());
    }

    fn close(&mut self, halt: Option<Halt>) {
        halt.into_iter().for_each(|halt| self.send(News::Halt(halt)));
        self.reply = None;
    }

    fn send(&self, news: News) {
        // Sending fails only when the run is over.
        let _ = self.reply.as_ref().map(|reply| reply.send(news));
    }

    fn send_output(&mut self) {
        if !self.bytes.is_empty() || !self.statuses.is_empty() {
            let (bytes, statuses) = (std::mem::take(&mut self.bytes), std::mem::take(&mut self.statuses));
            self.send(News::Output(bytes, statuses, self.sent.elapsed()));
            self.sent = Instant::now();
        }
    }

    /// Whether sending could not hold up the search, which goes on while earlier puzzles are printed.
    fn is_heard(&self) -> bool {
        self.reply.as_ref().is_some_and(Sender::is_empty)
    }
}

impl Outlet for Post {
    fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }

    fn solution_done(&mut self) {
        if self.bytes.len() >= BUFFER_BYTES {
            self.send_output();
        }
    }

    fn verdict(&mut self, status: Status) {
        self.statuses.push(status);
        if self.sent.elapsed() >= FLUSH_INTERVAL && self.is_heard() {
            self.send_output();
        }
    }

    fn searching(&mut self, progress: Progress) {
        if self.is_heard() {
            self.send_output();
            self.send(News::Progress(progress));
        }
    }

    fn warn(&mut self, warning: String) {
        self.send_output();
        self.send(News::Warning(warning));
    }
}
