//! A model file, parsed and checked.

use std::path::Path;

use crate::error::{Error, Source};
use crate::eval::signatures;
use crate::syntax::{self, Tree};

/// The rules of a kind of puzzle, ready for any number of puzzles. Threads may share it.
#[derive(Debug)]
pub struct Program {
    pub(crate) tree: Tree,
}

impl Program {
    /// Reads a `.bt` file, and the files that it `use`s.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let source = syntax::read_model(path)
            .map_err(|error| Error::new(format!("cannot read {}: {error}", path.display())))?;
        Ok(Self { tree: syntax::parse(source, Some(path.into()), &signatures())? })
    }

    /// Parses a model in memory. Errors call it `name`, and it may `use` the shipped models.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Ok(Self {
            tree: syntax::parse(Source { name: name.into(), text: text.into() }, None, &signatures())?,
        })
    }
}
