//! Counts solutions: the parts of a model that share no variable multiply, and each is a tree.

mod parts;
mod tree;

use std::time::Instant;

use num_bigint::BigUint;

use crate::crew::Crew;
use crate::engine::{Lit, Order, Step};
use crate::lower::{self, Cache, Options, Problem, Rules};
use crate::model::{Model, Terms};
use crate::task::{Shard, Stats};
use parts::Parts;
use tree::Tree;

/// A count that takes fewer nodes and solutions than this is not worth taking apart.
const FEW_STEPS: u64 = 500;

pub struct Counter<'a, 'p> {
    pub crew: &'a mut Crew<'p>,
    pub options: &'a Options,
    pub cache: &'a mut Cache,
    pub stats: &'a mut Stats,
    pub shard: Option<Shard>,
    /// The optimum, if there is an objective. `clues` must then hold the solutions to it.
    pub best: Option<i64>,
    pub started: Instant,
}

/// If a stop came first, the solutions are only those known so far.
pub struct Count {
    pub solutions: BigUint,
    pub is_complete: bool,
}

impl Counter<'_, '_> {
    pub fn count(&mut self, problem: &mut Problem, model: &mut Model, clues: &[Lit]) -> Count {
        problem.is_amid_trails = false;
        problem.engine.start(clues, u64::MAX);
        let is_order_free = self.options.order == Order::Auto && model.terms.plugins.order.is_none();
        let root = (is_order_free && !self.options.prune.is_plain())
            .then(|| problem.engine.look_at_root())
            .flatten();
        let mut tree = Tree::default();
        // Shards must agree on how the model is taken apart, so they cannot let their work decide.
        while root.is_some() && self.shard.is_none() && problem.engine.nodes + tree.solutions < FEW_STEPS {
            if tree.advance(problem, &model.terms) != Step::Pause {
                return self.finish(tree, problem, &model.terms, Vec::new());
            }
        }
        let parts = root.and_then(|root| {
            let mut rules = Rules::of(&model.parts);
            if let Some((objective, best)) = rules.objective.take().zip(self.best) {
                rules.constraints.push(model.terms.equals(objective.term, best));
            }
            Parts::of(&model.terms, rules, problem.fixed_in(&root))
        });
        match (parts, self.shard) {
            (Some(parts), _) => {
                tree.add_work_to(self.stats);
                self.multiply(parts, &model.terms, tree.solutions)
            }
            (None, Some(shard)) => self.count_shard(problem, &model.terms, clues, shard),
            (None, None) => self.finish(tree, problem, &model.terms, Vec::new()),
        }
    }

    fn count_shard(&mut self, problem: &mut Problem, terms: &Terms, clues: &[Lit], shard: Shard) -> Count {
        let mut cubes = shard.cubes(&mut problem.engine, clues);
        problem.engine.start(&cubes.pop().unwrap_or(vec![Lit::FALSE]), u64::MAX);
        self.finish(Tree::default(), problem, terms, cubes)
    }

    /// `seen` solutions of the whole are known already. A shard divides the last factor.
    fn multiply(&mut self, mut parts: Parts, terms: &Terms, seen: u64) -> Count {
        let mut factors: Vec<BigUint> = parts.free_sizes.drain(..).map(BigUint::from).collect();
        for (at, part) in parts.bound.iter().enumerate() {
            let is_last = at + 1 == parts.bound.len();
            let (mut terms, rules) = parts.extract(terms, part);
            let mut problem = lower::lower(&mut terms, rules, self.options, self.cache);
            problem.engine.start(&[], u64::MAX);
            let count = match self.shard.filter(|_| is_last) {
                Some(shard) => self.count_shard(&mut problem, &terms, &[], shard),
                None => self.finish(Tree::default(), &mut problem, &terms, Vec::new()),
            };
            if !count.is_complete {
                // A part that has not been counted may have no solution.
                let known = if is_last { product(&factors) * count.solutions } else { BigUint::ZERO };
                return Count { solutions: known.max(seen.into()), is_complete: false };
            }
            if count.solutions == BigUint::ZERO {
                return count;
            }
            factors.push(count.solutions);
        }
        let solutions = match self.shard.filter(|_| parts.bound.is_empty()) {
            Some(Shard { index, count }) => (product(&factors) + (count - 1 - index)) / count,
            None => product(&factors),
        };
        Count { solutions, is_complete: true }
    }
}

/// By halves, since one factor at a time would take quadratic time.
fn product(factors: &[BigUint]) -> BigUint {
    match factors.split_at(factors.len() / 2) {
        ([], only) => only.iter().product(),
        (left, right) => product(left) * product(right),
    }
}
