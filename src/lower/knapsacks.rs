//! An objective that trades against a capacity, as value does against weight in a knapsack.
//!
//! Any multiple of the capacity's slack may be added to the objective's bound. The multiple at which
//! a greedy filling runs out of room makes that the bound of the linear relaxation.

use rustc_hash::FxHashMap;

use super::Lowering;
use super::sums::Sum;
use crate::engine::{Int, Lit};
use crate::model::{Objective, Op, Term};

/// Among fewer items the search is short anyway.
const FEWEST_ITEMS: usize = 8;
const MOST_CAPACITIES: usize = 32;
/// Weights stay below this, so that products of two can be added up.
const HEAVIEST: i64 = 1 << 24;

fn is_light(sum: &Sum) -> bool {
    sum.ints.is_empty()
        && sum.lits.len() >= FEWEST_ITEMS
        && sum.constant.abs() < 1 << 36
        && sum.lits.iter().all(|&(weight, _)| weight < HEAVIEST)
}

impl Lowering<'_> {
    /// `total` is the objective's integer.
    pub(super) fn add_knapsacks(&mut self, Objective { term, maximize }: Objective, total: Int) {
        let sign = if maximize { -1 } else { 1 };
        let mut cost = self.sum([(sign, term)]);
        self.tidy(&mut cost);
        let is_weighted = |sum: &&Term| {
            self.terms.op(**sum) == Op::Linear
                && self.terms.data(**sum)[1..].iter().any(|factor| factor.abs() > 1)
        };
        let sums: Vec<Term> = self.pinned.iter().filter(is_weighted).take(MOST_CAPACITIES).copied().collect();
        for sum in sums.into_iter().filter(|_| is_light(&cost)) {
            let ((low, high), mut load) = (self.bounds(sum), self.sum_of_arguments(sum));
            self.tidy(&mut load);
            for (load, most) in [(load.clone(), high), (load.negated(), -low)] {
                let room = i128::from(most) - load.constant;
                let Some((saving, weight)) = is_light(&load).then(|| critical(&cost, &load, room)).flatten()
                else {
                    continue;
                };
                // weight * (cost - sign * total) + saving * (load - most) <= 0
                let mut bound = Sum::of([(-sign * weight, total)]);
                bound.constant = i128::from(weight) * cost.constant - i128::from(saving) * room;
                bound.lits.extend(cost.lits.iter().map(|&(price, lit)| (weight * price, lit)));
                bound.lits.extend(load.lits.iter().map(|&(size, lit)| (saving * size, lit)));
                self.require_sum(bound, (None, Some(0)), &[]);
            }
        }
    }
}

/// The saving and the weight of the first item that no longer fits, when the best for their weight go first.
fn critical(cost: &Sum, load: &Sum, mut room: i128) -> Option<(i64, i64)> {
    // A Boolean's two literals are single bits of its word, or the complements of those.
    let key = |lit: Lit| lit.as_mask().map(|(word, mask)| (word, mask & 3));
    let savings: FxHashMap<_, i64> = cost.lits.iter().map(|&(price, lit)| (key(!lit), price)).collect();
    let mut items: Vec<(i64, i64)> =
        load.lits.iter().filter_map(|&(weight, lit)| Some((*savings.get(&key(lit))?, weight))).collect();
    items.sort_by(|a, b| (b.0 * a.1).cmp(&(a.0 * b.1)));
    (items.len() >= FEWEST_ITEMS / 2).then_some(items)?.into_iter().find(|&(_, weight)| {
        room -= i128::from(weight);
        room < 0
    })
}
