//! `condition implies sum(w * lit) + sum(a * x) <= bound`, with every weight `w` positive.
//!
//! The engine adds up the true literals as it reads the trail, and wakes this only when one of the
//! others might no longer fit. A run is O(1) for the literals and O(n) for the integers.

use crate::engine::{
    Builder, Cell, Difference, Int, Lit, Outcome, Past, Propagator, State, Store, Subscriptions, bits,
};

const NO_TARGET: u32 = u32::MAX;

#[derive(Clone)]
pub struct Linear {
    /// Heaviest first.
    lits: Vec<(i64, Lit)>,
    /// No variable twice.
    ints: Vec<(i64, Int)>,
    bound: i128,
    condition: Lit,
    /// An allowance less the weight of the true literals, which wakes this if negative. Then that allowance.
    account: Cell,
}

impl Linear {
    /// The weights must add up to less than 2^62.
    pub fn new(
        engine: &mut Builder,
        mut lits: Vec<(i64, Lit)>,
        ints: Vec<(i64, Int)>,
        bound: i128,
        condition: Lit,
    ) -> Self {
        lits.sort_by_key(|&(weight, _)| -weight);
        Self { lits, ints, bound, condition, account: engine.new_cells([0, 0]) }
    }
}

/// The end of the variable's domain that makes its term smallest.
#[inline]
fn cheapest(state: &impl State, factor: i64, int: Int) -> i64 {
    if factor > 0 { state.low(int) } else { state.high(int) }
}

#[inline]
fn product(factor: i64, value: i64) -> i128 {
    i128::from(factor) * i128::from(value)
}

/// How many whole steps of `factor` fit in `room`, which is not negative.
#[inline]
fn steps(room: i128, factor: i64) -> u64 {
    let room = u64::try_from(room).unwrap_or(u64::MAX);
    if factor.abs() == 1 { room } else { room / factor.unsigned_abs() }
}

impl Propagator for Linear {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.truth(self.condition);
        self.lits.iter().for_each(|&(weight, lit)| on.spend(lit, weight, self.account));
        self.ints
            .iter()
            .for_each(|&(factor, int)| on.change(if factor > 0 { int.at_least(0) } else { int.at_most(0) }));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        if store.refutes(self.condition) {
            return Ok(());
        }
        let spent = store.cell(self.account.at(1)) - store.cell(self.account);
        let (mut slack, mut largest) =
            (self.bound - i128::from(spent), self.lits.first().map_or(0, |&(weight, _)| weight.into()));
        for &(factor, int) in &self.ints {
            let (low, high) = store.bounds(int);
            slack -= product(factor, if factor > 0 { low } else { high });
            largest = largest.max(i128::from(factor.unsigned_abs()) * i128::from(high.abs_diff(low)));
        }
        if slack < 0 {
            return store.enforce(!self.condition, NO_TARGET);
        }
        let is_on = store.holds(self.condition);
        let spare = if is_on { slack - largest } else { slack };
        let allowance = spare.clamp(0, 1 << 61) as i64;
        if !self.lits.is_empty() && allowance != store.cell(self.account) {
            store.set_cell(self.account, allowance);
            store.set_cell(self.account.at(1), allowance + spent);
        }
        if spare >= 0 {
            return Ok(());
        }
        // The bounds come first: a literal on an integer's word could move what `slack` counted.
        for (&(factor, int), hint) in self.ints.iter().zip(self.lits.len() as u32..) {
            let (low, high) = store.bounds(int);
            if i128::from(factor.unsigned_abs()) * i128::from(high.abs_diff(low)) > slack {
                let reach = steps(slack, factor) as i64;
                let within = if factor > 0 {
                    int.at_most(low.wrapping_add(reach))
                } else {
                    int.at_least(high.wrapping_sub(reach))
                };
                store.enforce(within, hint)?;
            }
        }
        let heavy = &self.lits[..self.lits.partition_point(|&(weight, _)| i128::from(weight) > slack)];
        for (chunk, first) in heavy.chunks(64).zip((0..).step_by(64)) {
            // Finding the open ones first keeps unpredictable branches out of the scan.
            let open = chunk
                .iter()
                .rev()
                .fold(0, |open, &(_, lit)| open << 1 | u64::from(!store.holds(lit) & !store.refutes(lit)));
            for at in bits(open) {
                if !store.holds(chunk[at].1) {
                    store.enforce(!chunk[at].1, first + at as u32)?;
                }
            }
        }
        Ok(())
    }

    /// Between its two widest variables, with all else at its cheapest.
    fn differences(&self, store: &Store, differences: &mut Vec<Difference>) {
        let mut ints = self.ints.clone();
        ints.sort_by_key(|&(_, int)| std::cmp::Reverse(store.high(int).abs_diff(store.low(int))));
        let [first, second, rest @ ..] = &ints[..] else { return };
        let [smaller, negated] =
            [first, second].map(|&(factor, int)| if factor > 0 { int.at_most(0) } else { int.at_least(0) });
        if !store.holds(self.condition)
            || first.0.abs() != second.0.abs()
            || !smaller.is_bound()
            || !negated.is_bound()
        {
            return;
        }
        let (mut room, mut facts) = (self.bound, vec![self.condition]);
        for &(weight, lit) in self.lits.iter().filter(|&&(_, lit)| store.holds(lit)) {
            room -= i128::from(weight);
            facts.push(lit);
        }
        for &(factor, int) in rest {
            let value = cheapest(store, factor, int);
            room -= product(factor, value);
            facts.push(if factor > 0 { int.at_least(value) } else { int.at_most(value) });
        }
        differences.push(Difference {
            smaller,
            larger: !negated,
            offset: room.div_euclid(first.0.abs().into()),
            facts,
        });
    }

    fn explain(&self, past: &Past, lit: Lit, hint: u32, facts: &mut Vec<Lit>) {
        let target = (hint as usize).wrapping_sub(self.lits.len());
        // By how much the sum would pass the bound, beyond the 1 that is needed.
        let mut excess =
            -self.bound - 1 + self.lits.get(hint as usize).map_or(0, |&(weight, _)| i128::from(weight));
        for (at, &(factor, int)) in self.ints.iter().enumerate() {
            let value =
                if at == target { int.nearest_outside(lit, factor > 0) } else { cheapest(past, factor, int) };
            excess += product(factor, value);
        }
        let start = facts.len();
        for &(weight, lit) in self.lits.iter().filter(|&&(_, lit)| past.holds(lit)) {
            excess += i128::from(weight);
            facts.push(lit);
        }
        if excess > 0 && facts.len() > start {
            facts.truncate(start);
            for &(weight, lit) in
                self.lits.iter().rev().filter(|&&(_, lit)| past.holds(lit) && !past.is_given(lit))
            {
                if i128::from(weight) <= excess { excess -= i128::from(weight) } else { facts.push(lit) }
            }
        }
        for (_, &(factor, int)) in self.ints.iter().enumerate().filter(|&(at, _)| at != target) {
            let (value, given) = (cheapest(past, factor, int), cheapest(&past.root(), factor, int));
            let eased = steps(excess, factor).min(value.abs_diff(given));
            excess -= i128::from(factor.unsigned_abs()) * i128::from(eased);
            facts.push(if factor > 0 {
                int.at_least(value.wrapping_sub(eased as i64))
            } else {
                int.at_most(value.wrapping_add(eased as i64))
            });
        }
        if hint != NO_TARGET {
            facts.push(self.condition);
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let (condition, bound) = (case.lit(), case.random.i64(-6..12));
        let lits: Vec<_> =
            (0..case.random.usize(0..4)).map(|_| (case.random.i64(1..5), case.lit())).collect();
        let ints: Vec<_> = (0..case.random.usize(0..3))
            .map(|_| ([-3, -1, 1, 2][case.random.usize(..4)], case.int(-2, 3)))
            .collect();
        let linear = Linear::new(&mut case.engine, lits.clone(), ints.clone(), bound.into(), condition);
        case.post(linear, move |at| {
            let lits = lits.iter().map(|&(weight, lit)| weight * i64::from(at.holds(lit)));
            !at.holds(condition)
                || lits.chain(ints.iter().map(|&(factor, int)| factor * at.low(int))).sum::<i64>() <= bound
        })
    });
}
