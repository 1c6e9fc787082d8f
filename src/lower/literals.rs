//! The literal of a Boolean term, and of several literals together.

use super::Lowering;
use super::booleans::Lits;
use super::sources::plain_lit;
use super::views::MOST_LISTED;
use crate::engine::{Int, Lit, State};
use crate::limits::deeper;
use crate::model::{Intervals, Op, Term};
use crate::propagators::Equal;

impl Lowering<'_> {
    #[inline]
    pub(super) fn unrefuted(&self, lits: &[Lit]) -> Lits {
        let mut open = Lits::new();
        lits.iter().filter(|&&lit| !self.engine.refutes(lit)).for_each(|&lit| open.push(lit));
        open
    }

    /// A literal that is true exactly when one of these is.
    #[inline]
    pub(super) fn any(&mut self, lits: &[Lit]) -> Lit {
        match *lits {
            [] => Lit::FALSE,
            [only] | [only, Lit::FALSE] => self.engine.truth(only).map_or(only, Lit::from),
            _ => self.any_of_several(lits),
        }
    }

    fn any_of_several(&mut self, lits: &[Lit]) -> Lit {
        let mut open = self.unrefuted(lits);
        open.sort_unstable_by_key(|lit| lit.key());
        open.dedup_by(Lit::widen_to_cover);
        match open[..] {
            _ if open.iter().any(|&lit| self.engine.holds(lit)) => Lit::TRUE,
            [] => Lit::FALSE,
            [only] => only,
            _ => {
                let any = self.engine.new_lit();
                open.iter().for_each(|&lit| self.engine.clause(&[!lit, any]));
                self.clause_with(&[!any], &open);
                any
            }
        }
    }

    pub(super) fn all(&mut self, lits: &[Lit]) -> Lit {
        if let [a, b] = *lits {
            return !self.any(&[!a, !b]);
        }
        !self.any(&lits.iter().map(|&lit| !lit).collect::<Vec<_>>())
    }

    pub(super) fn lits_of(&mut self, terms: &[Term]) -> Vec<Lit> {
        terms.iter().map(|&term| self.lit(term)).collect()
    }

    /// A literal that is true exactly when the Boolean term is.
    #[inline]
    pub(super) fn lit(&mut self, term: Term) -> Lit {
        if let Some(&lit) = self.lits.get(term) {
            return lit;
        }
        self.first_lit(term)
    }

    #[inline(never)]
    fn first_lit(&mut self, term: Term) -> Lit {
        let lit = plain_lit(self.terms, &self.views, term).unwrap_or_else(|| deeper(|| self.new_lit(term)));
        self.lits.insert(term, lit);
        lit
    }

    fn new_lit(&mut self, term: Term) -> Lit {
        let (op, arguments) = (self.terms.op(term), self.terms.arguments(term));
        match op {
            _ if self.is_over() => Lit::FALSE,
            Op::Not => !self.lit(arguments[0]),
            Op::In => self.within(arguments[0], &self.terms.set(term)),
            _ if op == Op::Variable || (self.source(term) != Some(term) && self.has_small_view(term)) => {
                let view = self.view(term);
                self.view_within(&view, &Intervals::range(1, 1))
            }
            Op::And | Op::Or => {
                let lits = self.lits_of(arguments);
                if op == Op::And { self.all(&lits) } else { self.any(&lits) }
            }
            Op::Equal => self.equal(arguments[0], arguments[1]),
            Op::AtMost => {
                let (difference, lit) = (self.difference(arguments[0], arguments[1]), self.engine.new_lit());
                self.require_sum(difference.clone(), (None, Some(0)), &[!lit]);
                self.require_sum(difference, (Some(1), None), &[lit]);
                lit
            }
            Op::Remainder if let Some(lit) = self.parity(term) => lit,
            Op::Distinct | Op::DistinctPresent => !self.has_repeat(term),
            Op::Runs | Op::Accepts if let Some(lit) = self.accepted(term) => lit,
            Op::Runs | Op::NoOverlap | Op::Cumulative | Op::Connected | Op::Loop => {
                // The propagator prunes while the literal is true, and the check decides the literal.
                let truth = self.engine.new_int(0, 1);
                self.require_global(term, &[truth.at_most(0)]);
                self.check(term, truth);
                truth.at_least(1)
            }
            Op::Plugin => self.plugin(term),
            _ => self.int(term).at_least(1),
        }
    }

    pub(super) fn equal(&mut self, a: Term, b: Term) -> Lit {
        for (known, other) in [(a, b), (b, a)] {
            if let Some(value) = self.fixed(known) {
                return self.within(other, &Intervals::range(value, value));
            }
        }
        let lit = self.engine.new_lit();
        if self.terms.is_boolean(a) && self.terms.is_boolean(b) {
            let lits = [self.lit(a), self.lit(b), lit];
            self.require_odd(&lits, true, &[]);
        } else {
            let (a, b) = (self.int(a), self.int(b));
            self.engine.post(Equal { a, b, same: lit, different: !lit });
        }
        lit
    }

    /// The literal for "the term lies in the set".
    pub(super) fn within(&mut self, term: Term, set: &Intervals) -> Lit {
        let (low, high) = self.bounds(term);
        let is_listed = self.source(term).is_some_and(|source| self.views.contains(source));
        let is_bound = matches!(set.pieces(), [[least, most]] if *least <= low || *most >= high);
        let wants_bits = self.terms.op(term) != Op::Linear
            && !is_bound
            && self.view_size(term) <= MOST_LISTED
            && self
                .source(term)
                .is_some_and(|source| self.terms.op(source) == Op::Variable && !self.ints.contains(source));
        if self.has_small_view(term) || wants_bits || (is_listed && !(is_bound && self.ints.contains(term))) {
            let view = self.view(term);
            return self.view_within(&view, set);
        }
        let int = self.int(term);
        let pieces: Lits = set.pieces().iter().map(|&[least, most]| self.between(int, least, most)).collect();
        self.any(&pieces)
    }

    pub(super) fn between(&mut self, int: Int, low: i64, high: i64) -> Lit {
        if let Some(&lit) = self.equalities.get(&(int, low)).filter(|_| low == high) {
            return lit;
        }
        let lit = self.all(&[int.at_least(low), int.at_most(high)]);
        if low == high && int.as_small().is_none() {
            self.equalities.insert((int, low), lit);
        }
        lit
    }
}
