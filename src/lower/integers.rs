//! Integer terms, each given a variable and a propagator that defines it.

use super::Lowering;
use super::sums::Sum;
use crate::engine::{Int, Lit, State};
use crate::limits::deeper;
use crate::model::{Intervals, Objective, Op, Term};
use crate::propagators::{Arithmetic, Element, Extreme, Values, View};

impl Lowering<'_> {
    #[inline]
    pub(super) fn int(&mut self, term: Term) -> Int {
        self.ints.get(term).copied().unwrap_or_else(|| self.first_int(term))
    }

    #[inline(never)]
    fn first_int(&mut self, term: Term) -> Int {
        let plain = self.plain_word(term).map(|(variable, base)| Int::small(variable.first, base));
        let int = plain.unwrap_or_else(|| deeper(|| self.new_int(term)));
        self.ints.insert(term, int);
        int
    }

    pub(super) fn ints_of(&mut self, terms: &[Term]) -> Vec<Int> {
        terms.iter().map(|&term| self.int(term)).collect()
    }

    fn new_int(&mut self, term: Term) -> Int {
        let (op, (low, high)) = (self.terms.op(term), self.bounds(term));
        if self.is_over() {
            return Int::constant(low);
        }
        if let Some(value) = self.fixed(term) {
            return Int::constant(value);
        }
        if op.is_predicate() {
            let lit = self.lit(term);
            let view = self.view_of_lit(lit);
            return self.int_of_view(&view);
        }
        let is_viewed = op == Op::Variable || self.source(term) != Some(term);
        if is_viewed && self.has_small_view(term) {
            let view = self.view(term);
            return self.int_of_view(&view);
        }
        if op == Op::Linear {
            let sum = self.sum_of_arguments(term);
            return self.int_of_sum(sum, (low, high));
        }
        let result = self.engine.new_int(low, high);
        self.define(term, result);
        result
    }

    pub(super) fn int_of_view(&mut self, view: &View) -> Int {
        if let (Values::From(base), true) = (&view.values, view.variable.is_one_word()) {
            return Int::small(view.variable.first, *base);
        }
        let (low, high) = view.bounds(&self.engine);
        let result = self.engine.new_int(low.min(high), high);
        self.link(view, result);
        result
    }

    /// Lets `term` share the variable of `other`, if it has none yet and needs one.
    pub(super) fn define_as(&mut self, term: Term, other: Term) -> bool {
        let needs_variable = |this: &mut Self| {
            let op = this.terms.op(term);
            !matches!(op, Op::Variable | Op::Linear)
                && !op.is_predicate()
                && !this.ints.contains(term)
                && this.source(term) == Some(term)
        };
        if !needs_variable(self) {
            return false;
        }
        let (result, (low, high)) = (self.int(other), self.bounds(term));
        if !needs_variable(self) || (result.as_small().is_none() && self.is_small(term)) {
            return false;
        }
        self.engine.require(result.at_least(low));
        self.engine.require(result.at_most(high));
        self.define(term, result);
        self.ints.insert(term, result);
        true
    }

    /// Posts `result == term`.
    fn define(&mut self, term: Term, result: Int) {
        let (op, arguments) = (self.terms.op(term), self.terms.arguments(term));
        match op {
            Op::Variable => {
                for gap in self.domain(term).pieces().windows(2) {
                    self.engine.clause(&[result.at_most(gap[0][1]), result.at_least(gap[1][0])]);
                }
                if let Some(view) = self.views.get(term).cloned() {
                    self.link(&view, result);
                }
            }
            _ if self.tabulate_function(term, result) => {}
            Op::Lookup => {
                let (index, table) = (self.positions(arguments[0]), self.terms.data(term));
                let values = (0..index.variable.size as usize)
                    .map(|position| table[(index.at(position) as usize).min(table.len() - 1)]);
                self.link(
                    &View { variable: index.variable, values: Values::Table(values.collect()) },
                    result,
                );
            }
            Op::Element => {
                let (index, items) = (self.positions(arguments[0]), &arguments[1..]);
                let item = |position| match self.engine.refutes(index.variable.is(position)) {
                    true => result,
                    false => self.int(items[(index.at(position) as usize).min(items.len() - 1)]),
                };
                let items = (0..index.variable.size as usize).map(item).collect();
                self.engine.post(Element { index: index.variable, items, result });
            }
            Op::Min | Op::Max => {
                let items = self.ints_of(arguments);
                self.engine.post(Extreme { items, result, is_max: op == Op::Max });
            }
            Op::Abs => {
                let (value, (low, high)) = (self.int(arguments[0]), self.terms.bounds(arguments[0]));
                let negated = self.int_of_sum(Sum::of([(-1, value)]), (-high, -low));
                self.engine.post(Extreme { items: vec![value, negated], result, is_max: true });
            }
            Op::Divide | Op::Remainder
                if let Some(divisor) = self.fixed(arguments[1]).filter(|&divisor| divisor != 0) =>
            {
                self.divide(arguments[0], divisor, op, result);
            }
            Op::Multiply | Op::Divide | Op::Remainder | Op::Power => {
                let operands = [self.int(arguments[0]), self.int(arguments[1])];
                self.engine.post(Arithmetic { op, operands, result });
            }
            Op::Row => self.define_row(term, result),
            Op::RegionSum => self.note_region_total(term, result),
            _ => unreachable!("{op:?} has a literal or a sum"),
        }
    }

    /// Requires an `Element` to lie in the set, by a clause for each position.
    ///
    /// Of distinct items only one can have a given value, so the clause also holds backwards. That
    /// joins a permutation to its inverse, as in `place[number[c]] == c`, value by value.
    pub(super) fn require_element(&mut self, term: Term, set: &Intervals, unless: &[Lit]) {
        let (index, items) =
            (self.positions(self.terms.arguments(term)[0]), &self.terms.arguments(term)[1..]);
        let is_one_to_one =
            set.size() == 1 && !self.terms.is_boolean(term) && self.distinct_lists.contains(items);
        let chosen: Intervals =
            self.engine.positions(index.variable).map(|position| index.at(position)).collect();
        let all = Intervals::range(0, items.len() as i64 - 1);
        for at in if is_one_to_one { all } else { all.intersection(&chosen) }.values() {
            let is_chosen = self.view_within(&index, &Intervals::range(at, at));
            let fits = self.within(items[at as usize], set);
            self.clause_with(unless, &[!is_chosen, fits]);
            if is_one_to_one {
                self.clause_with(unless, &[is_chosen, !fits]);
            }
        }
    }

    /// A view of a term that indexes a table, and so has no more values than that has items.
    pub(super) fn positions(&mut self, index: Term) -> View {
        let (low, high) = self.bounds(index);
        if self.view_size(index) <= 64.max(2 * high.abs_diff(low)) {
            return self.view(index);
        }
        let int = self.int(index);
        self.view_of_int(int)
    }

    /// `dividend == divisor * quotient + remainder`, of which `op` says which `result` is.
    fn divide(&mut self, dividend: Term, divisor: i64, op: Op, result: Int) {
        let other_op = if op == Op::Divide { Op::Remainder } else { Op::Divide };
        let (low, high) =
            crate::model::binary_bounds(other_op, self.terms.bounds(dividend), (divisor, divisor));
        let other = self.engine.new_int(low as i64, high as i64);
        let (quotient, remainder) = if op == Op::Divide { (result, other) } else { (other, result) };
        let mut sum = self.sum([(1, dividend)]);
        sum.ints.extend([(-divisor, quotient), (-1, remainder)]);
        self.require_sum(sum, (Some(0), Some(0)), &[]);
    }

    pub(super) fn objective(&mut self, Objective { term, maximize }: Objective) -> Int {
        let (int, sum) = (self.int(term), self.sum([(if maximize { -1 } else { 1 }, term)]));
        let cheap_side = |(factor, int): (i64, Int), engine: &crate::engine::Builder| -> Lit {
            if factor > 0 { int.at_most(engine.low(int)) } else { int.at_least(engine.high(int)) }
        };
        for (weight, lit) in sum.lits {
            self.engine.prefer(if weight > 0 { !lit } else { lit });
        }
        for summand in sum.ints.into_iter().chain([(if maximize { -1 } else { 1 }, int)]) {
            self.engine.prefer(cheap_side(summand, &self.engine));
        }
        int
    }
}
