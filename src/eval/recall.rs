//! Remembers the results of comprehensions, since the same one often comes up with the same inputs.
//!
//! Within a puzzle that is a shared part of many constraints. Across puzzles it is whatever part of
//! a statement does not depend on the clues.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Evaluator, Phase, Value};
use crate::error::Fallible;
use crate::syntax::Comprehension;

/// A comprehension is no longer remembered once its misses pass its hits by this many.
pub const PATIENCE: usize = 200;
/// Larger results are not worth the memory.
pub const MOST_ELEMENTS: u32 = 256;
const LONGEST_TEXT: usize = 64;

#[derive(Default)]
pub struct Results {
    /// By the words that [`spell`] gives for the inputs.
    known: FxHashMap<Box<[i64]>, Value>,
    /// The values whose addresses are in use, so that no other can take their place.
    held: Vec<Value>,
    hits: usize,
}

/// Appends words that tell the value from any other, or returns false.
///
/// Arrays count as the same only if they are one array, which is quick to tell.
#[inline]
pub fn spell(value: &Value, keys_only: bool, words: &mut Vec<i64>) -> bool {
    fn address<T>(shared: &Rc<T>) -> i64 {
        Rc::as_ptr(shared).addr() as i64
    }
    match value {
        Value::Blank => words.push(0),
        Value::Bool(truth) => words.extend([1, i64::from(*truth)]),
        Value::Int(value) => words.extend([2, *value]),
        Value::Char(only) => words.extend([3, *only as i64]),
        Value::Pair(row, column) => words.extend([4, *row, *column]),
        Value::Range(low, high) => words.extend([5, *low, *high]),
        Value::Number(term) => words.extend([6, term.index() as i64]),
        Value::Condition(term) => words.extend([7, term.index() as i64]),
        Value::Choice(position, options) => words.extend([8, position.index() as i64, address(options)]),
        Value::Array(array) if keys_only && let Some(keys) = &array.keys => words.extend([9, address(keys)]),
        Value::Array(array) => words.extend([10, address(array)]),
        Value::Tuple(array) => words.extend([11, address(array)]),
        Value::Walk(walk, _) => words.extend([12, *walk as i64]),
        Value::Text(text) if text.len() <= LONGEST_TEXT => {
            words.extend([13, text.len() as i64]);
            words.extend(
                text.as_bytes()
                    .chunks(7)
                    .map(|bytes| bytes.iter().fold(0, |word, &byte| word << 8 | i64::from(byte))),
            );
        }
        _ => return false,
    }
    true
}

impl Evaluator<'_> {
    /// The value of `compute`, which depends on nothing but the comprehension's inputs.
    #[inline(never)]
    pub(super) fn recall(
        &mut self,
        comprehension: &Comprehension,
        compute: impl FnOnce(&mut Self) -> Fallible<Value>,
    ) -> Fallible<Value> {
        if !self.spell_inputs(comprehension) {
            return compute(self);
        }
        let results = &mut self.results[comprehension.number];
        if let Some(value) = results.known.get(&self.words[..]) {
            results.hits += 1;
            return Ok(value.clone());
        }
        let words = self.words[..].into();
        let value = compute(self)?;
        if !matches!(&value, Value::Array(array) if array.size > MOST_ELEMENTS) {
            for &(slot, _) in comprehension.inputs.iter().flatten() {
                if let input @ (Value::Array(_) | Value::Tuple(_) | Value::Choice(..)) = self.slot(slot) {
                    let input = input.clone();
                    self.results[comprehension.number].held.push(input);
                }
            }
            self.results[comprehension.number].known.insert(words, value.clone());
        }
        Ok(value)
    }

    /// Returns whether the comprehension is worth remembering, and its inputs are now in `words`.
    fn spell_inputs(&mut self, comprehension: &Comprehension) -> bool {
        let results = &self.results[comprehension.number];
        if self.phase != Phase::Building || results.known.len() >= results.hits.min(1 << 16) + PATIENCE {
            return false;
        }
        let names = super::quick::Names { stack: &self.stack, frame: self.frame };
        self.words.clear();
        comprehension.inputs.as_ref().is_some_and(|inputs| {
            inputs.iter().all(|&(slot, keys_only)| spell(names.slot(slot), keys_only, &mut self.words))
        })
    }
}
