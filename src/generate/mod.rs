//! Makes puzzles from the model that solves them.
//!
//! `catalog` learns what each clue means by evaluating the model with that clue alone. For each
//! puzzle, `sampler` draws a solution and all the clues that it allows, and `thinner` removes those
//! that can go. Both are shortcuts: `judge` asks the model itself, and has the last word.

mod attempts;
mod board;
mod catalog;
mod givens;
mod judge;
mod notation;
mod pins;
mod prober;
mod sample;
mod sampler;
mod supply;
mod thinner;
mod translator;
mod workshop;

use std::fmt::{self, Display};

use crate::{Data, Error, Program, Stop};
use givens::Givens;

/// The least reasoning that solves a puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Difficulty {
    /// Propagation alone.
    Propagate,
    /// Also trying values, and dropping those that fail at once.
    Probe,
    /// Guessing.
    #[default]
    Search,
}

impl Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["propagate", "probe", "search"][*self as usize])
    }
}

/// Which cells have a clue if another one does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Symmetry {
    /// Any pattern.
    #[default]
    None,
    /// The same after half a turn.
    Rotate,
    /// The same with left and right exchanged.
    Mirror,
}

/// Which puzzles to make. Start from [`Recipe::default`], which is for one puzzle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// How many.
    pub count: u64,
    /// One seed always gives the same puzzles in the same order, whatever the count and the threads.
    pub seed: u64,
    /// The pattern of the clues.
    pub symmetry: Symmetry,
    /// The hardest that a puzzle may be.
    pub solvable_by: Difficulty,
    /// The most threads to use, or 0 for one on each core.
    pub threads: usize,
    /// Stops the run when thrown.
    pub stop: Stop,
}

impl Default for Recipe {
    fn default() -> Self {
        let (symmetry, solvable_by, stop) = Default::default();
        Self { count: 1, seed: 0, symmetry, solvable_by, threads: 0, stop }
    }
}

/// A puzzle with one solution, from which no clue can go.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// Every `given` that [`Data::set`] did not supply, as data. Several may be joined into one file.
    pub text: String,
    /// How many cells have a clue.
    pub clues: usize,
    /// The lowest level that solves it.
    pub difficulty: Difficulty,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// All the puzzles were made.
    Done,
    /// Many tries in a row gave only puzzles that were made already.
    OnlyRepeats,
    /// In many tries in a row, even all the clues that a solution allows did not meet the recipe.
    TooFewClues,
    /// The draft has no solution.
    Unsolvable,
    /// [`Recipe::stop`] was thrown.
    Stopped,
}

/// Makes puzzles for a model that has a `grid of T or blank`, whose clues only narrow the solutions.
///
/// ```
/// use btsolve::{Data, Generator, Program, Recipe};
///
/// let program = Program::parse("mine.bt", r#"use "sudoku.bt""#)?;
/// let generator = Generator::empty(&program, Some((6, 6)), &mut Data::default())?;
/// let mut recipe = Recipe::default();
/// recipe.count = 3;
/// let mut file = String::new();
/// generator.run(&recipe, |puzzle| file += &puzzle.text)?;
/// assert_eq!(file.matches("difficulty").count(), 3);
/// # Ok::<(), btsolve::Error>(())
/// ```
pub struct Generator<'p> {
    givens: Givens<'p>,
}

impl<'p> Generator<'p> {
    /// Starts from a grid of this height and width with no clues, or as large as the model's example.
    ///
    /// The other `given`s come from `data`, or else have their defaults.
    pub fn empty(program: &'p Program, size: Option<(usize, usize)>, data: &mut Data) -> Result<Self, Error> {
        Ok(Self { givens: Givens::empty(program, size, data)? })
    }

    /// Starts from the next puzzle of `data`, and prefers its clues to new ones. `None` if it has ended.
    pub fn draft(program: &'p Program, data: &mut Data) -> Result<Option<Self>, Error> {
        Ok(Givens::draft(program, data)?.map(|givens| Self { givens }))
    }

    /// Calls `each` with the puzzles as they are made, no two alike. Fails if the model does not fit.
    pub fn run(&self, recipe: &Recipe, each: impl FnMut(Puzzle)) -> Result<Ending, Error> {
        attempts::run(&self.givens, recipe, each)
    }
}
