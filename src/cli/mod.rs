//! The command line, over the library's public API only.

mod arguments;
mod compare;
mod console;
mod exit;
mod explain;
mod flags;
mod generate;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap;
mod input;
mod manual;
mod memory;
mod models;
mod pictures;
mod play;
mod replay;
mod results;
mod solve;
mod spread;
mod tally;
mod tree;

use std::cell::RefCell;
use std::io::{self, Write};
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use btsolve::{Error, Stop};
use clap::Parser;
use signal_hook::consts::SIGINT;

use arguments::{Command, CommandLine};
use console::{Console, SharedConsole};
use exit::{Exit, Halt};

pub fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::prefer_huge_pages();
    let CommandLine { command, solve } = CommandLine::parse();
    let exit = match command {
        Some(Command::Generate(generate)) => run(&generate, generate.time_limit, generate::run),
        Some(Command::Play(play)) => run(&play, play.time_limit, play::run),
        // Its time limit is for each level.
        Some(Command::Compare(compare)) => run(&compare, None, compare::run),
        Some(Command::Why(why)) => run(&why, why.time_limit, explain::why),
        Some(Command::Hint(hint)) => run(&hint, hint.why.time_limit, explain::hint),
        Some(Command::Models(models)) => print(&models, models::run),
        Some(Command::Completions(completions)) => print(&completions, manual::completions),
        Some(Command::Man(man)) => print(&man, manual::man),
        None => {
            let solve = solve.expect("without a subcommand, clap requires the model");
            run(&solve, solve.time_limit, solve::run)
        }
    };
    exit.code().into()
}

/// Runs a subcommand that only prints something.
fn print<A>(arguments: &A, write: fn(&A, &mut Vec<u8>) -> Result<(), Halt>) -> Exit {
    let mut console = Console::new(Stop::default());
    let written = write(arguments, &mut console.buffer);
    console.close(written.map(|()| Exit::Solved))
}

/// Runs a command that may take long, with a switch that stops it.
fn run<A>(
    arguments: &A,
    time_limit: Option<Duration>,
    command: fn(&A, &SharedConsole, &Stop) -> Result<Exit, Halt>,
) -> Exit {
    match memory::exit_when_exhausted().and_then(|()| stop_switch(time_limit)) {
        Ok(stop) => {
            let console = Rc::new(RefCell::new(Console::new(stop.clone())));
            let outcome = command(arguments, &console, &stop);
            console.borrow_mut().close(outcome)
        }
        Err(error) => {
            eprintln!("cannot watch for Ctrl-C and the time limit: {error}");
            Exit::BadInput
        }
    }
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
