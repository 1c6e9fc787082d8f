//! Boolean terms: required outright or under a condition, or else given a literal.

use smallvec::SmallVec;

use super::Lowering;
use super::forms::bare;
use super::views::{MOST_LISTED, plain_lit};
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

    #[inline]
    fn unrefuted(&self, lits: &[Lit]) -> Lits {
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

    /// The commonest constraints, a clause and `x != y` on plain variables, need none of the other tests.
    #[inline]
    fn require_plainly(&mut self, term: Term, truth: bool) -> Option<()> {
        match (self.terms.op(term), truth, self.terms.arguments(term)) {
            (Op::Or, true, parts) | (Op::And, false, parts) => {
                let mut lits = Lits::new();
                for &part in parts {
                    let (part, truth) = bare(self.terms, (part, truth));
                    let lit = plain_lit(self.terms, &self.views, part)?;
                    lits.push(if truth { lit } else { !lit });
                }
                self.engine.clause(&lits);
                Some(())
            }
            (Op::Equal, false, &[a, b]) if !(self.terms.is_boolean(a) && self.terms.is_boolean(b)) => {
                self.plain_word(a).and(self.plain_word(b))?;
                self.differ(a, b).then_some(())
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
    fn require_global(&mut self, term: Term, unless: &[Lit]) -> bool {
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
