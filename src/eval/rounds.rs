//! Remembers what each round of a top-level `for` requires, since a file's puzzles repeat their clues.
//!
//! `for c in filled(clues) { require x[c] == clues[c] }` needs no more than `c` and `clues[c]` to tell.

use std::ops::Range;

use super::recall::Results;
use super::{Evaluator, Value};
use crate::error::Fallible;
use crate::model::Constraint;
use crate::syntax::{RoundReads, Statement};

/// A grid has so many clues that it takes a while for them to come up again.
const PATIENCE: usize = 4096;
const MOST_CONSTRAINTS: usize = 1 << 18;

#[derive(Default)]
pub struct Rounds {
    /// The puzzle for which the statement last ran.
    stamp: u64,
    /// The arrays that have been seen to change. A round's element of each is among its inputs.
    varying: Vec<usize>,
    results: Results<Range<usize>>,
    constraints: Vec<Constraint>,
}

impl Evaluator<'_> {
    /// Runs the top-level `for` that has this index.
    pub(super) fn top_loop(
        &mut self,
        index: usize,
        statement: &Statement,
        reads: &RoundReads,
    ) -> Fallible<()> {
        let mut rounds = std::mem::take(&mut self.rounds[index]);
        let is_steady = self.record.is_none() && !self.changed_since(&reads.whole, rounds.stamp);
        let changed =
            |slot: &usize| self.changes[*slot].value > rounds.stamp || rounds.varying.contains(slot);
        let varying: Vec<usize> =
            reads.elements.iter().copied().filter(|slot| is_steady && changed(slot)).collect();
        if !is_steady || varying != rounds.varying {
            rounds = Rounds { varying, ..Rounds::default() };
        }
        self.repeat(statement, |this, body| match is_steady {
            true => this.round(body, &reads.own, &mut rounds),
            false => this.block(body),
        })?;
        self.rounds[index] = Rounds { stamp: self.stamp, ..rounds };
        Ok(())
    }

    #[inline]
    fn round(&mut self, body: &[Statement], own: &Range<usize>, rounds: &mut Rounds) -> Fallible<()> {
        self.words.list.clear();
        let is_spelt = rounds.results.is_worthwhile(PATIENCE)
            && each_input(&self.stack, own, &rounds.varying, |input| self.words.spell(input, false));
        if !is_spelt {
            return self.block(body);
        }
        let key = match rounds.results.get(&self.words) {
            Ok(known) => {
                rounds.constraints[known.clone()].iter().for_each(|&known| self.part.constraints.push(known));
                return Ok(());
            }
            Err(key) => key,
        };
        let (variables, constraints) = (self.part.variables.len(), self.part.constraints.len());
        self.block(body)?;
        let start = rounds.constraints.len();
        if self.part.variables.len() == variables && start < MOST_CONSTRAINTS {
            rounds.constraints.extend_from_slice(&self.part.constraints[constraints..]);
            let mut inputs = Vec::new();
            each_input(&self.stack, own, &rounds.varying, |input| {
                inputs.push(input);
                true
            });
            rounds.results.insert(key, inputs.into_iter(), start..rounds.constraints.len());
        }
        Ok(())
    }
}

/// Visits the loop's own values, then their element of each array. False if one is missing, or `visit` says so.
#[inline(always)]
fn each_input<'v>(
    stack: &'v [Value],
    own: &Range<usize>,
    arrays: &[usize],
    mut visit: impl FnMut(&'v Value) -> bool,
) -> bool {
    let own = &stack[own.clone()];
    let element = |slot: usize| match (&stack[slot], own) {
        (Value::Array(array), [key]) => array.get(key),
        (Value::Array(array), &[Value::Int(row), Value::Int(column)]) => array.get(&Value::Pair(row, column)),
        _ => None,
    };
    own.iter().all(&mut visit) && arrays.iter().all(|&slot| element(slot).is_some_and(&mut visit))
}
