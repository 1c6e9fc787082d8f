//! `result == values[position]`, on the bounds of the result: joins a view to an integer.
//!
//! O(size of the domain) for a run, or O(words) where the values count up.

use std::sync::Arc;

use crate::engine::{Enum, Int, Lit, Outcome, Past, Propagator, State, Store, Subscriptions, bits};

/// The integer that each position of a variable stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Values {
    /// This, then one more for each position.
    From(i64),
    Table(Arc<[i64]>),
}

/// A function of one variable, which needs no variable or propagator of its own.
#[derive(Clone, Debug)]
pub struct View {
    pub variable: Enum,
    pub values: Values,
}

impl View {
    pub fn constant(value: i64) -> Self {
        Self { variable: Enum { first: 0, size: 1 }, values: Values::From(value) }
    }

    #[inline]
    pub fn at(&self, position: usize) -> i64 {
        match &self.values {
            Values::From(base) => base.wrapping_add(position as i64),
            Values::Table(table) => table[position],
        }
    }

    /// The values must increase.
    pub fn position_of(&self, value: i64) -> Option<usize> {
        match &self.values {
            Values::From(base) => usize::try_from(value.checked_sub(*base)?)
                .ok()
                .filter(|&position| position < self.variable.size as usize),
            Values::Table(table) => table.binary_search(&value).ok(),
        }
    }

    /// The positions of one word whose values pass the test.
    #[inline]
    pub fn mask_where(&self, word: usize, mut test: impl FnMut(i64) -> bool) -> u64 {
        let count = if self.variable.is_one_word() {
            self.variable.size as usize
        } else {
            (self.variable.size as usize - 63 * word).min(63)
        };
        (0..count).fold(0, |mask, bit| mask | u64::from(test(self.at(63 * word + bit))) << bit)
    }

    /// The positions of one word whose values lie in a range.
    #[inline]
    pub fn mask_within(&self, word: usize, low: i64, high: i64) -> u64 {
        match self.values {
            Values::From(base) => {
                let int = Int::small(0, base + 63 * word as i64);
                int.at_least(low)
                    .and(int.at_most(high))
                    .and_then(Lit::as_mask)
                    .map_or(0, |(_, mask)| mask & !self.variable.elsewhere())
            }
            Values::Table(_) => self.mask_where(word, |value| (low..=high).contains(&value)),
        }
    }

    pub fn bounds(&self, state: &impl State) -> (i64, i64) {
        let (mut low, mut high) = (i64::MAX, i64::MIN);
        for word in 0..self.variable.word_count() {
            let mut mask = state.mask(self.variable, word);
            if mask != 0 && matches!(self.values, Values::From(_)) {
                mask = 1 << mask.trailing_zeros() | 1 << mask.ilog2();
            }
            for value in bits(mask).map(|bit| self.at(63 * word + bit)) {
                (low, high) = (low.min(value), high.max(value));
            }
        }
        (low, high)
    }
}

#[derive(Clone)]
pub struct Lookup {
    pub view: View,
    pub result: Int,
}

const RAISED: u32 = u32::MAX;
const LOWERED: u32 = u32::MAX - 1;

impl Propagator for Lookup {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.variable(self.view.variable);
        on.int(self.result);
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let (Self { view, result }, (low, high)) = (&*self, store.bounds(self.result));
        for word in 0..view.variable.word_count() {
            if store.mask(view.variable, word) != 0 {
                store.enforce(
                    view.variable.keeps(word, view.mask_within(word, low, i64::MAX)),
                    2 * word as u32,
                )?;
                store.enforce(
                    view.variable.keeps(word, view.mask_within(word, -i64::MAX, high)),
                    2 * word as u32 + 1,
                )?;
            }
        }
        // With no position left, the variable's own clauses are about to fail.
        let (low, high) = view.bounds(store);
        if low <= high {
            store.enforce(result.at_least(low), RAISED)?;
            store.enforce(result.at_most(high), LOWERED)?;
        }
        Ok(())
    }

    fn explain(&self, past: &Past, lit: Lit, hint: u32, facts: &mut Vec<Lit>) {
        let Self { view, result } = self;
        if hint >= LOWERED {
            let outside = result.nearest_outside(lit, hint == LOWERED);
            let (low, high) = if hint == LOWERED { (outside, i64::MAX) } else { (-i64::MAX, outside) };
            return facts.extend(
                (0..view.variable.word_count())
                    .map(|word| view.variable.keeps(word, !view.mask_within(word, low, high))),
            );
        }
        let word = hint as usize / 2;
        let removed = past.root().mask(view.variable, word) & lit.as_mask().map_or(0, |(_, kept)| !kept);
        let values = bits(removed).map(|bit| view.at(63 * word + bit));
        facts.extend(if hint.is_multiple_of(2) {
            values.max().map(|value| !result.at_most(value))
        } else {
            values.min().map(|value| !result.at_least(value))
        });
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let variable = case.variable_of_any_size();
        let table = Values::Table((0..variable.size).map(|_| case.random.i64(-3..4)).collect());
        let view = View {
            variable,
            values: if case.random.bool() {
                table
            } else {
                Values::From(if variable.size > 64 { -63 } else { -1 })
            },
        };
        let result = case.int(-2, 3);
        case.post(Lookup { view: view.clone(), result }, move |at| {
            at.position(variable).map(|position| view.at(position)) == at.fixed(result)
        })
    });
}
