//! A model file, parsed and checked.

use std::path::Path;

use crate::error::{Error, Source};
use crate::eval::signatures;
use crate::syntax::{self, Origin, Tree};

/// The rules of a kind of puzzle, ready for any number of puzzles. Threads may share it.
#[derive(Debug)]
pub struct Program {
    pub(crate) tree: Tree,
}

impl Program {
    /// Reads a `.bt` file, and the files that it `use`s.
    ///
    /// A bare name such as `sudoku` means the file of that name, or else `sudoku.bt`, or else the
    /// [`ShippedModel`](crate::ShippedModel).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (source, origin) = syntax::open(path.as_ref())?;
        Ok(Self { tree: syntax::parse(source, origin, &signatures())? })
    }

    /// Parses a model in memory. Errors call it `name`, and it may `use` the shipped models.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let source = Source { name: name.into(), text: text.into() };
        Ok(Self { tree: syntax::parse(source, Origin::Memory, &signatures())? })
    }
}
