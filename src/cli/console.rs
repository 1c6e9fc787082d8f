//! Standard output, buffered but never left waiting, and the progress line beside it.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::rc::Rc;
use std::time::{Duration, Instant};

use btsolve::{Progress, Status, Stop};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::exit::{Exit, Halt};
use super::report;
use super::results::Outlet;
use super::tally::Tally;

pub const BUFFER_BYTES: usize = 1 << 16;
/// How long a result may wait in the buffer.
pub const FLUSH_INTERVAL: Duration = Duration::from_millis(50);
/// Shorter runs show no progress line.
const PATIENCE: Duration = Duration::from_secs(1);

pub type SharedConsole = Rc<RefCell<Console>>;

pub struct Console {
    pub buffer: Vec<u8>,
    puzzles_done: u64,
    pub tally: Tally,
    /// What to do while no data comes. It says whether it has more to do soon.
    pub while_waiting: Option<Rc<dyn Fn() -> bool>>,
    /// Each thread meets the same warnings.
    warnings: HashSet<String>,
    /// Why nothing more can be written.
    failure: Option<io::Error>,
    pub started: Instant,
    flushed: Instant,
    search: Option<Progress>,
    line: Option<ProgressBar>,
    stop: Stop,
}

impl Console {
    /// A failure to write throws `stop`.
    pub fn new(stop: Stop) -> Self {
        let started = Instant::now();
        Self {
            buffer: Vec::new(),
            puzzles_done: 0,
            tally: Tally::default(),
            while_waiting: None,
            warnings: HashSet::new(),
            failure: None,
            started,
            flushed: started,
            search: None,
            line: None,
            stop,
        }
    }

    pub fn puzzle_done(&mut self) {
        self.puzzles_done += 1;
        self.search = None;
        if self.buffer.len() >= BUFFER_BYTES || self.flushed.elapsed() >= FLUSH_INTERVAL {
            self.refresh();
        }
    }

    fn refresh(&mut self) {
        self.flush();
        if self.line.is_none() && self.started.elapsed() >= PATIENCE && io::stderr().is_terminal() {
            let style = ProgressStyle::with_template("{spinner:.cyan} {elapsed} {wide_msg}");
            let line = ProgressBar::new_spinner().with_style(style.expect("the template is well formed"));
            self.line = Some(line.with_elapsed(self.started.elapsed()));
        }
        if let Some(line) = &self.line {
            line.set_message(describe(self.puzzles_done, self.search));
            line.tick();
        }
    }

    pub fn flush(&mut self) {
        self.flushed = Instant::now();
        if self.failure.is_none() && !self.buffer.is_empty() {
            let write = || io::stdout().write_all(&self.buffer).and_then(|()| io::stdout().flush());
            let written = match &self.line {
                Some(line) if io::stdout().is_terminal() => line.suspend(write),
                _ => write(),
            };
            self.failure = written.inspect_err(|_| self.stop.request()).err();
        }
        self.buffer.clear();
    }

    /// Writes all that waits and takes the progress line down, to make way for a message or for typing.
    pub fn settle(&mut self) {
        if let Some(line) = self.line.take() {
            line.finish_and_clear();
        }
        self.flush();
    }

    /// Writes what waits, says why the run ended if it did so early, and gives the exit code.
    pub fn close(&mut self, outcome: Result<Exit, Halt>) -> Exit {
        self.settle();
        let (message, exit) = match (self.failure.take(), outcome) {
            // Whoever read the results has seen enough of them.
            (Some(error), _) if error.kind() == io::ErrorKind::BrokenPipe => return Exit::Solved,
            (Some(error), _) => (format!("cannot write the results: {error}"), Exit::BadInput),
            (_, Ok(exit)) => return exit,
            (_, Err(Halt::InSearch)) => return Exit::Stopped,
            (_, Err(Halt::Stopped(words))) => (words.into(), Exit::Stopped),
            (_, Err(Halt::Failed(error))) => (report(error), Exit::BadInput),
            (_, Err(Halt::Refused(message))) => (message, Exit::BadInput),
        };
        self.remark(&message);
        exit
    }

    /// Writes a line about the results to standard error, unless they could not be written.
    pub fn sum_up(&mut self, summary: &str) {
        self.settle();
        if self.failure.is_none() {
            self.remark(summary);
        }
    }

    /// Asks for a line on standard error, so that the results stay apart.
    pub fn prompt(&mut self, label: &str) {
        self.settle();
        let _ = write!(io::stderr(), "{label}> ");
    }

    /// Writes a line to standard error, after the results so far.
    pub fn remark(&mut self, text: &str) {
        self.settle();
        // With standard error closed there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{text}");
    }
}

impl Outlet for Console {
    fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.buffer
    }

    fn solution_done(&mut self) {
        if self.buffer.len() >= BUFFER_BYTES {
            self.refresh();
        }
    }

    fn verdict(&mut self, status: Status) {
        self.tally.add(status);
        self.puzzle_done();
    }

    fn searching(&mut self, progress: Progress) {
        self.search = Some(progress);
        self.refresh();
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.insert(warning.clone()) {
            self.remark(&warning);
        }
    }
}

fn describe(puzzles_done: u64, search: Option<Progress>) -> String {
    let mut parts = Vec::new();
    if puzzles_done > 0 {
        parts.push(format!("puzzles done: {}", HumanCount(puzzles_done)));
    }
    if let Some(search) = search {
        parts.push(match (search.objective, u64::try_from(search.count)) {
            (Some(best), _) => format!("best objective: {best}"),
            (None, Ok(count)) => format!("solutions: {}", HumanCount(count)),
            (None, Err(_)) => format!("solutions: {}", search.count),
        });
        if search.share > 0.0 {
            parts.push(format!("searched: {:.1}%", (1000.0 * search.share).floor() / 10.0));
        }
    }
    parts.join(" · ")
}
