//! A solution, and the clues that are true of it.

use std::cell::RefCell;

use fastrand::Rng;

use super::catalog::{Catalog, Clue};
use crate::model::{Assignment, Formula, Op, Registers, Term, Terms, Variable};

#[derive(PartialEq)]
pub struct Sample {
    /// By place in [`Catalog::integers`].
    pub values: Vec<i64>,
    /// By cell: one of its clues that holds.
    pub clues: Vec<Option<usize>>,
}

impl Sample {
    /// The clues of an `earlier` sample stay where they still hold.
    pub fn of(
        catalog: &Catalog,
        assignment: &mut Assignment,
        earlier: Option<&Self>,
        random: &mut Rng,
    ) -> Self {
        let terms = &catalog.translator.terms;
        let values: Vec<i64> =
            catalog.integers.iter().map(|&(term, _)| assignment.value(terms, term)).collect();
        let mut holding = Vec::new();
        let pick = |(cell, clues): (usize, &Vec<Clue>)| {
            let kept = earlier.and_then(|earlier| earlier.clues[cell]);
            if kept.is_some_and(|at| holds(&clues[at], terms, assignment)) {
                return kept;
            }
            holding.clear();
            holding.extend((0..clues.len()).filter(|&at| holds(&clues[at], terms, assignment)));
            random.choice(&holding).copied()
        };
        Self { values, clues: catalog.clues.iter().enumerate().map(pick).collect() }
    }

    pub fn clue<'c>(&self, catalog: &'c Catalog, cell: usize) -> Option<&'c Clue> {
        self.clues[cell].map(|at| &catalog.clues[cell][at])
    }

    /// The variables that lie at a cell: those of its clue, or else of the first that it could have.
    pub fn scope<'c>(&self, catalog: &'c Catalog, cell: usize) -> &'c [usize] {
        catalog.clues[cell].get(self.clues[cell].unwrap_or(0)).map_or(&[], |clue| &clue.scope)
    }
}

/// Whether the clue holds for some values of its own helpers.
#[inline]
fn holds(clue: &Clue, terms: &Terms, assignment: &mut Assignment) -> bool {
    if clue.helpers.is_empty() {
        return clue.rules.iter().all(|&rule| assignment.value(terms, rule) != 0);
    }
    let (helpers, assignment): (Vec<Term>, _) =
        (clue.helpers.iter().filter_map(Variable::term).collect(), RefCell::new(assignment));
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
