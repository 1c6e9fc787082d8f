//! Draws random solutions, and finds the clues that each allows.
//!
//! Random guesses often solve the whole grid. Where they get stuck, the solver finds some solution,
//! which is then redrawn a few cells at a time with the rest held still. That turns a small loop
//! into one that fills the board, and stripes into patches.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::catalog::{Catalog, Clue};
use super::constant::Constant;
use super::pins::{finish, pins};
use crate::engine::{Engine, Lit, State, Step, Store};
use crate::lower::Problem;
use crate::model::{Assignment, Formula, Op, Registers, Term, Terms, Unknown};
use crate::propagators::Input;

/// The failures allowed to random guesses.
const PATIENCE: u64 = 40;
/// The failures allowed to the solver's first try. Each later one gets twice as many.
const SOLVER_PATIENCE: u64 = 2000;
/// The side of the square of cells that is redrawn, and how often the grid is covered.
const WINDOW: usize = 4;
const SWEEPS: usize = 3;

#[derive(Clone, Default)]
pub struct Sample {
    /// By place in [`Catalog::integers`].
    pub values: Vec<i64>,
    /// By cell: one of its clues that holds.
    pub clues: Vec<Option<usize>>,
}

pub struct Sampler {
    problem: Problem,
    /// Searches reorder an engine's lists, so each puzzle starts from a copy of this one.
    unused: Engine,
    assignment: Assignment,
    /// By variable: how many of its lowest values a guess picks from.
    spans: Vec<usize>,
    /// The variables that no clue is about.
    unseen: Vec<usize>,
}

impl Sampler {
    pub fn new(catalog: &mut Catalog) -> Self {
        let givens = catalog.givens;
        let drafted = catalog.clues.iter().zip(&givens.draft).filter(|(_, value)| **value != Constant::Blank);
        let rules: Vec<Term> = drafted.clone().flat_map(|(clues, _)| clues[0].rules.clone()).collect();
        let helpers: Vec<_> = drafted.flat_map(|(clues, _)| clues[0].helpers.clone()).collect();
        let problem = catalog.lower(rules, &helpers);
        let (terms, rules) = (&catalog.translator.terms, catalog.translator.rules());
        let distinct: FxHashSet<&Term> = rules
            .filter(|rule| terms.op(rule.term) == Op::Distinct)
            .flat_map(|rule| terms.arguments(rule.term))
            .collect();
        // A number that may be as large as the whole grid, such as a size, is seldom meant to be.
        let span = |(term, _): &(Term, bool)| {
            let is_size = terms.set(*term).size() == givens.cells() as u64 && !distinct.contains(term);
            if is_size { givens.cells().isqrt().clamp(4, 9) } else { usize::MAX }
        };
        let seen: FxHashSet<usize> =
            catalog.clues.iter().flatten().flat_map(|clue| clue.scope.iter().copied()).collect();
        Self {
            unused: problem.engine.clone(),
            problem,
            assignment: Assignment::default(),
            spans: catalog.integers.iter().map(span).collect(),
            unseen: (0..catalog.integers.len()).filter(|at| !seen.contains(at)).collect(),
        }
    }

    /// `None` if there is no solution, or after a stop.
    pub fn draw(&mut self, catalog: &Catalog, random: &mut Rng) -> Option<Sample> {
        self.problem.engine = self.unused.clone();
        self.problem.engine.begin_trials().ok()?;
        if !catalog.has_walks && self.guess((0..self.spans.len()).collect(), random) {
            return Some(self.read(catalog, random));
        }
        self.solve(random)?;
        let mut sample = self.read(catalog, random);
        self.problem.engine.begin_trials().ok()?;
        let (height, width) = (catalog.givens.height, catalog.givens.width);
        for _ in 0..SWEEPS {
            let mut centers =
                |length: usize| (random.usize(..(WINDOW - 1).min(length))..length).step_by(WINDOW - 1);
            let (rows, columns) = (centers(height), centers(width));
            for cell in rows.flat_map(|row| columns.clone().map(move |column| row * width + column)) {
                sample = self.redraw(catalog, &sample, (cell, WINDOW), random).unwrap_or(sample);
            }
        }
        Some(sample)
    }

    /// Has the solver complete a few random guesses: fewer each time that it gives up.
    fn solve(&mut self, random: &mut Rng) -> Option<()> {
        let engine = &mut self.problem.engine;
        engine.pop_to(1);
        let (values, mut patience) = (engine.open_values(), SOLVER_PATIENCE);
        let mut wanted = values.len().max(1).ilog2() as usize;
        loop {
            engine.begin_trials().ok()?;
            let guesses = (0..wanted).filter_map(|_| random.choice(&values).copied());
            let guesses: Vec<Lit> = guesses.filter(|&lit| engine.push([lit]).is_ok()).collect();
            engine.start(&guesses, 1);
            match finish(engine, patience) {
                Step::Solution => return Some(()),
                Step::Pause => patience = patience.saturating_mul(2),
                Step::Exhausted if !guesses.is_empty() => {}
                _ => return None,
            }
            wanted = 2 * wanted / 3;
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
        let mut is_free = vec![false; self.spans.len()];
        let cells = rows.flat_map(|row| columns.clone().map(move |column| row * width + column));
        cells
            .flat_map(|cell| sample.scope(catalog, cell))
            .chain(&self.unseen)
            .for_each(|&at| is_free[at] = true);
        let Problem { engine, variables, .. } = &mut self.problem;
        let held = (0..is_free.len()).filter(|&at| !is_free[at]);
        engine.pop_to(1);
        engine.push(held.flat_map(|at| pins(&variables[at].1, sample.values[at]))).ok()?;
        self.guess((0..is_free.len()).filter(|&at| is_free[at]).collect(), random)
            .then(|| self.read(catalog, random))
    }

    /// Gives random values to these variables, those with the fewest first.
    fn guess(&mut self, mut free: Vec<usize>, random: &mut Rng) -> bool {
        let (Problem { engine, variables, .. }, spans) = (&mut self.problem, &self.spans);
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
            let nth = random.usize(..size.min(spans[at]));
            Some(match &variables[at].1 {
                Input::Lit(lit) => [*lit, !*lit][nth],
                Input::View(view) => view.variable.is(store.positions(view.variable).nth(nth)?),
                Input::Int(int) if nth == 0 => int.at_most(store.low(*int)),
                Input::Int(int) => int.at_least(store.low(*int).saturating_add_unsigned(nth as u64)),
            })
        };
        engine.push([]).is_ok() && engine.dive(PATIENCE, None, guess) == Step::Solution
    }

    fn read(&mut self, catalog: &Catalog, random: &mut Rng) -> Sample {
        let (terms, assignment) = (&catalog.translator.terms, &mut self.assignment);
        self.problem.first_trails(terms);
        self.problem.read(terms, assignment);
        let values: Vec<i64> =
            catalog.integers.iter().map(|&(term, _)| assignment.value(terms, term)).collect();
        let mut holding = Vec::new();
        let mut pick = |clues: &Vec<Clue>| {
            holding.clear();
            holding.extend((0..clues.len()).filter(|&at| holds(&clues[at], terms, assignment)));
            random.choice(&holding).copied()
        };
        Sample { values, clues: catalog.clues.iter().map(&mut pick).collect() }
    }
}

impl Sample {
    /// The variables that lie at a cell: those of its clue, or else of the first that it could have.
    pub fn scope<'c>(&self, catalog: &'c Catalog, cell: usize) -> &'c [usize] {
        catalog.clues[cell].get(self.clues[cell].unwrap_or(0)).map_or(&[], |clue| &clue.scope)
    }
}

#[inline]
fn size(input: &Input, store: &Store) -> usize {
    match input {
        Input::Lit(lit) => 1 + usize::from(store.truth(*lit).is_none()),
        Input::View(view) => store.size(view.variable) as usize,
        Input::Int(int) => (store.high(*int).abs_diff(store.low(*int)) as usize).saturating_add(1),
    }
}

/// Whether the clue holds for some values of its own helpers.
#[inline]
fn holds(clue: &Clue, terms: &Terms, assignment: &mut Assignment) -> bool {
    if clue.helpers.is_empty() {
        return clue.rules.iter().all(|&rule| assignment.value(terms, rule) != 0);
    }
    let own = |helper: &crate::model::Variable| {
        if let Unknown::Integer(term) = helper.unknown { Some(term) } else { None }
    };
    let (helpers, assignment): (Vec<Term>, _) =
        (clue.helpers.iter().filter_map(own).collect(), std::cell::RefCell::new(assignment));
    let fixed =
        |term: Term| (terms.op(term) == Op::Variable).then(|| assignment.borrow_mut().value(terms, term));
    let formulas: Vec<Formula> =
        clue.rules.iter().map(|&rule| Formula::new(terms, rule, &helpers, &fixed)).collect();
    let domains: Vec<Vec<i64>> = helpers.iter().map(|&helper| terms.set(helper).values().collect()).collect();
    let mut registers = Registers::default();
    (0..domains.iter().map(Vec::len).product()).any(|mut code: usize| {
        let digit = |domain: &Vec<i64>| {
            let value = domain[code % domain.len()];
            code /= domain.len();
            value
        };
        let values: Vec<i64> = domains.iter().map(digit).collect();
        formulas.iter().all(|formula| formula.value(&values, &mut registers) != 0)
    })
}
