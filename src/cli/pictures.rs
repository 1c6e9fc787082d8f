//! `--format svg`: every answer of a run, on one sheet.

use btsolve::{Data, Error, Picture, Search, Sheet, Solver, Status};

use super::append;
use super::console::Console;
use super::exit::Halt;
use super::results::{Outlet, Results};

/// The sheet is printed however the run ends, unless that leaves it empty.
pub fn draw_all(solver: &mut Solver, data: &mut Data, results: &Results<Console>) -> Result<(), Halt> {
    let mut drawing = Drawing { results, sheet: Sheet::default(), held: None };
    let mut solved = Ok(true);
    while let Ok(true) = solved {
        solved = results.solve_with(solver, data, |search, _| drawing.draw(search));
    }
    let mut console = results.outlet.borrow_mut();
    let released = drawing.release(console.tally.puzzles() > 1).map_err(Halt::Failed);
    if !drawing.sheet.is_empty() || solved.is_ok() {
        append(&mut console.buffer, format_args!("{}", drawing.sheet));
    }
    released.and(solved.map(drop))
}

struct Drawing<'r> {
    results: &'r Results<'r, Console>,
    sheet: Sheet,
    /// The last picture. Its caption waits until it is known whether others follow.
    held: Option<Held>,
}

struct Held {
    picture: Picture,
    puzzle: u64,
    note: Option<String>,
}

impl Drawing<'_> {
    fn draw(&mut self, mut search: Search) -> Result<Status, Error> {
        let (puzzle, mut drawn) = (self.results.outlet.borrow().tally.puzzles() + 1, 0);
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
        let mut console = self.results.outlet.borrow_mut();
        if drawn > 1 {
            console.remark(&format!("puzzle {puzzle}: {summary}"));
        }
        if self.results.arguments.stats {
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
