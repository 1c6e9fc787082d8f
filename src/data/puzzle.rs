//! Puzzles that have been read and not yet built, in a form that can go to another thread.

use super::text::GridKeys;
use super::{Data, Layout, Source};
use crate::Program;
use crate::error::Error;
use crate::eval::{Evaluator, Inputs, Type, Value};
use crate::solver::explain_fault;

/// The data of one puzzle. Unlike [`Data`], it can be sent to another thread.
///
/// Collect any number of them into a [`Data`], and give that to a solver of the same program.
pub struct PuzzleData {
    /// For each `given`, in order. `None` leaves it to its default.
    pub(super) values: std::vec::IntoIter<Option<Datum>>,
    pub(super) layout: Option<Layout>,
    /// Where it stands in its file.
    pub(super) place: Option<Error>,
}

/// A [`Value`] that a file can hold.
pub(super) enum Datum {
    Blank,
    Bool(bool),
    Int(i64),
    Char(char),
    Text(Box<str>),
    Pair(i64, i64),
    Tuple(Box<[Datum]>),
    List(Box<[Datum]>),
    /// Its width, and its cells.
    Grid(u32, Box<[Datum]>),
}

impl Datum {
    fn of(value: &Value) -> Self {
        let all = |values: &[Value]| values.iter().map(Self::of).collect();
        match value {
            Value::Blank => Self::Blank,
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Int(number) => Self::Int(*number),
            Value::Char(only) => Self::Char(*only),
            Value::Text(text) => Self::Text((**text).into()),
            Value::Pair(a, b) => Self::Pair(*a, *b),
            Value::Tuple(parts) => Self::Tuple(all(&parts.values)),
            Value::Array(array) => match &array.keys {
                Some(keys) => {
                    Self::Grid(keys.frame.map_or(0, |frame| frame.right as u32), all(&array.values))
                }
                None => Self::List(all(&array.values)),
            },
            _ => unreachable!("data holds only words, tuples, lists and grids"),
        }
    }

    pub fn value(&self, keys: &mut GridKeys) -> Value {
        match self {
            Self::Blank => Value::Blank,
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Int(number) => Value::Int(*number),
            Self::Char(only) => Value::Char(*only),
            Self::Text(text) => Value::text(text),
            Self::Pair(a, b) => Value::Pair(*a, *b),
            Self::Tuple(parts) => Value::tuple(parts.iter().map(|part| part.value(keys)).collect()),
            Self::List(items) => Value::list(items.iter().map(|item| item.value(keys))),
            Self::Grid(width, cells) => {
                let cells = cells.iter().map(|cell| cell.value(keys)).collect();
                keys.grid(cells, *width as usize)
            }
        }
    }
}

/// Passes on what it reads, and keeps a copy.
struct Recorder<'d> {
    data: &'d mut Data,
    values: Vec<Option<Datum>>,
}

impl Inputs for Recorder<'_> {
    fn read(&mut self, name: &str, wanted: &Type, has_default: bool) -> Result<Option<Value>, Error> {
        let value = self.data.read(name, wanted, has_default)?;
        self.values.push(value.as_ref().map(Datum::of));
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
