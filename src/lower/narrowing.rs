//! Reads the constraints that only restrict one term, before anything is built.
//!
//! Clues are mostly of this kind. A variable that they fix is then a constant to all the rest.

use super::Lowering;
use crate::model::{Intervals, Op, Term, Terms};

/// Calls `visit` with each term and set that `term == truth` puts it in. False if that is not all it says.
pub fn restrictions(
    terms: &Terms,
    term: Term,
    truth: bool,
    visit: &mut dyn FnMut(Term, Intervals) -> bool,
) -> bool {
    match (terms.op(term), truth) {
        (Op::Not, _) => restrictions(terms, terms.arguments(term)[0], !truth, visit),
        (Op::And, true) | (Op::Or, false) => {
            // Only one layer, since shared terms could make a deeper walk exponential.
            let nests = |&part: &Term| {
                matches!(terms.op(part), Op::And | Op::Or)
                    || (terms.op(part) == Op::Not
                        && matches!(terms.op(terms.arguments(part)[0]), Op::And | Op::Or))
            };
            let parts = terms.arguments(term).iter();
            parts.filter(|&part| nests(part) || !restrictions(terms, *part, truth, visit)).count() == 0
        }
        (Op::In, true) => visit(terms.arguments(term)[0], terms.set(term)),
        (Op::In, false) => visit(terms.arguments(term)[0], terms.set(term).complement()),
        (Op::Variable, _) => visit(term, Intervals::range(truth.into(), truth.into())),
        _ => false,
    }
}

impl Lowering<'_> {
    /// Returns whether the constraint is now wholly in the domains of variables.
    pub(super) fn narrow(&mut self, constraint: Term) -> bool {
        restrictions(self.terms, constraint, true, &mut |term, set| {
            let narrower = self.domain(term).intersection(&set);
            self.narrowed.insert(term, narrower);
            let is_variable = self.terms.op(term) == Op::Variable;
            self.pinned.extend((!is_variable).then_some(term));
            is_variable
        })
    }

    /// A set that the term's value must lie in.
    pub(super) fn domain(&self, term: Term) -> Intervals {
        match self.narrowed.get(term) {
            Some(set) => set.clone(),
            None if self.terms.op(term) == Op::Variable => self.terms.set(term),
            None => Intervals::range(self.terms.bounds(term).0, self.terms.bounds(term).1),
        }
    }

    /// The bounds of [`Self::domain`], or if that is empty, any value that the term could have had.
    #[inline]
    pub(super) fn bounds(&self, term: Term) -> (i64, i64) {
        let (low, high) = self.terms.bounds(term);
        self.narrowed.get(term).map_or((low, high), |set| set.bounds().unwrap_or((low, low)))
    }

    /// The value of a constant, or of a variable with only one.
    #[inline]
    pub(super) fn fixed_leaf(&self, term: Term) -> Option<i64> {
        let (low, high) = self.bounds(term);
        (low == high && matches!(self.terms.op(term), Op::Constant | Op::Variable)).then_some(low)
    }
}
