//! `--format svg`: every answer of a run, on one sheet.

use btsolve::{Error, Picture, Program, Search, Sheet, Status, Stop};

use super::arguments::Arguments;
use super::console::SharedConsole;
use super::results::Outlet;
use super::tally::Exit;
use super::{append, report, results, tree};

pub fn run(arguments: &Arguments, console: &SharedConsole, stop: &Stop) -> Exit {
    let mut run = Run { arguments, console, sheet: Sheet::default(), held: None };
    let solved = run.solve_all(stop);
    let mut console = console.borrow_mut();
    let solved = solved.and(run.release(console.tally.puzzles() > 1));
    if !run.sheet.is_empty() || solved.is_ok() {
        append(&mut console.buffer, format_args!("{}", run.sheet));
    }
    if let Some(exit) = console.close() {
        return exit;
    }
    let (message, exit) = match solved {
        Err(_) if stop.requested() => ("stopped while reading the data".into(), Exit::Stopped),
        Err(error) => (report(error), Exit::BadInput),
        Ok(()) if console.tally.puzzles() > 1 => (console.tally.to_string(), console.tally.exit()),
        Ok(()) => return console.tally.exit(),
    };
    console.remark(&message);
    exit
}

struct Run<'r> {
    arguments: &'r Arguments,
    console: &'r SharedConsole,
    sheet: Sheet,
    /// The last picture. Its caption waits until it is known whether others follow.
    held: Option<Held>,
}

struct Held {
    picture: Picture,
    puzzle: u64,
    note: Option<String>,
}

impl Run<'_> {
    fn solve_all(&mut self, stop: &Stop) -> Result<(), Error> {
        let program = Program::load(&self.arguments.model)?;
        let mut data = tree::data_after_drawing(&program, self.arguments, self.console, stop)?;
        let mut solver = results::solver(&program, self.arguments, stop, self.console);
        solver.use_threads(self.arguments.threads(), super::solve::THREAD_DELAY);
        while let Some(mut search) = solver.next_puzzle(&mut data, self.arguments.task())? {
            if self.draw(&mut search)? == Status::Unknown {
                break;
            }
        }
        // Freeing a large model piece by piece would only delay the end of the process.
        std::mem::forget(solver);
        Ok(())
    }

    fn draw(&mut self, search: &mut Search) -> Result<Status, Error> {
        let (puzzle, mut drawn) = (self.console.borrow().tally.puzzles() + 1, 0);
        while let Some(solution) = search.next_solution()? {
            drawn += 1;
            let note = Some(format!("solution {drawn}"));
            self.hold(Held { picture: search.picture(&solution), puzzle, note })?;
        }
        let summary = search.summary();
        if drawn == 0 {
            self.hold(Held { picture: search.puzzle_picture(), puzzle, note: None })?;
        }
        if let Some(held) = self.held.as_mut().filter(|_| drawn <= 1) {
            held.note = (drawn == 0 || summary.status != Status::Solved).then(|| summary.to_string());
        }
        let mut console = self.console.borrow_mut();
        if drawn > 1 {
            console.remark(&format!("puzzle {puzzle}: {summary}"));
        }
        if self.arguments.stats {
            console.remark(&summary.stats.to_string());
        }
        console.verdict(summary.status);
        Ok(summary.status)
    }

    fn hold(&mut self, next: Held) -> Result<(), Error> {
        self.release(next.puzzle > 1)?;
        self.held = Some(next);
        Ok(())
    }

    fn release(&mut self, names_puzzle: bool) -> Result<(), Error> {
        let Some(Held { picture, puzzle, note }) = self.held.take() else { return Ok(()) };
        let parts: Vec<_> =
            names_puzzle.then(|| format!("puzzle {puzzle}")).into_iter().chain(note).collect();
        self.sheet.push(if parts.is_empty() { picture } else { picture.with_caption(&parts.join(": ")) })
    }
}
