//! The levels `none`, `check` and `forward`, which use only the plain meaning of each constraint.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::views::MOST_LISTED;
use super::{Lowering, Options, Prune, Rules};
use crate::engine::Int;
use crate::model::{Formula, Op, Term, Terms, Unknown};
use crate::propagators::{Check, Input};

/// The constraints as they are checked: all as one, or else in the smallest pieces.
pub fn pieces(terms: &mut Terms, constraints: &[Term], options: &Options) -> Vec<Term> {
    if options.prune == Prune::None {
        return vec![terms.and(constraints)];
    }
    let mut pieces: IndexSet<Term, FxBuildHasher> = constraints.iter().copied().collect();
    let mut next = 0;
    while let Some(&piece) = pieces.get_index(next) {
        let arguments = terms.arguments(piece).to_vec();
        match terms.op(piece) {
            Op::And => pieces.extend(arguments),
            Op::Distinct => {
                for (at, &b) in arguments.iter().enumerate().take_while(|_| !options.stop.requested()) {
                    for &a in &arguments[..at] {
                        let equal = terms.equal(a, b);
                        pieces.insert(terms.not(equal));
                    }
                }
            }
            _ => {}
        }
        next += 1;
    }
    pieces.into_iter().filter(|&piece| !matches!(terms.op(piece), Op::And | Op::Distinct)).collect()
}

/// The variables under some terms, in the order of their declaration.
pub fn variables_under(terms: &Terms, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
    let mut variables = terms.under(roots);
    variables.retain(|&term| terms.op(term) == Op::Variable);
    variables
}

impl Lowering<'_> {
    /// Posts the constraints, and gives the objective.
    pub(super) fn check_all(&mut self, rules: &Rules, prune: Prune) -> Option<Int> {
        let mut waits_for = Vec::new();
        for variable in &rules.variables {
            match variable.unknown {
                Unknown::Integer(variable) => {
                    if self.view_size(variable) <= MOST_LISTED && !self.is_over() {
                        self.view(variable);
                    }
                    waits_for.push(variable);
                }
                // Only a finished walk has a last vertex.
                Unknown::Walk(walk) => waits_for.push(self.terms.walks[walk].last),
            }
        }
        waits_for.retain(|_| prune == Prune::None);
        let check = |this: &mut Self, term: Term, result: Int| {
            if !this.is_over() {
                let variables = variables_under(this.terms, waits_for.iter().copied().chain([term]));
                let inputs = variables.iter().map(|&variable| this.input(variable)).collect();
                this.engine.post(Check::new(
                    Formula::new(this.terms, term, &variables, &|_| None),
                    inputs,
                    result,
                    prune == Prune::Forward,
                ));
            }
        };
        rules.constraints.iter().for_each(|&constraint| check(self, constraint, Int::constant(1)));
        rules.objective.map(|objective| {
            let (low, high) = self.terms.bounds(objective.term);
            let result = self.engine.new_int(low, high);
            check(self, objective.term, result);
            result
        })
    }

    /// Posts `result == term` by the term's plain meaning, once its arguments are set.
    pub(super) fn check(&mut self, term: Term, result: Int) {
        let mut arguments = self.terms.arguments(term).to_vec();
        arguments.sort_unstable();
        arguments.dedup();
        let input = |&argument: &Term| {
            if self.terms.is_boolean(argument) {
                Input::Lit(self.lit(argument))
            } else {
                Input::Int(self.int(argument))
            }
        };
        let inputs = arguments.iter().map(input).collect();
        if !self.is_over() {
            self.engine.post(Check::new(
                Formula::new(self.terms, term, &arguments, &|_| None),
                inputs,
                result,
                true,
            ));
        }
    }
}
