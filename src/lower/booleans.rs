//! Boolean terms that are required, outright or under a condition.

use smallvec::SmallVec;

use super::Lowering;
use super::forms::bare;
use super::sources::plain_lit;
use super::sums::Sum;
use crate::engine::{Int, Lit, State};
use crate::limits::deeper;
use crate::model::{Intervals, Op, Term};
use crate::propagators::Equal;

pub type Lits = SmallVec<[Lit; 8]>;

/// A condition of more literals than this is given a literal of its own.
const LONGEST_CONDITION: usize = 4;

impl Lowering<'_> {
    pub(super) fn clause_with(&mut self, unless: &[Lit], lits: &[Lit]) {
        match (unless, lits) {
            ([], &[only]) => self.engine.require(only),
            ([], _) => self.engine.clause(lits),
            _ => self.engine.clause_of(unless.iter().chain(lits).copied()),
        }
    }

    /// Whether the term's literal is known, or is only a mask on a variable.
    fn is_simple(&mut self, term: Term) -> bool {
        self.lits.contains(term)
            || self
                .source(term)
                .is_none_or(|source| self.terms.op(source) == Op::Variable && self.is_small(source))
    }

    /// Requires `term == truth`, unless one of the literals holds.
    pub(super) fn require(&mut self, term: Term, truth: bool, unless: &[Lit]) {
        if self.is_over() || unless.iter().any(|&lit| self.engine.holds(lit)) {
            return;
        }
        if self.terms.op(term) == Op::Not {
            return self.require(self.terms.arguments(term)[0], !truth, unless);
        }
        if unless.is_empty() && !self.lits.contains(term) && self.require_plainly(term, truth).is_some() {
            return self.lits.insert(term, truth.into());
        }
        let mut unless = self.unrefuted(unless);
        if unless.len() > LONGEST_CONDITION {
            unless = smallvec::smallvec![self.any(&unless)];
        }
        // A shared term is gone into once, or the work could grow exponentially.
        let is_new = !self.is_simple(term) && (unless.is_empty() || !self.entered.contains(term));
        if is_new {
            self.entered.insert(term, ());
        }
        if !(is_new && deeper(|| self.require_directly(term, truth, &unless))) {
            let lit = self.lit(term);
            self.clause_with(&unless, &[if truth { lit } else { !lit }]);
        } else if unless.is_empty() {
            self.lits.insert(term, truth.into());
        }
    }

    /// The commonest constraints, clauses and comparisons of plain variables, need none of the other tests.
    #[inline]
    fn require_plainly(&mut self, term: Term, truth: bool) -> Option<()> {
        match (self.terms.op(term), truth, self.terms.arguments(term)) {
            (Op::Or, true, parts) | (Op::And, false, parts) => {
                let mut lits = Lits::new();
                for &part in parts {
                    let (part, truth) = bare(self.terms, (part, truth));
                    let lit = plain_lit(self.terms, &self.views, part)
                        .or_else(|| Some((self.fixed_leaf(part)? == 1).into()))?;
                    lits.push(if truth { lit } else { !lit });
                }
                self.engine.clause(&lits);
                Some(())
            }
            (_, _, &[a, b]) if self.terms.is_boolean(a) || self.terms.is_boolean(b) => None,
            (Op::Equal, false, &[a, b]) => {
                self.plain_word(a).and(self.plain_word(b))?;
                self.differ(a, b).then_some(())
            }
            (Op::AtMost, _, &[a, b]) => {
                let ((a, a_base), (b, b_base)) =
                    self.plain_word(a).zip(self.plain_word(b)).filter(|(a, b)| a.0 != b.0)?;
                let (a, b) = (Int::small(a.first, a_base), Int::small(b.first, b_base));
                let (low, high) = if truth { (a, b) } else { (b, a) };
                self.at_most(Sum::of([(1, low), (-1, high)]), -i128::from(!truth), &[]);
                Some(())
            }
            _ => None,
        }
    }

    /// Returns false if there is no better way than through the term's literal.
    fn require_directly(&mut self, term: Term, truth: bool, unless: &[Lit]) -> bool {
        let (op, arguments) = (self.terms.op(term), self.terms.arguments(term));
        let is_conjunction = op == if truth { Op::And } else { Op::Or };
        if unless.is_empty() && op != Op::Distinct && self.tabulate(term, truth) {
            return true;
        }
        match op {
            _ if is_conjunction => arguments.iter().for_each(|&part| self.require(part, truth, unless)),
            Op::And | Op::Or => self.require_one(arguments, truth, unless),
            Op::In => {
                let set = self.terms.set(term);
                let is_product = self.terms.op(arguments[0]) == Op::Multiply && set.size() == 1;
                if is_product && truth && unless.is_empty() && self.require_product(term).is_some() {
                    return true;
                }
                return self.require_within(
                    arguments[0],
                    &if truth { set } else { set.complement() },
                    unless,
                );
            }
            Op::Equal => self.require_equal(arguments[0], arguments[1], truth, unless),
            Op::AtMost => {
                let difference = self.difference(arguments[0], arguments[1]);
                self.require_sum(difference, if truth { (None, Some(0)) } else { (Some(1), None) }, unless);
            }
            Op::Linear | Op::Row | Op::Element => {
                return self.require_within(term, &Intervals::range(truth.into(), truth.into()), unless);
            }
            Op::Remainder => return self.require_parity(term, truth, unless),
            _ => return truth && self.require_global(term, unless),
        }
        true
    }

    /// Requires one of the terms to have this truth. The last that is not simple keeps its structure.
    fn require_one(&mut self, parts: &[Term], truth: bool, unless: &[Lit]) {
        let kept = (0..parts.len()).rev().find(|&at| !self.is_simple(parts[at]));
        let mut others = Lits::from_slice(unless);
        for (_, &part) in parts.iter().enumerate().filter(|&(at, _)| Some(at) != kept) {
            let lit = self.lit(part);
            others.push(if truth { lit } else { !lit });
        }
        match kept {
            Some(at) if others.len() > LONGEST_CONDITION => {
                let lit = self.lit(parts[at]);
                self.clause_with(&others, &[if truth { lit } else { !lit }]);
            }
            Some(at) => self.require(parts[at], truth, &others),
            None => self.engine.clause(&others),
        }
    }

    /// Posts a constraint with a propagator of its own. False if it has none for these arguments.
    pub(super) fn require_global(&mut self, term: Term, unless: &[Lit]) -> bool {
        let arguments = self.terms.arguments(term);
        match self.terms.op(term) {
            Op::Distinct if unless.is_empty() => {
                self.distinct(arguments);
                self.distinct_lists.insert(arguments);
            }
            Op::Distinct => self.distinct_if_present(arguments, &vec![Term::TRUE; arguments.len()], unless),
            Op::DistinctPresent => self.distinct_if_present(
                &arguments[..arguments.len() / 2],
                &arguments[arguments.len() / 2..],
                unless,
            ),
            Op::Connected => self.connected(term, unless),
            Op::Loop => self.single_loop(term, unless),
            Op::NoOverlap => self.no_overlap(term, unless),
            Op::Cumulative => self.cumulative(term, unless),
            Op::Runs if unless.is_empty() => return self.require_runs(term),
            _ => return false,
        }
        true
    }

    fn require_within(&mut self, term: Term, set: &Intervals, unless: &[Lit]) -> bool {
        let (low, high) = self.terms.bounds(term);
        let set = set.intersection(&Intervals::range(low, high));
        match (self.terms.op(term), set.pieces()) {
            _ if self.ints.contains(term) || self.source(term) != Some(term) => return false,
            (Op::Linear, &[[least, most]]) => {
                let mut sum = self.sum_of_arguments(term);
                if least > low && unless.is_empty() {
                    self.add_partial_sums(&mut sum, least, most);
                }
                self.require_sum(
                    sum,
                    ((least > low).then_some(least), (most < high).then_some(most)),
                    unless,
                );
            }
            (Op::Element, _) => self.require_element(term, &set, unless),
            (Op::Row, _) if unless.is_empty() && !set.contains(high) => return self.require_rows(term, &set),
            _ => return false,
        }
        true
    }

    fn require_equal(&mut self, a: Term, b: Term, truth: bool, unless: &[Lit]) {
        if self.terms.is_boolean(a) && self.terms.is_boolean(b) {
            return self.require_equivalent(a, b, truth, unless);
        }
        let is_sum = |this: &mut Self, term| {
            this.terms.op(term) == Op::Linear
                && !(this.has_small_view(term) && this.source(term) != Some(term))
        };
        if truth && (is_sum(self, a) || is_sum(self, b)) {
            let difference = self.difference(a, b);
            return self.require_sum(difference, (Some(0), Some(0)), unless);
        }
        if unless.is_empty()
            && if truth { self.define_as(b, a) || self.define_as(a, b) } else { self.differ(a, b) }
        {
            return;
        }
        let (a, b, condition) = (self.int(a), self.int(b), !self.any(unless));
        let (same, different) = if truth { (condition, Lit::FALSE) } else { (Lit::FALSE, condition) };
        self.engine.post(Equal { a, b, same, different });
    }

    fn require_equivalent(&mut self, a: Term, b: Term, truth: bool, unless: &[Lit]) {
        for (known, other) in [(a, b), (b, a)] {
            if let Some(value) = self.fixed(known) {
                return self.require(other, (value == 1) == truth, unless);
            }
        }
        let (a, b) = (self.lit(a), self.lit(b));
        self.require_odd(&[a, b], !truth, unless);
    }
}
