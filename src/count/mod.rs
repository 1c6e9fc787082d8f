//! Counts solutions: the parts of a model that share no variable multiply, and each is
//! counted by a sweep if it is narrow, or else by a search that its symmetries shorten.

mod pairs;
mod parts;
mod sweep;
mod symmetry;
mod tree;

use std::time::Instant;

use num_bigint::BigUint;

use crate::crew::Crew;
use crate::engine::{Lit, Order, Step};
use crate::lower::{self, Cache, Options, Problem, Prune, Rules};
use crate::model::{Model, Terms};
use crate::task::{Shard, Stats};
use pairs::Pairs;
use parts::Parts;
use sweep::Sweep;
use symmetry::{Finding, Weight};
use tree::Tree;

/// A count that takes fewer nodes and solutions than this is not worth taking apart.
const FEW_STEPS: u64 = 500;
/// The most actions of a sweep, which take a second or two.
const SWEEP_BUDGET: u64 = 1 << 28;
/// The same for a shard, which may well throw them away.
const SHARD_SWEEP_BUDGET: u64 = 1 << 23;
/// The same for each node that a search seems to need.
const ACTIONS_PER_NODE: f64 = 10.0;
/// The most steps of a first look for symmetry, and the most for each such node.
const SYMMETRY_BUDGET: u64 = 1 << 25;
const STEPS_PER_NODE: f64 = 200.0;
/// A search of this many nodes is over as soon as the quickest look.
const FEW_NODES: f64 = 2000.0;
/// A look that proved too costly is repeated when the search is this much longer, up to a last length.
const LOOK_GROWTH: u64 = 4;
const LAST_LOOK: u64 = 1 << 15;
/// Where solutions come more often than this, quick nodes matter more than strong pruning.
const FAILURES_PER_SOLUTION: u64 = 100;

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
        let Some(root) = root.filter(|_| self.outlasts(FEW_STEPS, &mut tree, problem, &model.terms)) else {
            return self.search(tree, problem, &model.terms, clues, self.shard);
        };
        let mut rules = Rules::of(&model.parts);
        if let Some((objective, best)) = rules.objective.take().zip(self.best) {
            rules.constraints.push(model.terms.equals(objective.term, best));
        }
        if let Some(parts) = Parts::of(&model.terms, &rules, problem.fixed_in(&root)) {
            tree.add_work_to(self.stats);
            return self.multiply(parts, &model.terms, tree.solutions);
        }
        self.count_long(tree, problem, (&model.terms, &rules), (clues, &root), self.shard)
    }

    /// Searches a little way, unless this is a shard: those must agree on a method, whatever their work.
    fn outlasts(&self, steps: u64, tree: &mut Tree, problem: &mut Problem, terms: &Terms) -> bool {
        while self.shard.is_none() && problem.engine.nodes + tree.solutions < steps {
            if tree.advance(problem, terms, &Weight::default()) != Step::Pause {
                return false;
            }
        }
        true
    }

    /// Goes on from `tree` by a sweep, by symmetry and a matrix of pairs, or else as it began.
    fn count_long(
        &mut self,
        mut tree: Tree,
        problem: &mut Problem,
        (terms, rules): (&Terms, &Rules),
        (clues, root): (&[Lit], &[u64]),
        shard: Option<Shard>,
    ) -> Count {
        let (stop, mut looks_at) = (&self.options.stop, FEW_STEPS);
        let budget = match self.shard {
            Some(_) => SHARD_SWEEP_BUDGET,
            None => SWEEP_BUDGET.min((ACTIONS_PER_NODE * tree.estimated_nodes()) as u64),
        };
        if let Some(solutions) = Sweep::plan(terms, rules).and_then(|sweep| sweep.count(budget, stop)) {
            tree.add_work_to(self.stats);
            return Count::known(solutions, shard);
        }
        if self.options.prune != Prune::Auto {
            return self.search(tree, problem, terms, clues, shard);
        }
        let branches = loop {
            // Symmetry weighs solutions by fractions, so a shard's share would not be a whole number.
            if let Some(shard) = shard {
                break Some(shard.cubes(&mut problem.engine, clues).into_iter().map(Into::into).collect());
            }
            let steps = SYMMETRY_BUDGET.min((STEPS_PER_NODE * (tree.estimated_nodes() - FEW_NODES)) as u64);
            looks_at *= LOOK_GROWTH;
            match symmetry::divide((terms, rules), problem, (clues, root), steps, stop) {
                Finding::Branches(branches) => break Some(branches),
                Finding::TooCostly if steps < SYMMETRY_BUDGET && looks_at <= LAST_LOOK => {}
                _ => break None,
            }
            if !self.outlasts(looks_at, &mut tree, problem, terms) {
                return self.search(tree, problem, terms, clues, shard);
            }
        };
        let is_rich = self.shard.is_some()
            || (tree.solutions * FAILURES_PER_SOLUTION > tree.failures && tree.estimated_nodes() > FEW_NODES);
        let pairs = is_rich.then(|| Pairs::of((terms, rules), problem, root, stop)).flatten();
        let Some(branches) = branches.or_else(|| pairs.is_some().then(|| vec![clues.to_vec().into()])) else {
            return self.search(tree, problem, terms, clues, shard);
        };
        tree.add_work_to(self.stats);
        let count =
            pairs.and_then(|pairs| self.count_pairs(&pairs, problem, &branches)).unwrap_or_else(|| {
                problem.engine.start(&[Lit::FALSE], u64::MAX);
                self.finish(Tree::default(), problem, terms, branches)
            });
        Count { solutions: count.solutions.max(tree.solutions.into()), ..count }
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
        self.finish(tree, problem, terms, cubes.into_iter().map(Into::into).collect())
    }

    fn count_part(&mut self, (mut terms, rules): (Terms, Rules), shard: Option<Shard>) -> Count {
        let mut problem = lower::lower(&mut terms, rules.clone(), self.options, self.cache);
        problem.engine.start(&[], u64::MAX);
        let (root, mut tree) = (problem.engine.look_at_root(), Tree::default());
        match root.filter(|_| self.outlasts(FEW_STEPS, &mut tree, &mut problem, &terms)) {
            Some(root) => self.count_long(tree, &mut problem, (&terms, &rules), (&[], &root), shard),
            None => self.search(tree, &mut problem, &terms, &[], shard),
        }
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
