//! The command line, over the library's public API only.

mod arguments;
mod console;
mod input;
mod play;
mod tally;

use std::cell::RefCell;
use std::io::{self, Write};
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use btsolve::{Data, Error, Program, Solution, Solver, Status, Stop, Summary, Task};
use clap::Parser;
use signal_hook::consts::SIGINT;

use arguments::{Arguments, Format, PlayArguments};
use console::{Console, SharedConsole};
use tally::{Exit, Tally};

pub fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|word| word == "play") {
        let arguments = PlayArguments::parse_from(std::env::args_os().skip(1));
        return under_limit(arguments.time_limit, |console, stop| play::run(&arguments, &console, &stop));
    }
    let arguments = Arguments::parse();
    under_limit(arguments.time_limit, |console, stop| {
        Run { arguments, stop, console, tally: Tally::default(), cut_short: false }.finish()
    })
}

fn under_limit(time_limit: Option<Duration>, run: impl FnOnce(SharedConsole, Stop) -> Exit) -> ExitCode {
    let exit = match stop_switch(time_limit) {
        Ok(stop) => run(Rc::new(RefCell::new(Console::new(stop.clone()))), stop),
        Err(error) => {
            eprintln!("cannot watch for Ctrl-C and the time limit: {error}");
            Exit::BadInput
        }
    };
    exit.code().into()
}

/// A switch that Ctrl-C and the time limit throw.
fn stop_switch(time_limit: Option<Duration>) -> io::Result<Stop> {
    let flag = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGINT, flag.clone())?;
    let stop = Stop::from(flag);
    if let Some(limit) = time_limit {
        let stop = stop.clone();
        std::thread::Builder::new().spawn(move || {
            std::thread::sleep(limit);
            stop.request();
        })?;
    }
    Ok(stop)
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

    fn data(&self, program: &Program) -> Data {
        let Arguments { data: paths, settings, .. } = &self.arguments;
        if paths.is_empty() && settings.is_empty() {
            return Data::example(program);
        }
        input::all_data(paths, settings, &self.console, &self.stop)
    }

    fn solve_all(&mut self) -> Result<(), Error> {
        let program = Program::load(&self.arguments.model)?;
        let mut data = self.data(&program);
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
            Format::Text => {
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
            Format::Text => {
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

fn append(out: &mut Vec<u8>, text: std::fmt::Arguments) {
    out.write_fmt(text).expect("writing to memory cannot fail");
}

/// An error with its place in the source, colored if the terminal and `NO_COLOR` allow.
fn report(error: Error) -> String {
    // Unwrapped lines keep `file:line:column` in one piece, and editors can follow it.
    let handler = || miette::MietteHandlerOpts::new().force_graphical(true).wrap_lines(false).build();
    let _ = miette::set_hook(Box::new(move |_| Box::new(handler())));
    format!("{:?}", miette::Report::new(error)).trim_end().into()
}
