//! Linear terms: flattened into weighted literals and integers, then bounded.

use std::collections::BTreeMap;

use super::Lowering;

use crate::engine::{Int, Lit, Outlook, State, bits};
use crate::model::{Op, Term};
use crate::propagators::{Equal, Linear, Precedes, Total, Values, View};

/// Literals may weigh this much together, which leaves the propagator room in 64 bits.
const HEAVIEST: i128 = 1 << 61;

/// The sums within a sum, each with its factor.
type Nested = BTreeMap<Term, i64>;

#[derive(Clone, Default)]
pub struct Sum {
    pub constant: i128,
    pub lits: Vec<(i64, Lit)>,
    pub ints: Vec<(i64, Int)>,
}

impl Sum {
    pub fn of(ints: impl IntoIterator<Item = (i64, Int)>) -> Self {
        Self { ints: ints.into_iter().collect(), ..Self::default() }
    }

    pub fn count(lits: impl IntoIterator<Item = Lit>) -> Self {
        Self { lits: lits.into_iter().map(|lit| (1, lit)).collect(), ..Self::default() }
    }

    /// Keeps the weights positive.
    pub fn negated(mut self) -> Self {
        self.constant = -self.constant - self.weight();
        self.lits.iter_mut().for_each(|(_, lit)| *lit = !*lit);
        self.ints.iter_mut().for_each(|(factor, _)| *factor = -*factor);
        self
    }

    fn weight(&self) -> i128 {
        self.lits.iter().map(|&(weight, _)| i128::from(weight)).sum()
    }

    /// The weights must be positive.
    pub fn bounds(&self, state: &impl State) -> (i128, i128) {
        self.ints.iter().fold(
            (self.constant, self.constant + self.weight()),
            |(least, most), &(factor, int)| {
                let [a, b] =
                    [state.low(int), state.high(int)].map(|end| i128::from(factor) * i128::from(end));
                (least + a.min(b), most + a.max(b))
            },
        )
    }
}

impl Lowering<'_> {
    pub(super) fn difference(&mut self, a: Term, b: Term) -> Sum {
        self.sum([(1, a), (-1, b)])
    }

    /// A `Linear` term, spelt out even if its own value is known.
    pub(super) fn sum_of_arguments(&mut self, term: Term) -> Sum {
        let data = self.terms.data(term);
        let mut sum = self.sum(data[1..].iter().copied().zip(self.terms.arguments(term).iter().copied()));
        sum.constant += i128::from(data[0]);
        sum
    }

    pub(super) fn sum(&mut self, summands: impl IntoIterator<Item = (i64, Term)>) -> Sum {
        let summands = summands.into_iter();
        let mut sum = Sum { lits: Vec::with_capacity(summands.size_hint().0), ..Sum::default() };
        let mut nested = Nested::new();
        summands.for_each(|(factor, term)| self.add(&mut sum, &mut nested, factor, term));
        if !nested.is_empty() {
            self.add_nested(&mut sum, nested);
        }
        sum
    }

    /// They are taken outermost first, so that a sum that is shared is spelt out once.
    fn add_nested(&mut self, sum: &mut Sum, mut nested: Nested) {
        while let Some((term, factor)) = nested.pop_last() {
            let data = self.terms.data(term);
            if data[1..]
                .iter()
                .any(|inner| inner.checked_mul(factor).is_none_or(|product| product == i64::MIN))
            {
                sum.ints.push((factor, self.int(term)));
                continue;
            }
            sum.constant += i128::from(factor) * i128::from(data[0]);
            for (inner, &argument) in data[1..].iter().zip(self.terms.arguments(term)) {
                self.add(sum, &mut nested, factor * inner, argument);
            }
        }
    }

    fn add(&mut self, sum: &mut Sum, nested: &mut Nested, factor: i64, term: Term) {
        let (low, high) = self.bounds(term);
        if low == high {
            sum.constant += i128::from(factor) * i128::from(low);
        } else if self.terms.op(term) == Op::Linear {
            let so_far = nested.entry(term).or_insert(0);
            match so_far.checked_add(factor).filter(|&total| total != i64::MIN) {
                Some(total) => *so_far = total,
                None => sum.ints.push((factor, self.int(term))),
            }
        } else if self.terms.is_boolean(term) {
            sum.lits.push((factor, self.lit(term)));
        } else if !(self.terms.op(term) != Op::Variable
            && self.source(term) != Some(term)
            && self.has_small_view(term)
            && self.add_steps(sum, factor, term))
        {
            sum.ints.push((factor, self.int(term)));
        }
    }

    /// Adds a table over one word as its smallest value, and a literal for each step up from it.
    fn add_steps(&mut self, sum: &mut Sum, factor: i64, term: Term) -> bool {
        let View { variable, values: Values::Table(table) } = self.view(term) else { return false };
        let (mut reached, start) = (self.engine.mask(variable, 0), sum.lits.len());
        let least = |positions: u64| bits(positions).map(|position| table[position]).min();
        let Some(lowest) = least(reached) else { return false };
        let mut below = lowest;
        loop {
            reached = bits(reached)
                .fold(0, |above, position| above | u64::from(table[position] > below) << position);
            let Some(value) = least(reached) else { break };
            let step = value.checked_sub(below).and_then(|step| step.checked_mul(factor));
            let Some(weight) = step.filter(|&weight| weight != i64::MIN) else {
                sum.lits.truncate(start);
                return false;
            };
            sum.lits.push((weight, variable.keeps(0, reached)));
            below = value;
        }
        sum.constant += i128::from(factor) * i128::from(lowest);
        true
    }

    /// Takes out what is fixed, merges repeats, and makes the weights of the literals positive.
    pub(super) fn tidy(&mut self, sum: &mut Sum) {
        let Sum { constant, lits, ints } = sum;
        lits.retain_mut(|(weight, lit)| {
            let truth = self.engine.truth(*lit);
            // Of a literal and its negation, the one without the lowest value stands for both.
            if let (None, Some((word, mask))) = (truth, lit.as_mask()) {
                let domain = self.engine.word(word as usize);
                let flips = mask >> domain.trailing_zeros() & 1 == 1;
                *constant += if flips { i128::from(*weight) } else { 0 };
                (*weight, *lit) = if flips {
                    (-*weight, Lit::among(word, !mask & domain))
                } else {
                    (*weight, Lit::among(word, mask & domain))
                };
            }
            *constant += if truth == Some(true) { i128::from(*weight) } else { 0 };
            truth.is_none()
        });
        if !lits.is_sorted_by(|a, b| a.1.key() < b.1.key()) {
            lits.sort_unstable_by_key(|(_, lit)| lit.key());
            lits.dedup_by(|next, kept| next.1 == kept.1 && merge(&mut kept.0, next.0));
        }
        let mut total = 0;
        lits.retain_mut(|(weight, lit)| {
            if *weight < 0 {
                *constant += i128::from(*weight);
                (*weight, *lit) = (-*weight, !*lit);
            }
            total += i128::from(*weight);
            *weight != 0
        });
        if total > HEAVIEST {
            for (weight, lit) in std::mem::take(lits) {
                let bit = self.engine.new_int(0, 1);
                self.engine.equate(bit.at_least(1), lit);
                ints.push((weight, bit));
            }
        }
        ints.retain(|&(factor, int)| {
            self.engine.fixed(int).map(|value| *constant += i128::from(factor) * i128::from(value)).is_none()
        });
        if ints.len() > 1 || ints.first().is_some_and(|&(factor, _)| factor == 0) {
            self.merge_ints(sum);
        }
    }

    /// The propagator may not see one word twice, as it would through two offsets of a variable.
    fn merge_ints(&mut self, Sum { constant, ints, .. }: &mut Sum) {
        let word = |int: Int| int.at_most(0).index();
        ints.sort_by_key(|&(_, int)| word(int));
        ints.dedup_by(|(factor, int), (total, kept)| {
            let offset = i128::from(self.engine.low(*int)) - i128::from(self.engine.low(*kept));
            let merged = word(*int) == word(*kept) && merge(total, *factor);
            *constant += if merged { i128::from(*factor) * offset } else { 0 };
            merged
        });
        ints.retain(|(factor, _)| *factor != 0);
        for at in (1..ints.len()).rev() {
            if word(ints[at].1) == word(ints[at - 1].1) {
                let (low, high) = self.engine.bounds(ints[at].1);
                let copy = self.engine.new_int(low, high);
                self.engine.post(Equal {
                    a: std::mem::replace(&mut ints[at].1, copy),
                    b: copy,
                    same: Lit::TRUE,
                    different: Lit::FALSE,
                });
            }
        }
    }

    /// A new integer that equals the sum, which is known to lie within `bounds`.
    pub(super) fn int_of_sum(&mut self, mut sum: Sum, bounds: (i64, i64)) -> Int {
        let counted = self.as_count(&sum);
        self.tidy(&mut sum);
        let (least, most) = sum.bounds(&self.engine);
        let [low, high] = [least, most].map(|end| end.clamp(bounds.0.into(), bounds.1.into()) as i64);
        let result = self.engine.new_int(low, high);
        counted.into_iter().for_each(|counted| self.counts.note(counted, result));
        sum.ints.push((-1, result));
        self.require_sum(sum, (Some(0), Some(0)), &[]);
        result
    }

    pub(super) fn require_sum(
        &mut self,
        mut sum: Sum,
        (least, most): (Option<i64>, Option<i64>),
        unless: &[Lit],
    ) {
        self.tidy(&mut sum);
        // Bounds alone would creep across the whole range before they saw that no multiple fits.
        let factors =
            sum.lits.iter().map(|&(weight, _)| weight).chain(sum.ints.iter().map(|&(factor, _)| factor));
        if least == most
            && let Some(total) = least
            && let step @ 2.. = factors.fold(0, common_divisor)
            && (i128::from(total) - sum.constant) % i128::from(step) != 0
        {
            return self.engine.clause(unless);
        }
        if unless.is_empty()
            && least == most
            && let Some(total) = least.and_then(|total| self.as_total(&sum, total))
        {
            // Its reasons name every variable.
            self.settings.outlook.note(Outlook::Doubtful);
            return self.engine.post(total);
        }
        if unless.is_empty() {
            self.note_row(&sum, (least, most));
        }
        let condition = [if sum.ints.is_empty() { Lit::FALSE } else { self.any(unless) }];
        let unless = if sum.ints.is_empty() { unless } else { &condition };
        match (least, most) {
            (Some(least), None) => self.at_most(sum.negated(), -i128::from(least), unless),
            (_, Some(most)) => {
                least
                    .into_iter()
                    .for_each(|least| self.at_most(sum.clone().negated(), -i128::from(least), unless));
                self.at_most(sum, most.into(), unless);
            }
            (None, None) => {}
        }
    }

    /// The propagator for a tidy sum having this value, if it just adds up members of one `distinct`.
    fn as_total(&self, sum: &Sum, total: i64) -> Option<Total> {
        let is_plain = sum.lits.is_empty() && (3..64).contains(&sum.ints.len()) && !self.groups.is_empty();
        let (mut words, mut total) = (is_plain.then(Vec::new)?, i128::from(total) - sum.constant);
        for &(factor, int) in &sum.ints {
            let (word, base) = int.as_small().filter(|_| factor == 1)?;
            words.push(word);
            total -= i128::from(base);
        }
        self.are_grouped(&words).then(|| Total { words, total: total.clamp(-1, 1 << 20) as i64 })
    }

    /// The sum must be tidy, though its integers may be fixed.
    pub(super) fn at_most(&mut self, sum: Sum, most: i128, unless: &[Lit]) {
        let ((lowest, highest), bound) = (sum.bounds(&self.engine), most - sum.constant);
        if highest <= most {
            return;
        }
        match (&sum.lits[..], &sum.ints[..]) {
            _ if lowest > most => self.engine.clause(unless),
            ([], &[(factor, int)]) => {
                let reach = bound.div_euclid(factor.abs().into()) as i64;
                self.clause_with(
                    unless,
                    &[if factor > 0 { int.at_most(reach) } else { int.at_least(-reach) }],
                );
            }
            ([], &[(1, a), (-1, b)] | &[(-1, b), (1, a)])
                if let Some(((before, a_base), (after, b_base))) = a.as_small().zip(b.as_small())
                    && unless.iter().all(|&lit| self.engine.refutes(lit)) =>
            {
                // The bounds above leave it within a word's width.
                let gap = (i128::from(a_base) - i128::from(b_base) - bound) as i32;
                self.engine.post(Precedes { before, after, gap });
            }
            (lits, []) if self.count_by_clauses(lits, bound as i64, unless) => {}
            _ => {
                let condition = !self.any(unless);
                let linear = Linear::new(&mut self.engine, sum.lits, sum.ints, bound, condition);
                self.engine.post(linear);
            }
        }
    }
}

/// Adds to a factor, unless that would overflow.
fn merge(total: &mut i64, more: i64) -> bool {
    total.checked_add(more).filter(|&sum| sum != i64::MIN).map(|sum| *total = sum).is_some()
}

fn common_divisor(a: i64, b: i64) -> i64 {
    if a == 1 || b == 0 { a.abs() } else { common_divisor(b, a % b) }
}
