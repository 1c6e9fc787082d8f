//! Draws random solutions.
//!
//! Random guesses often solve the whole grid. Where they get stuck, the solver finds some solution,
//! which is then redrawn a few cells at a time with the rest held still. That turns a small loop
//! into one that fills the board, and stripes into patches.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::catalog::Catalog;
use super::pins::pins;
use super::sample::Sample;
use crate::data::Constant;
use crate::engine::{Engine, Lit, State, Step, Store};
use crate::lower::Problem;
use crate::model::{Assignment, Intervals, Op, Term, Variable};
use crate::propagators::Input;

/// The failures allowed to random guesses.
const PATIENCE: u64 = 40;
/// The failures allowed to the solver where there is an easier thing to ask it.
const SOLVER_PATIENCE: u64 = 2000;
/// The side of the square of cells that is redrawn.
const WINDOW: usize = 4;
/// The share of guesses that go to the rarer truth value outright.
const FAVOR: f32 = 0.8;
const LARGEST_REGION: usize = 9;

pub struct Sampler {
    problem: Problem,
    /// Searches reorder an engine's lists, so each puzzle starts from a copy of this one.
    unused: Engine,
    assignment: Assignment,
    /// The variables that no clue is about.
    unseen: Vec<usize>,
}

impl Sampler {
    pub fn new(catalog: &mut Catalog) -> Self {
        let givens = catalog.givens;
        let drafted = catalog.clues.iter().zip(&givens.draft).filter(|(_, value)| **value != Constant::Blank);
        let rules: Vec<Term> = drafted.clone().flat_map(|(clues, _)| clues[0].rules.clone()).collect();
        let helpers: Vec<_> = drafted.flat_map(|(clues, _)| clues[0].helpers.clone()).collect();
        let problem =
            with_small_regions(catalog, &rules, &helpers).unwrap_or_else(|| catalog.lower(rules, &helpers));
        let seen: FxHashSet<usize> =
            catalog.clues.iter().flatten().flat_map(|clue| clue.scope.iter().copied()).collect();
        Self {
            unused: problem.engine.clone(),
            problem,
            assignment: Assignment::default(),
            unseen: (0..catalog.integers.len()).filter(|at| !seen.contains(at)).collect(),
        }
    }

    /// `None` if there is no solution, or after a stop.
    pub fn draw(&mut self, catalog: &Catalog, random: &mut Rng) -> Option<Sample> {
        self.problem.engine = self.unused.clone();
        self.problem.engine.begin_trials().ok()?;
        if !catalog.has_walks && self.guess((0..catalog.integers.len()).collect(), None, random) {
            return Some(self.read(catalog, None, random));
        }
        self.solve(random)?;
        let sample = self.read(catalog, None, random);
        self.problem.engine.begin_trials().ok()?;
        Some(self.stir(catalog, sample, random))
    }

    /// Redraws the whole board, square by square, until that reaches few variables for the first time.
    fn stir(&mut self, catalog: &Catalog, mut sample: Sample, random: &mut Rng) -> Sample {
        let (height, width) = (catalog.givens.height, catalog.givens.width);
        let (first, mut has_moved) = (sample.values.clone(), vec![false; sample.values.len()]);
        for sweep in 0.. {
            let mut centers =
                |length: usize| (random.usize(..(WINDOW - 1).min(length))..length).step_by(WINDOW - 1);
            let (rows, columns) = (centers(height), centers(width));
            let mut cells: Vec<usize> =
                rows.flat_map(|row| columns.clone().map(move |column| row * width + column)).collect();
            // Going both ways carries a change right across the board.
            if sweep % 2 == 1 {
                cells.reverse();
            }
            let mut newly_moved = 0;
            for cell in cells {
                sample = self.redraw(catalog, &sample, (cell, WINDOW), random).unwrap_or(sample);
                for at in (0..first.len()).filter(|&at| sample.values[at] != first[at]) {
                    newly_moved += usize::from(!std::mem::replace(&mut has_moved[at], true));
                }
            }
            if sweep > 0 && newly_moved <= WINDOW * WINDOW {
                break;
            }
        }
        sample
    }

    /// Has the solver complete a few random guesses: fewer each time that it gives up.
    fn solve(&mut self, random: &mut Rng) -> Option<()> {
        let engine = &mut self.problem.engine;
        engine.pop_to(1);
        let values = engine.open_values();
        let guesses = (0..values.len().max(1).ilog2()).filter_map(|_| random.choice(&values).copied());
        let mut guesses: Vec<Lit> = guesses.filter(|&lit| engine.push([lit]).is_ok()).collect();
        engine.start(&[], 1);
        loop {
            engine.assume(&guesses);
            match engine.persist(if guesses.is_empty() { u64::MAX } else { SOLVER_PATIENCE }) {
                Step::Solution => return Some(()),
                Step::Pause | Step::Exhausted if !guesses.is_empty() => guesses.truncate(guesses.len() / 2),
                _ => return None,
            }
        }
    }

    /// Another solution that differs only in a square of cells about one, if guessing finds it.
    pub fn redraw(
        &mut self,
        catalog: &Catalog,
        sample: &Sample,
        (center, side): (usize, usize),
        random: &mut Rng,
    ) -> Option<Sample> {
        if catalog.has_walks || catalog.stop.requested() {
            return None;
        }
        let (height, width) = (catalog.givens.height, catalog.givens.width);
        let mut around = |middle: usize, length: usize| {
            let start =
                middle.saturating_sub((side - random.usize(..2)) / 2).min(length.saturating_sub(side));
            start..length.min(start + side)
        };
        let (rows, columns) = (around(center / width, height), around(center % width, width));
        let mut is_free = vec![false; sample.values.len()];
        let cells = rows.flat_map(|row| columns.clone().map(move |column| row * width + column));
        cells
            .flat_map(|cell| sample.scope(catalog, cell))
            .chain(&self.unseen)
            .for_each(|&at| is_free[at] = true);
        let Problem { engine, variables, .. } = &mut self.problem;
        let held = (0..is_free.len()).filter(|&at| !is_free[at]);
        engine.pop_to(1);
        engine.push(held.flat_map(|at| pins(&variables[at].1, sample.values[at]))).ok()?;
        let free = (0..is_free.len()).filter(|&at| is_free[at]).collect();
        let count = |value: i64| sample.values.iter().filter(|&&other| other == value).count();
        let rarer = (count(0) + count(1) == is_free.len()).then(|| usize::from(count(1) < count(0)));
        self.guess(free, rarer, random).then(|| self.read(catalog, Some(sample), random))
    }

    /// Gives random values to these variables, those with the fewest first.
    ///
    /// Where all are Booleans, guesses favor the `rarer` value, which keeps the board from going bare.
    fn guess(&mut self, mut free: Vec<usize>, rarer: Option<usize>, random: &mut Rng) -> bool {
        let Problem { engine, variables, .. } = &mut self.problem;
        random.shuffle(&mut free);
        let guess = |store: &Store| {
            let mut fewest = None;
            for &at in &free {
                let size = size(&variables[at].1, store);
                if size > 1 && fewest.is_none_or(|(least, _)| size < least) {
                    fewest = Some((size, at));
                    if size == 2 {
                        break;
                    }
                }
            }
            let (size, at) = fewest?;
            let nth = rarer
                .filter(|&rarer| rarer < size && random.f32() < FAVOR)
                .unwrap_or_else(|| random.usize(..size));
            Some(match &variables[at].1 {
                Input::Lit(lit) => [!*lit, *lit][nth],
                Input::View(view) => view.variable.is(store.positions(view.variable).nth(nth)?),
                Input::Int(int) if nth == 0 => int.at_most(store.low(*int)),
                Input::Int(int) => int.at_least(store.low(*int).saturating_add_unsigned(nth as u64)),
            })
        };
        engine.push([]).is_ok() && engine.dive(PATIENCE, None, guess) == Step::Solution
    }

    fn read(&mut self, catalog: &Catalog, earlier: Option<&Sample>, random: &mut Rng) -> Sample {
        let (terms, assignment) = (&catalog.translator.terms, &mut self.assignment);
        self.problem.read_first(terms, assignment);
        Sample::of(catalog, assignment, earlier, random)
    }
}

/// Left to chance, one region swallows most of the board. So sizes are capped, if a solution is left.
fn with_small_regions(catalog: &mut Catalog, rules: &[Term], helpers: &[Variable]) -> Option<Problem> {
    let terms = &catalog.translator.terms;
    let equalities = catalog.translator.rules().filter(|rule| terms.op(rule.term) == Op::Equal);
    let sides = equalities.map(|rule| terms.arguments(rule.term));
    let sizes: Vec<Term> =
        sides.filter(|sides| terms.op(sides[1]) == Op::RegionSum).map(|sides| sides[0]).collect();
    sizes.first()?;
    let small = Intervals::range(0, catalog.givens.cells().isqrt().clamp(4, LARGEST_REGION) as i64);
    let caps: Vec<Term> =
        sizes.into_iter().map(|size| catalog.translator.terms.within(size, &small)).collect();
    let problem = catalog.lower(rules.iter().copied().chain(caps), helpers);
    let mut engine = problem.engine.clone();
    engine.start(&[], 1);
    (engine.persist(SOLVER_PATIENCE) == Step::Solution).then_some(problem)
}

#[inline]
fn size(input: &Input, store: &Store) -> usize {
    match input {
        Input::Lit(lit) => 1 + usize::from(store.truth(*lit).is_none()),
        Input::View(view) => store.size(view.variable) as usize,
        Input::Int(int) => (store.high(*int).abs_diff(store.low(*int)) as usize).saturating_add(1),
    }
}
