//! How a run ends.

use btsolve::{Error, Stop};

/// The exit codes, each beating those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Solved,
    Unsolved,
    Stopped,
    BadInput,
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Solved => 0,
            Self::Unsolved => 1,
            Self::BadInput => 2,
            Self::Stopped => 3,
        }
    }
}

/// Why a run ended before its work did.
pub enum Halt {
    /// A stop, which the results already tell of.
    InSearch,
    /// A stop, in these words.
    Stopped(&'static str),
    Failed(Error),
    /// A fault that has no place in a file.
    Refused(String),
}

impl Halt {
    /// A stop makes the reading of data fail.
    pub fn while_reading(error: Error, stop: &Stop) -> Self {
        if stop.requested() { Self::Stopped("stopped while reading the data") } else { Self::Failed(error) }
    }

    /// For work in which a stop may show as any error, or as none.
    pub fn unless_stopped(outcome: Result<Exit, Error>, stop: &Stop) -> Result<Exit, Self> {
        if stop.requested() { Err(Self::Stopped("stopped")) } else { outcome.map_err(Self::Failed) }
    }
}
