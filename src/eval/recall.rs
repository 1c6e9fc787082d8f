//! Remembers the results of comprehensions, since the same one often comes up with the same inputs.
//!
//! Within a puzzle that is a shared part of many constraints. Across puzzles it is whatever part of
//! a statement does not depend on the clues.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Evaluator, Phase, Value};
use crate::error::Fallible;
use crate::syntax::Comprehension;

/// A comprehension is no longer remembered once its misses pass its hits by this many.
const PATIENCE: usize = 200;
/// Larger results are not worth the memory.
const MOST_ELEMENTS: u32 = 256;

/// Arrays count as the same only if they are one array, which is quick to tell.
#[derive(PartialEq, Eq, Hash)]
enum Input {
    Small(Value),
    Address(usize),
}

type Inputs = SmallVec<[Input; 3]>;

#[derive(Default)]
pub struct Results {
    known: FxHashMap<Inputs, Value>,
    /// The arrays whose addresses are in use, so that no other can take their place.
    held: Vec<Value>,
    hits: usize,
}

impl Evaluator<'_> {
    /// The value of `compute`, which depends on nothing but the comprehension's inputs.
    pub(super) fn recall(
        &mut self,
        comprehension: &Comprehension,
        compute: impl FnOnce(&mut Self) -> Fallible<Value>,
    ) -> Fallible<Value> {
        let results = &self.results[comprehension.number];
        let is_worthwhile =
            self.phase == Phase::Building && results.known.len() < results.hits.min(1 << 16) + PATIENCE;
        let Some(names) = comprehension.inputs.as_ref().filter(|_| is_worthwhile) else {
            return compute(self);
        };
        let input = |&(slot, keys_only): &(_, bool)| match self.slot(slot) {
            Value::Array(array) if keys_only && let Some(keys) = &array.keys => {
                Input::Address(Rc::as_ptr(keys).addr())
            }
            Value::Array(array) | Value::Tuple(array) => {
                Input::Address(Rc::as_ptr(array).addr() + usize::from(self.slot(slot).is_tuple()))
            }
            small => Input::Small(small.clone()),
        };
        let inputs: Inputs = names.iter().map(input).collect();
        if let Some(value) = results.known.get(&inputs).cloned() {
            self.results[comprehension.number].hits += 1;
            return Ok(value);
        }
        let value = compute(self)?;
        if !matches!(&value, Value::Array(array) if array.size > MOST_ELEMENTS) {
            let held: SmallVec<[Value; 3]> = names.iter().map(|&(slot, _)| self.slot(slot).clone()).collect();
            let results = &mut self.results[comprehension.number];
            results
                .held
                .extend(held.into_iter().filter(|value| matches!(value, Value::Array(_) | Value::Tuple(_))));
            results.known.insert(inputs, value.clone());
        }
        Ok(value)
    }
}
