//! Puzzles that have been read and not yet built, in a form that can go to another thread.

use super::text::GridKeys;
use super::{Constant, Data, Layout, Source};
use crate::Program;
use crate::error::Error;
use crate::eval::{Evaluator, Inputs, Type, Value};
use crate::solver::explain_fault;

/// The data of one puzzle. Unlike [`Data`], it can be sent to another thread.
///
/// Collect any number of them into a [`Data`], and give that to a solver of the same program.
pub struct PuzzleData {
    /// For each `given`, in order. `None` leaves it to its default.
    pub(super) values: std::vec::IntoIter<Option<Constant>>,
    pub(super) layout: Option<Layout>,
    /// Where it stands in its file.
    pub(super) place: Option<Error>,
}

/// Passes on what it reads, and keeps a copy.
struct Recorder<'d> {
    data: &'d mut Data,
    values: Vec<Option<Constant>>,
}

impl Inputs for Recorder<'_> {
    fn read(&mut self, name: &str, wanted: &Type, has_default: bool) -> Result<Option<Value>, Error> {
        let value = self.data.read(name, wanted, has_default)?;
        self.values.push(value.as_ref().map(Constant::of));
        Ok(value)
    }
}

impl Data {
    /// Reads the puzzles that are left without solving them, to skip some or to deal them to threads.
    pub fn into_puzzles(mut self, program: &Program) -> impl Iterator<Item = Result<PuzzleData, Error>> {
        let mut evaluator = Evaluator::new(&program.tree, self.stop.clone());
        let mut next = move || {
            if !self.begin_puzzle()? {
                return Ok(None);
            }
            let mut recorder = Recorder { data: &mut self, values: Vec::new() };
            let (read, values) = (evaluator.next_givens(&mut recorder), recorder.values.into_iter());
            read.map_err(|fault| explain_fault(fault, program, &self))?;
            self.end_puzzle()?;
            Ok(Some(PuzzleData { values, layout: self.layout(), place: self.place() }))
        };
        std::iter::from_fn(move || next().transpose())
    }
}

impl FromIterator<PuzzleData> for Data {
    fn from_iter<I: IntoIterator<Item = PuzzleData>>(puzzles: I) -> Self {
        let waiting = puzzles.into_iter().map(super::Origin::Read).collect();
        // Having had a puzzle, it makes up none from the defaults.
        Self { waiting, puzzles: 1, ..Self::default() }
    }
}

impl Source {
    /// Hands on the keys of the last grid, since a solver saves work on grids that share theirs.
    pub(super) fn read_earlier(puzzle: PuzzleData, last: Option<Self>) -> Self {
        Self::Read(puzzle, if let Some(Self::Read(_, keys)) = last { keys } else { GridKeys::default() })
    }
}
