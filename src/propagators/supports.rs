//! One direction of a relation between two variables: `to` keeps the values that `from` supports.
//!
//! A run ORs together one mask for each value of `from`.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::engine::{Enum, Lit, Outcome, Past, Propagator, State, Store, Subscriptions, bits};

/// For each position of one variable, a mask for each word of the other.
pub type SupportTable = Arc<[u64]>;

#[derive(Clone)]
pub struct Supports {
    pub from: Enum,
    pub to: Enum,
    pub table: SupportTable,
}

impl Propagator for Supports {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.variable(self.from);
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let Self { from, to, ref table } = *self;
        if from.is_one_word() && to.is_one_word() {
            let supported =
                bits(store.mask(from, 0)).fold(0, |supported, position| supported | table[position]);
            return store.enforce(to.keeps(0, supported), 0);
        }
        let mut supported = SmallVec::<[u64; 8]>::from_elem(0, to.word_count());
        let (supported, words) = (&mut supported[..], to.word_count());
        for word in 0..from.word_count() {
            for bit in bits(store.mask(from, word)) {
                let row = &table[(63 * word + bit) * words..][..words];
                supported.iter_mut().zip(row).for_each(|(all, mask)| *all |= mask);
            }
        }
        supported
            .iter()
            .enumerate()
            .try_for_each(|(word, &mask)| store.enforce(to.keeps(word, mask), word as u32))
    }

    fn explain(&self, past: &Past, lit: Lit, word: u32, facts: &mut Vec<Lit>) {
        let removed = lit.as_mask().map_or(0, |(_, kept)| !kept) & past.root().mask(self.to, word as usize);
        let words = self.to.word_count();
        for at in 0..self.from.word_count() {
            let lost = past.root().mask(self.from, at) & !past.mask(self.from, at);
            let supporting =
                bits(lost).filter(|bit| self.table[(63 * at + bit) * words + word as usize] & removed != 0);
            facts.push(self.from.keeps(at, !supporting.fold(0, |mask, bit| mask | 1 << bit)));
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let (from, to, salt) =
            (case.variable_of_any_size(), case.variable_of_any_size(), case.random.usize(1..50));
        let related = move |a: usize, b: usize| (a * salt + b * b + a * b) % 7 < 3;
        let table = (0..from.size as usize).flat_map(|a| to.masks(|b| related(a, b))).collect();
        case.post(Supports { from, to, table }, move |at| {
            at.position(from).zip(at.position(to)).is_some_and(|(a, b)| related(a, b))
        })
    });
}
