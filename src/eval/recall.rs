//! Remembers the results of comprehensions, since the same one often comes up with the same inputs.
//!
//! Within a puzzle that is a shared part of many constraints. Across puzzles it is whatever part of
//! a statement does not depend on the clues.

use std::hash::Hasher;
use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::{FxHashSet, FxHasher};

use super::quick::Scope;
use super::{Array, Evaluator, Phase, Value};
use crate::error::Fallible;
use crate::syntax::Comprehension;

/// A comprehension is no longer remembered once its misses pass its hits by this many.
pub const PATIENCE: usize = 200;
/// Larger results are not worth the memory.
pub const MOST_ELEMENTS: u32 = 256;
const LONGEST_TEXT: usize = 64;

/// What some piece of the model gave, by the words that [`Words::spell`] gives for its inputs.
pub struct Results<T> {
    known: HashTable<(Key, T)>,
    /// The words of all the keys.
    spellings: Vec<i64>,
    /// The values whose addresses are in use, so that no other can take their place.
    held: Vec<Value>,
    hits: usize,
    misses: usize,
}

impl<T> Default for Results<T> {
    fn default() -> Self {
        Self { known: HashTable::new(), spellings: Vec::new(), held: Vec::new(), hits: 0, misses: 0 }
    }
}

impl<T> Results<T> {
    /// False once the misses have passed the hits by `patience`.
    #[inline]
    pub fn is_worthwhile(&self, patience: usize) -> bool {
        self.misses < self.hits.min(1 << 16) + patience
    }

    /// The result, or else the key to file it under.
    #[inline]
    pub fn get(&mut self, Words { list, .. }: &Words) -> Result<&T, Key> {
        let mut hasher = FxHasher::default();
        list.iter().for_each(|&word| hasher.write_i64(word));
        let (hash, start) = (hasher.finish(), self.spellings.len());
        let is_same = |(key, _): &(Key, T)| {
            key.hash == hash
                && self.spellings[key.words.clone()].iter().zip(list).all(|(a, b)| a == b)
                && key.words.len() == list.len()
        };
        let Some((_, result)) = self.known.find(hash, is_same) else {
            self.misses += 1;
            self.spellings.extend_from_slice(list);
            return Err(Key { hash, words: start..self.spellings.len() });
        };
        self.hits += 1;
        Ok(result)
    }

    pub fn insert<'v>(&mut self, key: Key, inputs: impl Iterator<Item = &'v Value>, result: T) {
        self.held.extend(inputs.filter(|input| input.owns_memory() && !input.is_text()).cloned());
        self.known.insert_unique(key.hash, (key, result), |(key, _)| key.hash);
    }
}

pub struct Key {
    hash: u64,
    words: Range<usize>,
}

/// Working space for looking up a result.
#[derive(Default)]
pub struct Words {
    pub list: Vec<i64>,
    originals: FxHashSet<Rc<Array>>,
}

impl Words {
    /// Appends words that tell the value from any other, or returns false.
    ///
    /// Short lists aside, arrays count as the same only if they are one array, which is quick to tell.
    #[inline(always)]
    pub fn spell(&mut self, value: &Value, keys_only: bool) -> bool {
        fn address<T>(shared: &Rc<T>) -> i64 {
            Rc::as_ptr(shared).addr() as i64
        }
        let words = &mut self.list;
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
            Value::Array(array) if keys_only && let Some(keys) = &array.keys => {
                words.extend([9, address(keys)])
            }
            Value::Array(array) => words.extend([10, address(array.original(&mut self.originals))]),
            Value::Tuple(array) => words.extend([11, address(array.original(&mut self.originals))]),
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
        let key = match self.results[comprehension.number].get(&self.words) {
            Ok(value) => return Ok(value.clone()),
            Err(key) => key,
        };
        let value = compute(self)?;
        if !matches!(&value, Value::Array(array) if array.size > MOST_ELEMENTS) {
            let scope = Scope { stack: &self.stack, frame: self.frame };
            let inputs = comprehension.inputs.iter().flatten().map(|&(slot, _)| scope.slot(slot));
            self.results[comprehension.number].insert(key, inputs, value.clone());
        }
        Ok(value)
    }

    /// Returns whether the comprehension is worth remembering, and its inputs are now in `words`.
    #[inline]
    fn spell_inputs(&mut self, comprehension: &Comprehension) -> bool {
        if self.phase != Phase::Building || !self.results[comprehension.number].is_worthwhile(PATIENCE) {
            return false;
        }
        let scope = Scope { stack: &self.stack, frame: self.frame };
        self.words.list.clear();
        comprehension.inputs.as_ref().is_some_and(|inputs| {
            inputs.iter().all(|&(slot, keys_only)| self.words.spell(scope.slot(slot), keys_only))
        })
    }
}
