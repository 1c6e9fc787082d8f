//! `generate --format svg`: a sheet of the puzzles, and one of their answers.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use btsolve::{Data, Error, Options, Program, Puzzle, Sheet, Solver, Stop, Task};

use super::{GenerateArguments, GenerateFormat};
use crate::cli::console::Console;
use crate::cli::{append, input};

/// Refuses, before any puzzle is made, the sheets that could not be written.
pub fn check(arguments: &GenerateArguments) -> Result<(), String> {
    let is_svg = arguments.format == GenerateFormat::Svg;
    match &arguments.answers {
        _ if is_svg && arguments.count > Sheet::CAPACITY as u64 => {
            Err("an SVG sheet holds at most 1,000 puzzles".into())
        }
        Some(_) if !is_svg => Err("`--answers` needs `--format svg`".into()),
        Some(path) if holds_other_work(path) => Err(format!(
            "{} is not an SVG file, and the answers would replace it: give `--answers` another name",
            path.display()
        )),
        _ => Ok(()),
    }
}

/// In `--answers draft.txt`, the flag is easily taken for one that has no value.
fn holds_other_work(path: &Path) -> bool {
    let mut start = [0; 4];
    path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
        && !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg"))
        && !(File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start == b"<svg")
}

pub struct Sheets<'a> {
    program: &'a Program,
    arguments: &'a GenerateArguments,
    stop: &'a Stop,
    puzzles: Sheet,
    answers: Sheet,
}

impl<'a> Sheets<'a> {
    pub fn new(program: &'a Program, arguments: &'a GenerateArguments, stop: &'a Stop) -> Self {
        Self { program, arguments, stop, puzzles: Sheet::default(), answers: Sheet::default() }
    }

    /// False if a stop came first.
    pub fn draw(&mut self, puzzle: &Puzzle, number: u64) -> Result<bool, Error> {
        let text = Data::text("puzzle.txt", &puzzle.text);
        let mut data = input::joined(vec![text], &self.arguments.settings, &Stop::default());
        let mut solver = Solver::new(self.program, Options { stop: self.stop.clone(), ..Options::default() });
        let Some(mut search) = solver.next_puzzle(&mut data, Task::First(1))? else { return Ok(false) };
        let Some(solution) = search.next_solution()? else { return Ok(false) };
        let caption = format!("puzzle {number}: {}", puzzle.difficulty);
        self.puzzles.push(search.puzzle_picture().with_caption(&caption))?;
        self.answers.push(search.picture(&solution).with_caption(&format!("answer {number}")))?;
        Ok(true)
    }

    pub fn print(&self, seed: u64, console: &mut Console) -> Result<(), String> {
        if self.puzzles.is_empty() {
            return Ok(());
        }
        append(&mut console.buffer, format_args!("{}", self.puzzles));
        let Some(path) = &self.arguments.answers else {
            console.sum_up(&format!(
                "for a sheet of the answers, run again with `--seed {seed} --answers FILE`"
            ));
            return Ok(());
        };
        fs::write(path, self.answers.to_string())
            .map_err(|error| format!("cannot write {}: {error}", path.display()))
    }
}
