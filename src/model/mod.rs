//! What evaluation builds: integer terms over variables, and the constraints among them.
//!
//! Every term is total, and a Boolean is a term that is 0 or 1. Texts, tuples and undefined values
//! were all turned into such terms by the evaluator.

mod build;
mod extract;
mod formula;
pub mod graph;
mod intervals;
mod meaning;
mod numbers;
mod op;
pub mod sequence;
mod substitute;
mod terms;
mod walk;

use crate::error::Span;
pub use formula::{Formula, Registers};
pub use intervals::Intervals;
pub use meaning::{Assignment, apply, binary};
pub use numbers::{Overflow, binary_bounds};
pub use op::Op;
pub use substitute::Substitution;
pub use terms::{Term, Terms};
pub use walk::Walk;

#[derive(Default)]
pub struct Model {
    pub terms: Terms,
    /// One for each top-level statement.
    pub parts: Vec<Part>,
}

/// What one top-level statement adds to the model.
#[derive(Default)]
pub struct Part {
    /// The puzzle for which this was last evaluated. Later puzzles reuse it while they can.
    pub stamp: u64,
    pub variables: Vec<Variable>,
    pub constraints: Vec<Constraint>,
    pub objective: Option<Objective>,
}

#[derive(Clone, Copy)]
pub struct Variable {
    pub unknown: Unknown,
    pub helper: bool,
}

impl Variable {
    /// `None` for a walk.
    pub fn term(&self) -> Option<Term> {
        if let Unknown::Integer(term) = self.unknown { Some(term) } else { None }
    }
}

#[derive(Clone, Copy)]
pub enum Unknown {
    Integer(Term),
    /// An index into [`Terms::walks`].
    Walk(usize),
}

#[derive(Clone, Copy)]
pub struct Constraint {
    pub term: Term,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Objective {
    pub term: Term,
    pub maximize: bool,
}

impl Model {
    pub fn constraints(&self) -> impl Iterator<Item = &Constraint> {
        self.parts.iter().flat_map(|part| &part.constraints)
    }

    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.parts.iter().flat_map(|part| &part.variables)
    }

    pub fn objective(&self) -> Option<Objective> {
        self.parts.iter().find_map(|part| part.objective)
    }
}
