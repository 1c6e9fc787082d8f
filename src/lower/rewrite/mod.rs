//! Rewrites the rules into others with the same solutions, before anything is lowered.

mod aliases;
mod boxes;
mod joints;
mod listing;
mod offsets;

use super::{Memo, Options, Rules, conjuncts};
use crate::engine::Order;
use crate::limits::Stop;
use crate::model::{Intervals, Op, Substitution, Term, Terms, Unknown, Variable};

pub use joints::Tie;
pub use listing::{MOST_VARIABLES, solutions};

struct Rewriting<'m> {
    terms: &'m mut Terms,
    rules: &'m mut Rules,
    stop: &'m Stop,
    /// The members of each `distinct` that holds outright.
    distinct: Memo<()>,
    substitution: Substitution,
    /// For each variable that is replaced, the new one that decides it.
    heirs: Memo<Term>,
}

/// If variables were replaced: each of the model's, with the term that it now equals.
pub fn rewrite(terms: &mut Terms, rules: &mut Rules, options: &Options) -> Option<Vec<(Term, Term)>> {
    if rules.integers().all(|variable| terms.is_boolean(variable)) {
        return None;
    }
    let mut distinct = Memo::new(terms.count());
    for &constraint in rules.constraints.iter().filter(|&&term| terms.op(term) == Op::Distinct) {
        terms.arguments(constraint).iter().for_each(|&member| distinct.insert(member, ()));
    }
    // An order that the user chose, and the rules that are watched, speak of the model's own variables.
    let may_replace = options.order == Order::Auto
        && terms.plugins.order.is_none()
        && rules.watched.is_empty()
        && rules.integers().count() == rules.variables.len();
    let (heirs, substitution) = (Memo::new(terms.count()), Substitution::default());
    let mut this = Rewriting { terms, rules, stop: &options.stop, distinct, substitution, heirs };
    if may_replace {
        if this.terms.has(Op::Distinct) {
            this.merge_aliases();
        }
        this.merge_joints();
    }
    let readings = (!this.substitution.is_empty()).then(|| this.substitute());
    this.gather_offsets();
    readings
}

impl Rewriting<'_> {
    /// A new variable, or a constant where there is no choice.
    fn new_variable(&mut self, domain: &Intervals) -> Term {
        match domain.bounds() {
            Some((low, high)) if low == high => self.terms.constant(low),
            _ => self.terms.variable(domain),
        }
    }

    fn substitute(&mut self) -> Vec<(Term, Term)> {
        let Self { terms, rules, substitution, heirs, stop, .. } = self;
        let mut new = |term: Term| substitution.apply(terms, term);
        let readings = rules.integers().map(|variable| (variable, new(variable))).collect();
        rules.objective.iter_mut().for_each(|objective| objective.term = new(objective.term));
        let constraints = rules.constraints.iter().take_while(|_| !stop.requested());
        let constraints: Vec<Term> =
            constraints.map(|&constraint| new(constraint)).filter(|&term| term != Term::TRUE).collect();
        rules.constraints = conjuncts(terms, &constraints);
        // An heir of a primary variable and of a helper is primary.
        let mut helpers = indexmap::IndexMap::<Term, bool, rustc_hash::FxBuildHasher>::default();
        for (variable, Variable { helper, .. }) in rules.integers().zip(&rules.variables) {
            *helpers.entry(*heirs.get(variable).unwrap_or(&variable)).or_insert(true) &= helper;
        }
        rules.variables = helpers
            .into_iter()
            .filter(|&(term, _)| terms.op(term) == Op::Variable)
            .map(|(term, helper)| Variable { unknown: Unknown::Integer(term), helper })
            .collect();
        readings
    }
}
