//! Solves puzzles from their rules, written in the `.bt` language.
//!
//! ```
//! use btsolve::{Data, Options, Program, Solver, Task};
//!
//! let program = Program::parse("pairs.bt", "var x[1..2] in 1..3  require x[1] < x[2]")?;
//! let mut solver = Solver::new(&program, Options::default());
//! let mut data = Data::example(&program);
//! while let Some(mut search) = solver.next_puzzle(&mut data, Task::Count)? {
//!     search.next_solution()?;
//!     assert_eq!(search.summary().count, 3);
//! }
//! # Ok::<(), btsolve::Error>(())
//! ```

mod count;
mod crew;
mod data;
mod engine;
mod error;
mod eval;
pub mod explain;
mod generate;
mod limits;
mod lower;
mod model;
mod play;
mod plugins;
mod program;
mod propagators;
mod render;
mod search;
mod solver;
mod syntax;
mod task;
mod tree;

pub use data::{Data, PuzzleData};
pub use engine::Order;
pub use error::Error;
pub use generate::{Difficulty, Ending, Generator, Puzzle, Recipe, Symmetry};
pub use limits::Stop;
pub use lower::{Options, Prune};
pub use num_bigint::BigUint;
pub use play::{Code, Game, Remaining, Strategy, Verdict};
pub use plugins::{Conflict, Constraint, Domains, Plugins, Variable, VariableOrder};
pub use program::Program;
pub use render::svg::{Picture, Sheet};
pub use search::{Search, Solution};
pub use solver::Solver;
pub use syntax::ShippedModel;
pub use task::{Progress, Shard, Stats, Status, Summary, Task};
pub use tree::{SearchTree, TreeFormat};

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct LibraryPage;

/// Text in UTF-8, or in UTF-16 with a byte-order mark, as UTF-8.
fn decoded(bytes: impl std::io::Read) -> impl std::io::Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}
