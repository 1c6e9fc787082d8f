//! `btsolve why` and `btsolve hint`: the reasons behind each puzzle.

use std::path::PathBuf;
use std::time::Duration;

use btsolve::explain::{Attempt, Hints, Inquiry};
use btsolve::{Error, Options, Program, Status, Stop};
use clap::Args;

use super::console::SharedConsole;
use super::exit::{Exit, Halt};
use super::flags::{Puzzles, TextOrJson, seconds};
use super::{append, input, report};

#[derive(Args)]
#[command(arg_required_else_help = true)]
pub struct WhyArguments {
    #[command(flatten)]
    puzzles: Puzzles,
    /// How to print the reasons
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    /// Stop the whole run after this long, and print what was found
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
}

#[derive(Args)]
#[command(arg_required_else_help = true)]
pub struct HintArguments {
    /// Give the whole chain of deductions
    #[arg(long)]
    all: bool,
    /// Go on from a player's partly filled answer, and point out wrong entries
    #[arg(long, value_name = "FILE")]
    progress: Option<PathBuf>,
    #[command(flatten)]
    pub why: WhyArguments,
}

pub fn why(arguments: &WhyArguments, console: &SharedConsole, stop: &Stop) -> Result<Exit, Halt> {
    let run = Run { arguments, console, stop };
    run.each_puzzle(|puzzle, inquiry| Ok(run.why(puzzle, inquiry)))
        .map_err(|error| Halt::while_reading(error, stop))
}

pub fn hint(arguments: &HintArguments, console: &SharedConsole, stop: &Stop) -> Result<Exit, Halt> {
    let run = Run { arguments: &arguments.why, console, stop };
    let read = |path: &PathBuf| {
        let name = input::stream_name(path).unwrap_or_else(|| path.display().to_string());
        Attempt::read(&name, input::Stream::new(path, console, stop))
    };
    let outcome = arguments.progress.as_ref().map(read).transpose().and_then(|attempt| {
        run.each_puzzle(|puzzle, inquiry| match inquiry.status() {
            _ if puzzle > 1 && attempt.is_some() => {
                console.borrow_mut().remark("--progress is for one puzzle, but the data has more");
                Ok(Exit::BadInput)
            }
            Status::Unsolvable => Ok(run.why(puzzle, inquiry)),
            _ => Ok(run.hints(puzzle, inquiry.hints(attempt.as_ref())?, arguments.all)),
        })
    });
    outcome.map_err(|error| Halt::while_reading(error, stop))
}

struct Run<'a> {
    arguments: &'a WhyArguments,
    console: &'a SharedConsole,
    stop: &'a Stop,
}

fn exit_for(status: Status) -> Exit {
    match status {
        Status::Unknown => Exit::Stopped,
        Status::Unsolvable => Exit::Unsolved,
        _ => Exit::Solved,
    }
}

impl Run<'_> {
    fn each_puzzle(&self, explain: impl Fn(u64, Inquiry) -> Result<Exit, Error>) -> Result<Exit, Error> {
        let Puzzles { model, data: paths, settings } = &self.arguments.puzzles;
        let program = Program::load(model)?;
        let files = input::files(paths, self.console, self.stop);
        let mut data = input::joined_or_example(&program, files, settings, self.stop);
        let options = Options { stop: self.stop.clone(), ..Options::default() };
        let (mut exit, mut puzzle) = (Exit::Solved, 0);
        while exit < Exit::Stopped
            && let Some(mut inquiry) = Inquiry::next(&program, &mut data, &options)?
        {
            puzzle += 1;
            for warning in inquiry.take_warnings().into_iter().filter(|_| puzzle == 1) {
                self.console.borrow_mut().remark(&report(warning));
            }
            exit = exit.max(explain(puzzle, inquiry)?);
        }
        Ok(exit)
    }

    /// Each piece is written at once, since the next may take long.
    fn print(&self, json: impl FnOnce(&mut Vec<u8>), text: impl FnOnce() -> String) {
        let mut console = self.console.borrow_mut();
        match self.arguments.format {
            TextOrJson::Json => json(&mut console.buffer),
            TextOrJson::Text => append(&mut console.buffer, format_args!("{}", text())),
        }
        console.flush();
    }

    fn why(&self, puzzle: u64, inquiry: Inquiry) -> Exit {
        let why = inquiry.why();
        self.print(|out| why.write_json(puzzle, out), || format!("{}{why}", heading(puzzle)));
        exit_for(why.status)
    }

    fn hints(&self, puzzle: u64, mut hints: Hints, all: bool) -> Exit {
        let paragraph = |text: String| if text.is_empty() { text } else { text + "\n" };
        let board = |hints: &mut Hints| hints.board().unwrap_or_default();
        self.print(
            |_| {},
            || {
                let start = if all { paragraph(board(&mut hints)) } else { String::new() };
                heading(puzzle) + &paragraph(hints.opening()) + &start
            },
        );
        let mut given = 0;
        for hint in hints.by_ref().take(if all { usize::MAX } else { 1 }) {
            given += 1;
            let text = || if all { format!("{given}. {hint}\n") } else { hint.to_string() };
            self.print(|out| hint.write_json(puzzle, out), text);
        }
        let text = match self.arguments.format {
            TextOrJson::Json => String::new(),
            _ if all || given == 0 => board(&mut hints) + &hints.ending() + "\n",
            _ => hints.board().map(|board| format!("\n{board}")).unwrap_or_default(),
        };
        self.print(|out| hints.write_json(puzzle, out), || text);
        exit_for(hints.status()).max(if hints.wrong().is_empty() { Exit::Solved } else { Exit::Unsolved })
    }
}

fn heading(puzzle: u64) -> String {
    if puzzle > 1 { format!("\npuzzle {puzzle}:\n") } else { String::new() }
}
