//! A table: the variables together equal one of the rows.
//!
//! The rows still possible are a bit set, rebuilt on each run from a set for each value.

use std::sync::Arc;

use crate::engine::{Enum, Lit, Outcome, Past, Propagator, State, Store, Subscriptions, bits};

/// For each position of each column, the set of rows that have it.
#[derive(Clone)]
pub struct TupleTable {
    /// The words in a set.
    stride: usize,
    /// By column: the number of its first set.
    first_set: Vec<usize>,
    sets: Vec<u64>,
}

impl TupleTable {
    /// `rows` holds positions, row after row.
    pub fn new(sizes: &[u32], rows: &[u32]) -> Arc<Self> {
        let stride = (rows.len() / sizes.len()).div_ceil(64).max(1);
        let mut total = 0;
        let first_set: Vec<usize> = sizes
            .iter()
            .map(|&size| {
                total += size as usize;
                total - size as usize
            })
            .collect();
        let mut sets = vec![0; total * stride];
        for (number, row) in rows.chunks(sizes.len()).enumerate() {
            for (first, &position) in first_set.iter().zip(row) {
                sets[(first + position as usize) * stride + number / 64] |= 1 << (number % 64);
            }
        }
        Arc::new(Self { stride, first_set, sets })
    }

    #[inline]
    fn rows_with(&self, column: usize, position: usize) -> &[u64] {
        &self.sets[(self.first_set[column] + position) * self.stride..][..self.stride]
    }
}

#[derive(Clone)]
pub struct Tuples {
    columns: Vec<Enum>,
    table: Arc<TupleTable>,
    alive: Vec<u64>,
    allowed: Vec<u64>,
}

impl Tuples {
    /// No variable may stand in two columns.
    pub fn new(columns: Vec<Enum>, table: Arc<TupleTable>) -> Self {
        Self { columns, alive: vec![0; table.stride], allowed: vec![0; table.stride], table }
    }

    fn propagate_small(&self, store: &mut Store) -> Outcome {
        let columns = || {
            self.columns
                .iter()
                .zip(&self.table.first_set)
                .map(|(&variable, &first)| (variable, &self.table.sets[first..]))
        };
        let alive = columns().fold(!0, |alive, (variable, sets)| {
            alive & store.positions(variable).fold(0, |rows, at| rows | sets[at])
        });
        for ((variable, sets), column) in columns().zip(0..) {
            for word in 0..variable.word_count() {
                let dead = bits(store.mask(variable, word))
                    .fold(0, |dead, bit| dead | u64::from(sets[63 * word + bit] & alive == 0) << bit);
                store.enforce(variable.keeps(word, !dead), column)?;
            }
        }
        Ok(())
    }
}

fn meet(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).any(|(a, b)| a & b != 0)
}

impl Propagator for Tuples {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.columns.iter().for_each(|&variable| on.variable(variable));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        if self.table.stride == 1 {
            return self.propagate_small(store);
        }
        self.alive.fill(!0);
        for (column, &variable) in self.columns.iter().enumerate() {
            self.allowed.fill(0);
            for position in store.positions(variable) {
                self.allowed
                    .iter_mut()
                    .zip(self.table.rows_with(column, position))
                    .for_each(|(all, rows)| *all |= rows);
            }
            self.alive.iter_mut().zip(&self.allowed).for_each(|(alive, allowed)| *alive &= allowed);
        }
        for (column, &variable) in self.columns.iter().enumerate() {
            for word in 0..variable.word_count() {
                let dead = bits(store.mask(variable, word))
                    .filter(|bit| !meet(self.table.rows_with(column, 63 * word + bit), &self.alive));
                store.enforce(
                    variable.keeps(word, !dead.fold(0, |mask, bit| mask | 1 << bit)),
                    column as u32,
                )?;
            }
        }
        Ok(())
    }

    /// Cites just the lost values that it takes to rule out the rows of the values removed.
    fn explain(&self, past: &Past, lit: Lit, column: u32, facts: &mut Vec<Lit>) {
        let (target, (word, kept)) = (self.columns[column as usize], lit.as_mask().unwrap_or_default());
        let word = (word - target.first) as usize;
        let mut rows = smallvec::SmallVec::<[u64; 8]>::from_elem(0, self.table.stride);
        for bit in bits(past.root().mask(target, word) & !kept) {
            rows.iter_mut()
                .zip(self.table.rows_with(column as usize, 63 * word + bit))
                .for_each(|(all, more)| *all |= more);
        }
        // What was lost at the root is free to cite, so it goes first.
        for state in [&past.root(), past] {
            for (other, &variable) in self.columns.iter().enumerate() {
                let mut cited = 0;
                for position in 0..variable.size as usize {
                    let ((word, bit), theirs) =
                        (variable.place(position), self.table.rows_with(other, position));
                    if state.mask(variable, word) >> bit & 1 == 0 && meet(&rows, theirs) {
                        rows.iter_mut().zip(theirs).for_each(|(left, gone)| *left &= !gone);
                        cited |= 1 << bit;
                    }
                    if cited != 0
                        && (position + 1 == variable.size as usize || variable.place(position + 1).0 != word)
                    {
                        facts.push(variable.keeps(word, !std::mem::take(&mut cited)));
                    }
                }
            }
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let columns = [case.variable(4), case.variable_of_any_size(), case.variable(3)];
        let count = [3, 20, 300][case.random.usize(..3)];
        let rows: Vec<_> = (0..count).map(|_| columns.map(|column| case.random.u32(..column.size))).collect();
        let table = TupleTable::new(&columns.map(|column| column.size), rows.as_flattened());
        case.post(Tuples::new(columns.to_vec(), table), move |at| {
            rows.contains(&columns.map(|column| at.position(column).unwrap() as u32))
        })
    });
}
