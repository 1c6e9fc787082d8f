//! Solves one puzzle, and writes what comes of it in the format asked for.

use std::cell::RefCell;
use std::rc::Rc;

use btsolve::{Data, Error, Program, Progress, Search, Solution, Solver, Status, Stop, Summary, Task};

use super::arguments::{Arguments, Format};
use super::exit::Halt;
use super::{append, report};

/// Where results go: to the console, or on their way to it from another thread.
pub trait Outlet {
    fn buffer(&mut self) -> &mut Vec<u8>;
    fn solution_done(&mut self);
    fn verdict(&mut self, status: Status);
    fn searching(&mut self, progress: Progress);
    fn warn(&mut self, warning: String);
}

/// A solver that tells the outlet of its progress and its warnings.
pub fn solver<'p>(
    program: &'p Program,
    arguments: &Arguments,
    stop: &Stop,
    outlet: &Rc<RefCell<impl Outlet + 'p>>,
) -> Solver<'p> {
    let mut solver = Solver::new(program, arguments.options(stop.clone()));
    let (for_progress, for_warnings) = (outlet.clone(), outlet.clone());
    solver.on_progress(move |progress| for_progress.borrow_mut().searching(progress));
    solver.on_warning(move |warning| for_warnings.borrow_mut().warn(report(warning)));
    solver
}

pub struct Results<'a, O> {
    pub arguments: &'a Arguments,
    pub stop: &'a Stop,
    pub outlet: &'a RefCell<O>,
}

impl<O: Outlet> Results<'_, O> {
    /// Solves the next puzzle of the data under this number. False if there is none.
    pub fn solve(&self, solver: &mut Solver, data: &mut Data, puzzle: u64) -> Result<bool, Halt> {
        self.solve_with(solver, data, |search, data| self.write(search, data, puzzle))
    }

    /// The same, for an output of the caller's own.
    pub fn solve_with(
        &self,
        solver: &mut Solver,
        data: &mut Data,
        output: impl FnOnce(Search, &Data) -> Result<Status, Error>,
    ) -> Result<bool, Halt> {
        let search = solver.next_puzzle(data, self.arguments.task());
        let Some(search) = search.map_err(|error| Halt::while_reading(error, self.stop))? else {
            return Ok(false);
        };
        match output(search, data).map_err(Halt::Failed)? {
            Status::Unknown => Err(Halt::InSearch),
            _ => Ok(true),
        }
    }

    fn write(&self, mut search: Search, data: &Data, puzzle: u64) -> Result<Status, Error> {
        let mut printed = 0;
        while let Some(solution) = search.next_solution()? {
            let mut outlet = self.outlet.borrow_mut();
            self.write_solution(&solution, data, (puzzle, printed), outlet.buffer())?;
            outlet.solution_done();
            printed += 1;
        }
        let (summary, mut outlet) = (search.summary(), self.outlet.borrow_mut());
        self.write_summary(&summary, (puzzle, printed), outlet.buffer());
        outlet.verdict(summary.status);
        Ok(summary.status)
    }

    fn write_solution(
        &self,
        solution: &Solution,
        data: &Data,
        (puzzle, printed): (u64, u64),
        out: &mut Vec<u8>,
    ) -> Result<(), Error> {
        match self.arguments.format {
            Format::Json => solution.write_json(puzzle, out)?,
            Format::Data => solution.write_data(data, out)?,
            _ => {
                let gap = if puzzle > 1 || printed > 0 { "\n" } else { "" };
                append(out, format_args!("{gap}{solution}"));
            }
        }
        Ok(())
    }

    fn write_summary(&self, summary: &Summary, (puzzle, printed): (u64, u64), out: &mut Vec<u8>) {
        let is_count = self.arguments.task() == Task::Count;
        match self.arguments.format {
            Format::Json => summary.write_json(puzzle, self.arguments.stats, out),
            Format::Data => {
                match summary.status {
                    Status::Unknown | Status::Multiple => {
                        append(out, format_args!("# puzzle {puzzle}: {summary}\n"))
                    }
                    _ if is_count => append(out, format_args!("{}\n", summary.exact_count())),
                    Status::Unsolvable => append(out, format_args!("# puzzle {puzzle}: {summary}\n")),
                    _ => {}
                }
                if self.arguments.stats {
                    append(out, format_args!("# {}\n", summary.stats));
                }
            }
            _ => {
                if printed > 1 || (printed == 0 && puzzle > 1 && !is_count) {
                    out.push(b'\n');
                }
                if puzzle > 1 {
                    append(out, format_args!("puzzle {puzzle}: "));
                }
                append(out, format_args!("{summary}\n"));
                if self.arguments.stats {
                    append(out, format_args!("{}\n", summary.stats));
                }
            }
        }
    }
}
