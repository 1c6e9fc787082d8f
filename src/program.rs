//! A model file, parsed and checked.

use std::path::Path;

use crate::error::{Error, Source};
use crate::eval::signatures;
use crate::plugins::Plugins;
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
        Self::load_with(path, &Plugins::default())
    }

    /// As [`Self::load`], with constraints or a variable order of your own.
    pub fn load_with(path: impl AsRef<Path>, plugins: &Plugins) -> Result<Self, Error> {
        let (source, origin) = syntax::open(path.as_ref())?;
        Self::new(source, origin, plugins)
    }

    /// Parses a model in memory. Errors call it `name`, and it may `use` the shipped models.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Self::parse_with(name, text, &Plugins::default())
    }

    /// As [`Self::parse`], with constraints or a variable order of your own.
    pub fn parse_with(name: &str, text: &str, plugins: &Plugins) -> Result<Self, Error> {
        Self::new(Source { name: name.into(), text: text.into() }, Origin::Memory, plugins)
    }

    fn new(source: Source, origin: Origin, plugins: &Plugins) -> Result<Self, Error> {
        let tree = syntax::parse(source, origin, &signatures(plugins))?;
        Ok(Self { tree: Tree { plugins: plugins.clone(), ..tree } })
    }
}
