//! Counts one of each set of branches that a symmetry of the model maps onto each other.
//!
//! A symmetry permutes the facts `variable == value`, and maps the rules onto themselves. Take an orbit
//! of `n` facts. The solutions that have any of them are as many as those that have the first, if each
//! of these counts for `n` over how many of the orbit's facts it has.

mod automorphisms;
mod branches;
mod graph;
mod group;
mod structure;
#[cfg(test)]
mod tests;
mod weights;

use crate::engine::Lit;
use crate::limits::Stop;
use crate::lower::{Problem, Rules};
use crate::model::Terms;
pub use structure::facts_of;
pub use weights::{Branch, Census, Weight};

/// The steps of work that are left, each of a nanosecond or two.
struct Budget<'s> {
    left: u64,
    stop: &'s Stop,
}

impl Budget<'_> {
    /// `None` from the first time that there is too little, and after a stop.
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.left = self.left.saturating_sub(steps as u64);
        (self.left > 0 && !self.stop.requested()).then_some(())
    }
}

pub enum Finding {
    /// Their weighted solutions add up to the count. The engine has lost its place in the search.
    Branches(Vec<Branch>),
    Nothing,
    /// More steps might find something.
    TooCostly,
}

/// `root` is the engine's words once the clues have propagated. The rules must imply the clues.
pub fn divide(
    (terms, rules): (&Terms, &Rules),
    problem: &mut Problem,
    (clues, root): (&[Lit], &[u64]),
    steps: u64,
    stop: &Stop,
) -> Finding {
    let mut budget = Budget { left: steps, stop };
    let branches = structure::Structure::of(terms, rules, problem, root, &mut budget).and_then(|structure| {
        let group = automorphisms::find(&structure.graph, structure.facts.len(), &mut budget)?;
        branches::plan(&structure, group, &mut problem.engine, (clues, root), &mut budget)
    });
    match branches {
        Some(branches) => Finding::Branches(branches),
        None if budget.left == 0 => Finding::TooCostly,
        None => Finding::Nothing,
    }
}
