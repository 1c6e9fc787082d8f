//! The command line, over the library's public API only.

mod arguments;
mod compare;
mod console;
mod explain;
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

use arguments::{Command, CommandLine, Format};
use console::{Console, SharedConsole};
use tally::Exit;

pub fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    heap::prefer_huge_pages();
    let CommandLine { command, solve } = CommandLine::parse();
    match command {
        Some(Command::Generate(generate)) => {
            under_limit(generate.time_limit, |console, stop| generate::run(&generate, &console, &stop))
        }
        Some(Command::Play(play)) => {
            under_limit(play.time_limit, |console, stop| play::run(&play, &console, &stop))
        }
        // Its time limit is for each level.
        Some(Command::Compare(compare)) => {
            under_limit(None, |console, stop| compare::run(&compare, &console, &stop))
        }
        Some(Command::Why(why)) => {
            under_limit(why.time_limit, |console, stop| explain::why(&why, &console, &stop))
        }
        Some(Command::Hint(hint)) => {
            under_limit(hint.puzzles.time_limit, |console, stop| explain::hint(&hint, &console, &stop))
        }
        Some(Command::Models(models)) => printed(|out| models::run(&models, out)),
        Some(Command::Completions(completions)) => printed(|out| manual::completions(&completions, out)),
        Some(Command::Man(man)) => printed(|out| manual::man(&man, out)),
        None => {
            let arguments = solve.expect("without a subcommand, clap requires the model");
            under_limit(arguments.time_limit, |console, stop| match arguments.format {
                Format::Svg if arguments.shard.is_some() => {
                    console.borrow_mut().remark("`--shard` is for scripts: use it with text, json or data");
                    Exit::BadInput
                }
                Format::Svg => pictures::run(&arguments, &console, &stop),
                _ => solve::run(arguments, console, stop),
            })
        }
    }
}

/// Runs a subcommand that only prints something, or else a message.
fn printed(write: impl FnOnce(&mut Vec<u8>) -> Result<(), String>) -> ExitCode {
    let mut console = Console::new(Stop::default());
    let exit = match write(&mut console.buffer) {
        Ok(()) => console.close().unwrap_or(Exit::Solved),
        Err(message) => {
            console.remark(&message);
            Exit::BadInput
        }
    };
    exit.code().into()
}

fn under_limit(time_limit: Option<Duration>, run: impl FnOnce(SharedConsole, Stop) -> Exit) -> ExitCode {
    let exit = match memory::exit_when_exhausted().and_then(|()| stop_switch(time_limit)) {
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
