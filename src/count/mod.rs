//! Counts solutions: the parts of a model that share no variable multiply, and each is
//! counted by a sweep if it is narrow, or else by a search.

mod parts;
mod sweep;
mod tree;

use std::time::Instant;

use num_bigint::BigUint;

use crate::crew::Crew;
use crate::engine::{Lit, Order, Step};
use crate::lower::{self, Cache, Options, Problem, Rules};
use crate::model::{Model, Terms};
use crate::task::{Shard, Stats};
use parts::Parts;
use sweep::Sweep;
use tree::Tree;

/// A count that takes fewer nodes and solutions than this is not worth taking apart.
const FEW_STEPS: u64 = 500;
/// The most actions of a sweep, which take a second or two; for a shard, which may well throw them away; and for each
/// node that a search seems to need.
const SWEEP_BUDGET: u64 = 1 << 28;
const SHARD_SWEEP_BUDGET: u64 = 1 << 23;
const ACTIONS_PER_NODE: f64 = 10.0;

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
        if let Some(root) = root.filter(|_| self.is_long(&mut tree, problem, &model.terms)) {
            let mut rules = Rules::of(&model.parts);
            if let Some((objective, best)) = rules.objective.take().zip(self.best) {
                rules.constraints.push(model.terms.equals(objective.term, best));
            }
            if let Some(parts) = Parts::of(&model.terms, &rules, problem.fixed_in(&root)) {
                tree.add_work_to(self.stats);
                return self.multiply(parts, &model.terms, tree.solutions);
            }
            if let Some(count) = self.sweep(&model.terms, &rules, tree, self.shard) {
                return count;
            }
        }
        self.search(tree, problem, &model.terms, clues, self.shard)
    }

    /// Searches a little way, unless this is a shard: those must agree on a method, whatever their work.
    fn is_long(&self, tree: &mut Tree, problem: &mut Problem, terms: &Terms) -> bool {
        while self.shard.is_none() && problem.engine.nodes + tree.solutions < FEW_STEPS {
            if tree.advance(problem, terms) != Step::Pause {
                return false;
            }
        }
        true
    }

    fn sweep(&mut self, terms: &Terms, rules: &Rules, tree: Tree, shard: Option<Shard>) -> Option<Count> {
        let budget = match self.shard {
            Some(_) => SHARD_SWEEP_BUDGET,
            None => SWEEP_BUDGET.min((ACTIONS_PER_NODE * tree.estimated_nodes()) as u64),
        };
        let solutions = Sweep::plan(terms, rules)?.count(budget, &self.options.stop)?;
        tree.add_work_to(self.stats);
        Some(Count::known(solutions, shard))
    }

    /// Goes on from `tree`, or else searches a shard's subtrees.
    fn search(
        &mut self,
        tree: Tree,
        problem: &mut Problem,
        terms: &Terms,
        clues: &[Lit],
        shard: Option<Shard>,
    ) -> Count {
        let mut cubes = Vec::new();
        if let Some(shard) = shard {
            cubes = shard.cubes(&mut problem.engine, clues);
            problem.engine.start(&cubes.pop().unwrap_or(vec![Lit::FALSE]), u64::MAX);
        }
        self.finish(tree, problem, terms, cubes)
    }

    fn count_part(&mut self, (mut terms, rules): (Terms, Rules), shard: Option<Shard>) -> Count {
        let mut problem = lower::lower(&mut terms, rules.clone(), self.options, self.cache);
        problem.engine.start(&[], u64::MAX);
        let mut tree = Tree::default();
        let swept =
            self.is_long(&mut tree, &mut problem, &terms).then(|| self.sweep(&terms, &rules, tree, shard));
        swept.flatten().unwrap_or_else(|| self.search(tree, &mut problem, &terms, &[], shard))
    }

    /// `seen` solutions of the whole are known already. A shard divides the last factor.
    fn multiply(&mut self, mut parts: Parts, terms: &Terms, seen: u64) -> Count {
        let mut factors: Vec<BigUint> = parts.free_sizes.drain(..).map(BigUint::from).collect();
        for (at, part) in parts.bound.iter().enumerate() {
            let is_last = at + 1 == parts.bound.len();
            let count = self.count_part(parts.extract(terms, part), self.shard.filter(|_| is_last));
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
        Count::known(product(&factors), self.shard.filter(|_| parts.bound.is_empty()))
    }
}

impl Count {
    /// A total that took no search, of which each shard reports an even share.
    fn known(total: BigUint, shard: Option<Shard>) -> Self {
        let Shard { index, count } = shard.unwrap_or(Shard { index: 0, count: 1 });
        Self { solutions: (total + (count - 1 - index)) / count, is_complete: true }
    }
}

/// By halves, since one factor at a time would take quadratic time.
fn product(factors: &[BigUint]) -> BigUint {
    match factors.split_at(factors.len() / 2) {
        ([], only) => only.iter().product(),
        (left, right) => product(left) * product(right),
    }
}
