//! `btsolve MODEL [DATA]`: solves each puzzle and prints the results.

use btsolve::{Data, Error, Program, Solution, Solver, Status, Stop, Summary, Task};

use super::arguments::{Arguments, Format};
use super::console::SharedConsole;
use super::tally::{Exit, Tally};
use super::{append, report};

pub fn run(arguments: Arguments, console: SharedConsole, stop: Stop) -> Exit {
    Run { arguments, stop, console, tally: Tally::default(), cut_short: false }.finish()
}

struct Run {
    arguments: Arguments,
    stop: Stop,
    console: SharedConsole,
    tally: Tally,
    /// Whether a stop came while data was being read.
    cut_short: bool,
}

impl Run {
    fn finish(mut self) -> Exit {
        let solved = self.solve_all();
        let mut console = self.console.borrow_mut();
        let mut exit = self.tally.exit();
        if self.tally.puzzles() > 1 && solved.is_ok() {
            let mut summary = self.tally.to_string();
            if self.arguments.stats {
                summary += &format!(" in {:.1?}", console.started.elapsed());
            }
            console.settle();
            match self.arguments.format {
                Format::Text => append(&mut console.buffer, format_args!("\n{summary}\n")),
                _ if console.failure.is_none() => console.remark(&summary),
                _ => {}
            }
        }
        if let Some(exit) = console.close() {
            return exit;
        }
        if self.cut_short {
            console.remark("stopped while reading the data");
            exit = Exit::Stopped;
        }
        if let Err(error) = solved {
            console.remark(&report(error));
            exit = Exit::BadInput;
        }
        exit
    }

    fn solve_all(&mut self) -> Result<(), Error> {
        let program = Program::load(&self.arguments.model)?;
        let mut data = super::tree::data_after_drawing(&program, &self.arguments, &self.console, &self.stop)?;
        let mut solver = Solver::new(&program, self.arguments.options(self.stop.clone()));
        let console = self.console.clone();
        solver.on_progress(move |progress| console.borrow_mut().searching(progress));
        let console = self.console.clone();
        solver.on_warning(move |warning| console.borrow_mut().remark(&report(warning)));
        let task = self.arguments.task();
        for puzzle in 1.. {
            let mut search = match solver.next_puzzle(&mut data, task) {
                Ok(Some(search)) => search,
                Ok(None) => break,
                Err(_) if self.stop.requested() => {
                    self.cut_short = true;
                    break;
                }
                Err(error) => return Err(error),
            };
            let mut printed = 0;
            while let Some(solution) = search.next_solution()? {
                self.print_solution(&solution, &data, puzzle, printed)?;
                printed += 1;
            }
            let summary = search.summary();
            self.print_summary(&summary, puzzle, printed);
            self.tally.add(summary.status);
            if summary.status == Status::Unknown || self.console.borrow().failure.is_some() {
                break;
            }
        }
        // The process is about to end, and freeing a large model piece by piece would only delay it.
        std::mem::forget(solver);
        Ok(())
    }

    fn print_solution(
        &self,
        solution: &Solution,
        data: &Data,
        puzzle: u64,
        printed: u64,
    ) -> Result<(), Error> {
        let mut console = self.console.borrow_mut();
        let out = &mut console.buffer;
        match self.arguments.format {
            Format::Json => solution.write_json(puzzle, out)?,
            Format::Data => solution.write_data(data, out)?,
            Format::Text | Format::Svg => {
                let gap = if puzzle > 1 || printed > 0 { "\n" } else { "" };
                append(out, format_args!("{gap}{solution}"));
            }
        }
        console.solution_done();
        Ok(())
    }

    fn print_summary(&self, summary: &Summary, puzzle: u64, printed: u64) {
        let mut console = self.console.borrow_mut();
        let out = &mut console.buffer;
        match self.arguments.format {
            Format::Json => summary.write_json(puzzle, self.arguments.stats, out),
            Format::Data => {
                match summary.status {
                    Status::Unknown | Status::Multiple => {
                        append(out, format_args!("# puzzle {puzzle}: {summary}\n"))
                    }
                    _ if self.arguments.task() == Task::Count => {
                        append(out, format_args!("{}\n", summary.count))
                    }
                    Status::Unsolvable => append(out, format_args!("# puzzle {puzzle}: {summary}\n")),
                    _ => {}
                }
                if self.arguments.stats {
                    append(out, format_args!("# {}\n", summary.stats));
                }
            }
            Format::Text | Format::Svg => {
                if printed > 1 || (printed == 0 && puzzle > 1 && self.arguments.task() != Task::Count) {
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
        console.puzzle_done();
    }
}
